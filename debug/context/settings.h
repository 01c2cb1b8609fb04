/* Settings: what the command line asked for, where debug/ and lib/ can read it. */
#ifndef FRAMELET_DEBUG_CONTEXT_SETTINGS_H
#define FRAMELET_DEBUG_CONTEXT_SETTINGS_H

#include "vm/value.h"

#define FRAMELET_VERSION "0.1.0"

/* Notes that an option such as "--commands" was given. value is true for one that takes none.
 * What is no option is noted under "operands", and the whole command line under "words". */
void setting_add(const char *option, Value value);
/* The values that it was given, in order, as a vector; nil if it was not given. */
Value setting_values(const char *option);

#endif
