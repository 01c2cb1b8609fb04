/* A web server, a pool or a go block catches whatever the code that it runs throws. That is not the
 * project handling its error, so such a catch must not keep the debugger from stopping.
 *
 * A catch is a framework's if it takes everything, and it stands in a dependency or was written by
 * a dependency's macro. One that can throw may be just cleaning up, so the search goes on past it.
 */
#include "debug/control/catch_alls.h"

#include "compiler/reader/reader.h"
#include "debug/context/project.h"
#include "vm/code/opcodes.h"
#include "vm/exec/catcher.h"
#include "vm/exec/frames.h"
#include "vm/object/namespace.h"
#include "vm/seqs/seq.h"

/* What a symbol means where the function was compiled: a var, a class or nil. */
static Value meaning_in(const Function *function, Value form)
{
    Namespace *ns = namespace_find(function->ns_name);
    if (!is_symbol(form) || ns == NULL)
        return NIL;
    const Symbol *symbol = AS(Symbol, form);
    if (symbol->ns != NIL)
        ns = namespace_for(ns, symbol_new(NIL, symbol->ns));
    return ns != NULL ? namespace_lookup(ns, symbol_new(NIL, symbol->name)) : NIL;
}

static Value head_of(Value form)
{
    return form != NONE && has_trait(form, TRAIT_SEQ) ? seq_first(form) : NIL;
}

/* The function of the macro that a form calls, or NULL. */
static const Function *macro_of(const Function *function, Value form)
{
    Value var = meaning_in(function, head_of(form));
    if (!is_var(var) || !(AS(Var, var)->flags & VAR_MACRO))
        return NULL;
    Value root = var_root(AS(Var, var));
    return root != NONE && is_closure(root) ? AS(Closure, root)->function : NULL;
}

/* The innermost form around both the handler and what it guards: the try. */
static const Site *site_of_try(const Proto *proto, const Handler *handler)
{
    const Site *site = proto_site(proto, handler->target);
    while (site->parent != NO_SITE && site->start > handler->start)
        site = &proto->sites[site->parent];
    return site;
}

/* The list whose text a site has, as an outline: a function that a macro wrote keeps no more of it.
 */
static Value form_around(const Site *site)
{
    ReadFormList items = site->span.source != NULL ? skim_items(site->span) : (ReadFormList){0};
    Value list = NIL;
    while (items.count > 0)
        list = seq_cons(items.items[--items.count].form, list);
    return list;
}

/* The written form that a dependency's macro made the try from. nil if the project wrote the try,
 * or if one of its own macros or a built-in one did. */
static Value dependencys_macro_call(const Proto *proto, const Handler *handler)
{
    for (const Site *site = site_of_try(proto, handler);; site = &proto->sites[site->parent]) {
        bool is_last = site->is_written || site->parent == NO_SITE;
        Value form = is_last && !site->is_written ? form_around(site) : site->form;
        const Function *macro = macro_of(proto->function, form);
        if (macro != NULL && is_projects_function(macro))
            return NIL;
        if (is_last)
            return macro != NULL && !macro->is_library ? form : NIL;
    }
}

/* Whether a form has a catch clause for the exception. Macros such as core.async's go and
 * slingshot's try+ catch everything, and then look through the clauses that they were given. */
static bool has_clause_for(const Function *function, Value form, Value exception)
{
    check_c_stack();
    if (form == NONE || !has_trait(form, TRAIT_COLL))
        return false;
    if (is_symbol_named(head_of(form), "catch")) {
        Value name = seq_first(seq_next(form));
        Value cls = meaning_in(function, name);
        return !is_class(cls) || is_instance(exception, AS(Class, cls));
    }
    FOR_SEQ (cell, form)
        if (has_clause_for(function, seq_first(cell), exception))
            return true;
    return false;
}

static bool is_frameworks(Value exception, const Frame *frame, const Handler *handler)
{
    const Function *function = frame->proto->function;
    if (function->is_library ||
        (handler->catches != CLS(Throwable) && handler->catches != CLS(Exception)))
        return false;
    if (!is_projects_function(function))
        return true;
    Value call = dependencys_macro_call(frame->proto, handler);
    return call != NIL && !has_clause_for(function, call, exception);
}

static bool can_throw_on(const Proto *proto, const Handler *handler)
{
    int end = site_of_try(proto, handler)->end;
    for (int i = 0; i < proto->handler_count; i++)
        if (proto->handlers[i].start == handler->start &&
            proto->handlers[i].target > handler->target && proto->handlers[i].target < end)
            end = proto->handlers[i].target;
    for (int pc = handler->target; pc < end; pc++)
        if (proto->code[pc].op == OP_THROW || proto->code[pc].op == OP_RAISE)
            return true;
    return false;
}

static bool may_pass_on(Value exception, const Frame *frame, const Handler *handler)
{
    return is_frameworks(exception, frame, handler) && can_throw_on(frame->proto, handler);
}

/* Whether the project has a call that the error would end or interrupt, down to this one. */
static bool reaches_project(const Frame *outermost)
{
    for (const Frame *frame = frame_innermost(this_thread); frame != NULL && frame >= outermost;
         frame = frame_caller(this_thread, frame))
        if (is_projects_function(frame->proto->function))
            return true;
    return false;
}

bool is_lost_in_dependency(Value exception)
{
    Catcher first = catcher_of(exception, NULL);
    if (first.handler == NULL || !is_frameworks(exception, first.frame, first.handler) ||
        !reaches_project(first.frame))
        return false;
    Catcher last = catcher_of(exception, may_pass_on);
    return last.handler == NULL || !last.is_handling ||
           is_frameworks(exception, last.frame, last.handler);
}
