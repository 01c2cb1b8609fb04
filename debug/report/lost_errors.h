/* Futures that failed, and whose results nothing has asked for. */
#ifndef FRAMELET_DEBUG_REPORT_LOST_ERRORS_H
#define FRAMELET_DEBUG_REPORT_LOST_ERRORS_H

#include "vm/concurrent/future.h"

/* Notes a future that is about to fail without a stop. */
void unasked_note(Future *future);
/* Reports the errors of those that still have not been asked. */
void unasked_report(void);

#endif
