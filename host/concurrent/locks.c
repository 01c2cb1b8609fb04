/* The locks and other synchronisers of java.util.concurrent. */
#include "vm/concurrent/java_thread.h"
#include "vm/concurrent/time_unit.h"
#include "vm/concurrent/wait.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"

static _Noreturn void throw_not_owner(void)
{
    THROW_BARE(IllegalMonitorStateException);
}

static int64_t non_negative(Value v, const char *what)
{
    int64_t n = as_int(v);
    if (n < 0)
        THROW(IllegalArgumentException, "%s < 0", what);
    return n;
}

/* The deadline of a try... method, which with no timeout does not wait at all. */
static int64_t deadline_of_try(const Value *args, int argc, int index)
{
    if (argc <= index)
        return 0;
    interrupt_check();
    return deadline_from_args(args, argc, index);
}

static Interrupts interrupts_until(int64_t deadline)
{
    return deadline == 0 ? IGNORE_INTERRUPTS : HEED_INTERRUPTS;
}

/* ReentrantLock and its conditions */

typedef struct ReentrantLock {
    Object header;
    Mutex mutex;
} ReentrantLock;

typedef struct Condition {
    Object header;
    ReentrantLock *lock;
    WaitList sleepers;
} Condition;

INTERFACE(Lock, "java.util.concurrent.locks.Lock", "");
INTERFACE(Condition, "java.util.concurrent.locks.Condition", "");
CLASS(ReentrantLock, "java.util.concurrent.locks.ReentrantLock", "java.util.concurrent.locks.Lock");
CLASS(ConditionObject, "java.util.concurrent.locks.AbstractQueuedSynchronizer$ConditionObject",
      "java.util.concurrent.locks.Condition");

static Mutex *mutex_of(Value lock)
{
    return &AS(ReentrantLock, lock)->mutex;
}

CONSTRUCTOR(ReentrantLock, 0, 1)
{
    return (Value)NEW_OBJECT(ReentrantLock, CLS(ReentrantLock));
}

METHOD(ReentrantLock, lock, 0, 0)
{
    mutex_lock(mutex_of(args[0]));
    return NIL;
}

METHOD(ReentrantLock, lockInterruptibly, 0, 0)
{
    interrupt_check();
    mutex_lock_until(mutex_of(args[0]), NO_DEADLINE, HEED_INTERRUPTS);
    return NIL;
}

METHOD(ReentrantLock, tryLock, 0, 2)
{
    int64_t deadline = deadline_of_try(args, argc, 1);
    return boolean(mutex_lock_until(mutex_of(args[0]), deadline, interrupts_until(deadline)));
}

METHOD(ReentrantLock, unlock, 0, 0)
{
    if (!mutex_is_mine(mutex_of(args[0])))
        throw_not_owner();
    mutex_unlock(mutex_of(args[0]));
    return NIL;
}

METHOD(ReentrantLock, isLocked, 0, 0)
{
    return boolean(__atomic_load_n(&mutex_of(args[0])->owner, __ATOMIC_SEQ_CST) != NULL);
}

METHOD(ReentrantLock, isHeldByCurrentThread, 0, 0)
{
    return boolean(mutex_is_mine(mutex_of(args[0])));
}

METHOD(ReentrantLock, getHoldCount, 0, 0)
{
    return fixnum(mutex_is_mine(mutex_of(args[0])) ? mutex_of(args[0])->depth : 0);
}

METHOD(ReentrantLock, newCondition, 0, 0)
{
    Condition *condition = NEW_OBJECT(Condition, CLS(ConditionObject));
    condition->lock = AS(ReentrantLock, args[0]);
    return (Value)condition;
}

static Condition *held_condition(Value condition)
{
    if (!mutex_is_mine(&AS(Condition, condition)->lock->mutex))
        throw_not_owner();
    return AS(Condition, condition);
}

METHOD(ConditionObject, await, 0, 2)
{
    Condition *condition = held_condition(args[0]);
    bool was_signalled = condition_wait(&condition->sleepers, &condition->lock->mutex,
                                        deadline_from_args(args, argc, 1), HEED_INTERRUPTS);
    return argc == 1 ? NIL : boolean(was_signalled);
}

METHOD(ConditionObject, awaitUninterruptibly, 0, 0)
{
    Condition *condition = held_condition(args[0]);
    condition_wait(&condition->sleepers, &condition->lock->mutex, NO_DEADLINE, IGNORE_INTERRUPTS);
    return NIL;
}

METHOD(ConditionObject, signal, 0, 0)
{
    wake_one(&held_condition(args[0])->sleepers);
    return NIL;
}

METHOD(ConditionObject, signalAll, 0, 0)
{
    wake_all(&held_condition(args[0])->sleepers);
    return NIL;
}

/* ReentrantReadWriteLock. Its two Locks are views of it. */

typedef struct ReadWriteLock {
    Object header;
    Value reading, writing;
    SpinLock guard;
    int64_t reads, writes; /* the holds of each kind */
    Thread *writer;
    WaitList waiters;
} ReadWriteLock;

typedef struct LockView {
    Object header;
    ReadWriteLock *lock;
    bool writes;
} LockView;

INTERFACE(ReadWriteLock, "java.util.concurrent.locks.ReadWriteLock", "");
CLASS(ReentrantReadWriteLock, "java.util.concurrent.locks.ReentrantReadWriteLock",
      "java.util.concurrent.locks.ReadWriteLock");
CLASS(LockView, "java.util.concurrent.locks.ReentrantReadWriteLock$View",
      "java.util.concurrent.locks.Lock");
CLASS(ReadLock, "java.util.concurrent.locks.ReentrantReadWriteLock$ReadLock",
      "java.util.concurrent.locks.ReentrantReadWriteLock$View");
CLASS(WriteLock, "java.util.concurrent.locks.ReentrantReadWriteLock$WriteLock",
      "java.util.concurrent.locks.ReentrantReadWriteLock$View");

static Value lock_view_new(ReadWriteLock *lock, bool writes)
{
    LockView *view = NEW_OBJECT(LockView, writes ? CLS(WriteLock) : CLS(ReadLock));
    view->lock = lock;
    view->writes = writes;
    return (Value)view;
}

CONSTRUCTOR(ReentrantReadWriteLock, 0, 1)
{
    ReadWriteLock *lock = NEW_OBJECT(ReadWriteLock, CLS(ReentrantReadWriteLock));
    lock->reading = lock_view_new(lock, false);
    lock->writing = lock_view_new(lock, true);
    return (Value)lock;
}

METHOD(ReentrantReadWriteLock, readLock, 0, 0)
{
    return AS(ReadWriteLock, args[0])->reading;
}

METHOD(ReentrantReadWriteLock, writeLock, 0, 0)
{
    return AS(ReadWriteLock, args[0])->writing;
}

static bool attempt_view(void *data)
{
    const LockView *view = data;
    ReadWriteLock *lock = view->lock;
    spin_lock(&lock->guard);
    bool is_free = lock->writer == this_thread ||
                   (lock->writer == NULL && (!view->writes || lock->reads == 0));
    if (is_free) {
        ++*(view->writes ? &lock->writes : &lock->reads);
        if (view->writes)
            lock->writer = this_thread;
    }
    spin_unlock(&lock->guard);
    return is_free;
}

static bool lock_view(Value view, int64_t deadline, Interrupts interrupts)
{
    return wait_until(&AS(LockView, view)->lock->waiters, attempt_view, AS(LockView, view),
                      deadline, interrupts);
}

METHOD(LockView, lock, 0, 0)
{
    lock_view(args[0], NO_DEADLINE, IGNORE_INTERRUPTS);
    return NIL;
}

METHOD(LockView, lockInterruptibly, 0, 0)
{
    interrupt_check();
    lock_view(args[0], NO_DEADLINE, HEED_INTERRUPTS);
    return NIL;
}

METHOD(LockView, tryLock, 0, 2)
{
    int64_t deadline = deadline_of_try(args, argc, 1);
    return boolean(lock_view(args[0], deadline, interrupts_until(deadline)));
}

METHOD(LockView, unlock, 0, 0)
{
    const LockView *view = AS(LockView, args[0]);
    ReadWriteLock *lock = view->lock;
    spin_lock(&lock->guard);
    bool is_held = view->writes ? lock->writer == this_thread : lock->reads > 0;
    if (is_held)
        --*(view->writes ? &lock->writes : &lock->reads);
    if (lock->writes == 0)
        lock->writer = NULL;
    spin_unlock(&lock->guard);
    if (!is_held)
        throw_not_owner();
    wake_all(&lock->waiters);
    return NIL;
}

/* CountDownLatch and Semaphore */

typedef struct Counter {
    Object header;
    int64_t count;
    WaitList waiters;
} Counter;

CLASS(CountDownLatch, "java.util.concurrent.CountDownLatch", "");
CLASS(Semaphore, "java.util.concurrent.Semaphore", "");

static Value counter_new(Class *cls, int64_t count)
{
    Counter *counter = NEW_OBJECT(Counter, cls);
    counter->count = count;
    return (Value)counter;
}

static int64_t count_of(const Counter *counter)
{
    return __atomic_load_n(&counter->count, __ATOMIC_SEQ_CST);
}

typedef struct Withdrawal {
    Counter *counter;
    int64_t amount;
} Withdrawal;

/* Lowers the count by the amount, unless that would take it below zero. */
static bool attempt_withdrawal(void *data)
{
    const Withdrawal *withdrawal = data;
    int64_t count = count_of(withdrawal->counter);
    while (count >= withdrawal->amount)
        if (__atomic_compare_exchange_n(&withdrawal->counter->count, &count,
                                        count - withdrawal->amount, false, __ATOMIC_SEQ_CST,
                                        __ATOMIC_SEQ_CST))
            return true;
    return false;
}

static bool is_zero(void *counter)
{
    return count_of(counter) == 0;
}

CONSTRUCTOR(CountDownLatch, 1, 1)
{
    return counter_new(CLS(CountDownLatch), non_negative(args[0], "count"));
}

METHOD(CountDownLatch, countDown, 0, 0)
{
    Counter *latch = AS(Counter, args[0]);
    if (attempt_withdrawal(&(Withdrawal){latch, 1}) && is_zero(latch))
        wake_all(&latch->waiters);
    return NIL;
}

METHOD(CountDownLatch, await, 0, 2)
{
    Counter *latch = AS(Counter, args[0]);
    interrupt_check();
    bool is_open = wait_until(&latch->waiters, is_zero, latch, deadline_from_args(args, argc, 1),
                              HEED_INTERRUPTS);
    return argc == 1 ? NIL : boolean(is_open);
}

METHOD(CountDownLatch, getCount, 0, 0)
{
    return fixnum(count_of(AS(Counter, args[0])));
}

CONSTRUCTOR(Semaphore, 1, 2)
{
    return counter_new(CLS(Semaphore), as_int(args[0]));
}

/* The number of permits is there if the count of Java's arguments is odd. */
static int64_t permits_from_args(const Value *args, int argc)
{
    return argc % 2 == 0 ? non_negative(args[1], "permits") : 1;
}

static bool acquire(const Value *args, int argc, int64_t deadline, Interrupts interrupts)
{
    Withdrawal withdrawal = {AS(Counter, args[0]), permits_from_args(args, argc)};
    return wait_until(&withdrawal.counter->waiters, attempt_withdrawal, &withdrawal, deadline,
                      interrupts);
}

METHOD(Semaphore, acquire, 0, 1)
{
    interrupt_check();
    acquire(args, argc, NO_DEADLINE, HEED_INTERRUPTS);
    return NIL;
}

METHOD(Semaphore, acquireUninterruptibly, 0, 1)
{
    acquire(args, argc, NO_DEADLINE, IGNORE_INTERRUPTS);
    return NIL;
}

METHOD(Semaphore, tryAcquire, 0, 3)
{
    int64_t deadline = deadline_of_try(args, argc, argc % 2 == 0 ? 2 : 1);
    return boolean(acquire(args, argc, deadline, interrupts_until(deadline)));
}

METHOD(Semaphore, release, 0, 1)
{
    Counter *semaphore = AS(Counter, args[0]);
    __atomic_add_fetch(&semaphore->count, permits_from_args(args, argc), __ATOMIC_SEQ_CST);
    wake_all(&semaphore->waiters);
    return NIL;
}

METHOD(Semaphore, availablePermits, 0, 0)
{
    return fixnum(count_of(AS(Counter, args[0])));
}

METHOD(Semaphore, drainPermits, 0, 0)
{
    return fixnum(__atomic_exchange_n(&AS(Counter, args[0])->count, 0, __ATOMIC_SEQ_CST));
}

/* CyclicBarrier */

typedef struct Round {
    int64_t waiting;
    bool is_over, is_broken;
} Round;

typedef struct Barrier {
    Object header;
    int64_t parties;
    Value action;
    Mutex mutex;
    WaitList sleepers;
    Round *round;
} Barrier;

CLASS(CyclicBarrier, "java.util.concurrent.CyclicBarrier", "");

CONSTRUCTOR(CyclicBarrier, 1, 2)
{
    Barrier *barrier = NEW_OBJECT(Barrier, CLS(CyclicBarrier));
    barrier->parties = as_int(args[0]);
    if (barrier->parties <= 0)
        THROW(IllegalArgumentException, "A barrier needs at least one party");
    barrier->action = argc > 1 ? args[1] : NIL;
    barrier->round = NEW(Round);
    return (Value)barrier;
}

static void start_round(Barrier *barrier)
{
    Round *next = NEW(Round);
    barrier->round->is_over = true;
    barrier->round = next;
    wake_all(&barrier->sleepers);
}

/* A party that leaves by a throw breaks the barrier for the others. */
static void break_round(void *data)
{
    Barrier *barrier = data;
    barrier->round->is_broken = true;
    wake_all(&barrier->sleepers);
}

static void meet(Barrier *barrier, const Round *round, int64_t deadline)
{
    if (round->waiting == barrier->parties) {
        if (barrier->action != NIL)
            call_as_interface(barrier->action, "run", NULL, 0);
        start_round(barrier);
    }
    while (!round->is_over && !round->is_broken)
        if (!condition_wait(&barrier->sleepers, &barrier->mutex, deadline, HEED_INTERRUPTS) &&
            !round->is_over)
            THROW_BARE(TimeoutException);
}

METHOD(CyclicBarrier, await, 0, 2)
{
    Barrier *barrier = AS(Barrier, args[0]);
    int64_t deadline = deadline_from_args(args, argc, 1);
    Cleanup unlocking, breaking;
    mutex_enter(&barrier->mutex, &unlocking);
    Round *round = barrier->round;
    int64_t still_to_come = barrier->parties - ++round->waiting;
    cleanup_push(&breaking, break_round, barrier);
    if (!round->is_broken)
        meet(barrier, round, deadline);
    cleanup_pop(&breaking);
    mutex_leave(&unlocking);
    if (round->is_broken)
        THROW_BARE(BrokenBarrierException);
    return fixnum(still_to_come);
}

METHOD(CyclicBarrier, reset, 0, 0)
{
    Barrier *barrier = AS(Barrier, args[0]);
    Cleanup unlocking;
    mutex_enter(&barrier->mutex, &unlocking);
    break_round(barrier);
    start_round(barrier);
    mutex_leave(&unlocking);
    return NIL;
}

METHOD(CyclicBarrier, getParties, 0, 0)
{
    return fixnum(AS(Barrier, args[0])->parties);
}

METHOD(CyclicBarrier, getNumberWaiting, 0, 0)
{
    const Round *round = AS(Barrier, args[0])->round;
    return fixnum(round->is_broken ? 0 : round->waiting);
}

METHOD(CyclicBarrier, isBroken, 0, 0)
{
    return boolean(AS(Barrier, args[0])->round->is_broken);
}
