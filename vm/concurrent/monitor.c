/* Monitors: `locking`, and Object's wait and notify.
 *
 * Objects have no room for a lock. A table holds a monitor for each object that some thread has
 * locked or is waiting to lock, and only for that long. */
#include "vm/concurrent/monitor.h"

#include "vm/concurrent/wait.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/object/foreign.h"

#define BUCKET_COUNT 127

typedef struct Monitor {
    Value object;
    int64_t uses; /* entries that have begun and not ended; guarded by the bucket's lock */
    Mutex mutex;
    WaitList sleepers;
    struct Monitor *next;
} Monitor;

typedef struct Bucket {
    SpinLock lock;
    Monitor *monitors;
    Monitor *spare; /* saves an allocation for each entry */
} Bucket;

static Bucket buckets[BUCKET_COUNT];

static Bucket *bucket_of(Value object)
{
    return &buckets[object % BUCKET_COUNT];
}

/* The link to the object's monitor, or the one that ends the bucket. */
static Monitor **find_link(Bucket *bucket, Value object)
{
    Monitor **link = &bucket->monitors;
    while (*link != NULL && (*link)->object != object)
        link = &(*link)->next;
    return link;
}

static Monitor *begin_use(Value object)
{
    Bucket *bucket = bucket_of(object);
    for (Monitor *fresh = NULL;; fresh = NEW(Monitor)) {
        spin_lock(&bucket->lock);
        Monitor **link = find_link(bucket, object);
        if (*link == NULL) {
            *link = fresh ? fresh : bucket->spare;
            bucket->spare = NULL;
        }
        Monitor *monitor = *link;
        if (monitor != NULL) {
            monitor->object = object;
            monitor->uses++;
        }
        spin_unlock(&bucket->lock);
        if (monitor != NULL)
            return monitor;
    }
}

static void end_use(void *data)
{
    Monitor *monitor = data;
    Bucket *bucket = bucket_of(monitor->object);
    spin_lock(&bucket->lock);
    if (--monitor->uses == 0) {
        *find_link(bucket, monitor->object) = monitor->next;
        *monitor = (Monitor){0};
        bucket->spare = monitor;
    }
    spin_unlock(&bucket->lock);
}

static void give_up_entry(void *monitor)
{
    __atomic_store_n(&this_thread->is_blocked, false, __ATOMIC_RELAXED);
    end_use(monitor);
}

static Monitor *lock_object(Value object)
{
    if (object == NIL)
        THROW(NullPointerException, "Cannot lock nil");
    Monitor *monitor = begin_use(object);
    Cleanup cleanup;
    cleanup_push(&cleanup, give_up_entry, monitor);
    __atomic_store_n(&this_thread->is_blocked, true, __ATOMIC_RELAXED);
    mutex_lock(&monitor->mutex);
    __atomic_store_n(&this_thread->is_blocked, false, __ATOMIC_RELAXED);
    cleanup_pop(&cleanup);
    return monitor;
}

static void unlock_monitor(void *data)
{
    Monitor *monitor = data;
    mutex_unlock(&monitor->mutex);
    end_use(monitor);
}

/* The object's monitor if this thread holds it, else NULL. */
static Monitor *held_monitor(Value object)
{
    Bucket *bucket = bucket_of(object);
    spin_lock(&bucket->lock);
    Monitor *monitor = *find_link(bucket, object);
    if (monitor != NULL && !mutex_is_mine(&monitor->mutex))
        monitor = NULL;
    spin_unlock(&bucket->lock);
    return monitor;
}

void monitor_enter(Value object, Cleanup *cleanup)
{
    cleanup_push(cleanup, unlock_monitor, lock_object(object));
}

void monitor_leave(const Cleanup *cleanup)
{
    cleanup_pop(cleanup);
    unlock_monitor(cleanup->data);
}

INTERNAL(rt_monitor_enter, "monitor-enter", 1, 1, "([x])", "Takes the lock of x.")
{
    if (is_foreign(args[0]))
        foreign_runtime->monitor_enter(args[0]);
    else
        lock_object(args[0]);
    return NIL;
}

INTERNAL(rt_monitor_exit, "monitor-exit", 1, 1, "([x])",
         "Lets go of the lock of x, if this thread holds it.")
{
    Monitor *monitor = held_monitor(args[0]);
    if (monitor != NULL)
        unlock_monitor(monitor);
    else if (is_foreign(args[0]))
        foreign_runtime->monitor_exit(args[0]);
    return NIL;
}

static Monitor *expect_held(Value object)
{
    Monitor *monitor = held_monitor(object);
    if (monitor == NULL)
        THROW(IllegalMonitorStateException, "current thread is not owner");
    return monitor;
}

METHOD(Object, wait, 0, 2)
{
    int64_t millis = argc > 1 ? as_long(args[1]) : 0;
    if (millis < 0)
        THROW(IllegalArgumentException, "timeout value is negative");
    if (argc > 2 && as_long(args[2]) > 0 && millis < INT64_MAX)
        millis++;
    Monitor *monitor = expect_held(args[0]);
    int64_t deadline = millis == 0 ? NO_DEADLINE : deadline_in_millis(millis);
    condition_wait(&monitor->sleepers, &monitor->mutex, deadline, HEED_INTERRUPTS);
    return NIL;
}

METHOD(Object, notify, 0, 0)
{
    wake_one(&expect_held(args[0])->sleepers);
    return NIL;
}

METHOD(Object, notifyAll, 0, 0)
{
    wake_all(&expect_held(args[0])->sleepers);
    return NIL;
}

STATIC_METHOD(Thread, holdsLock, 1, 1)
{
    if (is_foreign(args[0]))
        return call_in_jdk(CLS(Thread), "holdsLock", args, argc);
    return boolean(held_monitor(args[0]) != NULL);
}
