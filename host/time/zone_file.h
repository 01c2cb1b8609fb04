/* The history of a region's clocks, as the system's time zone files give it (RFC 8536). */
#ifndef FRAMELET_HOST_TIME_ZONE_FILE_H
#define FRAMELET_HOST_TIME_ZONE_FILE_H

#include "vm/value.h"

/* How a zone's clocks stand at some instant. */
typedef struct Observance {
    int offset; /* in milliseconds */
    bool is_summer;
    char name[16];
} Observance;

typedef struct ZoneHistory ZoneHistory;

/* Never NULL: a file that cannot be read gives a history that knows of no instant. */
const ZoneHistory *zone_history_read(const char *path);
/* NULL for a second that the file leaves to its yearly rule. */
const Observance *zone_history_at(const ZoneHistory *history, int64_t second);

#endif
