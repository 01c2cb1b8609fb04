/* A table from addresses to words, which keeps its keys alive. Start with a zeroed one. */
#ifndef FRAMELET_VM_BASE_IDENTITY_TABLE_H
#define FRAMELET_VM_BASE_IDENTITY_TABLE_H

#include "vm/value.h"

typedef struct IdentityTable {
    struct IdentityEntry *entries;
    size_t count, capacity;
} IdentityTable;

/* The place of key's word, which is nil at first. It is good until the next call. */
Value *identity_slot(IdentityTable *table, const void *key);
/* key's word, or nil. Adds nothing. */
Value identity_get(const IdentityTable *table, const void *key);

#endif
