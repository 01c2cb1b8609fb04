/* java.util.concurrent.ConcurrentHashMap: a persistent map that writers replace under a mutex, so
 * that readers need no lock and iterate over one moment. Keys are compared with `=`. */
#include "host/util/util.h"
#include "vm/concurrent/java_thread.h"
#include "vm/concurrent/wait.h"

typedef struct ConcurrentMap {
    Object header;
    Value entries;
    Mutex mutex;
} ConcurrentMap;

static Value entries_of(Value map)
{
    return __atomic_load_n(&AS(ConcurrentMap, map)->entries, __ATOMIC_ACQUIRE);
}

static Value not_nil(Value v)
{
    if (v == NIL)
        THROW(NullPointerException, "A ConcurrentHashMap has no nil keys or values");
    return v;
}

static Value concurrent_lookup(Value map, Value key, Value missing)
{
    return coll_get(entries_of(map), not_nil(key), missing);
}

static bool concurrent_contains(Value map, Value key)
{
    return concurrent_lookup(map, key, NIL) != NIL;
}

static int64_t concurrent_count(Value map)
{
    return coll_count(entries_of(map));
}

static bool put_in_copy(Value key, Value value, void *copy)
{
    CALL_METHOD("put", (Value)copy, key, value);
    return true;
}

/* A HashMap of the entries, which has them in the order that the JVM would. */
static Value snapshot(Value map)
{
    Value copy = construct(CLS(HashMap), NULL, 0);
    coll_each_entry(entries_of(map), put_in_copy, (void *)copy);
    return copy;
}

static Value concurrent_seq(Value map)
{
    return seq_of(snapshot(map));
}

static bool concurrent_equals(Value map, Value other)
{
    return map == other || java_equals(entries_of(map), other);
}

static int32_t concurrent_hash_code(Value map)
{
    return java_hash_code(entries_of(map));
}

static void concurrent_to_string(Value map, Text *out)
{
    check_c_stack();
    text_add_str(out, snapshot(map));
}

INTERFACE(ConcurrentMap, "java.util.concurrent.ConcurrentMap", "java.util.Map");
CLASS(ConcurrentHashMap, "java.util.concurrent.ConcurrentHashMap",
      "java.util.AbstractMap java.util.concurrent.ConcurrentMap", .seq = concurrent_seq,
      .count = concurrent_count, .lookup = concurrent_lookup, .contains = concurrent_contains,
      .equals = concurrent_equals, .hash_code = concurrent_hash_code,
      .to_string = concurrent_to_string);

/* Updates */

/* Gives a key's new value from its old one and a method's arguments. nil stands for no entry. */
typedef Value (*Rule)(Value old, const Value *args);

typedef struct Update {
    Value before, after;
} Update;

/* args holds the map, the key, and whatever else the rule needs. */
static Update update(Rule rule, const Value *args)
{
    ConcurrentMap *map = AS(ConcurrentMap, args[0]);
    Cleanup cleanup;
    mutex_enter(&map->mutex, &cleanup);
    Value before = concurrent_lookup(args[0], args[1], NIL);
    Value after = rule(before, args);
    if (after != before)
        __atomic_store_n(&map->entries,
                         after == NIL ? coll_dissoc(map->entries, args[1])
                                      : coll_assoc(map->entries, args[1], after),
                         __ATOMIC_RELEASE);
    mutex_leave(&cleanup);
    return (Update){before, after};
}

static Value put_always(UNUSED Value old, const Value *args)
{
    return not_nil(args[2]);
}

static Value put_if_absent(Value old, const Value *args)
{
    return old == NIL ? not_nil(args[2]) : old;
}

static Value put_if_present(Value old, const Value *args)
{
    return old == NIL ? NIL : not_nil(args[2]);
}

static Value put_if_equal(Value old, const Value *args)
{
    return old != NIL && java_equals(old, args[2]) ? args[3] : old;
}

static Value remove_always(UNUSED Value old, UNUSED const Value *args)
{
    return NIL;
}

static Value compute(Value old, const Value *args)
{
    return call_as_interface(args[2], "apply", (Value[]){args[1], old}, 2);
}

static Value compute_if_present(Value old, const Value *args)
{
    return old == NIL ? NIL : compute(old, args);
}

static Value compute_if_absent(Value old, const Value *args)
{
    return old == NIL ? call_as_interface(args[2], "apply", &args[1], 1) : old;
}

static Value merge(Value old, const Value *args)
{
    return old == NIL ? not_nil(args[2])
                      : call_as_interface(args[3], "apply", (Value[]){old, args[2]}, 2);
}

/* Tells whether the key, args[1], had the value args[2]. */
static Value replace_if_equal(const Value *args, Value replacement)
{
    Value before = update(put_if_equal, (Value[]){args[0], args[1], args[2], replacement}).before;
    return boolean(before != NIL && java_equals(before, args[2]));
}

static bool put_entry(Value key, Value value, void *map)
{
    update(put_always, (Value[]){(Value)map, key, value});
    return true;
}

static Value clear(Value self)
{
    ConcurrentMap *map = AS(ConcurrentMap, self);
    Value empty = map_empty();
    mutex_lock(&map->mutex);
    __atomic_store_n(&map->entries, empty, __ATOMIC_RELEASE);
    mutex_unlock(&map->mutex);
    return NIL;
}

CONSTRUCTOR(ConcurrentHashMap, 0, 3)
{
    ConcurrentMap *map = NEW_OBJECT(ConcurrentMap, CLS(ConcurrentHashMap));
    map->entries = map_empty();
    if (argc == 1 && !is_number(args[0]))
        coll_each_entry((Value)expect(args[0], CLS(JavaMap)), put_entry, map);
    return (Value)map;
}

METHOD(ConcurrentHashMap, get, 1, 1)
{
    return concurrent_lookup(args[0], args[1], NIL);
}

METHOD(ConcurrentHashMap, getOrDefault, 2, 2)
{
    return concurrent_lookup(args[0], args[1], args[2]);
}

METHOD(ConcurrentHashMap, containsKey, 1, 1)
{
    return boolean(concurrent_contains(args[0], args[1]));
}

METHOD(ConcurrentHashMap, size, 0, 0)
{
    return fixnum(concurrent_count(args[0]));
}

METHOD(ConcurrentHashMap, mappingCount, 0, 0)
{
    return fixnum(concurrent_count(args[0]));
}

METHOD(ConcurrentHashMap, put, 2, 2)
{
    return update(put_always, args).before;
}

METHOD(ConcurrentHashMap, putIfAbsent, 2, 2)
{
    return update(put_if_absent, args).before;
}

METHOD(ConcurrentHashMap, putAll, 1, 1)
{
    coll_each_entry(args[1], put_entry, (void *)args[0]);
    return NIL;
}

METHOD(ConcurrentHashMap, remove, 1, 2)
{
    return argc == 2 ? update(remove_always, args).before : replace_if_equal(args, NIL);
}

METHOD(ConcurrentHashMap, replace, 2, 3)
{
    return argc == 3 ? update(put_if_present, args).before
                     : replace_if_equal(args, not_nil(args[3]));
}

METHOD(ConcurrentHashMap, compute, 2, 2)
{
    return update(compute, args).after;
}

METHOD(ConcurrentHashMap, computeIfPresent, 2, 2)
{
    return update(compute_if_present, args).after;
}

METHOD(ConcurrentHashMap, computeIfAbsent, 2, 2)
{
    return update(compute_if_absent, args).after;
}

METHOD(ConcurrentHashMap, merge, 3, 3)
{
    return update(merge, args).after;
}

METHOD(ConcurrentHashMap, clear, 0, 0)
{
    return clear(args[0]);
}

/* These two are immutable copies, so that no change to them is silently lost. */
METHOD(ConcurrentHashMap, values, 0, 0)
{
    return vector_from(CALL_METHOD("values", snapshot(args[0])));
}

METHOD(ConcurrentHashMap, entrySet, 0, 0)
{
    return CALL_METHOD("entrySet", entries_of(args[0]));
}

/* The set of a map's keys */

typedef struct KeySet {
    Object header;
    Value map;
    bool can_add;
} KeySet;

static Value map_behind(Value keys)
{
    return AS(KeySet, keys)->map;
}

static Value keys_snapshot(Value keys)
{
    return vector_from(CALL_METHOD("keySet", snapshot(map_behind(keys))));
}

static Value keys_seq(Value keys)
{
    return seq_of(keys_snapshot(keys));
}

static int64_t keys_count(Value keys)
{
    return concurrent_count(map_behind(keys));
}

static bool keys_contains(Value keys, Value key)
{
    return concurrent_contains(map_behind(keys), key);
}

CLASS(KeySetView, "java.util.concurrent.ConcurrentHashMap$KeySetView", "java.util.AbstractSet",
      .seq = keys_seq, .count = keys_count, .contains = keys_contains, .equals = set_equiv,
      .hash_code = set_hash_code);

static Value key_set_new(Value map, bool can_add)
{
    KeySet *keys = NEW_OBJECT(KeySet, CLS(KeySetView));
    keys->map = map;
    keys->can_add = can_add;
    return (Value)keys;
}

METHOD(KeySetView, add, 1, 1)
{
    if (!AS(KeySet, args[0])->can_add)
        THROW(UnsupportedOperationException, "A key cannot be added without a value");
    return boolean(
        update(put_if_absent, (Value[]){map_behind(args[0]), args[1], TRUE_VALUE}).before == NIL);
}

METHOD(KeySetView, remove, 1, 1)
{
    return boolean(update(remove_always, (Value[]){map_behind(args[0]), args[1]}).before != NIL);
}

METHOD(KeySetView, clear, 0, 0)
{
    return clear(map_behind(args[0]));
}

METHOD(KeySetView, size, 0, 0)
{
    return fixnum(keys_count(args[0]));
}

METHOD(KeySetView, contains, 1, 1)
{
    return boolean(keys_contains(args[0], args[1]));
}

METHOD(KeySetView, iterator, 0, 0)
{
    return CALL_METHOD("iterator", keys_snapshot(args[0]));
}

METHOD(ConcurrentHashMap, keySet, 0, 0)
{
    return key_set_new(args[0], false);
}

STATIC_METHOD(ConcurrentHashMap, newKeySet, 0, 1)
{
    return key_set_new(construct(CLS(ConcurrentHashMap), NULL, 0), true);
}
