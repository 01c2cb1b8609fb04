/* The insides of the types that programs define, shared by the files of this folder. */
#ifndef FRAMELET_VM_OBJECT_DEFINED_H
#define FRAMELET_VM_OBJECT_DEFINED_H

#include "vm/object/member.h"
#include "vm/object/type.h"
#include "vm/text/munge.h"

/* The methods through which core uses an instance. */
/* clang-format off */
#define EACH_BRIDGED_METHOD(X)                                                            \
    X(applyTo) X(asTransient) X(assoc) X(charAt) X(compareTo) X(conj) X(cons) X(contains) \
    X(containsKey) X(count) X(deref) X(disjoin) X(empty) X(entryAt) X(equals) X(equiv)    \
    X(first) X(get) X(hashCode) X(hasheq) X(invoke) X(isRealized) X(length) X(meta)       \
    X(more) X(next) X(nth) X(peek) X(persistent) X(pop) X(rseq) X(seq) X(size)            \
    X(toString) X(valAt) X(withMeta) X(without)
/* clang-format on */

typedef enum BridgedMethod {
#define DECLARE_BRIDGED(name) BRIDGED_##name,
    EACH_BRIDGED_METHOD(DECLARE_BRIDGED)
#undef DECLARE_BRIDGED
        BRIDGED_COUNT
} BridgedMethod;

/* What a field's type hint does to the values put in it. */
typedef enum Coercion { COERCE_NONE, COERCE_LONG, COERCE_DOUBLE, COERCE_FLOAT } Coercion;

/* Where a method is kept is its *place*: the function itself for a deftype or record, the index of
 * a field for a reify, and the key in the instance's mappings for a proxy. nil is no method. */
typedef struct DefinedType {
    Type type;
    Value places; /* a map from munged name to place */
    Value bridged[BRIDGED_COUNT];
    const Ops *inherited_ops; /* what it does where no method of its own applies */
    Coercion *coercions;      /* for each field; NULL if no field has one */
    Value
        signatures; /* of an interface: nil, or a vector of [name parameter-classes result-class] */
    int32_t name_hash;
    Class *proxied;        /* the host class that a proxy extends; NULL for any other type */
    Class *twin;           /* of a foreign class: what programs see in its place, or NULL */
    struct Mirror *mirror; /* of a foreign class, or a proxy of one; belongs to host/jvm/ */
} DefinedType;

static inline DefinedType *type_of_instance(Value instance)
{
    return (DefinedType *)AS(Object, instance)->cls;
}

static inline bool is_defined_instance(Value v)
{
    return is_object(v) && (AS(Object, v)->cls->flags & CLASS_DEFINED) != 0;
}

/* Counts the times that a method was replaced, which outdates every cache of methods. */
extern uint32_t method_epoch;

/* What a protocol function does for one class, while protocol_var holds `protocol` and method_epoch
 * is `epoch`. place is a function, or the index of the field that holds one, or nil if not known.
 */
typedef struct LearntMethod {
    Value place;
    struct Var *protocol_var;
    Value protocol;
    uint32_t epoch;
} LearntMethod;

/* It runs no code and allocates nothing. */
LearntMethod protocol_fn_learnt(Value protocol_fn, const Class *cls);

/* The type of which fn is the plain constructor from its fields, or NULL. */
const DefinedType *type_constructed_by(Value fn);
bool is_record_constructor(const Builtin *native);
/* The index of the field that fn, a member of cls, reads; or NO_FIELD. */
int field_read_by(Value fn, const Class *cls);

/* Appends to a vector of classes the interfaces that it lacks. Object is skipped; any other class
 * that is no interface is an error. */
Value add_interfaces(Value supers, Value interfaces);
/* A type with no fields, members or ops. supers is a vector of classes. */
DefinedType *defined_type_new(TypeKind kind, const char *name, Value supers);
/* The name of a bridged method. */
const char *bridged_method_name(BridgedMethod method);
/* Records where a method is, and makes it a member. name is a string. */
void type_place_method(DefinedType *type, Value name, Value place);
/* Gives the type a member whose code is a NATIVE, with the type as its one capture. */
void type_define_native(DefinedType *type, MemberKind kind, const char *name, const Builtin *code);
/* Works out the type's ops from its interfaces and its methods. */
void type_build_bridges(DefinedType *type);

Value coerce_field(const DefinedType *type, int index, Value v);

/* The function for a proxy's method, or nil. */
Value proxy_mapping(Value proxy, Value name);

/* The function at a place of this instance's type, or nil. */
static inline Value method_at(Value instance, Value place)
{
    if (is_fixnum(place))
        return AS(Instance, instance)->fields[fixnum_value(place)];
    return has_class(place, CLS(String)) ? proxy_mapping(instance, place) : place;
}

/* Whether fn is a method that takes this many arguments, the instance included. */
bool method_accepts(Value fn, int argc);
_Noreturn void throw_missing_method(Value instance, const char *name);

/* Gives a record type its ops, constructors and static methods. */
void record_type_init(DefinedType *type);

#endif
