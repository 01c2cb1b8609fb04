/* Reading the entries of jars. */
#ifndef FRAMELET_COMPILER_LOADER_JAR_H
#define FRAMELET_COMPILER_LOADER_JAR_H

#include "vm/value.h"

/* An entry that inflates to more than this is refused. */
#define MAX_JAR_ENTRY_MEGABYTES 256

/* A map whose keys are the names of the jar's entries, or nil if the file is no jar. */
Value jar_index(const char *path);
/* The contents of an entry as a byte[], or nil. Throws ZipException if it is damaged. */
Value jar_read(const char *path, Value name);
/* The value of an attribute in the main section of a jar's manifest, or "". */
char *jar_attribute(const char *path, const char *name);
/* False only if the jar has no entry of this name. It is far quicker than making the index. */
bool jar_may_have(const char *path, const char *name);

#endif
