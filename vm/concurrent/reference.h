/* What vars, atoms, refs and agents have in common: metadata, a validator and watches. */
#ifndef FRAMELET_VM_CONCURRENT_REFERENCE_H
#define FRAMELET_VM_CONCURRENT_REFERENCE_H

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
/* The meta op of any reference but a var. */
Value reference_meta(Value reference);

/* The value that follows key in a flat list of options, or nil. */
Value option_value(const Value *options, int count, Value key);
/* Applies the :meta and :validator options to a new reference that holds value. */
void reference_configure(Reference *reference, Value value, const Value *options, int count);

/* deref, for any value. */
Value deref_value(Value v);
/* (fn value more...), as swap!, alter and send call their function. */
Value call_updater(Value fn, Value value, const Value *more, int more_count);

#endif
