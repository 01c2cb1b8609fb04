/* Comparing a recorded value without disturbing it. */
#ifndef FRAMELET_DEBUG_RECORD_SAME_H
#define FRAMELET_DEBUG_RECORD_SAME_H

#include "vm/value.h"

/* Like =, but what is not yet realised of `recorded` equals nothing, and an instance of one of the
 * program's own types, unless it is a record, equals only itself. */
bool is_same_value(Value wanted, Value recorded);

#endif
