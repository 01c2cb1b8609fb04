/* Persistent and transient vectors, and map entries.
 *
 * The last 1 to 32 items, the tail, lie in the vector object. The others fill whole leaves of a
 * trie that is as shallow as it can be, so its depth follows from the count and a trie of 32 items
 * is a bare leaf. An edit copies the nodes on its path, unless they carry the editor's mark. */
#include "vm/base/spin_lock.h"
#include "vm/collections/internal.h"
#include "vm/collections/vector_trie.h"

#define LEVEL_BITS 5
#define SLOT_MASK (VECTOR_WIDTH - 1)

/* The number of items in the trie of a vector of count items. */
static inline int32_t trie_size(int32_t count)
{
    return count <= VECTOR_WIDTH ? 0 : (count - 1) & ~SLOT_MASK;
}

/* How far to shift an index to find its slot in the root of a trie that is not empty. */
static inline int root_shift(int32_t size)
{
    return (31 - __builtin_clz((uint32_t)size - 1)) / LEVEL_BITS * LEVEL_BITS;
}

__attribute__((nonnull)) static inline VectorNode *trie_leaf(VectorNode *node, int32_t size,
                                                             int32_t index)
{
    for (int shift = root_shift(size); shift > 0; shift -= LEVEL_BITS)
        node = AS(VectorNode, node->slots[(index >> shift) & SLOT_MASK]);
    return node;
}

/* How many slots the root of a trie of so many items uses. */
static inline int root_width(int32_t size)
{
    return ((size - 1) >> root_shift(size)) + 1;
}

/* A node with room for width slots, of which the first `copied` are given. */
static inline VectorNode *node_new(int width, const Value *slots, int copied, void *owner)
{
    VectorNode *node = heap_alloc(sizeof(VectorNode) + (size_t)width * sizeof(Value));
    if (copied > 0)
        copy_values(node->slots, slots, (size_t)copied);
    node->owner = owner;
    return node;
}

/* node itself if owner may change it, else a copy; an empty node in place of NULL. */
static VectorNode *editable(VectorNode *node, void *owner)
{
    if (node == NULL)
        return node_new(VECTOR_WIDTH, NULL, 0, owner);
    if (owner != NULL && node->owner == owner)
        return node;
    return node_new(VECTOR_WIDTH, node->slots, VECTOR_WIDTH, owner);
}

/* The same for a root that uses `used` slots, and is to have room for `width`. */
static VectorNode *editable_root(VectorNode *root, int used, int width, void *owner)
{
    if (owner != NULL && root->owner == owner)
        return root;
    return node_new(owner != NULL ? VECTOR_WIDTH : width, root->slots, used, owner);
}

/* Stores content in the slot for index at the level of target_shift. The root must be editable. */
static VectorNode *store_below(VectorNode *root, int shift, int target_shift, int32_t index,
                               Value content, void *owner)
{
    VectorNode *node = root;
    for (; shift > target_shift; shift -= LEVEL_BITS) {
        Value *slot = &node->slots[(index >> shift) & SLOT_MASK];
        node = editable(AS(VectorNode, *slot), owner);
        *slot = (Value)node;
    }
    node->slots[(index >> shift) & SLOT_MASK] = content;
    return root;
}

/* The same for any root of a trie of `size` items. Gives the new root. */
static VectorNode *trie_store(VectorNode *root, int32_t size, int target_shift, int32_t index,
                              Value content, void *owner)
{
    root = editable_root(root, root_width(size), root_width(size), owner);
    return store_below(root, root_shift(size), target_shift, index, content, owner);
}

static VectorNode *trie_push(VectorNode *root, int32_t size, const Value *items, void *owner)
{
    if (size >= INT32_MAX - 2 * VECTOR_WIDTH)
        THROW(OutOfMemoryError, "A vector cannot hold so many items");
    VectorNode *leaf = node_new(VECTOR_WIDTH, items, VECTOR_WIDTH, owner);
    if (size == 0)
        return leaf;
    int shift = root_shift(size + VECTOR_WIDTH), width = root_width(size + VECTOR_WIDTH);
    if (shift > root_shift(size))
        root = node_new(owner != NULL ? VECTOR_WIDTH : width, &(Value){(Value)root}, 1, owner);
    else
        root = editable_root(root, root_width(size), width, owner);
    return store_below(root, shift, LEVEL_BITS, size, (Value)leaf, owner);
}

static VectorNode *trie_drop_leaf(VectorNode *root, int32_t size, void *owner)
{
    int32_t remaining = size - VECTOR_WIDTH;
    if (remaining == 0)
        return NULL;
    if (root_shift(remaining) < root_shift(size))
        return AS(VectorNode, root->slots[0]);
    int highest_emptied = __builtin_ctz((uint32_t)remaining) / LEVEL_BITS * LEVEL_BITS;
    return trie_store(root, size, highest_emptied, remaining, NIL, owner);
}

/* Persistent vectors */

static inline size_t vector_size(int32_t count)
{
    return sizeof(Vector) + (size_t)(count - trie_size(count)) * sizeof(Value);
}

static inline Vector *vector_alloc(int32_t count, Value meta, VectorNode *root)
{
    Vector *vector = object_alloc(CLS(Vector), vector_size(count));
    vector->count = count;
    vector->meta = meta;
    vector->root = root;
    return vector;
}

static Value vector_with_tail(int32_t count, Value meta, VectorNode *root, const Value *tail)
{
    Vector *vector = vector_alloc(count, meta, root);
    copy_values(vector->tail, tail, (size_t)(count - trie_size(count)));
    return (Value)vector;
}

Value vector_empty(void)
{
    extern Class class_Vector;
    static Vector empty = {.header = {&class_Vector}};
    return (Value)&empty;
}

Value vector_new(const Value *items, size_t count)
{
    if (count == 2) {
        Vector *pair = vector_alloc(2, NIL, NULL);
        copy_values(pair->tail, items, 2);
        return (Value)pair;
    }
    if (count <= VECTOR_WIDTH)
        return count == 0 ? vector_empty() : vector_with_tail((int32_t)count, NIL, NULL, items);
    VectorBuilder builder = {0};
    for (size_t i = 0; i < count; i++)
        vector_builder_add(items[i], &builder);
    return vector_builder_finish(&builder);
}

Value vector_from(Value coll)
{
    if (is_plain_vector(coll) && AS(Vector, coll)->meta == NIL)
        return coll;
    VectorBuilder builder = {0};
    Value *cursor = registers_reserve(1);
    *cursor = coll;
    seq_drain(cursor, vector_builder_add, &builder);
    registers_release(cursor);
    return vector_builder_finish(&builder);
}

Value vector_at(Value vector, int64_t index)
{
    const Vector *self = AS(Vector, vector);
    int32_t size = trie_size(self->count);
    if (index >= size)
        return self->tail[index - size];
    return trie_leaf(self->root, size, (int32_t)index)->slots[index & SLOT_MASK];
}

VectorBlock vector_block(Value vector, int32_t index)
{
    Vector *self = AS(Vector, vector);
    int32_t size = trie_size(self->count);
    if (index >= size)
        return (VectorBlock){self, self->tail, self->count - size};
    VectorNode *leaf = trie_leaf(self->root, size, index);
    return (VectorBlock){leaf, leaf->slots, VECTOR_WIDTH};
}

bool vector_each_between(Value vector, int32_t start, int32_t end, Visit visit, void *data)
{
    while (start < end) {
        VectorBlock block = vector_block(vector, start);
        for (int32_t i = start & SLOT_MASK; i < block.count && start < end; i++, start++) {
            if (!visit(block.items[i], data))
                return false;
        }
    }
    return true;
}

static bool vector_each(Value vector, Visit visit, void *data)
{
    return vector_each_between(vector, 0, AS(Vector, vector)->count, visit, data);
}

static Value vector_nth(Value vector, int64_t index, Value missing)
{
    if (likely(index >= 0 && index < AS(Vector, vector)->count))
        return vector_at(vector, index);
    if (missing == NONE)
        throw_out_of_bounds();
    return missing;
}

Value vector_conj(Value vector, Value item)
{
    const Vector *self = AS(Vector, vector);
    int32_t size = trie_size(self->count);
    int32_t in_tail = self->count - size;
    if (in_tail == VECTOR_WIDTH) {
        VectorNode *root = trie_push(self->root, size, self->tail, NULL);
        return vector_with_tail(self->count + 1, self->meta, root, &item);
    }
    Vector *result = vector_alloc(self->count + 1, self->meta, self->root);
    copy_values(result->tail, self->tail, (size_t)in_tail);
    result->tail[in_tail] = item;
    return (Value)result;
}

/* Changes a copy that nothing else has seen. Only a node that it shares with the original is
 * copied. */
static void replace_in_copy(Vector *copy, const Vector *original, int32_t index, Value item)
{
    int32_t size = trie_size(copy->count);
    if (index >= size) {
        copy->tail[index - size] = item;
        return;
    }
    if (copy->root == original->root)
        copy->root = editable_root(copy->root, root_width(size), root_width(size), NULL);
    VectorNode *node = copy->root;
    const VectorNode *old = original->root;
    for (int shift = root_shift(size); shift > 0; shift -= LEVEL_BITS) {
        int slot = (index >> shift) & SLOT_MASK;
        old = AS(VectorNode, old->slots[slot]);
        if (node->slots[slot] == (Value)old)
            node->slots[slot] = (Value)node_new(VECTOR_WIDTH, old->slots, VECTOR_WIDTH, NULL);
        node = AS(VectorNode, node->slots[slot]);
    }
    node->slots[index & SLOT_MASK] = item;
}

static Value vector_assoc(Value vector, Value key, Value item)
{
    const Vector *self = AS(Vector, vector);
    int32_t index = vector_assoc_index(key, self->count);
    if (index == self->count)
        return vector_conj(vector, item);
    Value copy = vector_with_tail(self->count, self->meta, self->root, self->tail);
    replace_in_copy(AS(Vector, copy), self, index, item);
    return copy;
}

Value vector_assoc_pairs(Value vector, const Value *pairs, size_t count)
{
    const Vector *original = AS(Vector, vector);
    Value result =
        vector_with_tail(original->count, original->meta, original->root, original->tail);
    size_t i = 0;
    for (; i < count; i += 2) {
        int32_t index = vector_assoc_index(pairs[i], original->count);
        if (index == original->count)
            break;
        replace_in_copy(AS(Vector, result), original, index, pairs[i + 1]);
    }
    for (; i < count; i += 2)
        result = vector_assoc(result, pairs[i], pairs[i + 1]);
    return result;
}

static void check_can_pop(int32_t count)
{
    if (count == 0)
        THROW(IllegalStateException, "Can't pop empty vector");
}

static Value vector_pop(Value vector)
{
    const Vector *self = AS(Vector, vector);
    check_can_pop(self->count);
    int32_t size = trie_size(self->count);
    if (size == 0 || self->count - size > 1)
        return vector_with_tail(self->count - 1, self->meta, self->root, self->tail);
    const VectorNode *last = trie_leaf(self->root, size, size - 1);
    return vector_with_tail(size, self->meta, trie_drop_leaf(self->root, size, NULL), last->slots);
}

static Value vector_with_meta(Value vector, Value meta)
{
    return collection_with_meta(vector, vector_size(AS(Vector, vector)->count), meta);
}

static Value vector_emptied(Value vector)
{
    return vector_with_meta(vector_empty(), AS(Vector, vector)->meta);
}

/* Builders, and the transient vector, which is a builder on the heap */

bool vector_builder_add(Value item, void *data)
{
    VectorBuilder *builder = data;
    int32_t count = builder->count;
    if (unlikely(count > 0 && (count & SLOT_MASK) == 0)) {
        if (builder->owner == NULL)
            builder->owner = heap_alloc_bytes(1);
        builder->root = trie_push(builder->root, trie_size(count), builder->tail, builder->owner);
    }
    builder->tail[count & SLOT_MASK] = item;
    builder->count = count + 1;
    return true;
}

Value vector_builder_finish(VectorBuilder *builder)
{
    if (builder->count == 0)
        return vector_empty();
    return vector_with_tail(builder->count, NIL, builder->root, builder->tail);
}

typedef struct TransientVector {
    Object header;
    bool has_ended;
    LightLock lock; /* the count gives the trie's shape, so the two must change together */
    VectorBuilder builder;
} TransientVector;

static VectorBuilder *builder_of(Value transient)
{
    if (unlikely(AS(TransientVector, transient)->has_ended))
        throw_transient_ended();
    return &AS(TransientVector, transient)->builder;
}

/* Errors are thrown outside the lock, where the debugger can stop at them and use the vector. */
static inline VectorBuilder *lock_builder(Value transient, Cleanup *cleanup)
{
    TransientVector *self = AS(TransientVector, transient);
    spin_lock_enter(&self->lock, cleanup);
    if (unlikely(self->has_ended)) {
        spin_lock_leave(cleanup);
        throw_transient_ended();
    }
    return &self->builder;
}

static Value vector_transient(Value vector)
{
    const Vector *self = AS(Vector, vector);
    TransientVector *result = NEW_OBJECT(TransientVector, CLS(PersistentVector_TransientVector));
    result->builder.count = self->count;
    result->builder.root = self->root;
    if (self->root != NULL)
        result->builder.owner = heap_alloc_bytes(1);
    copy_values(result->builder.tail, self->tail, (size_t)(self->count - trie_size(self->count)));
    return (Value)result;
}

static Value transient_persistent(Value transient)
{
    Cleanup cleanup;
    Value vector = vector_builder_finish(lock_builder(transient, &cleanup));
    AS(TransientVector, transient)->has_ended = true;
    spin_lock_leave(&cleanup);
    return vector;
}

static int64_t transient_count(Value transient)
{
    return builder_of(transient)->count;
}

static Value builder_nth(const VectorBuilder *builder, int64_t index, Value missing)
{
    if (index < 0 || index >= builder->count)
        return missing;
    int32_t size = trie_size(builder->count);
    if (index >= size)
        return builder->tail[index - size];
    return trie_leaf(builder->root, size, (int32_t)index)->slots[index & SLOT_MASK];
}

static Value transient_nth(Value transient, int64_t index, Value missing)
{
    Cleanup cleanup;
    Value item = builder_nth(lock_builder(transient, &cleanup), index, missing);
    spin_lock_leave(&cleanup);
    if (item == NONE)
        throw_out_of_bounds();
    return item;
}

static Value transient_conj(Value transient, Value item)
{
    Cleanup cleanup;
    vector_builder_add(item, lock_builder(transient, &cleanup));
    spin_lock_leave(&cleanup);
    return transient;
}

static Value transient_assoc(Value transient, Value key, Value item)
{
    int32_t index = vector_assoc_index(key, builder_of(transient)->count);
    Cleanup cleanup;
    VectorBuilder *builder = lock_builder(transient, &cleanup);
    int32_t size = trie_size(builder->count);
    if (index >= builder->count)
        vector_builder_add(item, builder);
    else if (index >= size)
        builder->tail[index - size] = item;
    else
        builder->root = trie_store(builder->root, size, 0, index, item, builder->owner);
    spin_lock_leave(&cleanup);
    return transient;
}

static void builder_drop_last(VectorBuilder *builder)
{
    int32_t size = trie_size(builder->count);
    if (size > 0 && builder->count - size == 1) {
        const VectorNode *last = trie_leaf(builder->root, size, size - 1);
        builder->root = trie_drop_leaf(builder->root, size, builder->owner);
        copy_values(builder->tail, last->slots, VECTOR_WIDTH);
    }
    builder->count--;
}

static Value transient_pop(Value transient)
{
    Cleanup cleanup;
    VectorBuilder *builder = lock_builder(transient, &cleanup);
    int32_t count = builder->count;
    if (count > 0)
        builder_drop_last(builder);
    spin_lock_leave(&cleanup);
    check_can_pop(count);
    return transient;
}

/* Map entries */

Value map_entry_new(Value key, Value value)
{
    Vector *entry = object_alloc(CLS(MapEntry), vector_size(2));
    entry->count = 2;
    entry->tail[0] = key;
    entry->tail[1] = value;
    return (Value)entry;
}

static Value map_entry_emptied(UNUSED Value entry)
{
    return NIL;
}

#define TRIE_VECTOR_OPS                                                            \
    VECTOR_OPS, .seq = vector_chunked_seq, .each = vector_each, .nth = vector_nth, \
                .conj = vector_conj, .assoc = vector_assoc, .pop = vector_pop

CLASS(Vector, "clojure.lang.PersistentVector",
      "clojure.lang.APersistentVector clojure.lang.IObj clojure.lang.IEditableCollection "
      "clojure.lang.IReduce clojure.lang.IKVReduce clojure.lang.IDrop",
      TRIE_VECTOR_OPS, .drop = vector_drop, .empty = vector_emptied, .transient = vector_transient,
      .meta = collection_meta, .with_meta = vector_with_meta);

CLASS(MapEntry, "clojure.lang.MapEntry", "clojure.lang.AMapEntry", TRIE_VECTOR_OPS,
      .empty = map_entry_emptied);

CLASS(PersistentVector_TransientVector, "clojure.lang.PersistentVector$TransientVector",
      "clojure.lang.AFn clojure.lang.ITransientVector clojure.lang.ITransientAssociative2 "
      "clojure.lang.Counted",
      .invoke = vector_invoke, .count = transient_count, .nth = transient_nth,
      .lookup = vector_lookup, .contains = vector_contains, .entry_at = vector_entry_at,
      .conj = transient_conj, .assoc = transient_assoc, .pop = transient_pop,
      .persistent = transient_persistent);
