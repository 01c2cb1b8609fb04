/* Wiping the dead part of the C stack, and the registers that a signal would put there. */
#include "vm/memory/clean_stack.h"

#ifdef __x86_64__
#include <sys/platform/x86.h>
#endif

NOINLINE void wipe_dead_stack(void)
{
    char dead_stack[WIPED_BYTES];
    explicit_bzero(dead_stack, sizeof dead_stack);
}

NOINLINE void wipe_stack_before_idling(void)
{
    char dead_stack[4 * WIPED_BYTES];
    explicit_bzero(dead_stack, sizeof dead_stack);
}

/* The calling convention lets any function change all of them. */
NOINLINE void wipe_vector_registers(void)
{
#ifdef __x86_64__
    if (CPU_FEATURE_ACTIVE(AVX512VL))
        __asm__ volatile(".irp n, 16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
                         "vpxord %xmm\\n, %xmm\\n, %xmm\\n\n"
                         ".endr");
    __asm__ volatile(".irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15\n"
                     "pxor %xmm\\n, %xmm\\n\n"
                     ".endr");
#endif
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
