/* The options that instrument a program, and make it stop. */
#include <stdlib.h>

#include "cli/options.h"
#include "debug/control/breakpoints.h"
#include "debug/control/error_stops.h"
#include "debug/control/spots.h"
#include "debug/control/stops.h"
#include "debug/report/lost_errors.h"
#include "vm/collections/map.h"
#include "vm/observe/hooks.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

static void debug_everything(UNUSED const char *value)
{
    static bool is_first = true;
    instrument_by_default();
    stop_on_errors(STOP_ON_UNCAUGHT);
    stop_on_interrupts();
    if (is_first)
        OBSERVE(hooks.on_exit, unasked_report);
    is_first = false;
}

static void check_place(const char *place)
{
    if (!is_break_place(place))
        usage_error("--break needs ns/fn, FILE:LINE or FILE:LINE:COLUMN, not '%s'", place);
}

static void add_breakpoint(Value kind, const char *target)
{
    static bool is_first = true;
    if (is_first)
        OBSERVE(hooks.on_exit, breakpoints_report_unmatched);
    is_first = false;
    instrument_by_default();
    breakpoint_add(MAP_OF(KEYWORD("kind"), kind, KEYWORD("target"), string_from_c(target)));
}

static void break_at(const char *place)
{
    add_breakpoint(KEYWORD("place"), place);
}

static void catch_class(const char *name)
{
    add_breakpoint(KEYWORD("catch"), name);
}

OPTION(debug, .name = "--debug", .apply = debug_everything,
       .help = "Stops at an uncaught error, a failed test or Ctrl-C.");
OPTION(instrument, .name = "--instrument", .argument = "PREFIX", .apply = instrument_prefix,
       .help = "Instruments just the namespaces with this prefix.");
OPTION(break, .name = "--break", .argument = "PLACE", .prepare = check_place, .apply = break_at,
       .help = "Stops at ns/fn, FILE:LINE or FILE:LINE:COLUMN.");
OPTION(catch, .name = "--catch", .argument = "CLASS", .apply = catch_class,
       .help = "Stops where such an exception is thrown, caught or not.");
