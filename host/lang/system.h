/* What java.lang.System knows about the process. */
#ifndef FRAMELET_HOST_LANG_SYSTEM_H
#define FRAMELET_HOST_LANG_SYSTEM_H

#include "vm/value.h"

/* A string, or nil. */
Value system_property(const char *name);
/* What System/getProperties gives. */
Value system_properties(void);
/* A map of those that a JVM is to start with, in place of its own: chiefly what has been set. */
Value system_properties_for_java(void);
/* Gives the property java.class.path. The layer above fills it in. */
extern Value (*describe_classpath)(void);
Value working_directory(void);
/* The environment, as a map of strings. */
Value environment_map(void);
int64_t current_time_millis(void);

#endif
