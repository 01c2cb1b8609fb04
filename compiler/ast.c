/* Making and searching syntax trees. */
#include "compiler/ast.h"

Node *node_derive(NodeOp op, const Node *origin)
{
    Node *node = NEW(Node);
    node->op = op;
    node->form = origin->form;
    node->span = origin->span;
    return node;
}

Node *node_derive_const(Value value, const Node *origin)
{
    Node *node = node_derive(NODE_CONST, origin);
    node->form = node->value = value;
    return node;
}

Node *node_thunk(Node *body, const char *name)
{
    Node *method = node_derive(NODE_FN_METHOD, body);
    node_add(method, body);
    Node *fn = node_derive(NODE_FN, body);
    fn->fn = NEW(FnInfo);
    fn->fn->name = name;
    fn->fn->is_top_level = true;
    node_add(fn, method);
    return fn;
}

bool node_is_pure(const Node *node)
{
    return node->op == NODE_CONST || node->op == NODE_FN ||
           (node->op == NODE_LOCAL && node->binding->instance == NULL);
}

int node_count(const Node *node)
{
    check_c_stack();
    int count = 1;
    for (int i = 0; i < node->children.count; i++)
        count += node_count(node_child(node, i));
    return count;
}

int binding_index(const BindingList *list, const Binding *binding)
{
    for (int i = 0; i < list->count; i++) {
        if (list->items[i] == binding)
            return i;
    }
    return -1;
}

bool node_uses(const Node *node, const Binding *binding)
{
    check_c_stack();
    if (node->op == NODE_LOCAL && (node->binding == binding || node->binding->twin == binding))
        return true;
    for (int i = 0; i < node->children.count; i++) {
        if (node_uses(node_child(node, i), binding))
            return true;
    }
    return false;
}

/* `known` is a local that holds a boolean, or NULL. */
static bool gives_boolean(const Node *node, const Binding *known)
{
    check_c_stack();
    switch (node->op) {
    case NODE_CONST:
        return node->value == TRUE_VALUE || node->value == FALSE_VALUE;
    case NODE_LOCAL:
        return node->binding == known;
    case NODE_PRIMITIVE:
        return opcode_table[node->opcode].flow == FLOW_BRANCH;
    case NODE_DO:
        return gives_boolean(node_last(node), known);
    case NODE_IF:
        return gives_boolean(node_child(node, 1), known) &&
               gives_boolean(node_child(node, 2), known);
    case NODE_LET:
        return node->children.count == 2 &&
               gives_boolean(node_child(node_child(node, 0), 0), known) &&
               gives_boolean(node_last(node), node_child(node, 0)->binding);
    default:
        return false;
    }
}

bool node_gives_boolean(const Node *node)
{
    return gives_boolean(node, NULL);
}
