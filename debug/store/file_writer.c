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
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/text/text.h"

#define BUFFER_BYTES (128 << 10)
#define COMPRESSION_LEVEL 1

typedef struct Saving {
    FileWriter room;
    const char *path;
    char *temporary_path; /* NULL once it has been renamed */
    const FileFormat *format;
    FILE *file;
    ZSTD_CCtx *compressor;
    uint64_t expanded_size;
    uint8_t *pending, *compressed;
} Saving;

static _Noreturn void refuse(const Saving *saving, const char *cause)
{
    THROW(IOException, "Cannot save %s: %s", saving->path, cause);
}

static void require(const Saving *saving, bool has_succeeded)
{
    if (!has_succeeded)
        refuse(saving, strerror(errno));
}

static void compress_pending(Saving *saving, ZSTD_EndDirective directive)
{
    size_t size = (size_t)(saving->room.next - saving->pending);
    saving->expanded_size += size;
    if (saving->expanded_size > saving->format->most_expanded_bytes)
        THROW(IOException, "Cannot save %s: a %s may expand to at most %ld MB", saving->path,
              saving->format->name, (int64_t)saving->format->most_expanded_bytes >> MEGABYTE_BITS);
    ZSTD_inBuffer input = {saving->pending, size, 0};
    size_t unflushed;
    do {
        ZSTD_outBuffer output = {saving->compressed, BUFFER_BYTES, 0};
        unflushed = ZSTD_compressStream2(saving->compressor, &output, &input, directive);
        if (ZSTD_isError(unflushed))
            refuse(saving, ZSTD_getErrorName(unflushed));
        require(saving, fwrite(output.dst, 1, output.pos, saving->file) == output.pos);
    } while (input.pos < input.size || (directive == ZSTD_e_end && unflushed > 0));
    saving->room.next = saving->pending;
    thread_poll();
}

void put_bytes(FileWriter *writer, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        if (writer->next == writer->end)
            compress_pending((Saving *)writer, ZSTD_e_continue);
        size_t room = (size_t)(writer->end - writer->next);
        size_t part = size - done < room ? size - done : room;
        writer->next = mempcpy(writer->next, (const uint8_t *)bytes + done, part);
        done += part;
    }
}

static void put_header(const Saving *saving)
{
    FileHeader header = {.magic = FILE_MAGIC,
                         .version = saving->format->version,
                         .expanded_size = saving->expanded_size};
    strncpy(header.format, saving->format->name, sizeof header.format - 1);
    require(saving, fseek(saving->file, 0, SEEK_SET) == 0 &&
                        fwrite(&header, sizeof header, 1, saving->file) == 1);
}

static void release(void *data)
{
    Saving *saving = data;
    ZSTD_freeCCtx(saving->compressor);
    if (saving->file != NULL)
        fclose(saving->file);
    if (saving->temporary_path != NULL)
        unlink(saving->temporary_path);
}

static void start(Saving *saving)
{
    /* Renaming would put a plain file in place of a device such as /dev/null. */
    struct stat status;
    if (stat(saving->path, &status) == 0 && !S_ISREG(status.st_mode))
        refuse(saving, "it is not a regular file");
    char *temporary_path = string_to_c(string_format("%s.XXXXXX", saving->path));
    int descriptor = mkostemp(temporary_path, O_CLOEXEC);
    require(saving, descriptor >= 0);
    saving->temporary_path = temporary_path;
    saving->file = fdopen(descriptor, "wb");
    saving->compressor = ZSTD_createCCtx();
    require(saving, saving->file != NULL && saving->compressor != NULL);
    ZSTD_CCtx_setParameter(saving->compressor, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(saving->compressor, ZSTD_c_checksumFlag, 1);
    put_header(saving);
}

static void finish(Saving *saving)
{
    compress_pending(saving, ZSTD_e_end);
    put_header(saving);
    require(saving, fflush(saving->file) == 0 && fsync(fileno(saving->file)) == 0 &&
                        rename(saving->temporary_path, saving->path) == 0);
    saving->temporary_path = NULL;
}

void file_save(const char *path, const FileFormat *format,
               void (*body)(FileWriter *writer, void *data), void *data)
{
    Saving saving = {.path = path,
                     .format = format,
                     .pending = heap_alloc_bytes(BUFFER_BYTES),
                     .compressed = heap_alloc_bytes(BUFFER_BYTES)};
    saving.room = (FileWriter){saving.pending, saving.pending + BUFFER_BYTES};
    Cleanup cleanup;
    cleanup_push(&cleanup, release, &saving);
    start(&saving);
    body(&saving.room, data);
    finish(&saving);
    cleanup_finish(&cleanup);
}
