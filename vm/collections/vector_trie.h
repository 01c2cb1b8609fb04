/* The storage of plain vectors, for the code that reads them a block at a time. */
#ifndef FRAMELET_VM_COLLECTIONS_VECTOR_TRIE_H
#define FRAMELET_VM_COLLECTIONS_VECTOR_TRIE_H

#include "vm/collections/vector.h"
#include "vm/object/class.h"

/* A root that has no owner ends after the last slot that it uses. Any other node has them all. */
typedef struct VectorNode {
    void *owner;   /* the builder that may change it in place, if that is still open */
    Value slots[]; /* items in a leaf, nodes above */
} VectorNode;

/* A leaf or the tail. Its first item has an index that VECTOR_WIDTH divides. */
typedef struct VectorBlock {
    void *holder; /* the allocation that items points into */
    const Value *items;
    int32_t count;
} VectorBlock;

/* The block that holds index, which must be in range. */
VectorBlock vector_block(Value vector, int32_t index);
bool vector_each_between(Value vector, int32_t start, int32_t end, Visit visit, void *data);

#endif
