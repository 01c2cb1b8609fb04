/* The journal of changes to definitions. */
#include "vm/observe/journal.h"

#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/exec/frames.h"

/* The function that takes this thread's entries, or nil. Its caller's registers keep it alive. */
static _Thread_local Value keeper;

bool journal_is_kept(void)
{
    return keeper != NIL && !is_loading_library();
}

void journal_note(Value target, Value before, Value after)
{
    call3(keeper, target, before, after);
}

static void restore_keeper(void *outer)
{
    keeper = (Value)outer;
}

INTERNAL(with_journal, "with-journal", 2, 2, "([note f])",
         "Calls f, and (note target before after) for each root of a var, and each [methods "
         "preferences] of a multimethod, that it changes. A var is its own root when it has none.")
{
    Cleanup cleanup;
    cleanup_push(&cleanup, restore_keeper, (void *)keeper);
    keeper = args[0];
    Value result = call0(args[1]);
    cleanup_finish(&cleanup);
    return result;
}
