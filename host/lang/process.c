/* Starting and waiting for child processes. lib/framelet/host/lang/process.clj builds
 * ProcessBuilder and Process on this. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host/io/file.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/io/streams.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"

#define SHELL "/bin/sh"
#define STREAM_COUNT 3
#define STILL_RUNNING (-1)
#define POLL_NANOS 2000000

typedef struct Child {
    Object header;
    pid_t pid;
    int status;
} Child;

CLASS(Child, "framelet.rt.Child", "");

/* Held while a child is reaped or signalled, so that no signal goes to a reused process id. */
static pthread_mutex_t reaping = PTHREAD_MUTEX_INITIALIZER;

/* A NULL-terminated array of the strings of a collection. */
static char **c_strings(Value strings)
{
    LIST_OF(char *) list = {0};
    FOR_SEQ (cell, strings) {
        size_t size;
        char *text = string_to_utf8(seq_first(cell), &size);
        if (strlen(text) != size)
            THROW(IOException, "invalid null character in command");
        LIST_PUSH(list, text);
    }
    LIST_PUSH(list, NULL);
    return list.items;
}

/* For each standard stream, the descriptor that the child gets; -1 where it inherits ours. */
typedef struct Wiring {
    int theirs[STREAM_COUNT];
    Value ours[STREAM_COUNT]; /* our end of a pipe, as a stream; else nil */
} Wiring;

static void close_their_ends(void *data)
{
    const Wiring *wiring = data;
    for (int i = 0; i < STREAM_COUNT; i++)
        if (wiring->theirs[i] >= 0)
            close(wiring->theirs[i]);
}

static void wire_pipe(Wiring *wiring, int which)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        throw_io_error(errno);
    bool is_input = which == STDIN_FILENO;
    wiring->theirs[which] = ends[is_input ? 0 : 1];
    wiring->ours[which] =
        (Value)(is_input ? output_to_descriptor(CLS(FileOutputStream), ends[1], true)
                         : input_on_descriptor(CLS(FileInputStream), ends[0]));
}

static void wire(Wiring *wiring, int which, Value redirect)
{
    Value type = coll_get(redirect, KEYWORD("type"), NIL);
    int flags = type == KEYWORD("read")     ? O_RDONLY
                : type == KEYWORD("append") ? O_WRONLY | O_CREAT | O_APPEND
                                            : O_WRONLY | O_CREAT | O_TRUNC;
    Value file = coll_get(redirect, KEYWORD("file"), NIL);
    if (type == KEYWORD("pipe"))
        wire_pipe(wiring, which);
    else if (file != NIL)
        wiring->theirs[which] = open_file(path_argument(file), flags);
}

typedef struct Launch {
    char **command, **environment;
    const char *folder;
    bool merges_errors;
} Launch;

/* An executable file with no #! line is a script for the shell, as it is for execvp. */
static char **through_shell(char **command)
{
    LIST_OF(char *) words = {0};
    LIST_PUSH(words, SHELL);
    LIST_PUSH(words, "-c");
    LIST_PUSH(words, "exec \"$0\" \"$@\"");
    do
        LIST_PUSH(words, *command);
    while (*command++ != NULL);
    return words.items;
}

/* Gives 0 or an errno. The child starts with the signals that a shell would give it. */
static int spawn(const Launch *launch, const Wiring *wiring, pid_t *pid)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAM_COUNT; i++)
        if (wiring->theirs[i] >= 0)
            posix_spawn_file_actions_adddup2(&actions, wiring->theirs[i], i);
    if (launch->merges_errors)
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&actions, STREAM_COUNT);
    if (launch->folder != NULL)
        posix_spawn_file_actions_addchdir_np(&actions, launch->folder);

    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    sigset_t signals;
    sigemptyset(&signals);
    posix_spawnattr_setsigmask(&attributes, &signals);
    sigaddset(&signals, SIGPIPE);
    posix_spawnattr_setsigdefault(&attributes, &signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    int error = posix_spawnp(pid, launch->command[0], &actions, &attributes, launch->command,
                             launch->environment);
    if (error == ENOEXEC)
        error = posix_spawn(pid, SHELL, &actions, &attributes, through_shell(launch->command),
                            launch->environment);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

static _Noreturn void fail_to_start(const Launch *launch, const Wiring *wiring, int error)
{
    for (int i = 0; i < STREAM_COUNT; i++)
        if (wiring->ours[i] != NIL)
            stream_close(AS(Stream, wiring->ours[i]));
    Value where =
        launch->folder == NULL ? NIL : string_format(" (in directory \"%s\")", launch->folder);
    THROW(IOException, "Cannot run program \"%s\"%S: error=%d, %s", launch->command[0], where,
          error, strerror(error));
}

INTERNAL(
    rt_start_process, "start-process", 5, 5,
    "([command environment folder redirects merges-errors?])",
    "Starts a child. environment has NAME=VALUE strings, and redirects three maps of :type and "
    ":file. Gives a map of :child, :pid and :streams, which has our end of each pipe.")
{
    Launch launch = {c_strings(args[0]), c_strings(args[1]),
                     args[2] == NIL ? NULL : path_argument(args[2]), is_truthy(args[4])};
    if (launch.command[0] == NULL)
        THROW(IndexOutOfBoundsException, "The command is empty");
    Child *child = NEW_OBJECT(Child, CLS(Child));
    child->status = STILL_RUNNING;
    flush_standard_output();

    Wiring wiring = {.theirs = {-1, -1, -1}};
    Cleanup cleanup;
    cleanup_push(&cleanup, close_their_ends, &wiring);
    for (int i = 0; i < STREAM_COUNT; i++)
        wire(&wiring, i, coll_nth(args[3], i, NONE));
    int error = spawn(&launch, &wiring, &child->pid);
    cleanup_finish(&cleanup);
    if (error != 0)
        fail_to_start(&launch, &wiring, error);
    return MAP_OF(KEYWORD("child"), (Value)child, KEYWORD("pid"), fixnum(child->pid),
                  KEYWORD("streams"), vector_new(wiring.ours, STREAM_COUNT));
}

HOST_INTERNAL(rt_replace_process, "replace-process", 3, 3, "([program command environment])",
              "Runs the program in place of this one. It returns only by throwing.")
{
    Launch launch = {.command = c_strings(args[1]), .environment = c_strings(args[2])};
    const char *program = path_argument(args[0]);
    flush_standard_output();
    sighandler_t on_broken_pipe = signal(SIGPIPE, SIG_DFL);
    execvpe(program, launch.command, launch.environment);
    int error = errno;
    signal(SIGPIPE, on_broken_pipe);
    THROW(IOException, "Cannot run program \"%s\": error=%d, %s", program, error, strerror(error));
}

static bool has_ended(Child *child)
{
    pthread_mutex_lock(&reaping);
    int status = 0;
    if (child->status == STILL_RUNNING && waitpid(child->pid, &status, WNOHANG) != 0)
        child->status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
    pthread_mutex_unlock(&reaping);
    return child->status != STILL_RUNNING;
}

HOST_INTERNAL(
    rt_await_process, "await-process", 2, 2, "([child nanos])",
    "Gives a child's exit status, or nil if it is still running after the time. A time of nil "
    "has no end.")
{
    Child *child = expect(args[0], CLS(Child));
    int64_t start = monotonic_nanos();
    while (!has_ended(child)) {
        if (args[1] == NIL) {
            siginfo_t ending;
            waitid(P_PID, (id_t)child->pid, &ending, WEXITED | WNOWAIT);
            thread_poll();
        } else if (monotonic_nanos() - start >= as_long(args[1])) {
            return NIL;
        } else {
            thread_park(monotonic_nanos() + POLL_NANOS);
        }
    }
    return fixnum(child->status);
}

static void unlock_stream(void *stream)
{
    pthread_mutex_unlock(&((Stream *)stream)->lock);
}

HOST_INTERNAL(
    rt_make_room_in_pipe, "make-room-in-pipe", 1, 1, "([stream])",
    "Moves what is in a child's pipe into the buffer of its stream, without waiting. Gives "
    "how many bytes that held before and holds now, or nil if a thread is reading it.")
{
    Stream *stream = expect_stream(args[0], CLS(InputStream));
    if (pthread_mutex_trylock(&stream->lock) != 0)
        return NIL;
    Cleanup cleanup;
    cleanup_push(&cleanup, unlock_stream, stream);
    size_t before = stream->limit - stream->position;
    size_t more = stream->is_closed ? 0 : stream_available(stream) - before;
    if (more > 0) {
        stream_reserve(stream, stream->limit + more);
        stream->limit += stream->kind->read(stream, stream->buffer + stream->limit, more);
    }
    size_t after = stream->limit - stream->position;
    cleanup_finish(&cleanup);
    return VECTOR_OF(fixnum((int64_t)before), fixnum((int64_t)after));
}

HOST_INTERNAL(rt_end_process, "end-process", 2, 2, "([child forcibly?])",
              "Sends a child SIGTERM, or SIGKILL.")
{
    const Child *child = expect(args[0], CLS(Child));
    pthread_mutex_lock(&reaping);
    if (child->status == STILL_RUNNING)
        kill(child->pid, is_truthy(args[1]) ? SIGKILL : SIGTERM);
    pthread_mutex_unlock(&reaping);
    return NIL;
}

HOST_INTERNAL(
    rt_end_descendant, "end-descendant", 2, 2, "([pid forcibly?])",
    "Like end-process, for a process that a child has started. Gives whether it was there.")
{
    pid_t pid = as_int(args[0]);
    return boolean(pid > 0 && kill(pid, is_truthy(args[1]) ? SIGKILL : SIGTERM) == 0);
}
