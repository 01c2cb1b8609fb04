/* Reading zip files and jars, through minizip. Each operation has a handle of its own on the
 * archive's descriptor, so threads share nothing that changes. */
#include "host/io/zip_archive.h"

#include <errno.h>
#include <fcntl.h>
#include <minizip/unzip.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/io/compression.h"
#include "host/io/file.h"
#include "vm/collections/array.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/text/symbol.h"

/* A name, an extra field and a comment each have a length of 16 bits. */
#define FIELD_ROOM (UINT16_MAX + 1)
#define EMPTY_ARCHIVE_START "PK\5\6"
#define IS_ENCRYPTED 1

struct ZipArchive {
    Object header;
    const char *path;
    Stream *file; /* it closes the descriptor when it is collected */
    int64_t size;
    bool is_empty; /* minizip refuses to open an archive that has no entries */
};

CLASS(ZipArchive, "framelet.lang.ZipArchive", "");

/* Like pread(2). */
static ssize_t read_at(const ZipArchive *archive, void *bytes, size_t most, int64_t position)
{
    return archive->file->is_closed ? -1 : pread(archive->file->descriptor, bytes, most, position);
}

/* Handles */

/* minizip reads a record a byte at a time, so a handle keeps the block that it read last. */
typedef struct Handle {
    const ZipArchive *archive;
    unzFile zip; /* NULL if minizip finds no directory */
    Cleanup cleanup;
    int64_t position, block_start, block_end;
    uint8_t block[4096];
} Handle;

static void *open_for_minizip(void *handle, UNUSED const void *name, UNUSED int mode)
{
    return handle;
}

static uLong read_for_minizip(void *data, UNUSED void *file, void *bytes, uLong count)
{
    Handle *handle = data;
    int64_t start = handle->position, end = start + (int64_t)count;
    if (count > sizeof handle->block) {
        end = start + read_at(handle->archive, bytes, count, start);
    } else {
        if (start < handle->block_start || end > handle->block_end) {
            handle->block_start = start;
            handle->block_end =
                start + read_at(handle->archive, handle->block, sizeof handle->block, start);
        }
        end = end < handle->block_end ? end : handle->block_end;
        if (end > start)
            memcpy(bytes, handle->block + (start - handle->block_start), (size_t)(end - start));
    }
    handle->position = end > start ? end : start;
    return (uLong)(handle->position - start);
}

static ZPOS64_T tell_for_minizip(void *handle, UNUSED void *file)
{
    return (ZPOS64_T)((Handle *)handle)->position;
}

static long seek_for_minizip(void *data, UNUSED void *file, ZPOS64_T offset, int origin)
{
    Handle *handle = data;
    int64_t base = origin == ZLIB_FILEFUNC_SEEK_CUR   ? handle->position
                   : origin == ZLIB_FILEFUNC_SEEK_END ? handle->archive->size
                                                      : 0;
    int64_t position = base + (int64_t)offset;
    if (position < 0 || position > handle->archive->size)
        return -1;
    handle->position = position;
    return 0;
}

static int succeed_for_minizip(UNUSED void *handle, UNUSED void *file)
{
    return 0;
}

static void close_handle(void *zip)
{
    if (zip != NULL)
        unzClose(zip);
}

static void handle_open(Handle *handle, const ZipArchive *archive)
{
    zlib_filefunc64_def functions = {.zopen64_file = open_for_minizip,
                                     .zread_file = read_for_minizip,
                                     .ztell64_file = tell_for_minizip,
                                     .zseek64_file = seek_for_minizip,
                                     .zclose_file = succeed_for_minizip,
                                     .zerror_file = succeed_for_minizip,
                                     .opaque = handle};
    *handle = (Handle){.archive = archive};
    handle->zip = unzOpen2_64(archive->path, &functions);
    cleanup_push(&handle->cleanup, close_handle, handle->zip);
}

static void handle_close(const Handle *handle)
{
    cleanup_finish(&handle->cleanup);
}

ZipArchive *zip_archive_open(const char *path)
{
    int descriptor = open_descriptor(path, O_RDONLY, 0);
    if (descriptor < 0)
        return NULL;
    ZipArchive *archive = NEW_OBJECT(ZipArchive, CLS(ZipArchive));
    archive->file = input_on_descriptor(CLS(FileInputStream), descriptor);
    archive->path = heap_strdup(path);
    struct stat status;
    archive->size = fstat(descriptor, &status) == 0 ? status.st_size : 0;
    char start[sizeof EMPTY_ARCHIVE_START] = "";
    read_at(archive, start, sizeof start - 1, 0);
    archive->is_empty = strcmp(start, EMPTY_ARCHIVE_START) == 0;
    Handle handle;
    handle_open(&handle, archive);
    handle_close(&handle);
    if (handle.zip != NULL || archive->is_empty)
        return archive;
    stream_close(archive->file);
    return NULL;
}

/* The directory */

typedef struct Record {
    int64_t place;
    unz_file_info64 info;
    char *name, *extra, *comment;
} Record;

static _Noreturn void throw_damaged(const ZipArchive *archive)
{
    THROW(ZipException,
          "The directory of %s is damaged, or the file has changed since it was opened",
          archive->path);
}

/* Gives the result of adding each record to `result`. The record's texts are overwritten by the
 * next. */
static Value fold_records(const ZipArchive *archive, Value result,
                          Value (*add)(Value result, const Record *record))
{
    if (archive->is_empty)
        return result;
    char *room = heap_alloc_bytes(3 * (size_t)FIELD_ROOM);
    Record record = {.name = room, .extra = room + FIELD_ROOM, .comment = room + 2L * FIELD_ROOM};
    Handle handle;
    handle_open(&handle, archive);
    int status = unzGoToFirstFile(handle.zip);
    for (; status == UNZ_OK; status = unzGoToNextFile(handle.zip)) {
        record.place = (int64_t)unzGetOffset64(handle.zip);
        if (unzGetCurrentFileInfo64(handle.zip, &record.info, record.name, FIELD_ROOM, record.extra,
                                    FIELD_ROOM, record.comment, FIELD_ROOM) != UNZ_OK)
            throw_damaged(archive);
        result = add(result, &record);
    }
    handle_close(&handle);
    return result;
}

static Value add_to_index(Value index, const Record *record)
{
    return coll_assoc(index, string_from_c(record->name), long_new(record->place));
}

Value zip_archive_index(const ZipArchive *archive)
{
    return fold_records(archive, map_empty(), add_to_index);
}

/* Opens the entry at a place, provided that it still has this name. */
static unz_file_info64 open_entry(const Handle *handle, Value name, int64_t place, bool is_raw)
{
    unz_file_info64 info;
    if (unzSetOffset64(handle->zip, (ZPOS64_T)place) != UNZ_OK ||
        unzGetCurrentFileInfo64(handle->zip, &info, NULL, 0, NULL, 0, NULL, 0) != UNZ_OK)
        throw_damaged(handle->archive);
    char *found = heap_alloc_bytes(info.size_filename + 1);
    if (unzGetCurrentFileInfo64(handle->zip, NULL, found, info.size_filename + 1, NULL, 0, NULL,
                                0) != UNZ_OK ||
        !string_equals(string_from_c(found), name))
        throw_damaged(handle->archive);
    if ((info.flag & IS_ENCRYPTED) != 0 ||
        (info.compression_method != 0 && info.compression_method != Z_DEFLATED))
        THROW(ZipException, "%S in %s is encrypted, or compressed by an unknown method", name,
              handle->archive->path);
    if (unzOpenCurrentFile2(handle->zip, NULL, NULL, is_raw) != UNZ_OK)
        THROW(ZipException, "%S in %s is damaged", name, handle->archive->path);
    return info;
}

/* minizip gives no more than the size that the directory states, and then checks the sum. */
Value zip_archive_read(const ZipArchive *archive, Value name, int64_t place, int most_megabytes)
{
    Handle handle;
    handle_open(&handle, archive);
    unz_file_info64 info = open_entry(&handle, name, place, false);
    if (info.uncompressed_size > (ZPOS64_T)most_megabytes << 20)
        THROW(ZipException, "%S in %s is larger than the limit of %d MB", name, archive->path,
              most_megabytes);
    int size = (int)info.uncompressed_size;
    Value bytes = array_new(ELEMENT_BYTE, size);
    if (unzReadCurrentFile(handle.zip, ARRAY_DATA(char, bytes), (unsigned)size) != size ||
        unzCloseCurrentFile(handle.zip) != UNZ_OK)
        THROW(ZipException, "%S in %s is damaged", name, archive->path);
    handle_close(&handle);
    return bytes;
}

/* Streams on entries. These hold nothing of minizip's, so one that is never closed leaks nothing.
 */

typedef struct EntryStream {
    Stream stream;
    const ZipArchive *archive;
    int64_t position, end; /* in the file */
} EntryStream;

static size_t stored_bytes_left(Stream *stream)
{
    const EntryStream *entry = (EntryStream *)stream;
    return entry->end > entry->position ? (size_t)(entry->end - entry->position) : 0;
}

static size_t read_stored(Stream *stream, void *bytes, size_t most)
{
    EntryStream *entry = (EntryStream *)stream;
    size_t left = stored_bytes_left(stream);
    stream_check_open(entry->archive->file);
    ssize_t count = read_at(entry->archive, bytes, most < left ? most : left, entry->position);
    if (count < 0)
        throw_io_error(errno);
    if (count == 0 && left > 0)
        THROW(ZipException, "%s ends inside an entry", entry->archive->path);
    entry->position += count;
    return (size_t)count;
}

CLASS(ZipFileInputStream, "java.util.zip.ZipFile$ZipFileInputStream", "java.io.InputStream");

static ZipArchive *as_archive(Value v)
{
    return expect(v, CLS(ZipArchive));
}

HOST_INTERNAL(rt_zip_entry_stream, "zip-entry-stream", 2, 2, "([archive entry])",
              "Gives an InputStream of the contents of an entry that zip-entries gave.")
{
    static const StreamKind kind = {.read = read_stored, .available = stored_bytes_left};
    EntryStream *entry =
        (EntryStream *)stream_new(CLS(ZipFileInputStream), sizeof(EntryStream), &kind, BYTES, NIL);
    entry->archive = as_archive(args[0]);
    entry->stream.is_buffered = true;
    Value stored_name = coll_get(args[1], KEYWORD("stored-name"), NIL);
    Items name = array_argument(BYTES, &stored_name, 1);
    Handle handle;
    handle_open(&handle, entry->archive);
    unz_file_info64 info =
        open_entry(&handle, string_from_utf8(name.start, strnlen(name.start, name.count)),
                   as_long(coll_get(args[1], KEYWORD("place"), NIL)), true);
    entry->position = (int64_t)unzGetCurrentFileZStreamPos64(handle.zip);
    entry->end = entry->position + (int64_t)info.compressed_size;
    handle_close(&handle);
    if (info.compression_method != Z_DEFLATED)
        return (Value)entry;
    return entry_inflater_new((Value)entry, (int64_t)info.uncompressed_size);
}

static Value bytes_or_nil(const char *bytes, size_t count)
{
    return count > 0 ? items_to_array(BYTES, bytes, count) : NIL;
}

static Value add_description(Value entries, const Record *record)
{
    const unz_file_info64 *info = &record->info;
    Value description = MAP_OF(
        KEYWORD("place"), long_new(record->place), KEYWORD("stored-name"),
        items_to_array(BYTES, record->name, info->size_filename), KEYWORD("flags"),
        fixnum((int64_t)info->flag), KEYWORD("method"), fixnum((int64_t)info->compression_method),
        KEYWORD("dos-time"), fixnum((int64_t)info->dosDate), KEYWORD("crc"),
        fixnum((int64_t)info->crc), KEYWORD("size"), long_new((int64_t)info->uncompressed_size),
        KEYWORD("compressed-size"), long_new((int64_t)info->compressed_size), KEYWORD("extra"),
        bytes_or_nil(record->extra, info->size_file_extra), KEYWORD("stored-comment"),
        bytes_or_nil(record->comment, info->size_file_comment));
    return vector_conj(entries, description);
}

HOST_INTERNAL(rt_zip_entries, "zip-entries", 1, 1, "([archive])",
              "Gives a map of the fields of each entry of an archive, in order.")
{
    return fold_records(as_archive(args[0]), vector_empty(), add_description);
}

HOST_INTERNAL(rt_zip_comment, "zip-comment", 1, 1, "([archive])",
              "Gives the bytes of an archive's comment, or nil.")
{
    char *comment = heap_alloc_bytes(FIELD_ROOM);
    Handle handle;
    handle_open(&handle, as_archive(args[0]));
    int size = unzGetGlobalComment(handle.zip, comment, FIELD_ROOM);
    handle_close(&handle);
    return bytes_or_nil(comment, size > 0 ? (size_t)size : 0);
}

HOST_INTERNAL(rt_open_zip, "open-zip", 1, 1, "([path])",
              "Gives an archive, or nil if the file is no zip file.")
{
    const char *path = path_argument(args[0]);
    ZipArchive *archive = zip_archive_open(path);
    if (archive == NULL)
        close(open_file(path, O_RDONLY)); /* this throws if the cause was not the contents */
    return (Value)archive;
}

HOST_INTERNAL(rt_close_zip, "close-zip", 1, 1, "([archive])",
              "Closes an archive, and so the streams on its entries.")
{
    stream_close(as_archive(args[0])->file);
    return NIL;
}
