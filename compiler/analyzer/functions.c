/* Functions: fn*, and the arities that it shares with the methods of types. */
#include "compiler/analyzer/analyzer.h"
#include "compiler/loader/eval.h"
#include "vm/collections/collection.h"
#include "vm/object/foreign.h"
#include "vm/text/text.h"

static bool has_meta_flag(Value form, Value key)
{
    return is_truthy(coll_get(meta_of(form), key, NIL));
}

static Opcode coercion_of(Value form)
{
    Value tag = coll_get(meta_of(form), KEYWORD("tag"), NIL);
    if (is_symbol_named(tag, "long"))
        return LONG_COERCION;
    return is_symbol_named(tag, "double") ? DOUBLE_COERCION : NO_COERCION;
}

static void bind_fields(Env *env, Node *method, Value fields)
{
    FOR_SEQ (cell, fields) {
        Value name = seq_first(cell);
        Binding *field = binding_new(env, name);
        field->field = method->fields.count;
        field->is_mutable = has_meta_flag(name, KEYWORD("unsynchronized-mutable")) ||
                            has_meta_flag(name, KEYWORD("volatile-mutable"));
        LIST_PUSH(method->fields, field);
    }
}

static void bind_parameters(Env *env, Node *method, Value parameters)
{
    ValueList names = items_of(parameters);
    for (int i = 0; i < names.count; i++) {
        if (!is_symbol(names.items[i]))
            REJECT_ARGUMENT(*env, "fn params must be Symbols");
        if (!is_symbol_named(names.items[i], "&"))
            bind_local(env, method, names.items[i], NULL)->coercion = coercion_of(names.items[i]);
        else if (i == names.count - 2 && !method->is_variadic)
            method->is_variadic = true;
        else
            REJECT(*env, "Invalid parameter list: & needs exactly one name after it");
    }
}

static Node *coerce_result(Node *body, Opcode coercion)
{
    if (coercion == NO_COERCION)
        return body;
    Node *node = node_derive(NODE_PRIMITIVE, body);
    node->opcode = coercion;
    node_add(node, body);
    return node;
}

static int fixed_count(const Node *method)
{
    return method->children.count - 1 - method->is_variadic;
}

static void check_against_others(Env env, const Node *fn, const Node *method)
{
    for (int i = 0; i < fn->children.count; i++) {
        const Node *other = node_child(fn, i);
        int longer_by = fixed_count(method) - fixed_count(other);
        if (method->is_variadic && other->is_variadic)
            REJECT(env, "Can't have more than 1 variadic overload");
        if (!method->is_variadic && !other->is_variadic && longer_by == 0)
            REJECT(env, "Can't have 2 overloads with same arity");
        if ((other->is_variadic && longer_by > 0) || (method->is_variadic && longer_by < 0))
            REJECT(env, "Can't have fixed arity function with more params than variadic function");
    }
}

Node *method_begin(Env *env, const Node *fn, Value form, Value parameters, Value fields)
{
    Node *method = node_new(*env, NODE_FN_METHOD, form);
    method->is_method = fields != NIL;
    bind_fields(env, method, fields);
    bind_parameters(env, method, parameters);
    if (method->is_method && method->children.count == 0)
        REJECT_ARGUMENT(*env, "Must supply at least one argument for 'this' in: %s", fn->fn->name);
    for (int i = 0; i < method->children.count; i++)
        node_child(method, i)->binding->has_declared_type = method->is_method;
    for (int i = 0; i < method->fields.count; i++)
        method->fields.items[i]->instance = node_child(method, 0)->binding;
    env->loop = method;
    env->is_tail = true;
    env->is_in_try = env->is_def_init = false;
    return method;
}

void method_finish(Env env, Node *fn, Node *method, Node *body)
{
    node_add(method, body);
    check_against_others(env, fn, method);
    node_add(fn, method);
}

/* Without a JDK, the hint may well name one of its classes. */
static void check_result_hint(Env env, Value parameters)
{
    Value tag = coll_get(meta_of(parameters), KEYWORD("tag"), NIL);
    if (is_symbol(tag) && AS(Symbol, tag)->ns == NIL && primitive_hint_class(tag) == NULL &&
        resolve_symbol(namespace_current(), tag) == NIL && jdk_is_at_hand())
        require_class(env, tag);
}

static bool has_primitive_hint(Value parameters)
{
    FOR_SEQ (cell, parameters)
        if (coercion_of(seq_first(cell)) != NO_COERCION)
            return true;
    return coercion_of(parameters) != NO_COERCION;
}

void analyze_arity(Env env, Node *fn, Value arity, Value fields)
{
    ValueList parts = has_trait(arity, TRAIT_SEQ) ? items_of(arity) : (ValueList){0};
    if (parts.count == 0 || !has_trait(parts.items[0], TRAIT_VECTOR))
        REJECT_ARGUMENT(env, "Parameter declaration missing: expected ([params] body...), got %V",
                        arity);
    check_result_hint(env, parts.items[0]);
    if (has_primitive_hint(parts.items[0]))
        fn->fn->primitive_arities = seq_cons(parts.items[0], fn->fn->primitive_arities);
    Node *method = method_begin(&env, fn, arity, parts.items[0], fields);
    Node *body = analyze_body(env, parts.items + 1, parts.count - 1);
    method_finish(env, fn, method, coerce_result(body, coercion_of(parts.items[0])));
}

Node *fn_new(Env *env, Value form, const char *name)
{
    Node *fn = node_new(*env, NODE_FN, form);
    fn->fn = NEW(FnInfo);
    if (!env->is_def_init)
        env->fn_name = string_to_c(string_format("%s/%s", env->fn_name, name));
    fn->fn->name = env->fn_name;
    return fn;
}

Value user_meta(Value form)
{
    Value meta = coll_dissoc(coll_dissoc(meta_of(form), KEYWORD("line")), KEYWORD("column"));
    return coll_dissoc(coll_dissoc(meta, KEYWORD("file")), KEYWORD("framelet/name"));
}

/* (fn* name? [params] body...) or (fn* name? ([params] body...) ...) */
Node *analyze_fn(Env env, Form form)
{
    Value name = form.count > 0 && is_symbol(form.args[0]) ? form.args[0] : NIL;
    bool is_shown = name != NIL && !AS(Symbol, name)->is_generated;
    Env inside = env;
    /* A macro such as defmethod may give the whole name that stacks are to show. */
    Value full_name = coll_get(meta_of(form.whole), KEYWORD("framelet/name"), NIL);
    if (is_string(full_name)) {
        inside.fn_name = string_to_c(full_name);
        inside.is_def_init = true;
    }
    Node *fn = fn_new(&inside, form.whole, is_shown ? symbol_c_name(name) : "fn");
    fn->fn->is_once = has_meta_flag(seq_first(form.whole), KEYWORD("once"));
    if (name != NIL) {
        fn->binding = binding_new(&inside, name);
        form.args++;
        form.count--;
    }
    if (form.count > 0 && has_trait(form.args[0], TRAIT_VECTOR)) {
        analyze_arity(inside, fn, seq_from_items(form.args, (size_t)form.count), NIL);
    } else {
        for (int i = 0; i < form.count; i++)
            analyze_arity(inside, fn, form.args[i], NIL);
    }
    return analyze_with_meta(env, fn, user_meta(form.whole));
}
