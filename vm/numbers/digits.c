/* Longs, doubles and floats to and from text: see digits.h. */
#include "vm/numbers/digits.h"
#include "vm/text/strings.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unictype.h>

/* The magnitude whole times ten to the power of exponent. */
typedef struct Candidate {
    uint64_t whole;
    int exponent;
} Candidate;

/* Writes n so that it ends just before end, and gives its start. */
static inline char *write_backwards(char *end, uint64_t n, unsigned radix)
{
    *--end = '\0';
    do {
        *--end = "0123456789abcdefghijklmnopqrstuvwxyz"[n % radix];
        n /= radix;
    } while (n != 0);
    return end;
}

static Digits digits_of_candidate(Candidate candidate)
{
    for (; candidate.whole != 0 && candidate.whole % 10 == 0; candidate.whole /= 10)
        candidate.exponent++;
    Digits result;
    size_t length = 1;
    for (uint64_t rest = candidate.whole; rest >= 10; rest /= 10)
        length++;
    write_backwards(result.digits + length + 1, candidate.whole, 10);
    result.point = (int)length + candidate.exponent;
    return result;
}

static Candidate nearest_candidate(double magnitude, int digit_count)
{
    char text[40];
    snprintf(text, sizeof text, "%.*e", digit_count - 1, magnitude);
    text[1] = text[0]; /* over the point, which leaves the digits together */
    char *mark;
    uint64_t whole = strtoull(text + 1, &mark, 10);
    return (Candidate){whole, (int)strtol(mark + 1, NULL, 10) - (digit_count - 1)};
}

static bool reads_back(Candidate candidate, double magnitude, bool is_float)
{
    char text[40];
    snprintf(text, sizeof text, "%" PRIu64 "e%d", candidate.whole, candidate.exponent);
    return (is_float ? strtof(text, NULL) : strtod(text, NULL)) == magnitude;
}

/* Tries ever more digits, from digit_count up. */
static Digits search_digits(double magnitude, int digit_count, bool is_float)
{
    int exponent;
    bool is_power_of_two = frexp(magnitude, &exponent) == 0.5;
    for (;; digit_count++) {
        Candidate candidate = nearest_candidate(magnitude, digit_count);
        if (reads_back(candidate, magnitude, is_float))
            return digits_of_candidate(candidate);
        /* The gap above a power of two is twice that below, so the farther side may still fit. */
        candidate.whole++;
        if (is_power_of_two && reads_back(candidate, magnitude, is_float))
            return digits_of_candidate(candidate);
    }
}

typedef unsigned __int128 Wide;

/* What search_digits finds, by exact arithmetic, which 128 bits allow for magnitudes from 1e-14 to
 * 1e15. Gives false outside that range, and for a power of two, whose gaps differ. */
static bool find_digits_exactly(double magnitude, Candidate *found)
{
    int exponent;
    double fraction = frexp(magnitude, &exponent);
    if (magnitude < 1e-14 || magnitude >= 1e15 || fraction == 0.5)
        return false;
    uint64_t significand = (uint64_t)(fraction * 0x1p53);
    /* The magnitude times ten to the power of `places` is scaled / 2^shift, and has 17 digits
     * before the point. The first guess gives it 17 or 16. */
    int places = 16 - (int)floor(exponent * 0.30102999566398120);
    Wide half_gap = 1;
    for (int i = 0; i < places; i++)
        half_gap *= 5;
    int shift = 54 - exponent - places;
    if ((2 * significand * half_gap) >> shift < (Wide)1e16) {
        half_gap *= 5;
        places++;
        shift--;
    }
    Wide scaled = 2 * significand * half_gap;
    for (uint64_t unit = 100;; unit /= 10) {
        uint64_t whole = (uint64_t)(scaled >> shift) / unit;
        Wide step = (Wide)unit << shift, error = scaled - whole * step;
        if (2 * error > step || (2 * error == step && whole % 2 != 0)) {
            whole++;
            error = step - error;
        }
        /* A tie reads back as the even double. */
        if (unit == 1 || error < half_gap || (error == half_gap && significand % 2 == 0)) {
            *found = (Candidate){whole * unit, -places};
            return true;
        }
    }
}

Digits digits_of_double(double d)
{
    double magnitude = fabs(d), power = 1;
    /* Most doubles that get printed are short decimals, which exact arithmetic can confirm. */
    for (int places = 0; places <= DBL_DIG && magnitude * power < 1e15; places++, power *= 10) {
        uint64_t whole = (uint64_t)(int64_t)(magnitude * power + 0.5);
        if ((double)whole / power == magnitude)
            return digits_of_candidate((Candidate){whole, -places});
    }
    Candidate candidate;
    if (find_digits_exactly(magnitude, &candidate))
        return digits_of_candidate(candidate);
    return search_digits(magnitude, magnitude < DBL_MIN ? 2 : DBL_DIG, false);
}

Digits digits_of_float(float f)
{
    float magnitude = fabsf(f);
    return f == 0 ? digits_of_double(0)
                  : search_digits(magnitude, magnitude < FLT_MIN ? 2 : FLT_DIG, true);
}

void text_add_pointed_digits(Text *out, const char *digits, int64_t point)
{
    int64_t length = (int64_t)strlen(digits);
    int64_t first = point > 0 ? 0 : point - 1, end = length > point ? length : point;
    uint16_t *start = text_reserve(out, (size_t)(end - first + 1)), *at = start;
    for (int64_t i = first; i < end; i++) {
        if (i == point)
            *at++ = '.';
        *at++ = i >= 0 && i < length ? (uint16_t)digits[i] : '0';
    }
    out->length += (size_t)(at - start);
}

void text_add_unsigned(Text *out, uint64_t n, int radix)
{
    char buffer[72], *end = buffer + sizeof buffer;
    /* A constant radix lets the compiler avoid division. */
    text_add_c(out, radix == 10 ? write_backwards(end, n, 10)
                                : write_backwards(end, n, (unsigned)radix));
}

void text_add_long(Text *out, int64_t n, int radix)
{
    if (n < 0)
        text_add_unit(out, '-');
    text_add_unsigned(out, n < 0 ? -(uint64_t)n : (uint64_t)n, radix);
}

/* Appends the sign, or all of NaN or an infinity. Returns whether digits are to follow. */
static bool add_start(Text *out, double d)
{
    if (!isnan(d) && signbit(d))
        text_add_unit(out, '-');
    if (!isfinite(d))
        text_add_c(out, isnan(d) ? "NaN" : "Infinity");
    return isfinite(d);
}

static void add_digits(Text *out, Digits digits)
{
    bool is_plain = digits.point >= -2 && digits.point <= 7;
    int point = is_plain ? digits.point : 1;
    text_add_pointed_digits(out, digits.digits, point);
    if (point >= (int)strlen(digits.digits))
        text_add_c(out, ".0");
    if (!is_plain)
        text_format(out, "E%d", digits.point - 1);
}

void text_add_double(Text *out, double d)
{
    if (add_start(out, d))
        add_digits(out, digits_of_double(d));
}

void text_add_float(Text *out, float f)
{
    if (add_start(out, f))
        add_digits(out, digits_of_float(f));
}

void text_add_hex_double(Text *out, double d)
{
    if (!add_start(out, d))
        return;
    char text[40];
    snprintf(text, sizeof text, "%a", fabs(d));
    char *mark = strchr(text, 'p');
    *mark = '\0';
    text_format(out, "%s%sp%s", text, strchr(text, '.') ? "" : ".0", mark + 1 + (mark[1] == '+'));
}

/* Negative for what is no digit in any radix. */
static int digit_value(uint16_t unit)
{
    if (is_ascii_digit(unit))
        return unit - '0';
    int lower = unit | 0x20;
    return lower >= 'a' && lower <= 'z' ? lower - 'a' + 10 : uc_decimal_value(unit);
}

static bool parse_magnitude(const String *text, int radix, uint64_t *result)
{
    int start = text->length > 0 && (text->units[0] == '-' || text->units[0] == '+');
    *result = 0;
    for (int i = start; i < text->length; i++) {
        int digit = digit_value(text->units[i]);
        if (digit < 0 || digit >= radix || __builtin_mul_overflow(*result, radix, result) ||
            __builtin_add_overflow(*result, digit, result))
            return false;
    }
    return text->length > start;
}

bool parse_unsigned(Value string, int radix, uint64_t *result)
{
    const String *text = as_string(string);
    return parse_magnitude(text, radix, result) && text->units[0] != '-';
}

bool parse_long(Value string, int radix, int64_t *result)
{
    const String *text = as_string(string);
    uint64_t magnitude;
    return parse_magnitude(text, radix, &magnitude) &&
           !__builtin_mul_overflow(magnitude, text->units[0] == '-' ? -1 : 1, result);
}

/* The part of string that strtod is to read, or NULL if Java would not take it. strtod accepts
 * other names for NaN and infinity, and hexadecimal with no exponent; Java accepts a type letter.
 */
static const char *floating_literal(Value string)
{
    size_t length;
    char *text = string_to_utf8(string, &length), *end = text + length;
    while (text < end && (unsigned char)*text <= ' ')
        text++;
    while (end > text && (unsigned char)end[-1] <= ' ')
        end--;
    *end = '\0';
    if (text + strlen(text) != end)
        return NULL;
    const char *body = text + (*text == '-' || *text == '+');
    if (strcmp(body, "NaN") == 0 || strcmp(body, "Infinity") == 0)
        return text;
    if (strspn(body, ".0123456789") == 0 || (strpbrk(body, "xX") && !strpbrk(body, "pP")))
        return NULL;
    if (strchr("dDfF", end[-1]))
        end[-1] = '\0';
    return text;
}

bool parse_double(Value string, double *result)
{
    const char *literal = floating_literal(string);
    if (literal == NULL)
        return false;
    char *end;
    *result = strtod(literal, &end);
    return *end == '\0';
}

bool parse_float(Value string, float *result)
{
    const char *literal = floating_literal(string);
    if (literal == NULL)
        return false;
    char *end;
    *result = strtof(literal, &end);
    return *end == '\0';
}
