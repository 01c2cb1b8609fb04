/* java.lang.Character. A method that takes a character takes a code point too. */
#include <unicase.h>
#include <unictype.h>
#include <uniname.h>

#include "vm/collections/array.h"
#include "vm/exec/error.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/object/member.h"
#include "vm/text/strings.h"

#define LOWEST_RADIX 2
#define HIGHEST_RADIX 36
#define FULLWIDTH_OFFSET 0xfee0

#define CONSTANT(name, value)     \
    STATIC_FIELD(Character, name) \
    {                             \
        return (value);           \
    }

CONSTANT(MIN_RADIX, fixnum(LOWEST_RADIX))
CONSTANT(MAX_RADIX, fixnum(HIGHEST_RADIX))
CONSTANT(MAX_CODE_POINT, fixnum(LAST_CODE_POINT))
CONSTANT(TYPE, (Value)primitive_class_named("char"))
CONSTANT(SIZE, fixnum(16))
CONSTANT(BYTES, fixnum(2))
CONSTANT(MIN_VALUE, character(0))
CONSTANT(MAX_VALUE, character(0xffff))
CONSTANT(MIN_CODE_POINT, fixnum(0))
CONSTANT(MIN_SUPPLEMENTARY_CODE_POINT, fixnum(0x10000))
CONSTANT(MIN_SURROGATE, character(0xd800))
CONSTANT(MAX_SURROGATE, character(0xdfff))
CONSTANT(MIN_HIGH_SURROGATE, character(0xd800))
CONSTANT(MAX_HIGH_SURROGATE, character(0xdbff))
CONSTANT(MIN_LOW_SURROGATE, character(0xdc00))
CONSTANT(MAX_LOW_SURROGATE, character(0xdfff))

/* What getType gives: Java's name and number for each general category. */
#define EACH_CATEGORY(X)                 \
    X(UNASSIGNED, 0, Cn)                 \
    X(UPPERCASE_LETTER, 1, Lu)           \
    X(LOWERCASE_LETTER, 2, Ll)           \
    X(TITLECASE_LETTER, 3, Lt)           \
    X(MODIFIER_LETTER, 4, Lm)            \
    X(OTHER_LETTER, 5, Lo)               \
    X(NON_SPACING_MARK, 6, Mn)           \
    X(ENCLOSING_MARK, 7, Me)             \
    X(COMBINING_SPACING_MARK, 8, Mc)     \
    X(DECIMAL_DIGIT_NUMBER, 9, Nd)       \
    X(LETTER_NUMBER, 10, Nl)             \
    X(OTHER_NUMBER, 11, No)              \
    X(SPACE_SEPARATOR, 12, Zs)           \
    X(LINE_SEPARATOR, 13, Zl)            \
    X(PARAGRAPH_SEPARATOR, 14, Zp)       \
    X(CONTROL, 15, Cc)                   \
    X(FORMAT, 16, Cf)                    \
    X(PRIVATE_USE, 18, Co)               \
    X(SURROGATE, 19, Cs)                 \
    X(DASH_PUNCTUATION, 20, Pd)          \
    X(START_PUNCTUATION, 21, Ps)         \
    X(END_PUNCTUATION, 22, Pe)           \
    X(CONNECTOR_PUNCTUATION, 23, Pc)     \
    X(OTHER_PUNCTUATION, 24, Po)         \
    X(MATH_SYMBOL, 25, Sm)               \
    X(CURRENCY_SYMBOL, 26, Sc)           \
    X(MODIFIER_SYMBOL, 27, Sk)           \
    X(OTHER_SYMBOL, 28, So)              \
    X(INITIAL_QUOTE_PUNCTUATION, 29, Pi) \
    X(FINAL_QUOTE_PUNCTUATION, 30, Pf)

#define CATEGORY_CONSTANT(name, number, category) CONSTANT(name, fixnum(number))
EACH_CATEGORY(CATEGORY_CONSTANT)

#define IS_IN(category, c) uc_is_general_category_withtable(c, UC_CATEGORY_MASK_##category)

STATIC_METHOD(Character, getType, 1, 1)
{
    uint32_t c = (uint32_t)as_code_point(args[0]);
#define TEST_CATEGORY(name, number, category) \
    if (IS_IN(category, c))                   \
        return fixnum(number);
    EACH_CATEGORY(TEST_CATEGORY)
    return fixnum(0);
}

static bool is_identifier_ignorable(uint32_t c)
{
    return (IS_IN(Cc, c) && !is_java_whitespace(c)) || IS_IN(Cf, c);
}

static bool is_identifier_start(uint32_t c)
{
    return IS_IN(L, c) || IS_IN(Nl, c) || IS_IN(Sc, c) || IS_IN(Pc, c);
}

/* The test sees the code point as c. */
#define PREDICATE(name, test)                          \
    STATIC_METHOD(Character, name, 1, 1)               \
    {                                                  \
        uint32_t c = (uint32_t)as_code_point(args[0]); \
        return boolean(test);                          \
    }

PREDICATE(isDigit, IS_IN(Nd, c))
PREDICATE(isLetter, IS_IN(L, c))
PREDICATE(isLetterOrDigit, IS_IN(L, c) || IS_IN(Nd, c))
PREDICATE(isAlphabetic, uc_is_property_alphabetic(c))
PREDICATE(isIdeographic, uc_is_property_ideographic(c))
PREDICATE(isLowerCase, uc_is_property_lowercase(c))
PREDICATE(isUpperCase, uc_is_property_uppercase(c))
PREDICATE(isTitleCase, IS_IN(Lt, c))
PREDICATE(isWhitespace, is_java_whitespace(c))
PREDICATE(isSpaceChar, IS_IN(Z, c))
PREDICATE(isSpace, c == ' ' || c == '\t' || c == '\n' || c == '\f' || c == '\r')
PREDICATE(isISOControl, IS_IN(Cc, c))
PREDICATE(isDefined, c <= LAST_CODE_POINT && !IS_IN(Cn, c))
PREDICATE(isIdentifierIgnorable, is_identifier_ignorable(c))
PREDICATE(isJavaIdentifierStart, is_identifier_start(c))
PREDICATE(isJavaIdentifierPart, is_identifier_start(c) || is_identifier_ignorable(c) ||
                                    IS_IN(Nd, c) || IS_IN(Mc, c) || IS_IN(Mn, c))
PREDICATE(isUnicodeIdentifierStart, uc_is_property_id_start(c))
PREDICATE(isUnicodeIdentifierPart, uc_is_property_id_continue(c) || is_identifier_ignorable(c))
PREDICATE(isHighSurrogate, is_high_surrogate(c))
PREDICATE(isLowSurrogate, is_low_surrogate(c))
PREDICATE(isSurrogate, is_high_surrogate(c) || is_low_surrogate(c))
PREDICATE(isValidCodePoint, c <= LAST_CODE_POINT)
PREDICATE(isBmpCodePoint, c <= 0xffff)
PREDICATE(isSupplementaryCodePoint, c > 0xffff && c <= LAST_CODE_POINT)

#define CASE_MAPPING(name, convert)                                                      \
    STATIC_METHOD(Character, name, 1, 1)                                                 \
    {                                                                                    \
        uint32_t mapped = convert((uint32_t)as_code_point(args[0]));                     \
        return is_char(args[0]) ? character((uint16_t)mapped) : fixnum((int32_t)mapped); \
    }

CASE_MAPPING(toUpperCase, uc_toupper)
CASE_MAPPING(toLowerCase, uc_tolower)
CASE_MAPPING(toTitleCase, uc_totitle)

/* The value of a decimal digit or a Latin letter, or -1. */
static int digit_value(uint32_t c)
{
    if (c >= 'A' + FULLWIDTH_OFFSET && c <= 'z' + FULLWIDTH_OFFSET)
        c -= FULLWIDTH_OFFSET;
    if (c >= 'a' && c <= 'z')
        return (int)c - 'a' + 10;
    if (c >= 'A' && c <= 'Z')
        return (int)c - 'A' + 10;
    return uc_decimal_value(c);
}

static bool is_digit_of_radix(int digit, int radix)
{
    return radix >= LOWEST_RADIX && radix <= HIGHEST_RADIX && digit >= 0 && digit < radix;
}

STATIC_METHOD(Character, digit, 2, 2)
{
    int digit = digit_value((uint32_t)as_code_point(args[0]));
    return fixnum(is_digit_of_radix(digit, as_int(args[1])) ? digit : -1);
}

STATIC_METHOD(Character, forDigit, 2, 2)
{
    int digit = as_int(args[0]);
    if (!is_digit_of_radix(digit, as_int(args[1])))
        return character(0);
    return character((uint16_t)(digit < 10 ? '0' + digit : 'a' + digit - 10));
}

STATIC_METHOD(Character, getNumericValue, 1, 1)
{
    uint32_t c = (uint32_t)as_code_point(args[0]);
    uc_fraction_t value = uc_numeric_value(c);
    if (value.denominator == 0)
        return fixnum(digit_value(c));
    return fixnum(value.denominator == 1 && value.numerator >= 0 ? value.numerator : -2);
}

STATIC_METHOD(Character, getName, 1, 1)
{
    char name[UNINAME_MAX];
    return unicode_character_name(as_valid_code_point(args[0]), name) ? string_from_c(name) : NIL;
}

CONSTRUCTOR(Character, 1, 1)
{
    return character(as_char(args[0]));
}

STATIC_METHOD(Character, valueOf, 1, 1)
{
    return character(as_char(args[0]));
}

METHOD(Character, charValue, 0, 0)
{
    return args[0];
}

STATIC_METHOD(Character, compare, 2, 2)
{
    return fixnum(as_char(args[0]) - as_char(args[1]));
}

STATIC_METHOD(Character, hashCode, 1, 1)
{
    return fixnum(as_char(args[0]));
}

STATIC_METHOD(Character, toString, 1, 1)
{
    SCRATCH_TEXT(text);
    text_add_code_point(&text, as_valid_code_point(args[0]));
    return text_to_string(&text);
}

STATIC_METHOD(Character, toChars, 1, 1)
{
    SCRATCH_TEXT(text);
    text_add_code_point(&text, as_valid_code_point(args[0]));
    return char_array_new(text_units(&text));
}

STATIC_METHOD(Character, charCount, 1, 1)
{
    return fixnum(as_code_point(args[0]) > 0xffff ? 2 : 1);
}

STATIC_METHOD(Character, isSurrogatePair, 2, 2)
{
    return boolean(is_high_surrogate(as_char(args[0])) && is_low_surrogate(as_char(args[1])));
}

STATIC_METHOD(Character, toCodePoint, 2, 2)
{
    return fixnum((int32_t)surrogates_join(as_char(args[0]), as_char(args[1])));
}

STATIC_METHOD(Character, highSurrogate, 1, 1)
{
    return character((uint16_t)(0xd800 + ((as_code_point(args[0]) - 0x10000) >> 10)));
}

STATIC_METHOD(Character, lowSurrogate, 1, 1)
{
    return character((uint16_t)(0xdc00 + (as_code_point(args[0]) & 0x3ff)));
}

static Value as_text(Value v)
{
    if (!is_array(v))
        return char_sequence_to_string(v);
    Units units = char_array_units(v);
    return string_new(units.at, (size_t)units.length);
}

STATIC_METHOD(Character, codePointAt, 2, 2)
{
    return CALL_METHOD("codePointAt", as_text(args[0]), args[1]);
}

STATIC_METHOD(Character, codePointBefore, 2, 2)
{
    return CALL_METHOD("codePointBefore", as_text(args[0]), args[1]);
}

STATIC_METHOD(Character, codePointCount, 3, 3)
{
    return CALL_METHOD("codePointCount", char_sequence_to_string(args[0]), args[1], args[2]);
}
