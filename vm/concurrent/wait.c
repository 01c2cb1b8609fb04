/* Wait lists, and the mutexes and conditions made of them.
 *
 * A waiter joins the list before it looks at what it waits for one last time, and a waker changes
 * that before it looks at the list. So no wake-up is lost. */
#include "vm/concurrent/wait.h"

#include "vm/concurrent/java_thread.h"

/* Lives on the C stack of the thread that waits. Waking it takes it off the list. */
typedef struct Waiter {
    Thread *thread;
    WaitList *list;
    struct Waiter *previous, *next;
    bool is_woken;
} Waiter;

static void waiter_join(Waiter *waiter, WaitList *list)
{
    spin_lock(&list->lock);
    *waiter = (Waiter){.thread = this_thread, .list = list, .previous = list->last};
    __atomic_store_n(list->last ? &list->last->next : &list->first, waiter, __ATOMIC_RELAXED);
    list->last = waiter;
    spin_unlock(&list->lock);
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
}

static void waiter_unlink(const Waiter *waiter)
{
    WaitList *list = waiter->list;
    Waiter **from_before = waiter->previous ? &waiter->previous->next : &list->first;
    Waiter **from_after = waiter->next ? &waiter->next->previous : &list->last;
    __atomic_store_n(from_before, waiter->next, __ATOMIC_RELAXED);
    *from_after = waiter->previous;
}

/* Returns whether it had been woken. */
static bool waiter_leave(const Waiter *waiter)
{
    spin_lock(&waiter->list->lock);
    bool was_woken = waiter->is_woken;
    if (!was_woken)
        waiter_unlink(waiter);
    spin_unlock(&waiter->list->lock);
    return was_woken;
}

/* Leaves without making use of a wake-up, which therefore goes to the next in line. */
static void waiter_give_up(void *data)
{
    const Waiter *waiter = data;
    if (waiter_leave(waiter))
        wake_one(waiter->list);
}

static void wake(WaitList *list, bool everyone)
{
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    if (__atomic_load_n(&list->first, __ATOMIC_RELAXED) == NULL)
        return;
    spin_lock(&list->lock);
    for (Waiter *waiter = list->first; waiter; waiter = everyone ? list->first : NULL) {
        waiter_unlink(waiter);
        __atomic_store_n(&waiter->is_woken, true, __ATOMIC_RELEASE);
        thread_unpark(waiter->thread);
    }
    spin_unlock(&list->lock);
}

void wake_one(WaitList *list)
{
    wake(list, false);
}

void wake_all(WaitList *list)
{
    wake(list, true);
}

static bool has_passed(int64_t deadline)
{
    return deadline != NO_DEADLINE && monotonic_nanos() >= deadline;
}

/* Sleeps until the waiter is woken, the deadline passes or a heeded interrupt is pending; then
 * leaves the list. Returns whether it was woken. */
static bool waiter_sleep(Waiter *waiter, int64_t deadline, Interrupts interrupts)
{
    Cleanup cleanup;
    cleanup_push(&cleanup, waiter_give_up, waiter);
    while (!__atomic_load_n(&waiter->is_woken, __ATOMIC_ACQUIRE) && !has_passed(deadline) &&
           !(interrupts == HEED_INTERRUPTS && interrupt_is_pending()))
        thread_park(deadline);
    cleanup_pop(&cleanup);
    return waiter_leave(waiter);
}

bool wait_until(WaitList *list, bool (*attempt)(void *data), void *data, int64_t deadline,
                Interrupts interrupts)
{
    while (!attempt(data)) {
        if (interrupts == HEED_INTERRUPTS)
            interrupt_check();
        if (has_passed(deadline))
            return false;
        Waiter waiter;
        waiter_join(&waiter, list);
        if (attempt(data)) {
            waiter_give_up(&waiter);
            break;
        }
        waiter_sleep(&waiter, deadline, interrupts);
    }
    return true;
}

int64_t deadline_in_nanos(int64_t nanos)
{
    int64_t deadline;
    bool overflows = __builtin_add_overflow(monotonic_nanos(), nanos > 0 ? nanos : 0, &deadline);
    return overflows ? NO_DEADLINE : deadline;
}

int64_t deadline_in_millis(int64_t millis)
{
    if (millis > INT64_MAX / NANOS_PER_MILLI)
        return NO_DEADLINE;
    return deadline_in_nanos(millis > 0 ? millis * NANOS_PER_MILLI : 0);
}

bool mutex_is_mine(const Mutex *mutex)
{
    return __atomic_load_n(&mutex->owner, __ATOMIC_RELAXED) == this_thread;
}

static bool mutex_try_lock(Mutex *mutex)
{
    Thread *nobody = NULL;
    if (!mutex_is_mine(mutex) &&
        !__atomic_compare_exchange_n(&mutex->owner, &nobody, this_thread, false, __ATOMIC_SEQ_CST,
                                     __ATOMIC_SEQ_CST))
        return false;
    mutex->depth++;
    return true;
}

static bool attempt_lock(void *mutex)
{
    return mutex_try_lock(mutex);
}

bool mutex_lock_until(Mutex *mutex, int64_t deadline, Interrupts interrupts)
{
    return wait_until(&mutex->waiters, attempt_lock, mutex, deadline, interrupts);
}

void mutex_lock(Mutex *mutex)
{
    if (!mutex_try_lock(mutex))
        mutex_lock_until(mutex, NO_DEADLINE, IGNORE_INTERRUPTS);
}

void mutex_unlock(Mutex *mutex)
{
    if (!mutex_is_mine(mutex) || --mutex->depth > 0)
        return;
    __atomic_store_n(&mutex->owner, NULL, __ATOMIC_RELEASE);
    if (threads_are_running)
        wake_one(&mutex->waiters);
}

static void unlock_after_throw(void *mutex)
{
    mutex_unlock(mutex);
}

void mutex_enter(Mutex *mutex, Cleanup *cleanup)
{
    mutex_lock(mutex);
    cleanup_push(cleanup, unlock_after_throw, mutex);
}

void mutex_leave(const Cleanup *cleanup)
{
    cleanup_pop(cleanup);
    mutex_unlock(cleanup->data);
}

bool condition_wait(WaitList *condition, Mutex *mutex, int64_t deadline, Interrupts interrupts)
{
    Waiter waiter;
    waiter_join(&waiter, condition);
    int depth = mutex->depth;
    mutex->depth = 1;
    mutex_unlock(mutex);
    bool was_woken = waiter_sleep(&waiter, deadline, interrupts);
    mutex_lock(mutex);
    mutex->depth = depth;
    if (!was_woken && interrupts == HEED_INTERRUPTS)
        interrupt_check();
    return was_woken;
}
