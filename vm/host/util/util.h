/* What the java.util classes share. */
#ifndef FRAMELET_VM_HOST_UTIL_UTIL_H
#define FRAMELET_VM_HOST_UTIL_UTIL_H

#include "vm/collections/internal.h"
#include "vm/member.h"
#include "vm/number.h"
#include "vm/text.h"

/* Members whose body is one expression. */
#define METHOD_GIVING(cls, name, min, max, result) \
    METHOD(cls, name, min, max)                    \
    {                                              \
        return result;                             \
    }

#define STATIC_GIVING(cls, name, min, max, result) \
    STATIC_METHOD(cls, name, min, max)             \
    {                                              \
        return result;                             \
    }

#define FIELD_GIVING(cls, name, result) \
    STATIC_FIELD(cls, name)             \
    {                                   \
        return result;                  \
    }

#endif
