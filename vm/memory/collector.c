/* The collector's services, under this program's names. */
#include "vm/memory/collector.h"

#include <gc.h>
#include <gc/gc_inline.h>
#include <gc/gc_mark.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "vm/exec/thread.h"
#include "vm/memory/anchors.h"

void collector_run(void)
{
    anchors_drop();
    GC_gcollect();
}

void collector_run_with_finalizers(void)
{
    collector_run();
    GC_invoke_finalizers();
}

void collector_run_finalizers(void)
{
    GC_invoke_finalizers();
}

size_t collector_run_count(void)
{
    return GC_get_gc_no();
}

size_t collector_heap_bytes(void)
{
    return GC_get_heap_size();
}

size_t collector_free_bytes(void)
{
    return GC_get_free_bytes();
}

size_t collector_allocated_bytes(void)
{
    return GC_get_total_bytes();
}

bool collector_owns(const void *address)
{
    return address != NULL && GC_base((void *)address) == address;
}

size_t collector_size_of(const void *object)
{
    return GC_size(object);
}

bool collector_scans(const void *object)
{
    return GC_get_kind_and_size(object, NULL) != GC_I_PTRFREE;
}

void *collector_try_copy(const void *object)
{
    size_t size = GC_size(object);
    void *copy = collector_scans(object) ? GC_malloc(size) : GC_malloc_atomic(size);
    return copy != NULL ? memcpy(copy, object, size) : NULL;
}

typedef struct Census {
    const Class *cls;
    void (*visit)(void *object);
} Census;

/* The collector also lists empty objects and cells of free lists, which the checked build poisons.
 */
__attribute__((no_sanitize("address"))) static void
visit_if_of_class(void *object, UNUSED size_t size, void *data)
{
    const Census *census = data;
    if (collector_scans(object) && ((const Object *)object)->cls == census->cls)
        census->visit(object);
}

static void *take_census(void *census)
{
    GC_enumerate_reachable_objects_inner(visit_if_of_class, census);
    return NULL;
}

void collector_each_of_class(const Class *cls, void (*visit)(void *object))
{
    GC_call_with_alloc_lock(take_census, &(Census){cls, visit});
}

void *collector_try_alloc(size_t size)
{
    return GC_malloc(size);
}

void *collector_try_alloc_large(size_t size)
{
    return GC_malloc_ignore_off_page(size);
}

void *collector_try_alloc_bytes(size_t size)
{
    return GC_malloc_atomic(size);
}

void collector_make_room(size_t size, size_t unhindered)
{
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    GC_set_min_bytes_allocd(unhindered);
    char *room = GC_malloc_atomic_ignore_off_page(size);
    if (room != NULL)
        madvise(room, size / page * page, MADV_HUGEPAGE);
    GC_free(room);
}

void collector_on_death(void *object, void (*finalize)(void *object, void *unused))
{
    GC_register_finalizer_no_order(object, finalize, NULL, NULL, NULL);
}

void collector_on_isolation(void *object, void (*finalize)(void *object, void *data), void *data)
{
    GC_register_finalizer_ignore_self(object, finalize, data, NULL, NULL);
}

Value *root_new(void)
{
    return GC_malloc_uncollectable(sizeof(Value));
}

void root_free(Value *root)
{
    *root = NIL;
    GC_free(root);
}

bool weak_link(void **link)
{
    return GC_general_register_disappearing_link(link, *link) != GC_NO_MEMORY;
}

void weak_link_until_freed(void **link)
{
    if (GC_register_long_link(link, *link) != GC_SUCCESS)
        GC_add_roots(link, link + 1);
}

void weak_link_forget(void **link)
{
    if (!GC_unregister_disappearing_link(link))
        GC_unregister_long_link(link);
}

static void *read_link(void *link)
{
    return *(void **)link;
}

/* The collector clears links after other threads resume, but before it lets go of its lock. */
void *weak_link_read(void *const *link)
{
    return threads_are_running ? GC_call_with_alloc_lock(read_link, (void *)link) : *link;
}
