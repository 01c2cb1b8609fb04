/* Hash maps and sets whose keys have not been hashed yet, as a saved file gives them where hashing
 * would run the program's code. One holds its entries in a vector, and turns into the real thing,
 * in place, when it is first asked about a key. */
#include "vm/collections/layouts.h"

typedef struct Unhashed {
    Table table;
    Value items; /* a vector of a map's entries, or a set's items; nil until it is made of the group
                  */
    const EntryGroup *group;
} Unhashed;

CLASS(EntryGroup, "framelet.lang.EntryGroup", "");

static void add_entries(VectorBuilder *entries, bool is_map, const Value *parts, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (has_class(parts[i], CLS(EntryGroup))) {
            const ValueList *inner = &AS(EntryGroup, parts[i])->parts;
            add_entries(entries, is_map, inner->items, (size_t)inner->count);
        } else {
            vector_builder_add(is_map ? map_entry_new(parts[i], parts[i + 1]) : parts[i], entries);
            i += is_map;
        }
    }
}

static Value items_of(Value self)
{
    Unhashed *unhashed = AS(Unhashed, self);
    if (unhashed->items == NIL) {
        VectorBuilder entries = {0};
        const EntryGroup *group = unhashed->group;
        add_entries(&entries, group->is_map, group->parts.items, (size_t)group->parts.count);
        __atomic_store_n(&unhashed->items, vector_builder_finish(&entries), __ATOMIC_RELEASE);
    }
    return unhashed->items;
}

static Value hash_now(Value self)
{
    Unhashed *unhashed = AS(Unhashed, self);
    Value table = has_trait(self, TRAIT_MAP) ? hash_map_from_pairs(NULL, 0) : set_empty();
    FOR_SEQ (cell, items_of(self))
        table = coll_conj(table, seq_first(cell));
    unhashed->table.root = AS(Table, table)->root;
    unhashed->table.collection.count = AS(Collection, table)->count;
    __atomic_store_n(&AS(Object, self)->cls, class_of(table), __ATOMIC_RELEASE);
    return self;
}

static Value unhashed_seq(Value self)
{
    return seq_of(items_of(self));
}

static bool unhashed_each(Value self, Visit visit, void *data)
{
    return seq_each(items_of(self), visit, data);
}

static bool unhashed_each_entry(Value self, VisitEntry visit, void *data)
{
    FOR_SEQ (cell, items_of(self))
        if (!visit(entry_key(seq_first(cell)), entry_value(seq_first(cell)), data))
            return false;
    return true;
}

static Value unhashed_lookup(Value self, Value key, Value missing)
{
    /* The runtime itself asks maps for keywords, which equal only themselves. */
    if (!is_keyword(key) || !has_trait(self, TRAIT_MAP))
        return coll_get(hash_now(self), key, missing);
    FOR_SEQ (cell, items_of(self))
        if (entry_key(seq_first(cell)) == key)
            return entry_value(seq_first(cell));
    return missing;
}

static Value unhashed_assoc(Value self, Value key, Value value)
{
    return coll_assoc(hash_now(self), key, value);
}

#define AFTER_HASHING(op)                        \
    static Value unhashed_##op(Value self)       \
    {                                            \
        return ops_of(hash_now(self))->op(self); \
    }
#define AFTER_HASHING_WITH(op)                             \
    static Value unhashed_##op(Value self, Value argument) \
    {                                                      \
        return ops_of(hash_now(self))->op(self, argument); \
    }

AFTER_HASHING(empty)
AFTER_HASHING(transient)
AFTER_HASHING_WITH(conj)
AFTER_HASHING_WITH(disj)
AFTER_HASHING_WITH(dissoc)
AFTER_HASHING_WITH(entry_at)
AFTER_HASHING_WITH(with_meta)

#define UNHASHED_OPS                                                         \
    .seq = unhashed_seq, .lookup = unhashed_lookup, .empty = unhashed_empty, \
    .transient = unhashed_transient, .with_meta = unhashed_with_meta, .conj = unhashed_conj

CLASS(UnhashedMap, "framelet.lang.UnhashedMap", "clojure.lang.PersistentHashMap", MAP_OPS,
      UNHASHED_OPS, .each_entry = unhashed_each_entry, .entry_at = unhashed_entry_at,
      .assoc = unhashed_assoc, .dissoc = unhashed_dissoc);
CLASS(UnhashedSet, "framelet.lang.UnhashedSet", "clojure.lang.PersistentHashSet", SET_OPS,
      UNHASHED_OPS, .each = unhashed_each, .disj = unhashed_disj);

Value unhashed_new(bool is_map, const Value *items, size_t count, Value meta)
{
    VectorBuilder entries = {0};
    for (size_t i = 0; i < count; i += is_map ? 2 : 1)
        vector_builder_add(is_map ? map_entry_new(items[i], items[i + 1]) : items[i], &entries);
    Unhashed *unhashed = NEW_OBJECT(Unhashed, is_map ? CLS(UnhashedMap) : CLS(UnhashedSet));
    unhashed->table.collection.count = entries.count;
    unhashed->table.collection.meta = meta;
    unhashed->items = vector_builder_finish(&entries);
    return (Value)unhashed;
}

Value unhashed_of_group(const EntryGroup *group, Value meta)
{
    Unhashed *unhashed = NEW_OBJECT(Unhashed, group->is_map ? CLS(UnhashedMap) : CLS(UnhashedSet));
    unhashed->table.collection.count = (int32_t)group->count;
    unhashed->table.collection.meta = meta;
    unhashed->group = group;
    return (Value)unhashed;
}
