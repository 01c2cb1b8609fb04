/* What the checked build's heap offers to its planted faults. */
#ifndef FRAMELET_TESTS_STURDY_CHECKED_HEAP_H
#define FRAMELET_TESTS_STURDY_CHECKED_HEAP_H

#include <stdint.h>

/* After so many more allocations, all fail, as they do in a full heap. */
void checked_heap_grant(int64_t allocations);

#endif
