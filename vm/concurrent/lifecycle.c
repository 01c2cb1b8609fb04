/* Counts the work in other threads that the process waits for before it exits. */
#include "vm/concurrent/lifecycle.h"

#include "vm/concurrent/wait.h"
#include "vm/object/foreign.h"

static int64_t pending_count;
static WaitList exit_waiters;

void pending_work_begin(void)
{
    __atomic_add_fetch(&pending_count, 1, __ATOMIC_SEQ_CST);
}

void pending_work_end(void)
{
    if (__atomic_sub_fetch(&pending_count, 1, __ATOMIC_SEQ_CST) == 0)
        wake_all(&exit_waiters);
}

static bool nothing_is_pending(UNUSED void *data)
{
    return __atomic_load_n(&pending_count, __ATOMIC_SEQ_CST) == 0;
}

void threads_await_exit(void)
{
    do
        wait_until(&exit_waiters, nothing_is_pending, NULL, NO_DEADLINE, IGNORE_INTERRUPTS);
    while (foreign_runtime != NULL && foreign_runtime->await_threads());
}
