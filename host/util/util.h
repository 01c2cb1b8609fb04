/* What the java.util classes share. */
#ifndef FRAMELET_HOST_UTIL_UTIL_H
#define FRAMELET_HOST_UTIL_UTIL_H

#include "vm/collections/internal.h"
#include "vm/concurrent/monitor.h"
#include "vm/numbers/number.h"
#include "vm/object/member.h"
#include "vm/text/text.h"

Value non_null(Value v);
/* v, which must be a java.util.Collection. */
Value as_java_collection(Value v);
/* v, which must be nil, a function or a Comparator. */
Value as_comparator_or_nil(Value v);
Value comparator_reversed(Value comparator);

/* Appends String.valueOf(item), or a short stand-in if item is its own container. */
void text_add_element(Text *out, Value item, Value container);
/* Java's toString: [a, b] and {a=1, b=2}. */
void java_collection_to_string(Value coll, Text *out);
void java_map_to_string(Value map, Text *out);
bool java_list_equals(Value list, Value other);

#define JAVA_LIST_OPS                                              \
    .equals = java_list_equals, .hash_code = sequential_hash_code, \
    .to_string = java_collection_to_string
#define JAVA_SET_OPS \
    .equals = set_equiv, .hash_code = set_hash_code, .to_string = java_collection_to_string
#define JAVA_MAP_OPS \
    .equals = map_equals, .hash_code = map_hash_code, .to_string = java_map_to_string

/* Like METHOD_RETURNING, for a method that holds its receiver's lock. */
#define SYNCHRONIZED_RETURNING(cls, name, min, max, result) \
    METHOD(cls, name, min, max)                             \
    {                                                       \
        if (!threads_are_running)                           \
            return result;                                  \
        Cleanup cleanup;                                    \
        monitor_enter(args[0], &cleanup);                   \
        Value outcome = result;                             \
        monitor_leave(&cleanup);                            \
        return outcome;                                     \
    }

/* Views that read another collection and refuse changes. */
Value read_only_list(Value list);
Value read_only_collection(Value coll);
/* members has the same items as keys or elements, and answers `contains`; nil if there is none. */
Value read_only_set(Value items, Value members);
Value read_only_map(Value map);
bool is_read_only_view(Value v);
/* coll, unless it is persistent or a read-only view: UnsupportedOperationException. */
Value as_changeable(Value coll);

/* The first or last position of item, or -1. A persistent collection compares by =. */
int64_t java_index_of(Value coll, Value item, bool wants_last);
/* Sets the list's elements, from the first on, to the items. */
void list_overwrite(Value list, Value items);
/* What Arrays/asList gives: a list that reads and writes the array. */
Value array_as_list(Value array);
/* What subList gives: a window that reads and changes the list. */
Value sub_list_new(Value list, int32_t start, int32_t end);

/* A ListIterator that works through the list's get, set, add and remove. */
Value list_iterator_new(Value list, int64_t position);
/* An iterator over items, a copy of what coll holds, that removes from coll by value. */
Value copy_iterator_new(Value coll, Value items);
/* How often items have been added to or removed from an ArrayList or its kin; else 0. */
uint32_t list_change_count(Value list);

#endif
