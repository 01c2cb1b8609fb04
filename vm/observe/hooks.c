/* The lists of observers, and the providers of services. */
#include "vm/observe/hooks.h"

#include <assert.h>

Hooks hooks;
Services services;

void hook_add(AnyFunction *slots, int slot_count, AnyFunction function)
{
    for (int i = 0; i < slot_count; i++) {
        AnyFunction found = NULL;
        if (__atomic_compare_exchange_n(&slots[i], &found, function, false, __ATOMIC_SEQ_CST,
                                        __ATOMIC_SEQ_CST) ||
            found == function)
            return;
    }
    assert(!"a hook has more observers, or a service more providers, than it has room for");
}
