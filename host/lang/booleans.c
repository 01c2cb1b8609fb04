/* The members of Boolean. */
#include <strings.h>

#include "vm/collections/array.h"
#include "vm/collections/equality.h"
#include "vm/exec/error.h"
#include "vm/object/builtin.h"
#include "vm/text/text.h"

static Value checked_boolean(Value v)
{
    return (Value)expect(v, CLS(Boolean));
}

static Value parse_boolean(Value v)
{
    return boolean(v != NIL && as_string(v)->length == 4 &&
                   strcasecmp(string_to_c(v), "true") == 0);
}

static bool as_boolean(Value v)
{
    return is_truthy(checked_boolean(v));
}

STATIC_FIELD(Boolean, TRUE)
{
    return TRUE_VALUE;
}

STATIC_FIELD(Boolean, FALSE)
{
    return FALSE_VALUE;
}

STATIC_FIELD(Boolean, TYPE)
{
    return (Value)primitive_class_named("boolean");
}

STATIC_METHOD(Boolean, parseBoolean, 1, 1)
{
    return parse_boolean(args[0]);
}

STATIC_METHOD(Boolean, valueOf, 1, 1)
{
    return is_boolean(args[0]) ? args[0] : parse_boolean(args[0]);
}

STATIC_METHOD(Boolean, toString, 1, 1)
{
    return to_str(checked_boolean(args[0]));
}

STATIC_METHOD(Boolean, hashCode, 1, 1)
{
    return fixnum(java_hash_code(checked_boolean(args[0])));
}

STATIC_METHOD(Boolean, compare, 2, 2)
{
    return fixnum(CLS(Boolean)->ops->compare(checked_boolean(args[0]), args[1]));
}

STATIC_METHOD(Boolean, logicalAnd, 2, 2)
{
    return boolean(as_boolean(args[0]) && as_boolean(args[1]));
}

STATIC_METHOD(Boolean, logicalOr, 2, 2)
{
    return boolean(as_boolean(args[0]) || as_boolean(args[1]));
}

STATIC_METHOD(Boolean, logicalXor, 2, 2)
{
    return boolean(as_boolean(args[0]) != as_boolean(args[1]));
}

CONSTRUCTOR(Boolean, 1, 1)
{
    return is_boolean(args[0]) ? args[0] : parse_boolean(args[0]);
}

METHOD(Boolean, booleanValue, 0, 0)
{
    return checked_boolean(args[0]);
}
