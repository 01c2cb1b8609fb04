/* Native code that is being recorded logs its own events, as the interpreter does with log_add. */
#ifndef FRAMELET_COMPILER_JIT_LOGGING_H
#define FRAMELET_COMPILER_JIT_LOGGING_H

#include "compiler/jit/state.h"

/* Whether the recorder has its traps in this proto. Setting or clearing them discards its code. */
bool is_being_recorded(const Proto *proto);
/* Logs the event of the instruction at state.place, which has the recorder's trap. It comes before
 * the instruction's guards, so code that leaves after it must call log_note_point_passed. */
void emit_logging(const Instruction *pc);
/* Native code has logged the top call's instruction, which the interpreter is about to start again.
 * So that comes to the recorder's trap, which passes over it. */
void log_note_point_passed(Thread *thread);

#endif
