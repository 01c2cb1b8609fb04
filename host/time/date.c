/* java.util.Date, java.sql.Date and java.sql.Timestamp, and the text of #inst. */
#include "host/time/date.h"

#include <stdio.h>

#include "host/lang/system.h"
#include "vm/base/clock.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/class_loading.h"
#include "vm/object/foreign.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"

/* The constructors and getters that take or give a year count it from here. */
#define BASE_YEAR 1900

typedef struct Date {
    Object header;
    int64_t millis;
    int32_t extra_nanos; /* of a Timestamp: those within the millisecond */
} Date;

static Date *as_date(Value v)
{
    return expect(v, CLS(Date));
}

int64_t date_millis(Value date)
{
    return is_foreign(date) && is_instance(date, CLS(Date)) ? as_long(CALL_METHOD("getTime", date))
                                                            : as_date(date)->millis;
}

static Value date_of_class(Class *cls, int64_t millis)
{
    Date *date = NEW_OBJECT(Date, cls);
    date->millis = millis;
    return (Value)date;
}

Value date_new(int64_t millis)
{
    return date_of_class(CLS(Date), millis);
}

static int64_t nanos_of(Value date)
{
    if (is_foreign(date))
        return is_instance(date, CLS(Timestamp))
                   ? as_long(CALL_METHOD("getNanos", date))
                   : floor_modulo(date_millis(date), 1000) * NANOS_PER_MILLI;
    return floor_modulo(date_millis(date), 1000) * NANOS_PER_MILLI + as_date(date)->extra_nanos;
}

static void set_nanos(Value timestamp, int64_t nanos)
{
    if (nanos < 0 || nanos >= NANOS_PER_SECOND)
        THROW(IllegalArgumentException, "nanos > 999999999 or < 0");
    Date *date = as_date(timestamp);
    date->millis = floor_divide(date->millis, 1000) * 1000 + nanos / NANOS_PER_MILLI;
    date->extra_nanos = (int32_t)(nanos % NANOS_PER_MILLI);
}

static int64_t local_millis(Value date)
{
    return date_millis(date) + time_zone_offset(time_zone_default(), date_millis(date));
}

void add_padded(Text *out, int64_t number, int width)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%0*lld", width, (long long)number);
    text_add_c(out, digits);
}

static int64_t year_of_era(WallTime time)
{
    return time.year > 0 ? time.year : 1 - time.year;
}

static void add_day(Text *out, WallTime time)
{
    add_padded(out, year_of_era(time), 4);
    text_add_unit(out, '-');
    add_padded(out, time.month + 1, 2);
    text_add_unit(out, '-');
    add_padded(out, time.day, 2);
}

static void add_clock(Text *out, WallTime time)
{
    add_padded(out, time.hour, 2);
    text_add_unit(out, ':');
    add_padded(out, time.minute, 2);
    text_add_unit(out, ':');
    add_padded(out, time.second, 2);
}

void add_wall_time(Text *out, WallTime time, char separator)
{
    add_day(out, time);
    text_add_unit(out, (uint16_t)separator);
    add_clock(out, time);
}

/* Thu Jan 01 00:00:00 UTC 1970 */
static void date_to_string(Value self, Text *out)
{
    static const char *const weekdays[] = {"Sun", "Mon", "Tue", "Wed", "Thu", "Fri", "Sat"};
    static const char *const months[] = {"Jan", "Feb", "Mar", "Apr", "May", "Jun",
                                         "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"};
    int64_t millis = local_millis(self);
    WallTime time = wall_time_of(millis);
    text_format(out, "%s %s ", weekdays[weekday_of(millis)], months[time.month]);
    add_padded(out, time.day, 2);
    text_add_unit(out, ' ');
    add_clock(out, time);
    text_format(out, " %S %ld", time_zone_short_name(time_zone_default(), date_millis(self)),
                year_of_era(time));
}

static void sql_date_to_string(Value self, Text *out)
{
    add_day(out, wall_time_of(local_millis(self)));
}

/* 1970-01-01 00:00:00.0 */
static void timestamp_to_string(Value self, Text *out)
{
    add_wall_time(out, wall_time_of(local_millis(self)), ' ');
    text_add_unit(out, '.');
    add_padded(out, nanos_of(self), 9);
    while (out->units[out->length - 1] == '0' && out->units[out->length - 2] != '.')
        out->length--;
}

static bool date_equals(Value self, Value other)
{
    return is_instance(other, CLS(Date)) && date_millis(self) == date_millis(other);
}

static bool timestamp_equals(Value self, Value other)
{
    return is_instance(other, CLS(Timestamp)) && date_equals(self, other) &&
           nanos_of(self) == nanos_of(other);
}

static int32_t date_hash_code(Value self)
{
    return (int32_t)(date_millis(self) ^ (date_millis(self) >> 32));
}

static int date_compare(Value self, Value other)
{
    if (is_foreign(other))
        return as_int(call_in_jdk(NULL, "compareTo", VALUES_AND_COUNT(self, other)));
    const Date *a = as_date(self);
    const Date *b = as_date(other);
    if (a->millis != b->millis)
        return a->millis < b->millis ? -1 : 1;
    return (a->extra_nanos > b->extra_nanos) - (a->extra_nanos < b->extra_nanos);
}

#define DATE_OPS .hash_code = date_hash_code, .compare = date_compare

CLASS(Date, "java.util.Date", "java.io.Serializable java.lang.Cloneable java.lang.Comparable",
      DATE_OPS, .equals = date_equals, .to_string = date_to_string);
CLASS(SqlDate, "java.sql.Date", "java.util.Date", DATE_OPS, .equals = date_equals,
      .to_string = sql_date_to_string);
CLASS(Timestamp, "java.sql.Timestamp", "java.util.Date", DATE_OPS, .equals = timestamp_equals,
      .to_string = timestamp_to_string);

static Value date_showing(Class *cls, WallTime time)
{
    return date_of_class(cls, time_zone_instant(time_zone_default(), local_millis_of(time)));
}

/* (millis), or (year month day hour minute second) with the last three optional. */
static Value construct_date(Class *cls, const Value *args, int argc)
{
    if (argc == 1)
        return date_of_class(cls, as_long(args[0]));
    if (argc == 2 || argc == 4)
        THROW(IllegalArgumentException, "No matching ctor found for class %s", cls->name);
    int64_t parts[6] = {0};
    for (int i = 0; i < argc && i < 6; i++)
        parts[i] = as_int(args[i]);
    WallTime time = {BASE_YEAR + parts[0], parts[1], parts[2], parts[3], parts[4], parts[5], 0};
    return date_showing(cls, time);
}

CONSTRUCTOR(Date, 0, 6)
{
    return argc == 0 ? date_new(current_time_millis()) : construct_date(CLS(Date), args, argc);
}

CONSTRUCTOR(SqlDate, 1, 3)
{
    return construct_date(CLS(SqlDate), args, argc);
}

CONSTRUCTOR(Timestamp, 1, 7)
{
    Value timestamp = construct_date(CLS(Timestamp), args, argc);
    if (argc == 7)
        set_nanos(timestamp, as_int(args[6]));
    return timestamp;
}

METHOD(Date, getTime, 0, 0)
{
    return long_new(date_millis(args[0]));
}

METHOD(Date, setTime, 1, 1)
{
    as_date(args[0])->millis = as_long(args[1]);
    as_date(args[0])->extra_nanos = 0;
    return NIL;
}

METHOD(Date, before, 1, 1)
{
    return boolean(date_compare(args[0], args[1]) < 0);
}

METHOD(Date, after, 1, 1)
{
    return boolean(date_compare(args[0], args[1]) > 0);
}

METHOD(Date, clone, 0, 0)
{
    Class *cls = is_instance(args[0], CLS(Timestamp)) ? CLS(Timestamp)
                 : is_instance(args[0], CLS(SqlDate)) ? CLS(SqlDate)
                                                      : CLS(Date);
    Value copy = date_of_class(cls, date_millis(args[0]));
    as_date(copy)->extra_nanos = as_date(args[0])->extra_nanos;
    return copy;
}

#define WALL_TIME_GETTER(name, expression)                   \
    METHOD(Date, name, 0, 0)                                 \
    {                                                        \
        WallTime time = wall_time_of(local_millis(args[0])); \
        return fixnum(expression);                           \
    }

WALL_TIME_GETTER(getYear, year_of_era(time) - BASE_YEAR)
WALL_TIME_GETTER(getMonth, time.month)
WALL_TIME_GETTER(getDate, time.day)
WALL_TIME_GETTER(getHours, time.hour)
WALL_TIME_GETTER(getMinutes, time.minute)
WALL_TIME_GETTER(getSeconds, time.second)

METHOD(Date, getDay, 0, 0)
{
    return fixnum(weekday_of(local_millis(args[0])));
}

METHOD(Date, getTimezoneOffset, 0, 0)
{
    return fixnum((date_millis(args[0]) - local_millis(args[0])) / MILLIS_PER_MINUTE);
}

METHOD(Timestamp, getNanos, 0, 0)
{
    return fixnum(nanos_of(args[0]));
}

METHOD(Timestamp, setNanos, 1, 1)
{
    set_nanos(args[0], as_int(args[1]));
    return NIL;
}

Value instant_of_millis(int64_t millis)
{
    return call_host_static(UPCALL_CLASS(Instant), "ofEpochMilli", (Value[]){long_new(millis)}, 1);
}

METHOD(Date, toInstant, 0, 0)
{
    if (is_instance(args[0], CLS(SqlDate)))
        THROW_BARE(UnsupportedOperationException);
    Value parts[] = {long_new(floor_divide(date_millis(args[0]), 1000)), fixnum(nanos_of(args[0]))};
    return call_host_static(UPCALL_CLASS(Instant), "ofEpochSecond", parts, 2);
}

STATIC_METHOD(Date, from, 1, 1)
{
    return date_new(as_long(CALL_METHOD("toEpochMilli", args[0])));
}

STATIC_METHOD(Timestamp, from, 1, 1)
{
    Value timestamp = date_of_class(CLS(Timestamp), as_long(CALL_METHOD("toEpochMilli", args[0])));
    set_nanos(timestamp, as_long(CALL_METHOD("getNano", args[0])));
    return timestamp;
}

METHOD(SqlDate, toLocalDate, 0, 0)
{
    WallTime time = wall_time_of(local_millis(args[0]));
    Value parts[] = {fixnum(time.year), fixnum(time.month + 1), fixnum(time.day)};
    return call_host_static(UPCALL_CLASS(LocalDate), "of", parts, 3);
}

METHOD(Timestamp, toLocalDateTime, 0, 0)
{
    WallTime time = wall_time_of(local_millis(args[0]));
    Value parts[] = {fixnum(time.year),        fixnum(time.month + 1), fixnum(time.day),
                     fixnum(time.hour),        fixnum(time.minute),    fixnum(time.second),
                     fixnum(nanos_of(args[0]))};
    return call_host_static(UPCALL_CLASS(LocalDateTime), "of", parts, 7);
}

/* Reads up to `count` numbers, each but the first after its separator. Gives the text left over,
 * or NULL. */
static const char *scan_numbers(const char *text, const char *separators, int64_t *numbers)
{
    const int longest = 4;
    for (;; numbers++) {
        int digits = 0;
        for (*numbers = 0; is_ascii_digit(*text) && digits < longest; text++, digits++)
            *numbers = *numbers * 10 + (*text - '0');
        if (digits == 0)
            return NULL;
        if (*separators == '\0')
            return text;
        if (*text++ != *separators++)
            return NULL;
    }
}

static bool is_plausible_day(const int64_t *parts)
{
    return parts[1] >= 1 && parts[1] <= 12 && parts[2] >= 1 && parts[2] <= 31;
}

/* These two take text, or a LocalDate or LocalDateTime. */
STATIC_METHOD(SqlDate, valueOf, 1, 1)
{
    int64_t parts[3];
    const char *rest = scan_numbers(string_to_c(to_str(args[0])), "--", parts);
    if (rest == NULL || *rest != '\0' || !is_plausible_day(parts))
        THROW(IllegalArgumentException, "Date format must be yyyy-mm-dd");
    return date_showing(CLS(SqlDate), (WallTime){parts[0], parts[1] - 1, parts[2], 0, 0, 0, 0});
}

STATIC_METHOD(Timestamp, valueOf, 1, 1)
{
    Value text = args[0];
    if (!is_string(text))
        text = string_format("%S %S:%S:%S", CALL_METHOD("toLocalDate", args[0]),
                             CALL_METHOD("getHour", args[0]), CALL_METHOD("getMinute", args[0]),
                             CALL_METHOD("getSecond", args[0]));
    int64_t parts[6];
    const char *rest = scan_numbers(string_to_c(text), "-- ::", parts);
    int64_t nanos = is_string(args[0]) ? 0 : as_long(CALL_METHOD("getNano", args[0]));
    if (rest != NULL && *rest == '.')
        for (int64_t place = NANOS_PER_SECOND / 10; *++rest >= '0' && *rest <= '9' && place > 0;
             place /= 10)
            nanos += (*rest - '0') * place;
    if (rest == NULL || *rest != '\0' || !is_plausible_day(parts))
        THROW(IllegalArgumentException, "Timestamp format must be yyyy-mm-dd hh:mm:ss[.fffffffff]");
    WallTime time = {parts[0], parts[1] - 1, parts[2], parts[3], parts[4], parts[5], 0};
    Value timestamp = date_showing(CLS(Timestamp), time);
    set_nanos(timestamp, nanos);
    return timestamp;
}

INTERNAL(rt_inst_text, "inst-text", 1, 1, "([inst])",
         "Gives the string that follows #inst when a Date, Timestamp or Calendar is printed.")
{
    bool is_calendar = is_instance(args[0], CLS(Calendar));
    int64_t millis = is_calendar ? calendar_millis(args[0]) : date_millis(args[0]);
    int offset = is_calendar ? time_zone_offset(calendar_zone(args[0]), millis) : 0;
    WallTime time = wall_time_of(millis + offset);
    Text text = {0};
    add_wall_time(&text, time, 'T');
    text_add_unit(&text, '.');
    if (is_instance(args[0], CLS(Timestamp)))
        add_padded(&text, nanos_of(args[0]), 9);
    else
        add_padded(&text, time.millisecond, 3);
    if (is_calendar)
        add_offset(&text, offset);
    else
        text_add_c(&text, "-00:00");
    return text_to_string(&text);
}
