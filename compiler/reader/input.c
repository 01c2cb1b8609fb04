/* The reader's input, a string or a stream, and how it reports a fault in it. */
#include "compiler/reader/state.h"
#include "vm/io/streams.h"

int next_char_of_stream(Reader *reader)
{
    return reader_read(reader->stream);
}

void put_back(Reader *reader, int c)
{
    if (c == END_OF_INPUT)
        return;
    if (reader->text == NIL)
        reader_unread(reader->stream, c);
    else
        reader->offset--;
}

int peek_char(Reader *reader)
{
    int c = next_char(reader);
    put_back(reader, c);
    return c;
}

/* The comma, and what Java counts as white space, which leaves out the no-break spaces. */
bool is_blank(int c)
{
    if (c < 0x80)
        return c == ' ' || c == ',' || (c >= '\t' && c <= '\r') || (c >= 0x1c && c <= 0x1f);
    return c == 0x1680 || (c >= 0x2000 && c <= 0x200a && c != 0x2007) || c == 0x2028 ||
           c == 0x2029 || c == 0x205f || c == 0x3000;
}

int next_visible_char(Reader *reader)
{
    int c = next_char(reader);
    while (is_blank(c))
        c = next_char(reader);
    return c;
}

Position last_char_position(Reader *reader)
{
    if (reader->source != NULL)
        return source_position(reader->source, reader->offset - 1);
    if (!reader->stream_counts_lines)
        return (Position){0, 0};
    return (Position){reader_line(reader->stream), reader_column(reader->stream) - 1};
}

static _Noreturn void throw_blaming(Reader *reader, Class *cls, int32_t start, int32_t end,
                                    const Text *message)
{
    Value exception = exception_new(cls, text_to_string(message), NIL);
    if (reader->source != NULL) {
        Span *span = NEW(Span);
        *span = (Span){reader->source, start, end};
        AS(Exception, exception)->span = span;
    }
    throw_value(exception);
}

void fail_as(Reader *reader, Class *cls, int32_t start, const char *format, ...)
{
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&message, format, arguments);
    va_end(arguments);
    throw_blaming(reader, cls, start, reader->offset, &message);
}

void fail_at_end(Reader *reader, int32_t start, const char *format, ...)
{
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&message, format, arguments);
    va_end(arguments);
    reader->ran_out = true;
    int32_t end = start < reader->offset ? start + 1 : start;
    throw_blaming(reader, CLS(RuntimeException), start, end, &message);
}
