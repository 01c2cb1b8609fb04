/* The one part of the recorder that must be inside the interpreter: adding an event to the
 * thread's log. debug/record/ does the rest, and says what events mean. */
#ifndef FRAMELET_VM_OBSERVE_EVENT_LOG_H
#define FRAMELET_VM_OBSERVE_EVENT_LOG_H

#include "vm/code/code.h"
#include "vm/exec/thread.h"

/* The recorder's bit of Instruction.traps. */
#define LOGGING_TRAP 2
#define MOST_VALUES_OF_EVENT 250
/* With less room than this, which is enough for two events, the recorder takes over. */
#define LOG_SLACK_BYTES 4096

/* What to log before one instruction. */
typedef struct Probe {
    uint32_t code;
    int32_t first, count; /* the registers whose values go with it */
    int32_t steps;        /* what it adds to EventLog.steps */
} Probe;

_Static_assert(sizeof(Probe) == sizeof(Instruction), "one offset leads from each to its probe");

/* Advances when a reference changes, and when the recorder wants each thread to report to it. */
extern uint64_t log_clock;

static inline const Probe *probe_of(const Proto *proto, const Instruction *instruction)
{
    return (const Probe *)((const char *)instruction + proto->probe_offset);
}

static inline bool log_has_room(const EventLog *log)
{
    return likely((char *)log->codes - (char *)log->values >= LOG_SLACK_BYTES);
}

/* Whether the log already says what the clock and the dynamic bindings are. */
static inline bool log_is_current(const Thread *thread)
{
    return likely(thread->log.clock == __atomic_load_n(&log_clock, __ATOMIC_RELAXED)) &&
           likely(thread->log.bindings == thread->bindings);
}

/* The probe and the log are read before anything is written, since a load may wait for the stores
 * before it. Another thread may be reading: once it sees the code, the values must be there. */
static inline void log_add(EventLog *log, const Probe *shared_probe, const Value *base)
{
    Probe probe = *shared_probe;
    Value *to = log->values;
    uint16_t *code = log->codes - 1;
    int64_t steps = log->steps + probe.steps;
    const volatile Value *from = base + probe.first; /* volatile keeps the loop from being a call */
    to[0] = from[0];
    if (probe.count > 1)
        to[1] = from[1];
    for (int32_t i = 2; unlikely(i < probe.count); i++)
        to[i] = from[i];

    *code = (uint16_t)probe.code;
    log->steps = steps;
    __atomic_store_n(&log->values, to + probe.count, __ATOMIC_RELEASE);
    __atomic_store_n(&log->codes, code, __ATOMIC_RELEASE);
}

#endif
