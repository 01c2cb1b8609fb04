/* Finding an earlier version of a collection by the nodes that they share. See versions.h. */
#include "debug/store/versions.h"

#include "vm/collections/layouts.h"
#include "vm/collections/vector_trie.h"

/* How many of a collection's nodes it can be found by. One change replaces one of them at most. */
#define LANDMARKS 3

/* The latest collection that was seen with one of these nodes, or nil. coll takes its place. */
static Value swap_owner(Encoder *encoder, Value coll, const void *const *nodes, int count)
{
    Value earlier = NIL;
    for (int i = 0; i < count; i++) {
        Value *memo = encoder_memo(encoder, nodes[i]);
        Value owner = *memo;
        *memo = coll;
        if (earlier == NIL && has_class(owner, class_of(coll)) && is_encoded(encoder, owner))
            earlier = owner;
    }
    return earlier;
}

/* Vectors */

KIND(vector_version, "vector-version")
{
    Value meta = take_meta(parts), vector = take_of(parts, CLS(Vector));
    int32_t kept = take_index(parts, AS(Vector, vector)->count);
    while (AS(Vector, vector)->count > kept)
        vector = coll_pop(vector);
    while (parts->left > 0) {
        Value index = fixnum(take_index(parts, AS(Vector, vector)->count));
        vector = coll_assoc(vector, index, take(parts));
    }
    return with_meta(vector, meta);
}

static ValueList changed_indices(Value earlier, Value vector)
{
    int32_t count = AS(Vector, vector)->count, earlier_count = AS(Vector, earlier)->count;
    int32_t shorter = count < earlier_count ? count : earlier_count;
    bool differ_only_in_tails = AS(Vector, earlier)->root == AS(Vector, vector)->root;
    int32_t start = differ_only_in_tails ? (shorter - 1) / VECTOR_WIDTH * VECTOR_WIDTH : 0;
    ValueList indices = {0};
    for (; start < count; start += VECTOR_WIDTH) {
        VectorBlock now = vector_block(vector, start);
        VectorBlock before = start < shorter ? vector_block(earlier, start) : (VectorBlock){0};
        for (int32_t i = 0; now.holder != before.holder && i < now.count; i++)
            if (i >= before.count || now.items[i] != before.items[i])
                LIST_PUSH(indices, fixnum(start + i));
    }
    return indices;
}

const Kind *describe_vector_version(Encoder *encoder, Value vector)
{
    int32_t count = AS(Vector, vector)->count;
    if (count <= SMALLEST_VERSIONED)
        return NULL;
    const void *leaves[LANDMARKS] = {vector_block(vector, count - VECTOR_WIDTH - 1).holder,
                                     vector_block(vector, 0).holder,
                                     vector_block(vector, VECTOR_WIDTH).holder};
    Value earlier = swap_owner(encoder, vector, leaves, LANDMARKS);
    if (earlier == NIL)
        return NULL;
    ValueList indices = changed_indices(earlier, vector);
    int32_t dropped = AS(Vector, earlier)->count > count ? AS(Vector, earlier)->count - count : 0;
    if (indices.count + dropped > count / 4)
        return NULL;
    add_part(encoder, meta_of(vector));
    add_part(encoder, earlier);
    add_part(encoder, fixnum(AS(Vector, earlier)->count - dropped));
    for (int i = 0; i < indices.count; i++) {
        int64_t index = fixnum_value(indices.items[i]);
        add_part(encoder, fixnum(index));
        add_item(encoder, index > 0 ? vector_at(vector, index - 1) : NIL, vector_at(vector, index));
    }
    return &vector_version_kind;
}

/* Hash maps and sets */

static Value take_plain_key(Parts *parts)
{
    Value key = take(parts);
    if (!is_plain(key))
        throw_damaged("a changed key is a %C", key);
    return key;
}

KIND(table_version, "table-version")
{
    Value meta = take_meta(parts), table = take(parts);
    bool is_map = has_class(table, CLS(PersistentHashMap));
    if (!is_map && !has_class(table, CLS(PersistentHashSet)))
        throw_damaged("a %C has no versions", table);
    for (int32_t removed = take_index(parts, INT32_MAX); removed > 0; removed--)
        table = (is_map ? coll_dissoc : coll_disj)(table, take_plain_key(parts));
    while (parts->left > 0) {
        Value key = take_plain_key(parts);
        table = is_map ? coll_assoc(table, key, take(parts)) : coll_conj(table, key);
    }
    return with_meta(table, meta);
}

typedef struct Changes {
    ValueList removed, added; /* keys and values */
} Changes;

TrieSlot trie_slot(const TrieNode *node, uint32_t bit)
{
    if (node->child_slots & bit)
        return (TrieSlot){
            .child = AS(TrieNode, node->cells[__builtin_popcount(node->child_slots & (bit - 1))])};
    int index = __builtin_popcount(node->child_slots) +
                2 * __builtin_popcount(node->entry_slots & (bit - 1));
    return (TrieSlot){.entry = node->entry_slots & bit ? &node->cells[index] : NULL};
}

/* Makes the slot's entries changes. Levels count up from the buckets. */
static void list_entries(ValueList *list, TrieSlot slot, int level)
{
    const Value *cells = slot.child != NULL ? slot.child->cells : slot.entry;
    if (slot.child != NULL && level > 0) {
        for (uint32_t bit = 1; bit != 0; bit <<= 1)
            list_entries(list, trie_slot(slot.child, bit), level - 1);
    } else if (cells != NULL) {
        for (uint32_t i = 0; i < 2 * (slot.child != NULL ? slot.child->entry_slots : 1); i++)
            LIST_PUSH(*list, cells[i]);
    }
}

static void find_changes(Changes *changes, TrieSlot before, TrieSlot now, int level)
{
    if (before.child != NULL && before.child == now.child)
        return;
    if (before.entry != NULL && now.entry != NULL && before.entry[0] == now.entry[0]) {
        if (before.entry[1] != now.entry[1])
            list_entries(&changes->added, now, level);
    } else if (before.child != NULL && now.child != NULL && level > 0) {
        for (uint32_t bit = 1; bit != 0; bit <<= 1)
            find_changes(changes, trie_slot(before.child, bit), trie_slot(now.child, bit),
                         level - 1);
    } else {
        list_entries(&changes->removed, before, level);
        list_entries(&changes->added, now, level);
    }
}

static bool is_plain_entry(Value key, UNUSED Value value, UNUSED void *data)
{
    return is_plain(key);
}

static bool has_plain_keys(const ValueList *pairs)
{
    for (int i = 0; i < pairs->count; i += 2)
        if (!is_plain(pairs->items[i]))
            return false;
    return true;
}

bool can_take_changes(Encoder *encoder, Value table)
{
    Value *memo = encoder_memo(encoder, (const void *)table);
    if (*memo == NIL)
        *memo = boolean(trie_each(AS(Table, table)->root, is_plain_entry, NULL));
    return *memo == TRUE_VALUE;
}

static Value earlier_table(Encoder *encoder, Value table)
{
    const TrieNode *root = AS(Table, table)->root;
    if (collection_count(table) <= SMALLEST_VERSIONED ||
        __builtin_popcount(root->child_slots) < LANDMARKS)
        return NIL;
    Value earlier = swap_owner(encoder, table, (const void *const *)root->cells, LANDMARKS);
    return earlier != NIL && can_take_changes(encoder, earlier) ? earlier : NIL;
}

const Kind *describe_table_version(Encoder *encoder, Value table)
{
    Value earlier = earlier_table(encoder, table);
    if (earlier == NIL)
        return NULL;
    Changes changes = {0};
    find_changes(&changes, (TrieSlot){.child = AS(Table, earlier)->root},
                 (TrieSlot){.child = AS(Table, table)->root}, TRIE_LEVELS);
    if (changes.removed.count + changes.added.count > collection_count(table) ||
        !has_plain_keys(&changes.added))
        return NULL;
    *encoder_memo(encoder, (const void *)table) = TRUE_VALUE;
    add_part(encoder, meta_of(table));
    add_part(encoder, earlier);
    add_part(encoder, fixnum(changes.removed.count / 2));
    for (int i = 0; i < changes.removed.count; i += 2)
        add_data(encoder, NIL, changes.removed.items[i]);
    for (int i = 0; i < changes.added.count; i += 2) {
        if (has_trait(table, TRAIT_MAP))
            add_each_entry(changes.added.items[i], changes.added.items[i + 1], encoder);
        else
            add_data(encoder, NIL, changes.added.items[i]);
    }
    return &table_version_kind;
}
