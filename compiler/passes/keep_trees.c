/* The keep-trees pass: gives each fn a copy of its tree, which the optimisations then leave alone.
 *
 * A context file stores a function from that copy: its macros are expanded and its names resolved,
 * but nothing in it depends on the instruction set. */
#include "compiler/kept_tree.h"
#include "compiler/passes/passes.h"

static void keep_fns_within(Unit *unit, const Node *node, bool is_in_fn)
{
    check_c_stack();
    for (int i = 0; i < node->children.count; i++) {
        const Node *child = node_child(node, i);
        if (child->op == NODE_BINDING)
            LIST_PUSH(unit->bindings, child->binding);
        if (child->op == NODE_FN && !is_in_fn)
            kept_tree_pack(child);
        keep_fns_within(unit, child, is_in_fn || child->op == NODE_FN);
    }
}

void pass_keep_trees(Unit *unit)
{
    keep_fns_within(unit, unit->tree, false);
}
