/* Writing a file without ever losing another: see output_file.h.
 *
 * The content goes first to a draft. That of a plain file lies beside it, and is renamed over it.
 * That of a device is in memory, and is copied out. */
#include "vm/io/output_file.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <limits.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "vm/collections/collection.h"
#include "vm/exec/call.h"
#include "vm/io/streams.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"

#define START_BYTES 1024
#define MOST_LINKS 40
#define PRIVATE_MODE 0600
#define NO_DESCRIPTOR (-1)

typedef struct Output {
    const char *path; /* as the user gave it */
    const FileKind *kind;
    bool exists;
    struct stat status;     /* if it exists */
    const char *plain_file; /* what the draft is renamed to, or NULL for a device */
    const char *draft_path; /* while there is a draft to remove */
    FILE *draft;
    int device;
} Output;

void throw_cannot_save(const char *path, const char *cause)
{
    THROW(IOException, "Cannot save %s: %s", path, cause);
}

static void require(const Output *output, bool has_succeeded)
{
    if (!has_succeeded)
        throw_cannot_save(output->path, strerror(errno));
}

static const char *folder_of(const char *path)
{
    return dirname(heap_strdup(path));
}

/* Unlike realpath, this also follows a link to a file that does not exist yet. */
static const char *follow_links(const char *path)
{
    char target[PATH_MAX];
    for (int i = 0; i < MOST_LINKS; i++) {
        ssize_t length = readlink(path, target, sizeof target - 1);
        if (length < 0)
            break;
        target[length] = '\0';
        path = target[0] == '/' ? heap_strdup(target)
                                : string_to_c(string_format("%s/%s", folder_of(path), target));
    }
    return path;
}

/* Standard output or error, if that is the same file, as /dev/stdout is. */
static int standard_descriptor_of(const struct stat *file)
{
    struct stat status;
    for (int descriptor = STDOUT_FILENO; descriptor <= STDERR_FILENO; descriptor++)
        if (fstat(descriptor, &status) == 0 && status.st_dev == file->st_dev &&
            status.st_ino == file->st_ino)
            return descriptor;
    return NO_DESCRIPTOR;
}

static void require_same_kind(const Output *output)
{
    /* Renaming needs no right to write the file, but whoever took that away meant to keep it. */
    int descriptor = open_descriptor(output->path, O_RDWR, 0);
    require(output, descriptor >= 0);
    char start[START_BYTES + 1] = "";
    ssize_t size = read(descriptor, start, START_BYTES);
    close(descriptor);
    require(output, size >= 0);
    if (size > 0 && !output->kind->is_start(start, (size_t)size, output->kind->data))
        THROW(IOException, "Cannot save %s: that would overwrite a file which is not %s",
              output->path, output->kind->name);
}

static Output examine(const char *path, const FileKind *kind)
{
    Output output = {.path = path, .kind = kind, .device = NO_DESCRIPTOR};
    output.exists = stat(path, &output.status) == 0;
    require(&output, output.exists || (errno == ENOENT && path[0] != '\0'));
    if (output.exists) {
        if (S_ISDIR(output.status.st_mode))
            throw_cannot_save(path, "it is a folder");
        if (!S_ISREG(output.status.st_mode) ||
            standard_descriptor_of(&output.status) != NO_DESCRIPTOR)
            return output;
        require_same_kind(&output);
    }
    output.plain_file = follow_links(path);
    require(&output, access(folder_of(output.plain_file), W_OK) == 0);
    return output;
}

void output_file_check(const char *path, const FileKind *kind)
{
    examine(path, kind);
}

static int create_draft_beside(Output *output)
{
    bool is_private = output->kind->is_private;
    for (int number = 0;; number++) {
        const char *path = string_to_c(
            string_format("%s/.framelet-%d-%d", folder_of(output->plain_file), getpid(), number));
        int descriptor = open_descriptor(path, O_RDWR | O_CREAT | O_EXCL,
                                         is_private ? PRIVATE_MODE : NEW_FILE_MODE);
        if (descriptor < 0 && errno == EEXIST)
            continue;
        require(output, descriptor >= 0);
        output->draft_path = path;
        if (output->exists && !is_private)
            fchmod(descriptor, output->status.st_mode & ACCESSPERMS);
        return descriptor;
    }
}

static void open_draft(Output *output)
{
    int descriptor = output->plain_file != NULL ? create_draft_beside(output)
                                                : memfd_create("draft", MFD_CLOEXEC);
    require(output, descriptor >= 0);
    output->draft = fdopen(descriptor, "w+b");
    require(output, output->draft != NULL);
}

static void copy_to_device(Output *output)
{
    flush_standard_output();
    ignore_broken_pipes();
    int standard = standard_descriptor_of(&output->status);
    output->device = standard != NO_DESCRIPTOR ? fcntl(standard, F_DUPFD_CLOEXEC, 0)
                                               : open_descriptor(output->path, O_WRONLY, 0);
    require(output, output->device >= 0 && fseek(output->draft, 0, SEEK_SET) == 0);
    char bytes[BUFSIZ];
    while (!feof(output->draft)) {
        size_t size = fread(bytes, 1, sizeof bytes, output->draft);
        require(output, !ferror(output->draft));
        for (size_t done = 0; done < size;) {
            ptrdiff_t written = descriptor_try_write(output->device, bytes + done, size - done);
            require(output, written >= 0);
            done += (size_t)written;
        }
    }
}

static void put_in_place(Output *output)
{
    require(output, fflush(output->draft) == 0 && !ferror(output->draft));
    if (output->plain_file == NULL) {
        copy_to_device(output);
        return;
    }
    require(output, fsync(fileno(output->draft)) == 0 &&
                        rename(output->draft_path, output->plain_file) == 0);
    output->draft_path = NULL;
}

static void release(void *data)
{
    const Output *output = data;
    if (output->draft != NULL)
        fclose(output->draft);
    if (output->draft_path != NULL)
        unlink(output->draft_path);
    if (output->device >= 0)
        close(output->device);
}

void output_file_write(const char *path, const FileKind *kind, void (*body)(FILE *file, void *data),
                       void *data)
{
    Output output = examine(path, kind);
    Cleanup cleanup;
    cleanup_push(&cleanup, release, &output);
    open_draft(&output);
    body(output.draft, data);
    put_in_place(&output);
    cleanup_finish(&cleanup);
}

/* Text files, for lib/ */

static bool satisfies(const char *bytes, size_t size, const void *predicate)
{
    return is_truthy(call1((Value)predicate, string_from_utf8(bytes, size)));
}

static FileKind kind_from_map(Value kind)
{
    return (FileKind){.name = string_to_c(coll_get(kind, KEYWORD("name"), NIL)),
                      .is_start = satisfies,
                      .data = (const void *)coll_get(kind, KEYWORD("start?"), NIL),
                      .is_private = is_truthy(coll_get(kind, KEYWORD("private?"), NIL))};
}

static void write_text(FILE *file, void *text)
{
    size_t size;
    const char *bytes = string_to_utf8((Value)text, &size);
    fwrite(bytes, 1, size, file);
}

INTERNAL(check_output_file, "check-output-file", 2, 2, "([path kind])",
         "Throws unless write-output-file could write there.")
{
    FileKind kind = kind_from_map(args[1]);
    output_file_check(string_to_c(args[0]), &kind);
    return NIL;
}

INTERNAL(write_output_file, "write-output-file", 3, 3, "([path kind text])",
         "Saves text as UTF-8. kind has the :name, :start? and :private? of a FileKind.")
{
    FileKind kind = kind_from_map(args[1]);
    output_file_write(string_to_c(args[0]), &kind, write_text, (void *)args[2]);
    return NIL;
}

INTERNAL(extend_output_file, "extend-output-file", 4, 4, "([path offset text ending])",
         "Puts text and then ending in place of all that follows the byte offset, in a plain file "
         "that write-output-file made. Gives the offset of ending; nil for any other kind of file.")
{
    Output output = {.path = string_to_c(args[0])};
    require(&output, stat(output.path, &output.status) == 0);
    if (!S_ISREG(output.status.st_mode) || standard_descriptor_of(&output.status) != NO_DESCRIPTOR)
        return NIL;
    size_t text_size, size;
    string_to_utf8(args[2], &text_size);
    const char *bytes = string_to_utf8(string_format("%S%S", args[2], args[3]), &size);
    off_t offset = as_long(args[1]), end = offset + (off_t)size;
    int descriptor = open_descriptor(output.path, O_WRONLY, 0);
    require(&output, descriptor >= 0);
    bool has_succeeded = pwrite(descriptor, bytes, size, offset) == (ssize_t)size &&
                         (output.status.st_size <= end || ftruncate(descriptor, end) == 0);
    close(descriptor);
    require(&output, has_succeeded);
    return fixnum(offset + (off_t)text_size);
}
