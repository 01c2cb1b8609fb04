/* A journal of the changes that a thread makes to vars' roots and multimethods' tables, so that a
 * patch which fails can be undone.
 *
 * It leaves out what the built-in library does as it loads: that would not be done again. */
#ifndef FRAMELET_VM_OBSERVE_JOURNAL_H
#define FRAMELET_VM_OBSERVE_JOURNAL_H

#include "vm/value.h"

/* Whether a change made here and now is to be noted. */
bool journal_is_kept(void);
void journal_note(Value target, Value before, Value after);

#endif
