/* Asking what would catch an exception, without throwing it. error.c has the search. */
#ifndef FRAMELET_VM_EXEC_CATCHER_H
#define FRAMELET_VM_EXEC_CATCHER_H

#include "vm/code/code.h"
#include "vm/exec/thread.h"

typedef struct Catcher {
    const Frame *frame; /* the call that has the catch, or the record on top when C began to try */
    const Handler *handler; /* NULL if it is a try_call */
    bool is_handling;       /* false for the top of a thread, a REPL or a runner */
} Catcher;

typedef bool (*CatchFilter)(Value exception, const Frame *frame, const Handler *handler);

/* What would take the exception if it were thrown here. A `finally` does not count, and neither
 * does a catch that `is_passed` holds for. That may be NULL. */
Catcher catcher_of(Value exception, CatchFilter is_passed);

#endif
