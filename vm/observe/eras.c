/* The recorder's clocks. */
#include "vm/observe/eras.h"

#include "vm/observe/event_log.h"

uint64_t log_clock = 1;
Eras eras;

uint32_t era_begin(void)
{
    uint32_t era = __atomic_add_fetch(&eras.current, 1, __ATOMIC_SEQ_CST);
    if (eras.to_report != LAST_ERA)
        eras.to_report = era;
    return era;
}
