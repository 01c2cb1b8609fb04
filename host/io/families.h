/* For macros that declare one family of members on several classes, such as Long, Integer, Short
 * and Byte. There a member takes one line. Everywhere else it has a body of its own. */
#ifndef FRAMELET_HOST_IO_FAMILIES_H
#define FRAMELET_HOST_IO_FAMILIES_H

#include "vm/object/builtin.h"

#define METHOD_RETURNING(cls, name, min, max, result) \
    METHOD(cls, name, min, max)                       \
    {                                                 \
        return result;                                \
    }

#define STATIC_RETURNING(cls, name, min, max, result) \
    STATIC_METHOD(cls, name, min, max)                \
    {                                                 \
        return result;                                \
    }

#define FIELD_RETURNING(cls, name, value) \
    STATIC_FIELD(cls, name)               \
    {                                     \
        return value;                     \
    }

#endif
