/* The methods of TreeMap and TreeSet that go by order: ends, nearest keys, ranges and reversal. */
#include "host/io/families.h"
#include "host/util/maps.h"
#include "host/util/table.h"
#include "host/util/util.h"
#include "vm/collections/sorted.h"

static MutableTable *tree_of(Value v)
{
    MutableTable *table = table_view_of(v).table;
    if (table->order != ORDER_SORTED)
        throw_cast(v, "java.util.TreeMap");
    return table;
}

static Value required_key(const TableEntry *entry)
{
    if (entry == NULL)
        THROW_BARE(NoSuchElementException);
    return entry->key;
}

static Value entry_copy(const TableEntry *entry)
{
    if (entry == NULL)
        return NIL;
    return table_entry_new(CLS(AbstractMap_SimpleImmutableEntry), entry->key, entry->value);
}

static TableEntry *polled(MutableTable *table, TableEntry *entry)
{
    if (entry != NULL)
        table_remove(table, entry);
    return entry;
}

#define END_MEMBERS(end, End)                                                                     \
    METHOD_RETURNING(TreeSet, end, 0, 0, required_key(tree_of(args[0])->end))                     \
    METHOD_RETURNING(TreeSet, get##End, 0, 0, required_key(tree_of(args[0])->end))                \
    METHOD_RETURNING(TreeSet, poll##End, 0, 0,                                                    \
                     table_entry_part(polled(tree_of(args[0]), tree_of(args[0])->end), PART_KEY)) \
    METHOD_RETURNING(TreeSet, remove##End, 0, 0,                                                  \
                     required_key(polled(tree_of(args[0]), tree_of(args[0])->end)))               \
    METHOD_RETURNING(TreeMap, end##Key, 0, 0, required_key(tree_of(args[0])->end))                \
    METHOD_RETURNING(TreeMap, end##Entry, 0, 0, entry_copy(tree_of(args[0])->end))                \
    METHOD_RETURNING(TreeMap, poll##End##Entry, 0, 0,                                             \
                     entry_copy(polled(tree_of(args[0]), tree_of(args[0])->end)))

END_MEMBERS(first, First)
END_MEMBERS(last, Last)

#define NEAREST_MEMBERS(name, ascending, may_equal)                                           \
    static TableEntry *find_##name(const Value *args)                                         \
    {                                                                                         \
        return table_nearest(tree_of(args[0]), args[1], ascending, may_equal);                \
    }                                                                                         \
    METHOD_RETURNING(TreeSet, name, 1, 1, table_entry_part(find_##name(args), PART_KEY))      \
    METHOD_RETURNING(TreeMap, name##Key, 1, 1, table_entry_part(find_##name(args), PART_KEY)) \
    METHOD_RETURNING(TreeMap, name##Entry, 1, 1, entry_copy(find_##name(args)))

NEAREST_MEMBERS(lower, false, false)
NEAREST_MEMBERS(floor, false, true)
NEAREST_MEMBERS(ceiling, true, true)
NEAREST_MEMBERS(higher, true, false)

METHOD(TreeMap, comparator, 0, 0)
{
    return sorted_comparator(tree_of(args[0])->tree);
}

METHOD(TreeSet, comparator, 0, 0)
{
    return sorted_comparator(tree_of(args[0])->tree);
}

/* Where the JVM gives a live part of the tree, these give a copy that refuses changes. */
static Value frozen(MutableTable *copy)
{
    copy->is_frozen = true;
    return class_has_trait(copy->header.cls, TRAIT_JAVA_MAP) ? (Value)copy : table_as_set(copy);
}

typedef struct Bound {
    Value key; /* NONE for no bound */
    bool is_included;
} Bound;

#define UNBOUNDED ((Bound){NONE, true})

static Value tree_range(Value tree, Bound low, Bound high)
{
    const MutableTable *table = tree_of(tree);
    Value comparator = sorted_comparator(table->tree);
    if (low.key != NONE && high.key != NONE && compare_using(comparator, low.key, high.key) > 0)
        THROW(IllegalArgumentException, "fromKey > toKey");
    MutableTable *copy = sorted_table_new(class_of(tree), comparator);
    const TableEntry *entry =
        low.key == NONE ? table->first : table_nearest(table, low.key, true, low.is_included);
    for (; entry != NULL; entry = entry->later) {
        int order = high.key == NONE ? -1 : compare_using(comparator, entry->key, high.key);
        if (order > 0 || (order == 0 && !high.is_included))
            break;
        table_intern(copy, entry->key)->value = entry->value;
    }
    return frozen(copy);
}

static Value tree_descending(Class *cls, Value tree)
{
    const MutableTable *table = tree_of(tree);
    MutableTable *copy = sorted_table_new(cls, comparator_reversed(sorted_comparator(table->tree)));
    for (const TableEntry *entry = table->first; entry != NULL; entry = entry->later)
        table_intern(copy, entry->key)->value = entry->value;
    return frozen(copy);
}

/* The bound at args[1], with the flag after it if there is one. */
static Bound bound_from(const Value *args, int argc, bool is_usually_included)
{
    return (Bound){args[1], argc == 3 ? is_truthy(args[2]) : is_usually_included};
}

static Value tree_between(const Value *args, int argc)
{
    if (argc == 3)
        return tree_range(args[0], (Bound){args[1], true}, (Bound){args[2], false});
    if (argc == 4)
        THROW(IllegalArgumentException, "A range takes two keys, or two keys each with a flag");
    return tree_range(args[0], bound_from(args, 3, true), bound_from(args + 2, 3, false));
}

#define RANGE_MEMBERS(cls, Kind)                                                    \
    METHOD_RETURNING(cls, head##Kind, 1, 2,                                         \
                     tree_range(args[0], UNBOUNDED, bound_from(args, argc, false))) \
    METHOD_RETURNING(cls, tail##Kind, 1, 2,                                         \
                     tree_range(args[0], bound_from(args, argc, true), UNBOUNDED))  \
    METHOD_RETURNING(cls, sub##Kind, 2, 4, tree_between(args, argc))                \
    METHOD_RETURNING(cls, reversed, 0, 0, tree_descending(CLS(cls), args[0]))       \
    METHOD_RETURNING(cls, descending##Kind, 0, 0, tree_descending(CLS(cls), args[0]))

RANGE_MEMBERS(TreeMap, Map)
RANGE_MEMBERS(TreeSet, Set)

METHOD(TreeMap, navigableKeySet, 0, 0)
{
    return table_view_new(CLS(TreeSet), tree_of(args[0]), PART_KEY);
}

METHOD(TreeMap, descendingKeySet, 0, 0)
{
    return tree_descending(CLS(TreeSet), args[0]);
}

METHOD(TreeSet, descendingIterator, 0, 0)
{
    return table_iterator_new(table_view_of(tree_descending(CLS(TreeSet), args[0])));
}
