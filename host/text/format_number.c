/* The numeric conversions of format strings.
 *
 * Java rounds the digits that a double prints as, half up, and not its binary value. So this works
 * on digits, which serves BigDecimal too. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "host/text/formatter.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/member.h"

#define DEFAULT_PRECISION 6
#define HEX_FRACTION_DIGITS 13

/* The magnitude 0.DIGITS times ten to the power `point`. Zero has no digits. */
typedef struct Digits {
    char *digits; /* the first is not 0 */
    int64_t count, point;
} Digits;

static char digit_at(const Digits *number, int64_t index)
{
    return index >= 0 && index < number->count ? number->digits[index] : '0';
}

/* text is like 12, 0.012 or 1.2E-7. */
static Digits parse_digits(const char *text)
{
    Digits number = {.digits = heap_alloc_bytes(strlen(text) + 1)};
    bool is_past_point = false;
    for (; *text != '\0' && *text != 'E'; text++) {
        if (*text == '.') {
            is_past_point = true;
        } else if (*text == '0' && number.count == 0) {
            number.point -= is_past_point;
        } else {
            number.digits[number.count++] = *text;
            number.point += !is_past_point;
        }
    }
    if (*text == 'E')
        number.point += strtoll(text + 1, NULL, 10);
    if (number.count == 0)
        number.point = 1;
    return number;
}

static void round_half_up(Digits *number, int64_t kept)
{
    if (kept >= number->count)
        return;
    bool carries = digit_at(number, kept) >= '5';
    number->count = kept > 0 ? kept : 0;
    if (!carries)
        return;
    while (number->count > 0 && number->digits[number->count - 1] == '9')
        number->count--;
    if (number->count > 0) {
        number->digits[number->count - 1]++;
    } else {
        number->digits[number->count++] = '1';
        number->point++;
    }
}

static void add_whole_part(Text *out, const Specifier *specifier, const Digits *number)
{
    if (number->point <= 0)
        text_add_unit(out, '0');
    for (int64_t i = 0; i < number->point; i++) {
        if (i > 0 && (number->point - i) % 3 == 0 && has_flag(specifier, ','))
            text_add_unit(out, locale_number_marks(specifier->locale).grouping);
        text_add_unit(out, (uint16_t)digit_at(number, i));
    }
}

static void add_fixed(Text *out, const Specifier *specifier, Digits number, int64_t places)
{
    round_half_up(&number, number.point + places);
    add_whole_part(out, specifier, &number);
    if (places > 0 || has_flag(specifier, '#'))
        text_add_unit(out, locale_number_marks(specifier->locale).decimal);
    for (int64_t i = 0; i < places; i++)
        text_add_unit(out, (uint16_t)digit_at(&number, number.point + i));
}

static void add_scientific(Text *out, const Specifier *specifier, Digits number, int64_t places)
{
    round_half_up(&number, places + 1);
    char exponent[32];
    snprintf(exponent, sizeof exponent, "e%+03" PRId64, number.point - 1);
    number.point = 1;
    add_fixed(out, specifier, number, places);
    text_add_c(out, exponent);
}

static void add_general(Text *out, const Specifier *specifier, Digits number, int64_t precision)
{
    precision = precision > 0 ? precision : 1;
    round_half_up(&number, precision);
    if (number.point >= -3 && number.point <= precision)
        add_fixed(out, specifier, number, precision - number.point);
    else
        add_scientific(out, specifier, number, precision - 1);
}

/* C's %a, but with a fraction always and no plus in the exponent. It leaves out the 0x. */
static void add_hexadecimal(Text *out, double magnitude, int precision)
{
    char text[64];
    int places = precision == 0 ? 1 : precision;
    snprintf(text, sizeof text, "%.*a", places < HEX_FRACTION_DIGITS ? places : HEX_FRACTION_DIGITS,
             magnitude);
    char *exponent = strchr(text, 'p');
    *exponent++ = '\0';
    text_add_c(out, text + 2);
    if (strchr(text, '.') == NULL)
        text_add_c(out, ".0");
    text_add_repeated(out, '0', (int64_t)places - HEX_FRACTION_DIGITS);
    text_format(out, "p%s", exponent + (*exponent == '+'));
}

static void add_signed(Text *out, const Specifier *specifier, bool is_negative, const char *prefix,
                       const Text *magnitude, bool pads_with_zeros)
{
    bool has_parentheses = is_negative && has_flag(specifier, '(');
    if (is_negative)
        text_add_unit(out, has_parentheses ? '(' : '-');
    else if (has_flag(specifier, '+') || has_flag(specifier, ' '))
        text_add_unit(out, has_flag(specifier, '+') ? '+' : ' ');
    text_add_c(out, prefix);
    if (pads_with_zeros)
        text_add_repeated(out, '0',
                          specifier->width -
                              (int64_t)(out->length + magnitude->length + has_parentheses));
    text_add_units(out, magnitude->units, magnitude->length);
    if (has_parentheses)
        text_add_unit(out, ')');
}

/* In octal and hex, a negative number of fixed size shows its two's complement. */
static const char *unsigned_digits(const Specifier *specifier, Value number)
{
    forbid_flags(specifier, "( +");
    uint64_t bits = (uint64_t)as_long(number);
    if (is_immediate(number, IMMEDIATE_BYTE))
        bits = (uint8_t)bits;
    else if (is_immediate(number, IMMEDIATE_SHORT))
        bits = (uint16_t)bits;
    else if (is_immediate(number, IMMEDIATE_INTEGER))
        bits = (uint32_t)bits;
    char digits[32];
    snprintf(digits, sizeof digits, specifier->conversion == 'o' ? "%" PRIo64 : "%" PRIx64, bits);
    return heap_strdup(digits);
}

static const char *integer_digits(const Specifier *specifier, Value number)
{
    if (!is_fixed_integer(number) && !has_class(number, CLS(BigInteger)))
        throw_wrong_argument(specifier, number);
    if (specifier->conversion == 'd')
        return string_to_c(to_str(number));
    if (is_fixed_integer(number))
        return unsigned_digits(specifier, number);
    return string_to_c(
        CALL_METHOD("toString", number, fixnum(specifier->conversion == 'o' ? 8 : 16)));
}

void format_integer(Text *out, const Specifier *specifier, Value argument)
{
    if (is_fixnum(argument) && specifier->conversion == 'd' && specifier->flags[0] == '\0') {
        text_add_integer(out, fixnum_value(argument));
        return;
    }
    const char *digits = integer_digits(specifier, argument);
    bool is_negative = digits[0] == '-';
    SCRATCH_TEXT(magnitude);
    if (has_flag(specifier, ',')) {
        Digits number = parse_digits(digits + is_negative);
        add_whole_part(&magnitude, specifier, &number);
    } else {
        text_add_c(&magnitude, digits + is_negative);
    }
    const char *prefix = !has_flag(specifier, '#') ? "" : specifier->conversion == 'o' ? "0" : "0x";
    add_signed(out, specifier, is_negative, prefix, &magnitude, has_flag(specifier, '0'));
}

static void add_magnitude(Text *out, const Specifier *specifier, Digits number)
{
    int precision = specifier->precision == UNSPECIFIED ? DEFAULT_PRECISION : specifier->precision;
    if (specifier->conversion == 'f')
        add_fixed(out, specifier, number, precision);
    else if (specifier->conversion == 'e')
        add_scientific(out, specifier, number, precision);
    else
        add_general(out, specifier, number, precision);
}

void format_decimal(Text *out, const Specifier *specifier, Value argument)
{
    bool is_hexadecimal = specifier->conversion == 'a';
    if (is_floating(argument))
        argument = double_new(as_double(argument));
    else if (is_hexadecimal || !has_class(argument, CLS(BigDecimal)))
        throw_wrong_argument(specifier, argument);
    const char *text = string_to_c(to_str(argument));
    bool is_negative = text[0] == '-';
    text += is_negative;
    SCRATCH_TEXT(magnitude);
    if (strcmp(text, "NaN") == 0) {
        text_add_c(out, text);
    } else if (strcmp(text, "Infinity") == 0) {
        text_add_c(&magnitude, text);
        add_signed(out, specifier, is_negative, "", &magnitude, false);
    } else {
        if (is_hexadecimal)
            add_hexadecimal(&magnitude, fabs(as_double(argument)), specifier->precision);
        else
            add_magnitude(&magnitude, specifier, parse_digits(text));
        add_signed(out, specifier, is_negative, is_hexadecimal ? "0x" : "", &magnitude,
                   has_flag(specifier, '0'));
    }
}
