/* Writing to streams of bytes and of text: buffering, flushing, and collecting in memory. */
#include "vm/io/streams.h"
#include "vm/object/member.h"

static const Class *output_class(Width width)
{
    return width == BYTES ? CLS(OutputStream) : CLS(Writer);
}

static size_t store(Stream *stream, const void *items, size_t count)
{
    const size_t smallest = 64;
    if (stream->limit + count > stream->capacity || stream->buffer == NULL)
        stream_reserve(stream, stream->limit + count < smallest ? smallest : stream->limit + count);
    memcpy(stream->buffer + stream->limit * stream->width, items, count * stream->width);
    stream->limit += count;
    return count;
}

Stream *output_to_memory(Class *cls, Width width)
{
    static const StreamKind kind = {.write = store};
    Stream *stream = stream_new(cls, sizeof(Stream), &kind, width, NIL);
    stream->stays_open = true;
    return stream;
}

static size_t write_inner(Stream *stream, const void *items, size_t count)
{
    output_write(stream->inner, stream->width, items, count);
    return count;
}

Stream *output_to_stream(Class *cls, size_t size, Width width, Value inner, bool is_buffered)
{
    static const StreamKind kind = {.write = write_inner};
    expect(inner, output_class(width));
    Stream *stream = stream_new(cls, size, &kind, width, inner);
    stream->is_buffered = is_buffered;
    return stream;
}

/* A write may be interrupted by a stop in the debugger that writes here too, so the progress is
 * kept in the stream. */
void stream_drain(Stream *stream)
{
    if (!stream->is_buffered)
        return;
    while (stream->position < stream->limit) {
        const uint8_t *waiting = stream->buffer + stream->position * stream->width;
        size_t taken = stream->kind->write(stream, waiting, stream->limit - stream->position);
        stream->position += taken;
    }
    stream->position = stream->limit = 0;
}

/* Programs often write item by item, and then the locking and the copying are most of the work. */
static inline bool try_storing_one(Stream *stream, const void *item)
{
    bool has_room =
        stream->limit < stream->capacity &&
        (stream->is_buffered ? stream->limit < STREAM_BUFFER_ITEMS : stream->kind->write == store);
    if (!has_room || threads_are_running || stream->is_closed || stream->flushes_lines)
        return false;
    if (stream->width == BYTES) {
        stream->buffer[stream->limit++] = *(const uint8_t *)item;
    } else {
        ((uint16_t *)stream->buffer)[stream->limit++] = *(const uint16_t *)item;
        stream->is_mid_line = *(const uint16_t *)item != '\n';
    }
    return true;
}

static NOINLINE void write_under_lock(Stream *stream, const void *items, size_t count)
{
    StreamLock lock;
    stream_lock(&lock, stream);
    stream_check_open(stream);
    if (stream->is_buffered && stream->limit + count > STREAM_BUFFER_ITEMS)
        stream_drain(stream);
    if (stream->is_buffered && count < STREAM_BUFFER_ITEMS) {
        store(stream, items, count);
    } else {
        for (size_t done = 0; done < count;)
            done += stream->kind->write(stream, (const uint8_t *)items + done * stream->width,
                                        count - done);
    }
    if (stream->width == UNITS && count > 0)
        stream->is_mid_line = ((const uint16_t *)items)[count - 1] != '\n';
    if (stream->flushes_lines && memchr(items, '\n', count * stream->width) != NULL)
        stream_flush(stream);
    stream_unlock(&lock);
}

void stream_write(Stream *stream, const void *items, size_t count)
{
    if (count != 1 || !try_storing_one(stream, items))
        write_under_lock(stream, items, count);
}

/* A proxy may have defined any of the overloads of write. */
static void write_proxy(Value output, Width width, const void *items, size_t count)
{
    bool takes_one_argument = has_own_method(output, "write", 2);
    if (width == UNITS && takes_one_argument) {
        CALL_METHOD("write", output, string_new(items, count));
    } else if (has_own_method(output, "write", 4)) {
        Value array = items_to_array(width, items, count);
        CALL_METHOD("write", output, array, fixnum(0), fixnum((int64_t)count));
    } else if (takes_one_argument) {
        for (size_t i = 0; i < count; i++)
            CALL_METHOD("write", output, fixnum(((const int8_t *)items)[i]));
    } else {
        expect_stream(output, output_class(width));
    }
}

void output_write(Value output, Width width, const void *items, size_t count)
{
    Stream *stream = stream_for(output, output_class(width), "write");
    if (count == 0)
        return;
    if (stream != NULL)
        stream_write(stream, items, count);
    else
        write_proxy(output, width, items, count);
}

void stream_flush(Stream *stream)
{
    check_c_stack();
    StreamLock lock;
    stream_lock(&lock, stream);
    if (stream->width == UNITS)
        stream_check_open(stream);
    stream_drain(stream);
    if (stream->kind->flush != NULL)
        stream->kind->flush(stream);
    if (stream->inner != NIL)
        output_flush(stream->inner);
    stream_unlock(&lock);
}

void output_flush(Value output)
{
    Stream *stream = stream_for(output, CLS(Flushable), "flush");
    if (stream != NULL)
        stream_flush(stream);
    else
        CALL_METHOD("flush", output);
}

void writer_write(Value writer, const uint16_t *units, size_t length)
{
    output_write(writer, UNITS, units, length);
}

void writer_write_string(Value writer, Value string)
{
    const String *text = as_string(string);
    writer_write(writer, text->units, (size_t)text->length);
}

void writer_format(Value writer, const char *format, ...)
{
    Text text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    writer_write(writer, text.units, text.length);
}

void writer_flush(Value writer)
{
    output_flush((Value)expect(writer, CLS(Writer)));
}
