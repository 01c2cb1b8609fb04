/* The static members that libraries call on clojure.lang's collection classes, and on its helper
 * classes RT, Util and Murmur3. */
#include "vm/array.h"
#include "vm/call.h"
#include "vm/collections/sorted.h"
#include "vm/host/util/util.h"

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

FIELD_GIVING(Vector, EMPTY, vector_empty())
FIELD_GIVING(ArrayMap, EMPTY, map_empty())
FIELD_GIVING(PersistentHashMap, EMPTY, hash_map_empty())
FIELD_GIVING(PersistentHashSet, EMPTY, set_empty())

STATIC_GIVING(Vector, create, 1, 1, vector_from(args[0]))
STATIC_GIVING(Vector, adopt, 1, 1, vector_from(args[0]))
STATIC_GIVING(MapEntry, create, 2, 2, map_entry_new(args[0], args[1]))
STATIC_GIVING(ArrayMap, create, 1, 1, map_conj(map_empty(), args[0]))
STATIC_GIVING(ArrayMap, createAsIfByAssoc, 1, 1, make_from(array_map_as_if_by_assoc, args[0]))
STATIC_GIVING(ArrayMap, createWithCheck, 1, 1, make_from(array_map_checked, args[0]))
STATIC_GIVING(PersistentHashMap, createWithCheck, 1, 1, make_from(hash_map_checked, args[0]))
STATIC_GIVING(PersistentHashSet, create, 1, 1, make_from(hash_set_from_items, args[0]))
STATIC_GIVING(PersistentHashSet, createWithCheck, 1, 1, make_from(set_new, args[0]))
STATIC_GIVING(APersistentMap, mapHash, 1, 1, fixnum(map_hash_code(args[0])))
STATIC_GIVING(APersistentMap, mapHasheq, 1, 1, fixnum(map_hash(args[0])))
STATIC_GIVING(APersistentMap, mapEquals, 2, 2, boolean(map_equals(args[0], args[1])))
STATIC_GIVING(APersistentSet, setEquals, 2, 2, boolean(set_equiv(args[0], args[1])))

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

STATIC_GIVING(LazilyPersistentVector, create, 1, 1, vector_from(args[0]))
STATIC_GIVING(LazilyPersistentVector, createOwning, 1, 1, vector_from(args[0]))

CLASS(RT, "clojure.lang.RT", "");

/* A method that does what the core builtin named does. */
#define RT_AS_CORE(name, min, max, core_name) \
    STATIC_GIVING(RT, name, min, max,         \
                  tail_call(args, ONCE(builtin_find("clojure.core", core_name)), argc))

RT_AS_CORE(count, 1, 1, "count")
RT_AS_CORE(nth, 2, 3, "nth")
RT_AS_CORE(get, 2, 3, "get")
RT_AS_CORE(subvec, 3, 3, "subvec")

FIELD_GIVING(RT, DEFAULT_COMPARATOR, default_comparator())
FIELD_GIVING(RT, EMPTY_ARRAY, ONCE(array_new(ELEMENT_OBJECT, 0)))
FIELD_GIVING(RT, T, TRUE_VALUE)
FIELD_GIVING(RT, F, FALSE_VALUE)

STATIC_GIVING(RT, nextID, 0, 0, fixnum(next_unique_id()))
STATIC_GIVING(RT, map, 1, 1, make_from(map_new, args[0]))
STATIC_GIVING(RT, mapUniqueKeys, 1, 1, make_from(map_new, args[0]))
STATIC_GIVING(RT, set, 1, 1, make_from(set_new, args[0]))
STATIC_GIVING(RT, vector, 1, 1, vector_from(args[0]))
STATIC_GIVING(RT, list, 0, 5, argc == 0 ? NIL : list_new(args, (size_t)argc))
STATIC_GIVING(RT, seq, 1, 1, seq_of(args[0]))
STATIC_GIVING(RT, first, 1, 1, seq_first(args[0]))
STATIC_GIVING(RT, second, 1, 1, seq_first(seq_next(args[0])))
STATIC_GIVING(RT, next, 1, 1, seq_next(args[0]))
STATIC_GIVING(RT, more, 1, 1, seq_rest(args[0]))
STATIC_GIVING(RT, cons, 2, 2, seq_cons(args[0], args[1]))
STATIC_GIVING(RT, conj, 2, 2, coll_conj(args[0], args[1]))
STATIC_GIVING(RT, assoc, 3, 3, coll_assoc(args[0], args[1], args[2]))
STATIC_GIVING(RT, dissoc, 2, 2, coll_dissoc(args[0], args[1]))
STATIC_GIVING(RT, contains, 2, 2, boolean(coll_contains(args[0], args[1])))
STATIC_GIVING(RT, find, 2, 2, coll_find(args[0], args[1]))
STATIC_GIVING(RT, peek, 1, 1, coll_peek(args[0]))
STATIC_GIVING(RT, pop, 1, 1, coll_pop(args[0]))
STATIC_GIVING(RT, keys, 1, 1, map_keys(args[0]))
STATIC_GIVING(RT, vals, 1, 1, map_values(args[0]))
STATIC_GIVING(RT, meta, 1, 1, meta_of(args[0]))
STATIC_GIVING(RT, length, 1, 1, fixnum(coll_count(args[0])))
STATIC_GIVING(RT, toArray, 1, 1, array_from(args[0]))
STATIC_GIVING(RT, seqToArray, 1, 1, array_from(args[0]))
STATIC_GIVING(RT, isReduced, 1, 1, boolean(is_reduced(args[0])))
STATIC_GIVING(RT, booleanCast, 1, 1, boolean(is_truthy(args[0])))
STATIC_GIVING(RT, intCast, 1, 1, fixnum(is_char(args[0]) ? char_value(args[0]) : as_int(args[0])))
STATIC_GIVING(RT, longCast, 1, 1,
              long_new(is_char(args[0]) ? char_value(args[0]) : as_long(args[0])))
STATIC_GIVING(RT, doubleCast, 1, 1, double_new(as_double(args[0])))
STATIC_GIVING(RT, printString, 1, 1, pr_str(args[0]))

STATIC_METHOD(RT, iter, 1, 1)
{
    if (has_trait(args[0], TRAIT_ITERABLE))
        return CALL_METHOD("iterator", args[0]);
    return seq_iterator(args[0]);
}

STATIC_METHOD(RT, classForName, 1, 3)
{
    Class *cls = class_find(string_to_c((Value)as_string(args[0])));
    if (cls == NULL)
        THROW(ClassNotFoundException, "%S", args[0]);
    return (Value)cls;
}

CLASS(Util, "clojure.lang.Util", "");

STATIC_GIVING(Util, equiv, 2, 2, boolean(equiv(args[0], args[1])))
STATIC_GIVING(Util, pcequiv, 2, 2, boolean(equiv(args[0], args[1])))
STATIC_GIVING(Util, equals, 2, 2, boolean(java_equals(args[0], args[1])))
STATIC_GIVING(Util, identical, 2, 2, boolean(args[0] == args[1]))
STATIC_GIVING(Util, compare, 2, 2, fixnum(compare_values(args[0], args[1])))
STATIC_GIVING(Util, hash, 1, 1, fixnum(java_hash_code(args[0])))
STATIC_GIVING(Util, hasheq, 1, 1, fixnum(hash_of(args[0])))
STATIC_GIVING(Util, hashCombine, 2, 2, fixnum(hash_combine(as_int(args[0]), as_int(args[1]))))
STATIC_GIVING(Util, isInteger, 1, 1, boolean(is_integer(args[0])))
STATIC_GIVING(Util, classOf, 1, 1, args[0] == NIL ? NIL : (Value)class_of(args[0]))
STATIC_GIVING(Util, runtimeException, 1, 2, construct(CLS(RuntimeException), args, argc))

STATIC_METHOD(Util, sneakyThrow, 1, 1)
{
    throw_value((Value)expect(args[0], CLS(Throwable)));
}

CLASS(Murmur3, "clojure.lang.Murmur3", "");

STATIC_GIVING(Murmur3, hashInt, 1, 1, fixnum(hash_int(as_int(args[0]))))
STATIC_GIVING(Murmur3, hashLong, 1, 1, fixnum(hash_long(as_long(args[0]))))
STATIC_GIVING(Murmur3, hashOrdered, 1, 1, fixnum(hash_ordered(args[0])))
STATIC_GIVING(Murmur3, hashUnordered, 1, 1, fixnum(hash_unordered(args[0])))
STATIC_GIVING(Murmur3, mixCollHash, 2, 2,
              fixnum(hash_mix_collection(as_int(args[0]), as_int(args[1]))))

STATIC_METHOD(Murmur3, hashUnencodedChars, 1, 1)
{
    const String *text = AS(String, char_sequence_to_string(args[0]));
    return fixnum(hash_units(text->units, (size_t)text->length));
}
