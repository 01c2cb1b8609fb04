/* The static members that libraries call on clojure.lang's collection classes, and on
 * clojure.lang.RT. */
#include "host/io/families.h"
#include "host/util/util.h"
#include "vm/collections/array.h"
#include "vm/collections/sorted.h"
#include "vm/exec/call.h"
#include "vm/object/upcalls.h"

/* Makes a collection from the items of an array or any other seqable. */
static Value make_from(Value (*make)(const Value *items, size_t count), Value coll)
{
    Value array = array_from(coll);
    return make(ARRAY_DATA(Value, array), (size_t)AS(Array, array)->length);
}

static Value array_map_as_if_by_assoc(const Value *pairs, size_t count)
{
    check_pairs(pairs, count);
    return array_map_from_pairs(pairs, count);
}

static Value array_map_checked(const Value *pairs, size_t count)
{
    map_new(pairs, count);
    return array_map_from_pairs(pairs, count);
}

static Value hash_map_as_if_by_assoc(const Value *pairs, size_t count)
{
    check_pairs(pairs, count);
    return hash_map_from_pairs(pairs, count);
}

static Value hash_map_checked(const Value *pairs, size_t count)
{
    map_new(pairs, count);
    return hash_map_from_pairs(pairs, count);
}

static Value hash_map_empty(void)
{
    return ONCE(hash_map_from_pairs(NULL, 0));
}

STATIC_FIELD(Vector, EMPTY)
{
    return vector_empty();
}

STATIC_FIELD(ArrayMap, EMPTY)
{
    return map_empty();
}

STATIC_FIELD(PersistentHashMap, EMPTY)
{
    return hash_map_empty();
}

STATIC_FIELD(PersistentHashSet, EMPTY)
{
    return set_empty();
}

STATIC_METHOD(Vector, create, 1, 1)
{
    return vector_from(args[0]);
}

STATIC_METHOD(Vector, adopt, 1, 1)
{
    return vector_from(args[0]);
}

STATIC_METHOD(MapEntry, create, 2, 2)
{
    return map_entry_new(args[0], args[1]);
}

STATIC_METHOD(ArrayMap, create, 1, 1)
{
    return map_conj(map_empty(), args[0]);
}

STATIC_METHOD(ArrayMap, createAsIfByAssoc, 1, 1)
{
    return make_from(array_map_as_if_by_assoc, args[0]);
}

STATIC_METHOD(ArrayMap, createWithCheck, 1, 1)
{
    return make_from(array_map_checked, args[0]);
}

STATIC_METHOD(PersistentHashMap, createWithCheck, 1, 1)
{
    return make_from(hash_map_checked, args[0]);
}

STATIC_METHOD(PersistentHashSet, create, 1, 1)
{
    return make_from(hash_set_from_items, args[0]);
}

STATIC_METHOD(PersistentHashSet, createWithCheck, 1, 1)
{
    return make_from(set_new, args[0]);
}

STATIC_METHOD(APersistentMap, mapHash, 1, 1)
{
    return fixnum(map_hash_code(args[0]));
}

STATIC_METHOD(APersistentMap, mapHasheq, 1, 1)
{
    return fixnum(map_hash(args[0]));
}

STATIC_METHOD(APersistentMap, mapEquals, 2, 2)
{
    return boolean(map_equals(args[0], args[1]));
}

STATIC_METHOD(APersistentSet, setEquals, 2, 2)
{
    return boolean(set_equiv(args[0], args[1]));
}

STATIC_METHOD(PersistentHashMap, create, 1, 1)
{
    if (has_trait(args[0], TRAIT_JAVA_MAP))
        return map_conj(hash_map_empty(), args[0]);
    return make_from(hash_map_as_if_by_assoc, args[0]);
}

CONSTRUCTOR(MapEntry, 2, 2)
{
    return map_entry_new(args[0], args[1]);
}

CONSTRUCTOR(ArrayMap, 1, 1)
{
    return make_from(array_map_as_if_by_assoc, args[0]);
}

CLASS(LazilyPersistentVector, "clojure.lang.LazilyPersistentVector", "");

STATIC_METHOD(LazilyPersistentVector, create, 1, 1)
{
    return vector_from(args[0]);
}

STATIC_METHOD(LazilyPersistentVector, createOwning, 1, 1)
{
    return vector_from(args[0]);
}

CLASS(RT, "clojure.lang.RT", "");

/* A method that does what the core builtin named does. */
#define RT_AS_CORE(name, min, max, builtin) \
    STATIC_RETURNING(RT, name, min, max, tail_call(args, UPCALL_BUILTIN(builtin), argc))

RT_AS_CORE(count, 1, 1, core_count)
RT_AS_CORE(nth, 2, 3, core_nth)
RT_AS_CORE(get, 2, 3, core_get)
RT_AS_CORE(subvec, 3, 3, core_subvec)

STATIC_FIELD(RT, DEFAULT_COMPARATOR)
{
    return default_comparator();
}

STATIC_FIELD(RT, EMPTY_ARRAY)
{
    return ONCE(array_new(ELEMENT_OBJECT, 0));
}

STATIC_FIELD(RT, T)
{
    return TRUE_VALUE;
}

STATIC_FIELD(RT, F)
{
    return FALSE_VALUE;
}

STATIC_METHOD(RT, nextID, 0, 0)
{
    return fixnum(next_unique_id());
}

STATIC_METHOD(RT, map, 1, 1)
{
    return make_from(map_new, args[0]);
}

STATIC_METHOD(RT, mapUniqueKeys, 1, 1)
{
    return make_from(map_new, args[0]);
}

STATIC_METHOD(RT, set, 1, 1)
{
    return make_from(set_new, args[0]);
}

STATIC_METHOD(RT, vector, 1, 1)
{
    return vector_from(args[0]);
}

STATIC_METHOD(RT, list, 0, 5)
{
    return argc == 0 ? NIL : list_new(args, (size_t)argc);
}

STATIC_METHOD(RT, seq, 1, 1)
{
    return seq_of(args[0]);
}

STATIC_METHOD(RT, first, 1, 1)
{
    return seq_first(args[0]);
}

STATIC_METHOD(RT, second, 1, 1)
{
    return seq_first(seq_next(args[0]));
}

STATIC_METHOD(RT, next, 1, 1)
{
    return seq_next(args[0]);
}

STATIC_METHOD(RT, more, 1, 1)
{
    return seq_rest(args[0]);
}

STATIC_METHOD(RT, cons, 2, 2)
{
    return seq_cons(args[0], args[1]);
}

STATIC_METHOD(RT, conj, 2, 2)
{
    return coll_conj(args[0], args[1]);
}

STATIC_METHOD(RT, assoc, 3, 3)
{
    return coll_assoc(args[0], args[1], args[2]);
}

STATIC_METHOD(RT, dissoc, 2, 2)
{
    return coll_dissoc(args[0], args[1]);
}

STATIC_METHOD(RT, contains, 2, 2)
{
    return boolean(coll_contains(args[0], args[1]));
}

STATIC_METHOD(RT, find, 2, 2)
{
    return coll_find(args[0], args[1]);
}

STATIC_METHOD(RT, peek, 1, 1)
{
    return coll_peek(args[0]);
}

STATIC_METHOD(RT, pop, 1, 1)
{
    return coll_pop(args[0]);
}

STATIC_METHOD(RT, keys, 1, 1)
{
    return map_keys(args[0]);
}

STATIC_METHOD(RT, vals, 1, 1)
{
    return map_values(args[0]);
}

STATIC_METHOD(RT, meta, 1, 1)
{
    return meta_of(args[0]);
}

STATIC_METHOD(RT, length, 1, 1)
{
    return fixnum(coll_count(args[0]));
}

STATIC_METHOD(RT, toArray, 1, 1)
{
    return array_from(args[0]);
}

STATIC_METHOD(RT, seqToArray, 1, 1)
{
    return array_from(args[0]);
}

STATIC_METHOD(RT, isReduced, 1, 1)
{
    return boolean(is_reduced(args[0]));
}

STATIC_METHOD(RT, booleanCast, 1, 1)
{
    return boolean(is_truthy(args[0]));
}

STATIC_METHOD(RT, intCast, 1, 1)
{
    return fixnum(is_char(args[0]) ? char_value(args[0]) : as_int(args[0]));
}

STATIC_METHOD(RT, longCast, 1, 1)
{
    return long_new(is_char(args[0]) ? char_value(args[0]) : as_long(args[0]));
}

STATIC_METHOD(RT, doubleCast, 1, 1)
{
    return double_new(as_double(args[0]));
}

STATIC_METHOD(RT, printString, 1, 1)
{
    return pr_str(args[0]);
}

STATIC_METHOD(RT, iter, 1, 1)
{
    if (has_trait(args[0], TRAIT_ITERABLE))
        return CALL_METHOD("iterator", args[0]);
    return seq_iterator(args[0]);
}

STATIC_METHOD(RT, classForName, 1, 3)
{
    Class *cls = class_find(string_to_c(args[0]));
    if (cls == NULL)
        THROW(ClassNotFoundException, "%S", args[0]);
    return (Value)cls;
}
