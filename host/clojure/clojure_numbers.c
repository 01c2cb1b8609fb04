/* clojure.lang.Numbers, which libraries call where they inline core's arithmetic themselves.
 * Most of its methods are core functions under other names. */
#include "host/io/families.h"
#include "vm/collections/equality.h"
#include "vm/exec/call.h"
#include "vm/numbers/tower.h"
#include "vm/text/symbol.h"

CLASS(Numbers, "clojure.lang.Numbers", "");

#define SAME_AS(method, count, var_name) \
    STATIC_RETURNING(Numbers, method, count, count, tail_call(args, CORE_BUILTIN(var_name), argc))

SAME_AS(add, 2, "+")
SAME_AS(addP, 2, "+'")
SAME_AS(multiply, 2, "*")
SAME_AS(multiplyP, 2, "*'")
SAME_AS(divide, 2, "/")
SAME_AS(quotient, 2, "quot")
SAME_AS(remainder, 2, "rem")
SAME_AS(inc, 1, "inc")
SAME_AS(incP, 1, "inc'")
SAME_AS(dec, 1, "dec")
SAME_AS(decP, 1, "dec'")
SAME_AS(abs, 1, "abs")
SAME_AS(max, 2, "max")
SAME_AS(min, 2, "min")
SAME_AS(num, 1, "num")
SAME_AS(rationalize, 1, "rationalize")
SAME_AS(isZero, 1, "zero?")
SAME_AS(isPos, 1, "pos?")
SAME_AS(isNeg, 1, "neg?")
SAME_AS(equiv, 2, "==")
SAME_AS(lt, 2, "<")
SAME_AS(lte, 2, "<=")
SAME_AS(gt, 2, ">")
SAME_AS(gte, 2, ">=")
SAME_AS(and, 2, "bit-and")
SAME_AS(or, 2, "bit-or")
SAME_AS(xor, 2, "bit-xor")
SAME_AS(not, 1, "bit-not")
SAME_AS(andNot, 2, "bit-and-not")
SAME_AS(setBit, 2, "bit-set")
SAME_AS(clearBit, 2, "bit-clear")
SAME_AS(flipBit, 2, "bit-flip")
SAME_AS(testBit, 2, "bit-test")
SAME_AS(shiftLeft, 2, "bit-shift-left")
SAME_AS(shiftRight, 2, "bit-shift-right")
SAME_AS(unsignedShiftRight, 2, "unsigned-bit-shift-right")
SAME_AS(unchecked_add, 2, "unchecked-add")
SAME_AS(unchecked_multiply, 2, "unchecked-multiply")
SAME_AS(unchecked_inc, 1, "unchecked-inc")
SAME_AS(unchecked_dec, 1, "unchecked-dec")

STATIC_METHOD(Numbers, minus, 1, 2)
{
    return argc == 1 ? number_negate(args[0]) : number_subtract(args[0], args[1]);
}

STATIC_METHOD(Numbers, minusP, 1, 2)
{
    return argc == 1 ? number_negate_promoting(args[0])
                     : number_subtract_promoting(args[0], args[1]);
}

STATIC_METHOD(Numbers, compare, 2, 2)
{
    return fixnum(number_compare(args[0], args[1]));
}

STATIC_METHOD(Numbers, equal, 2, 2)
{
    return boolean(number_same(args[0], args[1]) && equiv(args[0], args[1]));
}

STATIC_METHOD(Numbers, reduceBigInt, 1, 1)
{
    return big_to_smallest(number_to_big(args[0]));
}

STATIC_METHOD(Numbers, shiftLeftInt, 2, 2)
{
    return fixnum((int32_t)((uint32_t)as_int(args[0]) << (as_int(args[1]) & 31)));
}

STATIC_METHOD(Numbers, shiftRightInt, 2, 2)
{
    return fixnum(as_int(args[0]) >> (as_int(args[1]) & 31));
}

STATIC_METHOD(Numbers, unsignedShiftRightInt, 2, 2)
{
    return fixnum((int32_t)((uint32_t)as_int(args[0]) >> (as_int(args[1]) & 31)));
}
