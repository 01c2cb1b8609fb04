/* Gathering what a collection holds into a ValueList. */
#ifndef FRAMELET_VM_BASE_VALUE_LIST_H
#define FRAMELET_VM_BASE_VALUE_LIST_H

#include "vm/memory/heap.h"

/* A Visit and a VisitEntry, with a ValueList for their data. The second adds a key and its value.
 */
bool value_list_add(Value item, void *list);
bool value_list_add_entry(Value key, Value value, void *list);

/* The items of any seqable. */
ValueList items_of(Value coll);

#endif
