/* Steps that stop after each form of a call, with its value, as CIDER's debugger does.
 *
 * Such a step follows the calls that it has been asked to enter, and the functions written inside
 * theirs. stepping.c sets the traps. */
#ifndef FRAMELET_DEBUG_CONTROL_VALUE_STEPS_H
#define FRAMELET_DEBUG_CONTROL_VALUE_STEPS_H

#include "vm/exec/thread.h"
#include "vm/memory/heap.h"

typedef struct FollowedCall {
    const Frame *frame;
    const struct Proto *proto;
    int previous_pc; /* -1 before its first instruction */
    Value observer;  /* (observer start end value settable?) gives the value to go on with */
} FollowedCall;

typedef struct ValueSteps {
    /* Unless it is nil, the next function to be called is given to this, which gives its observer
     * or nil. */
    Value enter;
    LIST_OF(FollowedCall) calls; /* outermost first */
} ValueSteps;

/* Takes each trap of the thread. Tells whether there is still anything to follow. */
bool value_steps_arrive(ValueSteps *steps, Frame *frame);

#endif
