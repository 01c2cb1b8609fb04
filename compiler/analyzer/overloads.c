/* The one overload that values cannot tell apart: List.remove, of an index or of an item.
 *
 * On the JVM an integer is an index only if the compiler knows it to be a primitive, so this file
 * works out the same for the expressions that commonly give an index. */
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
    "size",     "length",    "indexOf",  "lastIndexOf", "nextInt",  "binarySearch",
    "parseInt", "parseLong", "intValue", "longValue",   "floorMod", NULL,
};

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

static bool call_gives_primitive(const Node *call)
{
    const Node *head = node_child(call, 0);
    if (head->op != NODE_VAR || AS(Var, head->value)->ns != namespace_core())
        return false;
    const char *name = string_to_c(to_str(AS(Var, head->value)->name));
    if (!is_among(name, arithmetic_functions))
        return is_among(name, primitive_functions);
    for (int i = 1; i < call->children.count; i++)
        if (!is_primitive_integer(node_child(call, i)))
            return false;
    return true;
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
        return is_among(AS(MemberSite, node->value)->name, primitive_members);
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

void choose_overload(Env env, Node *call)
{
    const MemberSite *site = AS(MemberSite, call->value);
    if (env.unit->is_library || site->kind != MEMBER_METHOD || call->children.count != 2 ||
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
