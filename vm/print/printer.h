/* The inside of the printer, which its three parts share: printer.c chooses how each value is
 * printed, print_styles.c holds the built-in ways, and print_inert.c those of automatic displays.
 */
#ifndef FRAMELET_VM_PRINT_PRINTER_H
#define FRAMELET_VM_PRINT_PRINTER_H

#include "vm/print/print.h"

/* A reference whose content is being printed. */
typedef struct OpenReference {
    Value reference;
    const struct OpenReference *outer;
} OpenReference;

typedef struct Printer {
    PrintOptions options; /* its level counts down */
    Text *pending;        /* what has not gone to the writer yet */
    Value writer;         /* for text, nil until the program's code needs one */
    bool binds_out;       /* whether the program's code sees the writer as *out* */
    bool has_bound_vars;
    Value outer_bindings;
    Value print_method; /* the root of that var, or nil while the program has not touched it */
    int64_t steps;
    const OpenReference *open_references;
} Printer;

/* A built-in way to print the instances of a class. */
typedef struct PrintStyle {
    const char *class_name;
    void (*print)(Printer *printer, Value v);
} PrintStyle;

/* The table of styles, ended by a row with no name. An earlier row wins. */
extern const PrintStyle print_styles[];
/* Prints v in the first style that fits it. */
void print_in_own_style(Printer *printer, Value v);
void print_meta(Printer *printer, Value v);
/* Prints the items of a collection or array with spaces between, within the limits. */
void print_items(Printer *printer, const char *open, Value coll, const char *close);
/* Prints a lazy seq with no metadata, and moves *cursor along it. */
void print_lazy_seq(Printer *printer, Value *cursor);
/* The start of #object[...], up to where its description goes. */
void print_object_head(Printer *printer, Value v);
void print_reference_state(Printer *printer, Value v, Value status, Value content);

/* Prints v for an automatic display, unless its usual style is safe there. */
bool print_inertly(Printer *printer, Value v);

/* Prints a part of a value, through print-method or print-dup if need be. key is its map key, or
 * NONE. */
void print_part(Printer *printer, Value key, Value v);
/* Call this before anything that may run the program's code, so that the code finds the output up
 * to date and the printing vars as the JVM would have them. */
void printer_expect_program(Printer *printer);
/* Whether an automatic display has shown all that it may. */
bool printer_is_spent(const Printer *printer);

/* Prints values with a space between, then the ending. With a nil writer it gives a string, and
 * the program's code sees that string's writer as *out*. It may overwrite the values, to stream. */
Value print_values(Value writer, Value *values, int count, const char *ending,
                   const PrintOptions *options);

#endif
