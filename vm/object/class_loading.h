/* Where classes come from. class_find asks a chain of providers: the rows of C, the types that the
 * program has defined, the library, and last a JDK.
 *
 * The library's host classes are written in Clojure, under lib/framelet/host/. Such a class comes
 * into being when its name is first looked up, so C code reaches it by name. */
#ifndef FRAMELET_VM_OBJECT_CLASS_LOADING_H
#define FRAMELET_VM_OBJECT_CLASS_LOADING_H

#include "vm/value.h"

/* Gives the class with this full name, or NULL. */
typedef Class *(*ClassProvider)(const char *name);

/* Puts the JDK's provider at the end of the chain. */
void class_provide_last(ClassProvider provider);

/* The namespace that may define the class of this name, or NULL. */
const char *library_class_namespace(const char *class_name);
/* Throws ClassNotFoundException. */
Class *host_class(const char *name);
Value call_host_static(Class *cls, const char *method, const Value *args, int argc);
/* Whether it is a host class that is written in Clojure. */
bool is_library_class(const Class *cls);

#endif
