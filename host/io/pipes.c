/* PipedInputStream and PipedOutputStream: the two ends of a pipe of the system's. */
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "vm/io/streams.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"

CLASS(PipedInputStream, "java.io.PipedInputStream", "java.io.InputStream");
CLASS(PipedOutputStream, "java.io.PipedOutputStream", "java.io.OutputStream");

#define NOT_CONNECTED (-1)

static Value connect_ends(Value input, Value output)
{
    Stream *reading = expect_stream(input, CLS(PipedInputStream));
    Stream *writing = expect_stream(output, CLS(PipedOutputStream));
    if (reading->descriptor != NOT_CONNECTED || writing->descriptor != NOT_CONNECTED)
        THROW(IOException, "Already connected");
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        throw_io_error(errno);
    reading->descriptor = ends[0];
    writing->descriptor = ends[1];
    return NIL;
}

/* The arguments are the other end, a size that is ignored, or both. */
CONSTRUCTOR(PipedInputStream, 0, 2)
{
    Value input = (Value)input_on_descriptor(CLS(PipedInputStream), NOT_CONNECTED);
    if (argc > 0 && !is_number(args[0]))
        connect_ends(input, args[0]);
    return input;
}

CONSTRUCTOR(PipedOutputStream, 0, 1)
{
    Value output = (Value)output_to_descriptor(CLS(PipedOutputStream), NOT_CONNECTED, false);
    if (argc > 0)
        connect_ends(args[0], output);
    return output;
}

METHOD(PipedInputStream, connect, 1, 1)
{
    return connect_ends(args[0], args[1]);
}

METHOD(PipedOutputStream, connect, 1, 1)
{
    return connect_ends(args[1], args[0]);
}
