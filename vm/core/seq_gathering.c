/* The functions that reduce items into a collection: into, mapv, filterv, group-by and
 * frequencies. Each builds on a transient where it can. */
#include "vm/collections/builder.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/queue.h"
#include "vm/collections/sorted.h"
#include "vm/collections/vector.h"
#include "vm/exec/delegation.h"
#include "vm/exec/error.h"
#include "vm/memory/clean_stack.h"
#include "vm/numbers/number.h"
#include "vm/seqs/joining.h"
#include "vm/seqs/reduce.h"
#include "vm/seqs/walk.h"

/* A reducing function may be handed anything by a program's transducer or collection. */
static const Ops *transient_ops(Value v)
{
    const Ops *ops = ops_of(v);
    if (unlikely(ops->persistent == NULL || ops->conj == NULL))
        throw_cast(v, "clojure.lang.ITransientCollection");
    return ops;
}

static Value transient_of(Value coll)
{
    return ops_of(coll)->transient(coll);
}

static Value transient_add(Value transient, Value item)
{
    return transient_ops(transient)->conj(transient, item);
}

static Value finish(Value transient)
{
    return transient_ops(transient)->persistent(transient);
}

static Value finish_with_meta(Value transient, Value meta)
{
    Value coll = finish(transient);
    return meta == NIL ? coll : with_meta(coll, meta);
}

/* Captures the metadata for the finished collection. */
NATIVE(into_transient, "clojure.core/into:transient", 1, 2)
{
    if (argc == 1)
        return finish_with_meta(args[0], native_captures(args)[0]);
    return transient_add(args[0], args[1]);
}

NATIVE(into_persistent, "clojure.core/into:persistent", 1, 2)
{
    return argc == 1 ? args[0] : coll_conj(args[0], args[1]);
}

typedef struct Mapping {
    Value fn; /* NONE for the items themselves */
    VectorBuilder builder;
} Mapping;

static bool add_mapped(Value item, void *data)
{
    Mapping *mapping = data;
    return vector_builder_add(mapping->fn == NONE ? item : call1(mapping->fn, item),
                              &mapping->builder);
}

/* For a collection that is reduced plainly, which needs no transient. */
static Value map_to_vector(Value fn, Value *cursor)
{
    Mapping mapping = {.fn = fn};
    seq_drain_reducing(cursor, add_mapped, &mapping);
    return vector_builder_finish(&mapping.builder);
}

/* xform is NONE if there is none. */
static Value into(Value target, Value xform, Value *cursor)
{
    if (xform == NONE && is_reduced_plainly(*cursor)) {
        if (has_class(target, CLS(PersistentTreeMap)) || has_class(target, CLS(PersistentTreeSet)))
            return sorted_into(target, cursor);
        if (has_class(target, CLS(PersistentQueue)) && coll_count(target) == 0)
            return queue_of_vector(map_to_vector(NONE, cursor), meta_of(target));
        if (target == vector_empty())
            return map_to_vector(NONE, cursor);
    }
    bool is_editable = ops_of(target)->transient != NULL;
    Value meta = is_editable ? meta_of(target) : NIL;
    Value step = native_closure_new(is_editable ? &into_transient : &into_persistent, 1, &meta);
    Value initial = is_editable ? transient_of(target) : target;
    if (xform != NONE)
        return transduce(xform, step, initial, cursor);
    Value result = seq_reduce(step, initial, cursor);
    return is_editable ? finish_with_meta(result, meta) : result;
}

Value reduce_to_vector(Value *cursor)
{
    return (Value)expect(into(vector_empty(), NONE, cursor), CLS(Vector));
}

CONSUMER(core_into, "into", 0, 3, "([] [to] [to from] [to xform from])",
         "Adds each item of from to the collection to, as `conj` does, after passing them through "
         "the transducer xform if there is one.")
{
    if (argc < 2)
        return argc == 0 ? vector_empty() : args[0];
    if (argc == 3 && DELEGATED(core_into) != NONE)
        return TAIL_CALL;
    return into(args[0], argc == 3 ? args[1] : NONE, &args[argc - 1]);
}

/* Reduces *cursor into a transient of empty, by a step that captures fn. */
static Value gather(Value empty, const Builtin *step, Value fn, Value *cursor)
{
    return finish(seq_reduce(native_closure_new(step, 1, &fn), transient_of(empty), cursor));
}

NATIVE(mapv_step, "clojure.core/mapv:step", 2, 2)
{
    return transient_add(args[0], call1(native_captures(args)[0], args[1]));
}

BUILTIN(core_mapv, "mapv", 2, VARIADIC, "([f coll] [f c1 c2] [f c1 c2 c3] [f c1 c2 c3 & colls])",
        "Like `map`, but works at once and gives a vector.")
{
    if (argc == 2 && is_reduced_plainly(args[1]))
        return map_to_vector(args[0], &args[1]);
    if (argc == 2)
        return gather(vector_empty(), &mapv_step, args[0], &args[1]);
    args[0] = map_lazily(args, argc);
    memset(args + 1, 0, (argc - 1) * sizeof(Value));
    return reduce_to_vector(&args[0]);
}

NATIVE(filterv_step, "clojure.core/filterv:step", 2, 2)
{
    bool is_kept = is_truthy(call1(native_captures(args)[0], args[1]));
    return is_kept ? transient_add(args[0], args[1]) : args[0];
}

CONSUMER(core_filterv, "filterv", 2, 2, "([pred coll])",
         "Like `filter`, but works at once and gives a vector.")
{
    return gather(vector_empty(), &filterv_step, args[0], &args[1]);
}

static Value transient_put(Value map, Value key, Value value)
{
    const Ops *ops = transient_ops(map);
    if (ops->assoc == NULL)
        throw_cast(map, "clojure.lang.ITransientAssociative");
    return ops->assoc(map, key, value);
}

NATIVE(group_by_step, "clojure.core/group-by:step", 2, 2)
{
    Value key = call1(native_captures(args)[0], args[1]);
    return transient_put(args[0], key, coll_conj(coll_get(args[0], key, vector_empty()), args[1]));
}

BUILTIN(core_group_by, "group-by", 2, 2, "([f coll])",
        "Gives a map from each result of f to a vector of the items of coll that gave it, in their "
        "order.")
{
    return gather(map_empty(), &group_by_step, args[0], &args[1]);
}

NATIVE(frequencies_step, "clojure.core/frequencies:step", 2, 2)
{
    int64_t count = as_long(coll_get(args[0], args[1], fixnum(0)));
    return transient_put(args[0], args[1], long_new(count + 1));
}

CONSUMER(core_frequencies, "frequencies", 1, 1, "([coll])",
         "Gives a map from each item of coll to how often it occurs.")
{
    return gather(map_empty(), &frequencies_step, NIL, &args[0]);
}
