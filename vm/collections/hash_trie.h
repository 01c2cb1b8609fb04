/* The trie behind hash maps and hash sets.
 *
 * Each level sorts keys by the next five bits of their hash, lowest first. Iteration goes by slot,
 * so its order depends on the hashes alone and equals the JVM's. Keys with the same hash share a
 * bucket below the last level, in the order they came. An edit copies the nodes on its path, unless
 * they carry the editor's mark. */
#ifndef FRAMELET_VM_COLLECTIONS_HASH_TRIE_H
#define FRAMELET_VM_COLLECTIONS_HASH_TRIE_H

#include "vm/object/class.h"

/* Of nodes with slots. Below them are the buckets. */
#define TRIE_LEVELS 7

/* A slot holds an entry, a child or nothing. A child always has two entries or more below it. */
typedef struct TrieNode {
    uint32_t entry_slots; /* one bit for each; in a bucket, the number of entries */
    uint32_t child_slots;
    void *owner;   /* the transient that may change it in place, if that is still open */
    Value cells[]; /* the children, then keys and values */
} TrieNode;

typedef struct TrieEdit {
    Value key, value;
    void *owner;    /* NULL for a persistent edit */
    bool only_adds; /* a key that is there keeps its value */
    uint32_t hash;
    int count_change; /* set by the edit */
} TrieEdit;

TrieNode *trie_empty(void);
/* The stored key with its value after it, or NULL. */
const Value *trie_find(const TrieNode *root, Value key);
/* These give the new root: the same one if nothing changed or all was done in place. */
TrieNode *trie_put(TrieNode *root, TrieEdit *edit);
TrieNode *trie_remove(TrieNode *root, TrieEdit *edit);
/* The trie of the keys that `keeps` accepts, which it is asked in their order. It shares the nodes
 * that lose nothing, and takes the number of the others from *count. */
TrieNode *trie_filter(TrieNode *root, Visit keeps, void *data, int32_t *count);

bool trie_each(const TrieNode *root, VisitEntry visit, void *data);

/* A place in an iteration. It never changes, so seqs can share it. */
typedef struct TrieCursor {
    const TrieNode *node;
    uint32_t remaining; /* slots to visit, this one included; in a bucket, the number of entries */
    int shift;
    const struct TrieCursor *outer; /* where to go on after node */
} TrieCursor;

/* These return false if there is no such entry. */
bool trie_cursor_start(TrieCursor *cursor, const TrieNode *root);
bool trie_cursor_advance(TrieCursor *cursor);
const Value *trie_cursor_entry(const TrieCursor *cursor);

#endif
