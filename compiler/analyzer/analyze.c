/* The analyzer's core: takes any form to a node, by way of macro expansion. */
#include "compiler/analyzer/analyzer.h"
#include "compiler/analyzer/static_types.h"
#include "vm/collections/collection.h"
#include "vm/collections/equality.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/object/upcalls.h"
#include "vm/text/intern_table.h"
#include "vm/text/text.h"

Env env_at(Env env, Value form)
{
    span_find(env.unit->spans, form, &env.span);
    return env;
}

Node *node_new(Env env, NodeOp op, Value form)
{
    Node *node = NEW(Node);
    node->op = op;
    node->form = form;
    node->span = env.span;
    node->is_written = is_object(form) && span_find(env.unit->spans, form, &node->span);
    return node;
}

Node *const_new(Env env, Value value)
{
    Node *node = NEW(Node);
    node->op = NODE_CONST;
    node->form = node->value = value;
    node->span = env.span;
    return node;
}

Node *analyze_operand(Env env, Value form)
{
    env.is_tail = env.is_def_init = false;
    return analyze(env, form);
}

void analyze_operands(Env env, Node *parent, const Value *forms, int count)
{
    for (int i = 0; i < count; i++)
        node_add(parent, analyze_operand(env, forms[i]));
}

Node *analyze_body(Env env, const Value *forms, int count)
{
    if (count == 0)
        return const_new(env, NIL);
    if (count == 1)
        return analyze(env, forms[0]);
    Node *node = node_new(env, NODE_DO, seq_cons(SYMBOL("do"), seq_from_items(forms, count)));
    analyze_operands(env, node, forms, count - 1);
    node_add(node, analyze(env, forms[count - 1]));
    return node;
}

Node *analyze_with_meta(Env env, Node *node, Value meta)
{
    if (coll_count(meta) == 0)
        return node;
    Node *wrapper = node_derive(NODE_WITH_META, node);
    wrapper->value = support_builtin(NODE_WITH_META);
    node_add(wrapper, node);
    node_add(wrapper, analyze_operand(env, meta));
    return wrapper;
}

/* The set of every stride-th value, or NONE if one of those is repeated. */
static Value distinct_keys(ValueList values, int stride)
{
    Value keys = set_empty();
    for (int i = 0; i < values.count; i += stride) {
        if (coll_contains(keys, values.items[i]))
            return NONE;
        keys = coll_conj(keys, values.items[i]);
    }
    return keys;
}

/* NONE if a key is repeated, which is left to fail when the literal runs. */
static Value literal_value(NodeOp op, ValueList values)
{
    if (op == NODE_VECTOR)
        return vector_new(values.items, (size_t)values.count);
    if (op == NODE_SET)
        return distinct_keys(values, 1);
    return distinct_keys(values, 2) == NONE ? NONE : map_new_distinct(values.items, values.count);
}

void fold_literal(Node *node)
{
    ValueList values = {0};
    for (int i = 0; i < node->children.count; i++) {
        const Node *child = node_child(node, i);
        if (child->op != NODE_CONST)
            return;
        LIST_PUSH(values, child->value);
    }
    Value constant = literal_value(node->op, values);
    if (constant == NONE)
        return;
    node->value = constant;
    node->literal = memcpy(NEW(Node), node, sizeof *node);
    node->op = NODE_CONST;
    node->children.count = 0;
}

/* [a b], {a b} or #{a b} */
static Node *analyze_literal(Env env, NodeOp op, Value form)
{
    ValueList items = {0};
    if (op == NODE_MAP)
        coll_each_entry(form, value_list_add_entry, &items);
    else
        items = items_of(form);
    Node *node = node_new(env, op, form);
    analyze_operands(env, node, items.items, items.count);
    fold_literal(node);
    return analyze_with_meta(env, node, meta_of(form));
}

/* The var that wraps around where core's function of this name throws, or NULL. */
static Var *unchecked_twin(Value name, int arg_count)
{
    const struct {
        const char *checked;
        int arg_count;
        Upcall *unchecked;
    } twins[] = {
        {"+", 2, UPCALL_ROW(core_unchecked_add)},
        {"-", 2, UPCALL_ROW(core_unchecked_subtract)},
        {"*", 2, UPCALL_ROW(core_unchecked_multiply)},
        {"-", 1, UPCALL_ROW(core_unchecked_negate)},
        {"inc", 1, UPCALL_ROW(core_unchecked_inc)},
        {"dec", 1, UPCALL_ROW(core_unchecked_dec)},
        {"long", 1, UPCALL_ROW(core_unchecked_long)},
        {"int", 1, UPCALL_ROW(core_unchecked_int)},
        {"short", 1, UPCALL_ROW(core_unchecked_short)},
        {"byte", 1, UPCALL_ROW(core_unchecked_byte)},
        {"char", 1, UPCALL_ROW(core_unchecked_char)},
        {"float", 1, UPCALL_ROW(core_unchecked_float)},
    };
    for (size_t i = 0; i < COUNT_OF(twins); i++)
        if (twins[i].arg_count == arg_count && is_symbol_named(name, twins[i].checked))
            return upcall_var(twins[i].unchecked);
    return NULL;
}

/* (+ a b c) becomes (+ (+ a b) c). */
static void nest_leftwards(Node *call)
{
    while (call->children.count > 3) {
        Node *inner = node_derive(NODE_INVOKE, call);
        for (int i = 0; i < 3; i++)
            node_add(inner, node_child(call, i));
        Node **children = call->children.items;
        children[1] = inner;
        call->children.count--;
        memmove(children + 2, children + 3, sizeof(Node *) * (size_t)(call->children.count - 2));
    }
}

/* Under *unchecked-math*, core's arithmetic and casts wrap around. */
static void use_unchecked_twin(Node *call)
{
    Node *head = node_child(call, 0);
    int given = call->children.count - 1;
    if (head->op != NODE_VAR || AS(Var, head->value)->ns != namespace_core() ||
        !is_truthy(UPCALL(core_unchecked_math)))
        return;
    Var *twin = unchecked_twin(AS(Var, head->value)->name, given > 2 ? 2 : given);
    if (twin != NULL) {
        head->value = (Value)twin;
        nest_leftwards(call);
    }
}

/* A reference that the runtime's own code makes by name, such as a transducer's state or the
 * debugger's, is no part of the program's past. */
static Node *hide_from_recorder(Env env, Node *call)
{
    const char *name = core_function_of(call);
    if (strcmp(name, "atom") != 0 && strcmp(name, "volatile!") != 0 && strcmp(name, "ref") != 0)
        return call;
    Node *hidden = node_derive(NODE_INVOKE, call);
    node_add(hidden, analyze_operand(env, UPCALL_SYMBOL(rt_unrecorded)));
    node_add(hidden, call);
    return hidden;
}

/* (f arg...) or (Class/member arg...) */
static Node *analyze_call(Env env, Value head, Form form)
{
    Value member = is_symbol(head) ? qualified_member(head) : NONE;
    if (member != NONE) {
        if (AS(MemberSite, member)->kind == MEMBER_METHOD && form.count == 0)
            REJECT_ARGUMENT(env, "Malformed method expression, expecting (%S target ...)", head);
        form.node->op = NODE_HOST_CALL;
        form.node->value = member;
        analyze_operands(env, form.node, form.args, form.count);
        choose_overload(env, form.node);
        return form.node;
    }
    if (head == NIL)
        REJECT_ARGUMENT(env, "Can't call nil, form: %V", form.whole);
    node_add(form.node, analyze_operand(env, head));
    analyze_operands(env, form.node, form.args, form.count);
    use_unchecked_twin(form.node);
    choose_division(env, form.node);
    choose_key(env, form.node);
    return env.unit->is_library ? hide_from_recorder(env, form.node) : form.node;
}

static Node *analyze_list(Env env, Value list)
{
    ValueList items = items_of(list);
    if (items.count == 0)
        return analyze_with_meta(env, const_new(env, list_empty()), user_meta(list));
    Value inlined = inline_call_form(env, list);
    if (inlined != list)
        return analyze(env, inlined);
    Form form = {node_new(env, NODE_INVOKE, list), list, items.items + 1, items.count - 1};
    SpecialForm special = find_special_form(items.items[0]);
    return special != NULL ? special(env, form) : analyze_call(env, items.items[0], form);
}

static Node *analyze_expanded(Env env, Value form)
{
    if (is_symbol(form))
        return analyze_symbol(env, form);
    /* Equal string literals are one object, as on the JVM. */
    if (is_string(form))
        return const_new(env, string_intern(form));
    if (!is_object(form) || has_defined_class(form))
        return const_new(env, form);
    if (has_trait(form, TRAIT_SEQ))
        return analyze_list(env, form);
    if (has_trait(form, TRAIT_VECTOR))
        return analyze_literal(env, NODE_VECTOR, form);
    if (has_trait(form, TRAIT_MAP))
        return analyze_literal(env, NODE_MAP, form);
    if (has_trait(form, TRAIT_SET))
        return analyze_literal(env, NODE_SET, form);
    return const_new(env, form);
}

static bool same_span(Span a, Span b)
{
    return a.source == b.source && a.start == b.start && a.end == b.end;
}

/* Whether a macro has only put a `do`, or a call of another macro, around a constant. That keeps
 * its own form, so that its text can be found; unless the wrapping has a hint, which must stay. */
static bool is_wrapped_constant(const Node *node, Expansion expansion)
{
    Value form = expansion.form;
    bool is_do = has_trait(form, TRAIT_SEQ) && equiv(seq_first(form), SYMBOL("do"));
    return node->op == NODE_CONST && !node->is_written && !expansion.is_written &&
           node->form == node->value && (is_do || form == node->value) &&
           !has_trait(node->value, TRAIT_COLL) &&
           !coll_contains(meta_of(expansion.written), KEYWORD("tag"));
}

/* A macro call and what it expands to share a node, unless that is itself text which the user
 * wrote, as the last step of a -> is: then each keeps its own place. */
static Node *analyze_expansion(Env env, Expansion expansion)
{
    env.span = expansion.span;
    env.written = expansion.written;
    Node *node = analyze_expanded(env, expansion.form);
    if (!node->is_written && !same_span(expansion.span, expansion.written_span)) {
        node->span = expansion.span;
        node->is_written = true;
    }
    if (node->is_written && !same_span(node->span, expansion.written_span)) {
        if (!expansion.is_written)
            return node;
        Node *inner = node;
        node = node_derive(NODE_DO, inner);
        node_add(node, inner);
    }
    node->form = is_wrapped_constant(node, expansion) ? node->value : expansion.written;
    node->span = expansion.written_span;
    node->is_written |= expansion.is_written;
    return node;
}

Node *analyze(Env env, Value form)
{
    check_c_stack();
    return analyze_expansion(env, expand(&env, form));
}

void pass_analyze(Unit *unit)
{
    if (unit->tree != NULL)
        return;
    Env env = {.unit = unit, .fn_name = symbol_c_name(unit->ns_name)};
    unit->tree = node_thunk(analyze_expansion(env, unit->input), env.fn_name);
}
