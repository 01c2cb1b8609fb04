/* Gathering what a collection holds into a ValueList. */
#include "vm/base/value_list.h"

#include "vm/seqs/seq.h"

bool value_list_add(Value item, void *list)
{
    LIST_PUSH(*(ValueList *)list, item);
    return true;
}

bool value_list_add_entry(Value key, Value value, void *list)
{
    return value_list_add(key, list) && value_list_add(value, list);
}

ValueList items_of(Value coll)
{
    ValueList items = {0};
    seq_each(coll, value_list_add, &items);
    return items;
}
