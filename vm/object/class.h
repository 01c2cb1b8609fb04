/* Classes: what every value is an instance of, and the one table of host classes.
 *
 * A class is a row declared with CLASS or INTERFACE in the file that implements it; the linker
 * gathers the rows. A row names its real Java supertypes and fills the Ops through which the
 * runtime uses its instances. Types that programs define get rows at run time (type.h). */
#ifndef FRAMELET_VM_OBJECT_CLASS_H
#define FRAMELET_VM_OBJECT_CLASS_H

#include "vm/value.h"

typedef struct Text Text;

/* Callbacks of internal iteration. Returning false stops it. */
typedef bool (*Visit)(Value item, void *data);
typedef bool (*VisitEntry)(Value key, Value value, void *data);

/* What a class can do; NULL where it cannot. Call these through the generic functions of
 * collection.h, seq.h, equality.h and call.h, which supply fallbacks and errors.
 * Ops are not inherited: classes that share some list them through a macro. */
typedef struct Ops {
    Value (*invoke)(Value *args, int argc); /* like a builtin; the receiver is args[-1] */

    Value (*seq)(Value coll);
    Value (*first)(Value seq);
    Value (*next)(Value seq);
    Value (*rest)(Value seq);
    Value (*chunk_first)(Value seq);      /* a Chunk: see chunk.h */
    Value (*chunk_rest)(Value seq);       /* the seq after that chunk, or nil */
    Value (*drop)(Value coll, int64_t n); /* IDrop: the seq after n > 0 items, or nil */
    bool (*each)(Value coll, Visit visit, void *data); /* false if visit stopped it */
    bool (*each_entry)(Value coll, VisitEntry visit, void *data);

    int64_t (*count)(Value coll);
    Value (*nth)(Value coll, int64_t index, Value missing); /* throws if missing is NONE */
    Value (*lookup)(Value coll, Value key, Value missing);
    bool (*contains)(Value coll, Value key);
    Value (*entry_at)(Value coll, Value key);
    Value (*conj)(Value coll, Value item); /* on a transient, these five are the ! forms */
    Value (*assoc)(Value coll, Value key, Value value);
    Value (*dissoc)(Value coll, Value key);
    Value (*disj)(Value coll, Value key);
    Value (*pop)(Value coll);
    Value (*peek)(Value coll);
    Value (*empty)(Value coll);
    Value (*rseq)(Value coll);
    Value (*transient)(Value coll);
    Value (*persistent)(Value coll);

    bool (*equiv)(Value self, Value other);  /* =; defaults to equals */
    int32_t (*hash)(Value self);             /* hash; defaults to hash_code */
    bool (*equals)(Value self, Value other); /* .equals; defaults to identity */
    int32_t (*hash_code)(Value self);        /* .hashCode; defaults to identity */
    int (*compare)(Value self, Value other);
    void (*to_string)(Value self, Text *out); /* .toString; defaults to name@hash */

    Value (*meta)(Value self);
    Value (*with_meta)(Value self, Value meta);
    Value (*deref)(Value self);
    bool (*is_realized)(Value self);
} Ops;

/* The interfaces that hot code asks about, as bits. A class has the bit of each one that is among
 * its ancestors. */
#define EACH_TRAIT(X)                                 \
    X(SEQ, "clojure.lang.ISeq")                       \
    X(CHUNKED_SEQ, "clojure.lang.IChunkedSeq")        \
    X(SEQUENTIAL, "clojure.lang.Sequential")          \
    X(COLL, "clojure.lang.IPersistentCollection")     \
    X(LIST, "clojure.lang.IPersistentList")           \
    X(VECTOR, "clojure.lang.IPersistentVector")       \
    X(MAP, "clojure.lang.IPersistentMap")             \
    X(SET, "clojure.lang.IPersistentSet")             \
    X(RECORD, "clojure.lang.IRecord")                 \
    X(COUNTED, "clojure.lang.Counted")                \
    X(ASSOCIATIVE, "clojure.lang.Associative")        \
    X(SORTED, "clojure.lang.Sorted")                  \
    X(TRANSIENT, "clojure.lang.ITransientCollection") \
    X(REDUCE_INIT, "clojure.lang.IReduceInit")        \
    X(IFN, "clojure.lang.IFn")                        \
    X(FN, "clojure.lang.Fn")                          \
    X(NUMBER, "java.lang.Number")                     \
    X(CHAR_SEQUENCE, "java.lang.CharSequence")        \
    X(THROWABLE, "java.lang.Throwable")               \
    X(ITERABLE, "java.lang.Iterable")                 \
    X(JAVA_LIST, "java.util.List")                    \
    X(JAVA_SET, "java.util.Set")                      \
    X(JAVA_MAP, "java.util.Map")                      \
    X(MAP_ENTRY, "java.util.Map$Entry")

typedef enum Trait {
    TRAIT_LINKED, /* the class's ancestors, and so its other bits, have been worked out */
#define DECLARE_TRAIT(id, name) TRAIT_##id,
    EACH_TRAIT(DECLARE_TRAIT)
#undef DECLARE_TRAIT
} Trait;

typedef enum ClassFlag {
    CLASS_INTERFACE = 1,
    CLASS_PRIMITIVE = 2, /* long, int and the like: no value has such a class */
    CLASS_ARRAY = 4,
    CLASS_DEFINED = 8,       /* made at run time; the Class is the start of a Type (type.h) */
    CLASS_FOREIGN = 16,      /* defined too, and its instances live in a JVM (foreign.h) */
    CLASS_PRIMITIVE_FN = 32, /* an interface such as IFn$LL (function_class.h) */
} ClassFlag;

/* A class is itself a value, of class java.lang.Class. */
struct Class {
    Object header;
    const Ops *ops;
    uint32_t traits;
    uint32_t flags;
    const char *name;        /* as Class.getName gives it */
    const char *super_names; /* direct supertypes, spaces between, the superclass first */
    Class **supers;          /* the same, resolved; NULL-terminated */
    Class **ancestors;       /* itself, superclasses, interfaces, then Object; NULL-terminated */
    struct MemberTable *members;
    /* For `expect`. A class that it is asked about gets a bit, for as long as there are any, and
     * each class collects the bits of those that its instances have passed for. */
    uint64_t own_bit, confirmed_bits;
};

#define CLASS_ROW(id, class_flags, class_name, supertypes, ...)                         \
    extern Class class_Class;                                                           \
    Class class_##id __attribute__((used, section("framelet_classes"), aligned(8))) = { \
        .header = {&class_Class},                                                       \
        .ops = &(const Ops){__VA_ARGS__},                                               \
        .flags = (class_flags),                                                         \
        .name = (class_name),                                                           \
        .super_names = (supertypes),                                                    \
    }

/* CLASS(Cons, "clojure.lang.Cons", "clojure.lang.ASeq java.io.Serializable", .first = cons_first);
 * Object need not be listed. Each supertype must have a row somewhere. */
#define CLASS(id, name, supertypes, ...) CLASS_ROW(id, 0, name, supertypes, __VA_ARGS__)
#define INTERFACE(id, name, supertypes) CLASS_ROW(id, CLASS_INTERFACE, name, supertypes, 0)

/* Whether a class is declared at this address. Any word may be asked about. */
bool class_is_row(const void *address);

Class *class_of_immediate(Value v);

/* nil's class here is CLS(Nil), which has no ancestors and which programs never see. */
static inline Class *class_of(Value v)
{
    return likely(is_object(v)) ? AS(Object, v)->cls : class_of_immediate(v);
}

static inline const Ops *ops_of(Value v)
{
    return class_of(v)->ops;
}

/* Fills in supers (unless they are set), ancestors and traits. Returns the traits. */
uint32_t class_link(Class *cls);

static inline bool class_has_trait(Class *cls, Trait trait)
{
    uint32_t traits = __atomic_load_n(&cls->traits, __ATOMIC_ACQUIRE);
    return ((likely(traits != 0) ? traits : class_link(cls)) >> trait) & 1;
}

static inline bool has_trait(Value v, Trait trait)
{
    return class_has_trait(class_of(v), trait);
}

static inline bool is_class(Value v)
{
    return has_class(v, CLS(Class));
}

/* Whether v's class was made at run time, so that its methods may be the program's own code. */
static inline bool has_defined_class(Value v)
{
    return (class_of(v)->flags & CLASS_DEFINED) != 0;
}

/* What follows the last dot of a class's name. */
static inline const char *class_simple_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot != NULL ? dot + 1 : name;
}

Class **class_ancestors(Class *cls);
bool class_extends(Class *cls, const Class *ancestor);
bool is_instance(Value v, const Class *cls);

/* The class with this full name, from the first provider that has it (class_loading.h); or NULL. */
Class *class_find(const char *name);
/* The same, but never a JDK's. */
Class *class_find_own(const char *name);
/* The first two providers: the rows, and the classes made at run time. */
Class *class_row_named(const char *name);
Class *defined_class_named(const char *name);
/* Makes a class made at run time findable, in place of any earlier one of its name. */
void class_register(Class *cls);
/* Every findable class, as a vector. */
Value class_list(void);

#endif
