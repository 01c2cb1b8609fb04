/* What vars, atoms, refs and agents have in common: metadata, a validator and watches. */
#ifndef FRAMELET_VM_REFERENCE_H
#define FRAMELET_VM_REFERENCE_H

#include "vm/value.h"

/* The start of every instance of clojure.lang.ARef. */
typedef struct Reference {
    Object header;
    Value meta;
    Value validator; /* a function or nil */
    Value watches;   /* a map from key to function, or nil */
} Reference;

/* Throws IllegalStateException unless the validator, if any, accepts value. */
void reference_validate(const Reference *reference, Value value);
void reference_notify(Reference *reference, Value old_value, Value new_value);

/* deref, for any value. */
Value deref_value(Value v);

#endif
