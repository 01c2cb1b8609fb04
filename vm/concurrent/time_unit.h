/* java.util.concurrent.TimeUnit, for the methods that take a timeout. */
#ifndef FRAMELET_VM_CONCURRENT_TIME_UNIT_H
#define FRAMELET_VM_CONCURRENT_TIME_UNIT_H

#include "vm/value.h"

Value time_unit_millis(void);
/* Saturates at the ends of the range. */
int64_t time_in_nanos(Value amount, Value unit);
/* The deadline that an amount and a unit, from args[index] on, ask for; NO_DEADLINE if the
 * arguments end before that. */
int64_t deadline_from_args(const Value *args, int argc, int index);

#endif
