/* Keeping the log from holding the head of a seq that the program is streaming. */
#ifndef FRAMELET_DEBUG_RECORD_RELEASE_H
#define FRAMELET_DEBUG_RECORD_RELEASE_H

#include "vm/value.h"

/* Puts the released marker in place of each value that may hold a long lazy seq. A closure stays a
 * closure, as the log finds a call's score through it. Never throws. */
void release_lazy_seqs(Value *values, size_t count);
/* The same for every value that takes room, when the heap is full. */
void release_all(Value *values, size_t count);

#endif
