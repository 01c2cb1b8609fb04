/* Arithmetic and rounding of BigDecimals, with the scales that Java specifies for the results. */
#include "vm/numbers/decimal.h"

#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/object/upcalls.h"
#include "vm/object/var.h"

Precision as_precision(Value v)
{
    if (!has_class(v, UPCALL_CLASS(MathContext)))
        throw_cast(v, "java.math.MathContext");
    return AS(MathContext, v)->precision;
}

Precision precision_in_force(void)
{
    Value context = UPCALL(core_math_context);
    return context == NIL ? EXACT : as_precision(context);
}

Decimal decimal_new(Big unscaled, int64_t scale)
{
    if (scale != (int32_t)scale) {
        if (big_sign(unscaled) != 0)
            THROW(ArithmeticException, scale > 0 ? "Underflow" : "Overflow");
        scale = scale > 0 ? INT32_MAX : INT32_MIN;
    }
    DecimalObject *d = NEW_OBJECT(DecimalObject, CLS(BigDecimal));
    d->unscaled = unscaled;
    d->scale = (int32_t)scale;
    return d;
}

/* The number of digits before the point; zero or less for a magnitude under one. */
static int64_t whole_digit_count(Decimal d)
{
    return big_digit_count(d->unscaled) - d->scale;
}

/* The unscaled value that d has at the larger of its own scale and other's. */
static Big aligned_with(Decimal d, Decimal other)
{
    return d->scale >= other->scale
               ? d->unscaled
               : big_times_power_of_ten(d->unscaled, (int64_t)other->scale - d->scale);
}

int decimal_compare(Decimal a, Decimal b)
{
    int sign = big_sign(a->unscaled), other_sign = big_sign(b->unscaled);
    if (sign != other_sign || sign == 0)
        return (sign > other_sign) - (sign < other_sign);
    int64_t lead = a->scale == b->scale ? 0 : whole_digit_count(a) - whole_digit_count(b);
    if (lead != 0)
        return lead > 0 ? sign : -sign;
    return big_compare(aligned_with(a, b), aligned_with(b, a));
}

int32_t decimal_hash_code(Decimal d)
{
    return 31 * big_hash_code(d->unscaled) + d->scale;
}

/* Whether an inexact quotient moves away from zero. half_order compares what was cut off with one
 * half. */
static bool rounds_away(Rounding rounding, int sign, int half_order, bool is_odd)
{
    switch (rounding) {
    case ROUND_UP:
        return true;
    case ROUND_DOWN:
        return false;
    case ROUND_CEILING:
        return sign > 0;
    case ROUND_FLOOR:
        return sign < 0;
    case ROUND_HALF_UP:
        return half_order >= 0;
    case ROUND_HALF_DOWN:
        return half_order > 0;
    case ROUND_HALF_EVEN:
        return half_order > 0 || (half_order == 0 && is_odd);
    default:
        THROW(ArithmeticException, "Rounding necessary");
    }
}

static Big divide_rounding(Big a, Big b, Rounding rounding)
{
    Big quotient = big_quotient(a, b), remainder = big_remainder(a, b);
    if (big_sign(remainder) == 0)
        return quotient;
    int sign = big_sign(a) * big_sign(b);
    int half_order = mpz_cmpabs(MPZ(big_add(remainder, remainder)), MPZ(b));
    return rounds_away(rounding, sign, half_order, big_is_odd(quotient))
               ? big_add(quotient, big_from_long(sign))
               : quotient;
}

Decimal decimal_with_scale(Decimal d, int64_t scale, Rounding rounding)
{
    int64_t dropped = d->scale - scale;
    if (dropped <= 0)
        return decimal_new(big_times_power_of_ten(d->unscaled, -dropped), scale);
    /* Once every digit is gone, dropping more rounds the same way. */
    int64_t enough = big_bit_length(d->unscaled) + 1;
    Big divisor = big_power_of_ten(dropped < enough ? dropped : enough);
    return decimal_new(divide_rounding(d->unscaled, divisor, rounding), scale);
}

Decimal decimal_round(Decimal d, Precision precision)
{
    /* A second turn is needed when 999 becomes 1000. */
    while (precision.digits > 0) {
        int64_t excess = big_digit_count(d->unscaled) - precision.digits;
        if (excess <= 0)
            break;
        d = decimal_with_scale(d, d->scale - excess, precision.rounding);
    }
    return d;
}

/* How many times factor divides big, which is not zero. */
static int64_t multiplicity(Big big, int factor)
{
    mpz_t rest;
    mpz_srcptr divisor = MPZ(big_from_long(factor));
    mpz_init(rest);
    int64_t count = (int64_t)mpz_remove(rest, MPZ(big), divisor);
    mpz_clear(rest);
    return count;
}

Decimal decimal_trim_to(Decimal d, int64_t lowest_scale)
{
    if (d->scale <= lowest_scale)
        return d;
    if (big_sign(d->unscaled) == 0)
        return decimal_new(d->unscaled, lowest_scale);
    int64_t scale = d->scale - multiplicity(d->unscaled, 10);
    return decimal_with_scale(d, scale > lowest_scale ? scale : lowest_scale, ROUND_DOWN);
}

Decimal decimal_trim(Decimal d)
{
    return big_sign(d->unscaled) == 0 ? decimal_new(d->unscaled, 0) : decimal_trim_to(d, INT32_MIN);
}

Big decimal_to_big(Decimal d)
{
    return decimal_with_scale(d, 0, ROUND_DOWN)->unscaled;
}

Decimal decimal_negate(Decimal d)
{
    return decimal_new(big_negate(d->unscaled), d->scale);
}

Decimal decimal_add(Decimal a, Decimal b)
{
    return decimal_new(big_add(aligned_with(a, b), aligned_with(b, a)),
                       a->scale > b->scale ? a->scale : b->scale);
}

Decimal decimal_subtract(Decimal a, Decimal b)
{
    return decimal_add(a, decimal_negate(b));
}

Decimal decimal_multiply(Decimal a, Decimal b)
{
    return decimal_new(big_multiply(a->unscaled, b->unscaled), (int64_t)a->scale + b->scale);
}

static void check_divisor(Decimal a, Decimal b)
{
    if (big_sign(b->unscaled) == 0)
        THROW(ArithmeticException,
              big_sign(a->unscaled) == 0 ? "Division undefined" : "Division by zero");
}

Decimal decimal_divide_to_scale(Decimal a, Decimal b, int64_t scale, Rounding rounding)
{
    if (big_sign(b->unscaled) == 0)
        THROW(ArithmeticException, "/ by zero");
    int64_t shift = scale - a->scale + b->scale;
    Big dividend = big_times_power_of_ten(a->unscaled, shift > 0 ? shift : 0);
    Big divisor = big_times_power_of_ten(b->unscaled, shift < 0 ? -shift : 0);
    return decimal_new(divide_rounding(dividend, divisor, rounding), scale);
}

/* A fraction in lowest terms ends after as many places as its denominator has twos or fives. */
static Decimal divide_exactly(Decimal a, Decimal b)
{
    Big denominator = big_quotient(b->unscaled, big_apply(mpz_gcd, a->unscaled, b->unscaled));
    int64_t twos = multiplicity(denominator, 2), fives = multiplicity(denominator, 5);
    int64_t places = twos > fives ? twos : fives;
    Big dividend = big_times_power_of_ten(a->unscaled, places);
    if (!mpz_divisible_p(MPZ(dividend), MPZ(b->unscaled)))
        THROW(ArithmeticException,
              "Non-terminating decimal expansion; no exact representable decimal result.");
    return decimal_new(big_quotient(dividend, b->unscaled), places + a->scale - b->scale);
}

Decimal decimal_divide(Decimal a, Decimal b, Precision precision)
{
    check_divisor(a, b);
    if (precision.digits == 0 || big_sign(a->unscaled) == 0)
        return divide_exactly(a, b);
    int64_t preferred_scale = (int64_t)a->scale - b->scale;
    int64_t places =
        1 + (int64_t)precision.digits + big_digit_count(b->unscaled) - big_digit_count(a->unscaled);
    places = places > 0 ? places : 0;
    Big dividend = big_times_power_of_ten(a->unscaled, places);
    Big quotient = big_quotient(dividend, b->unscaled);
    if (mpz_divisible_p(MPZ(dividend), MPZ(b->unscaled))) {
        Decimal exact = decimal_new(quotient, preferred_scale + places);
        return decimal_round(decimal_trim_to(exact, preferred_scale), precision);
    }
    /* One more digit, not zero, stands for all that the division cut off. */
    Big marked = big_add(big_times_power_of_ten(quotient, 1), big_from_long(big_sign(quotient)));
    return decimal_round(decimal_new(marked, preferred_scale + places + 1), precision);
}

Decimal decimal_quotient(Decimal a, Decimal b, Precision precision)
{
    check_divisor(a, b);
    int64_t preferred_scale = (int64_t)a->scale - b->scale;
    Decimal whole = decimal_divide_to_scale(a, b, 0, ROUND_DOWN);
    Decimal exact = preferred_scale >= 0 ? decimal_with_scale(whole, preferred_scale, ROUND_DOWN)
                                         : decimal_trim_to(whole, preferred_scale);
    Decimal rounded = decimal_round(exact, (Precision){precision.digits, ROUND_DOWN});
    if (decimal_compare(rounded, exact) != 0)
        THROW(ArithmeticException, "Division impossible");
    return rounded;
}

Decimal decimal_remainder(Decimal a, Decimal b, Precision precision)
{
    return decimal_subtract(a, decimal_multiply(decimal_quotient(a, b, precision), b));
}
