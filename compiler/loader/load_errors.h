/* The CompilerException that the JVM puts around whatever goes wrong while code is being loaded. */
#ifndef FRAMELET_COMPILER_LOADER_LOAD_ERRORS_H
#define FRAMELET_COMPILER_LOADER_LOAD_ERRORS_H

#include "vm/code/source.h"

/* How far a load has got. */
typedef struct LoadProgress {
    Span span; /* of the top-level form that is running, or that was read last */
    bool is_reading;
} LoadProgress;

/* Runs body(data), which keeps progress up to date, and wraps what it throws. */
Value with_load_errors(const LoadProgress *progress, Value (*body)(void *data), void *data);

#endif
