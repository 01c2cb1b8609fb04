/* clojure.lang.LineNumberingPushbackReader, the kind of reader that *in* is.
 *
 * Read a unit at a time, it gives \n for every kind of line ending, and knows its line and column.
 * A line is counted when its ending first arrives, and stays counted if that is pushed back. */
#include "vm/io/streams.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"

typedef struct LineReader {
    Stream stream; /* its inner stream is always a buffered Stream */
    int line, column;
    bool has_open_line; /* the end of the input will count as a line ending */
    bool at_line_start, was_at_line_start;
    Text *capture;
} LineReader;

CLASS(LineNumberingPushbackReader, "clojure.lang.LineNumberingPushbackReader",
      "java.io.PushbackReader");

static LineReader *as_line_reader(Value v)
{
    return (LineReader *)expect_stream(v, CLS(LineNumberingPushbackReader));
}

Value line_reader_new(Value source)
{
    Stream *inner = stream_for(source, CLS(Reader), "read");
    if (inner == NULL || !inner->is_buffered)
        inner = input_on_stream(CLS(BufferedReader), sizeof(Stream), UNITS, source, 0);
    LineReader *reader = (LineReader *)input_on_stream(CLS(LineNumberingPushbackReader),
                                                       sizeof(LineReader), UNITS, (Value)inner, 1);
    reader->line = reader->column = 1;
    reader->at_line_start = true;
    return (Value)reader;
}

static bool has_pushback(const LineReader *reader)
{
    return reader->stream.position < reader->stream.limit;
}

static int read_fresh_unit(LineReader *reader)
{
    Stream *inner = AS(Stream, reader->stream.inner);
    int unit = stream_read_one(inner);
    if (unit == '\r') {
        inner->skips_newline = true;
        unit = '\n';
    }
    reader->line += unit == '\n' || (unit == END_OF_INPUT && reader->has_open_line);
    reader->has_open_line = unit != '\n' && unit != END_OF_INPUT;
    return unit;
}

static void note_progress(LineReader *reader, bool ends_line)
{
    reader->was_at_line_start = reader->at_line_start;
    reader->at_line_start = ends_line;
    reader->column = ends_line ? 1 : reader->column + 1;
}

int line_reader_read(Value v)
{
    LineReader *reader = AS(LineReader, v);
    StreamLock lock;
    stream_lock(&lock, &reader->stream);
    int unit = has_pushback(reader) ? stream_read_one(&reader->stream) : read_fresh_unit(reader);
    note_progress(reader, unit == '\n' || unit == END_OF_INPUT);
    if (reader->capture != NULL && unit != END_OF_INPUT)
        text_add_unit(reader->capture, (uint16_t)unit);
    stream_unlock(&lock);
    return unit;
}

void line_reader_unread(Value v, int unit)
{
    LineReader *reader = AS(LineReader, v);
    StreamLock lock;
    stream_lock(&lock, &reader->stream);
    stream_unread(&reader->stream, &(uint16_t){(uint16_t)unit}, 1);
    reader->at_line_start = reader->was_at_line_start;
    reader->column--;
    if (reader->capture != NULL && reader->capture->length > 0)
        reader->capture->length--;
    stream_unlock(&lock);
}

static Value read_fresh_line(LineReader *reader)
{
    Value line = stream_read_line(AS(Stream, reader->stream.inner));
    reader->line += line != NIL || reader->has_open_line;
    reader->has_open_line = false;
    note_progress(reader, true);
    if (reader->capture != NULL && line != NIL)
        text_add_string(reader->capture, line);
    return line;
}

Value line_reader_read_line(Value v)
{
    LineReader *reader = AS(LineReader, v);
    StreamLock lock;
    stream_lock(&lock, &reader->stream);
    int first = has_pushback(reader) ? line_reader_read(v) : END_OF_INPUT;
    Value line = first == '\n' ? string_new(NULL, 0) : read_fresh_line(reader);
    if (first != '\n' && first != END_OF_INPUT)
        line = string_format("%c%S", first, line);
    stream_unlock(&lock);
    return line;
}

int reader_line(Value reader)
{
    return as_line_reader(reader)->line;
}

int reader_column(Value reader)
{
    return as_line_reader(reader)->column;
}

/* Gives the capture that was in force. */
static Text *swap_capture(Value v, Text *capture)
{
    LineReader *reader = as_line_reader(v);
    StreamLock lock;
    stream_lock(&lock, &reader->stream);
    Text *old = reader->capture;
    reader->capture = capture;
    stream_unlock(&lock);
    return old;
}

void reader_start_capture(Value reader)
{
    swap_capture(reader, NEW(Text));
}

Value reader_end_capture(Value reader)
{
    const Text *capture = swap_capture(reader, NULL);
    return capture == NULL ? NIL : text_to_string(capture);
}

/* This runs as a Cleanup, and so must not be interrupted while it waits for the lock. */
void reader_drop_capture(Value v)
{
    LineReader *reader = AS(LineReader, v);
    pthread_mutex_lock(&reader->stream.lock);
    reader->capture = NULL;
    pthread_mutex_unlock(&reader->stream.lock);
}

CONSTRUCTOR(LineNumberingPushbackReader, 1, 2)
{
    return line_reader_new(args[0]);
}

METHOD(LineNumberingPushbackReader, readLine, 0, 0)
{
    return line_reader_read_line((Value)as_line_reader(args[0]));
}

METHOD(LineNumberingPushbackReader, getLineNumber, 0, 0)
{
    return fixnum(reader_line(args[0]));
}

METHOD(LineNumberingPushbackReader, setLineNumber, 1, 1)
{
    as_line_reader(args[0])->line = as_int(args[1]);
    return NIL;
}

METHOD(LineNumberingPushbackReader, getColumnNumber, 0, 0)
{
    return fixnum(reader_column(args[0]));
}

METHOD(LineNumberingPushbackReader, atLineStart, 0, 0)
{
    return boolean(as_line_reader(args[0])->at_line_start);
}

METHOD(LineNumberingPushbackReader, captureString, 0, 0)
{
    reader_start_capture(args[0]);
    return NIL;
}

METHOD(LineNumberingPushbackReader, getString, 0, 0)
{
    return reader_end_capture(args[0]);
}
