/* The core functions that make a seq or take one apart at its front. */
#include "vm/collections/array.h"
#include "vm/collections/collection.h"
#include "vm/memory/clean_stack.h"
#include "vm/seqs/cells.h"
#include "vm/seqs/walk.h"

/* These take the seq out of its register first, since realising it may walk a long way. */
static inline Value take_seq(Value *slot)
{
    cursor_seq(slot);
    return take_value(slot);
}

static inline Value take_first(Value *slot)
{
    return cell_first(is_lazy_seq(*slot) ? take_seq(slot) : take_value(slot));
}

static inline Value take_rest(Value *slot)
{
    return cell_rest(is_lazy_seq(*slot) ? take_seq(slot) : take_value(slot));
}

static inline Value take_next(Value *slot)
{
    if (is_lazy_seq(*slot))
        cursor_seq(slot);
    if (!is_cons(*slot))
        return seq_next(take_value(slot));
    *slot = AS(Cons, *slot)->rest;
    return take_seq(slot);
}

BUILTIN(core_seq, "seq", 1, 1, "([coll])",
        "Gives a seq of the items of coll, or nil if it has none. coll may be a collection, nil, a "
        "string, an array, an Iterable or a Java map.")
{
    return take_seq(&args[0]);
}

BUILTIN(core_first, "first", 1, 1, "([coll])",
        "Gives the first item of coll, or nil if it has none.")
{
    return take_first(&args[0]);
}

BUILTIN(core_rest, "rest", 1, 1, "([coll])",
        "Gives a seq, which may be empty, of all but the first item of coll.")
{
    return seq_or_empty(take_rest(&args[0]));
}

BUILTIN(core_next, "next", 1, 1, "([coll])",
        "Gives a seq of all but the first item of coll, or nil if that leaves none.")
{
    return take_next(&args[0]);
}

BUILTIN(core_second, "second", 1, 1, "([x])", "Gives the second item of x, or nil if it has none.")
{
    return cell_first(take_next(&args[0]));
}

BUILTIN(core_fnext, "fnext", 1, 1, "([x])", "Gives the item after the first, as `second` does.")
{
    return cell_first(take_next(&args[0]));
}

BUILTIN(core_ffirst, "ffirst", 1, 1, "([x])", "Gives the first item of the first item of x.")
{
    return seq_first(take_first(&args[0]));
}

BUILTIN(core_nfirst, "nfirst", 1, 1, "([x])", "Gives `next` of the first item of x.")
{
    return seq_next(take_first(&args[0]));
}

BUILTIN(core_nnext, "nnext", 1, 1, "([x])",
        "Gives a seq of all but the first two items of x, or nil if that leaves none.")
{
    args[0] = take_next(&args[0]);
    return take_next(&args[0]);
}

CONSUMER(core_nthnext, "nthnext", 2, 2, "([coll n])",
         "Gives a seq of all but the first n items of coll, or nil if that leaves none.")
{
    return args[0] == NIL ? NIL : seq_skip(&args[0], as_item_count(args[1]));
}

CONSUMER(core_nthrest, "nthrest", 2, 2, "([coll n])",
         "Gives a seq, which may be empty, of all but the first n items of coll. If n is not "
         "positive, gives coll itself.")
{
    int64_t n = as_item_count(args[1]);
    return n == 0 ? args[0] : seq_or_empty(seq_skip(&args[0], n));
}

BUILTIN(core_cons, "cons", 2, 2, "([x seq])", "Gives a seq of x and then the items of seq.")
{
    return seq_cons(args[0], args[1]);
}

BUILTIN(core_list, "list", 0, VARIADIC, "([& items])", "Gives a list of its arguments.")
{
    return list_new(args, argc);
}

BUILTIN(core_list_star, "list*", 1, VARIADIC,
        "([args] [a args] [a b args] [a b c args] [a b c d & more])",
        "Gives a seq of its arguments, with the items of the last one in place of that one.")
{
    if (argc == 1 || argc > 4)
        cursor_seq(&args[argc - 1]);
    Value seq = args[argc - 1];
    for (int i = argc - 2; i >= 0; i--)
        seq = seq_cons(args[i], seq);
    return seq;
}

static bool is_empty(Value coll)
{
    return has_trait(coll, TRAIT_COUNTED) ? coll_count(coll) == 0 : seq_of(coll) == NIL;
}

BUILTIN(core_is_empty, "empty?", 1, 1, "([coll])", "Tells whether coll has no items.")
{
    return boolean(is_empty(args[0]));
}

BUILTIN(core_not_empty, "not-empty", 1, 1, "([coll])", "Gives coll if it has items, or else nil.")
{
    return seq_of(args[0]) == NIL ? NIL : args[0];
}

BUILTIN(core_is_seq, "seq?", 1, 1, "([x])", "Tells whether x is a seq: an ISeq.")
{
    return boolean(has_trait(args[0], TRAIT_SEQ));
}

BUILTIN(core_is_list, "list?", 1, 1, "([x])", "Tells whether x is a list: an IPersistentList.")
{
    return boolean(has_trait(args[0], TRAIT_LIST));
}

BUILTIN(core_is_seqable, "seqable?", 1, 1, "([x])", "Tells whether `seq` accepts x.")
{
    Value v = args[0];
    return boolean(v == NIL || is_instance(v, CLS(Seqable)) || is_array(v) ||
                   has_trait(v, TRAIT_ITERABLE) || has_trait(v, TRAIT_CHAR_SEQUENCE) ||
                   has_trait(v, TRAIT_JAVA_MAP));
}
