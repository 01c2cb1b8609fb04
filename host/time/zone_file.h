/* The regions of the system's zone database, read from its TZif files (RFC 8536). */
#ifndef FRAMELET_HOST_TIME_ZONE_FILE_H
#define FRAMELET_HOST_TIME_ZONE_FILE_H

#include "vm/value.h"

/* How a zone's clocks stand at some instant. */
typedef struct Observance {
    int offset; /* in milliseconds */
    bool is_summer;
    char name[16];
} Observance;

typedef struct Region Region;

/* The region of a name such as Asia/Tokyo, or NULL. Each file is read once. */
const Region *region_named(Value name);
Observance region_observance(const Region *region, int64_t seconds);

#endif
