/* Sets of registers, as arrays of words. */
#ifndef FRAMELET_VM_BASE_BITSET_H
#define FRAMELET_VM_BASE_BITSET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

static inline size_t bitset_words(int bit_count)
{
    return (size_t)bit_count / 64 + 1;
}

static inline bool bitset_has(const uint64_t *set, int bit)
{
    return (set[bit / 64] >> (bit % 64)) & 1;
}

static inline void bitset_add(uint64_t *set, int bit)
{
    set[bit / 64] |= (uint64_t)1 << (bit % 64);
}

static inline void bitset_remove(uint64_t *set, int bit)
{
    set[bit / 64] &= ~((uint64_t)1 << (bit % 64));
}

#endif
