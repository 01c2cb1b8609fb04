/* The system calls behind java.nio.file.Files, which lib/framelet/host/nio/files.clj is written on.
 * Unlike those of java.io.File, they throw when they fail, with the class that Java has for the
 * cause. */
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pwd.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "host/io/file.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/io/streams.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/object/class_loading.h"
#include "vm/object/upcalls.h"
#include "vm/text/symbol.h"

#define PERMISSION_BITS 07777

INTERFACE(OpenOption, "java.nio.file.OpenOption", "");
INTERFACE(CopyOption, "java.nio.file.CopyOption", "");
INTERFACE(FileAttribute, "java.nio.file.attribute.FileAttribute", "");
INTERFACE(FileVisitor, "java.nio.file.FileVisitor", "");
INTERFACE(Watchable, "java.nio.file.Watchable", "");
INTERFACE(Path, "java.nio.file.Path",
          "java.lang.Comparable java.lang.Iterable java.nio.file.Watchable");

STATIC_METHOD(Path, of, 1, 2)
{
    return call_host_static(UPCALL_CLASS(Paths), "get", args, argc);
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

static Value time_of(struct statx_timestamp time)
{
    return VECTOR_OF(long_new(time.tv_sec), fixnum(time.tv_nsec));
}

HOST_INTERNAL(
    rt_file_status, "file-status", 2, 2, "([path follows-links?])",
    "Gives a map of a file's :type, :size, :permissions, :identity and :owner, with :created, "
    ":modified and :accessed as [seconds nanos]; or nil.")
{
    struct statx status;
    int flags = is_truthy(args[1]) ? 0 : AT_SYMLINK_NOFOLLOW;
    if (statx(AT_FDCWD, path_argument(args[0]), flags, STATX_BASIC_STATS | STATX_BTIME, &status) !=
        0)
        return NIL;
    Value type = S_ISREG(status.stx_mode)   ? KEYWORD("file")
                 : S_ISDIR(status.stx_mode) ? KEYWORD("folder")
                 : S_ISLNK(status.stx_mode) ? KEYWORD("link")
                                            : KEYWORD("other");
    Value identity = string_format("%d:%d:%ld", (int)status.stx_dev_major,
                                   (int)status.stx_dev_minor, (int64_t)status.stx_ino);
    /* Not every file system knows when a file was made. */
    Value created = time_of(status.stx_mask & STATX_BTIME ? status.stx_btime : status.stx_mtime);
    return MAP_OF(KEYWORD("type"), type, KEYWORD("size"), long_new((int64_t)status.stx_size),
                  KEYWORD("permissions"), fixnum(status.stx_mode & PERMISSION_BITS),
                  KEYWORD("identity"), identity, KEYWORD("owner"), fixnum(status.stx_uid),
                  KEYWORD("created"), created, KEYWORD("modified"), time_of(status.stx_mtime),
                  KEYWORD("accessed"), time_of(status.stx_atime));
}

HOST_INTERNAL(rt_user_name, "user-name", 1, 1, "([id])",
              "Gives a user's name, or else its number as text.")
{
    struct passwd entry, *found = NULL;
    char strings[PATH_MAX];
    getpwuid_r((uid_t)as_long(args[0]), &entry, strings, sizeof strings, &found);
    return found != NULL ? string_from_c(found->pw_name) : to_str(args[0]);
}

HOST_INTERNAL(
    rt_open_file, "open-file", 3, 3, "([path flags permissions])",
    "Gives a stream on a file. flags is a set of :write :append :truncate :create :new :sync.")
{
    const struct {
        Value name;
        int bits;
    } meanings[] = {{KEYWORD("write"), O_WRONLY},       {KEYWORD("append"), O_APPEND},
                    {KEYWORD("truncate"), O_TRUNC},     {KEYWORD("create"), O_CREAT},
                    {KEYWORD("new"), O_CREAT | O_EXCL}, {KEYWORD("sync"), O_SYNC}};
    int flags = O_RDONLY;
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        flags |= coll_contains(args[1], meanings[i].name) ? meanings[i].bits : 0;
    int descriptor = open_descriptor(path_argument(args[0]), flags, as_int(args[2]));
    check(descriptor, args[0]);
    if ((flags & O_WRONLY) != 0)
        return (Value)output_to_descriptor(CLS(FileOutputStream), descriptor, false);
    return (Value)input_on_descriptor(CLS(FileInputStream), descriptor);
}

HOST_INTERNAL(rt_make_folder, "make-folder", 2, 2, "([path permissions])", "Makes one folder.")
{
    check(mkdir(path_argument(args[0]), (mode_t)as_int(args[1])), args[0]);
    return NIL;
}

HOST_INTERNAL(rt_remove_file, "remove-file", 1, 1, "([path])", "Deletes a file or an empty folder.")
{
    check(remove(path_argument(args[0])), args[0]);
    return NIL;
}

HOST_INTERNAL(rt_rename_file, "rename-file", 2, 2, "([from to])",
              "Renames a file. Gives false if the two are on different file systems.")
{
    int result = rename(path_argument(args[0]), path_argument(args[1]));
    if (result != 0 && errno == EXDEV)
        return FALSE_VALUE;
    check(result, args[1]);
    return TRUE_VALUE;
}

HOST_INTERNAL(rt_make_link, "make-link", 2, 2, "([path target])", "Makes a symbolic link.")
{
    check(symlink(path_argument(args[1]), path_argument(args[0])), args[0]);
    return NIL;
}

HOST_INTERNAL(rt_link_target, "link-target", 1, 1, "([path])", "Gives the text of a symbolic link.")
{
    char *target = heap_alloc_bytes(PATH_MAX);
    ssize_t size = readlink(path_argument(args[0]), target, PATH_MAX);
    if (size < 0 && errno == EINVAL)
        THROW(NotLinkException, "%S", args[0]);
    check(size, args[0]);
    return string_from_utf8(target, (size_t)size);
}

HOST_INTERNAL(rt_make_hard_link, "make-hard-link", 2, 2, "([path existing])",
              "Gives a file another name.")
{
    check(link(path_argument(args[1]), path_argument(args[0])), args[0]);
    return NIL;
}

HOST_INTERNAL(rt_set_permissions, "set-permissions", 2, 2, "([path permissions])",
              "Sets a file's permission bits.")
{
    check(chmod(path_argument(args[0]), (mode_t)as_int(args[1])), args[0]);
    return NIL;
}

HOST_INTERNAL(rt_set_modified, "set-modified", 3, 3, "([path seconds nanos])",
              "Sets the time of a file's last change.")
{
    struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {as_long(args[1]), as_long(args[2])}};
    check(utimensat(AT_FDCWD, path_argument(args[0]), times, 0), args[0]);
    return NIL;
}
