/* The keep-trees pass: gives each fn a copy of its tree, which the optimisations then leave alone.
 *
 * A context file stores a function from that copy: its macros are expanded and its names resolved,
 * but nothing in it depends on the instruction set. */
#include "compiler/passes/passes.h"

static Node *copy_tree(const Node *node)
{
    check_c_stack();
    Node *copy = NEW(Node);
    *copy = *node;
    int count = copy->children.capacity = node->children.count;
    copy->children.items = count > 0 ? NEW_ARRAY(Node *, count) : NULL;
    for (int i = 0; i < count; i++)
        copy->children.items[i] = copy_tree(node_child(node, i));
    if (copy->op == NODE_FN)
        copy->fn->tree = copy;
    return copy;
}

static void keep_outermost_fns(const Node *node)
{
    check_c_stack();
    for (int i = 0; i < node->children.count; i++) {
        if (node_child(node, i)->op == NODE_FN)
            copy_tree(node_child(node, i));
        else
            keep_outermost_fns(node_child(node, i));
    }
}

void pass_keep_trees(Unit *unit)
{
    keep_outermost_fns(unit->tree);
}
