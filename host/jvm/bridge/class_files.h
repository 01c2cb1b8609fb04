/* Reading class files, so that a program can name a Java class without starting a JVM. */
#ifndef FRAMELET_HOST_JVM_BRIDGE_CLASS_FILES_H
#define FRAMELET_HOST_JVM_BRIDGE_CLASS_FILES_H

#include "vm/memory/heap.h"

/* The access flags of classes and members, which are also java.lang.reflect.Modifier's. */
enum {
    ACC_PUBLIC = 0x1,
    ACC_STATIC = 0x8,
    ACC_FINAL = 0x10,
    ACC_INTERFACE = 0x200,
    ACC_ABSTRACT = 0x400,
    ACC_SYNTHETIC = 0x1000,
};

typedef struct ClassFileMember {
    const char *name, *descriptor;
    int flags;
    bool is_field;
    Value exceptions; /* a vector of the names that a method declares, or nil */
} ClassFileMember;

typedef struct ClassFile {
    int flags;
    LIST_OF(const char *) supers; /* the superclass first, which for an interface is Object */
    LIST_OF(ClassFileMember) members;
    bool looks_at_callers; /* some method asks who has called it */
} ClassFile;

/* The class of this name in the JDK or on the classpath; NULL if there is none, or no JDK. Throws
 * ClassFormatError if its file is damaged. */
const ClassFile *class_file_named(const char *name);

/* modules.c: the file of one of the JDK's classes, as a byte[]; or nil. */
Value jdk_class_bytes(const char *name);

/* Maps that only grow, and that threads share with no lock. *map starts as nil. Gives the value
 * that the key has afterwards: that of the thread which came first. */
void *shared_map_add(Value *map, Value key, void *value);
void *shared_map_get(const Value *map, Value key);

#endif
