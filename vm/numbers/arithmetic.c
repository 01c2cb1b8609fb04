/* Arithmetic and ordering over the whole tower.
 *
 * Each kind of number has a table of the operations, and two numbers use the table of the later of
 * their kinds. */
#include <math.h>
#include <stdlib.h>

#include "vm/exec/error.h"
#include "vm/numbers/tower.h"

typedef Value (*Operation)(Value a, Value b);

typedef struct Arithmetic {
    Operation add, subtract, multiply;
    Operation divide, quot, rem; /* the divisor is not zero, except in dividing doubles */
    int (*compare)(Value a, Value b);
} Arithmetic;

static _Noreturn void throw_long_overflow(void)
{
    THROW(ArithmeticException, "long overflow");
}

/* Longs. The first three give NONE when the result does not fit. */

static inline int64_t long_of(Value v)
{
    v = widened(v);
    return is_fixnum(v) ? fixnum_value(v) : number_long_value(v);
}

static Value add_longs(Value a, Value b)
{
    int64_t sum;
    return __builtin_add_overflow(long_of(a), long_of(b), &sum) ? NONE : long_new(sum);
}

static Value subtract_longs(Value a, Value b)
{
    int64_t difference;
    return __builtin_sub_overflow(long_of(a), long_of(b), &difference) ? NONE
                                                                       : long_new(difference);
}

static Value multiply_longs(Value a, Value b)
{
    int64_t product;
    return __builtin_mul_overflow(long_of(a), long_of(b), &product) ? NONE : long_new(product);
}

/* A number from outside the tower may have become zero since it was checked. */
static int64_t divisor_of(Value v)
{
    int64_t n = long_of(v);
    if (n == 0)
        THROW(ArithmeticException, "Divide by zero");
    return n;
}

static Value divide_longs(Value a, Value b)
{
    int64_t x = long_of(a), y = divisor_of(b);
    if (x != INT64_MIN && x % y == 0)
        return long_new(x / y);
    return ratio_reduce(big_from_long(x), big_from_long(y));
}

static Value quot_longs(Value a, Value b)
{
    int64_t x = long_of(a), y = divisor_of(b);
    return long_new(y == -1 ? -x : x / y);
}

static Value rem_longs(Value a, Value b)
{
    int64_t x = long_of(a), y = divisor_of(b);
    return long_new(y == -1 ? 0 : x % y);
}

static int compare_longs(Value a, Value b)
{
    int64_t x = long_of(a), y = long_of(b);
    return (x > y) - (x < y);
}

/* Big integers */

static Value add_bigs(Value a, Value b)
{
    return (Value)big_add(number_to_big(a), number_to_big(b));
}

static Value subtract_bigs(Value a, Value b)
{
    return (Value)big_subtract(number_to_big(a), number_to_big(b));
}

static Value multiply_bigs(Value a, Value b)
{
    return (Value)big_multiply(number_to_big(a), number_to_big(b));
}

static Value divide_bigs(Value a, Value b)
{
    return ratio_reduce(number_to_big(a), number_to_big(b));
}

static Big big_divisor_of(Value v)
{
    return is_big(v) ? (Big)v : big_from_long(divisor_of(v));
}

static Value quot_bigs(Value a, Value b)
{
    return (Value)big_quotient(number_to_big(a), big_divisor_of(b));
}

static Value rem_bigs(Value a, Value b)
{
    return (Value)big_remainder(number_to_big(a), big_divisor_of(b));
}

static int compare_bigs(Value a, Value b)
{
    return big_compare(number_to_big(a), number_to_big(b));
}

/* Ratios */

static Big numerator_of(Value v)
{
    return has_class(v, CLS(Ratio)) ? AS(Ratio, v)->numerator : number_to_big(v);
}

static Big times_denominator(Big big, Value v)
{
    return has_class(v, CLS(Ratio)) ? big_multiply(big, AS(Ratio, v)->denominator) : big;
}

static Big common_denominator(Value a, Value b)
{
    return has_class(a, CLS(Ratio)) ? times_denominator(AS(Ratio, a)->denominator, b)
                                    : AS(Ratio, b)->denominator;
}

/* The numerator that v has over its common denominator with other. */
static Big cross(Value v, Value other)
{
    return times_denominator(numerator_of(v), other);
}

static Value add_ratios(Value a, Value b)
{
    return ratio_reduce(big_add(cross(a, b), cross(b, a)), common_denominator(a, b));
}

static Value subtract_ratios(Value a, Value b)
{
    return ratio_reduce(big_subtract(cross(a, b), cross(b, a)), common_denominator(a, b));
}

static Value multiply_ratios(Value a, Value b)
{
    return ratio_reduce(big_multiply(numerator_of(a), numerator_of(b)), common_denominator(a, b));
}

static Value divide_ratios(Value a, Value b)
{
    return ratio_reduce(cross(a, b), cross(b, a));
}

static Value quot_ratios(Value a, Value b)
{
    return (Value)number_to_big(divide_ratios(a, b));
}

static Value rem_ratios(Value a, Value b)
{
    return number_subtract(a, number_multiply(quot_ratios(a, b), b));
}

static int compare_ratios(Value a, Value b)
{
    return big_compare(cross(a, b), cross(b, a));
}

/* Decimals */

static Value rounded(Decimal d)
{
    return (Value)decimal_round(d, precision_in_force());
}

static Value add_decimals(Value a, Value b)
{
    return rounded(decimal_add(number_to_decimal(a), number_to_decimal(b)));
}

static Value subtract_decimals(Value a, Value b)
{
    /* Clojure adds the negation, which is itself rounded. */
    return add_decimals(a, number_negate_promoting(b));
}

static Value multiply_decimals(Value a, Value b)
{
    return rounded(decimal_multiply(number_to_decimal(a), number_to_decimal(b)));
}

static Value divide_decimals(Value a, Value b)
{
    return (Value)decimal_divide(number_to_decimal(a), number_to_decimal(b), precision_in_force());
}

static Value quot_decimals(Value a, Value b)
{
    return (Value)decimal_quotient(number_to_decimal(a), number_to_decimal(b),
                                   precision_in_force());
}

static Value rem_decimals(Value a, Value b)
{
    return (Value)decimal_remainder(number_to_decimal(a), number_to_decimal(b),
                                    precision_in_force());
}

static int compare_decimals(Value a, Value b)
{
    return decimal_compare(number_to_decimal(a), number_to_decimal(b));
}

/* Doubles */

static Value add_doubles(Value a, Value b)
{
    return double_new(as_double(a) + as_double(b));
}

static Value subtract_doubles(Value a, Value b)
{
    return double_new(as_double(a) - as_double(b));
}

static Value multiply_doubles(Value a, Value b)
{
    return double_new(as_double(a) * as_double(b));
}

static Value divide_doubles(Value a, Value b)
{
    return double_new(as_double(a) / as_double(b));
}

static double whole_quotient(Value a, Value b)
{
    double quotient = as_double(a) / as_double(b);
    if (!isfinite(quotient))
        THROW(NumberFormatException, "Infinite or NaN");
    return trunc(quotient) + 0.0; /* never -0.0 */
}

static Value quot_doubles(Value a, Value b)
{
    return double_new(whole_quotient(a, b));
}

static Value rem_doubles(Value a, Value b)
{
    /* volatile keeps the product from being fused with the subtraction, which rounds otherwise. */
    volatile double multiple = whole_quotient(a, b) * as_double(b);
    return double_new(as_double(a) - multiple);
}

static int compare_doubles(Value a, Value b)
{
    double x = as_double(a), y = as_double(b);
    return (x > y) - (x < y);
}

/* Dispatch */

#define ARITHMETIC_OF(kind)                                                                   \
    {                                                                                         \
        add_##kind, subtract_##kind, multiply_##kind, divide_##kind, quot_##kind, rem_##kind, \
            compare_##kind                                                                    \
    }

static const Arithmetic arithmetic[] = {
    [NUMBER_LONG] = ARITHMETIC_OF(longs),     [NUMBER_BIG] = ARITHMETIC_OF(bigs),
    [NUMBER_RATIO] = ARITHMETIC_OF(ratios),   [NUMBER_DECIMAL] = ARITHMETIC_OF(decimals),
    [NUMBER_DOUBLE] = ARITHMETIC_OF(doubles),
};

static inline NumberKind kind_of(Value v)
{
    return is_fixnum(widened(v)) ? NUMBER_LONG : is_flonum(v) ? NUMBER_DOUBLE : number_kind(v);
}

static inline NumberKind common_kind(Value a, Value b)
{
    NumberKind first = kind_of(a), second = kind_of(b);
    return first > second ? first : second;
}

static inline Value unless_overflowed(Value result)
{
    if (unlikely(result == NONE))
        throw_long_overflow();
    return result;
}

Value number_add(Value a, Value b)
{
    return unless_overflowed(arithmetic[common_kind(a, b)].add(a, b));
}

Value number_subtract(Value a, Value b)
{
    return unless_overflowed(arithmetic[common_kind(a, b)].subtract(a, b));
}

Value number_multiply(Value a, Value b)
{
    return unless_overflowed(arithmetic[common_kind(a, b)].multiply(a, b));
}

Value number_add_promoting(Value a, Value b)
{
    Value sum = arithmetic[common_kind(a, b)].add(a, b);
    return sum != NONE ? sum : add_bigs(a, b);
}

Value number_subtract_promoting(Value a, Value b)
{
    Value difference = arithmetic[common_kind(a, b)].subtract(a, b);
    return difference != NONE ? difference : subtract_bigs(a, b);
}

Value number_multiply_promoting(Value a, Value b)
{
    Value product = arithmetic[common_kind(a, b)].multiply(a, b);
    return product != NONE ? product : multiply_bigs(a, b);
}

static void check_divisor(Value v)
{
    if (number_sign(v) == 0 && !isnan(as_double(v)))
        THROW(ArithmeticException, "Divide by zero");
}

Value number_divide_primitive(Value a, Value b)
{
    NumberKind kind = common_kind(a, b);
    if (kind != NUMBER_DOUBLE)
        check_divisor(b);
    return arithmetic[kind].divide(a, b);
}

Value number_divide(Value a, Value b)
{
    NumberKind kind = common_kind(a, b);
    if (!is_floating(a) || !isnan(as_double(a)))
        check_divisor(b);
    return arithmetic[kind].divide(a, b);
}

Value number_quot(Value a, Value b)
{
    check_divisor(b);
    return arithmetic[common_kind(a, b)].quot(a, b);
}

Value number_rem(Value a, Value b)
{
    check_divisor(b);
    return arithmetic[common_kind(a, b)].rem(a, b);
}

Value number_mod(Value a, Value b)
{
    Value remainder = number_rem(a, b);
    bool signs_differ = (number_sign(a) > 0) != (number_sign(b) > 0);
    return signs_differ && number_sign(remainder) != 0 ? number_add(remainder, b) : remainder;
}

Value number_negate(Value a)
{
    switch (kind_of(a)) {
    case NUMBER_DOUBLE:
        return double_new(-as_double(a));
    case NUMBER_DECIMAL:
        return rounded(decimal_negate((Decimal)a));
    default:
        return number_subtract(fixnum(0), a);
    }
}

Value number_negate_promoting(Value a)
{
    return kind_of(a) == NUMBER_LONG ? number_subtract_promoting(fixnum(0), a) : number_negate(a);
}

Value number_abs(Value v)
{
    switch (kind_of(v)) {
    case NUMBER_LONG:
        return long_new(long_of(v) < 0 ? -long_of(v) : long_of(v));
    case NUMBER_BIG:
        return (Value)big_abs((Big)v);
    case NUMBER_DOUBLE:
        return double_new(fabs(as_double(v)));
    case NUMBER_DECIMAL:
        return number_sign(v) < 0 ? number_negate(v) : rounded((Decimal)v);
    default:
        return number_sign(v) < 0 ? number_negate(v) : v;
    }
}

int number_sign(Value v)
{
    switch (kind_of(v)) {
    case NUMBER_LONG:
        return compare_longs(v, fixnum(0));
    case NUMBER_DOUBLE:
        return compare_doubles(v, fixnum(0));
    case NUMBER_DECIMAL:
        return big_sign(((Decimal)v)->unscaled);
    default:
        return big_sign(numerator_of(v));
    }
}

int number_compare(Value a, Value b)
{
    return arithmetic[common_kind(a, b)].compare(a, b);
}

bool number_less(Value a, Value b)
{
    return number_compare(a, b) < 0;
}

bool number_less_or_equal(Value a, Value b)
{
    NumberKind kind = common_kind(a, b);
    return kind == NUMBER_DOUBLE ? as_double(a) <= as_double(b)
                                 : arithmetic[kind].compare(a, b) <= 0;
}

bool number_same(Value a, Value b)
{
    NumberKind kind = common_kind(a, b);
    return kind == NUMBER_DOUBLE ? as_double(a) == as_double(b)
                                 : arithmetic[kind].compare(a, b) == 0;
}
