/* The functions of clojure.core that treat integers as fixed-width words: bit operations, and
 * arithmetic that wraps round. */
#include "vm/exec/error.h"
#include "vm/numbers/tower.h"
#include "vm/object/builtin.h"

static int64_t bits_of_other(Value v)
{
    if (v == NIL)
        throw_cast(v, "java.lang.Long");
    if (!is_fixed_integer(v))
        THROW(IllegalArgumentException, "bit operation not supported for: class %C", v);
    return number_long_value(v);
}

static inline int64_t bits_of(Value v)
{
    return likely(is_fixnum(v)) ? fixnum_value(v) : bits_of_other(v);
}

/* A function that combines its arguments, two at a time, into `expression` of x and y. */
#define BIT_FOLD(id, name, expression, doc)                   \
    FOLDING_BUILTIN(id, name, 2, "([x y] [x y & more])", doc) \
    {                                                         \
        int64_t x = bits_of(args[0]);                         \
        for (int i = 1; i < argc; i++) {                      \
            int64_t y = bits_of(args[i]);                     \
            x = (expression);                                 \
        }                                                     \
        return long_new(x);                                   \
    }

BIT_FOLD(core_bit_and, "bit-and", (x & y), "Gives the bits that are set in every argument.")
BIT_FOLD(core_bit_or, "bit-or", x | y, "Gives the bits that are set in any argument.")
BIT_FOLD(core_bit_xor, "bit-xor", x ^ y,
         "Gives the bits that are set in an odd number of arguments.")
BIT_FOLD(core_bit_and_not, "bit-and-not", x & ~y, "Gives the bits of x that no other argument has.")

BUILTIN(core_bit_not, "bit-not", 1, 1, "([x])", "Gives x with every bit inverted.")
{
    return long_new(~bits_of(args[0]));
}

/* A function of a word x and a bit position n, which is taken modulo 64. */
#define BIT_POSITION(id, name, result, doc)   \
    BUILTIN(id, name, 2, 2, "([x n])", doc)   \
    {                                         \
        int64_t x = bits_of(args[0]);         \
        int n = (int)(bits_of(args[1]) & 63); \
        return result;                        \
    }

#define BIT(n) ((int64_t)((uint64_t)1 << (n)))

BIT_POSITION(core_bit_set, "bit-set", long_new(x | BIT(n)), "Gives x with bit n on.")
BIT_POSITION(core_bit_clear, "bit-clear", long_new(x & ~BIT(n)), "Gives x with bit n off.")
BIT_POSITION(core_bit_flip, "bit-flip", long_new(x ^ BIT(n)), "Gives x with bit n inverted.")
BIT_POSITION(core_bit_test, "bit-test", boolean((x >> n) & 1), "Whether bit n of x is on.")
BIT_POSITION(core_shift_left, "bit-shift-left", long_new((int64_t)((uint64_t)x << n)),
             "Moves the bits of x up by n places.")
BIT_POSITION(core_shift_right, "bit-shift-right", long_new(x >> n),
             "Moves the bits of x down by n places, keeping the sign.")
BIT_POSITION(core_unsigned_shift_right, "unsigned-bit-shift-right",
             long_new((int64_t)((uint64_t)x >> n)),
             "Moves the bits of x down by n places, filling with zeros.")

static inline bool wraps(Value v)
{
    return is_fixnum(v) || is_fixed_integer(v);
}

static inline Value wrapping_add(Value a, Value b)
{
    return wraps(a) && wraps(b) ? long_new(bits_of(a) + bits_of(b)) : number_add(a, b);
}

BUILTIN(core_unchecked_add, "unchecked-add", 2, 2, "([x y])", "Like +, but longs wrap round.")
{
    return wrapping_add(args[0], args[1]);
}

BUILTIN(core_unchecked_inc, "unchecked-inc", 1, 1, "([x])", "Like inc, but a long wraps round.")
{
    return wrapping_add(args[0], fixnum(1));
}

BUILTIN(core_unchecked_dec, "unchecked-dec", 1, 1, "([x])", "Like dec, but a long wraps round.")
{
    return wrapping_add(args[0], fixnum(-1));
}

BUILTIN(core_unchecked_subtract, "unchecked-subtract", 2, 2, "([x y])",
        "Like -, but longs wrap round.")
{
    Value a = args[0], b = args[1];
    return wraps(a) && wraps(b) ? long_new(bits_of(a) - bits_of(b)) : number_subtract(a, b);
}

BUILTIN(core_unchecked_multiply, "unchecked-multiply", 2, 2, "([x y])",
        "Like *, but longs wrap round.")
{
    Value a = args[0], b = args[1];
    return wraps(a) && wraps(b) ? long_new(bits_of(a) * bits_of(b)) : number_multiply(a, b);
}

BUILTIN(core_unchecked_negate, "unchecked-negate", 1, 1, "([x])",
        "Negates x. Long/MIN_VALUE wraps round to itself.")
{
    return wraps(args[0]) ? long_new(-bits_of(args[0])) : number_negate(args[0]);
}

static int64_t nonzero(int64_t divisor)
{
    if (divisor == 0)
        THROW(ArithmeticException, "/ by zero");
    return divisor;
}

/* A function of the ints x and, if it takes two, y, whose result wraps round to an int. */
#define INT_ARITHMETIC(id, name, count, expression, doc)                     \
    BUILTIN(id, name, count, count, (count) == 1 ? "([x])" : "([x y])", doc) \
    {                                                                        \
        UNUSED int64_t x = as_int(args[0]), y = as_int(args[argc - 1]);      \
        return integer_new((int32_t)(expression));                           \
    }

INT_ARITHMETIC(core_add_int, "unchecked-add-int", 2, x + y, "Adds ints, wrapping at 32 bits.")
INT_ARITHMETIC(core_subtract_int, "unchecked-subtract-int", 2, x - y,
               "Subtracts ints, wrapping at 32 bits.")
INT_ARITHMETIC(core_multiply_int, "unchecked-multiply-int", 2, (x * y),
               "Multiplies ints, wrapping at 32 bits.")
INT_ARITHMETIC(core_divide_int, "unchecked-divide-int", 2, x / nonzero(y),
               "Divides ints, rounding towards zero and wrapping at 32 bits.")
INT_ARITHMETIC(core_remainder_int, "unchecked-remainder-int", 2, x % nonzero(y),
               "Gives what unchecked-divide-int leaves over.")
INT_ARITHMETIC(core_inc_int, "unchecked-inc-int", 1, x + 1,
               "Adds one to an int, wrapping at 32 bits.")
INT_ARITHMETIC(core_dec_int, "unchecked-dec-int", 1, x - 1,
               "Takes one from an int, wrapping at 32 bits.")
INT_ARITHMETIC(core_negate_int, "unchecked-negate-int", 1, -x,
               "Negates an int, wrapping at 32 bits.")
