/* All that the VM knows of the layers above it: functions that they may fill in. */
#ifndef FRAMELET_VM_OBSERVE_HOOKS_H
#define FRAMELET_VM_OBSERVE_HOOKS_H

#include "vm/code/code.h"
#include "vm/exec/thread.h"

typedef struct Hooks {
    /* A Throwable is about to unwind the stack, which is still whole. is_handled says whether a
     * `catch` of the program will take it. */
    void (*on_throw)(Value exception, bool is_handled);
    /* An exception has ended a thread other than the main one, or a pool's job. Must not throw. */
    void (*on_uncaught)(Value exception);
    /* Reports an exception on standard error, after a string. Without it, a stack trace does. */
    void (*report_error)(Value heading, Value exception);
    /* Ctrl-C reached this thread. Without a hook, the evaluation is aborted. */
    void (*on_interrupt)(void);
    /* This thread got REQUEST_DEBUGGER. */
    void (*attention)(void);
    /* The top record's instruction has a trap set, and is about to run. */
    void (*on_trap)(void);
    /* Whether code compiled in this namespace is to be instrumented though it does not ask. */
    bool (*should_instrument)(Value ns_name);
    /* The rest are the recorder's. These three must not throw. */

    /* The records above `kept` are about to go. handler, if any, is where that one goes on. */
    void (*on_unwind)(Value thrown, const Frame *kept, const Handler *handler);
    /* A collection has left the heap under pressure, with so much live. */
    void (*on_pressure)(size_t live_bytes);
    void (*on_thread_end)(void);
    /* See past.h. own is the place of the reference's value, or of a ref's Version. */
    void (*on_change)(Value reference, uint32_t *reported, const Value *own);
    Value *(*cell_in_past)(Value reference, uint32_t born, Value *own);
} Hooks;

extern Hooks hooks;

/* Whether a `catch` of the program would take the exception if it were thrown here. */
bool will_be_handled(Value exception);

#endif
