/* Large sorted collections, queues, and tables that cannot be hashed on opening, saved in the
 * pieces that their versions share. See versions.h. */
#include "debug/store/versions.h"
#include "vm/collections/collection.h"
#include "vm/collections/layouts.h"
#include "vm/collections/sorted.h"

/* Sorted maps and sets */

typedef struct NodeHandle {
    Handle handle;
    int64_t count; /* of its entries, in one that was read */
} NodeHandle;

CLASS(NodeHandle, "framelet.store.SortedNode", "");

static Value handle_of(const SortedNode *node, int64_t count)
{
    if (node == NULL)
        return NIL;
    NodeHandle *handle = NEW(NodeHandle);
    *handle = (NodeHandle){{{CLS(NodeHandle)}, node}, count};
    return (Value)handle;
}

static const SortedNode *node_of(Value handle)
{
    return handle == NIL ? NULL : AS(Handle, handle)->target;
}

static int height_of(Value handle)
{
    return handle == NIL ? 0 : node_of(handle)->height;
}

static int64_t count_of(Value handle)
{
    return handle == NIL ? 0 : AS(NodeHandle, handle)->count;
}

KIND(sorted_node, "sorted-node")
{
    Value lower = take_optional(parts, CLS(NodeHandle));
    Value higher = take_optional(parts, CLS(NodeHandle));
    int lean = height_of(higher) - height_of(lower);
    int64_t count = count_of(lower) + 1 + count_of(higher);
    if (lean < -1 || lean > 1 || count > INT32_MAX)
        throw_damaged("a sorted tree is not balanced");
    SortedNode *node = NEW(SortedNode);
    node->key = take(parts);
    node->value = parts->left > 0 ? take(parts) : node->key;
    node->child[0] = node_of(lower);
    node->child[1] = node_of(higher);
    node->height = 1 + height_of(lean > 0 ? higher : lower);
    return handle_of(node, count);
}

static const Kind *describe_sorted_node(Encoder *encoder, Value handle)
{
    const SortedNode *node = node_of(handle);
    add_part(encoder, handle_of(node->child[0], 0));
    add_part(encoder, handle_of(node->child[1], 0));
    if (node->key == node->value)
        add_data(encoder, NIL, node->key);
    else
        add_each_entry(node->key, node->value, encoder);
    return &sorted_node_kind;
}

DESCRIBER(NodeHandle, describe_sorted_node);

KIND(sorted_tree, "sorted-tree")
{
    bool is_map = take_flag(parts);
    Sorted *sorted = NEW_OBJECT(Sorted, is_map ? CLS(PersistentTreeMap) : CLS(PersistentTreeSet));
    sorted->comparator = take(parts);
    sorted->collection.meta = take_meta(parts);
    Value root = take_of(parts, CLS(NodeHandle));
    sorted->root = node_of(root);
    sorted->collection.count = (int32_t)count_of(root);
    return (Value)sorted;
}

const Kind *describe_sorted_tree(Encoder *encoder, Value sorted)
{
    if (collection_count(sorted) <= SMALLEST_VERSIONED)
        return NULL;
    add_part(encoder, boolean(has_trait(sorted, TRAIT_MAP)));
    add_part(encoder, sorted_comparator(sorted));
    add_part(encoder, meta_of(sorted));
    add_part(encoder, handle_of(AS(Sorted, sorted)->root, 0));
    return &sorted_tree_kind;
}

/* Hash maps and sets whose keys are not all plain. Each node of the trie becomes a group. */

#define TALLEST_GROUP 16

typedef struct TrieHandle {
    Handle handle;
    bool is_map;
    int level; /* counts up from the buckets */
} TrieHandle;

CLASS(TrieHandle, "framelet.store.TrieNode", "");

static Value trie_handle(const TrieNode *node, bool is_map, int level)
{
    TrieHandle *handle = NEW(TrieHandle);
    *handle = (TrieHandle){{{CLS(TrieHandle)}, node}, is_map, level};
    return (Value)handle;
}

KIND(entry_group, "entry-group")
{
    EntryGroup *group = NEW_OBJECT(EntryGroup, CLS(EntryGroup));
    group->is_map = take_flag(parts);
    while (parts->left > 0) {
        Value part = take(parts);
        const EntryGroup *inner = has_class(part, CLS(EntryGroup)) ? AS(EntryGroup, part) : NULL;
        LIST_PUSH(group->parts, part);
        if (inner == NULL && group->is_map)
            LIST_PUSH(group->parts, take(parts));
        group->count += inner != NULL ? inner->count : 1;
        if (inner != NULL && inner->height >= group->height)
            group->height = inner->height + 1;
        if (inner != NULL && inner->is_map != group->is_map)
            throw_damaged("a map and a set share their entries");
    }
    if (group->count == 0 || group->count > INT32_MAX || group->height > TALLEST_GROUP)
        throw_damaged("a group of entries is empty or too large");
    return (Value)group;
}

static void add_trie_entry(Encoder *encoder, bool is_map, const Value *entry)
{
    if (is_map)
        add_each_entry(entry[0], entry[1], encoder);
    else
        add_data(encoder, NIL, entry[0]);
}

static const Kind *describe_trie_node(Encoder *encoder, Value v)
{
    const TrieHandle *handle = AS(TrieHandle, v);
    const TrieNode *node = handle->handle.target;
    add_part(encoder, boolean(handle->is_map));
    if (handle->level == 0) {
        for (size_t i = 0; i < node->entry_slots; i++)
            add_trie_entry(encoder, handle->is_map, &node->cells[2 * i]);
        return &entry_group_kind;
    }
    for (uint32_t bit = 1; bit != 0; bit <<= 1) {
        TrieSlot slot = trie_slot(node, bit);
        if (slot.child != NULL)
            add_part(encoder, trie_handle(slot.child, handle->is_map, handle->level - 1));
        else if (slot.entry != NULL)
            add_trie_entry(encoder, handle->is_map, slot.entry);
    }
    return &entry_group_kind;
}

DESCRIBER(TrieHandle, describe_trie_node);

KIND(grouped_table, "grouped-table")
{
    Value meta = take_meta(parts);
    return unhashed_of_group(AS(EntryGroup, take_of(parts, CLS(EntryGroup))), meta);
}

const Kind *describe_grouped_table(Encoder *encoder, Value table)
{
    if (collection_count(table) <= SMALLEST_VERSIONED || can_take_changes(encoder, table))
        return NULL;
    add_part(encoder, meta_of(table));
    add_part(encoder,
             trie_handle(AS(Table, table)->root, has_trait(table, TRAIT_MAP), TRIE_LEVELS));
    return &grouped_table_kind;
}

/* Queues */

KIND(queue_halves, "queue-halves")
{
    Queue *queue = NEW_OBJECT(Queue, CLS(PersistentQueue));
    queue->collection.meta = take_meta(parts);
    queue->front = take_of(parts, CLS(PersistentVector_ChunkedSeq));
    queue->rear = take_of(parts, CLS(Vector));
    queue->collection.count = (int32_t)(coll_count(queue->front) + coll_count(queue->rear));
    return (Value)queue;
}

const Kind *describe_queue_halves(Encoder *encoder, Value queue)
{
    const Queue *halves = AS(Queue, queue);
    if (collection_count(queue) <= SMALLEST_VERSIONED ||
        !has_class(halves->front, CLS(PersistentVector_ChunkedSeq)))
        return NULL;
    add_part(encoder, meta_of(queue));
    add_part(encoder, halves->front);
    add_part(encoder, halves->rear);
    return &queue_halves_kind;
}
