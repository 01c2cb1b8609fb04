/* Thread pools: what futures, agents and Java's executors run on. */
#ifndef FRAMELET_VM_CONCURRENT_POOL_H
#define FRAMELET_VM_CONCURRENT_POOL_H

#include "vm/value.h"

#define UNLIMITED_THREADS INT32_MAX
/* A due time that has always passed. */
#define DUE_NOW 0

int processor_count(void);

/* A pool of class cls that starts threads as they are needed, and ends those that stay idle.
 * They come from the ThreadFactory, or if that is nil are named by a prefix and a number. */
Value pool_new(Class *cls, int max_threads, Value factory, Value name_prefix, int first_number);
/* Has a new pool keep its tasks in a BlockingQueue. When that is full the pool grows, from the size
 * that it was made with up to most_threads, and those extra threads end when they stay idle. */
void pool_give_queue(Value pool, Value queue, int most_threads, int64_t keep_alive_nanos);

/* Queues a Runnable to run at the monotonic time `due`. Returns false if the pool is shut down or
 * full. */
bool pool_offer(Value pool, Value runnable, int64_t due);
/* The same, but then calls the pool's handler or throws RejectedExecutionException. */
void pool_schedule(Value pool, Value runnable, int64_t due);
/* Takes a Runnable off the pool's own queue. Returns whether it was there. */
bool pool_withdraw(Value pool, Value runnable);
void pool_drop_delayed_jobs_at_shutdown(Value pool, bool drops);
/* Runs a Runnable on any Executor. */
void executor_execute(Value executor, Value runnable);

/* The executor of `send`, and that of `send-off` and `future`. */
Value executor_for_computing(void);
Value executor_for_blocking(void);

#endif
