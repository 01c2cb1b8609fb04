/* Breakpoints: places that the user names, and the forms of instrumented code that they match.
 *
 * A breakpoint is a trap in the code itself, so it fires in closures made before it was set. It
 * also takes hold in code that is compiled later. */
#ifndef FRAMELET_DEBUG_CONTROL_BREAKPOINTS_H
#define FRAMELET_DEBUG_CONTROL_BREAKPOINTS_H

#include "vm/code/code.h"
#include "vm/exec/thread.h"

/* Whether text is ns/fn, FILE:LINE or FILE:LINE:COLUMN. Needs no runtime. */
bool is_break_place(const char *text);
/* Sets one, and returns its map: see `breakpoints` in breakpoints.c. */
Value breakpoint_add(const char *place, Value options);
void breakpoints_place_in(const Proto *proto);

/* The maps of the breakpoints on this site that stop before instruction pc, in a seq. */
Value breakpoints_at(const Site *site, int pc);
void breakpoint_count_stop(Value breakpoint);

/* Names each breakpoint that never matched any code, on standard error. */
void breakpoints_report_unplaced(void);

#endif
