/* Calendar arithmetic: between years, months and days, and the milliseconds of java.util.Date or
 * the days of java.time. */
#include "host/time/date.h"
#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/text/strings.h"

/* 15 October 1582, in days from 1970. */
#define FIRST_GREGORIAN_DAY (-141427)
/* From 1 March of year 0 to 1970, in each calendar. */
#define GREGORIAN_DAYS_TO_EPOCH 719468
#define JULIAN_DAYS_TO_EPOCH 719470
#define THURSDAY 4

int64_t floor_divide(int64_t a, int64_t b)
{
    return a / b - (a % b < 0);
}

int64_t floor_modulo(int64_t a, int64_t b)
{
    return a - floor_divide(a, b) * b;
}

/* Counting years from March puts the leap day last, so the months before it never vary. */
static int64_t first_of_month(int64_t year, int64_t month, bool is_gregorian)
{
    static const int days_since_march[] = {0, 31, 61, 92, 122, 153, 184, 214, 245, 275, 306, 337};
    int64_t years = year + floor_divide(month - 2, 12);
    int64_t days =
        years * 365 + floor_divide(years, 4) + days_since_march[floor_modulo(month - 2, 12)];
    if (!is_gregorian)
        return days - JULIAN_DAYS_TO_EPOCH;
    return days - floor_divide(years, 100) + floor_divide(years, 400) - GREGORIAN_DAYS_TO_EPOCH;
}

int64_t local_millis_of(WallTime time)
{
    int64_t days = first_of_month(time.year, time.month, true) + time.day - 1;
    if (days < FIRST_GREGORIAN_DAY)
        days = first_of_month(time.year, time.month, false) + time.day - 1;
    return days * MILLIS_PER_DAY + time.hour * MILLIS_PER_HOUR + time.minute * MILLIS_PER_MINUTE +
           time.second * 1000 + time.millisecond;
}

int64_t gregorian_day(int64_t year, int64_t month, int64_t day)
{
    return first_of_month(year, month, true) + day - 1;
}

/* How many months after January 1970 the day is in. */
static int64_t month_of(int64_t days, bool is_gregorian)
{
    /* A guess from the mean length of a month, a little too late, and then steps back. */
    int64_t days_in_400_years = is_gregorian ? 146097 : 146100;
    int64_t months = floor_divide(days * 400 * 12, days_in_400_years) + 2;
    while (first_of_month(1970, months, is_gregorian) > days)
        months--;
    return months;
}

WallTime wall_time_of(int64_t local_millis)
{
    int64_t days = floor_divide(local_millis, MILLIS_PER_DAY);
    int64_t millis = floor_modulo(local_millis, MILLIS_PER_DAY);
    bool is_gregorian = days >= FIRST_GREGORIAN_DAY;
    int64_t months = month_of(days, is_gregorian);
    return (WallTime){.year = 1970 + floor_divide(months, 12),
                      .month = floor_modulo(months, 12),
                      .day = days - first_of_month(1970, months, is_gregorian) + 1,
                      .hour = millis / MILLIS_PER_HOUR,
                      .minute = millis / MILLIS_PER_MINUTE % 60,
                      .second = millis / 1000 % 60,
                      .millisecond = millis % 1000};
}

int weekday_of(int64_t local_millis)
{
    return (int)floor_modulo(floor_divide(local_millis, MILLIS_PER_DAY) + THURSDAY, 7);
}

/* java.time's calendar is Gregorian for all time. */

/* Far past its billion years, and small enough that nothing here overflows. */
#define FARTHEST ((int64_t)1 << 48)

static int64_t within_reach(Value n)
{
    if (as_long(n) < -FARTHEST || as_long(n) > FARTHEST)
        THROW(ArithmeticException, "long overflow");
    return as_long(n);
}

INTERNAL(day_of, "day-of", 3, 3, "([year month day-of-month])",
         "Gives the days from 1970-01-01 to that date. The month may run over into the next year.")
{
    return fixnum(
        gregorian_day(within_reach(args[0]), within_reach(args[1]) - 1, within_reach(args[2])));
}

HOST_INTERNAL(date_of, "date-of", 1, 1, "([day])", "Gives [year month day-of-month day-of-year].")
{
    int64_t days = within_reach(args[0]), months = month_of(days, true);
    int64_t year = 1970 + floor_divide(months, 12);
    return VECTOR_OF(fixnum(year), fixnum(floor_modulo(months, 12) + 1),
                     fixnum(days - first_of_month(1970, months, true) + 1),
                     fixnum(days - first_of_month(year, 0, true) + 1));
}

HOST_INTERNAL(padded, "padded", 2, 2, "([n width])",
              "Gives (str n), with zeros before it to fill width.")
{
    SCRATCH_TEXT(digits);
    text_add_str(&digits, args[0]);
    int64_t zeros = as_int(args[1]) - (int64_t)digits.length;
    SCRATCH_TEXT(text);
    for (int64_t i = 0; i < zeros; i++)
        text_add_unit(&text, '0');
    text_add_units(&text, digits.units, digits.length);
    return text_to_string(&text);
}
