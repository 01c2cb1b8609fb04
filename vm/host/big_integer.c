/* The members of java.math.BigInteger, and of clojure.lang's BigInt and Ratio. */
#include <stdlib.h>

#include "vm/error.h"
#include "vm/host/terse.h"
#include "vm/member.h"
#include "vm/numbers/arrays.h"
#include "vm/numbers/tower.h"

#define PRIMALITY_ROUNDS 30

static Big big_of(Value v)
{
    if (!is_big(v))
        throw_cast(v, "java.math.BigInteger");
    return (Big)v;
}

static Value big_integer(Big big)
{
    return big_as_class(big, CLS(BigInteger));
}

static Big from_string(Value string, int radix)
{
    size_t size;
    const char *text = string_to_utf8((Value)as_string(string), &size);
    if (radix < 2 || radix > 36)
        THROW(NumberFormatException, "Radix out of range");
    if (size == 0)
        THROW(NumberFormatException, "Zero length BigInteger");
    Big big = strlen(text) == size ? big_parse(text, radix) : NULL;
    if (big == NULL && radix != 10)
        THROW(NumberFormatException, "For input string: \"%S\" under radix %d", string, radix);
    if (big == NULL)
        THROW(NumberFormatException, "For input string: \"%S\"", string);
    return big;
}

static Big power_of_two(int64_t exponent)
{
    return big_shift_left(big_from_long(1), exponent);
}

static const Array *as_bytes(Value v)
{
    return expect(v, array_class_of_kind(ELEMENT_BYTE));
}

/* The most significant byte comes first. */
static Big from_unsigned_bytes(const Array *bytes)
{
    big_check_bits(8.0 * bytes->length);
    mpz_t result;
    mpz_init(result);
    mpz_import(result, (size_t)bytes->length, 1, 1, 0, 0, bytes->data);
    return big_take(result);
}

static Big from_signed_bytes(const Array *bytes)
{
    if (bytes->length == 0)
        THROW(NumberFormatException, "Zero length BigInteger");
    Big big = from_unsigned_bytes(bytes);
    return bytes->data[0] < 0x80 ? big : big_subtract(big, power_of_two(8L * bytes->length));
}

static Big from_sign_and_bytes(int sign, const Array *bytes)
{
    Big magnitude = from_unsigned_bytes(bytes);
    if (abs(sign) > 1)
        THROW(NumberFormatException, "Invalid signum value");
    if (sign == 0 && big_sign(magnitude) != 0)
        THROW(NumberFormatException, "signum-magnitude mismatch");
    return sign < 0 ? big_negate(magnitude) : magnitude;
}

static Big from_random(int64_t bit_count, Value random)
{
    if (bit_count < 0)
        THROW(IllegalArgumentException, "numBits must be non-negative");
    Value bytes = array_new(ELEMENT_BYTE, (bit_count + 7) / 8);
    CALL_METHOD("nextBytes", random, bytes);
    return big_remainder(from_unsigned_bytes(AS(Array, bytes)), power_of_two(bit_count));
}

CONSTRUCTOR(BigInteger, 1, 2)
{
    if (argc == 1 && is_array(args[0]))
        return big_integer(from_signed_bytes(as_bytes(args[0])));
    if (argc == 1 && args[0] != NIL && !is_string(args[0]))
        THROW(IllegalArgumentException, "No matching ctor found for class java.math.BigInteger");
    if (argc == 1 || !is_number(args[0]))
        return big_integer(from_string(args[0], argc == 2 ? as_int(args[1]) : 10));
    if (is_array(args[1]))
        return big_integer(from_sign_and_bytes(as_int(args[0]), as_bytes(args[1])));
    return big_integer(from_random(as_int(args[0]), args[1]));
}

FIELD_IS(BigInteger, ZERO, big_integer(big_from_long(0)))
FIELD_IS(BigInteger, ONE, big_integer(big_from_long(1)))
FIELD_IS(BigInteger, TWO, big_integer(big_from_long(2)))
FIELD_IS(BigInteger, TEN, big_integer(big_from_long(10)))
STATIC_IS(BigInteger, valueOf, 1, 1, big_integer(big_from_long(as_long(args[0]))))

static Big divisor(Big big)
{
    if (big_sign(big) == 0)
        THROW(ArithmeticException, "BigInteger divide by zero");
    return big;
}

static Big modulus(Big big)
{
    if (big_sign(big) <= 0)
        THROW(ArithmeticException, "BigInteger: modulus not positive");
    return big;
}

static Big complement(Big big)
{
    return big_subtract(big_from_long(-1), big);
}

static Big inverse(Big big, Big m)
{
    if (!big_is_one(big_apply(mpz_gcd, big, modulus(m))))
        THROW(ArithmeticException, "BigInteger not invertible.");
    mpz_t result;
    mpz_init(result);
    mpz_invert(result, MPZ(big), MPZ(m));
    return big_take(result);
}

static Big apply_unary(void (*operation)(mpz_ptr, mpz_srcptr), Big big)
{
    mpz_t result;
    mpz_init(result);
    operation(result, MPZ(big));
    return big_take(result);
}

static Big not_negative(Big big, const char *complaint)
{
    if (big_sign(big) < 0)
        THROW(ArithmeticException, "%s", complaint);
    return big;
}

static int bit_address(Value v)
{
    if (as_int(v) < 0)
        THROW(ArithmeticException, "Negative bit address");
    return as_int(v);
}

/* From the receiver a, and any arguments, to a BigInteger. */
#define OPERATION(name, count, expression) \
    METHOD(BigInteger, name, count, count) \
    {                                      \
        Big a = big_of(args[0]);           \
        return big_integer(expression);    \
    }

#define OTHER big_of(args[1])
#define ADDRESSED_BIT power_of_two(bit_address(args[1]))

OPERATION(add, 1, big_add(a, OTHER))
OPERATION(subtract, 1, big_subtract(a, OTHER))
OPERATION(multiply, 1, big_multiply(a, OTHER))
OPERATION(divide, 1, big_quotient(a, divisor(OTHER)))
OPERATION(remainder, 1, big_remainder(a, divisor(OTHER)))
OPERATION(mod, 1, big_apply(mpz_mod, a, modulus(OTHER)))
OPERATION(modInverse, 1, inverse(a, OTHER))
OPERATION(gcd, 1, big_apply(mpz_gcd, a, OTHER))
OPERATION(min, 1, big_compare(a, OTHER) < 0 ? a : OTHER)
OPERATION(max, 1, big_compare(a, OTHER) > 0 ? a : OTHER)
OPERATION(negate, 0, big_negate(a))
OPERATION(abs, 0, big_abs(a))
OPERATION(sqrt, 0, apply_unary(mpz_sqrt, not_negative(a, "Negative BigInteger")))
OPERATION(nextProbablePrime, 0, apply_unary(mpz_nextprime, not_negative(a, "start < 0")))
OPERATION(and, 1, big_apply(mpz_and, a, OTHER))
OPERATION(or, 1, big_apply(mpz_ior, a, OTHER))
OPERATION(xor, 1, big_apply(mpz_xor, a, OTHER))
OPERATION(not, 0, complement(a))
OPERATION(andNot, 1, big_apply(mpz_and, a, complement(OTHER)))
OPERATION(shiftLeft, 1, big_shift_left(a, as_int(args[1])))
OPERATION(shiftRight, 1, big_shift_left(a, -(int64_t)as_int(args[1])))
OPERATION(setBit, 1, big_apply(mpz_ior, a, ADDRESSED_BIT))
OPERATION(clearBit, 1, big_apply(mpz_and, a, complement(ADDRESSED_BIT)))
OPERATION(flipBit, 1, big_apply(mpz_xor, a, ADDRESSED_BIT))

METHOD(BigInteger, pow, 1, 1)
{
    if (as_int(args[1]) < 0)
        THROW(ArithmeticException, "Negative exponent");
    return big_integer(big_power(big_of(args[0]), as_int(args[1])));
}

METHOD(BigInteger, modPow, 2, 2)
{
    Big exponent = big_of(args[1]), m = modulus(big_of(args[2]));
    Big base = big_sign(exponent) < 0 ? inverse(big_of(args[0]), m) : big_of(args[0]);
    exponent = big_abs(exponent);
    mpz_t result;
    mpz_init(result);
    mpz_powm(result, MPZ(base), MPZ(exponent), MPZ(m));
    return big_integer(big_take(result));
}

METHOD(BigInteger, divideAndRemainder, 1, 1)
{
    Value pair = array_new_of(CLS(BigInteger), 2);
    array_set(pair, 0, big_integer(big_quotient(big_of(args[0]), divisor(OTHER))));
    array_set(pair, 1, big_integer(big_remainder(big_of(args[0]), OTHER)));
    return pair;
}

/* The bits that differ from the sign bit. */
static Big significant_bits(Value v)
{
    return big_sign(big_of(v)) < 0 ? complement(big_of(v)) : big_of(v);
}

METHOD_IS(BigInteger, signum, 0, 0, fixnum(big_sign(big_of(args[0]))))
METHOD_IS(BigInteger, bitLength, 0, 0, fixnum(big_bit_length(significant_bits(args[0]))))
METHOD_IS(BigInteger, bitCount, 0, 0, fixnum((int64_t)mpz_popcount(MPZ(significant_bits(args[0])))))
METHOD_IS(BigInteger, getLowestSetBit, 0, 0, fixnum((int64_t)mpz_scan1(MPZ(big_of(args[0])), 0)))
METHOD_IS(BigInteger, testBit, 1, 1,
          boolean(mpz_tstbit(MPZ(big_of(args[0])), (mp_bitcnt_t)bit_address(args[1]))))
METHOD_IS(BigInteger, isProbablePrime, 1, 1,
          boolean(as_int(args[1]) <= 0 ||
                  mpz_probab_prime_p(MPZ(big_of(args[0])), PRIMALITY_ROUNDS)))

METHOD(BigInteger, toString, 0, 1)
{
    int radix = argc == 2 ? as_int(args[1]) : 10;
    return string_from_c(big_to_c(big_of(args[0]), radix >= 2 && radix <= 36 ? radix : 10));
}

METHOD(BigInteger, toByteArray, 0, 0)
{
    int64_t length = big_bit_length(significant_bits(args[0])) / 8 + 1;
    Big bits = big_apply(mpz_mod, big_of(args[0]), power_of_two(8 * length));
    Value bytes = array_new(ELEMENT_BYTE, length);
    int64_t unused = length - (big_bit_length(bits) + 7) / 8;
    mpz_export(AS(Array, bytes)->data + unused, NULL, 1, 1, 0, 0, MPZ(bits));
    return bytes;
}

static int64_t exact_value(Value v, int width, const char *type)
{
    if (big_bit_length(significant_bits(v)) >= width)
        THROW(ArithmeticException, "BigInteger out of %s range", type);
    return big_low_bits(big_of(v));
}

METHOD_IS(BigInteger, longValueExact, 0, 0, long_new(exact_value(args[0], 64, "long")))
METHOD_IS(BigInteger, intValueExact, 0, 0, fixnum(exact_value(args[0], 32, "int")))
METHOD_IS(BigInteger, shortValueExact, 0, 0, short_new((int16_t)exact_value(args[0], 16, "short")))
METHOD_IS(BigInteger, byteValueExact, 0, 0, byte_new((int8_t)exact_value(args[0], 8, "byte")))

/* A BigInt shows as a long part or, if it does not fit, a BigInteger part. */

static Value big_int(Value v)
{
    return big_as_class(big_of(v), CLS(BigInt));
}

FIELD_IS(BigInt, ZERO, (Value)big_from_long(0))
FIELD_IS(BigInt, ONE, (Value)big_from_long(1))
STATIC_IS(BigInt, fromBigInteger, 1, 1, big_int(args[0]))
STATIC_IS(BigInt, fromLong, 1, 1, (Value)big_from_long(as_long(args[0])))
STATIC_IS(BigInt, valueOf, 1, 1, (Value)big_from_long(as_long(args[0])))
METHOD_IS(BigInt, lpart, 0, 0,
          big_fits_long(big_of(args[0])) ? long_new(as_long(args[0])) : fixnum(0))
METHOD_IS(BigInt, bipart, 0, 0, big_fits_long(big_of(args[0])) ? NIL : big_integer(big_of(args[0])))
METHOD_IS(BigInt, toBigInteger, 0, 0, big_integer(big_of(args[0])))
METHOD_IS(BigInt, toBigDecimal, 0, 0, (Value)decimal_new(big_of(args[0]), 0))
METHOD_IS(BigInt, bitLength, 0, 0, fixnum(big_bit_length(significant_bits(args[0]))))
METHOD_IS(BigInt, add, 1, 1, number_add(args[0], big_int(args[1])))
METHOD_IS(BigInt, multiply, 1, 1, number_multiply(args[0], big_int(args[1])))
METHOD_IS(BigInt, quotient, 1, 1, number_quot(args[0], big_int(args[1])))
METHOD_IS(BigInt, remainder, 1, 1, number_rem(args[0], big_int(args[1])))
METHOD_IS(BigInt, lt, 1, 1, boolean(number_less(args[0], big_int(args[1]))))

static const Ratio *ratio_of(Value v)
{
    if (!has_class(v, CLS(Ratio)))
        throw_cast(v, "clojure.lang.Ratio");
    return AS(Ratio, v);
}

CONSTRUCTOR(Ratio, 2, 2)
{
    return ratio_reduce(big_of(args[0]), big_of(args[1]));
}

METHOD_IS(Ratio, numerator, 0, 0, big_integer(ratio_of(args[0])->numerator))
METHOD_IS(Ratio, denominator, 0, 0, big_integer(ratio_of(args[0])->denominator))
METHOD_IS(Ratio, bigIntegerValue, 0, 0, big_integer(number_to_big(args[0])))
METHOD_IS(Ratio, decimalValue, 0, 1,
          (Value)ratio_to_decimal(ratio_of(args[0]), argc == 2 ? as_precision(args[1]) : EXACT))
