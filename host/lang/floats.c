/* The members of Double and Float. */
#include <float.h>
#include <math.h>

#include "host/io/families.h"
#include "vm/collections/array.h"
#include "vm/collections/equality.h"
#include "vm/exec/error.h"
#include "vm/numbers/digits.h"
#include "vm/numbers/tower.h"

static _Noreturn void throw_bad_number(Value string)
{
    const char *text = string_to_c(string);
    if (text[strspn(text, " \t\n\r\f")] == '\0')
        THROW(NumberFormatException, "empty String");
    THROW(NumberFormatException, "For input string: \"%S\"", string);
}

/* A number, or what a string spells. */
static Value double_from(Value v)
{
    double d;
    if (is_number(v))
        return double_new(as_double(v));
    if (!parse_double(v, &d))
        throw_bad_number(v);
    return double_object(d);
}

static Value float_from(Value v)
{
    float f;
    if (is_number(v))
        return float_new(number_float_value(v));
    if (!parse_float(v, &f))
        throw_bad_number(v);
    return float_new(f);
}

static Value order_of(Value a, Value b)
{
    return fixnum(double_order(as_double(a), as_double(b)));
}

/* The larger of the two arguments if side is 1, the smaller if it is -1. */
static Value extreme(const Value *args, int side)
{
    double a = as_double(args[0]), b = as_double(args[1]);
    return double_new(double_extreme(a, b, side));
}

#define FLOATING_MEMBERS(cls, type, LIMIT, parser)                                              \
    FIELD_RETURNING(cls, MAX_VALUE, type##_new(LIMIT##_MAX))                                    \
    FIELD_RETURNING(cls, MIN_VALUE, type##_new(LIMIT##_TRUE_MIN))                               \
    FIELD_RETURNING(cls, MIN_NORMAL, type##_new(LIMIT##_MIN))                                   \
    FIELD_RETURNING(cls, MAX_EXPONENT, fixnum(LIMIT##_MAX_EXP - 1))                             \
    FIELD_RETURNING(cls, MIN_EXPONENT, fixnum(LIMIT##_MIN_EXP - 1))                             \
    FIELD_RETURNING(cls, PRECISION, fixnum(LIMIT##_MANT_DIG))                                   \
    FIELD_RETURNING(cls, POSITIVE_INFINITY, type##_new(INFINITY))                               \
    FIELD_RETURNING(cls, NEGATIVE_INFINITY, type##_new(-INFINITY))                              \
    FIELD_RETURNING(cls, NaN, type##_from(string_from_c("NaN")))                                \
    FIELD_RETURNING(cls, SIZE, fixnum(8 * sizeof(type)))                                        \
    FIELD_RETURNING(cls, BYTES, fixnum(sizeof(type)))                                           \
    FIELD_RETURNING(cls, TYPE, (Value)primitive_class_named(#type))                             \
    STATIC_RETURNING(cls, parser, 1, 1, type##_from((Value)as_string(args[0])))                 \
    STATIC_RETURNING(cls, valueOf, 1, 1, type##_from(args[0]))                                  \
    STATIC_RETURNING(cls, toString, 1, 1, to_str(type##_from(args[0])))                         \
    STATIC_RETURNING(cls, hashCode, 1, 1, fixnum(java_hash_code(type##_from(args[0]))))         \
    STATIC_RETURNING(cls, compare, 2, 2, order_of(type##_from(args[0]), type##_from(args[1])))  \
    STATIC_RETURNING(cls, isNaN, 1, 1, boolean(isnan(as_double(args[0]))))                      \
    STATIC_RETURNING(cls, isInfinite, 1, 1, boolean(isinf(as_double(args[0]))))                 \
    STATIC_RETURNING(cls, isFinite, 1, 1, boolean(isfinite(as_double(args[0]))))                \
    STATIC_RETURNING(cls, sum, 2, 2, type##_from(number_add(args[0], args[1])))                 \
    STATIC_RETURNING(cls, max, 2, 2, type##_from(extreme(args, 1)))                             \
    STATIC_RETURNING(cls, min, 2, 2, type##_from(extreme(args, -1)))                            \
    METHOD_RETURNING(cls, isNaN, 0, 0, boolean(isnan(as_double(args[0]))))                      \
    METHOD_RETURNING(cls, isInfinite, 0, 0, boolean(isinf(as_double(args[0]))))                 \
    METHOD_RETURNING(cls, compareTo, 1, 1, order_of(args[0], (Value)expect(args[1], CLS(cls)))) \
    CONSTRUCTOR(cls, 1, 1)                                                                      \
    {                                                                                           \
        return type##_from(args[0]);                                                            \
    }

FLOATING_MEMBERS(Double, double, DBL, parseDouble)
FLOATING_MEMBERS(Float, float, FLT, parseFloat)

typedef union DoubleBits {
    double value;
    int64_t bits;
} DoubleBits;

STATIC_METHOD(Double, doubleToLongBits, 1, 1)
{
    return long_new(double_bits(as_double(args[0])));
}

STATIC_METHOD(Float, floatToIntBits, 1, 1)
{
    return integer_new(float_bits(number_float_value(args[0])));
}

STATIC_METHOD(Float, floatToRawIntBits, 1, 1)
{
    return integer_new(float_bits(number_float_value(args[0])));
}

STATIC_METHOD(Double, doubleToRawLongBits, 1, 1)
{
    return long_new((DoubleBits){.value = as_double(args[0])}.bits);
}

STATIC_METHOD(Double, longBitsToDouble, 1, 1)
{
    return double_new((DoubleBits){.bits = as_long(args[0])}.value);
}

STATIC_METHOD(Float, intBitsToFloat, 1, 1)
{
    return float_from(IMMEDIATE(IMMEDIATE_FLOAT, as_int(args[0])));
}

STATIC_METHOD(Double, toHexString, 1, 1)
{
    Text text = {0};
    text_add_hex_double(&text, as_double(args[0]));
    return text_to_string(&text);
}
