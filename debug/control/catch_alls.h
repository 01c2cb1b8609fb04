/* Errors of the project's own code that a framework would hide. */
#ifndef FRAMELET_DEBUG_CONTROL_CATCH_ALLS_H
#define FRAMELET_DEBUG_CONTROL_CATCH_ALLS_H

#include "vm/value.h"

/* Whether an exception that is thrown here would leave the project's code, and be handled only by a
 * dependency's catch of Throwable or Exception. */
bool is_lost_in_dependency(Value exception);

#endif
