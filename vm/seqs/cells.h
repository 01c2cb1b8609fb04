/* The layouts of the commonest seqs, and inline forms of seq, first and rest for code that runs
 * once for each item. */
#ifndef FRAMELET_VM_SEQS_CELLS_H
#define FRAMELET_VM_SEQS_CELLS_H

#include "vm/memory/heap.h"
#include "vm/object/builtin.h"
#include "vm/seqs/chunk.h"

typedef struct Cons {
    Seq seq;
    Value first;
    Value rest; /* a seq or nil */
} Cons;

typedef struct List {
    Cons cell; /* its rest is a List or nil */
    int64_t count;
} List;

typedef struct ChunkedCons {
    Seq seq;
    const Chunk *chunk;
    int64_t offset; /* of the first item; less than the chunk's count */
    Value rest;     /* a seq or nil */
} ChunkedCons;

/* See lazy.h. */
typedef struct LazySeq {
    Seq seq;
    uintptr_t state; /* the Builtin of its step, with flags in the low bits; 0 once realised */
    Value slots[];   /* the step's captures; once realised, slots[0] is the seq or nil */
} LazySeq;

typedef struct Iterate {
    Seq seq;
    Value fn;
    Value previous;
    Value item; /* NONE until fn has been called on previous */
    Value next; /* nil until it is asked for */
} Iterate;

typedef struct Cycle {
    Seq seq;
    Value all;      /* the seq that repeats */
    Value previous; /* the cell of it before this one */
    Value current;  /* nil until it is asked for */
} Cycle;

Value lazy_seq_realize(LazySeq *lazy);

static inline bool is_lazy_seq(Value v)
{
    return has_class(v, CLS(LazySeq));
}

static inline bool is_cons(Value v)
{
    return has_class(v, CLS(Cons));
}

static inline Value cons_new(Value first, Value rest)
{
    Cons *cons = NEW_LINK(Cons, CLS(Cons));
    cons->first = first;
    cons->rest = rest;
    return (Value)cons;
}

static inline Value lazy_seq_value(Value v)
{
    LazySeq *lazy = AS(LazySeq, v);
    if (__atomic_load_n(&lazy->state, __ATOMIC_ACQUIRE) == 0)
        return lazy->slots[0];
    return lazy_seq_realize(lazy);
}

/* Replaces the seqable in *cursor by its seq, and returns that. */
static inline Value cursor_seq(Value *cursor)
{
    Value coll = *cursor;
    if (is_cons(coll))
        return coll;
    return *cursor = is_lazy_seq(coll) ? lazy_seq_value(coll) : seq_of(coll);
}

/* A cell is a seq that is known not to be empty. */
static inline Value cell_first(Value cell)
{
    return is_cons(cell) ? AS(Cons, cell)->first : seq_first(cell);
}

/* Like seq_rest, except that it may give nil for the empty seq. */
static inline Value cell_rest(Value cell)
{
    return is_cons(cell) ? AS(Cons, cell)->rest : seq_rest(cell);
}

static inline bool cell_is_chunked(Value cell)
{
    return ops_of(cell)->chunk_first != NULL;
}

static inline const Chunk *cell_chunk(Value cell)
{
    return AS(Chunk, ops_of(cell)->chunk_first(cell));
}

static inline Value cell_chunk_rest(Value cell)
{
    return ops_of(cell)->chunk_rest(cell);
}

static inline Value seq_or_empty(Value seq)
{
    return seq == NIL ? list_empty() : seq;
}

/* The chunk must not be empty; rest is a seq or nil. */
Value chunked_cons_new(const Chunk *chunk, Value rest);
/* list is a list or nil. */
Value list_prepend(Value list, Value item);
/* Each of these is nil if there are no items. */
Value seq_over_string(Value string);
Value seq_over_array(Value array);

#endif
