/* java.io.File: a path, kept as a string with no doubled or final slash. */
#ifndef FRAMELET_HOST_IO_FILE_H
#define FRAMELET_HOST_IO_FILE_H

#include "vm/value.h"

typedef struct File {
    Object header;
    Value path;
} File;

Value file_new(Value path);
/* A String or File, for a system call. Throws FileNotFoundException if it has a NUL in it. */
const char *path_argument(Value v);

Value path_normalize_slashes(Value path);
Value path_join(Value parent, Value child);
/* What comes before the last name, or nil. */
Value path_parent(Value path);
Value path_name(Value path);

#endif
