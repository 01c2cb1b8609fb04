/* `framelet inspect`, and --save-contexts, which leaves files for it to open. */
#include "cli/inspect.h"

#include <stdlib.h>

#include "cli/options.h"
#include "cli/program.h"
#include "debug/context/settings.h"
#include "debug/control/stops.h"
#include "vm/collections/collection.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/io/io.h"
#include "vm/object/upcalls.h"
#include "vm/observe/hooks.h"

static Value open_context(void *path)
{
    return call1(UPCALL(context_file_open), (Value)path);
}

static int inspect(Value operands)
{
    if (coll_count(operands) != 1)
        usage_error("inspect needs one FILE");
    Value outcome;
    if (!try_call(CATCH_HANDLE, open_context, (void *)vector_at(operands, 0), &outcome)) {
        writer_format(standard_error(), "framelet: %S\n", AS(Exception, outcome)->message);
        return EXIT_FAILURE;
    }
    if (setting_values("--web") != NIL)
        call1(UPCALL(web_serve_context), outcome);
    else
        call1(UPCALL(console_repl_run_in_context), outcome);
    /* Whoever leaves a REPL does not mean to wait for its threads. */
    process_exit(EXIT_SUCCESS);
}

static bool is_saving;

static Value save_error(void *exception)
{
    static int count;
    int number = __atomic_add_fetch(&count, 1, __ATOMIC_SEQ_CST);
    Value name = number == 1 ? string_from_c("error") : string_format("error-%d", number);
    Value save = UPCALL(context_file_save_failure);
    Value path = call3(save, name, NIL, (Value)exception);
    if (path != NIL)
        writer_format(standard_error(), "context saved: %S\n", path);
    return NIL;
}

void save_uncaught_error(Value exception)
{
    if (is_saving)
        try_call(CATCH_TOP, save_error, (void *)exception, &(Value){NIL});
}

static void start_saving(UNUSED const char *folder)
{
    instrument_by_default();
    is_saving = true;
    OBSERVE(hooks.on_uncaught, save_uncaught_error);
}

SUBCOMMAND(inspect, .name = "inspect", .usage = "FILE", .run = inspect,
           .help = "Opens a debug REPL on a saved context.");
OPTION(inspect_web, .name = "--web", .subcommand = "inspect", .help = "Opens it in a browser.");
OPTION(save_contexts, .name = "--save-contexts", .argument = "DIR", .apply = start_saving,
       .help = "Saves a context for an uncaught error or a failed test.");
