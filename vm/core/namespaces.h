/* Namespaces as programs find them. */
#ifndef FRAMELET_VM_CORE_NAMESPACES_H
#define FRAMELET_VM_CORE_NAMESPACES_H

#include "vm/object/namespace.h"

/* Like namespace_find, but first loads the namespace if it is one that a JVM loads as it starts. */
Namespace *namespace_find_standard(Value name);
/* A namespace, given itself or its name. Throws if there is none. */
Namespace *the_namespace(Value v);

#endif
