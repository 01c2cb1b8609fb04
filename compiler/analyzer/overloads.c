/* What the JVM's compiler decides by static types.
 *
 * A call site gets the types of its arguments, for the choice among a JDK's overloads. A built-in
 * member has one body for all of its overloads, which goes by the values. Where values cannot tell
 * them apart, the same chooser picks among the signatures here, and the call is rewritten to suit.
 * Besides, only a primitive double can be divided by zero. */
#include "vm/object/overloads.h"
#include "compiler/analyzer/analyzer.h"
#include "compiler/analyzer/static_types.h"
#include "vm/collections/collection.h"
#include "vm/exec/call.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/foreign.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"
#include "vm/text/text.h"

/* Besides those of Math, the methods that have an overload for each primitive type. */
static const char *const members_by_primitive[] = {
    "append", "insert", "print", "println", "valueOf", NULL,
};

/* The methods of collections whose first argument is compared with those that they hold. */
static const char *const members_by_key[] = {
    "get",         "getOrDefault",    "containsKey",      "put",
    "putIfAbsent", "remove",          "replace",          "merge",
    "compute",     "computeIfAbsent", "computeIfPresent", "contains",
    "add",         "indexOf",         "lastIndexOf",      NULL,
};
static const char *const functions_by_key[] = {"get", "contains?", "find", NULL};
static const char *const primitive_types[] = {"int", "long", "float", "double", NULL};

INTERNAL(rt_remove_item, "remove-item", 2, 2, "([target x])",
         "Does (.remove target x), where x is an item even if it is an integer.")
{
    Value remove = ONCE(member_site_new(MEMBER_METHOD, NULL, "remove"));
    bool looks_like_index = is_fixed_integer(args[1]) && has_trait(args[0], TRAIT_JAVA_LIST);
    if (!looks_like_index || has_trait(args[0], TRAIT_COLL) || is_foreign(args[0]))
        return tail_call(args, remove, 2);
    Value index = CALL_METHOD("indexOf", args[0], args[1]);
    if (as_int(index) < 0)
        return FALSE_VALUE;
    call2(remove, args[0], index);
    return TRUE_VALUE;
}

NATIVE(run_for_effect, "java.lang.Runnable/run", 0, 0)
{
    CALL_METHOD("run", native_captures(args)[0]);
    return NIL;
}

INTERNAL(rt_runnable, "runnable", 1, 1, "([task])",
         "Gives a function that runs task and gives nil.")
{
    return native_closure_new(&run_for_effect, 1, args);
}

static void convert_argument(Env env, Node *call, int index, Value function_name)
{
    Node *argument = node_child(call, index), *converted = node_derive(NODE_INVOKE, argument);
    node_add(converted, analyze_operand(env, function_name));
    node_add(converted, argument);
    call->children.items[index] = converted;
}

static void cast_hinted_primitives(Env env, Node *call)
{
    const MemberSite *site = AS(MemberSite, call->value);
    if (!is_of_math(site) && !is_among(site->name, members_by_primitive))
        return;
    for (int i = site->kind == MEMBER_METHOD; i < call->children.count; i++) {
        Value hint = hint_of(node_child(call, i));
        if (is_symbol(hint) && is_among(string_to_c(to_str(hint)), primitive_types))
            convert_argument(env, call, i,
                             symbol_from_string(string_format("clojure.core/%S", hint)));
    }
}

/* An argument of no known type counts as an Object only where the JVM would not use reflection. */
static void describe_arguments(const Node *call)
{
    MemberSite *site = AS(MemberSite, call->value);
    int first = site->kind == MEMBER_METHOD, count = call->children.count - first;
    if (count <= 0 || site->kind == MEMBER_SET_FIELD)
        return;
    bool is_resolved = site->owner != NULL || has_certain_class(node_child(call, 0));
    const char **types = NEW_ARRAY(const char *, count);
    for (int i = 0; i < count; i++) {
        const Node *argument = node_child(call, first + i);
        types[i] = static_type_of(argument);
        if (!is_resolved && hint_of(argument) == NIL && types[i] != NULL &&
            strcmp(types[i], CLS(Object)->name) == 0)
            types[i] = NULL;
    }
    site->static_types = types;
}

/* A full name in a hint is not looked up until a call fails, since that may load its class. */
void describe_receiver(Node *call)
{
    MemberSite *site = AS(MemberSite, call->value);
    describe_arguments(call);
    if (site->kind != MEMBER_METHOD || call->children.count == 0)
        return;
    const Node *receiver = node_child(call, 0);
    site->is_reflective = site->owner == NULL && !has_static_class(receiver);
    Value hint = hint_of(receiver);
    if (!is_symbol(hint) || AS(Symbol, hint)->ns != NIL)
        return;
    Value imported = namespace_lookup(namespace_current(), hint);
    site->hinted_class = is_class(imported) ? AS(Class, imported)->name : symbol_c_name(hint);
}

void choose_division(Env env, Node *call)
{
    if (strcmp(core_function_of(call), "/") != 0 || call->children.count < 3)
        return;
    if (env.unit->is_library || static_kind(call) == STATIC_PERHAPS_DOUBLE)
        node_child(call, 0)->value = (Value)UPCALL_VAR(rt_divide);
}

/* Makes a call into one of another function, with an extra first argument unless that is NULL. */
static void call_through(Env env, Node *call, Value function_name, Node *extra)
{
    Node operands = *call;
    call->op = NODE_INVOKE;
    call->value = NIL;
    call->children.items = NULL;
    call->children.count = call->children.capacity = 0;
    node_add(call, analyze_operand(env, function_name));
    if (extra != NULL)
        node_add(call, extra);
    for (int i = 0; i < operands.children.count; i++)
        node_add(call, node_child(&operands, i));
}

void choose_key(Env env, Node *call)
{
    if (env.unit->is_library || call->children.count < 3 ||
        !is_among(core_function_of(call), functions_by_key) || !is_int_on_jvm(node_child(call, 2)))
        return;
    call_through(env, call, UPCALL_SYMBOL(rt_call_with_int_key), NULL);
}

static void remove_as_item(Env env, Node *call)
{
    call_through(env, call, UPCALL_SYMBOL(rt_remove_item), NULL);
}

static void drop_task_result(Env env, Node *call)
{
    convert_argument(env, call, 1, UPCALL_SYMBOL(rt_runnable));
}

static void compare_by_key(Env env, Node *call)
{
    convert_argument(env, call, 1, SYMBOL("java.util.Comparator/comparing"));
}

#define MOST_SIGNATURES 2

/* The overloads of a method that differ in its first parameter. */
typedef struct Signatures {
    const char *name;
    int parameter_count;
    const char *assumed; /* the type of an argument that has no static one */
    struct {
        const char *type;
        void (*rewrite)(Env env, Node *call); /* NULL if the body does this one unaided */
    } each[MOST_SIGNATURES];
} Signatures;

#define OBJECT "java.lang.Object"
#define CALLABLE "java.util.concurrent.Callable"
#define COMPARATOR "java.util.Comparator"

static const Signatures built_in_signatures[] = {
    {"remove", 1, OBJECT, {{"int", NULL}, {OBJECT, remove_as_item}}},
    {"submit", 1, CALLABLE, {{CALLABLE, NULL}, {"java.lang.Runnable", drop_task_result}}},
    {"schedule", 3, CALLABLE, {{CALLABLE, NULL}, {"java.lang.Runnable", drop_task_result}}},
    {"thenComparing",
     1,
     COMPARATOR,
     {{COMPARATOR, NULL}, {"java.util.function.Function", compare_by_key}}},
};

static Class *type_to_choose_by(const Signatures *row, const char *name)
{
    if (name != NULL && strcmp(name, PERHAPS_PRIMITIVE) == 0)
        name = "long";
    Class *type = name != NULL ? static_type_named(name) : NULL;
    return type != NULL ? type : static_type_named(row->assumed);
}

/* Says whether it has rewritten the call. */
static bool suit_signature(Env env, Node *call, const Signatures *row)
{
    Parameter parameters[MOST_SIGNATURES];
    const Parameter *signatures[MOST_SIGNATURES];
    for (int i = 0; i < MOST_SIGNATURES; i++) {
        parameters[i] = (Parameter){static_type_named(row->each[i].type), false};
        signatures[i] = &parameters[i];
    }
    Class *type = type_to_choose_by(row, static_type_of(node_child(call, 1)));
    int chosen =
        overload_for_types(&(Overloads){MOST_SIGNATURES, 1, signatures, class_extends}, &type);
    if (chosen == NO_OVERLOAD || row->each[chosen].rewrite == NULL)
        return false;
    row->each[chosen].rewrite(env, call);
    return true;
}

void choose_overload(Env env, Node *call)
{
    const MemberSite *site = AS(MemberSite, call->value);
    if (env.unit->is_library)
        return;
    describe_receiver(call);
    cast_hinted_primitives(env, call);
    if (site->kind != MEMBER_METHOD || call->children.count < 2)
        return;
    for (const Signatures *row = built_in_signatures;
         row < built_in_signatures + COUNT_OF(built_in_signatures); row++)
        if (row->parameter_count == call->children.count - 1 &&
            strcmp(row->name, site->name) == 0 && suit_signature(env, call, row))
            return;
    if (is_among(site->name, members_by_key) && is_int_on_jvm(node_child(call, 1)))
        call_through(env, call, UPCALL_SYMBOL(rt_call_with_int_key), const_new(env, (Value)site));
}
