/* The step limit. A step is a poll: under a limit every call polls, as a loop always does once in
 * CHECKPOINT_STEPS turns. So the interpreter has no counter, and other code pays nothing. */
#include "vm/exec/step_limit.h"

#include "vm/exec/activation.h"
#include "vm/numbers/number.h"
#include "vm/text/text.h"

typedef struct StepLimit {
    int64_t allowed, taken;
    Value fn;
    Activation *start;
    struct StepLimit *outer;
} StepLimit;

static _Thread_local StepLimit *current;

/* Past every handler, since code that catches in a loop would otherwise never end. */
static _Noreturn void abandon(const StepLimit *limit)
{
    Value error =
        exception_new(CLS(IllegalStateException),
                      string_format("Stopped at the limit of %ld steps", limit->allowed), NIL);
    this_thread->activation = limit->start;
    rethrow(error);
}

bool step_limit_is_set(void)
{
    return current != NULL;
}

void step_limit_count(void)
{
    for (StepLimit *limit = current; limit != NULL; limit = limit->outer) {
        if (++limit->taken > limit->allowed)
            abandon(limit);
    }
}

static void leave_limit(void *limit)
{
    current = ((StepLimit *)limit)->outer;
}

static Value run_limited(void *data)
{
    StepLimit *limit = data;
    limit->start = this_thread->activation;
    Cleanup cleanup;
    cleanup_push(&cleanup, leave_limit, limit);
    current = limit;
    this_thread->limit = NULL;
    Value result = call0(limit->fn);
    cleanup_finish(&cleanup);
    return result;
}

INTERNAL(rt_call_with_step_limit, "call-with-step-limit", 2, 2, "([steps f])",
         "Calls f, and abandons it with an IllegalStateException after so many steps.")
{
    StepLimit limit = {.allowed = as_long(args[0]), .fn = args[1], .outer = current};
    Value outcome;
    if (!try_call(CATCH_PASS_ON, run_limited, &limit, &outcome))
        rethrow(outcome);
    return outcome;
}
