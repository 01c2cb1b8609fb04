/* java.util.concurrent.TimeUnit. */
#include "vm/concurrent/time_unit.h"

#include "vm/concurrent/java_thread.h"
#include "vm/concurrent/wait.h"
#include "vm/member.h"
#include "vm/number.h"
#include "vm/text.h"

#define NANOS_PER_SECOND (1000 * NANOS_PER_MILLI)

#define EACH_UNIT(X)                             \
    X(NANOSECONDS, toNanos, 1)                   \
    X(MICROSECONDS, toMicros, 1000)              \
    X(MILLISECONDS, toMillis, NANOS_PER_MILLI)   \
    X(SECONDS, toSeconds, NANOS_PER_SECOND)      \
    X(MINUTES, toMinutes, 60 * NANOS_PER_SECOND) \
    X(HOURS, toHours, 3600 * NANOS_PER_SECOND)   \
    X(DAYS, toDays, 86400 * NANOS_PER_SECOND)

typedef struct TimeUnit {
    Object header;
    const char *name;
    int64_t nanos;
} TimeUnit;

static void unit_to_string(Value unit, Text *out)
{
    text_add_c(out, AS(TimeUnit, unit)->name);
}

static int unit_compare(Value unit, Value other)
{
    int64_t difference =
        AS(TimeUnit, unit)->nanos - AS(TimeUnit, expect(other, CLS(TimeUnit)))->nanos;
    return (difference > 0) - (difference < 0);
}

CLASS(TimeUnit, "java.util.concurrent.TimeUnit", "java.lang.Comparable",
      .to_string = unit_to_string, .compare = unit_compare);

static int64_t convert(Value amount, Value unit, int64_t wanted_nanos)
{
    const TimeUnit *from = expect(unit, CLS(TimeUnit));
    __int128 converted = (__int128)as_long(amount) * from->nanos / wanted_nanos;
    if (converted > INT64_MAX)
        return INT64_MAX;
    return converted < INT64_MIN ? INT64_MIN : (int64_t)converted;
}

int64_t time_in_nanos(Value amount, Value unit)
{
    return convert(amount, unit, 1);
}

int64_t deadline_from_args(const Value *args, int argc, int index)
{
    if (argc <= index)
        return NO_DEADLINE;
    if (argc == index + 1)
        THROW(IllegalArgumentException, "A timeout needs a TimeUnit after it");
    return deadline_in_nanos(time_in_nanos(args[index], args[index + 1]));
}

#define DEFINE_UNIT(id, conversion, length)                             \
    static const TimeUnit unit_##id = {{&class_TimeUnit}, #id, length}; \
    STATIC_FIELD(TimeUnit, id)                                          \
    {                                                                   \
        return (Value)&unit_##id;                                       \
    }                                                                   \
    METHOD(TimeUnit, conversion, 1, 1)                                  \
    {                                                                   \
        return long_new(convert(args[1], args[0], length));             \
    }
EACH_UNIT(DEFINE_UNIT)

Value time_unit_millis(void)
{
    return (Value)&unit_MILLISECONDS;
}

STATIC_METHOD(TimeUnit, valueOf, 1, 1)
{
#define ADDRESS_OF_UNIT(id, conversion, length) &unit_##id,
    static const TimeUnit *const units[] = {EACH_UNIT(ADDRESS_OF_UNIT)};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (string_equals_c((Value)as_string(args[0]), units[i]->name))
            return (Value)units[i];
    THROW(IllegalArgumentException, "No enum constant java.util.concurrent.TimeUnit.%S", args[0]);
}

METHOD(TimeUnit, name, 0, 0)
{
    return to_str(args[0]);
}

METHOD(TimeUnit, convert, 2, 2)
{
    return long_new(convert(args[1], args[2], AS(TimeUnit, args[0])->nanos));
}

METHOD(TimeUnit, sleep, 1, 1)
{
    int64_t nanos = time_in_nanos(args[1], args[0]);
    if (nanos > 0)
        thread_sleep_until(deadline_in_nanos(nanos));
    return NIL;
}
