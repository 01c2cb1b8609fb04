/* Stepping: following a thread through instrumented code until it gets where the user asked.
 *
 * While any thread steps, instructions carry TRAP_STEP. The library has no traps, so stepping stays
 * in the user's code and goes through builtins that call back. */
#ifndef FRAMELET_DEBUG_CONTROL_STEPPING_H
#define FRAMELET_DEBUG_CONTROL_STEPPING_H

#include "vm/code/code.h"
#include "vm/exec/thread.h"

/* At each trap, these are called in this order. They do nothing unless this thread is stepping. */
void step_arrive(Frame *frame);
bool step_stops_before(const Frame *frame, const Site *site);
/* Whether to stop though no form begins here, so as not to pass a call or a return unseen. */
bool step_stops_within(const Frame *frame);
void step_depart(Frame *frame);

/* Whether this thread's step set out from this very form. */
bool step_began_at(const Frame *frame, const Site *site);
void step_cancel(void);
void steps_place_in(const Proto *proto);

#endif
