/* The queues of java.util.concurrent. All are one ring buffer under a mutex; iterating one goes
 * over a copy of its items. */
#include "host/io/families.h"
#include "host/util/util.h"
#include "vm/concurrent/java_thread.h"
#include "vm/concurrent/time_unit.h"
#include "vm/concurrent/wait.h"

#define FIRST_RING_SIZE 8
#define UNBOUNDED INT32_MAX
#define DO_NOT_WAIT 0

typedef enum End { FRONT, BACK } End;

typedef struct Queue {
    Object header;
    Mutex mutex;
    WaitList takers, putters;
    Value *ring;
    int64_t ring_size, start, count, capacity;
} Queue;

static Value *slot(const Queue *queue, int64_t index)
{
    return &queue->ring[(queue->start + index) % queue->ring_size];
}

static void grow(Queue *queue)
{
    Value *ring = NEW_ARRAY(Value, 2 * queue->ring_size);
    for (int64_t i = 0; i < queue->count; i++)
        ring[i] = *slot(queue, i);
    queue->ring = ring;
    queue->ring_size *= 2;
    queue->start = 0;
}

/* Waits, with the mutex held, for the count to differ from `blocking`. */
static bool await_count_other_than(Queue *queue, int64_t blocking, WaitList *list, int64_t deadline)
{
    while (queue->count == blocking)
        if (deadline == DO_NOT_WAIT ||
            !condition_wait(list, &queue->mutex, deadline, HEED_INTERRUPTS))
            break;
    return queue->count != blocking;
}

/* Returns false if the queue is still full at the deadline. */
static bool put(Value self, End end, Value item, int64_t deadline)
{
    Queue *queue = AS(Queue, self);
    if (item == NIL)
        THROW(NullPointerException, "A %C cannot hold nil", self);
    if (deadline != DO_NOT_WAIT)
        interrupt_check();
    Cleanup cleanup;
    mutex_enter(&queue->mutex, &cleanup);
    bool has_room = await_count_other_than(queue, queue->capacity, &queue->putters, deadline);
    if (has_room) {
        if (queue->count == queue->ring_size)
            grow(queue);
        if (end == FRONT)
            queue->start = (queue->start + queue->ring_size - 1) % queue->ring_size;
        *slot(queue, end == FRONT ? 0 : queue->count) = item;
        queue->count++;
        wake_one(&queue->takers);
    }
    mutex_leave(&cleanup);
    return has_room;
}

/* Returns nil if the queue is still empty at the deadline. */
static Value take(Value self, End end, int64_t deadline)
{
    Queue *queue = AS(Queue, self);
    if (deadline != DO_NOT_WAIT)
        interrupt_check();
    Cleanup cleanup;
    mutex_enter(&queue->mutex, &cleanup);
    Value item = NIL;
    if (await_count_other_than(queue, 0, &queue->takers, deadline)) {
        item = take_value(slot(queue, end == FRONT ? 0 : queue->count - 1));
        if (end == FRONT)
            queue->start = (queue->start + 1) % queue->ring_size;
        queue->count--;
        wake_one(&queue->putters);
    }
    mutex_leave(&cleanup);
    return item;
}

static Value peek(Value self, End end)
{
    Queue *queue = AS(Queue, self);
    mutex_lock(&queue->mutex);
    Value item = queue->count == 0 ? NIL : *slot(queue, end == FRONT ? 0 : queue->count - 1);
    mutex_unlock(&queue->mutex);
    return item;
}

static Value add(Value queue, End end, Value item)
{
    if (!put(queue, end, item, DO_NOT_WAIT))
        THROW(IllegalStateException, "Queue full");
    return TRUE_VALUE;
}

static Value add_all(Value queue, Value items)
{
    Value has_changed = FALSE_VALUE;
    FOR_SEQ (cell, items)
        has_changed = add(queue, BACK, seq_first(cell));
    return has_changed;
}

static Value present(Value item)
{
    if (item == NIL)
        THROW_BARE(NoSuchElementException);
    return item;
}

/* A vector of the items. */
static Value snapshot(Value self)
{
    Queue *queue = AS(Queue, self);
    Cleanup cleanup;
    mutex_enter(&queue->mutex, &cleanup);
    Value items = vector_empty();
    for (int64_t i = 0; i < queue->count; i++)
        items = vector_conj(items, *slot(queue, i));
    mutex_leave(&cleanup);
    return items;
}

static bool remove_item(Value self, Value item, End end)
{
    Queue *queue = AS(Queue, self);
    Cleanup cleanup;
    mutex_enter(&queue->mutex, &cleanup);
    int64_t index = end == FRONT ? 0 : queue->count - 1;
    while (index >= 0 && index < queue->count && !java_equals(item, *slot(queue, index)))
        index += end == FRONT ? 1 : -1;
    bool is_found = index >= 0 && index < queue->count;
    if (is_found) {
        for (; index > 0; index--)
            *slot(queue, index) = *slot(queue, index - 1);
        take(self, FRONT, DO_NOT_WAIT);
    }
    mutex_leave(&cleanup);
    return is_found;
}

/* Takes up to `limit` items, and adds them to the Collection `target` unless that is NONE. */
static Value drain(Value queue, Value target, int64_t limit)
{
    int64_t count = 0;
    for (Value item; count < limit && (item = take(queue, FRONT, DO_NOT_WAIT)) != NIL; count++)
        if (target != NONE)
            CALL_METHOD("add", target, item);
    return fixnum(count);
}

static int64_t queue_count(Value queue)
{
    return __atomic_load_n(&AS(Queue, queue)->count, __ATOMIC_SEQ_CST);
}

static Value queue_seq(Value queue)
{
    return seq_of(snapshot(queue));
}

static void queue_to_string(Value queue, Text *out)
{
    check_c_stack();
    text_add_c(out, "[");
    FOR_SEQ (cell, snapshot(queue))
        text_format(out, seq_next(cell) == NIL ? "%S" : "%S, ", seq_first(cell));
    text_add_c(out, "]");
}

/* The arguments are a capacity, a collection of first items, or both with a flag between. */
static Value queue_new(Class *cls, const Value *args, int argc)
{
    Queue *queue = NEW_OBJECT(Queue, cls);
    queue->ring = NEW_ARRAY(Value, FIRST_RING_SIZE);
    queue->ring_size = FIRST_RING_SIZE;
    queue->capacity = argc > 0 && is_number(args[0]) ? as_int(args[0]) : UNBOUNDED;
    if (queue->capacity <= 0)
        THROW(IllegalArgumentException, "A queue's capacity must be positive, not %S", args[0]);
    if (argc == 3 || (argc == 1 && !is_number(args[0])))
        add_all((Value)queue, (Value)expect(args[argc - 1], CLS(JavaCollection)));
    return (Value)queue;
}

static int64_t timeout(const Value *args, int argc, int index)
{
    return argc > index ? deadline_from_args(args, argc, index) : DO_NOT_WAIT;
}

INTERFACE(BlockingQueue, "java.util.concurrent.BlockingQueue", "java.util.Queue");
INTERFACE(BlockingDeque, "java.util.concurrent.BlockingDeque",
          "java.util.concurrent.BlockingQueue java.util.Deque");
CLASS(RingQueue, "java.util.concurrent.RingQueue", "java.util.AbstractQueue");
CLASS(RingDeque, "java.util.concurrent.RingDeque",
      "java.util.concurrent.RingQueue java.util.Deque");

#define QUEUE_CLASS(cls, supertypes, min_args, max_args)                                         \
    CLASS(cls, "java.util.concurrent." #cls, supertypes, .count = queue_count, .seq = queue_seq, \
          .to_string = queue_to_string);                                                         \
    CONSTRUCTOR(cls, min_args, max_args)                                                         \
    {                                                                                            \
        return queue_new(CLS(cls), args, argc);                                                  \
    }

QUEUE_CLASS(LinkedBlockingQueue,
            "java.util.concurrent.RingQueue java.util.concurrent.BlockingQueue", 0, 1)
QUEUE_CLASS(ArrayBlockingQueue, "java.util.concurrent.RingQueue java.util.concurrent.BlockingQueue",
            1, 3)
QUEUE_CLASS(LinkedBlockingDeque,
            "java.util.concurrent.RingDeque java.util.concurrent.BlockingDeque", 0, 1)
QUEUE_CLASS(ConcurrentLinkedQueue, "java.util.concurrent.RingQueue", 0, 1)
QUEUE_CLASS(ConcurrentLinkedDeque, "java.util.concurrent.RingDeque", 0, 1)

METHOD(RingQueue, add, 1, 1)
{
    return add(args[0], BACK, args[1]);
}

METHOD(RingQueue, addAll, 1, 1)
{
    return add_all(args[0], args[1]);
}

METHOD(RingQueue, offer, 1, 3)
{
    return boolean(put(args[0], BACK, args[1], timeout(args, argc, 2)));
}

METHOD(RingQueue, put, 1, 1)
{
    put(args[0], BACK, args[1], NO_DEADLINE);
    return NIL;
}

METHOD(RingQueue, poll, 0, 2)
{
    return take(args[0], FRONT, timeout(args, argc, 1));
}

METHOD(RingQueue, take, 0, 0)
{
    return take(args[0], FRONT, NO_DEADLINE);
}

METHOD(RingQueue, peek, 0, 0)
{
    return peek(args[0], FRONT);
}

METHOD(RingQueue, element, 0, 0)
{
    return present(peek(args[0], FRONT));
}

METHOD(RingQueue, remove, 0, 1)
{
    return argc == 1 ? present(take(args[0], FRONT, DO_NOT_WAIT))
                     : boolean(remove_item(args[0], args[1], FRONT));
}

METHOD(RingQueue, drainTo, 1, 2)
{
    return drain(args[0], args[1], argc > 2 ? as_long(args[2]) : queue_count(args[0]));
}

METHOD(RingQueue, clear, 0, 0)
{
    drain(args[0], NONE, queue_count(args[0]));
    return NIL;
}

METHOD(RingQueue, size, 0, 0)
{
    return fixnum(queue_count(args[0]));
}

METHOD(RingQueue, isEmpty, 0, 0)
{
    return boolean(queue_count(args[0]) == 0);
}

METHOD(RingQueue, remainingCapacity, 0, 0)
{
    return fixnum(AS(Queue, args[0])->capacity - queue_count(args[0]));
}

METHOD(RingQueue, contains, 1, 1)
{
    return CALL_METHOD("contains", snapshot(args[0]), args[1]);
}

METHOD(RingQueue, iterator, 0, 0)
{
    return copy_iterator_new(args[0], snapshot(args[0]));
}

#define METHODS_AT_END(suffix, end)                                                             \
    METHOD(RingDeque, add##suffix, 1, 1)                                                        \
    {                                                                                           \
        add(args[0], end, args[1]);                                                             \
        return NIL;                                                                             \
    }                                                                                           \
    METHOD_RETURNING(RingDeque, offer##suffix, 1, 3,                                            \
                     boolean(put(args[0], end, args[1], timeout(args, argc, 2))))               \
    METHOD(RingDeque, put##suffix, 1, 1)                                                        \
    {                                                                                           \
        put(args[0], end, args[1], NO_DEADLINE);                                                \
        return NIL;                                                                             \
    }                                                                                           \
    METHOD_RETURNING(RingDeque, poll##suffix, 0, 2, take(args[0], end, timeout(args, argc, 1))) \
    METHOD_RETURNING(RingDeque, take##suffix, 0, 0, take(args[0], end, NO_DEADLINE))            \
    METHOD_RETURNING(RingDeque, remove##suffix, 0, 0, present(take(args[0], end, DO_NOT_WAIT))) \
    METHOD_RETURNING(RingDeque, remove##suffix##Occurrence, 1, 1,                               \
                     boolean(remove_item(args[0], args[1], end)))                               \
    METHOD_RETURNING(RingDeque, peek##suffix, 0, 0, peek(args[0], end))                         \
    METHOD_RETURNING(RingDeque, get##suffix, 0, 0, present(peek(args[0], end)))

METHODS_AT_END(First, FRONT)
METHODS_AT_END(Last, BACK)

METHOD(RingDeque, descendingIterator, 0, 0)
{
    return copy_iterator_new(args[0], vector_rseq(snapshot(args[0])));
}

METHOD(RingDeque, push, 1, 1)
{
    add(args[0], FRONT, args[1]);
    return NIL;
}

METHOD(RingDeque, pop, 0, 0)
{
    return present(take(args[0], FRONT, DO_NOT_WAIT));
}
