/* The rows of upcalls.def, and looking each one up. Threads may race to do so, and find the same
 * thing. */
#include "vm/object/upcalls.h"

#include <assert.h>

#include "vm/exec/error.h"
#include "vm/object/builtin.h"
#include "vm/object/class_loading.h"
#include "vm/object/namespace.h"
#include "vm/text/text.h"

#define VAR_NAME(id, ns_name, var_name) Upcall upcall_##id = {.ns = (ns_name), .name = (var_name)};
#define CLASS_NAME(id, class_name) Upcall upcall_##id = {.name = (class_name)};
#include "vm/object/upcalls.def"
#undef VAR_NAME
#undef CLASS_NAME

#define REMEMBER(field, value) __atomic_store_n(&(field), (value), __ATOMIC_RELEASE)

Var *upcall_find_var(Upcall *row)
{
    assert(row->ns != NULL);
    REMEMBER(row->var, var_named(row->ns, row->name));
    return row->var;
}

Var *upcall_link(Upcall *row)
{
    Var *var = upcall_var(row);
    library.load_namespace(var->ns);
    REMEMBER(row->linked, var_linked(var));
    return row->linked;
}

Value upcall_find_builtin(Upcall *row)
{
    const Builtin *builtin = builtin_find(row->ns, row->name);
    assert(builtin != NULL);
    REMEMBER(row->builtin, builtin);
    return (Value)builtin;
}

Value upcall_symbol(Upcall *row)
{
    assert(row->ns != NULL);
    if (__atomic_load_n(&row->symbol, __ATOMIC_ACQUIRE) == NULL)
        REMEMBER(row->symbol,
                 AS(Symbol, symbol_new(string_from_c(row->ns), string_from_c(row->name))));
    return (Value)row->symbol;
}

Class *upcall_class(Upcall *row)
{
    assert(row->ns == NULL);
    if (__atomic_load_n(&row->cls, __ATOMIC_ACQUIRE) == NULL)
        REMEMBER(row->cls, host_class(row->name));
    return row->cls;
}

/* A `def` with no value still leaves metadata, which merely naming a var does not. */
static void check_var(Upcall *row)
{
    Var *var = upcall_var(row);
    if (var_root(var) == NONE && var->reference.meta == NIL)
        THROW(IllegalStateException, "upcalls.def names %s/%s, which nothing defines", row->ns,
              row->name);
}

void upcalls_check(void)
{
#define VAR_NAME(id, ns_name, var_name) check_var(&upcall_##id);
#define CLASS_NAME(id, class_name) upcall_class(&upcall_##id);
#include "vm/object/upcalls.def"
}
