/* How C reaches what is defined above it: the vars of lib/, builtins of other files, and host
 * classes. Each macro takes the id of a row of upcalls.def. A row is looked up at its first use,
 * and an id with no row fails to link. */
#ifndef FRAMELET_VM_OBJECT_UPCALLS_H
#define FRAMELET_VM_OBJECT_UPCALLS_H

#include "vm/object/var.h"

typedef struct Upcall {
    const char *ns; /* NULL for a class */
    const char *name;
    /* What each macro gives, or NULL until it is first asked. */
    Var *var, *linked;
    const struct Builtin *builtin;
    Symbol *symbol;
    Class *cls;
} Upcall;

#define UPCALL_ROW(id)             \
    ({                             \
        extern Upcall upcall_##id; \
        &upcall_##id;              \
    })

/* The var's value as the runtime sees it: this thread's binding of a dynamic var, or a function
 * that the program's stubs do not replace (var_linked). It loads the var's namespace. While the
 * image is being built, it is nil until lib/ defines it. */
#define UPCALL(id) upcall_value(UPCALL_ROW(id))
/* The Var itself, to bind it or to put it in compiled code. */
#define UPCALL_VAR(id) upcall_var(UPCALL_ROW(id))
/* The builtin of that name, whatever its var holds now. */
#define UPCALL_BUILTIN(id) upcall_builtin(UPCALL_ROW(id))
/* The var's qualified name, for a form. */
#define UPCALL_SYMBOL(id) upcall_symbol(UPCALL_ROW(id))
#define UPCALL_CLASS(id) upcall_class(UPCALL_ROW(id))

Var *upcall_find_var(Upcall *row);
Var *upcall_link(Upcall *row);
Value upcall_find_builtin(Upcall *row);
Value upcall_symbol(Upcall *row);
Class *upcall_class(Upcall *row);
/* Throws unless each row names something. For the boot program, once lib/ has loaded. */
void upcalls_check(void);

static inline Var *upcall_var(Upcall *row)
{
    Var *var = __atomic_load_n(&row->var, __ATOMIC_ACQUIRE);
    return likely(var != NULL) ? var : upcall_find_var(row);
}

static inline Value upcall_value(Upcall *row)
{
    Var *var = __atomic_load_n(&row->linked, __ATOMIC_ACQUIRE);
    return var_get_or_nil(likely(var != NULL) ? var : upcall_link(row));
}

static inline Value upcall_builtin(Upcall *row)
{
    Value builtin = (Value)__atomic_load_n(&row->builtin, __ATOMIC_RELAXED);
    return likely(builtin != NIL) ? builtin : upcall_find_builtin(row);
}

#endif
