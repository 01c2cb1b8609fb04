/* The members of Number and of the classes of fixed-width integers. */
#include <ctype.h>

#include "host/io/families.h"
#include "vm/collections/array.h"
#include "vm/collections/equality.h"
#include "vm/exec/error.h"
#include "vm/numbers/digits.h"
#include "vm/numbers/tower.h"

/* A Number from outside the tower that lacks the method must not be sent back here for it. */
static Value tower_number(Value v, const char *method)
{
    if (number_kind(v) == NUMBER_LONG && !is_fixed_integer(v))
        THROW(UnsupportedOperationException, "%C does not define %s", v, method);
    return v;
}

METHOD(Number, longValue, 0, 0)
{
    return long_new(number_long_value(tower_number(args[0], "longValue")));
}

METHOD(Number, doubleValue, 0, 0)
{
    return double_new(as_double(tower_number(args[0], "doubleValue")));
}

METHOD(Number, floatValue, 0, 0)
{
    return float_new(number_float_value(args[0]));
}

METHOD(Number, intValue, 0, 0)
{
    return integer_new(number_int_value(args[0]));
}

METHOD(Number, shortValue, 0, 0)
{
    return short_new((int16_t)number_int_value(args[0]));
}

METHOD(Number, byteValue, 0, 0)
{
    return byte_new((int8_t)number_int_value(args[0]));
}

/* Each function below takes the width of its class in bits. */

static int64_t largest(int width)
{
    return INT64_MAX >> (64 - width);
}

static int64_t wrap(uint64_t bits, int width)
{
    return (int64_t)(bits << (64 - width)) >> (64 - width);
}

static int64_t signed_of(Value v, int width)
{
    return width == 64   ? as_long(v)
           : width == 32 ? as_int(v)
           : width == 16 ? as_short(v)
                         : as_byte(v);
}

static uint64_t unsigned_of(Value v, int width)
{
    return (uint64_t)signed_of(v, width) & (UINT64_MAX >> (64 - width));
}

static Value boxed(int64_t n, int width)
{
    return width == 64   ? long_new(n)
           : width == 32 ? integer_new((int32_t)n)
           : width == 16 ? short_new((int16_t)n)
                         : byte_new((int8_t)n);
}

static _Noreturn void throw_bad_number(Value text, int radix)
{
    if (radix == 10)
        THROW(NumberFormatException, "For input string: \"%S\"", text);
    THROW(NumberFormatException, "For input string: \"%S\" under radix %d", text, radix);
}

/* Checks the arguments (text) or (text radix), and gives the radix. */
static int radix_to_parse(const Value *args, int argc)
{
    int radix = argc == 2 ? as_int(args[1]) : 10;
    if (args[0] == NIL)
        THROW(NumberFormatException, "Cannot parse null string");
    if (radix < 2)
        THROW(NumberFormatException, "radix %d less than Character.MIN_RADIX", radix);
    if (radix > 36)
        THROW(NumberFormatException, "radix %d greater than Character.MAX_RADIX", radix);
    return radix;
}

static int64_t parse_signed(const Value *args, int argc, int width)
{
    int radix = radix_to_parse(args, argc);
    int64_t n;
    if (!parse_long(args[0], radix, &n) || (width <= 32 && n != (int32_t)n))
        throw_bad_number(args[0], radix);
    if (n != wrap((uint64_t)n, width))
        THROW(NumberFormatException, "Value out of range. Value:\"%S\" Radix:%d", args[0], radix);
    return n;
}

static Value parse_without_sign(const Value *args, int argc, int width)
{
    int radix = radix_to_parse(args, argc);
    uint64_t n;
    if (!parse_unsigned(args[0], radix, &n) || n > UINT64_MAX >> (64 - width))
        throw_bad_number(args[0], radix);
    return long_new(wrap(n, width));
}

static Value value_of(const Value *args, int argc, int width)
{
    bool is_text = argc == 2 || args[0] == NIL || is_string(args[0]);
    return boxed(is_text ? parse_signed(args, argc, width) : signed_of(args[0], width), width);
}

/* Reads 12, 0x1F, #1F or 017. */
static Value decode(Value string, int width)
{
    const char *text = string_to_c(string);
    const char *digits = text + (*text == '-' || *text == '+');
    int marker = 0, radix = 10;
    if (*digits == '#' || strncasecmp(digits, "0x", 2) == 0) {
        marker = *digits == '#' ? 1 : 2;
        radix = 16;
    } else if (digits[0] == '0' && digits[1] != '\0') {
        radix = 8;
    }
    if (!isalnum((unsigned char)digits[marker]))
        throw_bad_number(string, 10);
    Value bare = string_format("%s%s", *text == '-' ? "-" : "", digits + marker);
    return value_of((Value[]){bare, fixnum(radix)}, 2, width);
}

/* Of the arguments (n) or (n radix). An impossible radix means ten. */
static int radix_to_show(const Value *args, int argc)
{
    int radix = argc == 2 ? as_int(args[1]) : 10;
    return radix >= 2 && radix <= 36 ? radix : 10;
}

static Value signed_string(int64_t n, int radix)
{
    Text text = {0};
    text_add_long(&text, n, radix);
    return text_to_string(&text);
}

static Value unsigned_string(uint64_t n, int radix)
{
    Text text = {0};
    text_add_unsigned(&text, n, radix);
    return text_to_string(&text);
}

/* Short and Byte give the difference, where the wider classes give its sign. */
static Value compare_signed(const Value *args, int width)
{
    int64_t a = signed_of(args[0], width), b = signed_of(args[1], width);
    return fixnum(width < 32 ? a - b : (a > b) - (a < b));
}

#define INTEGER_MEMBERS(cls, type, parser, width)                                         \
    FIELD_RETURNING(cls, MAX_VALUE, long_new(largest(width)))                             \
    FIELD_RETURNING(cls, MIN_VALUE, long_new(~largest(width)))                            \
    FIELD_RETURNING(cls, SIZE, fixnum(width))                                             \
    FIELD_RETURNING(cls, BYTES, fixnum((width) / 8))                                      \
    FIELD_RETURNING(cls, TYPE, (Value)primitive_class_named(type))                        \
    STATIC_RETURNING(cls, parser, 1, 2, long_new(parse_signed(args, argc, width)))        \
    STATIC_RETURNING(cls, valueOf, 1, 2, value_of(args, argc, width))                     \
    STATIC_RETURNING(cls, decode, 1, 1, decode(args[0], width))                           \
    STATIC_RETURNING(cls, toString, 1, 2,                                                 \
                     signed_string(signed_of(args[0], width), radix_to_show(args, argc))) \
    STATIC_RETURNING(cls, compare, 2, 2, compare_signed(args, width))                     \
    STATIC_RETURNING(cls, hashCode, 1, 1,                                                 \
                     fixnum(java_hash_code(boxed(signed_of(args[0], width), width))))     \
    CONSTRUCTOR(cls, 1, 1)                                                                \
    {                                                                                     \
        return value_of(args, argc, width);                                               \
    }                                                                                     \
    METHOD(cls, compareTo, 1, 1)                                                          \
    {                                                                                     \
        if (!is_fixed_integer(args[1]))                                                   \
            throw_cast(args[1], "java.lang." #cls);                                       \
        return compare_signed(args, width);                                               \
    }

INTEGER_MEMBERS(Long, "long", parseLong, 64)
INTEGER_MEMBERS(Integer, "int", parseInt, 32)
INTEGER_MEMBERS(Short, "short", parseShort, 16)
INTEGER_MEMBERS(Byte, "byte", parseByte, 8)

STATIC_METHOD(Integer, toUnsignedLong, 1, 1)
{
    return fixnum((int64_t)unsigned_of(args[0], 32));
}

STATIC_METHOD(Short, toUnsignedLong, 1, 1)
{
    return fixnum((int64_t)unsigned_of(args[0], 16));
}

STATIC_METHOD(Short, toUnsignedInt, 1, 1)
{
    return fixnum((int64_t)unsigned_of(args[0], 16));
}

STATIC_METHOD(Short, reverseBytes, 1, 1)
{
    return short_new((int16_t)__builtin_bswap16((uint16_t)as_short(args[0])));
}

STATIC_METHOD(Byte, toUnsignedLong, 1, 1)
{
    return fixnum((int64_t)unsigned_of(args[0], 8));
}

STATIC_METHOD(Byte, toUnsignedInt, 1, 1)
{
    return fixnum((int64_t)unsigned_of(args[0], 8));
}

static uint64_t reverse_bits(uint64_t x)
{
    x = __builtin_bswap64(x);
    x = (x & 0x0f0f0f0f0f0f0f0f) << 4 | (x >> 4 & 0x0f0f0f0f0f0f0f0f);
    x = (x & 0x3333333333333333) << 2 | (x >> 2 & 0x3333333333333333);
    return (x & 0x5555555555555555) << 1 | (x >> 1 & 0x5555555555555555);
}

static uint64_t rotate_left(uint64_t x, int64_t distance, int width)
{
    return x << (distance & (width - 1)) | x >> (-distance & (width - 1));
}

static uint64_t nonzero(uint64_t divisor)
{
    if (divisor == 0)
        THROW(ArithmeticException, "/ by zero");
    return divisor;
}

/* From the unsigned words x and, if it takes two, y, to a signed word. */
#define WORD_FUNCTION(cls, width, name, count, expression)                                       \
    STATIC_METHOD(cls, name, count, count)                                                       \
    {                                                                                            \
        UNUSED uint64_t x = unsigned_of(args[0], width), y = unsigned_of(args[argc - 1], width); \
        return boxed(wrap((uint64_t)(expression), width), width);                                \
    }

#define WORD_MEMBERS(cls, unsigned_parser, width)                                                \
    STATIC_RETURNING(cls, unsigned_parser, 1, 2, parse_without_sign(args, argc, width))          \
    STATIC_RETURNING(cls, toBinaryString, 1, 1, unsigned_string(unsigned_of(args[0], width), 2)) \
    STATIC_RETURNING(cls, toOctalString, 1, 1, unsigned_string(unsigned_of(args[0], width), 8))  \
    STATIC_RETURNING(cls, toHexString, 1, 1, unsigned_string(unsigned_of(args[0], width), 16))   \
    STATIC_RETURNING(cls, toUnsignedString, 1, 2,                                                \
                     unsigned_string(unsigned_of(args[0], width), radix_to_show(args, argc)))    \
    WORD_FUNCTION(cls, width, bitCount, 1, __builtin_popcountl(x))                               \
    WORD_FUNCTION(cls, width, numberOfLeadingZeros, 1,                                           \
                  x == 0 ? (width) : __builtin_clzl(x) - 64 + (width))                           \
    WORD_FUNCTION(cls, width, numberOfTrailingZeros, 1, x == 0 ? (width) : __builtin_ctzl(x))    \
    WORD_FUNCTION(cls, width, highestOneBit, 1, x == 0 ? 0 : 1UL << (63 - __builtin_clzl(x)))    \
    WORD_FUNCTION(cls, width, lowestOneBit, 1, x & -x)                                           \
    WORD_FUNCTION(cls, width, reverse, 1, reverse_bits(x) >> (64 - (width)))                     \
    WORD_FUNCTION(cls, width, reverseBytes, 1, __builtin_bswap64(x) >> (64 - (width)))           \
    WORD_FUNCTION(cls, width, rotateLeft, 2, rotate_left(x, (int64_t)y, width))                  \
    WORD_FUNCTION(cls, width, rotateRight, 2, rotate_left(x, -(int64_t)y, width))                \
    WORD_FUNCTION(cls, width, signum, 1, wrap(x, width) < 0 ? -1 : x != 0)                       \
    WORD_FUNCTION(cls, width, sum, 2, x + y)                                                     \
    WORD_FUNCTION(cls, width, max, 2, wrap(x, width) > wrap(y, width) ? x : y)                   \
    WORD_FUNCTION(cls, width, min, 2, wrap(x, width) < wrap(y, width) ? x : y)                   \
    WORD_FUNCTION(cls, width, compareUnsigned, 2, (x > y) - (x < y))                             \
    WORD_FUNCTION(cls, width, divideUnsigned, 2, x / nonzero(y))                                 \
    WORD_FUNCTION(cls, width, remainderUnsigned, 2, x % nonzero(y))

WORD_MEMBERS(Long, parseUnsignedLong, 64)
WORD_MEMBERS(Integer, parseUnsignedInt, 32)
