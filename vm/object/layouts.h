/* The layouts of multimethods and protocol functions. Only the file that implements one, and the
 * code that saves it (debug/store/), look inside. */
#ifndef FRAMELET_VM_OBJECT_LAYOUTS_H
#define FRAMELET_VM_OBJECT_LAYOUTS_H

#include "vm/object/var.h"

typedef struct Tables {
    Value methods;     /* dispatch value to function */
    Value preferences; /* dispatch value to the set of those it is preferred to */
    Value hierarchy;   /* the one that choices were made in */
    Value choices;     /* dispatch value to function */
} Tables;

typedef struct MultiFn {
    Object header;
    Value name;
    Value dispatch_fn;
    Value default_value;
    Value hierarchy_ref;
    const Tables *tables;
    uint32_t reported; /* see vm/observe/eras.h */
} MultiFn;

typedef struct ProtocolFn {
    Object header;
    const struct ChoiceTable *table;
    Var *protocol_var;
    Value name; /* a qualified symbol, which is also its key in metadata */
    Value meta;
} ProtocolFn;

#endif
