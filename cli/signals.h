/* Catching the signals by which a user or an editor ends a program. */
#ifndef FRAMELET_CLI_SIGNALS_H
#define FRAMELET_CLI_SIGNALS_H

#include <signal.h>
#include <stddef.h>

#include "vm/exec/thread.h"

/* A shell reports a process that a signal ended as this plus the signal's number. */
#define EXIT_BY_SIGNAL 128

/* Without SA_RESTART, so that the signal also ends a system call that waits. A shell has a
 * background job ignore such signals, and that stays so. */
static inline void catch_unless_ignored(int signal_number, void (*handler)(int), int flags)
{
    struct sigaction before, action = {.sa_handler = handler, .sa_flags = flags};
    if (sigaction(signal_number, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
        sigaction(signal_number, &action, NULL);
}

/* After a signal to end, a main thread that cannot answer is given up so soon. */
#define SIGNAL_PATIENCE_SECONDS 10

/* Has SIGTERM and SIGHUP end the program as System/exit does. It comes before any other handler
 * is set that calls request_from_signal. */
void signals_start(void);
/* Has them call end instead, on the main thread. */
void signals_end_with(void (*end)(int status));

/* thread_request, for a handler. It also ends a system call in which the main thread waits. */
void request_from_signal(Thread *thread, Request request);

#endif
