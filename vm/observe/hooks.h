/* How the VM reaches the layers above it: events that they observe, and services that they provide.
 *
 * An event has a list of observers, which are called in the order in which they were added. One is
 * added for good, so an observer that is not always wanted tests a flag of its own. A service has
 * one provider at most. Either may be added at any time, on any thread. */
#ifndef FRAMELET_VM_OBSERVE_HOOKS_H
#define FRAMELET_VM_OBSERVE_HOOKS_H

#include "vm/code/code.h"
#include "vm/exec/thread.h"

#define MOST_OBSERVERS 8

/* A list of functions with these parameters. It ends at the first NULL. */
#define OBSERVERS(name, ...) void (*name[MOST_OBSERVERS + 1])(__VA_ARGS__)

typedef struct Hooks {
    /* A Throwable is about to unwind the stack, which is still whole. is_handled says whether a
     * `catch` of the program will take it. */
    OBSERVERS(on_throw, Value exception, bool is_handled);
    /* This thread got REQUEST_DEBUGGER. */
    OBSERVERS(on_attention, void);
    /* The top record's instruction has a trap set, and is about to run. */
    OBSERVERS(on_trap, void);
    /* Code is about to be compiled in this namespace. Any observer may ask for it to be
     * instrumented, and none may take that back. */
    OBSERVERS(on_compile, Value ns_name, bool *is_instrumented);
    /* This thread has changed a reference, and holds no lock of it: see changes.h. */
    OBSERVERS(on_change, Value reference, Value before, Value after);
    /* The program is about to open the file at this path, a string, or to ask about it. */
    OBSERVERS(on_path, Value path, bool is_writing);

    /* The observers of the rest must not throw. */

    /* An exception has ended a thread other than the main one, or a pool's job. */
    OBSERVERS(on_uncaught, Value exception);
    /* The records above `kept` are about to go. handler, if any, is where that one goes on. */
    OBSERVERS(on_unwind, Value thrown, const Frame *kept, const Handler *handler);
    /* The debugger has changed a local of this thread. */
    OBSERVERS(on_local_set, void);
    /* A collection has left the heap under pressure, with so much live. */
    OBSERVERS(on_pressure, size_t live_bytes);
    /* The heap is full: whatever only the debugger or a soft reference holds must go. */
    OBSERVERS(on_exhaustion, void);
    /* A thread other than the main one has run its body. */
    OBSERVERS(on_thread_end, void);
    /* The process is about to exit: the first may change its status. These take the place of
     * atexit, whose functions do not run once a JVM has started (see process_exit). */
    OBSERVERS(on_exit_status, int *status);
    OBSERVERS(on_exit, void);
} Hooks;

typedef struct Services {
    /* Reports an exception on standard error, after a string. Without it, a stack trace does. */
    void (*report_error)(Value heading, Value exception);
    /* Answers Ctrl-C on this thread. Without it, the evaluation is aborted. */
    void (*interrupt)(void);
    /* See eras.h. own is the place of the reference's value, or of a ref's Version. */
    void (*keep_change)(Value reference, uint32_t *reported, const Value *own);
    Value *(*cell_in_past)(Value reference, uint32_t born, Value *own);
    /* What an object is a copy of, if this thread looks at a past that made it; else itself. */
    Value (*original_in_past)(Value object);
    /* Throws if this thread looks at a past that the reference is older than. For a change to a
     * part of it that has no stand-in. */
    void (*refuse_in_past)(Value reference, const char *part);
    /* For a read of such a part, which gives its final state. */
    void (*note_in_past)(Value reference);
} Services;

extern Hooks hooks;
extern Services services;

typedef void (*AnyFunction)(void);

/* Puts function in the first free one of so many slots, unless it is in one already. */
void hook_add(AnyFunction *slots, int slot_count, AnyFunction function);

/* OBSERVE(hooks.on_throw, note_throw); adding the same observer again does nothing. */
#define OBSERVE(list, observer)                                               \
    do {                                                                      \
        __typeof__((list)[0]) typed_ = (observer);                            \
        hook_add((AnyFunction *)(list), MOST_OBSERVERS, (AnyFunction)typed_); \
    } while (0)

/* NOTIFY(hooks.on_throw, exception, is_handled); */
#define NOTIFY(list, ...)                                                          \
    for (int i_ = 0; __atomic_load_n(&(list)[i_], __ATOMIC_ACQUIRE) != NULL; i_++) \
    (list)[i_](__VA_ARGS__)

/* PROVIDE(services.interrupt, stop_here); a second, different provider fails an assertion. */
#define PROVIDE(service, provider)                                   \
    do {                                                             \
        __typeof__(service) typed_ = (provider);                     \
        hook_add((AnyFunction *)&(service), 1, (AnyFunction)typed_); \
    } while (0)

/* Whether a `catch` of the program would take the exception if it were thrown here. */
bool will_be_handled(Value exception);

#endif
