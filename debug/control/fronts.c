/* How lib/ reaches the default fronts without requiring them. */
#include "debug/control/fronts.h"

#include "vm/object/builtin.h"

static const DefaultFronts *provided;

void fronts_provide(const DefaultFronts *fronts)
{
    provided = fronts;
}

DEBUG_INTERNAL(commands_front, "commands-front", 0, 0, "([])",
               "The front that --commands asks for, or nil.")
{
    return provided != NULL ? provided->commands() : NIL;
}

DEBUG_INTERNAL(terminal_front, "terminal-front", 0, 0, "([])",
               "The front on the controlling terminal, or nil.")
{
    return provided != NULL ? provided->terminal() : NIL;
}

RECORD_INTERNAL(open_page, "open-page", 0, 0, "([])",
                "Serves the recorder's page, and gives its address.")
{
    return provided != NULL ? provided->page() : NIL;
}
