/* Readers and writers whose text comes from, or goes to, a function: a front's *in* and *out*. */
#include "vm/io/streams.h"

#include "vm/exec/call.h"
#include "vm/object/builtin.h"

typedef struct CallingStream {
    Stream stream;
    Value function;
    Value text; /* of a reader: the latest from the function, of which `taken` units have gone */
    size_t taken;
} CallingStream;

static Value calling_stream(Class *cls, const StreamKind *kind, Value function)
{
    CallingStream *calling = (CallingStream *)stream_new(cls, sizeof *calling, kind, UNITS, NIL);
    calling->function = function;
    calling->stream.is_buffered = calling->stream.stays_open = true;
    calling->stream.flushes_lines = kind->write != NULL;
    return (Value)calling;
}

static size_t pass_on(Stream *stream, const void *units, size_t count)
{
    call1(((CallingStream *)stream)->function, string_new(units, count));
    return count;
}

DEBUG_INTERNAL(writer_calling, "writer-calling", 1, 1, "([f])",
               "A writer that calls f with its text at each newline or flush.")
{
    static const StreamKind kind = {.write = pass_on};
    return calling_stream(CLS(BufferedWriter), &kind, args[0]);
}

static size_t units_left(Stream *stream)
{
    const CallingStream *calling = (CallingStream *)stream;
    return calling->text == NIL ? 0 : (size_t)as_string(calling->text)->length - calling->taken;
}

static size_t ask_for_more(Stream *stream, void *units, size_t most)
{
    CallingStream *calling = (CallingStream *)stream;
    if (units_left(stream) == 0) {
        calling->text = call0(calling->function);
        calling->taken = 0;
    }
    size_t count = units_left(stream) < most ? units_left(stream) : most;
    if (count > 0)
        memcpy(units, AS(String, calling->text)->units + calling->taken, count * UNITS);
    calling->taken += count;
    return count;
}

DEBUG_INTERNAL(
    reader_calling, "reader-calling", 1, 1, "([f])",
    "A reader fit for *in* that calls f for more text. nil or \"\" from f is an end of input.")
{
    static const StreamKind kind = {.read = ask_for_more, .available = units_left};
    return line_reader_new(calling_stream(CLS(BufferedReader), &kind, args[0]));
}
