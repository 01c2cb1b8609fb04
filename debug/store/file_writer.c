/* Writing a container: compressing as the content comes, into a temporary file beside the real one.
 */
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include "debug/store/container.h"
#include "debug/store/header.h"
#include "vm/error.h"
#include "vm/heap.h"
#include "vm/text.h"

#define BUFFER_BYTES (128 << 10)
#define COMPRESSION_LEVEL 1

struct FileWriter {
    const char *path;
    char *temporary_path; /* NULL once it has been renamed */
    const FileFormat *format;
    FILE *file;
    ZSTD_CCtx *compressor;
    uint64_t expanded_size;
    uint8_t *pending, *compressed;
    size_t pending_size;
};

static _Noreturn void refuse(const FileWriter *writer, const char *cause)
{
    THROW(IOException, "Cannot save %s: %s", writer->path, cause);
}

static void require(const FileWriter *writer, bool has_succeeded)
{
    if (!has_succeeded)
        refuse(writer, strerror(errno));
}

static void compress_pending(FileWriter *writer, ZSTD_EndDirective directive)
{
    writer->expanded_size += writer->pending_size;
    if (writer->expanded_size > writer->format->most_expanded_bytes)
        THROW(IOException, "Cannot save %s: a %s may expand to at most %ld MB", writer->path,
              writer->format->name, (int64_t)writer->format->most_expanded_bytes >> MEGABYTE_BITS);
    ZSTD_inBuffer input = {writer->pending, writer->pending_size, 0};
    size_t unflushed;
    do {
        ZSTD_outBuffer output = {writer->compressed, BUFFER_BYTES, 0};
        unflushed = ZSTD_compressStream2(writer->compressor, &output, &input, directive);
        if (ZSTD_isError(unflushed))
            refuse(writer, ZSTD_getErrorName(unflushed));
        require(writer, fwrite(output.dst, 1, output.pos, writer->file) == output.pos);
    } while (input.pos < input.size || (directive == ZSTD_e_end && unflushed > 0));
    writer->pending_size = 0;
    thread_poll();
}

void put_byte(FileWriter *writer, uint8_t byte)
{
    if (unlikely(writer->pending_size == BUFFER_BYTES))
        compress_pending(writer, ZSTD_e_continue);
    writer->pending[writer->pending_size++] = byte;
}

void put_number(FileWriter *writer, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        put_byte(writer, (uint8_t)(number | 0x80));
    put_byte(writer, (uint8_t)number);
}

void put_bytes(FileWriter *writer, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        if (writer->pending_size == BUFFER_BYTES)
            compress_pending(writer, ZSTD_e_continue);
        size_t room = BUFFER_BYTES - writer->pending_size;
        size_t part = size - done < room ? size - done : room;
        memcpy(writer->pending + writer->pending_size, (const uint8_t *)bytes + done, part);
        writer->pending_size += part;
        done += part;
    }
}

static void put_header(const FileWriter *writer)
{
    FileHeader header = {.magic = FILE_MAGIC,
                         .version = writer->format->version,
                         .expanded_size = writer->expanded_size};
    strncpy(header.format, writer->format->name, sizeof header.format - 1);
    require(writer, fseek(writer->file, 0, SEEK_SET) == 0 &&
                        fwrite(&header, sizeof header, 1, writer->file) == 1);
}

static void release(void *data)
{
    FileWriter *writer = data;
    ZSTD_freeCCtx(writer->compressor);
    if (writer->file != NULL)
        fclose(writer->file);
    if (writer->temporary_path != NULL)
        unlink(writer->temporary_path);
}

static void start(FileWriter *writer)
{
    /* Renaming would put a plain file in place of a device such as /dev/null. */
    struct stat status;
    if (stat(writer->path, &status) == 0 && !S_ISREG(status.st_mode))
        refuse(writer, "it is not a regular file");
    char *temporary_path = string_to_c(string_format("%s.XXXXXX", writer->path));
    int descriptor = mkostemp(temporary_path, O_CLOEXEC);
    require(writer, descriptor >= 0);
    writer->temporary_path = temporary_path;
    writer->file = fdopen(descriptor, "wb");
    writer->compressor = ZSTD_createCCtx();
    require(writer, writer->file != NULL && writer->compressor != NULL);
    ZSTD_CCtx_setParameter(writer->compressor, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(writer->compressor, ZSTD_c_checksumFlag, 1);
    put_header(writer);
}

static void finish(FileWriter *writer)
{
    compress_pending(writer, ZSTD_e_end);
    put_header(writer);
    require(writer, fflush(writer->file) == 0 && fsync(fileno(writer->file)) == 0 &&
                        rename(writer->temporary_path, writer->path) == 0);
    writer->temporary_path = NULL;
}

void file_save(const char *path, const FileFormat *format,
               void (*body)(FileWriter *writer, void *data), void *data)
{
    FileWriter writer = {.path = path,
                         .format = format,
                         .pending = heap_alloc_bytes(BUFFER_BYTES),
                         .compressed = heap_alloc_bytes(BUFFER_BYTES)};
    Cleanup cleanup;
    cleanup_push(&cleanup, release, &writer);
    start(&writer);
    body(&writer, data);
    finish(&writer);
    cleanup_pop(&cleanup);
    release(&writer);
}
