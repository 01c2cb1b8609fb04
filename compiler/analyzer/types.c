/* deftype* and reify*. The type is made during analysis, so that its methods and the rest of the
 * form can name it. */
#include "compiler/analyzer/analyzer.h"
#include "vm/collections/collection.h"
#include "vm/collections/equality.h"
#include "vm/collections/vector.h"
#include "vm/object/member.h"
#include "vm/object/type.h"
#include "vm/text/text.h"

static Value vector_argument(Env env, Value form)
{
    if (!has_trait(form, TRAIT_VECTOR))
        REJECT_ARGUMENT(env, "Expected a vector, got: %V", form);
    return vector_from(form);
}

/* A class, or a protocol, which stands for its interface. */
static Value resolve_interface(Env env, Value form)
{
    Var *var = is_symbol(form) ? find_var(form) : NULL;
    if (var == NULL)
        return (Value)require_class(env, form);
    Value cls = coll_get(var_get(var), KEYWORD("on-interface"), NIL);
    if (!is_class(cls))
        REJECT_ARGUMENT(env_at(env, form), "%S is neither a protocol nor an interface", form);
    return cls;
}

static Value resolve_interfaces(Env env, Value forms)
{
    Value classes = vector_empty();
    FOR_SEQ (cell, vector_argument(env, forms))
        classes = vector_conj(classes, resolve_interface(env, seq_first(cell)));
    return classes;
}

static Value method_name(Env env, Value method)
{
    Value name = has_trait(method, TRAIT_SEQ) ? seq_first(method) : NIL;
    if (!is_symbol(name))
        REJECT_ARGUMENT(env, "Expected (name [this args...] body...), got: %V", method);
    return symbol_new(NIL, AS(Symbol, name)->name);
}

static bool has_name(const ValueList *names, Value name)
{
    for (int i = 0; i < names->count; i++) {
        if (symbol_equals(names->items[i], name))
            return true;
    }
    return false;
}

static ValueList distinct_names(Env env, const Value *methods, int count)
{
    ValueList names = {0};
    for (int i = 0; i < count; i++) {
        if (!has_name(&names, method_name(env, methods[i])))
            LIST_PUSH(names, method_name(env, methods[i]));
    }
    return names;
}

/* One function of all the methods that have this name. */
static Node *analyze_overloads(Env env, Form methods, Value owner, Value name, Value fields)
{
    env.is_def_init = false;
    Node *fn = fn_new(&env, NIL, string_to_c(string_format("%S.%S", owner, name)));
    Value arities = vector_empty();
    for (int i = 0; i < methods.count; i++) {
        Value method = methods.args[i];
        if (!symbol_equals(method_name(env, method), name))
            continue;
        analyze_arity(env_at(env, method), fn, seq_next(method), fields);
        arities = vector_conj(arities, seq_next(method));
    }
    fn->form = seq_cons(SYMBOL("fn*"), arities);
    return fn;
}

static TypeKind type_kind(Env env, Value keyword)
{
    if (keyword == KEYWORD("record"))
        return TYPE_RECORD;
    if (keyword == KEYWORD("interface"))
        return TYPE_INTERFACE;
    if (keyword != KEYWORD("deftype"))
        REJECT_ARGUMENT(env, "Expected :deftype, :record or :interface, got: %V", keyword);
    return TYPE_DEFTYPE;
}

static Value field_names(Env env, Value form)
{
    Value fields = vector_argument(env, form);
    FOR_SEQ (cell, fields) {
        if (!is_symbol(seq_first(cell)))
            REJECT_ARGUMENT(env, "Fields must be symbols, got: %V", seq_first(cell));
    }
    return fields;
}

/* (deftype* Name full.Name [field...] kind [interface...] (method [this arg...] body...) ...)
 * Name is imported, unless it is nil, has a namespace, or is a var's, as a protocol's is. In the
 * JVM's shape the kind is :implements, and full.Name may have the real one as :framelet/kind. */
Node *analyze_deftype(Env env, Form form)
{
    if (form.count < 5 || !(form.args[0] == NIL || is_symbol(form.args[0])) ||
        !is_symbol(form.args[1]))
        REJECT_ARGUMENT(env, "Malformed deftype*: %V", form.whole);
    Value name = form.args[0];
    Value fields = field_names(env, form.args[2]);
    Value kind = form.args[3];
    if (kind == KEYWORD("implements"))
        kind = coll_get(meta_of(form.args[1]), KEYWORD("framelet/kind"), KEYWORD("deftype"));
    Type *type = type_new(type_kind(env, kind), string_to_c(to_str(form.args[1])), fields,
                          resolve_interfaces(env, form.args[4]));
    if (name != NIL && AS(Symbol, name)->ns == NIL &&
        namespace_own_var(namespace_current(), name) == NULL)
        namespace_refer(namespace_current(), name, (Value)type);

    form.node->op = NODE_DEFTYPE;
    form.node->value = support_builtin(NODE_DEFTYPE);
    node_add(form.node, const_new(env, (Value)type));
    Form methods = {.args = form.args + 5, .count = form.count - 5};
    ValueList names = distinct_names(env, methods.args, methods.count);
    for (int i = 0; i < names.count; i++) {
        node_add(form.node, const_new(env, names.items[i]));
        node_add(form.node, analyze_overloads(env, methods, name, names.items[i], fields));
    }
    return form.node;
}

/* (reify* [interface...] (method [this arg...] body...) ...) */
Node *analyze_reify(Env env, Form form)
{
    if (form.count == 0)
        REJECT_ARGUMENT(env, "Malformed reify*: %V", form.whole);
    Form methods = {.args = form.args + 1, .count = form.count - 1};
    ValueList names = distinct_names(env, methods.args, methods.count);
    Value class_name = string_format("%S$reify__%ld", env.unit->ns_name, next_unique_id());
    Type *type = type_new(TYPE_REIFY, string_to_c(class_name), vector_new(names.items, names.count),
                          resolve_interfaces(env, form.args[0]));

    form.node->op = NODE_HOST_CALL;
    form.node->value = member_site_new(MEMBER_CONSTRUCTOR, &type->base, "new");
    for (int i = 0; i < names.count; i++)
        node_add(form.node,
                 analyze_overloads(env, methods, SYMBOL("reify"), names.items[i], vector_empty()));
    return form.node;
}
