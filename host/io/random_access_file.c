/* java.io.RandomAccessFile. It is a Stream only so as to own its descriptor, and buffers nothing.
 * Its methods for numbers and text are in lib/framelet/host/io/data_streams.clj. */
#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/io/file.h"
#include "vm/collections/vector.h"
#include "vm/io/streams.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"

CLASS(RandomAccessFile, "java.io.RandomAccessFile",
      "java.io.DataOutput java.io.DataInput java.io.Closeable");

static int flags_for(Value mode)
{
    static const struct {
        const char *name;
        int flags;
    } modes[] = {{"r", O_RDONLY},
                 {"rw", O_RDWR | O_CREAT},
                 {"rws", O_RDWR | O_CREAT | O_SYNC},
                 {"rwd", O_RDWR | O_CREAT | O_DSYNC}};
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        if (string_equals_c((Value)as_string(mode), modes[i].name))
            return modes[i].flags;
    }
    THROW(IllegalArgumentException,
          "Illegal mode \"%S\" must be one of \"r\", \"rw\", \"rws\", or \"rwd\"", mode);
}

CONSTRUCTOR(RandomAccessFile, 2, 2)
{
    int descriptor = open_file(path_argument(args[0]), flags_for(args[1]));
    return (Value)input_on_descriptor(CLS(RandomAccessFile), descriptor);
}

static int descriptor_of(Value file)
{
    stream_check_open(AS(Stream, file));
    return AS(Stream, file)->descriptor;
}

static int64_t checked(int64_t result)
{
    if (result < 0)
        throw_io_error(errno);
    return result;
}

METHOD(RandomAccessFile, read, 0, 3)
{
    uint8_t byte;
    Items into = argc > 1 ? array_argument(BYTES, args + 1, argc - 1) : (Items){&byte, 1};
    int64_t count = checked(read(descriptor_of(args[0]), into.start, into.count));
    if (count == 0 && into.count > 0)
        return fixnum(END_OF_INPUT);
    return fixnum(argc > 1 ? count : byte);
}

METHOD(RandomAccessFile, write, 1, 3)
{
    uint8_t byte = is_number(args[1]) ? (uint8_t)as_long(args[1]) : 0;
    Items from = is_number(args[1]) ? (Items){&byte, 1} : array_argument(BYTES, args + 1, argc - 1);
    for (size_t done = 0; done < from.count;)
        done += (size_t)checked(
            write(descriptor_of(args[0]), (uint8_t *)from.start + done, from.count - done));
    return NIL;
}

METHOD(RandomAccessFile, getFilePointer, 0, 0)
{
    return long_new(checked(lseek(descriptor_of(args[0]), 0, SEEK_CUR)));
}

METHOD(RandomAccessFile, seek, 1, 1)
{
    if (as_long(args[1]) < 0)
        THROW(IOException, "Negative seek offset");
    checked(lseek(descriptor_of(args[0]), as_long(args[1]), SEEK_SET));
    return NIL;
}

METHOD(RandomAccessFile, length, 0, 0)
{
    struct stat status;
    checked(fstat(descriptor_of(args[0]), &status));
    return long_new(status.st_size);
}

METHOD(RandomAccessFile, setLength, 1, 1)
{
    int descriptor = descriptor_of(args[0]);
    int64_t length = as_long(args[1]);
    checked(ftruncate(descriptor, length));
    if (lseek(descriptor, 0, SEEK_CUR) > length)
        lseek(descriptor, length, SEEK_SET);
    return NIL;
}

METHOD(RandomAccessFile, close, 0, 0)
{
    stream_close(AS(Stream, args[0]));
    return NIL;
}

HOST_INTERNAL(rt_open_file_parts, "open-file-parts", 1, 1, "([stream])",
              "For a stream on a file: a path that opens that file again, the position of the next "
              "byte, and whether it may be written.")
{
    Stream *stream = expect_stream(args[0], CLS(Closeable));
    int descriptor = descriptor_of(args[0]);
    if (stream->kind->write != NULL)
        stream_flush(stream);
    int64_t unread = (int64_t)(stream->limit - stream->position);
    int64_t position = checked(lseek(descriptor, 0, SEEK_CUR)) - unread;
    return VECTOR_OF(string_format("/proc/self/fd/%d", descriptor), long_new(position),
                     boolean((fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY));
}
