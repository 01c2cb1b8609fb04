/* Telling the user, on standard error, how far the saving or opening of a large file has got. */
#ifndef FRAMELET_DEBUG_RECORD_PROGRESS_H
#define FRAMELET_DEBUG_RECORD_PROGRESS_H

#include "vm/value.h"

typedef struct Meter {
    const char *verb, *path;
    bool is_shown; /* set this once the file is known to be large */
    int next_percent;
} Meter;

/* A terminal has one line that is rewritten; anything else gets a line for each quarter. */
void meter_show(Meter *meter, int percent);
/* Ends the line, however the work has ended. Has the shape of a Cleanup's function. */
void meter_end(void *meter);

#endif
