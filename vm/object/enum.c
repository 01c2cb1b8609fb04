/* java.lang.Enum: see enum.h. */
#include "vm/object/enum.h"

#include "vm/collections/array.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/object/member.h"
#include "vm/text/text.h"

CLASS(Enum, "java.lang.Enum", "java.lang.Comparable java.io.Serializable");

int enum_ordinal(Value v, Class *cls)
{
    if (!has_class(v, cls) || cls->ops->compare != enum_compare)
        throw_cast(v, cls->name);
    return AS(EnumConstant, v)->ordinal;
}

int enum_compare(Value self, Value other)
{
    return AS(EnumConstant, self)->ordinal - enum_ordinal(other, class_of(self));
}

void enum_to_string(Value self, Text *out)
{
    const EnumConstant *constant = AS(EnumConstant, self);
    text_add_c(out, constant->label != NULL ? constant->label : constant->name);
}

Value enum_values(const EnumConstant *constants, size_t count)
{
    Value array = array_new_of(constants->header.cls, (int64_t)count);
    for (size_t i = 0; i < count; i++)
        ARRAY_DATA(Value, array)[i] = (Value)&constants[i];
    return array;
}

Value enum_named(const EnumConstant *constants, size_t count, Value name)
{
    for (size_t i = 0; i < count; i++)
        if (string_equals_c((Value)as_string(name), constants[i].name))
            return (Value)&constants[i];
    THROW(IllegalArgumentException, "No enum constant %s.%S", constants->header.cls->name, name);
}

static const EnumConstant *as_constant(Value v)
{
    if (ops_of(v)->compare != enum_compare)
        throw_cast(v, "java.lang.Enum");
    return AS(EnumConstant, v);
}

METHOD(Enum, name, 0, 0)
{
    return string_from_c(as_constant(args[0])->name);
}

METHOD(Enum, ordinal, 0, 0)
{
    return fixnum(as_constant(args[0])->ordinal);
}

METHOD(Enum, getDeclaringClass, 0, 0)
{
    return (Value)class_of(args[0]);
}

STATIC_METHOD(Enum, valueOf, 2, 2)
{
    Class *cls = expect(args[0], CLS(Class));
    if (!class_extends(cls, CLS(Enum)))
        THROW(IllegalArgumentException, "%s is not an enum class", cls->name);
    return call1(member_site_new(MEMBER_STATIC, cls, "valueOf"), args[1]);
}
