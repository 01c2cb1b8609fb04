/* java.util.concurrent.TimeUnit. */
#include "vm/concurrent/time_unit.h"

#include "vm/base/clock.h"
#include "vm/concurrent/java_thread.h"
#include "vm/concurrent/wait.h"
#include "vm/numbers/number.h"
#include "vm/object/enum.h"
#include "vm/object/member.h"
#include "vm/text/text.h"

#define EACH_UNIT(X)                             \
    X(NANOSECONDS, toNanos, 1)                   \
    X(MICROSECONDS, toMicros, 1000)              \
    X(MILLISECONDS, toMillis, NANOS_PER_MILLI)   \
    X(SECONDS, toSeconds, NANOS_PER_SECOND)      \
    X(MINUTES, toMinutes, 60 * NANOS_PER_SECOND) \
    X(HOURS, toHours, 3600 * NANOS_PER_SECOND)   \
    X(DAYS, toDays, 86400 * NANOS_PER_SECOND)

#define UNIT_ORDINAL(id, conversion, length) UNIT_##id,
#define UNIT_CONSTANT(id, conversion, length) {{&class_TimeUnit}, UNIT_##id, #id, NULL},
#define UNIT_LENGTH(id, conversion, length) length,

extern Class class_TimeUnit;
enum { EACH_UNIT(UNIT_ORDINAL) };
static const EnumConstant units[] = {EACH_UNIT(UNIT_CONSTANT)};
static const int64_t unit_lengths[] = {EACH_UNIT(UNIT_LENGTH)};

ENUM_CLASS(TimeUnit, "java.util.concurrent.TimeUnit", "", units)

static int64_t nanos_in(Value unit)
{
    return unit_lengths[enum_ordinal(unit, CLS(TimeUnit))];
}

static int64_t convert(Value amount, Value unit, int64_t wanted_nanos)
{
    __int128 converted = (__int128)as_long(amount) * nanos_in(unit) / wanted_nanos;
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

#define DEFINE_UNIT(id, conversion, length)                 \
    STATIC_FIELD(TimeUnit, id)                              \
    {                                                       \
        return (Value)&units[UNIT_##id];                    \
    }                                                       \
    METHOD(TimeUnit, conversion, 1, 1)                      \
    {                                                       \
        return long_new(convert(args[1], args[0], length)); \
    }
EACH_UNIT(DEFINE_UNIT)

Value time_unit_millis(void)
{
    return (Value)&units[UNIT_MILLISECONDS];
}

METHOD(TimeUnit, convert, 2, 2)
{
    return long_new(convert(args[1], args[2], nanos_in(args[0])));
}

METHOD(TimeUnit, sleep, 1, 1)
{
    int64_t nanos = time_in_nanos(args[1], args[0]);
    if (nanos > 0)
        thread_sleep_until(deadline_in_nanos(nanos));
    return NIL;
}
