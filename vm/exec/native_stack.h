/* The whole stack of the calling thread: its C frames, with its Clojure calls in between. */
#ifndef FRAMELET_VM_EXEC_NATIVE_STACK_H
#define FRAMELET_VM_EXEC_NATIVE_STACK_H

#include "vm/exec/thread.h"

typedef struct StackEntry {
    const char *c_function; /* NULL for a Clojure call. It lasts only as long as the visit. */
    uintptr_t offset;       /* in that function */
    const Frame *frame;     /* the Clojure call; for a C frame, the top call record outside it */
} StackEntry;

/* Visits the entries, innermost first, until visit returns false. Given the context that a signal
 * handler got, it starts where the signal struck; given NULL, at its caller. It allocates nothing,
 * and works on a thread that runs no Clojure too. */
void native_stack_each(void *signal_context, bool (*visit)(const StackEntry *entry, void *data),
                       void *data);

#endif
