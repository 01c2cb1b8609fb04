/* The forms that begin with #: sets, short functions, namespaced maps and symbolic values. */
#include <math.h>
#include <unictype.h>

#include "compiler/reader/state.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/numbers/number.h"
#include "vm/object/namespace.h"
#include "vm/seqs/seq.h"

/* #{a b c} */
static Value read_set(Reader *reader, int32_t start)
{
    ValueList items = read_elements(reader, start, '}');
    if (reader->is_skipping)
        return set_empty();
    return spanning(reader, start, set_new(items.items, (size_t)items.count));
}

static Value short_parameter_new(int number)
{
    Value prefix =
        number == SHORT_ARG_REST ? string_from_c("rest__") : string_format("p%d__", number);
    Value symbol = symbol_generate(string_to_c(prefix), "#");
    AS(Symbol, symbol)->short_arg = (int8_t)number;
    return symbol;
}

static Value short_parameter(ShortFunction *function, int number)
{
    Value *slot = number == SHORT_ARG_REST ? &function->rest : &function->numbered[number - 1];
    if (*slot == NIL)
        *slot = short_parameter_new(number);
    if (number > function->count)
        function->count = number;
    return *slot;
}

static int short_argument_number(Reader *reader, int32_t start, Value token)
{
    size_t length = (size_t)AS(String, token)->length;
    if (length == 1)
        return 1;
    if (string_equals_c(token, "%&"))
        return SHORT_ARG_REST;
    Value number = number_read(string_slice(token, 1, length));
    if (!is_fixnum(number) || fixnum_value(number) < 1)
        fail_as(reader, CLS(IllegalStateException), start,
                "arg literal must be %%, %%& or %%integer");
    if (fixnum_value(number) > MAX_SHORT_ARGS)
        FAIL(reader, start, "Can't specify more than %d params", MAX_SHORT_ARGS);
    return (int)fixnum_value(number);
}

/* %, %2 and %&, which outside #() are ordinary symbols. */
Value read_short_argument(Reader *reader, int32_t start)
{
    Value token = read_token(reader, '%');
    if (reader->short_function == NULL)
        return interpret_token(reader, start, token);
    int number = short_argument_number(reader, start, token);
    const Symbol *parameter = AS(Symbol, short_parameter(reader->short_function, number));
    /* Each mention is an object of its own, to have a span of its own. */
    Symbol *mention = AS(Symbol, symbol_new(NIL, parameter->name));
    mention->is_generated = true;
    mention->short_arg = parameter->short_arg;
    return spanning(reader, start, (Value)mention);
}

static Value short_parameter_vector(ShortFunction *function)
{
    Value parameters = vector_empty();
    for (int number = 1; number <= function->count; number++)
        parameters = vector_conj(parameters, short_parameter(function, number));
    if (function->rest != NIL)
        parameters = vector_conj(vector_conj(parameters, SYMBOL("&")), function->rest);
    return parameters;
}

/* #(f % %2) */
static Value read_short_function(Reader *reader, int32_t start)
{
    if (reader->short_function != NULL)
        fail_as(reader, CLS(IllegalStateException), start, "Nested #()s are not allowed");
    ShortFunction *function = NEW(ShortFunction);
    reader->short_function = function;
    Value body = read_list(reader, start + 1);
    reader->short_function = NULL;
    Value parameters = short_parameter_vector(function);
    return spanning(reader, start, LIST_FORM(SYMBOL("fn*"), parameters, body));
}

/* ##Inf */
static Value read_symbolic_value(Reader *reader, int32_t start)
{
    Value name = read_operand(reader, start);
    if (!is_symbol(name))
        FAIL(reader, start, "Invalid token: ##%S", name);
    if (is_symbol_named(name, "Inf"))
        return double_new(INFINITY);
    if (is_symbol_named(name, "-Inf"))
        return double_new(-INFINITY);
    if (is_symbol_named(name, "NaN"))
        return double_object(NAN);
    FAIL(reader, start, "Unknown symbolic value: ##%S", name);
}

/* The symbol between #: and the map, or nil. Takes the map's opening brace too. */
static Value read_map_prefix(Reader *reader, int32_t start, bool is_alias)
{
    int c = peek_char(reader);
    bool is_absent = c == '{' || is_blank(c);
    if (is_absent && !is_alias)
        FAIL(reader, start, "Namespaced map must specify a %s",
             c == '{' ? "valid namespace: null" : "namespace");
    Value prefix = is_absent ? NIL : read_operand(reader, start);
    c = next_visible_char(reader);
    if (c == END_OF_INPUT)
        fail_at_end(reader, start, "Namespaced map must specify a map");
    if (c != '{')
        FAIL(reader, start, "Namespaced map must specify a %s", is_absent ? "namespace" : "map");
    if (!is_absent && (!is_symbol(prefix) || AS(Symbol, prefix)->ns != NIL))
        FAIL(reader, start, "Namespaced map must specify a valid namespace: %S", prefix);
    return prefix;
}

static Value aliased_namespace_name(Reader *reader, int32_t start, Value alias)
{
    Value name = resolve_alias(alias);
    if (name == NIL)
        FAIL(reader, start, "Unknown auto-resolved namespace alias: %S", alias);
    return name;
}

/* The namespace _ marks a key that is to have none. */
static Value key_namespace(Value own, Value given)
{
    if (own == NIL)
        return given;
    return string_equals_c(own, "_") ? NIL : own;
}

static Value qualify_key(Value key, Value ns)
{
    if (is_keyword(key))
        return keyword_new(key_namespace(AS(Keyword, key)->ns, ns), AS(Keyword, key)->name);
    if (is_symbol(key))
        return symbol_new(key_namespace(AS(Symbol, key)->ns, ns), AS(Symbol, key)->name);
    return key;
}

/* #:ns{k v}, #::alias{k v} and #::{k v} */
static Value read_namespaced_map(Reader *reader, int32_t start)
{
    bool is_alias = !reader->is_edn && peek_char(reader) == ':';
    if (is_alias)
        next_char(reader);
    Value prefix = read_map_prefix(reader, start, is_alias);
    if (is_alias && !reader->is_skipping)
        prefix = aliased_namespace_name(reader, start, prefix);
    /* Only a #::{} that is being skipped has no prefix by now. */
    Value ns = prefix != NIL ? AS(Symbol, prefix)->name : NIL;
    ValueList pairs = read_pairs(reader, start, "Namespaced map");
    for (int i = 0; i < pairs.count; i += 2)
        pairs.items[i] = qualify_key(pairs.items[i], ns);
    return spanning(reader, start, map_new(pairs.items, (size_t)pairs.count));
}

/* The forms that code has and EDN lacks. */
static Value read_code_dispatch(Reader *reader, int32_t start, int c)
{
    switch (c) {
    case '(':
        return read_short_function(reader, start);
    case '"':
        return read_regex(reader, start);
    case '\'':
        return read_wrapped(reader, start, SYMBOL("var"));
    case '?':
        return read_conditional(reader, start);
    case '=':
        return read_evaluated(reader, start);
    case '!':
        return read_comment(reader);
    default:
        put_back(reader, c);
        return read_tagged(reader, start);
    }
}

Value read_dispatch(Reader *reader, int32_t start)
{
    int c = next_char(reader);
    switch (c) {
    case END_OF_INPUT:
        fail_at_end(reader, start, "EOF while reading character");
    case '{':
        return read_set(reader, start);
    case '_':
        read_operand(reader, start);
        return NONE;
    case '^':
        return read_with_metadata(reader, start);
    case '#':
        return read_symbolic_value(reader, start);
    case ':':
        return read_namespaced_map(reader, start);
    case '<':
        FAIL(reader, start, "Unreadable form");
    default:
        break;
    }
    if (!reader->is_edn)
        return read_code_dispatch(reader, start, c);
    if (!uc_is_general_category((ucs4_t)c, UC_LETTER))
        FAIL(reader, start, "No dispatch macro for: %c", c);
    put_back(reader, c);
    return read_tagged(reader, start);
}
