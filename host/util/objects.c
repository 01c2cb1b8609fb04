/* java.util.Objects: comparing, hashing and checking values that may be nil. */
#include "host/util/util.h"

CLASS(Objects, "java.util.Objects", "");

STATIC_METHOD(Objects, equals, 2, 2)
{
    return boolean(java_equals(args[0], args[1]));
}

STATIC_METHOD(Objects, hashCode, 1, 1)
{
    return fixnum(java_hash_code(args[0]));
}

STATIC_METHOD(Objects, hash, 1, 1)
{
    return fixnum(args[0] == NIL ? 0 : sequential_hash_code(args[0]));
}

STATIC_METHOD(Objects, isNull, 1, 1)
{
    return boolean(args[0] == NIL);
}

STATIC_METHOD(Objects, nonNull, 1, 1)
{
    return boolean(args[0] != NIL);
}

STATIC_METHOD(Objects, requireNonNullElse, 2, 2)
{
    return args[0] != NIL ? args[0] : non_null(args[1]);
}

STATIC_METHOD(Objects, compare, 3, 3)
{
    return fixnum(args[0] == args[1] ? 0 : compare_using(non_null(args[2]), args[0], args[1]));
}

STATIC_METHOD(Objects, toString, 1, 2)
{
    if (args[0] != NIL)
        return to_str(args[0]);
    return argc == 2 ? args[1] : string_from_c("null");
}

STATIC_METHOD(Objects, requireNonNull, 1, 2)
{
    if (args[0] == NIL && argc == 2)
        THROW(NullPointerException, "%S", args[1]);
    return non_null(args[0]);
}
