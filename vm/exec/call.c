/* Calls: choosing an arity, and calling from C. */
#include "vm/exec/call.h"

#include "vm/collections/map.h"
#include "vm/exec/activation.h"
#include "vm/memory/clean_stack.h"
#include "vm/memory/heap.h"
#include "vm/object/type.h"
#include "vm/object/upcalls.h"
#include "vm/object/var.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

CLASS(RestArguments, "framelet.lang.RestArguments", "");

_Noreturn void throw_arity(Value fn, int argc)
{
    if (is_closure(fn) && AS(Closure, fn)->function->is_macro && argc >= 2)
        argc -= 2;
    /* Java's methods take twenty arguments, and the rest uncounted. */
    Value given = argc > 20 ? string_from_c("> 20") : string_format("%d", argc);
    Value message =
        string_format("Wrong number of args (%S) passed to: %s", given, function_name(fn));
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

Value tail_apply(Value *args, Value fn, int argc, Value more)
{
    this_thread->top = args + argc;
    registers_reserve(2);
    memmove(args + 1, args, sizeof(Value) * (size_t)argc);
    args[0] = fn;
    args[argc + 1] = more;
    return tail_call(args, UPCALL_BUILTIN(core_apply), argc + 2);
}

Value call_apply(Value fn, Value args)
{
    return call2(UPCALL_BUILTIN(core_apply), fn, args);
}
