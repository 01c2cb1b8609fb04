/* java.io's OutputStream and Writer, and the classes below them.
 *
 * Unlike Java's, a PrintWriter or PrintStream throws when a write fails, so that no output is lost
 * in silence. */
#include <fcntl.h>

#include "host/io/file.h"
#include "vm/collections/array.h"
#include "vm/exec/call.h"
#include "vm/io/streams.h"
#include "vm/numbers/number.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"
#include "vm/object/var.h"
#include "vm/seqs/seq.h"

static Value file_output(Value file, bool appends, bool is_buffered)
{
    int descriptor =
        open_file(path_argument(file), O_WRONLY | O_CREAT | (appends ? O_APPEND : O_TRUNC));
    return (Value)output_to_descriptor(CLS(FileOutputStream), descriptor, is_buffered);
}

/* The charset is tried first, so that a wrong one does not cost the file its contents. */
static Stream *file_writer(Class *cls, Value file, Value charset, bool appends)
{
    if (charset != NIL)
        writer_encoding(cls, (Value)output_to_memory(CLS(ByteArrayOutputStream), BYTES), charset);
    return writer_encoding(cls, file_output(file, appends, true), charset);
}

CONSTRUCTOR(FileOutputStream, 1, 2)
{
    return file_output(args[0], argc > 1 && is_truthy(args[1]), false);
}

CONSTRUCTOR(FileWriter, 1, 3)
{
    Value charset = argc > 1 && !is_boolean(args[1]) ? args[1] : NIL;
    return (Value)file_writer(CLS(FileWriter), args[0], charset, args[argc - 1] == TRUE_VALUE);
}

CONSTRUCTOR(ByteArrayOutputStream, 0, 1)
{
    return (Value)output_to_memory(CLS(ByteArrayOutputStream), BYTES);
}

CONSTRUCTOR(StringWriter, 0, 1)
{
    return (Value)output_to_memory(CLS(StringWriter), UNITS);
}

CONSTRUCTOR(CharArrayWriter, 0, 1)
{
    return (Value)output_to_memory(CLS(CharArrayWriter), UNITS);
}

CONSTRUCTOR(BufferedOutputStream, 1, 2)
{
    return (Value)output_to_stream(CLS(BufferedOutputStream), sizeof(Stream), BYTES, args[0], true);
}

CONSTRUCTOR(BufferedWriter, 1, 2)
{
    return (Value)output_to_stream(CLS(BufferedWriter), sizeof(Stream), UNITS, args[0], true);
}

CONSTRUCTOR(OutputStreamWriter, 1, 2)
{
    return (Value)writer_encoding(CLS(OutputStreamWriter), args[0], argc > 1 ? args[1] : NIL);
}

/* (writer-or-stream flushes? charset) or (file charset), with all but the first optional. */
CONSTRUCTOR(PrintWriter, 1, 3)
{
    Value charset = argc > 1 && !is_boolean(args[argc - 1]) ? args[argc - 1] : NIL;
    Stream *stream;
    if (is_instance(args[0], CLS(Writer)))
        stream = output_to_stream(CLS(PrintWriter), sizeof(Stream), UNITS, args[0], false);
    else if (is_instance(args[0], CLS(OutputStream)))
        stream = writer_encoding(CLS(PrintWriter), args[0], charset);
    else
        stream = file_writer(CLS(PrintWriter), args[0], charset, false);
    stream->flushes_lines = argc > 1 && args[1] == TRUE_VALUE;
    return (Value)stream;
}

/* The same arguments. Its charset is kept as its owner. */
CONSTRUCTOR(PrintStream, 1, 3)
{
    bool is_stream = is_instance(args[0], CLS(OutputStream));
    Value inner = is_stream ? args[0] : file_output(args[0], false, false);
    Stream *stream = output_to_stream(CLS(PrintStream), sizeof(Stream), BYTES, inner, false);
    stream->flushes_lines = argc > 1 && args[1] == TRUE_VALUE;
    stream->owner = argc > 1 && !is_boolean(args[argc - 1]) ? args[argc - 1] : NIL;
    return (Value)stream;
}

/* What the write method of a built-in class does, also when a proxy calls it as its superclass's.
 */
static void write_items(Value output, Width width, Items items)
{
    Stream *stream = stream_of(output, width == BYTES ? CLS(OutputStream) : CLS(Writer));
    if (stream != NULL)
        stream_write(stream, items.start, items.count);
    else
        output_write(output, width, items.start, items.count);
}

METHOD(OutputStream, write, 1, 3)
{
    bool is_single = argc == 2 && is_number(args[1]);
    uint8_t byte = is_single ? (uint8_t)as_int(args[1]) : 0;
    Items bytes = is_single ? (Items){&byte, 1} : array_argument(BYTES, args + 1, argc - 1);
    write_items(args[0], BYTES, bytes);
    return NIL;
}

METHOD(ByteArrayOutputStream, writeBytes, 1, 1)
{
    Items bytes = array_argument(BYTES, args + 1, 1);
    output_write(args[0], BYTES, bytes.start, bytes.count);
    return NIL;
}

static Items string_range(Value string, int64_t start, int64_t end)
{
    String *text = as_string(string);
    if (start < 0 || end < start || end > text->length)
        THROW(StringIndexOutOfBoundsException, "Range [%ld, %ld) out of bounds for length %d",
              start, end, text->length);
    return (Items){text->units + start, (size_t)(end - start)};
}

static void write_unit(Value writer, uint16_t unit)
{
    if (stream_for(writer, CLS(Writer), "write") == NULL && has_own_method(writer, "write", 2))
        CALL_METHOD("write", writer, fixnum(unit));
    else
        writer_write(writer, &unit, 1);
}

METHOD(Writer, write, 1, 3)
{
    Value what = args[1];
    uint16_t unit;
    Items units = {&unit, 1};
    if (is_string(what) && argc == 2)
        units = string_range(what, 0, AS(String, what)->length);
    else if (is_string(what) && argc == 4)
        units = string_range(what, as_int(args[2]), (int64_t)as_int(args[2]) + as_int(args[3]));
    else if (argc == 2 && (is_char(what) || is_number(what)))
        unit = is_char(what) ? char_value(what) : (uint16_t)as_int(what);
    else
        units = array_argument(UNITS, args + 1, argc - 1);
    write_items(args[0], UNITS, units);
    return NIL;
}

/* The text that the arguments (c), (chars) or (chars start end) of append stand for. */
static Value appended_text(const Value *args, int argc)
{
    if (argc == 2)
        THROW(IllegalArgumentException, "append needs an end after its start");
    Value text = args[0] == NIL     ? string_from_c("null")
                 : is_char(args[0]) ? to_str(args[0])
                                    : char_sequence_to_string(args[0]);
    if (argc == 1)
        return text;
    Items units = string_range(text, as_int(args[1]), as_int(args[2]));
    return string_new(units.start, units.count);
}

METHOD(Writer, append, 1, 3)
{
    if (argc == 2 && is_char(args[1]))
        write_unit(args[0], char_value(args[1]));
    else
        writer_write_string(args[0], appended_text(args + 1, argc - 1));
    return args[0];
}

METHOD(BufferedWriter, newLine, 0, 0)
{
    write_unit(args[0], '\n');
    return NIL;
}

METHOD(OutputStream, flush, 0, 0)
{
    if (stream_of(args[0], CLS(OutputStream)) != NULL)
        stream_flush(AS(Stream, args[0]));
    return NIL;
}

METHOD(Writer, flush, 0, 0)
{
    if (stream_of(args[0], CLS(Writer)) != NULL)
        stream_flush(AS(Stream, args[0]));
    return NIL;
}

METHOD(OutputStream, close, 0, 0)
{
    if (stream_of(args[0], CLS(OutputStream)) != NULL)
        stream_close(AS(Stream, args[0]));
    return NIL;
}

METHOD(Writer, close, 0, 0)
{
    if (stream_of(args[0], CLS(Writer)) != NULL)
        stream_close(AS(Stream, args[0]));
    return NIL;
}

METHOD(OutputStreamWriter, getEncoding, 0, 0)
{
    return stream_charset_name(expect_stream(args[0], CLS(OutputStreamWriter)));
}

/* Writes a string to a PrintWriter or PrintStream, and gives that back. */
static Value print_text(Value printer, Value text)
{
    if (!is_instance(printer, CLS(PrintStream))) {
        writer_write_string(printer, text);
        return printer;
    }
    Value charset = expect_stream(printer, CLS(PrintStream))->owner;
    writer_write_string((Value)writer_encoding(CLS(OutputStreamWriter), printer, charset), text);
    return printer;
}

static Value print_method(const Value *args, int argc, const char *ending)
{
    Text text = {0};
    if (argc > 1 && is_array_of(args[1], ELEMENT_CHAR))
        text_add_units(&text, ARRAY_DATA(uint16_t, args[1]), (size_t)AS(Array, args[1])->length);
    else if (argc > 1 && args[1] == NIL)
        text_add_c(&text, "null");
    else if (argc > 1)
        text_add_str(&text, args[1]);
    text_add_c(&text, ending);
    print_text(args[0], text_to_string(&text));
    return NIL;
}

/* (format values) or (locale format values) */
static Value format_method(const Value *args, int argc)
{
    Value arguments = seq_cons(args[argc - 2], seq_of(args[argc - 1]));
    return print_text(args[0], call_apply(UPCALL(core_format), arguments));
}

/* Failures are thrown, so there is never one left to report. */
static Value check_error_method(Value printer, const Class *cls)
{
    if (!expect_stream(printer, cls)->is_closed)
        output_flush(printer);
    return FALSE_VALUE;
}

#define PRINTING_METHODS(cls)                         \
    METHOD(cls, print, 1, 1)                          \
    {                                                 \
        return print_method(args, argc, "");          \
    }                                                 \
    METHOD(cls, println, 0, 1)                        \
    {                                                 \
        return print_method(args, argc, "\n");        \
    }                                                 \
    METHOD(cls, printf, 2, 3)                         \
    {                                                 \
        return format_method(args, argc);             \
    }                                                 \
    METHOD(cls, format, 2, 3)                         \
    {                                                 \
        return format_method(args, argc);             \
    }                                                 \
    METHOD(cls, checkError, 0, 0)                     \
    {                                                 \
        return check_error_method(args[0], CLS(cls)); \
    }

PRINTING_METHODS(PrintWriter)
PRINTING_METHODS(PrintStream)

METHOD(PrintStream, append, 1, 3)
{
    return print_text(args[0], appended_text(args + 1, argc - 1));
}

/* A copy of all that was written to a stream in memory, as a byte[] or char[]. */
static Value written_array(Value output, const Class *cls)
{
    Stream *stream = expect_stream(output, cls);
    StreamLock lock;
    stream_lock(&lock, stream);
    Value array = items_to_array(stream->width, stream->buffer, stream->limit);
    stream_unlock(&lock);
    return array;
}

static Value forget_written(Value output, const Class *cls)
{
    Stream *stream = expect_stream(output, cls);
    StreamLock lock;
    stream_lock(&lock, stream);
    stream->limit = 0;
    stream_unlock(&lock);
    return NIL;
}

METHOD(ByteArrayOutputStream, toByteArray, 0, 0)
{
    return written_array(args[0], CLS(ByteArrayOutputStream));
}

METHOD(CharArrayWriter, toCharArray, 0, 0)
{
    return written_array(args[0], CLS(CharArrayWriter));
}

METHOD(ByteArrayOutputStream, size, 0, 0)
{
    return fixnum((int64_t)expect_stream(args[0], CLS(ByteArrayOutputStream))->limit);
}

METHOD(CharArrayWriter, size, 0, 0)
{
    return fixnum((int64_t)expect_stream(args[0], CLS(CharArrayWriter))->limit);
}

METHOD(ByteArrayOutputStream, reset, 0, 0)
{
    return forget_written(args[0], CLS(ByteArrayOutputStream));
}

METHOD(CharArrayWriter, reset, 0, 0)
{
    return forget_written(args[0], CLS(CharArrayWriter));
}

METHOD(ByteArrayOutputStream, toString, 0, 1)
{
    Value array = written_array(args[0], CLS(ByteArrayOutputStream));
    return decode_bytes(array, array_argument(BYTES, &array, 1), argc > 1 ? args[1] : NIL);
}

METHOD(ByteArrayOutputStream, writeTo, 1, 1)
{
    Value array = written_array(args[0], CLS(ByteArrayOutputStream));
    Items bytes = array_argument(BYTES, &array, 1);
    output_write(args[1], BYTES, bytes.start, bytes.count);
    return NIL;
}

HOST_INTERNAL(rt_clear_writer, "clear-writer", 1, 1, "([writer])", "Empties a StringWriter.")
{
    Stream *stream = expect_stream(args[0], CLS(StringWriter));
    StreamLock lock;
    stream_lock(&lock, stream);
    stream->limit = 0;
    stream_unlock(&lock);
    return NIL;
}

/* Its other methods are in lib/framelet/host/io/data_streams.clj. */
INTERFACE(DataOutput, "java.io.DataOutput", "");
CLASS(DataOutputStream, "java.io.DataOutputStream",
      "java.io.FilterOutputStream java.io.DataOutput");

typedef struct CountingStream {
    Stream stream;
    int64_t written;
} CountingStream;

static size_t write_counted(Stream *stream, const void *bytes, size_t count)
{
    output_write(stream->inner, BYTES, bytes, count);
    ((CountingStream *)stream)->written += (int64_t)count;
    return count;
}

CONSTRUCTOR(DataOutputStream, 1, 1)
{
    static const StreamKind kind = {.write = write_counted};
    return (Value)stream_new(CLS(DataOutputStream), sizeof(CountingStream), &kind, BYTES,
                             (Value)expect(args[0], CLS(OutputStream)));
}

METHOD(DataOutputStream, size, 0, 0)
{
    int64_t written = AS(CountingStream, args[0])->written;
    return fixnum(written < INT32_MAX ? written : INT32_MAX);
}
