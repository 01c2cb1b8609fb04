/* java.io.File. As in Java, most of its methods answer a failure with false, 0 or nil. */
#include "host/io/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "host/lang/system.h"
#include "vm/collections/array.h"
#include "vm/exec/call.h"
#include "vm/io/streams.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/class_loading.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"
#include "vm/observe/hooks.h"

#define NEW_FOLDER_MODE 0777
#define FILE_HASH_SALT 1234321

static Value path_of(Value file)
{
    if (!has_class(file, CLS(File)))
        throw_cast(file, "java.io.File");
    return AS(File, file)->path;
}

static void file_to_string(Value self, Text *out)
{
    text_add_string(out, path_of(self));
}

static bool file_equals(Value self, Value other)
{
    return has_class(other, CLS(File)) && string_equals(path_of(self), path_of(other));
}

static int32_t file_hash_code(Value self)
{
    return string_hash_code(path_of(self)) ^ FILE_HASH_SALT;
}

static int file_compare(Value self, Value other)
{
    return string_compare(path_of(self), path_of(other));
}

CLASS(File, "java.io.File", "java.io.Serializable java.lang.Comparable",
      .to_string = file_to_string, .equals = file_equals, .hash_code = file_hash_code,
      .compare = file_compare);
INTERFACE(FileFilter, "java.io.FileFilter", "");
INTERFACE(FilenameFilter, "java.io.FilenameFilter", "");

Value path_normalize_slashes(Value path)
{
    const String *text = as_string(path);
    Text normal = {0};
    for (int i = 0; i < text->length; i++)
        if (text->units[i] != '/' || i == 0 || text->units[i - 1] != '/')
            text_add_unit(&normal, text->units[i]);
    if (normal.length > 1 && normal.units[normal.length - 1] == '/')
        normal.length--;
    return normal.length == (size_t)text->length ? path : text_to_string(&normal);
}

Value file_new(Value path)
{
    File *file = NEW_OBJECT(File, CLS(File));
    file->path = path_normalize_slashes(path);
    return (Value)file;
}

/* The text of a String or File. */
static Value path_string(Value v)
{
    if (has_class(v, CLS(File)))
        return AS(File, v)->path;
    return (Value)as_string(v);
}

/* A path with a NUL in it becomes the empty one, on which every system call fails. */
static const char *c_path(Value path)
{
    NOTIFY(hooks.on_path, path, false);
    size_t size;
    const char *bytes = string_to_utf8(path, &size);
    return strlen(bytes) == size ? bytes : "";
}

const char *path_argument(Value v)
{
    const char *path = c_path(path_string(v));
    if (path[0] == '\0' && AS(String, path_string(v))->length > 0)
        THROW(FileNotFoundException, "Invalid file path");
    return path;
}

static const char *system_path(Value file)
{
    return c_path(path_of(file));
}

Value path_join(Value parent, Value child)
{
    return path_normalize_slashes(string_format("%S/%S", parent, (Value)as_string(child)));
}

static bool is_absolute(Value path)
{
    return AS(String, path)->length > 0 && AS(String, path)->units[0] == '/';
}

static Value path_absolute(Value path)
{
    return is_absolute(path) ? path : path_join(working_directory(), path);
}

static int last_slash(Value path)
{
    int index = AS(String, path)->length - 1;
    while (index >= 0 && AS(String, path)->units[index] != '/')
        index--;
    return index;
}

Value path_parent(Value path)
{
    int slash = last_slash(path);
    if (slash < 0 || AS(String, path)->length == 1)
        return NIL;
    return string_slice(path, 0, slash == 0 ? 1 : (size_t)slash);
}

Value path_name(Value path)
{
    return string_slice(path, (size_t)last_slash(path) + 1, (size_t)AS(String, path)->length);
}

/* Follows links as far as the path exists. */
static Value canonical_path(Value absolute)
{
    check_c_stack();
    char *resolved = heap_alloc_bytes(PATH_MAX);
    if (realpath(path_argument(absolute), resolved) != NULL)
        return string_from_c(resolved);
    if (path_parent(absolute) == NIL)
        return absolute;
    Value parent = canonical_path(path_parent(absolute));
    Value name = path_name(absolute);
    if (string_equals_c(name, ".."))
        return path_parent(parent) == NIL ? parent : path_parent(parent);
    return string_equals_c(name, ".") ? parent : path_join(parent, name);
}

CONSTRUCTOR(File, 1, 2)
{
    if (argc == 2)
        return file_new(args[0] == NIL ? args[1] : path_join(path_string(args[0]), args[1]));
    if (is_string(args[0]) || !is_instance(args[0], UPCALL_CLASS(URI)))
        return file_new(args[0]);
    Value scheme = CALL_METHOD("getScheme", args[0]);
    if (scheme == NIL)
        THROW(IllegalArgumentException, "URI is not absolute");
    Value path = CALL_METHOD("getPath", args[0]);
    if (path == NIL)
        THROW(IllegalArgumentException, "URI is not hierarchical");
    if (!string_equals_c(scheme, "file"))
        THROW(IllegalArgumentException, "URI scheme is not \"file\"");
    return file_new(path);
}

STATIC_FIELD(File, separator)
{
    return string_from_c("/");
}

STATIC_FIELD(File, separatorChar)
{
    return character('/');
}

STATIC_FIELD(File, pathSeparator)
{
    return string_from_c(":");
}

STATIC_FIELD(File, pathSeparatorChar)
{
    return character(':');
}

METHOD(File, getPath, 0, 0)
{
    return path_of(args[0]);
}

METHOD(File, getName, 0, 0)
{
    return path_name(path_of(args[0]));
}

METHOD(File, getParent, 0, 0)
{
    return path_parent(path_of(args[0]));
}

METHOD(File, getParentFile, 0, 0)
{
    Value parent = path_parent(path_of(args[0]));
    return parent == NIL ? NIL : file_new(parent);
}

METHOD(File, isAbsolute, 0, 0)
{
    return boolean(is_absolute(path_of(args[0])));
}

METHOD(File, getAbsolutePath, 0, 0)
{
    return path_absolute(path_of(args[0]));
}

METHOD(File, getAbsoluteFile, 0, 0)
{
    return file_new(path_absolute(path_of(args[0])));
}

METHOD(File, getCanonicalPath, 0, 0)
{
    return canonical_path(path_absolute(path_of(args[0])));
}

METHOD(File, getCanonicalFile, 0, 0)
{
    return file_new(canonical_path(path_absolute(path_of(args[0]))));
}

/* All zeroes for a file that does not exist. */
static struct stat status_of(Value file)
{
    struct stat status;
    return stat(system_path(file), &status) == 0 ? status : (struct stat){0};
}

METHOD(File, toURI, 0, 0)
{
    Value path = path_absolute(path_of(args[0]));
    if (S_ISDIR(status_of(args[0]).st_mode) && AS(String, path)->length > 1)
        path = string_format("%S/", path);
    return construct(UPCALL_CLASS(URI), (Value[]){string_from_c("file"), NIL, path, NIL}, 4);
}

METHOD(File, toURL, 0, 0)
{
    return CALL_METHOD("toURL", CALL_METHOD("toURI", args[0]));
}

METHOD(File, toPath, 0, 0)
{
    return call_host_static(UPCALL_CLASS(Paths), "get", (Value[]){path_of(args[0])}, 1);
}

METHOD(File, exists, 0, 0)
{
    return boolean(status_of(args[0]).st_mode != 0);
}

METHOD(File, isFile, 0, 0)
{
    return boolean(S_ISREG(status_of(args[0]).st_mode));
}

METHOD(File, isDirectory, 0, 0)
{
    return boolean(S_ISDIR(status_of(args[0]).st_mode));
}

METHOD(File, isHidden, 0, 0)
{
    return boolean(c_path(path_name(path_of(args[0])))[0] == '.');
}

METHOD(File, length, 0, 0)
{
    return long_new(status_of(args[0]).st_size);
}

#define SPACE_METHOD(name, blocks)                                                  \
    METHOD(File, name, 0, 0)                                                        \
    {                                                                               \
        struct statvfs volume;                                                      \
        bool is_known = statvfs(path_argument(args[0]), &volume) == 0;              \
        return long_new(is_known ? (int64_t)(volume.blocks * volume.f_frsize) : 0); \
    }

SPACE_METHOD(getTotalSpace, f_blocks)
SPACE_METHOD(getFreeSpace, f_bfree)
SPACE_METHOD(getUsableSpace, f_bavail)

METHOD(File, lastModified, 0, 0)
{
    struct timespec time = status_of(args[0]).st_mtim;
    return long_new(time.tv_sec * 1000 + time.tv_nsec / 1000000);
}

METHOD(File, setLastModified, 1, 1)
{
    int64_t millis = as_long(args[1]);
    if (millis < 0)
        THROW(IllegalArgumentException, "Negative time");
    struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {millis / 1000, millis % 1000 * 1000000}};
    return boolean(utimensat(AT_FDCWD, system_path(args[0]), times, 0) == 0);
}

METHOD(File, canRead, 0, 0)
{
    return boolean(access(system_path(args[0]), R_OK) == 0);
}

METHOD(File, canWrite, 0, 0)
{
    return boolean(access(system_path(args[0]), W_OK) == 0);
}

METHOD(File, canExecute, 0, 0)
{
    return boolean(access(system_path(args[0]), X_OK) == 0);
}

/* The arguments are (file allowed?) or (file allowed? owner-only?). */
static Value set_permission(const Value *args, int argc, mode_t owner_bit)
{
    bool is_for_all = argc > 2 && !is_truthy(args[2]);
    mode_t bits = is_for_all ? owner_bit | owner_bit >> 3 | owner_bit >> 6 : owner_bit;
    mode_t mode = status_of(args[0]).st_mode;
    return boolean(chmod(system_path(args[0]), is_truthy(args[1]) ? mode | bits : mode & ~bits) ==
                   0);
}

METHOD(File, setReadable, 1, 2)
{
    return set_permission(args, argc, S_IRUSR);
}

METHOD(File, setWritable, 1, 2)
{
    return set_permission(args, argc, S_IWUSR);
}

METHOD(File, setExecutable, 1, 2)
{
    return set_permission(args, argc, S_IXUSR);
}

METHOD(File, setReadOnly, 0, 0)
{
    return set_permission((Value[]){args[0], FALSE_VALUE, FALSE_VALUE}, 3, S_IWUSR);
}

METHOD(File, delete, 0, 0)
{
    return boolean(remove(system_path(args[0])) == 0);
}

METHOD(File, deleteOnExit, 0, 0)
{
    if (system_path(args[0])[0] != '\0')
        delete_at_exit(path_of(args[0]));
    return NIL;
}

METHOD(File, renameTo, 1, 1)
{
    return boolean(rename(system_path(args[0]), system_path(args[1])) == 0);
}

METHOD(File, mkdir, 0, 0)
{
    return boolean(mkdir(system_path(args[0]), NEW_FOLDER_MODE) == 0);
}

static bool make_folders(Value path)
{
    check_c_stack();
    if (mkdir(c_path(path), NEW_FOLDER_MODE) == 0)
        return true;
    if (errno != ENOENT || path_parent(path) == NIL)
        return false;
    make_folders(path_parent(path));
    return mkdir(c_path(path), NEW_FOLDER_MODE) == 0;
}

METHOD(File, mkdirs, 0, 0)
{
    return boolean(make_folders(path_of(args[0])));
}

/* False if the file is there already. */
static bool create_file(Value path)
{
    int descriptor =
        open(path_argument(path), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, NEW_FILE_MODE);
    if (descriptor < 0 && errno != EEXIST)
        throw_io_error(errno);
    return descriptor >= 0 && close(descriptor) == 0;
}

METHOD(File, createNewFile, 0, 0)
{
    return boolean(create_file(path_of(args[0])));
}

STATIC_METHOD(File, createTempFile, 2, 3)
{
    if (as_string(args[0])->length < 3)
        THROW(IllegalArgumentException, "Prefix string \"%S\" too short: length must be at least 3",
              args[0]);
    Value suffix = args[1] == NIL ? string_from_c(".tmp") : (Value)as_string(args[1]);
    Value folder =
        argc > 2 && args[2] != NIL ? path_of(args[2]) : system_property("java.io.tmpdir");
    for (;;) {
        uint64_t noise = 0;
        if (getrandom(&noise, sizeof noise, 0) < 0)
            throw_io_error(errno);
        Value name = string_format("%S%ld%S", path_name(args[0]), (int64_t)(noise >> 1), suffix);
        if (last_slash(name) >= 0)
            THROW(IOException, "Unable to create temporary file, %S", name);
        Value path = path_join(folder, name);
        if (create_file(path))
            return file_new(path);
    }
}

static void close_folder(void *folder)
{
    closedir(folder);
}

/* False if file is no folder that can be read. */
static bool read_names(Value file, ValueList *names)
{
    DIR *folder = opendir(system_path(file));
    if (folder == NULL)
        return false;
    Cleanup cleanup;
    cleanup_push(&cleanup, close_folder, folder);
    for (const struct dirent *entry; (entry = readdir(folder)) != NULL;)
        if (strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0)
            LIST_PUSH(*names, string_from_c(entry->d_name));
    cleanup_finish(&cleanup);
    return true;
}

static bool is_accepted(Value filter, Value folder, Value name, Value child)
{
    if (filter == NIL)
        return true;
    if (is_instance(filter, CLS(FilenameFilter)))
        return is_truthy(CALL_METHOD("accept", filter, folder, name));
    if (is_instance(filter, CLS(FileFilter)))
        return is_truthy(CALL_METHOD("accept", filter, child));
    return is_truthy(call1(filter, child));
}

/* A String[] or File[] of what a folder holds, or nil. */
static Value list_folder(Value folder, Value filter, Class *component)
{
    ValueList names = {0};
    if (!read_names(folder, &names))
        return NIL;
    int count = 0;
    for (int i = 0; i < names.count; i++) {
        Value child = file_new(path_join(path_of(folder), names.items[i]));
        if (is_accepted(filter, folder, names.items[i], child))
            names.items[count++] = component == CLS(File) ? child : names.items[i];
    }
    Value array = array_new_of(component, count);
    for (int i = 0; i < count; i++)
        array_set(array, i, names.items[i]);
    return array;
}

METHOD(File, list, 0, 1)
{
    return list_folder(args[0], argc > 1 ? args[1] : NIL, CLS(String));
}

METHOD(File, listFiles, 0, 1)
{
    return list_folder(args[0], argc > 1 ? args[1] : NIL, CLS(File));
}
