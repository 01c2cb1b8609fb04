/* The collector's settings, the slow paths of allocation, and running out of memory. */
#include "vm/memory/heap.h"

#include <gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "vm/exec/error.h"
#include "vm/memory/allowance.h"
#include "vm/memory/anchors.h"
#include "vm/memory/roots.h"
#include "vm/memory/sweep.h"
#include "vm/observe/hooks.h"
#include "vm/text/text.h"

#define MEGABYTE ((size_t)1 << 20)
#define PRESSURE_BYTES (256 * MEGABYTE)
#define FEWEST_BYTES_BETWEEN_COLLECTIONS (4 * MEGABYTE)
#define MOST_BYTES_BETWEEN_COLLECTIONS (32 * MEGABYTE)
#define BYTES_BETWEEN_COLLECTIONS_PER_LIVE_BYTE 3
#define PARALLEL_MARKING_BYTES (32 * MEGABYTE)
/* Kept back so that an OutOfMemoryError can be made and reported in a full heap. */
#define RESERVE_BYTES (2 * MEGABYTE)
/* In pieces, since a heap that has once been full may have no long stretch free again. */
#define RESERVE_PIECES 64
/* A sweep visits every call, so a deep stack is swept less often. */
#define SWEEP_BYTES ((int64_t)MEGABYTE)
#define SWEEP_BYTES_PER_CALL 2048
#define HUGE_PAGES_FROM_BYTES (12 * MEGABYTE)
#define REFILL_BYTES 4096
#define THREAD_RECORD_ROOM (MEGABYTE / 4)

static size_t cap;
static int pool_kinds[POOL_COUNT];
static size_t live_bytes, longer_interval;
static bool is_under_pressure, is_pressure_news;
static void *volatile reserve[RESERVE_PIECES];
static size_t heap_bytes, unadvised_bytes; /* the second is growth that awaits huge pages */
static bool is_cap_lifted;
static pthread_mutex_t lifted_cap_lock = PTHREAD_MUTEX_INITIALIZER;

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* With little live, a short interval keeps the heap in the cache. Marking more, or stopping other
 * threads, is worth a longer one. In a large heap the free-space divisor takes over. */
static size_t bytes_between_collections(void)
{
    size_t marked = live_bytes - smaller(RESERVE_BYTES, live_bytes);
    size_t wanted = threads_are_running ? MOST_BYTES_BETWEEN_COLLECTIONS
                                        : FEWEST_BYTES_BETWEEN_COLLECTIONS +
                                              BYTES_BETWEEN_COLLECTIONS_PER_LIVE_BYTE * marked;
    size_t most = longer_interval != 0 ? longer_interval : MOST_BYTES_BETWEEN_COLLECTIONS;
    return smaller(smaller(wanted, most), cap / 8);
}

void heap_allow_longer_interval(size_t bytes)
{
    longer_interval = bytes;
}

static void on_collection_event(GC_EventType event)
{
    static size_t anchored_bytes;
    if (event == GC_EVENT_MARK_END)
        anchored_bytes = anchors_mark();
    if (event != GC_EVENT_RECLAIM_END)
        return;
    /* The blocks with anchors are mostly empty. What lives in them counts from the next time. */
    size_t in_use = GC_get_heap_size() - GC_get_free_bytes();
    live_bytes = in_use - smaller(anchored_bytes, in_use);
    GC_set_min_bytes_allocd(bytes_between_collections());
    is_pressure_news = is_under_pressure = live_bytes > smaller(PRESSURE_BYTES, cap / 4);
    if (is_under_pressure)
        soft_release_all();
}

/* A small heap keeps small pages, since much of a huge one might go unused. */
static void on_heap_growth(GC_word size)
{
    unadvised_bytes = size > HUGE_PAGES_FROM_BYTES ? size - heap_bytes : 0;
    heap_bytes = size;
}

void heap_start(size_t max_heap, Thread *const *threads)
{
    cap = max_heap != 0 ? max_heap : memory_allowance("") / 2;
    GC_set_all_interior_pointers(0);
    GC_set_warn_proc(GC_ignore_warn_proc);
    GC_set_free_space_divisor(2);
    GC_set_min_bytes_allocd(bytes_between_collections());
    GC_set_no_dls(true);
    GC_INIT();
    roots_start(threads);
    pool_kinds[POOL_GENERAL] = (int)GC_new_kind(GC_new_free_list(), GC_DS_LENGTH, true, true);
    pool_kinds[POOL_LINKS] = (int)GC_new_kind(GC_new_free_list(), GC_DS_LENGTH, true, true);
    pool_kinds[POOL_BYTES] = GC_I_PTRFREE;
    GC_set_max_heap_size(cap + RESERVE_BYTES);
    GC_set_on_collection_event(on_collection_event);
    GC_expand_hp(bytes_between_collections() + RESERVE_BYTES);
    heap_bytes = GC_get_heap_size();
    GC_set_on_heap_resize(on_heap_growth);
    /* As one piece, it touches fewer pages at start-up. */
    reserve[RESERVE_PIECES - 1] = GC_malloc_atomic(RESERVE_BYTES);
}

size_t heap_cap(void)
{
    return cap;
}

size_t heap_live_bytes(void)
{
    return live_bytes;
}

bool heap_is_under_pressure(void)
{
    return is_under_pressure;
}

/* Waiting threads wake only to sweep, and so let go of what they kept for the debugger. */
static void announce_pressure(void)
{
    NOTIFY(hooks.on_pressure, live_bytes);
    thread_unpark_all();
}

static void take_reserve(void)
{
    for (int i = 0; i < RESERVE_PIECES; i++) {
        if (reserve[i] == NULL)
            reserve[i] = GC_malloc_atomic(RESERVE_BYTES / RESERVE_PIECES);
        if (reserve[i] == NULL)
            return;
    }
}

static void account(size_t size)
{
#ifdef FRAMELET_CHECKED
    roots_check();
#endif
    Thread *thread = this_thread;
    thread->bytes_until_sweep -= (int64_t)smaller(size, INT32_MAX);
    if (likely(thread->bytes_until_sweep > 0))
        return;
    thread->bytes_until_sweep =
        SWEEP_BYTES + SWEEP_BYTES_PER_CALL * (thread->frame - thread->frames);
    locals_sweep();
    if (__atomic_exchange_n(&is_pressure_news, false, __ATOMIC_RELAXED))
        announce_pressure();
    if (reserve[RESERVE_PIECES - 1] == NULL && live_bytes < cap / 2)
        take_reserve();
    if (live_bytes > PARALLEL_MARKING_BYTES)
        GC_start_mark_threads();
}

static void release_reserve(void)
{
    for (int i = 0; i < RESERVE_PIECES; i++)
        GC_free(__atomic_exchange_n(&reserve[i], NULL, __ATOMIC_ACQ_REL));
}

void heap_throw_exhausted(void)
{
    static _Thread_local bool is_making_error;
    static Exception last_resort;
    if (is_making_error) {
        is_making_error = false;
        static const Trace no_trace;
        last_resort = (Exception){.header = {CLS(OutOfMemoryError)},
                                  .trace = &no_trace,
                                  .was_thrown = true,
                                  .culprit = NONE};
        rethrow((Value)&last_resort);
    }
    release_reserve();
    is_making_error = true;
    Value message = string_format("Out of memory: the heap is capped at %ld MB (see --max-heap)",
                                  (int64_t)(cap / MEGABYTE));
    Value error = exception_new(CLS(OutOfMemoryError), message, NIL);
    is_making_error = false;
    throw_value(error);
}

void heap_lift_cap(void)
{
    pthread_mutex_lock(&lifted_cap_lock);
    __atomic_store_n(&is_cap_lifted, true, __ATOMIC_SEQ_CST);
    /* The collector's cap counts what it has unmapped too. */
    size_t size = GC_get_heap_size() + GC_get_unmapped_bytes();
    if (size > cap)
        GC_set_max_heap_size(size + THREAD_RECORD_ROOM);
}

void heap_restore_cap(void)
{
    GC_set_max_heap_size(cap + RESERVE_BYTES);
    __atomic_store_n(&is_cap_lifted, false, __ATOMIC_SEQ_CST);
    pthread_mutex_unlock(&lifted_cap_lock);
}

static inline void *allocate_under_cap(void *(*allocate)(size_t), size_t size)
{
    if (unlikely(__atomic_load_n(&is_cap_lifted, __ATOMIC_RELAXED))) {
        pthread_mutex_lock(&lifted_cap_lock);
        pthread_mutex_unlock(&lifted_cap_lock);
    }
    return allocate(size);
}

/* A heap that is all but full would only be collected over and over. */
static void *allocate_unless_nearly_full(void *(*allocate)(size_t), size_t size)
{
    return live_bytes < cap - cap / 32 ? allocate_under_cap(allocate, size) : NULL;
}

static void collect_without_dead_locals(void)
{
    locals_sweep_as_last_resort();
    threads_sweep_parked();
    closures_release_kept();
    NOTIFY(hooks.on_exhaustion);
    GC_gcollect();
}

/* Gives up all that only the debugger wants before it gives up on the program. */
static NOINLINE void *retry_allocation(void *(*allocate)(size_t), size_t size)
{
    is_under_pressure = true;
    soft_release_all();
    locals_sweep();
    NOTIFY(hooks.on_pressure, cap);
    GC_gcollect();
    void *memory = allocate_unless_nearly_full(allocate, size);
    if (memory == NULL) {
        release_reserve();
        if (live_bytes + size > cap / 2)
            collect_without_dead_locals();
        take_reserve();
        memory = allocate_unless_nearly_full(allocate, size);
    }
    if (memory == NULL)
        heap_throw_exhausted();
    return memory;
}

/* The collector does not say where it has grown. But it grows to serve an allocation, and serves
 * that from the start of the new part. A wrong guess changes only the size of some pages. */
static NOINLINE void ask_for_huge_pages(void *first_object)
{
    size_t size = __atomic_exchange_n(&unadvised_bytes, 0, __ATOMIC_RELAXED);
    uintptr_t page = (uintptr_t)sysconf(_SC_PAGESIZE);
    madvise((void *)((uintptr_t)first_object / page * page), size, MADV_HUGEPAGE);
}

static inline void *allocate_or_throw(void *(*allocate)(size_t), size_t size)
{
    void *memory = allocate_under_cap(allocate, size);
    if (unlikely(unadvised_bytes != 0) && memory != NULL)
        ask_for_huge_pages(memory);
    return likely(memory != NULL) ? memory : retry_allocation(allocate, size);
}

/* Nothing but the thread's list keeps cells of bytes alive, so the collector stores them there
 * itself. In a full heap, each collection may free only first cells, which are of no use. */
static inline void *fill_free_list(Pool pool, size_t size)
{
    void **list = &this_thread->free_lists[pool][granules_for(size)];
    GC_word last_collection = GC_get_gc_no() + 1;
    do {
        GC_generic_malloc_many(size, pool_kinds[pool], list);
    } while (is_end_of_free_list(*list) && *list != NULL && GC_get_gc_no() <= last_collection);
    return is_end_of_free_list(*list) ? NULL : *list;
}

static void *allocate_many(size_t size)
{
    return fill_free_list(POOL_GENERAL, size);
}

static void *allocate_many_links(size_t size)
{
    return fill_free_list(POOL_LINKS, size);
}

static void *allocate_many_bytes(size_t size)
{
    return fill_free_list(POOL_BYTES, size);
}

void *heap_refill(Pool pool, size_t granules)
{
    static void *(*const fillers[])(size_t) = {[POOL_GENERAL] = allocate_many,
                                               [POOL_LINKS] = allocate_many_links,
                                               [POOL_BYTES] = allocate_many_bytes};
    account(REFILL_BYTES);
    void *cells = allocate_or_throw(fillers[pool], granules * GRANULE_BYTES);
    /* Nearer the cap, every empty block is to be free for any use, and live_bytes exact. */
    if (heap_bytes < cap / 4)
        anchor_block(pool, granules);
    return cells;
}

/* Like pool_alloc, but NULL in a full heap. */
static void *try_pool_alloc(size_t size)
{
#ifdef __SANITIZE_ADDRESS__
    return allocate_under_cap(GC_malloc, size);
#endif
    size_t granules = granules_for(size);
    bool has_cell = !is_end_of_free_list(this_thread->free_lists[POOL_GENERAL][granules]) ||
                    allocate_under_cap(allocate_many, granules * GRANULE_BYTES) != NULL;
    return has_cell ? heap_alloc(size) : NULL;
}

void *heap_alloc_quietly(size_t size)
{
    void *memory = try_pool_alloc(size);
    if (memory == NULL) {
        release_reserve();
        thread_nudge(this_thread, REQUEST_MEMORY);
        memory = try_pool_alloc(size);
    }
    if (memory == NULL)
        panic("no memory to box a number");
    return memory;
}

void *heap_alloc_large(size_t size)
{
    account(size);
    return allocate_or_throw(GC_malloc, size);
}

void *heap_alloc_large_bytes(size_t size)
{
    account(size);
    return allocate_or_throw(GC_malloc_atomic, size);
}

char *heap_strdup(const char *text)
{
    size_t size = strlen(text) + 1;
    return memcpy(heap_alloc_bytes(size), text, size);
}

void *heap_grow(const void *items, int *capacity, size_t item_size)
{
    if (*capacity > INT32_MAX / 2)
        heap_throw_exhausted();
    int larger = *capacity == 0 ? 4 : 2 * *capacity;
    void *copy = heap_alloc((size_t)larger * item_size);
    if (*capacity != 0)
        memcpy(copy, items, (size_t)*capacity * item_size);
    *capacity = larger;
    return copy;
}
