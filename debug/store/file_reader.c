/* Reading a container. The header and the checksum are checked before any of the content is used.
 */
#include <errno.h>
#include <stdio.h>
#include <zstd.h>

#include "debug/context/settings.h"
#include "debug/store/container.h"
#include "debug/store/header.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/text/text.h"

#define BUFFER_BYTES (128 << 10)

typedef struct Opening {
    const char *path;
    const FileFormat *format;
    Progress progress;
    Value (*body)(FileReader *reader, void *data);
    void *data;
    FILE *file;
    ZSTD_DCtx *expander;
} Opening;

/* The cause of a refusal, to which file_open adds the path. */
#define REFUSE(...) THROW(IOException, __VA_ARGS__)

void throw_damaged(const char *format, ...)
{
    Text cause = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&cause, format, arguments);
    va_end(arguments);
    REFUSE("it is damaged (%S)", text_to_string(&cause));
}

uint64_t get_number(FileReader *reader)
{
    uint64_t number = 0;
    for (int shift = 0; shift < 64; shift += 7) {
        uint8_t byte = get_byte(reader);
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    throw_damaged("a number is too long");
}

static void require_bytes(const FileReader *reader, uint64_t size)
{
    if (size > (uint64_t)(reader->end - reader->next))
        throw_damaged("its content ends too soon");
}

size_t get_count(FileReader *reader)
{
    uint64_t count = get_number(reader);
    require_bytes(reader, count);
    return count;
}

const uint8_t *get_bytes(FileReader *reader, size_t size)
{
    require_bytes(reader, size);
    reader->next += size;
    return reader->next - size;
}

void require_end(const FileReader *reader)
{
    if (reader->next != reader->end)
        throw_damaged("more follows its content");
}

static size_t read_some(const Opening *opening, void *buffer, size_t size)
{
    size_t count = fread(buffer, 1, size, opening->file);
    if (ferror(opening->file))
        REFUSE("%s", strerror(errno));
    return count;
}

static FileHeader read_header(const Opening *opening)
{
    static const uint8_t magic[] = FILE_MAGIC;
    const FileFormat *format = opening->format;
    FileHeader header = {0};
    size_t size = read_some(opening, &header, sizeof header);
    if (size == 0)
        REFUSE("it is empty, and so not a framelet %s file", format->name);
    if (memcmp(header.magic, magic, size < sizeof magic ? size : sizeof magic) != 0)
        REFUSE("it is not a framelet %s file", format->name);
    if (size < sizeof header)
        REFUSE("it is truncated");
    char name[sizeof header.format] = {0};
    strncpy(name, format->name, sizeof name - 1);
    if (memcmp(name, header.format, sizeof name) != 0)
        REFUSE("it is not a %s file, but another kind of framelet file ('framelet inspect' opens a "
               "context, and 'framelet replay' a recording)",
               format->name);
    if (header.version > format->version)
        REFUSE("it has format version %ld, which is newer than this framelet (%s) can read; use a "
               "later release",
               (int64_t)header.version, FRAMELET_VERSION);
    if (header.version == 0)
        throw_damaged("it has no format version");
    if (header.expanded_size > format->most_expanded_bytes)
        REFUSE("it expands past the limit of %ld MB",
               (int64_t)format->most_expanded_bytes >> MEGABYTE_BITS);
    return header;
}

/* Returns whether the frame has ended. */
static bool expand_some(const Opening *opening, ZSTD_inBuffer *input, ZSTD_outBuffer *output)
{
    while (input->pos < input->size) {
        size_t wanted = ZSTD_decompressStream(opening->expander, output, input);
        if (ZSTD_isError(wanted))
            throw_damaged("%s", ZSTD_getErrorName(wanted));
        if (output->pos == output->size)
            throw_damaged("it expands past the size that it states");
        if (wanted == 0)
            return true;
    }
    return false;
}

static const uint8_t *expand(const Opening *opening, size_t size)
{
    /* One byte more, so that content which goes on is noticed. */
    ZSTD_outBuffer output = {heap_alloc_bytes(size + 1), size + 1, 0};
    uint8_t *buffer = heap_alloc_bytes(BUFFER_BYTES);
    ZSTD_inBuffer input;
    do {
        thread_poll();
        if (opening->progress != NULL)
            opening->progress(output.pos, size, opening->data);
        input = (ZSTD_inBuffer){buffer, read_some(opening, buffer, BUFFER_BYTES), 0};
        if (input.size == 0)
            REFUSE("it is truncated");
    } while (!expand_some(opening, &input, &output));
    if (output.pos != size || input.pos != input.size || read_some(opening, buffer, 1) != 0)
        throw_damaged("it does not have the size that it states");
    return output.dst;
}

static Value open_and_read(void *data)
{
    Opening *opening = data;
    opening->file = fopen(opening->path, "rbe");
    opening->expander = opening->file != NULL ? ZSTD_createDCtx() : NULL;
    if (opening->expander == NULL)
        REFUSE("%s", strerror(errno));
    FileHeader header = read_header(opening);
    const uint8_t *content = expand(opening, header.expanded_size);
    FileReader reader = {content, content, content + header.expanded_size, header.version};
    Value result = opening->body(&reader, opening->data);
    require_end(&reader);
    return result;
}

static void release(void *data)
{
    const Opening *opening = data;
    ZSTD_freeDCtx(opening->expander);
    if (opening->file != NULL)
        fclose(opening->file);
}

Value file_open(const char *path, const FileFormat *format, Progress progress,
                Value (*body)(FileReader *reader, void *data), void *data)
{
    Opening opening = {
        .path = path, .format = format, .progress = progress, .body = body, .data = data};
    Cleanup cleanup;
    cleanup_push(&cleanup, release, &opening);
    Value outcome;
    bool has_opened = try_call(CATCH_HANDLE, open_and_read, &opening, &outcome);
    cleanup_finish(&cleanup);
    if (has_opened)
        return outcome;
    Value cause = AS(Exception, outcome)->message;
    if (has_class(outcome, CLS(IOException)) || has_class(outcome, CLS(OutOfMemoryError)))
        THROW(IOException, "Cannot open %s: %S", path, cause);
    THROW(IOException, "Cannot open %s: it is damaged (%C: %S)", path, outcome, cause);
}
