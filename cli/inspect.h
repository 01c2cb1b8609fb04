/* Context files on the command line. */
#ifndef FRAMELET_CLI_INSPECT_H
#define FRAMELET_CLI_INSPECT_H

#include "vm/value.h"

/* Writes error.ctx, if --save-contexts was given. Throws nothing. */
void save_uncaught_error(Value exception);

#endif
