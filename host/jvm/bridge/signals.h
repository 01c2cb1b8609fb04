/* The handlers that Java code sets for signals. */
#ifndef FRAMELET_HOST_JVM_BRIDGE_SIGNALS_H
#define FRAMELET_HOST_JVM_BRIDGE_SIGNALS_H

#include "host/jvm/bridge/bridge.h"

/* Call it once, as the JVM starts. */
void java_signals_start(void);

#endif
