/* repeat, cycle, iterate and repeatedly. */
#include "vm/seqs/endless.h"

#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/numbers/number.h"
#include "vm/seqs/layouts.h"
#include "vm/seqs/lazy.h"
#include "vm/seqs/walk.h"

bool is_endless(Value coll)
{
    if (has_class(coll, CLS(Repeat)))
        return AS(Repeat, coll)->count == REPEAT_FOREVER;
    return has_class(coll, CLS(Cycle)) || has_class(coll, CLS(Iterate));
}

static Value repeat_new(Value item, int64_t count)
{
    Repeat *repeat = NEW_LINK(Repeat, CLS(Repeat));
    repeat->item = item;
    repeat->count = count;
    return (Value)repeat;
}

Value repeat_forever(Value item)
{
    return repeat_new(item, REPEAT_FOREVER);
}

static Value repeat_first(Value self)
{
    return AS(Repeat, self)->item;
}

static Value repeat_drop(Value self, int64_t n)
{
    const Repeat *repeat = AS(Repeat, self);
    if (repeat->count == REPEAT_FOREVER)
        return seq_op_with_meta(self, NIL);
    return n < repeat->count ? repeat_new(repeat->item, repeat->count - n) : NIL;
}

static Value repeat_next(Value self)
{
    return repeat_drop(self, 1);
}

static bool repeat_each(Value self, Visit visit, void *data)
{
    const Repeat *repeat = AS(Repeat, self);
    for (int64_t i = 1; repeat->count == REPEAT_FOREVER || i <= repeat->count; i++) {
        if (!visit(repeat->item, data))
            return false;
        checkpoint_at(i);
    }
    return true;
}

CLASS(Repeat, "clojure.lang.Repeat", "clojure.lang.ASeq clojure.lang.IReduce clojure.lang.IDrop",
      SEQ_OPS, .first = repeat_first, .next = repeat_next, .each = repeat_each,
      .drop = repeat_drop);

BUILTIN(core_repeat, "repeat", 1, 2, "([x] [n x])",
        "Gives a seq in which every item is x: n of them, or endlessly many.")
{
    if (argc == 1)
        return repeat_forever(args[0]);
    int64_t count = as_long(args[0]);
    return count > 0 ? repeat_new(args[1], count) : list_empty();
}

static Value cycle_new(Value all, Value previous, Value current)
{
    Cycle *cycle = NEW_LINK(Cycle, CLS(Cycle));
    cycle->all = all;
    cycle->previous = previous;
    cycle->current = current;
    return (Value)cycle;
}

static bool cycle_is_realized(Value self)
{
    return __atomic_load_n(&AS(Cycle, self)->current, __ATOMIC_ACQUIRE) != NIL;
}

static Value cycle_current(Value self)
{
    Cycle *cycle = AS(Cycle, self);
    if (!cycle_is_realized(self)) {
        check_c_stack();
        Value next = seq_next(cycle->previous);
        __atomic_store_n(&cycle->current, next == NIL ? cycle->all : next, __ATOMIC_RELEASE);
    }
    return cycle->current;
}

static Value cycle_first(Value self)
{
    check_c_stack();
    return seq_first(cycle_current(self));
}

static Value cycle_next(Value self)
{
    return cycle_new(AS(Cycle, self)->all, cycle_current(self), NIL);
}

CLASS(Cycle, "clojure.lang.Cycle", "clojure.lang.ASeq clojure.lang.IReduce clojure.lang.IPending",
      SEQ_OPS, .first = cycle_first, .next = cycle_next, .is_realized = cycle_is_realized);

BUILTIN(core_cycle, "cycle", 1, 1, "([coll])",
        "Gives an endless lazy seq that goes through the items of coll again and again.")
{
    Value all = seq_of(args[0]);
    return all == NIL ? list_empty() : cycle_new(all, NIL, all);
}

static Value iterate_cell(Value fn, Value previous, Value item)
{
    Iterate *iterate = NEW_LINK(Iterate, CLS(Iterate));
    iterate->fn = fn;
    iterate->previous = previous;
    iterate->item = item;
    return (Value)iterate;
}

Value iterate_new(Value fn, Value start)
{
    return iterate_cell(fn, NIL, start);
}

/* Puts value in a slot that holds `unset`. Of threads that race, the first wins for all. */
static Value fill_once(Value *slot, Value unset, Value value)
{
    if (!threads_are_running)
        return *slot = value;
    bool won =
        __atomic_compare_exchange_n(slot, &unset, value, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return won ? value : unset;
}

static bool iterate_is_realized(Value self)
{
    return __atomic_load_n(&AS(Iterate, self)->item, __ATOMIC_ACQUIRE) != NONE;
}

static Value iterate_first(Value self)
{
    Iterate *iterate = AS(Iterate, self);
    if (iterate_is_realized(self))
        return iterate->item;
    return fill_once(&iterate->item, NONE, call1(iterate->fn, iterate->previous));
}

static Value iterate_next(Value self)
{
    Iterate *iterate = AS(Iterate, self);
    Value next = __atomic_load_n(&iterate->next, __ATOMIC_ACQUIRE);
    if (next != NIL)
        return next;
    return fill_once(&iterate->next, NIL, iterate_cell(iterate->fn, iterate_first(self), NONE));
}

bool iterate_each(Value iterate, Visit visit, void *data)
{
    Value fn = AS(Iterate, iterate)->fn;
    Value item = iterate_first(iterate);
    for (int64_t i = 1; visit(item, data); i++) {
        checkpoint_at(i);
        item = call1(fn, item);
    }
    return false;
}

CLASS(Iterate, "clojure.lang.Iterate",
      "clojure.lang.ASeq clojure.lang.IReduce clojure.lang.IPending", SEQ_OPS,
      .first = iterate_first, .next = iterate_next, .is_realized = iterate_is_realized);

BUILTIN(core_iterate, "iterate", 2, 2, "([f x])",
        "Gives an endless lazy seq that starts with x, and in which each later item is f of the "
        "one before. f may be called more than once for an item, so it should be pure.")
{
    if (args[0] != NIL && !has_trait(args[0], TRAIT_IFN))
        throw_cast(args[0], "clojure.lang.IFn");
    return iterate_new(args[0], args[1]);
}

/* Captures the function, and how many calls are left or false for no limit. */
LAZY_STEP(repeatedly_step, "clojure.core/repeatedly:lazy", 2)
{
    Value left = args[1];
    if (left != FALSE_VALUE) {
        int64_t count = as_item_count(left);
        if (count == 0)
            return NIL;
        left = fixnum(count - 1);
    }
    Value item = call0(args[0]);
    return cons_new(item, LAZY_REST(repeatedly_step, args[0], left));
}

BUILTIN(core_repeatedly, "repeatedly", 1, 2, "([f] [n f])",
        "Gives a lazy seq of the results of calling f with no arguments: n times, or without end.")
{
    return LAZY(repeatedly_step, args[argc - 1], argc == 1 ? FALSE_VALUE : args[0]);
}
