/* The web page's HTTP server: libmicrohttpd, on loopback. lib/framelet/fronts/web/http.clj builds
 * on this.
 *
 * The library is loaded on demand, since linking it would slow every start. Its threads, one for
 * each connection, are unknown to the collector and may touch nothing of the runtime's. So each
 * only gathers a request, sends its address down a pipe, and sleeps until a thread of the runtime
 * has attached the response. */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <microhttpd.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/io/streams.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/text/symbol.h"

#define LIBRARY_NAME "libmicrohttpd.so.12"
#define MAX_BODY_BYTES ((size_t)256 * 1024)
#define MAX_HEADER_BYTES ((size_t)32 * 1024)
#define MAX_CONNECTIONS 64U
#define IDLE_SECONDS 30U

#define LIBRARY_FUNCTIONS(X)       \
    X(start_daemon)                \
    X(get_daemon_info)             \
    X(lookup_connection_value)     \
    X(create_response_from_buffer) \
    X(add_response_header)         \
    X(queue_response)              \
    X(destroy_response)

static struct {
#define DECLARE(name) __typeof__(MHD_##name) *(name);
    LIBRARY_FUNCTIONS(DECLARE)
#undef DECLARE
} mhd;

/* One request and its response. It belongs to the connection's thread. */
typedef struct Exchange {
    struct MHD_Connection *connection;
    const char *method, *path;
    bool is_too_large;
    sem_t answered;
    unsigned status;
    struct MHD_Response *response; /* NULL closes the connection */
    size_t size;
    char body[MAX_BODY_BYTES];
} Exchange;

/* Carries the addresses of the exchanges that wait for an answer. */
static int waiting[2];

/* On the library's threads */

static void add_to_body(Exchange *exchange, const char *bytes, size_t size)
{
    exchange->is_too_large |= size > MAX_BODY_BYTES - exchange->size;
    if (exchange->is_too_large)
        return;
    memcpy(exchange->body + exchange->size, bytes, size);
    exchange->size += size;
}

static enum MHD_Result await_answer(Exchange *exchange)
{
    if (write(waiting[1], &exchange, sizeof(Exchange *)) < 0)
        return MHD_NO;
    while (sem_wait(&exchange->answered) != 0)
        continue;
    if (exchange->response == NULL)
        return MHD_NO;
    enum MHD_Result result =
        mhd.queue_response(exchange->connection, exchange->status, exchange->response);
    mhd.destroy_response(exchange->response);
    return result;
}

/* Called when the headers have come, for each piece of the body, and once more at its end. */
static enum MHD_Result on_request(UNUSED void *data, struct MHD_Connection *connection,
                                  const char *path, const char *method, UNUSED const char *version,
                                  const char *piece, size_t *piece_size, void **state)
{
    Exchange *exchange = *state;
    if (exchange == NULL) {
        *state = exchange = calloc(1, sizeof(Exchange));
        if (exchange == NULL)
            return MHD_NO;
        sem_init(&exchange->answered, 0, 0);
        return MHD_YES;
    }
    if (*piece_size > 0) {
        add_to_body(exchange, piece, *piece_size);
        *piece_size = 0;
        return MHD_YES;
    }
    exchange->connection = connection;
    exchange->method = method;
    exchange->path = path;
    return await_answer(exchange);
}

static void on_completed(UNUSED void *data, UNUSED struct MHD_Connection *connection, void **state,
                         UNUSED enum MHD_RequestTerminationCode reason)
{
    free(*state);
    *state = NULL;
}

/* On the runtime's threads */

static void *load_function(void *library, const char *name)
{
    void *function = library != NULL ? dlsym(library, name) : NULL;
    if (function == NULL)
        THROW(IOException,
              "The web page needs libmicrohttpd: on Debian or Ubuntu, install the package "
              "libmicrohttpd12. (%s)",
              dlerror());
    return function;
}

static void load_library(void)
{
    void *library = dlopen(LIBRARY_NAME, RTLD_NOW);
#define LOAD(name) mhd.name = load_function(library, "MHD_" #name);
    LIBRARY_FUNCTIONS(LOAD)
#undef LOAD
}

/* The library's threads inherit a mask that leaves every signal to the runtime's. */
static struct MHD_Daemon *start_daemon(void)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD;
    sigset_t all, previous;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &previous);
    struct MHD_Daemon *daemon = mhd.start_daemon(
        flags, 0, NULL, NULL, on_request, NULL, //
        MHD_OPTION_SOCK_ADDR, &address,         //
        MHD_OPTION_CONNECTION_LIMIT, MAX_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS,
        MHD_OPTION_CONNECTION_MEMORY_LIMIT, MAX_HEADER_BYTES, MHD_OPTION_NOTIFY_COMPLETED,
        on_completed, NULL, MHD_OPTION_END);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return daemon;
}

DEBUG_INTERNAL(
    http_listen, "http-listen", 0, 0, "([])",
    "Starts the process's one HTTP server on a free port of 127.0.0.1, and gives the port.")
{
    load_library();
    if (pipe2(waiting, O_CLOEXEC) != 0)
        throw_io_error(errno);
    struct MHD_Daemon *daemon = start_daemon();
    if (daemon == NULL) {
        int error = errno;
        close(waiting[0]);
        close(waiting[1]);
        THROW(IOException, "Cannot start the web page's server: %s", strerror(error));
    }
    return fixnum(mhd.get_daemon_info(daemon, MHD_DAEMON_INFO_BIND_PORT)->port);
}

static Value text_of(const Exchange *exchange, enum MHD_ValueKind kind, const char *name)
{
    const char *text = mhd.lookup_connection_value(exchange->connection, kind, name);
    return text != NULL ? string_from_c(text) : NIL;
}

static Value describe(const Exchange *exchange)
{
    Value body = exchange->is_too_large ? NIL : string_from_utf8(exchange->body, exchange->size);
    return MAP_OF(KEYWORD("method"), string_from_c(exchange->method),                  //
                  KEYWORD("path"), string_from_c(exchange->path),                      //
                  KEYWORD("token"), text_of(exchange, MHD_GET_ARGUMENT_KIND, "token"), //
                  KEYWORD("host"), text_of(exchange, MHD_HEADER_KIND, "Host"),         //
                  KEYWORD("origin"), text_of(exchange, MHD_HEADER_KIND, "Origin"),     //
                  KEYWORD("body"), body);
}

static void attach_response(Exchange *exchange, Value response)
{
    size_t size;
    char *body = string_to_utf8(coll_get(response, KEYWORD("body"), NIL), &size);
    Value headers = vector_from(coll_get(response, KEYWORD("headers"), NIL));
    exchange->status = (unsigned)as_int(coll_get(response, KEYWORD("status"), NIL));
    exchange->response = mhd.create_response_from_buffer(size, body, MHD_RESPMEM_MUST_COPY);
    for (int i = 0; exchange->response != NULL && i < AS(Vector, headers)->count; i++) {
        Value header = vector_at(headers, i);
        mhd.add_response_header(exchange->response, string_to_c(vector_at(header, 0)),
                                string_to_c(vector_at(header, 1)));
    }
}

static void hand_back(void *exchange)
{
    sem_post(&((Exchange *)exchange)->answered);
}

DEBUG_INTERNAL(
    http_answer, "http-answer", 1, 1, "([handler])",
    "Waits for a request, and answers it with the {:status :headers :body} that handler gives "
    "for {:method :path :token :host :origin :body}. :token is from the query; :body is nil "
    "if it was too large. Several threads may wait at once.")
{
    Exchange *exchange;
    while (read(waiting[0], &exchange, sizeof(Exchange *)) < 0) {
        if (errno != EINTR)
            throw_io_error(errno);
        thread_poll();
    }
    Cleanup cleanup;
    cleanup_push(&cleanup, hand_back, exchange);
    attach_response(exchange, call1(args[0], describe(exchange)));
    cleanup_pop(&cleanup);
    hand_back(exchange);
    return NIL;
}
