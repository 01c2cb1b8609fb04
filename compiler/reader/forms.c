/* The main loop of the reader, and the forms made of other forms: collections, prefixes and
 * metadata. */
#include "compiler/reader/state.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/numbers/tower.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/seq.h"

Value read_comment(Reader *reader)
{
    int c;
    do
        c = next_char(reader);
    while (c != END_OF_INPUT && c != '\n' && c != '\r');
    return NONE;
}

ValueList read_elements(Reader *reader, int32_t start, int closer)
{
    /* Source text has its lines worked out only if they are needed. */
    int line = reader->source == NULL ? last_char_position(reader).line : 0;
    ValueList forms = {0};
    for (Value form; (form = read_element(reader, start, line, closer)) != NONE;)
        LIST_PUSH(forms, form);
    reader->suspect = start;
    return forms;
}

static Value position_meta(Position position)
{
    return MAP_OF(KEYWORD("line"), integer_new(position.line), KEYWORD("column"),
                  integer_new(position.column));
}

/* (a b c) */
Value read_list(Reader *reader, int32_t start)
{
    Position position = last_char_position(reader);
    ValueList items = read_elements(reader, start, ')');
    if (items.count == 0)
        return list_empty();
    Value list = list_new(items.items, (size_t)items.count);
    if (position.line > 0 && !reader->is_edn)
        list = with_meta(list, position_meta(position));
    return spanning(reader, start, list);
}

/* [a b c] */
static Value read_vector(Reader *reader, int32_t start)
{
    ValueList items = read_elements(reader, start, ']');
    return spanning(reader, start, vector_new(items.items, (size_t)items.count));
}

ValueList read_pairs(Reader *reader, int32_t start, const char *kind)
{
    ValueList items = read_elements(reader, start, '}');
    if (reader->is_skipping)
        return (ValueList){0};
    if (items.count % 2 != 0)
        FAIL(reader, start, "%s literal must contain an even number of forms", kind);
    return items;
}

/* {k v} */
static Value read_map(Reader *reader, int32_t start)
{
    ValueList pairs = read_pairs(reader, start, "Map");
    return spanning(reader, start, map_new(pairs.items, (size_t)pairs.count));
}

/* 'x, @x, #'x and ~x, each of which is (head x). */
Value read_wrapped(Reader *reader, int32_t start, Value head)
{
    Value operand = read_operand(reader, start);
    return spanning(reader, start, LIST_FORM(head, operand));
}

static Value read_unquote(Reader *reader, int32_t start)
{
    if (peek_char(reader) == END_OF_INPUT)
        fail_at_end(reader, start, "EOF while reading character");
    if (peek_char(reader) != '@')
        return read_wrapped(reader, start, UPCALL_SYMBOL(core_unquote));
    next_char(reader);
    return read_wrapped(reader, start, UPCALL_SYMBOL(core_unquote_splicing));
}

/* The map that a form after ^ is short for. */
static Value expand_metadata(Reader *reader, int32_t start, Value form)
{
    if (is_symbol(form) || is_string(form))
        return MAP_OF(KEYWORD("tag"), form);
    if (is_keyword(form))
        return MAP_OF(form, TRUE_VALUE);
    if (has_trait(form, TRAIT_VECTOR) && !reader->is_edn)
        return MAP_OF(KEYWORD("param-tags"), form);
    if (!has_trait(form, TRAIT_MAP))
        fail_as(reader, CLS(IllegalArgumentException), start, "Metadata must be %s",
                reader->is_edn ? "Symbol,Keyword,String or Map"
                               : "Symbol,Keyword,String,Vector or Map");
    return form;
}

/* ^meta form */
Value read_with_metadata(Reader *reader, int32_t start)
{
    Position position = last_char_position(reader);
    Value written = read_operand(reader, start);
    if (reader->is_skipping)
        return read_operand(reader, start);
    Value added = expand_metadata(reader, start, written);
    Value form = read_operand(reader, start);
    if (ops_of(form)->with_meta == NULL)
        fail_as(reader, CLS(IllegalArgumentException), start,
                "Metadata can only be applied to IMetas");

    Value meta = meta_of(form) == NIL ? map_empty() : meta_of(form);
    if (position.line > 0 && has_trait(form, TRAIT_SEQ))
        meta = coll_conj(meta, position_meta(position));
    return spanning_as(reader, form, with_meta(form, coll_conj(meta, added)));
}

static Value read_syntax(Reader *reader, int32_t start, int c)
{
    switch (c) {
    case '(':
        return read_list(reader, start);
    case '[':
        return read_vector(reader, start);
    case '{':
        return read_map(reader, start);
    case '"':
        return read_string_literal(reader, start);
    case '\\':
        return read_character(reader, start);
    case ';':
        return read_comment(reader);
    case '^':
        return read_with_metadata(reader, start);
    case '#':
        return read_dispatch(reader, start);
    case '\'':
        return read_wrapped(reader, start, SYMBOL("quote"));
    case '@':
        return read_wrapped(reader, start, UPCALL_SYMBOL(core_deref));
    case '~':
        return read_unquote(reader, start);
    case '`':
        return read_syntax_quote(reader, start);
    case '%':
        return read_short_argument(reader, start);
    default:
        FAIL(reader, start, "Unmatched delimiter: %c", c);
    }
}

static bool starts_number(Reader *reader, int c)
{
    if (c == '+' || c == '-')
        c = peek_char(reader);
    return is_ascii_digit(c);
}

/* What the text that begins with c, just taken, reads as. */
static Value read_from(Reader *reader, int c)
{
    int32_t start = reader->offset - 1;
    if (starts_number(reader, c))
        return read_number(reader, start, c);
    if (!starts_syntax(reader, c))
        return interpret_token(reader, start, read_token(reader, c));

    check_c_stack();
    if (++reader->depth > MAX_NESTING)
        FAIL(reader, start, "Forms are nested more than %d deep", MAX_NESTING);
    Value form = read_syntax(reader, start, c);
    reader->depth--;
    return form;
}

static Value take_spliced(Reader *reader)
{
    Value form = seq_first(reader->spliced);
    reader->spliced = seq_next(reader->spliced);
    return form;
}

Value read_next(Reader *reader, int32_t *start)
{
    Value form = NONE;
    while (form == NONE) {
        if (reader->spliced != NIL)
            return take_spliced(reader);
        int c = next_visible_char(reader);
        if (c == END_OF_INPUT)
            return NONE;
        *start = reader->offset - 1;
        form = read_from(reader, c);
    }
    return form;
}

Value read_operand(Reader *reader, int32_t start)
{
    int32_t operand_start;
    Value form = read_next(reader, &operand_start);
    if (form == NONE)
        fail_at_end(reader, start, "EOF while reading");
    return form;
}

Value read_element(Reader *reader, int32_t start, int line, int closer)
{
    Value form = NONE;
    while (form == NONE) {
        if (reader->spliced != NIL)
            return take_spliced(reader);
        int c = next_visible_char(reader);
        if (c == closer)
            return NONE;
        if (c == END_OF_INPUT)
            fail_unclosed(reader, start, line);
        if (c == ')' || c == ']' || c == '}')
            fail_mismatched(reader, start, closer, c);
        if (reader->checks_indentation)
            check_indentation(reader, start);
        reader->open_collections++;
        form = read_from(reader, c);
        reader->open_collections--;
    }
    return form;
}
