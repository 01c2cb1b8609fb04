/* java.util.Date and its kin: instants in milliseconds, time zones, and the calendar between them.
 *
 * As in Java, the calendar is the Julian one before 15 October 1582. */
#ifndef FRAMELET_HOST_TIME_DATE_H
#define FRAMELET_HOST_TIME_DATE_H

#include "vm/text/text.h"

#define MILLIS_PER_MINUTE 60000
#define MILLIS_PER_HOUR 3600000
#define MILLIS_PER_DAY 86400000

/* What a calendar and a clock show. Year 0 is 1 BC, and month 0 is January. */
typedef struct WallTime {
    int64_t year, month, day, hour, minute, second, millisecond;
} WallTime;

/* wall_time.c. "Local" milliseconds are those of the instant at which UTC shows the same. */
int64_t floor_divide(int64_t a, int64_t b);
int64_t floor_modulo(int64_t a, int64_t b);
WallTime wall_time_of(int64_t local_millis);
/* A part that is out of its range carries into the next. */
/* Days from 1970. The month counts from 0, and may lie outside the year. */
int64_t gregorian_day(int64_t year, int64_t month, int64_t day);
int64_t local_millis_of(WallTime time);
/* 0 for Sunday. */
int weekday_of(int64_t local_millis);

/* time_zone.c */
Value time_zone_default(void);
int time_zone_offset(Value zone, int64_t millis);
int time_zone_standard_offset(Value zone, int64_t millis);
/* The instant at which the zone's clocks show this. */
int64_t time_zone_instant(Value zone, int64_t local_millis);
/* Such as "UTC" or "CEST". */
Value time_zone_short_name(Value zone, int64_t millis);
/* Appends an offset as +hh:mm. */
void add_offset(Text *out, int offset_millis);

/* date.c */
Value date_new(int64_t millis);
/* Of a Date, a java.sql.Date or a Timestamp. */
int64_t date_millis(Value date);
Value instant_of_millis(int64_t millis);
/* Appends a date and a time, such as 2024-01-31T12:00:00, with the separator between them. */
void add_wall_time(Text *out, WallTime time, char separator);
void add_padded(Text *out, int64_t number, int width);

/* calendar.c */
int64_t calendar_millis(Value calendar);
Value calendar_zone(Value calendar);

#endif
