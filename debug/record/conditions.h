/* Trying a user's condition at each step of a search, without making a context for the step. */
#ifndef FRAMELET_DEBUG_RECORD_CONDITIONS_H
#define FRAMELET_DEBUG_RECORD_CONDITIONS_H

#include "debug/record/replay.h"
#include "vm/base/identity_table.h"

typedef struct Condition {
    Value names;   /* a set of the symbols in its form */
    Value compile; /* (compile score locals) gives a function of *value* and of those locals, or nil
                    */
    IdentityTable by_scope;
} Condition;

/* Whether it is true at the replay's step, which has these dynamic bindings. Moves this thread's
 * past there: see past_try_at. */
bool condition_holds(Condition *condition, const Replay *replay, Value bindings);

#endif
