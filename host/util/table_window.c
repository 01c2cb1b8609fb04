/* Windows on tables: see table_window.h. */
#include "host/util/table_window.h"

#include "host/util/util.h"

/* Whether key lies beyond a bound: side is -1 for a low one, and 1 for a high one. */
static bool is_beyond(const Window *window, Bound bound, int side, Value key)
{
    if (bound.key == NONE)
        return false;
    int order = table_compare(window->whole, key, bound.key);
    return order == 0 ? !bound.is_included : (order > 0) == (side > 0);
}

bool window_admits(const Window *window, Value key)
{
    return !is_beyond(window, window->low, -1, key) && !is_beyond(window, window->high, 1, key);
}

/* For an entry that was reached by going in one direction of the whole. */
static TableEntry *unless_past_end(const Window *window, TableEntry *entry, bool ascending)
{
    Bound end = ascending ? window->high : window->low;
    return entry == NULL || is_beyond(window, end, ascending ? 1 : -1, entry->key) ? NULL : entry;
}

TableEntry *window_end(const Window *window, bool forwards)
{
    bool ascending = forwards != window->is_reversed;
    Bound start = ascending ? window->low : window->high;
    TableEntry *entry = ascending ? window->whole->first : window->whole->last;
    if (start.key != NONE)
        entry = table_nearest(window->whole, start.key, ascending, start.is_included);
    return unless_past_end(window, entry, ascending);
}

TableEntry *window_after(const Window *window, const TableEntry *entry)
{
    bool ascending = !window->is_reversed;
    return unless_past_end(window, ascending ? entry->later : entry->earlier, ascending);
}

TableEntry *window_nearest(const Window *window, Value key, bool forwards, bool may_equal)
{
    bool ascending = forwards != window->is_reversed;
    if (is_beyond(window, ascending ? window->low : window->high, ascending ? -1 : 1, key))
        return window_end(window, forwards);
    return unless_past_end(window, table_nearest(window->whole, key, ascending, may_equal),
                           ascending);
}

int32_t window_count(const Window *window)
{
    if (window->low.key == NONE && window->high.key == NONE)
        return window->whole->count;
    int32_t count = 0;
    for (TableEntry *entry = window_end(window, true); entry != NULL;
         entry = window_after(window, entry))
        count++;
    return count;
}

/* Making windows */

static Window window_of(MutableTable *table)
{
    return table->window != NULL ? *table->window : (Window){table, UNBOUNDED, UNBOUNDED, false};
}

static MutableTable *table_showing(Class *cls, Window window)
{
    Window *kept = NEW(Window);
    *kept = window;
    MutableTable *table = NEW_OBJECT(MutableTable, cls);
    table->order = window.whole->order;
    table->window = kept;
    return table;
}

MutableTable *table_reversed(Class *cls, MutableTable *table)
{
    Window window = window_of(table);
    window.is_reversed = !window.is_reversed;
    return table_showing(cls, window);
}

/* A bound that leaves its key out may lie on one of the window's that does so too. */
static void check_bound(Window window, Bound bound, const char *role)
{
    if (bound.key == NONE)
        return;
    table_compare(window.whole, bound.key, bound.key);
    window.low.is_included |= !bound.is_included;
    window.high.is_included |= !bound.is_included;
    if (!window_admits(&window, bound.key))
        THROW(IllegalArgumentException, "%s out of range", role);
}

MutableTable *table_range(Class *cls, MutableTable *table, Bound from, Bound to)
{
    Window window = window_of(table);
    check_bound(window, from, "fromKey");
    check_bound(window, to, "toKey");
    Bound low = window.is_reversed ? to : from, high = window.is_reversed ? from : to;
    if (low.key != NONE && high.key != NONE && table_compare(window.whole, low.key, high.key) > 0)
        THROW(IllegalArgumentException, "fromKey > toKey");
    if (low.key != NONE)
        window.low = low;
    if (high.key != NONE)
        window.high = high;
    return table_showing(cls, window);
}
