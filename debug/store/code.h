/* Code as a file holds it: what a closure or a lazy seq runs, apart from the values that it holds.
 *
 * Code lists the names of its captures, and each closure gives its values in the order of that
 * list. The slots that they go to are found by name when the file is opened. */
#ifndef FRAMELET_DEBUG_STORE_CODE_H
#define FRAMELET_DEBUG_STORE_CODE_H

#include "debug/store/kind.h"
#include "vm/code/code.h"
#include "vm/object/builtin.h"
#include "vm/object/var.h"

#define NO_SLOT (-1)

typedef struct Code {
    Object header;
    Function *function; /* NULL for a native */
    const Builtin *native;
    bool is_lazy_step;
    bool takes_more; /* any number of captures may follow those that have names */
    int name_count;
    int *slots; /* for each name in the file; NO_SLOT if this release has no use for it */
} Code;

/* Takes the names that a file lists, and finds each among this release's. Returns a placeholder for
 * label unless they are the same but for order. */
Value code_by_names(Code code, Parts *parts, ValueList names, const char *label);

/* natives.c: a value that stands for this native in a file, or nil if it cannot travel. */
Value native_handle(const Builtin *native, int capture_count, bool is_lazy_step);
bool is_stable_native(const Builtin *native);
/* "NAME [CAPTURE...]" for each native that travels. */
Value native_signatures(void);

/* library_code.c */
/* For a closure of the image: one like it whose function has a tree, or NULL. */
const Closure *closure_with_tree(const Closure *closure);
/* The var of the library whose definition holds a function of this name, or NULL. */
Var *library_var_of(const char *function_name);
/* "NAME [CAPTURE...]", with the captures in alphabetical order. */
Value signature_of(const char *name, ValueList capture_names);

/* vars.c */
bool is_library_namespace(Value name);
/* Whether a file can name the vars of this namespace. If so, it is loaded. */
bool load_for_file(Value name);
/* Whether files hold the var's value, because a later release may not have its name. */
bool is_private_function(Var *var);
/* For the root of a var of the library. */
const Kind *describe_library_value(Encoder *encoder, Var *var);

#endif
