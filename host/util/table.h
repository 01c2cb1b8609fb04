/* The storage of java.util's maps and sets: entries that can be found by key and walked in order.
 */
#ifndef FRAMELET_HOST_UTIL_TABLE_H
#define FRAMELET_HOST_UTIL_TABLE_H

#include "vm/object/class.h"

typedef enum TableOrder {
    ORDER_HASH,     /* by bucket, as java.util.HashMap's iteration goes */
    ORDER_IDENTITY, /* the same, with keys that are compared by identity */
    ORDER_INSERTION,
    ORDER_ACCESS,
    ORDER_SORTED,
} TableOrder;

/* An entry is also the Map.Entry that programs see. */
typedef struct TableEntry {
    Object header;
    Value key, value;
    uint32_t hash;
    struct TableEntry *in_bucket;       /* the next one there */
    struct TableEntry *earlier, *later; /* absent in the orders by bucket */
} TableEntry;

typedef struct MutableTable {
    Object header;
    TableOrder order;
    /* If this is set, the fields below are unused: see table_window.h. */
    const struct Window *window;
    bool has_counts_as_keys; /* a Long then finds an Integer key: see int_keys.c */
    int32_t count;
    uint32_t changes;  /* to its keys or their order; iterators watch it */
    float load_factor; /* the buckets double when there are more entries than this for each */
    struct Buckets *buckets;
    Value tree; /* in ORDER_SORTED, in place of buckets: a sorted map from key to entry */
    TableEntry *first, *last;
} MutableTable;

static inline bool fits_in_integer(Value v)
{
    return is_fixnum(v) && fixnum_value(v) == (int32_t)fixnum_value(v);
}

/* It has at least `capacity` buckets. */
MutableTable *table_new(Class *cls, TableOrder order, int64_t capacity);
MutableTable *sorted_table_new(Class *cls, Value comparator);
void table_clear(MutableTable *table);
int32_t table_count(const MutableTable *table);
uint32_t table_changes(const MutableTable *table);
/* These two are for a sorted table. Its comparator is nil for the keys' own order. */
Value table_comparator(const MutableTable *table);
int table_compare(const MutableTable *table, Value a, Value b);

/* These give NULL where there is no such entry. */
TableEntry *table_find(const MutableTable *table, Value key);
TableEntry *table_first(const MutableTable *table);
/* Not for the orders by bucket. */
TableEntry *table_last(const MutableTable *table);
TableEntry *table_after(const MutableTable *table, const TableEntry *entry);
/* In a sorted table, the entry nearest to key in one direction. */
TableEntry *table_nearest(const MutableTable *table, Value key, bool ascending, bool may_equal);

/* The entry for key; a new one has the value nil. */
TableEntry *table_intern(MutableTable *table, Value key);
void table_remove(MutableTable *table, TableEntry *entry);
/* Counts as a use of the entry, for ORDER_ACCESS. */
void table_touch(MutableTable *table, TableEntry *entry);

#endif
