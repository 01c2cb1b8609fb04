/* The members of java.math.BigInteger, and of clojure.lang's BigInt and Ratio. */
#include <stdlib.h>

#include "vm/collections/arrays.h"
#include "vm/exec/error.h"
#include "vm/numbers/tower.h"
#include "vm/object/builtin.h"
#include "vm/object/member.h"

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
    const char *text = string_to_utf8(string, &size);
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

STATIC_FIELD(BigInteger, ZERO)
{
    return big_integer(big_from_long(0));
}

STATIC_FIELD(BigInteger, ONE)
{
    return big_integer(big_from_long(1));
}

STATIC_FIELD(BigInteger, TWO)
{
    return big_integer(big_from_long(2));
}

STATIC_FIELD(BigInteger, TEN)
{
    return big_integer(big_from_long(10));
}

STATIC_METHOD(BigInteger, valueOf, 1, 1)
{
    return big_integer(big_from_long(as_long(args[0])));
}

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

METHOD(BigInteger, add, 1, 1)
{
    Big self = big_of(args[0]), other = big_of(args[1]);
    return big_integer(big_add(self, other));
}

METHOD(BigInteger, subtract, 1, 1)
{
    Big self = big_of(args[0]), other = big_of(args[1]);
    return big_integer(big_subtract(self, other));
}

METHOD(BigInteger, multiply, 1, 1)
{
    Big self = big_of(args[0]), other = big_of(args[1]);
    return big_integer(big_multiply(self, other));
}

METHOD(BigInteger, divide, 1, 1)
{
    Big self = big_of(args[0]), other = big_of(args[1]);
    return big_integer(big_quotient(self, divisor(other)));
}

METHOD(BigInteger, remainder, 1, 1)
{
    Big self = big_of(args[0]), other = big_of(args[1]);
    return big_integer(big_remainder(self, divisor(other)));
}

METHOD(BigInteger, mod, 1, 1)
{
    Big self = big_of(args[0]), other = big_of(args[1]);
    return big_integer(big_apply(mpz_mod, self, modulus(other)));
}

METHOD(BigInteger, modInverse, 1, 1)
{
    Big self = big_of(args[0]), other = big_of(args[1]);
    return big_integer(inverse(self, other));
}

METHOD(BigInteger, gcd, 1, 1)
{
    Big self = big_of(args[0]), other = big_of(args[1]);
    return big_integer(big_apply(mpz_gcd, self, other));
}

METHOD(BigInteger, min, 1, 1)
{
    Big self = big_of(args[0]), other = big_of(args[1]);
    return big_integer(big_compare(self, other) < 0 ? self : other);
}

METHOD(BigInteger, max, 1, 1)
{
    Big self = big_of(args[0]), other = big_of(args[1]);
    return big_integer(big_compare(self, other) > 0 ? self : other);
}

METHOD(BigInteger, negate, 0, 0)
{
    return big_integer(big_negate(big_of(args[0])));
}

METHOD(BigInteger, abs, 0, 0)
{
    return big_integer(big_abs(big_of(args[0])));
}

METHOD(BigInteger, sqrt, 0, 0)
{
    return big_integer(apply_unary(mpz_sqrt, not_negative(big_of(args[0]), "Negative BigInteger")));
}

METHOD(BigInteger, nextProbablePrime, 0, 0)
{
    return big_integer(apply_unary(mpz_nextprime, not_negative(big_of(args[0]), "start < 0")));
}

METHOD(BigInteger, and, 1, 1)
{
    Big self = big_of(args[0]), other = big_of(args[1]);
    return big_integer(big_apply(mpz_and, self, other));
}

METHOD(BigInteger, or, 1, 1)
{
    Big self = big_of(args[0]), other = big_of(args[1]);
    return big_integer(big_apply(mpz_ior, self, other));
}

METHOD(BigInteger, xor, 1, 1)
{
    Big self = big_of(args[0]), other = big_of(args[1]);
    return big_integer(big_apply(mpz_xor, self, other));
}

METHOD(BigInteger, not, 0, 0)
{
    return big_integer(complement(big_of(args[0])));
}

METHOD(BigInteger, andNot, 1, 1)
{
    Big self = big_of(args[0]), other = big_of(args[1]);
    return big_integer(big_apply(mpz_and, self, complement(other)));
}

METHOD(BigInteger, shiftLeft, 1, 1)
{
    return big_integer(big_shift_left(big_of(args[0]), as_int(args[1])));
}

METHOD(BigInteger, shiftRight, 1, 1)
{
    return big_integer(big_shift_left(big_of(args[0]), -(int64_t)as_int(args[1])));
}

METHOD(BigInteger, setBit, 1, 1)
{
    return big_integer(big_apply(mpz_ior, big_of(args[0]), power_of_two(bit_address(args[1]))));
}

METHOD(BigInteger, clearBit, 1, 1)
{
    return big_integer(
        big_apply(mpz_and, big_of(args[0]), complement(power_of_two(bit_address(args[1])))));
}

METHOD(BigInteger, flipBit, 1, 1)
{
    return big_integer(big_apply(mpz_xor, big_of(args[0]), power_of_two(bit_address(args[1]))));
}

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
    array_set(pair, 0, big_integer(big_quotient(big_of(args[0]), divisor(big_of(args[1])))));
    array_set(pair, 1, big_integer(big_remainder(big_of(args[0]), big_of(args[1]))));
    return pair;
}

/* The bits that differ from the sign bit. */
static Big significant_bits(Value v)
{
    return big_sign(big_of(v)) < 0 ? complement(big_of(v)) : big_of(v);
}

METHOD(BigInteger, signum, 0, 0)
{
    return fixnum(big_sign(big_of(args[0])));
}

METHOD(BigInteger, bitLength, 0, 0)
{
    return fixnum(big_bit_length(significant_bits(args[0])));
}

METHOD(BigInteger, bitCount, 0, 0)
{
    return fixnum((int64_t)mpz_popcount(MPZ(significant_bits(args[0]))));
}

METHOD(BigInteger, getLowestSetBit, 0, 0)
{
    return fixnum((int64_t)mpz_scan1(MPZ(big_of(args[0])), 0));
}

METHOD(BigInteger, testBit, 1, 1)
{
    return boolean(mpz_tstbit(MPZ(big_of(args[0])), (mp_bitcnt_t)bit_address(args[1])));
}

METHOD(BigInteger, isProbablePrime, 1, 1)
{
    return boolean(as_int(args[1]) <= 0 ||
                   mpz_probab_prime_p(MPZ(big_of(args[0])), PRIMALITY_ROUNDS));
}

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

METHOD(BigInteger, longValueExact, 0, 0)
{
    return long_new(exact_value(args[0], 64, "long"));
}

METHOD(BigInteger, intValueExact, 0, 0)
{
    return fixnum(exact_value(args[0], 32, "int"));
}

METHOD(BigInteger, shortValueExact, 0, 0)
{
    return short_new((int16_t)exact_value(args[0], 16, "short"));
}

METHOD(BigInteger, byteValueExact, 0, 0)
{
    return byte_new((int8_t)exact_value(args[0], 8, "byte"));
}

/* A BigInt shows as a long part or, if it does not fit, a BigInteger part. */

static Value big_int(Value v)
{
    return big_as_class(big_of(v), CLS(BigInt));
}

STATIC_FIELD(BigInt, ZERO)
{
    return (Value)big_from_long(0);
}

STATIC_FIELD(BigInt, ONE)
{
    return (Value)big_from_long(1);
}

STATIC_METHOD(BigInt, fromBigInteger, 1, 1)
{
    return big_int(args[0]);
}

STATIC_METHOD(BigInt, fromLong, 1, 1)
{
    return (Value)big_from_long(as_long(args[0]));
}

STATIC_METHOD(BigInt, valueOf, 1, 1)
{
    return (Value)big_from_long(as_long(args[0]));
}

METHOD(BigInt, lpart, 0, 0)
{
    return big_fits_long(big_of(args[0])) ? long_new(as_long(args[0])) : fixnum(0);
}

METHOD(BigInt, bipart, 0, 0)
{
    return big_fits_long(big_of(args[0])) ? NIL : big_integer(big_of(args[0]));
}

METHOD(BigInt, toBigInteger, 0, 0)
{
    return big_integer(big_of(args[0]));
}

METHOD(BigInt, toBigDecimal, 0, 0)
{
    return (Value)decimal_new(big_of(args[0]), 0);
}

METHOD(BigInt, bitLength, 0, 0)
{
    return fixnum(big_bit_length(significant_bits(args[0])));
}

METHOD(BigInt, add, 1, 1)
{
    return number_add(args[0], big_int(args[1]));
}

METHOD(BigInt, multiply, 1, 1)
{
    return number_multiply(args[0], big_int(args[1]));
}

METHOD(BigInt, quotient, 1, 1)
{
    return number_quot(args[0], big_int(args[1]));
}

METHOD(BigInt, remainder, 1, 1)
{
    return number_rem(args[0], big_int(args[1]));
}

METHOD(BigInt, lt, 1, 1)
{
    return boolean(number_less(args[0], big_int(args[1])));
}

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

METHOD(Ratio, numerator, 0, 0)
{
    return big_integer(ratio_of(args[0])->numerator);
}

METHOD(Ratio, denominator, 0, 0)
{
    return big_integer(ratio_of(args[0])->denominator);
}

METHOD(Ratio, bigIntegerValue, 0, 0)
{
    return big_integer(number_to_big(args[0]));
}

METHOD(Ratio, decimalValue, 0, 1)
{
    return (Value)ratio_to_decimal(ratio_of(args[0]), argc == 2 ? as_precision(args[1]) : EXACT);
}
