/* The layout of a StringBuilder or StringBuffer, whose text the string functions read in place.
 *
 * Both lock for each change once there are threads, since a race on the buffer would corrupt
 * memory. No code of the program's runs under that lock. */
#ifndef FRAMELET_VM_TEXT_STRING_BUILDER_H
#define FRAMELET_VM_TEXT_STRING_BUILDER_H

#include "vm/base/spin_lock.h"
#include "vm/text/strings.h"

typedef struct StringBuilder {
    Object header;
    Text text;
    LightLock lock;
} StringBuilder;

/* Takes the lock, until spin_lock_leave(cleanup). */
static inline Text *string_builder_enter(Value builder, Cleanup *cleanup)
{
    spin_lock_enter(&AS(StringBuilder, builder)->lock, cleanup);
    return &AS(StringBuilder, builder)->text;
}

#endif
