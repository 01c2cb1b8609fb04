/* The ways to make the call of an instruction whose function is in its window, once callees.c has
 * made sure what that function is. Those that return a bool may decline. */
#ifndef FRAMELET_COMPILER_JIT_CALLS_H
#define FRAMELET_COMPILER_JIT_CALLS_H

#include "compiler/jit/state.h"
#include "vm/exec/delegation.h"

static inline Slot window_of(const Instruction *pc)
{
    return slot_of(pc->b);
}

static inline Slot arguments_of(const Instruction *pc)
{
    return window_of(pc) + 1;
}

void call_anything(const Instruction *pc);
void call_code(const Instruction *pc, BuiltinCode code);
/* For a closure of this function. A small arity is inlined. */
bool call_function_arity(const Instruction *pc, const Function *function);
/* Does what delegate_call would, if the row's function can be inlined. */
bool inline_delegate(const Instruction *pc, const Delegate *row);
/* For a CALL_VAR whose function could not be put in the window. */
void call_var_slowly(const Instruction *pc);

#endif
