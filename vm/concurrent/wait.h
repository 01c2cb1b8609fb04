/* Waiting for other threads: spin locks, wait lists, reentrant mutexes and conditions.
 *
 * Each of these is ready for use when zeroed and needs no clean-up, so it can be a field of any
 * heap object. Every wait sleeps in thread_park, and so may throw: Ctrl-C ends it. */
#ifndef FRAMELET_VM_CONCURRENT_WAIT_H
#define FRAMELET_VM_CONCURRENT_WAIT_H

#include <sched.h>

#include "vm/base/clock.h"
#include "vm/exec/error.h"

/* Guards a few instructions that neither allocate nor throw. */
typedef struct SpinLock {
    bool is_held;
} SpinLock;

static inline void spin_lock(SpinLock *lock)
{
    while (__atomic_test_and_set(&lock->is_held, __ATOMIC_ACQUIRE))
        sched_yield();
}

static inline void spin_unlock(SpinLock *lock)
{
    __atomic_clear(&lock->is_held, __ATOMIC_RELEASE);
}

/* The threads that wait for something, oldest first. */
typedef struct WaitList {
    SpinLock lock;
    struct Waiter *first, *last;
} WaitList;

/* Whether Thread.interrupt ends a wait, with an InterruptedException. */
typedef enum Interrupts { IGNORE_INTERRUPTS, HEED_INTERRUPTS } Interrupts;

/* Calls attempt(data) until it succeeds, sleeping on the list in between. Returns false at the
 * deadline. Whoever may have made the attempt succeed must wake the list afterwards. */
bool wait_until(WaitList *list, bool (*attempt)(void *data), void *data, int64_t deadline,
                Interrupts interrupts);
void wake_one(WaitList *list);
void wake_all(WaitList *list);

/* The deadline that lies this far ahead. */
int64_t deadline_in_nanos(int64_t nanos);
int64_t deadline_in_millis(int64_t millis);

typedef struct Mutex {
    Thread *owner;
    int depth;
    WaitList waiters;
} Mutex;

void mutex_lock(Mutex *mutex);
bool mutex_lock_until(Mutex *mutex, int64_t deadline, Interrupts interrupts);
bool mutex_is_mine(const Mutex *mutex);
/* Does nothing if this thread is not the owner, as after Ctrl-C in condition_wait. */
void mutex_unlock(Mutex *mutex);

/* Locks the mutex so that a throw unlocks it. */
void mutex_enter(Mutex *mutex, Cleanup *cleanup);
void mutex_leave(const Cleanup *cleanup);

/* Lets go of the mutex, sleeps until the list is woken, and takes the mutex again. Returns false at
 * the deadline. */
bool condition_wait(WaitList *condition, Mutex *mutex, int64_t deadline, Interrupts interrupts);

#endif
