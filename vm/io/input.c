/* Reading from streams of bytes and of text: buffering, marks, pushback and lines. */
#include "vm/collections/array.h"
#include "vm/io/streams.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/member.h"

static const Class *input_class(Width width)
{
    return width == BYTES ? CLS(InputStream) : CLS(Reader);
}

Stream *input_on_memory(Class *cls, Width width, Value owner, Items items)
{
    static const StreamKind kind = {0};
    Stream *stream = stream_new(cls, sizeof(Stream), &kind, width, NIL);
    stream->owner = owner;
    stream->buffer = items.start;
    stream->limit = stream->capacity = items.count;
    stream->supports_mark = true;
    stream->mark = 0;
    stream->mark_reach = SIZE_MAX;
    return stream;
}

static size_t read_inner(Stream *stream, void *items, size_t most)
{
    return input_read(stream->inner, stream->width, items, most);
}

static size_t available_in_inner(Stream *stream)
{
    return input_available(stream->inner, stream->width);
}

Stream *input_on_stream(Class *cls, size_t size, Width width, Value inner, size_t pushback)
{
    static const StreamKind kind = {.read = read_inner, .available = available_in_inner};
    expect(inner, input_class(width));
    Stream *stream = stream_new(cls, size, &kind, width, inner);
    stream->is_buffered = stream->supports_mark = pushback == 0;
    stream_reserve(stream, pushback);
    stream->position = stream->limit = stream->capacity;
    return stream;
}

static int item_at(const void *items, Width width, size_t index)
{
    return width == BYTES ? ((const uint8_t *)items)[index] : ((const uint16_t *)items)[index];
}

/* Makes room in a buffer that has all been read, keeping what a reset would go back to. */
static void make_room(Stream *stream)
{
    if (stream->mark != NO_MARK && stream->limit - stream->mark > stream->mark_reach)
        stream->mark = NO_MARK;
    size_t kept = stream->mark == NO_MARK ? 0 : stream->limit - stream->mark;
    if (kept > 0)
        memmove(stream->buffer, stream->buffer + stream->mark * stream->width,
                kept * stream->width);
    if (stream->mark != NO_MARK)
        stream->mark = 0;
    stream->position = stream->limit = kept;
    stream_reserve(stream, kept + STREAM_BUFFER_ITEMS);
}

/* Whether items are waiting in the buffer, after filling it if it is one that reads ahead. */
static bool has_waiting_items(Stream *stream)
{
    stream_check_open(stream);
    for (;;) {
        if (stream->position == stream->limit && stream->is_buffered) {
            make_room(stream);
            size_t kept = stream->limit;
            uint8_t *room = stream->buffer + kept * stream->width;
            size_t count = stream->kind->read(stream, room, stream->capacity - kept);
            stream->position = kept;
            stream->limit = kept + count;
        }
        if (stream->position == stream->limit)
            return false;
        if (!stream->skips_newline)
            return true;
        stream->skips_newline = false;
        stream->position += item_at(stream->buffer, stream->width, stream->position) == '\n';
    }
}

size_t stream_read(Stream *stream, void *items, size_t most)
{
    StreamLock lock;
    stream_lock(&lock, stream);
    stream_check_open(stream);
    size_t count = 0;
    bool bypasses_buffer = stream->position == stream->limit && stream->kind->read != NULL &&
                           stream->mark == NO_MARK && !stream->skips_newline &&
                           (!stream->is_buffered || most >= STREAM_BUFFER_ITEMS);
    if (bypasses_buffer) {
        count = stream->kind->read(stream, items, most);
    } else if (has_waiting_items(stream)) {
        count = stream->limit - stream->position < most ? stream->limit - stream->position : most;
        memcpy(items, stream->buffer + stream->position * stream->width, count * stream->width);
        stream->position += count;
    }
    stream_unlock(&lock);
    return count;
}

int stream_read_one(Stream *stream)
{
    StreamLock lock;
    stream_lock(&lock, stream);
    int item = END_OF_INPUT;
    if ((stream->position < stream->limit && !stream->skips_newline) || has_waiting_items(stream))
        item = item_at(stream->buffer, stream->width, stream->position++);
    else if (!stream->is_buffered && stream->inner != NIL)
        item = input_read_one(stream->inner, stream->width);
    stream_unlock(&lock);
    return item;
}

static size_t read_proxy(Value input, Width width, void *items, size_t most)
{
    if (!has_own_method(input, "read", 4)) {
        if (!has_own_method(input, "read", 1))
            expect_stream(input, input_class(width));
        int item = as_int(CALL_METHOD("read", input));
        uint16_t unit = (uint16_t)item;
        uint8_t byte = (uint8_t)item;
        memcpy(items, width == BYTES ? (void *)&byte : &unit, width);
        return item < 0 ? 0 : 1;
    }
    most = most < STREAM_BUFFER_ITEMS ? most : STREAM_BUFFER_ITEMS;
    Value array = items_to_array(width, NULL, most);
    int64_t count = as_long(CALL_METHOD("read", input, array, fixnum(0), fixnum((int64_t)most)));
    if (count > (int64_t)most)
        THROW(IOException, "The read method of %C gave more than it was asked for", input);
    if (count <= 0)
        return 0;
    memcpy(items, ARRAY_DATA(uint8_t, array), (size_t)count * width);
    return (size_t)count;
}

size_t input_read(Value input, Width width, void *items, size_t most)
{
    Stream *stream = stream_for(input, input_class(width), "read");
    if (most == 0)
        return 0;
    return stream != NULL ? stream_read(stream, items, most)
                          : read_proxy(input, width, items, most);
}

int input_read_one(Value input, Width width)
{
    if (width == UNITS && has_class(input, CLS(LineNumberingPushbackReader)))
        return line_reader_read(input);
    Stream *stream = stream_for(input, input_class(width), "read");
    if (stream != NULL)
        return stream_read_one(stream);
    if (has_own_method(input, "read", 1))
        return as_int(CALL_METHOD("read", input));
    uint16_t item = 0;
    return read_proxy(input, width, &item, 1) == 0 ? END_OF_INPUT : item_at(&item, width, 0);
}

size_t stream_available(Stream *stream)
{
    stream_check_open(stream);
    size_t count = stream->limit - stream->position;
    return count + (stream->kind->available == NULL ? 0 : stream->kind->available(stream));
}

size_t input_available(Value input, Width width)
{
    const char *method = width == BYTES ? "available" : "ready";
    Stream *stream = stream_for(input, input_class(width), method);
    if (stream != NULL)
        return stream_available(stream);
    Value answer = CALL_METHOD(method, input);
    return width == BYTES ? (size_t)as_int(answer) : is_truthy(answer);
}

/* A guess at how many items are to come. It calls none of a program's own methods. */
static size_t expected_count(Value input, Width width)
{
    for (Value link = input; link != NIL; link = AS(Stream, link)->inner)
        if (has_defined_class(link) || stream_of(link, CLS(Closeable)) == NULL)
            return 0;
    return input_available(input, width);
}

Items input_read_fully(Value input, Width width, size_t most)
{
    Stream store = {.width = width};
    if (most == SIZE_MAX)
        stream_reserve(&store, expected_count(input, width) + STREAM_BUFFER_ITEMS);
    size_t count;
    do {
        stream_reserve(&store,
                       store.limit + (most < STREAM_BUFFER_ITEMS ? most + 1 : STREAM_BUFFER_ITEMS));
        size_t room = (store.capacity < most ? store.capacity : most) - store.limit;
        count = input_read(input, width, store.buffer + store.limit * width, room);
        store.limit += count;
        thread_poll();
    } while (count > 0);
    return (Items){store.buffer, store.limit};
}

int64_t input_transfer(Value input, Width width, Value output)
{
    uint16_t *items = heap_alloc_bytes((size_t)STREAM_BUFFER_ITEMS * width);
    int64_t total = 0;
    for (size_t count; (count = input_read(input, width, items, STREAM_BUFFER_ITEMS)) > 0;) {
        output_write(output, width, items, count);
        total += (int64_t)count;
        thread_poll();
    }
    return total;
}

static Value read_buffered_line(Stream *stream)
{
    Text line = {0};
    while (has_waiting_items(stream)) {
        const uint16_t *start = (const uint16_t *)stream->buffer + stream->position;
        size_t waiting = stream->limit - stream->position;
        size_t length = 0;
        while (length < waiting && start[length] != '\n' && start[length] != '\r')
            length++;
        bool is_whole = length < waiting;
        stream->position += length + is_whole;
        stream->skips_newline = is_whole && start[length] == '\r';
        if (is_whole && line.length == 0)
            return string_new(start, length);
        text_add_units(&line, start, length);
        if (is_whole)
            break;
    }
    return line.length == 0 ? NIL : text_to_string(&line);
}

Value stream_read_line(Stream *stream)
{
    StreamLock lock;
    stream_lock(&lock, stream);
    Value line = read_buffered_line(stream);
    stream_unlock(&lock);
    return line;
}

void stream_unread(Stream *stream, const void *items, size_t count)
{
    StreamLock lock;
    stream_lock(&lock, stream);
    stream_check_open(stream);
    if (count > stream->position)
        THROW(IOException,
              stream->width == UNITS ? "Pushback buffer overflow" : "Push back buffer is full");
    stream->position -= count;
    memcpy(stream->buffer + stream->position * stream->width, items, count * stream->width);
    stream_unlock(&lock);
}

void stream_reset(Stream *stream)
{
    StreamLock lock;
    stream_lock(&lock, stream);
    stream_check_open(stream);
    if (!stream->supports_mark)
        THROW(IOException, "mark/reset not supported");
    if (stream->mark == NO_MARK)
        THROW(IOException,
              stream->width == UNITS ? "Stream not marked" : "Resetting to invalid mark");
    stream->position = stream->mark;
    stream->skips_newline = false;
    stream_unlock(&lock);
}

int reader_read(Value reader)
{
    return input_read_one(reader, UNITS);
}

void reader_unread(Value reader, int unit)
{
    uint16_t item = (uint16_t)unit;
    if (has_class(reader, CLS(LineNumberingPushbackReader)))
        line_reader_unread(reader, unit);
    else if (stream_for(reader, CLS(PushbackReader), "unread") == NULL)
        CALL_METHOD("unread", reader, fixnum(unit));
    else
        stream_unread(expect_stream(reader, CLS(PushbackReader)), &item, 1);
}

/* For a reader that has no buffer to look ahead in, only \n ends a line. */
static Value read_line_by_units(Value reader)
{
    Text line = {0};
    int unit;
    while ((unit = reader_read(reader)) != END_OF_INPUT && unit != '\n')
        text_add_unit(&line, (uint16_t)unit);
    if (unit == END_OF_INPUT && line.length == 0)
        return NIL;
    if (line.length > 0 && line.units[line.length - 1] == '\r')
        line.length--;
    return text_to_string(&line);
}

Value reader_read_line(Value reader)
{
    if (has_class(reader, CLS(LineNumberingPushbackReader)))
        return line_reader_read_line(reader);
    Stream *stream = stream_for(reader, CLS(Reader), "readLine");
    if (stream == NULL && has_own_method(reader, "readLine", 1))
        return CALL_METHOD("readLine", reader);
    return stream != NULL && stream->is_buffered ? stream_read_line(stream)
                                                 : read_line_by_units(reader);
}
