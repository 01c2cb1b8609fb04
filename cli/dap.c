/* `framelet dap`, and the option that ties a program to the adapter that launched it. Both ends are
 * in lib/framelet/fronts/dap/. */
#include <stdlib.h>
#include <unistd.h>

#include "cli/options.h"
#include "cli/program.h"
#include "debug/context/settings.h"
#include "debug/fronts/remote/sockets.h"
#include "vm/collections/collection.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/io/streams.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

/* The adapter */

/* The options of `framelet dap` are meant for the program that it launches. */
static Value given_options(void)
{
    Value words = vector_empty();
    for (const Option *option = options_begin(); option < options_end(); option++) {
        FOR_SEQ (cell, setting_values(option->name)) {
            if (option->is_joined) {
                words = vector_conj(words, string_format("%s%S", option->name, seq_first(cell)));
                continue;
            }
            words = vector_conj(words, string_from_c(option->name));
            if (option->argument != NULL)
                words = vector_conj(words, seq_first(cell));
        }
    }
    return words;
}

static Value serve_editor(UNUSED void *data)
{
    return call1(UPCALL(dap_adapter_serve), given_options());
}

static int run_adapter(Value operands)
{
    if (coll_count(operands) > 0)
        usage_error("dap takes no arguments: the editor's launch request names the program");
    Value outcome;
    if (try_call(CATCH_TOP, serve_editor, NULL, &outcome))
        process_exit((int)fixnum_value(outcome));
    if (!is_abort(outcome))
        rethrow(outcome);
    /* nvim-dap ends every session with SIGINT, and warns of any status but 0. */
    process_exit(EXIT_SUCCESS);
}

SUBCOMMAND(dap, .name = "dap", .usage = "", .run = run_adapter, .purpose = PURPOSE_NONE,
           .help = "Speaks the Debug Adapter Protocol on stdin and stdout.");

/* The program */

static void join_adapter(void)
{
    const char *pid = string_to_c(seq_first(setting_values("--dap-adapter")));
    int descriptor = attach_connect((pid_t)strtol(pid, NULL, 10));
    if (descriptor < 0)
        usage_error("no debug adapter with the process id %s is waiting for a program", pid);
    /* The user watches this output, as on a terminal. */
    AS(Stream, standard_stream(STDOUT_FILENO))->flushes_lines = true;
    call1(UPCALL(dap_program_start), connection_on(descriptor));
}

OPTION(dap_adapter, .name = "--dap-adapter", .argument = "PID", .start = join_adapter,
       .help = "What `framelet dap` gives the program that it launches.");
