/* The roots: what keeps an object alive. This is the whole contract.
 *
 * The collector is conservative, and may stop any thread at any machine instruction. It finds
 *   - the program's own static variables, but not those of the libraries that it links;
 *   - the C stack and the machine registers of each thread that it knows, where a pointer into the
 *     middle of an object counts too;
 *   - the VM registers of each Thread, from the first up to `top`; and for each thread but the one
 *     that collects, the NATIVE_REGISTERS after that (vm/exec/tier.h);
 *   - from an object of the heap, each word that points at the first byte of another, unless the
 *     object came from heap_alloc_bytes.
 * It does not look at thread-local variables, malloc'ed memory, call records or native code. A
 * record's proto lives through the function in base[-1].
 *
 * So a thread must be known before it touches the heap, and C code that keeps a value in a register
 * must have reserved that register.
 *
 * Streaming needs the converse: once a lazy seq is being consumed, nothing may point at its head.
 *   - sweep.c clears the registers that their calls will not read again.
 *   - A builtin owns its arguments, and keeps its place in a seq in the argument's own register.
 *   - clean_stack.h wipes the dead part of the C stack before a seq is consumed, and as it is.
 *   - Cells have blocks of the heap to themselves (link_alloc). */
#ifndef FRAMELET_VM_MEMORY_ROOTS_H
#define FRAMELET_VM_MEMORY_ROOTS_H

#include "vm/exec/thread.h"

/* Tells the collector of the static variables, and of a list of threads that it may walk at any
 * moment. Each change to that list must therefore be one store. */
void roots_start(Thread *const *threads);

/* pthread_create, for a thread that the collector is to know. The heap may be full. */
int roots_create_thread(const pthread_attr_t *attributes, void *(*run)(void *data), void *data);

/* Lets threads that a library starts become known. Call it first from one that is. */
void roots_allow_other_threads(void);
/* For the calling thread, which must be forgotten again before it ends. */
void roots_register_thread(void);
void roots_unregister_thread(void);

/* Asserts that the calling thread may allocate now. The checked build does so at each refill. */
void roots_check(void);

#endif
