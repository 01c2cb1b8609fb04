/* Namespaces: what each unqualified symbol and alias means.
 *
 * A namespace does not copy the names of clojure.core or java.lang. It falls back on them, which
 * is what lets a program start without materialising the library. */
#ifndef FRAMELET_VM_OBJECT_NAMESPACE_H
#define FRAMELET_VM_OBJECT_NAMESPACE_H

#include "vm/object/var.h"

struct Namespace {
    Object header;
    Value meta;
    Value name;     /* a symbol */
    Value mappings; /* a map from symbol to var or class; nil marks a name as unmapped */
    Value aliases;  /* a map from symbol to namespace */
    bool refers_core;
    bool has_builtins;
    Value core_exclusions;             /* a set of symbols, or nil */
    const void *image_entry;           /* where its pending vars are */
    const struct KeptListing *listing; /* what namespace_mappings last gave */
};

static inline bool is_namespace(Value v)
{
    return has_class(v, CLS(Namespace));
}

Namespace *namespace_find(Value name);
Namespace *namespace_ensure(Value name);
void namespace_remove(Value name);
/* Every namespace, as a vector. */
Value namespace_list(void);
Namespace *namespace_core(void);
/* The value of *ns*. */
Namespace *namespace_current(void);
/* Where the source of a namespace is: "my_app/main" for the symbol my-app.main. */
Value namespace_path(Value name);

/* The var or class that an unqualified symbol means in ns, or nil. */
Value namespace_lookup(Namespace *ns, Value symbol);
/* The var of that name that belongs to ns itself, or NULL. */
Var *namespace_own_var(Namespace *ns, Value symbol);
/* The same, made if need be. It warns or throws, as the JVM does, where it replaces a referral. */
Var *namespace_intern(Namespace *ns, Value symbol);
/* Maps a symbol to another namespace's var, or to a class. */
void namespace_refer(Namespace *ns, Value symbol, Value target);
/* Refers every public var of clojure.core but the set of symbols excluded, in constant time. */
void namespace_refer_core(Namespace *ns, Value excluded);
void namespace_unmap(Namespace *ns, Value symbol);
/* The mappings that it has made itself, which include all of its vars. */
Value namespace_own_mappings(Namespace *ns);
/* All its mappings, as ns-map gives them. This materialises them. */
Value namespace_mappings(Namespace *ns);

void namespace_add_alias(Namespace *ns, Value alias, Namespace *target);
void namespace_remove_alias(Namespace *ns, Value alias);
/* The namespace that the symbol name means in ns, as an alias or else as a full name; or NULL. */
Namespace *namespace_for(Namespace *ns, Value name);

/* How vm/ reaches the compiled library, which compiler/ holds. */
typedef struct Library {
    /* Sets up a new namespace's image_entry, where it has one. */
    void (*attach)(Namespace *ns);
    /* Fills in var's flags and image_entry, if its namespace has such a name. var may be NULL. */
    bool (*find_var)(const Namespace *ns, const char *name, Var *var);
    void (*each_name)(const Namespace *ns, void (*visit)(const char *name, void *data), void *data);
    /* Returns false if this thread is already working that root out. */
    bool (*load_root)(const Var *var, Value *root);
    Value (*load_meta)(const Var *var);
    /* Loads ns, if it is part of lib/ and is not loaded or loading. */
    void (*load_namespace)(const Namespace *ns);
    /* Reads one form from text. */
    Value (*read)(Value string);
    /* Loads the part of lib/ that defines a host class, if one does. */
    void (*load_class)(const char *name);
} Library;

extern Library library;

#endif
