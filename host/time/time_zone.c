/* java.util.TimeZone: a fixed offset, the system's own zone, or a region of its database. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "host/lang/system.h"
#include "host/time/date.h"
#include "host/time/zone_file.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/class_loading.h"
#include "vm/object/foreign.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"
#include "vm/text/symbol.h"

#define SECONDS_PER_HALF_YEAR 15778800

typedef enum ZoneKind { ZONE_FIXED, ZONE_SYSTEM, ZONE_REGION } ZoneKind;

typedef struct TimeZone {
    Object header;
    Value id;
    ZoneKind kind;
    int offset; /* of a fixed zone */
} TimeZone;

static const TimeZone *as_zone(Value v)
{
    if (!has_class((Value)expect(v, CLS(TimeZone)), CLS(ZoneInfo)))
        throw_cast(v, "java.util.TimeZone");
    return AS(TimeZone, v);
}

static bool zone_equals(Value self, Value other)
{
    return has_class(other, CLS(ZoneInfo)) && string_equals(as_zone(self)->id, as_zone(other)->id);
}

static int32_t zone_hash_code(Value self)
{
    return string_hash_code(as_zone(self)->id);
}

CLASS(TimeZone, "java.util.TimeZone", "java.io.Serializable java.lang.Cloneable");
CLASS(ZoneInfo, "sun.util.calendar.ZoneInfo", "java.util.TimeZone", .equals = zone_equals,
      .hash_code = zone_hash_code);

static Value zone_new(Value id, ZoneKind kind, int offset)
{
    TimeZone *zone = NEW_OBJECT(TimeZone, CLS(ZoneInfo));
    zone->id = id;
    zone->kind = kind;
    zone->offset = offset;
    return (Value)zone;
}

void add_offset(Text *out, int offset_millis)
{
    int minutes = abs(offset_millis) / MILLIS_PER_MINUTE;
    text_add_unit(out, offset_millis < 0 ? '-' : '+');
    add_padded(out, minutes / 60, 2);
    text_add_unit(out, ':');
    add_padded(out, minutes % 60, 2);
}

static Value time_zone_fixed(int offset_millis)
{
    Text id = {0};
    text_add_c(&id, "GMT");
    add_offset(&id, offset_millis);
    return zone_new(text_to_string(&id), ZONE_FIXED, offset_millis);
}

/* GMT+h, GMT+hh:mm or GMT+hhmm; nil for any other text. */
static Value custom_zone(const char *id)
{
    if (strncmp(id, "GMT", 3) != 0 || (id[3] != '+' && id[3] != '-'))
        return NIL;
    const char *digits = id + 4;
    char *end;
    long hours = strtol(digits, &end, 10);
    long minutes = 0;
    if (*end == ':') {
        minutes = strtol(end + 1, &end, 10);
    } else if (end - digits > 2) {
        minutes = hours % 100;
        hours /= 100;
    }
    if (end == digits || *end != '\0' || hours < 0 || hours > 23 || minutes < 0 || minutes > 59)
        return NIL;
    return time_zone_fixed((int)(hours * 60 + minutes) * MILLIS_PER_MINUTE *
                           (id[3] == '-' ? -1 : 1));
}

/* As in Java, an unknown name gives GMT. */
static Value zone_named(Value id)
{
    const char *name = string_to_c(id);
    if (strcmp(name, "UTC") == 0 || strcmp(name, "GMT") == 0)
        return zone_new(id, ZONE_FIXED, 0);
    Value custom = custom_zone(name);
    if (custom != NIL)
        return custom;
    bool is_region = region_named(id) != NULL;
    return is_region ? zone_new(id, ZONE_REGION, 0) : zone_new(string_from_c("GMT"), ZONE_FIXED, 0);
}

static Value system_zone_id(void)
{
    const char *variable = getenv("TZ");
    if (variable != NULL && variable[0] != '\0')
        return string_from_c(variable + (variable[0] == ':'));
    char *target = heap_alloc_bytes(PATH_MAX);
    ssize_t size = readlink("/etc/localtime", target, PATH_MAX - 1);
    target[size < 0 ? 0 : size] = '\0';
    const char *folder = strstr(target, "zoneinfo/");
    return string_from_c(folder == NULL ? "UTC" : folder + strlen("zoneinfo/"));
}

static Value chosen_default;

Value time_zone_default(void)
{
    return chosen_default != NIL ? chosen_default
                                 : ONCE(zone_new(system_zone_id(), ZONE_SYSTEM, 0));
}

static Observance observe_system_zone(time_t seconds)
{
    struct tm parts = {.tm_zone = "UTC"};
    localtime_r(&seconds, &parts);
    Observance observance = {.offset = (int)parts.tm_gmtoff * 1000,
                             .is_summer = parts.tm_isdst > 0};
    snprintf(observance.name, sizeof observance.name, "%s", parts.tm_zone);
    return observance;
}

static Observance observe(const TimeZone *zone, time_t seconds)
{
    return zone->kind == ZONE_REGION ? region_observance(region_named(zone->id), seconds)
                                     : observe_system_zone(seconds);
}

int time_zone_offset(Value v, int64_t millis)
{
    const TimeZone *zone = as_zone(v);
    return zone->kind == ZONE_FIXED ? zone->offset
                                    : observe(zone, floor_divide(millis, 1000)).offset;
}

int time_zone_standard_offset(Value v, int64_t millis)
{
    const TimeZone *zone = as_zone(v);
    if (zone->kind == ZONE_FIXED)
        return zone->offset;
    time_t seconds = floor_divide(millis, 1000);
    Observance observance = observe(zone, seconds);
    for (int step = 1; step <= 4 && observance.is_summer; step++)
        observance = observe(zone, seconds + (time_t)step * SECONDS_PER_HALF_YEAR / 2);
    return observance.offset;
}

/* A time that the clocks show twice is the later one, and one that they skip is read as if they
 * had not. */
int64_t time_zone_instant(Value zone, int64_t local_millis)
{
    int after = time_zone_offset(zone, local_millis + MILLIS_PER_DAY);
    if (time_zone_offset(zone, local_millis - after) == after)
        return local_millis - after;
    return local_millis - time_zone_offset(zone, local_millis - MILLIS_PER_DAY);
}

Value time_zone_short_name(Value v, int64_t millis)
{
    const TimeZone *zone = as_zone(v);
    if (zone->kind == ZONE_FIXED)
        return zone->id;
    return string_from_c(observe(zone, floor_divide(millis, 1000)).name);
}

STATIC_METHOD(TimeZone, getDefault, 0, 0)
{
    return time_zone_default();
}

STATIC_METHOD(TimeZone, setDefault, 1, 1)
{
    chosen_default = args[0] == NIL ? NIL : (Value)as_zone(args[0]);
    if (foreign_runtime != NULL)
        foreign_runtime->call_when_running(CLS(TimeZone), "setDefault", args[0]);
    return NIL;
}

/* It takes a name or a java.time.ZoneId. */
STATIC_METHOD(TimeZone, getTimeZone, 1, 1)
{
    if (is_string(args[0]))
        return zone_named(args[0]);
    Value id = (Value)as_string(CALL_METHOD("getId", args[0]));
    if (string_equals_c(id, "Z"))
        return zone_named(string_from_c("UTC"));
    Value custom = custom_zone(string_to_c(string_format("GMT%S", id)));
    return custom != NIL ? custom : zone_named(id);
}

METHOD(TimeZone, getID, 0, 0)
{
    return as_zone(args[0])->id;
}

METHOD(TimeZone, toZoneId, 0, 0)
{
    return call_host_static(UPCALL_CLASS(ZoneId), "of", &as_zone(args[0])->id, 1);
}

METHOD(TimeZone, getOffset, 1, 1)
{
    return fixnum(time_zone_offset(args[0], as_long(args[1])));
}

METHOD(TimeZone, getRawOffset, 0, 0)
{
    return fixnum(time_zone_standard_offset(args[0], current_time_millis()));
}

METHOD(TimeZone, inDaylightTime, 1, 1)
{
    int64_t millis = date_millis(args[1]);
    return boolean(time_zone_offset(args[0], millis) != time_zone_standard_offset(args[0], millis));
}

HOST_INTERNAL(rt_time_zone_name, "time-zone-name", 2, 2, "([zone millis])",
              "Gives the short name that a TimeZone goes by at an instant.")
{
    return time_zone_short_name(args[0], as_long(args[1]));
}
