/* The connecting end of a Unix socket, for `framelet attach` and for a debug adapter's program. */
#ifndef FRAMELET_DEBUG_FRONTS_REMOTE_SOCKETS_H
#define FRAMELET_DEBUG_FRONTS_REMOTE_SOCKETS_H

#include <sys/types.h>

#include "vm/value.h"

/* A descriptor, or -1 if this user's process is not listening. Throws unless the folder of such
 * sockets is the user's alone. */
int attach_connect(pid_t pid);
/* A connected socket as the byte streams {:in :out}. Closes it and gives nil if descriptors have
 * run out. */
Value connection_on(int in);

#endif
