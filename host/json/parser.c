/* Reads JSON from a string or a Reader, straight into Clojure's values, for cheshire.core.
 *
 * A Reader is asked for no more than the value needs, so reading from a pipe or a socket does not
 * wait for text that follows a closing bracket or quote. */
#include "vm/collections/builder.h"
#include "vm/collections/collection.h"
#include "vm/exec/call.h"
#include "vm/io/io.h"
#include "vm/memory/heap.h"
#include "vm/numbers/decimal.h"
#include "vm/numbers/digits.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/object/exceptions.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"

#define NOT_YET_READ (-2)
#define REMEMBERED_KEYS 64
#define DIGITS_THAT_FIT 18
#define LONGEST_SHOWN_WORD 40

#define JSON_EXCEPTION(id, package, supertype)                      \
    CLASS(id, "com.fasterxml.jackson.core." package #id, supertype, \
          .to_string = exception_to_string)

JSON_EXCEPTION(JacksonException, "", "java.io.IOException");
JSON_EXCEPTION(JsonProcessingException, "", "com.fasterxml.jackson.core.JacksonException");
JSON_EXCEPTION(JsonGenerationException, "", "com.fasterxml.jackson.core.JsonProcessingException");
JSON_EXCEPTION(JsonParseException, "", "com.fasterxml.jackson.core.JsonProcessingException");
JSON_EXCEPTION(JsonEOFException, "io.", "com.fasterxml.jackson.core.JsonParseException");

typedef struct Key {
    Value name, keyword;
} Key;

typedef struct Parser {
    Object header;
    const String *string; /* or else NULL */
    Value reader;
    int ahead;     /* the reader's next unit, or NOT_YET_READ */
    int64_t taken; /* units so far */
    int64_t line;  /* from 1 */
    int64_t line_start;
    Value key_fn;   /* nil, true for keywords, or a function */
    Value array_fn; /* nil or a function */
    bool uses_decimals;
    Text token;
    Key keys[REMEMBERED_KEYS]; /* by a hash of their names: most documents repeat a few keys */
} Parser;

CLASS(JsonParser, "framelet.rt.JsonParser", "");

/* Units */

static inline int peek(Parser *parser)
{
    const String *string = parser->string;
    if (string != NULL)
        return parser->taken < string->length ? string->units[parser->taken] : END_OF_INPUT;
    if (parser->ahead == NOT_YET_READ)
        parser->ahead = reader_read(parser->reader);
    return parser->ahead;
}

/* Only after peek. */
static inline void advance(Parser *parser)
{
    parser->taken++;
    parser->ahead = NOT_YET_READ;
}

static inline bool accept(Parser *parser, int unit)
{
    if (peek(parser) != unit)
        return false;
    advance(parser);
    return true;
}

static void count_line(Parser *parser)
{
    parser->line++;
    parser->line_start = parser->taken;
}

static bool is_space(int unit)
{
    return unit == ' ' || unit == '\n' || unit == '\t' || unit == '\r';
}

static inline int peek_past_space(Parser *parser)
{
    int unit;
    while (is_space(unit = peek(parser))) {
        advance(parser);
        if (unit == '\n')
            count_line(parser);
    }
    return unit;
}

static _Noreturn void fail(const Parser *parser, Class *cls, Value problem, int64_t offset)
{
    throw_new(cls, "%S\n at [line: %ld, column: %ld]", problem, parser->line,
              offset - parser->line_start + 1);
}

static _Noreturn void fail_expecting(Parser *parser, const char *wanted)
{
    int unit = peek(parser);
    if (unit == END_OF_INPUT)
        fail(parser, CLS(JsonEOFException),
             string_format("Unexpected end-of-input: expected %s", wanted), parser->taken);
    fail(parser, CLS(JsonParseException),
         string_format("Unexpected character ('%c' (code %d)): expected %s", unit, unit, wanted),
         parser->taken);
}

/* Strings */

static uint16_t read_hex_unit(Parser *parser)
{
    static const char digits[] = "0123456789abcdef";
    unsigned unit = 0;
    for (int i = 0; i < 4; i++) {
        int digit = peek(parser);
        const char *found = digit >= '0' && digit <= 'f' ? strchr(digits, digit | 0x20) : NULL;
        if (found == NULL)
            fail_expecting(parser, "a hexadecimal digit");
        advance(parser);
        unit = unit * 16 + (unsigned)(found - digits);
    }
    return (uint16_t)unit;
}

static uint16_t read_escape(Parser *parser)
{
    static const char letters[] = "\"\\/bfnrt";
    static const char meanings[] = "\"\\/\b\f\n\r\t";
    for (size_t i = 0; letters[i] != '\0'; i++)
        if (accept(parser, letters[i]))
            return (uint16_t)meanings[i];
    if (!accept(parser, 'u'))
        fail_expecting(parser, "one of \" \\ / b f n r t u after a backslash");
    return read_hex_unit(parser);
}

/* Takes the units that stand for themselves in one piece, where the source is at hand whole. */
static void take_plain_run(Parser *parser)
{
    const uint16_t *units = parser->string->units;
    int64_t end = parser->taken;
    while (end < parser->string->length && units[end] != '"' && units[end] != '\\' &&
           units[end] != '\n')
        end++;
    text_add_units(&parser->token, units + parser->taken, (size_t)(end - parser->taken));
    parser->taken = end;
}

/* From after the opening quote, into parser->token. Like cheshire, it allows control characters. */
static void read_string_token(Parser *parser)
{
    parser->token.length = 0;
    for (;;) {
        if (parser->string != NULL)
            take_plain_run(parser);
        int unit = peek(parser);
        if (unit == END_OF_INPUT)
            fail_expecting(parser, "the closing quote of a string");
        advance(parser);
        if (unit == '"')
            return;
        if (unit == '\n')
            count_line(parser);
        text_add_unit(&parser->token, unit == '\\' ? read_escape(parser) : (uint16_t)unit);
    }
}

static Key read_key(Parser *parser)
{
    if (peek_past_space(parser) != '"')
        fail_expecting(parser, "a key in double quotes");
    advance(parser);
    read_string_token(parser);
    const Text *token = &parser->token;
    size_t hash = 0;
    for (size_t i = 0; i < token->length; i++)
        hash = hash * 31 + token->units[i];
    Key *key = &parser->keys[hash % REMEMBERED_KEYS];
    const String *known = AS(String, key->name);
    if (known == NULL || token->length == 0 || (size_t)known->length != token->length ||
        memcmp(known->units, token->units, token->length * sizeof(uint16_t)) != 0) {
        *key = (Key){text_to_string(token), NIL};
        if (parser->key_fn == TRUE_VALUE) {
            const Symbol *parts = AS(Symbol, symbol_from_string(key->name));
            key->keyword = keyword_new(parts->ns, parts->name);
        }
    }
    return *key;
}

/* Numbers and words */

static bool keep(Parser *parser, int unit)
{
    if (!accept(parser, unit))
        return false;
    text_add_unit(&parser->token, (uint16_t)unit);
    return true;
}

static void keep_digits(Parser *parser)
{
    if (!is_ascii_digit(peek(parser)))
        fail_expecting(parser, "a digit");
    while (is_ascii_digit(peek(parser)))
        keep(parser, peek(parser));
}

static Value integer_of(const Text *token)
{
    bool is_negative = token->units[0] == '-';
    int64_t n = 0;
    if (token->length <= DIGITS_THAT_FIT) {
        for (size_t i = is_negative; i < token->length; i++)
            n = n * 10 + (token->units[i] - '0');
        return long_new(is_negative ? -n : n);
    }
    Big big = big_parse(string_to_c(text_to_string(token)), 10);
    return big_fits_long(big) ? long_new(big_low_bits(big)) : big_as_class(big, CLS(BigInteger));
}

static Value read_number(Parser *parser)
{
    parser->token.length = 0;
    keep(parser, '-');
    if (!keep(parser, '0'))
        keep_digits(parser);
    else if (is_ascii_digit(peek(parser)))
        fail_expecting(parser, "no digit after a leading zero");
    size_t whole_length = parser->token.length;
    if (keep(parser, '.'))
        keep_digits(parser);
    if (keep(parser, 'e') || keep(parser, 'E')) {
        if (!keep(parser, '+'))
            keep(parser, '-');
        keep_digits(parser);
    }
    if (parser->token.length == whole_length)
        return integer_of(&parser->token);
    Value text = text_to_string(&parser->token);
    if (parser->uses_decimals)
        return (Value)decimal_parse(text);
    double number = 0;
    parse_double(text, &number);
    return double_new(number);
}

static bool is_word_unit(int unit)
{
    return is_ascii_digit(unit) || unit == '_' || ((unit | 0x20) >= 'a' && (unit | 0x20) <= 'z');
}

static bool token_is(const Text *token, const char *word)
{
    size_t i = 0;
    while (i < token->length && token->units[i] == word[i])
        i++;
    return i == token->length && word[i] == '\0';
}

static Value read_word(Parser *parser)
{
    Text *token = &parser->token;
    token->length = 0;
    while (is_word_unit(peek(parser)) && token->length < LONGEST_SHOWN_WORD)
        keep(parser, peek(parser));
    if (token->length == 0)
        fail_expecting(parser, "a value");
    if (token_is(token, "true"))
        return TRUE_VALUE;
    if (token_is(token, "false"))
        return FALSE_VALUE;
    if (token_is(token, "null"))
        return NIL;
    fail(parser, CLS(JsonParseException),
         string_format("Unrecognized token '%S': expected a value", text_to_string(token)),
         parser->taken - (int64_t)token->length);
}

/* Collections */

static Value read_value(Parser *parser, Value field_name);

/* Whether an item comes next. It takes the comma before that item, or else the closing bracket. */
static bool has_item(Parser *parser, bool is_first, char closer)
{
    peek_past_space(parser);
    if (accept(parser, closer))
        return false;
    if (!is_first && !accept(parser, ','))
        fail_expecting(parser, closer == ']' ? "a comma or ]" : "a comma or }");
    return true;
}

static NOINLINE Value read_array(Parser *parser, Value field_name)
{
    if (parser->array_fn != NIL && field_name != NONE) {
        Value coll = call1(parser->array_fn, field_name);
        for (bool is_first = true; has_item(parser, is_first, ']'); is_first = false)
            coll = coll_conj(coll, read_value(parser, NIL));
        return coll;
    }
    VectorBuilder items = {0};
    for (bool is_first = true; has_item(parser, is_first, ']'); is_first = false)
        vector_builder_add(read_value(parser, NIL), &items);
    return vector_builder_finish(&items);
}

static NOINLINE Value read_object(Parser *parser)
{
    MapBuilder entries = {0};
    for (bool is_first = true; has_item(parser, is_first, '}'); is_first = false) {
        Key key = read_key(parser);
        peek_past_space(parser);
        if (!accept(parser, ':'))
            fail_expecting(parser, "a colon after the key");
        Value converted = parser->key_fn == NIL          ? key.name
                          : parser->key_fn == TRUE_VALUE ? key.keyword
                                                         : call1(parser->key_fn, key.name);
        map_builder_put(&entries, converted, read_value(parser, key.name));
    }
    return map_builder_finish(&entries, NIL);
}

/* field_name is for array_fn, which NONE keeps from being called. */
static Value read_value(Parser *parser, Value field_name)
{
    check_c_stack();
    int unit = peek_past_space(parser);
    if (unit == '-' || is_ascii_digit(unit))
        return read_number(parser);
    if (accept(parser, '{'))
        return read_object(parser);
    if (accept(parser, '['))
        return read_array(parser, field_name);
    if (!accept(parser, '"'))
        return read_word(parser);
    read_string_token(parser);
    return text_to_string(&parser->token);
}

HOST_INTERNAL(rt_json_parser, "json-parser", 4, 4, "([source key-fn array-fn decimals?])",
              "Makes a parser of a string or a Reader. key-fn may be true, for keywords.")
{
    Parser *parser = NEW_OBJECT(Parser, CLS(JsonParser));
    if (is_string(args[0]))
        parser->string = AS(String, args[0]);
    else
        parser->reader = (Value)expect(args[0], CLS(Reader));
    parser->ahead = NOT_YET_READ;
    parser->line = 1;
    parser->key_fn = is_truthy(args[1]) ? args[1] : NIL;
    parser->array_fn = is_truthy(args[2]) ? args[2] : NIL;
    parser->uses_decimals = is_truthy(args[3]);
    return (Value)parser;
}

HOST_INTERNAL(rt_read_json, "read-json", 3, 3, "([parser at-end array-as-seq?])",
              "Gives a parser's next value, or at-end. An outermost array can be had as a seq.")
{
    Parser *parser = expect(args[0], CLS(JsonParser));
    int unit = peek_past_space(parser);
    if (unit == END_OF_INPUT)
        return args[1];
    if (unit == '[' && is_truthy(args[2])) {
        Value items = seq_of(read_value(parser, NONE));
        return items == NIL ? list_empty() : items;
    }
    Value value = read_value(parser, NIL);
    if (is_number(value) && peek(parser) != END_OF_INPUT && !is_space(peek(parser)))
        fail_expecting(parser, "white space after the number");
    return value;
}
