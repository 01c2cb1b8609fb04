/* Units of time. Deadlines and delays are counted in nanoseconds. */
#ifndef FRAMELET_VM_BASE_CLOCK_H
#define FRAMELET_VM_BASE_CLOCK_H

#include <stdint.h>

#define NANOS_PER_MILLI INT64_C(1000000)
#define NANOS_PER_SECOND INT64_C(1000000000)

#endif
