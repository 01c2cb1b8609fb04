/* BigDecimals to and from text and floating-point numbers. */
#include <math.h>
#include <stdlib.h>

#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/numbers/decimal.h"
#include "vm/numbers/digits.h"

/* A number with more zeros than this after the point is shown with an exponent. */
#define MOST_LEADING_ZEROS 5

static void check_finite(double d)
{
    if (!isfinite(d))
        THROW(NumberFormatException, "Infinite or NaN");
}

Decimal decimal_from_double(double d)
{
    check_finite(d);
    Text text = {0};
    text_add_double(&text, d);
    return decimal_parse(text_to_string(&text));
}

Decimal decimal_from_double_exactly(double d)
{
    check_finite(d);
    if (d == 0)
        return decimal_new(big_from_long(0), 0);
    int exponent;
    int64_t mantissa = (int64_t)ldexp(frexp(d, &exponent), 53);
    int zeros = __builtin_ctzl((uint64_t)mantissa);
    Big odd = big_from_long(mantissa >> zeros);
    exponent += zeros - 53;
    if (exponent >= 0)
        return decimal_new(big_shift_left(odd, exponent), 0);
    return decimal_new(big_multiply(odd, big_power(big_from_long(5), -exponent)), -exponent);
}

static int64_t parse_exponent(Value string, int start)
{
    size_t length = (size_t)AS(String, string)->length;
    int64_t exponent;
    if (!parse_long(string_slice(string, (size_t)start, length), 10, &exponent))
        THROW(NumberFormatException, "Not a digit.");
    if (exponent < -(int64_t)UINT32_MAX || exponent > UINT32_MAX)
        THROW(NumberFormatException, "Exponent overflow.");
    return exponent;
}

Decimal decimal_parse(Value string)
{
    const String *text = as_string(string);
    char *digits = heap_alloc_bytes((size_t)text->length + 1), *end = digits;
    int64_t scale = 0;
    bool has_point = false;
    for (int i = 0; i < text->length; i++) {
        uint16_t unit = text->units[i];
        if (is_ascii_digit(unit) || (i == 0 && (unit == '-' || unit == '+'))) {
            *end++ = (char)unit;
            scale += has_point;
        } else if (unit == '.') {
            if (has_point)
                THROW(NumberFormatException,
                      "Character array contains more than one decimal point.");
            has_point = true;
        } else if (unit == 'e' || unit == 'E') {
            scale -= parse_exponent(string, i + 1);
            break;
        } else {
            THROW(NumberFormatException,
                  "Character %c is neither a decimal digit number, decimal point, nor \"e\" "
                  "notation exponential mark.",
                  unit);
        }
    }
    *end = '\0';
    Big unscaled = big_parse(digits, 10);
    if (unscaled == NULL)
        THROW(NumberFormatException, "No digits found.");
    if (scale != (int32_t)scale)
        THROW(NumberFormatException, "Exponent overflow.");
    return decimal_new(unscaled, scale);
}

static const char *c_notation(Decimal d)
{
    return string_to_c(string_format("%se%ld", big_to_c(d->unscaled, 10), -(int64_t)d->scale));
}

double decimal_to_double(Decimal d)
{
    /* With both operands exact, the division rounds correctly. */
    if (big_bit_length(d->unscaled) <= 53 && d->scale >= 0 && d->scale <= 18)
        return big_to_double(d->unscaled) / big_to_double(big_power_of_ten(d->scale));
    return strtod(c_notation(d), NULL);
}

float decimal_to_float(Decimal d)
{
    return strtof(c_notation(d), NULL);
}

/* Appends the sign, and gives the digits. */
static const char *add_sign(Text *out, Decimal d)
{
    const char *digits = big_to_c(d->unscaled, 10);
    if (*digits != '-')
        return digits;
    text_add_unit(out, '-');
    return digits + 1;
}

void text_add_plain_decimal(Text *out, Decimal d)
{
    const char *digits = add_sign(out, d);
    bool is_whole_zero = big_sign(d->unscaled) == 0 && d->scale < 0;
    text_add_pointed_digits(out, digits, (int64_t)strlen(digits) - (is_whole_zero ? 0 : d->scale));
}

/* An exponent, where one is needed, is a multiple of step. */
static void add_with_exponent_step(Text *out, Decimal d, int step)
{
    const char *digits = add_sign(out, d);
    int64_t point = (int64_t)strlen(digits) - d->scale;
    if (d->scale >= 0 && point >= -MOST_LEADING_ZEROS) {
        text_add_pointed_digits(out, digits, point);
        return;
    }
    int64_t spare = ((point - 1) % step + step) % step;
    int64_t exponent = point - 1 - spare;
    if (big_sign(d->unscaled) == 0 && spare > 0)
        exponent += step;
    text_add_pointed_digits(out, digits, point - exponent);
    if (exponent != 0)
        text_format(out, exponent > 0 ? "E+%ld" : "E%ld", exponent);
}

void text_add_decimal(Text *out, Decimal d)
{
    add_with_exponent_step(out, d, 1);
}

void text_add_engineering_decimal(Text *out, Decimal d)
{
    add_with_exponent_step(out, d, 3);
}
