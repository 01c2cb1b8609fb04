/* Text: the growable buffer in which all strings are built, and the messages made with it. */
#include <unistr.h>

#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/print/print.h"
#include "vm/text/strings.h"

#define FIRST_CAPACITY 32
/* How much of a value a message shows. */
#define BRIEF_ITEMS 10
#define BRIEF_DEPTH 4
#define BRIEF_UNITS 200

static NOINLINE void text_grow(Text *text, size_t extra)
{
    if (extra > INT32_MAX || text->length + extra > INT32_MAX)
        THROW(OutOfMemoryError, "Required length exceeds implementation limit");
    size_t capacity = text->capacity < FIRST_CAPACITY ? FIRST_CAPACITY : text->capacity * 2;
    if (capacity < text->length + extra || capacity > INT32_MAX)
        capacity = text->length + extra;
    uint16_t *units = heap_alloc_bytes(capacity * sizeof(uint16_t));
    if (text->length > 0)
        memcpy(units, text->units, text->length * sizeof(uint16_t));
    text->units = units;
    text->capacity = capacity;
}

uint16_t *text_reserve(Text *text, size_t extra)
{
    if (unlikely(extra > text->capacity - text->length))
        text_grow(text, extra);
    return text->units + text->length;
}

void text_add_unit(Text *text, uint16_t unit)
{
    *text_reserve(text, 1) = unit;
    text->length++;
}

void text_add_code_point(Text *text, uint32_t code_point)
{
    if (code_point > 0xffff) {
        text_add_unit(text, (uint16_t)(0xd800 + ((code_point - 0x10000) >> 10)));
        code_point = 0xdc00 + (code_point & 0x3ff);
    }
    text_add_unit(text, (uint16_t)code_point);
}

void text_add_units(Text *text, const uint16_t *units, size_t length)
{
    if (length == 0)
        return;
    memcpy(text_reserve(text, length), units, length * sizeof(uint16_t));
    text->length += length;
}

void text_add_repeated(Text *text, uint16_t unit, int64_t count)
{
    if (count <= 0)
        return;
    u16_set(text_reserve(text, (size_t)count), unit, (size_t)count);
    text->length += (size_t)count;
}

void text_add_c(Text *text, const char *utf8)
{
    for (; *utf8 != '\0' && (unsigned char)*utf8 < 0x80; utf8++)
        text_add_unit(text, (uint16_t)*utf8);
    if (*utf8 != '\0')
        text_add_string(text, string_from_c(utf8));
}

void text_add_string(Text *text, Value string)
{
    Units units = string_units(string);
    text_add_units(text, units.at, (size_t)units.length);
}

static int digit_count(uint64_t n)
{
    int count = 1;
    for (; n >= 10000; n /= 10000)
        count += 4;
    return count + (n >= 10) + (n >= 100) + (n >= 1000);
}

void text_add_integer(Text *text, int64_t n)
{
    uint64_t magnitude = n < 0 ? -(uint64_t)n : (uint64_t)n;
    size_t length = (size_t)digit_count(magnitude) + (n < 0);
    uint16_t *start = text_reserve(text, length), *at = start + length;
    text->length += length;
    *start = '-';
    for (; magnitude >= 100; magnitude /= 100) {
        unsigned pair = magnitude % 100;
        *--at = (uint16_t)('0' + pair % 10);
        *--at = (uint16_t)('0' + pair / 10);
    }
    *--at = (uint16_t)('0' + (unsigned)magnitude % 10);
    if (magnitude >= 10)
        *--at = (uint16_t)('0' + (unsigned)magnitude / 10);
}

Value text_to_string(const Text *text)
{
    return string_new(text->units, text->length);
}

static void add_brief(Text *text, Value v)
{
    PrintOptions options = {
        .readably = true, .length = BRIEF_ITEMS, .level = BRIEF_DEPTH, .is_inert = true};
    size_t limit = text->length + BRIEF_UNITS;
    print_to_text(text, v, &options);
    if (text->length > limit) {
        text->length = is_high_surrogate(text->units[limit - 1]) ? limit - 1 : limit;
        text_add_c(text, "...");
    }
}

/* Appends the directive whose letter is at `directive`, and gives its last character. */
static const char *add_directive(Text *text, const char *directive, va_list *arguments)
{
    switch (*directive) {
    case 's':
        text_add_c(text, va_arg(*arguments, const char *));
        break;
    case 'd':
        text_add_integer(text, va_arg(*arguments, int));
        break;
    case 'l':
        text_add_integer(text, va_arg(*arguments, int64_t));
        return directive + 1;
    case 'c':
        text_add_unit(text, (uint16_t)va_arg(*arguments, int));
        break;
    case 'S':
        text_add_str(text, va_arg(*arguments, Value));
        break;
    case 'V':
        add_brief(text, va_arg(*arguments, Value));
        break;
    case 'C': {
        Value v = va_arg(*arguments, Value);
        text_add_class_name_of(text, v);
        break;
    }
    case '%':
        text_add_unit(text, '%');
        break;
    default:
        panic("unknown directive in a message: %%%s", directive);
    }
    return directive;
}

void text_vformat(Text *text, const char *format, va_list arguments)
{
    va_list remaining;
    va_copy(remaining, arguments);
    while (*format != '\0') {
        if (*format == '%') {
            format = add_directive(text, format + 1, &remaining) + 1;
        } else {
            ucs4_t code_point;
            format += u8_mbtouc(&code_point, (const uint8_t *)format, strnlen(format, 4));
            text_add_code_point(text, code_point);
        }
    }
    va_end(remaining);
}

void text_format(Text *text, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_vformat(text, format, arguments);
    va_end(arguments);
}

Value string_format(const char *format, ...)
{
    SCRATCH_TEXT(text);
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&text, format, arguments);
    va_end(arguments);
    return text_to_string(&text);
}
