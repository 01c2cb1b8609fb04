/* Streams on file descriptors, and opening files. A wait on one ends at Ctrl-C. */
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "vm/io/streams.h"
#include "vm/memory/collector.h"
#include "vm/observe/hooks.h"

void throw_io_error(int error)
{
    THROW(IOException, "%s", strerror(error));
}

/* After a call has failed: whether to make it again. The descriptor may be a non-blocking one that
 * the parent process handed down. */
static bool should_retry(int descriptor, short events)
{
    if (errno == EAGAIN)
        poll(&(struct pollfd){.fd = descriptor, .events = events}, 1, -1);
    else if (errno != EINTR)
        return false;
    thread_poll();
    return true;
}

size_t descriptor_read(Stream *stream, void *bytes, size_t most)
{
    for (;;) {
        ssize_t count = read(stream->descriptor, bytes, most);
        if (count >= 0)
            return (size_t)count;
        if (!should_retry(stream->descriptor, POLLIN))
            throw_io_error(errno);
    }
}

size_t descriptor_available(Stream *stream)
{
    int count = 0;
    return ioctl(stream->descriptor, FIONREAD, &count) == 0 && count > 0 ? (size_t)count : 0;
}

ptrdiff_t descriptor_try_write(int descriptor, const void *bytes, size_t count)
{
    ssize_t written = write(descriptor, bytes, count);
    return written < 0 && should_retry(descriptor, POLLOUT) ? 0 : written;
}

static size_t descriptor_write(Stream *stream, const void *bytes, size_t count)
{
    ptrdiff_t written = descriptor_try_write(stream->descriptor, bytes, count);
    if (written < 0)
        throw_io_error(errno);
    return (size_t)written;
}

static void descriptor_close(Stream *stream)
{
    AS(Stream, stream->owner)->is_closed = true;
    if (close(stream->descriptor) != 0 && errno != EINTR)
        throw_io_error(errno);
}

static void close_collected(void *object, UNUSED void *data)
{
    const Stream *stream = object;
    if (!stream->is_closed)
        close(stream->descriptor);
}

static Stream *descriptor_stream(Class *cls, const StreamKind *kind, int descriptor)
{
    Stream *stream = stream_new(cls, sizeof(Stream), kind, BYTES, NIL);
    stream->descriptor = descriptor;
    stream->owner = (Value)stream;
    return stream;
}

static Stream *closed_when_collected(Stream *stream)
{
    collector_on_death(stream, close_collected);
    return stream;
}

static const StreamKind input_kind = {
    .read = descriptor_read, .available = descriptor_available, .close = descriptor_close};
static const StreamKind output_kind = {.write = descriptor_write, .close = descriptor_close};

Stream *input_on_descriptor(Class *cls, int descriptor)
{
    Stream *stream = descriptor_stream(cls, &input_kind, descriptor);
    stream->is_buffered = true;
    return closed_when_collected(stream);
}

void ignore_broken_pipes(void)
{
    /* Only once: a JVM puts a handler of its own in place, which ignores the signal too. */
    static bool is_ignored;
    if (!__atomic_exchange_n(&is_ignored, true, __ATOMIC_RELAXED))
        signal(SIGPIPE, SIG_IGN);
}

Stream *output_to_descriptor(Class *cls, int descriptor, bool is_buffered)
{
    ignore_broken_pipes();
    Stream *stream = descriptor_stream(cls, &output_kind, descriptor);
    stream->is_buffered = is_buffered;
    return closed_when_collected(stream);
}

/* The caller keeps the descriptor, so collecting the stream does not close it. */
Value writer_on_descriptor(int descriptor)
{
    ignore_broken_pipes();
    Stream *bytes = descriptor_stream(CLS(FileOutputStream), &output_kind, descriptor);
    return (Value)writer_encoding(CLS(OutputStreamWriter), (Value)bytes, NIL);
}

static int open_patiently(const char *path, int flags, int permissions)
{
    int descriptor;
    while ((descriptor = open(path, flags | O_CLOEXEC, permissions)) < 0 && errno == EINTR)
        thread_poll();
    return descriptor;
}

int open_descriptor(const char *path, int flags, int permissions)
{
    bool is_writing = (flags & O_ACCMODE) != O_RDONLY;
    NOTIFY(hooks.on_path, string_from_c(path), is_writing);
    int descriptor = open_patiently(path, flags, permissions);
    if (descriptor >= 0 || errno != EMFILE)
        return descriptor;
    /* The JVM takes all the descriptors that it may have, and each jar needs one. */
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) == 0 && limit.rlim_cur < limit.rlim_max &&
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){limit.rlim_max, limit.rlim_max}) == 0)
        return open_patiently(path, flags, permissions);
    /* Streams that the program dropped unclosed may be holding the descriptors. */
    collector_run_with_finalizers();
    return open_patiently(path, flags, permissions);
}

int open_file(const char *path, int flags)
{
    int descriptor = open_descriptor(path, flags, NEW_FILE_MODE);
    int error = errno;
    struct stat status;
    if (descriptor >= 0 && fstat(descriptor, &status) == 0 && S_ISDIR(status.st_mode)) {
        close(descriptor);
        descriptor = -1;
        error = EISDIR;
    }
    if (descriptor < 0)
        THROW(FileNotFoundException, "%s (%s)", path, strerror(error));
    return descriptor;
}

static void close_descriptor_of(void *stream)
{
    close(((Stream *)stream)->descriptor);
}

#define MAX_TEXT_FILE_MEGABYTES 256

Value file_read_text(const char *path)
{
    Stream *stream =
        descriptor_stream(CLS(FileInputStream), &input_kind, open_file(path, O_RDONLY));
    Cleanup cleanup;
    cleanup_push(&cleanup, close_descriptor_of, stream);
    size_t most = (size_t)MAX_TEXT_FILE_MEGABYTES << 20;
    Items bytes = input_read_fully((Value)stream, BYTES, most + 1);
    cleanup_finish(&cleanup);
    if (bytes.count > most)
        THROW(IOException, "%s is larger than the limit of %d MB", path, MAX_TEXT_FILE_MEGABYTES);
    return string_from_utf8(bytes.start, bytes.count);
}
