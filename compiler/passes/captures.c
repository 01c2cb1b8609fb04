/* Closure conversion: decides which locals each fn captures, and counts the uses of each.
 *
 * Locals are immutable, so a capture is a copy. An instrumented fn also keeps every other local
 * that is visible where it is made, for the debugger alone. */
#include "compiler/passes/passes.h"

typedef struct Nesting {
    FnInfo *fn;
    int depth;
    const struct Nesting *outer;
} Nesting;

static void capture(const Nesting *nesting, Binding *binding)
{
    for (; nesting->fn != NULL && nesting->depth > binding->fn_depth; nesting = nesting->outer) {
        if (binding_index(&nesting->fn->captures, binding) >= 0)
            return;
        LIST_PUSH(nesting->fn->captures, binding);
        binding->is_captured = true;
    }
}

static void keep_visible(FnInfo *fn, const LexicalFrame *frame)
{
    for (; frame != NULL; frame = frame->parent) {
        for (int i = 0; i < frame->bindings.count; i++) {
            Binding *holder = binding_holder(frame->bindings.items[i]);
            if (binding_index(&fn->captures, holder) < 0 && binding_index(&fn->kept, holder) < 0)
                LIST_PUSH(fn->kept, holder);
        }
    }
}

static void find_captures(const Node *node, const Nesting *nesting);

static void find_in_children(const Node *node, const Nesting *nesting)
{
    /* All bindings first: the functions of a letfn see each other. */
    for (int i = 0; i < node->children.count; i++) {
        if (node_child(node, i)->op == NODE_BINDING)
            node_child(node, i)->binding->fn_depth = nesting->depth;
    }
    for (int i = 0; i < node->children.count; i++)
        find_captures(node_child(node, i), nesting);
}

static void find_in_fn(const Node *node, const Nesting *outer)
{
    Nesting inside = {node->fn, outer->depth + 1, outer};
    if (node->binding != NULL)
        node->binding->fn_depth = inside.depth;
    find_in_children(node, &inside);
    keep_visible(node->fn, node->frame);
}

static void find_captures(const Node *node, const Nesting *nesting)
{
    check_c_stack();
    if (node->op == NODE_LOCAL)
        node->binding->use_count++;
    if (node->op == NODE_LOCAL || node->op == NODE_SET_FIELD)
        capture(nesting, binding_holder(node->binding));
    if (node->op == NODE_FN)
        find_in_fn(node, nesting);
    else
        find_in_children(node, nesting);
}

void pass_captures(Unit *unit)
{
    find_in_fn(unit->tree, &(Nesting){0});
}
