/* Where only the truth of an `and` or an `or` matters, drops the local that holds its first value:
 *
 *   (let [x a] (if x b x))  becomes  (if a b false)
 *   (let [x a] (if x x b))  becomes  (if a true b)
 *
 * The emitter turns such an `if` into jumps, with no value made at all. */
#include "compiler/passes/passes.h"

static bool reads(const Node *node, const Binding *binding)
{
    return node->op == NODE_LOCAL && node->binding == binding;
}

static void drop_local(Node *let)
{
    if (let->children.count != 2 || node_last(let)->op != NODE_IF)
        return;
    const Binding *local = node_child(let, 0)->binding;
    Node *choice = node_last(let);
    int repeated = reads(node_child(choice, 1), local) ? 1 : 2;
    if (!AS(Symbol, local->name)->is_generated || local->use_count != 2 ||
        !reads(node_child(choice, 0), local) || !reads(node_child(choice, repeated), local))
        return;
    choice->children.items[0] = node_child(node_child(let, 0), 0);
    choice->children.items[repeated] = node_derive_const(boolean(repeated == 1), let);
    let->op = NODE_IF;
    let->children = choice->children;
}

static bool child_is_tested(const Node *node, int index, bool is_tested)
{
    if (node->op == NODE_IF)
        return index == 0 || is_tested;
    if (node->op == NODE_PRIMITIVE)
        return node->opcode == OP_IF;
    return is_tested && node->op == NODE_DO && index == node->children.count - 1;
}

static void simplify(const Unit *unit, Node *node, bool is_tested)
{
    check_c_stack();
    /* The debugger shows the value of an `and` that it steps over, so that must not change. */
    if (is_tested && unit->is_instrumented && !node_gives_boolean(node))
        is_tested = false;
    if (is_tested && node->op == NODE_LET)
        drop_local(node);
    for (int i = 0; i < node->children.count; i++)
        simplify(unit, node_child(node, i), child_is_tested(node, i, is_tested));
}

void pass_short_circuit(Unit *unit)
{
    simplify(unit, unit->tree, false);
}
