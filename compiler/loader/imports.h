/* Imports, and stand-ins for the Java classes that a library names and framelet lacks. */
#ifndef FRAMELET_COMPILER_LOADER_IMPORTS_H
#define FRAMELET_COMPILER_LOADER_IMPORTS_H

#include "vm/value.h"

/* The stand-in for a name that class_find does not know, or NULL if the name is just an error. */
Class *class_stand_in(const char *name);

#endif
