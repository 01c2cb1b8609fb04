/* What the members of Object and Class share with the rest of this folder. */
#ifndef FRAMELET_HOST_LANG_OBJECT_H
#define FRAMELET_HOST_LANG_OBJECT_H

#include "vm/text/text.h"

/* Appends name@hash, as Object.toString gives it. */
void object_to_string(Value self, Text *out);
/* The class that `class` gives: class_of, except that each fn form has one of its own below that.
 */
Class *visible_class_of(Value v);
bool is_function_class(Value cls);
/* An array of this component class with the items of a vector, as reflection returns them. */
Value array_of_items(Class *component, Value vector);

#endif
