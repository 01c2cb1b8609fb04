/* Writing a container, compressing the content as it comes. */
#include <errno.h>
#include <zstd.h>

#include "debug/store/container.h"
#include "debug/store/header.h"
#include "vm/exec/error.h"
#include "vm/io/output_file.h"
#include "vm/memory/heap.h"
#include "vm/text/text.h"

#define BUFFER_BYTES (128 << 10)
#define COMPRESSION_LEVEL 1

typedef struct Saving {
    FileWriter room;
    const char *path;
    const FileFormat *format;
    void (*body)(FileWriter *writer, void *data);
    void *data;
    FILE *file;
    ZSTD_CCtx *compressor;
    uint64_t expanded_size;
    uint8_t *pending, *compressed;
} Saving;

static void require(const Saving *saving, bool has_succeeded)
{
    if (!has_succeeded)
        throw_cannot_save(saving->path, strerror(errno));
}

static void compress_pending(Saving *saving, ZSTD_EndDirective directive)
{
    size_t size = (size_t)(saving->room.next - saving->pending);
    saving->room.next = saving->pending;
    if (saving->file == NULL)
        return;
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
            throw_cannot_save(saving->path, ZSTD_getErrorName(unflushed));
        require(saving, fwrite(output.dst, 1, output.pos, saving->file) == output.pos);
    } while (input.pos < input.size || (directive == ZSTD_e_end && unflushed > 0));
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

static FileHeader header_of(const FileFormat *format, uint64_t expanded_size)
{
    FileHeader header = {
        .magic = FILE_MAGIC, .version = format->version, .expanded_size = expanded_size};
    strncpy(header.format, format->name, sizeof header.format - 1);
    return header;
}

static void put_header(const Saving *saving)
{
    FileHeader header = header_of(saving->format, saving->expanded_size);
    require(saving, fseek(saving->file, 0, SEEK_SET) == 0 &&
                        fwrite(&header, sizeof header, 1, saving->file) == 1);
}

static bool starts_as_format(const char *bytes, size_t size, const void *format)
{
    FileHeader header = header_of(format, 0);
    size_t compared = offsetof(FileHeader, version);
    return size >= compared && memcmp(bytes, &header, compared) == 0;
}

static FileKind kind_of(const FileFormat *format)
{
    return (FileKind){.name = string_to_c(string_format("a %s", format->name)),
                      .is_start = starts_as_format,
                      .data = format,
                      .is_private = true};
}

static void free_compressor(void *compressor)
{
    ZSTD_freeCCtx(compressor);
}

static void write_container(FILE *file, void *data)
{
    Saving *saving = data;
    saving->file = file;
    saving->compressor = ZSTD_createCCtx();
    require(saving, saving->compressor != NULL);
    Cleanup cleanup;
    cleanup_push(&cleanup, free_compressor, saving->compressor);
    ZSTD_CCtx_setParameter(saving->compressor, ZSTD_c_compressionLevel, COMPRESSION_LEVEL);
    ZSTD_CCtx_setParameter(saving->compressor, ZSTD_c_checksumFlag, 1);
    put_header(saving);
    saving->body(&saving->room, saving->data);
    compress_pending(saving, ZSTD_e_end);
    put_header(saving);
    cleanup_finish(&cleanup);
}

void file_check_saving(const char *path, const FileFormat *format)
{
    FileKind kind = kind_of(format);
    output_file_check(path, &kind);
}

void file_save(const char *path, const FileFormat *format,
               void (*body)(FileWriter *writer, void *data), void *data)
{
    Saving saving = {.path = path,
                     .format = format,
                     .body = body,
                     .data = data,
                     .pending = heap_alloc_bytes(BUFFER_BYTES),
                     .compressed = heap_alloc_bytes(BUFFER_BYTES)};
    saving.room = (FileWriter){saving.pending, saving.pending + BUFFER_BYTES};
    FileKind kind = kind_of(format);
    output_file_write(path, &kind, write_container, &saving);
}

FileWriter *file_writer_discarding(void)
{
    Saving *saving = NEW(Saving);
    saving->pending = heap_alloc_bytes(BUFFER_BYTES);
    saving->room = (FileWriter){saving->pending, saving->pending + BUFFER_BYTES};
    return &saving->room;
}
