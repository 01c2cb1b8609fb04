/* SIGTERM and SIGHUP end the program in good order, as on the JVM: its shutdown hooks run, and what
 * it has printed is written out. */
#include "cli/signals.h"

#include <errno.h>
#include <unistd.h>

#include "vm/exec/call.h"
#include "vm/io/io.h"
#include "vm/object/upcalls.h"
#include "vm/observe/hooks.h"

static volatile sig_atomic_t ending_signal;
static bool has_begun_ending;
static void (*end_program)(int status);

/* Only the first signal counts: `timeout` sends two. */
static void on_ending_signal(int signal_number)
{
    if (ending_signal != 0)
        return;
    int saved_errno = errno;
    Thread *main = thread_main();
    if (pthread_equal(pthread_self(), main->handle)) {
        ending_signal = signal_number;
        alarm(SIGNAL_PATIENCE_SECONDS);
        thread_request(main, REQUEST_DEBUGGER);
    } else {
        /* The main thread may be in a system call, which only a signal of its own ends. */
        pthread_kill(main->handle, signal_number);
    }
    errno = saved_errno;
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
    end_program = exit_on_new_thread;
    OBSERVE(hooks.on_attention, end_if_signalled);
    catch_unless_ignored(SIGTERM, on_ending_signal, 0);
    catch_unless_ignored(SIGHUP, on_ending_signal, 0);
}
