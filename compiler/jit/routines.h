/* The pieces of machine code that all compilations share. */
#ifndef FRAMELET_COMPILER_JIT_ROUTINES_H
#define FRAMELET_COMPILER_JIT_ROUTINES_H

#include "compiler/jit/state.h"

typedef struct Routines {
    /* Each stub calls this, and it goes on wherever exit_take says. */
    Code take_exit;
    /* Called like an entry, with the number of arguments in RSI: calls whatever is below BASE. */
    Code call_any;
    /* Called when a builtin has returned TAIL_CALL: makes that call, and gives its result. */
    Code tail_call;
    /* Jumped to from the start of an entry, with the proto in RSI: goes through tier_enter. */
    Code enter_slowly;
    /* Jumped to just after a call out of a call at that depth, with the result in RAX. */
    Code leave_after[MOST_INLINED_CALLS + 1];
    /* These turn the bits in R10 into a new object there, and change no other register but R11. */
    Code box_long, box_double;
    /* The rest give their result in RAX, and change only RCX, RDX, R10 and R11 besides. */
    Code vector_item;   /* of the Vector in RAX, at the index in RDX, which is in range */
    Code array_map_get; /* of the ArrayMap in RAX, at the keyword in RDX; else the value in RCX */
} Routines;

extern Routines routines;

void routines_make(void);

/* Each native call has a frame pointer, which also keeps the stack aligned for C. */
void emit_prologue(void);

#endif
