/* The functions that walk a seq for an answer or for its effects. All but doall stream. */
#include "vm/collections/collection.h"
#include "vm/collections/vector.h"
#include "vm/exec/delegation.h"
#include "vm/memory/clean_stack.h"
#include "vm/numbers/number.h"
#include "vm/seqs/cells.h"
#include "vm/seqs/reduce.h"
#include "vm/seqs/walk.h"

typedef struct Search {
    Value predicate;
    Value answer; /* the predicate's last result */
} Search;

static bool until_accepted(Value item, void *data)
{
    Search *search = data;
    search->answer = call1(search->predicate, item);
    return !is_truthy(search->answer);
}

static bool until_rejected(Value item, void *data)
{
    return !until_accepted(item, data);
}

static Value find_accepted(Value *args)
{
    Search search = {args[0], NIL};
    return seq_drain(&args[1], until_accepted, &search) ? NIL : search.answer;
}

static bool accepts_all(Value *args)
{
    return seq_drain(&args[1], until_rejected, &(Search){args[0], NIL});
}

CONSUMER(core_some, "some", 2, 2, "([pred coll])",
         "Calls pred on the items of coll until it gives something other than nil or false, and "
         "gives that. Gives nil if it never does.")
{
    return find_accepted(args);
}

CONSUMER(core_not_any, "not-any?", 2, 2, "([pred coll])",
         "Tells whether pred rejects all the items of coll.")
{
    return boolean(find_accepted(args) == NIL);
}

CONSUMER(core_every, "every?", 2, 2, "([pred coll])",
         "Tells whether pred accepts all the items of coll.")
{
    return boolean(accepts_all(args));
}

CONSUMER(core_not_every, "not-every?", 2, 2, "([pred coll])",
         "Tells whether pred rejects at least one item of coll.")
{
    return boolean(!accepts_all(args));
}

static bool remember(Value item, void *data)
{
    *(Value *)data = item;
    return true;
}

CONSUMER(core_last, "last", 1, 1, "([coll])", "Gives the last item of coll, or nil if it has none.")
{
    if (is_plain_vector(args[0]))
        return coll_peek(args[0]);
    Value last = NIL;
    seq_drain(&args[0], remember, &last);
    return last;
}

BUILTIN(core_butlast, "butlast", 1, 1, "([coll])",
        "Gives a seq of the items of coll before the last one, or nil if there are none.")
{
    Value items = reduce_to_vector(&args[0]);
    return AS(Vector, items)->count < 2 ? NIL : seq_of(coll_pop(items));
}

static bool prepend(Value item, void *data)
{
    *(Value *)data = list_prepend(*(Value *)data, item);
    return true;
}

BUILTIN(core_reverse, "reverse", 1, 1, "([coll])",
        "Gives a list of the items of coll, from the last to the first.")
{
    Value list = list_empty();
    seq_drain(&args[0], prepend, &list);
    return list;
}

/* args are perhaps a limit, then the coll. */
static void realize(Value *args, int argc)
{
    if (argc == 2)
        seq_skip(&args[1], as_item_count(args[0]));
    else
        seq_count(&args[0]);
}

CONSUMER(core_dorun, "dorun", 1, 2, "([coll] [n coll])",
         "Realises a lazy seq for its side effects, or only as far as n steps into it. Keeps none "
         "of it in memory, and gives nil.")
{
    realize(args, argc);
    return NIL;
}

BUILTIN(core_doall, "doall", 1, 2, "([coll] [n coll])",
        "Realises a lazy seq, or only as far as n steps into it, and gives that same seq.")
{
    Value coll = args[argc - 1];
    realize(args, argc);
    return coll;
}

NATIVE(run_step, "clojure.core/run!:step", 2, 2)
{
    args[0] = take_value(&args[1]);
    return tail_call(args, native_captures(args)[0], 1);
}

CONSUMER(core_run, "run!", 2, 2, "([proc coll])",
         "Calls proc on each item of coll for its side effects, and gives nil. proc can stop it by "
         "returning a reduced value.")
{
    if (DELEGATED(core_run) != NONE)
        return TAIL_CALL;
    seq_reduce(native_closure_new(&run_step, 1, args), NIL, &args[1]);
    return NIL;
}

CONSUMER(core_bounded_count, "bounded-count", 2, 2, "([n coll])",
         "Counts the items of coll. Unless coll knows its count, it stops counting at n.")
{
    if (has_trait(args[1], TRAIT_COUNTED))
        return long_new(coll_count(args[1]));
    int64_t limit = as_item_count(args[0]);
    int64_t count = 0;
    while (seq_skip(&args[1], count > 0) != NIL && count < limit)
        checkpoint_at(++count);
    return fixnum(count);
}
