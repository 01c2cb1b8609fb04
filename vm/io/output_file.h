/* The one writer of the files that framelet's options and commands name.
 *
 * A file is replaced all at once or not at all, and only by one of its own kind: whoever forgets an
 * option's argument has put a source file in its place. An empty file may be replaced. A device, a
 * pipe and the process's own standard output are written to, and a symbolic link is followed.
 * lib/framelet/base/files.clj gives the same to Clojure. */
#ifndef FRAMELET_VM_IO_OUTPUT_FILE_H
#define FRAMELET_VM_IO_OUTPUT_FILE_H

#include <stdio.h>

#include "vm/value.h"

typedef struct FileKind {
    const char *name; /* "a recording", as in "it is not a recording" */
    /* Whether a file that begins with these bytes is of this kind. They are the first thousand or
     * so, and a zero follows them. */
    bool (*is_start)(const char *bytes, size_t size, const void *data);
    const void *data;
    bool is_private; /* its mode is 0600; else that of the file that it replaces, or by the umask */
} FileKind;

/* Throws the IOException that output_file_write would begin with. For use before a long run. */
void output_file_check(const char *path, const FileKind *kind);

/* Has body write the content, to a file that can seek, and only then puts it in place. Whatever is
 * thrown, an earlier file of that name stays whole. A write that failed is noticed afterwards. */
void output_file_write(const char *path, const FileKind *kind, void (*body)(FILE *file, void *data),
                       void *data);

/* Throws IOException: "Cannot save PATH: CAUSE". */
_Noreturn void throw_cannot_save(const char *path, const char *cause);

#endif
