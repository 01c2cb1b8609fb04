/* reduce and transduce, and who does the reducing: the runtime, or the collection's own code. */
#include "vm/seqs/reduce.h"

#include "vm/exec/delegation.h"
#include "vm/exec/error.h"
#include "vm/memory/clean_stack.h"
#include "vm/object/member.h"
#include "vm/object/type.h"
#include "vm/object/var.h"
#include "vm/seqs/cells.h"
#include "vm/seqs/walk.h"

/* A protocol function, and what it does for a value that no program has extended it to. */
typedef struct Extensible {
    Var *var;
    Value default_fn;
} Extensible;

/* Filled in when clojure.core.protocols loads; until then nothing can have extended them. */
static Extensible coll_reduce, kv_reduce;

typedef struct Reduction {
    Value fn;
    Value result; /* NONE before the first item, if there is no initial value */
} Reduction;

Value reduced_new(Value value)
{
    Reduced *reduced = NEW_OBJECT(Reduced, CLS(Reduced));
    reduced->value = value;
    return (Value)reduced;
}

static Value reduced_deref(Value self)
{
    return AS(Reduced, self)->value;
}

CLASS(Reduced, "clojure.lang.Reduced", "clojure.lang.IDeref", .deref = reduced_deref);

static bool reduce_item(Value item, void *data)
{
    Reduction *reduction = data;
    if (unlikely(reduction->result == NONE)) {
        reduction->result = item;
        return true;
    }
    reduction->result = call2(reduction->fn, take_value(&reduction->result), item);
    return !is_reduced(reduction->result);
}

Value reduce_items(Value fn, Value initial, Value *cursor)
{
    Reduction reduction = {fn, initial};
    if (!seq_drain_reducing(cursor, reduce_item, &reduction))
        return unreduced(reduction.result);
    return reduction.result == NONE ? call0(fn) : reduction.result;
}

static Value reduce_method_of(Value coll, bool has_initial)
{
    if (!has_initial)
        expect(coll, CLS(IReduce));
    Value method = member_find(class_of(coll), MEMBER_METHOD, "reduce", has_initial ? 3 : 2);
    if (method == NONE)
        THROW(AbstractMethodError, "%C does not implement the method reduce", coll);
    return method;
}

static Value extension_for(const Extensible *extensible, Value coll)
{
    Var *var = __atomic_load_n(&extensible->var, __ATOMIC_ACQUIRE);
    if (var == NULL)
        return NIL;
    Value fn = var_get(var);
    if (has_defined_class(coll) || !has_class(fn, CLS(ProtocolFn)))
        return fn;
    return protocol_fn_target(fn, coll) == extensible->default_fn ? NIL : fn;
}

Value reduce_kv_extension_for(Value coll)
{
    return is_instance(coll, CLS(IKVReduce)) ? NIL : extension_for(&kv_reduce, coll);
}

/* The function of (coll fn initial?) through which coll reduces itself, or nil. */
static NOINLINE Value own_reducer_of(Value coll, bool has_initial)
{
    if (!has_trait(coll, TRAIT_REDUCE_INIT))
        return extension_for(&coll_reduce, coll);
    if (has_class(coll, CLS(Eduction)))
        return has_initial ? reduce_method_of(coll, true) : NIL;
    if (!has_defined_class(coll))
        return NIL;
    if (!has_initial && !is_instance(coll, CLS(IReduce)) && has_trait(coll, TRAIT_ITERABLE))
        return NIL;
    return reduce_method_of(coll, has_initial);
}

bool is_reduced_plainly(Value coll)
{
    return own_reducer_of(coll, true) == NIL;
}

static Value call_own_reducer(Value reducer, Value fn, Value initial, Value *cursor)
{
    if (initial == NONE)
        return call2(reducer, take_value(cursor), fn);
    Value *window = registers_reserve(4);
    window[0] = reducer;
    window[1] = take_value(cursor);
    window[2] = fn;
    window[3] = initial;
    return call_window(window, 3);
}

Value seq_reduce(Value fn, Value initial, Value *cursor)
{
    Value reducer = own_reducer_of(*cursor, initial != NONE);
    if (reducer != NIL)
        return call_own_reducer(reducer, fn, initial, cursor);
    return reduce_items(fn, initial, cursor);
}

/* Wraps a reduced result a second time, for the collection's own reduce to unwrap. */
NATIVE(keep_reduced, "clojure.core/cat:keep-reduced", 2, 2)
{
    Value result = call2(native_captures(args)[0], args[0], args[1]);
    return is_reduced(result) ? reduced_new(result) : result;
}

INTERNAL(rt_reduce_nested, "reduce-nested", 3, 3, "([f val coll])",
         "Like reduce, for use inside another reduction: if f stops it, the result stays reduced.")
{
    Value fn = args[0], initial = take_value(&args[1]), *cursor = &args[2];
    Value reducer = own_reducer_of(*cursor, true);
    if (reducer != NIL)
        return call_own_reducer(reducer, native_closure_new(&keep_reduced, 1, &fn), initial,
                                cursor);
    Reduction reduction = {fn, initial};
    seq_drain_reducing(cursor, reduce_item, &reduction);
    return reduction.result;
}

Value transduce(Value xform, Value fn, Value initial, Value *cursor)
{
    Value step = call1(xform, fn);
    return call1(step, seq_reduce(step, initial, cursor));
}

NATIVE(transducer, "clojure.core/transducer", 1, 1)
{
    const Value *parts = native_captures(args);
    return native_closure_new(AS(Builtin, parts[0]), 3, (Value[]){args[0], parts[1], parts[2]});
}

Value transducer_new(const Builtin *stage, Value argument, Value state)
{
    return native_closure_new(&transducer, 3, (Value[]){(Value)stage, argument, state});
}

CONSUMER(
    core_reduce, "reduce", 2, 3, "([f coll] [f val coll])",
    "Folds coll into one value: calls f on val and the first item, then on that result and the "
    "second item, and so on. f stops it early by returning (reduced x). With no val, the first "
    "item takes its place; if there is no item either, the result is (f).")
{
    if (DELEGATED(core_reduce) != NONE)
        return TAIL_CALL;
    return seq_reduce(args[0], argc == 3 ? take_value(&args[1]) : NONE, &args[argc - 1]);
}

CONSUMER(core_transduce, "transduce", 3, 4, "([xform f coll] [xform f init coll])",
         "Reduces coll with the function (xform f), starting from init or else from (f). That "
         "function is then called on the result alone, to finish it.")
{
    if (DELEGATED(core_transduce) != NONE)
        return TAIL_CALL;
    Value initial = argc == 4 ? take_value(&args[2]) : call0(args[1]);
    return transduce(args[0], args[1], initial, &args[argc - 1]);
}

BUILTIN(core_reduced, "reduced", 1, 1, "([x])",
        "Wraps x so that the reduction that receives it stops, with x as its result.")
{
    return reduced_new(args[0]);
}

BUILTIN(core_is_reduced, "reduced?", 1, 1, "([x])", "Tells whether x was made by `reduced`.")
{
    return boolean(is_reduced(args[0]));
}

BUILTIN(core_unreduced, "unreduced", 1, 1, "([x])",
        "Gives the value inside x if x was made by `reduced`, and otherwise x itself.")
{
    return unreduced(args[0]);
}

BUILTIN(core_ensure_reduced, "ensure-reduced", 1, 1, "([x])",
        "Like `reduced`, but leaves alone an x that is already wrapped.")
{
    return ensure_reduced(args[0]);
}

INTERNAL(rt_reduce_items, "reduce-items", 2, 3, "([coll f] [coll f val])",
         "Reduces the items of a seqable, without asking the CollReduce protocol.")
{
    return reduce_items(args[1], argc == 3 ? take_value(&args[2]) : NONE, &args[0]);
}

static Value set_extensible(Extensible *extensible, const Value *args)
{
    Var *var = expect(args[0], CLS(Var));
    extensible->default_fn = args[1];
    __atomic_store_n(&extensible->var, var, __ATOMIC_RELEASE);
    return NIL;
}

INTERNAL(rt_reduce_through, "reduce-through!", 2, 2, "([fn-var default-fn])",
         "Has reduce call a protocol function for each value to which that would not apply "
         "default-fn.")
{
    return set_extensible(&coll_reduce, args);
}

INTERNAL(rt_reduce_kv_through, "reduce-kv-through!", 2, 2, "([fn-var default-fn])",
         "Like reduce-through!, for reduce-kv.")
{
    return set_extensible(&kv_reduce, args);
}
