/* The members of java.lang.StringBuilder and StringBuffer. */
#include "vm/text/string_builder.h"
#include "vm/collections/array.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/object/member.h"
#include "vm/text/strings.h"

#define DEFAULT_CAPACITY 16
/* As the start of a splice: the end of the text, wherever that is by then. */
#define AT_END INT64_MAX

/* Replaces a range, whose end may lie past the text's. The new units must not be the builder's. */
static Value splice(Value builder, int64_t start, int64_t end, Units added)
{
    Cleanup cleanup;
    Text *text = string_builder_enter(builder, &cleanup);
    int64_t length = (int64_t)text->length;
    if (start == AT_END) {
        text_add_units(text, added.at, (size_t)added.length);
    } else {
        end = end < length ? end : length;
        check_string_range(start, end, length);
        text_reserve(text, (size_t)added.length + 1);
        memmove(text->units + start + added.length, text->units + end,
                (size_t)(length - end) * sizeof(uint16_t));
        if (added.length > 0)
            memcpy(text->units + start, added.at, (size_t)added.length * sizeof(uint16_t));
        text->length = (size_t)(length - (end - start) + added.length);
    }
    spin_lock_leave(&cleanup);
    return builder;
}

/* start is a capacity or a first text. */
static Value builder_new(Class *cls, Value start)
{
    StringBuilder *builder = NEW_OBJECT(StringBuilder, cls);
    if (!is_number(start)) {
        text_add_string(&builder->text, char_sequence_to_string(start));
        return (Value)builder;
    }
    int32_t capacity = as_int(start);
    if (capacity < 0)
        THROW(NegativeArraySizeException, "%d", capacity);
    text_reserve(&builder->text, (size_t)capacity);
    return (Value)builder;
}

CONSTRUCTOR(StringBuilder, 0, 1)
{
    return builder_new(CLS(StringBuilder), argc == 1 ? args[0] : fixnum(DEFAULT_CAPACITY));
}

CONSTRUCTOR(StringBuffer, 0, 1)
{
    return builder_new(CLS(StringBuffer), argc == 1 ? args[0] : fixnum(DEFAULT_CAPACITY));
}

/* Puts in what the arguments of append or insert give: a value, a char array with an offset and a
 * count, or a CharSequence with a start and an end. */
static Value insert_piece(Value builder, int64_t index, const Value *piece, int count)
{
    if (count == 1 && is_string(piece[0]))
        return splice(builder, index, index, string_units(piece[0]));
    if (count == 2)
        THROW(IllegalArgumentException, "A range of text needs both its start and its end");
    SCRATCH_TEXT(text);
    if (is_array_of(piece[0], ELEMENT_CHAR)) {
        Units units = char_array_units(piece[0]);
        int64_t start = count == 3 ? as_int(piece[1]) : 0;
        int64_t end = count == 3 ? start + as_int(piece[2]) : units.length;
        check_string_range(start, end, units.length);
        text_add_units(&text, units.at + start, (size_t)(end - start));
    } else if (count == 3) {
        Value source = piece[0] == NIL ? string_from_c("null") : piece[0];
        text_add_char_sequence(&text, source, as_int(piece[1]), as_int(piece[2]));
    } else {
        text_add_value_of(&text, piece[0]);
    }
    return splice(builder, index, index, text_units(&text));
}

METHOD(AbstractStringBuilder, append, 1, 3)
{
    Value piece = args[1];
    if (argc > 2 || (!is_string(piece) && !is_char(piece) && !is_fixnum(piece)))
        return insert_piece(args[0], AT_END, args + 1, argc - 1);
    Cleanup cleanup;
    Text *text = string_builder_enter(args[0], &cleanup);
    if (is_char(piece))
        text_add_unit(text, char_value(piece));
    else if (is_fixnum(piece))
        text_add_integer(text, fixnum_value(piece));
    else
        text_add_string(text, piece);
    spin_lock_leave(&cleanup);
    return args[0];
}

METHOD(AbstractStringBuilder, insert, 2, 4)
{
    return insert_piece(args[0], as_int(args[1]), args + 2, argc - 2);
}

METHOD(AbstractStringBuilder, appendCodePoint, 1, 1)
{
    SCRATCH_TEXT(text);
    text_add_code_point(&text, as_valid_code_point(args[1]));
    return splice(args[0], AT_END, AT_END, text_units(&text));
}

METHOD(AbstractStringBuilder, repeat, 2, 2)
{
    SCRATCH_TEXT(text);
    if (is_number(args[1]))
        text_add_code_point(&text, as_valid_code_point(args[1]));
    else
        text_add_value_of(&text, args[1]);
    Value repeated = CALL_METHOD("repeat", text_to_string(&text), args[2]);
    return splice(args[0], AT_END, AT_END, string_units(repeated));
}

METHOD(AbstractStringBuilder, replace, 3, 3)
{
    return splice(args[0], as_int(args[1]), as_int(args[2]), string_units(args[3]));
}

METHOD(AbstractStringBuilder, delete, 2, 2)
{
    return splice(args[0], as_int(args[1]), as_int(args[2]), (Units){0});
}

METHOD(AbstractStringBuilder, deleteCharAt, 1, 1)
{
    int64_t index = as_int(args[1]);
    check_string_index(index, string_builder_units(args[0]).length);
    return splice(args[0], index, index + 1, (Units){0});
}

METHOD(AbstractStringBuilder, setCharAt, 2, 2)
{
    int32_t index = as_int(args[1]);
    uint16_t unit = as_char(args[2]);
    Cleanup cleanup;
    Text *text = string_builder_enter(args[0], &cleanup);
    check_string_index(index, (int64_t)text->length);
    text->units[index] = unit;
    spin_lock_leave(&cleanup);
    return NIL;
}

METHOD(AbstractStringBuilder, setLength, 1, 1)
{
    int32_t length = as_int(args[1]);
    if (length < 0)
        THROW(StringIndexOutOfBoundsException, "String index out of range: %d", length);
    Cleanup cleanup;
    Text *text = string_builder_enter(args[0], &cleanup);
    text_add_repeated(text, 0, length - (int64_t)text->length);
    text->length = (size_t)length;
    spin_lock_leave(&cleanup);
    return NIL;
}

METHOD(AbstractStringBuilder, reverse, 0, 0)
{
    Cleanup cleanup;
    Text *text = string_builder_enter(args[0], &cleanup);
    units_reverse(text->units, (int32_t)text->length);
    spin_lock_leave(&cleanup);
    return args[0];
}

METHOD(AbstractStringBuilder, capacity, 0, 0)
{
    return fixnum((int64_t)AS(StringBuilder, args[0])->text.capacity);
}

METHOD(AbstractStringBuilder, ensureCapacity, 1, 1)
{
    int64_t capacity = as_int(args[1]);
    Cleanup cleanup;
    Text *text = string_builder_enter(args[0], &cleanup);
    if (capacity > (int64_t)text->length)
        text_reserve(text, (size_t)capacity - text->length);
    spin_lock_leave(&cleanup);
    return NIL;
}

METHOD(AbstractStringBuilder, trimToSize, 0, 0)
{
    Cleanup cleanup;
    Text *text = string_builder_enter(args[0], &cleanup);
    Text trimmed = {0};
    text_add_units(&trimmed, text->units, text->length);
    *text = trimmed;
    spin_lock_leave(&cleanup);
    return NIL;
}
