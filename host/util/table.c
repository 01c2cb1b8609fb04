/* The storage of java.util's maps and sets: chained buckets or a sorted map to find entries, and a
 * doubly linked list for the orders that buckets do not give. */
#include "host/util/table.h"

#include "host/util/table_window.h"
#include "host/util/util.h"
#include "vm/collections/sorted.h"

#define MOST_BUCKETS (1 << 30)
#define USUAL_LOAD_FACTOR 0.75F

/* The size lies with the chains, so that no race between threads can reach outside them. */
typedef struct Buckets {
    uint32_t mask;
    TableEntry *chains[];
} Buckets;

static Buckets *buckets_new(size_t count)
{
    Buckets *buckets = heap_alloc(sizeof(Buckets) + count * sizeof(TableEntry *));
    buckets->mask = (uint32_t)count - 1;
    return buckets;
}

MutableTable *table_new(Class *cls, TableOrder order, int64_t capacity)
{
    int64_t count = 1;
    while (count < capacity && count < MOST_BUCKETS)
        count *= 2;
    MutableTable *table = NEW_OBJECT(MutableTable, cls);
    table->order = order;
    table->load_factor = USUAL_LOAD_FACTOR;
    table->buckets = buckets_new((size_t)count);
    return table;
}

MutableTable *sorted_table_new(Class *cls, Value comparator)
{
    MutableTable *table = NEW_OBJECT(MutableTable, cls);
    table->order = ORDER_SORTED;
    table->tree = sorted_map_empty(comparator);
    return table;
}

static MutableTable *whole_of(const MutableTable *table)
{
    return table->window != NULL ? table->window->whole : (MutableTable *)table;
}

int32_t table_count(const MutableTable *table)
{
    return table->window != NULL ? window_count(table->window) : table->count;
}

uint32_t table_changes(const MutableTable *table)
{
    return whole_of(table)->changes;
}

void table_clear(MutableTable *table)
{
    if (table->window != NULL) {
        for (TableEntry *entry; (entry = table_first(table)) != NULL;)
            table_remove(table, entry);
        return;
    }
    if (table->order == ORDER_SORTED)
        table->tree = coll_empty(table->tree);
    else
        table->buckets = buckets_new((size_t)table->buckets->mask + 1);
    table->first = table->last = NULL;
    table->count = 0;
    table->changes++;
}

static bool is_linked(const MutableTable *table)
{
    return table->order != ORDER_HASH && table->order != ORDER_IDENTITY;
}

/* Buckets */

/* The high half is folded in, as the JVM does; iteration order depends on it. */
static uint32_t key_hash(const MutableTable *table, Value key)
{
    uint32_t hash =
        (uint32_t)(table->order == ORDER_IDENTITY ? identity_hash(key) : java_hash_code(key));
    return hash ^ (hash >> 16);
}

/* The link in the hash's chain that points to entry, or the one at its end. */
static TableEntry **link_to(Buckets *buckets, uint32_t hash, const TableEntry *entry)
{
    TableEntry **link = &buckets->chains[hash & buckets->mask];
    for (TableEntry *at = *link; at != NULL && at != entry; at = *link)
        link = &at->in_bucket;
    return link;
}

static TableEntry *find_in_chain(const MutableTable *table, Value key, uint32_t hash)
{
    const Buckets *buckets = table->buckets;
    TableEntry *entry = buckets->chains[hash & buckets->mask];
    for (; entry != NULL; entry = entry->in_bucket) {
        if (entry->key == key ||
            (entry->hash == hash && table->order != ORDER_IDENTITY && java_equals(key, entry->key)))
            break;
    }
    return entry;
}

static void grow_if_crowded(MutableTable *table)
{
    const Buckets *old = table->buckets;
    size_t count = (size_t)old->mask + 1;
    if (table->count <= (double)count * table->load_factor || count >= MOST_BUCKETS)
        return;
    Buckets *larger = buckets_new(2 * count);
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(old->chains[(i + 8) & old->mask]);
        TableEntry **ends[] = {&larger->chains[i], &larger->chains[count + i]};
        for (TableEntry *entry = old->chains[i], *next; entry != NULL; entry = next) {
            TableEntry ***end = &ends[(entry->hash & count) != 0];
            next = entry->in_bucket;
            entry->in_bucket = NULL;
            **end = entry;
            *end = &entry->in_bucket;
        }
    }
    table->buckets = larger;
}

static TableEntry *first_from_bucket(const Buckets *buckets, size_t index)
{
    for (; index <= buckets->mask; index++) {
        if (buckets->chains[index] != NULL)
            return buckets->chains[index];
    }
    return NULL;
}

/* The linked order */

/* Either may be NULL, for an end of the order. */
static void make_neighbours(MutableTable *table, TableEntry *earlier, TableEntry *later)
{
    if (earlier != NULL)
        earlier->later = later;
    else
        table->first = later;
    if (later != NULL)
        later->earlier = earlier;
    else
        table->last = earlier;
}

static void link_before(MutableTable *table, TableEntry *entry, TableEntry *later)
{
    make_neighbours(table, later != NULL ? later->earlier : table->last, entry);
    make_neighbours(table, entry, later);
}

static void unlink_entry(MutableTable *table, const TableEntry *entry)
{
    make_neighbours(table, entry->earlier, entry->later);
}

/* Reading */

static Value sortable(const MutableTable *table, Value key)
{
    return sorted_comparator(table->tree) == NIL ? non_null(key) : key;
}

Value table_comparator(const MutableTable *table)
{
    Value comparator = sorted_comparator(whole_of(table)->tree);
    bool is_reversed = table->window != NULL && table->window->is_reversed;
    return is_reversed ? comparator_reversed(comparator) : comparator;
}

int table_compare(const MutableTable *table, Value a, Value b)
{
    return compare_using(table_comparator(table), sortable(whole_of(table), a), b);
}

/* The Integer key that a Long stands for, or else the key itself. */
static Value key_in_use(const MutableTable *table, Value key)
{
    if (likely(!table->has_counts_as_keys) || !fits_in_integer(key))
        return key;
    Value boxed = IMMEDIATE(IMMEDIATE_INTEGER, fixnum_value(key));
    return find_in_chain(table, boxed, key_hash(table, boxed)) != NULL ? boxed : key;
}

TableEntry *table_find(const MutableTable *table, Value key)
{
    if (table->window != NULL)
        return window_admits(table->window, key) ? table_find(whole_of(table), key) : NULL;
    if (table->order == ORDER_SORTED)
        return AS(TableEntry, coll_get(table->tree, sortable(table, key), NIL));
    key = key_in_use(table, key);
    return find_in_chain(table, key, key_hash(table, key));
}

TableEntry *table_first(const MutableTable *table)
{
    if (table->window != NULL)
        return window_end(table->window, true);
    return is_linked(table) ? table->first : first_from_bucket(table->buckets, 0);
}

TableEntry *table_last(const MutableTable *table)
{
    return table->window != NULL ? window_end(table->window, false) : table->last;
}

TableEntry *table_after(const MutableTable *table, const TableEntry *entry)
{
    if (table->window != NULL)
        return window_after(table->window, entry);
    if (is_linked(table))
        return entry->later;
    if (entry->in_bucket != NULL)
        return entry->in_bucket;
    const Buckets *buckets = table->buckets;
    return first_from_bucket(buckets, (size_t)(entry->hash & buckets->mask) + 1);
}

TableEntry *table_nearest(const MutableTable *table, Value key, bool ascending, bool may_equal)
{
    if (table->window != NULL)
        return window_nearest(table->window, key, ascending, may_equal);
    TableEntry *entry =
        AS(TableEntry, sorted_nearest(table->tree, sortable(table, key), ascending));
    if (entry == NULL)
        return NULL;
    if (may_equal || compare_using(sorted_comparator(table->tree), key, entry->key) != 0)
        return entry;
    return ascending ? entry->later : entry->earlier;
}

/* Changing */

TableEntry *table_intern(MutableTable *table, Value key)
{
    if (table->window != NULL && !window_admits(table->window, key))
        THROW(IllegalArgumentException, "key out of range");
    table = whole_of(table);
    key = key_in_use(table, key);
    bool is_sorted = table->order == ORDER_SORTED;
    uint32_t hash = is_sorted ? 0 : key_hash(table, key);
    TableEntry *entry = is_sorted ? table_find(table, key) : find_in_chain(table, key, hash);
    if (entry != NULL) {
        table_touch(table, entry);
        return entry;
    }
    entry = object_alloc(CLS(HashMap_Node),
                         is_linked(table) ? sizeof *entry : offsetof(TableEntry, earlier));
    entry->key = key;
    entry->hash = hash;
    TableEntry *later = is_sorted ? table_nearest(table, key, true, true) : NULL;
    if (is_sorted)
        table->tree = private_sorted_put(table->tree, key, (Value)entry);
    else
        *link_to(table->buckets, hash, NULL) = entry;
    if (is_linked(table))
        link_before(table, entry, later);
    table->count++;
    table->changes++;
    if (!is_sorted)
        grow_if_crowded(table);
    return entry;
}

void table_remove(MutableTable *table, TableEntry *entry)
{
    table = whole_of(table);
    if (table->order == ORDER_SORTED)
        table->tree = coll_dissoc(table->tree, entry->key);
    else
        *link_to(table->buckets, entry->hash, entry) = entry->in_bucket;
    if (is_linked(table))
        unlink_entry(table, entry);
    table->count--;
    table->changes++;
}

void table_touch(MutableTable *table, TableEntry *entry)
{
    table = whole_of(table);
    if (table->order != ORDER_ACCESS || entry == table->last)
        return;
    unlink_entry(table, entry);
    link_before(table, entry, NULL);
    table->changes++;
}
