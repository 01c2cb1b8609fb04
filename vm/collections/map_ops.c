/* What all maps, and all sets, do in the same way; entries; and the seqs of keys and of values. */
#include "vm/collections/internal.h"
#include "vm/collections/layouts.h"
#include "vm/exec/call.h"
#include "vm/object/member.h"
#include "vm/seqs/chunk.h"
#include "vm/seqs/reduce.h"

void check_pairs(const Value *pairs, size_t count)
{
    if (count % 2 != 0)
        THROW(IllegalArgumentException, "No value supplied for key: %S", pairs[count - 1]);
}

void throw_duplicate_key(const Value *keys, size_t count, size_t stride)
{
    Value seen = set_empty();
    size_t i = 0;
    for (; i + stride < count && !coll_contains(seen, keys[i]); i += stride)
        seen = coll_conj(seen, keys[i]);
    if (keys[i] == NIL)
        THROW(IllegalArgumentException, "Duplicate key: null");
    THROW(IllegalArgumentException, "Duplicate key: %S", keys[i]);
}

/* Entries */

static Value entry_part(Value entry, int index, const char *getter)
{
    if (likely(has_class(entry, CLS(MapEntry))))
        return AS(Vector, entry)->tail[index];
    if (!has_trait(entry, TRAIT_MAP_ENTRY))
        throw_cast(entry, "java.util.Map$Entry");
    return CALL_METHOD(getter, entry);
}

Value entry_key(Value entry)
{
    return entry_part(entry, 0, "getKey");
}

Value entry_value(Value entry)
{
    return entry_part(entry, 1, "getValue");
}

bool visit_key(Value key, UNUSED Value value, void *visitor)
{
    return ((Visitor *)visitor)->visit(key, ((Visitor *)visitor)->data);
}

bool visit_value(Value key, Value value, void *visitor)
{
    return visit_key(value, key, visitor);
}

bool visit_entry(Value key, Value value, void *visitor)
{
    return visit_key(map_entry_new(key, value), NIL, visitor);
}

/* Maps */

Value lookup_invoke(Value *args, int argc)
{
    if (unlikely(argc < 1 || argc > 2))
        throw_arity(args[-1], argc);
    return ops_of(args[-1])->lookup(args[-1], args[0], argc == 2 ? args[1] : NIL);
}

bool lookup_contains(Value coll, Value key)
{
    return ops_of(coll)->lookup(coll, key, NONE) != NONE;
}

Value lookup_entry_at(Value coll, Value key)
{
    Value value = ops_of(coll)->lookup(coll, key, NONE);
    return value == NONE ? NIL : map_entry_new(key, value);
}

bool map_each(Value map, Visit visit, void *data)
{
    return ops_of(map)->each_entry(map, visit_entry, &(Visitor){visit, data});
}

static bool assoc_entry(Value key, Value value, void *data)
{
    Value *map = data;
    *map = ops_of(*map)->assoc(*map, key, value);
    return true;
}

Value map_conj(Value map, Value item)
{
    if (has_trait(item, TRAIT_MAP_ENTRY)) {
        assoc_entry(entry_key(item), entry_value(item), &map);
    } else if (has_trait(item, TRAIT_VECTOR)) {
        if (coll_count(item) != 2)
            THROW(IllegalArgumentException, "Vector arg to map conj must be a pair");
        assoc_entry(coll_nth(item, 0, NONE), coll_nth(item, 1, NONE), &map);
    } else {
        coll_each_entry(item, assoc_entry, &map);
    }
    return map;
}

typedef struct MapComparison {
    Value map, other;
    bool (*same)(Value a, Value b);
} MapComparison;

static bool other_has_entry(Value key, Value value, void *data)
{
    const MapComparison *comparison = data;
    Value found = coll_get(comparison->other, key, NONE);
    return found != NONE && comparison->same(value, found);
}

/* A sorted collection cannot even look for a key of another kind, and so does not hold it. */
static bool holds_all(Value searched, Value (*search)(void *data), void *data)
{
    if (!has_trait(searched, TRAIT_SORTED))
        return is_truthy(search(data));
    Value outcome;
    if (try_call(CATCH_HANDLE, search, data, &outcome))
        return is_truthy(outcome);
    if (!is_instance(outcome, CLS(ClassCastException)))
        throw_value(outcome);
    return false;
}

static Value search_entries(void *comparison)
{
    Value map = ((const MapComparison *)comparison)->map;
    return boolean(coll_each_entry(map, other_has_entry, comparison));
}

static bool maps_match(Value map, Value other, bool (*same)(Value a, Value b))
{
    return has_trait(other, TRAIT_JAVA_MAP) && coll_count(map) == coll_count(other) &&
           holds_all(other, search_entries, &(MapComparison){map, other, same});
}

bool map_equiv(Value map, Value other)
{
    /* A record is a map that equals only its own kind. */
    if (class_of(map) != class_of(other) && has_trait(other, TRAIT_MAP) &&
        !is_instance(other, CLS(MapEquivalence)))
        return false;
    return maps_match(map, other, equiv);
}

bool map_equals(Value map, Value other)
{
    return maps_match(map, other, java_equals);
}

/* Sets */

Value set_invoke(Value *args, int argc)
{
    if (unlikely(argc != 1))
        throw_arity(args[-1], argc);
    return ops_of(args[-1])->lookup(args[-1], args[0], NIL);
}

static bool is_member(Value item, void *set)
{
    return coll_contains((Value)set, item);
}

static Value search_members(void *data)
{
    const Value *sets = data;
    return boolean(seq_each(sets[1], is_member, (void *)sets[0]));
}

bool set_equiv(Value set, Value other)
{
    return has_trait(other, TRAIT_JAVA_SET) && coll_count(set) == coll_count(other) &&
           holds_all(set, search_members, (Value[]){set, other});
}

/* Seqs of keys and of values */

static Value part_seq_new(Class *cls, Value entries, Value map)
{
    if (entries == NIL)
        return NIL;
    PartSeq *seq = NEW_OBJECT(PartSeq, cls);
    seq->entries = entries;
    seq->map = map;
    return (Value)seq;
}

Value key_seq_new(Value entries)
{
    return part_seq_new(CLS(APersistentMap_KeySeq), entries, NIL);
}

static Value parts_of(Class *cls, Value map)
{
    bool is_built_in = has_trait(map, TRAIT_MAP) && !has_defined_class(map);
    return part_seq_new(cls, seq_of(map), is_built_in ? map : NIL);
}

Value map_keys(Value map)
{
    return parts_of(CLS(APersistentMap_KeySeq), map);
}

Value map_values(Value map)
{
    return parts_of(CLS(APersistentMap_ValSeq), map);
}

static Value part_seq_next(Value seq)
{
    return part_seq_new(class_of(seq), seq_next(AS(PartSeq, seq)->entries), NIL);
}

static Value first_key(Value seq)
{
    return entry_key(seq_first(AS(PartSeq, seq)->entries));
}

static Value first_value(Value seq)
{
    return entry_value(seq_first(AS(PartSeq, seq)->entries));
}

/* It leaves the value alone, which a program's own entry may compute when asked. */
static bool visit_entry_key(Value entry, void *visitor)
{
    return visit_key(entry_key(entry), NIL, visitor);
}

static bool part_seq_each(Value seq, Visit visit, void *data)
{
    const PartSeq *self = AS(PartSeq, seq);
    bool wants_keys = has_class(seq, CLS(APersistentMap_KeySeq));
    if (wants_keys && self->map == NIL)
        return seq_each(self->entries, visit_entry_key, &(Visitor){visit, data});
    return coll_each_entry(self->map != NIL ? self->map : self->entries,
                           wants_keys ? visit_key : visit_value, &(Visitor){visit, data});
}

#define PART_SEQ_OPS SEQ_OPS, .next = part_seq_next, .each = part_seq_each

CLASS(APersistentMap_KeySeq, "clojure.lang.APersistentMap$KeySeq", "clojure.lang.ASeq",
      PART_SEQ_OPS, .first = first_key);
CLASS(APersistentMap_ValSeq, "clojure.lang.APersistentMap$ValSeq", "clojure.lang.ASeq",
      PART_SEQ_OPS, .first = first_value);

typedef struct Reduction {
    Value fn, result;
} Reduction;

static bool reduce_entry(Value key, Value value, void *data)
{
    Reduction *reduction = data;
    Value result = call3(reduction->fn, reduction->result, key, value);
    reduction->result = is_reduced(result) ? AS(Reduced, result)->value : result;
    return !is_reduced(result);
}

Value coll_reduce_kv(Value coll, Value fn, Value initial)
{
    Reduction reduction = {fn, initial};
    if (ops_of(coll)->each_entry != NULL)
        ops_of(coll)->each_entry(coll, reduce_entry, &reduction);
    else
        coll_each_entry(coll, reduce_entry, &reduction);
    return reduction.result;
}
