/* What keeps the process alive once its script has ended. */
#ifndef FRAMELET_VM_CONCURRENT_LIFECYCLE_H
#define FRAMELET_VM_CONCURRENT_LIFECYCLE_H

/* Bracket a piece of work that the process must not exit before. */
void pending_work_begin(void);
void pending_work_end(void);

/* Waits for non-daemon Threads, and for futures, agent actions and executors' tasks that are queued
 * or running. Idle pools do not count. Ctrl-C ends the wait with an abort. */
void threads_await_exit(void);

#endif
