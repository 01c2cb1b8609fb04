/* The process's own streams, and how the process ends.
 *
 * Standard output is buffered. It is flushed on request, after each line on a terminal, before
 * standard input is waited for or standard error is written, and at exit. The three streams cannot
 * be closed, since the REPL and the debugger share them with the program. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/select.h>
#include <sys/stat.h>
#include <unistd.h>

#include "vm/concurrent/wait.h"
#include "vm/exec/call.h"
#include "vm/io/streams.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"
#include "vm/object/foreign.h"
#include "vm/object/member.h"
#include "vm/observe/hooks.h"
#include "vm/seqs/seq.h"

/* What a shell reports for a process that a closed pipe has ended. */
#define BROKEN_PIPE_STATUS (128 + SIGPIPE)

/* Once the reader of standard output has gone, the program goes on, as on the JVM, for it may have
 * files to write. One that prints this much more, with no such file open, is taken to be endless.
 */
#define MOST_UNREAD_BYTES ((size_t)32 << 20)

static Value byte_streams[3];
static Value text_streams[3];
/* The errno of the first write to standard output that failed, or 0. */
static int output_error;
static bool output_error_was_thrown;
static bool is_exiting;
/* While set, a failure of standard output is noted and not thrown. */
static _Thread_local bool is_flushing_quietly;

/* Lists, the latest addition first. */
static Value shutdown_hooks;
static Value doomed_paths;

static size_t read_standard_input(Stream *stream, void *bytes, size_t most)
{
    flush_standard_output();
    return descriptor_read(stream, bytes, most);
}

static bool seems_endless(size_t count)
{
    static size_t unread_bytes;
    if ((unread_bytes += count) < MOST_UNREAD_BYTES)
        return false;
    unread_bytes = 0;
    for (int descriptor = STDERR_FILENO + 1; descriptor < FD_SETSIZE; descriptor++) {
        struct stat status;
        if (fstat(descriptor, &status) == 0 && S_ISREG(status.st_mode) &&
            (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY)
            return false;
    }
    return true;
}

/* For each standard stream, the pipe that gets a copy of what is written to it; 0 for none. */
static int copies[STDERR_FILENO + 1];

/* Gives what the write to the stream itself does. */
static ptrdiff_t write_and_copy(int descriptor, const char *bytes, size_t count)
{
    ptrdiff_t written = descriptor_try_write(descriptor, bytes, count);
    int copy = __atomic_load_n(&copies[descriptor], __ATOMIC_ACQUIRE);
    for (ptrdiff_t copied = 0, more = 0; copy != 0 && more >= 0 && copied < written; copied += more)
        more = descriptor_try_write(copy, bytes + copied, (size_t)(written - copied));
    return written;
}

static size_t write_standard_output(Stream *stream, const void *bytes, size_t count)
{
    if (output_error != EPIPE) {
        ptrdiff_t written = write_and_copy(STDOUT_FILENO, bytes, count);
        if (written >= 0)
            return (size_t)written;
        output_error = errno;
    }
    if (is_flushing_quietly || is_exiting)
        return count;
    if (output_error == EPIPE && !seems_endless(count))
        return count;
    stream->position = stream->limit = 0;
    if (output_error == EPIPE) {
        /* Shutdown hooks run on other threads, which may print: let go of the locks first. */
        while (pthread_mutex_unlock(&stream->lock) == 0)
            continue;
        while (text_streams[STDOUT_FILENO] != NIL &&
               pthread_mutex_unlock(&AS(Stream, text_streams[STDOUT_FILENO])->lock) == 0)
            continue;
        process_exit(BROKEN_PIPE_STATUS);
    }
    output_error_was_thrown = true;
    THROW(IOException, "Cannot write to standard output: %s", strerror(output_error));
}

/* There is nowhere to report that standard error has failed. */
static size_t write_standard_error(UNUSED Stream *stream, const void *bytes, size_t count)
{
    flush_standard_output();
    ptrdiff_t written = write_and_copy(STDERR_FILENO, bytes, count);
    return written < 0 ? count : (size_t)written;
}

/* Stores a stream that was made on first use, unless another thread was quicker. */
static Value publish(Value *slot, Stream *stream)
{
    stream->stays_open = true;
    Value existing = NIL;
    bool is_first = __atomic_compare_exchange_n(slot, &existing, (Value)stream, false,
                                                __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return is_first ? (Value)stream : existing;
}

Value standard_stream(int descriptor)
{
    static const StreamKind kinds[] = {
        [STDIN_FILENO] = {.read = read_standard_input, .available = descriptor_available},
        [STDOUT_FILENO] = {.write = write_standard_output},
        [STDERR_FILENO] = {.write = write_standard_error},
    };
    Value existing = __atomic_load_n(&byte_streams[descriptor], __ATOMIC_ACQUIRE);
    if (existing != NIL)
        return existing;
    ignore_broken_pipes();
    bool is_input = descriptor == STDIN_FILENO;
    Class *cls = is_input ? CLS(BufferedInputStream) : CLS(PrintStream);
    Stream *stream = stream_new(cls, sizeof(Stream), &kinds[descriptor], BYTES, NIL);
    stream->descriptor = descriptor;
    stream->is_buffered = descriptor != STDERR_FILENO;
    stream->supports_mark = is_input;
    stream->flushes_lines = descriptor == STDOUT_FILENO && isatty(descriptor);
    return publish(&byte_streams[descriptor], stream);
}

INTERNAL(copy_standard_stream, "copy-standard-stream", 1, 1, "([descriptor])",
         "An InputStream of all that is written to standard output or error from now on, a line "
         "at a time. It must be read to the end, or writers wait. There is one for each.")
{
    int descriptor = args[0] == fixnum(STDERR_FILENO) ? STDERR_FILENO : STDOUT_FILENO, ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        throw_io_error(errno);
    flush_standard_output();
    AS(Stream, standard_stream(descriptor))->flushes_lines = true;
    __atomic_store_n(&copies[descriptor], ends[1], __ATOMIC_RELEASE);
    return (Value)input_on_descriptor(CLS(FileInputStream), ends[0]);
}

INTERNAL(is_output_copied, "output-copied?", 0, 0, "([])",
         "Whether copy-standard-stream has been called for standard output.")
{
    return boolean(__atomic_load_n(&copies[STDOUT_FILENO], __ATOMIC_ACQUIRE) != 0);
}

static Stream *text_stream_new(int descriptor)
{
    Value bytes = standard_stream(descriptor);
    if (descriptor == STDIN_FILENO)
        return AS(Stream,
                  line_reader_new((Value)reader_decoding(CLS(InputStreamReader), bytes, NIL)));
    Class *cls = descriptor == STDOUT_FILENO ? CLS(OutputStreamWriter) : CLS(PrintWriter);
    return writer_encoding(cls, bytes, NIL);
}

static Value text_stream(int descriptor)
{
    Value existing = __atomic_load_n(&text_streams[descriptor], __ATOMIC_ACQUIRE);
    return existing != NIL ? existing
                           : publish(&text_streams[descriptor], text_stream_new(descriptor));
}

Value standard_input(void)
{
    return text_stream(STDIN_FILENO);
}

Value standard_output(void)
{
    return text_stream(STDOUT_FILENO);
}

Value standard_error(void)
{
    return text_stream(STDERR_FILENO);
}

static void end_quiet_flush(UNUSED void *data)
{
    is_flushing_quietly = false;
}

void flush_standard_output(void)
{
    Value output = __atomic_load_n(&byte_streams[STDOUT_FILENO], __ATOMIC_ACQUIRE);
    if (output == NIL)
        return;
    Cleanup cleanup;
    cleanup_push(&cleanup, end_quiet_flush, NULL);
    is_flushing_quietly = true;
    output_flush(output);
    cleanup_finish(&cleanup);
}

static bool replace_list(Value *slot, Value old, Value new)
{
    return __atomic_compare_exchange_n(slot, &old, new, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

static void push(Value *slot, Value item)
{
    Value old;
    do
        old = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    while (!replace_list(slot, old, seq_cons(item, old)));
}

void shutdown_hook_add(Value hook)
{
    if (is_exiting)
        THROW(IllegalStateException, "Shutdown in progress");
    FOR_SEQ (cell, shutdown_hooks)
        if (seq_first(cell) == hook)
            THROW(IllegalArgumentException, "Hook previously registered");
    push(&shutdown_hooks, hook);
}

bool shutdown_hook_remove(Value hook)
{
    for (;;) {
        Value old = __atomic_load_n(&shutdown_hooks, __ATOMIC_ACQUIRE);
        Value others = NIL;
        bool was_there = false;
        FOR_SEQ (cell, old) {
            if (seq_first(cell) == hook)
                was_there = true;
            else
                others = seq_cons(seq_first(cell), others);
        }
        if (replace_list(&shutdown_hooks, old, others))
            return was_there;
    }
}

void delete_at_exit(Value path)
{
    push(&doomed_paths, path);
}

static Value run_shutdown_hooks(UNUSED void *data)
{
    Value hooks = __atomic_exchange_n(&shutdown_hooks, NIL, __ATOMIC_ACQ_REL);
    FOR_SEQ (cell, hooks)
        CALL_METHOD("start", seq_first(cell));
    FOR_SEQ (cell, hooks)
        CALL_METHOD("join", seq_first(cell));
    if (foreign_runtime != NULL)
        foreign_runtime->shut_down();
    return NIL;
}

static Value delete_doomed_paths(UNUSED void *data)
{
    FOR_SEQ (cell, doomed_paths)
        remove(string_to_c(seq_first(cell)));
    return NIL;
}

static Value flush_at_exit(UNUSED void *data)
{
    flush_standard_output();
    return NIL;
}

static Value exit_reviewer;

INTERNAL(review_exit, "review-exit!", 1, 1, "([f])",
         "Has f called with the status when the process is first about to exit, on the thread "
         "that ends it. It gives the status to use. nil takes it away.")
{
    __atomic_store_n(&exit_reviewer, args[0], __ATOMIC_RELEASE);
    return NIL;
}

static Value call_reviewer(void *status)
{
    /* It is never unlocked, so that no other thread can end the process in the meantime. */
    static Mutex mutex;
    if (exit_reviewer == NIL && mutex.owner == NULL)
        return (Value)status;
    mutex_lock(&mutex);
    Value reviewer = __atomic_exchange_n(&exit_reviewer, NIL, __ATOMIC_ACQ_REL);
    return reviewer == NIL ? (Value)status : call1(reviewer, (Value)status);
}

int process_exit_status(int status)
{
    Value outcome;
    bool has_returned = try_call(CATCH_TOP, call_reviewer, (void *)fixnum(status), &outcome);
    return has_returned && is_fixnum(outcome) ? (int)fixnum_value(outcome) : EXIT_FAILURE;
}

void process_exit(int status)
{
    status = process_exit_status(status);
    is_exiting = true;
    Value outcome;
    try_call(CATCH_TOP, run_shutdown_hooks, NULL, &outcome);
    try_call(CATCH_TOP, delete_doomed_paths, NULL, &outcome);
    try_call(CATCH_TOP, flush_at_exit, NULL, &outcome);
    if (output_error != 0 && output_error != EPIPE) {
        if (!output_error_was_thrown || status == 0)
            fprintf(stderr, "framelet: cannot write to standard output: %s\n",
                    strerror(output_error));
        status = status == 0 ? 1 : status;
    }
    NOTIFY(hooks.on_exit_status, &status);
    NOTIFY(hooks.on_exit);
    /* exit would run libjvm's destructors while the JVM's threads still use what they destroy. */
    if (foreign_runtime != NULL && foreign_runtime->is_running()) {
        fflush(NULL);
        _exit(status);
    }
    exit(status);
}
