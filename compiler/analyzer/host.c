/* Host interop: `.`, `new`, and assignment to a field. */
#include "compiler/analyzer/analyzer.h"
#include "vm/object/class_loading.h"
#include "vm/object/foreign.h"
#include "vm/object/member.h"
#include "vm/object/type.h"
#include "vm/text/text.h"

static Class *static_target(Env env, Value form)
{
    if (is_class(form))
        return AS(Class, form);
    return is_symbol(form) && find_local(&env, form) == NULL ? find_class(form) : NULL;
}

/* (. target name arg...), (. target (name arg...)) or (. target -field) */
Node *analyze_dot(Env env, Form form)
{
    if (form.count < 2)
        REJECT_ARGUMENT(env, "Malformed member expression, expecting (. target member ...)");
    Value member = form.args[1];
    bool is_nested = has_trait(member, TRAIT_SEQ);
    ValueList call = items_of(is_nested ? member : seq_from_items(form.args + 1, form.count - 1));
    if (call.count == 0 || !is_symbol(call.items[0]))
        REJECT_ARGUMENT(env, "Malformed member expression");
    const char *name = symbol_c_name(call.items[0]);
    bool is_field = name[0] == '-' && call.count == 1 && !is_nested;
    if (is_field)
        name = heap_strdup(name + 1);

    Class *cls = static_target(env, form.args[0]);
    form.node->op = NODE_HOST_CALL;
    if (cls != NULL) {
        form.node->value =
            member_site_new(is_field ? MEMBER_STATIC_FIELD : MEMBER_STATIC, cls, name);
    } else {
        form.node->value = member_site_new(is_field ? MEMBER_FIELD : MEMBER_METHOD, NULL, name);
        analyze_operands(env, form.node, form.args, 1);
    }
    analyze_operands(env, form.node, call.items + 1, call.count - 1);
    choose_overload(env, form.node);
    return form.node;
}

/* A record also takes its metadata and its other entries, and then its two hashes. */
static void check_field_count(Env env, const Class *cls, int given)
{
    if (!(cls->flags & CLASS_DEFINED) || is_library_class(cls) || is_foreign_class(cls))
        return;
    const Type *type = (const Type *)cls;
    int extra = given - type->field_count;
    if (type->kind == TYPE_DEFTYPE
            ? extra != 0
            : type->kind == TYPE_RECORD && extra != 0 && extra != 2 && extra != 4)
        REJECT_ARGUMENT(env, "No matching ctor found for class %s", cls->name);
}

/* (new Class arg...) */
Node *analyze_new(Env env, Form form)
{
    if (form.count == 0)
        REJECT(env, "wrong number of arguments, expecting: (new Classname args...)");
    form.node->op = NODE_HOST_CALL;
    Class *cls = require_class(env, form.args[0]);
    check_field_count(env, cls, form.count - 1);
    form.node->value = member_site_new(MEMBER_CONSTRUCTOR, cls, "new");
    analyze_operands(env, form.node, form.args + 1, form.count - 1);
    choose_overload(env, form.node);
    return form.node;
}

Node *analyze_set_member(Env env, Form form, Value place)
{
    Node *read = analyze_operand(env, place);
    const MemberSite *site = AS(MemberSite, read->value);
    if (read->op != NODE_HOST_CALL || read->children.count != (site->owner == NULL ? 1 : 0))
        REJECT_ARGUMENT(env, "Invalid assignment target");
    form.node->op = NODE_HOST_CALL;
    if (site->owner != NULL) {
        /* A static field that can be assigned has a static method name= to do it. */
        const char *setter = string_to_c(string_format("%s=", site->name));
        form.node->value = member_site_new(MEMBER_STATIC, site->owner, setter);
    } else {
        form.node->value = member_site_new(MEMBER_SET_FIELD, NULL, site->name);
        node_add(form.node, node_child(read, 0));
    }
    analyze_operands(env, form.node, form.args + 1, 1);
    return form.node;
}
