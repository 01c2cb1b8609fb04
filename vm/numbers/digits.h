/* Longs, doubles and floats to and from text, as Java writes and reads them.
 *
 * For big integers in any radix see big_to_c. To show a double with a fixed number of places as
 * `format` does, take decimal_from_double, decimal_with_scale and text_add_plain_decimal. */
#ifndef FRAMELET_VM_NUMBERS_DIGITS_H
#define FRAMELET_VM_NUMBERS_DIGITS_H

#include "vm/text/text.h"

/* The magnitude 0.DIGITS times ten to the power of point. */
typedef struct Digits {
    char digits[24]; /* with no trailing zero, unless it is just "0" */
    int point;
} Digits;

/* The fewest digits that read back as the same number, which must be finite. */
Digits digits_of_double(double d);
Digits digits_of_float(float f);

/* Appends digits with a decimal point after the first `point` of them, adding zeros at either end
 * to reach it. A point with nothing after it is left out. */
void text_add_pointed_digits(Text *out, const char *digits, int64_t point);
void text_add_long(Text *out, int64_t n, int radix);
void text_add_unsigned(Text *out, uint64_t n, int radix);
void text_add_double(Text *out, double d);
void text_add_float(Text *out, float f);
/* As Double.toHexString does. */
void text_add_hex_double(Text *out, double d);

/* These take the whole of a string, and return false if it is no such number. */
bool parse_long(Value string, int radix, int64_t *result);
bool parse_unsigned(Value string, int radix, uint64_t *result);
bool parse_double(Value string, double *result);
bool parse_float(Value string, float *result);

#endif
