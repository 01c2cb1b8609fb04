/* java.util.Locale. It affects case and the marks in formatted numbers, and nothing else. The
 * default is US English, whatever the environment says. */
#include "host/text/locale.h"

#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"
#include "vm/object/foreign.h"
#include "vm/regex/matcher.h"
#include "vm/text/symbol.h"

#define NO_BREAK_SPACE 0xa0
#define NARROW_NO_BREAK_SPACE 0x202f

typedef struct Locale {
    Object header;
    Value language, country, variant;
} Locale;

static Value chosen_default;

static Value locale_new(Value language, Value country, Value variant)
{
    Locale *locale = NEW_OBJECT(Locale, CLS(Locale));
    locale->language = string_to_lower(language, NULL);
    locale->country = string_to_upper(country, NULL);
    locale->variant = (Value)as_string(variant);
    return (Value)locale;
}

static Value locale_from_parts(const Value *parts, int count)
{
    Value empty = string_from_c("");
    return locale_new(parts[0], count > 1 ? parts[1] : empty, count > 2 ? parts[2] : empty);
}

#define LOCALE(language, country) \
    ONCE(locale_from_parts((Value[]){string_from_c(language), string_from_c(country)}, 2))

static Value default_locale(void)
{
    return chosen_default != NIL ? chosen_default : LOCALE("en", "US");
}

/* One with a script or an extension is the JDK's own. */
static Value as_locale(Value v)
{
    return is_foreign(v) && is_instance(v, CLS(Locale)) ? v : (Value)expect(v, CLS(Locale));
}

Value locale_unless_us_english(Value locale)
{
    if (locale == NIL && chosen_default == NIL)
        return NIL;
    locale = locale != NIL ? as_locale(locale) : chosen_default;
    Value tag = to_str(locale);
    bool is_plain =
        string_equals_c(tag, "") || string_equals_c(tag, "en") || string_equals_c(tag, "en_US");
    return is_plain ? NIL : locale;
}

/* languages has a space on each side of each code. */
static bool has_language_among(Value locale, const char *languages)
{
    locale = as_locale(locale != NIL ? locale : default_locale());
    Value language =
        is_foreign(locale) ? CALL_METHOD("getLanguage", locale) : AS(Locale, locale)->language;
    return strstr(languages, string_to_c(string_format(" %S ", language))) != NULL;
}

NumberMarks locale_number_marks(Value locale)
{
    if (locale == NIL && chosen_default == NIL)
        return (NumberMarks){'.', ','};
    if (has_language_among(locale, " da de el es hr id it nl pt ro sl sr tr vi "))
        return (NumberMarks){',', '.'};
    if (has_language_among(locale, " bg cs et fi hu lt lv nb no pl ru sk sv uk "))
        return (NumberMarks){',', NO_BREAK_SPACE};
    if (has_language_among(locale, " fr "))
        return (NumberMarks){',', NARROW_NO_BREAK_SPACE};
    return (NumberMarks){'.', ','};
}

const char *locale_case_language(Value locale)
{
    if (locale == NIL)
        return default_case_language;
    if (has_language_among(locale, " az tr "))
        return "tr";
    return has_language_among(locale, " lt ") ? "lt" : NULL;
}

static void add_parts(const Locale *locale, uint16_t separator, Text *out)
{
    bool has_variant = AS(String, locale->variant)->length > 0;
    text_add_string(out, locale->language);
    if (has_variant || AS(String, locale->country)->length > 0)
        text_format(out, "%c%S", separator, locale->country);
    if (has_variant)
        text_format(out, "%c%S", separator, locale->variant);
}

static void locale_to_string(Value self, Text *out)
{
    add_parts(AS(Locale, self), '_', out);
}

static bool locale_equals(Value self, Value other)
{
    return has_class(other, CLS(Locale)) && string_equals(to_str(self), to_str(other));
}

static int32_t locale_hash_code(Value self)
{
    return string_hash_code(to_str(self));
}

CLASS(Locale, "java.util.Locale", "java.lang.Cloneable java.io.Serializable",
      .to_string = locale_to_string, .equals = locale_equals, .hash_code = locale_hash_code);

#define CONSTANT(name, language, country) \
    STATIC_FIELD(Locale, name)            \
    {                                     \
        return LOCALE(language, country); \
    }

CONSTANT(ROOT, "", "")
CONSTANT(ENGLISH, "en", "")
CONSTANT(US, "en", "US")
CONSTANT(UK, "en", "GB")
CONSTANT(CANADA, "en", "CA")
CONSTANT(CANADA_FRENCH, "fr", "CA")
CONSTANT(FRENCH, "fr", "")
CONSTANT(FRANCE, "fr", "FR")
CONSTANT(GERMAN, "de", "")
CONSTANT(GERMANY, "de", "DE")
CONSTANT(ITALIAN, "it", "")
CONSTANT(ITALY, "it", "IT")
CONSTANT(JAPANESE, "ja", "")
CONSTANT(JAPAN, "ja", "JP")
CONSTANT(KOREAN, "ko", "")
CONSTANT(KOREA, "ko", "KR")
CONSTANT(CHINESE, "zh", "")
CONSTANT(CHINA, "zh", "CN")
CONSTANT(TAIWAN, "zh", "TW")

CONSTRUCTOR(Locale, 1, 3)
{
    return locale_from_parts(args, argc);
}

STATIC_METHOD(Locale, of, 1, 3)
{
    return locale_from_parts(args, argc);
}

STATIC_METHOD(Locale, forLanguageTag, 1, 1)
{
    Value plain = ONCE(pattern_compile(string_from_c("(?!und)[A-Za-z]{2,3}(?:-[A-Za-z]{2})?"), 0));
    if (!is_truthy(CALL_METHOD("matches", CALL_METHOD("matcher", plain, args[0]))))
        return call_in_jdk(CLS(Locale), "forLanguageTag", args, argc);
    ValueList parts = pattern_split(ONCE(pattern_compile(string_from_c("-"), 0)), args[0], 2);
    return locale_from_parts(parts.items, parts.count);
}

STATIC_METHOD(Locale, getDefault, 0, 0)
{
    return default_locale();
}

STATIC_METHOD(Locale, setDefault, 1, 1)
{
    chosen_default = as_locale(args[0]);
    default_case_language = locale_case_language(chosen_default);
    if (foreign_runtime != NULL)
        foreign_runtime->call_when_running(CLS(Locale), "setDefault", chosen_default);
    return NIL;
}

METHOD(Locale, getLanguage, 0, 0)
{
    return AS(Locale, args[0])->language;
}

METHOD(Locale, getCountry, 0, 0)
{
    return AS(Locale, args[0])->country;
}

METHOD(Locale, getVariant, 0, 0)
{
    return AS(Locale, args[0])->variant;
}

METHOD(Locale, toLanguageTag, 0, 0)
{
    SCRATCH_TEXT(tag);
    if (AS(String, AS(Locale, args[0])->language)->length == 0)
        text_add_c(&tag, "und");
    add_parts(AS(Locale, args[0]), '-', &tag);
    return text_to_string(&tag);
}
