/* Making persistent queues. collection.h reads and updates them. */
#ifndef FRAMELET_VM_COLLECTIONS_QUEUE_H
#define FRAMELET_VM_COLLECTIONS_QUEUE_H

#include "vm/value.h"

/* A queue of the items of a plain vector. */
Value queue_of_vector(Value vector, Value meta);

#endif
