/* What the two ends of `framelet attach` share. */
#ifndef FRAMELET_DEBUG_REMOTE_SOCKETS_H
#define FRAMELET_DEBUG_REMOTE_SOCKETS_H

#include <sys/socket.h>
#include <sys/un.h>

/* Where this user's process listens when asked. Throws unless the folder is the user's alone. */
struct sockaddr_un attach_address(pid_t pid);
/* Who is at the other end of a Unix socket. */
struct ucred socket_peer(int descriptor);

#endif
