/* The controlling terminal, on which lib/ reads what is typed at a prompt. */
#ifndef FRAMELET_CLI_TERMINAL_H
#define FRAMELET_CLI_TERMINAL_H

#include <stdbool.h>

/* For Ctrl-C: if a line is being typed, drops it and returns true. Safe in a signal handler. */
bool terminal_cancel_line(void);

#endif
