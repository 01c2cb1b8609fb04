/* java.util.Optional. */
#include "host/util/util.h"

typedef struct Optional {
    Object header;
    Value value; /* nil if empty */
} Optional;

static Value content(Value optional)
{
    return AS(Optional, expect(optional, CLS(Optional)))->value;
}

static Value optional_new(Value value)
{
    if (value == NIL)
        return ONCE(NEW_OBJECT(Optional, CLS(Optional)));
    Optional *optional = NEW_OBJECT(Optional, CLS(Optional));
    optional->value = value;
    return (Value)optional;
}

static bool optional_equals(Value self, Value other)
{
    return has_class(other, CLS(Optional)) && java_equals(content(self), content(other));
}

static int32_t optional_hash_code(Value self)
{
    return java_hash_code(content(self));
}

static void optional_to_string(Value self, Text *out)
{
    check_c_stack();
    if (content(self) == NIL)
        text_add_c(out, "Optional.empty");
    else
        text_format(out, "Optional[%S]", content(self));
}

CLASS(Optional, "java.util.Optional", "", .equals = optional_equals,
      .hash_code = optional_hash_code, .to_string = optional_to_string);

static Value required_content(Value optional)
{
    if (content(optional) == NIL)
        THROW(NoSuchElementException, "No value present");
    return content(optional);
}

static Value supplied(Value supplier)
{
    return call_as_interface(supplier, "get", NULL, 0);
}

/* What the function's method gives for the content, or nil if there is none. */
static Value apply_if_present(const Value *args, const char *method)
{
    Value value = content(args[0]);
    return value == NIL ? NIL : CALL_AS_INTERFACE(args[1], method, value);
}

STATIC_METHOD(Optional, empty, 0, 0)
{
    return optional_new(NIL);
}

STATIC_METHOD(Optional, of, 1, 1)
{
    return optional_new(non_null(args[0]));
}

STATIC_METHOD(Optional, ofNullable, 1, 1)
{
    return optional_new(args[0]);
}

METHOD(Optional, isPresent, 0, 0)
{
    return boolean(content(args[0]) != NIL);
}

METHOD(Optional, isEmpty, 0, 0)
{
    return boolean(content(args[0]) == NIL);
}

METHOD(Optional, get, 0, 0)
{
    return required_content(args[0]);
}

METHOD(Optional, orElse, 1, 1)
{
    return content(args[0]) != NIL ? content(args[0]) : args[1];
}

METHOD(Optional, orElseGet, 1, 1)
{
    return content(args[0]) != NIL ? content(args[0]) : supplied(args[1]);
}

METHOD(Optional, or, 1, 1)
{
    return content(args[0]) != NIL ? args[0] : non_null(supplied(args[1]));
}

METHOD(Optional, map, 1, 1)
{
    return optional_new(apply_if_present(args, "apply"));
}

METHOD(Optional, flatMap, 1, 1)
{
    return content(args[0]) == NIL ? args[0] : non_null(apply_if_present(args, "apply"));
}

METHOD(Optional, filter, 1, 1)
{
    return is_truthy(apply_if_present(args, "test")) ? args[0] : optional_new(NIL);
}

METHOD(Optional, ifPresent, 1, 1)
{
    apply_if_present(args, "accept");
    return NIL;
}

METHOD(Optional, orElseThrow, 0, 1)
{
    if (argc == 2 && content(args[0]) == NIL)
        throw_value((Value)expect(supplied(args[1]), CLS(Throwable)));
    return required_content(args[0]);
}
