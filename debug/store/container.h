/* The container of context and recording files: a header, and one checksummed zstd frame.
 *
 * docs/context-format.md is the specification. What is inside is a run of numbers, raw bytes and
 * values (values.h), in whatever order the writer and the reader agree on. */
#ifndef FRAMELET_DEBUG_STORE_CONTAINER_H
#define FRAMELET_DEBUG_STORE_CONTAINER_H

#include "vm/value.h"

typedef struct FileFormat {
    const char *name; /* "context": stands in the header, so at most 11 letters */
    uint32_t version; /* the newest: the one that is written */
    uint64_t most_expanded_bytes;
} FileFormat;

typedef struct FileWriter {
    uint8_t *next, *end; /* the room that is left in its buffer */
} FileWriter;

/* Throws if file_save would refuse the path. */
void file_check_saving(const char *path, const FileFormat *format);
/* Has body write the content, and saves it by the rules of vm/io/output_file.h, with mode 0600. */
void file_save(const char *path, const FileFormat *format,
               void (*body)(FileWriter *writer, void *data), void *data);
/* A writer that keeps nothing, for a dry run. */
FileWriter *file_writer_discarding(void);

void put_bytes(FileWriter *writer, const void *bytes, size_t size);

static inline void put_byte(FileWriter *writer, uint8_t byte)
{
    if (likely(writer->next < writer->end))
        *writer->next++ = byte;
    else
        put_bytes(writer, (uint8_t[]){byte}, 1);
}

static inline void put_number(FileWriter *writer, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        put_byte(writer, (uint8_t)(number | 0x80));
    put_byte(writer, (uint8_t)number);
}

/* The expanded content of a file whose checksum was right. That proves no more than that it was not
 * damaged by accident, so trust nothing that it says. */
typedef struct FileReader {
    const uint8_t *start, *next, *end;
    uint32_t version;
} FileReader;

/* Reports that `done` of `total` bytes of the file have been expanded. */
typedef void (*Progress)(uint64_t done, uint64_t total, void *data);

/* Checks the whole file, and returns what body makes of its content, all of which it must read.
 * Every failure, body's too, becomes an IOException with the path and the cause. progress may be
 * NULL. */
Value file_open(const char *path, const FileFormat *format, Progress progress,
                Value (*body)(FileReader *reader, void *data), void *data);

/* For content that no writer would have made. The message is made by text_format. */
_Noreturn void throw_damaged(const char *format, ...);

static inline uint8_t get_byte(FileReader *reader)
{
    if (unlikely(reader->next == reader->end))
        throw_damaged("its content ends too soon");
    return *reader->next++;
}

void require_end(const FileReader *reader);
uint64_t get_number(FileReader *reader);
/* A number of things that follow, each of which takes a byte at least. */
size_t get_count(FileReader *reader);
/* The bytes are not copied. To keep them, keep reader->start, which is on the collected heap. */
const uint8_t *get_bytes(FileReader *reader, size_t size);

#endif
