/* Seqs over vectors: chunked for plain vectors, item by item for the others and in reverse. */
#include "vm/collections/internal.h"
#include "vm/collections/layouts.h"
#include "vm/collections/vector_trie.h"
#include "vm/seqs/chunk.h"

static Value chunked_seq_at(Value vector, int64_t index)
{
    if (index >= AS(Vector, vector)->count)
        return NIL;
    VectorBlock block = vector_block(vector, (int32_t)index);
    int32_t offset = (int32_t)(index % VECTOR_WIDTH);
    ChunkedSeq *seq = NEW_OBJECT(ChunkedSeq, CLS(PersistentVector_ChunkedSeq));
    seq->vector = vector;
    seq->holder = block.holder;
    seq->item = block.items + offset;
    seq->index = (int32_t)index;
    seq->in_block = block.count - offset;
    return (Value)seq;
}

Value vector_chunked_seq(Value vector)
{
    return chunked_seq_at(vector, 0);
}

Value vector_drop(Value vector, int64_t count)
{
    return chunked_seq_at(vector, count > 0 ? count : 0);
}

static Value chunked_first(Value seq)
{
    return *AS(ChunkedSeq, seq)->item;
}

static Value chunked_next(Value seq)
{
    const ChunkedSeq *self = AS(ChunkedSeq, seq);
    if (self->in_block == 1)
        return chunked_seq_at(self->vector, self->index + 1);
    ChunkedSeq *next = NEW_OBJECT(ChunkedSeq, CLS(PersistentVector_ChunkedSeq));
    next->vector = self->vector;
    next->holder = self->holder;
    next->item = self->item + 1;
    next->index = self->index + 1;
    next->in_block = self->in_block - 1;
    return (Value)next;
}

static Value chunked_chunk_first(Value seq)
{
    const ChunkedSeq *self = AS(ChunkedSeq, seq);
    return chunk_new(self->holder, self->item, self->in_block);
}

static Value chunked_chunk_rest(Value seq)
{
    const ChunkedSeq *self = AS(ChunkedSeq, seq);
    return chunked_seq_at(self->vector, self->index + self->in_block);
}

static int64_t chunked_count(Value seq)
{
    const ChunkedSeq *self = AS(ChunkedSeq, seq);
    return AS(Vector, self->vector)->count - self->index;
}

static Value chunked_drop(Value seq, int64_t count)
{
    const ChunkedSeq *self = AS(ChunkedSeq, seq);
    if (count <= 0)
        return seq;
    return count >= chunked_count(seq) ? NIL : chunked_seq_at(self->vector, self->index + count);
}

static bool chunked_each(Value seq, Visit visit, void *data)
{
    const ChunkedSeq *self = AS(ChunkedSeq, seq);
    int32_t end = AS(Vector, self->vector)->count;
    return vector_each_between(self->vector, self->index, end, visit, data);
}

CLASS(PersistentVector_ChunkedSeq, "clojure.lang.PersistentVector$ChunkedSeq",
      "clojure.lang.ASeq clojure.lang.IChunkedSeq clojure.lang.Counted clojure.lang.IReduce "
      "clojure.lang.IDrop",
      SEQ_OPS, .first = chunked_first, .next = chunked_next, .chunk_first = chunked_chunk_first,
      .chunk_rest = chunked_chunk_rest, .count = chunked_count, .drop = chunked_drop,
      .each = chunked_each);

typedef struct IndexedSeq {
    Seq seq;
    Value vector;
    int32_t index;
    int32_t step; /* 1, or -1 in reverse */
} IndexedSeq;

static Value indexed_seq_at(Value vector, int32_t index, int32_t step)
{
    if (index < 0 || index >= AS(Collection, vector)->count)
        return NIL;
    Class *cls = step > 0 ? CLS(APersistentVector_Seq) : CLS(APersistentVector_RSeq);
    IndexedSeq *seq = NEW_OBJECT(IndexedSeq, cls);
    seq->vector = vector;
    seq->index = index;
    seq->step = step;
    return (Value)seq;
}

Value vector_indexed_seq(Value vector)
{
    return indexed_seq_at(vector, 0, 1);
}

Value vector_rseq(Value vector)
{
    return indexed_seq_at(vector, AS(Collection, vector)->count - 1, -1);
}

static Value indexed_first(Value seq)
{
    const IndexedSeq *self = AS(IndexedSeq, seq);
    return ops_of(self->vector)->nth(self->vector, self->index, NONE);
}

static Value indexed_next(Value seq)
{
    const IndexedSeq *self = AS(IndexedSeq, seq);
    return indexed_seq_at(self->vector, self->index + self->step, self->step);
}

static int64_t indexed_count(Value seq)
{
    const IndexedSeq *self = AS(IndexedSeq, seq);
    return self->step > 0 ? AS(Collection, self->vector)->count - self->index : self->index + 1;
}

#define INDEXED_SEQ_OPS \
    SEQ_OPS, .first = indexed_first, .next = indexed_next, .count = indexed_count

CLASS(APersistentVector_Seq, "clojure.lang.APersistentVector$Seq",
      "clojure.lang.ASeq clojure.lang.Counted", INDEXED_SEQ_OPS);
CLASS(APersistentVector_RSeq, "clojure.lang.APersistentVector$RSeq",
      "clojure.lang.ASeq clojure.lang.Counted", INDEXED_SEQ_OPS);
