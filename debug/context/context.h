/* Contexts: a thread's calls and their lexical frames, copied into plain Clojure maps.
 *
 * lib/framelet/debug/context.clj lists the keys, and evaluates in a context. */
#ifndef FRAMELET_DEBUG_CONTEXT_CONTEXT_H
#define FRAMELET_DEBUG_CONTEXT_CONTEXT_H

#include "vm/code/code.h"
#include "vm/exec/thread.h"

/* From now on, an exception that instrumented code throws keeps the context of the throw. */
void contexts_start(void);

/* The context of the innermost call outside the library, or nil if there is none. thread must be
 * this one, or stopped. */
Value context_capture(const Thread *thread);
/* The same for this thread's top record, without its callers. */
Value context_capture_nearest(void);
/* The context in which an exception was first thrown, or nil if no instrumented code was running.
 * Exception.context may hold it in a rawer form, so read it only through this. */
Value context_of_error(Value exception);

/* The frame map of a scope whose locals have these values. It keeps the order of binding. */
Value frame_map(const Scope *scope, const Value *values);
/* What a context's :bindings keep of a map from var to value. */
Value programs_part_of(Value bindings);

#endif
