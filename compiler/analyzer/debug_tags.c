/* The forms that the reader makes of #break and #dbg.
 *
 * Each puts a call of framelet.rt/break-here before a form, in a DO that has that form's text. */
#include "compiler/analyzer/analyzer.h"
#include "vm/collections/collection.h"
#include "vm/object/upcalls.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

static Node *with_stop_before(Env env, Node *node, Value condition)
{
    env.span = node->span;
    Node *wrapper = node_derive(NODE_DO, node);
    wrapper->form = node->form;
    wrapper->is_written = node->is_written;
    Value call = seq_cons(UPCALL_SYMBOL(rt_break_here), seq_cons(condition, NIL));
    node_add(wrapper, analyze_operand(env, call));
    node_add(wrapper, node);
    return wrapper;
}

/* The reader notes the tagged form in the metadata, since -> and ->> put a value beside it. */
static Value tagged_form(Env env, Form form)
{
    if (form.count == 1)
        return form.args[0];
    Value step = coll_get(meta_of(form.whole), KEYWORD("framelet/tagged"), NONE);
    if (form.count != 2 || (form.args[0] != step && form.args[1] != step))
        REJECT(env, "%S takes one form", seq_first(form.whole));
    bool is_last = form.args[0] == step;
    Value threaded[] = {is_last ? UPCALL_SYMBOL(core_thread_last)
                                : UPCALL_SYMBOL(core_thread_first),
                        form.args[is_last], step};
    return seq_from_items(threaded, COUNT_OF(threaded));
}

/* (framelet.rt/break* form), where form may have a condition in its :break/when metadata. */
Node *analyze_break(Env env, Form form)
{
    env.unit->is_instrumented = true;
    Value tagged = tagged_form(env, form);
    Value condition = coll_get(meta_of(tagged), KEYWORD("break/when"), TRUE_VALUE);
    return with_stop_before(env, analyze(env, tagged), condition);
}

/* Goes past the destructuring of parameters, to the first form that the user wrote. */
static void stop_at_first_form(Env env, Node **body)
{
    while (!(*body)->is_written && ((*body)->op == NODE_LET || (*body)->op == NODE_DO))
        body = &(*body)->children.items[(*body)->op == NODE_LET ? (*body)->children.count - 1 : 0];
    *body = with_stop_before(env, *body, TRUE_VALUE);
}

/* Returns whether there was any. */
static bool stop_in_functions(Env env, Node *node)
{
    check_c_stack();
    if (node->op == NODE_FN_METHOD) {
        stop_at_first_form(env, &node->children.items[node->children.count - 1]);
        return true;
    }
    bool has_any = false;
    for (int i = 0; i < node->children.count; i++)
        has_any |= stop_in_functions(env, node_child(node, i));
    return has_any;
}

static bool is_definition(Value form)
{
    Value head = has_trait(form, TRAIT_SEQ) ? seq_first(form) : NIL;
    const char *name = is_symbol(head) ? symbol_c_name(head) : "";
    return strcmp(name, "fn") == 0 || strcmp(name, "fn*") == 0 || has_prefix(name, "def");
}

/* (framelet.rt/dbg* form) is like break*, but a definition stops at each call of its functions. */
Node *analyze_dbg(Env env, Form form)
{
    if (form.count != 1 || !is_definition(form.args[0]))
        return analyze_break(env, form);
    env.unit->is_instrumented = true;
    Node *node = analyze(env, form.args[0]);
    return stop_in_functions(env, node) ? node : with_stop_before(env, node, TRUE_VALUE);
}
