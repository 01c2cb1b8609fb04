/* Struct maps: maps that always have the keys of their basis, first and in its order. */
#include "vm/collections/internal.h"
#include "vm/collections/layouts.h"
#include "vm/object/builtin.h"

static Value struct_map_new(const Basis *basis, Value fixed, Value extra, Value meta)
{
    StructMap *map = NEW_OBJECT(StructMap, CLS(PersistentStructMap));
    map->collection.count = (int32_t)(collection_count(fixed) + collection_count(extra));
    map->collection.meta = meta;
    map->basis = basis;
    map->fixed = fixed;
    map->extra = extra;
    return (Value)map;
}

static Value struct_map_blank(const Basis *basis, Value meta)
{
    return struct_map_new(basis, basis->blank, hash_map_from_pairs(NULL, 0), meta);
}

static Value part_with_key(Value map, Value key)
{
    const StructMap *self = AS(StructMap, map);
    return coll_contains(self->fixed, key) ? self->fixed : self->extra;
}

static Value struct_map_lookup(Value map, Value key, Value missing)
{
    return coll_get(part_with_key(map, key), key, missing);
}

static Value struct_map_entry_at(Value map, Value key)
{
    return coll_find(part_with_key(map, key), key);
}

static Value struct_map_assoc(Value map, Value key, Value value)
{
    const StructMap *self = AS(StructMap, map);
    Value fixed = self->fixed, extra = self->extra;
    if (coll_contains(fixed, key))
        fixed = coll_assoc(fixed, key, value);
    else
        extra = coll_assoc(extra, key, value);
    return struct_map_new(self->basis, fixed, extra, self->collection.meta);
}

static Value struct_map_dissoc(Value map, Value key)
{
    const StructMap *self = AS(StructMap, map);
    if (coll_contains(self->fixed, key))
        THROW(RuntimeException, "Can't remove struct key");
    return struct_map_new(self->basis, self->fixed, coll_dissoc(self->extra, key),
                          self->collection.meta);
}

static bool struct_map_each_entry(Value map, VisitEntry visit, void *data)
{
    const StructMap *self = AS(StructMap, map);
    return coll_each_entry(self->fixed, visit, data) && coll_each_entry(self->extra, visit, data);
}

static Value struct_map_seq(Value map)
{
    VectorBuilder entries = {0};
    map_each(map, vector_builder_add, &entries);
    return vector_indexed_seq(vector_builder_finish(&entries));
}

static Value struct_map_emptied(Value map)
{
    return struct_map_blank(AS(StructMap, map)->basis, collection_meta(map));
}

static Value struct_map_with_meta(Value map, Value meta)
{
    return collection_with_meta(map, sizeof(StructMap), meta);
}

CLASS(PersistentStructMap_Def, "clojure.lang.PersistentStructMap$Def", "java.io.Serializable");

CLASS(PersistentStructMap, "clojure.lang.PersistentStructMap",
      "clojure.lang.APersistentMap clojure.lang.IObj", MAP_OPS, .seq = struct_map_seq,
      .each_entry = struct_map_each_entry, .lookup = struct_map_lookup,
      .entry_at = struct_map_entry_at, .conj = map_conj, .assoc = struct_map_assoc,
      .dissoc = struct_map_dissoc, .empty = struct_map_emptied, .with_meta = struct_map_with_meta);

static const Basis *as_basis(Value v)
{
    return expect(v, CLS(PersistentStructMap_Def));
}

BUILTIN(core_create_struct, "create-struct", 0, VARIADIC, "([& keys])",
        "Makes a basis for struct and struct-map: the keys that each of its maps has.")
{
    if (argc == 0)
        THROW(IllegalArgumentException, "Must supply keys");
    Value *pairs = NEW_ARRAY(Value, 2 * argc);
    for (size_t i = 0; i < (size_t)argc; i++)
        pairs[2 * i] = args[i];
    Basis *basis = NEW_OBJECT(Basis, CLS(PersistentStructMap_Def));
    basis->blank = array_map_from_pairs(pairs, 2 * (size_t)argc);
    return (Value)basis;
}

BUILTIN(core_struct, "struct", 1, VARIADIC, "([s & vals])",
        "Makes a map on the basis s from values in the order of its keys. The rest get nil.")
{
    const Basis *basis = as_basis(args[0]);
    const ArrayMap *blank = AS(ArrayMap, basis->blank);
    if (argc - 1 > blank->count)
        THROW(IllegalArgumentException, "Too many arguments to struct constructor");
    Value map = struct_map_blank(basis, NIL);
    for (size_t i = 1; i < (size_t)argc; i++)
        map = struct_map_assoc(map, blank->pairs[2 * (i - 1)], args[i]);
    return map;
}

BUILTIN(core_struct_map, "struct-map", 1, VARIADIC, "([s & inits])",
        "Makes a map on the basis s from alternating keys and values. Keys of the basis that are "
        "left out get nil.")
{
    Value map = struct_map_blank(as_basis(args[0]), NIL);
    check_pairs(args + 1, (size_t)argc - 1);
    for (int i = 1; i < argc; i += 2)
        map = struct_map_assoc(map, args[i], args[i + 1]);
    return map;
}

NATIVE(read_struct_key, "clojure.core/accessor:1", 1, 1)
{
    const Value *captures = native_captures(args);
    const StructMap *map = expect(args[0], CLS(PersistentStructMap));
    if ((Value)map->basis != captures[0])
        THROW(RuntimeException, "Accessor/struct mismatch");
    return coll_get(map->fixed, captures[1], NIL);
}

BUILTIN(core_accessor, "accessor", 2, 2, "([s key])",
        "Gives a function that reads this key of the basis s from a map made on s.")
{
    if (!coll_contains(as_basis(args[0])->blank, args[1]))
        THROW(IllegalArgumentException, "Not a key of struct");
    return native_closure_new(&read_struct_key, 2, args);
}
