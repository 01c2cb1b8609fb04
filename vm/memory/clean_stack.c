/* See consumer.h. */
#include "vm/memory/clean_stack.h"

#include "vm/exec/thread.h"

/* More than the frames between a builtin and the loop that has the checkpoints. */
#define WIPED_WORDS 192

static inline void wipe_below_this_frame(void)
{
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__)
    /* A function that did this would spare the padding of its own frame. */
    __asm__ volatile("leaq -%c0(%%rsp), %%rdi; movl %1, %%ecx; xorl %%eax, %%eax; rep stosq"
                     :
                     : "i"(WIPED_WORDS * sizeof(Value)), "i"(WIPED_WORDS)
                     : "rdi", "rcx", "rax", "cc", "memory");
#else
    thread_wipe_dead_stack();
#endif
}

/* Keeps class_link, and the frame that a call needs, out of call_on_clean_stack. */
static NOINLINE Value link_classes_and_call(Value *args, int argc, BuiltinCode code)
{
    for (int i = 0; i < argc; i++)
        class_ancestors(class_of(args[i]));
    return call_on_clean_stack(args, argc, code);
}

/* It calls nothing before its last jump, and so leaves no frame of its own. */
Value call_on_clean_stack(Value *args, int argc, BuiltinCode code)
{
    for (int i = 0; i < argc; i++) {
        if (!is_object(args[i]))
            continue;
        uint32_t traits = __atomic_load_n(&AS(Object, args[i])->cls->traits, __ATOMIC_RELAXED);
        if (unlikely(traits == 0))
            return link_classes_and_call(args, argc, code);
        /* A seq that knows its count has all its cells already, or links to none. */
        if ((traits & (1U << TRAIT_SEQ | 1U << TRAIT_COUNTED)) == 1U << TRAIT_SEQ) {
            wipe_below_this_frame();
            break;
        }
    }
    return code(args, argc);
}
