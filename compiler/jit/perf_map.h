/* Naming native code for Linux's `perf`, which reads /tmp/perf-PID.map. */
#ifndef FRAMELET_COMPILER_JIT_PERF_MAP_H
#define FRAMELET_COMPILER_JIT_PERF_MAP_H

#include "vm/value.h"

/* Creates the file. Returns false, with errno set, if it cannot. */
bool perf_map_start(void);
/* It does nothing unless the map was started. */
void perf_map_add(const void *code, size_t size, const char *name);

#endif
