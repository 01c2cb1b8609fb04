/* Running code that may never end, under a limit on its steps. */
#ifndef FRAMELET_VM_EXEC_STEP_LIMIT_H
#define FRAMELET_VM_EXEC_STEP_LIMIT_H

#include <stdbool.h>

/* While this holds, every call on this thread must poll. */
bool step_limit_is_set(void);
/* Called at each poll. */
void step_limit_count(void);

#endif
