/* What it takes to write a seq class: the Ops that all share, and how a seq offers chunks.
 *
 *   typedef struct KeySeq { Seq seq; Value entries; } KeySeq;
 *   CLASS(KeySeq, "...", "clojure.lang.ASeq", SEQ_OPS, .first = ..., .next = ...);
 *
 * A chunked class also names clojure.lang.IChunkedSeq, and fills chunk_first and chunk_rest. A seq
 * over items that already exist may add `each`, which reduce prefers, and count and drop. */
#ifndef FRAMELET_VM_SEQS_CHUNK_H
#define FRAMELET_VM_SEQS_CHUNK_H

#include "vm/collections/equality.h"
#include "vm/print/print.h"
#include "vm/seqs/seq.h"

#define CHUNK_SIZE 32

/* The start of every instance of a class that uses SEQ_OPS. It must be on the heap. */
typedef struct Seq {
    Object header;
    Value meta;
} Seq;

/* A run of items that never changes. */
typedef struct Chunk {
    Object header;
    const void *owner; /* the start of the allocation that items points into, to keep it alive */
    const Value *items;
    int64_t count;
    Value own_items[];
} Chunk;

/* A chunk that shares count items, at least one, with owner. */
Value chunk_new(const void *owner, const Value *items, int64_t count);
/* A chunk with room for count items, which the caller puts in own_items. */
Chunk *chunk_alloc(int64_t count);

Value seq_op_seq(Value self);
Value seq_op_rest(Value self);
Value seq_op_conj(Value self, Value item);
Value seq_op_empty(Value self);
Value seq_op_meta(Value self);
Value seq_op_with_meta(Value self, Value meta);

/* The ops of any value that is equal to a list of its items, and prints like one. */
#define SEQUENTIAL_OPS                                                            \
    .equiv = sequential_equiv, .hash = hash_ordered, .equals = sequential_equals, \
    .hash_code = sequential_hash_code, .to_string = print_as_to_string

/* All but first and next, for a seq that is never empty. */
#define SEQ_OPS                                                                         \
    .seq = seq_op_seq, .rest = seq_op_rest, .conj = seq_op_conj, .empty = seq_op_empty, \
    .meta = seq_op_meta, .with_meta = seq_op_with_meta, SEQUENTIAL_OPS

#endif
