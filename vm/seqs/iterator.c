/* Iterators over seqs, seqs over iterators, and pulling items through a transducer, which is what
 * `sequence` and `eduction` do. */
#include "vm/seqs/iterator.h"

#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/object/member.h"
#include "vm/seqs/layouts.h"
#include "vm/seqs/lazy.h"
#include "vm/seqs/reduce.h"
#include "vm/seqs/walk.h"

static bool transformer_has_next(Transformer *transformer);

Value seq_iterator(Value coll)
{
    SeqIterator *iterator = NEW_OBJECT(SeqIterator, CLS(SeqIterator));
    iterator->coll = coll;
    return (Value)iterator;
}

static Value iterator_over(Value coll)
{
    bool has_only_iterator = ops_of(coll)->seq == NULL && has_trait(coll, TRAIT_ITERABLE);
    return has_only_iterator ? CALL_METHOD("iterator", coll) : seq_iterator(coll);
}

static bool iterator_has_next(Value v)
{
    if (has_class(v, CLS(TransformerIterator)))
        return transformer_has_next(AS(Transformer, v));
    if (!has_class(v, CLS(SeqIterator)))
        return is_truthy(CALL_METHOD("hasNext", v));
    SeqIterator *iterator = AS(SeqIterator, v);
    if (!iterator->has_given_first)
        return cursor_seq(&iterator->coll) != NIL;
    iterator->coll = seq_next(iterator->coll);
    iterator->has_given_first = false;
    return iterator->coll != NIL;
}

/* The next item, once iterator_has_next has said that there is one. */
static Value iterator_take(Value v)
{
    if (has_class(v, CLS(SeqIterator))) {
        AS(SeqIterator, v)->has_given_first = true;
        return cell_first(AS(SeqIterator, v)->coll);
    }
    if (!has_class(v, CLS(TransformerIterator)))
        return CALL_METHOD("next", v);
    Transformer *transformer = AS(Transformer, v);
    Value cell = transformer->queue;
    if (cell == NIL) /* another thread, or the transducer itself, took it */
        THROW_BARE(NoSuchElementException);
    transformer->queue = cell_rest(cell);
    return cell_first(cell);
}

static Value iterator_next(Value iterator)
{
    if (!iterator_has_next(iterator))
        THROW_BARE(NoSuchElementException);
    return iterator_take(iterator);
}

LAZY_STEP(iterator_step, "clojure.core/iterator-seq:lazy", 1)
{
    Chunk *chunk = chunk_alloc(CHUNK_SIZE);
    chunk->count = 0;
    bool has_more;
    while ((has_more = iterator_has_next(args[0])) && chunk->count < CHUNK_SIZE) {
        Value item = iterator_take(args[0]);
        chunk->own_items[chunk->count++] = item;
    }
    if (chunk->count == 0)
        return NIL;
    return chunked_cons_new(chunk, has_more ? LAZY(iterator_step, args[0]) : NIL);
}

Value seq_over_iterator(Value iterator)
{
    return iterator_has_next(iterator) ? LAZY(iterator_step, iterator) : NIL;
}

/* The reducing function at the end of a transformer's transducer. */
NATIVE(enqueue, "clojure.core/sequence:enqueue", 0, 2)
{
    if (argc < 2)
        return argc == 0 ? NIL : args[0];
    Transformer *transformer = AS(Transformer, native_captures(args)[0]);
    Value cell = cons_new(args[1], NIL);
    Value last = transformer->queue_last;
    if (transformer->queue == NIL || last == NIL)
        transformer->queue = cell;
    else
        AS(Cons, last)->rest = cell;
    transformer->queue_last = cell;
    return args[0];
}

/* Takes the colls out of their slots. */
static Value transformer_new(Value xform, Value *colls, int count)
{
    Transformer *transformer = NEW_OBJECT(Transformer, CLS(TransformerIterator));
    for (int i = 0; i < count; i++)
        colls[i] = iterator_over(colls[i]);
    transformer->sources = vector_new(colls, count);
    transformer->step =
        call1(xform, native_closure_new(&enqueue, 1, (Value[]){(Value)transformer}));
    return (Value)transformer;
}

/* Passes one item of each source to the step. Says whether more may be passed. */
static bool transformer_feed(const Transformer *transformer, Value sources)
{
    int count = AS(Vector, sources)->count;
    for (int i = 0; i < count; i++) {
        if (!iterator_has_next(vector_at(sources, i)))
            return false;
    }
    Value *window = registers_reserve(count + 2);
    window[0] = transformer->step;
    for (int i = 0; i < count; i++)
        window[i + 2] = iterator_take(vector_at(sources, i));
    return !is_reduced(call_window(window, count + 1));
}

static NOINLINE void transformer_advance(Transformer *transformer)
{
    Value sources = transformer->sources;
    if (sources == NIL || transformer_feed(transformer, sources))
        return;
    transformer->sources = NIL;
    call1(transformer->step, NIL);
}

static bool transformer_has_next(Transformer *transformer)
{
    check_c_stack();
    for (int64_t steps = 1; transformer->queue == NIL && transformer->sources != NIL; steps++) {
        transformer_advance(transformer);
        checkpoint_at(steps);
    }
    return transformer->queue != NIL;
}

Value seq_transformed(Value xform, Value *colls, int count)
{
    return seq_or_empty(seq_over_iterator(transformer_new(xform, colls, count)));
}

CLASS(SeqIterator, "clojure.lang.SeqIterator", "java.util.Iterator");
CLASS(TransformerIterator, "clojure.lang.TransformerIterator", "java.util.Iterator");
CLASS(Eduction, "clojure.core.Eduction",
      "java.lang.Iterable clojure.lang.IReduceInit clojure.lang.Sequential clojure.lang.IType");

CONSTRUCTOR(SeqIterator, 1, 1)
{
    return seq_iterator(args[0]);
}

METHOD(SeqIterator, hasNext, 0, 0)
{
    return boolean(iterator_has_next(args[0]));
}

METHOD(SeqIterator, next, 0, 0)
{
    return iterator_next(args[0]);
}

STATIC_METHOD(TransformerIterator, create, 2, 2)
{
    return transformer_new(args[0], &args[1], 1);
}

METHOD(TransformerIterator, hasNext, 0, 0)
{
    return boolean(iterator_has_next(args[0]));
}

METHOD(TransformerIterator, next, 0, 0)
{
    return iterator_next(args[0]);
}

METHOD(Eduction, iterator, 0, 0)
{
    const Eduction *eduction = expect(args[0], CLS(Eduction));
    return transformer_new(eduction->xform, (Value[]){eduction->coll}, 1);
}

/* A reducing function whose completion does nothing. */
NATIVE(without_completion, "clojure.core/eduction:step", 0, 2)
{
    return argc == 1 ? args[0] : tail_call(args, native_captures(args)[0], argc);
}

METHOD(Eduction, reduce, 2, 2)
{
    check_c_stack();
    const Eduction *eduction = expect(args[0], CLS(Eduction));
    Value xform = eduction->xform;
    args[0] = eduction->coll;
    Value step = native_closure_new(&without_completion, 1, &args[1]);
    return transduce(xform, step, take_value(&args[2]), &args[0]);
}

BUILTIN(core_new_eduction, "->Eduction", 2, 2, "([xform coll])",
        "Gives the eduction of coll through the one transducer xform.")
{
    Eduction *eduction = NEW_OBJECT(Eduction, CLS(Eduction));
    eduction->xform = args[0];
    eduction->coll = args[1];
    return (Value)eduction;
}

BUILTIN(core_sequence, "sequence", 1, VARIADIC, "([coll] [xform coll] [xform coll & colls])",
        "Gives coll as a seq, which is () and never nil when it is empty. With a transducer, gives "
        "a lazy seq of what it makes of the items; several colls are fed to it side by side, until "
        "the shortest ends.")
{
    if (argc == 1)
        return has_trait(args[0], TRAIT_SEQ) ? args[0] : seq_or_empty(seq_of(args[0]));
    return seq_transformed(args[0], &args[1], argc - 1);
}

BUILTIN(core_iterator_seq, "iterator-seq", 1, 1, "([iter])",
        "Gives a lazy seq of the items left in a java.util.Iterator, or nil if it has none.")
{
    expect(args[0], CLS(Iterator));
    return seq_over_iterator(args[0]);
}
