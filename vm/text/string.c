/* Strings: making them, converting to and from UTF-8, and reading any CharSequence. */
#include <unistr.h>

#include "vm/collections/array.h"
#include "vm/collections/equality.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/member.h"
#include "vm/text/runs.h"
#include "vm/text/strings.h"

String *string_alloc(size_t length)
{
    if (unlikely(length > INT32_MAX))
        THROW(OutOfMemoryError, "Required length exceeds implementation limit");
    size_t size = sizeof(String) + length * sizeof(uint16_t);
    String *string = heap_alloc_bytes(size);
    string->header.cls = CLS(String);
    string->length = (int32_t)length;
    string->hash = 0;
    return string;
}

Value string_new(const uint16_t *units, size_t length)
{
    String *string = string_alloc(length);
    if (length > 0)
        memcpy(string->units, units, length * sizeof(uint16_t));
    return (Value)string;
}

Value string_from_utf8(const char *bytes, size_t size)
{
    const uint8_t *utf8 = (const uint8_t *)bytes;
    if (ascii_bytes_at(utf8, size) == size) {
        String *string = string_alloc(size);
        widen_bytes(string->units, utf8, size);
        return (Value)string;
    }
    SCRATCH_TEXT(text);
    text_reserve(&text, size);
    for (size_t i = 0; i < size;) {
        ucs4_t code_point;
        i += (size_t)u8_mbtouc(&code_point, utf8 + i, size - i);
        text_add_code_point(&text, code_point);
    }
    return text_to_string(&text);
}

Value string_from_c(const char *text)
{
    return string_from_utf8(text, strlen(text));
}

char *string_to_utf8(Value string, size_t *size)
{
    Units units = string_units(string);
    size_t used = ascii_units_at(units.at, (size_t)units.length), bound = used;
    for (int32_t i = (int32_t)used; i < units.length; i++)
        bound += units.at[i] < 0x80 ? 1 : 3;
    uint8_t *bytes = heap_alloc_bytes(bound + 1);
    narrow_units(bytes, units.at, used);
    for (int32_t i = (int32_t)used; i < units.length;) {
        uint32_t code_point = code_point_at(units, i);
        i += code_point_width(code_point);
        int width = u8_uctomb(bytes + used, code_point, 4);
        if (width < 0)
            bytes[used++] = '?';
        else
            used += (size_t)width;
    }
    bytes[used] = '\0';
    if (size != NULL)
        *size = used;
    return (char *)bytes;
}

char *string_to_c(Value string)
{
    return string_to_utf8(string, NULL);
}

Value string_slice(Value string, size_t start, size_t end)
{
    const String *whole = AS(String, string);
    if (end - start == (size_t)whole->length)
        return string;
    return string_new(whole->units + start, end - start);
}

bool string_equals(Value a, Value b)
{
    const String *left = AS(String, a), *right = AS(String, b);
    return a == b ||
           (left->length == right->length &&
            memcmp(left->units, right->units, (size_t)left->length * sizeof(uint16_t)) == 0);
}

bool string_equals_c(Value string, const char *ascii)
{
    const String *text = AS(String, string);
    for (int32_t i = 0; i < text->length; i++)
        if (ascii[i] == '\0' || text->units[i] != (unsigned char)ascii[i])
            return false;
    return ascii[text->length] == '\0';
}

int string_compare(Value a, Value b)
{
    return units_compare(string_units(a), string_units(b));
}

int32_t string_hash_code(Value string)
{
    String *text = AS(String, string);
    int32_t hash = text->hash;
    if (hash == 0) {
        for (int32_t i = 0; i < text->length; i++)
            hash = hash * 31 + text->units[i];
        text->hash = hash;
    }
    return hash;
}

String *as_string(Value v)
{
    if (unlikely(!is_string(v)))
        throw_cast(v, "java.lang.String");
    return AS(String, v);
}

uint16_t as_char(Value v)
{
    if (unlikely(!is_char(v)))
        throw_cast(v, "java.lang.Character");
    return char_value(v);
}

int32_t as_code_point(Value v)
{
    return is_char(v) ? char_value(v) : as_int(v);
}

uint32_t as_valid_code_point(Value v)
{
    int32_t code_point = as_code_point(v);
    if (code_point < 0 || code_point > LAST_CODE_POINT)
        THROW(IllegalArgumentException, "Not a valid Unicode code point: %d", code_point);
    return (uint32_t)code_point;
}

void check_string_index(int64_t index, int64_t length)
{
    if (unlikely(index < 0 || index >= length))
        THROW(StringIndexOutOfBoundsException, "Index %ld out of bounds for length %ld", index,
              length);
}

void check_string_range(int64_t start, int64_t end, int64_t length)
{
    if (unlikely(start < 0 || start > end || end > length))
        THROW(StringIndexOutOfBoundsException, "Range [%ld, %ld) out of bounds for length %ld",
              start, end, length);
}

Units char_array_units(Value v)
{
    if (!is_array_of(v, ELEMENT_CHAR))
        throw_cast(v, "[C");
    return (Units){ARRAY_DATA(uint16_t, v), AS(Array, v)->length};
}

Value char_array_new(Units units)
{
    Value array = array_new(ELEMENT_CHAR, units.length);
    u16_cpy(ARRAY_DATA(uint16_t, array), units.at, (size_t)units.length);
    return array;
}

const char *default_case_language;

static bool is_builder(Value v)
{
    return has_class(v, CLS(StringBuilder)) || has_class(v, CLS(StringBuffer));
}

Value char_sequence_to_string(Value v)
{
    if (likely(is_string(v)))
        return v;
    if (!has_trait(v, TRAIT_CHAR_SEQUENCE))
        throw_cast(v, "java.lang.CharSequence");
    return to_str(v);
}

Units char_sequence_units(Value v)
{
    return is_builder(v) ? string_builder_units(v) : string_units(char_sequence_to_string(v));
}

int32_t char_sequence_length(Value v)
{
    if (is_string(v) || is_builder(v))
        return char_sequence_units(v).length;
    expect(v, CLS(CharSequence));
    return as_int(CALL_METHOD("length", v));
}

void text_add_char_sequence(Text *text, Value v, int64_t start, int64_t end)
{
    if (is_string(v) || is_builder(v)) {
        Units units = char_sequence_units(v);
        check_string_range(start, end, units.length);
        text_add_units(text, units.at + start, (size_t)(end - start));
        return;
    }
    check_string_range(start, end, char_sequence_length(v));
    Value char_at = member_site_new(MEMBER_METHOD, NULL, "charAt");
    for (int64_t i = start; i < end; i++)
        text_add_unit(text, as_char(call2(char_at, v, fixnum(i))));
}

static int64_t string_count(Value self)
{
    return AS(String, self)->length;
}

static Value string_nth(Value self, int64_t index, Value missing)
{
    const String *string = AS(String, self);
    if (missing != NONE && (index < 0 || index >= string->length))
        return missing;
    check_string_index(index, string->length);
    return character(string->units[index]);
}

static bool string_equals_any(Value self, Value other)
{
    return is_string(other) && string_equals(self, other);
}

static int32_t string_hash(Value self)
{
    return hash_int(string_hash_code(self));
}

static void string_add_to(Value self, Text *out)
{
    text_add_string(out, self);
}

INTERFACE(CharSequence, "java.lang.CharSequence", "");
CLASS(String, "java.lang.String",
      "java.io.Serializable java.lang.Comparable java.lang.CharSequence", .count = string_count,
      .nth = string_nth, .equiv = string_equals_any, .equals = string_equals_any,
      .hash = string_hash, .hash_code = string_hash_code, .compare = string_compare,
      .to_string = string_add_to);
