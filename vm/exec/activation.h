/* What the interpreter, the call paths and the unwinder share. Private to vm/. */
#ifndef FRAMELET_VM_EXEC_ACTIVATION_H
#define FRAMELET_VM_EXEC_ACTIVATION_H

#include "vm/code/code.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/object/builtin.h"

/* The compiler's own jumps save only three words, but clang has them only for some processors. */
#ifdef __x86_64__
typedef void *JumpBuffer[5];
#define MARK_LANDING(activation) __builtin_setjmp((activation)->jump)
#define JUMP_TO(activation) __builtin_longjmp((activation)->jump, 1)
#else
#include <setjmp.h>
typedef jmp_buf JumpBuffer;
#define MARK_LANDING(activation) _setjmp((activation)->jump)
#define JUMP_TO(activation) _longjmp((activation)->jump, 1)
#endif

/* A place on the C stack that a throw can jump to: an entry into the interpreter, or a try_call. */
typedef struct Activation {
    JumpBuffer jump;
    struct Activation *outer;
    Frame *frame; /* an entry's boundary record; the top record when a try_call began */
    Cleanup *cleanups;
    bool is_try_call;
    CatchKind catch_kind;
} Activation;

/* Runs the closure in window[0], whose arguments are bound, to its end. */
Value interpret_call(Value *window, const Proto *proto);

/* throw_value, for an instruction of the top record. Where that call has the handler itself, this
 * returns the handler's offset, which spares the long jump. The record's pc is left as it was. */
int throw_from_call(Value exception);

/* Picks the arity for a call that `direct` has none for, and gathers its rest parameter. */
const Proto *bind_arguments(Value *window, int argc);
/* Calls anything but a closure. May return TAIL_CALL. */
Value call_other(Value *window, int argc);
/* Serves requests, and throws unless a call with this base has room. */
void check_room_for_call(const Value *base, const Proto *proto);

static inline Value call_builtin(const Builtin *builtin, Value *window, int argc)
{
    if (unlikely(argc < builtin->min_args || argc > builtin->max_args))
        throw_arity(window[0], argc);
    return builtin->code(window + 1, argc);
}

static inline const Proto *direct_arity(Value closure, int argc)
{
    return likely(argc < DIRECT_ARITIES) ? AS(Closure, closure)->function->direct[argc] : NULL;
}

/* Extends both stacks by a reserve, or gives it back. Returns whether that changed anything. */
bool thread_use_reserve(bool is_used);

#endif
