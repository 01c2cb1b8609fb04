/* `framelet attach PID`: both ends.
 *
 * A process listens to nothing until it gets ATTACH_SIGNAL. Its main thread then starts the server
 * (lib/framelet/fronts/socket/attach.clj) at its next poll, because only there is it safe for a
 * program that has had one thread to gain a second. */
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/options.h"
#include "cli/program.h"
#include "cli/servers.h"
#include "cli/signals.h"
#include "debug/fronts/remote/sockets.h"
#include "debug/report/report.h"
#include "vm/base/clock.h"
#include "vm/collections/collection.h"
#include "vm/exec/call.h"
#include "vm/io/streams.h"
#include "vm/object/upcalls.h"
#include "vm/object/var.h"
#include "vm/observe/hooks.h"
#include "vm/seqs/seq.h"

#define ATTACH_SIGNAL (SIGRTMIN + 9)
#define PATIENCE_SECONDS 10
#define RETRY_NANOS 20000000

/* Every framelet has these bytes in its executable, whatever that is called. */
static const char signature[] = "framelet answers ATTACH_SIGNAL with a socket";

/* The process that is attached to */

static bool is_asked, is_listening;

static void on_attach_signal(UNUSED int signal_number)
{
    __atomic_store_n(&is_asked, true, __ATOMIC_SEQ_CST);
    request_from_signal(thread_main(), REQUEST_DEBUGGER);
}

static Value serve(UNUSED void *data)
{
    bindings_push(program_bindings());
    return call0(UPCALL(attach_serve));
}

static void run_server(UNUSED Value argument)
{
    Value outcome;
    if (!try_call(CATCH_TOP, serve, NULL, &outcome) && !is_abort(outcome))
        report_print(outcome);
    __atomic_store_n(&is_listening, false, __ATOMIC_SEQ_CST);
}

static Value start_server(UNUSED void *data)
{
    thread_start(run_server, NIL);
    return NIL;
}

static void on_attention(void)
{
    Value outcome;
    if (__atomic_exchange_n(&is_asked, false, __ATOMIC_SEQ_CST) &&
        !__atomic_exchange_n(&is_listening, true, __ATOMIC_SEQ_CST) &&
        !try_call(CATCH_HANDLE, start_server, NULL, &outcome))
        __atomic_store_n(&is_listening, false, __ATOMIC_SEQ_CST);
}

void attach_allow(void)
{
    OBSERVE(hooks.on_attention, on_attention);
    sigaction(ATTACH_SIGNAL, &(struct sigaction){.sa_handler = on_attach_signal}, NULL);
}

/* The process that attaches */

_Noreturn static void refuse(pid_t pid, const char *reason)
{
    fprintf(stderr, "framelet: cannot attach to %d: %s\n", (int)pid, reason);
    exit(EXIT_FAILURE);
}

static const char *process_file(pid_t pid, const char *name)
{
    return string_to_c(string_format("/proc/%d/%s", (int)pid, name));
}

static bool runs_framelet(pid_t pid)
{
    int descriptor = open(process_file(pid, "exe"), O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    size_t size = (size_t)lseek(descriptor, 0, SEEK_END);
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0);
    close(descriptor);
    if (bytes == MAP_FAILED)
        return false;
    bool is_signed = memmem(bytes, size, signature, sizeof signature) != NULL;
    munmap(bytes, size);
    return is_signed;
}

static void check_process(pid_t pid)
{
    struct stat status;
    if (stat(process_file(pid, ""), &status) != 0)
        refuse(pid, "there is no such process");
    if (status.st_uid != geteuid())
        refuse(pid, "it belongs to another user");
    if (pid == getpid() || !runs_framelet(pid))
        refuse(pid, "it is not a framelet program");
}

/* The signal would end a framelet that is still starting. */
static bool catches_signal(pid_t pid)
{
    static const char field[] = "\nSigCgt:";
    const char *line = strstr(string_to_c(file_read_text(process_file(pid, "status"))), field);
    return line != NULL && (strtoull(line + strlen(field), NULL, 16) >> (ATTACH_SIGNAL - 1) & 1);
}

static int ask_and_connect(pid_t pid)
{
    int64_t deadline = monotonic_nanos() + PATIENCE_SECONDS * NANOS_PER_SECOND;
    while (monotonic_nanos() < deadline) {
        check_process(pid);
        int descriptor = attach_connect(pid);
        if (descriptor >= 0)
            return descriptor;
        if (catches_signal(pid))
            kill(pid, ATTACH_SIGNAL);
        thread_park(monotonic_nanos() + RETRY_NANOS);
    }
    refuse(pid, "it does not answer. It may be suspended, or busy inside one long builtin");
}

/* False once `from` has ended or `to` takes no more. */
static bool relay_some(int from, int to)
{
    char bytes[BUFSIZ];
    ssize_t count = read(from, bytes, sizeof bytes);
    for (ssize_t done = 0; done < count;) {
        ssize_t written = descriptor_try_write(to, bytes + done, (size_t)(count - done));
        if (written < 0)
            return false;
        done += written;
    }
    return count > 0;
}

/* Each direction has a thread, so that neither end can be kept from reading by its own writing. */
static Value send_input(void *connection)
{
    int descriptor = (int)fixnum_value((Value)connection);
    while (relay_some(STDIN_FILENO, descriptor))
        continue;
    shutdown(descriptor, SHUT_WR);
    return NIL;
}

static void run_sender(Value connection)
{
    Value outcome;
    try_call(CATCH_TOP, send_input, (void *)connection, &outcome);
}

static int attach(Value operands)
{
    const char *word = coll_count(operands) == 1 ? string_to_c(seq_first(operands)) : "";
    char *end;
    long pid = strtol(word, &end, 10);
    if (*end != '\0' || pid <= 0 || pid > INT32_MAX)
        usage_error("attach needs the id of one process");
    int connection = ask_and_connect((pid_t)pid);
    ignore_broken_pipes();
    thread_start(run_sender, fixnum(connection));
    while (relay_some(connection, STDOUT_FILENO))
        continue;
    thread_poll();
    return EXIT_SUCCESS;
}

SUBCOMMAND(attach, .name = "attach", .usage = "PID", .run = attach, .purpose = PURPOSE_NONE,
           .help = "Opens a REPL inside a running framelet.");
