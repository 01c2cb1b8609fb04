/* Munging: how the JVM spells a Clojure name as a Java one, valid? as valid_QMARK_. */
#ifndef FRAMELET_VM_TEXT_MUNGE_H
#define FRAMELET_VM_TEXT_MUNGE_H

#include "vm/value.h"

/* Both take and give strings. demunge_name also turns each $ into a slash. */
Value munge_name(Value name);
Value demunge_name(Value name);

#endif
