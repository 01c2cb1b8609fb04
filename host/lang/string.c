/* The members of java.lang.String, apart from those that it shares with the string builders. */
#include "host/text/formatter.h"
#include "host/text/locale.h"
#include "vm/collections/array.h"
#include "vm/collections/collection.h"
#include "vm/exec/error.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/regex/matcher.h"
#include "vm/seqs/seq.h"
#include "vm/text/intern_table.h"
#include "vm/text/symbol.h"

typedef struct Slice {
    int32_t start, count;
} Slice;

/* The part of the array args[0] that an optional offset and count choose. */
static Slice array_slice(const Value *args, bool has_range)
{
    int32_t length = AS(Array, args[0])->length;
    Slice slice = {has_range ? as_int(args[1]) : 0, has_range ? as_int(args[2]) : length};
    check_string_range(slice.start, (int64_t)slice.start + slice.count, length);
    return slice;
}

static Value string_from_chars(const Value *args, int argc)
{
    Units units = char_array_units(args[0]);
    if (argc != 1 && argc != 3)
        THROW(IllegalArgumentException, "A range of characters needs both an offset and a count");
    Slice slice = array_slice(args, argc == 3);
    return string_new(units.at + slice.start, (size_t)slice.count);
}

static Value string_from_code_points(const Value *args)
{
    Slice slice = array_slice(args, true);
    SCRATCH_TEXT(text);
    for (int32_t i = 0; i < slice.count; i++)
        text_add_code_point(&text, as_valid_code_point(array_get(args[0], slice.start + i)));
    return text_to_string(&text);
}

CONSTRUCTOR(String, 0, 4)
{
    if (argc == 0)
        return string_new(NULL, 0);
    if (is_array_of(args[0], ELEMENT_BYTE)) {
        Slice slice = array_slice(args, argc >= 3);
        return charset_decode(argc % 2 == 0 ? args[argc - 1] : NIL, args[0], slice.start,
                              slice.count);
    }
    if (is_array_of(args[0], ELEMENT_INT) && argc == 3)
        return string_from_code_points(args);
    if (is_array(args[0]) || argc > 1)
        return string_from_chars(args, argc);
    Units units = char_sequence_units(args[0]);
    return string_new(units.at, (size_t)units.length);
}

STATIC_METHOD(String, valueOf, 1, 3)
{
    if (argc > 1 || is_array_of(args[0], ELEMENT_CHAR))
        return string_from_chars(args, argc);
    return args[0] == NIL ? string_from_c("null") : to_str(args[0]);
}

STATIC_METHOD(String, copyValueOf, 1, 3)
{
    return string_from_chars(args, argc);
}

STATIC_METHOD(String, join, 2, 2)
{
    Value separator = char_sequence_to_string(args[0]);
    SCRATCH_TEXT(text);
    Value first = seq_of(args[1]);
    FOR_SEQ (cell, first) {
        Value item = seq_first(cell);
        if (cell != first)
            text_add_string(&text, separator);
        text_add_value_of(&text, item == NIL ? NIL : char_sequence_to_string(item));
    }
    return text_to_string(&text);
}

static Value format_array(Value locale, Value format, Value arguments)
{
    if (arguments != NIL && !is_array_of(arguments, ELEMENT_OBJECT))
        throw_cast(arguments, "[Ljava.lang.Object;");
    if (arguments == NIL)
        return java_format(locale, format, (Value[]){NIL}, 1);
    return java_format(locale, format, ARRAY_DATA(Value, arguments), AS(Array, arguments)->length);
}

STATIC_METHOD(String, format, 2, 3)
{
    return format_array(argc == 3 ? args[0] : NIL, args[argc - 2], args[argc - 1]);
}

METHOD(String, formatted, 1, 1)
{
    return format_array(NIL, args[0], args[1]);
}

CLASS(CaseInsensitiveComparator, "java.lang.String$CaseInsensitiveComparator",
      "java.util.Comparator java.io.Serializable");

METHOD(CaseInsensitiveComparator, compare, 2, 2)
{
    return fixnum(units_compare_ignoring_case(string_units(args[1]), string_units(args[2])));
}

STATIC_FIELD(String, CASE_INSENSITIVE_ORDER)
{
    return ONCE(NEW_OBJECT(Object, CLS(CaseInsensitiveComparator)));
}

METHOD(String, getBytes, 0, 1)
{
    return charset_encode(argc == 2 ? args[1] : NIL, args[0]);
}

METHOD(String, toCharArray, 0, 0)
{
    return char_array_new(string_units(args[0]));
}

/* The keyword table does the interning. */
METHOD(String, intern, 0, 0)
{
    return string_intern(args[0]);
}

METHOD(String, compareToIgnoreCase, 1, 1)
{
    return fixnum(units_compare_ignoring_case(string_units(args[0]), string_units(args[1])));
}

METHOD(String, equalsIgnoreCase, 1, 1)
{
    return boolean(args[1] != NIL &&
                   units_compare_ignoring_case(string_units(args[0]), string_units(args[1])) == 0);
}

METHOD(String, contentEquals, 1, 1)
{
    return boolean(string_equals(args[0], char_sequence_to_string(args[1])));
}

/* ([ignore-case] offset other other-offset length) */
METHOD(String, regionMatches, 4, 5)
{
    const Value *region = args + argc - 4;
    Units self = string_units(args[0]), other = string_units(region[1]);
    int64_t offset = as_int(region[0]), other_offset = as_int(region[2]);
    int32_t length = as_int(region[3]);
    if (offset < 0 || other_offset < 0 || offset + length > self.length ||
        other_offset + length > other.length)
        return FALSE_VALUE;
    if (length <= 0)
        return TRUE_VALUE;
    Units a = {self.at + offset, length}, b = {other.at + other_offset, length};
    bool ignores_case = argc == 6 && is_truthy(args[1]);
    return boolean((ignores_case ? units_compare_ignoring_case : units_compare)(a, b) == 0);
}

METHOD(String, startsWith, 1, 2)
{
    int32_t offset = argc == 3 ? as_int(args[2]) : 0;
    return boolean(units_occur_at(string_units(args[0]), string_units(args[1]), offset));
}

METHOD(String, endsWith, 1, 1)
{
    Units self = string_units(args[0]), suffix = string_units(args[1]);
    return boolean(units_occur_at(self, suffix, self.length - suffix.length));
}

METHOD(String, contains, 1, 1)
{
    return boolean(units_index_of(string_units(args[0]), char_sequence_units(args[1]), 0) >= 0);
}

METHOD(String, concat, 1, 1)
{
    return string_format("%S%S", args[0], (Value)as_string(args[1]));
}

METHOD(String, repeat, 1, 1)
{
    Units self = string_units(args[0]);
    int32_t count = as_int(args[1]);
    if (count < 0)
        THROW(IllegalArgumentException, "count is negative: %d", count);
    String *result = string_alloc((size_t)self.length * (size_t)count);
    for (int32_t at = 0; at < result->length; at += self.length)
        memcpy(result->units + at, self.at, (size_t)self.length * sizeof(uint16_t));
    return (Value)result;
}

METHOD(String, replace, 2, 2)
{
    if (!is_char(args[1]))
        return string_replace(args[0], char_sequence_units(args[1]), char_sequence_units(args[2]),
                              INT32_MAX);
    uint16_t target = char_value(args[1]), replacement = as_char(args[2]);
    return string_replace(args[0], (Units){&target, 1}, (Units){&replacement, 1}, INT32_MAX);
}

static Matcher *matcher_for(Value string, Value regex)
{
    return matcher_new(pattern_compile(regex, 0), string);
}

METHOD(String, matches, 1, 1)
{
    return boolean(matcher_matches(matcher_for(args[0], args[1])));
}

METHOD(String, replaceAll, 2, 2)
{
    return matcher_replace(matcher_for(args[0], args[1]), expand_replacement, args[2], INT32_MAX);
}

METHOD(String, replaceFirst, 2, 2)
{
    return matcher_replace(matcher_for(args[0], args[1]), expand_replacement, args[2], 1);
}

METHOD(String, split, 1, 2)
{
    Value pattern = pattern_compile(args[1], 0);
    return string_array_new(pattern_split(pattern, args[0], argc == 3 ? as_int(args[2]) : 0));
}

METHOD(String, lines, 0, 0)
{
    ValueList lines =
        pattern_split(ONCE(pattern_compile(string_from_c("\r\n?|\n"), 0)), args[0], -1);
    if (AS(String, lines.items[lines.count - 1])->length == 0)
        lines.count--;
    return item_stream_new(string_array_new(lines));
}

METHOD(String, toUpperCase, 0, 1)
{
    return string_to_upper(args[0], locale_case_language(argc == 2 ? args[1] : NIL));
}

METHOD(String, toLowerCase, 0, 1)
{
    return string_to_lower(args[0], locale_case_language(argc == 2 ? args[1] : NIL));
}

static bool is_control_or_space(uint32_t code_point)
{
    return code_point <= ' ';
}

METHOD(String, trim, 0, 0)
{
    return string_trim(args[0], TRIM_BOTH, is_control_or_space);
}

METHOD(String, strip, 0, 0)
{
    return string_trim(args[0], TRIM_BOTH, is_java_whitespace);
}

METHOD(String, stripLeading, 0, 0)
{
    return string_trim(args[0], TRIM_START, is_java_whitespace);
}

METHOD(String, stripTrailing, 0, 0)
{
    return string_trim(args[0], TRIM_END, is_java_whitespace);
}

METHOD(String, isBlank, 0, 0)
{
    return boolean(units_are_blank(string_units(args[0])));
}
