/* java.lang.Math and clojure.math. One declaration gives a function to both.
 *
 * Java picks among Math's overloads by static type; here the arguments' classes decide. */
#include <float.h>
#include <math.h>

#include "vm/exec/error.h"
#include "vm/numbers/random.h"
#include "vm/numbers/tower.h"
#include "vm/object/builtin.h"

CLASS(Math, "java.lang.Math", "");
CLASS(StrictMath, "java.lang.StrictMath", "");

#define JAVA_FUNCTION(name, count)                      \
    static inline Value math_##name(const Value *args); \
    STATIC_METHOD(Math, name, count, count)             \
    {                                                   \
        return math_##name(args);                       \
    }                                                   \
    STATIC_METHOD(StrictMath, name, count, count)       \
    {                                                   \
        return math_##name(args);                       \
    }                                                   \
    static inline Value math_##name(UNUSED const Value *args)

#define SHARED_FUNCTION(name, var_name, count, arglists, doc)                         \
    static inline Value math_##name(const Value *args);                               \
    BUILTIN_IN("clojure.math", clojure_##name, var_name, count, count, arglists, doc) \
    {                                                                                 \
        return math_##name(args);                                                     \
    }                                                                                 \
    JAVA_FUNCTION(name, count)

/* From the double a to the double `expression`. */
#define UNARY(name, var_name, arglists, expression, doc) \
    SHARED_FUNCTION(name, var_name, 1, arglists, doc)    \
    {                                                    \
        double a = as_double(args[0]);                   \
        return double_new(expression);                   \
    }

/* From the doubles a and b to the double `expression`. */
#define BINARY(name, var_name, arglists, expression, doc)      \
    SHARED_FUNCTION(name, var_name, 2, arglists, doc)          \
    {                                                          \
        double a = as_double(args[0]), b = as_double(args[1]); \
        return double_new(expression);                         \
    }

static bool is_single(Value v)
{
    return is_immediate(v, IMMEDIATE_FLOAT);
}

/* A function that Java also has for floats, which applies where the first `floats` arguments are.
 * In for_floats, f is the first. clojure.math has only the one for doubles, whose body follows. */
#define WITH_FLOATS(name, var_name, count, floats, for_floats, arglists, doc)         \
    static inline Value double_##name(const Value *args);                             \
    BUILTIN_IN("clojure.math", clojure_##name, var_name, count, count, arglists, doc) \
    {                                                                                 \
        return double_##name(args);                                                   \
    }                                                                                 \
    JAVA_FUNCTION(name, count)                                                        \
    {                                                                                 \
        if (likely(!is_single(args[0]) || !is_single(args[(floats)-1])))              \
            return double_##name(args);                                               \
        float f = number_float_value(args[0]);                                        \
        return for_floats;                                                            \
    }                                                                                 \
    static inline Value double_##name(const Value *args)

#define CONSTANT(name, value)      \
    STATIC_FIELD(Math, name)       \
    {                              \
        return double_new(value);  \
    }                              \
    STATIC_FIELD(StrictMath, name) \
    {                              \
        return double_new(value);  \
    }

CONSTANT(PI, M_PI)
CONSTANT(TAU, 2 * M_PI)
CONSTANT(E, M_E)

/* C gives 1 for these two cases. */
static double power(double base, double exponent)
{
    return fabs(base) == 1 && !isfinite(exponent) ? NAN : pow(base, exponent);
}

static double unit_in_last_place(double d)
{
    double magnitude = fabs(d);
    if (!isfinite(d))
        return magnitude;
    return magnitude < DBL_MIN ? nextafter(0, 1) : ldexp(DBL_EPSILON, ilogb(magnitude));
}

static float unit_in_last_place_of_float(float f)
{
    float magnitude = fabsf(f);
    if (!isfinite(f))
        return magnitude;
    return magnitude < FLT_MIN ? nextafterf(0, 1) : ldexpf(FLT_EPSILON, ilogbf(magnitude));
}

static double sign_of(double d)
{
    return d > 0 ? 1 : d < 0 ? -1 : d;
}

static double rounded(double d)
{
    double below = floor(d);
    return d - below >= 0.5 ? below + 1 : below;
}

static int exponent_of_float(float f)
{
    return !isfinite(f) ? FLT_MAX_EXP : fabsf(f) < FLT_MIN ? FLT_MIN_EXP - 2 : ilogbf(f);
}

/* cbrt and log10 go through long doubles, as C's double versions are often one place off. */
UNARY(sin, "sin", "([a])", sin(a), "Gives the sine of an angle in radians.")
UNARY(cos, "cos", "([a])", cos(a), "Gives the cosine of an angle in radians.")
UNARY(tan, "tan", "([a])", tan(a), "Gives the tangent of an angle in radians.")
UNARY(asin, "asin", "([a])", asin(a), "Gives the angle, from -pi/2 to pi/2, whose sine is a.")
UNARY(acos, "acos", "([a])", acos(a), "Gives the angle, from 0 to pi, whose cosine is a.")
UNARY(atan, "atan", "([a])", atan(a), "Gives the angle, from -pi/2 to pi/2, whose tangent is a.")
UNARY(sinh, "sinh", "([x])", sinh(a), "Gives the hyperbolic sine of x.")
UNARY(cosh, "cosh", "([x])", cosh(a), "Gives the hyperbolic cosine of x.")
UNARY(tanh, "tanh", "([x])", tanh(a), "Gives the hyperbolic tangent of x.")
UNARY(toRadians, "to-radians", "([deg])", (a * (M_PI / 180)), "Turns degrees into radians.")
UNARY(toDegrees, "to-degrees", "([r])", (a * (180 / M_PI)), "Turns radians into degrees.")
UNARY(exp, "exp", "([a])", exp(a), "Gives e to the power of a.")
UNARY(expm1, "expm1", "([x])", expm1(a), "Gives (dec (exp x)), and keeps its accuracy near zero.")
UNARY(log, "log", "([a])", log(a), "Gives the logarithm of a to base e.")
UNARY(log10, "log10", "([a])", (double)log10l(a), "Gives the logarithm of a to base 10.")
UNARY(log1p, "log1p", "([x])", log1p(a), "Gives (log (inc x)), and keeps its accuracy near zero.")
UNARY(sqrt, "sqrt", "([a])", sqrt(a), "Gives the square root of a; NaN if a is negative.")
UNARY(cbrt, "cbrt", "([a])", (double)cbrtl(a), "Gives the cube root of a.")
UNARY(ceil, "ceil", "([a])", ceil(a), "Rounds up to a whole double.")
UNARY(floor, "floor", "([a])", floor(a), "Rounds down to a whole double.")
UNARY(rint, "rint", "([a])", rint(a), "Rounds to the nearest whole double; halves go to the even.")

BINARY(pow, "pow", "([a b])", power(a, b), "Gives a to the power of b, as a double.")
BINARY(atan2, "atan2", "([y x])", atan2(a, b),
       "Gives the angle, from -pi to pi, of the line from the origin to the point (x, y).")
BINARY(hypot, "hypot", "([x y])", hypot(a, b), "Gives the distance of (x, y) from the origin.")
BINARY(IEEEremainder, "IEEE-remainder", "([dividend divisor])", remainder(a, b),
       "Gives dividend less the multiple of divisor that is nearest to it.")

WITH_FLOATS(signum, "signum", 1, 1, float_new((float)sign_of(f)), "([d])",
            "Gives 1.0 if d is positive, -1.0 if it is negative, and otherwise d.")
{
    return double_new(sign_of(as_double(args[0])));
}

WITH_FLOATS(ulp, "ulp", 1, 1, float_new(unit_in_last_place_of_float(f)), "([d])",
            "Gives the gap between d and the next double away from zero.")
{
    return double_new(unit_in_last_place(as_double(args[0])));
}

WITH_FLOATS(nextUp, "next-up", 1, 1, float_new(nextafterf(f, INFINITY)), "([d])",
            "Gives the double just above d.")
{
    return double_new(nextafter(as_double(args[0]), INFINITY));
}

WITH_FLOATS(nextDown, "next-down", 1, 1, float_new(nextafterf(f, -INFINITY)), "([d])",
            "Gives the double just below d.")
{
    return double_new(nextafter(as_double(args[0]), -INFINITY));
}

WITH_FLOATS(copySign, "copy-sign", 2, 2, float_new(copysignf(f, number_float_value(args[1]))),
            "([magnitude sign])", "Gives magnitude as a double, negative just if sign is.")
{
    return double_new(copysign(as_double(args[0]), as_double(args[1])));
}

WITH_FLOATS(nextAfter, "next-after", 2, 1, float_new(nexttowardf(f, as_double(args[1]))),
            "([start direction])",
            "Gives the double next to start on the side where direction lies.")
{
    return double_new(nextafter(as_double(args[0]), as_double(args[1])));
}

WITH_FLOATS(round, "round", 1, 1, fixnum(number_int_value(double_new(rounded(f)))), "([a])",
            "Rounds to the nearest long; halves go up.")
{
    return long_new(double_to_long(rounded(as_double(args[0]))));
}

SHARED_FUNCTION(random, "random", 0, "([])", "Gives a random double, at least 0 and below 1.")
{
    return double_new(random_fraction());
}

WITH_FLOATS(scalb, "scalb", 2, 1, float_new(ldexpf(f, as_int(args[1]))), "([d scaleFactor])",
            "Gives d times two to the power of scaleFactor.")
{
    return double_new(ldexp(as_double(args[0]), as_int(args[1])));
}

WITH_FLOATS(getExponent, "get-exponent", 1, 1, fixnum(exponent_of_float(f)), "([d])",
            "Gives the power of two that the bits of d hold, from -1023 to 1024.")
{
    return fixnum(((double_bits(as_double(args[0])) >> 52) & 0x7ff) - 1023);
}

static Value as_long_value(Value v)
{
    return long_new(as_long(v));
}

static bool is_int(Value v)
{
    return is_immediate(v, IMMEDIATE_INTEGER);
}

/* Where all the arguments are ints, the overload for ints applies. */
static Value within_width(const Value *args, int count, Value result)
{
    if (is_int(args[0]) && is_int(args[count - 1]) && as_long(result) != (int32_t)as_long(result))
        THROW(ArithmeticException, "integer overflow");
    return result;
}

/* From the Longs x and, if it takes two, y. */
#define EXACT_FUNCTION(name, var_name, count, expression, doc)                       \
    static inline Value exact_##name(const Value *args)                              \
    {                                                                                \
        UNUSED Value x = as_long_value(args[0]), y = as_long_value(args[(count)-1]); \
        return expression;                                                           \
    }                                                                                \
    BUILTIN_IN("clojure.math", clojure_##name, var_name, count, count,               \
               (count) == 1 ? "([a])" : "([x y])",                                   \
               doc " Throws if the result is too large for a long.")                 \
    {                                                                                \
        return exact_##name(args);                                                   \
    }                                                                                \
    JAVA_FUNCTION(name, count)                                                       \
    {                                                                                \
        return within_width(args, count, exact_##name(args));                        \
    }

EXACT_FUNCTION(addExact, "add-exact", 2, number_add(x, y), "Adds two longs.")
EXACT_FUNCTION(subtractExact, "subtract-exact", 2, number_subtract(x, y), "Takes y from x.")
EXACT_FUNCTION(multiplyExact, "multiply-exact", 2, number_multiply(x, y), "Multiplies two longs.")
EXACT_FUNCTION(incrementExact, "increment-exact", 1, number_add(x, fixnum(1)), "Adds one to a.")
EXACT_FUNCTION(decrementExact, "decrement-exact", 1, number_add(x, fixnum(-1)), "Takes one from a.")
EXACT_FUNCTION(negateExact, "negate-exact", 1, number_negate(x), "Negates a.")

/* Divides the longs args[0] and args[1], rounding up if direction is 1 and down if it is -1. */
static int64_t divide_towards(const Value *args, int direction)
{
    int64_t x = as_long(args[0]), y = as_long(args[1]);
    if (y == 0)
        THROW(ArithmeticException, "/ by zero");
    if (y == -1)
        return -x;
    int sign = (x ^ y) < 0 ? -1 : 1;
    return x / y + (x % y != 0 && sign == direction ? direction : 0);
}

SHARED_FUNCTION(floorDiv, "floor-div", 2, "([x y])", "Divides two longs, rounding down.")
{
    return long_new(divide_towards(args, -1));
}

SHARED_FUNCTION(floorMod, "floor-mod", 2, "([x y])",
                "Gives what floor-div leaves over, which has the sign of y.")
{
    return long_new(as_long(args[0]) - divide_towards(args, -1) * as_long(args[1]));
}

JAVA_FUNCTION(ceilDiv, 2)
{
    return long_new(divide_towards(args, 1));
}

JAVA_FUNCTION(ceilMod, 2)
{
    return long_new(as_long(args[0]) - divide_towards(args, 1) * as_long(args[1]));
}

JAVA_FUNCTION(toIntExact, 1)
{
    return fixnum(as_int(as_long_value(args[0])));
}

JAVA_FUNCTION(multiplyHigh, 2)
{
    return long_new((int64_t)(((__int128)as_long(args[0]) * as_long(args[1])) >> 64));
}

JAVA_FUNCTION(fma, 3)
{
    if (is_single(args[0]) && is_single(args[1]) && is_single(args[2]))
        return float_new(fmaf(number_float_value(args[0]), number_float_value(args[1]),
                              number_float_value(args[2])));
    return double_new(fma(as_double(args[0]), as_double(args[1]), as_double(args[2])));
}

JAVA_FUNCTION(abs, 1)
{
    if (is_int(args[0]) && as_long(args[0]) == INT32_MIN)
        return args[0];
    if (is_integer(args[0]))
        return number_abs(as_long_value(args[0]));
    double magnitude = fabs(as_double(args[0]));
    return is_single(args[0]) ? float_new((float)magnitude) : double_new(magnitude);
}

JAVA_FUNCTION(absExact, 1)
{
    Value x = as_long_value(args[0]);
    return within_width(args, 1, as_long(x) < 0 ? number_negate(x) : x);
}

/* The larger of a and b if side is 1, the smaller if it is -1. */
static Value extreme(Value a, Value b, int side)
{
    if (is_integer(a) && is_integer(b))
        return as_long_value((as_long(a) > as_long(b)) == (side > 0) ? a : b);
    double x = as_double(a), y = as_double(b);
    double chosen = double_extreme(x, y, side);
    return is_single(a) && is_single(b) ? float_new((float)chosen) : double_new(chosen);
}

JAVA_FUNCTION(max, 2)
{
    return extreme(args[0], args[1], 1);
}

JAVA_FUNCTION(min, 2)
{
    return extreme(args[0], args[1], -1);
}

JAVA_FUNCTION(clamp, 3)
{
    if (!number_less_or_equal(args[1], args[2]))
        THROW(IllegalArgumentException, "%S > %S", args[1], args[2]);
    return extreme(extreme(args[0], args[1], 1), args[2], -1);
}
