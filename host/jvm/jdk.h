/* The JDK that supplies the classes which framelet lacks: where it is, and how it is to be run.
 * bridge/bridge.h says how the two work together. */
#ifndef FRAMELET_HOST_JVM_JDK_H
#define FRAMELET_HOST_JVM_JDK_H

#include "vm/value.h"

/* What the bridge needs of the layer above. */
typedef struct JavaClasspath {
    /* The contents of the first file at a relative path, a string, as a byte[]; or nil. */
    Value (*read)(Value resource);
    /* The entries as a string, with colons between. */
    Value (*text)(void);
} JavaClasspath;

extern JavaClasspath java_classpath;

/* Makes a JDK the last provider of classes. Nothing is looked for until a class is missed. */
void jdk_offer(JavaClasspath classpath);
/* Withdraws that offer. It needs no runtime, and must come before the program runs. */
void jdk_refuse(void);
/* An option for the JVM. One that defines a property also defines it here, JVM or not. */
void jdk_add_option(const char *option);
/* A vector of strings. */
Value jdk_options(void);

/* The folder of the JDK, or NULL if there is none of version 17 or later, or it was refused. */
const char *jdk_home(void);

/* In bridge/, or else no_bridge.c. */
void bridge_install(void);
/* Tells a JVM that is running of a folder or jar that has joined the classpath. */
void bridge_extend_classpath(Value path);

#endif
