/* How values cross between framelet and Java.
 *
 * An immutable value that both sides have is copied. Any other Java object comes as a wrapper, and
 * any other value goes as a peer, unless it is a mutable twin. Of those, an array, a date or a
 * buffer is lent: it is copied, and what the call changes is copied back. The two may stay a pair
 * after that (pairs.h). The rest move to Java for good. lib/framelet/host/jvm/twins.clj says which
 * twin does what. */
#ifndef FRAMELET_HOST_JVM_BRIDGE_CROSSING_H
#define FRAMELET_HOST_JVM_BRIDGE_CROSSING_H

#include "host/jvm/bridge/links.h"
#include "host/jvm/bridge/pairs.h"
#include "vm/memory/heap.h"
#include "vm/text/text.h"

/* Only so many loans are searched for an array that crosses twice. */
#define MOST_LOANS_SEARCHED 256
#define SPARE_REFERENCES 16

typedef struct Loan {
    Value own;
    jobject java; /* a local reference */
    Pair *pair;   /* if there is one, it does the copying, and the rest is unused */
    /* To tell what has changed in an array of objects: a copy as it was lent, on the side that has
     * borrowed it. */
    jobject java_before;
    Value own_before;
    Value take_back; /* for a twin, a function of own and a wrapper of java */
} Loan;

/* What has been lent, all in one direction, for one call. Where this is NULL, copies are final. */
typedef struct Loans {
    Loan *items;
    int count, capacity;
    PairHistory *history; /* that of the member that is called */
} Loans;

/* A parameter or a result. */
typedef struct Slot {
    Mirror *type;
    bool is_functional;
    Class *suitable; /* the class of a value that has been found to fit, or NULL */
} Slot;

/* to_java.c. Each reference that these give is a new local one. */
jstring string_to_java(Value string);
jobject to_java(Value v, Loans *loans);
/* Throws unless v fits the slot. */
jvalue to_java_slot(Value v, Slot *slot, Loans *loans);
jclass class_to_java(Class *cls);
/* For an array of primitives. */
void array_store_in_java(jarray java, Value array);
/* Whether v crosses as an instance of Java's own class, and not as a peer. */
bool crosses_as_java_object(Value v);
/* The :keeper of a twin's row, or nil. */
Value keeper_of(Class *cls);
/* Copies what framelet has changed in what Java lent it. */
void loans_give_back(const Loans *loans);

/* from_java.c */
typedef struct Identity {
    Link *link; /* if it is a peer; the rest is for any other object */
    Mirror *mirror;
    int32_t hash;
} Identity;

Identity identify(jobject object);
Value string_from_java(jstring string);
Value primitive_from_java(char letter, jvalue value);
/* An object among the loans gives the value that was lent. Else, with borrows, an array is added.
 */
Value from_java(jobject object, Loans *loans, bool borrows);
/* Never a copy. */
Value wrapper_of(jobject object);
/* A wrapper that only keeps an object alive. */
Value opaque_wrapper_of(jobject object);
/* Calls fn on any `first`, and then a wrapper that is of use only during the call. That saves a
 * link for each object that is only to be copied. */
Value call_on_brief_wrapper(Value fn, Value first, jobject object, const Mirror *mirror);
/* Copies what Java has changed in what framelet lent it. */
void loans_take_back(Loans *loans);

#endif
