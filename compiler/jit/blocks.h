/* Compiling a block: instructions one after another, until control goes somewhere not yet known. */
#ifndef FRAMELET_COMPILER_JIT_BLOCKS_H
#define FRAMELET_COMPILER_JIT_BLOCKS_H

#include "compiler/jit/versions.h"
#include "vm/code/opcodes.h"

/* Emits the fast path of the instruction at state.place, and returns true. Or it returns false to
 * have the general case called, in which event it has emitted only guards. */
typedef bool Translator(const Instruction *pc);

/* Compiles from the present state, into the open compilation. */
Code compile_block(Arrival arrival);
/* Gives the proto a compilation with an entry, unless it has one. False if it cannot. */
bool compile_entry(const Proto *proto);
/* The code for Tier.loop_entry, or NULL. */
Code compile_loop_entry(const Frame *frame);

/* For translators. Control goes on to the next instruction unless they call one of these. */

/* Goes on at another instruction of state.place.call. */
void go_to(int pc, Arrival arrival);
/* The last instruction emitted was a jump or a return. */
_Noreturn void end_block(void);

/* The present place, but at the start of another instruction. */
Place place_at(int pc);

#endif
