/* What all streams share: making, locking and closing them, and telling them from proxies. */
#include "vm/collections/array.h"
#include "vm/io/streams.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/foreign.h"
#include "vm/object/member.h"

Stream *stream_new(Class *cls, size_t size, const StreamKind *kind, Width width, Value inner)
{
    Stream *stream = object_alloc(cls, size);
    stream->kind = kind;
    stream->width = width;
    stream->inner = inner;
    stream->descriptor = -1;
    stream->mark = NO_MARK;
    stream->lock = (pthread_mutex_t)PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
    return stream;
}

Stream *stream_behind(Value v)
{
    Stream *stream = AS(Stream, v);
    if (is_foreign(v))
        return NULL;
    Class *base = stream->header.cls;
    while ((base->flags & CLASS_DEFINED) != 0)
        base = class_ancestors(base)[1];
    bool is_abstract = base == CLS(Reader) || base == CLS(Writer) || base == CLS(InputStream) ||
                       base == CLS(OutputStream);
    return is_abstract ? NULL : stream;
}

Stream *expect_stream(Value v, const Class *cls)
{
    Stream *stream = stream_of(v, cls);
    if (stream == NULL)
        THROW(UnsupportedOperationException, "%C does not implement this method of %s", v,
              cls->name);
    return stream;
}

bool has_own_method(Value v, const char *name, int argc)
{
    if (is_foreign(v))
        return strcmp(name, "readLine") != 0 || is_instance(v, CLS(BufferedReader));
    Value method = member_find(class_of(v), MEMBER_METHOD, name, argc);
    return method != NONE && !has_class(method, CLS(Builtin));
}

static void release(void *stream)
{
    pthread_mutex_unlock(&((Stream *)stream)->lock);
}

void stream_lock_slow(StreamLock *lock, Stream *stream)
{
    const long poll_nanos = 100000000;
    const long second = 1000000000;
    /* The holder may be waiting for input, and Ctrl-C has to reach this thread meanwhile. */
    for (int busy = pthread_mutex_trylock(&stream->lock); busy != 0;) {
        thread_poll();
        struct timespec deadline;
        clock_gettime(CLOCK_REALTIME, &deadline);
        deadline.tv_sec += (deadline.tv_nsec + poll_nanos) / second;
        deadline.tv_nsec = (deadline.tv_nsec + poll_nanos) % second;
        busy = pthread_mutex_timedlock(&stream->lock, &deadline);
    }
    lock->held = stream;
    cleanup_push(&lock->cleanup, release, stream);
}

void stream_unlock_slow(StreamLock *lock)
{
    cleanup_pop(&lock->cleanup);
    release(lock->held);
}

void throw_stream_closed(const Stream *stream)
{
    THROW(IOException, stream->descriptor >= 0 ? "Stream Closed" : "Stream closed");
}

void stream_reserve(Stream *stream, size_t capacity)
{
    if (capacity <= stream->capacity)
        return;
    if (capacity < stream->capacity * 2)
        capacity = stream->capacity * 2;
    uint8_t *buffer = heap_alloc_bytes(capacity * stream->width);
    if (stream->limit > 0)
        memcpy(buffer, stream->buffer, stream->limit * stream->width);
    stream->buffer = buffer;
    stream->capacity = capacity;
}

static Value write_last_items(void *data)
{
    Stream *stream = data;
    if (stream->kind->write != NULL)
        stream_drain(stream);
    return NIL;
}

static Value close_own_part(void *data)
{
    Stream *stream = data;
    stream->is_closed = true;
    stream->position = stream->limit;
    if (stream->kind->close != NULL)
        stream->kind->close(stream);
    return NIL;
}

static Value close_inner(void *data)
{
    Value inner = ((Stream *)data)->inner;
    if (inner == NIL)
        return NIL;
    Stream *stream = stream_for(inner, CLS(Closeable), "close");
    if (stream == NULL)
        return CALL_METHOD("close", inner);
    stream_close(stream);
    return NIL;
}

/* Output that cannot be written is an error, but not one that leaves the descriptor open. So every
 * step is taken, and the first failure is thrown at the end. */
static void close_now(Stream *stream)
{
    static Value (*const steps[])(void *stream) = {write_last_items, close_own_part, close_inner};
    Value failure = NIL;
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        Value outcome;
        if (!try_call(CATCH_PASS_ON, steps[i], stream, &outcome) && failure == NIL)
            failure = outcome;
    }
    if (failure != NIL)
        rethrow(failure);
}

void stream_close(Stream *stream)
{
    check_c_stack();
    StreamLock lock;
    stream_lock(&lock, stream);
    if (stream->stays_open && stream->kind->write != NULL)
        stream_flush(stream);
    else if (!stream->stays_open && !stream->is_closed)
        close_now(stream);
    stream_unlock(&lock);
}

static ElementKind element_kind(Width width)
{
    return width == BYTES ? ELEMENT_BYTE : ELEMENT_CHAR;
}

Value items_to_array(Width width, const void *items, size_t count)
{
    Value array = array_new(element_kind(width), (int64_t)count);
    if (items != NULL)
        memcpy(ARRAY_DATA(uint8_t, array), items, count * width);
    return array;
}

Items array_argument(Width width, const Value *args, int argc)
{
    if (!is_array_of(args[0], element_kind(width)))
        throw_cast(args[0], width == BYTES ? "[B" : "[C");
    if (argc == 2)
        THROW(IllegalArgumentException, "An offset into an array needs a length after it");
    int64_t length = AS(Array, args[0])->length;
    int64_t offset = argc > 1 ? as_int(args[1]) : 0;
    int64_t count = argc > 1 ? as_int(args[2]) : length;
    if (offset < 0 || count < 0 || offset + count > length)
        THROW(IndexOutOfBoundsException, "Range [%ld, %ld + %ld) out of bounds for length %ld",
              offset, offset, count, length);
    return (Items){ARRAY_DATA(uint8_t, args[0]) + offset * width, (size_t)count};
}
