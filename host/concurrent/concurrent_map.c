/* java.util.concurrent.ConcurrentHashMap: a persistent map that writers replace under a mutex, so
 * that readers need no lock and iterate over one moment. */
#include "host/io/families.h"
#include "host/util/maps.h"
#include "host/util/util.h"
#include "vm/concurrent/java_thread.h"
#include "vm/concurrent/wait.h"

typedef struct ConcurrentMap {
    Object header;
    Value entries; /* by stored_key */
    Mutex mutex;
    bool has_counts_as_keys; /* a Long then finds an Integer key: see host/util/int_keys.c */
} ConcurrentMap;

/* A key as the persistent map holds it, so that `=` on two of these is Java's equals. */
typedef struct JavaKey {
    Object header;
    Value key;
} JavaKey;

static bool java_key_equals(Value self, Value other)
{
    return has_class(other, class_of(self)) &&
           (AS(JavaKey, self)->key == AS(JavaKey, other)->key ||
            java_equals(AS(JavaKey, self)->key, AS(JavaKey, other)->key));
}

static int32_t java_key_hash_code(Value self)
{
    return java_hash_code(AS(JavaKey, self)->key);
}

CLASS(JavaKey, "framelet.lang.JavaKey", "", .equals = java_key_equals,
      .hash_code = java_key_hash_code);

/* The commonest keys need no wrapping, since among them `=` is equals already. */
static Value stored_key(Value key)
{
    if (is_fixnum(key) || is_keyword(key) || is_string(key) || is_symbol(key) || is_class(key))
        return key;
    JavaKey *wrapped = NEW_OBJECT(JavaKey, CLS(JavaKey));
    wrapped->key = key;
    return (Value)wrapped;
}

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

static Value key_in_use(Value map, Value key)
{
    if (likely(!AS(ConcurrentMap, map)->has_counts_as_keys) || !fits_in_integer(key))
        return stored_key(not_nil(key));
    Value boxed = stored_key(IMMEDIATE(IMMEDIATE_INTEGER, fixnum_value(key)));
    return coll_contains(entries_of(map), boxed) ? boxed : key;
}

static Value concurrent_lookup(Value map, Value key, Value missing)
{
    return coll_get(entries_of(map), key_in_use(map, key), missing);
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
    CALL_METHOD("put", (Value)copy, has_class(key, CLS(JavaKey)) ? AS(JavaKey, key)->key : key,
                value);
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
    return seq_of(CALL_METHOD("entrySet", map));
}

static bool concurrent_equals(Value map, Value other)
{
    return map == other || java_equals(snapshot(map), other);
}

static int32_t concurrent_hash_code(Value map)
{
    return java_hash_code(snapshot(map));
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
    Value key = key_in_use(args[0], args[1]), before = coll_get(map->entries, key, NIL);
    Value after = rule(before, args);
    if (after != before)
        __atomic_store_n(&map->entries,
                         after == NIL ? coll_dissoc(map->entries, key)
                                      : coll_assoc(map->entries, key, after),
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

/* Views. Each follows the map, and an iterator goes over the moment at which it was made. */

typedef struct MapView {
    Object header;
    Value map;
    Part part;
    bool can_add;
} MapView;

/* An entry whose setValue reaches the map. */
typedef struct MapEntry {
    TableEntry base;
    Value map;
} MapEntry;

CLASS(ConcurrentHashMap_MapEntry, "java.util.concurrent.ConcurrentHashMap$MapEntry",
      "java.util.AbstractMap$SimpleEntry", TABLE_ENTRY_OPS);

METHOD(ConcurrentHashMap_MapEntry, setValue, 1, 1)
{
    MapEntry *entry = AS(MapEntry, args[0]);
    update(put_always, (Value[]){entry->map, entry->base.key, args[1]});
    return table_entry_replace(&entry->base, args[1]);
}

static Value part_of(const MapView *view, const TableEntry *copied)
{
    if (view->part != PART_ENTRY)
        return table_entry_part(copied, view->part);
    MapEntry *entry = NEW_OBJECT(MapEntry, CLS(ConcurrentHashMap_MapEntry));
    entry->base.key = copied->key;
    entry->base.value = copied->value;
    entry->map = view->map;
    return (Value)entry;
}

typedef struct Cursor {
    MapView view;
    const MutableTable *copy;
    const TableEntry *next, *last;
} Cursor;

CLASS(ConcurrentHashMap_Iterator, "java.util.concurrent.ConcurrentHashMap$BaseIterator",
      "java.util.Iterator java.util.Enumeration");

static Value cursor_new(Value map, Part part)
{
    const MutableTable *copy = AS(MutableTable, snapshot(map));
    Cursor *cursor = NEW(Cursor);
    *cursor = (Cursor){
        {{CLS(ConcurrentHashMap_Iterator)}, map, part, false}, copy, table_first(copy), NULL};
    return (Value)cursor;
}

static Value cursor_next(Cursor *cursor)
{
    const TableEntry *entry = cursor->next;
    if (entry == NULL)
        THROW_BARE(NoSuchElementException);
    cursor->last = entry;
    cursor->next = table_after(cursor->copy, entry);
    return part_of(&cursor->view, entry);
}

#define CURSOR_MEMBERS(has_more, take)                           \
    METHOD_RETURNING(ConcurrentHashMap_Iterator, has_more, 0, 0, \
                     boolean(AS(Cursor, args[0])->next != NULL)) \
    METHOD_RETURNING(ConcurrentHashMap_Iterator, take, 0, 0, cursor_next(AS(Cursor, args[0])))

CURSOR_MEMBERS(hasNext, next)
CURSOR_MEMBERS(hasMoreElements, nextElement)

static bool remove_key(Value map, Value key)
{
    return update(remove_always, (Value[]){map, key}).before != NIL;
}

METHOD(ConcurrentHashMap_Iterator, remove, 0, 0)
{
    Cursor *cursor = AS(Cursor, args[0]);
    const TableEntry *entry = cursor->last;
    if (entry == NULL)
        THROW_BARE(IllegalStateException);
    cursor->last = NULL;
    remove_key(cursor->view.map, entry->key);
    return NIL;
}

static int64_t view_count(Value view)
{
    return concurrent_count(AS(MapView, view)->map);
}

/* The key of an entry that shows as item in the view, or NONE. */
static Value key_showing(const MapView *view, Value item)
{
    if (view->part == PART_KEY)
        return concurrent_contains(view->map, item) ? item : NONE;
    if (view->part == PART_ENTRY) {
        Value value = has_trait(item, TRAIT_MAP_ENTRY)
                          ? concurrent_lookup(view->map, entry_key(item), NIL)
                          : NIL;
        return value != NIL && java_equals(value, entry_value(item)) ? entry_key(item) : NONE;
    }
    FOR_SEQ (cell, snapshot(view->map))
        if (java_equals(item, entry_value(seq_first(cell))))
            return entry_key(seq_first(cell));
    return NONE;
}

static bool view_contains(Value view, Value item)
{
    return key_showing(AS(MapView, view), item) != NONE;
}

#define SET_VIEW_OPS .count = view_count, .contains = view_contains, JAVA_SET_OPS

CLASS(ConcurrentHashMap_View, "java.util.concurrent.ConcurrentHashMap$CollectionView",
      "java.util.Collection java.io.Serializable");
CLASS(KeySetView, "java.util.concurrent.ConcurrentHashMap$KeySetView",
      "java.util.concurrent.ConcurrentHashMap$CollectionView java.util.Set", SET_VIEW_OPS);
CLASS(EntrySetView, "java.util.concurrent.ConcurrentHashMap$EntrySetView",
      "java.util.concurrent.ConcurrentHashMap$CollectionView java.util.Set", SET_VIEW_OPS);
CLASS(ValuesView, "java.util.concurrent.ConcurrentHashMap$ValuesView",
      "java.util.concurrent.ConcurrentHashMap$CollectionView", .count = view_count,
      .to_string = java_collection_to_string);

static Value view_new(Class *cls, Value map, Part part, bool can_add)
{
    MapView *view = NEW(MapView);
    *view = (MapView){{cls}, map, part, can_add};
    return (Value)view;
}

bool concurrent_map_takes_count(Value v, Value count)
{
    Value map = has_class(v, CLS(KeySetView)) ? AS(MapView, v)->map : v;
    if (!has_class(map, CLS(ConcurrentHashMap)) || coll_contains(entries_of(map), count))
        return false;
    AS(ConcurrentMap, map)->has_counts_as_keys = true;
    return true;
}

METHOD(ConcurrentHashMap_View, iterator, 0, 0)
{
    return cursor_new(AS(MapView, args[0])->map, AS(MapView, args[0])->part);
}

METHOD(ConcurrentHashMap_View, remove, 1, 1)
{
    const MapView *view = AS(MapView, args[0]);
    Value key = key_showing(view, args[1]);
    return boolean(key != NONE && remove_key(view->map, key));
}

METHOD(ConcurrentHashMap_View, clear, 0, 0)
{
    return clear(AS(MapView, args[0])->map);
}

METHOD(KeySetView, add, 1, 1)
{
    const MapView *view = AS(MapView, args[0]);
    if (!view->can_add)
        THROW(UnsupportedOperationException, "A key cannot be added without a value");
    return boolean(update(put_if_absent, (Value[]){view->map, args[1], TRUE_VALUE}).before == NIL);
}

METHOD_RETURNING(ConcurrentHashMap, keySet, 0, 0,
                 view_new(CLS(KeySetView), args[0], PART_KEY, false))
METHOD_RETURNING(ConcurrentHashMap, values, 0, 0,
                 view_new(CLS(ValuesView), args[0], PART_VALUE, false))
METHOD_RETURNING(ConcurrentHashMap, entrySet, 0, 0,
                 view_new(CLS(EntrySetView), args[0], PART_ENTRY, false))
METHOD_RETURNING(ConcurrentHashMap, keys, 0, 0, cursor_new(args[0], PART_KEY))
METHOD_RETURNING(ConcurrentHashMap, elements, 0, 0, cursor_new(args[0], PART_VALUE))

STATIC_METHOD(ConcurrentHashMap, newKeySet, 0, 1)
{
    return view_new(CLS(KeySetView), construct(CLS(ConcurrentHashMap), NULL, 0), PART_KEY, true);
}
