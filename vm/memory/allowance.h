/* How much memory the process may use. */
#ifndef FRAMELET_VM_MEMORY_ALLOWANCE_H
#define FRAMELET_VM_MEMORY_ALLOWANCE_H

#include <stddef.h>

/* In bytes. root is what comes before /proc and /sys: nothing, except in a test. */
size_t memory_allowance(const char *root);

#endif
