/* The analyzer's second way in: builds a tree from the maps that a pass written in Clojure returns.
 *
 * Nothing in the maps is trusted. Locals are found by name, as in source, and what the built-in
 * passes noted is worked out again, so a pass need not keep any of that up to date. */
#include "compiler/analyzer/analyzer.h"
#include "compiler/data/data.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/text/text.h"

static Node *build(Env env, Value data);

/* Reading the maps */

static _Noreturn void reject_key(Env env, Value data, Value key, const char *wanted)
{
    REJECT_ARGUMENT(env, "the %V of a %V node must be %s, not %V", key, AT(data, "op"), wanted,
                    coll_get(data, key, NIL));
}

static Value checked(Env env, Value data, Value key, bool (*fits)(Value v), const char *wanted)
{
    Value v = coll_get(data, key, NIL);
    if (!fits(v))
        reject_key(env, data, key, wanted);
    return v;
}

static bool is_map(Value v)
{
    return has_trait(v, TRAIT_MAP);
}

static bool is_sequential(Value v)
{
    return has_trait(v, TRAIT_SEQUENTIAL);
}

#define NODE_AT(env, data, key) checked((env), (data), KEYWORD(key), is_map, "a node")
#define SYMBOL_AT(env, data, key) checked((env), (data), KEYWORD(key), is_symbol, "a symbol")
#define VAR_AT(env, data) checked((env), (data), KEYWORD("var"), is_var, "a var")
#define CLASS_AT(env, data, key) \
    AS(Class, checked((env), (data), KEYWORD(key), is_class, "a class"))
#define NODES_AT(env, data, key) \
    items_of(checked((env), (data), KEYWORD(key), is_sequential, "a vector of nodes"))

static void require_op(Env env, Value data, Value op)
{
    if (!is_map(data) || AT(data, "op") != op)
        REJECT_ARGUMENT(env, "expected a %V node, not %V", op,
                        is_map(data) ? AT(data, "op") : data);
}

/* Gives node the form, place and notes that data has, and narrows env to that place. */
static Node *adopt(Env *env, Node *node, Value data)
{
    Value origin = AT(meta_of(AT(data, "env")), "origin");
    node->form = AT(data, "form");
    node->notes = node_notes(data);
    node->is_written = false;
    if (has_class(origin, CLS(Origin))) {
        env->span = AS(Origin, origin)->span;
        node->is_written = AS(Origin, origin)->written == node->form;
    }
    node->span = env->span;
    FOR_SEQ (cell, AT(data, "children")) {
        if (coll_get(data, seq_first(cell), NIL) == NIL)
            REJECT_ARGUMENT(*env, "a %V node lacks %V, one of its :children", AT(data, "op"),
                            seq_first(cell));
    }
    return node;
}

static Node *build_operand(Env env, Value data)
{
    env.is_tail = false;
    return build(env, data);
}

static void add_operands(Env env, Node *node, ValueList operands)
{
    for (int i = 0; i < operands.count; i++)
        node_add(node, build_operand(env, operands.items[i]));
}

/* Locals and functions */

static Binding *local_named(Env env, Value data)
{
    Binding *binding = find_local(&env, SYMBOL_AT(env, data, "name"));
    if (binding == NULL)
        REJECT_ARGUMENT(env, "the local %V is not in scope", AT(data, "name"));
    return binding;
}

static void add_binding(Env *env, Node *parent, Value data, Node *init)
{
    require_op(*env, data, KEYWORD("binding"));
    bind_local(env, parent, SYMBOL_AT(*env, data, "name"), init);
    Env at_name = *env;
    adopt(&at_name, node_last(parent), data);
}

static void build_let(Env env, Node *node, Value data)
{
    ValueList bindings = NODES_AT(env, data, "bindings");
    for (int i = 0; i < bindings.count; i++)
        add_binding(&env, node, bindings.items[i],
                    build_operand(env, NODE_AT(env, bindings.items[i], "init")));
    if (node->op == NODE_LOOP) {
        env.loop = node;
        env.is_tail = true;
        env.is_in_try = false;
    }
    node_add(node, build(env, NODE_AT(env, data, "body")));
}

static void build_letfn(Env env, Node *node, Value data)
{
    ValueList bindings = NODES_AT(env, data, "bindings");
    for (int i = 0; i < bindings.count; i++)
        add_binding(&env, node, bindings.items[i], NULL);
    for (int i = 0; i < bindings.count; i++)
        node_add(node_child(node, i), build_operand(env, NODE_AT(env, bindings.items[i], "init")));
    node_add(node, build(env, NODE_AT(env, data, "body")));
}

static void build_local(Env env, Node *node, Value data)
{
    node->binding = local_named(env, data);
}

static void build_recur(Env env, Node *node, Value data)
{
    ValueList values = NODES_AT(env, data, "exprs");
    check_recur(env, values.count);
    add_operands(env, node, values);
}

static Value parameter_vector(Env env, ValueList parameters, bool is_variadic)
{
    Value names = vector_empty();
    for (int i = 0; i < parameters.count; i++) {
        require_op(env, parameters.items[i], KEYWORD("binding"));
        if (is_variadic && i == parameters.count - 1)
            names = vector_conj(names, SYMBOL("&"));
        names = vector_conj(names, SYMBOL_AT(env, parameters.items[i], "name"));
    }
    return names;
}

static void add_method(Env env, Node *fn, Value data)
{
    require_op(env, data, KEYWORD("fn-method"));
    ValueList parameters = NODES_AT(env, data, "params");
    Value names = parameter_vector(env, parameters, is_truthy(AT(data, "variadic?")));
    Node *method = adopt(&env, method_begin(&env, fn, NIL, names, AT(data, "fields")), data);
    for (int i = 0; i < method->children.count; i++) {
        Env at_name = env;
        adopt(&at_name, node_child(method, i), parameters.items[i]);
    }
    method_finish(env, fn, method, build(env, NODE_AT(env, data, "body")));
}

static void build_fn(Env env, Node *node, Value data)
{
    Value name = AT(data, "name");
    env.fn_name = string_to_c(is_string(name) ? name : string_format("%s/fn", env.fn_name));
    node->fn = NEW(FnInfo);
    node->fn->name = env.fn_name;
    node->fn->is_once = is_truthy(AT(data, "once"));
    node->fn->local_name = AT(data, "local-name");
    node->fn->primitive_arities = seq_of(AT(data, "primitive-arities"));
    if (AT(data, "local") != NIL)
        node->binding = binding_new(&env, SYMBOL_AT(env, NODE_AT(env, data, "local"), "name"));
    ValueList methods = NODES_AT(env, data, "methods");
    for (int i = 0; i < methods.count; i++)
        add_method(env, node, methods.items[i]);
}

/* Control */

static void build_do(Env env, Node *node, Value data)
{
    add_operands(env, node, NODES_AT(env, data, "statements"));
    node_add(node, build(env, NODE_AT(env, data, "ret")));
    if (node->children.count == 1 && is_truthy(AT(data, "body?")) && node_notes(data) == NIL)
        *node = *node_last(node);
}

static void build_if(Env env, Node *node, Value data)
{
    node_add(node, build_operand(env, NODE_AT(env, data, "test")));
    node_add(node, build(env, NODE_AT(env, data, "then")));
    node_add(node, build(env, NODE_AT(env, data, "else")));
}

static void build_case(Env env, Node *node, Value data)
{
    node->value = checked(env, data, KEYWORD("branches"), is_map, "a map");
    node_add(node, build_operand(env, NODE_AT(env, data, "test")));
    ValueList thens = NODES_AT(env, data, "thens");
    for (int i = 0; i < thens.count; i++)
        node_add(node, build(env, thens.items[i]));
    node_add(node, build(env, NODE_AT(env, data, "default")));
}

static void build_throw(Env env, Node *node, Value data)
{
    node_add(node, build_operand(env, NODE_AT(env, data, "exception")));
}

static Node *build_catch(Env env, Value data)
{
    require_op(env, data, KEYWORD("catch"));
    Node *node = adopt(&env, node_new(env, NODE_CATCH, NIL), data);
    node->value = (Value)CLASS_AT(env, NODE_AT(env, data, "class"), "val");
    add_binding(&env, node, NODE_AT(env, data, "local"), NULL);
    node_add(node, build(env, NODE_AT(env, data, "body")));
    return node;
}

static void build_try(Env env, Node *node, Value data)
{
    env.is_in_try = true;
    node_add(node, build(env, NODE_AT(env, data, "body")));
    ValueList catches = NODES_AT(env, data, "catches");
    for (int i = 0; i < catches.count; i++)
        node_add(node, build_catch(env, catches.items[i]));
    node->has_finally = AT(data, "finally") != NIL;
    if (node->has_finally)
        node_add(node, build_operand(env, NODE_AT(env, data, "finally")));
}

/* Values and calls */

static void build_const(Env env, Node *node, Value data)
{
    node->value = coll_get(data, KEYWORD("val"), NONE);
    if (node->value == NONE)
        REJECT_ARGUMENT(env, "a :const node has no :val");
}

static void build_quote(Env env, Node *node, Value data)
{
    require_op(env, AT(data, "expr"), KEYWORD("const"));
    build_const(env, node, AT(data, "expr"));
}

static void build_var(Env env, Node *node, Value data)
{
    node->value = VAR_AT(env, data);
}

static void build_invoke(Env env, Node *node, Value data)
{
    node_add(node, build_operand(env, NODE_AT(env, data, "fn")));
    add_operands(env, node, NODES_AT(env, data, "args"));
    if (AT(data, "inlined") != NIL)
        inline_if_core_call(node);
}

static void build_items(Env env, Node *node, Value data)
{
    add_operands(env, node, NODES_AT(env, data, "items"));
    fold_literal(node);
}

static void build_map(Env env, Node *node, Value data)
{
    ValueList keys = NODES_AT(env, data, "keys"), values = NODES_AT(env, data, "vals");
    if (keys.count != values.count)
        REJECT_ARGUMENT(env, "a :map node has %d :keys and %d :vals", keys.count, values.count);
    for (int i = 0; i < keys.count; i++) {
        node_add(node, build_operand(env, keys.items[i]));
        node_add(node, build_operand(env, values.items[i]));
    }
    fold_literal(node);
}

static void build_with_meta(Env env, Node *node, Value data)
{
    node->value = support_builtin(NODE_WITH_META);
    node_add(node, build_operand(env, NODE_AT(env, data, "expr")));
    node_add(node, build_operand(env, NODE_AT(env, data, "meta")));
}

static void build_def(Env env, Node *node, Value data)
{
    node->value = support_builtin(NODE_DEF);
    node_add(node, const_new(env, VAR_AT(env, data)));
    if (AT(data, "init") != NIL)
        node_add(node, build_operand(env, NODE_AT(env, data, "init")));
    node_add(node, AT(data, "meta") == NIL ? const_new(env, map_empty())
                                           : build_operand(env, NODE_AT(env, data, "meta")));
}

static void build_deftype(Env env, Node *node, Value data)
{
    node->value = support_builtin(NODE_DEFTYPE);
    node_add(node, const_new(env, (Value)CLASS_AT(env, data, "class")));
    ValueList methods = NODES_AT(env, data, "methods");
    for (int i = 0; i < methods.count; i++) {
        node_add(node, const_new(env, SYMBOL_AT(env, methods.items[i], "method")));
        node_add(node, build_operand(env, methods.items[i]));
    }
}

/* The host */

static void set_member(Env env, Node *node, Value data, MemberKind kind)
{
    bool is_static = kind == MEMBER_STATIC || kind == MEMBER_STATIC_FIELD;
    bool is_call = kind == MEMBER_STATIC || kind == MEMBER_METHOD;
    Value name = is_call ? SYMBOL_AT(env, data, "method") : SYMBOL_AT(env, data, "field");
    Class *owner = is_static || AT(data, "class") != NIL ? CLASS_AT(env, data, "class") : NULL;
    node->value = member_site_new(kind, owner, symbol_c_name(name));
    if (!is_static && (owner == NULL || AT(data, "target") != NIL))
        node_add(node, build_operand(env, NODE_AT(env, data, "target")));
    if (is_call)
        add_operands(env, node, NODES_AT(env, data, "args"));
}

static void build_call(Env env, Node *node, Value data)
{
    set_member(env, node, data,
               AT(data, "op") == KEYWORD("host-call") ? MEMBER_METHOD : MEMBER_STATIC);
    describe_receiver(node);
}

static void build_field(Env env, Node *node, Value data)
{
    set_member(env, node, data,
               AT(data, "op") == KEYWORD("host-field") ? MEMBER_FIELD : MEMBER_STATIC_FIELD);
}

static void build_new(Env env, Node *node, Value data)
{
    Class *cls = CLASS_AT(env, NODE_AT(env, data, "class"), "val");
    node->value = member_site_new(MEMBER_CONSTRUCTOR, cls, "new");
    add_operands(env, node, NODES_AT(env, data, "args"));
}

static void build_assignment(Env env, Node *node, Value data)
{
    Value target = NODE_AT(env, data, "target"), op = AT(target, "op");
    if (op == KEYWORD("var")) {
        node->value = support_builtin(NODE_SET_VAR);
        node_add(node, const_new(env, VAR_AT(env, target)));
    } else if (op == KEYWORD("host-field")) {
        node->op = NODE_HOST_CALL;
        set_member(env, node, target, MEMBER_SET_FIELD);
    } else if (op == KEYWORD("local") && local_named(env, target)->is_mutable) {
        node->op = NODE_SET_FIELD;
        node->binding = local_named(env, target);
    } else {
        reject_key(env, data, KEYWORD("target"), "a var or a mutable field");
    }
    node_add(node, build_operand(env, NODE_AT(env, data, "val")));
}

static const struct {
    const char *name;
    NodeOp op;
    void (*build)(Env env, Node *node, Value data);
} builders[] = {
    {"const", NODE_CONST, build_const},
    {"local", NODE_LOCAL, build_local},
    {"var", NODE_VAR, build_var},
    {"invoke", NODE_INVOKE, build_invoke},
    {"do", NODE_DO, build_do},
    {"if", NODE_IF, build_if},
    {"let", NODE_LET, build_let},
    {"loop", NODE_LOOP, build_let},
    {"letfn", NODE_LETFN, build_letfn},
    {"recur", NODE_RECUR, build_recur},
    {"fn", NODE_FN, build_fn},
    {"quote", NODE_CONST, build_quote},
    {"the-var", NODE_CONST, build_var},
    {"case", NODE_CASE, build_case},
    {"vector", NODE_VECTOR, build_items},
    {"set", NODE_SET, build_items},
    {"map", NODE_MAP, build_map},
    {"throw", NODE_THROW, build_throw},
    {"try", NODE_TRY, build_try},
    {"set!", NODE_SET_VAR, build_assignment},
    {"def", NODE_DEF, build_def},
    {"with-meta", NODE_WITH_META, build_with_meta},
    {"deftype", NODE_DEFTYPE, build_deftype},
    {"new", NODE_HOST_CALL, build_new},
    {"host-call", NODE_HOST_CALL, build_call},
    {"static-call", NODE_HOST_CALL, build_call},
    {"host-field", NODE_HOST_CALL, build_field},
    {"static-field", NODE_HOST_CALL, build_field},
};

static Node *build(Env env, Value data)
{
    check_c_stack();
    if (!is_map(data))
        REJECT_ARGUMENT(env, "expected a node, not %V", data);
    Value op = AT(data, "op");
    for (size_t i = 0; is_keyword(op) && i < COUNT_OF(builders); i++) {
        if (AS(Keyword, op)->ns == NIL &&
            string_equals_c(AS(Keyword, op)->name, builders[i].name)) {
            Node *node = adopt(&env, node_new(env, builders[i].op, NIL), data);
            builders[i].build(env, node, data);
            return node;
        }
    }
    REJECT_ARGUMENT(env, "%V is not the :op of an expression", op);
}

Node *tree_from_data(Unit *unit, Value data)
{
    Env env = {.unit = unit, .fn_name = unit->tree->fn->name, .span = unit->input.written_span};
    return node_thunk(build(env, data), env.fn_name);
}
