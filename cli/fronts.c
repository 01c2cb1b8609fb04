/* Tells the debugger how to open the console and the page. Each loads only when it is asked for. */
#include "cli/fronts.h"

#include "debug/control/fronts.h"
#include "vm/exec/call.h"
#include "vm/object/upcalls.h"

static Value open_commands(void)
{
    return call0(UPCALL(console_for_commands));
}

static Value open_terminal(void)
{
    return call0(UPCALL(console_for_terminal));
}

static Value open_page(void)
{
    return call0(UPCALL(web_open));
}

void default_fronts_start(void)
{
    static const DefaultFronts fronts = {open_commands, open_terminal, open_page};
    fronts_provide(&fronts);
}
