/* Keeping the C stack free of stale words, each of which may hold the head of a lazy seq.
 *
 * A C frame has slots that it never writes. They keep what the code that made the seq left there,
 * and nothing can wipe them once the frame is live. So the stack is wiped before the frames that
 * consume a seq are pushed, and the part below them again at each checkpoint. */
#ifndef FRAMELET_VM_MEMORY_CLEAN_STACK_H
#define FRAMELET_VM_MEMORY_CLEAN_STACK_H

#include "vm/object/builtin.h"

/* More than the frames between a builtin and the loop that has the checkpoints. */
#define CONSUMER_STACK_WORDS 192

#define WIPED_BYTES 4096

/* Zeroes the dead part of the C stack, as far down as most calls reach. */
void wipe_dead_stack(void);
/* The same, before a long wait. It goes deeper, because the collector stops a thread with a signal,
 * and then scans the signal's large frame, most of which the kernel leaves unwritten. */
void wipe_stack_before_idling(void);
/* Before any wait. That frame also has the vector registers, with what memcpy last moved. */
void wipe_vector_registers(void);

bool any_may_be_lazy(const Value *args, int argc);

/* Wipes the stack below the calling function if an argument may be lazy. The code that consumes it
 * must be in a NOINLINE function, whose frame then lies in the wiped part. */
static inline __attribute__((always_inline)) void clean_stack_for(const Value *args, int argc)
{
    if (!any_may_be_lazy(args, argc))
        return;
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__)
    /* A function that did this would spare the padding of its own frame. */
    __asm__ volatile("leaq -%c0(%%rsp), %%rdi; movl %1, %%ecx; xorl %%eax, %%eax; rep stosq"
                     :
                     : "i"(CONSUMER_STACK_WORDS * sizeof(Value)), "i"(CONSUMER_STACK_WORDS)
                     : "rdi", "rcx", "rax", "cc", "memory");
#else
    wipe_dead_stack();
#endif
}

/* Zeroes only the 128 bytes below the calling function, which is cheap enough for each cell. */
static inline __attribute__((always_inline)) void wipe_next_frame(void)
{
#if defined(__x86_64__) && !defined(__SANITIZE_ADDRESS__)
    __asm__ volatile("pxor %%xmm15, %%xmm15\n"
                     ".irp offset, -128,-112,-96,-80,-64,-48,-32,-16\n"
                     "movups %%xmm15, \\offset(%%rsp)\n"
                     ".endr"
                     :
                     :
                     : "xmm15", "memory");
#endif
}

#define CONSUMER_IN(ns_name, id, ...)                       \
    static NOINLINE Value id##_body(Value *args, int argc); \
    BUILTIN_IN(ns_name, id, __VA_ARGS__)                    \
    {                                                       \
        clean_stack_for(args, argc);                        \
        return id##_body(args, argc);                       \
    }                                                       \
    static Value id##_body(UNUSED Value *args, UNUSED int argc)

/* A BUILTIN that streams one of its arguments. */
#define CONSUMER(...) CONSUMER_IN("clojure.core", __VA_ARGS__)

#endif
