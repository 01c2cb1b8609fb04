/* Showing the collector its roots. */
#include "vm/memory/roots.h"

#include <assert.h>
#include <gc.h>
#include <gc/gc_mark.h>

#include "vm/exec/frames.h"
#include "vm/exec/tier.h"
#include "vm/memory/heap.h"

static Thread *const *all_threads;
static GC_push_other_roots_proc push_c_stacks;

/* This thread is in a call out, but another may be anywhere in native code. */
static Value *end_of_registers_in_use(const Thread *thread)
{
    return thread == this_thread ? thread->top : thread->top + NATIVE_REGISTERS;
}

/* These objects are not scanned, so the links of their free lists keep nothing alive. */
static void mark_free_bytes(const Thread *thread)
{
    for (int granules = 1; granules <= SMALL_GRANULES; granules++)
        for (void **cell = thread->free_lists[POOL_BYTES][granules]; cell != NULL; cell = *cell)
            GC_set_mark_bit(cell);
}

static void push_registers(void)
{
    for (const Thread *thread = *all_threads; thread != NULL; thread = thread->next) {
        GC_push_all(thread->registers, end_of_registers_in_use(thread));
        mark_free_bytes(thread);
    }
    push_c_stacks();
}

/* The libraries hold none of our objects. But the collector itself remembers where it last mapped
 * memory, and as a root that address would keep a seq from the cell that happens to lie there. */
static void add_own_statics(void)
{
    extern char __data_start, statics_end;
    assert(&__data_start < (char *)&all_threads && (char *)&all_threads < &statics_end);
    GC_clear_roots();
    GC_add_roots(&__data_start, &statics_end);
}

void roots_start(Thread *const *threads)
{
    add_own_statics();
    all_threads = threads;
    push_c_stacks = GC_get_push_other_roots();
    GC_set_push_other_roots(push_registers);
}

/* gc.h turns this pthread_create into the collector's own. */
int roots_create_thread(const pthread_attr_t *attributes, void *(*run)(void *data), void *data)
{
    pthread_t handle;
    heap_lift_cap();
    int error = pthread_create(&handle, attributes, run, data);
    heap_restore_cap();
    return error;
}

void roots_allow_other_threads(void)
{
    GC_allow_register_threads();
}

void roots_register_thread(void)
{
    struct GC_stack_base base;
    GC_get_stack_base(&base);
    heap_lift_cap();
    GC_register_my_thread(&base);
    heap_restore_cap();
}

void roots_unregister_thread(void)
{
    GC_unregister_my_thread();
}

void roots_check(void)
{
    const Thread *thread = this_thread;
    assert(thread != NULL && GC_thread_is_registered());
    assert(thread->registers <= thread->top && thread->top <= (Value *)thread->frames);
    frames_check_top(thread);
}
