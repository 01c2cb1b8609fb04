/* Sorted maps and sets, for the code that builds on them. A comparator of nil means `compare`. */
#ifndef FRAMELET_VM_COLLECTIONS_SORTED_H
#define FRAMELET_VM_COLLECTIONS_SORTED_H

#include "vm/value.h"

Value sorted_map_empty(Value comparator);
Value sorted_set_empty(Value comparator);
/* Fills an empty one with items, or keys and values, that are in order. Compares nothing. */
Value sorted_from_ordered(Value empty, const Value *items, size_t count);
Value sorted_comparator(Value sorted);
/* `compare`, as a value. */
Value default_comparator(void);
/* The entries of a map or items of a set, in either direction, from the first whose key does not
 * come before `from`; all of them if that is NONE. */
Value sorted_seq_from(Value sorted, Value from, bool ascending);
/* The value at the first key that sorted_seq_from would give, or nil. */
Value sorted_nearest(Value sorted, Value from, bool ascending);
/* assoc, for a map that only the caller refers to. It changes the map itself where that is safe. */
Value private_sorted_put(Value map, Value key, Value value);
/* Adds each item of the seqable in *cursor, a register, as conj would. */
Value sorted_into(Value sorted, Value *cursor);

#endif
