/* The builtins that make maps and work on their keys, their values and nested paths. */
#include "vm/base/value_list.h"
#include "vm/collections/internal.h"
#include "vm/exec/call.h"
#include "vm/memory/clean_stack.h"
#include "vm/object/builtin.h"
#include "vm/object/member.h"
#include "vm/seqs/reduce.h"

/* Making */

BUILTIN(core_hash_map, "hash-map", 0, VARIADIC, "([] [& keyvals])",
        "Makes a hash map of alternating keys and values. A repeated key gets its last value.")
{
    check_pairs(args, (size_t)argc);
    return argc == 0 ? map_empty() : hash_map_from_pairs(args, (size_t)argc);
}

BUILTIN(core_array_map, "array-map", 0, VARIADIC, "([] [& keyvals])",
        "Makes a map that keeps the order of these alternating keys and values, until assoc takes "
        "it past eight entries. A repeated key gets its last value.")
{
    check_pairs(args, (size_t)argc);
    return array_map_from_pairs(args, (size_t)argc);
}

typedef struct Zip {
    MapBuilder builder;
    Value *values; /* a register */

} Zip;

static NOINLINE bool zip_key(Value key, void *data)
{
    Zip *zip = data;

    if (*zip->values == NIL)
        return false;
    map_builder_put(&zip->builder, key, seq_first(*zip->values));
    *zip->values = seq_next(*zip->values);
    return true;
}

CONSUMER(core_zipmap, "zipmap", 2, 2, "([keys vals])",
         "Makes a map that pairs each key with the value at the same position, as far as both go.")
{
    args[1] = seq_of(args[1]);
    Zip zip = {.values = &args[1]};
    seq_drain(&args[0], zip_key, &zip);
    return map_builder_finish(&zip.builder, NIL);
}

static Value keyword_arguments_to_map(Value seq)
{
    ValueList items = items_of(seq);
    if (items.count == 1)
        return items.items[0];
    if (items.count % 2 != 0) {
        Value trailing = items.items[--items.count];
        coll_each_entry(map_conj(map_empty(), trailing), value_list_add_entry, &items);
    }
    return array_map_from_pairs(items.items, (size_t)items.count);
}

BUILTIN(core_seq_to_map, "seq-to-map-for-destructuring", 1, 1, "([s])",
        "Makes the map that keyword arguments stand for: s has alternating keys and values, and "
        "may end in a map of more. A lone item is returned as it is.")
{
    return keyword_arguments_to_map(args[0]);
}

INTERNAL(rt_destructure_map, "destructure-map", 1, 1, "([x])",
         "What a map pattern reads: x itself, or for a seq the map of its keyword arguments.")
{
    return has_trait(args[0], TRAIT_SEQ) ? keyword_arguments_to_map(args[0]) : args[0];
}

/* Keys and values */

BUILTIN(core_keys, "keys", 1, 1, "([map])", "Gives a seq of a map's keys in its order, or nil.")
{
    return map_keys(args[0]);
}

BUILTIN(core_vals, "vals", 1, 1, "([map])", "Gives a seq of a map's values in its order, or nil.")
{
    return map_values(args[0]);
}

BUILTIN(core_key, "key", 1, 1, "([e])", "Gives the key of a map entry.")
{
    return entry_key(args[0]);
}

BUILTIN(core_val, "val", 1, 1, "([e])", "Gives the value of a map entry.")
{
    return entry_value(args[0]);
}

typedef struct Selection {
    Value map;
    MapBuilder builder;
} Selection;

static bool select_key(Value key, void *data)
{
    Selection *selection = data;
    /* An entry is needed only for its key, which may be another object than the one asked for. */
    if (is_keyword(key) && has_class(selection->map, CLS(ArrayMap))) {
        Value value = array_map_lookup(selection->map, key, NONE);
        if (value != NONE)
            map_builder_put(&selection->builder, key, value);
        return true;
    }
    Value entry = coll_find(selection->map, key);
    if (is_truthy(entry) && has_trait(entry, TRAIT_MAP_ENTRY))
        map_builder_put(&selection->builder, entry_key(entry), entry_value(entry));
    else if (is_truthy(entry))
        map_builder_put(&selection->builder, coll_nth(entry, 0, NONE), coll_nth(entry, 1, NONE));
    return true;
}

CONSUMER(core_select_keys, "select-keys", 2, 2, "([map keyseq])",
         "Makes a map of just those entries whose keys are in keyseq, with the same metadata.")
{
    Selection selection = {.map = args[0]};
    seq_drain(&args[1], select_key, &selection);
    return map_builder_finish(&selection.builder, meta_of(args[0]));
}

BUILTIN(core_reduce_kv, "reduce-kv", 3, 3, "([f init coll])",
        "Like reduce, but calls f with the result so far, a key and its value. The keys of a "
        "vector are its indexes.")
{
    Value coll = args[2];
    if (has_defined_class(coll) && is_instance(coll, CLS(IKVReduce)))
        return CALL_METHOD("kvreduce", coll, args[0], args[1]);
    Value extension = reduce_kv_extension_for(coll);
    if (extension != NIL)
        return call3(extension, coll, args[0], args[1]);
    return coll_reduce_kv(coll, args[0], args[1]);
}

INTERNAL(rt_reduce_entries, "reduce-entries", 3, 3, "([coll f init])",
         "Does what reduce-kv does, without asking the IKVReduce protocol.")
{
    return coll_reduce_kv(args[0], args[1], args[2]);
}

/* Merging */

static bool has_truthy(const Value *values, int count)
{
    for (int i = 0; i < count; i++) {
        if (is_truthy(values[i]))
            return true;
    }
    return false;
}

static Value or_empty(Value map)
{
    return is_truthy(map) ? map : map_empty();
}

BUILTIN(core_merge, "merge", 0, VARIADIC, "([& maps])",
        "Adds the entries of the later maps to the first; for a shared key the last value wins. "
        "Gives nil if every map is nil.")
{
    if (!has_truthy(args, argc))
        return NIL;
    Value result = args[0];
    for (int i = 1; i < argc; i++)
        result = coll_conj(or_empty(result), args[i]);
    return result;
}

typedef struct Merge {
    Value fn, result;
} Merge;

static bool merge_entry(Value key, Value value, void *data)
{
    Merge *merge = data;
    Value old = coll_get(merge->result, key, NONE);
    merge->result =
        coll_assoc(merge->result, key, old == NONE ? value : call2(merge->fn, old, value));
    return true;
}

BUILTIN(core_merge_with, "merge-with", 1, VARIADIC, "([f & maps])",
        "Like merge, but a shared key gets f of the value so far and the later one.")
{
    if (!has_truthy(args + 1, argc - 1))
        return NIL;
    Merge merge = {.fn = args[0], .result = args[1]};
    for (int i = 2; i < argc; i++) {
        merge.result = or_empty(merge.result);
        coll_each_entry(args[i], merge_entry, &merge);
    }
    return merge.result;
}

/* Paths */

/* Calls args[2] on old and the arguments after args[2]. */
static Value apply_updater(Value *args, int argc, Value old)
{
    if (argc == 3)
        return call1(args[2], old);
    if (argc == 4)
        return call2(args[2], old, args[3]);
    Value fn = args[2];
    args[2] = old;
    return call_with(fn, args + 2, argc - 2);
}

BUILTIN(core_update, "update", 3, VARIADIC,
        "([m k f] [m k f x] [m k f x y] [m k f x y z] [m k f x y z & more])",
        "Gives m with the value at k replaced by f of that value (nil if absent) and the further "
        "arguments.")
{
    Value value = apply_updater(args, argc, coll_get(args[0], args[1], NIL));
    return coll_assoc(args[0], args[1], value);
}

typedef struct Descent {
    Value place, missing;
} Descent;

static bool descend(Value key, void *data)
{
    Descent *descent = data;
    descent->place = coll_get(descent->place, key, descent->missing);
    return descent->place != NONE;
}

BUILTIN(core_get_in, "get-in", 2, 3, "([m ks] [m ks not-found])",
        "Follows the keys ks down through nested collections. Gives not-found, or nil, if one is "
        "absent.")
{
    Descent descent = {.place = args[0], .missing = argc == 3 ? NONE : NIL};
    return seq_drain(&args[1], descend, &descent) ? descent.place : args[2];
}

/* An edit at the end of a path: the arguments of assoc-in or update-in. */
typedef struct PathEdit {
    Value path; /* a plain vector, not empty */
    Value *args;
    int argc;
    bool is_update;
} PathEdit;

static Value edit_at(Value coll, int32_t depth, const PathEdit *edit)
{
    check_c_stack();
    Value key = vector_at(edit->path, depth);
    Value value = edit->args[2];
    if (depth + 1 < AS(Vector, edit->path)->count)
        value = edit_at(coll_get(coll, key, NIL), depth + 1, edit);
    else if (edit->is_update)
        value = apply_updater(edit->args, edit->argc, coll_get(coll, key, NIL));
    return coll_assoc(coll, key, value);
}

/* An empty path means the key nil, as on the JVM. */
static Value edit_path(Value *args, int argc, bool is_update)
{
    Value path = is_plain_vector(args[1]) ? args[1] : vector_from(args[1]);
    if (AS(Vector, path)->count == 0)
        path = VECTOR_OF(NIL);
    return edit_at(args[0], 0, &(PathEdit){path, args, argc, is_update});
}

BUILTIN(core_assoc_in, "assoc-in", 3, 3, "([m [k & ks] v])",
        "Puts v at the end of a path of keys through nested collections. Absent levels become "
        "maps.")
{
    return edit_path(args, argc, false);
}

BUILTIN(core_update_in, "update-in", 3, VARIADIC, "([m ks f & args])",
        "Like update, at the end of a path of keys through nested collections. Absent levels "
        "become maps.")
{
    return edit_path(args, argc, true);
}
