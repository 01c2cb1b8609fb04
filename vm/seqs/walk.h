/* What the sequence functions need for walking, beyond seq.h. */
#ifndef FRAMELET_VM_SEQS_WALK_H
#define FRAMELET_VM_SEQS_WALK_H

#include "vm/exec/thread.h"
#include "vm/seqs/seq.h"

/* For a loop that numbers its steps from 1. */
static inline void checkpoint_at(int64_t step)
{
    if (unlikely((uint64_t)step % CHECKPOINT_STEPS == 0))
        thread_checkpoint();
}

int64_t as_item_count_slow(Value n);

/* How many items the n of `take` or `drop` means: any number, rounded up, and held between 0 and
 * FIXNUM_MAX. */
static inline int64_t as_item_count(Value n)
{
    return likely(is_fixnum(n) && fixnum_value(n) >= 0) ? fixnum_value(n) : as_item_count_slow(n);
}

/* Moves *cursor past as many of its next n > 0 items as one step can, and says how many are left to
 * pass. That is 0 at the end of the seq. */
int64_t seq_skip_some(Value *cursor, int64_t n);
/* Leaves in *cursor the seq after n items, or nil, and returns it too. */
Value seq_skip(Value *cursor, int64_t n);
/* seq_drain as `reduce` needs it: an `iterate` is run afresh, and keeps no cells. */
bool seq_drain_reducing(Value *cursor, Visit visit, void *data);

#endif
