/* Emitting calls out of native code, which keep the frame protocol of vm/exec/frames.h. */
#ifndef FRAMELET_COMPILER_JIT_CALL_OUTS_H
#define FRAMELET_COMPILER_JIT_CALL_OUTS_H

#include "compiler/jit/state.h"

/* Brings the records of all the calls up to date, through RAX. */
void emit_records(void);
/* Boxes what is raw, writes the records, and makes this slot thread->top. */
void begin_call_out(Slot top);
/* The same, and sets thread->frame, which a native callee does for itself. */
void begin_call_of_c(Slot top);
/* Comes after every call out, while its result is in RAX. If the compilation has been discarded
 * meanwhile, the interpreter takes over from here. */
void end_call_out(void);

#endif
