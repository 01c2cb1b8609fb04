/* The methods that read text, which String and the string builders have in common, and the default
 * methods of java.lang.CharSequence. */
#include "vm/collections/array.h"
#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/numbers/tower.h"
#include "vm/object/builtin.h"
#include "vm/object/class_loading.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"
#include "vm/text/strings.h"

/* The body sees the receiver's units as `self`. */
#define READING_METHOD(name, min, max)                                 \
    static Value read_##name(Units self, const Value *args, int argc); \
    METHOD(String, name, min, max)                                     \
    {                                                                  \
        return read_##name(string_units(args[0]), args, argc);         \
    }                                                                  \
    METHOD(AbstractStringBuilder, name, min, max)                      \
    {                                                                  \
        return read_##name(char_sequence_units(args[0]), args, argc);  \
    }                                                                  \
    static Value read_##name(Units self, UNUSED const Value *args, UNUSED int argc)

READING_METHOD(length, 0, 0)
{
    return fixnum(self.length);
}

READING_METHOD(charAt, 1, 1)
{
    int64_t index = as_long(args[1]);
    check_string_index(index, self.length);
    return character(self.at[index]);
}

READING_METHOD(substring, 1, 2)
{
    int32_t start = as_int(args[1]), end = argc == 3 ? as_int(args[2]) : self.length;
    check_string_range(start, end, self.length);
    return string_new(self.at + start, (size_t)(end - start));
}

READING_METHOD(subSequence, 2, 2)
{
    return read_substring(self, args, argc);
}

READING_METHOD(getChars, 4, 4)
{
    int32_t start = as_int(args[1]), end = as_int(args[2]), offset = as_int(args[4]);
    check_string_range(start, end, self.length);
    check_string_range(offset, (int64_t)offset + end - start, char_array_units(args[3]).length);
    for (int32_t i = start; i < end; i++)
        ARRAY_DATA(uint16_t, args[3])[offset + i - start] = self.at[i];
    return NIL;
}

/* What indexOf looks for: a string, a character or a code point. */
static Units needle_of(Value v, Text *room)
{
    if (!is_char(v) && !is_number(v))
        return string_units(v);
    text_add_code_point(room, (uint32_t)as_code_point(v));
    return text_units(room);
}

static bool is_impossible_code_point(Value v)
{
    return is_number(v) && (uint32_t)as_int(v) > LAST_CODE_POINT;
}

READING_METHOD(indexOf, 1, 3)
{
    int32_t from = argc > 2 ? as_int(args[2]) : 0;
    if (argc == 4) {
        int32_t end = as_int(args[3]);
        check_string_range(from, end, self.length);
        self.length = end;
    }
    if (is_impossible_code_point(args[1]))
        return fixnum(NOT_FOUND);
    SCRATCH_TEXT(room);
    return fixnum(units_index_of(self, needle_of(args[1], &room), from));
}

READING_METHOD(lastIndexOf, 1, 2)
{
    if (is_impossible_code_point(args[1]))
        return fixnum(NOT_FOUND);
    SCRATCH_TEXT(room);
    int32_t from = argc == 3 ? as_int(args[2]) : self.length;
    return fixnum(units_last_index_of(self, needle_of(args[1], &room), from));
}

READING_METHOD(codePointAt, 1, 1)
{
    int32_t index = as_int(args[1]);
    check_string_index(index, self.length);
    return integer_new(code_point_at(self, index));
}

static uint32_t code_point_before(Units units, int32_t index)
{
    uint32_t pair = index >= 2 ? code_point_at(units, index - 2) : 0;
    return code_point_width(pair) == 2 ? pair : units.at[index - 1];
}

READING_METHOD(codePointBefore, 1, 1)
{
    int32_t index = as_int(args[1]);
    check_string_index((int64_t)index - 1, self.length);
    return fixnum(code_point_before(self, index));
}

READING_METHOD(codePointCount, 2, 2)
{
    int32_t start = as_int(args[1]), end = as_int(args[2]), count = 0;
    check_string_range(start, end, self.length);
    self.length = end;
    for (int32_t i = start; i < end; i += code_point_width(code_point_at(self, i)))
        count++;
    return fixnum(count);
}

READING_METHOD(offsetByCodePoints, 2, 2)
{
    int32_t index = as_int(args[1]), steps = as_int(args[2]);
    check_string_range(index, self.length, self.length);
    for (; steps > 0 && index < self.length; steps--)
        index += code_point_width(code_point_at(self, index));
    for (; steps < 0 && index > 0; steps++)
        index -= code_point_width(code_point_before(self, index));
    if (steps != 0)
        THROW(IndexOutOfBoundsException, "The text has too few code points");
    return fixnum(index);
}

METHOD(CharSequence, isEmpty, 0, 0)
{
    return boolean(char_sequence_length(args[0]) == 0);
}

STATIC_METHOD(CharSequence, compare, 2, 2)
{
    return fixnum(units_compare(char_sequence_units(args[0]), char_sequence_units(args[1])));
}

Value item_stream_new(Value array)
{
    return call_host_static(CLS(Arrays), "stream", &array, 1);
}

METHOD(CharSequence, chars, 0, 0)
{
    Units units = char_sequence_units(args[0]);
    Value array = array_new(ELEMENT_INT, units.length);
    for (int32_t i = 0; i < units.length; i++)
        ARRAY_DATA(int32_t, array)[i] = units.at[i];
    return item_stream_new(array);
}

METHOD(CharSequence, codePoints, 0, 0)
{
    Units units = string_units(char_sequence_to_string(args[0]));
    Value range[] = {NIL, fixnum(0), fixnum(units.length)};
    Value array = array_new(ELEMENT_INT, fixnum_value(read_codePointCount(units, range, 3)));
    for (int32_t i = 0, count = 0; i < units.length; count++) {
        uint32_t code_point = code_point_at(units, i);
        ARRAY_DATA(uint32_t, array)[count] = code_point;
        i += code_point_width(code_point);
    }
    return item_stream_new(array);
}
