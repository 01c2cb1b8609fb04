/* The profiler: samples of the stack of whichever thread is using the processor. */
#ifndef FRAMELET_DEBUG_REPORT_PROFILER_H
#define FRAMELET_DEBUG_REPORT_PROFILER_H

#include "vm/value.h"

void profiler_start(void);
/* Gives {:milliseconds :nodes}: the processor time since the start, and the tree of the stacks that
 * were seen. A node is {:parent :samples :kind :name}, and for a Clojure call also {:place :user?
 * :java}, where :java names the member of a JDK that it calls.
 * :parent is the index of an earlier node, or nil. :kind is :clojure, :c or :native. */
Value profiler_stop(void);

#endif
