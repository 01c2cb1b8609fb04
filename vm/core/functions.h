/* `apply` for the C functions that must not have their last argument spread, as it may be endless.
 */
#ifndef FRAMELET_VM_CORE_FUNCTIONS_H
#define FRAMELET_VM_CORE_FUNCTIONS_H

#include "vm/value.h"

/* Applies args[-1] to argc arguments and the items of the seq in args[argc], the last register, and
 * returns TAIL_CALL. Returns NONE, and changes nothing, if args[-1] is no such function. */
Value apply_without_spreading(Value *args, int argc);
/* Leaves in args[0] one seq of argc arguments and the items of args[argc]. */
void join_arguments(Value *args, int argc);

#endif
