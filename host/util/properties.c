/* The methods of java.util.Properties, which is a HashMap here. The format of its files is in
 * lib/framelet/host/util/properties.clj. */
#include "vm/collections/collection.h"
#include "vm/exec/call.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"
#include "vm/object/var.h"
#include "vm/text/text.h"

METHOD(Properties, getProperty, 1, 2)
{
    Value value = CALL_METHOD("get", args[0], args[1]);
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
    return call_with(UPCALL(properties_string_names), args, argc);
}

METHOD(Properties, propertyNames, 0, 0)
{
    return call_with(UPCALL(properties_name_enumeration), args, argc);
}

METHOD(Properties, load, 1, 1)
{
    return call_with(UPCALL(properties_load_from), args, argc);
}

METHOD(Properties, store, 2, 2)
{
    return call_with(UPCALL(properties_store_to), args, argc);
}
