/* Delays: a computation that runs when it is first needed, once, on one thread. */
#include "vm/concurrent/layouts.h"
#include "vm/concurrent/wait.h"
#include "vm/exec/call.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"
#include "vm/text/text.h"

static bool delay_is_realized(Value delay)
{
    return __atomic_load_n(&AS(Delay, delay)->thunk, __ATOMIC_ACQUIRE) == NONE;
}

static Value call_thunk(void *delay)
{
    return call0(((Delay *)delay)->thunk);
}

static void note_abort(void *delay)
{
    ((Delay *)delay)->was_aborted = true;
}

static void run_thunk(Delay *delay)
{
    /* The thunk has let go of its locals, so it cannot run again. */
    if (delay->was_aborted)
        THROW(IllegalStateException, "This delay was interrupted while it was being computed");
    Cleanup cleanup;
    cleanup_push(&cleanup, note_abort, delay);
    Value result;
    delay->has_failed = !try_call(CATCH_PASS_ON, call_thunk, delay, &result);
    cleanup_pop(&cleanup);
    delay->result = result;
    __atomic_store_n(&delay->thunk, NONE, __ATOMIC_RELEASE);
}

static Value delay_deref(Value self)
{
    Delay *delay = AS(Delay, self);
    bool ran_here = false;
    if (unlikely(!delay_is_realized(self))) {
        Cleanup cleanup;
        mutex_enter(&delay->mutex, &cleanup);
        ran_here = !delay_is_realized(self);
        if (ran_here)
            run_thunk(delay);
        mutex_leave(&cleanup);
    }
    if (delay->has_failed && ran_here)
        rethrow(delay->result);
    if (delay->has_failed)
        throw_value(delay->result);
    return delay->result;
}

CLASS(Delay, "clojure.lang.Delay", "clojure.lang.IDeref clojure.lang.IPending",
      .deref = delay_deref, .is_realized = delay_is_realized);

CONSTRUCTOR(Delay, 1, 1)
{
    Delay *delay = NEW_OBJECT(Delay, CLS(Delay));
    delay->thunk = (Value)expect(args[0], CLS(IFn));
    return (Value)delay;
}

BUILTIN(core_is_delay, "delay?", 1, 1, "([x])", "Tells whether x is a delay.")
{
    return boolean(has_class(args[0], CLS(Delay)));
}

BUILTIN(core_force, "force", 1, 1, "([x])", "Gives the value of x if it is a delay, else x itself.")
{
    return has_class(args[0], CLS(Delay)) ? delay_deref(args[0]) : args[0];
}
