/* Crashes of the runtime itself. */
#ifndef FRAMELET_DEBUG_REPORT_CRASH_H
#define FRAMELET_DEBUG_REPORT_CRASH_H

/* From now on, a fatal signal prints the thread's C frames and Clojure calls before it kills. */
void crash_reports_start(void);

#endif
