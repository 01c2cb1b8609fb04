/* The functions inside the definitions of lib/, such as the one that `memoize` returns.
 *
 * They are saved as forms, like the program's. The image has no forms, so the definition is
 * compiled again from its text, and the function's twin is found there by its stable name. Files of
 * version 1 hold that name itself.
 *
 * A stable name is the path to the function, its arities and its captures, as in
 * "clojure.core/memoize/fn 0+ [cache f]". Only where two have all that in common are they numbered.
 * So a definition can move, and gain other functions, without changing a name. */
#include <assert.h>
#include <stdlib.h>

#include "compiler/loader/eval.h"
#include "compiler/loader/library.h"
#include "debug/store/code.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/object/upcalls.h"

typedef LIST_OF(Function *) FunctionList;

Var *library_var_of(const char *function_name)
{
    const char *slash = strchr(function_name, '/');
    if (slash == NULL || slash[1] == '\0')
        return NULL;
    Value ns_name =
        symbol_new(NIL, string_from_utf8(function_name, (size_t)(slash - function_name)));
    if (!load_for_file(ns_name))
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
    Object header;
    FunctionList functions;
    ValueList names;
} Definition;

CLASS(Definition, "framelet.store.Definition", "");

/* outermost, which may be NULL, and all the functions inside it. */
static Definition *definition_from(Function *outermost)
{
    Definition *definition = NEW_OBJECT(Definition, CLS(Definition));
    if (outermost != NULL)
        list_functions(&definition->functions, outermost);
    Value counts = map_empty();
    for (int i = 0; i < definition->functions.count; i++) {
        Value name = function_signature(definition->functions.items[i]);
        int64_t count = fixnum_value(coll_get(counts, name, fixnum(0))) + 1;
        counts = coll_assoc(counts, name, fixnum(count));
        LIST_PUSH(definition->names, count == 1 ? name : string_format("%S %ld", name, count));
    }
    return definition;
}

static Definition *definition_of(Var *var)
{
    if (var == NULL)
        return definition_from(NULL);
    if (is_library_namespace(var->ns->name))
        return definition_from(library_definition(var));
    Value root = var_root(var);
    return definition_from(is_closure(root) ? AS(Closure, root)->function : NULL);
}

static Function *function_named(const Definition *definition, Value name)
{
    for (int i = 0; i < definition->names.count; i++)
        if (string_equals(definition->names.items[i], name))
            return definition->functions.items[i];
    return NULL;
}

/* The debugger's own functions stay behind. */
static Var *home_of(const char *function_name)
{
    return has_prefix(function_name, "framelet.") ? NULL : library_var_of(function_name);
}

/* Opening a name */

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
    Function *function = function_named(definition_of(home_of(text)), name);
    if (function == NULL)
        return migrated(name, parts);
    return code_by_names((Code){.function = function}, parts, stable_capture_names(function), text);
}

/* Finding the forms */

/* The library defines a type when its constructor is first needed, and does not import it. */
static bool import_if_constructor(Value name, Value target, void *ns)
{
    if (!is_var(target) || !has_prefix(symbol_c_name(name), "->"))
        return true;
    var_root(AS(Var, target));
    const char *type = symbol_c_name(name) + strlen("->");
    Value package = call1(UPCALL(core_namespace_munge), (Value)ns);
    Class *cls = class_find(string_to_c(string_format("%S.%s", package, type)));
    if (cls != NULL)
        namespace_refer(ns, symbol_new(NIL, string_from_c(type)), (Value)cls);
    return true;
}

/* Compiles the top-level form that holds the code, and does not run it. */
static Value compile_again(void *code)
{
    Span wanted = ((Function *)code)->span;
    int32_t offset = 0;
    ReadForm read;
    do
        read = read_source_form(wanted.source, &offset);
    while (read.form != NONE && read.span.end < wanted.end);
    assert(read.form != NONE);
    coll_each_entry(namespace_mappings(namespace_current()), import_if_constructor,
                    namespace_current());
    Unit unit = {.spans = read.spans, .is_library = true};
    expand_top_level(&unit, read.form, read.span);
    unit_choose_namespace(&unit);
    pipeline_run(&unit);
    return (Value)definition_from(unit.function);
}

/* A form that needs more of its file than that has its functions saved as placeholders. */
static Value try_compiling_again(void *code)
{
    Value outcome;
    return try_call(CATCH_HANDLE, compile_again, code, &outcome) ? outcome
                                                                 : (Value)definition_from(NULL);
}

static const Definition *definition_with_trees(Var *var)
{
    static Value known;
    Value all = __atomic_load_n(&known, __ATOMIC_ACQUIRE);
    Value definition = coll_get(all, (Value)var, NIL);
    if (definition == NIL) {
        definition = with_bindings(MAP_OF((Value)UPCALL_VAR(core_ns), (Value)var->ns),
                                   try_compiling_again, library_definition(var));
        __atomic_store_n(&known, coll_assoc(all, (Value)var, definition), __ATOMIC_RELEASE);
    }
    return AS(Definition, definition);
}

static Function *twin_of(Var *home, const Function *function)
{
    const Definition *definition = definition_of(home);
    for (int i = 0; i < definition->functions.count; i++)
        if (definition->functions.items[i]->image_entry == function->image_entry)
            return function_named(definition_with_trees(home), definition->names.items[i]);
    return NULL;
}

const Closure *closure_with_tree(const Closure *closure)
{
    const Function *function = closure->function;
    Function *twin = function->image_entry ? twin_of(home_of(function->name), function) : NULL;
    if (twin == NULL)
        return NULL;
    Closure *copy = closure_new(twin);
    copy->meta = closure->meta;
    ValueList names = stable_capture_names(function), twins_names = stable_capture_names(twin);
    for (int from = 0; from < names.count; from++)
        for (int to = 0; to < twins_names.count; to++)
            if (string_equals(names.items[from], twins_names.items[to]))
                copy->captures[to] = closure->captures[from];
    return copy;
}

/* For the tests of tests/formats/contexts/ */

DEBUG_INTERNAL(
    stable_natives, "stable-natives", 0, 0, "([])",
    "The names by which saved files refer to closures and lazy steps that are written in C.")
{
    return native_signatures();
}

DEBUG_INTERNAL(
    library_definition_of, "library-definition", 1, 1, "([var])",
    "For a var of the library or of a bundled one: the stable :names of the functions in "
    "its definition, and those of them that would be saved :without-forms.")
{
    Var *var = expect(args[0], CLS(Var));
    const Definition *definition = definition_of(var);
    Value names = vector_empty(), without_forms = vector_empty();
    /* The library's first function is the definition itself, which no closure runs. */
    bool is_in_image = is_library_namespace(var->ns->name);
    for (int i = is_in_image ? 1 : 0; i < definition->functions.count; i++) {
        const Function *function = definition->functions.items[i];
        names = vector_conj(names, definition->names.items[i]);
        if (function->tree == NULL && twin_of(var, function) == NULL)
            without_forms = vector_conj(without_forms, definition->names.items[i]);
    }
    return MAP_OF(KEYWORD("names"), names, KEYWORD("without-forms"), without_forms);
}
