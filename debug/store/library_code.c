/* Stable names for the functions inside the definitions of lib/, such as the one that `memoize`
 * returns.
 *
 * A name is the path to the function, its arities and its captures, as in
 * "clojure.core/memoize/fn 0+ [cache f]". Only where two have all that in common are they numbered.
 * So a definition can move, and gain other functions, without changing a name. */
#include <stdlib.h>

#include "compiler/loader/eval.h"
#include "compiler/loader/library.h"
#include "debug/store/code.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/exec/call.h"
#include "vm/object/upcalls.h"

typedef LIST_OF(Function *) FunctionList;

Var *library_var_of(const char *function_name)
{
    const char *slash = strchr(function_name, '/');
    if (slash == NULL || slash[1] == '\0')
        return NULL;
    Value ns_name =
        symbol_new(NIL, string_from_utf8(function_name, (size_t)(slash - function_name)));
    if (!is_library_namespace(ns_name))
        return NULL;
    Value name = string_from_utf8(slash + 1, 1 + strcspn(slash + 2, "/ "));
    return namespace_own_var(namespace_ensure(ns_name), symbol_new(NIL, name));
}

/* Names of captures */

static Value without_digits(Value string)
{
    Text stem = {0};
    for (int32_t i = 0; i < AS(String, string)->length; i++) {
        uint16_t unit = AS(String, string)->units[i];
        if (!is_ascii_digit(unit))
            text_add_unit(&stem, unit);
    }
    return text_to_string(&stem);
}

static bool was_minted_before(Value name, Value other)
{
    int32_t longer_by = AS(String, name)->length - AS(String, other)->length;
    return longer_by != 0 ? longer_by < 0 : string_compare(name, other) < 0;
}

/* A generated name loses its number, and gets its rank among the others of its stem instead. */
static Value stable_capture_name(const Function *function, int index)
{
    const Symbol *symbol = AS(Symbol, function->capture_names[index]);
    if (!symbol->is_generated)
        return symbol->name;
    Value stem = without_digits(symbol->name);
    int rank = 1;
    for (int i = 0; i < function->capture_count; i++) {
        Value other = AS(Symbol, function->capture_names[i])->name;
        rank +=
            string_equals(without_digits(other), stem) && was_minted_before(other, symbol->name);
    }
    return string_format("%S#%d", stem, rank);
}

static ValueList stable_capture_names(const Function *function)
{
    ValueList names = {0};
    for (int i = 0; i < function->capture_count; i++)
        LIST_PUSH(names, stable_capture_name(function, i));
    return names;
}

static int compare_names(const void *a, const void *b)
{
    return string_compare(*(const Value *)a, *(const Value *)b);
}

Value signature_of(const char *name, ValueList capture_names)
{
    if (capture_names.count > 0)
        qsort(capture_names.items, (size_t)capture_names.count, sizeof(Value), compare_names);
    Text text = {0};
    text_format(&text, "%s [", name);
    for (int i = 0; i < capture_names.count; i++)
        text_format(&text, i == 0 ? "%S" : " %S", capture_names.items[i]);
    text_add_c(&text, "]");
    return text_to_string(&text);
}

/* Names of functions */

static void list_functions(FunctionList *list, Function *function)
{
    check_c_stack();
    LIST_PUSH(*list, function);
    for (int i = 0; i < function->arity_count; i++) {
        const Proto *proto = function->arities[i];
        for (int pc = 0; pc < proto->code_count; pc++)
            if (opcode_table[proto->code[pc].op].x == OPERAND_FUNCTION)
                list_functions(list, proto->code[pc].x.function);
    }
}

static Value function_signature(const Function *function)
{
    Text head = {0};
    text_add_c(&head, function->name);
    for (int i = 0; i < function->arity_count; i++)
        text_format(&head, "%s%d%s", i == 0 ? " " : ",", function->arities[i]->param_count,
                    function->arities[i]->is_variadic ? "+" : "");
    return signature_of(string_to_c(text_to_string(&head)), stable_capture_names(function));
}

typedef struct Definition {
    FunctionList functions; /* the first is the code of the definition itself */
    ValueList names;
} Definition;

static Definition definition_of(const Var *var)
{
    Definition definition = {0};
    Function *code = var != NULL ? library_definition(var) : NULL;
    if (code != NULL)
        list_functions(&definition.functions, code);
    Value counts = map_empty();
    for (int i = 0; i < definition.functions.count; i++) {
        Value name = function_signature(definition.functions.items[i]);
        int64_t count = fixnum_value(coll_get(counts, name, fixnum(0))) + 1;
        counts = coll_assoc(counts, name, fixnum(count));
        LIST_PUSH(definition.names, count == 1 ? name : string_format("%S %ld", name, count));
    }
    return definition;
}

/* The debugger's own functions are no promise to anyone. */
static bool is_promised(const char *name)
{
    return !has_prefix(name, "framelet.");
}

static int slot_named(const Function *function, Value name)
{
    for (int slot = 0; slot < function->capture_count; slot++)
        if (string_equals(AS(Symbol, function->capture_names[slot])->name, name))
            return slot;
    return NO_SLOT;
}

/* For a name that this release lacks. parts holds the names of the old function's captures. */
static Value migrated(Value name, Parts *parts)
{
    Value names = vector_empty();
    while (parts->left > 0)
        names = vector_conj(names, take_of(parts, CLS(String)));
    Value stand_in = call2(UPCALL(migrations_stand_in), name, names);
    if (stand_in == NIL)
        return placeholder_new(string_format("fn %S", name));
    Code *code = NEW_OBJECT(Code, CLS(Code));
    code->function = AS(Closure, stand_in)->function;
    code->name_count = (int)coll_count(names);
    code->slots = NEW_ARRAY(int, code->name_count + 1);
    for (int i = 0; i < code->name_count; i++)
        code->slots[i] = slot_named(code->function, vector_at(names, i));
    return (Value)code;
}

KIND(library_function, "library-function")
{
    Value name = take_of(parts, CLS(String));
    const char *text = string_to_c(name);
    Definition definition = definition_of(is_promised(text) ? library_var_of(text) : NULL);
    for (int i = 1; i < definition.functions.count; i++) {
        Function *function = definition.functions.items[i];
        if (string_equals(definition.names.items[i], name))
            return code_by_names((Code){.function = function}, parts,
                                 stable_capture_names(function), text);
    }
    return migrated(name, parts);
}

const Kind *describe_library_function(Encoder *encoder, const Function *function)
{
    Definition definition =
        definition_of(is_promised(function->name) ? library_var_of(function->name) : NULL);
    for (int i = 1; i < definition.functions.count; i++) {
        if (definition.functions.items[i]->image_entry != function->image_entry)
            continue;
        add_part(encoder, definition.names.items[i]);
        for (int capture = 0; capture < function->capture_count; capture++)
            add_part(encoder, stable_capture_name(function, capture));
        return &library_function_kind;
    }
    return NULL;
}

/* What tests/formats/contexts/stable_names.clj needs in order to list the promised names */

static Value unlinked(Value var)
{
    return AS(Var, var)->flags & VAR_IS_LINK ? (Value)AS(Var, var)->twin : var;
}

/* The vars that function uses, and the symbols that it holds, which a macro puts in expansions. */
static Value add_mentions(Value mentions, const Function *function)
{
    for (int i = 0; i < function->arity_count; i++) {
        const Proto *proto = function->arities[i];
        for (const Instruction *at = proto->code; at < proto->code + proto->code_count; at++)
            if (opcode_table[at->op].x == OPERAND_VAR)
                mentions = vector_conj(mentions, unlinked(at->x.value));
            else if (opcode_table[at->op].x == OPERAND_VALUE && is_symbol(at->x.value))
                mentions = vector_conj(mentions, at->x.value);
    }
    return mentions;
}

DEBUG_INTERNAL(
    stable_natives, "stable-natives", 0, 0, "([])",
    "The names by which saved files refer to closures and lazy steps that are written in C.")
{
    return native_signatures();
}

DEBUG_INTERNAL(
    library_definition_of, "library-definition", 1, 1, "([var])",
    "For a var of the library: the stable :names of the functions inside its definition, and "
    "the vars and symbols that it :mentions.")
{
    Definition definition = definition_of(expect(args[0], CLS(Var)));
    Value names = vector_empty(), mentions = vector_empty();
    for (int i = 1; i < definition.functions.count; i++) {
        const Function *function = definition.functions.items[i];
        if (strchr(function->name, '/') != strrchr(function->name, '/'))
            names = vector_conj(names, definition.names.items[i]);
        mentions = add_mentions(mentions, function);
    }
    return MAP_OF(KEYWORD("names"), names, KEYWORD("mentions"), mentions);
}
