/* The methods of Iterable, Collection and List, for every class that has none of its own.
 *
 * Those that read go through the receiver's ops. Those that change it stand on add, set, remove and
 * the iterator's remove, which are refused here and which each mutable class supplies. */
#include "host/util/util.h"
#include "vm/collections/array.h"
#include "vm/exec/call.h"
#include "vm/object/class_loading.h"
#include "vm/object/defined.h"
#include "vm/object/upcalls.h"

Value non_null(Value v)
{
    if (v == NIL)
        THROW_BARE(NullPointerException);
    return v;
}

Value as_java_collection(Value v)
{
    return (Value)expect(v, CLS(JavaCollection));
}

/* Text and equality */

void text_add_element(Text *out, Value item, Value container)
{
    check_c_stack();
    if (item == NIL)
        text_add_c(out, "null");
    else if (item == container)
        text_add_c(out, has_trait(item, TRAIT_JAVA_MAP) ? "(this Map)" : "(this Collection)");
    else
        text_add_str(out, item);
}

void java_collection_to_string(Value coll, Text *out)
{
    const char *separator = "";
    text_add_c(out, "[");
    FOR_SEQ (cell, coll) {
        text_add_c(out, separator);
        text_add_element(out, seq_first(cell), coll);
        separator = ", ";
    }
    text_add_c(out, "]");
}

bool java_list_equals(Value list, Value other)
{
    return has_trait(other, TRAIT_JAVA_LIST) && sequential_equals(list, other);
}

/* Iterable and Iterator */

METHOD(Iterable, iterator, 0, 0)
{
    Value self = args[0];
    if (ops_of(self)->seq != NULL)
        return seq_iterator(self);
    if (!has_trait(self, TRAIT_JAVA_LIST))
        throw_missing_op(self, CLS(Iterable), "iterator");
    return list_iterator_new(self, 0);
}

static bool feed_consumer(Value item, void *consumer)
{
    CALL_AS_INTERFACE((Value)consumer, "accept", item);
    return true;
}

METHOD(Iterable, forEach, 1, 1)
{
    seq_each(args[0], feed_consumer, (void *)non_null(args[1]));
    return NIL;
}

METHOD(Iterator, forEachRemaining, 1, 1)
{
    while (is_truthy(CALL_METHOD("hasNext", args[0])))
        feed_consumer(CALL_METHOD("next", args[0]), (void *)args[1]);
    return NIL;
}

/* A program's own type inherits no refusal: it has left the method out. */
static _Noreturn void refuse(Value self, const char *name)
{
    if (is_defined_instance(self) && !is_library_class(class_of(self)) &&
        !has_trait(self, TRAIT_RECORD))
        throw_missing_method(self, name);
    THROW_BARE(UnsupportedOperationException);
}

#define REFUSED(cls, name, min, max) \
    METHOD(cls, name, min, max)      \
    {                                \
        refuse(args[0], #name);      \
    }

METHOD(Iterator, remove, 0, 0)
{
    THROW_BARE(UnsupportedOperationException);
}

REFUSED(JavaCollection, add, 1, 2)
REFUSED(JavaCollection, remove, 1, 1)
REFUSED(JavaCollection, clear, 0, 0)
REFUSED(JavaList, set, 2, 2)
REFUSED(JavaMap, put, 2, 2)
REFUSED(JavaMap, remove, 1, 2)
REFUSED(JavaMap, clear, 0, 0)
REFUSED(Map_Entry, setValue, 1, 1)

/* Reading */

static int64_t size_of(Value coll)
{
    if (has_defined_class(coll) && ops_of(coll)->count == NULL && !has_trait(coll, TRAIT_COLL))
        throw_missing_op(coll, CLS(JavaCollection), "size");
    return coll_count(coll);
}

typedef struct Search {
    Value wanted;
    bool (*same)(Value a, Value b);
    bool wants_last;
    int64_t position, found;
} Search;

static bool examine_item(Value item, void *data)
{
    Search *search = data;
    if (search->same(search->wanted, item))
        search->found = search->position;
    search->position++;
    return search->found < 0 || search->wants_last;
}

int64_t java_index_of(Value coll, Value item, bool wants_last)
{
    Search search = {item, has_trait(coll, TRAIT_COLL) ? equiv : java_equals, wants_last, 0, -1};
    seq_each(coll, examine_item, &search);
    return search.found;
}

static bool java_contains(Value coll, Value item)
{
    if (has_trait(coll, TRAIT_JAVA_SET) && ops_of(coll)->contains != NULL)
        return ops_of(coll)->contains(coll, item);
    return java_index_of(coll, item, false) >= 0;
}

static bool is_contained(Value item, void *coll)
{
    return java_contains((Value)coll, item);
}

METHOD(JavaCollection, size, 0, 0)
{
    return fixnum(size_of(args[0]));
}

METHOD(JavaCollection, contains, 1, 1)
{
    return boolean(java_contains(args[0], args[1]));
}

METHOD(JavaCollection, containsAll, 1, 1)
{
    return boolean(seq_each(as_java_collection(args[1]), is_contained, (void *)args[0]));
}

METHOD(JavaList, indexOf, 1, 1)
{
    return fixnum(java_index_of(args[0], args[1], false));
}

METHOD(JavaList, lastIndexOf, 1, 1)
{
    return fixnum(java_index_of(args[0], args[1], true));
}

METHOD(JavaCollection, isEmpty, 0, 0)
{
    Value self = args[0];
    return boolean(coll_counts_by_walking(self) ? seq_of(self) == NIL : size_of(self) == 0);
}

METHOD(JavaCollection, toArray, 0, 1)
{
    Value items = array_from(args[0]);
    if (argc == 1)
        return items;
    Value target = args[1];
    if (has_trait(target, TRAIT_FN) || is_instance(target, CLS(IntFunction)))
        target = CALL_AS_INTERFACE(target, "apply", fixnum(0));
    if (!is_array_of(target, ELEMENT_OBJECT))
        throw_cast(target, "[Ljava.lang.Object;");
    int32_t count = AS(Array, items)->length;
    if (AS(Array, target)->length < count)
        target = array_new_of(array_component(class_of(target)), count);
    for (int32_t i = 0; i < count; i++)
        array_set(target, i, array_get(items, i));
    if (AS(Array, target)->length > count)
        array_set(target, count, NIL);
    return target;
}

METHOD(JavaList, get, 1, 1)
{
    if (ops_of(args[0])->nth == NULL && !has_trait(args[0], TRAIT_SEQUENTIAL))
        throw_missing_op(args[0], CLS(JavaList), "get");
    return coll_nth(args[0], as_int(args[1]), NONE);
}

static Value non_empty(Value list)
{
    if (is_truthy(CALL_METHOD("isEmpty", list)))
        THROW_BARE(NoSuchElementException);
    return list;
}

METHOD(JavaList, getFirst, 0, 0)
{
    return CALL_METHOD("get", non_empty(args[0]), fixnum(0));
}

METHOD(JavaList, getLast, 0, 0)
{
    return CALL_METHOD("get", non_empty(args[0]), fixnum(size_of(args[0]) - 1));
}

METHOD(JavaList, listIterator, 0, 1)
{
    Value list = has_trait(args[0], TRAIT_SEQ) ? vector_from(args[0]) : args[0];
    return list_iterator_new(list, argc == 2 ? as_int(args[1]) : 0);
}

METHOD(JavaList, subList, 2, 2)
{
    Value list = args[0];
    int32_t start = as_int(args[1]), end = as_int(args[2]);
    if (has_trait(list, TRAIT_VECTOR))
        return subvector_new(list, start, end);
    if (has_trait(list, TRAIT_COLL))
        return read_only_list(subvector_new(vector_from(list), start, end));
    return sub_list_new(list, start, end);
}

/* Changing */

Value as_changeable(Value coll)
{
    if (has_trait(coll, TRAIT_COLL) || is_read_only_view(coll))
        THROW_BARE(UnsupportedOperationException);
    return coll;
}

METHOD(JavaCollection, addAll, 1, 2)
{
    Value self = as_changeable(args[0]);
    Value items = vector_from(as_java_collection(args[argc - 1]));
    bool has_changed = false;
    for (int32_t i = 0; i < AS(Vector, items)->count; i++) {
        Value item = vector_at(items, i);
        Value result = argc == 2 ? CALL_METHOD("add", self, item)
                                 : CALL_METHOD("add", self, fixnum(as_int(args[1]) + i), item);
        has_changed |= result != FALSE_VALUE;
    }
    return boolean(has_changed);
}

/* Removes the items for which the judge's method gives the verdict. */
static Value remove_judged(Value coll, Value judge, const char *method, bool verdict)
{
    Value iterator = CALL_METHOD("iterator", as_changeable(coll));
    bool is_predicate = strcmp(method, "test") == 0;
    bool has_changed = false;
    while (is_truthy(CALL_METHOD("hasNext", iterator))) {
        Value item = CALL_METHOD("next", iterator);
        Value answer = is_predicate ? CALL_AS_INTERFACE(judge, method, item)
                                    : CALL_METHOD(method, judge, item);
        if (is_truthy(answer) == verdict) {
            CALL_METHOD("remove", iterator);
            has_changed = true;
        }
    }
    return boolean(has_changed);
}

METHOD(JavaCollection, removeIf, 1, 1)
{
    return remove_judged(args[0], args[1], "test", true);
}

METHOD(JavaCollection, removeAll, 1, 1)
{
    return remove_judged(args[0], as_java_collection(args[1]), "contains", true);
}

METHOD(JavaCollection, retainAll, 1, 1)
{
    return remove_judged(args[0], as_java_collection(args[1]), "contains", false);
}

void list_overwrite(Value list, Value items)
{
    int64_t index = 0;
    as_changeable(list);
    FOR_SEQ (cell, items) {
        CALL_METHOD("set", list, fixnum(index), seq_first(cell));
        index++;
    }
}

METHOD(JavaList, sort, 1, 1)
{
    Value sort = UPCALL_BUILTIN(core_sort);
    list_overwrite(args[0], args[1] == NIL ? call1(sort, args[0]) : call2(sort, args[1], args[0]));
    return NIL;
}

METHOD(JavaList, replaceAll, 1, 1)
{
    VectorBuilder results = {0};
    FOR_SEQ (cell, as_changeable(args[0]))
        vector_builder_add(CALL_AS_INTERFACE(args[1], "apply", seq_first(cell)), &results);
    list_overwrite(args[0], vector_builder_finish(&results));
    return NIL;
}
