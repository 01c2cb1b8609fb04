/* Open addressing on identity. */
#include "vm/base/identity_table.h"

#include "vm/memory/heap.h"

#define FIRST_CAPACITY 64

typedef struct IdentityEntry {
    const void *key;
    Value value;
} IdentityEntry;

static IdentityEntry *find(const IdentityTable *table, const void *key)
{
    for (size_t index = (uintptr_t)key * 0x9e3779b97f4a7c15U >> 32;; index++) {
        IdentityEntry *entry = &table->entries[index & (table->capacity - 1)];
        if (entry->key == key || entry->key == NULL)
            return entry;
    }
}

static void grow(IdentityTable *table)
{
    IdentityTable old = *table;
    size_t capacity = old.capacity == 0 ? FIRST_CAPACITY : 2 * old.capacity;
    table->entries = NEW_ARRAY(IdentityEntry, capacity);
    table->capacity = capacity;
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].key != NULL)
            *find(table, old.entries[i].key) = old.entries[i];
}

Value *identity_slot(IdentityTable *table, const void *key)
{
    if (2 * table->count >= table->capacity)
        grow(table);
    IdentityEntry *entry = find(table, key);
    table->count += entry->key == NULL;
    entry->key = key;
    return &entry->value;
}

Value identity_get(const IdentityTable *table, const void *key)
{
    return table->capacity == 0 ? NIL : find(table, key)->value;
}
