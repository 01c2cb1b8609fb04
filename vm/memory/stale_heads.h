/* The last defence of streaming: see stale_heads.c. */
#ifndef FRAMELET_VM_MEMORY_STALE_HEADS_H
#define FRAMELET_VM_MEMORY_STALE_HEADS_H

/* Collects, and lets go of each long seq that only this thread's C stack holds. */
void collect_without_stale_heads(void);

#endif
