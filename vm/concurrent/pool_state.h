/* The inside of a thread pool, which pool.c and given_queue.c share.
 *
 * A pool has either a queue of its own, which is a list of Jobs, or one that the program gave it.
 */
#ifndef FRAMELET_VM_CONCURRENT_POOL_STATE_H
#define FRAMELET_VM_CONCURRENT_POOL_STATE_H

#include "vm/concurrent/pool.h"
#include "vm/concurrent/wait.h"
#include "vm/object/builtin.h"

typedef struct Job {
    Value runnable;
    int64_t due;
    bool is_awaited; /* it counts as pending work */
    struct Job *next;
} Job;

/* The mutex guards all that changes. */
typedef struct ThreadPool {
    Object header;
    Mutex mutex;
    WaitList idlers, termination_waiters;
    Job *first, *last; /* in order of due time */
    int queued_count, idle_count, max_threads;
    int job_count;            /* those running, and those in its own queue */
    struct GivenQueue *given; /* or NULL */
    Value on_rejection;       /* a RejectedExecutionHandler, or nil to throw */
    Value workers;            /* a set of Threads */
    Value factory, name_prefix;
    int next_number;
    int64_t completed_count;
    bool has_daemon_threads;
    bool is_shut_down, has_terminated;
    bool drops_delayed_jobs; /* when it is shut down */
} ThreadPool;

/* pool.c. The first two need the mutex. */

/* Starts a thread that calls a NATIVE, whose captures are the pool and first_task. */
void pool_add_worker(ThreadPool *pool, const Builtin *work, Value first_task);
void pool_retire_worker(ThreadPool *pool);
/* Runs a Runnable, and reports what it throws. */
void pool_run(ThreadPool *pool, Value runnable);

/* given_queue.c */

bool given_queue_offer(ThreadPool *pool, Value runnable);
/* With the mutex held, once the pool takes no more. Gives a vector of what will now not run. */
Value given_queue_shut_down(ThreadPool *pool, bool stops_now);
int64_t given_queue_size(const ThreadPool *pool);
int given_queue_most_threads(const ThreadPool *pool);

#endif
