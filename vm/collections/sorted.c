/* Sorted maps and sets: persistent AVL trees. A set stores each item as both key and value. */
#include "vm/collections/sorted.h"

#include "vm/collections/layouts.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/chunk.h"
#include "vm/seqs/walk.h"

typedef enum Side { LOWER, HIGHER } Side;

typedef SortedNode Node;

static int height_of(const Node *node)
{
    return node == NULL ? 0 : node->height;
}

/* A node with the key and value of entry, `near` on the given side and `far` on the other. It is
 * entry itself if that belongs to owner, which may be NULL. */
static inline const Node *node_new(const Node *entry, Side side, const Node *near, const Node *far,
                                   const void *owner)
{
    Node *node = owner != NULL && entry->owner == owner ? (Node *)entry : NEW(Node);
    node->key = entry->key;
    node->value = entry->value;
    node->child[side] = near;
    node->child[!side] = far;
    node->height = 1 + (height_of(near) > height_of(far) ? height_of(near) : height_of(far));
    node->owner = owner;
    return node;
}

/* Like node_new, for children whose heights may differ by two. */
static const Node *node_balanced(const Node *entry, Side side, const Node *near, const Node *far,
                                 const void *owner)
{
    if (height_of(far) > height_of(near) + 1)
        return node_balanced(entry, !side, far, near, owner);
    if (near == NULL || near->height <= height_of(far) + 1)
        return node_new(entry, side, near, far, owner);
    const Node *outer = near->child[side], *inner = near->child[!side];
    if (inner == NULL || height_of(outer) >= inner->height)
        return node_new(near, side, outer, node_new(entry, side, inner, far, owner), owner);
    return node_new(inner, side, node_new(near, side, outer, inner->child[side], owner),
                    node_new(entry, side, inner->child[!side], far, owner), owner);
}

static const Node *with_child(const Node *node, Side side, const Node *child)
{
    return child == node->child[side] ? node
                                      : node_balanced(node, side, child, node->child[!side], NULL);
}

typedef struct Edit {
    Value comparator, key, value;
    const void *owner;
    bool only_adds;
    int count_change;
} Edit;

static const Node *node_put(const Node *node, Edit *edit)
{
    if (node == NULL) {
        edit->count_change = 1;
        return node_new(&(Node){.key = edit->key, .value = edit->value}, LOWER, NULL, NULL,
                        edit->owner);
    }
    int order = compare_using(edit->comparator, edit->key, node->key);
    if (order != 0) {
        Side side = order > 0;
        int height = height_of(node->child[side]);
        const Node *child = node_put(node->child[side], edit);
        /* A child that was changed in place may have grown. */
        if (child == node->child[side] && height_of(child) == height)
            return node;
        return node_balanced(node, side, child, node->child[!side], edit->owner);
    }
    if (edit->only_adds || node->value == edit->value)
        return node;
    return node_new(&(Node){.key = node->key, .value = edit->value}, LOWER, node->child[LOWER],
                    node->child[HIGHER], edit->owner);
}

static const Node *without_lowest(const Node *node, const Node **lowest)
{
    if (node->child[LOWER] != NULL)
        return with_child(node, LOWER, without_lowest(node->child[LOWER], lowest));
    *lowest = node;
    return node->child[HIGHER];
}

static const Node *node_remove(const Node *node, Edit *edit)
{
    if (node == NULL)
        return NULL;
    int order = compare_using(edit->comparator, edit->key, node->key);
    if (order != 0)
        return with_child(node, order > 0, node_remove(node->child[order > 0], edit));
    edit->count_change = -1;
    if (node->child[HIGHER] == NULL)
        return node->child[LOWER];
    const Node *successor;
    const Node *higher = without_lowest(node->child[HIGHER], &successor);
    return node_balanced(successor, HIGHER, higher, node->child[LOWER], NULL);
}

static bool node_each(const Node *node, VisitEntry visit, void *data)
{
    return node == NULL ||
           (node_each(node->child[LOWER], visit, data) && visit(node->key, node->value, data) &&
            node_each(node->child[HIGHER], visit, data));
}

/* The collections */

static Value sorted_new(Class *cls, Value comparator, Value meta)
{
    Sorted *sorted = NEW_OBJECT(Sorted, cls);
    sorted->comparator = comparator;
    sorted->collection.meta = meta;
    return (Value)sorted;
}

Value sorted_map_empty(Value comparator)
{
    return sorted_new(CLS(PersistentTreeMap), comparator, NIL);
}

Value sorted_set_empty(Value comparator)
{
    return sorted_new(CLS(PersistentTreeSet), comparator, NIL);
}

Value sorted_comparator(Value sorted)
{
    return AS(Sorted, sorted)->comparator;
}

static Value sorted_emptied(Value sorted)
{
    return sorted_new(class_of(sorted), sorted_comparator(sorted), collection_meta(sorted));
}

static const Node *node_of_run(const Value *items, size_t count, size_t stride)
{
    if (count == 0)
        return NULL;
    const Value *middle = items + count / 2 * stride;
    return node_new(&(Node){.key = middle[0], .value = middle[stride - 1]}, LOWER,
                    node_of_run(items, count / 2, stride),
                    node_of_run(middle + stride, count - count / 2 - 1, stride), NULL);
}

Value sorted_from_ordered(Value empty, const Value *items, size_t count)
{
    size_t stride = has_trait(empty, TRAIT_MAP) ? 2 : 1;
    Sorted *sorted = AS(Sorted, sorted_emptied(empty));
    sorted->root = node_of_run(items, count / stride, stride);
    sorted->collection.count = (int32_t)(count / stride);
    return (Value)sorted;
}

static Value sorted_edit(Value sorted, const Node *(*apply)(const Node *root, Edit *edit),
                         Edit edit)
{
    const Sorted *self = AS(Sorted, sorted);
    edit.comparator = self->comparator;
    const Node *root = apply(self->root, &edit);
    if (root == self->root)
        return sorted;
    Sorted *result = AS(Sorted, sorted_emptied(sorted));
    result->root = root;
    result->collection.count = self->collection.count + edit.count_change;
    return (Value)result;
}

/* A first key meets no other, so it is checked on its own. */
static void check_first_key(const Sorted *sorted, Value key)
{
    if (sorted->root == NULL && sorted->comparator == NIL && key != NIL && !is_number(key) &&
        !is_instance(key, CLS(Comparable)))
        THROW(ClassCastException, "Default comparator requires nil, Number, or Comparable: %S",
              key);
}

static Value sorted_assoc(Value map, Value key, Value value)
{
    check_first_key(AS(Sorted, map), key);
    return sorted_edit(map, node_put, (Edit){.key = key, .value = value});
}

static Value sorted_add(Value set, Value item)
{
    check_first_key(AS(Sorted, set), item);
    return sorted_edit(set, node_put, (Edit){.key = item, .value = item, .only_adds = true});
}

typedef struct Filling {
    Sorted *sorted; /* a copy that nothing else has seen */
    const void *owner;
} Filling;

static bool add_in_place(Value item, void *data)
{
    const Filling *filling = data;
    Sorted *sorted = filling->sorted;
    bool is_set = sorted->collection.header.cls == CLS(PersistentTreeSet);
    if (!is_set && !has_class(item, CLS(MapEntry)) &&
        !(is_plain_vector(item) && AS(Vector, item)->count == 2)) {
        const Sorted *larger = AS(Sorted, map_conj((Value)sorted, item));
        sorted->root = larger->root;
        sorted->collection.count = larger->collection.count;
        return true;
    }
    Edit edit = {.comparator = sorted->comparator,
                 .key = is_set ? item : AS(Vector, item)->tail[0],
                 .value = is_set ? item : AS(Vector, item)->tail[1],
                 .owner = filling->owner,
                 .only_adds = is_set};
    check_first_key(sorted, edit.key);
    sorted->root = node_put(sorted->root, &edit);
    sorted->collection.count += edit.count_change;
    return true;
}

Value sorted_into(Value sorted, Value *cursor)
{
    Sorted *result = AS(Sorted, sorted_emptied(sorted));
    result->root = AS(Sorted, sorted)->root;
    result->collection.count = AS(Sorted, sorted)->collection.count;
    seq_drain_reducing(cursor, add_in_place, &(Filling){result, heap_alloc_bytes(1)});
    return result->root == AS(Sorted, sorted)->root ? sorted : (Value)result;
}

/* A race, or code of the program's that reached the map in mid-edit, could tangle the tree. */
Value private_sorted_put(Value map, Value key, Value value)
{
    Sorted *sorted = AS(Sorted, map);
    bool runs_no_code = sorted->comparator == NIL && (!is_object(key) || is_string(key));
    if (threads_are_running || !runs_no_code || sorted->root == NULL)
        return sorted_assoc(map, key, value);
    const void *owner = sorted->root->owner != NULL ? sorted->root->owner : heap_alloc_bytes(1);
    Edit edit = {.key = key, .value = value, .owner = owner};
    sorted->root = node_put(sorted->root, &edit);
    sorted->collection.count += edit.count_change;
    return map;
}

static Value sorted_remove(Value sorted, Value key)
{
    return sorted_edit(sorted, node_remove, (Edit){.key = key});
}

static const Node *sorted_find(Value sorted, Value key)
{
    const Node *node = AS(Sorted, sorted)->root;
    while (node != NULL) {
        int order = compare_using(sorted_comparator(sorted), key, node->key);
        if (order == 0)
            break;
        node = node->child[order > 0];
    }
    return node;
}

static Value sorted_lookup(Value sorted, Value key, Value missing)
{
    const Node *node = sorted_find(sorted, key);
    return node != NULL ? node->value : missing;
}

static Value sorted_entry_at(Value map, Value key)
{
    const Node *node = sorted_find(map, key);
    return node != NULL ? map_entry_new(node->key, node->value) : NIL;
}

static bool sorted_each_entry(Value sorted, VisitEntry visit, void *data)
{
    return node_each(AS(Sorted, sorted)->root, visit, data);
}

static bool sorted_each_key(Value set, Visit visit, void *data)
{
    return sorted_each_entry(set, visit_key, &(Visitor){visit, data});
}

static Value sorted_with_meta(Value sorted, Value meta)
{
    return collection_with_meta(sorted, sizeof(Sorted), meta);
}

/* A seq is a stack of the nodes that are still to come, each followed by its later subtree. */

typedef struct TreeSeq {
    Seq seq;
    const Node *node;
    const struct TreeSeq *below;
    Side earlier;
} TreeSeq;

static const TreeSeq *tree_seq_push(const Node *node, const TreeSeq *below, Side earlier)
{
    TreeSeq *seq = NEW_OBJECT(TreeSeq, CLS(PersistentTreeMap_Seq));
    seq->node = node;
    seq->below = below;
    seq->earlier = earlier;
    return seq;
}

static Value tree_seq_first(Value seq)
{
    const Node *node = AS(TreeSeq, seq)->node;
    return map_entry_new(node->key, node->value);
}

static Value tree_seq_next(Value seq)
{
    Side earlier = AS(TreeSeq, seq)->earlier;
    const TreeSeq *stack = AS(TreeSeq, seq)->below;
    for (const Node *node = AS(TreeSeq, seq)->node->child[!earlier]; node != NULL;
         node = node->child[earlier])
        stack = tree_seq_push(node, stack, earlier);
    return (Value)stack;
}

Value sorted_seq_from(Value sorted, Value from, bool ascending)
{
    Side earlier = ascending ? LOWER : HIGHER;
    const TreeSeq *stack = NULL;
    const Node *node = AS(Sorted, sorted)->root;
    while (node != NULL) {
        int order = from == NONE ? 0 : compare_using(sorted_comparator(sorted), from, node->key);
        bool is_wanted = ascending ? order <= 0 : order >= 0;
        if (is_wanted)
            stack = tree_seq_push(node, stack, earlier);
        node = node->child[is_wanted ? earlier : !earlier];
    }
    return has_trait(sorted, TRAIT_MAP) ? (Value)stack : key_seq_new((Value)stack);
}

Value sorted_nearest(Value sorted, Value from, bool ascending)
{
    Side earlier = ascending ? LOWER : HIGHER;
    Value nearest = NIL;
    for (const Node *node = AS(Sorted, sorted)->root; node != NULL;) {
        int order = compare_using(sorted_comparator(sorted), from, node->key);
        if (order == 0)
            return node->value;
        bool is_wanted = ascending ? order < 0 : order > 0;
        nearest = is_wanted ? node->value : nearest;
        node = node->child[is_wanted ? earlier : !earlier];
    }
    return nearest;
}

static Value sorted_seq(Value sorted)
{
    return sorted_seq_from(sorted, NONE, true);
}

static Value sorted_rseq(Value sorted)
{
    return sorted_seq_from(sorted, NONE, false);
}

#define SORTED_OPS                                                                            \
    .seq = sorted_seq, .rseq = sorted_rseq, .lookup = sorted_lookup, .empty = sorted_emptied, \
    .with_meta = sorted_with_meta

CLASS(PersistentTreeMap, "clojure.lang.PersistentTreeMap",
      "clojure.lang.APersistentMap clojure.lang.IObj clojure.lang.Reversible clojure.lang.Sorted "
      "clojure.lang.IKVReduce",
      MAP_OPS, SORTED_OPS, .each_entry = sorted_each_entry, .entry_at = sorted_entry_at,
      .conj = map_conj, .assoc = sorted_assoc, .dissoc = sorted_remove);

CLASS(PersistentTreeSet, "clojure.lang.PersistentTreeSet",
      "clojure.lang.APersistentSet clojure.lang.IObj clojure.lang.Reversible clojure.lang.Sorted",
      SET_OPS, SORTED_OPS, .each = sorted_each_key, .conj = sorted_add, .disj = sorted_remove);

CLASS(PersistentTreeMap_Seq, "clojure.lang.PersistentTreeMap$Seq", "clojure.lang.ASeq", SEQ_OPS,
      .first = tree_seq_first, .next = tree_seq_next);

/* Builtins */

static Value as_comparator(Value v)
{
    if (!has_trait(v, TRAIT_FN) && !is_instance(v, CLS(Comparator)))
        throw_cast(v, "java.util.Comparator");
    return v;
}

static Value sorted_map_of(Value comparator, const Value *pairs, int count)
{
    check_pairs(pairs, (size_t)count);
    Value map = sorted_map_empty(comparator);
    for (int i = 0; i < count; i += 2)
        map = sorted_assoc(map, pairs[i], pairs[i + 1]);
    return map;
}

static Value sorted_set_of(Value comparator, const Value *items, int count)
{
    Value set = sorted_set_empty(comparator);
    for (int i = 0; i < count; i++)
        set = sorted_add(set, items[i]);
    return set;
}

BUILTIN(core_sorted_map, "sorted-map", 0, VARIADIC, "([& keyvals])",
        "Makes a map, of alternating keys and values, that keeps its keys in compare's order.")
{
    return sorted_map_of(NIL, args, argc);
}

BUILTIN(core_sorted_map_by, "sorted-map-by", 1, VARIADIC, "([comparator & keyvals])",
        "Like sorted-map, in the comparator's order. Keys that it ties are one key.")
{
    return sorted_map_of(as_comparator(args[0]), args + 1, argc - 1);
}

BUILTIN(core_sorted_set, "sorted-set", 0, VARIADIC, "([& keys])",
        "Makes a set of the arguments that keeps its items in compare's order.")
{
    return sorted_set_of(NIL, args, argc);
}

BUILTIN(core_sorted_set_by, "sorted-set-by", 1, VARIADIC, "([comparator & keys])",
        "Like sorted-set, in the comparator's order. Items that it ties are one item.")
{
    return sorted_set_of(as_comparator(args[0]), args + 1, argc - 1);
}

/* clojure.lang.Sorted. A program's own type gets here only if it left the method out. */

static Value built_in_sorted(Value v, const char *method)
{
    if (!has_class(v, CLS(PersistentTreeMap)) && !has_class(v, CLS(PersistentTreeSet)))
        throw_missing_op(v, CLS(Sorted), method);
    return v;
}

INTERFACE(Sorted, "clojure.lang.Sorted", "");

METHOD(Sorted, comparator, 0, 0)
{
    Value comparator = sorted_comparator(built_in_sorted(args[0], "comparator"));
    return comparator != NIL ? comparator : default_comparator();
}

METHOD(Sorted, entryKey, 1, 1)
{
    return has_trait(built_in_sorted(args[0], "entryKey"), TRAIT_MAP) ? entry_key(args[1])
                                                                      : args[1];
}

METHOD(Sorted, seq, 1, 1)
{
    return sorted_seq_from(built_in_sorted(args[0], "seq"), NONE, is_truthy(args[1]));
}

METHOD(Sorted, seqFrom, 2, 2)
{
    return sorted_seq_from(built_in_sorted(args[0], "seqFrom"), args[1], is_truthy(args[2]));
}

STATIC_FIELD(PersistentTreeMap, EMPTY)
{
    return ONCE(sorted_map_empty(NIL));
}

STATIC_FIELD(PersistentTreeSet, EMPTY)
{
    return ONCE(sorted_set_empty(NIL));
}

Value default_comparator(void)
{
    return UPCALL_BUILTIN(core_compare);
}
