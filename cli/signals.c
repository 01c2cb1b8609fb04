/* Making sure that the main thread hears of a signal, and ending the program at SIGTERM or SIGHUP.
 * That is in good order, as on the JVM: its shutdown hooks run, and what it has printed is written
 * out. */
#include "cli/signals.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

#include "vm/exec/call.h"
#include "vm/io/io.h"
#include "vm/object/upcalls.h"
#include "vm/observe/hooks.h"

#define REMINDER_SIGNAL (SIGRTMIN + 10)
#define REMINDER_NANOSECONDS 20000000

static timer_t reminder;
static volatile sig_atomic_t ending_signal;
static bool has_begun_ending;
static void (*end_program)(int status);

static void set_reminder(void)
{
    timer_settime(reminder, 0, &(struct itimerspec){.it_value.tv_nsec = REMINDER_NANOSECONDS},
                  NULL);
}

/* Only a signal of the thread's own ends a system call, and only if that has begun. One that comes
 * just before is used up in vain, so the signals go on until the thread has taken its requests. */
static void on_reminder(int signal_number)
{
    int saved_errno = errno;
    Thread *main = thread_main();
    uint32_t requests = __atomic_load_n(&main->requests, __ATOMIC_SEQ_CST);
    if (requests & (REQUEST_INTERRUPT | REQUEST_DEBUGGER)) {
        if (pthread_equal(pthread_self(), main->handle))
            set_reminder();
        else
            pthread_kill(main->handle, signal_number);
    }
    errno = saved_errno;
}

void request_from_signal(Thread *thread, Request request)
{
    int saved_errno = errno;
    thread_request(thread, request);
    set_reminder();
    errno = saved_errno;
}

/* Only the first signal counts: `timeout` sends two. */
static void on_ending_signal(int signal_number)
{
    if (ending_signal != 0)
        return;
    ending_signal = signal_number;
    alarm(SIGNAL_PATIENCE_SECONDS);
    request_from_signal(thread_main(), REQUEST_DEBUGGER);
}

static void end_if_signalled(void)
{
    if (ending_signal == 0 || __atomic_exchange_n(&has_begun_ending, true, __ATOMIC_SEQ_CST))
        return;
    alarm(0);
    end_program(EXIT_BY_SIGNAL + ending_signal);
}

/* A hook may wait for the main thread, so that must go on. */
static void exit_on_new_thread(int status)
{
    call1(UPCALL(exit_on_new_thread), fixnum(status));
}

void signals_end_with(void (*end)(int status))
{
    end_program = end;
}

void signals_start(void)
{
    struct sigevent event = {.sigev_notify = SIGEV_SIGNAL, .sigev_signo = REMINDER_SIGNAL};
    sigaction(REMINDER_SIGNAL, &(struct sigaction){.sa_handler = on_reminder}, NULL);
    timer_create(CLOCK_MONOTONIC, &event, &reminder);
    end_program = exit_on_new_thread;
    OBSERVE(hooks.on_attention, end_if_signalled);
    catch_unless_ignored(SIGTERM, on_ending_signal, 0);
    catch_unless_ignored(SIGHUP, on_ending_signal, 0);
}
