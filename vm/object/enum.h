/* Java's enums: constants with a name and a position. */
#ifndef FRAMELET_VM_OBJECT_ENUM_H
#define FRAMELET_VM_OBJECT_ENUM_H

#include "vm/object/builtin.h"

typedef struct EnumConstant {
    Object header;
    int ordinal;
    const char *name;
    const char *label; /* what toString gives, if that is not the name */
} EnumConstant;

int enum_compare(Value self, Value other);
void enum_to_string(Value self, Text *out);
Value enum_values(const EnumConstant *constants, size_t count);
Value enum_named(const EnumConstant *constants, size_t count, Value name);
/* Throws unless v is a constant of cls. */
int enum_ordinal(Value v, Class *cls);

/* The class, with values and valueOf, whose constants are the array `constants`. */
#define ENUM_CLASS(id, class_name, interfaces, constants)                       \
    CLASS(id, class_name, "java.lang.Enum" interfaces, .compare = enum_compare, \
          .to_string = enum_to_string);                                         \
    STATIC_METHOD(id, values, 0, 0)                                             \
    {                                                                           \
        return enum_values(constants, COUNT_OF(constants));                     \
    }                                                                           \
    STATIC_METHOD(id, valueOf, 1, 1)                                            \
    {                                                                           \
        return enum_named(constants, COUNT_OF(constants), args[0]);             \
    }

#endif
