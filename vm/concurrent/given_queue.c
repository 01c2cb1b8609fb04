/* The pools whose tasks wait in a BlockingQueue that the program can see and change.
 *
 * A task goes to a new thread while there are fewer than the core size, which is max_threads; else
 * to the queue; and if that refuses it, to a new thread while there are fewer than most_threads.
 *
 * The process waits for each task that the pool accepts. The program may take one out of the queue
 * without the pool's knowledge, so a pool that has been wholly idle for a while stops waiting. */
#include "vm/concurrent/pool_state.h"

#include "vm/base/clock.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/concurrent/java_thread.h"
#include "vm/concurrent/lifecycle.h"
#include "vm/concurrent/time_unit.h"
#include "vm/exec/call.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"

#define PATIENCE_NANOS NANOS_PER_SECOND

/* Each use has a site of its own, which remembers the method. */
#define QUEUE_METHOD(name) ONCE(member_site_new(MEMBER_METHOD, NULL, name))

/* The pool's mutex guards all that changes. */
typedef struct GivenQueue {
    Value queue;
    int most_threads, largest_size;
    int64_t keep_alive_nanos;
    bool ends_core_threads;
    bool is_stopped;
    Value waiting;         /* a set of the Threads that are inside the queue's poll */
    int64_t awaited_count; /* the tasks that count as pending work */
    int64_t last_accepted; /* a monotonic time */
} GivenQueue;

void pool_give_queue(Value pool, Value queue, int most_threads, int64_t keep_alive_nanos)
{
    if (keep_alive_nanos < 0)
        THROW(IllegalArgumentException, "A keep-alive time cannot be negative");
    GivenQueue *given = NEW(GivenQueue);
    given->queue = queue;
    given->most_threads = most_threads;
    given->keep_alive_nanos = keep_alive_nanos;
    given->waiting = set_empty();
    AS(ThreadPool, pool)->given = given;
}

int64_t given_queue_size(const ThreadPool *pool)
{
    return as_long(call1(QUEUE_METHOD("size"), pool->given->queue));
}

int given_queue_most_threads(const ThreadPool *pool)
{
    return pool->given->most_threads;
}

static void stop_awaiting(GivenQueue *given, int64_t count)
{
    for (; count > 0 && given->awaited_count > 0; count--) {
        given->awaited_count--;
        pending_work_end();
    }
}

/* Has the idle workers look at the pool's settings again. */
static void rouse_workers(const GivenQueue *given)
{
    FOR_SEQ (cell, given->waiting)
        java_thread_interrupt(seq_first(cell));
}

/* Workers */

typedef struct Poll {
    Value queue;
    int64_t millis;
} Poll;

static Value poll_queue(void *data)
{
    const Poll *poll = data;
    return call3(QUEUE_METHOD("poll"), poll->queue, long_new(poll->millis), time_unit_millis());
}

/* Lets go of the mutex while it waits. Gives nil if no task came, or if it was roused. */
static Value await_task(ThreadPool *pool, int64_t nanos)
{
    GivenQueue *given = pool->given;
    given->waiting = coll_conj(given->waiting, java_thread_current());
    mutex_unlock(&pool->mutex);
    Poll poll = {given->queue, nanos / NANOS_PER_MILLI + 1};
    Value outcome;
    bool has_returned = try_call(CATCH_HANDLE, poll_queue, &poll, &outcome);
    mutex_lock(&pool->mutex);
    given->waiting = coll_disj(given->waiting, java_thread_current());
    if (!has_returned && !is_instance(outcome, CLS(InterruptedException)))
        rethrow(outcome);
    return has_returned ? outcome : NIL;
}

static bool may_time_out(const ThreadPool *pool)
{
    return pool->given->ends_core_threads || coll_count(pool->workers) > pool->max_threads;
}

static bool is_worker_needed(const ThreadPool *pool, int64_t idle_nanos)
{
    const GivenQueue *given = pool->given;
    if (given->is_stopped || coll_count(pool->workers) > given->most_threads)
        return false;
    bool may_end =
        pool->is_shut_down || (may_time_out(pool) && idle_nanos > given->keep_alive_nanos);
    return !may_end || given_queue_size(pool) > 0;
}

/* With the mutex held. Gives nil if the worker is to end. */
static Value next_task(ThreadPool *pool)
{
    GivenQueue *given = pool->given;
    int64_t start = monotonic_nanos();
    for (int64_t idle = 0; is_worker_needed(pool, idle); idle = monotonic_nanos() - start) {
        int64_t nanos = may_time_out(pool) ? given->keep_alive_nanos - idle : INT64_MAX;
        if ((given->awaited_count > 0 || pool->is_shut_down) && nanos > PATIENCE_NANOS)
            nanos = PATIENCE_NANOS;
        Value task = await_task(pool, nanos > 0 ? nanos : 0);
        if (task != NIL)
            return task;
        if (pool->job_count == 0 && monotonic_nanos() - given->last_accepted > PATIENCE_NANOS &&
            given_queue_size(pool) == 0)
            stop_awaiting(given, INT64_MAX);
    }
    return NIL;
}

static void retire(void *data)
{
    ThreadPool *pool = data;
    if (coll_count(pool->workers) == 1)
        stop_awaiting(pool->given, INT64_MAX);
    pool_retire_worker(pool);
    if (pool->is_shut_down)
        rouse_workers(pool->given);
    mutex_unlock(&pool->mutex);
}

/* The pool's job_count includes a first task already. */
NATIVE(work_from_queue, "framelet.rt/work-from-queue", 0, 0)
{
    ThreadPool *pool = AS(ThreadPool, native_captures(args)[0]);
    Value task = take_value(&native_captures(args)[1]);
    Cleanup cleanup;
    mutex_lock(&pool->mutex);
    cleanup_push(&cleanup, retire, pool);
    do {
        if (task != NIL) {
            /* An interrupt that roused this worker, or was for its last task, must not hit this. */
            if (!pool->given->is_stopped)
                interrupt_take();
            mutex_unlock(&pool->mutex);
            pool_run(pool, take_value(&task));
            mutex_lock(&pool->mutex);
            pool->job_count--;
            stop_awaiting(pool->given, 1);
        }
        task = next_task(pool);
        pool->job_count += task != NIL;
    } while (task != NIL);
    cleanup_finish(&cleanup);
    return NIL;
}

/* With the mutex held. Returns false if the pool has `limit` threads already. */
static bool add_worker_below(ThreadPool *pool, int limit, Value first_task)
{
    int size = (int)coll_count(pool->workers);
    if (size >= limit)
        return false;
    pool_add_worker(pool, &work_from_queue, first_task);
    pool->job_count += first_task != NIL;
    if (size >= pool->given->largest_size)
        pool->given->largest_size = size + 1;
    return true;
}

/* Tasks */

static bool enqueue(ThreadPool *pool, Value runnable)
{
    if (!is_truthy(call2(QUEUE_METHOD("offer"), pool->given->queue, runnable)))
        return false;
    add_worker_below(pool, 1, NIL);
    return true;
}

bool given_queue_offer(ThreadPool *pool, Value runnable)
{
    GivenQueue *given = pool->given;
    Cleanup cleanup;
    mutex_enter(&pool->mutex, &cleanup);
    bool is_accepted =
        !pool->is_shut_down &&
        (add_worker_below(pool, pool->max_threads, runnable) || enqueue(pool, runnable) ||
         add_worker_below(pool, given->most_threads, runnable));
    if (is_accepted && !pool->has_daemon_threads) {
        pending_work_begin();
        given->awaited_count++;
        given->last_accepted = monotonic_nanos();
    }
    mutex_leave(&cleanup);
    return is_accepted;
}

Value given_queue_shut_down(ThreadPool *pool, bool stops_now)
{
    Value dropped = vector_empty();
    pool->given->is_stopped |= stops_now;
    for (Value task; stops_now && (task = CALL_METHOD("poll", pool->given->queue)) != NIL;)
        dropped = vector_conj(dropped, task);
    rouse_workers(pool->given);
    return dropped;
}

/* Members. Most are only for such a pool. */

static GivenQueue *given_of(Value pool)
{
    GivenQueue *given = AS(ThreadPool, pool)->given;
    if (given == NULL)
        THROW(
            UnsupportedOperationException,
            "The limits of a cached or scheduled pool are fixed. Make a ThreadPoolExecutor, or use "
            "Executors/newFixedThreadPool");
    return given;
}

METHOD(ThreadPoolExecutor, getQueue, 0, 0)
{
    const GivenQueue *given = AS(ThreadPool, args[0])->given;
    return given != NULL ? given->queue : call1(UPCALL(coordination_own_queue), args[0]);
}

METHOD(ThreadPoolExecutor, remove, 1, 1)
{
    if (AS(ThreadPool, args[0])->given == NULL)
        return boolean(pool_withdraw(args[0], args[1]));
    return CALL_METHOD("remove", given_of(args[0])->queue, args[1]);
}

METHOD(ThreadPoolExecutor, purge, 0, 0)
{
    Value queue = CALL_METHOD("getQueue", args[0]);
    FOR_SEQ (cell, vector_from(queue)) {
        Value task = seq_first(cell);
        if (is_instance(task, CLS(Future)) && is_truthy(CALL_METHOD("isCancelled", task)))
            CALL_METHOD("remove", queue, task);
    }
    return NIL;
}

METHOD(ThreadPoolExecutor, getLargestPoolSize, 0, 0)
{
    return fixnum(given_of(args[0])->largest_size);
}

METHOD(ThreadPoolExecutor, getKeepAliveTime, 1, 1)
{
    return long_new(given_of(args[0])->keep_alive_nanos / time_in_nanos(fixnum(1), args[1]));
}

METHOD(ThreadPoolExecutor, allowsCoreThreadTimeOut, 0, 0)
{
    return boolean(given_of(args[0])->ends_core_threads);
}

/* Starts up to `wanted` core threads, and gives how many it did. */
static int start_core_threads(Value self, int64_t wanted)
{
    ThreadPool *pool = AS(ThreadPool, self);
    const GivenQueue *given = given_of(self);
    Cleanup cleanup;
    mutex_enter(&pool->mutex, &cleanup);
    int count = 0;
    while (count < wanted && !pool->is_shut_down && add_worker_below(pool, pool->max_threads, NIL))
        count++;
    rouse_workers(given);
    mutex_leave(&cleanup);
    return count;
}

/* After a change of the settings. */
static Value adjust_workers(Value pool)
{
    start_core_threads(pool, given_queue_size(AS(ThreadPool, pool)));
    return NIL;
}

METHOD(ThreadPoolExecutor, prestartCoreThread, 0, 0)
{
    return boolean(start_core_threads(args[0], 1) == 1);
}

METHOD(ThreadPoolExecutor, prestartAllCoreThreads, 0, 0)
{
    return fixnum(start_core_threads(args[0], INT32_MAX));
}

static void check_sizes(int core, int most)
{
    if (core < 0 || most <= 0 || core > most)
        THROW(IllegalArgumentException, "A pool cannot have %d core threads, and %d at most", core,
              most);
}

METHOD(ThreadPoolExecutor, setCorePoolSize, 1, 1)
{
    ThreadPool *pool = AS(ThreadPool, args[0]);
    int core = as_int(args[1]);
    if (pool->given == NULL && pool->max_threads != UNLIMITED_THREADS) {
        check_sizes(core, UNLIMITED_THREADS);
        pool->max_threads = core > 0 ? core : 1;
        return NIL;
    }
    check_sizes(core, given_of(args[0])->most_threads);
    pool->max_threads = core;
    return coll_count(pool->workers) > 0 ? adjust_workers(args[0]) : NIL;
}

METHOD(ThreadPoolExecutor, setMaximumPoolSize, 1, 1)
{
    check_sizes(AS(ThreadPool, args[0])->max_threads, as_int(args[1]));
    given_of(args[0])->most_threads = as_int(args[1]);
    return adjust_workers(args[0]);
}

static Value set_idle_rule(Value pool, int64_t keep_alive_nanos, bool ends_core_threads)
{
    if (keep_alive_nanos < 0 || (keep_alive_nanos == 0 && ends_core_threads))
        THROW(IllegalArgumentException, "Core threads must have nonzero keep alive times");
    given_of(pool)->keep_alive_nanos = keep_alive_nanos;
    given_of(pool)->ends_core_threads = ends_core_threads;
    return adjust_workers(pool);
}

/* Any other pool ends all of its idle threads anyway. */
METHOD(ThreadPoolExecutor, allowCoreThreadTimeOut, 1, 1)
{
    const GivenQueue *given = AS(ThreadPool, args[0])->given;
    return given == NULL ? NIL
                         : set_idle_rule(args[0], given->keep_alive_nanos, is_truthy(args[1]));
}

METHOD(ThreadPoolExecutor, setKeepAliveTime, 2, 2)
{
    return set_idle_rule(args[0], time_in_nanos(args[1], args[2]),
                         given_of(args[0])->ends_core_threads);
}

/* A proxy overrides these two. */
METHOD(ThreadPoolExecutor, beforeExecute, 2, 2)
{
    return NIL;
}

METHOD(ThreadPoolExecutor, afterExecute, 2, 2)
{
    return NIL;
}
