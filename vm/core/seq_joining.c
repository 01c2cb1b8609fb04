/* The functions that join collections: concat, mapcat, cat, interleave and interpose. */
#include "vm/collections/vector.h"
#include "vm/memory/clean_stack.h"
#include "vm/seqs/joining.h"
#include "vm/seqs/lazy.h"
#include "vm/seqs/reduce.h"

/* How many colls `apply` realises on the JVM before concat is even called. */
#define CONCAT_LOOKAHEAD 4

/* Captures the coll that is being read, and a seq of those that follow it. The last coll is shared,
 * not copied. */
LAZY_STEP(concat_step, "clojure.core/concat:lazy", 2)
{
    if (args[1] == NIL)
        return args[0];
    Value cell = cursor_seq(&args[0]);
    if (cell == NIL) {
        Value coll = cell_first(args[1]);
        args[1] = seq_next(args[1]);
        args[0] = coll;
        return STEP_AGAIN;
    }
    if (cell_is_chunked(cell)) {
        const Chunk *chunk = cell_chunk(cell);
        return chunked_cons_new(chunk, LAZY_REST(concat_step, cell_chunk_rest(cell), args[1]));
    }
    Value item = cell_first(cell);
    return cons_new(item, LAZY_REST(concat_step, cell_rest(cell), args[1]));
}

static NOINLINE Value look_ahead_and_concat(Value colls)
{
    colls = seq_of(colls);
    Value ahead = colls;
    for (int i = 1; i < CONCAT_LOOKAHEAD && ahead != NIL; i++)
        ahead = seq_next(ahead);
    return LAZY(concat_step, NIL, colls);
}

Value concat_lazily(Value colls)
{
    Value joined = look_ahead_and_concat(colls);
    /* Looking ahead has left the head of colls on the stack, where `first` would not wipe it. */
    clean_stack_for(&joined, 1);
    return joined;
}

BUILTIN(core_concat, "concat", 0, VARIADIC, "([] [x] [x y] [x y & zs])",
        "Gives a lazy seq of the items of each collection, one collection after another.")
{
    /* Cells, not one array, so that a coll can be collected once it has been read. */
    Value later = NIL;
    for (int i = argc - 1; i > 0; i--)
        later = cons_new(args[i], later);
    return LAZY(concat_step, argc == 0 ? NIL : args[0], later);
}

STAGE(cat_stage, "clojure.core/cat:stage")
{
    return DELEGATE_STEP(cat_stage);
}

BUILTIN(core_cat, "cat", 1, 1, "([rf])",
        "A transducer whose inputs are collections, and which passes on the items of each.")
{
    return native_closure_new(&cat_stage, 3, (Value[]){args[0], NIL, NIL});
}

NATIVE(mapcat_stage, "clojure.core/mapcat:stage", 0, VARIADIC)
{
    if (argc <= 2)
        return DELEGATE_STEP(mapcat_stage);
    const Stage *stage = stage_of(args);
    args[1] = call_with(stage->argument, args + 1, argc - 1);
    return tail_call(args, native_closure_new(&cat_stage, 3, (Value[]){stage->next, NIL, NIL}), 2);
}

BUILTIN(core_mapcat, "mapcat", 1, VARIADIC, "([f] [f & colls])",
        "Like `map` for an f that gives collections, and joins those into one lazy seq. With no "
        "colls, gives a transducer.")
{
    if (argc == 1)
        return transducer_new(&mapcat_stage, args[0], NIL);
    Value results = map_lazily(args, argc);
    memset(args, 0, argc * sizeof(Value));
    return concat_lazily(results);
}

Value take_one_of_each(Value colls, Value *items)
{
    int count = AS(Vector, colls)->count;
    Value *cells = registers_reserve(count);
    bool all_have_items = true;
    for (int i = 0; i < count; i++) {
        cells[i] = seq_of(vector_at(colls, i));
        all_have_items &= cells[i] != NIL;
    }
    for (int i = 0; all_have_items && i < count; i++) {
        items[i] = cell_first(cells[i]);
        cells[i] = cell_rest(cells[i]);
    }
    Value rests = all_have_items ? vector_new(cells, count) : NIL;
    registers_release(cells);
    return rests;
}

/* Captures a vector of the colls. */
LAZY_STEP(interleave_step, "clojure.core/interleave:lazy", 1)
{
    int count = AS(Vector, args[0])->count;
    Value *items = registers_reserve(count);
    Value rests = take_one_of_each(args[0], items);
    Value seq = rests == NIL ? NIL : LAZY_REST(interleave_step, rests);
    for (int i = count - 1; rests != NIL && i >= 0; i--)
        seq = cons_new(items[i], seq);
    registers_release(items);
    return seq;
}

BUILTIN(core_interleave, "interleave", 0, VARIADIC, "([] [c1] [c1 c2] [c1 c2 & colls])",
        "Gives a lazy seq that takes one item from each collection in turn, until one of them has "
        "no more.")
{
    if (argc < 2)
        return argc == 0 ? list_empty() : lazy_seq_over(args[0]);
    return LAZY(interleave_step, vector_new(args, argc));
}

/* Captures the separator, the coll, and whether an item has gone before. */
LAZY_STEP(interpose_step, "clojure.core/interpose:lazy", 3)
{
    Value cell = cursor_seq(&args[1]);
    if (cell == NIL)
        return NIL;
    Value item = cell_first(cell);
    Value seq = cons_new(item, LAZY_REST(interpose_step, args[0], cell_rest(cell), TRUE_VALUE));
    return is_truthy(args[2]) ? cons_new(args[0], seq) : seq;
}

STAGE(interpose_stage, "clojure.core/interpose:stage")
{
    if (argc < 2)
        return stage_pass(args, argc);
    Stage *stage = stage_of(args);
    if (is_truthy(stage->state)) {
        args[0] = call2(stage->next, args[0], stage->argument);
        if (is_reduced(args[0]))
            return args[0];
    }
    stage->state = TRUE_VALUE;
    return stage_pass(args, 2);
}

BUILTIN(core_interpose, "interpose", 1, 2, "([sep] [sep coll])",
        "Gives a lazy seq of the items of coll with sep between each two. With no coll, gives a "
        "transducer.")
{
    if (argc == 1)
        return transducer_new(&interpose_stage, args[0], FALSE_VALUE);
    return LAZY(interpose_step, args[0], args[1], FALSE_VALUE);
}
