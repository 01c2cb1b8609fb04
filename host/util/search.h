/* The binary search behind both Arrays and Collections. */
#ifndef FRAMELET_HOST_UTIL_SEARCH_H
#define FRAMELET_HOST_UTIL_SEARCH_H

#include "vm/value.h"

/* What is looked for, and where. */
typedef struct Sought {
    Value items, key, comparator;
    /* How the item at index compares with the key. */
    int (*order_at)(const struct Sought *sought, int64_t index);
} Sought;

/* The key's index from start up to end. If it is absent, -1 less the index where it would go. */
static inline int64_t binary_search(Sought sought, int64_t start, int64_t end)
{
    int64_t low = start, high = end - 1;
    while (low <= high) {
        int64_t middle = (low + high) / 2;
        int order = sought.order_at(&sought, middle);
        if (order == 0)
            return middle;
        if (order < 0)
            low = middle + 1;
        else
            high = middle - 1;
    }
    return -low - 1;
}

#endif
