/* Building a map or a vector item by item, with the result that repeated assoc or conj would give.
 * A builder lives on the C stack and starts zeroed; a small result is its only allocation. */
#ifndef FRAMELET_VM_COLLECTIONS_BUILDER_H
#define FRAMELET_VM_COLLECTIONS_BUILDER_H

#include "vm/collections/map.h"
#include "vm/collections/vector.h"

/* The entries that an array map holds before assoc makes it a hash map. */
#define ARRAY_MAP_LIMIT 8

typedef struct MapBuilder {
    int size;    /* of pairs */
    Value table; /* a transient hash map, once pairs has overflowed */
    Value pairs[2 * ARRAY_MAP_LIMIT];
} MapBuilder;

void map_builder_put(MapBuilder *builder, Value key, Value value);
Value map_builder_finish(MapBuilder *builder, Value meta);

typedef struct VectorBuilder {
    int32_t count;
    struct VectorNode *root;
    void *owner; /* what marks the nodes that this builder may change in place */
    Value tail[VECTOR_WIDTH];
} VectorBuilder;

/* Has the shape of a Visit, with a VectorBuilder for its data. */
bool vector_builder_add(Value item, void *builder);
Value vector_builder_finish(VectorBuilder *builder);

#endif
