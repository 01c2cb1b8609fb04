/* A zone file lists a region's changes of clock up to some year, and ends with a yearly rule, in
 * the syntax of POSIX's TZ, for the years after that. The C library could read it, but only for the
 * zone that TZ names, and a process with threads cannot safely change its environment. */
#include "host/time/zone_file.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "host/time/date.h"
#include "vm/collections/collection.h"
#include "vm/memory/heap.h"
#include "vm/text/text.h"

#define ZONE_FOLDER "/usr/share/zoneinfo/"
#define MOST_FILE_BYTES 65536
#define COUNTS_OFFSET 20
#define HEADER_BYTES 44
#define TYPE_BYTES 6
#define SECONDS_PER_DAY 86400
#define USUAL_CHANGE_SECONDS (2 * 3600)
/* Beyond this many seconds from 1970, milliseconds would overflow. */
#define MOST_SECONDS ((int64_t)1 << 52)

/* The nth such weekday of a month, where the fifth is the last, at a time by the old clock. */
typedef struct YearlyChange {
    int month, nth, weekday, seconds;
} YearlyChange;

struct Region {
    Object header;
    const uint8_t *bytes; /* keeps the file alive; the tables point into it */
    int64_t change_count, type_count;
    const uint8_t *times, *type_numbers, *types;
    const char *names;
    bool has_summer;
    Observance winter, summer;
    YearlyChange to_summer, to_winter;
};

CLASS(Region, "framelet.host.Region", "");

static int64_t signed_at(const uint8_t *bytes, int size)
{
    int64_t number = bytes[0] < 128 ? bytes[0] : bytes[0] - 256;
    for (int i = 1; i < size; i++)
        number = number * 256 + bytes[i];
    return number;
}

/* The yearly rule */

/* [+-]h[:m[:s]] */
static int read_seconds(const char **text)
{
    int sign = **text == '-' ? -1 : 1, seconds = 0;
    *text += **text == '-' || **text == '+';
    for (int unit = 3600;; unit /= 60, ++*text) {
        seconds += unit * (int)strtol(*text, (char **)text, 10);
        if (**text != ':' || unit == 1)
            return sign * seconds;
    }
}

/* A name, maybe in angle brackets, and the hours to add to get UTC. */
static Observance read_observance(const char **text, int usual_offset)
{
    Observance observance = {.offset = usual_offset};
    bool is_bracketed = **text == '<';
    int length = (int)(is_bracketed ? strcspn(++*text, ">") : strcspn(*text, "+-,\n0123456789"));
    snprintf(observance.name, sizeof observance.name, "%.*s", length, *text);
    *text += length + (is_bracketed && (*text)[length] != '\0');
    if (isdigit((unsigned char)**text) || **text == '-' || **text == '+')
        observance.offset = -1000 * read_seconds(text);
    return observance;
}

/* ,Mm.n.d[/time], the only form that the database uses. */
static bool read_change(const char **text, YearlyChange *change)
{
    if (!has_prefix(*text, ",M"))
        return false;
    ++*text;
    int *fields[] = {&change->month, &change->nth, &change->weekday};
    for (size_t i = 0; i < COUNT_OF(fields) && **text != '\0'; i++)
        *fields[i] = (int)strtol(*text + 1, (char **)text, 10);
    change->seconds = **text == '/' ? (++*text, read_seconds(text)) : USUAL_CHANGE_SECONDS;
    return true;
}

static void read_rule(Region *region, const char *text)
{
    region->winter = read_observance(&text, 0);
    region->summer = read_observance(&text, region->winter.offset + MILLIS_PER_HOUR);
    region->summer.is_summer = true;
    region->has_summer =
        read_change(&text, &region->to_summer) && read_change(&text, &region->to_winter);
}

static int64_t instant_of(YearlyChange change, int64_t year, Observance before)
{
    int64_t first = gregorian_day(year, change.month - 1, 1);
    int64_t day = first + floor_modulo(change.weekday - weekday_of(first * MILLIS_PER_DAY), 7) +
                  (int64_t)7 * (change.nth - 1);
    if (day >= gregorian_day(year, change.month, 1))
        day -= 7;
    return day * SECONDS_PER_DAY + change.seconds - before.offset / 1000;
}

static Observance by_rule(const Region *region, int64_t seconds)
{
    seconds = seconds < MOST_SECONDS ? seconds : MOST_SECONDS;
    int64_t year = wall_time_of(seconds * 1000).year;
    int64_t start = instant_of(region->to_summer, year, region->winter);
    int64_t end = instant_of(region->to_winter, year, region->summer);
    /* In the south, summer spans the new year. */
    bool is_summer =
        start < end ? seconds >= start && seconds < end : seconds >= start || seconds < end;
    return is_summer ? region->summer : region->winter;
}

/* The list of changes */

Observance region_observance(const Region *region, int64_t seconds)
{
    int64_t passed = 0;
    for (int64_t high = region->change_count; passed < high;) {
        int64_t middle = (passed + high) / 2;
        if (signed_at(region->times + 8 * middle, 8) <= seconds)
            passed = middle + 1;
        else
            high = middle;
    }
    if (passed == region->change_count && region->has_summer)
        return by_rule(region, seconds);
    int number = passed == 0 ? 0 : region->type_numbers[passed - 1];
    const uint8_t *type = region->types + TYPE_BYTES * (number < region->type_count ? number : 0);
    Observance observance = {.offset = 1000 * (int)signed_at(type, 4), .is_summer = type[4] != 0};
    snprintf(observance.name, sizeof observance.name, "%s", region->names + type[5]);
    return observance;
}

/* Finds the tables that follow a header, and gives their end, or NULL if they do not fit. */
static const uint8_t *read_block(Region *region, const uint8_t *header, const uint8_t *end,
                                 int time_bytes)
{
    enum { UTC_FLAGS, STANDARD_FLAGS, LEAPS, CHANGES, TYPES, NAME_BYTES, COUNT };
    if (header == NULL || end - header < HEADER_BYTES || memcmp(header, "TZif", 4) != 0)
        return NULL;
    int64_t counts[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        counts[i] = (uint32_t)signed_at(header + COUNTS_OFFSET + 4 * i, 4);
    int64_t size = HEADER_BYTES + counts[CHANGES] * (time_bytes + 1) + counts[TYPES] * TYPE_BYTES +
                   counts[NAME_BYTES] + counts[LEAPS] * (time_bytes + 4) + counts[UTC_FLAGS] +
                   counts[STANDARD_FLAGS];
    if (size >= end - header || counts[TYPES] == 0)
        return NULL;
    region->change_count = counts[CHANGES];
    region->type_count = counts[TYPES];
    region->times = header + HEADER_BYTES;
    region->type_numbers = region->times + counts[CHANGES] * time_bytes;
    region->types = region->type_numbers + counts[CHANGES];
    region->names = (const char *)region->types + counts[TYPES] * TYPE_BYTES;
    return header + size;
}

static Region *read_region(const char *name)
{
    uint8_t *bytes = heap_alloc_bytes(MOST_FILE_BYTES);
    FILE *file = fopen(string_to_c(string_format(ZONE_FOLDER "%s", name)), "re");
    if (file == NULL)
        return NULL;
    size_t size = fread(bytes, 1, MOST_FILE_BYTES, file);
    fclose(file);
    /* The zeros after it end the rule, and any name that a damaged file points to. */
    size_t padded = size + UINT8_MAX + 1;
    uint8_t *kept = memcpy(memset(heap_alloc_bytes(padded), 0, padded), bytes, size);
    Region *region = NEW_OBJECT(Region, CLS(Region));
    region->bytes = kept;
    /* The first block is for old readers, and has times of four bytes. */
    const uint8_t *rule =
        read_block(region, read_block(region, kept, kept + size, 4), kept + size, 8);
    if (rule == NULL)
        return NULL;
    read_rule(region, (const char *)rule + 1);
    return region;
}

const Region *region_named(Value name)
{
    static Value regions;
    Value known = __atomic_load_n(&regions, __ATOMIC_ACQUIRE);
    const Region *region = AS(Region, coll_get(known, name, NIL));
    if (region == NULL && strchr(string_to_c(name), '.') == NULL &&
        (region = read_region(string_to_c(name))) != NULL)
        __atomic_store_n(&regions, coll_assoc(known, name, (Value)region), __ATOMIC_RELEASE);
    return region;
}
