/* Equality, hashing and ordering of any values, with the JVM's results. */
#ifndef FRAMELET_VM_COLLECTIONS_EQUALITY_H
#define FRAMELET_VM_COLLECTIONS_EQUALITY_H

#include "vm/value.h"

bool equiv(Value a, Value b);
/* For `=` itself. Its NaN is most likely a primitive on the JVM, and differs from itself; one
 * inside a collection is an object there, and does not. */
bool operands_equiv(Value a, Value b); /* = */
int32_t hash_of(Value v);              /* hash */
bool java_equals(Value a, Value b);    /* .equals */
int32_t java_hash_code(Value v);       /* .hashCode */
int32_t identity_hash(Value v);
int compare_values(Value a, Value b); /* compare */
/* Orders by a Comparator, or by a function that returns a number or a boolean. nil is `compare`. */
int compare_using(Value comparator, Value a, Value b);

/* The 32-bit MurmurHash3 building blocks of `hash`. */
int32_t hash_int(int32_t n);
int32_t hash_long(int64_t n);
int32_t hash_units(const uint16_t *units, size_t length);
int32_t hash_combine(int32_t seed, int32_t hash);
int32_t hash_mix_collection(int32_t hash, int32_t count);
int32_t hash_ordered(Value coll);
int32_t hash_unordered(Value coll);

/* Ops that all sequential collections can share. */
bool sequential_equiv(Value self, Value other);
bool sequential_equals(Value self, Value other);
int32_t sequential_hash_code(Value self);

#endif
