/* The table of anchors.
 *
 * Blocks are known by their numbers, which the collector does not take for pointers. An anchored
 * block is still its pool's: only a collection frees a block, and each one empties the table.
 * Threads write here without a lock, since an entry that is lost costs only time. */
#include "vm/memory/anchors.h"

#include <gc.h>
#include <gc/gc_mark.h>

#include "vm/memory/heap.h"

/* Blocks whose numbers differ by a multiple of this share a place, which the later one gets. */
#define PLACE_COUNT 8192
#define CACHE_LINE_BYTES 64

typedef uintptr_t BlockNumber;

static volatile BlockNumber anchored[PLACE_COUNT];
/* The collector hands out the blocks of one size in much the same order after each collection. This
 * says how far it was from each to the next, the last time. */
static volatile int16_t steps_to_next[PLACE_COUNT];
static volatile BlockNumber latest[POOL_COUNT][SMALL_GRANULES + 1];

static char *start_of(BlockNumber block)
{
    return (char *)(block * HEAP_BLOCK_BYTES);
}

void anchor_block(Pool pool, size_t granules)
{
    BlockNumber block = (uintptr_t)this_thread->free_lists[pool][granules] / HEAP_BLOCK_BYTES;
    BlockNumber previous = latest[pool][granules];
    anchored[block % PLACE_COUNT] = latest[pool][granules] = block;
    steps_to_next[previous % PLACE_COUNT] = (int16_t)(block - previous);

    int step = steps_to_next[block % PLACE_COUNT];
    const char *next = start_of(block + (step != 0 ? step : 1));
    for (int offset = 0; offset < HEAP_BLOCK_BYTES; offset += CACHE_LINE_BYTES)
        __builtin_prefetch(next + offset, 1, 2);
}

static BlockNumber take_anchor(int place)
{
    BlockNumber block = anchored[place];
    if (block != 0)
        anchored[place] = 0;
    return block;
}

size_t anchors_mark(void)
{
    size_t count = 0;
    for (int place = 0; place < PLACE_COUNT; place++) {
        BlockNumber block = take_anchor(place);
        if (block != 0) {
            GC_set_mark_bit(start_of(block));
            count++;
        }
    }
    return count * HEAP_BLOCK_BYTES;
}

void anchors_drop(void)
{
    for (int place = 0; place < PLACE_COUNT; place++)
        take_anchor(place);
}
