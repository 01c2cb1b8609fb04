/* Errors of delimiters. In source text they are placed at the one that was left open. */
#include "compiler/reader/state.h"
#include "vm/collections/map.h"

static int unit_at(const Reader *reader, int32_t offset)
{
    return AS(String, reader->text)->units[offset];
}

/* The bracket of a collection that starts with a prefix, as #{ and #?( do. */
static int32_t bracket_of(const Reader *reader, int32_t start)
{
    while (unit_at(reader, start) != '(' && unit_at(reader, start) != '[' &&
           unit_at(reader, start) != '{' && start + 1 < reader->offset)
        start++;
    return start;
}

void fail_unclosed(Reader *reader, int32_t start, int line)
{
    if (reader->source != NULL)
        line = source_position(reader->source, start).line;
    if (line > 0)
        fail_at_end(reader, start, "EOF while reading, starting at line %d", line);
    fail_at_end(reader, start, "EOF while reading");
}

void fail_mismatched(Reader *reader, int32_t start, int closer, int found)
{
    Value message = string_format("Unmatched delimiter: %c", found);
    if (reader->source == NULL)
        FAIL(reader, start, "%S", message);
    Position at = last_char_position(reader);
    Value note = string_format("This `%c` needs a `%c` before the `%c` at %d:%d",
                               unit_at(reader, bracket_of(reader, start)), closer, found, at.line,
                               at.column);
    Span blamed = {reader->source, start, reader->offset};
    Exception *error = AS(Exception, exception_new(CLS(RuntimeException), message, NIL));
    error->span = memcpy(NEW(Span), &blamed, sizeof blamed);
    error->detail = MAP_OF(KEYWORD("note"), note);
    throw_value((Value)error);
}

static bool starts_line(const Reader *reader, int32_t offset)
{
    while (offset > 0 &&
           (unit_at(reader, offset - 1) == ' ' || unit_at(reader, offset - 1) == '\t'))
        offset--;
    return offset == 0 || unit_at(reader, offset - 1) == '\n' ||
           unit_at(reader, offset - 1) == '\r';
}

void check_indentation(Reader *reader, int32_t start)
{
    int32_t element = reader->offset - 1;
    if (reader->misfit != NIL || unit_at(reader, element) == ';' || !starts_line(reader, element))
        return;
    Position opened = source_position(reader->source, start);
    Position at = source_position(reader->source, element);
    if (at.column <= opened.column)
        reader->misfit = string_format(
            "Going by the indentation, the `%c` at %d:%d should be closed before line %d",
            unit_at(reader, bracket_of(reader, start)), opened.line, opened.column, at.line);
}

/* One missing quote turns every later string inside out, so the text runs out at the last one. */
void check_string_indentation(Reader *reader, int32_t start)
{
    if (reader->misfit != NIL || peek_char(reader) != '(')
        return;
    Position opened = source_position(reader->source, start);
    reader->misfit = string_format(
        "Going by the indentation, the string at %d:%d should be closed before line %d",
        opened.line, opened.column, source_position(reader->source, reader->offset).line);
}
