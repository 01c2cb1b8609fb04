/* What the members of Object and Class share with the rest of this folder. */
#ifndef FRAMELET_VM_TYPES_OBJECT_H
#define FRAMELET_VM_TYPES_OBJECT_H

#include "vm/text.h"

/* Appends name@hash, as Object.toString gives it. */
void object_to_string(Value self, Text *out);
/* An array of this component class with the items of a vector, as reflection returns them. */
Value array_of_items(Class *component, Value vector);

#endif
