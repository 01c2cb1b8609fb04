/* Mirrors: what framelet knows of a Java class. */
#ifndef FRAMELET_HOST_JVM_BRIDGE_MIRRORS_H
#define FRAMELET_HOST_JVM_BRIDGE_MIRRORS_H

#include "host/jvm/bridge/bridge.h"

/* Java's primitive types: the letter of a descriptor, JNI's word, the part of a jvalue, the box. */
#define EACH_JAVA_PRIMITIVE(X)  \
    X('Z', Boolean, z, Boolean) \
    X('B', Byte, b, Byte)       \
    X('C', Char, c, Character)  \
    X('S', Short, s, Short)     \
    X('I', Int, i, Integer)     \
    X('J', Long, j, Long)       \
    X('F', Float, f, Float)     \
    X('D', Double, d, Double)

/* The letters again, for joining to other strings. */
#define DESCRIPTOR_Boolean "Z"
#define DESCRIPTOR_Byte "B"
#define DESCRIPTOR_Char "C"
#define DESCRIPTOR_Short "S"
#define DESCRIPTOR_Int "I"
#define DESCRIPTOR_Long "J"
#define DESCRIPTOR_Float "F"
#define DESCRIPTOR_Double "D"

#define REFERENCE 'L'
#define VOID 'V'

typedef struct Mirror {
    Class *shown;   /* as programs see it: a twin, or else the same as `wrapped` */
    Class *wrapped; /* the foreign class of its instances; NULL for an array or a primitive */
    Class *moved;   /* the same, for built-in objects that have moved to Java (links.h) */
    jclass java;    /* NULL until the JVM has loaded it */
    char letter;    /* that of a primitive, VOID or REFERENCE */
    /* How an instance comes from Java: NONE until that is known, then a function that copies a
     * wrapper, or nil. */
    Value copier;
    struct MemberSet *member_sets;
    struct Target **fields; /* all that an instance has, once it has been looked into; then NULL */
} Mirror;

/* The provider of classes. It reads class files, and starts no JVM. */
Class *mirror_class_named(const char *name);

/* Whether it is a type that a program has defined, of which Java knows nothing. */
bool is_of_program(const Class *cls);

/* The rest need the JVM. */

Mirror *mirror_from_java(jclass java);
/* For Bridge.identify's number of the object's class. */
Mirror *mirror_numbered(int number, jobject instance);
/* Java's class for a foreign class, a twin, an array or a primitive; else NULL. */
Mirror *mirror_of(Class *cls);
/* Loads the class if need be. */
jclass mirror_java(Mirror *mirror);
Class *mirror_moved_class(Mirror *mirror);
/* Has programs see `shown` for this class of peers. */
void mirror_add_peer_class(jclass java, Class *shown);

/* class_extends, with the supertypes that Java's class of a twin has besides. */
bool extends_in_java(Class *cls, const Class *ancestor);

#endif
