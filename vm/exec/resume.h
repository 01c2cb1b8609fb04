/* Resuming: abandoning what a call is doing, and having it go on in another way.
 *
 * A Resume is thrown. No `catch` sees it, but each `finally` and Cleanup on its way runs, so
 * bindings and locks come out right. The call must be one of instrumented code on this thread. */
#ifndef FRAMELET_VM_EXEC_RESUME_H
#define FRAMELET_VM_EXEC_RESUME_H

#include "vm/code/code.h"
#include "vm/exec/thread.h"

/* False for a form after which there is no code to go on with, such as a `recur`. */
bool site_gives_value(const Proto *proto, const Site *site);
/* Goes on as if the site, which frame is running or about to run, had given this value. */
_Noreturn void resume_with_value(Frame *frame, const Site *site, Value value);
/* Has frame return what fn gives for a seq of arguments. */
_Noreturn void resume_with_call(Frame *frame, Value fn, Value arguments);

/* The rest is for the unwinder. */

static inline bool is_resume(Value thrown)
{
    return has_class(thrown, CLS(Resume));
}

/* Whether the resume ends at frame, where handler (or NULL) is the next `finally`. */
bool resume_lands(Value resume, const Frame *frame, const Handler *handler);
/* Sets its call's record to go on, once that is the top one. */
void resume_arrive(Value resume);

#endif
