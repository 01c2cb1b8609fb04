/* The numbers that one save has given to objects, by address. Start with a zeroed one.
 *
 * There may be millions, so this is no hash table of them. Each page of memory that holds any gets
 * an array with a place for every object that could start there: nothing collides or is ever moved,
 * and objects that were made together share cache lines here too. */
#ifndef FRAMELET_DEBUG_STORE_NUMBERING_H
#define FRAMELET_DEBUG_STORE_NUMBERING_H

#include "vm/base/identity_table.h"

typedef struct Numbering {
    IdentityTable pages;
    uintptr_t last_page;
    uint32_t *last_places;
    struct KeptObjects *kept;
} Numbering;

/* The place of an object's number, which is 0 at first. It stays good. */
uint32_t *number_place(Numbering *numbering, const void *object);
/* Keeps an object alive, so that no other gets its address and with it its number. */
void numbering_keep(Numbering *numbering, const void *object);

#endif
