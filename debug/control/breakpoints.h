/* The table of breakpoints. All kinds are numbered together.
 *
 * A breakpoint is a map, whose keys lib/framelet/debug/breakpoints.clj lists. One of :kind :place
 * is a trap in the code itself, so it fires in closures made before it was set. It also takes hold
 * in code that is compiled later. */
#ifndef FRAMELET_DEBUG_CONTROL_BREAKPOINTS_H
#define FRAMELET_DEBUG_CONTROL_BREAKPOINTS_H

#include "vm/code/code.h"
#include "vm/exec/thread.h"

/* Sets one that has at least :kind and :target, and returns it with its :id. */
Value breakpoint_add(Value breakpoint);
void breakpoints_place_in(const Proto *proto);
/* A var has been given a new root, which a breakpoint on its name must follow. */
void breakpoints_follow_var(Value var, Value root);

/* Those on this site that stop before the frame's instruction, in a seq. */
Value breakpoints_at(const Frame *frame, const Site *site);
/* Those of :kind :watch, and those of :kind :catch, in a seq. Neither takes a lock. */
Value breakpoints_watching(void);
Value breakpoints_catching(void);

void breakpoint_count_arrival(Value breakpoint, bool stops);

/* Names each breakpoint that never matched any code or exception, on standard error. */
void breakpoints_report_unmatched(void);

#endif
