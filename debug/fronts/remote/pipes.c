/* Reading a child's pipe in two steps, waiting and taking. One thread can then wait for output
 * while another takes all that is there, to put it ahead of a message. */
#include <errno.h>
#include <poll.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "vm/io/streams.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"

static int pipe_descriptor(Value in)
{
    return expect_stream(in, CLS(InputStream))->descriptor;
}

DEBUG_INTERNAL(await_pipe, "await-pipe", 1, 1, "([in])",
               "Waits until a pipe has bytes, and reads none. False once it has ended.")
{
    struct pollfd wanted = {pipe_descriptor(args[0]), POLLIN, 0};
    while (poll(&wanted, 1, -1) < 0 && errno == EINTR)
        thread_poll();
    return boolean(wanted.revents & POLLIN);
}

DEBUG_INTERNAL(
    take_from_pipe, "take-from-pipe", 1, 1, "([in])",
    "All the bytes that a pipe holds now, which may be none. It must have no other reader.")
{
    int descriptor = pipe_descriptor(args[0]), count = 0;
    ioctl(descriptor, FIONREAD, &count);
    char *bytes = heap_alloc_bytes((size_t)count + 1);
    ssize_t taken = count > 0 ? read(descriptor, bytes, (size_t)count) : 0;
    return items_to_array(BYTES, bytes, taken > 0 ? (size_t)taken : 0);
}
