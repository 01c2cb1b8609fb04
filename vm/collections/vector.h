/* Persistent vectors: a 32-way trie, with the last items inside the vector object itself, so that
 * a small vector is one allocation. */
#ifndef FRAMELET_VM_COLLECTIONS_VECTOR_H
#define FRAMELET_VM_COLLECTIONS_VECTOR_H

#include "vm/value.h"

#define VECTOR_WIDTH 32

/* With count at most VECTOR_WIDTH, every item is in tail. A MapEntry has this layout too. */
typedef struct Vector {
    Object header;
    int32_t count;
    int32_t hash; /* 0 before it is needed */
    Value meta;
    void *root;
    Value tail[];
} Vector;

static inline bool is_plain_vector(Value v)
{
    return has_class(v, CLS(Vector));
}

Value vector_empty(void);
Value vector_new(const Value *items, size_t count);
Value vector_conj(Value vector, Value item);
/* Like assoc of each index and item among count values, but with no versions in between. */
Value vector_assoc_pairs(Value vector, const Value *pairs, size_t count);
/* index must be in range. */
Value vector_at(Value vector, int64_t index);
/* A plain vector of the items of any seqable. */
Value vector_from(Value coll);
Value map_entry_new(Value key, Value value);

#define VECTOR_OF(...) vector_new(VALUES_AND_COUNT(__VA_ARGS__))

#endif
