/* Adapters: what the runtime adds to a library, once that has loaded, so that it can be debugged.
 */
#ifndef FRAMELET_COMPILER_LOADER_ADAPTERS_H
#define FRAMELET_COMPILER_LOADER_ADAPTERS_H

/* The source at this path of the classpath has just been loaded. */
void adapt_loaded(const char *resource);

#endif
