/* The lexical-frames pass: decides which frames instrumented code pushes, and what each shows.
 *
 * A function's parameters make one frame, as do a letfn's names and a type's fields. Each binding
 * of a let, loop or catch makes its own, so the scope is exact in the middle of a binding vector.
 * A function also notes the frames around it, all of whose locals its closures then keep. */
#include "compiler/passes/passes.h"

static void add_frames(Node *node, LexicalFrame *top);

static LexicalFrame *frame_new(LexicalFrame *parent)
{
    LexicalFrame *frame = NEW(LexicalFrame);
    frame->parent = parent;
    return frame;
}

static void show(LexicalFrame *frame, Binding *binding)
{
    const Symbol *name = AS(Symbol, binding->name);
    if (!name->is_generated || name->short_arg != 0)
        LIST_PUSH(frame->bindings, binding);
}

/* A frame of those bindings that have names to show; parent itself if none has. */
static LexicalFrame *push_visible(LexicalFrame *parent, Binding *const *bindings, int count)
{
    LexicalFrame *frame = frame_new(parent);
    for (int i = 0; i < count; i++)
        show(frame, bindings[i]);
    return frame->bindings.count > 0 ? frame : parent;
}

/* A frame for the children of node that come before its body. */
static LexicalFrame *push_all_bindings(LexicalFrame *parent, const Node *node)
{
    LexicalFrame *frame = frame_new(parent);
    for (int i = 0; i < node->children.count - 1; i++)
        show(frame, node_child(node, i)->binding);
    return frame;
}

static void add_to_children(const Node *node, LexicalFrame *top)
{
    for (int i = 0; i < node->children.count; i++)
        add_frames(node_child(node, i), top);
}

static void add_in_turn(const Node *node, LexicalFrame *top)
{
    for (int i = 0; i < node->children.count - 1; i++) {
        Node *binding = node_child(node, i);
        add_to_children(binding, top);
        top = binding->frame = push_visible(top, &binding->binding, 1);
    }
    add_frames(node_last(node), top);
}

static void add_frames(Node *node, LexicalFrame *top)
{
    check_c_stack();
    switch (node->op) {
    case NODE_LET:
    case NODE_LOOP:
    case NODE_CATCH:
        add_in_turn(node, top);
        return;
    case NODE_FN:
        node->frame = top;
        top = push_visible(top, &node->binding, node->binding != NULL ? 1 : 0);
        break;
    case NODE_FN_METHOD:
    case NODE_LETFN:
        top = push_visible(top, node->fields.items, node->fields.count);
        top = node->frame = push_all_bindings(top, node);
        break;
    default:
        break;
    }
    add_to_children(node, top);
}

void pass_lexical_frames(Unit *unit)
{
    /* The library names debug-repl too, but its image has no place for frames. */
    unit->is_instrumented &= !unit->is_library;
    if (unit->is_instrumented)
        add_frames(unit->tree, NULL);
}
