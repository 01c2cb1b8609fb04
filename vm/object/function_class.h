/* The class that a program sees for a value. */
#ifndef FRAMELET_VM_OBJECT_FUNCTION_CLASS_H
#define FRAMELET_VM_OBJECT_FUNCTION_CLASS_H

#include "vm/text/text.h"

struct Function;

/* Appends name@hash, as Object.toString gives it. */
void object_to_string(Value self, Text *out);
/* The class that `class` gives: class_of, except that each fn form has one of its own below that.
 */
Class *visible_class_of(Value v);
bool is_function_class(Value cls);
/* The class of the closures of a fn form. */
Class *closure_class(const struct Function *function);
/* The class of a var's function, such as clojure.core$inc, or an interface such as
 * clojure.lang.IFn$LL; else NULL. The class of a fn form has one of those interfaces for each arity
 * that is hinted with long or double. */
Class *function_class_named(const char *name);

#endif
