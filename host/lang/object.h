/* What the members of Object and Class share with the rest of this folder. */
#ifndef FRAMELET_HOST_LANG_OBJECT_H
#define FRAMELET_HOST_LANG_OBJECT_H

#include "vm/object/function_class.h"

/* An array of this component class with the items of a vector, as reflection returns them. */
Value array_of_items(Class *component, Value vector);

#endif
