/* Foreign objects: those that live in a JVM. This is all that the VM knows of host/jvm/.
 *
 * A foreign class is a DefinedType with CLASS_FOREIGN. Its supertypes are framelet's own classes
 * wherever those exist, but its instances do not have their layouts: all that can be done with one
 * is to call its methods. The exception is a Throwable, which starts with an Exception. So the
 * members of a class that is not foreign never apply to a foreign object, and `expect` refuses it
 * where C code would read a layout.
 *
 * A *twin* is a class that both sides have. Java's own instance of one gets a foreign subclass,
 * which programs see as the twin. */
#ifndef FRAMELET_VM_OBJECT_FOREIGN_H
#define FRAMELET_VM_OBJECT_FOREIGN_H

#include "vm/object/member.h"

typedef struct ForeignRuntime {
    /* These five start no JVM. The first says whether Java's class of cls has such a member. */
    bool (*declares)(Class *cls, MemberKind kind, const char *name);
    /* The name of the type that a member gives for so many parameters; NULL if the class has no
     * file or no such member, or if its overloads disagree. */
    const char *(*result_type)(const char *class_name, const MemberSite *site, int count);
    /* What the file of a class declares, as framelet.rt/class-file gives it; or nil. */
    Value (*describe_class)(const char *class_name);
    /* Calls Java's static method of this name on one argument: now, or when a JVM starts. */
    void (*call_when_running)(Class *cls, const char *name, Value argument);
    /* Has the static initialisers of a foreign class run: now, or when a JVM starts. */
    void (*initialize)(Class *cls);

    /* Java's member for a call at this site, or NONE. */
    Value (*find_member)(const MemberSite *site, Class *cls, int argc);
    /* What a site is to call in place of `own`, a member of cls: itself, or a function that hands
     * some calls to Java's member. args are those of the site's first call. */
    Value (*share_member)(const MemberSite *site, Class *cls, Value own, const Value *args,
                          int argc);

    /* The foreign class that a proxy of cls would extend, or NULL. */
    Class *(*class_to_extend)(Class *cls);
    /* The proxy has its mappings in the last word of its memory, as any other. */
    Value (*construct_proxy)(Class *proxy_class, Value *args, int argc);
    void (*note_mappings)(Value proxy, Value mappings);
    /* args[0] is the proxy. */
    Value (*call_super)(const char *name, Value *args, int argc);

    /* A map of an object's fields by keyword. It runs none of the object's code. */
    Value (*fields_of)(Value object);
    /* A vector of the StackTraceElements of the Java calls that an exception has left. */
    Value (*frames_left_by)(Value exception);
    /* The runs of Java's own calls on this thread, as a vector of arrays of StackTraceElements, the
     * outermost first. The nth led to the nth CATCH_BOUNDARY from the bottom of the stack. */
    Value (*frames_between)(void);

    /* A direct ByteBuffer on the very bytes of a byte[], which it keeps alive. */
    Value (*share_bytes)(Value array);

    void (*monitor_enter)(Value object);
    void (*monitor_exit)(Value object);
    /* thread is a foreign java.lang.Thread. The first runs no code, and does not throw. */
    bool (*is_interrupted)(Value thread, bool clears);
    void (*interrupt)(Value thread);

    bool (*is_running)(void);
    /* These do nothing unless a JVM is running. The first waits for Java's threads that are no
     * daemons, and says whether there were any. The second runs Java's shutdown hooks. */
    bool (*await_threads)(void);
    void (*shut_down)(void);
} ForeignRuntime;

/* NULL if there is to be no JVM, and then there are no foreign classes. */
extern const ForeignRuntime *foreign_runtime;

static inline bool is_foreign_class(const Class *cls)
{
    return (cls->flags & CLASS_FOREIGN) != 0;
}

static inline bool is_foreign(Value v)
{
    return is_object(v) && is_foreign_class(AS(Object, v)->cls);
}

/* Whether a JVM is running, or could be started. */
bool jdk_is_at_hand(void);
/* Whether it is a foreign class, or a twin of one of the JDK's. */
bool is_known_to_java(Class *cls);
/* For a member of C that cannot serve its arguments: what Java's gives for them. cls is NULL for an
 * instance's method. Throws if there is no JDK. */
Value call_in_jdk(Class *cls, const char *name, const Value *args, int argc);

#endif
