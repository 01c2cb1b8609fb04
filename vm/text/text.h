/* Strings, and the buffer that builds them. Text is UTF-16, as on the JVM; C strings are UTF-8. */
#ifndef FRAMELET_VM_TEXT_TEXT_H
#define FRAMELET_VM_TEXT_TEXT_H

#include <stdarg.h>

#include "vm/value.h"

#define BYTE_ORDER_MARK 0xfeff

typedef struct String {
    Object header;
    int32_t length;
    int32_t hash; /* hashCode, or 0 before it is needed */
    uint16_t units[];
} String;

static inline bool is_string(Value v)
{
    return has_class(v, CLS(String));
}

/* For a byte, a unit, a code point or a negative mark of the end. */
static inline bool is_ascii_digit(int32_t c)
{
    return c >= '0' && c <= '9';
}

static inline bool has_prefix(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

/* A string whose units the caller fills in. */
String *string_alloc(size_t length);
Value string_new(const uint16_t *units, size_t length);
/* Malformed bytes become U+FFFD. */
Value string_from_utf8(const char *bytes, size_t size);
Value string_from_c(const char *text);
/* A C string on the collected heap. An unpaired surrogate becomes '?'. size may be NULL.
 * Like as_string, these two refuse any other value. */
char *string_to_utf8(Value string, size_t *size);
char *string_to_c(Value string);
/* The range must be valid. */
Value string_slice(Value string, size_t start, size_t end);
bool string_equals(Value a, Value b);
bool string_equals_c(Value string, const char *ascii);
int string_compare(Value a, Value b);
int32_t string_hash_code(Value string);
/* v must be a String, else ClassCastException or NullPointerException. */
String *as_string(Value v);

static inline Value string_or_nil(Value v)
{
    return v == NIL ? NIL : (Value)as_string(v);
}

/* Any CharSequence, as a string. */
Value char_sequence_to_string(Value v);
/* (str v) */
Value to_str(Value v);

/* A growable buffer on the collected heap. Start with `Text text = {0};`. */
typedef struct Text {
    uint16_t *units;
    size_t length, capacity;
} Text;

void text_add_unit(Text *text, uint16_t unit);
void text_add_code_point(Text *text, uint32_t code_point);
void text_add_units(Text *text, const uint16_t *units, size_t length);
void text_add_c(Text *text, const char *utf8);
void text_add_string(Text *text, Value string);
/* Appends (str v). */
void text_add_str(Text *text, Value v);
Value text_to_string(const Text *text);

/* Appends a message. The directives are %s (C string), %d (int), %ld (int64_t), %c (a UTF-16 unit),
 * %% and, each for a Value: %S as by str, %V as by pr but cut short and running none of the
 * program's code, and %C its class's name ("nil" for nil). */
void text_format(Text *text, const char *format, ...);
void text_vformat(Text *text, const char *format, va_list arguments);
Value string_format(const char *format, ...);

#endif
