/* The forms that have no parts: symbols, keywords, numbers, strings, regexes and characters. */
#include "compiler/reader/state.h"
#include "vm/collections/collection.h"
#include "vm/numbers/number.h"
#include "vm/object/namespace.h"
#include "vm/regex/regex.h"
#include "vm/text/intern_table.h"

#define MAX_OCTAL_ESCAPE 0377

static bool is_code_prefix(int c)
{
    return c == '@' || c == '`' || c == '~';
}

bool starts_syntax(const Reader *reader, int c)
{
    switch (c) {
    case '"':
    case ';':
    case '^':
    case '(':
    case ')':
    case '[':
    case ']':
    case '{':
    case '}':
    case '\\':
    case '#':
        return true;
    default:
        return !reader->is_edn && (is_code_prefix(c) || c == '\'' || c == '%');
    }
}

static bool ends_number(const Reader *reader, int c)
{
    return c == END_OF_INPUT || is_blank(c) || starts_syntax(reader, c);
}

static bool ends_token(const Reader *reader, int c)
{
    return ends_number(reader, c) && c != '#' && c != '\'' && c != '%';
}

static Value read_until(Reader *reader, int first, bool (*ends)(const Reader *reader, int c))
{
    uint16_t room[64];
    Text token = {0};
    size_t length = 0;
    int c = first;
    do {
        if (length == COUNT_OF(room)) {
            text_add_units(&token, room, length);
            length = 0;
        }
        room[length++] = (uint16_t)c;
        c = next_char(reader);
    } while (!ends(reader, c));
    put_back(reader, c);
    if (token.length == 0)
        return string_new(room, length);
    text_add_units(&token, room, length);
    return text_to_string(&token);
}

Value read_token(Reader *reader, int first)
{
    return read_until(reader, first, ends_token);
}

Value read_number(Reader *reader, int32_t start, int first)
{
    Value token = read_until(reader, first, ends_number);
    reader->suspect = start;
    Value number = number_read(token);
    if (number == NONE)
        fail_as(reader, CLS(NumberFormatException), start, "Invalid number: %S", token);
    return number;
}

/* The slash before the name, or -1. The name may itself be a slash, as in clojure.core//. */
static int name_separator(const String *token)
{
    int last = token->length - 1;
    if (last >= 2 && token->units[last] == '/' && token->units[last - 1] == '/')
        return last - 1;
    while (last >= 0 && token->units[last] != '/')
        last--;
    return last;
}

static bool has_misplaced_colon(const String *token)
{
    for (int i = 2; i < token->length; i++)
        if (token->units[i] == ':' && token->units[i - 1] == ':')
            return true;
    return token->units[token->length - 1] == ':';
}

static bool is_valid_name(const Reader *reader, Value text)
{
    const String *token = AS(String, text);
    if (has_misplaced_colon(token))
        return false;
    int slash = name_separator(token);
    if (slash < 0 || string_equals_c(text, "/") || string_equals_c(text, ":/"))
        return true;
    if (token->units[0] == '/' || slash == token->length - 1 || token->units[slash - 1] == ':')
        return false;
    int first = token->units[slash + 1];
    bool is_array_class =
        !reader->is_edn && token->units[0] != ':' && first != '0' && slash == token->length - 2;
    return !is_ascii_digit(first) || is_array_class;
}

static Value symbol_after(Value token, size_t skipped)
{
    return symbol_from_string(string_slice(token, skipped, (size_t)AS(String, token)->length));
}

/* ::name and ::alias/name. Gives NONE for an unknown alias. */
static Value resolved_keyword(const Reader *reader, Value token)
{
    const Symbol *symbol = AS(Symbol, symbol_after(token, 2));
    if (reader->is_skipping)
        return keyword_new(symbol->ns, symbol->name);
    Value ns = resolve_alias(symbol->ns == NIL ? NIL : symbol_new(NIL, symbol->ns));
    return ns == NIL ? NONE : keyword_new(AS(Symbol, ns)->name, symbol->name);
}

static Value symbol_or_keyword(const Reader *reader, Value token)
{
    const uint16_t *units = AS(String, token)->units;
    if (!is_valid_name(reader, token))
        return NONE;
    /* On the JVM the names of quoted symbols are interned, and core.logic relies on that. */
    if (units[0] != ':')
        return symbol_from_string(reader->is_edn ? token : string_intern(token));
    if (units[1] == ':')
        return reader->is_edn ? NONE : resolved_keyword(reader, token);
    const Symbol *symbol = AS(Symbol, symbol_after(token, 1));
    return keyword_new(symbol->ns, symbol->name);
}

static void check_edn_token(Reader *reader, int32_t start, const String *token)
{
    for (int i = 0; i < token->length; i++)
        if (is_code_prefix(token->units[i]))
            FAIL(reader, start, "Invalid %s character: %c", i == 0 ? "leading" : "constituent",
                 token->units[i]);
}

Value interpret_token(Reader *reader, int32_t start, Value token)
{
    if (string_equals_c(token, "nil"))
        return NIL;
    if (string_equals_c(token, "true"))
        return TRUE_VALUE;
    if (string_equals_c(token, "false"))
        return FALSE_VALUE;
    if (reader->is_edn)
        check_edn_token(reader, start, AS(String, token));
    Value form = symbol_or_keyword(reader, token);
    if (form == NONE)
        FAIL(reader, start, "Invalid token: %S", token);
    return spanning(reader, start, form);
}

/* The value of c as a digit of the radix, or -1. */
static int digit_value(int c, int radix)
{
    int lower = c | 0x20;
    int value = is_ascii_digit(c)              ? c - '0'
                : lower >= 'a' && lower <= 'f' ? lower - 'a' + 10
                                               : radix;
    return value < radix ? value : -1;
}

static int required_digit(Reader *reader, int32_t start, int c, int radix)
{
    int value = digit_value(c, radix);
    if (value < 0)
        fail_as(reader, CLS(IllegalArgumentException), start, "Invalid digit: %c", c);
    return value;
}

/* Reads up to `most` digits, of which first is taken already. *count gets how many there were. */
static int read_escape_digits(Reader *reader, int32_t start, int first, int radix, int most,
                              int *count)
{
    int value = required_digit(reader, start, first, radix);
    for (*count = 1; *count < most; ++*count) {
        int c = next_char(reader);
        if (ends_number(reader, c)) {
            put_back(reader, c);
            break;
        }
        value = value * radix + required_digit(reader, start, c, radix);
    }
    return value;
}

static int read_unicode_escape(Reader *reader, int32_t start)
{
    int first = next_char(reader);
    if (digit_value(first, 16) < 0)
        FAIL(reader, start, "Invalid unicode escape: \\u%c", first & 0xffff);
    int count;
    int unit = read_escape_digits(reader, start, first, 16, 4, &count);
    if (count != 4)
        fail_as(reader, CLS(IllegalArgumentException), start,
                "Invalid character length: %d, should be: 4", count);
    return unit;
}

static int checked_octal(Reader *reader, int32_t start, int unit)
{
    if (unit > MAX_OCTAL_ESCAPE)
        FAIL(reader, start, "Octal escape sequence must be in range [0, 377].");
    return unit;
}

/* The character that a backslash and c stand for in a string. */
static int read_escape(Reader *reader, int32_t start, int c)
{
    static const char letters[] = "trnbf\\\"";
    static const char meanings[] = "\t\r\n\b\f\\\"";
    const char *letter = c > 0 && c < 0x80 ? strchr(letters, c) : NULL;
    if (letter != NULL)
        return meanings[letter - letters];
    if (c == 'u')
        return read_unicode_escape(reader, start);
    if (!is_ascii_digit(c))
        FAIL(reader, start, "Unsupported escape character: \\%c", c);
    int count;
    return checked_octal(reader, start, read_escape_digits(reader, start, c, 8, 3, &count));
}

/* In source text every kind of line ending reads as a newline, whichever the editor saved. */
static int next_quoted_char(Reader *reader, int32_t start, const char *what)
{
    int c = next_char(reader);
    if (c == END_OF_INPUT)
        fail_at_end(reader, start, "EOF while reading %s", what);
    if (c != '\r' || reader->source == NULL)
        return c;
    if (peek_char(reader) == '\n')
        next_char(reader);
    return '\n';
}

/* "text" */
Value read_string_literal(Reader *reader, int32_t start)
{
    Text text = {0};
    for (int c; (c = next_quoted_char(reader, start, "string")) != '"';) {
        if (c == '\n' && reader->checks_indentation)
            check_string_indentation(reader, start);
        if (c == '\\') {
            int32_t backslash = reader->offset - 1;
            c = read_escape(reader, backslash, next_quoted_char(reader, start, "string"));
        }
        text_add_unit(&text, (uint16_t)c);
    }
    return text_to_string(&text);
}

/* #"pattern" */
Value read_regex(Reader *reader, int32_t start)
{
    Text text = {0};
    for (int c; (c = next_quoted_char(reader, start, "regex")) != '"';) {
        text_add_unit(&text, (uint16_t)c);
        if (c == '\\')
            text_add_unit(&text, (uint16_t)next_quoted_char(reader, start, "regex"));
    }
    reader->suspect = start;
    return reader->is_skipping ? NIL : pattern_compile(text_to_string(&text), 0);
}

/* The number that the digits after a character token's first letter spell. */
static int character_code(Reader *reader, int32_t start, const String *token, int radix)
{
    int code = 0;
    for (int i = 1; i < token->length; i++)
        code = code * radix + required_digit(reader, start, token->units[i], radix);
    return code;
}

static int unicode_character(Reader *reader, int32_t start, Value token)
{
    if (AS(String, token)->length != 5)
        fail_as(reader, CLS(IllegalArgumentException), start, "Invalid unicode character: \\%S",
                token);
    int unit = character_code(reader, start, AS(String, token), 16);
    if (unit >= 0xd800 && unit <= 0xdfff)
        FAIL(reader, start, "Invalid character constant: \\%S", token);
    return unit;
}

static int octal_character(Reader *reader, int32_t start, const String *token)
{
    if (token->length > 4)
        FAIL(reader, start, "Invalid octal escape sequence length: %d", token->length - 1);
    return checked_octal(reader, start, character_code(reader, start, token, 8));
}

/* \a, \newline, \u03bb, \o101 */
Value read_character(Reader *reader, int32_t start)
{
    static const struct {
        const char *name;
        uint16_t unit;
    } names[] = {{"newline", '\n'},   {"space", ' '},     {"tab", '\t'},
                 {"backspace", '\b'}, {"formfeed", '\f'}, {"return", '\r'}};

    int first = next_char(reader);
    if (first == END_OF_INPUT)
        fail_at_end(reader, start, "EOF while reading character");
    Value token = read_token(reader, first);
    if (AS(String, token)->length == 1)
        return character((uint16_t)first);
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (string_equals_c(token, names[i].name))
            return character(names[i].unit);
    if (first == 'u')
        return character((uint16_t)unicode_character(reader, start, token));
    if (first == 'o')
        return character((uint16_t)octal_character(reader, start, AS(String, token)));
    FAIL(reader, start, "Unsupported character: \\%S", token);
}
