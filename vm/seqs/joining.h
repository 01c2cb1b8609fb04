/* Reading several collections as one: side by side, or one after another. */
#ifndef FRAMELET_VM_SEQS_JOINING_H
#define FRAMELET_VM_SEQS_JOINING_H

#include "vm/value.h"

/* Puts the first item of each of a vector of seqables in items, and gives a vector of their rests.
 * Gives nil if one of them is empty. */
Value take_one_of_each(Value colls, Value *items);
/* (map args...), with at least one coll. */
Value map_lazily(const Value *args, int argc);
/* (apply concat colls), where colls may be endless. */
Value concat_lazily(Value colls);

#endif
