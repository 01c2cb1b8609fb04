/* Transactions, as agents see them. */
#ifndef FRAMELET_VM_CONCURRENT_TRANSACTION_H
#define FRAMELET_VM_CONCURRENT_TRANSACTION_H

#include "vm/value.h"

/* If a transaction is running on this thread, has run(data) called when it commits, if it does,
 * and returns true. */
bool transaction_defer(void (*run)(void *data), void *data);

#endif
