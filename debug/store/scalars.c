/* The kinds of names, big numbers and small wrappers. */
#include "debug/store/kind.h"
#include "vm/numbers/tower.h"
#include "vm/object/literals.h"
#include "vm/seqs/seq.h"

#define DIGITS_RADIX 16

KIND(keyword, "keyword")
{
    Value ns = take_optional(parts, CLS(String));
    return keyword_new(ns, take_of(parts, CLS(String)));
}

static const Kind *describe_keyword(Encoder *encoder, Value v)
{
    add_part(encoder, AS(Keyword, v)->ns);
    add_part(encoder, AS(Keyword, v)->name);
    return &keyword_kind;
}

DESCRIBER(Keyword, describe_keyword);

KIND(symbol, "symbol")
{
    Value ns = take_optional(parts, CLS(String));
    Symbol *symbol = AS(Symbol, symbol_new(ns, take_of(parts, CLS(String))));
    symbol->meta = take_meta(parts);
    symbol->is_generated = take_flag(parts);
    symbol->short_arg = (int8_t)take_long(parts);
    return (Value)symbol;
}

static const Kind *describe_symbol(Encoder *encoder, Value v)
{
    const Symbol *symbol = AS(Symbol, v);
    add_part(encoder, symbol->ns);
    add_part(encoder, symbol->name);
    add_part(encoder, symbol->meta);
    add_part(encoder, boolean(symbol->is_generated));
    add_part(encoder, fixnum(symbol->short_arg));
    return &symbol_kind;
}

DESCRIBER(Symbol, describe_symbol);

/* Numbers */

static Big take_digits(Parts *parts)
{
    Big big = big_parse(take_name(parts), DIGITS_RADIX);
    if (big == NULL)
        throw_damaged("a number has bad digits");
    return big;
}

static void add_digits(Encoder *encoder, Big big)
{
    add_name(encoder, big_to_c(big, DIGITS_RADIX));
}

KIND(bigint, "bigint")
{
    return big_as_class(take_digits(parts), CLS(BigInt));
}

KIND(big_integer, "big-integer")
{
    return big_as_class(take_digits(parts), CLS(BigInteger));
}

static const Kind *describe_big(Encoder *encoder, Value v)
{
    add_digits(encoder, (Big)v);
    return has_class(v, CLS(BigInt)) ? &bigint_kind : &big_integer_kind;
}

DESCRIBER(BigInt, describe_big);
DESCRIBER(BigInteger, describe_big);

KIND(ratio, "ratio")
{
    Big numerator = take_digits(parts), denominator = take_digits(parts);
    if (big_sign(denominator) <= 0)
        throw_damaged("a ratio has no positive denominator");
    return ratio_reduce(numerator, denominator);
}

static const Kind *describe_ratio(Encoder *encoder, Value v)
{
    add_digits(encoder, AS(Ratio, v)->numerator);
    add_digits(encoder, AS(Ratio, v)->denominator);
    return &ratio_kind;
}

DESCRIBER(Ratio, describe_ratio);

KIND(decimal, "decimal")
{
    Big unscaled = take_digits(parts);
    return (Value)decimal_new(unscaled, take_long(parts));
}

static const Kind *describe_decimal(Encoder *encoder, Value v)
{
    add_digits(encoder, AS(DecimalObject, v)->unscaled);
    add_part(encoder, fixnum(AS(DecimalObject, v)->scale));
    return &decimal_kind;
}

DESCRIBER(BigDecimal, describe_decimal);

/* Wrappers */

KIND(reduced, "reduced")
{
    return reduced_new(take(parts));
}

static const Kind *describe_reduced(Encoder *encoder, Value v)
{
    add_data(encoder, NIL, AS(Reduced, v)->value);
    return &reduced_kind;
}

DESCRIBER(Reduced, describe_reduced);

KIND(tagged_literal, "tagged-literal")
{
    Value tag = take_optional(parts, CLS(Symbol));
    return tagged_literal_new(tag, take(parts));
}

KIND(reader_conditional, "reader-conditional")
{
    bool is_splicing = take_flag(parts);
    return reader_conditional_new(take(parts), is_splicing);
}

static const Kind *describe_literal(Encoder *encoder, Value v)
{
    add_part(encoder, AS(Literal, v)->marker);
    add_data(encoder, NIL, AS(Literal, v)->form);
    return has_class(v, CLS(TaggedLiteral)) ? &tagged_literal_kind : &reader_conditional_kind;
}

DESCRIBER(TaggedLiteral, describe_literal);
DESCRIBER(ReaderConditional, describe_literal);
