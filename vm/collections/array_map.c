/* Array maps, persistent and transient: keys and values side by side in one allocation, in the
 * order they came. Adding a key to one that is full gives a hash map. */
#include "vm/collections/internal.h"
#include "vm/seqs/chunk.h"

/* The index of key among size keys and values, or -1. */
static inline int index_of_key(const Value *pairs, int size, Value key)
{
    if (likely(is_keyword(key))) {
        for (int i = 0; i < size; i += 2) {
            if (pairs[i] == key)
                return i;
        }
        return -1;
    }
    for (int i = 0; i < size; i += 2) {
        if (keys_match(key, pairs[i]))
            return i;
    }
    return -1;
}

static inline int size_of(const ArrayMap *map)
{
    return 2 * map->count;
}

/* A map of size keys and values, of which the first `copied` are taken from pairs. */
static inline ArrayMap *array_map_alloc(int size, const Value *pairs, int copied, Value meta)
{
    ArrayMap *map = object_alloc(CLS(ArrayMap), sizeof(ArrayMap) + (size_t)size * sizeof(Value));
    map->count = size / 2;
    map->meta = meta;
    for (int i = 0; i < copied; i += 2)
        copy_values(map->pairs + i, pairs + i, 2);
    return map;
}

Value map_empty(void)
{
    extern Class class_ArrayMap;
    static ArrayMap empty = {.header = {&class_ArrayMap}};
    return (Value)&empty;
}

Value array_map_new(const Value *pairs, size_t count, Value meta)
{
    if (count == 0 && meta == NIL)
        return map_empty();
    return (Value)array_map_alloc((int)count, pairs, (int)count, meta);
}

/* Puts an entry among *size keys and values. Returns false if that would take more than limit. */
static inline bool pairs_put(Value *pairs, int *size, int limit, Value key, Value value)
{
    int index = index_of_key(pairs, *size, key);
    if (index < 0) {
        index = *size;
        if (index >= limit)
            return false;
        *size = index + 2;
        pairs[index] = key;
    }
    pairs[index + 1] = value;
    return true;
}

Value array_map_from_pairs(const Value *pairs, size_t count)
{
    if (count == 0)
        return map_empty();
    ArrayMap *map = array_map_alloc((int)count, NULL, 0, NIL);
    int size = 0;
    for (size_t i = 0; i < count; i += 2)
        pairs_put(map->pairs, &size, (int)count, pairs[i], pairs[i + 1]);
    map->count = size / 2;
    return (Value)map;
}

Value map_new_distinct(const Value *pairs, size_t count)
{
    if (count > 2 * ARRAY_MAP_LIMIT)
        return hash_map_from_pairs(pairs, count);
    return array_map_new(pairs, count, NIL);
}

Value map_new(const Value *pairs, size_t count)
{
    check_pairs(pairs, count);
    Value map = count > 2 * ARRAY_MAP_LIMIT ? hash_map_from_pairs(pairs, count)
                                            : array_map_from_pairs(pairs, count);
    if (2 * (size_t)collection_count(map) != count)
        throw_duplicate_key(pairs, count, 2);
    return map;
}

Value array_map_lookup(Value map, Value key, Value missing)
{
    const ArrayMap *self = AS(ArrayMap, map);
    int index = index_of_key(self->pairs, size_of(self), key);
    return index < 0 ? missing : self->pairs[index + 1];
}

static Value array_map_entry_at(Value map, Value key)
{
    const ArrayMap *self = AS(ArrayMap, map);
    int index = index_of_key(self->pairs, size_of(self), key);
    return index < 0 ? NIL : map_entry_new(self->pairs[index], self->pairs[index + 1]);
}

static Value outgrow(const ArrayMap *self, Value key, Value value)
{
    Value table = hash_map_from_pairs(self->pairs, (size_t)size_of(self));
    AS(Collection, table)->meta = self->meta;
    return coll_assoc(table, key, value);
}

Value array_map_assoc(Value map, Value key, Value value)
{
    const ArrayMap *self = AS(ArrayMap, map);
    int size = size_of(self);
    int index = index_of_key(self->pairs, size, key);
    if (index >= 0) {
        if (self->pairs[index + 1] == value)
            return map;
        ArrayMap *copy = array_map_alloc(size, self->pairs, size, self->meta);
        copy->pairs[index + 1] = value;
        return (Value)copy;
    }
    if (self->count >= ARRAY_MAP_LIMIT)
        return outgrow(self, key, value);
    ArrayMap *larger = array_map_alloc(size + 2, self->pairs, size, self->meta);
    larger->pairs[size] = key;
    larger->pairs[size + 1] = value;
    return (Value)larger;
}

Value array_map_assoc_pairs(Value map, const Value *pairs, size_t count)
{
    const ArrayMap *self = AS(ArrayMap, map);
    size_t done = 0;
    if (count > 2 && self->count <= ARRAY_MAP_LIMIT) {
        Value merged[2 * ARRAY_MAP_LIMIT];
        int size = size_of(self);
        copy_values(merged, self->pairs, (size_t)size);
        while (done < count &&
               pairs_put(merged, &size, COUNT_OF(merged), pairs[done], pairs[done + 1]))
            done += 2;
        if (size != size_of(self) || memcmp(merged, self->pairs, (size_t)size * sizeof(Value)) != 0)
            map = array_map_new(merged, (size_t)size, self->meta);
    }
    for (; done < count; done += 2)
        map = coll_assoc(map, pairs[done], pairs[done + 1]);
    return map;
}

static Value array_map_conj(Value map, Value item)
{
    if (!has_class(item, CLS(ArrayMap)))
        return map_conj(map, item);
    const ArrayMap *other = AS(ArrayMap, item);
    return array_map_assoc_pairs(map, other->pairs, (size_t)size_of(other));
}

static Value array_map_dissoc(Value map, Value key)
{
    const ArrayMap *self = AS(ArrayMap, map);
    int size = size_of(self);
    int index = index_of_key(self->pairs, size, key);
    if (index < 0)
        return map;
    ArrayMap *smaller = array_map_alloc(size - 2, self->pairs, index, self->meta);
    copy_values(smaller->pairs + index, self->pairs + index + 2, (size_t)(size - index - 2));
    return (Value)smaller;
}

static bool array_map_each_entry(Value map, VisitEntry visit, void *data)
{
    const ArrayMap *self = AS(ArrayMap, map);
    for (int i = 0; i < size_of(self); i += 2) {
        if (!visit(self->pairs[i], self->pairs[i + 1], data))
            return false;
    }
    return true;
}

static Value array_map_with_meta(Value map, Value meta)
{
    const ArrayMap *self = AS(ArrayMap, map);
    return meta == self->meta ? map : array_map_new(self->pairs, (size_t)size_of(self), meta);
}

static Value array_map_emptied(Value map)
{
    return array_map_new(NULL, 0, collection_meta(map));
}

/* Seqs */

typedef struct ArrayMapSeq {
    Seq seq;
    const ArrayMap *map;
    int64_t position; /* counted in entries */
} ArrayMapSeq;

static Value array_map_drop(Value map, int64_t position)
{
    if (position >= AS(ArrayMap, map)->count)
        return NIL;
    ArrayMapSeq *seq = NEW_OBJECT(ArrayMapSeq, CLS(PersistentArrayMap_Seq));
    seq->map = AS(ArrayMap, map);
    seq->position = position > 0 ? position : 0;
    return (Value)seq;
}

static Value array_map_seq(Value map)
{
    return array_map_drop(map, 0);
}

static Value entries_first(Value seq)
{
    const ArrayMapSeq *self = AS(ArrayMapSeq, seq);
    const Value *pair = &self->map->pairs[2 * self->position];
    return map_entry_new(pair[0], pair[1]);
}

static int64_t entries_count(Value seq)
{
    return AS(ArrayMapSeq, seq)->map->count - AS(ArrayMapSeq, seq)->position;
}

static Value entries_drop(Value seq, int64_t count)
{
    const ArrayMapSeq *self = AS(ArrayMapSeq, seq);
    if (count <= 0)
        return seq;
    return count >= entries_count(seq) ? NIL
                                       : array_map_drop((Value)self->map, self->position + count);
}

static Value entries_next(Value seq)
{
    return entries_drop(seq, 1);
}

/* Transients and builders */

typedef struct TransientArrayMap {
    Object header;
    int size, limit; /* of pairs */
    bool has_ended;
    Value pairs[];
} TransientArrayMap;

static TransientArrayMap *open_transient(Value transient)
{
    if (unlikely(AS(TransientArrayMap, transient)->has_ended))
        throw_transient_ended();
    return AS(TransientArrayMap, transient);
}

static Value array_map_transient(Value map)
{
    const ArrayMap *self = AS(ArrayMap, map);
    int limit = self->count > ARRAY_MAP_LIMIT ? size_of(self) : 2 * ARRAY_MAP_LIMIT;
    TransientArrayMap *result =
        object_alloc(CLS(PersistentArrayMap_TransientArrayMap),
                     sizeof(TransientArrayMap) + (size_t)limit * sizeof(Value));
    result->size = size_of(self);
    result->limit = limit;
    copy_values(result->pairs, self->pairs, (size_t)result->size);
    return (Value)result;
}

static Value transient_persistent(Value transient)
{
    TransientArrayMap *self = open_transient(transient);
    self->has_ended = true;
    return array_map_new(self->pairs, (size_t)self->size, NIL);
}

static int64_t transient_count(Value transient)
{
    return open_transient(transient)->size / 2;
}

static Value transient_lookup(Value transient, Value key, Value missing)
{
    const TransientArrayMap *self = open_transient(transient);
    int index = index_of_key(self->pairs, self->size, key);
    return index < 0 ? missing : self->pairs[index + 1];
}

static Value transient_assoc(Value transient, Value key, Value value)
{
    TransientArrayMap *self = open_transient(transient);
    if (pairs_put(self->pairs, &self->size, self->limit, key, value))
        return transient;
    Value table = transient_hash_map_from_pairs(self->pairs, (size_t)self->size);
    return ops_of(table)->assoc(table, key, value);
}

/* The last entry takes the place of the one removed, which is the JVM's order. */
static Value transient_dissoc(Value transient, Value key)
{
    TransientArrayMap *self = open_transient(transient);
    int size = self->size;
    int index = index_of_key(self->pairs, size, key);
    if (index >= 0) {
        self->pairs[index] = self->pairs[size - 2];
        self->pairs[index + 1] = self->pairs[size - 1];
        self->size = size - 2;
    }
    return transient;
}

void map_builder_put(MapBuilder *builder, Value key, Value value)
{
    if (builder->table == NIL) {
        if (pairs_put(builder->pairs, &builder->size, COUNT_OF(builder->pairs), key, value))
            return;
        builder->table = transient_hash_map_from_pairs(builder->pairs, (size_t)builder->size);
    }
    ops_of(builder->table)->assoc(builder->table, key, value);
}

Value map_builder_finish(MapBuilder *builder, Value meta)
{
    if (builder->table == NIL)
        return array_map_new(builder->pairs, (size_t)builder->size, meta);
    Value map = ops_of(builder->table)->persistent(builder->table);
    AS(Collection, map)->meta = meta;
    return map;
}

CLASS(ArrayMap, "clojure.lang.PersistentArrayMap",
      "clojure.lang.APersistentMap clojure.lang.IObj clojure.lang.IEditableCollection "
      "clojure.lang.IMapIterable clojure.lang.IKVReduce clojure.lang.IDrop",
      MAP_OPS, .seq = array_map_seq, .drop = array_map_drop, .each_entry = array_map_each_entry,
      .lookup = array_map_lookup, .entry_at = array_map_entry_at, .conj = array_map_conj,
      .assoc = array_map_assoc, .dissoc = array_map_dissoc, .empty = array_map_emptied,
      .transient = array_map_transient, .with_meta = array_map_with_meta);

CLASS(PersistentArrayMap_Seq, "clojure.lang.PersistentArrayMap$Seq",
      "clojure.lang.ASeq clojure.lang.Counted clojure.lang.IReduce clojure.lang.IDrop", SEQ_OPS,
      .first = entries_first, .next = entries_next, .count = entries_count, .drop = entries_drop);

CLASS(PersistentArrayMap_TransientArrayMap, "clojure.lang.PersistentArrayMap$TransientArrayMap",
      "clojure.lang.ATransientMap", TRANSIENT_MAP_OPS, .count = transient_count,
      .lookup = transient_lookup, .assoc = transient_assoc, .dissoc = transient_dissoc,
      .persistent = transient_persistent);
