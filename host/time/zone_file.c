/* Reading time zone files. The C library reads them too, but only for the one zone that the
 * environment names, and it reads the file again at each change of that. */
#include "host/time/zone_file.h"

#include <stdio.h>

#include "vm/memory/heap.h"

#define LARGEST_FILE_BYTES 16384
#define HEADER_BYTES 44
#define TYPE_BYTES 6

typedef struct Period {
    int64_t start;
    Observance observance;
} Period;

struct ZoneHistory {
    size_t count;
    bool is_complete; /* the last period never ends */
    Period periods[];
};

/* The counts in a header, in the file's order. */
enum { UT_MARKS, STANDARD_MARKS, LEAP_SECONDS, TRANSITIONS, TYPES, NAME_BYTES };

static int64_t big_endian(const uint8_t *bytes, int size)
{
    int64_t n = (int8_t)bytes[0];
    for (int i = 1; i < size; i++)
        n = n * 256 + bytes[i];
    return n;
}

static size_t count_in(const uint8_t *header, size_t which)
{
    return (uint32_t)big_endian(header + 20 + 4 * which, 4);
}

/* Of a header and the data after it. */
static size_t block_bytes(const uint8_t *header, size_t time_bytes)
{
    return HEADER_BYTES + count_in(header, TRANSITIONS) * (time_bytes + 1) +
           count_in(header, TYPES) * TYPE_BYTES + count_in(header, NAME_BYTES) +
           count_in(header, LEAP_SECONDS) * (time_bytes + 4) + count_in(header, STANDARD_MARKS) +
           count_in(header, UT_MARKS);
}

/* The block has times of 64 bits, and is followed by a NUL sooner or later. */
static const ZoneHistory *history_of(const uint8_t *block, const ZoneHistory *if_damaged)
{
    size_t transitions = count_in(block, TRANSITIONS);
    const uint8_t *times = block + HEADER_BYTES, *type_numbers = times + 8 * transitions;
    const uint8_t *types = type_numbers + transitions;
    const char *names = (const char *)types + count_in(block, TYPES) * TYPE_BYTES;
    ZoneHistory *history = heap_alloc_bytes(sizeof *history + (transitions + 1) * sizeof(Period));
    history->count = transitions + 1;
    history->is_complete = strchr((const char *)block + block_bytes(block, 8), ',') == NULL;
    for (size_t i = 0; i <= transitions; i++) {
        size_t number = i == 0 ? 0 : type_numbers[i - 1];
        const uint8_t *type = types + number * TYPE_BYTES;
        if (number >= count_in(block, TYPES) || type[5] >= count_in(block, NAME_BYTES))
            return if_damaged;
        Period *period = &history->periods[i];
        period->start = i == 0 ? INT64_MIN : big_endian(times + 8 * (i - 1), 8);
        period->observance =
            (Observance){.offset = (int)big_endian(type, 4) * 1000, .is_summer = type[4] != 0};
        snprintf(period->observance.name, sizeof period->observance.name, "%s", names + type[5]);
    }
    return history;
}

const ZoneHistory *zone_history_read(const char *path)
{
    static const ZoneHistory unknown;
    uint8_t *bytes = heap_alloc_bytes(LARGEST_FILE_BYTES + 1);
    FILE *file = fopen(path, "re");
    if (file == NULL)
        return &unknown;
    size_t size = fread(bytes, 1, LARGEST_FILE_BYTES, file);
    fclose(file);
    bytes[size] = '\0';
    if (size < HEADER_BYTES || memcmp(bytes, "TZif", 4) != 0)
        return &unknown;
    size_t skipped = block_bytes(bytes, 4);
    if (skipped + HEADER_BYTES > size || skipped + block_bytes(bytes + skipped, 8) > size)
        return &unknown;
    return history_of(bytes + skipped, &unknown);
}

const Observance *zone_history_at(const ZoneHistory *history, int64_t second)
{
    size_t begun = 0, later = history->count;
    while (begun < later) {
        size_t middle = (begun + later) / 2;
        if (history->periods[middle].start <= second)
            begun = middle + 1;
        else
            later = middle;
    }
    return begun < history->count || history->is_complete ? &history->periods[begun - 1].observance
                                                          : NULL;
}
