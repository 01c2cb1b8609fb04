/* Operations on strings that the builtins and the host classes of text share. */
#ifndef FRAMELET_VM_TEXT_STRINGS_H
#define FRAMELET_VM_TEXT_STRINGS_H

#include "vm/text/text.h"

#define NOT_FOUND (-1)
#define LAST_CODE_POINT 0x10ffff

/* Declares a Text whose first units lie on the C stack, so that a short one allocates nothing. */
#define SCRATCH_TEXT(name)     \
    uint16_t name##_room[128]; \
    Text name = {name##_room, 0, COUNT_OF(name##_room)}

/* A view of units that something else owns. Keep it on the C stack only. */
typedef struct Units {
    const uint16_t *at;
    int32_t length;
} Units;

static inline bool is_high_surrogate(uint32_t unit)
{
    return unit >= 0xd800 && unit <= 0xdbff;
}

static inline bool is_low_surrogate(uint32_t unit)
{
    return unit >= 0xdc00 && unit <= 0xdfff;
}

static inline uint32_t surrogates_join(uint32_t high, uint32_t low)
{
    return 0x10000 + ((high - 0xd800) << 10) + (low - 0xdc00);
}

static inline int code_point_width(uint32_t code_point)
{
    return code_point > 0xffff ? 2 : 1;
}

/* index must be in range. An unpaired surrogate stands for itself. */
static inline uint32_t code_point_at(Units units, int32_t index)
{
    uint32_t unit = units.at[index];
    if (is_high_surrogate(unit) && index + 1 < units.length &&
        is_low_surrogate(units.at[index + 1]))
        return surrogates_join(unit, units.at[index + 1]);
    return unit;
}

/* v must be a String, else ClassCastException or NullPointerException. */
static inline Units string_units(Value v)
{
    const String *string = likely(is_string(v)) ? AS(String, v) : as_string(v);
    return (Units){string->units, string->length};
}

static inline Units text_units(const Text *text)
{
    return (Units){text->units, (int32_t)text->length};
}

/* The present units of a StringBuilder or StringBuffer. */
Units string_builder_units(Value builder);
/* The language of the default locale if it has case rules of its own, else NULL. */
extern const char *default_case_language;
/* The units of any CharSequence. A builder's are not copied. */
Units char_sequence_units(Value v);
int32_t char_sequence_length(Value v);
/* Appends a range of any CharSequence, and reads no more of it than that. */
void text_add_char_sequence(Text *text, Value v, int64_t start, int64_t end);
/* The units of a char array, else ClassCastException. */
Units char_array_units(Value v);
Value char_array_new(Units units);
uint16_t as_char(Value v);
/* A character or an integer, as a code point that may be out of range. */
int32_t as_code_point(Value v);
/* The same, but out of range is an IllegalArgumentException. */
uint32_t as_valid_code_point(Value v);

/* These throw StringIndexOutOfBoundsException. */
void check_string_index(int64_t index, int64_t length);
void check_string_range(int64_t start, int64_t end, int64_t length);

/* Makes room for `extra` more units, and gives where they go. It does not change the length. */
uint16_t *text_reserve(Text *text, size_t extra);
void text_add_integer(Text *text, int64_t n);
void text_add_repeated(Text *text, uint16_t unit, int64_t count);
/* Appends String.valueOf(v): like str, but nil is "null". */
void text_add_value_of(Text *text, Value v);
/* (.toString v) */
Value value_to_string(Value v);
/* The class name that Object.toString shows, which for a function is like "user$price". */
void text_add_class_name_of(Text *text, Value v);

/* from may be out of range. They give NOT_FOUND if there is no match. */
int32_t units_index_of(Units haystack, Units needle, int64_t from);
int32_t units_last_index_of(Units haystack, Units needle, int64_t from);
bool units_occur_at(Units haystack, Units needle, int64_t offset);
int units_compare(Units a, Units b);
int units_compare_ignoring_case(Units a, Units b);
/* Reverses in place, keeping surrogate pairs in order. */
void units_reverse(uint16_t *units, int32_t length);

/* Replaces the first `limit` occurrences of target. */
Value string_replace(Value string, Units target, Units replacement, int32_t limit);
/* language is an ISO 639 code, or NULL for the rules that most languages share. */
Value string_to_upper(Value string, const char *language);
Value string_to_lower(Value string, const char *language);

typedef enum TrimSides { TRIM_START = 1, TRIM_END = 2, TRIM_BOTH = 3 } TrimSides;

Value string_trim(Value string, TrimSides sides, bool (*is_dropped)(uint32_t code_point));
/* Character.isWhitespace */
bool is_java_whitespace(uint32_t code_point);
bool units_are_blank(Units units);

/* A minimal java.util.stream over the items of an array. */
Value item_stream_new(Value array);

#endif
