/* The members of clojure.lang.Var and clojure.lang.Namespace. */
#include "vm/collections/collection.h"
#include "vm/exec/error.h"
#include "vm/object/builtin.h"
#include "vm/object/namespace.h"

METHOD(Var, ns, 0, 0)
{
    return (Value)AS(Var, args[0])->ns;
}

METHOD(Var, sym, 0, 0)
{
    return AS(Var, args[0])->name;
}

METHOD(Var, toSymbol, 0, 0)
{
    const Var *var = AS(Var, args[0]);
    if (var->ns == NULL)
        return var->name;
    return symbol_new(AS(Symbol, var->ns->name)->name, AS(Symbol, var->name)->name);
}

METHOD(Var, get, 0, 0)
{
    return var_get(AS(Var, args[0]));
}

METHOD(Var, set, 1, 1)
{
    var_set(AS(Var, args[0]), args[1]);
    return args[1];
}

METHOD(Var, getRawRoot, 0, 0)
{
    Value root = var_root(AS(Var, args[0]));
    return root != NONE ? root : var_get(var_new(AS(Var, args[0])->ns, AS(Var, args[0])->name));
}

METHOD(Var, hasRoot, 0, 0)
{
    return boolean(var_root(AS(Var, args[0])) != NONE);
}

METHOD(Var, isBound, 0, 0)
{
    return boolean(var_is_thread_bound(AS(Var, args[0])) || var_root(AS(Var, args[0])) != NONE);
}

METHOD(Var, bindRoot, 1, 1)
{
    Var *var = AS(Var, args[0]);
    var_set_root(var, args[1]);
    if (var->flags & VAR_MACRO)
        var_set_meta(var, coll_dissoc(var_meta(var), KEYWORD("macro")));
    return NIL;
}

METHOD(Var, unbindRoot, 0, 0)
{
    var_set_root(AS(Var, args[0]), NONE);
    return NIL;
}

METHOD(Var, isDynamic, 0, 0)
{
    return boolean(AS(Var, args[0])->flags & VAR_DYNAMIC);
}

METHOD(Var, setDynamic, 0, 1)
{
    var_set_flag(AS(Var, args[0]), VAR_DYNAMIC, argc == 1 || is_truthy(args[1]));
    return args[0];
}

METHOD(Var, isMacro, 0, 0)
{
    return boolean(AS(Var, args[0])->flags & VAR_MACRO);
}

METHOD(Var, setMacro, 0, 0)
{
    Var *var = AS(Var, args[0]);
    var_set_meta(var, coll_assoc(var_meta(var), KEYWORD("macro"), TRUE_VALUE));
    return NIL;
}

METHOD(Var, isPublic, 0, 0)
{
    return boolean(!(AS(Var, args[0])->flags & VAR_PRIVATE));
}

METHOD(Var, setMeta, 1, 1)
{
    var_set_meta(AS(Var, args[0]), args[1]);
    return NIL;
}

STATIC_METHOD(Var, create, 0, 1)
{
    Var *var = var_new(NULL, NIL);
    if (argc == 1)
        var_set_root(var, args[0]);
    return (Value)var;
}

STATIC_METHOD(Var, intern, 2, 3)
{
    Namespace *ns =
        is_symbol(args[0]) ? namespace_ensure(args[0]) : expect(args[0], CLS(Namespace));
    Var *var = namespace_intern(ns, args[1]);
    if (argc == 3)
        var_set_root(var, args[2]);
    return (Value)var;
}

STATIC_METHOD(Var, pushThreadBindings, 1, 1)
{
    bindings_push(args[0]);
    return NIL;
}

STATIC_METHOD(Var, popThreadBindings, 0, 0)
{
    bindings_pop();
    return NIL;
}

STATIC_METHOD(Var, getThreadBindings, 0, 0)
{
    return bindings_map();
}

STATIC_METHOD(Var, getThreadBindingFrame, 0, 0)
{
    return this_thread->bindings;
}

STATIC_METHOD(Var, cloneThreadBindingFrame, 0, 0)
{
    return this_thread->bindings;
}

STATIC_METHOD(Var, resetThreadBindingFrame, 1, 1)
{
    this_thread->bindings = args[0] == NIL ? NIL : (Value)expect(args[0], CLS(Var_Frame));
    return NIL;
}

METHOD(Namespace, name, 0, 0)
{
    return AS(Namespace, args[0])->name;
}

METHOD(Namespace, getName, 0, 0)
{
    return AS(Namespace, args[0])->name;
}

METHOD(Namespace, getMappings, 0, 0)
{
    return namespace_mappings(AS(Namespace, args[0]));
}

METHOD(Namespace, getMapping, 1, 1)
{
    return namespace_lookup(AS(Namespace, args[0]), (Value)expect(args[1], CLS(Symbol)));
}

METHOD(Namespace, getAliases, 0, 0)
{
    return AS(Namespace, args[0])->aliases;
}

METHOD(Namespace, lookupAlias, 1, 1)
{
    return coll_get(AS(Namespace, args[0])->aliases, args[1], NIL);
}

METHOD(Namespace, findInternedVar, 1, 1)
{
    return (Value)namespace_own_var(AS(Namespace, args[0]), (Value)expect(args[1], CLS(Symbol)));
}

METHOD(Namespace, intern, 1, 1)
{
    return (Value)namespace_intern(AS(Namespace, args[0]), args[1]);
}
