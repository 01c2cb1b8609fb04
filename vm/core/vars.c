/* The functions of clojure.core on vars and their thread bindings. */
#include "vm/collections/map.h"
#include "vm/concurrent/monitor.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/object/builtin.h"
#include "vm/object/var.h"

static Var *as_var(Value v)
{
    return expect(v, CLS(Var));
}

BUILTIN(core_is_var, "var?", 1, 1, "([v])", "Tells whether v is a var.")
{
    return boolean(is_var(args[0]));
}

BUILTIN(core_var_get, "var-get", 1, 1, "([x])", "Gives the value of the var x in this thread.")
{
    return var_get(as_var(args[0]));
}

BUILTIN(core_var_set, "var-set", 2, 2, "([x val])",
        "Changes this thread's binding of the var x, which must have one, to val.")
{
    var_set(as_var(args[0]), args[1]);
    return args[1];
}

BUILTIN(core_is_bound, "bound?", 0, VARIADIC, "([& vars])",
        "Tells whether each of the vars has a value, at its root or in this thread.")
{
    for (int i = 0; i < argc; i++)
        if (!var_is_thread_bound(as_var(args[i])) && var_root(as_var(args[i])) == NONE)
            return FALSE_VALUE;
    return TRUE_VALUE;
}

BUILTIN(core_is_thread_bound, "thread-bound?", 0, VARIADIC, "([& vars])",
        "Tells whether this thread has a binding for each of the vars, so that set! would work.")
{
    for (int i = 0; i < argc; i++)
        if (!var_is_thread_bound(as_var(args[i])))
            return FALSE_VALUE;
    return TRUE_VALUE;
}

BUILTIN(core_push_thread_bindings, "push-thread-bindings", 1, 1, "([bindings])",
        "Binds, in this thread, each var of a map to its value. The caller must see to it that\n"
        "  pop-thread-bindings follows, as `binding` does.")
{
    if (!has_trait(args[0], TRAIT_MAP))
        throw_cast(args[0], "clojure.lang.Associative");
    bindings_push(args[0]);
    return NIL;
}

BUILTIN(core_pop_thread_bindings, "pop-thread-bindings", 0, 0, "([])",
        "Undoes the latest push-thread-bindings of this thread.")
{
    bindings_pop();
    return NIL;
}

BUILTIN(core_get_thread_bindings, "get-thread-bindings", 0, 0, "([])",
        "Gives a map from each var that is bound in this thread to its value.")
{
    return bindings_map();
}

BUILTIN(core_alter_var_root, "alter-var-root", 2, VARIADIC, "([v f & args])",
        "Sets the root of the var v to (apply f root args), atomically, and gives the new root.")
{
    Var *var = as_var(args[0]);
    Cleanup cleanup;
    monitor_enter((Value)var, &cleanup);
    Value root = var_root(var);
    root = call_updater(args[1], root == NONE ? var_get(var) : root, args + 2, argc - 2);
    var_set_root(var, root);
    monitor_leave(&cleanup);
    return root;
}

INTERNAL(rt_local_var, "local-var", 0, 0, "([])", "Makes a dynamic var that has no name.")
{
    Var *var = var_new(NULL, NIL);
    var_set_flag(var, VAR_DYNAMIC, true);
    return (Value)var;
}

INTERNAL(rt_has_root, "has-root?", 1, 1, "([v])", "Tells whether a var has a root value.")
{
    return boolean(var_root(as_var(args[0])) != NONE);
}

INTERNAL(rt_saved_root, "saved-root", 1, 1, "([v])",
         "Gives the root of a var for restore-root!, or the var itself if it has none.")
{
    Value root = var_root(as_var(args[0]));
    return root == NONE ? args[0] : root;
}

INTERNAL(rt_restore_root, "restore-root!", 2, 2, "([v root])",
         "Sets the root of a var; the var itself as root leaves it unbound.")
{
    var_set_root(as_var(args[0]), args[1] == args[0] ? NONE : args[1]);
    return NIL;
}
