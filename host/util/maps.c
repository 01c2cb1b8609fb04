/* HashMap, LinkedHashMap, IdentityHashMap and TreeMap, and the sets on top of them.
 *
 * A map is a table. HashSet, LinkedHashSet and TreeSet are each a view of the keys of a table of
 * their own, just as keySet, values and entrySet are views of a map's. */
#include "host/util/maps.h"
#include "host/io/families.h"
#include "host/util/table.h"
#include "host/util/util.h"
#include "vm/collections/sorted.h"
#include "vm/object/foreign.h"

#define USUAL_CAPACITY 16

/* Views */

Value table_view_new(Class *cls, MutableTable *table, Part part)
{
    View *view = NEW(View);
    *view = (View){{cls}, table, part};
    return (Value)view;
}

Value table_entry_part(const TableEntry *entry, Part part)
{
    if (entry == NULL || part == PART_ENTRY)
        return (Value)entry;
    return part == PART_KEY ? entry->key : entry->value;
}

static int64_t view_count(Value view)
{
    return table_count(AS(View, view)->table);
}

static int64_t map_count(Value map)
{
    return table_count(AS(MutableTable, map));
}

bool has_table(Value v)
{
    return ops_of(v)->count == map_count || ops_of(v)->count == view_count;
}

View table_view_of(Value v)
{
    if (ops_of(v)->count == map_count)
        return (View){.table = AS(MutableTable, v), .part = PART_ENTRY};
    if (ops_of(v)->count != view_count)
        THROW_BARE(UnsupportedOperationException);
    return *AS(View, v);
}

static MutableTable *table_of(Value v)
{
    return table_view_of(v).table;
}

static void check_unchanged(const MutableTable *table, uint32_t changes)
{
    if (table_changes(table) != changes)
        THROW_BARE(ConcurrentModificationException);
}

static bool view_each(Value v, Visit visit, void *data)
{
    View view = table_view_of(v);
    uint32_t changes = table_changes(view.table);
    for (TableEntry *entry = table_first(view.table), *next; entry != NULL; entry = next) {
        check_unchanged(view.table, changes);
        next = table_after(view.table, entry);
        if (!visit(table_entry_part(entry, view.part), data))
            return false;
    }
    return true;
}

/* The entry that shows as item in the view. */
static TableEntry *view_find(const View *view, Value item)
{
    if (view->part == PART_KEY)
        return table_find(view->table, item);
    if (view->part == PART_ENTRY) {
        TableEntry *entry =
            has_trait(item, TRAIT_MAP_ENTRY) ? table_find(view->table, entry_key(item)) : NULL;
        return entry != NULL && java_equals(entry->value, entry_value(item)) ? entry : NULL;
    }
    TableEntry *entry = table_first(view->table);
    while (entry != NULL && !java_equals(item, entry->value))
        entry = table_after(view->table, entry);
    return entry;
}

static bool view_contains(Value view, Value item)
{
    return view_find(AS(View, view), item) != NULL;
}

static Value view_remove(View view, Value item)
{
    TableEntry *entry = view_find(&view, item);
    if (entry != NULL)
        table_remove(view.table, entry);
    return boolean(entry != NULL);
}

typedef struct Cursor {
    View view;
    TableEntry *next, *last;
    uint32_t changes;
} Cursor;

CLASS(HashMap_HashIterator, "java.util.HashMap$HashIterator", "java.util.Iterator");

Value table_iterator_new(View view)
{
    Cursor *cursor = NEW(Cursor);
    *cursor = (Cursor){view, table_first(view.table), NULL, table_changes(view.table)};
    cursor->view.header.cls = CLS(HashMap_HashIterator);
    return (Value)cursor;
}

static Cursor *as_cursor(Value v)
{
    return expect(v, CLS(HashMap_HashIterator));
}

METHOD(HashMap_HashIterator, hasNext, 0, 0)
{
    return boolean(as_cursor(args[0])->next != NULL);
}

METHOD(HashMap_HashIterator, next, 0, 0)
{
    Cursor *cursor = as_cursor(args[0]);
    TableEntry *entry = cursor->next;
    check_unchanged(cursor->view.table, cursor->changes);
    if (entry == NULL)
        THROW_BARE(NoSuchElementException);
    cursor->last = entry;
    cursor->next = table_after(cursor->view.table, entry);
    return table_entry_part(entry, cursor->view.part);
}

METHOD(HashMap_HashIterator, remove, 0, 0)
{
    Cursor *cursor = as_cursor(args[0]);
    TableEntry *entry = cursor->last;
    if (entry == NULL)
        THROW_BARE(IllegalStateException);
    check_unchanged(cursor->view.table, cursor->changes);
    table_remove(cursor->view.table, entry);
    cursor->last = NULL;
    cursor->changes = table_changes(cursor->view.table);
    return NIL;
}

#define VIEW_OPS .count = view_count, .each = view_each
#define SET_VIEW_OPS VIEW_OPS, JAVA_SET_OPS, .contains = view_contains

#define VIEW_MEMBERS(cls)                                                             \
    METHOD_RETURNING(cls, iterator, 0, 0, table_iterator_new(table_view_of(args[0]))) \
    METHOD_RETURNING(cls, remove, 1, 1, view_remove(table_view_of(args[0]), args[1])) \
    METHOD(cls, clear, 0, 0)                                                          \
    {                                                                                 \
        table_clear(table_of(args[0]));                                               \
        return NIL;                                                                   \
    }

CLASS(HashMap_KeySet, "java.util.HashMap$KeySet", "java.util.AbstractSet", SET_VIEW_OPS);
CLASS(HashMap_EntrySet, "java.util.HashMap$EntrySet", "java.util.AbstractSet", SET_VIEW_OPS);
CLASS(HashMap_Values, "java.util.HashMap$Values", "java.util.AbstractCollection", VIEW_OPS,
      .to_string = java_collection_to_string);

CLASS(TreeMap_KeySet, "java.util.TreeMap$KeySet", "java.util.AbstractSet java.util.NavigableSet",
      SET_VIEW_OPS);
VIEW_MEMBERS(TreeMap_KeySet)
VIEW_MEMBERS(HashMap_KeySet)
VIEW_MEMBERS(HashMap_EntrySet)
VIEW_MEMBERS(HashMap_Values)

/* Making tables */

static bool put_entry(Value key, Value value, void *table)
{
    table_intern(table, key)->value = value;
    return true;
}

static bool put_key(Value key, void *table)
{
    return put_entry(key, NIL, table);
}

static MutableTable *filled(MutableTable *table, bool is_map, Value source)
{
    if (is_map)
        coll_each_entry((Value)expect(source, CLS(JavaMap)), put_entry, table);
    else
        seq_each(as_java_collection(source), put_key, table);
    return table;
}

/* From nothing, a capacity with perhaps a load factor, or what to copy. */
static MutableTable *construct_hashed(Class *cls, TableOrder order, const Value *args, int argc)
{
    bool is_map = class_has_trait(cls, TRAIT_JAVA_MAP);
    if (argc == 0)
        return table_new(cls, order, USUAL_CAPACITY);
    if (is_number(args[0]) && as_int(args[0]) < 0)
        THROW(IllegalArgumentException, "Illegal initial capacity: %d", as_int(args[0]));
    if (argc > 1 && !(as_double(args[1]) > 0))
        THROW(IllegalArgumentException, "Illegal load factor: %S", args[1]);
    if (is_number(args[0])) {
        MutableTable *table = table_new(cls, order, as_int(args[0]));
        if (argc > 1)
            table->load_factor = (float)as_double(args[1]);
        return table;
    }
    int64_t needed = (coll_count(args[0]) * 4 + 2) / 3;
    bool is_usual = needed == 0 || (!is_map && needed < USUAL_CAPACITY);
    return filled(table_new(cls, order, is_usual ? USUAL_CAPACITY : needed), is_map, args[0]);
}

/* From nothing, a comparator, or what to copy. */
static MutableTable *construct_sorted(Class *cls, const Value *args, int argc)
{
    Value given = argc == 0 ? NIL : args[0];
    if (!has_trait(given, TRAIT_JAVA_MAP) && !is_instance(given, CLS(JavaCollection)))
        return sorted_table_new(cls, as_comparator_or_nil(given));
    bool is_sorted = is_instance(given, CLS(SortedMap)) || is_instance(given, CLS(SortedSet));
    Value comparator = is_sorted ? CALL_METHOD("comparator", given) : NIL;
    return filled(sorted_table_new(cls, comparator), class_has_trait(cls, TRAIT_JAVA_MAP), given);
}

Value table_as_set(MutableTable *table)
{
    return table_view_new(table->header.cls, table, PART_KEY);
}

/* Maps */

static Value map_lookup(Value map, Value key, Value missing)
{
    TableEntry *entry = table_find(AS(MutableTable, map), key);
    if (entry == NULL)
        return missing;
    table_touch(AS(MutableTable, map), entry);
    return entry->value;
}

static bool map_contains(Value map, Value key)
{
    return table_find(AS(MutableTable, map), key) != NULL;
}

static Value put(MutableTable *table, Value key, Value value)
{
    return table_entry_replace(table_intern(table, key), value);
}

static Value map_remove(MutableTable *table, const Value *args, int argc)
{
    TableEntry *entry = table_find(table, args[1]);
    bool applies = entry != NULL && (argc == 2 || java_equals(entry->value, args[2]));
    if (applies)
        table_remove(table, entry);
    return argc == 3 ? boolean(applies) : table_entry_part(entry, PART_VALUE);
}

static Value key_set(MutableTable *table)
{
    return table_view_new(table->order == ORDER_SORTED ? CLS(TreeMap_KeySet) : CLS(HashMap_KeySet),
                          table, PART_KEY);
}

#define MUTABLE_MAP_OPS                                                        \
    JAVA_MAP_OPS, .count = map_count, .each = view_each, .lookup = map_lookup, \
                  .contains = map_contains

#define MAP_MEMBERS(cls)                                                                 \
    METHOD_RETURNING(cls, put, 2, 2, put(table_of(args[0]), args[1], args[2]))           \
    METHOD_RETURNING(cls, remove, 1, 2, map_remove(table_of(args[0]), args, argc))       \
    METHOD(cls, clear, 0, 0)                                                             \
    {                                                                                    \
        table_clear(table_of(args[0]));                                                  \
        return NIL;                                                                      \
    }                                                                                    \
    METHOD_RETURNING(cls, clone, 0, 0, construct(class_of(args[0]), args, 1))            \
    METHOD_RETURNING(cls, keySet, 0, 0, key_set(table_of(args[0])))                      \
    METHOD_RETURNING(cls, values, 0, 0,                                                  \
                     table_view_new(CLS(HashMap_Values), table_of(args[0]), PART_VALUE)) \
    METHOD_RETURNING(cls, entrySet, 0, 0,                                                \
                     table_view_new(CLS(HashMap_EntrySet), table_of(args[0]), PART_ENTRY))

CLASS(HashMap, "java.util.HashMap",
      "java.util.AbstractMap java.util.Map java.lang.Cloneable java.io.Serializable",
      MUTABLE_MAP_OPS);
CLASS(LinkedHashMap, "java.util.LinkedHashMap", "java.util.HashMap", MUTABLE_MAP_OPS);
CLASS(Properties, "java.util.Properties", "java.util.HashMap", MUTABLE_MAP_OPS);
CLASS(IdentityHashMap, "java.util.IdentityHashMap",
      "java.util.AbstractMap java.util.Map java.lang.Cloneable java.io.Serializable",
      MUTABLE_MAP_OPS);
CLASS(TreeMap, "java.util.TreeMap",
      "java.util.AbstractMap java.util.NavigableMap java.lang.Cloneable java.io.Serializable",
      MUTABLE_MAP_OPS);

MAP_MEMBERS(HashMap)
MAP_MEMBERS(IdentityHashMap)
MAP_MEMBERS(TreeMap)

SYNCHRONIZED_RETURNING(Properties, put, 2, 2,
                       put(table_of(args[0]), non_null(args[1]), non_null(args[2])))
SYNCHRONIZED_RETURNING(Properties, remove, 1, 2, map_remove(table_of(args[0]), args, argc))
SYNCHRONIZED_RETURNING(Properties, get, 1, 1,
                       map_lookup((Value)table_of(args[0]), non_null(args[1]), NIL))

/* A proxy overrides removeEldestEntry to make a cache of bounded size. */
METHOD(LinkedHashMap, removeEldestEntry, 1, 1)
{
    return FALSE_VALUE;
}

METHOD(LinkedHashMap, put, 2, 2)
{
    MutableTable *table = table_of(args[0]);
    int32_t count = table->count;
    Value old = table_entry_replace(table_intern(table, args[1]), args[2]);
    TableEntry *eldest = table->first;
    if (table->count > count && has_defined_class(args[0]) && eldest != NULL &&
        is_truthy(CALL_METHOD("removeEldestEntry", args[0], (Value)eldest)))
        map_remove(table, (Value[]){args[0], eldest->key}, 2);
    return old;
}

CONSTRUCTOR(HashMap, 0, 2)
{
    return (Value)construct_hashed(CLS(HashMap), ORDER_HASH, args, argc);
}

CONSTRUCTOR(LinkedHashMap, 0, 3)
{
    TableOrder order = argc == 3 && is_truthy(args[2]) ? ORDER_ACCESS : ORDER_INSERTION;
    return (Value)construct_hashed(CLS(LinkedHashMap), order, args, argc);
}

/* Only Java's keeps defaults apart from its own entries. */
CONSTRUCTOR(Properties, 0, 1)
{
    if (argc == 1 && !is_number(args[0]))
        return call_in_jdk(CLS(Properties), "new", args, argc);
    return (Value)construct_hashed(CLS(Properties), ORDER_HASH, args, argc);
}

CONSTRUCTOR(IdentityHashMap, 0, 1)
{
    return (Value)construct_hashed(CLS(IdentityHashMap), ORDER_IDENTITY, args, argc);
}

CONSTRUCTOR(TreeMap, 0, 1)
{
    return (Value)construct_sorted(CLS(TreeMap), args, argc);
}

/* Sets */

static Value set_add(MutableTable *table, Value item)
{
    uint32_t changes = table_changes(table);
    table_intern(table, item);
    return boolean(table_changes(table) != changes);
}

#define SET_MEMBERS(cls)                                                  \
    VIEW_MEMBERS(cls)                                                     \
    METHOD_RETURNING(cls, add, 1, 1, set_add(table_of(args[0]), args[1])) \
    METHOD_RETURNING(cls, clone, 0, 0, construct(class_of(args[0]), args, 1))

CLASS(HashSet, "java.util.HashSet",
      "java.util.AbstractSet java.util.Set java.lang.Cloneable java.io.Serializable", SET_VIEW_OPS);
CLASS(LinkedHashSet, "java.util.LinkedHashSet", "java.util.HashSet", SET_VIEW_OPS);
CLASS(TreeSet, "java.util.TreeSet",
      "java.util.AbstractSet java.util.NavigableSet java.lang.Cloneable java.io.Serializable",
      SET_VIEW_OPS);

SET_MEMBERS(HashSet)
SET_MEMBERS(TreeSet)

CONSTRUCTOR(HashSet, 0, 2)
{
    return table_as_set(construct_hashed(CLS(HashSet), ORDER_HASH, args, argc));
}

CONSTRUCTOR(LinkedHashSet, 0, 2)
{
    return table_as_set(construct_hashed(CLS(LinkedHashSet), ORDER_INSERTION, args, argc));
}

CONSTRUCTOR(TreeSet, 0, 1)
{
    return table_as_set(construct_sorted(CLS(TreeSet), args, argc));
}
