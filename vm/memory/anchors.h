/* Anchors, which keep a block of short-lived objects in use for objects of the same size.
 *
 * The collector gives up a block in which all has died, and later sets it up again from scratch.
 * That costs more than sweeping the block does. So the first cell of a block that a pool fills is
 * never an object, and the next collection counts it as alive. A block that then goes unused is
 * given up by the collection after that. */
#ifndef FRAMELET_VM_MEMORY_ANCHORS_H
#define FRAMELET_VM_MEMORY_ANCHORS_H

#include "vm/exec/thread.h"

/* For the block of a free list that this thread holds. It also starts to fetch into the cache the
 * block that the list is likely to get next. */
void anchor_block(Pool pool, size_t granules);
/* At the end of marking: marks and forgets each anchor, and gives the size of their blocks. */
size_t anchors_mark(void);
/* Lets the next collection give up every empty block. */
void anchors_drop(void);

#endif
