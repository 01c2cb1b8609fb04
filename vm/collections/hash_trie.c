/* The trie behind hash maps and hash sets: look-up, edits and iteration. See hash_trie.h. */
#include "vm/collections/hash_trie.h"

#include "vm/collections/internal.h"

#define LEVEL_BITS 5
/* A node at this shift, where the hash is used up, is a bucket. */
#define BUCKET_SHIFT (TRIE_LEVELS * LEVEL_BITS)

static inline uint32_t count_bits(uint32_t bits)
{
    return (uint32_t)__builtin_popcount(bits);
}

static inline uint32_t slot_bit(uint32_t hash, int shift)
{
    return 1u << ((hash >> shift) & 31);
}

static inline size_t child_index(const TrieNode *node, uint32_t bit)
{
    return count_bits(node->child_slots & (bit - 1));
}

static inline size_t entry_index(const TrieNode *node, uint32_t bit)
{
    return count_bits(node->child_slots) + 2 * count_bits(node->entry_slots & (bit - 1));
}

static inline size_t cell_count(const TrieNode *node)
{
    return count_bits(node->child_slots) + 2 * count_bits(node->entry_slots);
}

static inline TrieNode *child_at(const TrieNode *node, uint32_t bit)
{
    return AS(TrieNode, node->cells[child_index(node, bit)]);
}

static inline TrieNode *node_new(uint32_t entry_slots, uint32_t child_slots, size_t cells,
                                 void *owner)
{
    TrieNode *node = heap_alloc(sizeof(TrieNode) + cells * sizeof(Value));
    node->entry_slots = entry_slots;
    node->child_slots = child_slots;
    node->owner = owner;
    return node;
}

TrieNode *trie_empty(void)
{
    static TrieNode empty;
    return &empty;
}

/* node, which has size cells, with one of them replaced. */
static TrieNode *with_cell(TrieNode *node, size_t size, size_t index, Value content, void *owner)
{
    if (node->cells[index] == content)
        return node;
    if (owner == NULL || node->owner != owner) {
        TrieNode *copy = node_new(node->entry_slots, node->child_slots, size, owner);
        copy_values(copy->cells, node->cells, size);
        node = copy;
    }
    node->cells[index] = content;
    return node;
}

/* node with the edit's value for the key at index. */
static TrieNode *with_value(TrieNode *node, size_t size, size_t index, const TrieEdit *edit)
{
    return edit->only_adds ? node : with_cell(node, size, index + 1, edit->value, edit->owner);
}

/* A copy with the edit's entry at index. The caller sets its slots. */
static TrieNode *with_entry(const TrieNode *node, size_t size, size_t index, TrieEdit *edit)
{
    TrieNode *copy = node_new(node->entry_slots, node->child_slots, size + 2, edit->owner);
    copy_values(copy->cells, node->cells, index);
    copy->cells[index] = edit->key;
    copy->cells[index + 1] = edit->value;
    copy_values(copy->cells + index + 2, node->cells + index, size - index);
    edit->count_change = 1;
    return copy;
}

/* A copy without the entry at index. The caller sets its slots. */
static TrieNode *without_entry(const TrieNode *node, size_t size, size_t index, TrieEdit *edit)
{
    TrieNode *copy = node_new(node->entry_slots, node->child_slots, size - 2, edit->owner);
    copy_values(copy->cells, node->cells, index);
    copy_values(copy->cells + index, node->cells + index + 2, size - index - 2);
    edit->count_change = -1;
    return copy;
}

/* Buckets */

static size_t bucket_size(const TrieNode *bucket)
{
    return 2 * (size_t)bucket->entry_slots;
}

/* The index of key, or the bucket's size. */
static size_t bucket_index(const TrieNode *bucket, Value key)
{
    size_t index = 0;
    while (index < bucket_size(bucket) && !keys_match(key, bucket->cells[index]))
        index += 2;
    return index;
}

static TrieNode *bucket_put(TrieNode *bucket, TrieEdit *edit)
{
    size_t size = bucket_size(bucket);
    size_t index = bucket_index(bucket, edit->key);
    if (index < size)
        return with_value(bucket, size, index, edit);
    /* nil comes first of all keys, and its hash, 0, puts its bucket first. */
    TrieNode *result = with_entry(bucket, size, edit->key == NIL ? 0 : size, edit);
    result->entry_slots++;
    return result;
}

static TrieNode *bucket_remove(TrieNode *bucket, TrieEdit *edit)
{
    size_t size = bucket_size(bucket);
    size_t index = bucket_index(bucket, edit->key);
    if (index == size)
        return bucket;
    /* The JVM's order after dissoc!, unlike dissoc, has the last entry in the gap. */
    bool fills_gap = edit->owner != NULL && edit->key != NIL && index < size - 2;
    TrieNode *result = without_entry(bucket, size, fills_gap ? size - 2 : index, edit);
    if (fills_gap)
        copy_values(result->cells + index, bucket->cells + size - 2, 2);
    result->entry_slots--;
    return result;
}

/* Look-up */

const Value *trie_find(const TrieNode *node, Value key)
{
    uint32_t hash = (uint32_t)hash_of(key);
    for (int shift = 0; shift < BUCKET_SHIFT; shift += LEVEL_BITS) {
        uint32_t bit = slot_bit(hash, shift);
        if (node->child_slots & bit) {
            node = child_at(node, bit);
        } else if (node->entry_slots & bit) {
            const Value *entry = &node->cells[entry_index(node, bit)];
            return keys_match(key, entry[0]) ? entry : NULL;
        } else {
            return NULL;
        }
    }
    size_t index = bucket_index(node, key);
    return index < bucket_size(node) ? &node->cells[index] : NULL;
}

/* Adding */

/* A node for two entries: one that was there, with its hash, and the edit's. */
static TrieNode *join_entries(const Value *entry, uint32_t hash, int shift, const TrieEdit *edit)
{
    uint32_t entry_slots = 2;
    bool new_is_first = edit->key == NIL;
    if (shift < BUCKET_SHIFT) {
        uint32_t old_bit = slot_bit(hash, shift), new_bit = slot_bit(edit->hash, shift);
        if (old_bit == new_bit) {
            TrieNode *node = node_new(0, old_bit, 1, edit->owner);
            node->cells[0] = (Value)join_entries(entry, hash, shift + LEVEL_BITS, edit);
            return node;
        }
        entry_slots = old_bit | new_bit;
        new_is_first = new_bit < old_bit;
    }
    TrieNode *node = node_new(entry_slots, 0, 4, edit->owner);
    copy_values(node->cells + (new_is_first ? 2 : 0), entry, 2);
    copy_values(node->cells + (new_is_first ? 0 : 2), (Value[]){edit->key, edit->value}, 2);
    return node;
}

static TrieNode *entry_to_child(const TrieNode *node, uint32_t bit, TrieNode *child, void *owner)
{
    size_t size = cell_count(node), from = entry_index(node, bit), to = child_index(node, bit);
    TrieNode *copy = node_new(node->entry_slots ^ bit, node->child_slots | bit, size - 1, owner);
    copy_values(copy->cells, node->cells, to);
    copy->cells[to] = (Value)child;
    copy_values(copy->cells + to + 1, node->cells + to, from - to);
    copy_values(copy->cells + from + 1, node->cells + from + 2, size - from - 2);
    return copy;
}

static TrieNode *node_put(TrieNode *node, int shift, TrieEdit *edit)
{
    if (unlikely(shift == BUCKET_SHIFT))
        return bucket_put(node, edit);
    uint32_t bit = slot_bit(edit->hash, shift);
    if (node->child_slots & bit) {
        size_t index = child_index(node, bit);
        TrieNode *child = node_put(AS(TrieNode, node->cells[index]), shift + LEVEL_BITS, edit);
        return with_cell(node, cell_count(node), index, (Value)child, edit->owner);
    }
    size_t index = entry_index(node, bit);
    if ((node->entry_slots & bit) == 0) {
        TrieNode *result = with_entry(node, cell_count(node), index, edit);
        result->entry_slots |= bit;
        return result;
    }
    const Value *entry = &node->cells[index];
    if (keys_match(edit->key, entry[0]))
        return with_value(node, cell_count(node), index, edit);
    TrieNode *child = join_entries(entry, (uint32_t)hash_of(entry[0]), shift + LEVEL_BITS, edit);
    edit->count_change = 1;
    return entry_to_child(node, bit, child, edit->owner);
}

TrieNode *trie_put(TrieNode *root, TrieEdit *edit)
{
    edit->hash = (uint32_t)hash_of(edit->key);
    return node_put(root, 0, edit);
}

/* Removing */

static TrieNode *child_to_entry(const TrieNode *node, uint32_t bit, const Value *entry, void *owner)
{
    size_t size = cell_count(node), from = child_index(node, bit), to = entry_index(node, bit);
    TrieNode *copy = node_new(node->entry_slots | bit, node->child_slots ^ bit, size + 1, owner);
    copy_values(copy->cells, node->cells, from);
    copy_values(copy->cells + from, node->cells + from + 1, to - from - 1);
    copy_values(copy->cells + to - 1, entry, 2);
    copy_values(copy->cells + to + 1, node->cells + to, size - to);
    return copy;
}

static bool has_one_entry(const TrieNode *node, int shift)
{
    return (shift == BUCKET_SHIFT ? bucket_size(node) : cell_count(node)) == 2 &&
           node->child_slots == 0;
}

static TrieNode *node_remove(TrieNode *node, int shift, TrieEdit *edit)
{
    if (unlikely(shift == BUCKET_SHIFT))
        return bucket_remove(node, edit);
    uint32_t bit = slot_bit(edit->hash, shift);
    if (node->child_slots & bit) {
        TrieNode *child = node_remove(child_at(node, bit), shift + LEVEL_BITS, edit);
        if (edit->count_change == 0)
            return node;
        if (has_one_entry(child, shift + LEVEL_BITS))
            return child_to_entry(node, bit, child->cells, edit->owner);
        return with_cell(node, cell_count(node), child_index(node, bit), (Value)child, edit->owner);
    }
    size_t index = entry_index(node, bit);
    if ((node->entry_slots & bit) == 0 || !keys_match(edit->key, node->cells[index]))
        return node;
    TrieNode *result = without_entry(node, cell_count(node), index, edit);
    result->entry_slots ^= bit;
    return result;
}

TrieNode *trie_remove(TrieNode *root, TrieEdit *edit)
{
    edit->hash = (uint32_t)hash_of(edit->key);
    return node_remove(root, 0, edit);
}

/* Filtering */

typedef struct Filter {
    Visit keeps;
    void *data;
    int32_t *count;
} Filter;

static bool passes(const Filter *filter, Value key)
{
    bool is_kept = filter->keeps(key, filter->data);
    *filter->count -= !is_kept;
    return is_kept;
}

static TrieNode *bucket_filter(TrieNode *bucket, const Filter *filter)
{
    TrieNode *result = node_new(0, 0, bucket_size(bucket), NULL);
    for (size_t i = 0; i < bucket_size(bucket); i += 2)
        if (passes(filter, bucket->cells[i]))
            copy_values(result->cells + 2 * (size_t)result->entry_slots++, bucket->cells + i, 2);
    return result;
}

/* The result may be empty or have one entry, which the node above then takes in. */
static TrieNode *node_filter(TrieNode *node, int shift, const Filter *filter)
{
    if (shift == BUCKET_SHIFT)
        return bucket_filter(node, filter);
    int32_t count_before = *filter->count;
    Value children[32], entries[2 * 32];
    size_t child_count = 0, entry_cells = 0;
    uint32_t entry_slots = 0, child_slots = 0;
    for (uint32_t slots = node->entry_slots | node->child_slots; slots != 0; slots &= slots - 1) {
        uint32_t bit = slots & -slots;
        const Value *entry = NULL;
        if (node->child_slots & bit) {
            TrieNode *child = node_filter(child_at(node, bit), shift + LEVEL_BITS, filter);
            if (has_one_entry(child, shift + LEVEL_BITS)) {
                entry = child->cells;
            } else if ((child->entry_slots | child->child_slots) != 0) {
                children[child_count++] = (Value)child;
                child_slots |= bit;
            }
        } else if (passes(filter, node->cells[entry_index(node, bit)])) {
            entry = &node->cells[entry_index(node, bit)];
        }
        if (entry != NULL) {
            copy_values(entries + entry_cells, entry, 2);
            entry_cells += 2;
            entry_slots |= bit;
        }
    }
    if (*filter->count == count_before)
        return node;
    TrieNode *result = node_new(entry_slots, child_slots, child_count + entry_cells, NULL);
    copy_values(result->cells, children, child_count);
    copy_values(result->cells + child_count, entries, entry_cells);
    return result;
}

TrieNode *trie_filter(TrieNode *root, Visit keeps, void *data, int32_t *count)
{
    return node_filter(root, 0, &(Filter){keeps, data, count});
}

/* Iteration */

static bool node_each(const TrieNode *node, int shift, VisitEntry visit, void *data)
{
    if (shift == BUCKET_SHIFT) {
        for (size_t i = 0; i < bucket_size(node); i += 2) {
            if (!visit(node->cells[i], node->cells[i + 1], data))
                return false;
        }
        return true;
    }
    const Value *child = node->cells;
    const Value *entry = child + count_bits(node->child_slots);
    /* A large table's nodes lie all over the heap, so it pays to wait for them all at once. */
    for (const Value *later = child; later < entry; later++)
        __builtin_prefetch(AS(TrieNode, *later));
    for (uint32_t slots = node->entry_slots | node->child_slots; slots != 0; slots &= slots - 1) {
        if (node->child_slots & slots & -slots) {
            if (!node_each(AS(TrieNode, *child++), shift + LEVEL_BITS, visit, data))
                return false;
        } else {
            if (!visit(entry[0], entry[1], data))
                return false;
            entry += 2;
        }
    }
    return true;
}

bool trie_each(const TrieNode *root, VisitEntry visit, void *data)
{
    return node_each(root, 0, visit, data);
}

/* Moves from wherever the cursor is to the nearest entry that is not behind it. */
static bool cursor_settle(TrieCursor *cursor)
{
    if (cursor->remaining == 0) {
        if (cursor->outer == NULL)
            return false;
        *cursor = *cursor->outer;
    }
    for (;;) {
        uint32_t bit = cursor->remaining & -cursor->remaining;
        if ((cursor->node->child_slots & bit) == 0)
            return true;
        const TrieCursor *outer = cursor->outer;
        if (cursor->remaining != bit) {
            TrieCursor *later = NEW(TrieCursor);
            *later = (TrieCursor){cursor->node, cursor->remaining ^ bit, cursor->shift, outer};
            outer = later;
        }
        const TrieNode *child = child_at(cursor->node, bit);
        uint32_t slots = child->entry_slots | child->child_slots;
        *cursor = (TrieCursor){child, slots, cursor->shift + LEVEL_BITS, outer};
    }
}

bool trie_cursor_start(TrieCursor *cursor, const TrieNode *root)
{
    *cursor = (TrieCursor){.node = root, .remaining = root->entry_slots | root->child_slots};
    return cursor_settle(cursor);
}

bool trie_cursor_advance(TrieCursor *cursor)
{
    if (cursor->shift == BUCKET_SHIFT)
        cursor->remaining--;
    else
        cursor->remaining &= cursor->remaining - 1;
    return cursor_settle(cursor);
}

const Value *trie_cursor_entry(const TrieCursor *cursor)
{
    const TrieNode *node = cursor->node;
    if (cursor->shift == BUCKET_SHIFT)
        return &node->cells[bucket_size(node) - 2 * (size_t)cursor->remaining];
    return &node->cells[entry_index(node, cursor->remaining & -cursor->remaining)];
}
