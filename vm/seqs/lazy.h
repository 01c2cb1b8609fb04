/* Lazy seqs made in C: one allocation that holds a step and the values that it captures.
 *
 * A step is a NATIVE whose `args` are those captures, in place. It returns any seqable, or moves
 * its captures on and returns STEP_AGAIN. That is how it skips a long stretch: the captures are the
 * only cursor, and the loop that calls it again does the checkpoints. If it throws, it will be
 * called again by the next reader, so it changes its captures only when nothing more can fail. */
#ifndef FRAMELET_VM_SEQS_LAZY_H
#define FRAMELET_VM_SEQS_LAZY_H

#include "vm/seqs/cells.h"

#define STEP_AGAIN NONE

#define LAZY_STEP(id, stable_name, capture_count) \
    NATIVE(id, stable_name, capture_count, capture_count)

/* A lazy seq whose captures, at least one, the caller fills in. */
static inline LazySeq *lazy_seq_alloc(const Builtin *step)
{
    LazySeq *lazy = link_alloc(CLS(LazySeq), sizeof(LazySeq) + step->min_args * sizeof(Value));
    lazy->state = (uintptr_t)step;
    return lazy;
}

/* The call that made a lazy seq, which is where an error in its step is reported. It is kept in
 * place of the metadata, which only a seq that was made realised can have. */
typedef struct LazyOrigin {
    Object header;
    const struct Proto *proto;
    const struct Instruction *call;
} LazyOrigin;

/* The LazyOrigin of the call that is running, or nil. */
Value lazy_origin_here(void);

/* In a step: the LazyOrigin of the seq that it is realising, or nil. */
static inline Value step_origin(const Value *captures)
{
    return ((const LazySeq *)((const char *)captures - offsetof(LazySeq, slots)))->seq.meta;
}

static inline Value lazy_seq_of(const Builtin *step, Value origin, const Value *captures)
{
    LazySeq *lazy = lazy_seq_alloc(step);
    lazy->seq.meta = origin;
#pragma GCC unroll 8
    for (int i = 0; i < step->min_args; i++)
        lazy->slots[i] = captures[i];
    return (Value)lazy;
}

/* A builtin's new seq; and, in a step, the seq that goes on from it. */
#define LAZY(step, ...) lazy_seq_of(&(step), lazy_origin_here(), (Value[]){__VA_ARGS__})
#define LAZY_REST(step, ...) lazy_seq_of(&(step), step_origin(args), (Value[]){__VA_ARGS__})

/* A lazy seq that is already realised as seq, which may be nil. */
Value lazy_seq_realized(Value seq);
/* A lazy seq of the items of a seqable. */
Value lazy_seq_over(Value coll);
/* The seq or nil that a lazy seq was realised as, or NONE. Runs no code. */
Value lazy_seq_peek(Value lazy);
/* The step that would go on from its captures as they are now. NULL if it is realised, or another
 * thread is in the middle of that. */
const Builtin *lazy_seq_next_step(Value lazy);
/* The innermost step that this thread has begun since it last entered compiled code, or NULL. */
const Builtin *lazy_seq_running_step(void);
/* The LazyOrigin of the innermost seq that the program's own code made, of those that this thread
 * has begun to realise within frame, or at all if that is NULL. NULL if there is none. */
const LazyOrigin *lazy_seq_running_origin(const Frame *frame);

#endif
