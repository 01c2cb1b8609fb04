/* Faults that are linked into the checked build alone, to prove that it catches each kind. */
#include <gc.h>

#include "tests/sturdy/checked_heap.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"

#define PLANTED(id, name, doc) INTERNAL(id, "planted-" name, 1, 1, "([n])", doc)

PLANTED(planted_write, "write", "Writes item n of an array of three.")
{
    volatile Value *items = NEW_ARRAY(Value, 3);
    items[as_long(args[0])] = NIL;
    return NIL;
}

PLANTED(planted_use_collected, "use-collected", "Reads n objects that only hidden pointers held.")
{
    int64_t count = as_long(args[0]);
    GC_hidden_pointer *hidden = NEW_ARRAY(GC_hidden_pointer, count);
    for (int64_t i = 0; i < count; i++)
        hidden[i] = GC_HIDE_POINTER(NEW(Value));
    GC_gcollect();
    Value all = 0;
    for (int64_t i = 0; i < count; i++)
        all |= *(Value *)GC_REVEAL_POINTER(hidden[i]);
    return boolean(all != 0);
}

PLANTED(planted_shift, "shift", "Shifts 1 left by n, in C.")
{
    return long_new((int64_t)((uint64_t)1 << as_long(args[0])));
}

PLANTED(planted_exhaustion, "exhaustion", "Has the heap be full after n more allocations.")
{
    checked_heap_grant(as_long(args[0]));
    return NIL;
}
