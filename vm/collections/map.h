/* Persistent maps and sets: how to make them. collection.h reads and updates them. */
#ifndef FRAMELET_VM_COLLECTIONS_MAP_H
#define FRAMELET_VM_COLLECTIONS_MAP_H

#include "vm/value.h"

/* A small map, in insertion order. */
typedef struct ArrayMap {
    Object header;
    int32_t count;
    int32_t hash; /* 0 before it is needed */
    Value meta;
    Value pairs[]; /* key, value, key, value */
} ArrayMap;

Value map_empty(void);
Value set_empty(void);
/* What a literal makes: an array map up to eight entries, else a hash map. A repeated key throws
 * IllegalArgumentException. count is that of keys and values together. */
Value map_new(const Value *pairs, size_t count);
/* The same, for keys that are known to differ. */
Value map_new_distinct(const Value *pairs, size_t count);
/* What a set literal makes. A repeated item throws. */
Value set_new(const Value *items, size_t count);

/* Adds an item to a hash set that nothing but *set refers to, and says whether it was new. The
 * first call replaces the set by a copy, and later ones change that copy in place. */
bool private_set_add(Value *set, Value item);

/* A map of distinct keys and their values. An empty // after a pair keeps clang-format from
 * joining it with the next. */
#define MAP_OF(...) map_new_distinct(VALUES_AND_COUNT(__VA_ARGS__))

#endif
