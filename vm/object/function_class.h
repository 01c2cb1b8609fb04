/* The class that a program sees for a value. */
#ifndef FRAMELET_VM_OBJECT_FUNCTION_CLASS_H
#define FRAMELET_VM_OBJECT_FUNCTION_CLASS_H

#include "vm/text/text.h"

/* Appends name@hash, as Object.toString gives it. */
void object_to_string(Value self, Text *out);
/* The class that `class` gives: class_of, except that each fn form has one of its own below that.
 */
Class *visible_class_of(Value v);
bool is_function_class(Value cls);

#endif
