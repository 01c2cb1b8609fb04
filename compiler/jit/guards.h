/* Guards: the tests by which code makes sure of what it assumes.
 *
 * When one fails, its instruction is compiled again for the values that failed it. So all of an
 * instruction's guards come before it changes anything that the program can see. */
#ifndef FRAMELET_COMPILER_JIT_GUARDS_H
#define FRAMELET_COMPILER_JIT_GUARDS_H

#include "compiler/jit/state.h"

/* Each of these leaves if the condition holds. The next attempt looks at the values again. */
void retry_if(Condition condition);
/* The next works on 64-bit words, or if this one did, is the general case. */
void widen_if(Condition condition);
/* The next is the general case. */
void give_up_if(Condition condition);
/* A definition has changed. is_var says whether it was the value of the instruction's own var. */
void outdated_if(Condition condition, bool is_var);

/* The guards of an instruction share their exits. Call this when those no longer tell the truth: at
 * a new instruction, or when a slot has changed. */
void guards_start_afresh(void);

/* A value that the slot is about to have. If none is at hand, the block ends here, and the
 * instruction is compiled when it is first reached. */
Value peek(Slot slot);
/* The slot's type if that is known, and else that of its sample. It emits no guard. */
Fact expected_type(Slot slot);
/* Emits the guards for a fact that is not yet known. They change RAX. */
void ensure(Slot slot, Fact fact);
/* Makes sure of the expected type, and gives it. */
Fact learn_type(Slot slot);

/* For a cache that is filled when the instruction first runs. Ends the block, and has the
 * interpreter run the instruction once. It returns if that has been tried. */
void wait_a_turn(void);

#endif
