/* The classpath: the folders and jars in which code and resources are looked for. */
#ifndef FRAMELET_COMPILER_LOADER_CLASSPATH_H
#define FRAMELET_COMPILER_LOADER_CLASSPATH_H

#include "vm/code/source.h"

/* paths has colons between its entries. NULL asks for the default, which is worked out from
 * deps.edn when it is first needed. */
void classpath_set(const char *paths);
/* The source at a relative path like "my/app.clj", or NULL. It does not look in lib/. */
Source *classpath_source(const char *resource);
/* Visits the source at that path in every entry that has one. */
void classpath_each_source(const char *resource, void (*visit)(Source *source, void *data),
                           void *data);
/* Whether some entry has a file at this relative path, a string. */
bool classpath_has(Value resource);
/* The first such file as a byte[], or nil. */
Value classpath_read(Value resource);
/* The entries, with colons between. */
Value classpath_text(void);
/* Adds a folder to the end of the default classpath, as `framelet test` does with "test". */
void classpath_extend_default(const char *folder);
/* What to add to the message for a missing namespace: "", or a sentence that says which
 * dependencies of deps.edn are not on the classpath and how to put them there. */
const char *classpath_advice(void);

#endif
