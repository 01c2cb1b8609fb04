/* Copies of slots in machine registers.
 *
 * Every value is still stored to its slot, so a copy can be dropped at any time. But a load that
 * follows a store waits several cycles for it, and a copy saves those. */
#ifndef FRAMELET_COMPILER_JIT_COPIES_H
#define FRAMELET_COMPILER_JIT_COPIES_H

#include "compiler/jit/state.h"

extern const Register copy_registers[COPY_COUNT];

static inline Operand slot_memory(Slot slot)
{
    return at(BASE, slot * (ptrdiff_t)sizeof(Value));
}

/* Where the word of a slot is best read from. */
Operand slot_operand(Slot slot);
/* A register that holds that word: its copy, or a new copy if a register is free, or else RAX. */
Register slot_in_register(Slot slot);
/* For a slot that has just been set to what this register holds. */
void make_copy(Slot slot, Register from);
/* Fills the registers that are free with the innermost call's live slots, last first. */
void copy_live_slots(void);
void drop_all_copies(void);

bool has_copies(const Copies *wanted);
/* Emits what makes the copies just these. */
void arrange_copies(const Copies *wanted);

#endif
