/* --nrepl and --socket-repl. The servers themselves are in lib/framelet. */
#include "cli/servers.h"

#include <signal.h>
#include <stdlib.h>

#include "cli/options.h"
#include "cli/program.h"
#include "cli/signals.h"
#include "debug/context/settings.h"
#include "vm/exec/call.h"
#include "vm/io/io.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

static bool is_serving;
static volatile sig_atomic_t ending_signal;

static int parse_port(const char *value)
{
    char *end;
    long port = strtol(value, &end, 10);
    if (value[0] < '0' || value[0] > '9' || *end != '\0' || port > UINT16_MAX)
        usage_error("a port is a number from 0 to %d, not '%s'", UINT16_MAX, value);
    return (int)port;
}

static void check_port(const char *value)
{
    parse_port(value);
}

static void start_each(const char *option, Upcall *start)
{
    FOR_SEQ (cell, setting_values(option)) {
        call1(upcall_value(start), fixnum(parse_port(string_to_c(seq_first(cell)))));
        is_serving = true;
    }
}

static void start_servers(void)
{
    start_each("--socket-repl", UPCALL_ROW(socket_repl_start));
    start_each("--nrepl", UPCALL_ROW(nrepl_start));
}

OPTION(nrepl, .name = "--nrepl", .argument = "PORT", .prepare = check_port, .start = start_servers,
       .help = "Serves nREPL on 127.0.0.1. 0 picks a port.");
OPTION(socket_repl, .name = "--socket-repl", .argument = "PORT", .prepare = check_port,
       .start = start_servers, .help = "Serves a REPL of plain text on 127.0.0.1. 0 picks a port.");

bool servers_are_running(void)
{
    return is_serving;
}

static void note_ending(int signal_number)
{
    ending_signal = signal_number;
    thread_unpark(thread_main());
}

/* An editor stops its server with a signal, and the port file should go then too. */
void servers_await(void)
{
    catch_unless_ignored(SIGINT, note_ending, SA_RESETHAND);
    catch_unless_ignored(SIGTERM, note_ending, SA_RESETHAND);
    catch_unless_ignored(SIGHUP, note_ending, SA_RESETHAND);
    writer_flush(standard_output());
    while (ending_signal == 0)
        thread_park(NO_DEADLINE);
    process_exit(EXIT_BY_SIGNAL + ending_signal);
}
