/* Searching, comparing, replacing, trimming and changing the case of strings. */
#include <stdlib.h>
#include <unicase.h>
#include <unictype.h>
#include <unistr.h>

#include "vm/exec/error.h"
#include "vm/text/runs.h"
#include "vm/text/strings.h"

bool units_occur_at(Units haystack, Units needle, int64_t offset)
{
    if (offset < 0 || offset > haystack.length - needle.length)
        return false;
    return needle.length == 0 ||
           memcmp(haystack.at + offset, needle.at, (size_t)needle.length * sizeof(uint16_t)) == 0;
}

int32_t units_index_of(Units haystack, Units needle, int64_t from)
{
    if (from < 0)
        from = 0;
    if (needle.length == 0)
        return from < haystack.length ? (int32_t)from : haystack.length;
    int64_t limit = haystack.length - needle.length + 1;
    for (int64_t i = from; i < limit; i++) {
        i += (int64_t)find_unit(haystack.at + i, (size_t)(limit - i), needle.at[0]);
        if (i < limit && (needle.length == 1 || units_occur_at(haystack, needle, i)))
            return (int32_t)i;
    }
    return NOT_FOUND;
}

int32_t units_last_index_of(Units haystack, Units needle, int64_t from)
{
    int64_t last = haystack.length - needle.length;
    for (int64_t i = from < last ? from : last; i >= 0; i--)
        if (units_occur_at(haystack, needle, i))
            return (int32_t)i;
    return NOT_FOUND;
}

int units_compare(Units a, Units b)
{
    int32_t shared = a.length < b.length ? a.length : b.length;
    for (int32_t i = 0; i < shared; i++)
        if (a.at[i] != b.at[i])
            return a.at[i] - b.at[i];
    return a.length - b.length;
}

static int folded_code_point(uint32_t code_point)
{
    return (int)uc_tolower(uc_toupper(code_point));
}

int units_compare_ignoring_case(Units a, Units b)
{
    for (int32_t i = 0; i < a.length && i < b.length;) {
        uint32_t code_point = code_point_at(a, i);
        int difference = folded_code_point(code_point) - folded_code_point(code_point_at(b, i));
        if (difference != 0)
            return difference;
        i += code_point_width(code_point);
    }
    return a.length - b.length;
}

static void swap_units(uint16_t *a, uint16_t *b)
{
    uint16_t kept = *a;
    *a = *b;
    *b = kept;
}

void units_reverse(uint16_t *units, int32_t length)
{
    for (int32_t i = 0; i < length / 2; i++)
        swap_units(&units[i], &units[length - 1 - i]);
    for (int32_t i = 0; i + 1 < length; i++) {
        if (is_low_surrogate(units[i]) && is_high_surrogate(units[i + 1])) {
            swap_units(&units[i], &units[i + 1]);
            i++;
        }
    }
}

Value string_replace(Value string, Units target, Units replacement, int32_t limit)
{
    Units whole = string_units(string);
    SCRATCH_TEXT(text);
    int32_t copied = 0, replaced = 0;
    for (int64_t from = 0; replaced < limit && from <= whole.length; replaced++) {
        int32_t found = units_index_of(whole, target, from);
        if (found == NOT_FOUND)
            break;
        text_add_units(&text, whole.at + copied, (size_t)(found - copied));
        text_add_units(&text, replacement.at, (size_t)replacement.length);
        copied = found + target.length;
        from = target.length == 0 ? (int64_t)copied + 1 : copied;
    }
    if (replaced == 0)
        return string;
    text_add_units(&text, whole.at + copied, (size_t)(whole.length - copied));
    return text_to_string(&text);
}

bool is_java_whitespace(uint32_t code_point)
{
    if (code_point < 0x80)
        return (code_point >= '\t' && code_point <= '\r') ||
               (code_point >= 0x1c && code_point <= ' ');
    bool is_non_breaking = code_point == 0xa0 || code_point == 0x2007 || code_point == 0x202f;
    return !is_non_breaking && uc_is_general_category_withtable(code_point, UC_CATEGORY_MASK_Z);
}

bool units_are_blank(Units units)
{
    for (int32_t i = 0; i < units.length; i++)
        if (!is_java_whitespace(units.at[i]))
            return false;
    return true;
}

Value string_trim(Value string, TrimSides sides, bool (*is_dropped)(uint32_t code_point))
{
    Units units = string_units(string);
    int32_t start = 0, end = units.length;
    while ((sides & TRIM_START) && start < end && is_dropped(units.at[start]))
        start++;
    while ((sides & TRIM_END) && start < end && is_dropped(units.at[end - 1]))
        end--;
    return string_slice(string, (size_t)start, (size_t)end);
}

typedef struct CaseMapping {
    uint16_t first_letter; /* of the ASCII letters that change */
    uint16_t *(*convert)(const uint16_t *units, size_t length, const char *language, uninorm_t form,
                         uint16_t *result, size_t *result_length);
} CaseMapping;

static Value map_ascii_case(Units units, uint16_t first_letter)
{
    String *result = string_alloc((size_t)units.length);
    for (int32_t i = 0; i < units.length; i++) {
        bool changes = units.at[i] >= first_letter && units.at[i] < first_letter + 26;
        result->units[i] = changes ? units.at[i] ^ ('a' - 'A') : units.at[i];
    }
    return (Value)result;
}

static void add_mapped_case(Text *text, const uint16_t *units, size_t length, CaseMapping mapping,
                            const char *language)
{
    /* No character maps to more than three, so the library never allocates. */
    size_t mapped = 3 * length + 1;
    uint16_t *room = text_reserve(text, mapped);
    if (mapping.convert(units, length, language, NULL, room, &mapped) != room)
        THROW(OutOfMemoryError, "Cannot change the case of a string");
    text->length += mapped;
}

static Value map_case(Value string, CaseMapping mapping, const char *language)
{
    Units units = string_units(string);
    if (language == NULL && ascii_units_at(units.at, (size_t)units.length) == (size_t)units.length)
        return map_ascii_case(units, mapping.first_letter);
    SCRATCH_TEXT(text);
    const uint16_t *at = units.at, *end = at + units.length;
    /* The library would turn an unpaired surrogate into U+FFFD, so those go round it. */
    for (const uint16_t *unpaired; (unpaired = u16_check(at, (size_t)(end - at))) != NULL;) {
        add_mapped_case(&text, at, (size_t)(unpaired - at), mapping, language);
        text_add_unit(&text, *unpaired);
        at = unpaired + 1;
    }
    add_mapped_case(&text, at, (size_t)(end - at), mapping, language);
    return text_to_string(&text);
}

Value string_to_upper(Value string, const char *language)
{
    return map_case(string, (CaseMapping){'a', u16_toupper}, language);
}

Value string_to_lower(Value string, const char *language)
{
    return map_case(string, (CaseMapping){'A', u16_tolower}, language);
}
