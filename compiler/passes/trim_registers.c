/* Register trimming: a local that only renames another shares its register. That saves the copy and
 * makes the frame smaller. Destructuring, `or`, `when-let` and most other macros make such locals.
 *
 * In instrumented code only two hidden locals may share, since the debugger can set a visible one
 * and can stop at a name that the user wrote. */
#include "compiler/passes/passes.h"

static bool is_hidden(const Binding *binding)
{
    const Symbol *name = AS(Symbol, binding->name);
    return name->is_generated && name->short_arg == 0;
}

static void share_if_renaming(const Unit *unit, const Node *fn, const Node *node)
{
    const Node *init = node_child(node, 0);
    if (init->op != NODE_LOCAL)
        return;
    Binding *local = node->binding, *original = init->binding;
    bool has_register = original->instance == NULL && original->fn_depth == local->fn_depth &&
                        original != fn->binding;
    if (has_register && (!unit->is_instrumented || (is_hidden(local) && is_hidden(original))))
        local->twin = original->twin != NULL ? original->twin : original;
}

static void trim(const Unit *unit, const Node *fn, const Node *node)
{
    check_c_stack();
    for (int i = 0; i < node->children.count; i++) {
        const Node *child = node_child(node, i);
        if (node->op == NODE_LET && child->op == NODE_BINDING)
            share_if_renaming(unit, fn, child);
        trim(unit, child->op == NODE_FN ? child : fn, child);
    }
}

void pass_trim_registers(Unit *unit)
{
    trim(unit, unit->tree, unit->tree);
}
