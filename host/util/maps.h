/* What the files of java.util's maps and sets share. */
#ifndef FRAMELET_HOST_UTIL_MAPS_H
#define FRAMELET_HOST_UTIL_MAPS_H

#include "host/util/table.h"

/* entries.c */

bool table_entry_equals(Value entry, Value other);
int32_t table_entry_hash_code(Value entry);
void table_entry_to_string(Value entry, Text *out);
#define TABLE_ENTRY_OPS                                               \
    .equals = table_entry_equals, .hash_code = table_entry_hash_code, \
    .to_string = table_entry_to_string

/* An entry that is in no table. */
Value table_entry_new(Class *cls, Value key, Value value);
/* Gives the value that it had. */
Value table_entry_replace(TableEntry *entry, Value value);

/* maps.c */

typedef enum Part { PART_KEY, PART_VALUE, PART_ENTRY } Part;

/* A collection of one part of each of a table's entries. */
typedef struct View {
    Object header;
    MutableTable *table;
    Part part;
} View;

Value table_view_new(Class *cls, MutableTable *table, Part part);
/* Whether v is a map that is a table, or a view of one. */
bool has_table(Value v);
/* A view, or a map as the view of its entries. */
View table_view_of(Value v);
Value table_iterator_new(View view);
/* nil if entry is NULL. */
Value table_entry_part(const TableEntry *entry, Part part);
/* The set that a table made for a class of sets stands for. */
Value table_as_set(MutableTable *table);

/* host/concurrent/concurrent_map.c */

/* Whether v is a ConcurrentHashMap, or its set of keys, that is to take this count as an Integer.
 * If so, a Long finds such keys in it from now on. */
bool concurrent_map_takes_count(Value v, Value count);

#endif
