/* Munging names, and undoing it. */
#include "vm/text/munge.h"
#include "vm/object/builtin.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

typedef struct Spelling {
    char plain;
    const char *munged;
} Spelling;

/* The hyphen comes last, since its spelling starts all the others. */
static const Spelling spellings[] = {
    {':', "_COLON_"},  {'+', "_PLUS_"},         {'>', "_GT_"},          {'<', "_LT_"},
    {'=', "_EQ_"},     {'~', "_TILDE_"},        {'!', "_BANG_"},        {'@', "_CIRCA_"},
    {'#', "_SHARP_"},  {'\'', "_SINGLEQUOTE_"}, {'"', "_DOUBLEQUOTE_"}, {'%', "_PERCENT_"},
    {'^', "_CARET_"},  {'&', "_AMPERSAND_"},    {'*', "_STAR_"},        {'|', "_BAR_"},
    {'{', "_LBRACE_"}, {'}', "_RBRACE_"},       {'[', "_LBRACK_"},      {']', "_RBRACK_"},
    {'/', "_SLASH_"},  {'\\', "_BSLASH_"},      {'?', "_QMARK_"},       {'-', "_"},
};

static const Spelling *spelling_of(uint16_t unit)
{
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (spellings[i].plain == unit)
            return &spellings[i];
    return NULL;
}

Value munge_name(Value name)
{
    const String *string = as_string(name);
    Text out = {0};
    for (int i = 0; i < string->length; i++) {
        const Spelling *spelling = spelling_of(string->units[i]);
        if (spelling != NULL)
            text_add_c(&out, spelling->munged);
        else
            text_add_unit(&out, string->units[i]);
    }
    return text_to_string(&out);
}

static bool has_text_at(const String *string, int offset, const char *ascii)
{
    for (; *ascii != '\0'; ascii++, offset++)
        if (offset >= string->length || string->units[offset] != *ascii)
            return false;
    return true;
}

static const Spelling *spelling_at(const String *string, int offset)
{
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (has_text_at(string, offset, spellings[i].munged))
            return &spellings[i];
    return NULL;
}

Value demunge_name(Value name)
{
    const String *string = as_string(name);
    Text out = {0};
    for (int i = 0; i < string->length;) {
        const Spelling *spelling = spelling_at(string, i);
        uint16_t unit = spelling != NULL ? (uint16_t)spelling->plain : string->units[i];
        text_add_unit(&out, unit == '$' ? '/' : unit);
        i += spelling != NULL ? (int)strlen(spelling->munged) : 1;
    }
    return text_to_string(&out);
}

BUILTIN(core_munge, "munge", 1, 1, "([s])",
        "Spells a name with only the characters that Java allows. A symbol gives a symbol, and\n"
        "  anything else a string.")
{
    Value munged = munge_name(to_str(args[0]));
    return is_symbol(args[0]) ? symbol_from_string(munged) : munged;
}

INTERNAL(rt_demunge, "demunge", 1, 1, "([s])", "Gives the Clojure spelling of a munged name.")
{
    return demunge_name(args[0]);
}
