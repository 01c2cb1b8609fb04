/* The sources that have been loaded, and the filter through which patches change them. */
#ifndef FRAMELET_COMPILER_LOADER_LOADED_H
#define FRAMELET_COMPILER_LOADER_LOADED_H

#include "vm/code/source.h"

/* What is to be loaded in place of a file or a jar's entry, which is noted as loaded. source is
 * NULL if the classpath has no such resource, and the result is NULL if there is then still none.
 */
Source *source_admit(Source *source, const char *resource);

/* Evaluates the file at path, as admitted, and returns the last value. */
Value load_file(const char *path);

#endif
