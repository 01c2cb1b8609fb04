/* Seqs that may never end: those of repeat, cycle and iterate. */
#ifndef FRAMELET_VM_SEQS_ENDLESS_H
#define FRAMELET_VM_SEQS_ENDLESS_H

#include "vm/object/class.h"

bool is_endless(Value coll);
Value repeat_forever(Value item);
Value iterate_new(Value fn, Value start);
/* Visits the items of an Iterate as reduce does: it calls the function afresh and keeps no cell. */
bool iterate_each(Value iterate, Visit visit, void *data);

#endif
