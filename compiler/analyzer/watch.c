/* (framelet.rt/watch* observer parts entries body): body, with chosen parts of it watched.
 *
 * parts is a vector of forms that stand somewhere in body. Each time that one has been evaluated,
 * the code calls (observer index form value), and goes on with what that returns. form is the part
 * as macros left it: a step of a -> has its argument.
 *
 * For a report, entries is nil, and a symbol among the parts is watched where a `let` binds it. For
 * stepping, it is a vector of forms before each of which the code calls (observer), and a symbol is
 * watched where it is read, unless it is one of clojure.core's.
 *
 * (framelet.rt/guard* observer parts body) is the same for errors: if a part throws, the code calls
 * (observer index error), and goes on with what that returns.
 *
 * The calls go into the tree and not into the forms, so every macro sees just what was written. */
#include "compiler/analyzer/analyzer.h"
#include "vm/collections/collection.h"

#define NO_PART (-1)

typedef struct Parts {
    ValueList forms;
    Span *spans; /* of each form; without a source if it has none */
} Parts;

typedef struct Watch {
    Env env;
    Value observer;
    Parts parts, entries;
    bool is_stepping;
} Watch;

static Parts parts_from(Env env, Value forms)
{
    Parts parts = {items_of(forms), NULL};
    parts.spans = NEW_ARRAY(Span, parts.forms.count + 1);
    for (int i = 0; i < parts.forms.count; i++)
        span_find(env.unit->spans, parts.forms.items[i], &parts.spans[i]);
    return parts;
}

static int part_of(const Parts *parts, const Node *node)
{
    for (int i = 0; i < parts->forms.count; i++) {
        Span span = parts->spans[i];
        bool has_its_text = node->is_written && span.source == node->span.source &&
                            span.start == node->span.start && span.end == node->span.end;
        if (has_its_text || node->form == parts->forms.items[i])
            return i;
    }
    return NO_PART;
}

/* Whether node holds a recur that leaves it, and so must stay in tail position. */
static bool may_recur(const Node *node)
{
    check_c_stack();
    if (node->op == NODE_LOOP || node->op == NODE_FN)
        return false;
    for (int i = 0; i < node->children.count; i++)
        if (may_recur(node_child(node, i)))
            return true;
    return node->op == NODE_RECUR;
}

/* The others must stay just where they are in their parents. */
static bool is_expression(const Node *node)
{
    return node->op != NODE_FN && node->op != NODE_FN_METHOD && node->op != NODE_BINDING &&
           node->op != NODE_CATCH;
}

static bool has_watchable_value(const Watch *watch, const Node *node)
{
    switch (node->op) {
    case NODE_LOCAL:
        return watch->is_stepping;
    case NODE_VAR:
        return watch->is_stepping && AS(Var, node->value)->ns != namespace_core();
    case NODE_CONST:
    case NODE_THROW:
    case NODE_DEF:
    case NODE_DEFTYPE:
        return false;
    default:
        return is_expression(node) && !may_recur(node);
    }
}

static bool has_generated_name(Value form)
{
    check_c_stack();
    if (is_symbol(form))
        return AS(Symbol, form)->is_generated;
    ValueList items = has_trait(form, TRAIT_COLL) ? items_of(form) : (ValueList){0};
    for (int i = 0; i < items.count; i++)
        if (has_generated_name(items.items[i]))
            return true;
    return false;
}

static Node *observed(const Watch *watch, int part, const Node *origin, Node *value)
{
    Value form = has_generated_name(origin->form) ? watch->parts.forms.items[part] : origin->form;
    Node *call = node_derive(NODE_INVOKE, origin);
    node_add(call, analyze_operand(watch->env, watch->observer));
    node_add(call, node_derive_const(fixnum(part), origin));
    node_add(call, node_derive_const(form, origin));
    node_add(call, value);
    return call;
}

static void watch_bindings(const Watch *watch, const Node *let)
{
    for (int i = 0; i < let->children.count - 1; i++) {
        Node *binding = node_child(let, i);
        int part = part_of(&watch->parts, binding);
        if (part != NO_PART)
            binding->children.items[0] = observed(watch, part, binding, node_child(binding, 0));
    }
}

static Node *announced(const Watch *watch, Node *node)
{
    Node *call = node_derive(NODE_INVOKE, node), *both = node_derive(NODE_DO, node);
    node_add(call, analyze_operand(watch->env, watch->observer));
    node_add(both, call);
    node_add(both, node);
    return both;
}

/* A macro may make several nodes from one part. Only the outermost is watched. */
static Node *watch_tree(const Watch *watch, Node *node, int outer_part)
{
    check_c_stack();
    int part = has_watchable_value(watch, node) ? part_of(&watch->parts, node) : NO_PART;
    bool is_entry = is_expression(node) && part_of(&watch->entries, node) != NO_PART;
    for (int i = 0; i < node->children.count; i++) {
        Node *child = node_child(node, i);
        bool is_callee = node->op == NODE_INVOKE && i == 0 && child->children.count == 0;
        if (!is_callee)
            node->children.items[i] = watch_tree(watch, child, part == NO_PART ? outer_part : part);
    }
    if (node->op == NODE_LET && !watch->is_stepping)
        watch_bindings(watch, node);
    if (part != NO_PART && part != outer_part)
        node = observed(watch, part, node, node);
    return is_entry ? announced(watch, node) : node;
}

Node *analyze_watch(Env env, Form form)
{
    if (form.count != 4)
        REJECT_ARGUMENT(env, "Malformed watch*, expecting (watch* observer parts entries body)");
    Watch watch = {env, form.args[0], parts_from(env, form.args[1]), parts_from(env, form.args[2]),
                   form.args[2] != NIL};
    return watch_tree(&watch, analyze(env, form.args[3]), NO_PART);
}

/* (try value (catch Throwable error (observer index error))) */
static Node *guarded(const Watch *watch, int part, Node *value)
{
    Env env = watch->env;
    env.span = value->span;
    Value error = symbol_generate("error", "");
    Value clause = LIST_FORM(SYMBOL("catch"), SYMBOL("java.lang.Throwable"), error,
                             LIST_FORM(watch->observer, fixnum(part), error));
    Node *attempt = analyze_operand(env, LIST_FORM(SYMBOL("try"), NIL, clause));
    attempt->children.items[0] = value;
    return attempt;
}

static Node *guard_tree(const Watch *watch, Node *node)
{
    check_c_stack();
    bool may_throw = node->op == NODE_THROW || has_watchable_value(watch, node);
    int part = may_throw ? part_of(&watch->parts, node) : NO_PART;
    for (int i = 0; i < node->children.count; i++)
        node->children.items[i] = guard_tree(watch, node_child(node, i));
    return part == NO_PART ? node : guarded(watch, part, node);
}

Node *analyze_guard(Env env, Form form)
{
    if (form.count != 3)
        REJECT_ARGUMENT(env, "Malformed guard*, expecting (guard* observer parts body)");
    Watch watch = {.env = env, .observer = form.args[0], .parts = parts_from(env, form.args[1])};
    return guard_tree(&watch, analyze(env, form.args[2]));
}
