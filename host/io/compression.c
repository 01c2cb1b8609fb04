/* The streams of java.util.zip that compress and expand, on zlib. Its memory is on the collected
 * heap, so a stream that is never closed leaks nothing. */
#include "host/io/compression.h"

#include <zlib.h>

#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"

/* zlib chooses the wrapping by the size of the window. */
#define ZLIB_FORMAT MAX_WBITS
#define GZIP_FORMAT (MAX_WBITS + 16)
#define BARE_FORMAT (-MAX_WBITS)
#define UNKNOWN_SYSTEM 255
#define GZIP_FIRST_BYTE 0x1f
#define USUAL_MEMORY_LEVEL 8

typedef struct Codec {
    z_stream zlib;
    bool is_finished;
    bool flushes_data; /* `flush` writes all that has been given so far, at some cost in size */
    int64_t size;      /* of a zip entry, expanded; else negative */
    uint8_t packed[STREAM_BUFFER_ITEMS];
} Codec;

/* zlib's state points back at its z_stream, which therefore stays put when a proxy copies this. */
typedef struct ZipStream {
    Stream stream;
    Codec *codec;
} ZipStream;

/* zlib's state, which points to the rest, is one item. Its tables and windows are arrays. */
static void *allocate(UNUSED void *data, uInt count, uInt size)
{
    return count == 1 ? heap_alloc(size) : heap_alloc_bytes((size_t)count * size);
}

static void leave_to_collector(UNUSED void *data, UNUSED void *memory)
{
}

static ZipStream *zip_stream_new(Class *cls, const StreamKind *kind, Value inner)
{
    ZipStream *stream = (ZipStream *)stream_new(cls, sizeof(ZipStream), kind, BYTES, inner);
    stream->codec = NEW(Codec);
    stream->codec->size = -1;
    stream->codec->zlib.zalloc = allocate;
    stream->codec->zlib.zfree = leave_to_collector;
    return stream;
}

/* Expanding */

static bool has_packed_input(Stream *stream, Codec *codec)
{
    if (codec->zlib.avail_in == 0) {
        codec->zlib.next_in = codec->packed;
        codec->zlib.avail_in =
            (uInt)input_read(stream->inner, BYTES, codec->packed, sizeof codec->packed);
    }
    return codec->zlib.avail_in > 0;
}

/* A gzip file may be several, one after another. */
static bool has_next_member(Stream *stream, Codec *codec)
{
    return is_instance((Value)stream, CLS(GZIPInputStream)) && has_packed_input(stream, codec) &&
           codec->zlib.next_in[0] == GZIP_FIRST_BYTE;
}

static size_t read_expanded(Stream *stream, void *bytes, size_t most)
{
    Codec *codec = ((ZipStream *)stream)->codec;
    codec->zlib.next_out = bytes;
    codec->zlib.avail_out = (uInt)most;
    while (!codec->is_finished && codec->zlib.avail_out == most) {
        int status = inflate(&codec->zlib, Z_NO_FLUSH);
        if (status == Z_BUF_ERROR && !has_packed_input(stream, codec))
            THROW(EOFException, "Unexpected end of ZLIB input stream");
        if (status == Z_STREAM_END && has_next_member(stream, codec))
            inflateReset(&codec->zlib);
        else if (status == Z_STREAM_END)
            codec->is_finished = true;
        else if (status != Z_OK && status != Z_BUF_ERROR)
            THROW(ZipException, "%s", codec->zlib.msg != NULL ? codec->zlib.msg : zError(status));
    }
    return most - codec->zlib.avail_out;
}

/* Where the size is unknown, Java answers 1 until the end. */
static size_t expanded_bytes_left(Stream *stream)
{
    const Codec *codec = ((ZipStream *)stream)->codec;
    if (codec->size < 0)
        return !codec->is_finished && stream->position == stream->limit;
    int64_t left = codec->size - (int64_t)codec->zlib.total_out;
    return left > 0 ? (size_t)left : 0;
}

static ZipStream *expanding(Class *cls, Value input, int format)
{
    static const StreamKind kind = {.read = read_expanded, .available = expanded_bytes_left};
    ZipStream *stream = zip_stream_new(cls, &kind, (Value)expect(input, CLS(InputStream)));
    stream->stream.is_buffered = true;
    inflateInit2(&stream->codec->zlib, format);
    return stream;
}

CLASS(InflaterInputStream, "java.util.zip.InflaterInputStream", "java.io.FilterInputStream");
CLASS(GZIPInputStream, "java.util.zip.GZIPInputStream", "java.util.zip.InflaterInputStream");

CONSTRUCTOR(InflaterInputStream, 1, 1)
{
    return (Value)expanding(CLS(InflaterInputStream), args[0], ZLIB_FORMAT);
}

CONSTRUCTOR(GZIPInputStream, 1, 2)
{
    ZipStream *stream = expanding(CLS(GZIPInputStream), args[0], GZIP_FORMAT);
    if (!has_packed_input(&stream->stream, stream->codec))
        THROW_BARE(EOFException);
    if (stream->codec->packed[0] != GZIP_FIRST_BYTE)
        THROW(ZipException, "Not in GZIP format");
    return (Value)stream;
}

Value entry_inflater_new(Value input, int64_t size)
{
    ZipStream *stream = expanding(CLS(InflaterInputStream), input, BARE_FORMAT);
    stream->codec->size = size;
    return (Value)stream;
}

HOST_INTERNAL(rt_bare_inflater, "bare-inflater", 1, 1, "([input])",
              "Gives an InputStream that expands deflate data that have no header.")
{
    return entry_inflater_new(args[0], -1);
}

HOST_INTERNAL(rt_unused_input, "unused-input", 1, 1, "([inflater])",
              "Gives the bytes that an inflater has read beyond the end of its data.")
{
    const Codec *codec = ((ZipStream *)expect(args[0], CLS(InflaterInputStream)))->codec;
    return items_to_array(BYTES, codec->zlib.next_in, codec->zlib.avail_in);
}

/* Compressing */

static void deflate_all(Stream *stream, Codec *codec, int flush)
{
    do {
        codec->zlib.next_out = codec->packed;
        codec->zlib.avail_out = sizeof codec->packed;
        deflate(&codec->zlib, flush);
        output_write(stream->inner, BYTES, codec->packed,
                     sizeof codec->packed - codec->zlib.avail_out);
    } while (codec->zlib.avail_out == 0);
}

static size_t write_compressed(Stream *stream, const void *bytes, size_t count)
{
    Codec *codec = ((ZipStream *)stream)->codec;
    if (codec->is_finished)
        THROW(IOException, "write beyond end of stream");
    codec->zlib.next_in = (Bytef *)bytes;
    codec->zlib.avail_in = (uInt)count;
    deflate_all(stream, codec, Z_NO_FLUSH);
    return count;
}

static void finish_compressing(Stream *stream)
{
    Codec *codec = ((ZipStream *)stream)->codec;
    if (!codec->is_finished)
        deflate_all(stream, codec, Z_FINISH);
    codec->is_finished = true;
}

static void flush_compressed(Stream *stream)
{
    Codec *codec = ((ZipStream *)stream)->codec;
    if (codec->flushes_data && !codec->is_finished)
        deflate_all(stream, codec, Z_SYNC_FLUSH);
}

static ZipStream *compressing(Class *cls, Value output, int format, int level)
{
    static const StreamKind kind = {
        .write = write_compressed, .flush = flush_compressed, .close = finish_compressing};
    ZipStream *stream = zip_stream_new(cls, &kind, (Value)expect(output, CLS(OutputStream)));
    if (deflateInit2(&stream->codec->zlib, level, Z_DEFLATED, format, USUAL_MEMORY_LEVEL,
                     Z_DEFAULT_STRATEGY) != Z_OK)
        THROW(IllegalArgumentException, "invalid compression level");
    return stream;
}

CLASS(DeflaterOutputStream, "java.util.zip.DeflaterOutputStream", "java.io.FilterOutputStream");
CLASS(GZIPOutputStream, "java.util.zip.GZIPOutputStream", "java.util.zip.DeflaterOutputStream");

CONSTRUCTOR(DeflaterOutputStream, 1, 2)
{
    if (argc == 2 && !is_boolean(args[1]))
        throw_cast(args[1], "java.lang.Boolean");
    ZipStream *stream =
        compressing(CLS(DeflaterOutputStream), args[0], ZLIB_FORMAT, Z_DEFAULT_COMPRESSION);
    stream->codec->flushes_data = args[argc - 1] == TRUE_VALUE;
    return (Value)stream;
}

/* After the output may come the size of a buffer, and whether to flush the data. */
CONSTRUCTOR(GZIPOutputStream, 1, 3)
{
    static gz_header header = {.os = UNKNOWN_SYSTEM};
    if (argc > 1 && !is_boolean(args[1]) && as_int(args[1]) <= 0)
        THROW(IllegalArgumentException, "buffer size <= 0");
    ZipStream *stream =
        compressing(CLS(GZIPOutputStream), args[0], GZIP_FORMAT, Z_DEFAULT_COMPRESSION);
    stream->codec->flushes_data = args[argc - 1] == TRUE_VALUE;
    deflateSetHeader(&stream->codec->zlib, &header);
    deflate_all(&stream->stream, stream->codec, Z_NO_FLUSH);
    return (Value)stream;
}

HOST_INTERNAL(rt_bare_deflater, "bare-deflater", 2, 2, "([output level])",
              "Gives a DeflaterOutputStream that writes no header.")
{
    return (Value)compressing(CLS(DeflaterOutputStream), args[0], BARE_FORMAT, as_int(args[1]));
}

HOST_INTERNAL(rt_compressed_size, "compressed-size", 1, 1, "([stream])",
              "Gives how many compressed bytes a deflater has written, or an inflater has used.")
{
    if (is_instance(args[0], CLS(InflaterInputStream)))
        return long_new((int64_t)AS(ZipStream, args[0])->codec->zlib.total_in);
    const ZipStream *stream = expect(args[0], CLS(DeflaterOutputStream));
    return long_new((int64_t)stream->codec->zlib.total_out);
}

METHOD(DeflaterOutputStream, finish, 0, 0)
{
    StreamLock lock;
    stream_lock(&lock, AS(Stream, args[0]));
    finish_compressing(AS(Stream, args[0]));
    stream_unlock(&lock);
    return NIL;
}
