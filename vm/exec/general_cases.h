/* The general case of each instruction that can call out: one function, which both tiers call when
 * their own fast paths do not apply.
 *
 * The call's record and thread->top must be current (frames.h). It gives the value for register a,
 * or for a branch whether its test holds, or for a CASE the number of the jump. One that
 * throws returns only if its own call has the handler, and gives the offset of that. */
#ifndef FRAMELET_VM_EXEC_GENERAL_CASES_H
#define FRAMELET_VM_EXEC_GENERAL_CASES_H

#include "vm/code/opcodes.h"

typedef Value GeneralCase(const Instruction *pc, Value *base);

#define DECLARE_PURE(name)
#define DECLARE_CALLS(name)
#define DECLARE_ALLOCATES(name) GeneralCase general_##name;
#define DECLARE_ANY(name) GeneralCase general_##name;
#define OP(name, a, b, c, x, flow, effect, meaning) DECLARE_##effect(name)
#include "vm/code/opcodes.def"
#undef OP

static inline bool instruction_throws(const Instruction *instruction)
{
    return instruction->op == OP_THROW || instruction->op == OP_RAISE;
}

/* By opcode; NULL for an instruction that has none. */
extern GeneralCase *const general_cases[OPCODE_COUNT];

#endif
