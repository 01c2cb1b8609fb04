/* The kinds of number, and the conversions between them. */
#include "vm/numbers/tower.h"

#include <float.h>
#include <math.h>

#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/object/member.h"

/* The JVM takes a ratio to a double by way of this many decimal digits. */
#define RATIO_PRECISION ((Precision){16, ROUND_HALF_EVEN})

Value long_box(int64_t n)
{
    BoxedLong *box = NEW_OBJECT(BoxedLong, CLS(Long));
    box->value = n;
    return (Value)box;
}

Value double_box(double d)
{
    BoxedDouble *box = NEW_OBJECT(BoxedDouble, CLS(Double));
    box->value = d;
    return (Value)box;
}

Value float_new(float f)
{
    return IMMEDIATE(IMMEDIATE_FLOAT, float_bits(f));
}

static float float_value(Value v)
{
    int32_t bits = immediate_payload(v);
    float f;
    memcpy(&f, &bits, sizeof f);
    return f;
}

/* The parts must be in lowest terms. A denominator of one gives a BigInt. */
static Value ratio_new(Big numerator, Big denominator)
{
    if (big_is_one(denominator))
        return big_as_class(numerator, CLS(BigInt));
    Ratio *ratio = NEW_OBJECT(Ratio, CLS(Ratio));
    ratio->numerator = numerator;
    ratio->denominator = denominator;
    return (Value)ratio;
}

Value ratio_reduce(Big a, Big b)
{
    if (big_sign(b) == 0)
        THROW(ArithmeticException, "Divide by zero");
    Big common = big_apply(mpz_gcd, a, b);
    if (big_sign(b) < 0)
        common = big_negate(common);
    if (big_is_one(common))
        return ratio_new(a, b);
    return ratio_new(big_apply(mpz_divexact, a, common), big_apply(mpz_divexact, b, common));
}

Value big_to_smallest(Big big)
{
    return big_fits_long(big) ? long_new(big_low_bits(big)) : big_as_class(big, CLS(BigInt));
}

bool is_fixed_integer(Value v)
{
    return is_long(v) || is_narrow_integer(v);
}

bool is_integer(Value v)
{
    return is_fixed_integer(v) || is_big(v);
}

bool is_floating(Value v)
{
    return is_double(v) || is_immediate(v, IMMEDIATE_FLOAT);
}

NumberKind number_kind(Value v)
{
    if (has_class(v, CLS(BigDecimal)))
        return NUMBER_DECIMAL;
    if (is_fixed_integer(v))
        return NUMBER_LONG;
    if (is_floating(v))
        return NUMBER_DOUBLE;
    if (is_big(v))
        return NUMBER_BIG;
    if (has_class(v, CLS(Ratio)))
        return NUMBER_RATIO;
    if (!is_number(v))
        throw_cast(v, "java.lang.Number");
    return NUMBER_LONG;
}

/* Asks a Number from outside the tower, such as an AtomicLong, for its value. */
static Value outside_value(Value v, const char *method)
{
    check_c_stack();
    Value answer = CALL_METHOD(method, v);
    if (!is_fixed_integer(answer) && !is_floating(answer))
        throw_cast(answer, "java.lang.Long");
    return answer;
}

int64_t double_to_long(double d)
{
    if (fabs(d) < 0x1p63)
        return (int64_t)d;
    return isnan(d) ? 0 : d > 0 ? INT64_MAX : INT64_MIN;
}

int64_t double_bits(double d)
{
    int64_t bits = 0x7ff8000000000000;
    if (!isnan(d))
        memcpy(&bits, &d, sizeof bits);
    return bits;
}

int32_t float_bits(float f)
{
    int32_t bits = 0x7fc00000;
    if (!isnan(f))
        memcpy(&bits, &f, sizeof bits);
    return bits;
}

int double_order(double a, double b)
{
    if (a < b || a > b)
        return a < b ? -1 : 1;
    return (double_bits(a) > double_bits(b)) - (double_bits(a) < double_bits(b));
}

double double_extreme(double a, double b, int side)
{
    if (isnan(a) || isnan(b))
        return NAN;
    return double_order(a, b) == side ? a : b;
}

int64_t number_long_value(Value v)
{
    if (is_fixnum(v))
        return fixnum_value(v);
    if (has_class(v, CLS(Long)))
        return AS(BoxedLong, v)->value;
    if (is_narrow_integer(v))
        return immediate_payload(v);
    switch (number_kind(v)) {
    case NUMBER_LONG:
        return number_long_value(outside_value(v, "longValue"));
    case NUMBER_DOUBLE:
        return double_to_long(as_double(v));
    default:
        return big_low_bits(number_to_big(v));
    }
}

int32_t number_int_value(Value v)
{
    if (!is_floating(v) && !has_class(v, CLS(Ratio)))
        return (int32_t)number_long_value(v);
    int64_t n = double_to_long(as_double(v));
    return n > INT32_MAX ? INT32_MAX : n < INT32_MIN ? INT32_MIN : (int32_t)n;
}

double as_double(Value v)
{
    if (likely(is_flonum(v)))
        return flonum_value(v);
    if (is_fixnum(v))
        return (double)fixnum_value(v);
    switch (number_kind(v)) {
    case NUMBER_DOUBLE:
        return is_object(v) ? AS(BoxedDouble, v)->value : float_value(v);
    case NUMBER_BIG:
        return big_to_double((Big)v);
    case NUMBER_RATIO:
        return decimal_to_double(ratio_to_decimal(AS(Ratio, v), RATIO_PRECISION));
    case NUMBER_DECIMAL:
        return decimal_to_double((Decimal)v);
    default:
        return is_fixed_integer(v) ? (double)number_long_value(v)
                                   : as_double(outside_value(v, "doubleValue"));
    }
}

float number_float_value(Value v)
{
    if (is_fixed_integer(v))
        return (float)number_long_value(v);
    if (is_big(v))
        return big_to_float((Big)v);
    return has_class(v, CLS(BigDecimal)) ? decimal_to_float((Decimal)v) : (float)as_double(v);
}

Big number_to_big(Value v)
{
    switch (number_kind(v)) {
    case NUMBER_LONG:
        return big_from_long(number_long_value(v));
    case NUMBER_BIG:
        return (Big)v;
    case NUMBER_RATIO:
        return big_quotient(AS(Ratio, v)->numerator, AS(Ratio, v)->denominator);
    default:
        return decimal_to_big(number_to_decimal(v));
    }
}

Decimal ratio_to_decimal(const Ratio *ratio, Precision precision)
{
    return decimal_divide(decimal_new(ratio->numerator, 0), decimal_new(ratio->denominator, 0),
                          precision);
}

Decimal number_to_decimal(Value v)
{
    if (is_fixnum(v))
        return decimal_new(big_from_long(fixnum_value(v)), 0);
    switch (number_kind(v)) {
    case NUMBER_DECIMAL:
        return (Decimal)v;
    case NUMBER_DOUBLE:
        return decimal_from_double(as_double(v));
    case NUMBER_RATIO:
        return ratio_to_decimal(AS(Ratio, v), precision_in_force());
    default:
        return decimal_new(number_to_big(v), 0);
    }
}

static _Noreturn void throw_out_of_range(const char *type, Value v)
{
    THROW(IllegalArgumentException, "Value out of range for %s: %S", type, v);
}

int64_t as_long_slow(Value v)
{
    if (is_narrow_integer(v))
        return immediate_payload(v);
    if (is_char(v))
        return char_value(v);
    if (!is_number(v))
        reject_reflective_argument(v);
    NumberKind kind = number_kind(v);
    if (kind == NUMBER_BIG || kind == NUMBER_RATIO) {
        Big whole = number_to_big(v);
        if (!big_fits_long(whole))
            throw_out_of_range("long", (Value)whole);
        return big_low_bits(whole);
    }
    if (kind != NUMBER_LONG && fabs(as_double(v)) > 0x1p63)
        throw_out_of_range("long", double_new(as_double(v)));
    if (kind == NUMBER_DECIMAL && !big_fits_long(number_to_big(v)))
        return double_to_long(as_double(v));
    return number_long_value(v);
}

/* v as an integer from -largest - 1 to largest. */
static int64_t as_narrow(Value v, int64_t largest, const char *type)
{
    if (is_floating(v) && (as_double(v) > (double)largest || as_double(v) < (double)~largest))
        throw_out_of_range(type, v);
    int64_t n = as_long(v);
    if (n > largest || n < ~largest)
        throw_out_of_range(type, v);
    return n;
}

int32_t as_int(Value v)
{
    int64_t n = !is_fixnum(v) && is_floating(v) ? as_narrow(v, INT32_MAX, "int") : as_long(v);
    if (n != (int32_t)n)
        THROW(ArithmeticException, "integer overflow");
    return (int32_t)n;
}

uint16_t as_code_unit(Value v)
{
    int64_t n = is_char(v) ? char_value(v) : is_big(v) ? as_long(v) : number_long_value(v);
    if (n != (uint16_t)n)
        throw_out_of_range("char", v);
    return (uint16_t)n;
}

int8_t as_byte(Value v)
{
    return (int8_t)as_narrow(v, INT8_MAX, "byte");
}

int16_t as_short(Value v)
{
    return (int16_t)as_narrow(v, INT16_MAX, "short");
}

float as_float(Value v)
{
    double d = as_double(v);
    if (fabs(d) > FLT_MAX && !is_immediate(v, IMMEDIATE_FLOAT))
        throw_out_of_range("float", v);
    return (float)d;
}
