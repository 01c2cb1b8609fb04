/* Calling any function from C.
 *
 * There is one convention. The function and its arguments lie in consecutive registers, and the
 * callee owns them: it may overwrite or clear them, and the caller must not read them again. */
#ifndef FRAMELET_VM_EXEC_CALL_H
#define FRAMELET_VM_EXEC_CALL_H

#include "vm/exec/thread.h"

/* Calls window[0] on the argc values after it. window must be this_thread->top, or the last
 * registers reserved; they are free again afterwards. */
Value call_window(Value *window, int argc);
Value call_with(Value fn, const Value *args, int argc);
/* Like Clojure's (apply fn args). */
Value call_apply(Value fn, Value args);

/* Some registers are always spare past the limit, so these need no check. */
static inline Value call0(Value fn)
{
    Value *window = this_thread->top;
    this_thread->top = window + 1;
    window[0] = fn;
    return call_window(window, 0);
}

static inline Value call1(Value fn, Value a)
{
    Value *window = this_thread->top;
    this_thread->top = window + 2;
    window[0] = fn;
    window[1] = a;
    return call_window(window, 1);
}

static inline Value call2(Value fn, Value a, Value b)
{
    Value *window = this_thread->top;
    this_thread->top = window + 3;
    window[0] = fn;
    window[1] = a;
    window[2] = b;
    return call_window(window, 2);
}

static inline Value call3(Value fn, Value a, Value b, Value c)
{
    return call_with(fn, (Value[]){a, b, c}, 3);
}

/* `return tail_call(args, fn, n)` in a builtin has fn called on args[0..n) in the builtin's place,
 * with no C stack. To pass more arguments than it got, a builtin first reserves the registers. */
static inline Value tail_call(Value *args, Value fn, int argc)
{
    args[-1] = fn;
    this_thread->top = args + argc;
    return TAIL_CALL;
}

/* Like tail_call, with the items of the seqable `more` as further arguments. */
Value tail_apply(Value *args, Value fn, int argc, Value more);

/* How `apply` passes a seq as the rest parameter without spreading it. */
typedef struct RestArguments {
    Object header;
    Value seq;
} RestArguments;

_Noreturn void throw_arity(Value fn, int argc);
/* A function's name for messages, such as "user/price". */
const char *function_name(Value fn);

#endif
