/* The lifetime of locals: clearing dead ones, and holding softly those that only the debugger
 * still wants. */
#ifndef FRAMELET_VM_MEMORY_SWEEP_H
#define FRAMELET_VM_MEMORY_SWEEP_H

#include "vm/value.h"

/* Clears the dead registers of this thread's calls. Each must have saved its pc. */
void locals_sweep(void);
/* For a full heap: also releases each local that only the debugger wants. */
void locals_sweep_as_last_resort(void);
/* The same for the locals that closures keep but do not use. Call it just after a collection. */
void closures_release_kept(void);
/* Whether letting go of v could make room. */
bool is_worth_releasing(Value v);

/* Whether v is a lazy seq, or a small collection or a closure with one near its top. */
bool holds_lazy_seq(Value v);
/* v itself, or a soft reference to it if it may hold a lazy seq. */
Value soft_hold(Value v);
/* The value that soft_hold was given, or released_marker(). */
Value soft_read(Value held);
/* Lets go of everything that is held softly now. Safe inside the collector. */
void soft_release_all(void);

#endif
