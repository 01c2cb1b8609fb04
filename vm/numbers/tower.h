/* The numeric tower from inside: the kinds of number, and the conversions between them. */
#ifndef FRAMELET_VM_NUMBERS_TOWER_H
#define FRAMELET_VM_NUMBERS_TOWER_H

#include "vm/numbers/decimal.h"
#include "vm/numbers/number.h"

/* An operation on two numbers is done in the later of their kinds. */
typedef enum NumberKind {
    NUMBER_LONG, /* with Integer, Short, Byte, and Numbers from outside the tower */
    NUMBER_BIG,  /* BigInt and BigInteger */
    NUMBER_RATIO,
    NUMBER_DECIMAL,
    NUMBER_DOUBLE, /* with Float */
} NumberKind;

/* In lowest terms, with a denominator above one. */
typedef struct Ratio {
    Object header;
    Big numerator, denominator;
} Ratio;

/* Throws if v is no number. So does each function here that takes one. */
NumberKind number_kind(Value v);

static inline bool is_double(Value v)
{
    return is_flonum(v) || has_class(v, CLS(Double));
}

static inline bool is_big(Value v)
{
    return has_class(v, CLS(BigInt)) || has_class(v, CLS(BigInteger));
}

static inline Value integer_new(int32_t n)
{
    return IMMEDIATE(IMMEDIATE_INTEGER, n);
}

static inline Value short_new(int16_t n)
{
    return IMMEDIATE(IMMEDIATE_SHORT, n);
}

static inline Value byte_new(int8_t n)
{
    return IMMEDIATE(IMMEDIATE_BYTE, n);
}

/* The Ratio or BigInt that a / b is. */
Value ratio_reduce(Big a, Big b);
/* A Long if it fits, else a BigInt. */
Value big_to_smallest(Big big);

/* Conversions that never fail for range, like Java's longValue and intValue: integers wrap round,
 * and floating-point numbers stop at the limits. */
int64_t number_long_value(Value v);
int32_t number_int_value(Value v);
float number_float_value(Value v);
int64_t double_to_long(double d);
/* The bits of d, with one pattern for every NaN. */
int64_t double_bits(double d);
int32_t float_bits(float f);
/* A total order: -0.0 is below 0.0, and NaN above everything. */
int double_order(double a, double b);
/* Math.max if side is 1, and Math.min if it is -1. */
double double_extreme(double a, double b, int side);

/* The whole part. */
Big number_to_big(Value v);
/* A ratio is divided out to the precision in force. */
Decimal number_to_decimal(Value v);
Decimal ratio_to_decimal(const Ratio *ratio, Precision precision);

/* The casts `char`, `byte`, `short` and `float`, which throw when out of range. */
uint16_t as_code_unit(Value v);
int8_t as_byte(Value v);
int16_t as_short(Value v);
float as_float(Value v);

/* 0 where either is NaN. */
int number_compare(Value a, Value b);
int number_sign(Value v);
Value number_abs(Value v);
Value number_subtract_promoting(Value a, Value b);
Value number_multiply_promoting(Value a, Value b);
Value number_negate_promoting(Value a);

#endif
