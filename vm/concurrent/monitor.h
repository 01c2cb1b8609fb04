/* The lock that every object has, which `locking` takes. */
#ifndef FRAMELET_VM_CONCURRENT_MONITOR_H
#define FRAMELET_VM_CONCURRENT_MONITOR_H

#include "vm/exec/error.h"

/* Locks an object so that a throw unlocks it. */
void monitor_enter(Value object, Cleanup *cleanup);
void monitor_leave(const Cleanup *cleanup);

#endif
