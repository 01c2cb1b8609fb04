/* Constant folding: a call of core arithmetic on constants becomes its result. It sees through the
 * locals that a let binds to constants, and takes only calls that would be inlined anyway.
 *
 * A call that fails is left to fail when it runs. Instrumented code is left alone, because there
 * every form can be stepped to and every local can be set. */
#include "compiler/passes/passes.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/numbers/number.h"
#include "vm/text/text.h"

static const Node *constant_of(const Node *node)
{
    if (node->op == NODE_LOCAL)
        return node->binding->constant;
    return node->op == NODE_CONST ? node : NULL;
}

/* Not a BigDecimal, which depends on *math-context*, nor anything mutable or with an identity. */
static bool is_foldable(Value v)
{
    return !is_object(v) || is_keyword(v) || has_class(v, CLS(Ratio));
}

static void become_constant(Node *node, Value value)
{
    if (node->op == NODE_LOCAL)
        node->binding->use_count--;
    node->op = NODE_CONST;
    node->value = value;
    node->children.count = 0;
}

static Value run_call(void *data)
{
    const Node *call = data;
    ValueList args = {0};
    for (int i = 1; i < call->children.count; i++)
        LIST_PUSH(args, constant_of(node_child(call, i))->value);
    return call_with(node_child(call, 0)->value, args.items, args.count);
}

static void fold_call(Node *call)
{
    for (int i = 1; i < call->children.count; i++) {
        const Node *constant = constant_of(node_child(call, i));
        if (constant == NULL || !is_foldable(constant->value))
            return;
    }
    Value result;
    if (!is_fixed_core_call(call) || !try_call(CATCH_HANDLE, run_call, call, &result))
        return;
    for (int i = 1; i < call->children.count; i++)
        become_constant(node_child(call, i), NIL);
    become_constant(call, result);
}

static void fold_tree(Node *node)
{
    check_c_stack();
    for (int i = 0; i < node->children.count; i++) {
        Node *child = node_child(node, i);
        fold_tree(child);
        if (node->op == NODE_LET && child->op == NODE_BINDING)
            child->binding->constant = constant_of(node_child(child, 0));
    }
    if (node->op == NODE_INVOKE)
        fold_call(node);
    else if (node->op == NODE_IF && constant_of(node_child(node, 0)) != NULL)
        become_constant(node_child(node, 0), constant_of(node_child(node, 0))->value);
}

void pass_fold_constants(Unit *unit)
{
    if (!unit->is_instrumented)
        fold_tree(unit->tree);
}
