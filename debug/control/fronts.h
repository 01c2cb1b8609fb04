/* The fronts that the debugger can open by itself. They lie above it, so the program that links it
 * says how they are opened. */
#ifndef FRAMELET_DEBUG_CONTROL_FRONTS_H
#define FRAMELET_DEBUG_CONTROL_FRONTS_H

#include "vm/value.h"

typedef struct DefaultFronts {
    Value (*commands)(void); /* the console that --commands asks for, or nil */
    Value (*terminal)(void); /* the console on the controlling terminal, or nil */
    Value (*page)(void);     /* serves the recorder's page, and gives its address */
} DefaultFronts;

void fronts_provide(const DefaultFronts *fronts);

#endif
