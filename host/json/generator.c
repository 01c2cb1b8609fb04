/* Writes values as JSON, for cheshire.core.
 *
 * The generator is also what a program's own encoders are given, so it has the name and the common
 * methods of Jackson's. It keeps track of the open arrays and objects, and so supplies the commas
 * and the indentation. Values of classes that are not known here go to a function of Clojure's. */
#include <math.h>

#include "vm/collections/collection.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/io/io.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"

#define BATCH_UNITS 8192

typedef enum Container { ARRAY, OBJECT, ROOT } Container;

/* The white space of pretty printing. In a container that does not indent, `opening` and `closing`
 * stand inside its brackets, and a space follows each comma. */
typedef struct Style {
    bool indents;
    Value opening, closing;
} Style;

typedef struct Level {
    Container container;
    bool is_empty;
    bool awaits_value; /* a key has just been written */
} Level;

typedef struct Generator {
    Object header;
    Text out;
    Value writer; /* or nil, to keep all the text */
    Level level;
    LIST_OF(Level) outer_levels;
    Value options, encoders, encode_other, key_fn;
    bool escapes_non_ascii;
    bool is_pretty;
    Style styles[2];
    Value indentation, line_break, colon;
    int indent_depth;
} Generator;

CLASS(JsonGenerator, "com.fasterxml.jackson.core.JsonGenerator", "");

static void drain(Generator *generator)
{
    if (generator->writer == NIL || generator->out.length == 0)
        return;
    writer_write(generator->writer, generator->out.units, generator->out.length);
    generator->out.length = 0;
}

/* Punctuation */

static void add_line_break(Generator *generator)
{
    text_add_string(&generator->out, generator->line_break);
    for (int i = 0; i < generator->indent_depth; i++)
        text_add_string(&generator->out, generator->indentation);
}

/* Writes what comes before an item of an array, a key, or an outermost value. */
static void separate(Generator *generator)
{
    Level *level = &generator->level;
    if (!level->is_empty)
        text_add_unit(&generator->out, level->container == ROOT ? ' ' : ',');
    if (generator->is_pretty && level->container != ROOT) {
        const Style *style = &generator->styles[level->container];
        if (style->indents)
            add_line_break(generator);
        else if (level->is_empty)
            text_add_string(&generator->out, style->opening);
        else
            text_add_unit(&generator->out, ' ');
    }
    level->is_empty = false;
}

static void start_value(Generator *generator)
{
    if (generator->out.length >= BATCH_UNITS)
        drain(generator);
    if (generator->level.container != OBJECT)
        separate(generator);
    else if (!generator->level.awaits_value)
        THROW(JsonGenerationException, "Cannot write a value where an object needs a key");
    generator->level.awaits_value = false;
}

static void open_container(Generator *generator, Container container)
{
    start_value(generator);
    text_add_unit(&generator->out, container == ARRAY ? '[' : '{');
    LIST_PUSH(generator->outer_levels, generator->level);
    generator->level = (Level){container, .is_empty = true};
    generator->indent_depth += generator->styles[container].indents;
}

static void close_container(Generator *generator, Container container)
{
    if (generator->level.container != container || generator->level.awaits_value)
        THROW(JsonGenerationException, "Cannot end an %s here",
              container == ARRAY ? "array" : "object");
    const Style *style = &generator->styles[container];
    generator->indent_depth -= style->indents;
    if (style->indents && !generator->level.is_empty)
        add_line_break(generator);
    else if (generator->is_pretty)
        text_add_string(&generator->out, style->closing);
    text_add_unit(&generator->out, container == ARRAY ? ']' : '}');
    generator->level = generator->outer_levels.items[--generator->outer_levels.count];
}

/* Scalars */

static void add_escape(Text *out, uint16_t unit)
{
    static const char letters[128] = {['"'] = '"',  ['\\'] = '\\', ['\b'] = 'b', ['\f'] = 'f',
                                      ['\n'] = 'n', ['\r'] = 'r',  ['\t'] = 't'};
    text_add_unit(out, '\\');
    if (unit < COUNT_OF(letters) && letters[unit] != '\0') {
        text_add_unit(out, (uint16_t)letters[unit]);
        return;
    }
    text_add_unit(out, 'u');
    for (int shift = 12; shift >= 0; shift -= 4)
        text_add_unit(out, (uint16_t) "0123456789ABCDEF"[(unit >> shift) & 15]);
}

static void add_quoted(Generator *generator, Value text)
{
    const String *string = as_string(text);
    uint16_t highest_plain = generator->escapes_non_ascii ? 127 : UINT16_MAX;
    Text *out = &generator->out;
    text_add_unit(out, '"');
    int32_t start = 0;
    for (int32_t i = 0; i < string->length; i++) {
        uint16_t unit = string->units[i];
        if (unit < ' ' || unit == '"' || unit == '\\' || unit > highest_plain) {
            text_add_units(out, string->units + start, (size_t)(i - start));
            add_escape(out, unit);
            start = i + 1;
        }
    }
    text_add_units(out, string->units + start, (size_t)(string->length - start));
    text_add_unit(out, '"');
}

static void write_string(Generator *generator, Value text)
{
    start_value(generator);
    add_quoted(generator, text);
}

static void write_bare(Generator *generator, Value v)
{
    start_value(generator);
    if (v == NIL)
        text_add_c(&generator->out, "null");
    else
        text_add_str(&generator->out, v);
}

static void write_number(Generator *generator, Value number)
{
    if (is_floating(number) && !isfinite(as_double(number)))
        write_string(generator, to_str(number));
    else if (has_class(number, CLS(Ratio)))
        write_bare(generator, double_new(as_double(number)));
    else
        write_bare(generator, number);
}

static void write_key(Generator *generator, Value text)
{
    if (generator->level.container != OBJECT || generator->level.awaits_value)
        THROW(JsonGenerationException, "Cannot write the key %V where a value is needed", text);
    separate(generator);
    add_quoted(generator, text);
    if (generator->is_pretty)
        text_add_string(&generator->out, generator->colon);
    else
        text_add_unit(&generator->out, ':');
    generator->level.awaits_value = true;
}

/* Any value */

static void write_value(Generator *generator, Value v);

static Value keyword_text(Value v)
{
    const Keyword *keyword = AS(Keyword, v);
    return keyword->ns == NIL ? keyword->name : string_format("%S/%S", keyword->ns, keyword->name);
}

static bool write_item(Value item, void *generator)
{
    write_value(generator, item);
    return true;
}

static bool write_entry(Value key, Value value, void *data)
{
    Generator *generator = data;
    write_key(generator, !is_keyword(key)           ? to_str(key)
                         : generator->key_fn == NIL ? keyword_text(key)
                                                    : call1(generator->key_fn, key));
    write_value(generator, value);
    return true;
}

static void write_by_kind(Generator *generator, Value v)
{
    check_c_stack();
    if (is_string(v) || is_char(v) || is_symbol(v)) {
        write_string(generator, to_str(v));
    } else if (v == NIL || is_boolean(v)) {
        write_bare(generator, v);
    } else if (is_number(v)) {
        write_number(generator, v);
    } else if (is_keyword(v)) {
        write_string(generator, keyword_text(v));
    } else if (has_trait(v, TRAIT_MAP) || has_trait(v, TRAIT_JAVA_MAP)) {
        open_container(generator, OBJECT);
        coll_each_entry(v, write_entry, generator);
        close_container(generator, OBJECT);
    } else if (has_trait(v, TRAIT_COLL) || has_trait(v, TRAIT_JAVA_LIST) ||
               has_trait(v, TRAIT_JAVA_SET)) {
        open_container(generator, ARRAY);
        Value *cursor = registers_reserve(1);
        *cursor = v;
        seq_drain(cursor, write_item, generator);
        registers_release(cursor);
        close_container(generator, ARRAY);
    } else {
        call3(generator->encode_other, v, (Value)generator, generator->options);
    }
}

static void write_value(Generator *generator, Value v)
{
    Value encoder = generator->encoders == NIL
                        ? NIL
                        : coll_get(generator->encoders, v == NIL ? NIL : (Value)class_of(v), NIL);
    if (encoder != NIL)
        call2(encoder, v, (Value)generator);
    else
        write_by_kind(generator, v);
}

/* The interface */

static Value text_setting(Value settings, Value key, const char *usual)
{
    Value given = coll_get(settings, key, NIL);
    return given == NIL ? string_from_c(usual) : (Value)as_string(given);
}

static void set_style(Generator *generator, Value pretty)
{
    Value space = string_from_c(" ");
    generator->is_pretty = true;
    generator->indentation = text_setting(pretty, KEYWORD("indentation"), "");
    generator->line_break = text_setting(pretty, KEYWORD("line-break"), "\n");
    generator->colon = text_setting(pretty, KEYWORD("object-field-value-separator"), " : ");
    generator->styles[OBJECT] =
        (Style){is_truthy(coll_get(pretty, KEYWORD("indent-objects?"), NIL)), space, space};
    generator->styles[ARRAY] = (Style){is_truthy(coll_get(pretty, KEYWORD("indent-arrays?"), NIL)),
                                       text_setting(pretty, KEYWORD("before-array-values"), " "),
                                       text_setting(pretty, KEYWORD("after-array-values"), " ")};
}

HOST_INTERNAL(rt_write_json, "write-json", 5, 5, "([value writer options encoders encode-other])",
              "Writes a value as JSON, or with no writer gives the text. encoders maps classes to "
              "functions of a value and the generator; encode-other also gets the options.")
{
    Generator *generator = NEW_OBJECT(Generator, CLS(JsonGenerator));
    Value options = args[2];
    generator->writer = args[1];
    generator->options = options;
    generator->encoders = args[3];
    generator->encode_other = args[4];
    generator->level = (Level){ROOT, .is_empty = true};
    generator->key_fn = coll_get(options, KEYWORD("key-fn"), NIL);
    generator->escapes_non_ascii = is_truthy(coll_get(options, KEYWORD("escape-non-ascii"), NIL));
    Value pretty = coll_get(options, KEYWORD("pretty"), NIL);
    if (is_truthy(pretty))
        set_style(generator, pretty);
    write_value(generator, args[0]);
    drain(generator);
    return generator->writer == NIL ? text_to_string(&generator->out) : NIL;
}

HOST_INTERNAL(rt_write_json_by_kind, "write-json-by-kind", 2, 2, "([generator value])",
              "Writes a value as if its own class had no encoder.")
{
    write_by_kind(expect(args[0], CLS(JsonGenerator)), args[1]);
    return NIL;
}

#define GENERATOR_METHOD(name, count, ...)             \
    METHOD(JsonGenerator, name, count, count)          \
    {                                                  \
        Generator *generator = AS(Generator, args[0]); \
        __VA_ARGS__;                                   \
        return NIL;                                    \
    }

/* A method for a value, and one for a key together with such a value. */
#define VALUE_METHODS(kind, emit)                              \
    GENERATOR_METHOD(write##kind, 1, emit(generator, args[1])) \
    GENERATOR_METHOD(write##kind##Field, 2, write_key(generator, args[1]); emit(generator, args[2]))

VALUE_METHODS(String, write_by_kind)
VALUE_METHODS(Number, write_number)
VALUE_METHODS(Boolean, write_by_kind)
VALUE_METHODS(Binary, write_by_kind)
VALUE_METHODS(Object, write_value)
GENERATOR_METHOD(writeNull, 0, write_bare(generator, NIL))
GENERATOR_METHOD(writeNullField, 1, write_key(generator, args[1]); write_bare(generator, NIL))
GENERATOR_METHOD(writeFieldName, 1, write_key(generator, args[1]))
GENERATOR_METHOD(writeRawValue, 1, write_bare(generator, args[1]))
GENERATOR_METHOD(writeRaw, 1, text_add_str(&generator->out, args[1]))
GENERATOR_METHOD(writeStartArray, 0, open_container(generator, ARRAY))
GENERATOR_METHOD(writeEndArray, 0, close_container(generator, ARRAY))
GENERATOR_METHOD(writeStartObject, 0, open_container(generator, OBJECT))
GENERATOR_METHOD(writeEndObject, 0, close_container(generator, OBJECT))
GENERATOR_METHOD(writeArrayFieldStart, 1, write_key(generator, args[1]);
                 open_container(generator, ARRAY))
GENERATOR_METHOD(writeObjectFieldStart, 1, write_key(generator, args[1]);
                 open_container(generator, OBJECT))
GENERATOR_METHOD(flush, 0, drain(generator))
