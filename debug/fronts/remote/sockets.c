/* The sockets of the debugger's servers. They listen on loopback or in the file system, and there
 * is no way to ask for more. lib/framelet/fronts/listener.clj builds on this. */
#include "debug/fronts/remote/sockets.h"

#include <errno.h>
#include <fcntl.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include "vm/collections/map.h"
#include "vm/io/streams.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/text/symbol.h"

/* A listener is kept as the input stream of its descriptor, so .close ends it. */
static Value listen_at(const struct sockaddr *address, socklen_t size, Value description)
{
    int descriptor = socket(address->sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (descriptor < 0)
        throw_io_error(errno);
    setsockopt(descriptor, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int));
    if (bind(descriptor, address, size) != 0 || listen(descriptor, SOMAXCONN) != 0) {
        int error = errno;
        close(descriptor);
        THROW(IOException, "Cannot listen on %S: %s", description, strerror(error));
    }
    return (Value)input_on_descriptor(CLS(FileInputStream), descriptor);
}

static int descriptor_of(Value socket)
{
    Stream *stream = expect_stream(socket, CLS(FileInputStream));
    stream_check_open(stream);
    return stream->descriptor;
}

DEBUG_INTERNAL(listen_on_loopback, "listen-on-loopback", 1, 1, "([port])",
               "Listens on 127.0.0.1, and gives {:listener :port}. Port 0 picks a free one.")
{
    struct sockaddr_in address = {.sin_family = AF_INET,
                                  .sin_port = htons((uint16_t)as_int(args[0])),
                                  .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    Value listener =
        listen_at((struct sockaddr *)&address, size, string_format("port %S", args[0]));
    getsockname(descriptor_of(listener), (struct sockaddr *)&address, &size);
    return MAP_OF(KEYWORD("listener"), listener, KEYWORD("port"), fixnum(ntohs(address.sin_port)));
}

/* Not under TMPDIR, which two processes of one user need not agree on. */
static const char *private_folder(void)
{
    const char *path = string_to_c(string_format("/tmp/framelet-%S", fixnum(geteuid())));
    struct stat status;
    if ((mkdir(path, S_IRWXU) != 0 && errno != EEXIST) || lstat(path, &status) != 0)
        THROW(IOException, "Cannot make the folder %s: %s", path, strerror(errno));
    if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
        (status.st_mode & (S_IRWXG | S_IRWXO)) != 0)
        THROW(IOException, "%s must be a folder of yours that nobody else can enter", path);
    return path;
}

/* Where this user's process listens when asked. */
static struct sockaddr_un attach_address(pid_t pid)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    const char *path = string_to_c(string_format("%s/%d.sock", private_folder(), (int)pid));
    memcpy(address.sun_path, path, strlen(path) + 1);
    return address;
}

/* Who is at the other end of a Unix socket. */
static struct ucred socket_peer(int descriptor)
{
    struct ucred peer = {.pid = 0, .uid = (uid_t)-1};
    getsockopt(descriptor, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    return peer;
}

int attach_connect(pid_t pid)
{
    struct sockaddr_un address = attach_address(pid);
    int descriptor = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (descriptor < 0)
        throw_io_error(errno);
    if (connect(descriptor, (struct sockaddr *)&address, sizeof address) == 0 &&
        socket_peer(descriptor).uid == geteuid())
        return descriptor;
    close(descriptor);
    return -1;
}

DEBUG_INTERNAL(
    listen_for_attach, "listen-for-attach", 0, 0, "([])",
    "Listens where `framelet attach` looks for this process, and gives {:listener :path}.")
{
    struct sockaddr_un address = attach_address(getpid());
    Value path = string_from_c(address.sun_path);
    unlink(address.sun_path);
    Value listener = listen_at((struct sockaddr *)&address, sizeof address, path);
    chmod(address.sun_path, S_IRUSR | S_IWUSR);
    return MAP_OF(KEYWORD("listener"), listener, KEYWORD("path"), path);
}

/* Whether one of the events, or a hang-up, came in time. */
static bool await_event(int descriptor, short events, int milliseconds)
{
    int count;
    while ((count = poll(&(struct pollfd){descriptor, events, 0}, 1, milliseconds)) < 0 &&
           errno == EINTR)
        thread_poll();
    return count > 0;
}

Value connection_on(int in)
{
    int out = fcntl(in, F_DUPFD_CLOEXEC, 0);
    if (out < 0) {
        close(in);
        return NIL;
    }
    return MAP_OF(KEYWORD("in"), (Value)input_on_descriptor(CLS(FileInputStream), in),
                  KEYWORD("out"), (Value)output_to_descriptor(CLS(FileOutputStream), out, false));
}

DEBUG_INTERNAL(
    accept_connection, "accept-connection", 2, 2, "([listener milliseconds])",
    "Waits for a client, for ever if milliseconds is negative, and gives its byte streams as "
    "{:in :out}. nil if none came, or if it came to a Unix socket from another user.")
{
    int listener = descriptor_of(args[0]);
    if (!await_event(listener, POLLIN, as_int(args[1])))
        return NIL;
    struct sockaddr_storage peer = {0};
    int in = accept4(listener, (struct sockaddr *)&peer, &(socklen_t){sizeof peer}, SOCK_CLOEXEC);
    if (in < 0)
        throw_io_error(errno);
    bool is_welcome = peer.ss_family == AF_INET || socket_peer(in).uid == geteuid();
    if (!is_welcome) {
        close(in);
        return NIL;
    }
    /* A reply is several small messages, and Nagle's algorithm would hold back all but the first.
     */
    setsockopt(in, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    return connection_on(in);
}

DEBUG_INTERNAL(hang_up, "hang-up", 1, 1, "([in])",
               "Ends a connection, and with it any thread's wait to read or write there.")
{
    shutdown(descriptor_of(args[0]), SHUT_RDWR);
    return NIL;
}

DEBUG_INTERNAL(await_hang_up, "await-hang-up", 1, 1, "([in])",
               "Waits until either side has ended a connection on a Unix socket. It reads nothing.")
{
    await_event(descriptor_of(args[0]), 0, -1);
    return NIL;
}

/* In the kernel's list, a socket that no process holds any longer has the inode 0. */
static bool is_port_held(const char *path, unsigned port, unsigned peer_port)
{
    FILE *table = fopen(path, "re");
    if (table == NULL)
        return false;
    bool is_held = false;
    char line[256];
    while (!is_held && fgets(line, sizeof line, table) != NULL) {
        unsigned own, other;
        unsigned long inode;
        is_held = sscanf(line, "%*s %*x:%x %*x:%x %*s %*s %*s %*s %*s %*s %lu", &own, &other,
                         &inode) == 3 &&
                  own == port && other == peer_port && inode != 0;
    }
    fclose(table);
    return is_held;
}

DEBUG_INTERNAL(has_client_left, "client-has-left?", 1, 1, "([in])",
               "Whether the client of a connection on 127.0.0.1 has closed it. One that has only "
               "finished sending, as `nc` does at the end of its input, still waits for answers.")
{
    struct pollfd watched = {.fd = descriptor_of(args[0]), .events = POLLRDHUP};
    if (poll(&watched, 1, 0) <= 0)
        return FALSE_VALUE;
    struct sockaddr_in ours = {0}, theirs = {0};
    socklen_t size = sizeof ours;
    if (getsockname(watched.fd, (struct sockaddr *)&ours, &size) != 0 ||
        getpeername(watched.fd, (struct sockaddr *)&theirs, &size) != 0)
        return TRUE_VALUE;
    /* Java's clients use an IPv6 socket even for this address. */
    unsigned port = ntohs(theirs.sin_port), peer_port = ntohs(ours.sin_port);
    return boolean(!is_port_held("/proc/net/tcp", port, peer_port) &&
                   !is_port_held("/proc/net/tcp6", port, peer_port));
}
