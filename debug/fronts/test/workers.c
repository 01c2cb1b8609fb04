/* The processes that run tests for `framelet test --jobs` and `--watch`. A worker is this program
 * again, with the same command line and the same standard streams, and with a socket to its parent.
 * lib/framelet/test/workers.clj has what they say on it. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "debug/fronts/remote/sockets.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/io/streams.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/text/symbol.h"

/* Where a worker finds its socket. Lower numbers may be files that the user's shell passed on. */
#define CHANNEL 50

static int spawn_self(pid_t *pid, char **words, int channel)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, channel, CHANNEL);
    /* This thread may have SIGINT blocked, and the worker must not inherit that. */
    posix_spawnattr_t attributes;
    sigset_t none;
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
    int error = posix_spawn(pid, "/proc/self/exe", &actions, &attributes, words, environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

DEBUG_INTERNAL(start_worker, "start-worker!", 1, 1, "([words])",
               "Starts framelet with this command line. Gives its :pid, and its socket as :in and "
               ":out. It is killed when the calling thread ends.")
{
    int64_t count = coll_count(args[0]);
    char **words = NEW_ARRAY(char *, count + 1);
    for (int64_t i = 0; i < count; i++)
        words[i] = (char *)string_to_c(coll_nth(args[0], i, NIL));
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        throw_io_error(errno);
    pid_t pid;
    int error = spawn_self(&pid, words, ends[1]);
    close(ends[1]);
    if (error != 0) {
        close(ends[0]);
        throw_io_error(error);
    }
    Value connection = connection_on(ends[0]);
    if (connection == NIL)
        throw_io_error(EMFILE);
    return coll_assoc(connection, KEYWORD("pid"), fixnum(pid));
}

DEBUG_INTERNAL(connect_to_parent, "connect-to-parent", 0, 0, "([])",
               "In a worker, gives its socket as {:in :out}.")
{
    if (fcntl(CHANNEL, F_SETFD, FD_CLOEXEC) != 0)
        THROW(IllegalStateException, "Only `framelet test` itself can start a worker");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    return connection_on(CHANNEL);
}

DEBUG_INTERNAL(signal_worker, "signal-worker!", 2, 2, "([pid kill?])",
               "Sends a worker Ctrl-C, or kills it. It must not have been awaited.")
{
    kill(as_int(args[0]), is_truthy(args[1]) ? SIGKILL : SIGINT);
    return NIL;
}

DEBUG_INTERNAL(await_worker, "await-worker", 1, 1, "([pid])",
               "Waits for a worker to end, and gives words that say how it did.")
{
    int status = 0;
    while (waitpid(as_int(args[0]), &status, 0) < 0 && errno == EINTR)
        thread_poll();
    return WIFSIGNALED(status) ? string_format("by SIG%s", sigabbrev_np(WTERMSIG(status)))
                               : string_format("with status %d", WEXITSTATUS(status));
}
