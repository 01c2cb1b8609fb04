/* Liveness: which registers a proto may still read, at each instruction. */
#ifndef FRAMELET_VM_MEMORY_LIVENESS_H
#define FRAMELET_VM_MEMORY_LIVENESS_H

#include "vm/code/code.h"

/* Fills set, of bitset_words(register_count) words, with the registers that must survive while the
 * instruction at pc runs. A register that it hands on counts only if it has yet to start. Returns
 * false if there was no memory to work this out. */
bool liveness_at(const Proto *proto, int pc, bool has_started, uint64_t *set);

#endif
