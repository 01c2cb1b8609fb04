/* Interrupts and :quit: the two ways in which a user ends an evaluation. */
#include "debug/control/interrupt.h"

#include "vm/concurrent/wait.h"
#include "vm/exec/call.h"
#include "vm/exec/frames.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"

#define UNWIND_POLL_NANOS 2000000

static Thread *prompt_thread;
static Thread *quitting_thread;

Thread *interrupt_target(void)
{
    Thread *thread = __atomic_load_n(&prompt_thread, __ATOMIC_ACQUIRE);
    return thread ? thread : thread_main();
}

bool script_was_abandoned(void)
{
    return __atomic_load_n(&quitting_thread, __ATOMIC_ACQUIRE) != NULL;
}

static void note_unwinding(Thread *thread, void *is_unwinding)
{
    if (thread == quitting_thread && thread != this_thread && frame_innermost(thread) != NULL)
        *(bool *)is_unwinding = true;
}

static Value await_unwinding(UNUSED void *data)
{
    for (;;) {
        bool is_unwinding = false;
        thread_each(note_unwinding, &is_unwinding);
        if (!is_unwinding)
            return NIL;
        thread_park(monotonic_nanos() + UNWIND_POLL_NANOS);
    }
}

void script_finish_abandoning(void)
{
    Value outcome;
    try_call(CATCH_TOP, await_unwinding, NULL, &outcome);
}

/* The newest claim decides. Claims of several threads may end in any order. */
typedef struct Claim {
    Thread *thread;
    struct Claim *older;
} Claim;

static SpinLock claims_lock;
static Claim *newest_claim;

static void begin_claim(Claim *claim)
{
    spin_lock(&claims_lock);
    *claim = (Claim){this_thread, newest_claim};
    newest_claim = claim;
    __atomic_store_n(&prompt_thread, this_thread, __ATOMIC_RELEASE);
    spin_unlock(&claims_lock);
}

static void end_claim(void *claim)
{
    spin_lock(&claims_lock);
    Claim **link = &newest_claim;
    while (*link != claim)
        link = &(*link)->older;
    *link = (*link)->older;
    __atomic_store_n(&prompt_thread, newest_claim ? newest_claim->thread : NULL, __ATOMIC_RELEASE);
    spin_unlock(&claims_lock);
}

DEBUG_INTERNAL(taking_interrupts, "taking-interrupts", 1, 1, "([f])",
               "Calls f. Until it returns, Ctrl-C goes to this thread.")
{
    Claim *claim = NEW(Claim);
    Cleanup cleanup;
    begin_claim(claim);
    cleanup_push(&cleanup, end_claim, claim);
    Value result = call0(args[0]);
    cleanup_finish(&cleanup);
    return result;
}

DEBUG_INTERNAL(abort_interrupted, "abort-interrupted", 0, 0, "([])",
               "Ends this thread's evaluation, as Ctrl-C does without --debug.")
{
    throw_abort(ABORT_INTERRUPT);
}

DEBUG_INTERNAL(
    abandon, "abandon", 1, 1, "([script?])",
    "Ends this thread's evaluation, and with script? the main thread's too. No catch sees it.")
{
    if (is_truthy(args[0])) {
        __atomic_store_n(&quitting_thread, this_thread, __ATOMIC_RELEASE);
        if (this_thread != thread_main())
            thread_request(thread_main(), REQUEST_INTERRUPT);
    }
    throw_abort(ABORT_QUIT);
}
