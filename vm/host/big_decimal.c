/* The members of java.math's BigDecimal, MathContext and RoundingMode. */
#include <stdlib.h>

#include "vm/array.h"
#include "vm/error.h"
#include "vm/heap.h"
#include "vm/host/enum.h"
#include "vm/host/terse.h"
#include "vm/numbers/tower.h"

#define LARGEST_POWER 999999999

extern Class class_RoundingMode;

#define ROUNDING_CONSTANT(name) {{&class_RoundingMode}, ROUND_##name, #name, NULL},
static const EnumConstant rounding_modes[] = {EACH_ROUNDING(ROUNDING_CONSTANT)};

ENUM_CLASS(RoundingMode, "java.math.RoundingMode", "", rounding_modes)

#define ROUNDING_FIELDS(name)                                            \
    FIELD_IS(RoundingMode, name, (Value)(rounding_modes + ROUND_##name)) \
    FIELD_IS(BigDecimal, ROUND_##name, fixnum(ROUND_##name))
EACH_ROUNDING(ROUNDING_FIELDS)

/* A RoundingMode, or one of BigDecimal's older integer constants. */
static Rounding as_rounding(Value v)
{
    if (!is_number(v))
        return (Rounding)enum_ordinal(v, CLS(RoundingMode));
    int32_t ordinal = as_int(v);
    if (ordinal < 0 || ordinal > ROUND_UNNECESSARY)
        THROW(IllegalArgumentException, "Invalid rounding mode");
    return (Rounding)ordinal;
}

static int32_t context_hash_code(Value self)
{
    Precision precision = as_precision(self);
    return precision.digits * (int32_t)COUNT_OF(rounding_modes) + (int32_t)precision.rounding;
}

static bool context_equals(Value self, Value other)
{
    return has_class(other, CLS(MathContext)) &&
           as_precision(self).digits == as_precision(other).digits &&
           as_precision(self).rounding == as_precision(other).rounding;
}

static void context_to_string(Value self, Text *out)
{
    Precision precision = as_precision(self);
    text_format(out, "precision=%d roundingMode=%s", precision.digits,
                rounding_modes[precision.rounding].name);
}

CLASS(MathContext, "java.math.MathContext", "java.io.Serializable", .equals = context_equals,
      .hash_code = context_hash_code, .to_string = context_to_string);

static Value context_new(int32_t digits, Rounding rounding)
{
    if (digits < 0)
        THROW(IllegalArgumentException, "Digits < 0");
    MathContext *context = NEW_OBJECT(MathContext, CLS(MathContext));
    context->precision = (Precision){digits, rounding};
    return (Value)context;
}

CONSTRUCTOR(MathContext, 1, 2)
{
    return context_new(as_int(args[0]), argc == 2 ? as_rounding(args[1]) : ROUND_HALF_UP);
}

FIELD_IS(MathContext, UNLIMITED, context_new(0, ROUND_HALF_UP))
FIELD_IS(MathContext, DECIMAL32, context_new(7, ROUND_HALF_EVEN))
FIELD_IS(MathContext, DECIMAL64, context_new(16, ROUND_HALF_EVEN))
FIELD_IS(MathContext, DECIMAL128, context_new(34, ROUND_HALF_EVEN))
METHOD_IS(MathContext, getPrecision, 0, 0, fixnum(as_precision(args[0]).digits))
METHOD_IS(MathContext, getRoundingMode, 0, 0,
          (Value)&rounding_modes[as_precision(args[0]).rounding])

static Decimal decimal_of(Value v)
{
    if (!has_class(v, CLS(BigDecimal)))
        throw_cast(v, "java.math.BigDecimal");
    return (Decimal)v;
}

static Decimal whole(int64_t n)
{
    return decimal_new(big_from_long(n), 0);
}

static Decimal from_source(Value source)
{
    if (is_integer(source))
        return number_to_decimal(source);
    if (is_floating(source))
        return decimal_from_double_exactly(as_double(source));
    if (is_array_of(source, ELEMENT_CHAR))
        return decimal_parse(
            string_new(ARRAY_DATA(uint16_t, source), (size_t)AS(Array, source)->length));
    if (source != NIL && !is_string(source))
        THROW(IllegalArgumentException, "No matching ctor found for class java.math.BigDecimal");
    return decimal_parse(source);
}

/* (source), (unscaled scale), and each of those with a MathContext after it. */
CONSTRUCTOR(BigDecimal, 1, 3)
{
    int context_index = argc >= 2 && is_number(args[1]) ? 2 : 1;
    Decimal d = from_source(args[0]);
    if (context_index == 2)
        d = decimal_new(d->unscaled, (int64_t)d->scale + as_int(args[1]));
    return (Value)decimal_round(d,
                                argc > context_index ? as_precision(args[context_index]) : EXACT);
}

FIELD_IS(BigDecimal, ZERO, (Value)whole(0))
FIELD_IS(BigDecimal, ONE, (Value)whole(1))
FIELD_IS(BigDecimal, TWO, (Value)whole(2))
FIELD_IS(BigDecimal, TEN, (Value)whole(10))

STATIC_METHOD(BigDecimal, valueOf, 1, 2)
{
    if (argc == 1 && !is_integer(args[0]))
        return (Value)decimal_from_double(as_double(args[0]));
    return (Value)decimal_new(big_from_long(as_long(args[0])), argc == 2 ? as_int(args[1]) : 0);
}

static Decimal magnitude(Decimal d)
{
    return decimal_new(big_abs(d->unscaled), d->scale);
}

static Decimal move_point_left(Decimal d, int64_t places)
{
    Decimal moved = decimal_new(d->unscaled, d->scale + places);
    return moved->scale < 0 ? decimal_with_scale(moved, 0, ROUND_UNNECESSARY) : moved;
}

static Decimal power(Decimal base, int64_t exponent, Precision precision)
{
    if (labs(exponent) > LARGEST_POWER || (exponent < 0 && precision.digits == 0))
        THROW(ArithmeticException, "Invalid operation");
    Decimal exact =
        decimal_new(big_power(base->unscaled, labs(exponent)), base->scale * labs(exponent));
    return exponent < 0 ? decimal_divide(whole(1), exact, precision) : exact;
}

static Decimal square_root(Decimal d, Precision precision)
{
    if (big_sign(d->unscaled) < 0)
        THROW(ArithmeticException, "Attempted square root of negative BigDecimal");
    /* The scale must be even to be halved, and leave the root more digits than are kept. */
    int64_t places = 2 * ((int64_t)precision.digits + 1) + (d->scale & 1);
    Big square = big_times_power_of_ten(d->unscaled, places);
    mpz_t result;
    mpz_init(result);
    bool is_exact = mpz_root(result, MPZ(square), 2) != 0;
    Decimal root = decimal_new(big_take(result), (d->scale + places) / 2);
    if (!is_exact && precision.digits == 0)
        THROW(ArithmeticException, "Computed square root not exact.");
    if (!is_exact) /* one more digit, not zero, stands for the rest */
        root = decimal_add(root, decimal_new(big_from_long(1), (int64_t)root->scale + 1));
    return decimal_trim_to(decimal_round(root, precision), d->scale / 2);
}

/* From the receiver a, `count` arguments and then perhaps a MathContext, to a rounded BigDecimal.
 */
#define ROUNDED_OPERATION(name, count, expression)                                       \
    METHOD(BigDecimal, name, count, (count) + 1)                                         \
    {                                                                                    \
        Decimal a = decimal_of(args[0]);                                                 \
        Precision precision = argc > (count) + 1 ? as_precision(args[argc - 1]) : EXACT; \
        return (Value)decimal_round(expression, precision);                              \
    }

/* From the receiver a and `count` arguments to a BigDecimal. */
#define OPERATION(name, count, expression) \
    METHOD(BigDecimal, name, count, count) \
    {                                      \
        Decimal a = decimal_of(args[0]);   \
        return (Value)(expression);        \
    }

#define OTHER decimal_of(args[1])

ROUNDED_OPERATION(add, 1, decimal_add(a, OTHER))
ROUNDED_OPERATION(subtract, 1, decimal_subtract(a, OTHER))
ROUNDED_OPERATION(multiply, 1, decimal_multiply(a, OTHER))
ROUNDED_OPERATION(divideToIntegralValue, 1, decimal_quotient(a, OTHER, precision))
ROUNDED_OPERATION(pow, 1, power(a, as_int(args[1]), precision))
ROUNDED_OPERATION(negate, 0, decimal_negate(a))
ROUNDED_OPERATION(abs, 0, magnitude(a))
ROUNDED_OPERATION(plus, 0, a)
OPERATION(round, 1, decimal_round(a, as_precision(args[1])))
OPERATION(sqrt, 1, square_root(a, as_precision(args[1])))
OPERATION(min, 1, decimal_compare(a, OTHER) <= 0 ? a : OTHER)
OPERATION(max, 1, decimal_compare(a, OTHER) >= 0 ? a : OTHER)
OPERATION(stripTrailingZeros, 0, decimal_trim(a))
OPERATION(movePointLeft, 1, move_point_left(a, as_int(args[1])))
OPERATION(movePointRight, 1, move_point_left(a, -(int64_t)as_int(args[1])))
OPERATION(scaleByPowerOfTen, 1, decimal_new(a->unscaled, (int64_t)a->scale - as_int(args[1])))
OPERATION(ulp, 0, decimal_new(big_from_long(1), a->scale))

METHOD(BigDecimal, divide, 1, 3)
{
    Decimal a = decimal_of(args[0]);
    if (argc == 2 || has_class(args[2], CLS(MathContext)))
        return (Value)decimal_divide(a, OTHER, argc == 2 ? EXACT : as_precision(args[2]));
    int32_t scale = argc == 4 ? as_int(args[2]) : a->scale;
    return (Value)decimal_divide_to_scale(a, OTHER, scale, as_rounding(args[argc - 1]));
}

METHOD(BigDecimal, remainder, 1, 2)
{
    Precision precision = argc == 3 ? as_precision(args[2]) : EXACT;
    return (Value)decimal_remainder(decimal_of(args[0]), OTHER, precision);
}

METHOD(BigDecimal, divideAndRemainder, 1, 2)
{
    Precision precision = argc == 3 ? as_precision(args[2]) : EXACT;
    Value pair = array_new_of(CLS(BigDecimal), 2);
    array_set(pair, 0, (Value)decimal_quotient(decimal_of(args[0]), OTHER, precision));
    array_set(pair, 1, (Value)decimal_remainder(decimal_of(args[0]), OTHER, precision));
    return pair;
}

METHOD(BigDecimal, setScale, 1, 2)
{
    Rounding rounding = argc == 3 ? as_rounding(args[2]) : ROUND_UNNECESSARY;
    return (Value)decimal_with_scale(decimal_of(args[0]), as_int(args[1]), rounding);
}

static Big exact_whole(Value v)
{
    return decimal_with_scale(decimal_of(v), 0, ROUND_UNNECESSARY)->unscaled;
}

static int64_t exact_value(Value v, int64_t largest)
{
    Big big = exact_whole(v);
    if (!big_fits_long(big) || big_low_bits(big) > largest || big_low_bits(big) < ~largest)
        THROW(ArithmeticException, "Overflow");
    return big_low_bits(big);
}

static Value shown_by(void (*add)(Text *, Decimal), Value v)
{
    Text text = {0};
    add(&text, decimal_of(v));
    return text_to_string(&text);
}

METHOD_IS(BigDecimal, scale, 0, 0, fixnum(decimal_of(args[0])->scale))
METHOD_IS(BigDecimal, precision, 0, 0, fixnum(big_digit_count(decimal_of(args[0])->unscaled)))
METHOD_IS(BigDecimal, signum, 0, 0, fixnum(number_sign(args[0])))
METHOD_IS(BigDecimal, unscaledValue, 0, 0,
          big_as_class(decimal_of(args[0])->unscaled, CLS(BigInteger)))
METHOD_IS(BigDecimal, toBigInteger, 0, 0, big_as_class(number_to_big(args[0]), CLS(BigInteger)))
METHOD_IS(BigDecimal, toBigIntegerExact, 0, 0, big_as_class(exact_whole(args[0]), CLS(BigInteger)))
METHOD_IS(BigDecimal, longValueExact, 0, 0, long_new(exact_value(args[0], INT64_MAX)))
METHOD_IS(BigDecimal, intValueExact, 0, 0, fixnum(exact_value(args[0], INT32_MAX)))
METHOD_IS(BigDecimal, shortValueExact, 0, 0, short_new((int16_t)exact_value(args[0], INT16_MAX)))
METHOD_IS(BigDecimal, byteValueExact, 0, 0, byte_new((int8_t)exact_value(args[0], INT8_MAX)))
METHOD_IS(BigDecimal, toPlainString, 0, 0, shown_by(text_add_plain_decimal, args[0]))
METHOD_IS(BigDecimal, toEngineeringString, 0, 0, shown_by(text_add_engineering_decimal, args[0]))
