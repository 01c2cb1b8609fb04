/* The classpath: the folders and jars in which code and resources are looked for. */
#ifndef FRAMELET_COMPILER_CLASSPATH_H
#define FRAMELET_COMPILER_CLASSPATH_H

#include "vm/source.h"

/* paths has colons between its entries. NULL asks for the default, which is worked out from
 * deps.edn when it is first needed. */
void classpath_set(const char *paths);
/* The source at a relative path like "my/app.clj", or NULL. It does not look in lib/. */
Source *classpath_source(const char *resource);

#endif
