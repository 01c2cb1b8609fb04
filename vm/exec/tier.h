/* The seam between the interpreter and the second tier, which compiler/jit/ provides.
 *
 * Both tiers keep the same registers and records (frames.h), and a call from one into the other
 * leaves no boundary. So the interpreter can take over any native call at any instruction: that is
 * the jump to the Activation that a throw makes. */
#ifndef FRAMELET_VM_EXEC_TIER_H
#define FRAMELET_VM_EXEC_TIER_H

#include "vm/code/code.h"
#include "vm/exec/thread.h"

/* A native call and those inlined into it use no more registers than this. Between calls out, its
 * base is not above thread->top, so the collector finds them all within this reach of `top`. */
#define NATIVE_REGISTERS 256

#define MOST_INLINED_CALLS 20

/* Where a call is that runs in native code. It may have no record yet. */
typedef struct NativePlace {
    const Proto *proto;
    int pc;
    int record; /* where its record belongs, counted from the one that the code keeps in R15 */
} NativePlace;

typedef struct Tier {
    /* How many calls of a proto are interpreted. INT_MIN while there is no second tier. */
    int calls_before_compiling;
    /* Sets proto->entry, if it can. Neither this nor the next throws or sweeps. */
    void (*compile)(const Proto *proto);
    /* The code that goes on with this call, which is at the top of a loop; or NULL. */
    const void *(*loop_entry)(const Frame *frame);
    void (*invalidate)(const Proto *proto);
    /* These two are safe in a signal handler. The second gives the number of calls that the code at
     * an address is inside, innermost first, which is 0 for the routines that all code shares. */
    bool (*is_native)(uintptr_t address);
    int (*places_at)(uintptr_t address, NativePlace places[MOST_INLINED_CALLS + 1]);
} Tier;

extern Tier tier;

/* Runs an entry of either kind to the end of the call. thread->frame is then the record below. */
Value native_run(Value *base, Frame *frame, Thread *thread, const void *code);
extern const char native_run_end[];

/* Discards all native code that was made from this proto, after a change to its traps or to the
 * locals of one of its calls. Calls that are under way go on in the interpreter: this thread's as
 * each is returned to, and those of others from their next call out or poll. */
void code_invalidate(const Proto *proto);

/* How native code is to go on with a call: by jumping to `entry`, or with `result` if that is NULL.
 */
typedef struct Onward {
    Value result;
    const void *entry;
} Onward;

/* For native code. Both take the base that the callee would have, and need the caller's record on
 * top. The first calls base[-1], whatever it is; the second is for arguments that are bound. */
Onward tier_call(Value *base, int argc);
Onward tier_enter(Value *base, const Proto *proto);

/* Makes the whole of the top record's call, of a var that has no fast value. */
Value tier_call_var(Value *base, int argc, struct Var *var);
/* Puts a seq of the arguments after the first param_count in the place of the first of them. */
void tier_gather_rest(Value *base, int argc, int param_count);

/* Has the interpreter take over the calls of the innermost Activation, whose records must be whole.
 */
_Noreturn void tier_leave(void);
/* The same, where this record's instruction has called out, and that has given this result. */
_Noreturn void tier_leave_after(Frame *frame, Value result);

#endif
