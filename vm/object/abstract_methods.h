/* The abstract methods of built-in interfaces. */
#ifndef FRAMELET_VM_OBJECT_ABSTRACT_METHODS_H
#define FRAMELET_VM_OBJECT_ABSTRACT_METHODS_H

#include "vm/object/class.h"

bool inherits_abstract_method(Class *cls, const char *name);

#endif
