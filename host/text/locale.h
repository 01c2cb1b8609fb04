/* Locales and charsets, as far as strings need them. */
#ifndef FRAMELET_HOST_TEXT_LOCALE_H
#define FRAMELET_HOST_TEXT_LOCALE_H

#include "vm/value.h"

/* How a locale writes numbers. */
typedef struct NumberMarks {
    uint16_t decimal, grouping;
} NumberMarks;

/* locale is a java.util.Locale, or nil for the default. */
NumberMarks locale_number_marks(Value locale);
/* The same locale, or the default for nil; but nil if that is US English, or ROOT. */
Value locale_unless_us_english(Value locale);
/* Its language if that has case rules of its own, else NULL. */
const char *locale_case_language(Value locale);

/* A charset is a Charset, its name, or nil for UTF-8. bytes is a byte array; the range is valid. */
Value charset_decode(Value charset, Value bytes, int32_t start, int32_t count);
Value charset_encode(Value charset, Value string);

#endif
