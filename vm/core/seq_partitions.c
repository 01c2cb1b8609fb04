/* The functions that cut a seq into groups of neighbouring items. */
#include "vm/collections/vector.h"
#include "vm/numbers/number.h"
#include "vm/object/upcalls.h"
#include "vm/object/var.h"
#include "vm/seqs/lazy.h"
#include "vm/seqs/reduce.h"
#include "vm/seqs/walk.h"
#include "vm/text/symbol.h"

/* What becomes of a last group that is too short. Saved lazy seqs hold these. */
#define REMAINDER_DROPPED KEYWORD("dropped")
#define REMAINDER_PADDED KEYWORD("padded")
#define REMAINDER_KEPT KEYWORD("kept")

/* A step keeps its place until it succeeds, so a longer gap between groups is left to `drop`. */
#define LONGEST_HELD_GAP 65536

/* The captures of partition_step. */
enum { SIZE, STRIDE, PADDING, SOURCE, REMAINDER, MAKES_VECTORS, PARTITION_CAPTURES };

/* Adds items of coll to group until it has size of them, and realises no more than it adds. */
static void fill_group(ValueList *group, int64_t size, Value coll)
{
    while (group->count < size && cursor_seq(&coll) != NIL) {
        LIST_PUSH(*group, cell_first(coll));
        coll = cell_rest(coll);
        checkpoint_at(group->count);
    }
}

static Value finish_group(const ValueList *group, bool as_vector)
{
    if (as_vector)
        return vector_new(group->items, group->count);
    return lazy_seq_realized(seq_from_items(group->items, group->count));
}

LAZY_STEP(partition_step, "clojure.core/partition:lazy", PARTITION_CAPTURES)
{
    if (cursor_seq(&args[SOURCE]) == NIL)
        return NIL;
    int64_t size = as_item_count(args[SIZE]);
    Value first_items[CHUNK_SIZE / 4];
    ValueList group = {first_items, 0, COUNT_OF(first_items)};
    fill_group(&group, size, args[SOURCE]);

    Value remainder = args[REMAINDER];
    if (remainder != REMAINDER_KEPT && !equiv(args[SIZE], fixnum(group.count))) {
        if (remainder == REMAINDER_DROPPED)
            return NIL;
        fill_group(&group, size, args[PADDING]);
        return list_prepend(NIL, finish_group(&group, is_truthy(args[MAKES_VECTORS])));
    }
    Value later = lazy_seq_of(&partition_step, step_origin(args), args);
    Value *source = &AS(LazySeq, later)->slots[SOURCE];
    /* On the JVM, partitionv-all alone puts off the step to the next group. */
    if ((remainder == REMAINDER_KEPT && is_truthy(args[MAKES_VECTORS])) ||
        as_item_count(args[STRIDE]) - size > LONGEST_HELD_GAP)
        *source = call2(UPCALL(core_drop), args[STRIDE], *source);
    else
        seq_skip(source, as_item_count(args[STRIDE]));
    return cons_new(finish_group(&group, is_truthy(args[MAKES_VECTORS])), later);
}

/* args are n, then perhaps a step and a pad, then the coll. */
static Value partition(const Value *args, int argc, Value remainder, bool makes_vectors)
{
    return LAZY(partition_step, [SIZE] = args[0], [STRIDE] = args[argc > 2 ? 1 : 0],
                [PADDING] = argc == 4 ? args[2] : NIL, [SOURCE] = args[argc - 1],
                [REMAINDER] = argc == 4 ? REMAINDER_PADDED : remainder,
                [MAKES_VECTORS] = boolean(makes_vectors));
}

BUILTIN(core_partition, "partition", 2, 4, "([n coll] [n step coll] [n step pad coll])",
        "Gives a lazy seq of groups of n items of coll. They start step (by default n) items "
        "apart. A last group that falls short is left out, unless there is a collection pad: then "
        "it is kept, and filled from pad as far as that goes.")
{
    return partition(args, argc, REMAINDER_DROPPED, false);
}

BUILTIN(core_partitionv, "partitionv", 2, 4, "([n coll] [n step coll] [n step pad coll])",
        "Like `partition`, but each group is a vector.")
{
    return partition(args, argc, REMAINDER_DROPPED, true);
}

/* The state of a grouping stage is a vector of the items that it has not passed on yet. */
static Value take_group(Stage *stage)
{
    Value group = stage->state;
    stage->state = vector_empty();
    return group;
}

static Value start_or_complete(Value *args, int argc)
{
    Stage *stage = stage_of(args);
    if (argc == 1 && AS(Vector, stage->state)->count > 0)
        args[0] = unreduced(call2(stage->next, args[0], take_group(stage)));
    return stage_pass(args, argc);
}

STAGE(partition_all_stage, "clojure.core/partition-all:stage")
{
    return argc < 2 ? start_or_complete(args, argc) : DELEGATED(partition_all_stage);
}

static Value partition_all(const Value *args, int argc, bool makes_vectors)
{
    if (argc == 1)
        return transducer_new(&partition_all_stage, long_new(as_long(args[0])), vector_empty());
    return partition(args, argc, REMAINDER_KEPT, makes_vectors);
}

BUILTIN(core_partition_all, "partition-all", 1, 3, "([n] [n coll] [n step coll])",
        "Like `partition`, but keeps the groups at the end that have fewer than n items. With no "
        "coll, gives a transducer, whose groups are vectors.")
{
    return partition_all(args, argc, false);
}

BUILTIN(core_partitionv_all, "partitionv-all", 1, 3, "([n] [n coll] [n step coll])",
        "Like `partition-all`, but each group is a vector.")
{
    return partition_all(args, argc, true);
}

/* The captures of the steps of partition-by. */
enum { KEY_FUNCTION, RUN_SOURCE, RUN_KEY, RUN_PASSED = RUN_KEY };

/* The rest of a run: the items for as long as they have its key. */
LAZY_STEP(run_step, "clojure.core/partition-by:run", 3)
{
    if (cursor_seq(&args[RUN_SOURCE]) == NIL)
        return NIL;
    Value item = cell_first(args[RUN_SOURCE]);
    if (!equiv(args[RUN_KEY], call1(args[KEY_FUNCTION], item)))
        return NIL;
    args[RUN_SOURCE] = cell_rest(args[RUN_SOURCE]);
    return cons_new(item, lazy_seq_of(&run_step, step_origin(args), args));
}

/* It first walks past the previous run, which starts at its source. */
LAZY_STEP(partition_by_step, "clojure.core/partition-by:lazy", 3)
{
    if (cursor_seq(&args[RUN_PASSED]) != NIL) {
        args[RUN_SOURCE] = seq_rest(args[RUN_SOURCE]);
        args[RUN_PASSED] = cell_rest(args[RUN_PASSED]);
        return STEP_AGAIN;
    }
    Value cell = cursor_seq(&args[RUN_SOURCE]);
    if (cell == NIL)
        return NIL;
    Value fn = args[KEY_FUNCTION];
    Value item = cell_first(cell);
    Value key = call1(fn, item);
    Value run = cons_new(item, LAZY_REST(run_step, fn, seq_next(cell), key));
    return cons_new(run, LAZY_REST(partition_by_step, fn, cell, run));
}

/* A Stage with one more capture: the key of the items in its state. */
NATIVE(partition_by_stage, "clojure.core/partition-by:stage", 0, 2)
{
    if (argc < 2)
        return start_or_complete(args, argc);
    Stage *stage = stage_of(args);
    Value *group_key = (Value *)(stage + 1);
    Value key = call1(stage->argument, args[1]);
    bool ends_group = AS(Vector, stage->state)->count > 0 && !equiv(key, *group_key);
    *group_key = key;
    if (ends_group)
        args[0] = call2(stage->next, args[0], take_group(stage));
    if (!ends_group || !is_reduced(args[0]))
        stage->state = vector_conj(stage->state, args[1]);
    return args[0];
}

NATIVE(partition_by_transducer, "clojure.core/partition-by:transducer", 1, 1)
{
    Value captures[] = {args[0], native_captures(args)[0], vector_empty(), NIL};
    return native_closure_new(&partition_by_stage, COUNT_OF(captures), captures);
}

BUILTIN(core_partition_by, "partition-by", 1, 2, "([f] [f coll])",
        "Gives a lazy seq of the runs of neighbouring items of coll for which f gives equal "
        "results. With no coll, gives a transducer, whose runs are vectors.")
{
    if (argc == 1)
        return native_closure_new(&partition_by_transducer, 1, args);
    return LAZY(partition_by_step, args[0], args[1], NIL);
}
