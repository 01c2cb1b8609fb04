/* Weak cells, on which lib/framelet/host/lang/references.clj builds java.lang.ref. */
#include <gc/gc.h>

#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"

/* It lies in memory that the collector does not scan. */
typedef struct WeakCell {
    Object header;
    Value target;
} WeakCell;

CLASS(WeakCell, "framelet.lang.WeakCell", "");

HOST_INTERNAL(rt_weak_cell, "weak-cell", 1, 1, "([x])", "Makes a cell that does not keep x alive.")
{
    WeakCell *cell = heap_alloc_bytes(sizeof(WeakCell));
    *cell = (WeakCell){{CLS(WeakCell)}, args[0]};
    if (is_object(args[0]) && GC_base((void *)args[0]) == (void *)args[0])
        GC_general_register_disappearing_link((void **)&cell->target, (void *)args[0]);
    return (Value)cell;
}

static void *read_target(void *cell)
{
    return (void *)((WeakCell *)cell)->target;
}

HOST_INTERNAL(rt_weak_target, "weak-target", 1, 1, "([cell])",
              "Gives what a weak cell holds, or nil once that has been collected.")
{
    return (Value)GC_call_with_alloc_lock(read_target, expect(args[0], CLS(WeakCell)));
}
