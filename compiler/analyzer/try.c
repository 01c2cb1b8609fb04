/* (try body... (catch Class name body...) ... (finally body...)) */
#include "compiler/analyzer/analyzer.h"

static bool is_clause(Value form, const char *head)
{
    return has_trait(form, TRAIT_SEQ) && is_symbol_named(seq_first(form), head);
}

static Node *analyze_catch(Env env, Value clause)
{
    env = env_at(env, clause);
    ValueList parts = items_of(clause);
    if (parts.count < 3)
        REJECT_ARGUMENT(env, "Malformed catch, expecting (catch Class name body...)");
    Node *node = node_new(env, NODE_CATCH, clause);
    node->value = (Value)require_class(env, parts.items[1]);
    bind_local(&env, node, parts.items[2], NULL)->has_declared_type = true;
    node_add(node, analyze_body(env, parts.items + 3, parts.count - 3));
    return node;
}

static Node *analyze_finally(Env env, Value clause)
{
    ValueList parts = items_of(clause);
    env.is_tail = false;
    return analyze_body(env_at(env, clause), parts.items + 1, parts.count - 1);
}

Node *analyze_try(Env env, Form form)
{
    int body_count = 0;
    while (body_count < form.count && !is_clause(form.args[body_count], "catch") &&
           !is_clause(form.args[body_count], "finally"))
        body_count++;
    env.is_in_try = true;
    if (body_count == form.count)
        return analyze_body(env, form.args, form.count);
    form.node->op = NODE_TRY;
    node_add(form.node, analyze_body(env, form.args, body_count));
    for (int i = body_count; i < form.count; i++) {
        Value clause = form.args[i];
        if (form.node->has_finally)
            REJECT(env_at(env, clause), "finally clause must be last in try expression");
        form.node->has_finally = is_clause(clause, "finally");
        if (!form.node->has_finally && !is_clause(clause, "catch"))
            REJECT(env_at(env, clause),
                   "Only catch or finally clause can follow catch in try expression");
        node_add(form.node, form.node->has_finally ? analyze_finally(env, clause)
                                                   : analyze_catch(env, clause));
    }
    return with_calls_noted(env, form.whole, form.node);
}
