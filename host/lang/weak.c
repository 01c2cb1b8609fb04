/* Weak and soft cells, on which lib/framelet/host/lang/references.clj builds java.lang.ref. */

#include "vm/exec/error.h"
#include "vm/memory/collector.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"
#include "vm/observe/hooks.h"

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
    if (is_object(args[0]) && collector_owns((void *)args[0]) && !weak_link((void **)&cell->target))
        heap_throw_exhausted();
    return (Value)cell;
}

HOST_INTERNAL(rt_weak_target, "weak-target", 1, 1, "([cell])",
              "Gives what a weak cell holds, or nil once that has been collected.")
{
    WeakCell *cell = expect(args[0], CLS(WeakCell));
    return (Value)weak_link_read((void **)&cell->target);
}

/* It keeps its target alive until the heap is full. */
typedef struct SoftCell {
    Object header;
    Value target;
} SoftCell;

CLASS(SoftCell, "framelet.lang.SoftCell", "");

static void empty_soft_cell(void *cell)
{
    ((SoftCell *)cell)->target = NIL;
}

static void empty_soft_cells(void)
{
    collector_each_of_class(CLS(SoftCell), empty_soft_cell);
}

HOST_INTERNAL(rt_soft_cell, "soft-cell", 1, 1, "([x])",
              "Makes a cell that keeps x alive until the heap is full.")
{
    OBSERVE(hooks.on_exhaustion, empty_soft_cells);
    SoftCell *cell = NEW_OBJECT(SoftCell, CLS(SoftCell));
    cell->target = args[0];
    return (Value)cell;
}
