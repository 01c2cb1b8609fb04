/* Translation of the parts of a Java regex that match one character: literals, escapes, properties
 * and classes. PCRE2's classes neither nest nor intersect, so those become lookaheads. */
#include <ctype.h>
#include <stdio.h>
#include <strings.h>
#include <unictype.h>
#include <uniname.h>

#include "vm/exec/error.h"
#include "vm/regex/regex_syntax.h"

/* What parse_escape gives for an escape that stands for a set of characters. */
#define NOT_A_CHARACTER (-1)

/* A union of characters. */
typedef struct CharSet {
    Text items;  /* what can go between PCRE2's brackets */
    Text others; /* atoms for the rest, each after a | */
} CharSet;

typedef struct NamedSet {
    const char *name;
    const char *ascii; /* NULL if it has the Unicode meaning even without (?U) */
    const char *unicode;
} NamedSet;

#define UNICODE_WORD "\\p{Alphabetic}\\p{M}\\p{Nd}\\p{Pc}\\p{Join_Control}"
#define UNICODE_GRAPHIC "\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}\\p{Cf}\\p{Co}"
#define UNICODE_CASED "\\p{Lowercase}\\p{Uppercase}\\p{Lt}"
#define IDENTIFIER_START "\\p{L}\\p{Nl}\\p{Sc}\\p{Pc}"
#define IGNORABLE "\\x00-\\x08\\x0e-\\x1b\\x7f-\\x9f\\p{Cf}"

static const NamedSet named_sets[] = {
    {"Lower", "a-z", "\\p{Lowercase}"},
    {"Upper", "A-Z", "\\p{Uppercase}"},
    {"Alpha", "a-zA-Z", "\\p{Alphabetic}"},
    {"Digit", "0-9", "\\p{Nd}"},
    {"Alnum", "a-zA-Z0-9", "\\p{Alphabetic}\\p{Nd}"},
    {"Punct", "\\x21-\\x2f\\x3a-\\x40\\x5b-\\x60\\x7b-\\x7e", "\\p{P}"},
    {"Graph", "\\x21-\\x7e", UNICODE_GRAPHIC},
    {"Print", "\\x20-\\x7e", UNICODE_GRAPHIC "\\p{Zs}"},
    {"Blank", "\\x20\\t", "\\t\\p{Zs}"},
    {"Cntrl", "\\x00-\\x1f\\x7f", "\\p{Cc}"},
    {"XDigit", "0-9a-fA-F", "\\p{Nd}\\p{Hex_Digit}"},
    {"Space", "\\x20\\t-\\r", "\\p{White_Space}"},
    {"Word", "\\w", UNICODE_WORD},
    {"ASCII", NULL, "\\x00-\\x7f"},
    {"L1", NULL, "\\x00-\\xff"},
    {"all", NULL, "\\p{Any}"},
    {"LC", NULL, "\\p{L&}"},
    {"LD", NULL, "\\p{L}\\p{Nd}"},
    {"Letter", NULL, "\\p{L}"},
    {"Titlecase", NULL, "\\p{Lt}"},
    {"Punctuation", NULL, "\\p{P}"},
    {"Control", NULL, "\\p{Cc}"},
    {"Assigned", NULL, "\\P{Cn}"},
    {"javaLowerCase", NULL, "\\p{Lowercase}"},
    {"javaUpperCase", NULL, "\\p{Uppercase}"},
    {"javaTitleCase", NULL, "\\p{Lt}"},
    {"javaAlphabetic", NULL, "\\p{Alphabetic}"},
    {"javaIdeographic", NULL, "\\p{Ideographic}"},
    {"javaDigit", NULL, "\\p{Nd}"},
    {"javaDefined", NULL, "\\P{Cn}"},
    {"javaLetter", NULL, "\\p{L}"},
    {"javaLetterOrDigit", NULL, "\\p{L}\\p{Nd}"},
    {"javaSpaceChar", NULL, "\\p{Z}"},
    {"javaISOControl", NULL, "\\p{Cc}"},
    {"javaMirrored", NULL, "\\p{Bidi_Mirrored}"},
    {"javaIdentifierIgnorable", NULL, IGNORABLE},
    {"javaJavaIdentifierStart", NULL, IDENTIFIER_START},
    {"javaJavaIdentifierPart", NULL, IDENTIFIER_START IGNORABLE "\\p{Nd}\\p{Mc}\\p{Mn}"},
    {"javaUnicodeIdentifierStart", NULL, "\\p{ID_Start}"},
    {"javaUnicodeIdentifierPart", NULL, IGNORABLE "\\p{ID_Continue}"},
    {"javaWhitespace", NULL,
     "\\t-\\r\\x1c-\\x20\\x{1680}\\x{2000}-\\x{2006}\\x{2008}-\\x{200a}\\x{2028}\\x{2029}"
     "\\x{205f}\\x{3000}"},
};

/* The binary properties that Java knows and PCRE2 names alike. */
static const char *const shared_properties[] = {
    "Alphabetic",
    "Ideographic",
    "Lowercase",
    "Uppercase",
    "White_Space",
    "WhiteSpace",
    "Hex_Digit",
    "HexDigit",
    "Join_Control",
    "JoinControl",
    "Noncharacter_Code_Point",
    "Emoji",
    "Emoji_Presentation",
    "Emoji_Modifier",
    "Emoji_Modifier_Base",
    "Emoji_Component",
    "Extended_Pictographic",
};

const char *regex_word_items(int flags)
{
    return flags & REGEX_UNICODE_CHARACTER_CLASS ? UNICODE_WORD : "\\w";
}

static bool folds_unicode(const RegexParser *parser)
{
    return (parser->flags & REGEX_CASE_INSENSITIVE) && (parser->flags & REGEX_UNICODE_CASE);
}

static void add_code_point(Text *out, uint32_t code_point)
{
    if (code_point < 0x80 && isalnum((int)code_point)) {
        text_add_unit(out, (uint16_t)code_point);
        return;
    }
    char escape[16];
    snprintf(escape, sizeof escape, "\\x{%x}", code_point);
    text_add_c(out, escape);
}

static void add_exact_range(CharSet *set, uint32_t low, uint32_t high)
{
    if (low > high)
        return;
    add_code_point(&set->items, low);
    if (high > low) {
        text_add_unit(&set->items, '-');
        add_code_point(&set->items, high);
    }
}

/* Adds the other case of those letters of the range that lie in the alphabet from `first`. */
static void add_other_case(CharSet *set, uint32_t low, uint32_t high, uint32_t first)
{
    low = low > first ? low : first;
    high = high < first + 25 ? high : first + 25;
    if (low <= high)
        add_exact_range(set, low ^ ('a' - 'A'), high ^ ('a' - 'A'));
}

typedef struct Range {
    uint32_t low, high;
} Range;

static void add_part_of_range(CharSet *set, uint32_t low, uint32_t high, Range part, uint32_t shift)
{
    add_exact_range(set, (low > part.low ? low : part.low) + shift,
                    (high < part.high ? high : part.high) + shift);
}

static void add_range(const RegexParser *parser, CharSet *set, uint32_t low, uint32_t high)
{
    if (parser->flags & REGEX_STAND_INS) {
        add_part_of_range(set, low, high, (Range){0, FIRST_SURROGATE - 1}, 0);
        add_part_of_range(set, low, high, (Range){FIRST_SURROGATE, LAST_SURROGATE},
                          FIRST_STAND_IN - FIRST_SURROGATE);
        add_part_of_range(set, low, high, (Range){LAST_SURROGATE + 1, FIRST_STAND_IN - 1}, 0);
        add_part_of_range(set, low, high, (Range){LAST_STAND_IN + 1, UINT32_MAX}, 0);
    } else {
        /* PCRE2 allows no surrogate as a bound. */
        add_exact_range(
            set, low >= FIRST_SURROGATE && low <= LAST_SURROGATE ? LAST_SURROGATE + 1 : low,
            high >= FIRST_SURROGATE && high <= LAST_SURROGATE ? FIRST_SURROGATE - 1 : high);
    }
    if (parser->flags & REGEX_CASE_INSENSITIVE) {
        add_other_case(set, low, high, 'a');
        add_other_case(set, low, high, 'A');
    }
}

static void add_items(CharSet *set, const char *items, bool is_negated)
{
    text_format(is_negated ? &set->others : &set->items, is_negated ? "|[^%s]" : "%s", items);
}

static Value set_to_atom(const CharSet *set, bool is_negated)
{
    Value items = text_to_string(&set->items);
    if (set->others.length == 0 && set->items.length > 0)
        return string_format("[%s%S]", is_negated ? "^" : "", items);
    /* The group is atomic because its alternatives may overlap. */
    /* The branch that never matches is one character wide, like the others, for a look-behind. */
    Value any = string_format(set->items.length > 0 ? "(?>[%S]%S)" : "(?>(?!).%S%S)", items,
                              text_to_string(&set->others));
    return is_negated ? string_format("(?:(?!%S).)", any) : any;
}

static void add_atom(const RegexParser *parser, Text *out, Value atom)
{
    text_format(out, folds_unicode(parser) ? "(?i:%S)" : "%S", atom);
}

void regex_add_literal(const RegexParser *parser, Text *out, uint32_t code_point)
{
    if (!(parser->flags & REGEX_CASE_INSENSITIVE) && (code_point < 0xd800 || code_point > 0xdfff)) {
        add_code_point(out, code_point);
        return;
    }
    CharSet set = {0};
    add_range(parser, &set, code_point, code_point);
    add_atom(parser, out, set_to_atom(&set, false));
}

static const char *named_set_items(const char *name, bool is_unicode)
{
    for (size_t i = 0; i < COUNT_OF(named_sets); i++) {
        const NamedSet *set = &named_sets[i];
        if ((is_unicode ? strcasecmp : strcmp)(name, set->name) == 0)
            return is_unicode || set->ascii == NULL ? set->unicode : set->ascii;
    }
    return NULL;
}

static const char *property_items(const char *prefix, const char *name)
{
    return string_to_c(string_format("\\p{%s%s}", prefix, name));
}

static const char *category_items(const char *name)
{
    bool exists = strlen(name) <= 2 && uc_general_category_byname(name).bitmask != 0;
    return exists ? property_items("", name) : NULL;
}

static const char *script_items(const char *name)
{
    const uc_script_t *scripts;
    size_t count;
    uc_all_scripts(&scripts, &count);
    for (size_t i = 0; i < count; i++)
        if (strcasecmp(scripts[i].name, name) == 0)
            return property_items("sc:", name);
    return NULL;
}

/* Compares without regard to case, spaces or punctuation. */
static bool is_same_block_name(const char *a, const char *b)
{
    for (;; a++, b++) {
        a += strspn(a, " _-");
        b += strspn(b, " _-");
        if (*a == '\0' || tolower((unsigned char)*a) != tolower((unsigned char)*b))
            return *a == *b;
    }
}

static const char *block_items(const char *name)
{
    const uc_block_t *blocks;
    size_t count;
    uc_all_blocks(&blocks, &count);
    if (is_same_block_name(name, "Greek"))
        name = "Greek and Coptic";
    for (size_t i = 0; i < count; i++) {
        if (is_same_block_name(blocks[i].name, name)) {
            if (blocks[i].start >= 0xd800 && blocks[i].end <= 0xdfff)
                return "\\p{Cs}";
            CharSet set = {0};
            add_exact_range(&set, blocks[i].start, blocks[i].end);
            return string_to_c(text_to_string(&set.items));
        }
    }
    return NULL;
}

/* The name of \p{IsName}: a binary property, a category or a script. */
static const char *is_property_items(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(shared_properties); i++)
        if (strcasecmp(shared_properties[i], name) == 0)
            return property_items("", shared_properties[i]);
    const char *items = named_set_items(name, true);
    if (items == NULL)
        items = category_items(name);
    return items != NULL ? items : script_items(name);
}

static const char *items_for_property(const char *name, int flags)
{
    static const struct {
        const char *prefix;
        const char *(*find)(const char *name);
    } kinds[] = {
        {"Is", is_property_items}, {"In", block_items},
        {"blk=", block_items},     {"block=", block_items},
        {"sc=", script_items},     {"script=", script_items},
        {"gc=", category_items},   {"general_category=", category_items},
    };
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (has_prefix(name, kinds[i].prefix))
            return kinds[i].find(name + strlen(kinds[i].prefix));
    const char *items = named_set_items(name, flags & REGEX_UNICODE_CHARACTER_CLASS);
    return items != NULL ? items : category_items(name);
}

static const char *items_for_either_case(const char *items)
{
    static const char *const cased[] = {"\\p{Lu}", "\\p{Ll}", "\\p{Lt}", "\\p{Lowercase}",
                                        "\\p{Uppercase}"};
    if (strcmp(items, "a-z") == 0 || strcmp(items, "A-Z") == 0)
        return "a-zA-Z";
    for (size_t i = 0; i < COUNT_OF(cased); i++)
        if (strcmp(items, cased[i]) == 0)
            return UNICODE_CASED;
    return items;
}

/* text} */
static const char *parse_braced_name(RegexParser *parser, const char *complaint)
{
    Text name = {0};
    for (int32_t next; (next = regex_take(parser)) != '}';) {
        if (next == END_OF_PATTERN)
            regex_fail(parser, parser->text.length, "%s", complaint);
        text_add_code_point(&name, (uint32_t)next);
    }
    return string_to_c(text_to_string(&name));
}

/* L or {name} */
static void parse_property(RegexParser *parser, CharSet *set, bool is_negated)
{
    const char *name = regex_accept(parser, '{')
                           ? parse_braced_name(parser, "Unclosed character family")
                           : string_to_c(string_format("%c", regex_take(parser)));
    const char *items = items_for_property(name, parser->flags);
    if (items == NULL)
        regex_fail(parser, parser->at - 1, "Unknown character property name {%s}", name);
    if (parser->flags & REGEX_CASE_INSENSITIVE)
        items = items_for_either_case(items);
    if ((parser->flags & REGEX_STAND_INS) && strcmp(items, "\\p{Cs}") == 0)
        items = "\\x{f000}-\\x{f7ff}";
    if ((parser->flags & REGEX_STAND_INS) && strcmp(items, "\\p{Co}") == 0)
        items = "\\x{e000}-\\x{efff}\\x{f800}-\\x{f8ff}\\x{f0000}-\\x{10fffd}";
    add_items(set, items, is_negated);
}

/* \d, \s, \w, \h, \v, or in upper case their opposites. */
static void add_shorthand(const RegexParser *parser, CharSet *set, int32_t letter)
{
    int kind = tolower(letter);
    if (!(parser->flags & REGEX_UNICODE_CHARACTER_CLASS) || kind == 'h' || kind == 'v') {
        text_format(&set->items, "\\%c", letter);
        return;
    }
    const char *name = kind == 'd' ? "Digit" : kind == 's' ? "Space" : "Word";
    add_items(set, named_set_items(name, true), letter != kind);
}

/* The value of the next character as a digit, or -1. */
static int peek_digit(RegexParser *parser, int radix)
{
    int32_t next = regex_peek(parser);
    if (next < 0 || next >= 0x80 || !isxdigit(next))
        return -1;
    int digit = isdigit(next) ? next - '0' : tolower(next) - 'a' + 10;
    return digit < radix ? digit : -1;
}

static int32_t parse_hex(RegexParser *parser, int digits, const char *kind)
{
    int32_t value = 0;
    for (int i = 0; i < digits; i++, regex_take(parser)) {
        int digit = peek_digit(parser, 16);
        if (digit < 0)
            regex_fail(parser, parser->at, "Illegal %s escape sequence", kind);
        value = value * 16 + digit;
    }
    return value;
}

/* hh or {h...} */
static int32_t parse_hex_escape(RegexParser *parser)
{
    if (!regex_accept(parser, '{'))
        return parse_hex(parser, 2, "hexadecimal");
    int32_t value = 0;
    do {
        value = value * 16 + parse_hex(parser, 1, "hexadecimal");
        if (value > LAST_CODE_POINT)
            regex_fail(parser, parser->at - 1, "Hexadecimal codepoint is too big");
    } while (!regex_accept(parser, '}'));
    return value;
}

/* hhhh, and a second such escape if the two make a surrogate pair. */
static int32_t parse_unicode_escape(RegexParser *parser)
{
    uint32_t high = (uint32_t)parse_hex(parser, 4, "Unicode");
    int32_t end = parser->at;
    if (is_high_surrogate(high) && regex_accept(parser, '\\') && regex_accept(parser, 'u')) {
        uint32_t low = (uint32_t)parse_hex(parser, 4, "Unicode");
        if (is_low_surrogate(low))
            return (int32_t)surrogates_join(high, low);
    }
    parser->at = end;
    return (int32_t)high;
}

static int32_t parse_octal_escape(RegexParser *parser)
{
    if (peek_digit(parser, 8) < 0)
        regex_fail(parser, parser->at, "Illegal octal escape sequence");
    int32_t value = 0;
    for (int i = 0; i < 3 && peek_digit(parser, 8) >= 0 && value * 8 <= 0xff; i++)
        value = value * 8 + (regex_take(parser) - '0');
    return value;
}

/* {NAME} */
static int32_t parse_named_character(RegexParser *parser)
{
    if (!regex_accept(parser, '{'))
        regex_fail(parser, parser->at, "Illegal character name escape sequence");
    const char *name = parse_braced_name(parser, "Unclosed character name escape sequence");
    ucs4_t code_point = unicode_name_character(name);
    if (code_point == UNINAME_INVALID)
        regex_fail(parser, parser->at - 1, "Unknown character name [%s]", name);
    return (int32_t)code_point;
}

/* What follows a backslash: gives its character, or adds its characters to set. */
static int32_t parse_escape(RegexParser *parser, CharSet *set)
{
    static const char controls[128] = {
        ['t'] = '\t', ['n'] = '\n', ['r'] = '\r', ['f'] = '\f', ['a'] = '\a', ['e'] = '\033'};
    int32_t letter = regex_take(parser);
    if (letter == END_OF_PATTERN)
        regex_fail(parser, parser->text.length, "Unescaped trailing backslash");
    if (letter >= 0x80 || !isalnum(letter))
        return letter;
    if (controls[letter] != 0)
        return controls[letter];
    if (strchr("dDsSwWhHvV", letter) != NULL) {
        add_shorthand(parser, set, letter);
        return NOT_A_CHARACTER;
    }
    switch (letter) {
    case 'p':
    case 'P':
        parse_property(parser, set, letter == 'P');
        return NOT_A_CHARACTER;
    case '0':
        return parse_octal_escape(parser);
    case 'x':
        return parse_hex_escape(parser);
    case 'u':
        return parse_unicode_escape(parser);
    case 'N':
        return parse_named_character(parser);
    case 'c':
        if (parser->at >= parser->text.length)
            regex_fail(parser, parser->at - 1, "Illegal control escape sequence");
        return regex_take(parser) ^ 0x40;
    default:
        regex_fail(parser, parser->at - 1, "Illegal/unsupported escape sequence");
    }
}

void regex_parse_character_escape(RegexParser *parser, Text *out)
{
    CharSet set = {0};
    int32_t code_point = parse_escape(parser, &set);
    if (code_point == NOT_A_CHARACTER)
        text_add_string(out, set_to_atom(&set, false));
    else
        regex_add_literal(parser, out, (uint32_t)code_point);
}

static int32_t parse_class_character(RegexParser *parser, CharSet *set)
{
    if (regex_peek(parser) == END_OF_PATTERN)
        regex_fail(parser, parser->text.length - 1, "Unclosed character class");
    int32_t next = regex_take(parser);
    return next == '\\' ? parse_escape(parser, set) : next;
}

/* A dash makes a range unless a bracket follows it. */
static bool accept_range_dash(RegexParser *parser)
{
    int32_t start = parser->at;
    if (regex_accept(parser, '-') && regex_peek(parser) != ']' && regex_peek(parser) != '[')
        return true;
    parser->at = start;
    return false;
}

static void parse_range(RegexParser *parser, CharSet *set)
{
    int32_t low = parse_class_character(parser, set), high = low;
    if (low == NOT_A_CHARACTER)
        return;
    if (accept_range_dash(parser))
        high = parse_class_character(parser, set);
    if (high < low)
        regex_fail(parser, parser->at - 1, "Illegal character range");
    add_range(parser, set, (uint32_t)low, (uint32_t)high);
}

static bool accept_intersection(RegexParser *parser)
{
    int32_t start = parser->at;
    if (regex_accept(parser, '&') && regex_take(parser) == '&')
        return true;
    parser->at = start;
    return false;
}

/* What follows an opening bracket: unions, with && between them. */
static Value parse_class(RegexParser *parser)
{
    regex_descend(parser);
    bool is_negated = regex_accept(parser, '^');
    Text conditions = {0};
    CharSet set = {0};
    bool has_members = false;
    /* A bracket that comes first is a member. */
    for (bool is_first = true; is_first || !regex_accept(parser, ']'); is_first = false) {
        if (accept_intersection(parser)) {
            if (has_members)
                text_format(&conditions, "(?=%S)", set_to_atom(&set, false));
            set = (CharSet){0};
            has_members = false;
            continue;
        }
        has_members = true;
        if (regex_accept(parser, '['))
            text_format(&set.others, "|%S", parse_class(parser));
        else
            parse_range(parser, &set);
    }
    parser->depth--;
    if (conditions.length == 0)
        return set_to_atom(&set, is_negated);
    if (has_members)
        text_format(&conditions, "(?=%S)", set_to_atom(&set, false));
    return string_format("(?:(?%c%S).)", is_negated ? '!' : '=', text_to_string(&conditions));
}

void regex_parse_class(RegexParser *parser, Text *out)
{
    add_atom(parser, out, parse_class(parser));
}
