/* Peers: the Java objects that stand for framelet's values, and forward their methods to them.
 * java/framelet/jvm/PeerClass.java makes their classes. */
#ifndef FRAMELET_HOST_JVM_BRIDGE_PEERS_H
#define FRAMELET_HOST_JVM_BRIDGE_PEERS_H

#include "host/jvm/bridge/members.h"

typedef enum PeerKind {
    PEER_OF_PROGRAM, /* a reify, a deftype, a record, or a proxy of a built-in class */
    PEER_OF_BUILT_IN,
    PEER_ADAPTER, /* a function as an instance of a functional interface */
    PEER_PROXY,   /* the Java half of a proxy of a Java class */
} PeerKind;

/* A method that a peer class forwards. */
typedef struct Forwarded {
    Target *method;
    Target *inherited; /* what serves if the value has no such method, or NULL */
    Value name;
    Value own; /* the member of the value's class: nil until it is looked for, then perhaps NONE */
} Forwarded;

typedef struct PeerClass {
    PeerKind kind;
    jclass java;
    jfieldID link_field, mapped_field;
    jobjectArray methods, inherited_methods;
    int count;
    Forwarded **forwarded; /* each is described at its first call */
    Value names;           /* of a proxy: a vector with the name of each method */
} PeerClass;

PeerClass *peer_class_of(Class *cls);
/* These three give a new local reference. This one has been linked, but not constructed. */
jobject peer_allocate(Value v, PeerClass *peer_class);
/* super_arguments is a vector of those for the constructor of an abstract superclass, or nil. */
jobject peer_of(Value v, Value super_arguments);
jobject adapter_of(Value fn, Mirror *interface);

/* These are as in ForeignRuntime. */
Class *proxy_class_to_extend(Class *cls);
Value proxy_construct(Class *proxy_class, Value *args, int argc);
void proxy_note_mappings(Value proxy, Value mappings);
Value proxy_call_super(const char *name, Value *args, int argc);

/* callbacks.c: Bridge.call */
jobject JNICALL call_back(JNIEnv *env, jclass bridge, jobject peer, jlong link, jint method,
                          jlongArray primitives, jobjectArray objects);

#endif
