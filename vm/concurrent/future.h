/* Futures: an outcome that is settled once, and that any thread can wait for. */
#ifndef FRAMELET_VM_CONCURRENT_FUTURE_H
#define FRAMELET_VM_CONCURRENT_FUTURE_H

#include "vm/concurrent/wait.h"

typedef enum Outcome { OUTCOME_PENDING, OUTCOME_VALUE, OUTCOME_FAILED, OUTCOME_CANCELLED } Outcome;

/* The layout of a FutureTask, the start of a CompletableFuture, and that of what `future` and
 * `promise` make. */
typedef struct Future {
    Object header;
    struct Future *state; /* itself, unless it was made by with-meta */
    Value meta;

    SpinLock lock; /* guards outcome, result and runner */
    Outcome outcome;
    Value result; /* the value or the exception */
    Value runner; /* the Thread that is doing the work, or nil */
    WaitList waiters;
    /* Who would get its error from the thread that is waiting for it: true for a `catch`, false for
     * nobody, or the future which that thread is running. nil while no thread waits. */
    Value heir;
    bool has_told_error; /* someone has asked for its result, and been thrown that */

    Value work;         /* a Callable or a Runnable */
    Value fixed_result; /* what a Runnable's future gives; NONE for a Callable */
    Value bindings;     /* to do the work with; NONE leaves the thread's own */

    Value scheduler; /* the pool that it waits in until it is due, or nil */
    int64_t due;
    int64_t period;      /* 0 if it runs once */
    bool has_fixed_rate; /* the period runs from start to start, not from end to start */
} Future;

Future *future_new(Class *cls, Value work, Value fixed_result);
Outcome future_outcome(const Future *future);
/* Returns false if it was settled already. */
bool future_settle(Future *future, Outcome outcome, Value result);
/* Returns false at the deadline. */
bool future_await(Future *future, int64_t deadline);
/* The future whose work the exception, thrown here, would end; or NULL. */
Future *future_taking(Value exception);
/* If there is one: whether it would go uncaught by the thread that asks for the result. Waits a
 * moment for one to ask. If none does, it is true of a task that was given to a pool,
 * whose result is often never asked for, and false of what `future` makes. */
bool future_would_lose(Value exception);
bool future_cancel(Future *future, bool interrupts);
/* v is any Runnable. */
void future_cancel_if_periodic(Value v);
/* If the Runnable v is a future that is still pending, fails it and returns true. */
bool future_fail_if_pending(Value v, Value exception);

#endif
