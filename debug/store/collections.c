/* The kinds of persistent collections. Each starts with its metadata. */
#include "debug/store/versions.h"
#include "vm/collections/layouts.h"
#include "vm/collections/sorted.h"
#include "vm/exec/call.h"
#include "vm/object/builtin.h"
#include "vm/object/member.h"

static const Kind *describe_items(Encoder *encoder, Value coll, const Kind *kind)
{
    add_part(encoder, meta_of(coll));
    if (has_trait(coll, TRAIT_MAP))
        coll_each_entry(coll, add_each_entry, encoder);
    else
        seq_each(coll, add_each_item, encoder);
    return kind;
}

/* Vectors */

KIND(vector, "vector")
{
    Value meta = take_meta(parts);
    const Value *items;
    size_t count = take_rest(parts, &items);
    return with_meta(vector_new(items, count), meta);
}

static const Kind *describe_vector(Encoder *encoder, Value v)
{
    const Kind *kind = describe_vector_version(encoder, v);
    return kind != NULL ? kind : describe_items(encoder, v, &vector_kind);
}

DESCRIBER(Vector, describe_vector);

KIND(map_entry, "map-entry")
{
    Value key = take(parts);
    return map_entry_new(key, take(parts));
}

static const Kind *describe_map_entry(Encoder *encoder, Value v)
{
    add_each_entry(entry_key(v), entry_value(v), encoder);
    return &map_entry_kind;
}

DESCRIBER(MapEntry, describe_map_entry);

KIND(subvector, "subvector")
{
    Value meta = take_meta(parts), base = take_of(parts, CLS(Vector));
    int64_t start = take_long(parts);
    return with_meta(subvector_new(base, start, take_long(parts)), meta);
}

static const Kind *describe_subvector(Encoder *encoder, Value v)
{
    const View *view = AS(View, v);
    if (!is_plain_vector(view->base))
        return describe_items(encoder, v, &vector_kind);
    add_part(encoder, view->collection.meta);
    add_part(encoder, view->base);
    add_part(encoder, fixnum(view->start));
    add_part(encoder, fixnum(view->start + view->collection.count));
    return &subvector_kind;
}

DESCRIBER(APersistentVector_SubVector, describe_subvector);

KIND(primitive_vector, "primitive-vector")
{
    View *view = NEW_OBJECT(View, CLS(Vec));
    view->collection.meta = take_meta(parts);
    view->convert = take(parts);
    view->base = take_of(parts, CLS(Vector));
    view->collection.count = AS(Vector, view->base)->count;
    return (Value)view;
}

static const Kind *describe_primitive_vector(Encoder *encoder, Value v)
{
    add_part(encoder, meta_of(v));
    add_part(encoder, AS(View, v)->convert);
    add_part(encoder, AS(View, v)->base);
    return &primitive_vector_kind;
}

DESCRIBER(Vec, describe_primitive_vector);

KIND(queue, "queue")
{
    Value meta = take_meta(parts);
    Value queue = call0(member_site_new(MEMBER_STATIC_FIELD, CLS(PersistentQueue), "EMPTY"));
    while (parts->left > 0)
        queue = coll_conj(queue, take(parts));
    return with_meta(queue, meta);
}

static const Kind *describe_queue(Encoder *encoder, Value v)
{
    const Kind *kind = describe_queue_halves(encoder, v);
    return kind != NULL ? kind : describe_items(encoder, v, &queue_kind);
}

DESCRIBER(PersistentQueue, describe_queue);

/* Maps and sets */

KIND(array_map, "array-map")
{
    Value meta = take_meta(parts);
    const Value *pairs;
    size_t count = take_pairs(parts, &pairs);
    return array_map_new(pairs, count, meta);
}

static const Kind *describe_array_map(Encoder *encoder, Value v)
{
    return describe_items(encoder, v, &array_map_kind);
}

DESCRIBER(ArrayMap, describe_array_map);

KIND(hash_map, "hash-map")
{
    Value meta = take_meta(parts);
    const Value *pairs;
    size_t count = take_pairs(parts, &pairs);
    return hashed_new(CLS(PersistentHashMap), pairs, count, meta);
}

KIND(hash_set, "hash-set")
{
    Value meta = take_meta(parts);
    const Value *items;
    size_t count = take_rest(parts, &items);
    return hashed_new(CLS(PersistentHashSet), items, count, meta);
}

static const Kind *describe_whole_table(Encoder *encoder, Value v)
{
    return describe_items(encoder, v, has_trait(v, TRAIT_MAP) ? &hash_map_kind : &hash_set_kind);
}

static const Kind *describe_table(Encoder *encoder, Value v)
{
    const Kind *kind = describe_table_version(encoder, v);
    kind = kind != NULL ? kind : describe_grouped_table(encoder, v);
    return kind != NULL ? kind : describe_whole_table(encoder, v);
}

DESCRIBER(PersistentHashMap, describe_table);
DESCRIBER(PersistentHashSet, describe_table);
DESCRIBER(UnhashedMap, describe_whole_table);
DESCRIBER(UnhashedSet, describe_whole_table);

KIND(sorted_map, "sorted-map")
{
    Value empty = sorted_map_empty(take(parts));
    empty = with_meta(empty, take_meta(parts));
    const Value *pairs;
    size_t count = take_pairs(parts, &pairs);
    return sorted_from_ordered(empty, pairs, count);
}

KIND(sorted_set, "sorted-set")
{
    Value empty = sorted_set_empty(take(parts));
    empty = with_meta(empty, take_meta(parts));
    const Value *items;
    size_t count = take_rest(parts, &items);
    return sorted_from_ordered(empty, items, count);
}

static const Kind *describe_sorted(Encoder *encoder, Value v)
{
    const Kind *kind = describe_sorted_tree(encoder, v);
    if (kind != NULL)
        return kind;
    add_part(encoder, sorted_comparator(v));
    return describe_items(encoder, v,
                          has_trait(v, TRAIT_MAP) ? &sorted_map_kind : &sorted_set_kind);
}

DESCRIBER(PersistentTreeMap, describe_sorted);
DESCRIBER(PersistentTreeSet, describe_sorted);

KIND(struct_basis, "struct-basis")
{
    Basis *basis = NEW_OBJECT(Basis, CLS(PersistentStructMap_Def));
    basis->blank = take_of(parts, CLS(ArrayMap));
    return (Value)basis;
}

static const Kind *describe_struct_basis(Encoder *encoder, Value v)
{
    add_part(encoder, AS(Basis, v)->blank);
    return &struct_basis_kind;
}

DESCRIBER(PersistentStructMap_Def, describe_struct_basis);

KIND(struct_map, "struct-map")
{
    StructMap *map = NEW_OBJECT(StructMap, CLS(PersistentStructMap));
    map->collection.meta = take_meta(parts);
    map->basis = AS(Basis, take_of(parts, CLS(PersistentStructMap_Def)));
    map->fixed = take_of(parts, CLS(ArrayMap));
    const Value *pairs;
    size_t count = take_pairs(parts, &pairs);
    map->extra = hashed_new(CLS(PersistentHashMap), pairs, count, NIL);
    map->collection.count = (int32_t)(collection_count(map->fixed) + collection_count(map->extra));
    return (Value)map;
}

static const Kind *describe_struct_map(Encoder *encoder, Value v)
{
    const StructMap *map = AS(StructMap, v);
    add_part(encoder, map->collection.meta);
    add_part(encoder, (Value)map->basis);
    add_part(encoder, map->fixed);
    coll_each_entry(map->extra, add_each_entry, encoder);
    return &struct_map_kind;
}

DESCRIBER(PersistentStructMap, describe_struct_map);
