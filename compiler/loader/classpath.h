/* The classpath: the folders and jars in which code and resources are looked for. */
#ifndef FRAMELET_COMPILER_LOADER_CLASSPATH_H
#define FRAMELET_COMPILER_LOADER_CLASSPATH_H

#include "vm/code/source.h"

/* These three come before the classpath is first needed. paths has colons between its entries. The
 * first takes the place of the project's, and the second is added to whichever there is. */
void classpath_set(const char *paths);
void classpath_add_extra(const char *paths);
/* Adds a folder to the end of the default classpath, as `framelet test` does with "test". */
void classpath_extend_default(const char *folder);
/* Whether neither a project nor classpath_set decides it. */
bool classpath_is_default(void);

/* The source at a relative path like "my/app.clj", or NULL. It does not look in lib/. */
Source *classpath_source(const char *resource);
/* The same, but it opens no jar. */
Source *classpath_folder_source(const char *resource);
/* Visits the source at that path in every entry that has one. */
void classpath_each_source(const char *resource, void (*visit)(Source *source, void *data),
                           void *data);
/* Whether some entry has a file at this relative path, a string. */
bool classpath_has(Value resource);
/* The first such file as a byte[], or nil. */
Value classpath_read(Value resource);
/* The entries, with colons between. */
Value classpath_text(void);

#endif
