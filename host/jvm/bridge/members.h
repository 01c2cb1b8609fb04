/* Java's members: finding them, and calling them. */
#ifndef FRAMELET_HOST_JVM_BRIDGE_MEMBERS_H
#define FRAMELET_HOST_JVM_BRIDGE_MEMBERS_H

#include "host/jvm/bridge/crossing.h"

typedef enum Use {
    CALL_VIRTUAL,
    CALL_EXACT, /* as `super` does, or a constructor on an object that exists */
    CALL_STATIC,
    CONSTRUCT,
    GET_FIELD,
    SET_FIELD,
    GET_STATIC,
    SET_STATIC,
} Use;

/* One method, constructor or use of a field. */
typedef struct Target {
    Use use;
    void *id;
    const char *name;
    Slot owner, result;
    int count;
    Slot *parameters;
    bool has_references; /* among its parameters and its result */
    bool looks_at_caller;
    PairHistory history;
} Target;

/* calls.c */

/* member is a java.lang.reflect.Member. */
Target *target_of_member(jobject member, Use use);
/* Leaves any exception pending. */
jvalue target_perform(const Target *target, jobject receiver, const jvalue *arguments);
/* args start with the receiver, if it takes one. With is_raw, the result is never a copy. */
Value target_call(Target *target, Value *args, bool is_raw);
jobject JNICALL call_from_java(JNIEnv *env, jclass bridge, jlong call);

/* Those of an instance, whatever their access, and then NULL. */
Target **mirror_fields(Mirror *mirror);

/* kept_arrays.c. A holder may be any value. */

static inline const struct KeptArray **kept_arrays_place(Value holder)
{
    return is_foreign(holder) && !has_moved(holder)
               ? (const struct KeptArray **)link_slot(holder) + 1
               : NULL;
}

static inline const struct KeptArray *kept_arrays_of(Value holder)
{
    const struct KeptArray **place = kept_arrays_place(holder);
    return place == NULL ? NULL : __atomic_load_n(place, __ATOMIC_ACQUIRE);
}

/* For `own` and its copy in Java, which are in step. Gives the array that stands for that copy. */
Value kept_array_note(Value holder, Value own, jobject java);
void kept_arrays_step(Value holder, Direction direction);

/* members.c */

/* A function of a foreign object and any arguments, which calls its method. */
Value java_method_named(const char *name);
/* The method or constructor of a proxy's superclass for these arguments, or NULL. */
Target *inherited_target(Mirror *superclass, MemberKind kind, const char *name, const Value *args,
                         int count);

/* These are as in ForeignRuntime. */
Value java_member_find(const MemberSite *site, Class *cls, int argc);

/* declarations.c: what class files say of members, with no JVM */

static inline bool member_has_receiver(MemberKind kind)
{
    return kind == MEMBER_METHOD || kind == MEMBER_FIELD || kind == MEMBER_SET_FIELD;
}

/* It may be inherited. A member that has any of the refused flags does not count. */
bool class_file_declares(const char *class_name, MemberKind kind, const char *name, int refused);
bool java_declares(Class *cls, MemberKind kind, const char *name);
Value java_class_describe(const char *class_name);
const char *java_result_type(const char *class_name, const MemberSite *site, int count);

/* sharing.c */
Value java_member_share(const MemberSite *site, Class *cls, Value own, const Value *args, int argc);

#endif
