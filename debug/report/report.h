/* Error reports: an exception's message, its place in the source, its stack and its causes. */
#ifndef FRAMELET_DEBUG_REPORT_REPORT_H
#define FRAMELET_DEBUG_REPORT_REPORT_H

#include "vm/text/text.h"

/* Writes the report to standard error. It throws nothing, even with the heap full. */
void report_print(Value exception);
/* The same, in one write with a string before it, or nil. */
void report_print_after(Value heading, Value exception);

#endif
