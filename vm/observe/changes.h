/* Seeing each change to an atom, ref, agent, volatile or var just after it is made. Unlike a watch
 * that is added to the reference, this leaves nothing that the program could find or save. */
#ifndef FRAMELET_VM_OBSERVE_CHANGES_H
#define FRAMELET_VM_OBSERVE_CHANGES_H

#include "vm/observe/hooks.h"

static inline bool changes_are_observed(void)
{
    return unlikely(__atomic_load_n(&hooks.on_change[0], __ATOMIC_RELAXED) != NULL);
}

static inline void announce_change(Value reference, Value before, Value after)
{
    if (changes_are_observed())
        NOTIFY(hooks.on_change, reference, before, after);
}

#endif
