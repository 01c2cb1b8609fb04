/* The table that interns keywords and strings. It holds them weakly, and any thread may use it. */
#ifndef FRAMELET_VM_TEXT_INTERN_TABLE_H
#define FRAMELET_VM_TEXT_INTERN_TABLE_H

#include "vm/value.h"

/* The interned keyword or string that equals wanted, or nil. wanted may be on the C stack. */
Value intern_table_find(Value wanted);
/* The interned value that equals fresh, an object on the heap. If none does, fresh becomes it. */
Value intern_table_add(Value fresh);

/* String.intern */
Value string_intern(Value string);

#endif
