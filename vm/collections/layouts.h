/* The layouts of the collections that have none in vm/collections/map.h or vm/collections/vector.h,
 * and of their seqs. Only the file that implements one, and the code that saves it (debug/store/),
 * look inside. */
#ifndef FRAMELET_VM_COLLECTIONS_LAYOUTS_H
#define FRAMELET_VM_COLLECTIONS_LAYOUTS_H

#include "vm/collections/hash_trie.h"
#include "vm/collections/internal.h"
#include "vm/seqs/chunk.h"

typedef struct Table {
    Collection collection;
    TrieNode *root;
} Table;

/* A map of these keys and values, or a set of these items, that hashes them on first use. */
Value unhashed_new(bool is_map, const Value *items, size_t count, Value meta);

/* A run of keys and values, or of items, some stretches of which are groups of their own. */
typedef struct EntryGroup {
    Object header;
    bool is_map;
    int height;
    int64_t count; /* of all the entries in it */
    ValueList parts;
} EntryGroup;

/* Like unhashed_new, for a group that other tables may share. It takes constant time. */
Value unhashed_of_group(const EntryGroup *group, Value meta);

/* The heights of a node's two children differ by one at most. A set's items are keys and values. */
typedef struct SortedNode {
    Value key, value;
    const struct SortedNode *child[2];
    int height;
    const void *owner; /* the bulk edit that made it, and may change it while that lasts */
} SortedNode;

typedef struct Sorted {
    Collection collection;
    const SortedNode *root;
    Value comparator;
} Sorted;

typedef struct Queue {
    Collection collection;
    Value front, rear; /* a seq, which is nil only if both are empty; and a vector */
} Queue;

typedef struct View {
    Collection collection;
    Value base;
    int32_t start;
    Value convert; /* a function, or nil in a slice */
} View;

typedef struct Basis {
    Object header;
    Value blank; /* an array map from each key to nil */
} Basis;

typedef struct StructMap {
    Collection collection;
    const Basis *basis;
    Value fixed; /* an array map with the keys of the basis */
    Value extra; /* a hash map of the others */
} StructMap;

typedef struct ChunkedSeq {
    Seq seq;
    Value vector;
    void *holder;      /* keeps the block that item is in alive */
    const Value *item; /* the first */
    int32_t index;
    int32_t in_block; /* items left in the block, the first included */
} ChunkedSeq;

typedef struct PartSeq {
    Seq seq;
    Value entries;
    Value map; /* of just those entries, or nil; visiting it makes no entry objects */
} PartSeq;

#endif
