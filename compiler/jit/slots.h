/* Emitting reads and writes of slots, in whichever form their facts say that they are. Any of these
 * may change the flags, R10 and R11. */
#ifndef FRAMELET_COMPILER_JIT_SLOTS_H
#define FRAMELET_COMPILER_JIT_SLOTS_H

#include "compiler/jit/copies.h"

/* The slot that stands for this constant, until the next call. */
Slot constant_slot(Value v);

/* A Long, Integer, Short or Byte, in any form. */
bool is_integer_type(Fact type);
bool is_double_type(Fact type);

void load_value(Register to, Slot slot);
/* Copies the slot's value to memory, through RCX. */
void copy_value_to(Operand to, Slot slot);
/* The number in a slot of an integer type, or the code of a character. */
void load_word(Register to, Slot slot);
/* For a slot of a double or an integer type: gives where its double is, which may be `scratch`. */
Xmm load_double(Xmm scratch, Slot slot);

void store_value(Slot slot, Register from, Fact fact, Value sample);
void store_constant(Slot slot, Value v);
/* From a number that is known to fit. It changes the register. */
void store_fixnum(Slot slot, Register word);
/* From the low half of the register, which it changes. */
void store_immediate(Slot slot, Register payload, ImmediateKind kind);
/* These three may change RAX too. */
void store_boolean(Slot slot, Condition condition);
void store_double(Slot slot, Xmm from);
void copy_slot(Slot to, Slot from);

/* These change a slot's form, through RAX. The first does nothing to one that is not raw, and the
 * second is for a fixnum or a flonum. */
void box_slot(Slot slot);
void unbox_slot(Slot slot);

#endif
