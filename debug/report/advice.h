/* Advice: what a report adds to an exception's message, which itself stays the JVM's. */
#ifndef FRAMELET_DEBUG_REPORT_ADVICE_H
#define FRAMELET_DEBUG_REPORT_ADVICE_H

#include "vm/value.h"

/* A vector of sentences, or nil. It throws nothing but an abort. */
Value advice_for(Value exception);

#endif
