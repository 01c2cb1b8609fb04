/* The static methods that make and rearrange collections: java.util.Collections, and List/of and
 * its kin. */
#include "host/util/search.h"
#include "host/util/util.h"
#include "vm/collections/array.h"

/* Collections */

CLASS(Collections, "java.util.Collections", "");

static Value as_list(Value v)
{
    return (Value)expect(v, CLS(JavaList));
}

static Value fixed_set(Value set)
{
    return read_only_set(set, set);
}

STATIC_FIELD(Collections, EMPTY_LIST)
{
    return ONCE(read_only_list(vector_empty()));
}

STATIC_FIELD(Collections, EMPTY_SET)
{
    return ONCE(fixed_set(set_empty()));
}

STATIC_FIELD(Collections, EMPTY_MAP)
{
    return ONCE(read_only_map(map_empty()));
}

STATIC_METHOD(Collections, emptyList, 0, 0)
{
    return read_only_list(vector_empty());
}

STATIC_METHOD(Collections, emptySet, 0, 0)
{
    return fixed_set(set_empty());
}

STATIC_METHOD(Collections, emptyMap, 0, 0)
{
    return read_only_map(map_empty());
}

STATIC_METHOD(Collections, emptyIterator, 0, 0)
{
    return seq_iterator(NIL);
}

STATIC_METHOD(Collections, singletonList, 1, 1)
{
    return read_only_list(vector_new(args, 1));
}

STATIC_METHOD(Collections, singleton, 1, 1)
{
    return fixed_set(construct(CLS(LinkedHashSet), (Value[]){vector_new(args, 1)}, 1));
}

/* A table, and not a persistent map, since that would take an Integer key for a Long. */
static Value fixed_map(const Value *keys_and_values, int count)
{
    Value map = construct(CLS(LinkedHashMap), NULL, 0);
    for (int i = 0; i < count; i += 2)
        if (CALL_METHOD("put", map, keys_and_values[i], keys_and_values[i + 1]) != NIL)
            THROW(IllegalArgumentException, "duplicate key: %S", keys_and_values[i]);
    return read_only_map(map);
}

STATIC_METHOD(Collections, singletonMap, 2, 2)
{
    return fixed_map(args, 2);
}

STATIC_METHOD(Collections, unmodifiableCollection, 1, 1)
{
    return read_only_collection(as_java_collection(args[0]));
}

STATIC_METHOD(Collections, unmodifiableList, 1, 1)
{
    return read_only_list(as_list(args[0]));
}

STATIC_METHOD(Collections, unmodifiableSet, 1, 1)
{
    return fixed_set((Value)expect(args[0], CLS(JavaSet)));
}

STATIC_METHOD(Collections, unmodifiableMap, 1, 1)
{
    return read_only_map((Value)expect(args[0], CLS(JavaMap)));
}

STATIC_METHOD(Collections, reverseOrder, 0, 1)
{
    return comparator_reversed(argc == 1 ? args[0] : NIL);
}

STATIC_METHOD(Collections, sort, 1, 2)
{
    return CALL_METHOD("sort", as_list(args[0]), argc == 2 ? args[1] : NIL);
}

STATIC_METHOD(Collections, addAll, 2, 2)
{
    return CALL_METHOD("addAll", as_java_collection(args[0]), vector_from(args[1]));
}

static Value copies(int64_t count, Value item)
{
    VectorBuilder items = {0};
    for (int64_t i = 0; i < count; i++)
        vector_builder_add(item, &items);
    return vector_builder_finish(&items);
}

STATIC_METHOD(Collections, nCopies, 2, 2)
{
    if (as_int(args[0]) < 0)
        THROW(IllegalArgumentException, "List length = %d", as_int(args[0]));
    return read_only_list(copies(as_int(args[0]), args[1]));
}

STATIC_METHOD(Collections, fill, 2, 2)
{
    list_overwrite(args[0], copies(coll_count(as_list(args[0])), args[1]));
    return NIL;
}

STATIC_METHOD(Collections, reverse, 1, 1)
{
    list_overwrite(args[0], vector_rseq(vector_from(as_list(args[0]))));
    return NIL;
}

static Value swap_elements(Value list, Value a, Value b)
{
    CALL_METHOD("set", list, a, CALL_METHOD("set", list, b, CALL_METHOD("get", list, a)));
    return NIL;
}

STATIC_METHOD(Collections, swap, 3, 3)
{
    return swap_elements(as_list(args[0]), args[1], args[2]);
}

/* From the end down, each place swaps with one at or before it: a seed gives the JVM's order. */
STATIC_METHOD(Collections, shuffle, 1, 2)
{
    Value random = argc == 2 ? args[1] : construct(CLS(Random), NULL, 0);
    for (int64_t left = coll_count(as_list(args[0])); left > 1; left--)
        swap_elements(args[0], fixnum(left - 1), CALL_METHOD("nextInt", random, fixnum(left)));
    return NIL;
}

STATIC_METHOD(Collections, rotate, 2, 2)
{
    Value items = vector_from(as_list(args[0]));
    int64_t count = AS(Vector, items)->count, distance = as_int(args[1]);
    for (int64_t i = 0; i < count; i++)
        CALL_METHOD("set", args[0], fixnum(((i + distance) % count + count) % count),
                    vector_at(items, i));
    return NIL;
}

/* The first of the greatest items if sign is 1, of the least if it is -1. */
static Value extreme(const Value *args, int argc, int sign)
{
    Value comparator = argc == 2 ? args[1] : NIL;
    Value items = seq_of(as_java_collection(args[0]));
    if (items == NIL)
        THROW_BARE(NoSuchElementException);
    Value best = seq_first(items);
    FOR_SEQ (cell, seq_next(items)) {
        if ((int64_t)sign * compare_using(comparator, seq_first(cell), best) > 0)
            best = seq_first(cell);
    }
    return best;
}

STATIC_METHOD(Collections, max, 1, 2)
{
    return extreme(args, argc, 1);
}

STATIC_METHOD(Collections, min, 1, 2)
{
    return extreme(args, argc, -1);
}

STATIC_METHOD(Collections, frequency, 2, 2)
{
    int64_t count = 0;
    FOR_SEQ (cell, as_java_collection(args[0]))
        count += java_equals(args[1], seq_first(cell));
    return fixnum(count);
}

STATIC_METHOD(Collections, disjoint, 2, 2)
{
    FOR_SEQ (cell, as_java_collection(args[0])) {
        if (is_truthy(CALL_METHOD("contains", as_java_collection(args[1]), seq_first(cell))))
            return FALSE_VALUE;
    }
    return TRUE_VALUE;
}

static int order_in_list(const Sought *sought, int64_t index)
{
    Value item = CALL_METHOD("get", sought->items, fixnum(index));
    return compare_using(sought->comparator, item, sought->key);
}

STATIC_METHOD(Collections, binarySearch, 2, 3)
{
    Sought sought = {as_list(args[0]), args[1], argc == 3 ? args[2] : NIL, order_in_list};
    return fixnum(binary_search(sought, 0, coll_count(args[0])));
}

STATIC_METHOD(Collections, list, 1, 1)
{
    Value list = construct(CLS(ArrayList), NULL, 0);
    while (is_truthy(CALL_METHOD("hasMoreElements", args[0])))
        CALL_METHOD("add", list, CALL_METHOD("nextElement", args[0]));
    return list;
}

typedef struct IteratorEnumeration {
    Object header;
    Value iterator;
} IteratorEnumeration;

CLASS(Collections_Enumeration, "java.util.Collections$Enumeration", "java.util.Enumeration");

STATIC_METHOD(Collections, enumeration, 1, 1)
{
    IteratorEnumeration *result = NEW_OBJECT(IteratorEnumeration, CLS(Collections_Enumeration));
    result->iterator = CALL_METHOD("iterator", as_java_collection(args[0]));
    return (Value)result;
}

static Value iterator_in(Value enumeration)
{
    return AS(IteratorEnumeration, expect(enumeration, CLS(Collections_Enumeration)))->iterator;
}

METHOD(Collections_Enumeration, hasMoreElements, 0, 0)
{
    return CALL_METHOD("hasNext", iterator_in(args[0]));
}

METHOD(Collections_Enumeration, nextElement, 0, 0)
{
    return CALL_METHOD("next", iterator_in(args[0]));
}

/* List/of and its kin, none of which take nil */

static Value without_nil(Value items)
{
    if (java_index_of(items, NIL, false) >= 0)
        THROW_BARE(NullPointerException);
    return items;
}

/* One array stands for Java's variable arguments. */
static Value given_items(const Value *args, int argc)
{
    bool is_packed = argc == 1 && is_array_of(args[0], ELEMENT_OBJECT);
    return without_nil(is_packed ? vector_from(args[0]) : vector_new(args, (size_t)argc));
}

static Value set_copy(Value items)
{
    return fixed_set(construct(CLS(LinkedHashSet), (Value[]){without_nil(items)}, 1));
}

STATIC_METHOD(JavaList, of, 0, 10)
{
    return read_only_list(given_items(args, argc));
}

STATIC_METHOD(JavaList, copyOf, 1, 1)
{
    return read_only_list(without_nil(vector_from(as_java_collection(args[0]))));
}

STATIC_METHOD(JavaSet, copyOf, 1, 1)
{
    return set_copy(args[0]);
}

STATIC_METHOD(JavaMap, copyOf, 1, 1)
{
    return read_only_map(construct(CLS(LinkedHashMap), args, 1));
}

STATIC_METHOD(JavaSet, of, 0, 10)
{
    Value items = given_items(args, argc), set = set_copy(items);
    if (coll_count(set) != coll_count(items))
        THROW(IllegalArgumentException, "duplicate element among %S", items);
    return set;
}

STATIC_METHOD(JavaMap, of, 0, 20)
{
    without_nil(vector_new(args, (size_t)argc));
    if (argc % 2 != 0)
        THROW(IllegalArgumentException, "Map/of takes keys and values in pairs");
    return fixed_map(args, argc);
}
