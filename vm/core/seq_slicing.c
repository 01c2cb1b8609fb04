/* The functions that keep part of a seq: take, drop and their kin, distinct and dedupe. */
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/numbers/number.h"
#include "vm/seqs/iterator.h"
#include "vm/seqs/lazy.h"
#include "vm/seqs/reduce.h"
#include "vm/seqs/walk.h"

LAZY_STEP(take_step, "clojure.core/take:lazy", 2)
{
    int64_t count = as_item_count(args[0]);
    if (count == 0 || cursor_seq(&args[1]) == NIL)
        return NIL;
    Value item = cell_first(args[1]);
    return cons_new(item, LAZY_REST(take_step, fixnum(count - 1), cell_rest(args[1])));
}

STAGE(take_stage, "clojure.core/take:stage")
{
    return DELEGATE_STEP(take_stage);
}

BUILTIN(core_take, "take", 1, 2, "([n] [n coll])",
        "Gives a lazy seq of the items of coll, cut off after n. With no coll, gives a transducer.")
{
    return argc == 1 ? transducer_new(&take_stage, NIL, args[0])
                     : LAZY(take_step, args[0], args[1]);
}

LAZY_STEP(take_while_step, "clojure.core/take-while:lazy", 2)
{
    if (cursor_seq(&args[1]) == NIL)
        return NIL;
    Value item = cell_first(args[1]);
    if (!is_truthy(call1(args[0], item)))
        return NIL;
    return cons_new(item, LAZY_REST(take_while_step, args[0], cell_rest(args[1])));
}

STAGE(take_while_stage, "clojure.core/take-while:stage")
{
    return DELEGATE_STEP(take_while_stage);
}

BUILTIN(core_take_while, "take-while", 1, 2, "([pred] [pred coll])",
        "Gives a lazy seq of the items of coll that come before the first one that pred rejects. "
        "With no coll, gives a transducer.")
{
    if (argc == 1)
        return transducer_new(&take_while_stage, args[0], NIL);
    return LAZY(take_while_step, args[0], args[1]);
}

LAZY_STEP(drop_step, "clojure.core/drop:lazy", 2)
{
    int64_t count = as_item_count(args[0]);
    if (count == 0)
        return args[1];
    args[0] = fixnum(seq_skip_some(&args[1], count));
    return STEP_AGAIN;
}

static Value drop(Value n, Value coll)
{
    if (ops_of(coll)->drop && is_instance(coll, CLS(IDrop)))
        return seq_or_empty(seq_skip(&coll, as_item_count(n)));
    return LAZY(drop_step, n, coll);
}

STAGE(drop_stage, "clojure.core/drop:stage")
{
    return DELEGATE_STEP(drop_stage);
}

BUILTIN(core_drop, "drop", 1, 2, "([n] [n coll])",
        "Gives a seq of the items of coll that follow the first n. It is lazy unless coll can skip "
        "them at once. With no coll, gives a transducer.")
{
    return argc == 1 ? transducer_new(&drop_stage, NIL, args[0]) : drop(args[0], args[1]);
}

LAZY_STEP(drop_while_step, "clojure.core/drop-while:lazy", 2)
{
    if (cursor_seq(&args[1]) == NIL || !is_truthy(call1(args[0], cell_first(args[1]))))
        return args[1];
    args[1] = cell_rest(args[1]);
    return STEP_AGAIN;
}

/* Its state says whether it is still dropping. */
STAGE(drop_while_stage, "clojure.core/drop-while:stage")
{
    Stage *stage = stage_of(args);
    if (argc == 2 && is_truthy(stage->state)) {
        if (is_truthy(call1(stage->argument, args[1])))
            return args[0];
        stage->state = FALSE_VALUE;
    }
    return stage_pass(args, argc);
}

BUILTIN(core_drop_while, "drop-while", 1, 2, "([pred] [pred coll])",
        "Gives a lazy seq of the items of coll from the first one that pred rejects. With no coll, "
        "gives a transducer.")
{
    if (argc == 1)
        return transducer_new(&drop_while_stage, args[0], TRUE_VALUE);
    return LAZY(drop_while_step, args[0], args[1]);
}

LAZY_STEP(take_nth_step, "clojure.core/take-nth:lazy", 2)
{
    if (cursor_seq(&args[1]) == NIL)
        return NIL;
    Value item = cell_first(args[1]);
    return cons_new(item, LAZY_REST(take_nth_step, args[0], drop(args[0], args[1])));
}

/* Its state is the position of the next item. */
STAGE(take_nth_stage, "clojure.core/take-nth:stage")
{
    if (argc < 2)
        return stage_pass(args, argc);
    Stage *stage = stage_of(args);
    Value position = stage->state;
    stage->state = fixnum(fixnum_value(position) + 1);
    bool is_taken = number_same(number_rem(position, stage->argument), fixnum(0));
    return is_taken ? stage_pass(args, 2) : args[0];
}

BUILTIN(core_take_nth, "take-nth", 1, 2, "([n] [n coll])",
        "Gives a lazy seq of the items of coll at positions 0, n, 2n and so on. With no coll, "
        "gives a transducer.")
{
    if (argc == 1)
        return transducer_new(&take_nth_stage, args[0], fixnum(0));
    return LAZY(take_nth_step, args[0], args[1]);
}

/* Captures the set of items seen, and the coll. */
LAZY_STEP(distinct_step, "clojure.core/distinct:lazy", 2)
{
    if (cursor_seq(&args[1]) == NIL)
        return NIL;
    Value item = cell_first(args[1]);
    Value rest = cell_rest(args[1]);
    if (private_set_add(&args[0], item))
        return cons_new(item, LAZY_REST(distinct_step, args[0], rest));
    args[1] = rest;
    return STEP_AGAIN;
}

STAGE(distinct_stage, "clojure.core/distinct:stage")
{
    Stage *stage = stage_of(args);
    if (argc == 2 && !private_set_add(&stage->state, args[1]))
        return args[0];
    return stage_pass(args, argc);
}

BUILTIN(core_distinct, "distinct", 0, 1, "([] [coll])",
        "Gives a lazy seq of the items of coll, each only the first time that it occurs. With no "
        "coll, gives a transducer.")
{
    if (argc == 0)
        return transducer_new(&distinct_stage, NIL, set_empty());
    return LAZY(distinct_step, set_empty(), args[0]);
}

STAGE(dedupe_stage, "clojure.core/dedupe:stage")
{
    return DELEGATE_STEP(dedupe_stage);
}

BUILTIN(core_dedupe, "dedupe", 0, 1, "([] [coll])",
        "Gives a lazy seq of the items of coll, without those that equal the item before them. "
        "With no coll, gives a transducer.")
{
    Value xform = transducer_new(&dedupe_stage, FALSE_VALUE, NIL);
    return argc == 0 ? xform : seq_transformed(xform, args, 1);
}
