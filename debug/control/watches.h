/* Stopping just after a reference has changed. */
#ifndef FRAMELET_DEBUG_CONTROL_WATCHES_H
#define FRAMELET_DEBUG_CONTROL_WATCHES_H

/* From now on, each change is tried against the breakpoints that watch, and those on a function's
 * name follow its var. */
void watches_start(void);

#endif
