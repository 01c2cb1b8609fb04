/* java.lang.Thread, as the rest of the runtime uses it. */
#ifndef FRAMELET_VM_CONCURRENT_JAVA_THREAD_H
#define FRAMELET_VM_CONCURRENT_JAVA_THREAD_H

#include "vm/exec/thread.h"
#include "vm/object/member.h"

/* The object of the calling thread. */
Value java_thread_current(void);
Value java_thread_new(Value runnable, Value name);
/* Starts a thread of a pool. The process does not wait for it, since the pool counts its jobs. */
void java_thread_start_pooled(Value thread);
bool java_thread_is_daemon(Value thread);
/* Tells the calling thread of Java's Thread for it. guest_name is nil unless Java started it. */
void java_thread_pair(Value foreign, Value guest_name);
void java_thread_interrupt(Value thread);

/* Whether the calling thread has been interrupted. */
bool interrupt_is_pending(void);
/* The same, and forgets that it was. */
bool interrupt_take(void);
/* Throws InterruptedException if interrupt_take. */
void interrupt_check(void);
/* Thread.sleep */
void thread_sleep_until(int64_t deadline);

/* Hands an exception that ended a task to the calling thread's handler, or prints it. */
void report_uncaught(Value exception);

#endif
