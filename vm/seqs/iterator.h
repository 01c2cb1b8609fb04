/* Between seqs and java.util.Iterator, in both directions. */
#ifndef FRAMELET_VM_SEQS_ITERATOR_H
#define FRAMELET_VM_SEQS_ITERATOR_H

#include "vm/value.h"

/* A lazy chunked seq of what is left in any Iterator. It asks at once whether there is anything,
 * and is nil if not. */
Value seq_over_iterator(Value iterator);
/* (sequence xform colls...). It takes the colls out of their registers. */
Value seq_transformed(Value xform, Value *colls, int count);

#endif
