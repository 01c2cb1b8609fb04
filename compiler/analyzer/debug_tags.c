/* The forms that the reader makes of #break and #dbg.
 *
 * Each puts a call of framelet.rt/break-here before a form, in a DO that has that form's text.
 *
 * A macro may look into its input, as `is` and `->` do, and must find there just what was written.
 * So it is given none of these forms. Each is put back where the analyzer meets the text that it
 * stood before; or, if the macro has taken that apart, at the first piece of it. */
#include "compiler/analyzer/analyzer.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/object/upcalls.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

static Value tagged_by(Value wrapper)
{
    return coll_get(meta_of(wrapper), KEYWORD("framelet/tagged"), NONE);
}

static bool is_list(Value form)
{
    return is_object(form) && has_trait(form, TRAIT_SEQ);
}

static bool is_wrapper(Value form)
{
    SpecialForm special = is_list(form) ? find_special_form(seq_first(form)) : NULL;
    return special == analyze_break || special == analyze_dbg;
}

/* Taking tags out */

static Value strip(const SpanTable *spans, Value form)
{
    check_c_stack();
    Span span;
    if (is_wrapper(form) && coll_count(form) == 2 && span_find(spans, tagged_by(form), &span)) {
        LIST_PUSH(*span_table_tags(spans), (DebugTag){form, span, false});
        return strip(spans, tagged_by(form));
    }
    bool is_code = is_list(form) ? !is_symbol_named(seq_first(form), "quote")
                                 : has_trait(form, TRAIT_VECTOR) && !has_defined_class(form);
    if (!is_code || !span_find(spans, form, &span))
        return form;
    ValueList items = items_of(form);
    bool has_changed = false;
    for (int i = 0; i < items.count; i++) {
        Value item = strip(spans, items.items[i]);
        has_changed |= item != items.items[i];
        items.items[i] = item;
    }
    if (!has_changed)
        return form;
    Value copy = with_meta(
        (is_list(form) ? list_new : vector_new)(items.items, (size_t)items.count), meta_of(form));
    span_copy(spans, form, copy);
    return copy;
}

Value without_debug_tags(const Env *env, Value call)
{
    return span_table_tags(env->unit->spans) != NULL ? strip(env->unit->spans, call) : call;
}

/* Putting them back */

static bool span_holds(Span outer, Span inner)
{
    return outer.source == inner.source && outer.start <= inner.start && inner.end <= outer.end;
}

static Value rewrapped(Value wrapper, Value form)
{
    Value meta = MAP_OF(KEYWORD("framelet/tagged"), tagged_by(wrapper));
    return with_meta(LIST_FORM(seq_first(wrapper), form), meta);
}

static bool has_item(Value list, Value item)
{
    FOR_SEQ (cell, list)
        if (seq_first(cell) == item)
            return true;
    return false;
}

static bool calls_macro(const Env *env, Value form)
{
    Value head = seq_first(form);
    const Var *var = is_symbol(head) && find_local(env, head) == NULL ? find_var(head) : NULL;
    return find_special_form(head) != NULL || (var != NULL && (var->flags & VAR_MACRO));
}

/* The index of a list that a threading macro has put into a step, or 0. */
static int threaded_index(const Env *env, ValueList items, Value step)
{
    Span own, span;
    span_find(env->unit->spans, step, &own);
    for (int i = 1; i < items.count; i++) {
        Value item = items.items[i];
        bool is_steps_own = (is_list(step) && has_item(step, item)) ||
                            (span_find(env->unit->spans, item, &span) && span_holds(own, span));
        if (is_list(item) && !is_steps_own)
            return i;
    }
    return 0;
}

/* A step of -> or the like stops once the steps before it have run. */
static Value wrapped_after_threaded(const Env *env, Value wrapper, Value form)
{
    ValueList items = is_list(form) && !calls_macro(env, form) ? items_of(form) : (ValueList){0};
    int index = threaded_index(env, items, tagged_by(wrapper));
    if (index == 0)
        return rewrapped(wrapper, form);
    Value name = symbol_generate("threaded", ""), threaded = items.items[index];
    items.items[index] = name;
    Value step = with_meta(list_new(items.items, (size_t)items.count), meta_of(form));
    return LIST_FORM(SYMBOL("let*"), VECTOR_OF(name, threaded), rewrapped(wrapper, step));
}

Value with_debug_tag(const Env *env, Value form, Span span)
{
    DebugTagList *tags = span_table_tags(env->unit->spans);
    for (int i = 0; tags != NULL && i < tags->count; i++) {
        DebugTag *tag = &tags->items[i];
        if (!span_holds(tag->span, span) || span_holds(tag->span, env->tagged) ||
            is_wrapper(form) || (tag->is_placed && !span_holds(span, tag->span)))
            continue;
        tag->is_placed = true;
        return wrapped_after_threaded(env, tag->wrapper, form);
    }
    return form;
}

/* Analysis */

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

/* The form that the tag was written before, which has its condition. From here on it is in place.
 */
static Value enter_tag(Env *env, Form form)
{
    env->unit->is_instrumented = true;
    Value tagged = tagged_by(form.whole) != NONE ? tagged_by(form.whole) : form.args[0];
    span_find(env->unit->spans, tagged, &env->tagged);
    return tagged;
}

/* A tag with no span, such as one on a keyword, stays in the input of -> and ->>, which put a value
 * beside its form. */
static Node *analyze_threaded_tag(Env env, Form form)
{
    Value step = tagged_by(form.whole);
    if (form.count != 2 || (form.args[0] != step && form.args[1] != step))
        REJECT(env, "%S takes one form", seq_first(form.whole));
    bool is_last = form.args[0] == step;
    Value name = symbol_generate("threaded", "");
    Value threaded = LIST_FORM(
        is_last ? UPCALL_SYMBOL(core_thread_last) : UPCALL_SYMBOL(core_thread_first), name, step);
    return analyze(env, LIST_FORM(SYMBOL("let*"), VECTOR_OF(name, form.args[is_last]),
                                  rewrapped(form.whole, threaded)));
}

/* (framelet.rt/break* form), where form may have a condition in its :break/when metadata. */
Node *analyze_break(Env env, Form form)
{
    if (form.count != 1)
        return analyze_threaded_tag(env, form);
    Value condition = coll_get(meta_of(enter_tag(&env, form)), KEYWORD("break/when"), TRUE_VALUE);
    return with_stop_before(env, analyze(env, form.args[0]), condition);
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
    enter_tag(&env, form);
    Node *node = analyze(env, form.args[0]);
    return stop_in_functions(env, node) ? node : with_stop_before(env, node, TRUE_VALUE);
}
