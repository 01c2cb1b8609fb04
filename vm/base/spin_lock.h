/* A lock for a few words that a race would leave pointing outside their memory. It costs nothing
 * until a second thread starts. No code of the program's may run under it, and a throw frees it. */
#ifndef FRAMELET_VM_BASE_SPIN_LOCK_H
#define FRAMELET_VM_BASE_SPIN_LOCK_H

#include <sched.h>

#include "vm/exec/error.h"

typedef struct LightLock {
    bool is_locked;
} LightLock;

static inline void spin_lock_release(void *lock)
{
    __atomic_clear(&((LightLock *)lock)->is_locked, __ATOMIC_RELEASE);
}

static inline void spin_lock_enter(LightLock *lock, Cleanup *cleanup)
{
    while (threads_are_running && __atomic_test_and_set(&lock->is_locked, __ATOMIC_ACQUIRE))
        sched_yield();
    cleanup_push(cleanup, spin_lock_release, lock);
}

static inline void spin_lock_leave(const Cleanup *cleanup)
{
    cleanup_pop(cleanup);
    spin_lock_release(cleanup->data);
}

#endif
