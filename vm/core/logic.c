/* Truth, nil, and telling functions from other values. */
#include "vm/object/builtin.h"

BUILTIN(core_is_nil, "nil?", 1, 1, "([x])", "Tells whether x is nil.")
{
    return boolean(args[0] == NIL);
}

BUILTIN(core_is_some, "some?", 1, 1, "([x])", "Tells whether x is anything but nil.")
{
    return boolean(args[0] != NIL);
}

BUILTIN(core_not, "not", 1, 1, "([x])", "Gives true for nil and false, and false for the rest.")
{
    return boolean(!is_truthy(args[0]));
}

BUILTIN(core_is_true, "true?", 1, 1, "([x])", "Tells whether x is the boolean true itself.")
{
    return boolean(args[0] == TRUE_VALUE);
}

BUILTIN(core_is_false, "false?", 1, 1, "([x])", "Tells whether x is the boolean false itself.")
{
    return boolean(args[0] == FALSE_VALUE);
}

BUILTIN(core_boolean, "boolean", 1, 1, "([x])",
        "Gives false for nil and false, and true for the rest.")
{
    return boolean(is_truthy(args[0]));
}

BUILTIN(core_is_boolean, "boolean?", 1, 1, "([x])", "Tells whether x is true or false.")
{
    return boolean(is_boolean(args[0]));
}

BUILTIN(core_is_any, "any?", 1, 1, "([x])", "Gives true, whatever x is.")
{
    return TRUE_VALUE;
}

BUILTIN(core_is_fn, "fn?", 1, 1, "([x])",
        "Tells whether x is a function proper, not a keyword, map or other callable value.")
{
    return boolean(has_trait(args[0], TRAIT_FN));
}

BUILTIN(core_is_ifn, "ifn?", 1, 1, "([x])",
        "Tells whether x can be called, as functions, keywords, maps, sets and vectors can.")
{
    return boolean(has_trait(args[0], TRAIT_IFN));
}
