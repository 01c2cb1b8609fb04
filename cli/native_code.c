/* The options that concern native code. */
#include "cli/native_code.h"

#include <errno.h>
#include <stdlib.h>

#include "cli/options.h"
#include "compiler/jit/jit.h"
#include "compiler/jit/perf_map.h"

#define THRESHOLD_VARIABLE "FRAMELET_JIT_THRESHOLD"
#define HIGHEST_THRESHOLD 1000000000

static bool is_interpreting;

static void interpret_everything(UNUSED const char *value)
{
    is_interpreting = true;
}

static void start_perf_map(UNUSED const char *value)
{
    if (!perf_map_start())
        usage_error("--perf-map cannot write in /tmp: %s", strerror(errno));
}

OPTION(no_jit, .name = "--no-jit", .prepare = interpret_everything,
       .help = "Interprets everything.");
OPTION(perf_map, .name = "--perf-map", .prepare = start_perf_map,
       .help = "Names native code for Linux's perf, in /tmp/perf-PID.map.");

static int calls_before_compiling(void)
{
    const char *text = getenv(THRESHOLD_VARIABLE);
    if (text == NULL || *text == '\0')
        return USUAL_CALLS_BEFORE_COMPILING;
    char *end;
    long calls = strtol(text, &end, 10);
    if (*end != '\0' || calls < 0 || calls > HIGHEST_THRESHOLD)
        usage_error("%s needs a number of calls, not '%s'", THRESHOLD_VARIABLE, text);
    return (int)calls;
}

void native_code_start(void)
{
    if (!is_interpreting)
        jit_start(calls_before_compiling());
}
