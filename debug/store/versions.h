/* Saving a large vector, hash map or hash set as the changes from a version that is saved already.
 *
 * A program that keeps its history, or a deep recursion with an accumulator, holds thousands of
 * versions that share nearly all their nodes. In full they would take quadratic room, in the file
 * and again once it is open. */
#ifndef FRAMELET_DEBUG_STORE_VERSIONS_H
#define FRAMELET_DEBUG_STORE_VERSIONS_H

#include "debug/store/kind.h"
#include "vm/collections/hash_trie.h"

#define SMALLEST_VERSIONED 64

/* Each adds nothing and gives NULL if no such version is known. */
const Kind *describe_vector_version(Encoder *encoder, Value vector);
const Kind *describe_table_version(Encoder *encoder, Value table);
/* These share pieces instead, and give NULL for a small collection. */
const Kind *describe_sorted_tree(Encoder *encoder, Value sorted);
const Kind *describe_grouped_table(Encoder *encoder, Value table);
const Kind *describe_queue_halves(Encoder *encoder, Value queue);

/* What one slot of a trie's node holds. */
typedef struct TrieSlot {
    const TrieNode *child;
    const Value *entry;
} TrieSlot;

TrieSlot trie_slot(const TrieNode *node, uint32_t bit);
/* A table with a key that is not plain is left unhashed when it is read, and takes no changes. */
bool can_take_changes(Encoder *encoder, Value table);

#endif
