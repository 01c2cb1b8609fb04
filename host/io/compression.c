/* The streams of java.util.zip that compress and expand, on zlib. Its memory is on the collected
 * heap, so a stream that is never closed leaks nothing. */
#include <zlib.h>

#include "vm/io/streams.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"

/* zlib chooses the wrapping by the size of the window. */
#define ZLIB_FORMAT MAX_WBITS
#define GZIP_FORMAT (MAX_WBITS + 16)
#define GZIP_FIRST_BYTE 0x1f
#define USUAL_MEMORY_LEVEL 8

typedef struct Codec {
    z_stream zlib;
    bool is_finished;
    uint8_t packed[STREAM_BUFFER_ITEMS];
} Codec;

/* zlib's state points back at its z_stream, which therefore stays put when a proxy copies this. */
typedef struct ZipStream {
    Stream stream;
    Codec *codec;
} ZipStream;

static void *allocate(UNUSED void *data, uInt count, uInt size)
{
    return heap_alloc((size_t)count * size);
}

static void leave_to_collector(UNUSED void *data, UNUSED void *memory)
{
}

static ZipStream *zip_stream_new(Class *cls, const StreamKind *kind, Value inner)
{
    ZipStream *stream = (ZipStream *)stream_new(cls, sizeof(ZipStream), kind, BYTES, inner);
    stream->codec = NEW(Codec);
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

static ZipStream *expanding(Class *cls, Value input, int format)
{
    static const StreamKind kind = {.read = read_expanded};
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

static Value compressing(Class *cls, Value output, int format)
{
    static const StreamKind kind = {.write = write_compressed, .close = finish_compressing};
    ZipStream *stream = zip_stream_new(cls, &kind, (Value)expect(output, CLS(OutputStream)));
    deflateInit2(&stream->codec->zlib, Z_DEFAULT_COMPRESSION, Z_DEFLATED, format,
                 USUAL_MEMORY_LEVEL, Z_DEFAULT_STRATEGY);
    return (Value)stream;
}

CLASS(DeflaterOutputStream, "java.util.zip.DeflaterOutputStream", "java.io.FilterOutputStream");
CLASS(GZIPOutputStream, "java.util.zip.GZIPOutputStream", "java.util.zip.DeflaterOutputStream");

CONSTRUCTOR(DeflaterOutputStream, 1, 1)
{
    return compressing(CLS(DeflaterOutputStream), args[0], ZLIB_FORMAT);
}

CONSTRUCTOR(GZIPOutputStream, 1, 2)
{
    return compressing(CLS(GZIPOutputStream), args[0], GZIP_FORMAT);
}

METHOD(DeflaterOutputStream, finish, 0, 0)
{
    StreamLock lock;
    stream_lock(&lock, AS(Stream, args[0]));
    finish_compressing(AS(Stream, args[0]));
    stream_unlock(&lock);
    return NIL;
}
