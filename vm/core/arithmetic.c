/* The arithmetic, comparisons and numeric predicates of clojure.core. */
#include <math.h>

#include "vm/exec/error.h"
#include "vm/numbers/tower.h"
#include "vm/object/builtin.h"

#define FROM_NONE "([] [x] [x y] [x y & more])"
#define FROM_ONE "([x] [x y] [x y & more])"

typedef Value (*Operation)(Value a, Value b);

static inline bool are_fixnums(Value a, Value b)
{
    return is_fixnum(a & b);
}

static inline Value add(Value a, Value b)
{
    if (likely(are_fixnums(a, b)))
        return long_new(fixnum_value(a) + fixnum_value(b));
    if (is_flonum(a) && is_flonum(b))
        return double_new(flonum_value(a) + flonum_value(b));
    return number_add(a, b);
}

static inline Value subtract(Value a, Value b)
{
    return likely(are_fixnums(a, b)) ? long_new(fixnum_value(a) - fixnum_value(b))
                                     : number_subtract(a, b);
}

static inline Value multiply(Value a, Value b)
{
    int64_t product;
    if (likely(are_fixnums(a, b) &&
               !__builtin_mul_overflow(fixnum_value(a), fixnum_value(b), &product)))
        return long_new(product);
    return number_multiply(a, b);
}

static inline Value fold(Operation operation, const Value *args, int argc)
{
    Value result = args[0];
    for (int i = 1; i < argc; i++)
        result = operation(result, args[i]);
    return result;
}

/* For an operation that gives `identity` of no numbers, and of one number that number. */
static inline Value fold_from(Value identity, Operation operation, const Value *args, int argc)
{
    if (likely(argc == 2))
        return operation(args[0], args[1]);
    if (argc == 1 && args[0] != NIL && !is_number(args[0]))
        THROW(ClassCastException, "Cannot cast %C to java.lang.Number", args[0]);
    return argc == 0 ? identity : fold(operation, args, argc);
}

FOLDING_BUILTIN(core_add, "+", 0, FROM_NONE,
                "Adds the numbers; 0 for none. Throws if a long overflows, where +' would not.")
{
    return fold_from(fixnum(0), add, args, argc);
}

FOLDING_BUILTIN(core_add_promoting, "+'", 0, FROM_NONE,
                "Like +, but gives a BigInt where a long would overflow.")
{
    return fold_from(fixnum(0), number_add_promoting, args, argc);
}

FOLDING_BUILTIN(
    core_multiply, "*", 0, FROM_NONE,
    "Multiplies the numbers; 1 for none. Throws if a long overflows, where *' would not.")
{
    return fold_from(fixnum(1), multiply, args, argc);
}

FOLDING_BUILTIN(core_multiply_promoting, "*'", 0, FROM_NONE,
                "Like *, but gives a BigInt where a long would overflow.")
{
    return fold_from(fixnum(1), number_multiply_promoting, args, argc);
}

FOLDING_BUILTIN(core_subtract, "-", 1, FROM_ONE,
                "Takes the other numbers away from x, or negates a lone x. Throws if a long "
                "overflows, where -' would not.")
{
    return argc == 1 ? number_negate(args[0]) : fold(subtract, args, argc);
}

FOLDING_BUILTIN(core_subtract_promoting, "-'", 1, FROM_ONE,
                "Like -, but gives a BigInt where a long would overflow.")
{
    return argc == 1 ? number_negate_promoting(args[0])
                     : fold(number_subtract_promoting, args, argc);
}

FOLDING_BUILTIN(core_divide, "/", 1, FROM_ONE,
                "Divides x by each of the other numbers, or 1 by a lone x. Integers that do not "
                "divide evenly give a ratio.")
{
    return argc == 1 ? number_divide(fixnum(1), args[0]) : fold(number_divide, args, argc);
}

INTERNAL(rt_divide, "/", 2, VARIADIC, "([x y & more])",
         "What / is where an operand is a primitive double, which may be divided by zero.")
{
    return fold(number_divide_primitive, args, argc);
}

BUILTIN(core_inc, "inc", 1, 1, "([x])", "Gives x plus one. Throws if a long overflows.")
{
    return add(args[0], fixnum(1));
}

BUILTIN(core_dec, "dec", 1, 1, "([x])", "Gives x minus one. Throws if a long overflows.")
{
    return subtract(args[0], fixnum(1));
}

BUILTIN(core_inc_promoting, "inc'", 1, 1, "([x])",
        "Like inc, but gives a BigInt where a long would overflow.")
{
    return number_add_promoting(args[0], fixnum(1));
}

BUILTIN(core_dec_promoting, "dec'", 1, 1, "([x])",
        "Like dec, but gives a BigInt where a long would overflow.")
{
    return number_subtract_promoting(args[0], fixnum(1));
}

static inline bool is_simple_division(const Value *args)
{
    return likely(are_fixnums(args[0], args[1]) && fixnum_value(args[1]) > 0);
}

BUILTIN(core_quot, "quot", 2, 2, "([num div])", "Divides num by div, rounding towards zero.")
{
    return is_simple_division(args) ? fixnum(fixnum_value(args[0]) / fixnum_value(args[1]))
                                    : number_quot(args[0], args[1]);
}

BUILTIN(core_rem, "rem", 2, 2, "([num div])",
        "Gives what quot leaves over, which has the sign of num.")
{
    return is_simple_division(args) ? fixnum(fixnum_value(args[0]) % fixnum_value(args[1]))
                                    : number_rem(args[0], args[1]);
}

BUILTIN(core_mod, "mod", 2, 2, "([num div])", "Gives num modulo div, which has the sign of div.")
{
    if (!is_simple_division(args))
        return number_mod(args[0], args[1]);
    int64_t divisor = fixnum_value(args[1]), remainder = fixnum_value(args[0]) % divisor;
    return fixnum(remainder < 0 ? remainder + divisor : remainder);
}

BUILTIN(core_abs, "abs", 1, 1, "([a])",
        "Gives a without its sign. Long/MIN_VALUE, which has no opposite, stays as it is.")
{
    return number_abs(args[0]);
}

static inline bool less(Value a, Value b)
{
    return likely(are_fixnums(a, b)) ? (int64_t)a < (int64_t)b : number_less(a, b);
}

static inline bool less_or_equal(Value a, Value b)
{
    return likely(are_fixnums(a, b)) ? (int64_t)a <= (int64_t)b : number_less_or_equal(a, b);
}

static inline bool greater(Value a, Value b)
{
    return less(b, a);
}

static inline bool greater_or_equal(Value a, Value b)
{
    return less_or_equal(b, a);
}

static inline Value holds_pairwise(bool (*test)(Value, Value), const Value *args, int argc)
{
    for (int i = 1; i < argc; i++)
        if (!test(args[i - 1], args[i]))
            return FALSE_VALUE;
    return TRUE_VALUE;
}

BUILTIN(core_less, "<", 1, VARIADIC, FROM_ONE, "Whether each number is below the next.")
{
    return holds_pairwise(less, args, argc);
}

BUILTIN(core_less_or_equal, "<=", 1, VARIADIC, FROM_ONE, "Whether each number is at most the next.")
{
    return holds_pairwise(less_or_equal, args, argc);
}

BUILTIN(core_greater, ">", 1, VARIADIC, FROM_ONE, "Whether each number is above the next.")
{
    return holds_pairwise(greater, args, argc);
}

BUILTIN(core_greater_or_equal, ">=", 1, VARIADIC, FROM_ONE,
        "Whether each number is at least the next.")
{
    return holds_pairwise(greater_or_equal, args, argc);
}

BUILTIN(core_same, "==", 1, VARIADIC, FROM_ONE,
        "Whether the numbers all have the same value, whatever their types.")
{
    return holds_pairwise(number_same, args, argc);
}

static inline bool is_nan(Value v)
{
    return !is_fixnum(v) && is_floating(v) && isnan(as_double(v));
}

/* Of two equal numbers the second wins, except that 0.0 counts as above -0.0. */
static inline bool outranks(Value a, Value b)
{
    return greater(a, b) || (!is_fixnum(a) && is_double(a) && is_double(b) && !is_nan(a) &&
                             double_order(as_double(a), as_double(b)) > 0);
}

static inline Value larger(Value a, Value b)
{
    return is_nan(a) || outranks(a, b) ? a : b;
}

static inline Value smaller(Value a, Value b)
{
    return is_nan(a) || outranks(b, a) ? a : b;
}

FOLDING_BUILTIN(core_max, "max", 1, FROM_ONE, "Gives the largest number, or NaN if any is NaN.")
{
    return fold(larger, args, argc);
}

FOLDING_BUILTIN(core_min, "min", 1, FROM_ONE, "Gives the smallest number, or NaN if any is NaN.")
{
    return fold(smaller, args, argc);
}

BUILTIN(core_is_zero, "zero?", 1, 1, "([num])", "Whether the number is zero.")
{
    Value v = args[0];
    return boolean(likely(is_fixnum(v)) ? v == fixnum(0) : number_sign(v) == 0 && !is_nan(v));
}

BUILTIN(core_is_positive, "pos?", 1, 1, "([num])", "Whether the number is above zero.")
{
    return boolean(likely(is_fixnum(args[0])) ? fixnum_value(args[0]) > 0
                                              : number_sign(args[0]) > 0);
}

BUILTIN(core_is_negative, "neg?", 1, 1, "([num])", "Whether the number is below zero.")
{
    return boolean(likely(is_fixnum(args[0])) ? fixnum_value(args[0]) < 0
                                              : number_sign(args[0]) < 0);
}

static inline bool is_odd(Value v)
{
    if (likely(is_fixnum(v)))
        return fixnum_value(v) & 1;
    if (!is_integer(v))
        THROW(IllegalArgumentException, "Argument must be an integer: %S", v);
    return number_long_value(v) & 1;
}

BUILTIN(core_is_odd, "odd?", 1, 1, "([n])", "Whether n, which must be an integer, is odd.")
{
    return boolean(is_odd(args[0]));
}

BUILTIN(core_is_even, "even?", 1, 1, "([n])", "Whether n, which must be an integer, is even.")
{
    return boolean(!is_odd(args[0]));
}

BUILTIN(core_is_nan, "NaN?", 1, 1, "([num])", "Whether the number is NaN.")
{
    return boolean(isnan(as_double(args[0])));
}

BUILTIN(core_is_infinite, "infinite?", 1, 1, "([num])",
        "Whether the number, as a double, is one of the two infinities.")
{
    return boolean(isinf(as_double(args[0])));
}

BUILTIN(core_is_number, "number?", 1, 1, "([x])", "Whether x is a number of any type.")
{
    return boolean(is_number(args[0]));
}

BUILTIN(core_is_integer, "integer?", 1, 1, "([n])", "Whether n is an integer of any size.")
{
    return boolean(is_integer(args[0]));
}

BUILTIN(core_is_int, "int?", 1, 1, "([x])", "Whether x is a Long, Integer, Short or Byte.")
{
    return boolean(is_fixed_integer(args[0]));
}

BUILTIN(core_is_pos_int, "pos-int?", 1, 1, "([x])", "Whether x satisfies int? and is above zero.")
{
    return boolean(is_fixed_integer(args[0]) && as_long(args[0]) > 0);
}

BUILTIN(core_is_neg_int, "neg-int?", 1, 1, "([x])", "Whether x satisfies int? and is below zero.")
{
    return boolean(is_fixed_integer(args[0]) && as_long(args[0]) < 0);
}

BUILTIN(core_is_nat_int, "nat-int?", 1, 1, "([x])", "Whether x satisfies int? and is zero or more.")
{
    return boolean(is_fixed_integer(args[0]) && as_long(args[0]) >= 0);
}

BUILTIN(core_is_float, "float?", 1, 1, "([n])", "Whether n is a Double or a Float.")
{
    return boolean(is_floating(args[0]));
}

BUILTIN(core_is_double, "double?", 1, 1, "([x])", "Whether x is a Double.")
{
    return boolean(is_double(args[0]));
}

BUILTIN(core_is_ratio, "ratio?", 1, 1, "([n])", "Whether n is a fraction, like 2/3.")
{
    return boolean(has_class(args[0], CLS(Ratio)));
}

BUILTIN(core_is_decimal, "decimal?", 1, 1, "([n])", "Whether n is a BigDecimal, like 1.5M.")
{
    return boolean(has_class(args[0], CLS(BigDecimal)));
}

BUILTIN(core_is_rational, "rational?", 1, 1, "([n])",
        "Whether n is an exact number: an integer, a ratio or a BigDecimal.")
{
    Value v = args[0];
    return boolean(is_integer(v) || has_class(v, CLS(Ratio)) || has_class(v, CLS(BigDecimal)));
}
