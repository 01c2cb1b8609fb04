/* Which of the log's values to give up when the heap is under pressure. */
#include "debug/record/release.h"

#include "vm/code/code.h"
#include "vm/exec/frames.h"
#include "vm/memory/collector.h"
#include "vm/memory/sweep.h"
#include "vm/seqs/lazy.h"
#include "vm/seqs/seq.h"

/* A lazy seq that has ended within so many links cannot grow, and is kept. */
#define SHORT_SEQ 64

static bool is_short_seq(Value v)
{
    if (!has_trait(v, TRAIT_SEQ))
        return false;
    for (int i = 0; i < SHORT_SEQ; i++) {
        if (is_lazy_seq(v))
            v = lazy_seq_peek(v);
        else if (is_cons(v))
            v = AS(Cons, v)->rest;
        else if (has_class(v, CLS(ChunkedCons)))
            v = AS(ChunkedCons, v)->rest;
        else
            return v != NONE && !seq_may_be_lazy(v);
    }
    return false;
}

static bool holds_long_seq(Value v)
{
    return is_object(v) && holds_lazy_seq(v) && !is_short_seq(v);
}

/* A frame of bindings is part of the log's own structure. */
static bool takes_room(Value v)
{
    return is_worth_releasing(v) && !has_class(v, CLS(Var_Frame));
}

static Value without_captures(const Closure *closure, bool (*must_go)(Value v))
{
    int count = closure->function->capture_count + closure->function->kept_count;
    size_t size = sizeof(Closure) + sizeof(Value) * (size_t)count;
    Closure *copy = collector_try_alloc(size);
    if (copy == NULL)
        return (Value)closure;
    memcpy(copy, closure, size);
    for (int i = 0; i < count; i++)
        if (must_go(copy->captures[i]))
            copy->captures[i] = released_marker();
    return (Value)copy;
}

static void release(Value *values, size_t count, bool (*must_go)(Value v))
{
    Value last_seen = NIL, last_replacement = NIL;
    for (size_t i = 0; i < count; i++) {
        Value v = values[i];
        if (v != last_seen && !must_go(v))
            continue;
        if (v != last_seen)
            last_replacement =
                is_closure(v) ? without_captures(AS(Closure, v), must_go) : released_marker();
        last_seen = v;
        values[i] = last_replacement;
    }
}

void release_lazy_seqs(Value *values, size_t count)
{
    release(values, count, holds_long_seq);
}

void release_all(Value *values, size_t count)
{
    release(values, count, takes_room);
}
