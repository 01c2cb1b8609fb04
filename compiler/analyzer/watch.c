/* (framelet.rt/watch* observer parts entries body): body, with chosen parts of it watched.
 *
 * parts is a vector of forms that stand somewhere in body. Each time that one has been evaluated,
 * the code calls (observer index value), and goes on with what that returns. A symbol is watched
 * where it is read, unless it is one of clojure.core's. entries is a vector of forms before each of
 * which the code calls (observer).
 *
 * (framelet.rt/guard* observer parts body) is the same for errors: if a part throws, the code calls
 * (observer index error), and goes on with what that returns.
 *
 * The calls go into the tree and not into the forms, so every macro sees just what was written. */
#include "compiler/analyzer/analyzer.h"
#include "compiler/analyzer/parts.h"

typedef struct Watch {
    Env env;
    Value observer;
    Parts parts, entries;
} Watch;

static Parts parts_from(Env env, Value forms)
{
    Parts parts = {0};
    ValueList items = items_of(forms);
    for (int i = 0; i < items.count; i++)
        parts_add(&parts, env.unit->spans, items.items[i]);
    return parts;
}

static int watched_part(const Watch *watch, const Node *node)
{
    bool reads_name = node->op == NODE_LOCAL ||
                      (node->op == NODE_VAR && AS(Var, node->value)->ns != namespace_core());
    return reads_name ? parts_find(&watch->parts, node) : parts_find_computed(&watch->parts, node);
}

static Node *observed(const Watch *watch, int part, Node *value)
{
    Node *call = node_derive(NODE_INVOKE, value);
    node_add(call, analyze_operand(watch->env, watch->observer));
    node_add(call, node_derive_const(fixnum(part), value));
    node_add(call, value);
    return call;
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
    int part = watched_part(watch, node);
    bool is_entry = node_may_be_wrapped(node) && parts_find(&watch->entries, node) != NO_PART;
    for (int i = 0; i < node->children.count; i++) {
        Node *child = node_child(node, i);
        bool is_callee = node->op == NODE_INVOKE && i == 0 && child->children.count == 0;
        if (!is_callee)
            node->children.items[i] = watch_tree(watch, child, part == NO_PART ? outer_part : part);
    }
    if (part != NO_PART && part != outer_part)
        node = observed(watch, part, node);
    return is_entry ? announced(watch, node) : node;
}

Node *analyze_watch(Env env, Form form)
{
    if (form.count != 4)
        REJECT_ARGUMENT(env, "Malformed watch*, expecting (watch* observer parts entries body)");
    Watch watch = {env, form.args[0], parts_from(env, form.args[1]), parts_from(env, form.args[2])};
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
    int part = node->op == NODE_THROW ? parts_find(&watch->parts, node)
                                      : parts_find_computed(&watch->parts, node);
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
