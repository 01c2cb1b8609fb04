/* Numbers: the numeric tower and arithmetic over it.
 *
 * A Long is a fixnum or a BoxedLong, and a Double a flonum or a BoxedDouble; each has only the
 * first form that fits. Float, Integer, Short and Byte are immediates, which come only from casts
 * and constructors that name them: a host method that returns an int gives a Long here. */
#ifndef FRAMELET_VM_NUMBERS_NUMBER_H
#define FRAMELET_VM_NUMBERS_NUMBER_H

#include "vm/object/class.h"

typedef struct BoxedLong {
    Object header;
    int64_t value;
} BoxedLong;

typedef struct BoxedDouble {
    Object header;
    double value;
} BoxedDouble;

Value long_box(int64_t n);
Value double_box(double d);
Value float_new(float f);

static inline Value long_new(int64_t n)
{
    return likely(n >= FIXNUM_MIN && n <= FIXNUM_MAX) ? fixnum(n) : long_box(n);
}

/* Whether v is a Long, be it a fixnum or boxed. */
static inline bool is_long(Value v)
{
    return is_fixnum(v) || has_class(v, CLS(Long));
}

static inline int64_t long_value(Value v)
{
    return is_fixnum(v) ? fixnum_value(v) : AS(BoxedLong, v)->value;
}

static inline Value double_new(double d)
{
    Value encoded = flonum_encode(d);
    return likely(is_flonum(encoded)) ? encoded : double_box(d);
}

/* For a double that is read, parsed or named. A NaN among those is boxed though it fits a flonum,
 * because collections find one NaN object equal to itself, and to no other. */
static inline Value double_object(double d)
{
    return __builtin_isnan(d) ? double_box(d) : double_new(d);
}

static inline bool is_number(Value v)
{
    return (v & 3) != 0 || has_trait(v, TRAIT_NUMBER);
}

/* An Integer, a Short or a Byte. */
static inline bool is_narrow_integer(Value v)
{
    return is_immediate(v, IMMEDIATE_INTEGER) || is_immediate(v, IMMEDIATE_BYTE) ||
           is_immediate(v, IMMEDIATE_SHORT);
}

/* The Long that is = to one of those three, or else v itself. */
static inline Value widened(Value v)
{
    return is_narrow_integer(v) ? fixnum(immediate_payload(v)) : v;
}

bool is_fixed_integer(Value v); /* int?: Long, Integer, Short or Byte */
bool is_integer(Value v);       /* integer?: those, BigInt and BigInteger */
bool is_floating(Value v);      /* float?: Double or Float */

int64_t as_long_slow(Value v);

/* Any number as by `long`: truncated, and an error if out of range or not a number. */
static inline int64_t as_long(Value v)
{
    return likely(is_fixnum(v)) ? fixnum_value(v) : as_long_slow(v);
}

int32_t as_int(Value v);
double as_double(Value v);

/* clojure.core's operations on two numbers of any kind. */
Value number_add(Value a, Value b);
Value number_subtract(Value a, Value b);
Value number_multiply(Value a, Value b);
Value number_divide(Value a, Value b);
/* Where the JVM has a primitive double, dividing by zero gives an infinity or NaN. */
Value number_divide_primitive(Value a, Value b);
Value number_quot(Value a, Value b);
Value number_rem(Value a, Value b);
Value number_mod(Value a, Value b);
Value number_negate(Value a);
Value number_add_promoting(Value a, Value b); /* +' */
bool number_less(Value a, Value b);
bool number_less_or_equal(Value a, Value b);
bool number_same(Value a, Value b); /* == */

/* The number that a token of the reader spells (1, -0x1F, 2r101, 1/2, 1e3, 1N, 1.5M), or NONE. */
Value number_read(Value token);
/* Appends a number as `pr` shows it (1N, 1.5M, ##Inf); text_add_str shows it as `str` does. */
void number_print(Text *out, Value number);

#endif
