/* Exits: the jumps by which native code goes to C without a call out.
 *
 * An exit remembers the state at its jump, which is always that of the start of an instruction. So
 * C can compile the code that belongs there, and point the jump at it. Or it can box the raw
 * numbers and write the records itself, which keeps all that out of the code. */
#ifndef FRAMELET_COMPILER_JIT_EXITS_H
#define FRAMELET_COMPILER_JIT_EXITS_H

#include "compiler/jit/state.h"

typedef enum ExitKind {
    /* These lead to code that is compiled when they are first taken. */
    EXIT_ARRIVE,   /* control comes to the instruction */
    EXIT_JOIN,     /* likewise, and other code may come there too */
    EXIT_RETRY,    /* the instruction has begun, and is to be compiled again */
    EXIT_OUTDATED, /* likewise, but it is better to discard the compilation, and start afresh */
    EXIT_WAIT,     /* likewise, except that the interpreter takes over the first time */
    /* These are served in C each time. */
    EXIT_LEAVE,  /* the interpreter takes over */
    EXIT_POLL,   /* a checkpoint */
    EXIT_REFILL, /* a free list is empty */
    EXIT_LOG,    /* the recorder must log an event itself */
} ExitKind;

typedef struct Exit Exit;

/* An exit with the present state, but at this place. */
Exit *exit_new(ExitKind kind, Place place);
Exit *exit_knowing_nothing(ExitKind kind, Place place);
/* Emits a jump to it. False if it has as many as it can take. */
bool exit_jump(Exit *exit, Condition condition);
/* For one that is served in C: emits a jump to it, and says where the code goes on afterwards. */
void exit_jump_to_serve(const Exit *exit, Condition condition);
void exit_goes_on_here(Exit *exit);

void emit_exit(ExitKind kind, Condition condition, Place place);
/* The two ways on from a branch. The one that is taken first will come next in memory. */
void emit_branch_exits(ExitKind kind, Condition condition, Place if_so, Place if_not);
void emit_poll(void);
/* Has a checkpoint once in so many times. */
void emit_count_of_turns(void);
/* Takes an object from the thread's free list into RAX, and stores its class. It changes RCX. */
void emit_allocation(Pool pool, size_t size, const Class *cls);

typedef struct Resumption {
    Code code;
    int64_t is_checkpoint; /* the stack is to be wiped */
} Resumption;

/* What routines.take_exit keeps on the stack. It saves the doubles, and loads both afterwards. */
typedef struct SavedRegisters {
    int64_t doubles[XMM_COUNT];
    Value copies[COPY_COUNT];
} SavedRegisters;

/* What that routine calls, with the stub's return address. */
Resumption exit_take(Code after_stub, Value *base, Frame *frame, SavedRegisters *saved);
/* The same for routines.box_long and box_double. */
Value exit_to_box(Value *base, Frame *frame, Class *cls, int64_t bits);

void exits_free(bool (*is_dead)(const Compilation *owner));

#endif
