/* The option --patch. lib/framelet/patch/startup.clj does the work. */
#include <stdlib.h>
#include <unistd.h>

#include "cli/options.h"
#include "cli/program.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/io/io.h"
#include "vm/object/upcalls.h"
#include "vm/observe/hooks.h"

static Value report_unused(UNUSED void *data)
{
    return call0(UPCALL(startup_report_unused));
}

/* Only at the end is it known that nothing was loaded for a patch to apply to. */
static void fail_if_unused(int *status)
{
    Value was_any;
    if (*status == EXIT_SUCCESS && try_call(CATCH_TOP, report_unused, NULL, &was_any) &&
        is_truthy(was_any))
        *status = EXIT_FAILURE;
}

static void start_patches(void)
{
    if (!is_truthy(call0(UPCALL(startup_start))))
        process_exit(EXIT_FAILURE);
    OBSERVE(hooks.on_exit_status, fail_if_unused);
}

OPTION(patch, .name = "--patch", .argument = "FILE", .start = start_patches,
       .help = "Applies a unified diff to sources as they load, in memory.");
