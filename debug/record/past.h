/* What a recording's changes tell of the past. */
#ifndef FRAMELET_DEBUG_RECORD_PAST_H
#define FRAMELET_DEBUG_RECORD_PAST_H

#include "debug/record/recording.h"

/* The program's dynamic bindings at a time, as a map from var to value. `logged` is what the
 * recording has for them then. */
Value bindings_then(Recording *recording, int64_t time, Value logged);

/* Moves the past that this thread looks at to a time, forgets what was changed in it, and calls
 * function there, under a map of dynamic bindings. It is given the values, for each of which there
 * is a name. Gives nil if it throws. values is overwritten. */
Value past_try_at(int64_t time, Value bindings, Value function, ValueList names, Value *values);

#endif
