/* What the rest of the program may ask of the collector, beyond the allocation of heap.h.
 * Only vm/memory names the collector's own functions. */
#ifndef FRAMELET_VM_MEMORY_COLLECTOR_H
#define FRAMELET_VM_MEMORY_COLLECTOR_H

#include "vm/value.h"

void collector_run(void);
/* Collects, and then runs the finalizers of what has died. */
void collector_run_with_finalizers(void);

/* Runs the finalizers of what earlier collections found dead. */
void collector_run_finalizers(void);
/* How many collections there have been. */
size_t collector_run_count(void);

size_t collector_heap_bytes(void);
size_t collector_free_bytes(void);
/* All that has been allocated since the start. */
size_t collector_allocated_bytes(void);

/* Whether an object of the heap starts at this address. Any word may be asked about. */
bool collector_owns(const void *address);
/* The room that an object of the heap has, which may be more than was asked for. */
size_t collector_size_of(const void *object);
/* Whether the collector looks for pointers in an object of the heap. */
bool collector_scans(const void *object);
/* Visits each block that the last collection found alive and that starts with this class. One may
 * be an array whose first item is the class. visit must not allocate. */
void collector_each_of_class(const Class *cls, void (*visit)(void *object));

/* A copy of an object of the heap, or NULL. */
void *collector_try_copy(const void *object);
/* Zeroed memory that may hold values, or NULL. Unlike heap_alloc, these neither throw nor sweep
 * registers, so they serve under a lock and between the instructions of a call. */
void *collector_try_alloc(size_t size);
/* For a large object, which only a pointer to its first bytes keeps alive. */
void *collector_try_alloc_large(size_t size);
/* The same as the first, but neither zeroed nor scanned. */
void *collector_try_alloc_bytes(size_t size);
/* Grows the heap in one step for so much that is about to be allocated, and has no collection run
 * until `unhindered` bytes have been. */
void collector_make_room(size_t size, size_t unhindered);

/* Calls finalize(object, NULL) some time after the object has died. It runs inside some thread's
 * allocation, so it must not allocate, throw or wait for a lock that is held across one. */
void collector_on_death(void *object, void (*finalize)(void *object, void *unused));

/* The same, but not while any other object that has such a finalizer can reach it. So finalize may
 * bring it back to life. An object in a cycle is never finalized. */
void collector_on_isolation(void *object, void (*finalize)(void *object, void *data), void *data);

/* A zeroed word that is a root until it is freed; NULL if memory is out. */
Value *root_new(void);
void root_free(Value *root);

/* Keeps an object alive up to this point, for code that has been using only what it owns. */
static inline void keep_alive(const void *object)
{
    __asm__ volatile("" : : "r"(object) : "memory");
}

/* A weak link is a pointer to an object of the heap that becomes NULL when the object dies. It must
 * lie in memory that the collector does not scan. This makes *link one; false if memory is out. */
bool weak_link(void **link);
/* The same, but the link lasts as long as a finalizer could still reach the object. If memory is
 * out, the object is kept for ever. */
void weak_link_until_freed(void **link);
/* Withdraws a link of either kind, so that its memory can be used again. */
void weak_link_forget(void **link);
void *weak_link_read(void *const *link);

#endif
