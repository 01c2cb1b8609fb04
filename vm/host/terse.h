/* Declarations of host members whose whole body is one expression. */
#ifndef FRAMELET_VM_HOST_TERSE_H
#define FRAMELET_VM_HOST_TERSE_H

#include "vm/builtin.h"

#define FIELD_IS(cls, name, value) \
    STATIC_FIELD(cls, name)        \
    {                              \
        return value;              \
    }

#define STATIC_IS(cls, name, min, max, result) \
    STATIC_METHOD(cls, name, min, max)         \
    {                                          \
        return result;                         \
    }

#define METHOD_IS(cls, name, min, max, result) \
    METHOD(cls, name, min, max)                \
    {                                          \
        return result;                         \
    }

#endif
