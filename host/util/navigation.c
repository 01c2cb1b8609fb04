/* The methods of TreeMap and TreeSet that go by order: ends, nearest keys, ranges and reversal. */
#include "host/io/families.h"
#include "host/util/maps.h"
#include "host/util/table.h"
#include "host/util/table_window.h"
#include "host/util/util.h"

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

/* The sets' methods are on the interface, since a TreeMap's key set has them too. */
#define END_MEMBERS(end, End)                                                                 \
    static TableEntry *end##_of(Value tree)                                                   \
    {                                                                                         \
        return table_##end(tree_of(tree));                                                    \
    }                                                                                         \
    METHOD_RETURNING(NavigableSet, end, 0, 0, required_key(end##_of(args[0])))                \
    METHOD_RETURNING(NavigableSet, get##End, 0, 0, required_key(end##_of(args[0])))           \
    METHOD_RETURNING(NavigableSet, poll##End, 0, 0,                                           \
                     table_entry_part(polled(tree_of(args[0]), end##_of(args[0])), PART_KEY)) \
    METHOD_RETURNING(NavigableSet, remove##End, 0, 0,                                         \
                     required_key(polled(tree_of(args[0]), end##_of(args[0]))))               \
    METHOD_RETURNING(TreeMap, end##Key, 0, 0, required_key(end##_of(args[0])))                \
    METHOD_RETURNING(TreeMap, end##Entry, 0, 0, entry_copy(end##_of(args[0])))                \
    METHOD_RETURNING(TreeMap, poll##End##Entry, 0, 0,                                         \
                     entry_copy(polled(tree_of(args[0]), end##_of(args[0]))))

END_MEMBERS(first, First)
END_MEMBERS(last, Last)

#define NEAREST_MEMBERS(name, ascending, may_equal)                                           \
    static TableEntry *find_##name(const Value *args)                                         \
    {                                                                                         \
        return table_nearest(tree_of(args[0]), args[1], ascending, may_equal);                \
    }                                                                                         \
    METHOD_RETURNING(NavigableSet, name, 1, 1, table_entry_part(find_##name(args), PART_KEY)) \
    METHOD_RETURNING(TreeMap, name##Key, 1, 1, table_entry_part(find_##name(args), PART_KEY)) \
    METHOD_RETURNING(TreeMap, name##Entry, 1, 1, entry_copy(find_##name(args)))

NEAREST_MEMBERS(lower, false, false)
NEAREST_MEMBERS(floor, false, true)
NEAREST_MEMBERS(ceiling, true, true)
NEAREST_MEMBERS(higher, true, false)

/* Ranges and reversals */

/* A map or a set, as `like` is, that shows a window. */
static Value shown_like(Value like, MutableTable *window)
{
    if (has_trait(like, TRAIT_JAVA_MAP))
        return (Value)window;
    return table_view_new(has_class(like, CLS(TreeMap_KeySet)) ? class_of(like)
                                                               : window->header.cls,
                          window, PART_KEY);
}

static Value tree_range(Class *cls, Value tree, Bound from, Bound to)
{
    return shown_like(tree, table_range(cls, tree_of(tree), from, to));
}

static Value reversed(Class *cls, Value coll)
{
    return shown_like(coll, table_reversed(cls, table_view_of(coll).table));
}

/* The bound at args[1], with the flag after it if there is one. */
static Bound bound_from(const Value *args, int argc, bool is_usually_included)
{
    return (Bound){args[1], argc == 3 ? is_truthy(args[2]) : is_usually_included};
}

static Value tree_between(Class *cls, const Value *args, int argc)
{
    if (argc == 3)
        return tree_range(cls, args[0], (Bound){args[1], true}, (Bound){args[2], false});
    if (argc == 4)
        THROW(IllegalArgumentException, "A range takes two keys, or two keys each with a flag");
    return tree_range(cls, args[0], bound_from(args, 3, true), bound_from(args + 2, 3, false));
}

/* To count a range is to walk it, so isEmpty does not. */
#define RANGE_MEMBERS(owner, cls, Kind)                                                       \
    METHOD_RETURNING(owner, comparator, 0, 0, table_comparator(tree_of(args[0])))             \
    METHOD_RETURNING(owner, isEmpty, 0, 0, boolean(first_of(args[0]) == NULL))                \
    METHOD_RETURNING(owner, head##Kind, 1, 2,                                                 \
                     tree_range(CLS(cls), args[0], UNBOUNDED, bound_from(args, argc, false))) \
    METHOD_RETURNING(owner, tail##Kind, 1, 2,                                                 \
                     tree_range(CLS(cls), args[0], bound_from(args, argc, true), UNBOUNDED))  \
    METHOD_RETURNING(owner, sub##Kind, 2, 4, tree_between(CLS(cls), args, argc))              \
    METHOD_RETURNING(owner, reversed, 0, 0, reversed(CLS(cls), args[0]))                      \
    METHOD_RETURNING(owner, descending##Kind, 0, 0, reversed(CLS(cls), args[0]))

RANGE_MEMBERS(TreeMap, TreeMap, Map)
RANGE_MEMBERS(NavigableSet, TreeSet, Set)

METHOD(LinkedHashMap, reversed, 0, 0)
{
    return reversed(CLS(LinkedHashMap), args[0]);
}

METHOD(LinkedHashSet, reversed, 0, 0)
{
    return reversed(CLS(LinkedHashSet), args[0]);
}

METHOD(TreeMap, navigableKeySet, 0, 0)
{
    return table_view_new(CLS(TreeMap_KeySet), tree_of(args[0]), PART_KEY);
}

METHOD(TreeMap, descendingKeySet, 0, 0)
{
    return table_view_new(CLS(TreeMap_KeySet), table_reversed(CLS(TreeMap), tree_of(args[0])),
                          PART_KEY);
}

METHOD(NavigableSet, descendingIterator, 0, 0)
{
    return table_iterator_new(table_view_of(reversed(CLS(TreeSet), args[0])));
}

HOST_INTERNAL(rt_is_reversed_view, "reversed-view?", 1, 1, "([coll])",
              "Whether a map or set of java.util shows another one backwards.")
{
    const Window *window = table_view_of(args[0]).table->window;
    return boolean(window != NULL && window->is_reversed);
}
