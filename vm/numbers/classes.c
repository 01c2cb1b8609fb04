/* The classes of numbers and booleans: how their instances compare, hash and print. */
#include <math.h>

#include "vm/collections/equality.h"
#include "vm/exec/error.h"
#include "vm/numbers/digits.h"
#include "vm/numbers/tower.h"

/* Numbers are = only within a category: integers, ratios, decimals or floating-point. */
static NumberKind category_of(Value v)
{
    NumberKind kind = number_kind(v);
    return kind == NUMBER_BIG ? NUMBER_LONG : kind;
}

static bool number_equiv(Value self, Value other)
{
    return is_number(other) && category_of(self) == category_of(other) && number_same(self, other);
}

static bool exact_equals(Value self, Value other)
{
    return class_of(self) == class_of(other) && number_same(self, other);
}

static bool floating_equals(Value self, Value other)
{
    return class_of(self) == class_of(other) &&
           double_order(as_double(self), as_double(other)) == 0;
}

static bool decimal_equals(Value self, Value other)
{
    return exact_equals(self, other) && ((Decimal)self)->scale == ((Decimal)other)->scale;
}

static int32_t fold_halves(int64_t bits)
{
    return (int32_t)(bits ^ (bits >> 32));
}

static int32_t fixed_hash(Value self)
{
    return hash_long(number_long_value(self));
}

static int32_t long_hash_code(Value self)
{
    return fold_halves(number_long_value(self));
}

static int32_t payload_hash_code(Value self)
{
    return immediate_payload(self);
}

static int32_t double_hash_code(Value self)
{
    return fold_halves(double_bits(as_double(self)));
}

/* The two zeros are =, so they hash alike. */
static int32_t floating_hash(Value self)
{
    return as_double(self) == 0 ? 0 : ops_of(self)->hash_code(self);
}

static int32_t big_integer_hash_code(Value self)
{
    return big_hash_code((Big)self);
}

static int32_t big_int_hash_code(Value self)
{
    return big_fits_long((Big)self) ? long_hash_code(self) : big_hash_code((Big)self);
}

static int32_t big_hash(Value self)
{
    return big_fits_long((Big)self) ? fixed_hash(self) : big_hash_code((Big)self);
}

static int32_t ratio_hash_code(Value self)
{
    return big_hash_code(AS(Ratio, self)->numerator) ^ big_hash_code(AS(Ratio, self)->denominator);
}

static int32_t scaled_hash_code(Value self)
{
    return decimal_hash_code((Decimal)self);
}

static int32_t trimmed_hash(Value self)
{
    return decimal_hash_code(decimal_trim((Decimal)self));
}

static void number_to_string(Value self, Text *out)
{
    switch (number_kind(self)) {
    case NUMBER_LONG:
        text_add_long(out, number_long_value(self), 10);
        break;
    case NUMBER_BIG:
        text_add_c(out, big_to_c((Big)self, 10));
        break;
    case NUMBER_RATIO:
        text_format(out, "%s/%s", big_to_c(AS(Ratio, self)->numerator, 10),
                    big_to_c(AS(Ratio, self)->denominator, 10));
        break;
    case NUMBER_DECIMAL:
        text_add_decimal(out, (Decimal)self);
        break;
    case NUMBER_DOUBLE:
        if (is_double(self))
            text_add_double(out, as_double(self));
        else
            text_add_float(out, number_float_value(self));
    }
}

void number_print(Text *out, Value number)
{
    if (is_floating(number) && !isfinite(as_double(number))) {
        double d = as_double(number);
        text_add_c(out, isnan(d) ? "##NaN" : d > 0 ? "##Inf" : "##-Inf");
        return;
    }
    text_add_str(out, number);
    if (has_class(number, CLS(BigInt)))
        text_add_unit(out, 'N');
    else if (has_class(number, CLS(BigDecimal)))
        text_add_unit(out, 'M');
}

#define COMPARABLE_NUMBER "java.lang.Number java.lang.Comparable"
#define NUMBER_OPS(equals_op, hash_op, hash_code_op)                                 \
    .equiv = number_equiv, .compare = number_compare, .to_string = number_to_string, \
    .equals = (equals_op), .hash = (hash_op), .hash_code = (hash_code_op)

CLASS(Number, "java.lang.Number", "java.io.Serializable");
CLASS(Long, "java.lang.Long", COMPARABLE_NUMBER,
      NUMBER_OPS(exact_equals, fixed_hash, long_hash_code));
CLASS(Integer, "java.lang.Integer", COMPARABLE_NUMBER,
      NUMBER_OPS(exact_equals, fixed_hash, payload_hash_code));
CLASS(Short, "java.lang.Short", COMPARABLE_NUMBER,
      NUMBER_OPS(exact_equals, fixed_hash, payload_hash_code));
CLASS(Byte, "java.lang.Byte", COMPARABLE_NUMBER,
      NUMBER_OPS(exact_equals, fixed_hash, payload_hash_code));
CLASS(Double, "java.lang.Double", COMPARABLE_NUMBER,
      NUMBER_OPS(floating_equals, floating_hash, double_hash_code));
CLASS(Float, "java.lang.Float", COMPARABLE_NUMBER,
      NUMBER_OPS(floating_equals, floating_hash, payload_hash_code));
CLASS(BigInt, "clojure.lang.BigInt", "java.lang.Number clojure.lang.IHashEq",
      NUMBER_OPS(exact_equals, big_hash, big_int_hash_code));
CLASS(BigInteger, "java.math.BigInteger", COMPARABLE_NUMBER,
      NUMBER_OPS(exact_equals, big_hash, big_integer_hash_code));
CLASS(Ratio, "clojure.lang.Ratio", COMPARABLE_NUMBER,
      NUMBER_OPS(exact_equals, ratio_hash_code, ratio_hash_code));
CLASS(BigDecimal, "java.math.BigDecimal", COMPARABLE_NUMBER,
      NUMBER_OPS(decimal_equals, trimmed_hash, scaled_hash_code));

static int32_t boolean_hash_code(Value self)
{
    return self == TRUE_VALUE ? 1231 : 1237;
}

static int boolean_compare(Value self, Value other)
{
    if (!is_boolean(other))
        throw_cast(other, "java.lang.Boolean");
    return immediate_payload(self) - immediate_payload(other);
}

static void boolean_to_string(Value self, Text *out)
{
    text_add_c(out, self == TRUE_VALUE ? "true" : "false");
}

CLASS(Boolean, "java.lang.Boolean", "java.io.Serializable java.lang.Comparable",
      .hash_code = boolean_hash_code, .compare = boolean_compare, .to_string = boolean_to_string);
