/* The builtins that make, read and update any collection, persistent or transient, and that tell
 * the kinds apart. */
#include "vm/collections/array.h"
#include "vm/collections/internal.h"
#include "vm/exec/call.h"
#include "vm/memory/clean_stack.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/text/text.h"

/* Reading */

/* These two read the slot out of line, so that the head of a seq is in no register of the builtin
 * that goes on to walk it. */
static NOINLINE bool slot_counts_by_walking(const Value *slot)
{
    return coll_counts_by_walking(*slot);
}

static NOINLINE bool slot_indexes_by_walking(const Value *slot)
{
    return coll_indexes_by_walking(*slot);
}

CONSUMER(core_count, "count", 1, 1, "([coll])",
         "Gives how many items coll has. Takes nil, strings, arrays and host collections too.")
{
    return fixnum(slot_counts_by_walking(args) ? seq_count(args) : coll_count(args[0]));
}

CONSUMER(core_nth, "nth", 2, 3, "([coll index] [coll index not-found])",
         "Gives the item at a position, counted from 0. Past either end it gives not-found, or "
         "throws if there is none. A seq is walked up to the position.")
{
    int64_t index = as_int(args[1]);
    Value missing = argc == 3 ? args[2] : NONE;
    if (slot_indexes_by_walking(args))
        return seq_nth(args, index, missing);
    return coll_nth(args[0], index, missing);
}

BUILTIN(core_get, "get", 2, 3, "([map key] [map key not-found])",
        "Looks key up in a map, set, vector, string or array. Gives not-found, or nil, if it is "
        "absent or the first argument has no keys.")
{
    return argc == 3 ? coll_get_or(args[0], args[1], args[2]) : coll_get(args[0], args[1], NIL);
}

BUILTIN(core_contains, "contains?", 2, 2, "([coll key])",
        "Tells whether coll has this key. The keys of a vector, string or array are its indexes, "
        "so this is no search for an item.")
{
    return boolean(coll_contains(args[0], args[1]));
}

BUILTIN(core_find, "find", 2, 2, "([map key])", "Gives the entry with this key, or nil.")
{
    return coll_find(args[0], args[1]);
}

BUILTIN(core_peek, "peek", 1, 1, "([coll])",
        "Gives the item that pop would remove: a vector's last, a list's or queue's first. nil if "
        "there is none.")
{
    return coll_peek(args[0]);
}

BUILTIN(core_rseq, "rseq", 1, 1, "([rev])",
        "Gives a seq over a vector or sorted collection from last to first, or nil if it is "
        "empty. Nothing is copied.")
{
    if (ops_of(args[0])->rseq == NULL)
        throw_missing_op(args[0], CLS(Reversible), "rseq");
    return ops_of(args[0])->rseq(args[0]);
}

/* Updating */

FOLDING_BUILTIN(core_conj, "conj", 0, "([] [coll] [coll x] [coll x & xs])",
                "Adds items where that is cheapest for coll: at the end of a vector or queue, at "
                "the front of a list, seq or nil. A map takes entries, pairs and maps.")
{
    if (argc == 2 && is_plain_vector(args[0]))
        return vector_conj(args[0], args[1]);
    Value coll = argc == 0 ? vector_empty() : args[0];
    for (int i = 1; i < argc; i++)
        coll = coll_conj(coll, args[i]);
    return coll;
}

BUILTIN(core_assoc, "assoc", 3, VARIADIC, "([map key val] [map key val & kvs])",
        "Gives a map or vector like the first argument in which each key has the value after it. "
        "nil counts as an empty map. A vector's key is an index, at most its count.")
{
    Value coll = args[0];
    if (argc == 3)
        return coll_assoc(coll, args[1], args[2]);
    if (argc % 2 == 0)
        THROW(IllegalArgumentException,
              "assoc expects even number of arguments after map/vector, found odd number");
    if (has_class(coll, CLS(ArrayMap)))
        return array_map_assoc_pairs(coll, args + 1, (size_t)argc - 1);
    if (has_class(coll, CLS(Vector)))
        return vector_assoc_pairs(coll, args + 1, (size_t)argc - 1);
    for (int i = 1; i < argc; i += 2)
        coll = coll_assoc(coll, args[i], args[i + 1]);
    return coll;
}

FOLDING_BUILTIN(core_dissoc, "dissoc", 1, "([map] [map key] [map key & ks])",
                "Gives the map without these keys.")
{
    Value map = args[0];
    for (int i = 1; i < argc; i++)
        map = coll_dissoc(map, args[i]);
    return map;
}

FOLDING_BUILTIN(core_disj, "disj", 1, "([set] [set key] [set key & ks])",
                "Gives the set without these items.")
{
    Value set = args[0];
    for (int i = 1; i < argc; i++)
        set = coll_disj(set, args[i]);
    return set;
}

BUILTIN(core_pop, "pop", 1, 1, "([coll])",
        "Gives a vector without its last item, or a list or queue without its first. An empty "
        "vector or list is an error.")
{
    return coll_pop(args[0]);
}

BUILTIN(core_empty, "empty", 1, 1, "([coll])",
        "Gives a collection of coll's kind with no items; nil for what is no collection.")
{
    return coll_empty(args[0]);
}

/* Making */

BUILTIN(core_vector, "vector", 0, VARIADIC,
        "([] [a] [a b] [a b c] [a b c d] [a b c d e] [a b c d e f] [a b c d e f & args])",
        "Makes a vector of the arguments.")
{
    return vector_new(args, (size_t)argc);
}

/* The value in slot without metadata if it has the trait and can do without; else NONE. */
static NOINLINE Value reused_as(Trait trait, const Value *slot)
{
    if (!has_trait(*slot, trait) || ops_of(*slot)->with_meta == NULL)
        return NONE;
    return with_meta(*slot, NIL);
}

static NOINLINE void check_has_items(const Value *slot)
{
    Value coll = *slot;
    if (coll != NIL && ops_of(coll)->seq == NULL && !is_string(coll) && !is_array(coll) &&
        !has_trait(coll, TRAIT_ITERABLE) && !has_trait(coll, TRAIT_REDUCE_INIT) &&
        !has_trait(coll, TRAIT_JAVA_MAP))
        THROW(RuntimeException, "Unable to convert: class %C to Object[]", coll);
}

BUILTIN(core_vec, "vec", 1, 1, "([coll])", "Makes a vector of the items of coll.")
{
    Value same = reused_as(TRAIT_VECTOR, args);
    if (same != NONE)
        return same;
    check_has_items(args);
    VectorBuilder builder = {0};
    seq_drain(args, vector_builder_add, &builder);
    return vector_builder_finish(&builder);
}

BUILTIN(core_subvec, "subvec", 2, 3, "([v start] [v start end])",
        "Gives the part of a vector from start up to, but without, end, which defaults to its "
        "count. Nothing is copied.")
{
    return subvector_new(args[0], as_int(args[1]),
                         argc == 3 ? as_int(args[2]) : coll_count(args[0]));
}

BUILTIN(core_hash_set, "hash-set", 0, VARIADIC, "([] [& keys])",
        "Makes a set of the arguments, which may repeat.")
{
    return hash_set_from_items(args, (size_t)argc);
}

static bool add_to_transient(Value item, void *transient)
{
    ops_of((Value)transient)->conj((Value)transient, item);
    return true;
}

CONSUMER(core_set, "set", 1, 1, "([coll])", "Makes a set of the items of coll.")
{
    Value same = reused_as(TRAIT_SET, args);
    if (same != NONE)
        return same;
    Value transient = ops_of(set_empty())->transient(set_empty());
    seq_drain(args, add_to_transient, (void *)transient);
    return ops_of(transient)->persistent(transient);
}

/* Transients */

#define TRANSIENT_OP(coll, op, interface, method)                                    \
    ({                                                                               \
        if (unlikely(!has_trait(coll, TRAIT_TRANSIENT) || ops_of(coll)->op == NULL)) \
            throw_missing_op(coll, CLS(interface), method);                          \
        ops_of(coll)->op;                                                            \
    })

BUILTIN(core_transient, "transient", 1, 1, "([coll])",
        "Gives a version of a vector, hash set or unsorted map that conj!, assoc! and the like "
        "change in place. Always go on with the value that they return.")
{
    if (ops_of(args[0])->transient == NULL)
        throw_missing_op(args[0], CLS(IEditableCollection), "asTransient");
    return ops_of(args[0])->transient(args[0]);
}

BUILTIN(core_persistent, "persistent!", 1, 1, "([coll])",
        "Turns a transient back into an ordinary collection. Any later use of it is an error.")
{
    return TRANSIENT_OP(args[0], persistent, ITransientCollection, "persistent")(args[0]);
}

BUILTIN(core_conj_in_place, "conj!", 0, 2, "([] [coll] [coll x])", "conj, for a transient.")
{
    if (argc < 2)
        return argc == 1 ? args[0] : ops_of(vector_empty())->transient(vector_empty());
    return TRANSIENT_OP(args[0], conj, ITransientCollection, "conj")(args[0], args[1]);
}

BUILTIN(core_assoc_in_place, "assoc!", 3, VARIADIC, "([coll key val] [coll key val & kvs])",
        "assoc, for a transient map or vector. A last key with no value gets nil.")
{
    Value coll = args[0];
    for (int i = 1; i < argc; i += 2) {
        Value value = i + 1 < argc ? args[i + 1] : NIL;
        coll = TRANSIENT_OP(coll, assoc, ITransientAssociative, "assoc")(coll, args[i], value);
    }
    return coll;
}

BUILTIN(core_dissoc_in_place, "dissoc!", 2, VARIADIC, "([map key] [map key & ks])",
        "dissoc, for a transient map.")
{
    Value map = args[0];
    for (int i = 1; i < argc; i++)
        map = TRANSIENT_OP(map, dissoc, ITransientMap, "without")(map, args[i]);
    return map;
}

BUILTIN(core_disj_in_place, "disj!", 1, VARIADIC, "([set] [set key] [set key & ks])",
        "disj, for a transient set.")
{
    Value set = args[0];
    for (int i = 1; i < argc; i++)
        set = TRANSIENT_OP(set, disj, ITransientSet, "disjoin")(set, args[i]);
    return set;
}

BUILTIN(core_pop_in_place, "pop!", 1, 1, "([coll])", "pop, for a transient vector.")
{
    return TRANSIENT_OP(args[0], pop, ITransientVector, "pop")(args[0]);
}

/* Metadata */

BUILTIN(core_meta, "meta", 1, 1, "([obj])", "Gives the metadata map of obj, or nil.")
{
    return meta_of(args[0]);
}

BUILTIN(core_with_meta, "with-meta", 2, 2, "([obj m])",
        "Gives a value equal to obj whose metadata is the map m.")
{
    return with_meta(args[0], args[1]);
}

BUILTIN(core_vary_meta, "vary-meta", 2, VARIADIC, "([obj f & args])",
        "Gives a value equal to obj whose metadata is f of the old metadata and args.")
{
    Value fn = args[1];
    args[1] = meta_of(args[0]);
    return with_meta(args[0], call_with(fn, args + 1, argc - 1));
}

/* Kinds */

#define KIND_PREDICATE(id, name, arglists, test, doc) \
    BUILTIN(core_is_##id, name, 1, 1, arglists, doc)  \
    {                                                 \
        return boolean(test);                         \
    }

KIND_PREDICATE(coll, "coll?", "([x])", has_trait(args[0], TRAIT_COLL),
               "Tells whether x is a persistent collection or a seq.")
KIND_PREDICATE(vector, "vector?", "([x])", has_trait(args[0], TRAIT_VECTOR),
               "Tells whether x is a vector; a map entry is one.")
KIND_PREDICATE(map, "map?", "([x])", has_trait(args[0], TRAIT_MAP),
               "Tells whether x is a persistent map; a record is one.")
KIND_PREDICATE(set, "set?", "([x])", has_trait(args[0], TRAIT_SET),
               "Tells whether x is a persistent set.")
KIND_PREDICATE(map_entry, "map-entry?", "([x])", has_trait(args[0], TRAIT_MAP_ENTRY),
               "Tells whether x is an entry of a map.")
KIND_PREDICATE(associative, "associative?", "([coll])", has_trait(args[0], TRAIT_ASSOCIATIVE),
               "Tells whether coll is of a kind that assoc updates: a map or a vector.")
KIND_PREDICATE(sequential, "sequential?", "([coll])", has_trait(args[0], TRAIT_SEQUENTIAL),
               "Tells whether coll is a list, vector, queue or seq: its items have positions.")
KIND_PREDICATE(sorted, "sorted?", "([coll])", has_trait(args[0], TRAIT_SORTED),
               "Tells whether coll keeps its keys in a comparator's order.")
KIND_PREDICATE(counted, "counted?", "([coll])", has_trait(args[0], TRAIT_COUNTED),
               "Tells whether coll knows its count without being walked.")
KIND_PREDICATE(indexed, "indexed?", "([coll])", is_instance(args[0], CLS(Indexed)),
               "Tells whether coll is a collection that nth reads without walking it.")
KIND_PREDICATE(reversible, "reversible?", "([coll])", is_instance(args[0], CLS(Reversible)),
               "Tells whether rseq takes coll.")
