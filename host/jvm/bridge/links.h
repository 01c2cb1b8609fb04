/* Links: each says that one of framelet's values and one Java object are the same thing, and keeps
 * alive whichever of the two the other side still needs. So identity survives any crossing.
 *
 * Neither collector sees the other's heap, and so a cycle through both is never freed. */
#ifndef FRAMELET_HOST_JVM_BRIDGE_LINKS_H
#define FRAMELET_HOST_JVM_BRIDGE_LINKS_H

#include "host/jvm/bridge/mirrors.h"
#include "vm/object/defined.h"

typedef enum LinkKind {
    LINK_FREE,
    /* The value stands for the Java object, and holds it for as long as it lives itself. */
    LINK_WRAPPER,
    /* The Java object stands for the value, and holds it likewise. */
    LINK_PEER,
    /* A proxy has state on both sides. It is held as a wrapper is while framelet can reach it, and
     * as a peer is while only Java can. */
    LINK_PROXY,
    LINK_PROXY_LEFT_TO_JAVA,
} LinkKind;

/* Links lie outside the heap, and their memory is never given back. So a stale address, as in a
 * clone of a peer, can be checked. */
typedef struct Link {
    jobject ref;                  /* global; weak where Java holds the value */
    void *value;                  /* a weak link where framelet holds the object */
    Value *root;                  /* the value while Java holds it; NULL for a wrapper */
    struct PeerClass *peer_class; /* NULL unless the object is of such a class */
    LinkKind kind;
    int32_t hash; /* the object's identity hash, if is_found_by_object */
    bool is_found_by_object, is_found_by_value;
    /* Of a proxy: a weak link that the first collection which misses it clears, whether its
     * finalizer has run since, and whether Java has handed it back in between. */
    void *pulse;
    bool is_isolated, is_revived;
    struct Link *next_by_object, *next_by_value;
} Link;

/* A wrapper or a proxy has its link after its header, or after its Exception. The next word is
 * for the arrays that its object keeps. */
static inline size_t link_offset(Class *cls)
{
    return class_has_trait(cls, TRAIT_THROWABLE) ? sizeof(Exception) : sizeof(Object);
}

static inline Link **link_slot(Value v)
{
    return (Link **)(v + link_offset(AS(Object, v)->cls));
}

static inline size_t wrapper_size(Class *cls)
{
    return link_offset(cls) + 2 * sizeof(void *);
}

static inline bool has_moved(Value v)
{
    return type_of_instance(v)->mirror->moved == AS(Object, v)->cls;
}

const Link *link_of_moved(Value v);

/* The object of a foreign value. The reference lasts as long as the value. */
static inline jobject object_of(Value v)
{
    return (has_moved(v) ? link_of_moved(v) : *link_slot(v))->ref;
}

/* The value that is linked to an object which is no peer, or NONE. */
Value link_find_value(jobject object, int32_t hash);
/* Links a new wrapper, and gives it; or gives the one that another thread has linked meanwhile. */
Value link_wrapper(Value wrapper, jobject object, int32_t hash);
/* Makes a built-in object a wrapper of `object` from now on. Its own state stays, unused. */
void link_move(Value v, jobject object);

/* A local reference to the object of this class that stands for v, or NULL. */
jobject link_find_peer(Value v, const struct PeerClass *peer_class);
/* peer_class is NULL for an object of an ordinary class, such as an exception. */
Link *link_peer(Value v, jobject object, struct PeerClass *peer_class);
Link *link_proxy(Value proxy, jobject object, struct PeerClass *peer_class);
/* The value of a peer or a proxy, from the address that the object holds. */
Value link_value(Link *link, jobject object);

#endif
