/* Records: the map behaviour that all record types share.
 *
 * After its fields a record has one more word, which points to its Extras. Most records have none,
 * so they stay small and an update is one allocation. */
#include "vm/object/defined.h"

#include "vm/collections/collection.h"
#include "vm/collections/equality.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/object/member.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

#define NOT_A_FIELD (-1)

/* Immutable. */
typedef struct Extras {
    Value meta;
    Value extension; /* a map of the entries that are not fields, or nil if there are none */
    int32_t hash;    /* 0 before it is needed */
} Extras;

INTERFACE(IRecord, "clojure.lang.IRecord", "");
INTERFACE(IKeywordLookup, "clojure.lang.IKeywordLookup", "");

static int field_count(Value record)
{
    return type_of_instance(record)->type.field_count;
}

static Value *fields_of(Value record)
{
    return AS(Instance, record)->fields;
}

static const Extras *extras_of(Value record)
{
    static const Extras none;
    Value extras = __atomic_load_n(&fields_of(record)[field_count(record)], __ATOMIC_ACQUIRE);
    return extras == NIL ? &none : AS(Extras, extras);
}

static void set_extras(Value record, Extras extras)
{
    if (extras.meta == NIL && extras.extension == NIL && extras.hash == 0)
        return;
    Extras *stored = NEW(Extras);
    *stored = extras;
    __atomic_store_n(&fields_of(record)[field_count(record)], (Value)stored, __ATOMIC_RELEASE);
}

static Value record_alloc(DefinedType *type)
{
    return (Value)object_alloc(&type->type.base,
                               ((size_t)type->type.field_count + 2) * sizeof(Value));
}

static Value record_copy(Value record, Value meta, Value extension)
{
    Value copy = record_alloc(type_of_instance(record));
    for (int i = 0, count = field_count(record); i < count; i++)
        fields_of(copy)[i] = fields_of(record)[i];
    set_extras(copy, (Extras){.meta = meta, .extension = extension});
    return copy;
}

static int field_index(Value record, Value key)
{
    const Type *type = &type_of_instance(record)->type;
    for (int i = 0; i < type->field_count; i++)
        if (type->field_keys[i] == key)
            return i;
    return NOT_A_FIELD;
}

static Value nil_if_empty(Value map)
{
    return coll_count(map) == 0 ? NIL : map;
}

/* Reading */

static int64_t record_count(Value record)
{
    return field_count(record) + coll_count(extras_of(record)->extension);
}

static Value record_lookup(Value record, Value key, Value missing)
{
    int index = field_index(record, key);
    if (index != NOT_A_FIELD)
        return fields_of(record)[index];
    return coll_get(extras_of(record)->extension, key, missing);
}

static bool record_contains(Value record, Value key)
{
    return record_lookup(record, key, NONE) != NONE;
}

static Value record_entry_at(Value record, Value key)
{
    Value value = record_lookup(record, key, NONE);
    return value == NONE ? NIL : map_entry_new(key, value);
}

static bool record_each_entry(Value record, VisitEntry visit, void *data)
{
    const Type *type = &type_of_instance(record)->type;
    for (int i = 0; i < type->field_count; i++)
        if (!visit(type->field_keys[i], fields_of(record)[i], data))
            return false;
    return coll_each_entry(extras_of(record)->extension, visit, data);
}

static Value record_seq(Value record)
{
    const Type *type = &type_of_instance(record)->type;
    Value seq = seq_of(extras_of(record)->extension);
    for (int i = type->field_count - 1; i >= 0; i--)
        seq = seq_cons(map_entry_new(type->field_keys[i], fields_of(record)[i]), seq);
    return seq;
}

static Value record_meta(Value record)
{
    return extras_of(record)->meta;
}

/* Updating */

static Value record_with_meta(Value record, Value meta)
{
    return record_copy(record, meta, extras_of(record)->extension);
}

static Value record_assoc(Value record, Value key, Value value)
{
    const Extras *extras = extras_of(record);
    int index = field_index(record, key);
    if (index == NOT_A_FIELD)
        return record_copy(record, extras->meta, coll_assoc(extras->extension, key, value));
    const DefinedType *type = type_of_instance(record);
    if (type->coercions != NULL)
        value = coerce_field(type, index, value);
    Value copy = record_copy(record, extras->meta, extras->extension);
    fields_of(copy)[index] = value;
    return copy;
}

static bool add_to_map(Value key, Value value, void *data)
{
    Value *map = data;
    *map = coll_assoc(*map, key, value);
    return true;
}

/* Without one of its fields, a record is a plain map. */
static Value record_dissoc(Value record, Value key)
{
    const Extras *extras = extras_of(record);
    if (field_index(record, key) == NOT_A_FIELD)
        return record_copy(record, extras->meta, nil_if_empty(coll_dissoc(extras->extension, key)));
    Value map = map_empty();
    record_each_entry(record, add_to_map, &map);
    return with_meta(coll_dissoc(map, key), extras->meta);
}

static bool add_entry(Value entry, void *data)
{
    if (!has_trait(entry, TRAIT_MAP_ENTRY))
        throw_cast(entry, "java.util.Map$Entry");
    return add_to_map(coll_nth(entry, 0, NONE), coll_nth(entry, 1, NONE), data);
}

static Value record_conj(Value record, Value item)
{
    if (has_trait(item, TRAIT_VECTOR) || has_trait(item, TRAIT_MAP_ENTRY))
        return record_assoc(record, coll_nth(item, 0, NONE), coll_nth(item, 1, NONE));
    seq_each(item, add_entry, &record);
    return record;
}

static Value record_empty(Value record)
{
    THROW(UnsupportedOperationException, "Can't create empty: %C", record);
}

/* Equality */

static bool record_equiv(Value record, Value other)
{
    if (class_of(other) != class_of(record))
        return false;
    check_c_stack();
    for (int i = 0; i < field_count(record); i++)
        if (!equiv(fields_of(record)[i], fields_of(other)[i]))
            return false;
    return equiv(extras_of(record)->extension, extras_of(other)->extension);
}

static int32_t record_hash(Value record)
{
    Extras extras = *extras_of(record);
    if (extras.hash == 0) {
        check_c_stack();
        extras.hash = type_of_instance(record)->name_hash ^ hash_unordered(record);
        set_extras(record, extras);
    }
    return extras.hash;
}

static bool is_entry_of(Value key, Value value, void *map)
{
    Value found = coll_get((Value)map, key, NONE);
    return found != NONE && java_equals(value, found);
}

static bool record_equals(Value record, Value other)
{
    check_c_stack();
    return has_trait(other, TRAIT_JAVA_MAP) && coll_count(other) == record_count(record) &&
           record_each_entry(record, is_entry_of, (void *)other);
}

static bool add_hash_code(Value key, Value value, void *sum)
{
    *(int32_t *)sum += java_hash_code(key) ^ java_hash_code(value);
    return true;
}

static int32_t record_hash_code(Value record)
{
    check_c_stack();
    int32_t sum = 0;
    record_each_entry(record, add_hash_code, &sum);
    return sum;
}

static const Ops record_ops = {
    .seq = record_seq,
    .each_entry = record_each_entry,
    .count = record_count,
    .lookup = record_lookup,
    .contains = record_contains,
    .entry_at = record_entry_at,
    .conj = record_conj,
    .assoc = record_assoc,
    .dissoc = record_dissoc,
    .empty = record_empty,
    .equiv = record_equiv,
    .hash = record_hash,
    .equals = record_equals,
    .hash_code = record_hash_code,
    .meta = record_meta,
    .with_meta = record_with_meta,
};

/* Construction. Each of these captures the type. */

static Value expect_map_or_nil(Value v)
{
    return v == NIL ? NIL : (Value)expect(v, CLS(IPersistentMap));
}

/* The fields may be followed by the metadata and the extension, and those by two unused hashes. */
NATIVE(construct_record, "framelet.rt/construct-record", 0, VARIADIC)
{
    DefinedType *type = AS(DefinedType, native_captures(args)[0]);
    int count = type->type.field_count;
    Value record = record_alloc(type);
    if (unlikely(argc != count)) {
        if (argc != count + 2 && argc != count + 4)
            THROW(IllegalArgumentException, "No matching ctor found for class %C", record);
        set_extras(record, (Extras){.meta = expect_map_or_nil(args[count]),
                                    .extension = nil_if_empty(expect_map_or_nil(args[count + 1]))});
    }
    for (int i = 0; i < count; i++)
        fields_of(record)[i] =
            likely(type->coercions == NULL) ? args[i] : coerce_field(type, i, args[i]);
    return record;
}

bool is_record_constructor(const Builtin *native)
{
    return native == &construct_record;
}

NATIVE(create_record, "framelet.rt/create-record", 1, 1)
{
    DefinedType *type = AS(DefinedType, native_captures(args)[0]);
    Value map = args[0];
    if (!is_instance(map, CLS(MapEquivalence)) || !has_trait(map, TRAIT_MAP)) {
        map = map_empty();
        FOR_SEQ (cell, args[0])
            map = coll_conj(map, seq_first(cell));
    }
    Value record = record_alloc(type);
    for (int i = 0; i < type->type.field_count; i++) {
        Value key = type->type.field_keys[i];
        fields_of(record)[i] = coerce_field(type, i, coll_get(map, key, NIL));
        map = coll_dissoc(map, key);
    }
    set_extras(record, (Extras){.extension = nil_if_empty(map)});
    return record;
}

NATIVE(read_meta_field, "framelet.rt/record-meta", 1, 1)
{
    return record_meta((Value)expect(args[0], AS(Class, native_captures(args)[0])));
}

NATIVE(read_extension_field, "framelet.rt/record-extension", 1, 1)
{
    return extras_of((Value)expect(args[0], AS(Class, native_captures(args)[0])))->extension;
}

void record_type_init(DefinedType *type)
{
    type->inherited_ops = &record_ops;
    type_define_native(type, MEMBER_CONSTRUCTOR, "new", &construct_record);
    type_define_native(type, MEMBER_STATIC, "create", &create_record);
    type_define_native(type, MEMBER_FIELD, "__meta", &read_meta_field);
    type_define_native(type, MEMBER_FIELD, "__extmap", &read_extension_field);
}

BUILTIN(core_is_record, "record?", 1, 1, "([x])", "Tells whether x is a record.")
{
    return boolean(has_trait(args[0], TRAIT_RECORD));
}
