/* The overloads that the JVM chooses by static types, and that values cannot tell apart.
 *
 * For List.remove, an integer is an index only if the compiler knows it to be a primitive, so this
 * file works out the same for the expressions that commonly give an index. For the others, a type
 * hint on an argument becomes a conversion. */
#include "compiler/analyzer/analyzer.h"
#include "vm/call.h"
#include "vm/collection.h"
#include "vm/member.h"
#include "vm/number.h"
#include "vm/text.h"

static const char *const primitive_functions[] = {
    "int",     "long",          "count",          "alength",       "compare",
    "bit-and", "unchecked-int", "unchecked-long", "unchecked-inc", NULL,
};

/* These give a primitive if all their arguments are. */
static const char *const arithmetic_functions[] = {
    "+",
    "-",
    "*",
    "inc",
    "dec",
    "quot",
    "rem",
    "min",
    "max",
    "abs",
    "bit-shift-right",
    "unchecked-dec",
    "unchecked-add",
    "unchecked-subtract",
    NULL,
};

static const char *const primitive_members[] = {
    "size",         "length",   "indexOf",   "lastIndexOf", "nextInt",
    "binarySearch", "parseInt", "parseLong", "intValue",    "longValue",
    "floorMod",     "floorDiv", "round",     "toIntExact",  NULL,
};

/* Besides those of Math, the methods that have an overload for each primitive type. */
static const char *const members_by_primitive[] = {
    "append", "insert", "print", "println", "valueOf", NULL,
};

static const char *const primitive_types[] = {"int", "long", "float", "double", NULL};

static bool is_among(const char *name, const char *const *names)
{
    while (*names != NULL && strcmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

static Value tag_of(Value form)
{
    return form == NONE ? NIL : coll_get(meta_of(form), KEYWORD("tag"), NIL);
}

static bool is_integer_tag(Value tag)
{
    return is_symbol_named(tag, "long") || is_symbol_named(tag, "int");
}

static bool is_primitive_integer(const Node *node);

static bool are_primitive_integers(const Node *call, int first)
{
    for (int i = first; i < call->children.count; i++)
        if (!is_primitive_integer(node_child(call, i)))
            return false;
    return true;
}

/* The hint on an expression, or on the local that it names. */
static Value hint_of(const Node *node)
{
    Value tag = tag_of(node->form);
    return tag == NIL && node->op == NODE_LOCAL ? tag_of(node->binding->name) : tag;
}

/* "" unless node calls a var of clojure.core. */
static const char *core_function_of(const Node *node)
{
    const Node *head = node->op == NODE_INVOKE ? node_child(node, 0) : node;
    if (head == node || head->op != NODE_VAR || AS(Var, head->value)->ns != namespace_core())
        return "";
    return string_to_c(to_str(AS(Var, head->value)->name));
}

static bool is_integer_array(const Node *node)
{
    if (hint_of(node) != NIL)
        return is_symbol_named(hint_of(node), "ints") || is_symbol_named(hint_of(node), "longs");
    if (node->op == NODE_LOCAL)
        return node->binding->init != NULL && is_integer_array(node->binding->init);
    static const char *const makers[] = {"int-array", "long-array", "ints", "longs", NULL};
    return is_among(core_function_of(node), makers);
}

static bool is_of_math(const MemberSite *site)
{
    return site->owner == CLS(Math) || site->owner == CLS(StrictMath);
}

static bool member_gives_primitive(const Node *call)
{
    const MemberSite *site = AS(MemberSite, call->value);
    if (is_of_math(site) && is_among(site->name, arithmetic_functions))
        return are_primitive_integers(call, 0);
    return is_among(site->name, primitive_members);
}

static bool call_gives_primitive(const Node *call)
{
    const char *name = core_function_of(call);
    if (strcmp(name, "aget") == 0)
        return call->children.count == 3 && is_integer_array(node_child(call, 1));
    return is_among(name, arithmetic_functions) ? are_primitive_integers(call, 1)
                                                : is_among(name, primitive_functions);
}

static bool local_is_primitive(const Binding *local)
{
    if (tag_of(local->name) != NIL)
        return is_integer_tag(tag_of(local->name));
    return local->init != NULL && is_primitive_integer(local->init);
}

static bool is_primitive_integer(const Node *node)
{
    check_c_stack();
    if (tag_of(node->form) != NIL)
        return is_integer_tag(tag_of(node->form));
    switch (node->op) {
    case NODE_CONST:
        return is_fixed_integer(node->value);
    case NODE_LOCAL:
        return local_is_primitive(node->binding);
    case NODE_INVOKE:
        return call_gives_primitive(node);
    case NODE_HOST_CALL:
        return member_gives_primitive(node);
    case NODE_IF:
        return is_primitive_integer(node_child(node, 1)) && is_primitive_integer(node_last(node));
    case NODE_DO:
    case NODE_LET:
        return is_primitive_integer(node_last(node));
    default:
        return false;
    }
}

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
    return takes_task && strcmp(simple, "Runnable") == 0 ? SYMBOL("framelet.rt/runnable") : NIL;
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

void choose_overload(Env env, Node *call)
{
    const MemberSite *site = AS(MemberSite, call->value);
    if (env.unit->is_library)
        return;
    convert_hinted_arguments(env, call);
    if (site->kind != MEMBER_METHOD || call->children.count != 2 ||
        strcmp(site->name, "remove") != 0 || is_primitive_integer(node_last(call)))
        return;
    Node *target = node_child(call, 0), *item = node_last(call);
    call->op = NODE_INVOKE;
    call->value = NIL;
    call->children.count = 0;
    node_add(call, analyze_operand(env, SYMBOL("framelet.rt/remove-item")));
    node_add(call, target);
    node_add(call, item);
}
