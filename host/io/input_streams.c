/* java.io's InputStream and Reader, and the classes below them. */
#include <fcntl.h>

#include "host/io/file.h"
#include "vm/collections/array.h"
#include "vm/io/streams.h"
#include "vm/numbers/tower.h"
#include "vm/object/builtin.h"

static Value file_input(Value file)
{
    return (Value)input_on_descriptor(CLS(FileInputStream),
                                      open_file(path_argument(file), O_RDONLY));
}

CONSTRUCTOR(FileInputStream, 1, 1)
{
    return file_input(args[0]);
}

CONSTRUCTOR(ByteArrayInputStream, 1, 3)
{
    Stream *stream = input_on_memory(CLS(ByteArrayInputStream), BYTES, args[0],
                                     array_argument(BYTES, args, argc));
    stream->stays_open = true;
    return (Value)stream;
}

CONSTRUCTOR(CharArrayReader, 1, 3)
{
    return (Value)input_on_memory(CLS(CharArrayReader), UNITS, args[0],
                                  array_argument(UNITS, args, argc));
}

CONSTRUCTOR(StringReader, 1, 1)
{
    String *text = as_string(args[0]);
    return (Value)input_on_memory(CLS(StringReader), UNITS, args[0],
                                  (Items){text->units, (size_t)text->length});
}

CONSTRUCTOR(InputStreamReader, 1, 2)
{
    return (Value)reader_decoding(CLS(InputStreamReader), args[0], argc > 1 ? args[1] : NIL);
}

CONSTRUCTOR(FileReader, 1, 2)
{
    return (Value)reader_decoding(CLS(FileReader), file_input(args[0]), argc > 1 ? args[1] : NIL);
}

/* The size that may follow the inner stream among a constructor's arguments. */
static size_t size_argument(const Value *args, int argc, const char *name)
{
    int size = argc > 1 ? as_int(args[1]) : 1;
    if (size <= 0)
        THROW(IllegalArgumentException, "%s <= 0", name);
    return (size_t)size;
}

CONSTRUCTOR(BufferedInputStream, 1, 2)
{
    size_argument(args, argc, "Buffer size");
    return (Value)input_on_stream(CLS(BufferedInputStream), sizeof(Stream), BYTES, args[0], 0);
}

CONSTRUCTOR(BufferedReader, 1, 2)
{
    size_argument(args, argc, "Buffer size");
    return (Value)input_on_stream(CLS(BufferedReader), sizeof(Stream), UNITS, args[0], 0);
}

CONSTRUCTOR(PushbackInputStream, 1, 2)
{
    return (Value)input_on_stream(CLS(PushbackInputStream), sizeof(Stream), BYTES, args[0],
                                  size_argument(args, argc, "size"));
}

CONSTRUCTOR(PushbackReader, 1, 2)
{
    return (Value)input_on_stream(CLS(PushbackReader), sizeof(Stream), UNITS, args[0],
                                  size_argument(args, argc, "size"));
}

/* Callers count on getting as much as is at hand, across pushback and the ends of buffers. */
static size_t read_at_hand(Stream *stream, Items room)
{
    size_t total = 0;
    size_t count;
    do {
        uint8_t *start = (uint8_t *)room.start + total * stream->width;
        count = stream_read(stream, start, room.count - total);
        total += count;
    } while (count > 0 && total < room.count && stream_available(stream) > 0);
    return total;
}

static Value read_method(Stream *stream, Width width, const Value *args, int argc)
{
    bool is_plain = stream != NULL && !has_class(args[0], CLS(LineNumberingPushbackReader));
    if (argc == 1)
        return integer_new(is_plain ? stream_read_one(stream) : input_read_one(args[0], width));
    Items room = array_argument(width, args + 1, argc - 1);
    if (room.count == 0)
        return fixnum(0);
    size_t count = stream != NULL ? read_at_hand(stream, room)
                                  : input_read(args[0], width, room.start, room.count);
    return fixnum(count == 0 ? END_OF_INPUT : (int64_t)count);
}

static Value skip_method(Width width, const Value *args)
{
    int64_t wanted = as_long(args[1]);
    if (wanted < 0 && width == UNITS)
        THROW(IllegalArgumentException, "skip value is negative");
    uint16_t dropped[512];
    int64_t skipped = 0;
    while (skipped < wanted) {
        size_t left = (size_t)(wanted - skipped);
        size_t most = left < COUNT_OF(dropped) ? left : COUNT_OF(dropped);
        size_t count = input_read(args[0], width, dropped, most);
        if (count == 0)
            break;
        skipped += (int64_t)count;
        thread_poll();
    }
    return long_new(skipped);
}

static Value mark_supported_method(const Class *cls, Value input)
{
    const Stream *stream = stream_of(input, cls);
    return boolean(stream != NULL && stream->supports_mark);
}

static void set_mark(Stream *stream, Value reach)
{
    size_t count = as_int(reach) < STREAM_BUFFER_ITEMS ? STREAM_BUFFER_ITEMS : as_int(reach);
    StreamLock lock;
    stream_lock(&lock, stream);
    stream->mark = stream->position;
    stream->mark_reach = count;
    stream_unlock(&lock);
}

METHOD(InputStream, read, 0, 3)
{
    return read_method(stream_of(args[0], CLS(InputStream)), BYTES, args, argc);
}

METHOD(Reader, read, 0, 3)
{
    return read_method(stream_of(args[0], CLS(Reader)), UNITS, args, argc);
}

METHOD(InputStream, skip, 1, 1)
{
    return skip_method(BYTES, args);
}

METHOD(Reader, skip, 1, 1)
{
    return skip_method(UNITS, args);
}

METHOD(InputStream, close, 0, 0)
{
    if (stream_of(args[0], CLS(InputStream)) != NULL)
        stream_close(AS(Stream, args[0]));
    return NIL;
}

METHOD(Reader, close, 0, 0)
{
    if (stream_of(args[0], CLS(Reader)) != NULL)
        stream_close(AS(Stream, args[0]));
    return NIL;
}

METHOD(InputStream, available, 0, 0)
{
    Stream *stream = stream_of(args[0], CLS(InputStream));
    return fixnum(stream == NULL ? 0 : (int64_t)stream_available(stream));
}

METHOD(Reader, ready, 0, 0)
{
    if (stream_of(args[0], CLS(Reader)) == NULL)
        return FALSE_VALUE;
    return boolean(stream_available(AS(Stream, args[0])) > 0 ||
                   has_class(args[0], CLS(StringReader)));
}

METHOD(InputStream, markSupported, 0, 0)
{
    return mark_supported_method(CLS(InputStream), args[0]);
}

METHOD(Reader, markSupported, 0, 0)
{
    return mark_supported_method(CLS(Reader), args[0]);
}

METHOD(InputStream, mark, 1, 1)
{
    if (is_truthy(mark_supported_method(CLS(InputStream), args[0])))
        set_mark(AS(Stream, args[0]), args[1]);
    return NIL;
}

METHOD(Reader, mark, 1, 1)
{
    if (!is_truthy(mark_supported_method(CLS(Reader), args[0])))
        THROW(IOException, "mark() not supported");
    set_mark(AS(Stream, args[0]), args[1]);
    return NIL;
}

METHOD(InputStream, reset, 0, 0)
{
    stream_reset(expect_stream(args[0], CLS(InputStream)));
    return NIL;
}

METHOD(Reader, reset, 0, 0)
{
    stream_reset(expect_stream(args[0], CLS(Reader)));
    return NIL;
}

METHOD(InputStream, transferTo, 1, 1)
{
    return long_new(input_transfer(args[0], BYTES, args[1]));
}

METHOD(Reader, transferTo, 1, 1)
{
    return long_new(input_transfer(args[0], UNITS, args[1]));
}

METHOD(InputStream, readAllBytes, 0, 0)
{
    Items bytes = input_read_fully(args[0], BYTES, SIZE_MAX);
    return items_to_array(BYTES, bytes.start, bytes.count);
}

METHOD(InputStream, readNBytes, 1, 3)
{
    if (argc > 2) {
        Items room = array_argument(BYTES, args + 1, argc - 1);
        Items bytes = input_read_fully(args[0], BYTES, room.count);
        memcpy(room.start, bytes.start, bytes.count);
        return fixnum((int64_t)bytes.count);
    }
    if (as_int(args[1]) < 0)
        THROW(IllegalArgumentException, "len < 0");
    Items bytes = input_read_fully(args[0], BYTES, (size_t)as_int(args[1]));
    return items_to_array(BYTES, bytes.start, bytes.count);
}

METHOD(Reader, readAllAsString, 0, 0)
{
    Items units = input_read_fully(args[0], UNITS, SIZE_MAX);
    return string_new(units.start, units.count);
}

METHOD(BufferedReader, readLine, 0, 0)
{
    return stream_read_line(expect_stream(args[0], CLS(BufferedReader)));
}

METHOD(InputStreamReader, getEncoding, 0, 0)
{
    return stream_charset_name(expect_stream(args[0], CLS(InputStreamReader)));
}

METHOD(PushbackReader, unread, 1, 3)
{
    Stream *stream = expect_stream(args[0], CLS(PushbackReader));
    if (argc == 2 && !is_array(args[1])) {
        uint16_t unit = is_char(args[1]) ? char_value(args[1]) : (uint16_t)as_int(args[1]);
        if (has_class(args[0], CLS(LineNumberingPushbackReader)))
            line_reader_unread(args[0], unit);
        else
            stream_unread(stream, &unit, 1);
        return NIL;
    }
    Items units = array_argument(UNITS, args + 1, argc - 1);
    stream_unread(stream, units.start, units.count);
    return NIL;
}

METHOD(PushbackInputStream, unread, 1, 3)
{
    Stream *stream = expect_stream(args[0], CLS(PushbackInputStream));
    bool is_single = argc == 2 && !is_array(args[1]);
    uint8_t byte = is_single ? (uint8_t)as_int(args[1]) : 0;
    Items bytes = is_single ? (Items){&byte, 1} : array_argument(BYTES, args + 1, argc - 1);
    stream_unread(stream, bytes.start, bytes.count);
    return NIL;
}

/* Its methods are in lib/framelet/host/io/data_streams.clj. */
INTERFACE(DataInput, "java.io.DataInput", "");
CLASS(DataInputStream, "java.io.DataInputStream", "java.io.FilterInputStream java.io.DataInput");

/* With room for pushback, a stream does not read ahead. */
CONSTRUCTOR(DataInputStream, 1, 1)
{
    return (Value)input_on_stream(CLS(DataInputStream), sizeof(Stream), BYTES, args[0], 1);
}
