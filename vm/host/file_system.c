/* The system calls behind java.nio.file.Files, which lib/framelet/host/nio.clj is written on.
 * Unlike those of java.io.File, they throw when they fail, with the class that Java has for the
 * cause. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "vm/builtin.h"
#include "vm/collection.h"
#include "vm/heap.h"
#include "vm/host/file.h"
#include "vm/host/library_classes.h"
#include "vm/io/streams.h"
#include "vm/map.h"
#include "vm/number.h"
#include "vm/symbol.h"
#include "vm/vector.h"

#define PERMISSION_BITS 07777

INTERFACE(OpenOption, "java.nio.file.OpenOption", "");
INTERFACE(CopyOption, "java.nio.file.CopyOption", "");
INTERFACE(FileAttribute, "java.nio.file.attribute.FileAttribute", "");
INTERFACE(FileVisitor, "java.nio.file.FileVisitor", "");
INTERFACE(Path, "java.nio.file.Path", "java.lang.Comparable java.lang.Iterable");

STATIC_METHOD(Path, of, 1, 2)
{
    return call_host_static("java.nio.file.Paths", "get", args, argc);
}

static void check(long result, Value path)
{
    if (result >= 0)
        return;
    int error = errno;
    Class *cls = error == ENOENT      ? CLS(NoSuchFileException)
                 : error == EEXIST    ? CLS(FileAlreadyExistsException)
                 : error == EACCES    ? CLS(AccessDeniedException)
                 : error == ENOTEMPTY ? CLS(DirectoryNotEmptyException)
                 : error == ENOTDIR   ? CLS(NotDirectoryException)
                                      : NULL;
    if (cls != NULL)
        throw_new(cls, "%S", path);
    THROW(FileSystemException, "%S: %s", path, strerror(error));
}

INTERNAL(rt_file_status, "file-status", 2, 2, "([path follows-links?])",
         "Gives a map of a file's :type, :size, :permissions, :identity and :modified, which is "
         "[seconds nanos], or nil.")
{
    struct stat status;
    if ((is_truthy(args[1]) ? stat : lstat)(path_argument(args[0]), &status) != 0)
        return NIL;
    Value type = S_ISREG(status.st_mode)   ? KEYWORD("file")
                 : S_ISDIR(status.st_mode) ? KEYWORD("folder")
                 : S_ISLNK(status.st_mode) ? KEYWORD("link")
                                           : KEYWORD("other");
    Value modified = VECTOR_OF(long_new(status.st_mtim.tv_sec), fixnum(status.st_mtim.tv_nsec));
    return MAP_OF(KEYWORD("type"), type, KEYWORD("size"), long_new(status.st_size),
                  KEYWORD("permissions"), fixnum(status.st_mode & PERMISSION_BITS),
                  KEYWORD("modified"), modified, KEYWORD("identity"),
                  string_format("%ld:%ld", (int64_t)status.st_dev, (int64_t)status.st_ino));
}

INTERNAL(rt_open_file, "open-file", 3, 3, "([path flags permissions])",
         "Gives a stream on a file. flags is a set of :write :append :truncate :create :new.")
{
    const struct {
        Value name;
        int bits;
    } meanings[] = {{KEYWORD("write"), O_WRONLY},
                    {KEYWORD("append"), O_APPEND},
                    {KEYWORD("truncate"), O_TRUNC},
                    {KEYWORD("create"), O_CREAT},
                    {KEYWORD("new"), O_CREAT | O_EXCL}};
    int flags = O_RDONLY;
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        flags |= coll_contains(args[1], meanings[i].name) ? meanings[i].bits : 0;
    int descriptor = open_descriptor(path_argument(args[0]), flags, as_int(args[2]));
    check(descriptor, args[0]);
    if ((flags & O_WRONLY) != 0)
        return (Value)output_to_descriptor(CLS(FileOutputStream), descriptor, false);
    return (Value)input_on_descriptor(CLS(FileInputStream), descriptor);
}

INTERNAL(rt_make_folder, "make-folder", 2, 2, "([path permissions])", "Makes one folder.")
{
    check(mkdir(path_argument(args[0]), (mode_t)as_int(args[1])), args[0]);
    return NIL;
}

INTERNAL(rt_remove_file, "remove-file", 1, 1, "([path])", "Deletes a file or an empty folder.")
{
    check(remove(path_argument(args[0])), args[0]);
    return NIL;
}

INTERNAL(rt_rename_file, "rename-file", 2, 2, "([from to])",
         "Renames a file. Gives false if the two are on different file systems.")
{
    int result = rename(path_argument(args[0]), path_argument(args[1]));
    if (result != 0 && errno == EXDEV)
        return FALSE_VALUE;
    check(result, args[1]);
    return TRUE_VALUE;
}

INTERNAL(rt_make_link, "make-link", 2, 2, "([path target])", "Makes a symbolic link.")
{
    check(symlink(path_argument(args[1]), path_argument(args[0])), args[0]);
    return NIL;
}

INTERNAL(rt_link_target, "link-target", 1, 1, "([path])", "Gives the text of a symbolic link.")
{
    char *target = heap_alloc_bytes(PATH_MAX);
    ssize_t size = readlink(path_argument(args[0]), target, PATH_MAX);
    if (size < 0 && errno == EINVAL)
        THROW(NotLinkException, "%S", args[0]);
    check(size, args[0]);
    return string_from_utf8(target, (size_t)size);
}

INTERNAL(rt_make_hard_link, "make-hard-link", 2, 2, "([path existing])",
         "Gives a file another name.")
{
    check(link(path_argument(args[1]), path_argument(args[0])), args[0]);
    return NIL;
}

INTERNAL(rt_set_permissions, "set-permissions", 2, 2, "([path permissions])",
         "Sets a file's permission bits.")
{
    check(chmod(path_argument(args[0]), (mode_t)as_int(args[1])), args[0]);
    return NIL;
}

INTERNAL(rt_set_modified, "set-modified", 3, 3, "([path seconds nanos])",
         "Sets the time of a file's last change.")
{
    struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {as_long(args[1]), as_long(args[2])}};
    check(utimensat(AT_FDCWD, path_argument(args[0]), times, 0), args[0]);
    return NIL;
}
