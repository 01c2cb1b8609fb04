/* Writing a zip file, for babashka.fs/zip. */
#include <errno.h>
#include <minizip/zip.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>

#include "host/io/file.h"
#include "vm/collections/collection.h"
#include "vm/exec/error.h"
#include "vm/object/builtin.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

#define MADE_ON_UNIX (3 << 8)
#define NAMES_ARE_UTF8 (1 << 11)
#define MEMORY_LEVEL 8
#define BLOCK_SIZE 16384

static bool open_entry(zipFile zip, const char *name, const struct stat *status)
{
    struct tm time;
    localtime_r(&status->st_mtime, &time);
    zip_fileinfo info = {
        .tmz_date = {time.tm_sec, time.tm_min, time.tm_hour, time.tm_mday, time.tm_mon,
                     time.tm_year + 1900},
        .external_fa = (uLong)status->st_mode << 16,
    };
    return zipOpenNewFileInZip4_64(zip, name, &info, NULL, 0, NULL, 0, NULL, Z_DEFLATED,
                                   Z_DEFAULT_COMPRESSION, 0, -MAX_WBITS, MEMORY_LEVEL,
                                   Z_DEFAULT_STRATEGY, NULL, 0, MADE_ON_UNIX, NAMES_ARE_UTF8,
                                   status->st_size > INT32_MAX) == ZIP_OK;
}

static bool copy_content(zipFile zip, const char *path)
{
    FILE *file = fopen(path, "rbe");
    if (file == NULL)
        return false;
    char block[BLOCK_SIZE];
    bool is_good = true;
    while (is_good && !feof(file)) {
        size_t size = fread(block, 1, sizeof block, file);
        is_good = !ferror(file) && zipWriteInFileInZip(zip, block, (unsigned)size) == ZIP_OK;
    }
    fclose(file);
    return is_good;
}

static void add_entry(zipFile zip, Value name, Value source)
{
    const char *path = path_argument(source);
    struct stat status;
    if (stat(path, &status) != 0 || !open_entry(zip, string_to_c(name), &status) ||
        (!S_ISDIR(status.st_mode) && !copy_content(zip, path)) || zipCloseFileInZip(zip) != ZIP_OK)
        THROW(IOException, "Cannot add %S to a zip file: %s", source, strerror(errno));
}

static void abandon(void *zip)
{
    zipClose(zip, NULL);
}

HOST_INTERNAL(
    rt_write_zip, "write-zip", 2, 2, "([path entries])",
    "Makes a zip file. Each entry is a name, and the path of the file or folder that gets it.")
{
    zipFile zip = zipOpen64(path_argument(args[0]), APPEND_STATUS_CREATE);
    if (zip == NULL)
        THROW(IOException, "Cannot create %S: %s", args[0], strerror(errno));
    Cleanup cleanup;
    cleanup_push(&cleanup, abandon, zip);
    FOR_SEQ (cell, args[1])
        add_entry(zip, coll_nth(seq_first(cell), 0, NONE), coll_nth(seq_first(cell), 1, NONE));
    cleanup_pop(&cleanup);
    if (zipClose(zip, NULL) != ZIP_OK)
        THROW(IOException, "Cannot write %S: %s", args[0], strerror(errno));
    return NIL;
}
