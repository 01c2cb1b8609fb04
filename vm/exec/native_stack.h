/* The whole stack of the calling thread: its machine frames, with its Clojure calls in between. */
#ifndef FRAMELET_VM_EXEC_NATIVE_STACK_H
#define FRAMELET_VM_EXEC_NATIVE_STACK_H

#include "vm/exec/thread.h"

#define LONGEST_FRAME_NAME 128

typedef enum StackEntryKind { ENTRY_CALL, ENTRY_C, ENTRY_NATIVE } StackEntryKind;

typedef struct StackEntry {
    StackEntryKind kind;
    uintptr_t address; /* within the instruction at which a machine frame is */
    /* The Clojure call; for a machine frame, the top call record outside it. That of a call which a
     * signal found in native code has only its proto and pc, and lasts only as long as the visit.
     */
    const Frame *frame;
} StackEntry;

/* Visits the entries, innermost first, until visit returns false. Given the context that a signal
 * handler got, it starts where the signal struck; given NULL, at its caller. Past so many machine
 * frames, it visits only the Clojure calls. It allocates nothing, and works on a thread that runs
 * no Clojure too. */
void native_stack_each(void *signal_context, int most_machine_frames,
                       bool (*visit)(const StackEntry *entry, void *data), void *data);

bool machine_frame_is_native(uintptr_t address);
/* The name of the C function at an address, or of the function that the native code there was
 * compiled from. Returns how far into a C function the address is. */
uintptr_t machine_frame_name(uintptr_t address, char name[LONGEST_FRAME_NAME]);

#endif
