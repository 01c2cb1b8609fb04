/* Delegation: the calls that a builtin hands to a function of lib/clojure/core/delegates.clj.
 *
 * C can only call a function that it is given, where Clojure code inlines it. So a builtin that
 * does little but call delegates its commonest cases. It stays the value that programs and saved
 * files see. Both tiers make the same choice, from the one table in delegation.c.
 *
 * The function gets the builtin's arguments, and after them the closure if the builtin is a NATIVE.
 */
#ifndef FRAMELET_VM_EXEC_DELEGATION_H
#define FRAMELET_VM_EXEC_DELEGATION_H

#include "vm/object/builtin.h"
#include "vm/object/upcalls.h"

typedef struct Delegate {
    const char *builtin; /* its name */
    int argc;
    int capture_count;       /* that the closure must have; 0 for a builtin that is no NATIVE */
    const Class *last_class; /* that the last argument must have; NULL for a NATIVE */
    Upcall *function;
} Delegate;

/* The first of a builtin's rows, which follow one another; or NULL. */
const Delegate *delegates_of(const Builtin *builtin);
/* Among those, the one for a call; or NULL. */
const Delegate *delegate_for(const Delegate *first, int argc, int capture_count,
                             const Class *last_class);

/* In the body of a builtin that has rows: gives TAIL_CALL if one applies, and else NONE. */
#define DELEGATED(builtin)                              \
    ({                                                  \
        static const Delegate *first_;                  \
        delegate_call(&first_, &(builtin), args, argc); \
    })

Value delegate_call(const Delegate **first, const Builtin *builtin, Value *args, int argc);

#endif
