/* Makes the collector's objects visible to AddressSanitizer, and collects often.
 *
 * The checked build links a copy of the collector in which some functions are renamed from GC_x to
 * collector_GC_x (tests/sturdy.mk), and those here take their place. Each object is followed by
 * poisoned padding, and is poisoned whole by the collection that finds it dead. So an overflow is
 * caught, and so is the use of an object that nothing visible to the collector kept alive.
 *
 * FRAMELET_COLLECT_EVERY=N collects after every N allocations, and less often as more objects
 * survive, so that building a large one does not take quadratic time. */
#include "tests/sturdy/checked_heap.h"

#include <gc.h>
#include <gc/gc_mark.h>
#include <pthread.h>
#include <sanitizer/asan_interface.h>
#include <stdlib.h>

#define PADDING 16
#define SURVIVORS_PER_DELAY 16
#define UNCHECKED __attribute__((no_sanitize("address", "undefined")))

void *collector_GC_malloc_uncollectable(size_t size);
void *collector_GC_malloc(size_t size);
void *collector_GC_malloc_atomic(size_t size);
void *collector_GC_malloc_ignore_off_page(size_t size);
void *collector_GC_malloc_atomic_ignore_off_page(size_t size);
void *collector_GC_generic_malloc(size_t size, int kind);
size_t collector_GC_size(const void *object);
void collector_GC_set_on_collection_event(GC_on_collection_event_proc listener);

typedef struct Allocation {
    void *start;
    size_t size;
} Allocation;

/* In malloc'ed memory, which keeps nothing alive. */
static Allocation *live;
static size_t live_count, live_capacity, survivors;
static pthread_mutex_t live_lock = PTHREAD_MUTEX_INITIALIZER;
static GC_on_collection_event_proc runtime_listener;
static size_t collect_every;
static int64_t left_to_grant = INT64_MAX;

const char *__asan_default_options(void)
{
    /* Frames that are moved off the stack would hide their pointers from the collector. */
    return "detect_leaks=0:detect_stack_use_after_return=0:use_sigaltstack=0:handle_segv=0:"
           "allocator_may_return_null=1:quarantine_size_mb=16:abort_on_error=1";
}

const char *__ubsan_default_options(void)
{
    return "abort_on_error=1";
}

__attribute__((constructor)) static void configure(void)
{
    const char *every = getenv("FRAMELET_COLLECT_EVERY");
    collect_every = every != NULL ? strtoul(every, NULL, 10) : 0;
}

static void remember(Allocation allocation)
{
    pthread_mutex_lock(&live_lock);
    if (live_count == live_capacity) {
        live_capacity = 2 * live_capacity + 1024;
        Allocation *larger = realloc(live, live_capacity * sizeof *live);
        if (larger == NULL)
            abort();
        live = larger;
    }
    live[live_count++] = allocation;
    pthread_mutex_unlock(&live_lock);
}

void checked_heap_grant(int64_t allocations)
{
    __atomic_store_n(&left_to_grant, allocations, __ATOMIC_SEQ_CST);
}

static void *guard(void *object, size_t size)
{
    static _Thread_local size_t allocations;
    if (object == NULL || __atomic_fetch_sub(&left_to_grant, 1, __ATOMIC_SEQ_CST) <= 0)
        return NULL;
    size_t whole = collector_GC_size(object);
    ASAN_UNPOISON_MEMORY_REGION(object, size);
    size_t used = (size + 7) & ~(size_t)7;
    ASAN_POISON_MEMORY_REGION((char *)object + used, whole - used);
    remember((Allocation){object, used});
    if (collect_every != 0 && ++allocations >= collect_every + survivors / SURVIVORS_PER_DELAY) {
        allocations = 0;
        GC_gcollect();
    }
    return object;
}

static size_t padded(size_t size)
{
    return size > SIZE_MAX - PADDING ? SIZE_MAX : size + PADDING;
}

void *GC_malloc(size_t size)
{
    return guard(collector_GC_malloc(padded(size)), size);
}

void *GC_malloc_atomic(size_t size)
{
    return guard(collector_GC_malloc_atomic(padded(size)), size);
}

void *GC_malloc_ignore_off_page(size_t size)
{
    return guard(collector_GC_malloc_ignore_off_page(padded(size)), size);
}

void *GC_malloc_atomic_ignore_off_page(size_t size)
{
    return guard(collector_GC_malloc_atomic_ignore_off_page(padded(size)), size);
}

void *GC_generic_malloc(size_t size, int kind)
{
    return guard(collector_GC_generic_malloc(padded(size), kind), size);
}

/* The next collection frees it, and so takes it off the list of the living. */
void GC_free(__attribute__((unused)) void *object)
{
}

/* A root never dies here, so it needs no record. But its memory may be that of something dead. */
void *GC_malloc_uncollectable(size_t size)
{
    void *root = collector_GC_malloc_uncollectable(size);
    ASAN_UNPOISON_MEMORY_REGION(root, root != NULL ? size : 0);
    return root;
}

size_t GC_size(const void *object)
{
    const char *padding = __asan_region_is_poisoned((void *)object, collector_GC_size(object));
    return (size_t)(padding - (const char *)object);
}

static void poison_the_dead(void)
{
    pthread_mutex_lock(&live_lock);
    size_t kept = 0;
    for (size_t i = 0; i < live_count; i++) {
        if (GC_base(live[i].start) != NULL && GC_is_marked(live[i].start))
            live[kept++] = live[i];
        else
            ASAN_POISON_MEMORY_REGION(live[i].start, live[i].size);
    }
    live_count = survivors = kept;
    pthread_mutex_unlock(&live_lock);
}

static void on_collection_event(GC_EventType event)
{
    if (event == GC_EVENT_RECLAIM_END)
        poison_the_dead();
    runtime_listener(event);
}

void GC_set_on_collection_event(GC_on_collection_event_proc listener)
{
    runtime_listener = listener;
    collector_GC_set_on_collection_event(on_collection_event);
}

/* The collector clears and copies poisoned memory, which the sanitizer's memset and memcpy would
 * report. The C library's fortified ones are not intercepted. */
void *fortified_memset(void *to, int byte, size_t size, size_t room) __asm__("__memset_chk");
void *fortified_memmove(void *to, const void *from, size_t size,
                        size_t room) __asm__("__memmove_chk");

UNCHECKED void *collector_memset(void *to, int byte, size_t size)
{
    return fortified_memset(to, byte, size, size);
}

UNCHECKED void *collector_memmove(void *to, const void *from, size_t size)
{
    return fortified_memmove(to, from, size, size);
}
