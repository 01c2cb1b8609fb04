/* The option --profile. framelet.debug.profile makes the file and the summary. */
#include <stdlib.h>
#include <unistd.h>

#include "cli/options.h"
#include "debug/context/settings.h"
#include "debug/report/profiler.h"
#include "vm/collections/collection.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/io/io.h"
#include "vm/object/upcalls.h"
#include "vm/observe/hooks.h"
#include "vm/text/text.h"

static Value profile_path(void)
{
    return coll_peek(setting_values("--profile"));
}

static Value save(UNUSED void *data)
{
    Value profile = profiler_stop();
    Value summary = call2(UPCALL(profile_save), profile, profile_path());
    writer_format(standard_error(), "%S", summary);
    return NIL;
}

static void save_at_exit(void)
{
    Value outcome;
    if (try_call(CATCH_TOP, save, NULL, &outcome))
        return;
    if (!is_abort(outcome))
        writer_format(standard_error(), "framelet: %S\n", AS(Exception, outcome)->message);
    _exit(EXIT_FAILURE);
}

static Value check(UNUSED void *data)
{
    return call1(UPCALL(profile_check), profile_path());
}

static void start_profile(void)
{
    /* Better said now than after a long run. */
    Value outcome;
    if (!try_call(CATCH_HANDLE, check, NULL, &outcome))
        usage_error("%s", string_to_c(AS(Exception, outcome)->message));
    OBSERVE(hooks.on_exit, save_at_exit);
    profiler_start();
}

OPTION(profile, .name = "--profile", .argument = "FILE", .start = start_profile,
       .help = "Samples the run, and writes a speedscope file.");
