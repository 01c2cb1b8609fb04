/* Macro expansion, and the sugar for host calls that expands in the same way. */
#include "compiler/analyzer/analyzer.h"
#include "vm/collections/collection.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/object/builtin.h"
#include "vm/object/exceptions.h"
#include "vm/object/upcalls.h"
#include "vm/observe/hooks.h"
#include "vm/text/text.h"

/* Where the macro that this thread is running was called, or NULL. */
static _Thread_local const Env *expanding;

typedef struct MacroCall {
    const Env *env;
    Var *macro;
    Value form;
} MacroCall;

static void restore_expanding(void *env)
{
    expanding = env;
}

/* No macro has a spec unless the program has loaded clojure.spec. */
static void check_against_spec(const MacroCall *call)
{
    if (!call->env->unit->is_library && namespace_find(SYMBOL("clojure.spec.alpha")) != NULL)
        call2(UPCALL(core_check_macro_call), (Value)call->macro, seq_next(call->form));
}

static Value explain_by_spec(void *call)
{
    if (namespace_find(SYMBOL("clojure.spec.alpha")) != NULL)
        call0(UPCALL(core_load_core_specs));
    check_against_spec(call);
    return NIL;
}

static Value run_macro(void *data)
{
    const MacroCall *call = data;
    Cleanup cleanup;
    cleanup_push(&cleanup, restore_expanding, (void *)expanding);
    expanding = call->env;
    if (call->macro->ns != namespace_core())
        check_against_spec(call);
    Value arguments = seq_cons(call->form, seq_cons(env_to_map(call->env), seq_next(call->form)));
    Value result = call_apply(var_get(call->macro), arguments);
    cleanup_finish(&cleanup);
    return result;
}

static Value call_macro(const Env *env, Var *macro, Value form)
{
    MacroCall call = {env, macro, without_debug_tags(env, form)};
    int64_t *clock = env->unit->macro_nanos;
    int64_t origin = clock != NULL ? monotonic_nanos() - *clock : 0;
    Value outcome;
    bool has_returned = try_call(CATCH_PASS_ON, run_macro, &call, &outcome);
    if (clock != NULL)
        *clock = monotonic_nanos() - origin;
    if (has_returned)
        return outcome;
    /* The JVM does not wrap this for a top-level form, or for macroexpand. */
    if (has_class(outcome, CLS(ArityException)) && env->fn_name == NULL &&
        AS(Exception, outcome)->culprit == var_get(macro))
        rethrow_at(env->span, outcome);
    /* Core's macros check their input themselves, in plainer words. But a program that uses spec,
     * and catches the error, looks for spec's data in it. */
    Value explained;
    if (macro->ns == namespace_core() && will_be_handled(outcome) &&
        !try_call(CATCH_HANDLE, explain_by_spec, &call, &explained) &&
        is_instance(explained, CLS(ExceptionInfo)))
        outcome = explained;
    macro_error(env->span, seq_first(form), outcome);
}

static Value keep_meta(Value form, Value original)
{
    return with_meta(form, meta_of(original));
}

/* (.name target arg...) becomes (. target name arg...). */
static Value expand_method_call(const Env *env, Value form, Value name)
{
    Value rest = seq_next(form);
    if (rest == NIL)
        REJECT_ARGUMENT(*env, "Malformed member expression, expecting (.member target ...)");
    Value target = seq_first(rest);
    if (is_symbol(target) && find_local(env, target) == NULL && find_class(target) != NULL)
        target = LIST_FORM(UPCALL_SYMBOL(core_identity), target);
    Value call = seq_cons(target, seq_cons(symbol_new(NIL, name), seq_next(rest)));
    return keep_meta(seq_cons(SYMBOL("."), call), form);
}

static Value expand_host_sugar(const Env *env, Value form, const Symbol *head)
{
    const String *name = AS(String, head->name);
    size_t length = (size_t)name->length;
    if (length < 2)
        return form;
    if (name->units[0] == '.' && head->ns == NIL)
        return expand_method_call(env, form, string_slice(head->name, 1, length));
    if (name->units[length - 1] != '.' || name->units[0] == '.')
        return form;
    /* As on the JVM, a namespace before a constructor is ignored. */
    Value cls = symbol_new(NIL, string_slice(head->name, 0, length - 1));
    return keep_meta(seq_cons(SYMBOL("new"), seq_cons(cls, seq_next(form))), form);
}

static bool is_list_form(Value form)
{
    return is_object(form) && has_trait(form, TRAIT_SEQ);
}

/* Gives form itself if it is not a macro call. */
static Value expand_once(const Env *env, Value form)
{
    Value head = is_list_form(form) ? seq_first(form) : NIL;
    if (is_var(head) && (AS(Var, head)->flags & VAR_MACRO))
        return call_macro(env, AS(Var, head), form);
    if (!is_symbol(head) || find_special_form(head) != NULL || find_local(env, head) != NULL)
        return form;
    Var *var = find_var(expand_spare_name(env, head));
    if (var == NULL || !(var->flags & VAR_MACRO))
        return expand_host_sugar(env, form, AS(Symbol, head));
    check_public(*env, var);
    if (var->flags & VAR_WANTS_FRAMES)
        env->unit->is_instrumented = true;
    return call_macro(env, var, form);
}

/* A list that a macro made has the span of the list whose metadata it took, or else that of its
 * head: the bare `str` in (-> x str). */
static bool find_own_span(const SpanTable *spans, Value form, Span *span)
{
    if (!is_object(form))
        return false;
    if (span_find(spans, form, span))
        return true;
    if (!is_list_form(form))
        return false;
    Value meta = meta_of(form), head = seq_first(form);
    return (meta != NIL && span_find(spans, meta, span)) ||
           (is_symbol(head) && span_find(spans, head, span));
}

Expansion expand(const Env *env, Value form)
{
    Env here = *env;
    bool is_written = find_own_span(env->unit->spans, form, &here.span);
    /* What a macro makes of a piece of its input, such as a binding pattern, is placed there. */
    if (!is_written && is_list_form(form))
        span_find(env->unit->spans, coll_get(meta_of(form), KEYWORD("framelet/for"), NIL),
                  &here.span);
    Expansion expansion = {form, form, here.span, here.span, is_written};
    for (bool has_span = is_written;; thread_poll()) {
        form = has_span ? with_debug_tag(&here, expansion.form, here.span) : expansion.form;
        if (form == expansion.form)
            form = expand_once(&here, form);
        if (form == expansion.form)
            break;
        has_span = find_own_span(env->unit->spans, form, &here.span);
        expansion.form = form;
        expansion.span = here.span;
    }
    return expansion;
}

void expand_top_level(Unit *unit, Value form, Span around)
{
    unit->input = expand(&(Env){.unit = unit, .span = around}, form);
}

NATIVE(locals_at_macro_call, "clojure.lang.Compiler/LOCAL_ENV", 0, 0)
{
    return expanding != NULL ? env_to_map(expanding) : NIL;
}

static Var *local_env_new(void)
{
    Var *var = var_new(NULL, NIL);
    var_set_root(var, native_closure_new(&locals_at_macro_call, 0, NULL));
    var_set_flag(var, VAR_COMPUTED, true);
    var_set_flag(var, VAR_DYNAMIC, true);
    return var;
}

/* Compiler/LOCAL_ENV: &env, unless a code walker has bound it to the locals that it has passed. */
static Var *local_env(void)
{
    return AS(Var, ONCE(local_env_new()));
}

BUILTIN(core_macroexpand_1, "macroexpand-1", 1, 1, "([form])",
        "Expands form once if it is a macro call, and otherwise gives it back.")
{
    Env env = expanding != NULL ? *expanding : (Env){.unit = NEW(Unit)};
    if (var_is_thread_bound(local_env())) {
        env.locals = NULL;
        FOR_SEQ (cell, var_get(local_env()))
            binding_new(&env, seq_first(seq_first(cell)));
    }
    return expand_once(&env, args[0]);
}

COMPILER_INTERNAL(
    rt_is_expanding_for_debugger, "expanding-for-debugger?", 0, 0, "([])",
    "Whether the macro that is running was called in code that is to be instrumented.")
{
    if (expanding == NULL)
        return FALSE_VALUE;
    Unit unit = *expanding->unit;
    unit_choose_namespace(&unit);
    return boolean(unit.is_instrumented || span_table_tags(unit.spans) != NULL);
}

COMPILER_INTERNAL(rt_expand_among, "expand-among", 2, 2, "([locals form])",
                  "Like macroexpand, where the symbols in locals are in scope.")
{
    Env env = {.unit = NEW(Unit)};
    FOR_SEQ (cell, args[0])
        binding_new(&env, seq_first(cell));
    return expand(&env, args[1]).form;
}

CLASS(Compiler, "clojure.lang.Compiler", "");

STATIC_FIELD(Compiler, LOCAL_ENV)
{
    return (Value)local_env();
}

/* A var whose value is the locals of the loop around the macro call being expanded. */
STATIC_FIELD(Compiler, LOOP_LOCALS)
{
    Var *var = var_new(NULL, NIL);
    if (expanding == NULL || expanding->loop == NULL)
        return (Value)var;
    Value locals = vector_empty();
    int first, count = recur_arity(expanding->loop, &first);
    for (int i = 0; i < count; i++)
        locals = vector_conj(locals, (Value)node_child(expanding->loop, first + i)->binding);
    var_set_root(var, locals);
    return (Value)var;
}
