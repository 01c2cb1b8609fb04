/* Vars and their dynamic bindings.
 *
 * A var of the built-in library is materialised in steps: the Var when its name is first looked
 * up, its root and its metadata each when first read. */
#ifndef FRAMELET_VM_OBJECT_VAR_H
#define FRAMELET_VM_OBJECT_VAR_H

#include "vm/concurrent/reference.h"
#include "vm/exec/thread.h"
#include "vm/observe/eras.h"
#include "vm/text/symbol.h"

typedef struct Namespace Namespace;

typedef enum VarFlag {
    VAR_DYNAMIC = 1,
    VAR_MACRO = 2, /* this and the next two mirror the metadata */
    VAR_PRIVATE = 4,
    VAR_WANTS_FRAMES = 8,  /* :lexical-frames: a form that names it is instrumented */
    VAR_HAS_PAST = 16,     /* a recording that is being looked into may have another root for it */
    VAR_THREAD_BOUND = 32, /* some thread has bound it */
    VAR_COMPUTED = 64,     /* its root is a function, called for the value at each read */
    VAR_ROOT_PENDING = 128,
    VAR_META_PENDING = 256,
    VAR_LINKED = 512,   /* it holds a function of the runtime: see var_linked */
    VAR_IS_LINK = 1024, /* it is what var_linked gives for its twin */
} VarFlag;

typedef struct Var {
    Reference reference; /* read and write its meta through var_meta and var_set_meta */
    Value fast;          /* the root when that is all there is to reading it, else NONE */
    Value root;          /* NONE when unbound */
    Namespace *ns;       /* NULL for a var of with-local-vars */
    Value name;          /* a symbol with no namespace */
    uint32_t flags;
    uint32_t version; /* counts changes of the root */
    Stamp stamp;      /* it is born when it gets its first root */
    const struct Builtin *builtin;
    const void *image_entry;
    struct Var *twin; /* from a VAR_LINKED var to its link, once that is made, and back */
} Var;

/* The place that one `binding` made for one var. */
typedef struct VarBinding {
    Object header;
    Value value;
    const Var *var; /* NULL unless `binding` made it */
    const Thread *owner;
    uint32_t reported; /* see past.h */
} VarBinding;

static inline bool is_var(Value v)
{
    return has_class(v, CLS(Var));
}

Var *var_new(Namespace *ns, Value name);
Value var_get_slow(Var *var);

/* The value that this thread sees. An unbound var gives a clojure.lang.Var$Unbound. */
static inline Value var_get(Var *var)
{
    Value v = __atomic_load_n(&var->fast, __ATOMIC_ACQUIRE);
    return likely(v != NONE) ? v : var_get_slow(var);
}

/* NONE if it has none. */
Value var_root(Var *var);
/* Validates, and notifies watches. NONE unbinds. */
void var_set_root(Var *var, Value root);
/* Whether this thread is looking at a past in which the var has a stand-in for its root. */
bool var_is_in_past(Var *var);
/* The var that the runtime's own code reads in place of this one. Where var holds a function of the
 * runtime, that is a private var of the same name which keeps the original function, so that the
 * debugger and the library work whatever a program stubs. Any other var is its own link. */
Var *var_linked(Var *var);
Value var_meta(Var *var);
/* Adds :name and :ns. */
void var_set_meta(Var *var, Value meta);
void var_set_flag(Var *var, VarFlag flag, bool is_set);
/* set!: changes this thread's binding. */
void var_set(Var *var, Value value);
bool var_is_thread_bound(Var *var);

/* Binds the vars of a map from var to value, until the matching pop. */
void bindings_push(Value map);
void bindings_pop(void);
/* The bindings in force, as a map from var to value. */
Value bindings_map(void);
/* A Thread.bindings as a map from var to VarBinding. */
Value bindings_places(Value bindings);
/* bindings, a Thread.bindings of thread, less what the calls inside this one have pushed. */
Value bindings_seen_by(const Thread *thread, const Frame *call, Value bindings);
/* Thread.bindings is an immutable snapshot: assign it to convey bindings to another thread, or to
 * restore them. This runs body(data) with a map pushed, and restores them however it ends. */
Value with_bindings(Value map, Value (*body)(void *data), void *data);

/* The var ns/name, which is made if there is none. A name that C itself spells goes in upcalls.def.
 */
Var *var_named(const char *ns, const char *name);
/* Makes a dynamic var that belongs to C. */
Var *var_define_dynamic(const char *ns, const char *name, Value root);
/* Like var_get, but an unbound var gives nil. */
Value var_get_or_nil(Var *var);

#endif
