/* Whether a builtin that has an instruction of its own is still the value of its var.
 *
 * The JVM calls `mod`, `not` and `some?` through their vars, so redefining one must reach code that
 * was compiled before. Their instructions test one flag, which few programs ever set. */
#ifndef FRAMELET_VM_EXEC_REDEFINITION_H
#define FRAMELET_VM_EXEC_REDEFINITION_H

#include "vm/object/var.h"

/* Set for good when the var of any builtin is first given another value, or is bound. */
extern bool any_builtin_redefined;

static inline bool var_holds_its_builtin(const Var *var)
{
    return __atomic_load_n(&var->fast, __ATOMIC_RELAXED) == (Value)var->builtin;
}

static inline bool may_be_redefined(void)
{
    return unlikely(__atomic_load_n(&any_builtin_redefined, __ATOMIC_RELAXED));
}

#endif
