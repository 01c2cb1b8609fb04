/* java.util.Calendar and GregorianCalendar. A calendar is always lenient, and its weeks start on
 * Sunday, the first being the one with the first day in it. */
#include "host/lang/system.h"
#include "host/text/locale.h"
#include "host/time/date.h"
#include "vm/collections/equality.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/object/foreign.h"

/* clang-format off */
#define EACH_FIELD(X)                                                                        \
    X(ERA) X(YEAR) X(MONTH) X(WEEK_OF_YEAR) X(WEEK_OF_MONTH) X(DAY_OF_MONTH) X(DAY_OF_YEAR)  \
    X(DAY_OF_WEEK) X(DAY_OF_WEEK_IN_MONTH) X(AM_PM) X(HOUR) X(HOUR_OF_DAY) X(MINUTE)         \
    X(SECOND) X(MILLISECOND) X(ZONE_OFFSET) X(DST_OFFSET)
/* clang-format on */

typedef enum Field {
#define DECLARE_FIELD(name) FIELD_##name,
    EACH_FIELD(DECLARE_FIELD)
#undef DECLARE_FIELD
} Field;

/* Setting a field changes only `shown`. The instant follows when it is next needed, in whichever
 * zone the calendar has by then. */
typedef struct Calendar {
    Object header;
    Value zone;
    int64_t millis;
    WallTime shown;
    bool was_set;
} Calendar;

static Calendar *as_calendar(Value v)
{
    return expect(v, CLS(GregorianCalendar));
}

static void move_to(Calendar *calendar, int64_t millis)
{
    calendar->millis = millis;
    calendar->shown = wall_time_of(millis + time_zone_offset(calendar->zone, millis));
    calendar->was_set = false;
}

static Calendar *settled(Value v)
{
    Calendar *calendar = as_calendar(v);
    if (calendar->was_set)
        move_to(calendar, time_zone_instant(calendar->zone, local_millis_of(calendar->shown)));
    return calendar;
}

int64_t calendar_millis(Value calendar)
{
    if (is_foreign(calendar))
        return as_long(CALL_METHOD("getTimeInMillis", calendar));
    return settled(calendar)->millis;
}

Value calendar_zone(Value calendar)
{
    return is_foreign(calendar) ? CALL_METHOD("getTimeZone", calendar)
                                : as_calendar(calendar)->zone;
}

static int calendar_compare(Value self, Value other)
{
    return (calendar_millis(self) > calendar_millis(other)) -
           (calendar_millis(self) < calendar_millis(other));
}

static bool calendar_equals(Value self, Value other)
{
    return is_instance(other, CLS(GregorianCalendar)) && calendar_compare(self, other) == 0 &&
           java_equals(calendar_zone(self), calendar_zone(other));
}

static int32_t calendar_hash_code(Value self)
{
    return java_hash_code(long_new(calendar_millis(self)));
}

CLASS(Calendar, "java.util.Calendar",
      "java.io.Serializable java.lang.Cloneable java.lang.Comparable");
CLASS(GregorianCalendar, "java.util.GregorianCalendar", "java.util.Calendar",
      .compare = calendar_compare, .equals = calendar_equals, .hash_code = calendar_hash_code);

#define CONSTANT(name, value)    \
    STATIC_FIELD(Calendar, name) \
    {                            \
        return fixnum(value);    \
    }
#define FIELD_CONSTANT(name) CONSTANT(name, FIELD_##name)

EACH_FIELD(FIELD_CONSTANT)
CONSTANT(DATE, FIELD_DAY_OF_MONTH)
CONSTANT(AM, 0)
CONSTANT(PM, 1)
CONSTANT(SUNDAY, 1)
CONSTANT(MONDAY, 2)
CONSTANT(TUESDAY, 3)
CONSTANT(WEDNESDAY, 4)
CONSTANT(THURSDAY, 5)
CONSTANT(FRIDAY, 6)
CONSTANT(SATURDAY, 7)
CONSTANT(JANUARY, 0)
CONSTANT(FEBRUARY, 1)
CONSTANT(MARCH, 2)
CONSTANT(APRIL, 3)
CONSTANT(MAY, 4)
CONSTANT(JUNE, 5)
CONSTANT(JULY, 6)
CONSTANT(AUGUST, 7)
CONSTANT(SEPTEMBER, 8)
CONSTANT(OCTOBER, 9)
CONSTANT(NOVEMBER, 10)
CONSTANT(DECEMBER, 11)

/* Weeks, and even the calendar, differ by locale. And a zone may have rules of its own making. */
static bool is_beyond_built_in(const Value *args, int argc)
{
    bool has_locale = argc > 0 && is_instance(args[argc - 1], CLS(Locale));
    return (argc > 0 && is_foreign(args[0])) ||
           (locale_unless_us_english(has_locale ? args[argc - 1] : NIL) != NIL && jdk_is_at_hand());
}

/* Among the arguments, only a TimeZone matters. */
static Calendar *calendar_now(const Value *args, int argc)
{
    Calendar *calendar = NEW_OBJECT(Calendar, CLS(GregorianCalendar));
    calendar->zone =
        argc > 0 && is_instance(args[0], CLS(TimeZone)) ? args[0] : time_zone_default();
    move_to(calendar, current_time_millis());
    return calendar;
}

/* (year month day hour minute second), of which the last three are optional. */
static void set_parts(Calendar *calendar, const Value *args, int argc)
{
    WallTime *shown = &calendar->shown;
    int64_t *parts[] = {&shown->year, &shown->month,  &shown->day,
                        &shown->hour, &shown->minute, &shown->second};
    for (int i = 0; i < argc; i++)
        *parts[i] = as_int(args[i]);
    calendar->was_set = true;
}

CONSTRUCTOR(GregorianCalendar, 0, 6)
{
    if (constructed_class(args) == CLS(GregorianCalendar) && is_beyond_built_in(args, argc))
        return call_in_jdk(CLS(GregorianCalendar), "new", args, argc);
    Calendar *calendar = calendar_now(args, argc);
    if (argc >= 3) {
        calendar->shown = (WallTime){0};
        set_parts(calendar, args, argc);
    }
    return (Value)calendar;
}

STATIC_METHOD(Calendar, getInstance, 0, 2)
{
    if (is_beyond_built_in(args, argc))
        return call_in_jdk(CLS(Calendar), "getInstance", args, argc);
    return (Value)calendar_now(args, argc);
}

static int64_t day_number(int64_t year, int64_t month, int64_t day)
{
    return local_millis_of((WallTime){.year = year, .month = month, .day = day}) / MILLIS_PER_DAY;
}

static int64_t month_length(WallTime time)
{
    return day_number(time.year, time.month + 1, 1) - day_number(time.year, time.month, 1);
}

/* The week that day falls in, counting from the one that has first_day. */
static int64_t week_number(int64_t day, int64_t first_day)
{
    return floor_divide(day - first_day + weekday_of(first_day * MILLIS_PER_DAY), 7) + 1;
}

static int64_t get_field(const Calendar *calendar, int field)
{
    WallTime time = calendar->shown;
    int64_t day = day_number(time.year, time.month, time.day);
    switch (field) {
    case FIELD_ERA:
        return time.year > 0;
    case FIELD_YEAR:
        return time.year > 0 ? time.year : 1 - time.year;
    case FIELD_MONTH:
        return time.month;
    case FIELD_WEEK_OF_YEAR:
        return week_number(day, day_number(time.year + 1, 0, 1)) == 1
                   ? 1
                   : week_number(day, day_number(time.year, 0, 1));
    case FIELD_WEEK_OF_MONTH:
        return week_number(day, day_number(time.year, time.month, 1));
    case FIELD_DAY_OF_MONTH:
        return time.day;
    case FIELD_DAY_OF_YEAR:
        return day - day_number(time.year, 0, 1) + 1;
    case FIELD_DAY_OF_WEEK:
        return weekday_of(day * MILLIS_PER_DAY) + 1;
    case FIELD_DAY_OF_WEEK_IN_MONTH:
        return (time.day - 1) / 7 + 1;
    case FIELD_AM_PM:
        return time.hour / 12;
    case FIELD_HOUR:
        return time.hour % 12;
    case FIELD_HOUR_OF_DAY:
        return time.hour;
    case FIELD_MINUTE:
        return time.minute;
    case FIELD_SECOND:
        return time.second;
    case FIELD_MILLISECOND:
        return time.millisecond;
    case FIELD_ZONE_OFFSET:
        return time_zone_standard_offset(calendar->zone, calendar->millis);
    case FIELD_DST_OFFSET:
        return time_zone_offset(calendar->zone, calendar->millis) -
               time_zone_standard_offset(calendar->zone, calendar->millis);
    default:
        THROW(ArrayIndexOutOfBoundsException, "Index %d out of bounds for length 17", field);
    }
}

/* Moves what the calendar shows by so many of the field's steps. */
static void step_field(Calendar *calendar, int field, int64_t steps)
{
    static const WallTime sizes[FIELD_ZONE_OFFSET] = {
        [FIELD_YEAR] = {.year = 1},        [FIELD_MONTH] = {.month = 1},
        [FIELD_WEEK_OF_YEAR] = {.day = 7}, [FIELD_WEEK_OF_MONTH] = {.day = 7},
        [FIELD_DAY_OF_MONTH] = {.day = 1}, [FIELD_DAY_OF_YEAR] = {.day = 1},
        [FIELD_DAY_OF_WEEK] = {.day = 1},  [FIELD_DAY_OF_WEEK_IN_MONTH] = {.day = 7},
        [FIELD_AM_PM] = {.hour = 12},      [FIELD_HOUR] = {.hour = 1},
        [FIELD_HOUR_OF_DAY] = {.hour = 1}, [FIELD_MINUTE] = {.minute = 1},
        [FIELD_SECOND] = {.second = 1},    [FIELD_MILLISECOND] = {.millisecond = 1},
    };
    if (field <= FIELD_ERA || field >= FIELD_ZONE_OFFSET)
        THROW(IllegalArgumentException, "Calendar field %d cannot be changed", field);
    WallTime *shown = &calendar->shown;
    shown->year += steps * sizes[field].year;
    shown->month += steps * sizes[field].month;
    shown->day += steps * sizes[field].day;
    shown->hour += steps * sizes[field].hour;
    shown->minute += steps * sizes[field].minute;
    shown->second += steps * sizes[field].second;
    shown->millisecond += steps * sizes[field].millisecond;
    calendar->was_set = true;
}

METHOD(Calendar, get, 1, 1)
{
    return fixnum(get_field(settled(args[0]), as_int(args[1])));
}

METHOD(Calendar, set, 2, 6)
{
    Calendar *calendar = as_calendar(args[0]);
    if (argc > 3)
        set_parts(calendar, args + 1, argc - 1);
    else if (as_int(args[1]) == FIELD_YEAR)
        set_parts(calendar, args + 2, 1);
    else
        step_field(calendar, as_int(args[1]),
                   as_int(args[2]) - get_field(calendar, as_int(args[1])));
    return NIL;
}

/* Hours and less are added to the instant, and the rest to the date, which stays in its month. */
METHOD(Calendar, add, 2, 2)
{
    Calendar *calendar = settled(args[0]);
    int field = as_int(args[1]);
    int64_t before = local_millis_of(calendar->shown);
    step_field(calendar, field, as_int(args[2]));
    if (field >= FIELD_HOUR)
        move_to(calendar, calendar->millis + local_millis_of(calendar->shown) - before);
    else if (field <= FIELD_MONTH && calendar->shown.day > month_length(calendar->shown))
        calendar->shown.day = month_length(calendar->shown);
    settled(args[0]);
    return NIL;
}

METHOD(Calendar, clear, 0, 0)
{
    as_calendar(args[0])->shown = wall_time_of(0);
    as_calendar(args[0])->was_set = true;
    return NIL;
}

METHOD(Calendar, getActualMaximum, 1, 1)
{
    WallTime time = settled(args[0])->shown;
    if (as_int(args[1]) == FIELD_DAY_OF_MONTH)
        return fixnum(month_length(time));
    if (as_int(args[1]) != FIELD_DAY_OF_YEAR)
        return call_in_jdk(NULL, "getActualMaximum", args, argc);
    return fixnum(day_number(time.year + 1, 0, 1) - day_number(time.year, 0, 1));
}

METHOD(GregorianCalendar, isLeapYear, 1, 1)
{
    return boolean(month_length((WallTime){.year = as_int(args[1]), .month = 1}) == 29);
}

METHOD(Calendar, getTimeInMillis, 0, 0)
{
    return long_new(calendar_millis(args[0]));
}

METHOD(Calendar, setTimeInMillis, 1, 1)
{
    move_to(as_calendar(args[0]), as_long(args[1]));
    return NIL;
}

METHOD(Calendar, getTime, 0, 0)
{
    return date_new(calendar_millis(args[0]));
}

METHOD(Calendar, setTime, 1, 1)
{
    move_to(as_calendar(args[0]), date_millis(args[1]));
    return NIL;
}

METHOD(Calendar, toInstant, 0, 0)
{
    return instant_of_millis(calendar_millis(args[0]));
}

METHOD(Calendar, getTimeZone, 0, 0)
{
    return calendar_zone(args[0]);
}

METHOD(Calendar, setTimeZone, 1, 1)
{
    Calendar *calendar = as_calendar(args[0]);
    calendar->zone = (Value)expect(args[1], CLS(TimeZone));
    if (!calendar->was_set)
        move_to(calendar, calendar->millis);
    return NIL;
}

METHOD(Calendar, before, 1, 1)
{
    return boolean(is_instance(args[1], CLS(Calendar)) && calendar_compare(args[0], args[1]) < 0);
}

METHOD(Calendar, after, 1, 1)
{
    return boolean(is_instance(args[1], CLS(Calendar)) && calendar_compare(args[0], args[1]) > 0);
}

METHOD(Calendar, clone, 0, 0)
{
    Calendar *copy = NEW(Calendar);
    *copy = *as_calendar(args[0]);
    copy->header.cls = CLS(GregorianCalendar);
    return (Value)copy;
}
