/* clojure.lang.Numbers, which libraries call where they inline core's arithmetic themselves.
 * Most of its methods are core functions under other names. */
#include "host/io/families.h"
#include "vm/collections/equality.h"
#include "vm/exec/call.h"
#include "vm/numbers/tower.h"
#include "vm/object/upcalls.h"
#include "vm/text/symbol.h"

CLASS(Numbers, "clojure.lang.Numbers", "");

#define SAME_AS(method, count, builtin) \
    STATIC_RETURNING(Numbers, method, count, count, tail_call(args, UPCALL_BUILTIN(builtin), argc))

SAME_AS(add, 2, core_add)
SAME_AS(addP, 2, core_add_promoting)
SAME_AS(multiply, 2, core_multiply)
SAME_AS(multiplyP, 2, core_multiply_promoting)
SAME_AS(divide, 2, core_divide)
SAME_AS(quotient, 2, core_quot)
SAME_AS(remainder, 2, core_rem)
SAME_AS(inc, 1, core_inc)
SAME_AS(incP, 1, core_inc_promoting)
SAME_AS(dec, 1, core_dec)
SAME_AS(decP, 1, core_dec_promoting)
SAME_AS(abs, 1, core_abs)
SAME_AS(max, 2, core_max)
SAME_AS(min, 2, core_min)
SAME_AS(num, 1, core_num)
SAME_AS(rationalize, 1, core_rationalize)
SAME_AS(isZero, 1, core_is_zero)
SAME_AS(isPos, 1, core_is_pos)
SAME_AS(isNeg, 1, core_is_neg)
SAME_AS(equiv, 2, core_same_number)
SAME_AS(lt, 2, core_less)
SAME_AS(lte, 2, core_at_most)
SAME_AS(gt, 2, core_greater)
SAME_AS(gte, 2, core_at_least)
SAME_AS(and, 2, core_bit_and)
SAME_AS(or, 2, core_bit_or)
SAME_AS(xor, 2, core_bit_xor)
SAME_AS(not, 1, core_bit_not)
SAME_AS(andNot, 2, core_bit_and_not)
SAME_AS(setBit, 2, core_bit_set)
SAME_AS(clearBit, 2, core_bit_clear)
SAME_AS(flipBit, 2, core_bit_flip)
SAME_AS(testBit, 2, core_bit_test)
SAME_AS(shiftLeft, 2, core_bit_shift_left)
SAME_AS(shiftRight, 2, core_bit_shift_right)
SAME_AS(unsignedShiftRight, 2, core_unsigned_bit_shift_right)
SAME_AS(unchecked_add, 2, core_unchecked_add)
SAME_AS(unchecked_multiply, 2, core_unchecked_multiply)
SAME_AS(unchecked_inc, 1, core_unchecked_inc)
SAME_AS(unchecked_dec, 1, core_unchecked_dec)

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
