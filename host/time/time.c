/* The interfaces of java.time, and its clock. The classes are in lib/framelet/host/time. */
#include <time.h>

#include "vm/numbers/number.h"
#include "vm/object/builtin.h"

INTERFACE(TemporalAccessor, "java.time.temporal.TemporalAccessor", "");
INTERFACE(Temporal, "java.time.temporal.Temporal", "java.time.temporal.TemporalAccessor");
INTERFACE(TemporalAdjuster, "java.time.temporal.TemporalAdjuster", "");
INTERFACE(TemporalAmount, "java.time.temporal.TemporalAmount", "");
INTERFACE(TemporalField, "java.time.temporal.TemporalField", "");
INTERFACE(TemporalUnit, "java.time.temporal.TemporalUnit", "");
INTERFACE(InstantSource, "java.time.InstantSource", "");
INTERFACE(ChronoLocalDate, "java.time.chrono.ChronoLocalDate",
          "java.time.temporal.Temporal java.time.temporal.TemporalAdjuster java.lang.Comparable");
INTERFACE(ChronoLocalDateTime, "java.time.chrono.ChronoLocalDateTime",
          "java.time.temporal.Temporal java.time.temporal.TemporalAdjuster java.lang.Comparable");
INTERFACE(ChronoZonedDateTime, "java.time.chrono.ChronoZonedDateTime",
          "java.time.temporal.Temporal java.lang.Comparable");
INTERFACE(ChronoPeriod, "java.time.chrono.ChronoPeriod", "java.time.temporal.TemporalAmount");

HOST_INTERNAL(rt_epoch_micros, "epoch-micros", 0, 0, "([])",
              "Gives the microseconds since 1970 began in UTC.")
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return long_new(now.tv_sec * 1000000 + now.tv_nsec / 1000);
}
