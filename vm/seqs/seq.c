/* seq, first, next and rest for any value, the ops that seq classes share, and looking at a seq
 * without realising it. */

#include "vm/collections/array.h"
#include "vm/exec/error.h"
#include "vm/memory/collector.h"
#include "vm/object/member.h"
#include "vm/seqs/iterator.h"
#include "vm/seqs/lazy.h"

static Value seq_of_host_value(Value coll)
{
    if (is_string(coll))
        return seq_over_string(coll);
    if (is_array(coll))
        return seq_over_array(coll);
    if (has_trait(coll, TRAIT_ITERABLE))
        return seq_of(seq_over_iterator(CALL_METHOD("iterator", coll)));
    if (has_trait(coll, TRAIT_CHAR_SEQUENCE))
        return seq_over_string(char_sequence_to_string(coll));
    if (has_trait(coll, TRAIT_JAVA_MAP)) {
        check_c_stack();
        return seq_of(CALL_METHOD("entrySet", coll));
    }
    THROW(IllegalArgumentException, "Don't know how to create ISeq from: %C", coll);
}

Value seq_of(Value coll)
{
    if (coll == NIL)
        return NIL;
    const Ops *ops = ops_of(coll);
    return ops->seq ? ops->seq(coll) : seq_of_host_value(coll);
}

/* A program's own `seq` method may give anything. */
static Value checked_seq_of(Value coll)
{
    Value seq = seq_of(coll);
    if (unlikely(seq != NIL && !has_trait(seq, TRAIT_SEQ)))
        throw_cast(seq, "clojure.lang.ISeq");
    return seq;
}

static Value call_seq_op(Value (*op)(Value seq), Value seq, const char *method)
{
    if (unlikely(op == NULL))
        THROW(AbstractMethodError, "%C does not implement the method %s of ISeq", seq, method);
    return op(seq);
}

static inline Value as_seq(Value coll)
{
    return is_object(coll) && has_trait(coll, TRAIT_SEQ) ? coll : checked_seq_of(coll);
}

Value seq_first(Value coll)
{
    Value seq = as_seq(coll);
    return seq == NIL ? NIL : call_seq_op(ops_of(seq)->first, seq, "first");
}

Value seq_next(Value coll)
{
    Value seq = as_seq(coll);
    return seq == NIL ? NIL : call_seq_op(ops_of(seq)->next, seq, "next");
}

Value seq_rest(Value coll)
{
    Value seq = as_seq(coll);
    return seq == NIL ? list_empty() : call_seq_op(ops_of(seq)->rest, seq, "more");
}

Value seq_cons(Value item, Value coll)
{
    return coll == NIL ? list_prepend(NIL, item) : cons_new(item, as_seq(coll));
}

Value seq_op_seq(Value self)
{
    return self;
}

Value seq_op_rest(Value self)
{
    return seq_or_empty(ops_of(self)->next(self));
}

Value seq_op_conj(Value self, Value item)
{
    return cons_new(item, self);
}

Value seq_op_empty(UNUSED Value self)
{
    return list_empty();
}

Value seq_op_meta(Value self)
{
    return AS(Seq, self)->meta;
}

Value seq_op_with_meta(Value self, Value meta)
{
    if (AS(Seq, self)->meta == meta)
        return self;
    size_t size = collector_size_of((void *)self);
    Seq *copy = memcpy(heap_alloc(size), (void *)self, size);
    copy->meta = meta;
    return (Value)copy;
}

static bool is_lazy_class(Value v)
{
    return is_lazy_seq(v) || is_cons(v) || has_class(v, CLS(ChunkedCons)) ||
           has_class(v, CLS(Iterate)) || has_class(v, CLS(Cycle));
}

bool seq_may_be_lazy(Value v)
{
    return is_lazy_class(is_cons(v) ? AS(Cons, v)->rest : v);
}

Value seq_of_realized(Value seq)
{
    if (is_lazy_seq(seq))
        seq = lazy_seq_peek(seq);
    if (seq == NIL || seq == NONE)
        return seq;
    const Ops *ops = ops_of(seq);
    if (has_defined_class(seq) || (ops->is_realized && !ops->is_realized(seq)))
        return NONE;
    return seq_of(seq);
}

Value seq_next_realized(Value seq)
{
    if (has_class(seq, CLS(Iterate))) {
        Value next = __atomic_load_n(&AS(Iterate, seq)->next, __ATOMIC_ACQUIRE);
        return next == NIL ? NONE : seq_of_realized(next);
    }
    return has_defined_class(seq) ? NONE : seq_of_realized(seq_rest(seq));
}
