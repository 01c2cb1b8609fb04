/* The builtins that compiled code calls to carry out def, set!, metadata and deftype. */
#include "compiler/analyzer/analyzer.h"
#include "vm/collections/collection.h"
#include "vm/exec/error.h"
#include "vm/object/builtin.h"
#include "vm/object/type.h"

NATIVE(define_var, "clojure.core/def", 2, 3)
{
    Var *var = expect(args[0], CLS(Var));
    Value meta = args[argc - 1];
    if (argc == 3)
        var_set_root(var, args[1]);
    /* Metadata has no stand-in, so a change to it would outlast that of the root. */
    if (var_is_in_past(var))
        return (Value)var;
    var_set_meta(var, meta);
    var_set_flag(var, VAR_DYNAMIC, is_truthy(coll_get(meta, KEYWORD("dynamic"), NIL)));
    return (Value)var;
}

NATIVE(assign_var, "clojure.core/set!", 2, 2)
{
    var_set(expect(args[0], CLS(Var)), args[1]);
    return args[1];
}

NATIVE(attach_meta, "clojure.core/with-meta:literal", 2, 2)
{
    return with_meta(args[0], args[1]);
}

NATIVE(define_methods, "clojure.core/deftype*", 1, VARIADIC)
{
    Class *cls = expect(args[0], CLS(Class));
    if (!(cls->flags & CLASS_DEFINED))
        THROW(IllegalArgumentException, "%S is a host class, and takes no new methods", args[0]);
    for (int i = 1; i + 1 < argc; i += 2)
        type_define_method((Type *)cls, (Value)expect(args[i], CLS(Symbol)), args[i + 1]);
    return args[0];
}

Value support_builtin(NodeOp op)
{
    switch (op) {
    case NODE_DEF:
        return (Value)&define_var;
    case NODE_SET_VAR:
        return (Value)&assign_var;
    case NODE_WITH_META:
        return (Value)&attach_meta;
    default:
        return (Value)&define_methods;
    }
}
