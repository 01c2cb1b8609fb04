/* Starting to consume a lazy seq on a C stack that holds no trace of its head.
 *
 * A C frame has slots that it never writes. They keep what the code that made the seq left there,
 * and no checkpoint can wipe them once the frame is live. So the stack is wiped first. */
#ifndef FRAMELET_VM_MEMORY_CLEAN_STACK_H
#define FRAMELET_VM_MEMORY_CLEAN_STACK_H

#include "vm/object/builtin.h"

/* Calls code, after the wipe if an argument may be lazy. Call it last, so that the compiler makes a
 * jump of it and the caller's own frame is gone. */
Value call_on_clean_stack(Value *args, int argc, BuiltinCode code);

#define CONSUMER_IN(ns_name, id, ...)                      \
    static Value id##_body(Value *args, int argc);         \
    BUILTIN_IN(ns_name, id, __VA_ARGS__)                   \
    {                                                      \
        return call_on_clean_stack(args, argc, id##_body); \
    }                                                      \
    static Value id##_body(UNUSED Value *args, UNUSED int argc)

/* A BUILTIN that streams one of its arguments. */
#define CONSUMER(...) CONSUMER_IN("clojure.core", __VA_ARGS__)

#endif
