/* Hashing C strings, for the indexes of builtins, classes and the library image. */
#ifndef FRAMELET_VM_BASE_NAME_INDEX_H
#define FRAMELET_VM_BASE_NAME_INDEX_H

#include <stdint.h>

/* FNV-1a. */
static inline uint32_t name_hash(const char *name)
{
    uint32_t hash = 2166136261U;
    for (; *name != '\0'; name++)
        hash = (hash ^ (unsigned char)*name) * 16777619U;
    return hash;
}

#endif
