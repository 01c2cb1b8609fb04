/* Thread pools, and the members of an executor that concern its queue and its threads.
 *
 * The process waits for a pool's jobs and not for its threads, so an idle pool never delays exit.
 */
#include "vm/concurrent/pool.h"

#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/concurrent/future.h"
#include "vm/concurrent/java_thread.h"
#include "vm/concurrent/lifecycle.h"
#include "vm/concurrent/pool_state.h"
#include "vm/concurrent/time_unit.h"
#include "vm/concurrent/wait.h"
#include "vm/exec/call.h"
#include "vm/memory/clean_stack.h"
#include "vm/memory/heap.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

#define IDLE_MILLIS 60000

INTERFACE(Executor, "java.util.concurrent.Executor", "");
INTERFACE(ExecutorService, "java.util.concurrent.ExecutorService",
          "java.util.concurrent.Executor java.lang.AutoCloseable");
INTERFACE(ThreadFactory, "java.util.concurrent.ThreadFactory", "");
CLASS(ThreadPoolExecutor, "java.util.concurrent.ThreadPoolExecutor",
      "java.util.concurrent.ExecutorService");

int processor_count(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

INTERNAL(rt_processor_count, "processor-count", 0, 0, "([])",
         "Gives the number of processors that the process may use.")
{
    return fixnum(processor_count());
}

Value pool_new(Class *cls, int max_threads, Value factory, Value name_prefix, int first_number)
{
    ThreadPool *pool = NEW_OBJECT(ThreadPool, cls);
    pool->max_threads = max_threads;
    pool->workers = set_empty();
    pool->factory = factory;
    pool->name_prefix = name_prefix;
    pool->next_number = first_number;
    return (Value)pool;
}

/* The queue */

static void enqueue(ThreadPool *pool, Job *job)
{
    Job **link =
        pool->last != NULL && pool->last->due <= job->due ? &pool->last->next : &pool->first;
    while (*link != NULL && (*link)->due <= job->due)
        link = &(*link)->next;
    job->next = *link;
    *link = job;
    if (job->next == NULL)
        pool->last = job;
    pool->queued_count++;
}

/* Removes the job after `previous`, or the first if that is NULL. */
static Job *dequeue(ThreadPool *pool, Job *previous)
{
    Job **link = previous != NULL ? &previous->next : &pool->first;
    Job *job = *link;
    *link = job->next;
    if (pool->last == job)
        pool->last = previous;
    job->next = NULL;
    pool->queued_count--;
    return job;
}

static Value queued_tasks(const ThreadPool *pool)
{
    Value tasks = vector_empty();
    for (const Job *job = pool->first; job != NULL; job = job->next)
        tasks = vector_conj(tasks, job->runnable);
    return tasks;
}

static void end_job(ThreadPool *pool, Job *job)
{
    __atomic_sub_fetch(&pool->job_count, 1, __ATOMIC_RELAXED);
    job->runnable = NIL;
    if (job->is_awaited)
        pending_work_end();
}

/* Workers */

static Value call_terminated(void *pool)
{
    return CALL_METHOD("terminated", (Value)pool);
}

/* With the mutex held. */
static void terminate_if_done(ThreadPool *pool)
{
    if (!pool->is_shut_down || coll_count(pool->workers) > 0 || pool->has_terminated)
        return;
    Value outcome;
    if (has_defined_class((Value)pool) && !try_call(CATCH_TOP, call_terminated, pool, &outcome))
        report_uncaught(outcome);
    __atomic_store_n(&pool->has_terminated, true, __ATOMIC_SEQ_CST);
    wake_all(&pool->termination_waiters);
}

void pool_retire_worker(ThreadPool *pool)
{
    pool->workers = coll_disj(pool->workers, java_thread_current());
    terminate_if_done(pool);
}

/* Waits for a job that is due. Returns NULL, and retires the worker, if none is to come. */
static Job *take_job(ThreadPool *pool)
{
    Cleanup cleanup;
    mutex_enter(&pool->mutex, &cleanup);
    int64_t idle_limit = deadline_in_millis(IDLE_MILLIS);
    while (pool->first != NULL ? pool->first->due > monotonic_nanos()
                               : !pool->is_shut_down && idle_limit > monotonic_nanos()) {
        pool->idle_count++;
        condition_wait(&pool->idlers, &pool->mutex, pool->first ? pool->first->due : idle_limit,
                       IGNORE_INTERRUPTS);
        pool->idle_count--;
    }
    Job *job = pool->first != NULL ? dequeue(pool, NULL) : NULL;
    if (job == NULL)
        pool_retire_worker(pool);
    /* An interrupt that was meant for the previous job must not hit this one. */
    interrupt_take();
    mutex_leave(&cleanup);
    return job;
}

typedef struct Task {
    ThreadPool *pool;
    Value runnable;
} Task;

static Value run_task(void *data)
{
    const Task *task = data;
    if (has_defined_class((Value)task->pool))
        return call2(UPCALL(coordination_run_with_hooks), (Value)task->pool, task->runnable);
    return call_as_interface(task->runnable, "run", NULL, 0);
}

void pool_run(ThreadPool *pool, Value runnable)
{
    Value no_bindings = this_thread->bindings, outcome;
    /* In a full heap a future may fail before it begins, and someone may be waiting for it. */
    if (!try_call(CATCH_TOP, run_task, &(Task){pool, runnable}, &outcome) &&
        !future_fail_if_pending(runnable, outcome))
        report_uncaught(outcome);
    this_thread->bindings = no_bindings;
    __atomic_add_fetch(&pool->completed_count, 1, __ATOMIC_RELAXED);
    wipe_stack_before_idling();
}

NATIVE(work_for_pool, "framelet.rt/work-for-pool", 0, 0)
{
    ThreadPool *pool = AS(ThreadPool, native_captures(args)[0]);
    for (Job *job = take_job(pool); job != NULL; job = take_job(pool)) {
        pool_run(pool, job->runnable);
        end_job(pool, job);
    }
    return NIL;
}

void pool_add_worker(ThreadPool *pool, const Builtin *code, Value first_task)
{
    Value work = native_closure_new(code, 2, (Value[]){(Value)pool, first_task});
    Value thread =
        pool->factory != NIL
            ? call_as_interface(pool->factory, "newThread", &work, 1)
            : java_thread_new(work, string_format("%S%d", pool->name_prefix, pool->next_number++));
    pool->has_daemon_threads = java_thread_is_daemon(thread);
    java_thread_start_pooled(thread);
    pool->workers = coll_conj(pool->workers, thread);
}

/* Jobs */

bool pool_offer(Value self, Value runnable, int64_t due)
{
    ThreadPool *pool = AS(ThreadPool, self);
    if (pool->given != NULL)
        return given_queue_offer(pool, runnable);
    Job *job = NEW(Job);
    Cleanup cleanup;
    mutex_enter(&pool->mutex, &cleanup);
    bool is_accepted = !pool->is_shut_down;
    if (is_accepted) {
        if (pool->idle_count <= pool->queued_count && coll_count(pool->workers) < pool->max_threads)
            pool_add_worker(pool, &work_for_pool, NIL);
        *job = (Job){.runnable = runnable, .due = due, .is_awaited = !pool->has_daemon_threads};
        if (job->is_awaited)
            pending_work_begin();
        __atomic_add_fetch(&pool->job_count, 1, __ATOMIC_RELAXED);
        enqueue(pool, job);
        /* Idlers sleep until the first job is due, so a timed job concerns them all. */
        (due == DUE_NOW ? wake_one : wake_all)(&pool->idlers);
    }
    mutex_leave(&cleanup);
    return is_accepted;
}

void pool_schedule(Value self, Value runnable, int64_t due)
{
    const ThreadPool *pool = AS(ThreadPool, self);
    if (pool_offer(self, runnable, due))
        return;
    if (pool->on_rejection == NIL)
        THROW(RejectedExecutionException, "Task rejected: the executor %s",
              __atomic_load_n(&pool->is_shut_down, __ATOMIC_SEQ_CST) ? "has been shut down"
                                                                     : "is full");
    call_as_interface(pool->on_rejection, "rejectedExecution", (Value[]){runnable, self}, 2);
}

bool pool_withdraw(Value self, Value runnable)
{
    ThreadPool *pool = AS(ThreadPool, self);
    bool is_found = false;
    mutex_lock(&pool->mutex);
    for (Job *previous = NULL, *job = pool->first; job != NULL; previous = job, job = job->next) {
        if (job->runnable == runnable) {
            end_job(pool, dequeue(pool, previous));
            wake_all(&pool->idlers);
            is_found = true;
            break;
        }
    }
    mutex_unlock(&pool->mutex);
    return is_found;
}

void executor_execute(Value executor, Value runnable)
{
    if (has_class(executor, CLS(ThreadPoolExecutor)))
        pool_schedule(executor, runnable, DUE_NOW);
    else
        CALL_METHOD("execute", (Value)expect(executor, CLS(Executor)), runnable);
}

METHOD(ThreadPoolExecutor, execute, 1, 1)
{
    pool_schedule(args[0], (Value)expect(args[1], CLS(Runnable)), DUE_NOW);
    return NIL;
}

METHOD(ThreadPoolExecutor, getPoolSize, 0, 0)
{
    return fixnum(coll_count(AS(ThreadPool, args[0])->workers));
}

METHOD(ThreadPoolExecutor, getMaximumPoolSize, 0, 0)
{
    const ThreadPool *pool = AS(ThreadPool, args[0]);
    return fixnum(pool->given != NULL ? given_queue_most_threads(pool) : pool->max_threads);
}

METHOD(ThreadPoolExecutor, getCorePoolSize, 0, 0)
{
    int size = AS(ThreadPool, args[0])->max_threads;
    return fixnum(size == UNLIMITED_THREADS ? 0 : size);
}

METHOD(ThreadPoolExecutor, getCompletedTaskCount, 0, 0)
{
    return fixnum(__atomic_load_n(&AS(ThreadPool, args[0])->completed_count, __ATOMIC_RELAXED));
}

METHOD(ThreadPoolExecutor, getTaskCount, 0, 0)
{
    const ThreadPool *pool = AS(ThreadPool, args[0]);
    return fixnum(__atomic_load_n(&pool->completed_count, __ATOMIC_RELAXED) +
                  (pool->given != NULL ? given_queue_size(pool) : 0) +
                  __atomic_load_n(&pool->job_count, __ATOMIC_RELAXED));
}

METHOD(ThreadPoolExecutor, getActiveCount, 0, 0)
{
    ThreadPool *pool = AS(ThreadPool, args[0]);
    mutex_lock(&pool->mutex);
    int64_t count =
        pool->given != NULL ? pool->job_count : coll_count(pool->workers) - pool->idle_count;
    mutex_unlock(&pool->mutex);
    return fixnum(count);
}

METHOD(ThreadPoolExecutor, setRejectedExecutionHandler, 1, 1)
{
    AS(ThreadPool, args[0])->on_rejection = args[1];
    return NIL;
}

HOST_INTERNAL(
    rt_pool_parts, "pool-parts", 1, 1, "([pool])",
    "Gives a pool's ThreadFactory and its RejectedExecutionHandler, either of which may be "
    "nil, and a vector of the tasks in its own queue.")
{
    ThreadPool *pool = expect(args[0], CLS(ThreadPoolExecutor));
    Cleanup cleanup;
    mutex_enter(&pool->mutex, &cleanup);
    Value parts = VECTOR_OF(pool->factory, pool->on_rejection, queued_tasks(pool));
    mutex_leave(&cleanup);
    return parts;
}

METHOD(ThreadPoolExecutor, setThreadFactory, 1, 1)
{
    AS(ThreadPool, args[0])->factory = args[1];
    return NIL;
}

/* Shutting down */

/* Refuses further jobs. Returns a vector of the Runnables that are queued. */
static Value shut_down(ThreadPool *pool, bool stops_now)
{
    Cleanup cleanup;
    mutex_enter(&pool->mutex, &cleanup);
    pool->is_shut_down = true;
    Value queued =
        pool->given != NULL ? given_queue_shut_down(pool, stops_now) : queued_tasks(pool);
    if (stops_now) {
        while (pool->first != NULL)
            end_job(pool, dequeue(pool, NULL));
        FOR_SEQ (cell, pool->workers)
            java_thread_interrupt(seq_first(cell));
    }
    wake_all(&pool->idlers);
    terminate_if_done(pool);
    mutex_leave(&cleanup);
    return queued;
}

static bool is_terminated(void *data)
{
    return __atomic_load_n(&((ThreadPool *)data)->has_terminated, __ATOMIC_SEQ_CST);
}

static bool await_termination(ThreadPool *pool, int64_t deadline)
{
    return wait_until(&pool->termination_waiters, is_terminated, pool, deadline, HEED_INTERRUPTS);
}

void pool_drop_delayed_jobs_at_shutdown(Value pool, bool drops)
{
    AS(ThreadPool, pool)->drops_delayed_jobs = drops;
}

/* A proxy overrides this. */
METHOD(ThreadPoolExecutor, terminated, 0, 0)
{
    return NIL;
}

METHOD(ThreadPoolExecutor, shutdown, 0, 0)
{
    FOR_SEQ (cell, shut_down(AS(ThreadPool, args[0]), false)) {
        Value task = seq_first(cell);
        future_cancel_if_periodic(task);
        if (AS(ThreadPool, args[0])->drops_delayed_jobs &&
            has_class(task, CLS(ScheduledFutureTask)) && AS(Future, task)->due > monotonic_nanos())
            future_cancel(AS(Future, task), false);
    }
    return NIL;
}

METHOD(ThreadPoolExecutor, shutdownNow, 0, 0)
{
    return shut_down(AS(ThreadPool, args[0]), true);
}

METHOD(ThreadPoolExecutor, isShutdown, 0, 0)
{
    return boolean(__atomic_load_n(&AS(ThreadPool, args[0])->is_shut_down, __ATOMIC_SEQ_CST));
}

METHOD(ThreadPoolExecutor, isTerminated, 0, 0)
{
    return boolean(is_terminated(AS(ThreadPool, args[0])));
}

METHOD(ThreadPoolExecutor, awaitTermination, 2, 2)
{
    return boolean(await_termination(AS(ThreadPool, args[0]), deadline_from_args(args, argc, 1)));
}

METHOD(ThreadPoolExecutor, close, 0, 0)
{
    CALL_METHOD("shutdown", args[0]);
    await_termination(AS(ThreadPool, args[0]), NO_DEADLINE);
    return NIL;
}

/* The two executors of clojure.core */

static Value computing_executor, blocking_executor;

static Value shared_executor(Value *slot, int max_threads, const char *name_prefix)
{
    Value known = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    if (known != NIL)
        return known;
    Value pool = pool_new(CLS(ThreadPoolExecutor), max_threads, NIL, string_from_c(name_prefix), 0);
    bool is_first =
        __atomic_compare_exchange_n(slot, &known, pool, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return is_first ? pool : known;
}

Value executor_for_computing(void)
{
    Value known = __atomic_load_n(&computing_executor, __ATOMIC_ACQUIRE);
    return known != NIL ? known
                        : shared_executor(&computing_executor, processor_count() + 2,
                                          "clojure-agent-send-pool-");
}

Value executor_for_blocking(void)
{
    return shared_executor(&blocking_executor, UNLIMITED_THREADS, "clojure-agent-send-off-pool-");
}

static Value replace_executor(Value *slot, Value executor)
{
    __atomic_store_n(slot, (Value)expect(executor, CLS(ExecutorService)), __ATOMIC_RELEASE);
    return executor;
}

BUILTIN(core_set_send_executor, "set-agent-send-executor!", 1, 1, "([executor])",
        "Sets the ExecutorService that `send` uses.")
{
    return replace_executor(&computing_executor, args[0]);
}

BUILTIN(core_set_send_off_executor, "set-agent-send-off-executor!", 1, 1, "([executor])",
        "Sets the ExecutorService that `send-off` and `future` use.")
{
    return replace_executor(&blocking_executor, args[0]);
}

BUILTIN(core_shutdown_agents, "shutdown-agents", 0, 0, "([])",
        "Has the threads of agents and futures take no more work. What they have begun runs on. "
        "A script need not call it: idle threads do not delay its exit.")
{
    CALL_METHOD("shutdown", executor_for_computing());
    CALL_METHOD("shutdown", executor_for_blocking());
    return NIL;
}
