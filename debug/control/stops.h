/* Stops: deciding that a thread stops. error_stops.h and watches.h have two more reasons.
 *
 * The stop itself is held by lib/framelet/debug/stop.clj, which loads only then. */
#ifndef FRAMELET_DEBUG_CONTROL_STOPS_H
#define FRAMELET_DEBUG_CONTROL_STOPS_H

#include "vm/exec/thread.h"

/* Instruments the namespaces whose names begin so, from now on. "" is every one. */
void instrument_prefix(const char *prefix);
/* Instruments every namespace, unless prefixes say which. */
void instrument_by_default(void);
/* Whether a namespace has one of the prefixes given to instrument_prefix, or none was given. */
bool matches_instrumented_prefixes(Value ns_name);

void stop_on_interrupts(void);
/* From now on, breakpoints and steps take hold in new code, and their traps stop. */
void stops_watch_traps(void);

/* What Thread.debug_state points at. */
typedef struct StopState {
    struct Step *step; /* NULL unless it is stepping */
    Value last_error;  /* which it stopped at, and so does not stop at again as it is passed on */
    Value last_caught; /* the same for the breakpoints that catch exceptions */
    bool is_testing;   /* it is evaluating a breakpoint's condition, which nothing stops */
} StopState;

StopState *stop_state(void);
/* Calls body(data) as an evaluation of its own: no step crosses its ends. */
Value as_own_evaluation(Value (*body)(void *data), void *data);

/* The details of a stop of this thread, which lib/framelet/debug/session.clj lists. */
Value live_stop(Value reason, Value context);
/* This thread has reached a breakpoint. Runs its test, for which value is *value* unless it is
 * NONE. Gives the details of the stop, or nil if the thread may pass. A test that throws stops it.
 */
Value breakpoint_arrive(Value breakpoint, Value value);
/* Holds this thread, from a hook that is not a trap's. */
void stop_now(Value details);

#endif
