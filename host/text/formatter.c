/* Format strings: reading and checking specifiers, and the conversions that are not numeric. */
#include "host/text/formatter.h"

#include <stdio.h>

#include "host/text/locale.h"
#include "vm/collections/array.h"
#include "vm/collections/equality.h"
#include "vm/exec/error.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/object/foreign.h"
#include "vm/seqs/seq.h"

#define ALL_FLAGS "-#+ 0,(<"

typedef struct Conversion {
    char letter;
    bool has_upper_case;
    bool takes_precision;
    const char *forbidden_flags;
    void (*format)(Text *out, const Specifier *specifier, Value argument);
} Conversion;

static Value source_of(const Specifier *specifier)
{
    return string_new(specifier->source.at, (size_t)specifier->source.length);
}

void throw_wrong_argument(const Specifier *specifier, Value argument)
{
    uint16_t letter = specifier->conversion == 't' ? specifier->time_field : specifier->conversion;
    THROW(IllegalFormatConversionException, "%c != %C", letter, argument);
}

void forbid_flags(const Specifier *specifier, const char *flags)
{
    for (; *flags != '\0'; flags++)
        if (has_flag(specifier, *flags))
            THROW(FormatFlagsConversionMismatchException, "Conversion = %c, Flags = %c",
                  specifier->conversion, *flags);
}

static void format_string(Text *out, UNUSED const Specifier *specifier, Value argument)
{
    text_add_str(out, argument);
}

static void format_boolean(Text *out, UNUSED const Specifier *specifier, Value argument)
{
    text_add_c(out, is_truthy(argument) ? "true" : "false");
}

static void format_hash(Text *out, UNUSED const Specifier *specifier, Value argument)
{
    char digits[16];
    snprintf(digits, sizeof digits, "%x", (unsigned)java_hash_code(argument));
    text_add_c(out, digits);
}

static void format_character(Text *out, const Specifier *specifier, Value argument)
{
    if (!is_char(argument) && !is_immediate(argument, IMMEDIATE_INTEGER) &&
        !is_immediate(argument, IMMEDIATE_SHORT) && !is_immediate(argument, IMMEDIATE_BYTE))
        throw_wrong_argument(specifier, argument);
    uint32_t code_point = (uint32_t)as_code_point(argument);
    if (code_point > LAST_CODE_POINT)
        THROW(IllegalFormatCodePointException, "Code point = %S", argument);
    text_add_code_point(out, code_point);
}

/* Those with no function take no argument. */
static const Conversion conversions[] = {
    {'s', true, true, "#+ 0,(", format_string},     {'d', false, false, "#", format_integer},
    {'f', false, true, "", format_decimal},         {'x', true, false, ",", format_integer},
    {'o', false, false, ",", format_integer},       {'e', true, true, ",", format_decimal},
    {'g', true, true, "#", format_decimal},         {'a', true, true, "(,", format_decimal},
    {'b', true, true, "#+ 0,(", format_boolean},    {'h', true, true, "#+ 0,(", format_hash},
    {'c', true, false, "#+ 0,(", format_character}, {'t', true, false, "#+ 0,(", format_time},
    {'%', false, false, "#+ 0,(<", NULL},           {'n', false, false, ALL_FLAGS, NULL},
};

/* Reads digits at *at, or gives UNSPECIFIED if there are none. */
static int read_number(Units format, int32_t *at)
{
    int64_t number = UNSPECIFIED;
    for (; *at < format.length && is_ascii_digit(format.at[*at]); (*at)++) {
        number = (number == UNSPECIFIED ? 0 : number * 10) + (format.at[*at] - '0');
        if (number > INT32_MAX)
            THROW(IllegalFormatWidthException, "%d", INT32_MIN);
    }
    return (int)number;
}

static bool accept(Units format, int32_t *at, uint16_t wanted)
{
    bool is_there = *at < format.length && format.at[*at] == wanted;
    *at += is_there;
    return is_there;
}

static int read_index(Units format, int32_t *at)
{
    int32_t start = *at;
    int index = read_number(format, at);
    if (index == UNSPECIFIED || !accept(format, at, '$')) {
        *at = start;
        return 0;
    }
    if (index == 0)
        THROW(IllegalFormatException, "Illegal format argument index = 0");
    return index;
}

static void read_flags(Units format, int32_t *at, Specifier *specifier)
{
    for (size_t count = 0; *at < format.length; (*at)++) {
        uint16_t flag = format.at[*at];
        if (flag == 0 || flag >= 0x80 || strchr(ALL_FLAGS, flag) == NULL)
            return;
        if (has_flag(specifier, (char)flag))
            THROW(DuplicateFormatFlagsException, "Flags = '%c'", flag);
        specifier->flags[count++] = (char)flag;
    }
}

static const Conversion *find_conversion(uint16_t letter)
{
    for (size_t i = 0; i < COUNT_OF(conversions); i++) {
        const Conversion *conversion = &conversions[i];
        if (letter == conversion->letter ||
            (conversion->has_upper_case && letter == conversion->letter - 'a' + 'A'))
            return conversion;
    }
    return NULL;
}

/* Reads the specifier whose percent sign is at *at. */
static const Conversion *read_specifier(Units format, int32_t *at, Specifier *specifier)
{
    int32_t start = (*at)++;
    specifier->index = read_index(format, at);
    read_flags(format, at, specifier);
    specifier->width = read_number(format, at);
    bool has_dot = accept(format, at, '.');
    specifier->precision = has_dot ? read_number(format, at) : UNSPECIFIED;
    if (*at == format.length || (has_dot && specifier->precision == UNSPECIFIED))
        THROW(UnknownFormatConversionException, "Conversion = '%c'",
              start + 1 < format.length ? format.at[start + 1] : '%');
    uint16_t letter = format.at[(*at)++];
    const Conversion *conversion = find_conversion(letter);
    if (conversion == NULL || (conversion->letter == 't' && *at == format.length))
        THROW(UnknownFormatConversionException, "Conversion = '%c'", letter);
    specifier->conversion = (uint16_t)conversion->letter;
    specifier->is_upper_case = letter != specifier->conversion;
    if (conversion->letter == 't') {
        specifier->time_field = format.at[(*at)++];
        if (!is_time_field(specifier->time_field))
            THROW(UnknownFormatConversionException, "Conversion = 't%c'", specifier->time_field);
    }
    specifier->source = (Units){format.at + start, *at - start};
    return conversion;
}

static void check_specifier(const Specifier *specifier, const Conversion *conversion)
{
    if (specifier->precision != UNSPECIFIED && !conversion->takes_precision)
        THROW(IllegalFormatPrecisionException, "%d", specifier->precision);
    if (specifier->width != UNSPECIFIED && conversion->letter == 'n')
        THROW(IllegalFormatWidthException, "%d", specifier->width);
    bool has_bad_flag = strpbrk(specifier->flags, conversion->forbidden_flags) != NULL;
    if (has_bad_flag && conversion->format != NULL)
        forbid_flags(specifier, conversion->forbidden_flags);
    if (!has_bad_flag && specifier->width == UNSPECIFIED && strpbrk(specifier->flags, "-0") != NULL)
        THROW(MissingFormatWidthException, "%S", source_of(specifier));
    if (has_bad_flag || (has_flag(specifier, '+') && has_flag(specifier, ' ')) ||
        (has_flag(specifier, '-') && has_flag(specifier, '0')))
        THROW(IllegalFormatFlagsException, "Flags = '%s'", specifier->flags);
}

static void add_converted(Text *out, const Specifier *specifier, const Conversion *conversion,
                          Value argument)
{
    SCRATCH_TEXT(text);
    if (conversion->format == NULL)
        text_add_unit(&text, conversion->letter == 'n' ? '\n' : '%');
    else if (argument == NIL && conversion->letter != 'b')
        text_add_c(&text, "null");
    else
        conversion->format(&text, specifier, argument);
    Units units = text_units(&text);
    bool precision_cuts = argument == NIL || conversion->format != format_decimal;
    if (precision_cuts && specifier->precision != UNSPECIFIED &&
        specifier->precision < units.length)
        units.length = specifier->precision;
    if (specifier->is_upper_case)
        units = string_units(string_to_upper(string_new(units.at, (size_t)units.length),
                                             locale_case_language(specifier->locale)));
    int64_t padding = (int64_t)specifier->width - units.length;
    text_add_repeated(out, ' ', has_flag(specifier, '-') ? 0 : padding);
    text_add_units(out, units.at, (size_t)units.length);
    text_add_repeated(out, ' ', has_flag(specifier, '-') ? padding : 0);
}

/* Only a JDK knows every locale's digits, marks and names. */
static Value format_in_jdk(Value locale, Value format, const Value *arguments, int count)
{
    Value array = array_from(seq_from_items(arguments, (size_t)count));
    return call_in_jdk(CLS(String), "format", VALUES_AND_COUNT(locale, format, array));
}

Value java_format(Value locale, Value format, const Value *arguments, int count)
{
    if (locale_unless_us_english(locale) != NIL && jdk_is_at_hand())
        return format_in_jdk(locale_unless_us_english(locale), format, arguments, count);
    Units units = string_units(format);
    SCRATCH_TEXT(out);
    int taken = 0, index = 0;
    for (int32_t at = 0; at < units.length;) {
        if (units.at[at] != '%') {
            text_add_unit(&out, units.at[at++]);
            continue;
        }
        Specifier specifier = {.locale = locale};
        const Conversion *conversion = read_specifier(units, &at, &specifier);
        check_specifier(&specifier, conversion);
        if (conversion->format == NULL) {
            add_converted(&out, &specifier, conversion, NIL);
            continue;
        }
        if (!has_flag(&specifier, '<'))
            index = specifier.index > 0 ? specifier.index : ++taken;
        if (index == 0 || index > count)
            THROW(MissingFormatArgumentException, "Format specifier '%S'", source_of(&specifier));
        add_converted(&out, &specifier, conversion, arguments[index - 1]);
    }
    return text_to_string(&out);
}

BUILTIN(core_format, "format", 1, VARIADIC, "([fmt & args])",
        "Gives the string fmt with each specifier of java.util.Formatter, such as %s or %.2f, "
        "replaced by an argument.")
{
    return java_format(NIL, args[0], args + 1, argc - 1);
}
