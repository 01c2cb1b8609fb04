/* FutureTask, and core's futures and promises. */
#include "vm/concurrent/future.h"

#include "vm/concurrent/java_thread.h"
#include "vm/concurrent/pool.h"
#include "vm/concurrent/time_unit.h"
#include "vm/exec/activation.h"
#include "vm/exec/call.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/member.h"
#include "vm/observe/hooks.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

#define MILLIS_TO_AWAIT_HEIR 250

static Future *state_of(Value future)
{
    return AS(Future, future)->state;
}

Future *future_new(Class *cls, Value work, Value fixed_result)
{
    Future *future = NEW_OBJECT(Future, cls);
    future->state = future;
    future->work = work;
    future->fixed_result = fixed_result;
    future->bindings = NONE;
    return future;
}

/* Settling and waiting */

Outcome future_outcome(const Future *future)
{
    return __atomic_load_n(&future->outcome, __ATOMIC_SEQ_CST);
}

/* Returns false if it was settled already. */
static bool settle(Future *future, Outcome outcome, Value result, bool interrupts_runner)
{
    spin_lock(&future->lock);
    bool is_first = future->outcome == OUTCOME_PENDING;
    if (is_first) {
        future->result = result;
        future->work = NIL;
        __atomic_store_n(&future->outcome, outcome, __ATOMIC_SEQ_CST);
        if (interrupts_runner && future->runner != NIL)
            java_thread_interrupt(future->runner);
    }
    spin_unlock(&future->lock);
    wake_all(&future->waiters);
    return is_first;
}

bool future_settle(Future *future, Outcome outcome, Value result)
{
    return settle(future, outcome, result, false);
}

bool future_cancel(Future *future, bool interrupts)
{
    bool was_pending = settle(future, OUTCOME_CANCELLED, NIL, interrupts);
    if (was_pending && future->scheduler != NIL)
        pool_withdraw(future->scheduler, (Value)future);
    return was_pending;
}

void future_cancel_if_periodic(Value v)
{
    if (has_class(v, CLS(ScheduledFutureTask)) && state_of(v)->period != 0)
        future_cancel(state_of(v), false);
}

bool future_fail_if_pending(Value v, Value exception)
{
    /* Not is_instance, which may need memory. */
    bool is_task = has_class(v, CLS(FutureTask)) || has_class(v, CLS(CoreFuture)) ||
                   has_class(v, CLS(ScheduledFutureTask));
    return is_task && !is_abort(exception) && future_settle(state_of(v), OUTCOME_FAILED, exception);
}

static bool is_settled(void *future)
{
    return future_outcome(future) != OUTCOME_PENDING;
}

static Value heir_of(Value exception);

static void forget_heir(void *future)
{
    __atomic_store_n(&((Future *)future)->heir, NIL, __ATOMIC_SEQ_CST);
}

bool future_await(Future *future, int64_t deadline)
{
    if (!is_settled(future) && future->work != NIL) {
        Value wrapper = ONCE(exception_new(CLS(ExecutionException), NIL, NIL));
        __atomic_store_n(&future->heir, heir_of(wrapper), __ATOMIC_SEQ_CST);
        wake_all(&future->waiters);
    }
    Cleanup cleanup;
    cleanup_push(&cleanup, forget_heir, future);
    bool is_ready = wait_until(&future->waiters, is_settled, future, deadline, HEED_INTERRUPTS);
    cleanup_finish(&cleanup);
    return is_ready;
}

/* The value of a future that is settled. */
static Value result_of(Future *future)
{
    if (future_outcome(future) == OUTCOME_CANCELLED)
        THROW_BARE(CancellationException);
    if (future_outcome(future) != OUTCOME_FAILED)
        return future->result;
    __atomic_store_n(&future->has_told_error, true, __ATOMIC_SEQ_CST);
    throw_value(exception_new(CLS(ExecutionException), to_str(future->result), future->result));
}

/* Doing the work */

typedef struct Run {
    Future *future;
    Value work;
    Value outer_bindings;
    const Activation *outer_activation;
} Run;

static Value do_work(void *data)
{
    Run *run = data;
    if (run->future->fixed_result == NONE)
        return call_as_interface(take_value(&run->work), "call", NULL, 0);
    call_as_interface(take_value(&run->work), "run", NULL, 0);
    return run->future->fixed_result;
}

/* Returns the work, or nil if the future is settled or another thread is running it. */
static Value claim(Future *future)
{
    Value thread = java_thread_current();
    spin_lock(&future->lock);
    Value work = future->runner == NIL ? future->work : NIL;
    if (work != NIL)
        future->runner = thread;
    spin_unlock(&future->lock);
    return work;
}

static void end_run(const Run *run)
{
    this_thread->bindings = run->outer_bindings;
    spin_lock(&run->future->lock);
    run->future->runner = NIL;
    spin_unlock(&run->future->lock);
}

/* An abort passes through, and must not leave the waiters waiting. */
static void abandon_run(void *data)
{
    const Run *run = data;
    settle(run->future, OUTCOME_CANCELLED, NIL, false);
    end_run(run);
}

static void schedule_again(Future *future)
{
    future->due =
        future->has_fixed_rate ? future->due + future->period : deadline_in_nanos(future->period);
    if (!is_settled(future) && !pool_offer(future->scheduler, (Value)future, future->due))
        future_cancel(future, false);
}

/* A proxy overrides this. */
METHOD(FutureTask, done, 0, 0)
{
    return NIL;
}

static void announce_done(Value future)
{
    if (has_defined_class(future))
        CALL_METHOD("done", future);
}

METHOD(FutureTask, run, 0, 0)
{
    Future *future = state_of(args[0]);
    Run run = {future, claim(future), this_thread->bindings, this_thread->activation};
    if (run.work == NIL)
        return NIL;
    if (future->bindings != NONE)
        this_thread->bindings = take_value(&future->bindings);
    Cleanup cleanup;
    cleanup_push(&cleanup, abandon_run, &run);
    Value result;
    bool returned = try_call(CATCH_HANDLE, do_work, &run, &result);
    cleanup_pop(&cleanup);
    bool has_settled = (!returned || future->period == 0) &&
                       settle(future, returned ? OUTCOME_VALUE : OUTCOME_FAILED, result, false);
    end_run(&run);
    if (has_settled)
        announce_done(args[0]);
    if (future->period != 0)
        schedule_again(future);
    return NIL;
}

/* Where an error goes, for the debugger */

/* The Run that this try_call belongs to, or NULL. */
static const Run *run_of(const Activation *entry)
{
    const Cleanup *cleanup = entry->is_try_call ? entry->cleanups : NULL;
    const Run *run = cleanup != NULL && cleanup->run == abandon_run ? cleanup->data : NULL;
    return run != NULL && run->outer_activation == entry->outer ? run : NULL;
}

static Value heir_of(Value exception)
{
    if (!will_be_handled(exception))
        return FALSE_VALUE;
    Activation *entry = this_thread->activation;
    while (entry != NULL && run_of(entry) == NULL)
        entry = entry->outer;
    if (entry == NULL)
        return TRUE_VALUE;
    /* Asks again as if the future were no handler. */
    entry->catch_kind = CATCH_TOP;
    bool is_caught_inside = will_be_handled(exception);
    entry->catch_kind = CATCH_HANDLE;
    return is_caught_inside ? TRUE_VALUE : (Value)run_of(entry)->future;
}

Future *future_taking(Value exception)
{
    Value heir = heir_of(exception);
    return is_object(heir) ? AS(Future, heir) : NULL;
}

static bool has_heir(void *future)
{
    return __atomic_load_n(&((Future *)future)->heir, __ATOMIC_SEQ_CST) != NIL ||
           is_settled(future);
}

bool future_would_lose(Value exception)
{
    int64_t deadline = deadline_in_millis(MILLIS_TO_AWAIT_HEIR);
    Value heir = heir_of(exception);
    /* The deadline also ends a ring of futures that wait for each other. */
    while (is_object(heir) && monotonic_nanos() < deadline) {
        Future *future = AS(Future, heir);
        wait_until(&future->waiters, has_heir, future, deadline, IGNORE_INTERRUPTS);
        heir = __atomic_load_n(&future->heir, __ATOMIC_SEQ_CST);
        bool is_task = has_class((Value)future, CLS(FutureTask)) ||
                       has_class((Value)future, CLS(ScheduledFutureTask));
        if (heir == NIL && is_task && !is_settled(future))
            return true;
    }
    return heir == FALSE_VALUE;
}

/* FutureTask */

INTERFACE(Future, "java.util.concurrent.Future", "");
INTERFACE(RunnableFuture, "java.util.concurrent.RunnableFuture",
          "java.lang.Runnable java.util.concurrent.Future");
CLASS(FutureTask, "java.util.concurrent.FutureTask", "java.util.concurrent.RunnableFuture");
CLASS(ScheduledFutureTask, "java.util.concurrent.ScheduledThreadPoolExecutor$ScheduledFutureTask",
      "java.util.concurrent.FutureTask java.util.concurrent.ScheduledFuture");

CONSTRUCTOR(FutureTask, 1, 2)
{
    expect(args[0], argc == 1 ? CLS(Callable) : CLS(Runnable));
    return (Value)future_new(CLS(FutureTask), args[0], argc == 1 ? NONE : args[1]);
}

METHOD(FutureTask, get, 0, 2)
{
    if (!future_await(state_of(args[0]), deadline_from_args(args, argc, 1)))
        THROW_BARE(TimeoutException);
    return result_of(state_of(args[0]));
}

METHOD(FutureTask, cancel, 1, 1)
{
    bool was_pending = future_cancel(state_of(args[0]), is_truthy(args[1]));
    if (was_pending)
        announce_done(args[0]);
    return boolean(was_pending);
}

METHOD(FutureTask, isCancelled, 0, 0)
{
    return boolean(future_outcome(state_of(args[0])) == OUTCOME_CANCELLED);
}

METHOD(FutureTask, isDone, 0, 0)
{
    return boolean(is_settled(state_of(args[0])));
}

/* Core's futures and promises */

static Value future_deref(Value future)
{
    future_await(state_of(future), NO_DEADLINE);
    return result_of(state_of(future));
}

static Value deref_with_timeout(const Value *args)
{
    bool is_ready = future_await(state_of(args[0]), deadline_in_millis(as_long(args[1])));
    return is_ready ? result_of(state_of(args[0])) : args[2];
}

static bool future_is_realized(Value future)
{
    return is_settled(state_of(future));
}

static Value future_meta(Value future)
{
    return AS(Future, future)->meta;
}

static Value future_with_meta(Value future, Value meta)
{
    Future *view = NEW_OBJECT(Future, class_of(future));
    view->state = state_of(future);
    view->meta = meta;
    return (Value)view;
}

static Value promise_invoke(Value *args, int argc)
{
    if (argc != 1)
        throw_arity(args[-1], argc);
    return settle(state_of(args[-1]), OUTCOME_VALUE, args[0], false) ? args[-1] : NIL;
}

#define PENDING_INTERFACES \
    "clojure.lang.IPending clojure.lang.IBlockingDeref clojure.lang.IDeref clojure.lang.IObj"
#define PENDING_OPS                                                                \
    .deref = future_deref, .is_realized = future_is_realized, .meta = future_meta, \
    .with_meta = future_with_meta

CLASS(CoreFuture, "clojure.core$future_call$reify__1",
      "java.util.concurrent.FutureTask " PENDING_INTERFACES, PENDING_OPS);
CLASS(Promise, "clojure.core$promise$reify__2", PENDING_INTERFACES " clojure.lang.IFn", PENDING_OPS,
      .invoke = promise_invoke);

METHOD(CoreFuture, deref, 2, 2)
{
    return deref_with_timeout(args);
}

METHOD(Promise, deref, 2, 2)
{
    return deref_with_timeout(args);
}

BUILTIN(core_future_call, "future-call", 1, 1, "([f])",
        "Starts to call f, with no arguments, on another thread. Returns a future: see `future`.")
{
    Future *future = future_new(CLS(CoreFuture), args[0], NONE);
    expect(args[0], CLS(IFn));
    future->bindings = this_thread->bindings;
    executor_execute(executor_for_blocking(), (Value)future);
    return (Value)future;
}

BUILTIN(core_promise, "promise", 0, 0, "([])",
        "Makes a promise: a place that `deliver` fills once, and whose deref waits until it has.")
{
    return (Value)future_new(CLS(Promise), NIL, NONE);
}
