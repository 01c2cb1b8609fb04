/* The members of java.math's BigDecimal, MathContext and RoundingMode. */
#include <stdlib.h>

#include "host/io/families.h"
#include "vm/collections/array.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/numbers/tower.h"
#include "vm/object/enum.h"

#define LARGEST_POWER 999999999

extern Class class_RoundingMode;

#define ROUNDING_CONSTANT(name) {{&class_RoundingMode}, ROUND_##name, #name, NULL},
static const EnumConstant rounding_modes[] = {EACH_ROUNDING(ROUNDING_CONSTANT)};

ENUM_CLASS(RoundingMode, "java.math.RoundingMode", "", rounding_modes)

#define ROUNDING_FIELDS(name)                                                   \
    FIELD_RETURNING(RoundingMode, name, (Value)(rounding_modes + ROUND_##name)) \
    FIELD_RETURNING(BigDecimal, ROUND_##name, fixnum(ROUND_##name))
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

STATIC_FIELD(MathContext, UNLIMITED)
{
    return context_new(0, ROUND_HALF_UP);
}

STATIC_FIELD(MathContext, DECIMAL32)
{
    return context_new(7, ROUND_HALF_EVEN);
}

STATIC_FIELD(MathContext, DECIMAL64)
{
    return context_new(16, ROUND_HALF_EVEN);
}

STATIC_FIELD(MathContext, DECIMAL128)
{
    return context_new(34, ROUND_HALF_EVEN);
}

METHOD(MathContext, getPrecision, 0, 0)
{
    return fixnum(as_precision(args[0]).digits);
}

METHOD(MathContext, getRoundingMode, 0, 0)
{
    return (Value)&rounding_modes[as_precision(args[0]).rounding];
}

static Decimal decimal_of(Value v)
{
    if (!has_class(v, CLS(BigDecimal)))
        throw_cast(v, "java.math.BigDecimal");
    return (Decimal)v;
}

/* That of the MathContext at args[index], if there is one. */
static Precision optional_precision(const Value *args, int argc, int index)
{
    return argc > index ? as_precision(args[index]) : EXACT;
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
    return (Value)decimal_round(d, optional_precision(args, argc, context_index));
}

STATIC_FIELD(BigDecimal, ZERO)
{
    return (Value)whole(0);
}

STATIC_FIELD(BigDecimal, ONE)
{
    return (Value)whole(1);
}

STATIC_FIELD(BigDecimal, TWO)
{
    return (Value)whole(2);
}

STATIC_FIELD(BigDecimal, TEN)
{
    return (Value)whole(10);
}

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
METHOD(BigDecimal, add, 1, 2)
{
    Decimal self = decimal_of(args[0]), other = decimal_of(args[1]);
    return (Value)decimal_round(decimal_add(self, other), optional_precision(args, argc, 2));
}

METHOD(BigDecimal, subtract, 1, 2)
{
    Decimal self = decimal_of(args[0]), other = decimal_of(args[1]);
    return (Value)decimal_round(decimal_subtract(self, other), optional_precision(args, argc, 2));
}

METHOD(BigDecimal, multiply, 1, 2)
{
    Decimal self = decimal_of(args[0]), other = decimal_of(args[1]);
    return (Value)decimal_round(decimal_multiply(self, other), optional_precision(args, argc, 2));
}

METHOD(BigDecimal, divideToIntegralValue, 1, 2)
{
    Decimal self = decimal_of(args[0]), other = decimal_of(args[1]);
    Precision precision = optional_precision(args, argc, 2);
    return (Value)decimal_round(decimal_quotient(self, other, precision), precision);
}

METHOD(BigDecimal, pow, 1, 2)
{
    Decimal self = decimal_of(args[0]);
    Precision precision = optional_precision(args, argc, 2);
    return (Value)decimal_round(power(self, as_int(args[1]), precision), precision);
}

METHOD(BigDecimal, negate, 0, 1)
{
    Decimal self = decimal_of(args[0]);
    return (Value)decimal_round(decimal_negate(self), optional_precision(args, argc, 1));
}

METHOD(BigDecimal, abs, 0, 1)
{
    Decimal self = decimal_of(args[0]);
    return (Value)decimal_round(magnitude(self), optional_precision(args, argc, 1));
}

METHOD(BigDecimal, plus, 0, 1)
{
    Decimal self = decimal_of(args[0]);
    return (Value)decimal_round(self, optional_precision(args, argc, 1));
}

METHOD(BigDecimal, round, 1, 1)
{
    return (Value)decimal_round(decimal_of(args[0]), as_precision(args[1]));
}

METHOD(BigDecimal, sqrt, 1, 1)
{
    return (Value)square_root(decimal_of(args[0]), as_precision(args[1]));
}

METHOD(BigDecimal, min, 1, 1)
{
    Decimal self = decimal_of(args[0]), other = decimal_of(args[1]);
    return (Value)(decimal_compare(self, other) <= 0 ? self : other);
}

METHOD(BigDecimal, max, 1, 1)
{
    Decimal self = decimal_of(args[0]), other = decimal_of(args[1]);
    return (Value)(decimal_compare(self, other) >= 0 ? self : other);
}

METHOD(BigDecimal, stripTrailingZeros, 0, 0)
{
    return (Value)decimal_trim(decimal_of(args[0]));
}

METHOD(BigDecimal, movePointLeft, 1, 1)
{
    return (Value)move_point_left(decimal_of(args[0]), as_int(args[1]));
}

METHOD(BigDecimal, movePointRight, 1, 1)
{
    return (Value)move_point_left(decimal_of(args[0]), -(int64_t)as_int(args[1]));
}

METHOD(BigDecimal, scaleByPowerOfTen, 1, 1)
{
    Decimal self = decimal_of(args[0]);
    return (Value)decimal_new(self->unscaled, (int64_t)self->scale - as_int(args[1]));
}

METHOD(BigDecimal, ulp, 0, 0)
{
    return (Value)decimal_new(big_from_long(1), decimal_of(args[0])->scale);
}

METHOD(BigDecimal, divide, 1, 3)
{
    Decimal a = decimal_of(args[0]);
    if (argc == 2 || has_class(args[2], CLS(MathContext)))
        return (Value)decimal_divide(a, decimal_of(args[1]), optional_precision(args, argc, 2));
    int32_t scale = argc == 4 ? as_int(args[2]) : a->scale;
    return (Value)decimal_divide_to_scale(a, decimal_of(args[1]), scale,
                                          as_rounding(args[argc - 1]));
}

METHOD(BigDecimal, remainder, 1, 2)
{
    Precision precision = optional_precision(args, argc, 2);
    return (Value)decimal_remainder(decimal_of(args[0]), decimal_of(args[1]), precision);
}

METHOD(BigDecimal, divideAndRemainder, 1, 2)
{
    Precision precision = optional_precision(args, argc, 2);
    Value pair = array_new_of(CLS(BigDecimal), 2);
    array_set(pair, 0,
              (Value)decimal_quotient(decimal_of(args[0]), decimal_of(args[1]), precision));
    array_set(pair, 1,
              (Value)decimal_remainder(decimal_of(args[0]), decimal_of(args[1]), precision));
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

METHOD(BigDecimal, scale, 0, 0)
{
    return fixnum(decimal_of(args[0])->scale);
}

METHOD(BigDecimal, precision, 0, 0)
{
    return fixnum(big_digit_count(decimal_of(args[0])->unscaled));
}

METHOD(BigDecimal, signum, 0, 0)
{
    return fixnum(number_sign(args[0]));
}

METHOD(BigDecimal, unscaledValue, 0, 0)
{
    return big_as_class(decimal_of(args[0])->unscaled, CLS(BigInteger));
}

METHOD(BigDecimal, toBigInteger, 0, 0)
{
    return big_as_class(number_to_big(args[0]), CLS(BigInteger));
}

METHOD(BigDecimal, toBigIntegerExact, 0, 0)
{
    return big_as_class(exact_whole(args[0]), CLS(BigInteger));
}

METHOD(BigDecimal, longValueExact, 0, 0)
{
    return long_new(exact_value(args[0], INT64_MAX));
}

METHOD(BigDecimal, intValueExact, 0, 0)
{
    return fixnum(exact_value(args[0], INT32_MAX));
}

METHOD(BigDecimal, shortValueExact, 0, 0)
{
    return short_new((int16_t)exact_value(args[0], INT16_MAX));
}

METHOD(BigDecimal, byteValueExact, 0, 0)
{
    return byte_new((int8_t)exact_value(args[0], INT8_MAX));
}

METHOD(BigDecimal, toPlainString, 0, 0)
{
    return shown_by(text_add_plain_decimal, args[0]);
}

METHOD(BigDecimal, toEngineeringString, 0, 0)
{
    return shown_by(text_add_engineering_decimal, args[0]);
}
