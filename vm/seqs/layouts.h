/* The layouts of the rarer seqs and of iterators. Only the file that implements one, and the code
 * that saves it (debug/store/), look inside. */
#ifndef FRAMELET_VM_SEQS_LAYOUTS_H
#define FRAMELET_VM_SEQS_LAYOUTS_H

#include "vm/seqs/chunk.h"

#define REPEAT_FOREVER (-1)

typedef struct Repeat {
    Seq seq;
    Value item;
    int64_t count; /* positive, or REPEAT_FOREVER */
} Repeat;

typedef struct LongRange {
    Seq seq;
    int64_t start, step;
    int64_t count; /* positive */
} LongRange;

typedef struct Range {
    Seq seq;
    Value start, end, step;
    int32_t chunk_left; /* how many items, at most, the chunk of start still has */
    bool ascends;
} Range;

/* In an ArraySeq the indices count words from the start of the source, which is an Object[] or
 * the first ArraySeq itself, with the items after it. */
typedef struct IndexedSeq {
    Seq seq;
    Value source;
    int32_t index, end; /* index < end */
    Value own_items[];
} IndexedSeq;

typedef struct SeqIterator {
    Object header;
    Value coll;
    bool has_given_first; /* the first item of coll was handed out already */
} SeqIterator;

/* Feeds a transducer from its sources whenever its queue of outputs is empty. */
typedef struct Transformer {
    Object header;
    Value step;
    Value sources;           /* a vector of iterators; nil once step has been completed */
    Value queue, queue_last; /* Cons cells that only this object sees */
} Transformer;

typedef struct Eduction {
    Object header;
    Value xform, coll;
} Eduction;

#endif
