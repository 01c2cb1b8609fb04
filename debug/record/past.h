/* What a recording's changes tell of the past. */
#ifndef FRAMELET_DEBUG_RECORD_PAST_H
#define FRAMELET_DEBUG_RECORD_PAST_H

#include "debug/record/recording.h"

/* The program's dynamic bindings at a time, as a map from var to value. `logged` is what the
 * recording has for them then. */
Value bindings_then(Recording *recording, int64_t time, Value logged);

#endif
