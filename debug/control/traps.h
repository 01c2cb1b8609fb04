/* Traps: seeing instructions of instrumented code just before they run.
 *
 * An instruction has a bit for each kind of trap, which is part of what the interpreter dispatches
 * on, so code without traps runs at full speed. A trap holds for every thread and every closure of
 * the code, and may be set or cleared at any time. */
#ifndef FRAMELET_DEBUG_CONTROL_TRAPS_H
#define FRAMELET_DEBUG_CONTROL_TRAPS_H

#include "vm/observe/event_log.h"

/* There is room for TRAP_BITS kinds. */
typedef enum Trap {
    TRAP_COVERAGE = 1,
    TRAP_RECORD = LOGGING_TRAP,
    TRAP_BREAKPOINT = 4,
    TRAP_STEP = 8,
} Trap;

typedef struct Watcher {
    unsigned traps; /* the kinds that it is called for */
    /* frame is the top record, and frame->pc has one of those traps. May run Clojure, or throw. */
    void (*on_trap)(Frame *frame);
    /* An arity of instrumented code has been compiled, and has not run yet. May be NULL. */
    void (*on_code)(const Proto *proto);
} Watcher;

/* From now on, instrumented code is registered as it is compiled. */
void traps_start(void);
/* Adds a watcher for good, unless it is there already. Those of lower kinds are called first. */
void traps_watch(const Watcher *watcher);

/* Makes instrumented code known, with the functions inside it. `eval` and `load` do this. */
void traps_register(Function *function);
/* Visits each registered arity that can still run, oldest first. */
void traps_each_proto(void (*visit)(const Proto *proto, void *data), void *data);

void trap_set(const Proto *proto, int pc, Trap trap);
void trap_clear(const Proto *proto, int pc, Trap trap);

/* Calls body(data), with frame held at an instruction that may not have begun. */
Value while_paused(Frame *frame, Value (*body)(void *data), void *data);

#endif
