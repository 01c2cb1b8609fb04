/* java.util.concurrent.Executors, and the methods of an executor that give futures. */
#include "vm/collections/vector.h"
#include "vm/concurrent/future.h"
#include "vm/concurrent/pool.h"
#include "vm/concurrent/time_unit.h"
#include "vm/numbers/number.h"
#include "vm/object/member.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

INTERFACE(ScheduledExecutorService, "java.util.concurrent.ScheduledExecutorService",
          "java.util.concurrent.ExecutorService");
INTERFACE(ScheduledFuture, "java.util.concurrent.ScheduledFuture", "java.util.concurrent.Future");
INTERFACE(RejectedExecutionHandler, "java.util.concurrent.RejectedExecutionHandler", "");
CLASS(Executors, "java.util.concurrent.Executors", "");
CLASS(ScheduledThreadPoolExecutor, "java.util.concurrent.ScheduledThreadPoolExecutor",
      "java.util.concurrent.ThreadPoolExecutor java.util.concurrent.ScheduledExecutorService");

/* Making executors */

/* A ThreadFactory may be args[factory_index]. */
static Value executor_new(Class *cls, int max_threads, const Value *args, int argc,
                          int factory_index)
{
    static int count;
    if (max_threads <= 0)
        THROW(IllegalArgumentException, "A pool needs at least one thread, not %d", max_threads);
    Value prefix =
        string_format("pool-%d-thread-", __atomic_add_fetch(&count, 1, __ATOMIC_RELAXED));
    return pool_new(cls, max_threads, argc > factory_index ? args[factory_index] : NIL, prefix, 1);
}

STATIC_METHOD(Executors, newFixedThreadPool, 1, 2)
{
    Value pool = executor_new(CLS(ThreadPoolExecutor), as_int(args[0]), args, argc, 1);
    pool_give_queue(pool, construct(CLS(LinkedBlockingQueue), NULL, 0), as_int(args[0]), 0);
    return pool;
}

STATIC_METHOD(Executors, newSingleThreadExecutor, 0, 1)
{
    return executor_new(CLS(ThreadPoolExecutor), 1, args, argc, 0);
}

STATIC_METHOD(Executors, newCachedThreadPool, 0, 1)
{
    return executor_new(CLS(ThreadPoolExecutor), UNLIMITED_THREADS, args, argc, 0);
}

STATIC_METHOD(Executors, newVirtualThreadPerTaskExecutor, 0, 0)
{
    return executor_new(CLS(ThreadPoolExecutor), UNLIMITED_THREADS, args, argc, 0);
}

STATIC_METHOD(Executors, newWorkStealingPool, 0, 1)
{
    return executor_new(CLS(ThreadPoolExecutor), argc > 0 ? as_int(args[0]) : processor_count(),
                        args, argc, 1);
}

STATIC_METHOD(Executors, newScheduledThreadPool, 1, 2)
{
    int32_t size = as_int(args[0]);
    return executor_new(CLS(ScheduledThreadPoolExecutor), size == 0 ? 1 : size, args, argc, 1);
}

/* Gives the pool the handler that is the last of a constructor's arguments, if there is one. */
static Value with_handler(Value pool, const Value *args, int argc, bool has_handler)
{
    if (has_handler)
        CALL_METHOD("setRejectedExecutionHandler", pool, args[argc - 1]);
    return pool;
}

/* (core), then perhaps a ThreadFactory, and a handler */
CONSTRUCTOR(ScheduledThreadPoolExecutor, 1, 3)
{
    bool has_handler = argc == 3 || is_instance(args[argc - 1], CLS(RejectedExecutionHandler));
    return with_handler(static_Executors_newScheduledThreadPool_code(args, argc - has_handler),
                        args, argc, has_handler);
}

/* (core most keep-alive unit queue), then perhaps a ThreadFactory, and a handler */
CONSTRUCTOR(ThreadPoolExecutor, 5, 7)
{
    bool has_handler = argc == 7 || is_instance(args[argc - 1], CLS(RejectedExecutionHandler));
    Value pool =
        executor_new(CLS(ThreadPoolExecutor), as_int(args[1]), args, argc - has_handler, 5);
    pool_give_queue(pool, (Value)expect(args[4], CLS(BlockingQueue)), as_int(args[1]),
                    time_in_nanos(args[2], args[3]));
    CALL_METHOD("setCorePoolSize", pool, args[0]);
    return with_handler(pool, args, argc, has_handler);
}

STATIC_METHOD(Executors, newSingleThreadScheduledExecutor, 0, 1)
{
    return executor_new(CLS(ScheduledThreadPoolExecutor), 1, args, argc, 0);
}

/* Submitting */

/* A function is both a Callable and a Runnable, and counts as the first. */
static Future *future_for(Class *cls, Value work)
{
    if (is_instance(work, CLS(Callable)))
        return future_new(cls, work, NONE);
    return future_new(cls, (Value)expect(work, CLS(Runnable)), NIL);
}

static Value submit(Value pool, Future *future)
{
    executor_execute(pool, (Value)future);
    return (Value)future;
}

static Value submit_all(Value pool, Value tasks)
{
    Value futures = vector_empty();
    FOR_SEQ (cell, tasks)
        futures = vector_conj(futures, submit(pool, future_for(CLS(FutureTask), seq_first(cell))));
    return futures;
}

METHOD(ThreadPoolExecutor, submit, 1, 2)
{
    if (argc == 2)
        return submit(args[0], future_for(CLS(FutureTask), args[1]));
    return submit(args[0],
                  future_new(CLS(FutureTask), (Value)expect(args[1], CLS(Runnable)), args[2]));
}

METHOD(ThreadPoolExecutor, invokeAll, 1, 3)
{
    int64_t deadline = deadline_from_args(args, argc, 2);
    Value futures = submit_all(args[0], args[1]);
    FOR_SEQ (cell, futures)
        if (!future_await(AS(Future, seq_first(cell)), deadline))
            future_cancel(AS(Future, seq_first(cell)), true);
    return futures;
}

/* Scheduling */

static Value schedule(Value pool, Future *future, Value delay, Value unit)
{
    future->scheduler = pool;
    future->due = deadline_in_nanos(time_in_nanos(delay, unit));
    pool_schedule(pool, (Value)future, future->due);
    return (Value)future;
}

/* args holds the pool, the work, the first delay, the period and their unit. */
static Value schedule_periodic(const Value *args, bool has_fixed_rate)
{
    Future *future =
        future_new(CLS(ScheduledFutureTask), (Value)expect(args[1], CLS(Runnable)), NIL);
    future->period = time_in_nanos(args[3], args[4]);
    future->has_fixed_rate = has_fixed_rate;
    if (future->period <= 0)
        THROW(IllegalArgumentException, "A period must be positive, not %S", args[3]);
    return schedule(args[0], future, args[2], args[4]);
}

METHOD(ScheduledThreadPoolExecutor, schedule, 3, 3)
{
    return schedule(args[0], future_for(CLS(ScheduledFutureTask), args[1]), args[2], args[3]);
}

METHOD(ScheduledThreadPoolExecutor, scheduleAtFixedRate, 4, 4)
{
    return schedule_periodic(args, true);
}

METHOD(ScheduledThreadPoolExecutor, scheduleWithFixedDelay, 4, 4)
{
    return schedule_periodic(args, false);
}

/* A task that is cancelled always leaves the queue at once. */
METHOD(ScheduledThreadPoolExecutor, setRemoveOnCancelPolicy, 1, 1)
{
    return NIL;
}

METHOD(ScheduledThreadPoolExecutor, setExecuteExistingDelayedTasksAfterShutdownPolicy, 1, 1)
{
    pool_drop_delayed_jobs_at_shutdown(args[0], !is_truthy(args[1]));
    return NIL;
}

METHOD(ScheduledThreadPoolExecutor, setContinueExistingPeriodicTasksAfterShutdownPolicy, 1, 1)
{
    if (is_truthy(args[1]))
        THROW(UnsupportedOperationException,
              "Periodic tasks always end when their pool is shut down");
    return NIL;
}
