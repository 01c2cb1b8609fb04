/* Calls: choosing an arity, calling from C, and apply. */
#include "vm/exec/call.h"

#include "vm/collections/map.h"
#include "vm/core/functions.h"
#include "vm/exec/activation.h"
#include "vm/memory/clean_stack.h"
#include "vm/memory/heap.h"
#include "vm/object/type.h"
#include "vm/object/var.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

/* How many items `apply` gives a folding builtin at a time. */
#define FOLD_BATCH 32768

/* How `apply` passes a seq as the rest parameter without spreading it. */
typedef struct RestArguments {
    Object header;
    Value seq;
} RestArguments;

CLASS(RestArguments, "framelet.lang.RestArguments", "");

_Noreturn void throw_arity(Value fn, int argc)
{
    if (is_closure(fn) && AS(Closure, fn)->function->is_macro && argc >= 2)
        argc -= 2;
    Value message =
        string_format("Wrong number of args (%d) passed to: %s", argc, function_name(fn));
    Value exception = exception_new(CLS(ArityException), message, NIL);
    AS(Exception, exception)->culprit = fn;
    AS(Exception, exception)->data =
        MAP_OF(KEYWORD("actual"), fixnum(argc), KEYWORD("name"), string_from_c(function_name(fn)));
    throw_value(exception);
}

static Value gather_rest(const Value *items, int count)
{
    if (count == 1 && has_class(items[0], CLS(RestArguments)))
        return take_value(&AS(RestArguments, items[0])->seq);
    return seq_from_items(items, (size_t)count);
}

const Proto *bind_arguments(Value *window, int argc)
{
    const Proto *proto = function_arity(AS(Closure, window[0])->function, argc);
    if (proto == NULL)
        throw_arity(window[0], argc);
    if (proto->is_variadic) {
        Value *rest = window + 1 + proto->param_count;
        Value gathered = gather_rest(rest, argc - proto->param_count);
        this_thread->top = rest + 1;
        *rest = gathered;
    }
    return proto;
}

void check_room_for_call(const Value *base, const Proto *proto)
{
    thread_poll();
    if (base + proto->register_count > this_thread->registers_end)
        throw_stack_overflow();
}

Value call_other(Value *window, int argc)
{
    Value fn = window[0];
    Class *cls = class_of(fn);
    if (cls == CLS(NativeClosure))
        return call_builtin(AS(NativeClosure, fn)->native, window, argc);
    if (cls == CLS(ProtocolFn) && argc > 0)
        return tail_call(window + 1, protocol_fn_target(fn, window[1]), argc);
    if (cls->ops->invoke == NULL)
        throw_cast(fn, "clojure.lang.IFn");
    return cls->ops->invoke(window + 1, argc);
}

static NOINLINE Value call_closure_slowly(Value *window, int argc)
{
    const Proto *proto = direct_arity(window[0], argc);
    if (proto == NULL)
        proto = bind_arguments(window, argc);
    if (unlikely(window + 1 + proto->register_count > this_thread->limit))
        check_room_for_call(window + 1, proto);
    return interpret_call(window, proto);
}

static inline Value call_closure(Value *window, int argc)
{
    const Proto *proto = direct_arity(window[0], argc);
    if (unlikely(proto == NULL || window + 1 + proto->register_count > this_thread->limit))
        return call_closure_slowly(window, argc);
    return interpret_call(window, proto);
}

static NOINLINE Value call_through_tails(Value *window, int argc)
{
    Thread *thread = this_thread;
    do {
        thread->top = window + 1 + argc;
        Value fn = window[0], result;
        if (has_class(fn, CLS(Builtin)))
            result = call_builtin(AS(Builtin, fn), window, argc);
        else if (has_class(fn, CLS(NativeClosure)))
            result = call_builtin(AS(NativeClosure, fn)->native, window, argc);
        else
            result = call_other(window, argc);
        if (likely(result != TAIL_CALL)) {
            thread->top = window;
            return result;
        }
        argc = (int)(thread->top - window - 1);
        if (unlikely(thread->limit == NULL))
            thread_poll();
    } while (!is_closure(window[0]));
    return call_closure(window, argc);
}

/* Each branch ends in a jump, so that the common call from `map` or `reduce` saves no registers. */
Value call_window(Value *window, int argc)
{
    check_c_stack();
    return is_closure(window[0]) ? call_closure(window, argc) : call_through_tails(window, argc);
}

Value call_with(Value fn, const Value *args, int argc)
{
    Value *window = registers_reserve((size_t)argc + 1);
    window[0] = fn;
    for (int i = 0; i < argc; i++)
        window[i + 1] = args[i];
    return call_window(window, argc);
}

/* The last register holds a seq. Moves items out of it into registers of their own until there are
 * `wanted` arguments before it, and returns how many there are. */
static NOINLINE int spread(Value *args, int argc, int wanted)
{
    while (argc < wanted && args[argc] != NIL) {
        registers_reserve(1);
        args[argc + 1] = seq_next(args[argc]);
        args[argc] = seq_first(args[argc]);
        argc++;
    }
    return argc;
}

static Value apply_variadic(Value *args, int argc, int param_count)
{
    argc = spread(args, argc, param_count);
    if (args[argc] == NIL)
        return tail_call(args, args[-1], argc);
    for (; argc > param_count; argc--)
        args[argc - 1] = seq_cons(args[argc - 1], take_value(&args[argc]));
    RestArguments *rest = NEW_OBJECT(RestArguments, CLS(RestArguments));
    rest->seq = args[argc];
    args[argc] = (Value)rest;
    return tail_call(args, args[-1], argc + 1);
}

static NOINLINE int fold_batch(Value *args, int argc)
{
    Value folded = call_with(args[-1], args, argc);
    args[1] = args[argc];
    args[0] = folded;
    registers_release(args + 2);
    return spread(args, 1, FOLD_BATCH + 1);
}

static Value apply_folding(Value *args, int argc)
{
    argc = spread(args, argc, (argc + FOLD_BATCH) | 1);
    while (args[argc] != NIL) {
        argc = fold_batch(args, argc);
        thread_checkpoint();
    }
    return tail_call(args, args[-1], argc);
}

/* For pr, print and their forms that end the line: the one that does not. Else NONE. */
static Value printer_of_parts(Value fn)
{
    if (fn == CORE_BUILTIN("pr") || fn == CORE_BUILTIN("prn"))
        return CORE_BUILTIN("pr");
    return fn == CORE_BUILTIN("print") || fn == CORE_BUILTIN("println") ? CORE_BUILTIN("print")
                                                                        : NONE;
}

static NOINLINE int print_batch(Value *args, int argc)
{
    call_with(printer_of_parts(args[-1]), args, argc);
    call1(CORE_BUILTIN("print"), character(' '));
    args[0] = args[argc];
    registers_release(args + 1);
    return spread(args, 0, FOLD_BATCH);
}

static Value apply_printing(Value *args, int argc)
{
    argc = spread(args, argc, FOLD_BATCH);
    while (args[argc] != NIL) {
        argc = print_batch(args, argc);
        thread_checkpoint();
    }
    return tail_call(args, args[-1], argc);
}

/* Leaves a long seq to lib/clojure/core/long_apply.clj, if that knows the builtin. */
static Value apply_builtin(Value *args, int argc)
{
    const Builtin *builtin = AS(Builtin, args[-1]);
    argc = spread(args, argc, FOLD_BATCH);
    if (args[argc] != NIL && builtin->ns != NULL && strcmp(builtin->ns, "clojure.core") == 0) {
        Value find_applier = var_get(var_named("clojure.core", "long-applier"));
        Value applier = call1(find_applier, string_from_c(builtin->name));
        if (applier != NIL) {
            join_arguments(args, argc);
            return tail_call(args, applier, 1);
        }
    }
    return tail_call(args, args[-1], spread(args, argc, VARIADIC));
}

/* Calls args[-1] on argc arguments and the items of args[argc], which is the last register. */
static Value apply_in_place(Value *args, int argc)
{
    while (is_var(args[-1])) {
        args[-1] = deref_value(args[-1]);
        thread_poll(); /* a var may hold itself */
    }
    Value fn = args[-1];
    args[argc] = seq_of(args[argc]);
    const Proto *variadic =
        is_closure(fn) ? function_arity(AS(Closure, fn)->function, VARIADIC) : NULL;
    if (variadic != NULL)
        return apply_variadic(args, argc, variadic->param_count);
    if (has_class(fn, CLS(Builtin)) && AS(Builtin, fn)->kind == BUILTIN_FOLDING_VAR)
        return apply_folding(args, argc);
    if (printer_of_parts(fn) != NONE)
        return apply_printing(args, argc);
    if (apply_without_spreading(args, argc) != NONE)
        return TAIL_CALL;
    if (has_class(fn, CLS(Builtin)))
        return apply_builtin(args, argc);
    return tail_call(args, fn, spread(args, argc, VARIADIC));
}

Value tail_apply(Value *args, Value fn, int argc, Value more)
{
    this_thread->top = args + argc + 1;
    args[-1] = fn;
    args[argc] = more;
    return apply_in_place(args, argc);
}

Value call_apply(Value fn, Value args)
{
    Value *window = registers_reserve(1);
    tail_apply(window + 1, fn, 0, args);
    return call_window(window, (int)(this_thread->top - window - 1));
}

CONSUMER(core_apply, "apply", 2, VARIADIC,
         "([f args] [f x args] [f x y args] [f x y z args] [f a b c d & args])",
         "Calls f with the items of the last argument, after any arguments that stand before it.")
{
    memmove(args - 1, args, sizeof(Value) * (size_t)argc);
    registers_release(args + argc - 1);
    return apply_in_place(args, argc - 2);
}
