/* The printer: values as text. */
#ifndef FRAMELET_VM_PRINT_PRINT_H
#define FRAMELET_VM_PRINT_PRINT_H

#include "vm/text/text.h"

#define PRINT_UNLIMITED (-1)

typedef struct PrintOptions {
    bool readably;
    bool with_meta;
    bool namespace_maps;
    bool as_dup;    /* through print-dup */
    int64_t length; /* items shown of each collection, or PRINT_UNLIMITED */
    int64_t level;  /* depth shown, or PRINT_UNLIMITED */
    /* For automatic displays: runs none of the program's code (no print-method, toString or seq of
     * its own types), realises no lazy seq, waits for nothing and throws nothing. It always ends:
     * what it leaves out shows as <unrealised>, <cycle> or `...`. */
    bool is_inert;
    /* If set, gives what to show in place of a value. key is its map key, or NONE. */
    Value (*substitute)(Value key, Value value, void *data);
    void *substitute_data;
} PrintOptions;

/* The options that *print-readably*, *print-length* and the rest ask for. */
PrintOptions print_options_current(void);
void print_to_text(Text *out, Value v, const PrintOptions *options);
/* Writes as it goes, so that an endless seq gives endless output. */
void print_to_writer(Value writer, Value v, const PrintOptions *options);
Value pr_str(Value v);
/* The to_string op of collections: appends v as `pr` would. */
void print_as_to_string(Value v, Text *out);

/* Whether an automatic display shows v as one map of a Java object's fields. */
bool is_shown_by_java_fields(Value v);

#endif
