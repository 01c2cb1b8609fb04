/* Wiping the dead part of the C stack. */
#include "vm/memory/clean_stack.h"

NOINLINE void wipe_dead_stack(void)
{
    char dead_stack[WIPED_BYTES];
    explicit_bzero(dead_stack, sizeof dead_stack);
}

/* A seq that knows its count has all its cells already, or links to none. */
NOINLINE bool any_may_be_lazy(const Value *args, int argc)
{
    for (int i = 0; i < argc; i++)
        if (is_object(args[i]) && has_trait(args[i], TRAIT_SEQ) &&
            !has_trait(args[i], TRAIT_COUNTED))
            return true;
    return false;
}
