/* --nrepl and --socket-repl, and the side of `framelet attach` that is attached to. */
#ifndef FRAMELET_CLI_SERVERS_H
#define FRAMELET_CLI_SERVERS_H

#include <stdbool.h>

bool servers_are_running(void);
/* Waits until a signal ends the process. */
_Noreturn void servers_await(void);

/* From now on, `framelet attach` can ask this process to listen. It starts no thread. */
void attach_allow(void);

#endif
