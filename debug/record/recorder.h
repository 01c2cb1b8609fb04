/* The recorder: logs what instrumented code does, on every thread, while it is running. */
#ifndef FRAMELET_DEBUG_RECORD_RECORDER_H
#define FRAMELET_DEBUG_RECORD_RECORDER_H

#include "vm/value.h"

/* Goes on from what an earlier start logged, unless that has been cleared. */
void recorder_start(void);
/* Returns the recording. */
Value recorder_stop(void);
/* Has references report their changes. This must come before any era begins. */
void recorder_watch_changes(void);
/* This thread's locals have been changed from outside the code. */
void recorder_resynchronise(void);

#endif
