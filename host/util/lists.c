/* ArrayList, LinkedList, Vector, Stack, ArrayDeque and PriorityQueue. All are a ring buffer, which
 * grows and shrinks at either end in constant time; the last keeps a binary heap in it. */
#include "host/io/families.h"
#include "host/util/util.h"

#define FIRST_CAPACITY 8

/* The size lies with the items, so that no race between threads can reach outside them. */
typedef struct Storage {
    uint32_t mask; /* the capacity, a power of two, less one */
    Value items[];
} Storage;

typedef struct Ring {
    Object header;
    Storage *storage;
    uint32_t head;
    int32_t count;
    uint32_t changes;
    Value comparator; /* of a PriorityQueue */
} Ring;

static Storage *storage_new(size_t capacity)
{
    Storage *storage = heap_alloc(sizeof(Storage) + capacity * sizeof(Value));
    storage->mask = (uint32_t)capacity - 1;
    return storage;
}

static Ring *ring_new(Class *cls)
{
    Ring *ring = NEW_OBJECT(Ring, cls);
    ring->storage = storage_new(FIRST_CAPACITY);
    return ring;
}

static inline Value *slot(const Ring *ring, int64_t index)
{
    Storage *storage = ring->storage;
    return &storage->items[(ring->head + (uint32_t)index) & storage->mask];
}

static void ring_grow(Ring *ring)
{
    int32_t count = ring->count;
    if (count >= INT32_MAX / 2)
        THROW(OutOfMemoryError, "A list cannot hold so many items");
    Storage *larger = storage_new(2 * ((size_t)ring->storage->mask + 1));
    for (int32_t i = 0; i < count; i++)
        larger->items[(uint32_t)i & larger->mask] = *slot(ring, i);
    ring->storage = larger;
    ring->head = 0;
}

static void ring_insert(Ring *ring, int32_t index, Value item)
{
    if ((int64_t)ring->count > ring->storage->mask)
        ring_grow(ring);
    if (index < ring->count / 2) {
        ring->head--;
        for (int32_t i = 0; i < index; i++)
            *slot(ring, i) = *slot(ring, i + 1);
    } else {
        for (int32_t i = ring->count; i > index; i--)
            *slot(ring, i) = *slot(ring, i - 1);
    }
    *slot(ring, index) = item;
    ring->count++;
    ring->changes++;
}

static Value ring_remove(Ring *ring, int32_t index)
{
    Value item = *slot(ring, index);
    if (index < ring->count / 2) {
        for (int32_t i = index; i > 0; i--)
            *slot(ring, i) = *slot(ring, i - 1);
        *slot(ring, 0) = NIL;
        ring->head++;
    } else {
        for (int32_t i = index; i + 1 < ring->count; i++)
            *slot(ring, i) = *slot(ring, i + 1);
        *slot(ring, ring->count - 1) = NIL;
    }
    ring->count--;
    ring->changes++;
    return item;
}

static int64_t ring_count(Value ring)
{
    return AS(Ring, ring)->count;
}

static bool is_ring(Value v)
{
    return ops_of(v)->count == ring_count;
}

/* The methods below are declared on interfaces, which other classes have too. */
static Ring *as_ring(Value v)
{
    if (unlikely(!is_ring(v)))
        THROW_BARE(UnsupportedOperationException);
    return AS(Ring, v);
}

uint32_t list_change_count(Value list)
{
    return is_ring(list) ? AS(Ring, list)->changes : 0;
}

static bool ring_each(Value v, Visit visit, void *data)
{
    const Ring *ring = AS(Ring, v);
    uint32_t changes = ring->changes;
    for (int32_t i = 0; i < ring->count; i++) {
        if (ring->changes != changes)
            THROW_BARE(ConcurrentModificationException);
        if (!visit(*slot(ring, i), data))
            return false;
    }
    return true;
}

static Value ring_items(Value ring)
{
    VectorBuilder items = {0};
    ring_each(ring, vector_builder_add, &items);
    return vector_builder_finish(&items);
}

static int32_t checked_index(const Ring *ring, int64_t index)
{
    if (likely(index >= 0 && index < ring->count))
        return (int32_t)index;
    if (ring->header.cls == CLS(LinkedList))
        THROW(IndexOutOfBoundsException, "Index: %ld, Size: %d", index, ring->count);
    THROW(IndexOutOfBoundsException, "Index %ld out of bounds for length %d", index, ring->count);
}

static Value ring_nth(Value v, int64_t index, Value missing)
{
    const Ring *ring = AS(Ring, v);
    if (missing != NONE && (index < 0 || index >= ring->count))
        return missing;
    return *slot(ring, checked_index(ring, index));
}

static Value ring_clear(Ring *ring)
{
    ring->count = 0;
    ring->storage = storage_new(FIRST_CAPACITY);
    ring->changes++;
    return NIL;
}

static Value ring_clone(const Ring *ring)
{
    Ring *copy = ring_new(ring->header.cls);
    for (int32_t i = 0; i < ring->count; i++)
        ring_insert(copy, i, *slot(ring, i));
    return (Value)copy;
}

typedef enum End { FRONT, BACK } End;

static Value ring_add(Ring *ring, End end, Value item)
{
    if (ring->header.cls == CLS(ArrayDeque))
        non_null(item);
    ring_insert(ring, end == FRONT ? 0 : ring->count, item);
    return TRUE_VALUE;
}

static bool append_item(Value item, void *ring)
{
    return ring_add(ring, BACK, item) == TRUE_VALUE;
}

static Value ring_peek(const Ring *ring, End end)
{
    return ring->count <= 0 ? NIL : *slot(ring, end == FRONT ? 0 : ring->count - 1);
}

static Value ring_poll(Ring *ring, End end)
{
    return ring->count <= 0 ? NIL : ring_remove(ring, end == FRONT ? 0 : ring->count - 1);
}

static Ring *non_empty(Value v)
{
    if (as_ring(v)->count <= 0)
        throw_bare(has_class(v, CLS(Stack)) ? CLS(EmptyStackException)
                                            : CLS(NoSuchElementException));
    return AS(Ring, v);
}

static Value remove_occurrence(Value ring, Value item, End end)
{
    int64_t index = java_index_of((Value)as_ring(ring), item, end == BACK);
    if (index >= 0)
        ring_remove(AS(Ring, ring), (int32_t)index);
    return boolean(index >= 0);
}

/* With no argument, a capacity or a collection. */
static Value ring_construct(Class *cls, const Value *args, int argc)
{
    Ring *ring = ring_new(cls);
    if (argc == 1 && !is_number(args[0]))
        seq_each(as_java_collection(args[0]), append_item, ring);
    else if (argc == 1 && as_int(args[0]) < 0)
        THROW(IllegalArgumentException, "Illegal Capacity: %d", as_int(args[0]));
    return (Value)ring;
}

/* Lists */

static Value list_add(Ring *ring, const Value *args, int argc)
{
    if (argc == 2)
        return ring_add(ring, BACK, args[1]);
    int32_t index = as_int(args[1]);
    if (index < 0 || index > ring->count)
        THROW(IndexOutOfBoundsException, "Index: %d, Size: %d", index, ring->count);
    ring_insert(ring, index, args[2]);
    return NIL;
}

static Value list_set(Ring *ring, Value index, Value item)
{
    Value *place = slot(ring, checked_index(ring, as_int(index)));
    Value old = *place;
    *place = item;
    return old;
}

/* An integer picks the overload that takes an index. */
static Value list_remove(Value list, Value which)
{
    Ring *ring = as_ring(list);
    if (!is_fixed_integer(which))
        return remove_occurrence(list, which, FRONT);
    return ring_remove(ring, checked_index(ring, as_int(which)));
}

#define RING_OPS .count = ring_count, .each = ring_each

#define RING_MEMBERS(cls)                                            \
    METHOD_RETURNING(cls, clear, 0, 0, ring_clear(as_ring(args[0]))) \
    METHOD_RETURNING(cls, clone, 0, 0, ring_clone(as_ring(args[0]))) \
    CONSTRUCTOR(cls, 0, 1)                                           \
    {                                                                \
        return ring_construct(CLS(cls), args, argc);                 \
    }

#define LIST_MEMBERS(cls, RETURNING)                                                    \
    RING_MEMBERS(cls)                                                                   \
    RETURNING(cls, get, 1, 1, ring_nth((Value)as_ring(args[0]), as_int(args[1]), NONE)) \
    RETURNING(cls, set, 2, 2, list_set(as_ring(args[0]), args[1], args[2]))             \
    RETURNING(cls, add, 1, 2, list_add(as_ring(args[0]), args, argc))                   \
    RETURNING(cls, remove, 1, 1, list_remove(args[0], args[1]))

CLASS(ArrayList, "java.util.ArrayList",
      "java.util.AbstractList java.util.List java.util.RandomAccess java.lang.Cloneable "
      "java.io.Serializable",
      RING_OPS, JAVA_LIST_OPS, .nth = ring_nth);
CLASS(LinkedList, "java.util.LinkedList",
      "java.util.AbstractList java.util.List java.util.Deque java.lang.Cloneable "
      "java.io.Serializable",
      RING_OPS, JAVA_LIST_OPS);
CLASS(JavaVector, "java.util.Vector",
      "java.util.AbstractList java.util.List java.util.RandomAccess java.lang.Cloneable "
      "java.io.Serializable",
      RING_OPS, JAVA_LIST_OPS, .nth = ring_nth);
CLASS(Stack, "java.util.Stack", "java.util.Vector", RING_OPS, JAVA_LIST_OPS, .nth = ring_nth);

LIST_MEMBERS(ArrayList, METHOD_RETURNING)
LIST_MEMBERS(LinkedList, METHOD_RETURNING)
LIST_MEMBERS(JavaVector, SYNCHRONIZED_RETURNING)
RING_MEMBERS(Stack)

/* Capacity cannot be observed, so these two have nothing to do. */
METHOD(ArrayList, ensureCapacity, 1, 1)
{
    return NIL;
}

METHOD(ArrayList, trimToSize, 0, 0)
{
    return NIL;
}

static Value push(Ring *stack, Value item)
{
    ring_add(stack, BACK, item);
    return item;
}

SYNCHRONIZED_RETURNING(Stack, push, 1, 1, push(as_ring(args[0]), args[1]))
SYNCHRONIZED_RETURNING(Stack, pop, 0, 0, ring_poll(non_empty(args[0]), BACK))
SYNCHRONIZED_RETURNING(Stack, peek, 0, 0, ring_peek(non_empty(args[0]), BACK))

METHOD(Stack, empty, 0, 0)
{
    return boolean(as_ring(args[0])->count == 0);
}

METHOD(Stack, search, 1, 1)
{
    int64_t index = java_index_of(args[0], args[1], true);
    return fixnum(index < 0 ? -1 : as_ring(args[0])->count - index);
}

/* The ends of lists and deques */

/* A view of a list is no ring, and is changed through its indexes. */
static bool is_list_view(Value coll)
{
    return !is_ring(coll) && has_trait(coll, TRAIT_JAVA_LIST);
}

static Value add_at_end(Value coll, End end, Value item)
{
    if (is_list_view(coll))
        return CALL_METHOD("add", coll, fixnum(end == FRONT ? 0 : coll_count(coll)), item);
    ring_add(as_ring(coll), end, item);
    return NIL;
}

static Value remove_at_end(Value coll, End end)
{
    if (!is_list_view(coll))
        return ring_poll(non_empty(coll), end);
    if (coll_count(as_changeable(coll)) == 0)
        THROW_BARE(NoSuchElementException);
    return CALL_METHOD("remove", coll, fixnum(end == FRONT ? 0 : coll_count(coll) - 1));
}

#define END_MEMBERS(name, end)                                                                \
    METHOD_RETURNING(SequencedCollection, add##name, 1, 1, add_at_end(args[0], end, args[1])) \
    METHOD_RETURNING(SequencedCollection, remove##name, 0, 0, remove_at_end(args[0], end))    \
    METHOD_RETURNING(Deque, get##name, 0, 0, ring_peek(non_empty(args[0]), end))              \
    METHOD_RETURNING(Deque, offer##name, 1, 1, ring_add(as_ring(args[0]), end, args[1]))      \
    METHOD_RETURNING(Deque, peek##name, 0, 0, ring_peek(as_ring(args[0]), end))               \
    METHOD_RETURNING(Deque, poll##name, 0, 0, ring_poll(as_ring(args[0]), end))               \
    METHOD_RETURNING(Deque, remove##name##Occurrence, 1, 1,                                   \
                     remove_occurrence(args[0], args[1], end))

END_MEMBERS(First, FRONT)
END_MEMBERS(Last, BACK)

METHOD(Deque, offer, 1, 1)
{
    return ring_add(as_ring(args[0]), BACK, args[1]);
}

METHOD(Deque, push, 1, 1)
{
    ring_add(as_ring(args[0]), FRONT, args[1]);
    return NIL;
}

METHOD(Deque, peek, 0, 0)
{
    return ring_peek(as_ring(args[0]), FRONT);
}

METHOD(Deque, element, 0, 0)
{
    return ring_peek(non_empty(args[0]), FRONT);
}

METHOD(Deque, poll, 0, 0)
{
    return ring_poll(as_ring(args[0]), FRONT);
}

METHOD(Deque, pop, 0, 0)
{
    return ring_poll(non_empty(args[0]), FRONT);
}

METHOD(Deque, remove, 0, 0)
{
    return ring_poll(non_empty(args[0]), FRONT);
}

/* An iterator from either end of a deque. */
typedef struct RingCursor {
    Object header;
    Ring *ring;
    End start;
    int32_t passed; /* how many items lie behind it */
    bool may_remove;
    uint32_t changes;
} RingCursor;

CLASS(ArrayDeque_Iterator, "java.util.ArrayDeque$DeqIterator", "java.util.Iterator");

static Value cursor_new(Ring *ring, End start)
{
    RingCursor *cursor = NEW(RingCursor);
    *cursor = (RingCursor){{CLS(ArrayDeque_Iterator)}, ring, start, 0, false, ring->changes};
    return (Value)cursor;
}

/* The index of the item that the cursor passed last. */
static int32_t cursor_index(const RingCursor *cursor)
{
    if (cursor->changes != cursor->ring->changes)
        THROW_BARE(ConcurrentModificationException);
    int32_t index =
        cursor->start == FRONT ? cursor->passed - 1 : cursor->ring->count - cursor->passed;
    if (index < 0 || index >= cursor->ring->count)
        THROW_BARE(NoSuchElementException);
    return index;
}

METHOD(ArrayDeque_Iterator, hasNext, 0, 0)
{
    return boolean(AS(RingCursor, args[0])->passed < AS(RingCursor, args[0])->ring->count);
}

METHOD(ArrayDeque_Iterator, next, 0, 0)
{
    RingCursor *cursor = AS(RingCursor, args[0]);
    cursor->passed++;
    cursor->may_remove = true;
    return *slot(cursor->ring, cursor_index(cursor));
}

METHOD(ArrayDeque_Iterator, remove, 0, 0)
{
    RingCursor *cursor = AS(RingCursor, args[0]);
    if (!cursor->may_remove)
        THROW_BARE(IllegalStateException);
    ring_remove(cursor->ring, cursor_index(cursor));
    cursor->passed--;
    cursor->may_remove = false;
    cursor->changes = cursor->ring->changes;
    return NIL;
}

METHOD(Deque, descendingIterator, 0, 0)
{
    return cursor_new(as_ring(args[0]), BACK);
}

CLASS(ArrayDeque, "java.util.ArrayDeque",
      "java.util.AbstractCollection java.util.Deque java.lang.Cloneable java.io.Serializable",
      RING_OPS, .to_string = java_collection_to_string);

RING_MEMBERS(ArrayDeque)

METHOD(ArrayDeque, add, 1, 1)
{
    return ring_add(as_ring(args[0]), BACK, args[1]);
}

METHOD(ArrayDeque, remove, 1, 1)
{
    return remove_occurrence(args[0], args[1], FRONT);
}

METHOD(ArrayDeque, iterator, 0, 0)
{
    return cursor_new(as_ring(args[0]), FRONT);
}

/* Priority queues: no item sorts before the one at (index - 1) / 2. */

static bool sorts_before(const Ring *heap, int64_t a, int64_t b)
{
    return compare_using(heap->comparator, *slot(heap, a), *slot(heap, b)) < 0;
}

static void swap_items(Ring *heap, int64_t a, int64_t b)
{
    Value item = *slot(heap, a);
    *slot(heap, a) = *slot(heap, b);
    *slot(heap, b) = item;
}

static void heap_raise(Ring *heap, int64_t index)
{
    for (; index > 0 && sorts_before(heap, index, (index - 1) / 2); index = (index - 1) / 2)
        swap_items(heap, index, (index - 1) / 2);
}

static void heap_sink(Ring *heap, int64_t index)
{
    for (int64_t child = 2 * index + 1; child < heap->count; index = child, child = 2 * child + 1) {
        if (child + 1 < heap->count && sorts_before(heap, child + 1, child))
            child++;
        if (!sorts_before(heap, child, index))
            return;
        swap_items(heap, index, child);
    }
}

static Value heap_add(Ring *heap, Value item)
{
    if (heap->comparator == NIL)
        expect(item, CLS(Comparable));
    ring_add(heap, BACK, non_null(item));
    heap_raise(heap, heap->count - 1);
    return TRUE_VALUE;
}

static Value heap_remove(Ring *heap, int64_t index)
{
    if (heap->count <= 0)
        return NIL;
    swap_items(heap, index, heap->count - 1);
    Value item = ring_poll(heap, BACK);
    if (index < heap->count) {
        heap_sink(heap, index);
        heap_raise(heap, index);
    }
    return item;
}

CLASS(PriorityQueue, "java.util.PriorityQueue", "java.util.AbstractQueue java.io.Serializable",
      RING_OPS, .to_string = java_collection_to_string);

/* With a capacity, a comparator, both, or a collection. */
CONSTRUCTOR(PriorityQueue, 0, 2)
{
    Value last = argc > 0 ? args[argc - 1] : NIL;
    bool has_items = is_instance(last, CLS(JavaCollection));
    Ring *heap = AS(Ring, ring_construct(CLS(PriorityQueue), &last, has_items ? 1 : 0));
    if (has_class(last, CLS(PriorityQueue)) || is_instance(last, CLS(SortedSet)))
        heap->comparator = CALL_METHOD("comparator", last);
    else if (!has_items && !is_number(last))
        heap->comparator = as_comparator_or_nil(last);
    for (int32_t i = heap->count / 2 - 1; i >= 0; i--)
        heap_sink(heap, i);
    return (Value)heap;
}

METHOD(PriorityQueue, add, 1, 1)
{
    return heap_add(as_ring(args[0]), args[1]);
}

METHOD(PriorityQueue, offer, 1, 1)
{
    return heap_add(as_ring(args[0]), args[1]);
}

METHOD(PriorityQueue, peek, 0, 0)
{
    return ring_peek(as_ring(args[0]), FRONT);
}

METHOD(PriorityQueue, element, 0, 0)
{
    return ring_peek(non_empty(args[0]), FRONT);
}

METHOD(PriorityQueue, poll, 0, 0)
{
    return heap_remove(as_ring(args[0]), 0);
}

METHOD(PriorityQueue, clear, 0, 0)
{
    return ring_clear(as_ring(args[0]));
}

METHOD(PriorityQueue, comparator, 0, 0)
{
    return as_ring(args[0])->comparator;
}

METHOD(PriorityQueue, iterator, 0, 0)
{
    return copy_iterator_new(args[0], ring_items((Value)as_ring(args[0])));
}

METHOD(PriorityQueue, remove, 0, 1)
{
    if (argc == 1)
        return heap_remove(non_empty(args[0]), 0);
    int64_t index = java_index_of(args[0], args[1], false);
    if (index >= 0)
        heap_remove(as_ring(args[0]), index);
    return boolean(index >= 0);
}
