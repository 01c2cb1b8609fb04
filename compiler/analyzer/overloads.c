/* The overloads that the JVM chooses by static types, and that values cannot tell apart.
 *
 * For List.remove, an integer is an index only if it is a primitive, and only a primitive double
 * can be divided by zero. For the others, a type hint on an argument becomes a conversion. */
#include "compiler/analyzer/analyzer.h"
#include "compiler/analyzer/static_types.h"
#include "vm/collections/collection.h"
#include "vm/exec/call.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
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
static const char *const primitive_types[] = {"int", "long", "float", "double", NULL};

INTERNAL(rt_remove_item, "remove-item", 2, 2, "([target x])",
         "Does (.remove target x), where x is an item even if it is an integer.")
{
    Value remove = ONCE(member_site_new(MEMBER_METHOD, NULL, "remove"));
    bool looks_like_index = is_fixed_integer(args[1]) && has_trait(args[0], TRAIT_JAVA_LIST);
    if (!looks_like_index || has_trait(args[0], TRAIT_COLL))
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

/* The name of the function that makes an argument suit the overload of its hint, or nil. */
static Value conversion_for(const MemberSite *site, Value hint)
{
    if (!is_symbol(hint))
        return NIL;
    const char *type = string_to_c(to_str(hint));
    if (is_among(type, primitive_types) &&
        (is_of_math(site) || is_among(site->name, members_by_primitive)))
        return symbol_from_string(string_format("clojure.core/%s", type));
    const char *simple = strrchr(type, '.') != NULL ? strrchr(type, '.') + 1 : type;
    if (strcmp(site->name, "thenComparing") == 0 && strcmp(simple, "Function") == 0)
        return SYMBOL("java.util.Comparator/comparing");
    bool takes_task = strcmp(site->name, "submit") == 0 || strcmp(site->name, "schedule") == 0;
    return takes_task && strcmp(simple, "Runnable") == 0 ? UPCALL_SYMBOL(rt_runnable) : NIL;
}

static void convert_hinted_arguments(Env env, Node *call)
{
    const MemberSite *site = AS(MemberSite, call->value);
    for (int i = site->kind == MEMBER_METHOD; i < call->children.count; i++) {
        Node *argument = node_child(call, i);
        Value conversion = conversion_for(site, hint_of(argument));
        if (conversion == NIL)
            continue;
        Node *converted = node_derive(NODE_INVOKE, argument);
        node_add(converted, analyze_operand(env, conversion));
        node_add(converted, argument);
        call->children.items[i] = converted;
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
        types[i] = is_resolved || has_static_class(argument) ? static_type_of(argument) : NULL;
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

/* Makes a host call into a call of a function, with an extra first argument unless that is NULL. */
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

void choose_overload(Env env, Node *call)
{
    const MemberSite *site = AS(MemberSite, call->value);
    if (env.unit->is_library)
        return;
    describe_receiver(call);
    convert_hinted_arguments(env, call);
    if (site->kind != MEMBER_METHOD || call->children.count < 2)
        return;
    const Node *first = node_child(call, 1);
    if (call->children.count == 2 && strcmp(site->name, "remove") == 0 &&
        !is_primitive_if_integer(first))
        call_through(env, call, UPCALL_SYMBOL(rt_remove_item), NULL);
    else if (is_among(site->name, members_by_key) && is_int_on_jvm(first))
        call_through(env, call, UPCALL_SYMBOL(rt_call_with_int_key), const_new(env, (Value)site));
}
