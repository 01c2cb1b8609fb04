/* Interrupts: which thread Ctrl-C reaches, and how a script that was abandoned ends. */
#ifndef FRAMELET_DEBUG_CONTROL_INTERRUPT_H
#define FRAMELET_DEBUG_CONTROL_INTERRUPT_H

#include "vm/exec/thread.h"

/* The thread that has the prompt, else the main one. Safe in a signal handler. */
Thread *interrupt_target(void);
/* Whether :quit, at a stop in any thread, has abandoned the script. */
bool script_was_abandoned(void);
/* Waits for the `finally` clauses of the thread that did so. Ctrl-C ends the wait. */
void script_finish_abandoning(void);

#endif
