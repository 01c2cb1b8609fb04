/* Running code that may never end, under a limit on its steps. */
#ifndef FRAMELET_VM_STEP_LIMIT_H
#define FRAMELET_VM_STEP_LIMIT_H

/* Called at each poll. Under a limit, it counts a step and has the next call poll too. */
void step_limit_count(void);

#endif
