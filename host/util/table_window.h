/* Windows: tables that have no entries of their own, and show a range of another's, or all of them
 * backwards. table.c hands each operation on one to the function of its name here. */
#ifndef FRAMELET_HOST_UTIL_TABLE_WINDOW_H
#define FRAMELET_HOST_UTIL_TABLE_WINDOW_H

#include "host/util/table.h"

typedef struct Bound {
    Value key; /* NONE for no bound */
    bool is_included;
} Bound;

#define UNBOUNDED ((Bound){NONE, true})

typedef struct Window {
    MutableTable *whole; /* never itself a window */
    Bound low, high;     /* in the order of the whole */
    bool is_reversed;
} Window;

/* The part of a sorted table between two bounds, which are in that table's own order. */
MutableTable *table_range(Class *cls, MutableTable *table, Bound from, Bound to);
/* For a table that is sorted, or is in order of insertion or access. */
MutableTable *table_reversed(Class *cls, MutableTable *table);

bool window_admits(const Window *window, Value key);
int32_t window_count(const Window *window);
/* `forwards` is by the window's own order. */
TableEntry *window_end(const Window *window, bool forwards);
TableEntry *window_after(const Window *window, const TableEntry *entry);
TableEntry *window_nearest(const Window *window, Value key, bool forwards, bool may_equal);

#endif
