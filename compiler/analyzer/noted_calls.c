/* Noting the values inside an assertion, for the test runner's report.
 *
 * `is` puts the form that it checks in the metadata of its `try`, under :framelet/asserts. Each
 * list inside that form then has its value noted when it is evaluated, and each symbol when a `let`
 * binds it. lib/framelet/debug/noted_calls.clj keeps the notes.
 *
 * The calls go into the tree and not into the forms, so every macro sees just what was written. One
 * that walks code and drops the metadata loses only the notes. */
#include <assert.h>

#include "compiler/analyzer/analyzer.h"
#include "compiler/analyzer/parts.h"
#include "vm/collections/collection.h"
#include "vm/object/upcalls.h"

static void add_parts_within(Parts *parts, const SpanTable *spans, Value form)
{
    check_c_stack();
    if (!has_trait(form, TRAIT_COLL) ||
        (has_trait(form, TRAIT_SEQ) && is_symbol_named(seq_first(form), "quote")))
        return;
    ValueList items = items_of(form);
    for (int i = 0; i < items.count; i++) {
        if (is_symbol(items.items[i]) || has_trait(items.items[i], TRAIT_SEQ))
            parts_add(parts, spans, items.items[i]);
        add_parts_within(parts, spans, items.items[i]);
    }
}

static bool has_generated_name(Value form)
{
    check_c_stack();
    if (is_symbol(form))
        return AS(Symbol, form)->is_generated;
    ValueList items = has_trait(form, TRAIT_COLL) ? items_of(form) : (ValueList){0};
    for (int i = 0; i < items.count; i++)
        if (has_generated_name(items.items[i]))
            return true;
    return false;
}

static Node *call_of(Var *var, const Node *origin)
{
    Node *call = node_derive(NODE_INVOKE, origin), *head = node_derive(NODE_VAR, origin);
    head->value = (Value)var;
    node_add(call, head);
    return call;
}

/* The note has the part as macros left it, so that a step of a -> has its argument. */
static Node *noted(const Parts *parts, int part, const Node *origin, Node *value)
{
    assert(0 <= part && part < parts->count);
    Value form = has_generated_name(origin->form) ? parts->items[part].form : origin->form;
    Node *call = call_of(UPCALL_VAR(noted_calls_note), origin);
    node_add(call, node_derive_const(fixnum(part), origin));
    node_add(call, node_derive_const(form, origin));
    node_add(call, value);
    return call;
}

static void note_bindings(const Parts *parts, const Node *let)
{
    for (int i = 0; i < let->children.count - 1; i++) {
        Node *binding = node_child(let, i);
        int part = parts_find(parts, binding);
        if (part != NO_PART)
            binding->children.items[0] = noted(parts, part, binding, node_child(binding, 0));
    }
}

/* A macro may make several nodes from one part. Only the outermost is noted. */
static Node *note_tree(const Parts *parts, Node *node, int outer_part)
{
    check_c_stack();
    int part = parts_find_computed(parts, node);
    for (int i = 0; i < node->children.count; i++) {
        Node *child = node_child(node, i);
        bool is_callee = node->op == NODE_INVOKE && i == 0 && child->children.count == 0;
        if (!is_callee)
            node->children.items[i] = note_tree(parts, child, part == NO_PART ? outer_part : part);
    }
    if (node->op == NODE_LET)
        note_bindings(parts, node);
    return part != NO_PART && part != outer_part ? noted(parts, part, node, node) : node;
}

Node *with_calls_noted(Env env, Value form, Node *node)
{
    Value asserted = coll_get(meta_of(form), KEYWORD("framelet/asserts"), NONE);
    if (asserted == NONE)
        return node;
    Parts parts = {0};
    add_parts_within(&parts, env.unit->spans, asserted);
    Node *end = call_of(UPCALL_VAR(noted_calls_end), node);
    node_add(end, call_of(UPCALL_VAR(noted_calls_begin), node));
    node_add(end, note_tree(&parts, node, NO_PART));
    return end;
}
