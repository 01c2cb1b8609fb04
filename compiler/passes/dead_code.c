/* Dead code: drops the branch that a constant test rules out, and the locals and values that
 * nothing reads, such as the nil of a `when` that is there for its effect.
 *
 * Instrumented code is left alone: the debugger reads all of those. */
#include "compiler/passes/passes.h"

/* The `if` stays, as a `do`, so that it keeps its place in the source. */
static void drop_branch(Node *node)
{
    Node *taken = node_child(node, is_truthy(node_child(node, 0)->value) ? 1 : 2);
    node->op = NODE_DO;
    node->children.count = 0;
    node_add(node, taken);
}

static bool is_dead_binding(const Node *node)
{
    return node->op == NODE_BINDING && node->binding->use_count == 0 &&
           !node->binding->is_captured && node_is_pure(node_child(node, 0));
}

static void drop_dead_children(Node *node, bool (*is_dead)(const Node *child))
{
    Node *last = node_last(node);
    int kept = 0;
    for (int i = 0; i < node->children.count - 1; i++) {
        if (!is_dead(node_child(node, i)))
            node->children.items[kept++] = node_child(node, i);
    }
    node->children.count = kept;
    node_add(node, last);
}

static bool child_is_unread(const Node *node, int index, bool is_unread)
{
    bool is_last = index == node->children.count - 1;
    switch (node->op) {
    case NODE_DO:
        return is_unread || !is_last;
    case NODE_IF:
    case NODE_CASE:
        return is_unread && index > 0;
    case NODE_LET:
    case NODE_LOOP:
    case NODE_LETFN:
        return is_unread && is_last;
    default:
        return false;
    }
}

static void prune(Node *node, bool is_unread)
{
    check_c_stack();
    if (node->op == NODE_IF && node_child(node, 0)->op == NODE_CONST)
        drop_branch(node);
    else if (node->op == NODE_DO)
        drop_dead_children(node, node_is_pure);
    else if (node->op == NODE_LET)
        drop_dead_children(node, is_dead_binding);
    node->is_unused = is_unread && node_is_pure(node);
    for (int i = 0; i < node->children.count; i++)
        prune(node_child(node, i), child_is_unread(node, i, is_unread));
}

void pass_dead_code(Unit *unit)
{
    if (!unit->is_instrumented)
        prune(unit->tree, false);
}
