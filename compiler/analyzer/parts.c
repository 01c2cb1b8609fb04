/* Matching nodes with the parts of a form, by their text or else by identity. */
#include "compiler/analyzer/parts.h"

void parts_add(Parts *parts, const SpanTable *spans, Value form)
{
    Part part = {.form = form};
    span_find(spans, form, &part.span);
    LIST_PUSH(*parts, part);
}

int parts_find(const Parts *parts, const Node *node)
{
    for (int i = 0; i < parts->count; i++) {
        Span span = parts->items[i].span;
        bool has_its_text = node->is_written && span.source == node->span.source &&
                            span.start == node->span.start && span.end == node->span.end;
        if (has_its_text || node->form == parts->items[i].form)
            return i;
    }
    return NO_PART;
}

/* Whether node holds a recur that leaves it, and so must stay in tail position. */
static bool may_recur(const Node *node)
{
    check_c_stack();
    if (node->op == NODE_LOOP || node->op == NODE_FN)
        return false;
    for (int i = 0; i < node->children.count; i++)
        if (may_recur(node_child(node, i)))
            return true;
    return node->op == NODE_RECUR;
}

bool node_may_be_wrapped(const Node *node)
{
    return node->op != NODE_FN && node->op != NODE_FN_METHOD && node->op != NODE_BINDING &&
           node->op != NODE_CATCH;
}

static bool computes_value(const Node *node)
{
    switch (node->op) {
    case NODE_LOCAL:
    case NODE_VAR:
    case NODE_CONST:
    case NODE_THROW:
    case NODE_DEF:
    case NODE_DEFTYPE:
        return false;
    default:
        return node_may_be_wrapped(node);
    }
}

int parts_find_computed(const Parts *parts, const Node *node)
{
    int part = computes_value(node) ? parts_find(parts, node) : NO_PART;
    return part != NO_PART && may_recur(node) ? NO_PART : part;
}
