/* The generic operations on collections. Each does what the core function of its name does, for
 * any value: nil, strings, arrays, host collections and programs' own types included. */
#ifndef FRAMELET_VM_COLLECTIONS_COLLECTION_H
#define FRAMELET_VM_COLLECTIONS_COLLECTION_H

#include "vm/object/class.h"

int64_t coll_count(Value coll);
/* Out of range gives missing, or throws if that is NONE. */
Value coll_nth(Value coll, int64_t index, Value missing);
Value coll_get(Value coll, Value key, Value missing);
/* For a program's (get coll key fallback): a type's valAt can tell that from (get coll key). */
Value coll_get_or(Value coll, Value key, Value fallback);
bool coll_contains(Value coll, Value key);
Value coll_find(Value coll, Value key);
Value coll_conj(Value coll, Value item);
Value coll_assoc(Value coll, Value key, Value value);
Value coll_dissoc(Value coll, Value key);
Value coll_disj(Value coll, Value key);
Value coll_peek(Value coll);
Value coll_pop(Value coll);
Value coll_empty(Value coll);
/* Visits the keys and values of a map or nil. Returns false if visit stopped it. */
bool coll_each_entry(Value map, VisitEntry visit, void *data);

Value meta_of(Value v);
Value with_meta(Value v, Value meta);

#endif
