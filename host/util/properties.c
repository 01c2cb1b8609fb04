/* The methods of java.util.Properties, which is a HashMap here. The format of its files is in
 * lib/framelet/host/util/properties.clj. */
#include "vm/collections/collection.h"
#include "vm/exec/call.h"
#include "vm/object/member.h"
#include "vm/object/var.h"
#include "vm/text/text.h"

static Value call_library(const char *name, const Value *args, int argc)
{
    call1(CORE_VALUE("require"), SYMBOL("framelet.host.util.properties"));
    return call_with(var_get(var_named("framelet.host.util.properties", name)), args, argc);
}

METHOD(Properties, getProperty, 1, 2)
{
    Value value = coll_get(args[0], args[1], NIL);
    if (is_string(value))
        return value;
    return argc > 2 ? args[2] : NIL;
}

METHOD(Properties, setProperty, 2, 2)
{
    return CALL_METHOD("put", args[0], (Value)as_string(args[1]), (Value)as_string(args[2]));
}

METHOD(Properties, stringPropertyNames, 0, 0)
{
    return call_library("string-names", args, argc);
}

METHOD(Properties, propertyNames, 0, 0)
{
    return call_library("name-enumeration", args, argc);
}

METHOD(Properties, load, 1, 1)
{
    return call_library("load-from", args, argc);
}

METHOD(Properties, store, 2, 2)
{
    return call_library("store-to", args, argc);
}
