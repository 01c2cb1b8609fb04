/* Streams: the one structure behind every built-in InputStream, OutputStream, Reader and Writer.
 *
 * A stream carries items, which are bytes or UTF-16 units. Buffering, marks, pushback, locking and
 * closing are the same for both, and a StreamKind supplies what differs: where items come from or
 * go to.
 *
 * A program's proxy of one of the four abstract classes is no Stream; a proxy of any other is one.
 * The functions that take a Value honour a proxy's methods, and those that take a Stream do what
 * its superclass would. */
#ifndef FRAMELET_VM_IO_STREAMS_H
#define FRAMELET_VM_IO_STREAMS_H

#include "vm/exec/error.h"
#include "vm/io/io.h"

#define STREAM_BUFFER_ITEMS 8192
#define NEW_FILE_MODE 0666
#define NO_MARK SIZE_MAX

/* The size of an item. */
typedef enum Width { BYTES = 1, UNITS = 2 } Width;

typedef struct Stream Stream;

/* Each function may be NULL, and is called with the stream locked. */
typedef struct StreamKind {
    /* Waits for at least one item, and gives 0 only at the end of the input. */
    size_t (*read)(Stream *stream, void *items, size_t most);
    /* How many items `read` could give without waiting. */
    size_t (*available)(Stream *stream);
    /* Gives how many items it took, and is called again for the rest. */
    size_t (*write)(Stream *stream, const void *items, size_t count);
    /* Passes on what the kind itself holds back, before the inner stream is flushed. */
    void (*flush)(Stream *stream);
    /* The last step before the inner stream is closed. */
    void (*close)(Stream *stream);
} StreamKind;

struct Stream {
    Object header;
    const StreamKind *kind;
    Width width;
    Value inner; /* the stream that this one wraps, which is flushed and closed with it; or nil */
    /* The string or array that buffer points into. A stream with a finalizer is its own owner, so
     * that a proxy, which is a copy, keeps the original alive. */
    Value owner;
    int descriptor;

    /* The items from position to limit are waiting: to be read, or to be passed on. */
    uint8_t *buffer;
    size_t position, limit, capacity;
    size_t mark, mark_reach; /* reset works until mark_reach items past the mark have been read */

    bool is_buffered; /* else the buffer holds all that is in memory, or what was pushed back */
    bool supports_mark;
    bool skips_newline; /* a line just ended in \r, so a \n that follows belongs to it */
    bool flushes_lines;
    bool is_mid_line; /* the last text written did not end with a newline */
    bool stays_open;  /* closing it only flushes it */
    bool is_closed;
    pthread_mutex_t lock; /* recursive */
};

/* stream.c */
/* size is that of a structure that starts with a Stream. */
Stream *stream_new(Class *cls, size_t size, const StreamKind *kind, Width width, Value inner);
/* The Stream of a proxy or a Java object, or NULL if it is none. */
Stream *stream_behind(Value v);
/* Whether the program has given v a method of this name for argc arguments, v included. */
bool has_own_method(Value v, const char *name, int argc);

/* v as a Stream, or NULL if it is a proxy that is none. Throws unless v is an instance of cls. */
static inline Stream *stream_of(Value v, const Class *cls)
{
    Stream *stream = expect(v, cls);
    bool is_built_in = (stream->header.cls->flags & (CLASS_DEFINED | CLASS_FOREIGN)) == 0;
    return likely(is_built_in) ? stream : stream_behind(v);
}

/* The same, but NULL also for a proxy that has replaced the method. */
static inline Stream *stream_for(Value v, const Class *cls, const char *method)
{
    return has_defined_class(v) && has_own_method(v, method, -1) ? NULL : stream_of(v, cls);
}

/* Like stream_of, but never NULL. */
Stream *expect_stream(Value v, const Class *cls);

typedef struct StreamLock {
    Cleanup cleanup;
    Stream *held;
} StreamLock;

void stream_lock_slow(StreamLock *lock, Stream *stream);
void stream_unlock_slow(StreamLock *lock);

/* A throw unlocks too. */
static inline void stream_lock(StreamLock *lock, Stream *stream)
{
    lock->held = NULL;
    if (threads_are_running)
        stream_lock_slow(lock, stream);
}

static inline void stream_unlock(StreamLock *lock)
{
    if (lock->held != NULL)
        stream_unlock_slow(lock);
}

_Noreturn void throw_stream_closed(const Stream *stream);

/* Every operation starts here, also on each stream of a chain, which may be of any length. */
static inline void stream_check_open(const Stream *stream)
{
    check_c_stack();
    if (unlikely(stream->is_closed))
        throw_stream_closed(stream);
}

/* Makes the buffer hold at least this many items, and keeps those that it has. */
void stream_reserve(Stream *stream, size_t capacity);
void stream_close(Stream *stream);
/* A byte[] or char[] of a copy of the items, which may be NULL for zeroes. */
Value items_to_array(Width width, const void *items, size_t count);

typedef struct Items {
    void *start;
    size_t count;
} Items;

/* The checked part of an array that the arguments (array) or (array offset length) stand for. */
Items array_argument(Width width, const Value *args, int argc);

/* input.c */
Stream *input_on_memory(Class *cls, Width width, Value owner, Items items);
/* With pushback 0 it reads ahead; else it never does, and can take back that many items. */
Stream *input_on_stream(Class *cls, size_t size, Width width, Value inner, size_t pushback);
/* These take an InputStream for BYTES and a Reader for UNITS. */
int input_read_one(Value input, Width width);
size_t input_read(Value input, Width width, void *items, size_t most);
size_t input_available(Value input, Width width);
/* Reads up to `most` items, stopping early only at the end. They are on the collected heap. */
Items input_read_fully(Value input, Width width, size_t most);
/* Writes all the rest to an output of the same width, and gives the count. */
int64_t input_transfer(Value input, Width width, Value output);
size_t stream_read(Stream *stream, void *items, size_t most);
size_t stream_available(Stream *stream);
int stream_read_one(Stream *stream);
Value stream_read_line(Stream *stream);
void stream_unread(Stream *stream, const void *items, size_t count);
void stream_reset(Stream *stream);

/* output.c */
Stream *output_to_memory(Class *cls, Width width);
Stream *output_to_stream(Class *cls, size_t size, Width width, Value inner, bool is_buffered);
/* Takes an OutputStream for BYTES and a Writer for UNITS. */
void output_write(Value output, Width width, const void *items, size_t count);
void output_flush(Value output);
void stream_write(Stream *stream, const void *items, size_t count);
/* Passes on what is buffered, without flushing the inner stream. */
void stream_drain(Stream *stream);
void stream_flush(Stream *stream);

/* descriptors.c. A descriptor is closed with its stream, or when that is collected. */
Stream *input_on_descriptor(Class *cls, int descriptor);
Stream *output_to_descriptor(Class *cls, int descriptor, bool is_buffered);
size_t descriptor_read(Stream *stream, void *bytes, size_t most);
size_t descriptor_available(Stream *stream);
/* Like write(2), except that it gives 0 where the call is to be made again. */
ptrdiff_t descriptor_try_write(int descriptor, const void *bytes, size_t count);
/* Lets a write to a closed pipe fail, where it would end the process. */
void ignore_broken_pipes(void);
/* Like open(2). Children do not inherit the descriptor. */
int open_descriptor(const char *path, int flags, int permissions);
/* The same, but it throws FileNotFoundException, also for a folder. */
int open_file(const char *path, int flags);
/* Throws IOException with the text of an errno value. */
_Noreturn void throw_io_error(int error);

/* encoding.c. A charset is a name, a Charset, or nil for UTF-8. */
Stream *reader_decoding(Class *cls, Value input, Value charset);
Stream *writer_encoding(Class *cls, Value output, Value charset);
/* The name of the charset of one of those. */
Value stream_charset_name(Stream *stream);
Value decode_bytes(Value owner, Items bytes, Value charset);

/* line_reader.c: clojure.lang.LineNumberingPushbackReader */
Value line_reader_new(Value reader);
int line_reader_read(Value reader);
void line_reader_unread(Value reader, int unit);
Value line_reader_read_line(Value reader);
int reader_line(Value reader);
int reader_column(Value reader);
/* Keeps what is read from now on, for reader_end_capture to give as a string. */
void reader_start_capture(Value reader);
Value reader_end_capture(Value reader);
void reader_drop_capture(Value reader);

/* standard.c */
/* System/in, System/out or System/err. */
Value standard_stream(int descriptor);
/* Flushes standard output. A failure is not thrown, but shows in the exit status. */
void flush_standard_output(void);
/* hook is a Thread that has not been started. */
void shutdown_hook_add(Value hook);
bool shutdown_hook_remove(Value hook);
void delete_at_exit(Value path);

#endif
