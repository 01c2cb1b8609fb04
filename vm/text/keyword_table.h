/* The table that interns keywords. It holds them weakly, and any thread may use it. */
#ifndef FRAMELET_VM_TEXT_KEYWORD_TABLE_H
#define FRAMELET_VM_TEXT_KEYWORD_TABLE_H

#include "vm/symbol.h"

/* The interned keyword with the same ns, name and hash as wanted, or NULL. */
Keyword *keyword_table_find(const Keyword *wanted);
/* Interns fresh and gives it, unless another thread has just interned an equal one. */
Keyword *keyword_table_add(Keyword *fresh);

#endif
