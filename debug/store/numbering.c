/* Numbers by address. See numbering.h. */
#include "debug/store/numbering.h"

#include "vm/memory/heap.h"

#define PAGE_BYTES 4096
#define GRANULE_BYTES 16
#define KEPT_PER_BLOCK 4000

typedef struct KeptObjects {
    struct KeptObjects *earlier;
    int count;
    const void *objects[KEPT_PER_BLOCK];
} KeptObjects;

uint32_t *number_place(Numbering *numbering, const void *object)
{
    /* A static object may start in the middle of a granule. Those have pages of their own. */
    uintptr_t address = (uintptr_t)object;
    uintptr_t page = (address / PAGE_BYTES * GRANULE_BYTES + address % GRANULE_BYTES) | 1;
    if (page != numbering->last_page) {
        Value *places = identity_slot(&numbering->pages, (const void *)page);
        size_t size = PAGE_BYTES / GRANULE_BYTES * sizeof(uint32_t);
        if (*places == NIL)
            *places = (Value)memset(heap_alloc_bytes(size), 0, size);
        numbering->last_page = page;
        numbering->last_places = AS(uint32_t, *places);
    }
    return &numbering->last_places[address % PAGE_BYTES / GRANULE_BYTES];
}

void numbering_keep(Numbering *numbering, const void *object)
{
    if (numbering->kept == NULL || numbering->kept->count == KEPT_PER_BLOCK) {
        KeptObjects *block = NEW(KeptObjects);
        block->earlier = numbering->kept;
        numbering->kept = block;
    }
    numbering->kept->objects[numbering->kept->count++] = object;
}
