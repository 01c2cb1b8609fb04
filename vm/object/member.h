/* Members: finding and calling the methods, fields and constructors of a class by name.
 *
 * A member is any callable value: a builtin for a host class, a closure for a type that a program
 * defines. An instance method takes its receiver first. */
#ifndef FRAMELET_VM_OBJECT_MEMBER_H
#define FRAMELET_VM_OBJECT_MEMBER_H

#include "vm/object/builtin.h"

typedef enum MemberKind {
    MEMBER_METHOD,    /* (.name x ...); with no arguments it may be a field */
    MEMBER_FIELD,     /* (.-name x) */
    MEMBER_SET_FIELD, /* (set! (.-name x) v): called with x and v */
    MEMBER_STATIC,    /* Class/name, a method */
    MEMBER_STATIC_FIELD,
    MEMBER_CONSTRUCTOR, /* its name is "new" */
} MemberKind;

/* Gives cls a member, in place of any of that kind and name. */
void member_define(Class *cls, MemberKind kind, const char *name, Value fn);
/* The member that cls itself declares, or NONE. */
Value member_declared(Class *cls, MemberKind kind, const char *name);
/* The nearest such member among cls's ancestors that takes argc arguments (any, if negative), or
 * NONE. argc counts the receiver. It never gives one of Java's (foreign.h). */
Value member_find(Class *cls, MemberKind kind, const char *name, int argc);
/* Loads the members that lib/ adds to cls and its ancestors. A call site does so before it fails.
 */
void members_complete(Class *cls);
void member_each_declared(Class *cls,
                          void (*visit)(MemberKind kind, const char *name, Value fn, void *data),
                          void *data);

/* Whose member a site calls. */
typedef enum Reach {
    REACH_ANY,      /* framelet's, or else Java's */
    REACH_JAVA,     /* Java's, even where the built-in class has one */
    REACH_JAVA_RAW, /* the same, and an object that it gives is never copied (foreign.h) */
} Reach;

/* A call site: a callable value that finds the member on first use and remembers it. owner is NULL
 * for an instance member that is looked up on its receiver. */
typedef struct MemberSite {
    Object header;
    MemberKind kind;
    Class *owner;
    const char *name;
    const struct MemberCache *cache;
    /* What the JVM would know of the receiver. These only decide how a bad call fails. */
    const char *hinted_class;
    bool is_reflective;
    /* For choosing an overload (overloads.h): the arguments after any receiver. It may be NULL. */
    const char *const *static_types;
    const char *result_type; /* the compiler's note of its declared result; "" if there is none */
    Reach reach;
} MemberSite;

Value member_site_new(MemberKind kind, Class *owner, const char *name);

/* For a class that a JVM would have found. */
_Noreturn void throw_absent_class(const char *name);
/* The function that the site has learnt to call on argc arguments of which the first is of class
 * cls, and will call for ever; else NONE. It runs no code and allocates nothing. */
Value member_site_learnt(const MemberSite *site, const Class *cls, int argc);
/* The class whose member it found last, or NULL. */
const Class *member_site_last_class(const MemberSite *site);
bool member_site_takes_receiver(const MemberSite *site);

/* For a value that is no number where one is needed. If it is an argument of a method that the JVM
 * would call by reflection, this throws as that does; else it returns. */
void reject_reflective_argument(Value v);

/* (.name args[0] args[1] ...), from C. */
Value method_call(const char *name, const Value *args, int argc);
#define CALL_METHOD(name, ...) method_call(name, VALUES_AND_COUNT(__VA_ARGS__))
/* Calls a value that stands for a Java functional interface: a function, or an object that has the
 * named method. */
Value call_as_interface(Value fn, const char *method, const Value *args, int argc);
#define CALL_AS_INTERFACE(fn, method, ...) \
    call_as_interface(fn, method, VALUES_AND_COUNT(__VA_ARGS__))

/* (new cls args...), from C. An exception class with no constructor of its own uses the nearest
 * one above it. */
Value construct(Class *cls, const Value *args, int argc);
/* In the body of a CONSTRUCTOR: the class that `new` named. */
Class *constructed_class(const Value *args);

#endif
