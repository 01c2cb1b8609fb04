/* The heap: allocation on the Boehm collector, and the cap on its size.
 *
 * roots.h says what keeps an object alive. Allocation throws OutOfMemoryError and never returns
 * NULL. */
#ifndef FRAMELET_VM_MEMORY_HEAP_H
#define FRAMELET_VM_MEMORY_HEAP_H

#include "vm/exec/thread.h"

/* max_heap 0 is the default cap. threads is the list for roots_start. */
void heap_start(size_t max_heap, Thread *const *threads);
size_t heap_cap(void);
/* What the last collection left. */
size_t heap_live_bytes(void);
/* Where much is live, lets up to so much be allocated between collections. 0 ends that. */
void heap_allow_longer_interval(size_t bytes);
/* Whether so much is live that seqs which only the debugger wants are to be let go. */
bool heap_is_under_pressure(void);

/* The collector aborts if it has no room for its own record of a new thread. Between these two it
 * has some, and every other allocation waits: so the caller must make none. */
void heap_lift_cap(void);
void heap_restore_cap(void);

_Noreturn void heap_throw_exhausted(void);

/* The collector gives each block of this size to objects of one size and kind. */
#define HEAP_BLOCK_BYTES 4096

#define GRANULE_BYTES 16

static inline size_t granules_for(size_t size)
{
    return (size + GRANULE_BYTES - 1) / GRANULE_BYTES;
}

/* A free list ends at NULL or at the first cell of a block, which is never used (anchors.h). Its
 * address would also be a false pointer too often: it is the end of a buffer in the block before,
 * and the collector leaves it on the stack as that of the block. */
static inline bool is_end_of_free_list(const void *cell)
{
    return (uintptr_t)cell % HEAP_BLOCK_BYTES == 0;
}

/* Gives the thread a new free list, which is not at its end, and returns that. */
void *heap_refill(Pool pool, size_t granules);
void *heap_alloc_large(size_t size);
void *heap_alloc_large_bytes(size_t size);

static inline void *pool_alloc(Pool pool, size_t size)
{
#if defined(__SANITIZE_ADDRESS__) || defined(__clang_analyzer__)
    size_t granules = 0; /* so that tests/sturdy/checked_heap.c learns the exact size */
#else
    size_t granules = granules_for(size);
#endif
    if (unlikely(granules - 1 >= SMALL_GRANULES))
        return pool == POOL_BYTES ? heap_alloc_large_bytes(size) : heap_alloc_large(size);
    void **list = &this_thread->free_lists[pool][granules];
    void **cell = *list;
    if (unlikely(is_end_of_free_list(cell)))
        cell = heap_refill(pool, granules);
    *list = *cell;
    if (pool == POOL_BYTES) /* a collection may walk the list at any moment: see roots.c */
        __atomic_signal_fence(__ATOMIC_SEQ_CST);
    *cell = NULL;
    return cell;
}

/* Zeroed memory that may hold values and pointers. */
static inline void *heap_alloc(size_t size)
{
    return pool_alloc(POOL_GENERAL, size);
}

/* A small object. It neither sweeps nor throws: in a full heap, the next poll throws. */
void *heap_alloc_quietly(size_t size);

/* Memory that is neither zeroed nor scanned: text, digits, primitive arrays. */
static inline void *heap_alloc_bytes(size_t size)
{
    return pool_alloc(POOL_BYTES, size);
}

/* A copy of a C string. */
char *heap_strdup(const char *text);

static inline void *object_alloc(Class *cls, size_t size)
{
    Object *object = heap_alloc(size);
    object->cls = cls;
    return object;
}

/* For a cell of a seq that may be lazy, where one false pointer would keep every later cell. The C
 * stack is full of words that point just beside some object: the end of an array, or a pointer
 * whose low byte a bool has overwritten. In a pool of their own, cells are beside nothing else. */
static inline void *link_alloc(Class *cls, size_t size)
{
    Object *object = pool_alloc(POOL_LINKS, size);
    object->cls = cls;
    return object;
}

#define NEW(type) ((type *)heap_alloc(sizeof(type)))
#define NEW_ARRAY(type, count) ((type *)heap_alloc(sizeof(type) * (size_t)(count)))
#define NEW_OBJECT(type, cls) ((type *)object_alloc(cls, sizeof(type)))
#define NEW_LINK(type, cls) ((type *)link_alloc(cls, sizeof(type)))

/* A growable array: LIST_OF(Value) items = {0}; LIST_PUSH(items, x); */
#define LIST_OF(type)        \
    struct {                 \
        type *items;         \
        int count, capacity; \
    }

#define LIST_PUSH(list, ...)                                                                       \
    do {                                                                                           \
        __typeof__(*(list).items) pushed_ = __VA_ARGS__;                                           \
        if ((list).count == (list).capacity)                                                       \
            (list).items = heap_grow((list).items, &(list).capacity, sizeof(__typeof__(pushed_))); \
        (list).items[(list).count++] = pushed_;                                                    \
    } while (0)

void *heap_grow(const void *items, int *capacity, size_t item_size);

typedef LIST_OF(Value) ValueList;

#endif
