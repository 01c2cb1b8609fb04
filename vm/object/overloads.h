/* Choosing among the overloads of a Java member, be it built in or a JDK's.
 *
 * The JVM's compiler chooses by the static types of the arguments, and where those settle nothing
 * leaves the choice to their classes at run time. Both steps are made here, by the same rule. */
#ifndef FRAMELET_VM_OBJECT_OVERLOADS_H
#define FRAMELET_VM_OBJECT_OVERLOADS_H

#include "vm/object/class.h"

#define NO_OVERLOAD (-1)
/* The static type of what is a primitive if its value is a box, as a Java method's result may be.
 */
#define PERHAPS_PRIMITIVE "primitive"

typedef struct Parameter {
    Class *type;
    bool is_functional; /* an interface of one method, for which any function may stand */
} Parameter;

typedef struct Overloads {
    int count, parameter_count;
    const Parameter *const *signatures;
    /* Whether an instance of cls is one of the other. */
    bool (*extends)(Class *cls, const Class *ancestor);
} Overloads;

/* The index of the overload that best suits arguments of these types, or NO_OVERLOAD. A type may be
 * a primitive's class, or CLS(Nil). */
int overload_for_types(const Overloads *overloads, Class *const *types);
/* The class for the name of a static type, or NULL. */
Class *static_type_named(const char *name);
/* The same as the first, for a call. static_types is NULL, or has for each argument the name of its
 * static type, or NULL where that is not known. */
int overload_for_call(const Overloads *overloads, const char *const *static_types,
                      const Value *args);

#endif
