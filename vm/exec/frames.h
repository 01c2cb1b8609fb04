/* A thread's stack: its calls, and the lexical frames that instrumented code has pushed.
 *
 * Calls run from thread->frame down to thread->frames; those with no proto are boundaries. A call's
 * lexical frames run from frame_scope through each parent.
 *
 * The frame protocol. Compiled code *calls out* when it runs a C function that may allocate, throw,
 * poll or call. At each call out, whichever tier runs the code:
 *
 *   1. thread->frame is the record of the running call, and each call below it has its record.
 *   2. Each record's pc is the instruction that is running, or that made the call above it.
 *   3. A callee's base lies just above the register that its caller's instruction names as b, and
 *      base[-1] holds the function. The callee owns every register from there up.
 *   4. thread->top lies above the arguments of a call, and else above all of the call's registers.
 *   5. Each register that is live there (vm/memory/liveness.h) or in a lexical frame holds its
 *      value. Any other may hold any word, and the allocator may clear it.
 *
 * Between calls out, only the registers of rule 5 that hold objects need be right, since the
 * collector may read them at any moment (vm/memory/roots.h). Native code writes no records until
 * its next call out, and thread->frame may then be any record.
 *
 * C code learns what it needs of its caller from its arguments. Only the unwinder, the sweep and
 * the debugger read a record's instruction. */
#ifndef FRAMELET_VM_EXEC_FRAMES_H
#define FRAMELET_VM_EXEC_FRAMES_H

#include "vm/code/code.h"
#include "vm/exec/thread.h"
#include "vm/object/builtin.h"

/* Asserts rules 1 to 4 of the top record, for a thread that is in a call out. */
void frames_check_top(const Thread *thread);

/* The innermost call of compiled code, or NULL. */
Frame *frame_innermost(const Thread *thread);
/* The call of compiled code that led to this one, or NULL. */
Frame *frame_caller(const Thread *thread, const Frame *frame);
/* The record below those of the innermost evaluation of a REPL, a test or a thread: one that a
 * CATCH_TOP try_call or a catch of framelet.lang.Uncaught began. */
Frame *frame_under_evaluation(const Thread *thread);
int frame_pc(const Frame *frame);
const Site *frame_site(const Frame *frame);
/* The top of its lexical frames; NULL in plain code. */
const Scope *frame_scope(const Frame *frame);
/* The builtin that a register holds, or NULL. It goes by address, so the register may be stale. */
const Builtin *builtin_at(Value word);
/* The builtin that the frame is in the middle of calling, or NULL. */
const Builtin *frame_callee(const Frame *frame);

/* The value of a local of one of the frame's scopes. It may be released_marker(). */
Value frame_local(const Frame *frame, const Local *local);
/* The same, given what its register or capture holds. */
Value local_within(Value v, Location location);
/* The frame map of one of its scopes: symbol to value, in the order of binding. */
Value frame_scope_map(const Frame *frame, const Scope *scope);

/* What stands for a lazy seq that was let go. It prints as #<released>; using it as a seq throws.
 */
Value released_marker(void);

/* Whether the innermost top-level form that this thread runs is of the built-in library. */
bool is_loading_library(void);

#endif
