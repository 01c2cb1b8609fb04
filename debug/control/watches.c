/* What the breakpoints do when an atom, ref, agent, volatile or var changes. */
#include "debug/control/watches.h"

#include "debug/control/breakpoints.h"
#include "debug/control/stops.h"
#include "debug/control/traps.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/object/var.h"
#include "vm/observe/changes.h"
#include "vm/seqs/seq.h"

typedef struct Arrival {
    Value breakpoint, after;
} Arrival;

static Value arrive(void *data)
{
    const Arrival *arrival = data;
    return breakpoint_arrive(arrival->breakpoint, arrival->after);
}

static void on_change(Value reference, Value before, Value after)
{
    if (is_var(reference) && !var_is_thread_bound(AS(Var, reference)))
        breakpoints_follow_var(reference, after);
    Value first = NIL;
    FOR_SEQ (cell, breakpoints_watching()) {
        if (coll_get(seq_first(cell), KEYWORD("reference"), NIL) != reference ||
            stop_state()->is_testing)
            continue;
        Value details =
            while_paused(this_thread->frame, arrive, &(Arrival){seq_first(cell), after});
        if (first == NIL && details != NIL)
            first = coll_assoc(details, KEYWORD("watched"),
                               coll_get(seq_first(cell), KEYWORD("target"), NIL));
    }
    if (first != NIL)
        stop_now(coll_assoc(first, KEYWORD("change"),
                            MAP_OF(KEYWORD("before"), before, KEYWORD("after"), after)));
}

void watches_start(void)
{
    OBSERVE(hooks.on_change, on_change);
}
