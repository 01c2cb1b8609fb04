/* The functions of clojure.core that turn numbers and text into numbers of a given type. */
#include "vm/exec/error.h"
#include "vm/numbers/digits.h"
#include "vm/numbers/tower.h"
#include "vm/object/builtin.h"
#include "vm/object/member.h"

#define CAST(id, name, result, doc)       \
    BUILTIN(id, name, 1, 1, "([x])", doc) \
    {                                     \
        Value x = args[0];                \
        return result;                    \
    }

CAST(core_long, "long", likely(is_fixnum(x)) ? x : long_new(as_long(x)),
     "Gives the whole part of x as a Long. Throws if it does not fit.")
CAST(core_int, "int", integer_new(as_int(x)),
     "Gives the whole part of x as an Integer. Throws if it does not fit.")
CAST(core_short, "short", short_new(as_short(x)),
     "Gives the whole part of x as a Short. Throws if it does not fit.")
CAST(core_byte, "byte", byte_new(as_byte(x)),
     "Gives the whole part of x as a Byte. Throws if it does not fit.")
CAST(core_char, "char", character(as_code_unit(x)),
     "Gives the character whose code is x, from 0 to 65535.")
CAST(core_double, "double", likely(is_flonum(x)) ? x : double_new(as_double(x)),
     "Gives the Double nearest to x.")
CAST(core_float, "float", float_new(as_float(x)),
     "Gives the Float nearest to x. Throws if x is beyond the range of floats.")

static int32_t wrap_to_int(Value x)
{
    return is_char(x) ? char_value(x) : number_int_value(x);
}

CAST(core_unchecked_long, "unchecked-long", long_new(number_long_value(x)),
     "Like long, but loses what does not fit instead of throwing.")
CAST(core_unchecked_int, "unchecked-int", integer_new(wrap_to_int(x)),
     "Like int, but loses what does not fit instead of throwing.")
CAST(core_unchecked_short, "unchecked-short", short_new((int16_t)number_int_value(x)),
     "Like short, but loses what does not fit instead of throwing.")
CAST(core_unchecked_byte, "unchecked-byte", byte_new((int8_t)number_int_value(x)),
     "Like byte, but loses what does not fit instead of throwing.")
CAST(core_unchecked_char, "unchecked-char", character((uint16_t)wrap_to_int(x)),
     "Like char, but loses what does not fit instead of throwing.")
CAST(core_unchecked_double, "unchecked-double", double_new(as_double(x)),
     "Gives the Double nearest to x.")
CAST(core_unchecked_float, "unchecked-float", float_new(number_float_value(x)),
     "Like float, but gives an infinity instead of throwing.")

BUILTIN(core_num, "num", 1, 1, "([x])", "Gives x, which must be a number or nil.")
{
    if (args[0] != NIL && !is_number(args[0]))
        throw_cast(args[0], "java.lang.Number");
    return args[0];
}

static Big to_big(Value x)
{
    return is_number(x) ? number_to_big(x) : (Big)construct(CLS(BigInteger), &x, 1);
}

CAST(core_bigint, "bigint", big_as_class(to_big(x), CLS(BigInt)),
     "Gives the whole part of a number, or what a string spells, as a BigInt.")
CAST(core_biginteger, "biginteger", big_as_class(to_big(x), CLS(BigInteger)),
     "Gives the whole part of a number, or what a string spells, as a BigInteger.")
CAST(core_bigdec, "bigdec",
     is_number(x) ? (Value)number_to_decimal(x) : construct(CLS(BigDecimal), &x, 1),
     "Gives a number, or what a string spells, as a BigDecimal.")

BUILTIN(core_rationalize, "rationalize", 1, 1, "([num])",
        "Gives the ratio or integer that has the value which num prints with.")
{
    if (args[0] == NIL || number_kind(args[0]) < NUMBER_DECIMAL)
        return args[0];
    Decimal d = number_to_decimal(args[0]);
    return d->scale <= 0 ? big_as_class(decimal_to_big(d), CLS(BigInt))
                         : ratio_reduce(d->unscaled, big_power_of_ten(d->scale));
}

BUILTIN(core_numerator, "numerator", 1, 1, "([r])", "Gives the number above a ratio's line.")
{
    const Ratio *ratio = expect(args[0], CLS(Ratio));
    return big_as_class(ratio->numerator, CLS(BigInteger));
}

BUILTIN(core_denominator, "denominator", 1, 1, "([r])", "Gives the number below a ratio's line.")
{
    const Ratio *ratio = expect(args[0], CLS(Ratio));
    return big_as_class(ratio->denominator, CLS(BigInteger));
}

static Value text_to_parse(Value v)
{
    if (!is_string(v))
        THROW(IllegalArgumentException, "Expected string, got %C", v);
    return v;
}

BUILTIN(core_parse_long, "parse-long", 1, 1, "([s])",
        "Gives the long that the string s spells in decimal, or nil if it spells none.")
{
    int64_t n;
    return parse_long(text_to_parse(args[0]), 10, &n) ? long_new(n) : NIL;
}

BUILTIN(core_parse_double, "parse-double", 1, 1, "([s])",
        "Gives the double that the string s spells, or nil if it spells none.")
{
    double d;
    return parse_double(text_to_parse(args[0]), &d) ? double_object(d) : NIL;
}
