/* Sequences: the generic operations, lists, and walking a seq without holding its head.
 *
 * The collector is conservative, so a C variable that once held a cell may keep every later cell
 * alive. Code that consumes a seq of unknown length keeps its place only in a register, which it
 * hands to seq_drain or seq_reduce; a builtin's argument slot is such a register. */
#ifndef FRAMELET_VM_SEQS_SEQ_H
#define FRAMELET_VM_SEQS_SEQ_H

#include "vm/object/class.h"

/* seq, first, next, rest and cons, for any seqable. */
Value seq_of(Value coll);
Value seq_first(Value coll);
Value seq_next(Value coll);
Value seq_rest(Value coll);
Value seq_cons(Value item, Value coll);

/* For seqs that are known to be short, such as forms. */
#define FOR_SEQ(cell, coll) for (Value cell = seq_of(coll); (cell) != NIL; (cell) = seq_next(cell))

/* Visits the items of any seqable. Returns false if visit stopped it. */
bool seq_each(Value coll, Visit visit, void *data);
/* The same, but streams: it overwrites *cursor, a register, as it goes, and can be interrupted. */
bool seq_drain(Value *cursor, Visit visit, void *data);
/* (reduce fn initial *cursor), streaming. initial is NONE for the two-argument form. */
Value seq_reduce(Value fn, Value initial, Value *cursor);
/* count and nth by walking, streaming. Out of range gives missing, or throws if that is NONE. */
int64_t seq_count(Value *cursor);
Value seq_nth(Value *cursor, int64_t index, Value missing);
/* A java.util.Iterator over any seqable. */
Value seq_iterator(Value coll);

/* What `reduced` wraps a result in. */
typedef struct Reduced {
    Object header;
    Value value;
} Reduced;

static inline bool is_reduced(Value v)
{
    return has_class(v, CLS(Reduced));
}

Value reduced_new(Value value);

Value list_empty(void);
Value list_new(const Value *items, size_t count);
/* A seq over a copy of the items, as rest parameters are; nil if there are none. */
Value seq_from_items(const Value *items, size_t count);

#define LIST_FORM(...) list_new(VALUES_AND_COUNT(__VA_ARGS__))

/* A lazy seq of what the function thunk returns. */
Value lazy_seq_new(Value thunk);
/* Whether v is a seq that is, or may lead to, a lazily made cell: holding it can hold any amount
 * of memory. Takes constant time, allocates nothing and realises nothing. */
bool seq_may_be_lazy(Value v);
/* The items of an ArraySeq, in place. */
const Value *array_seq_items(Value seq, int *count);
/* Like seq_of for a value with TRAIT_SEQ, and like seq_next for what that gave, except that they
 * run no code: where an unrealised part comes next, they return NONE. */
Value seq_of_realized(Value seq);
Value seq_next_realized(Value seq);

#endif
