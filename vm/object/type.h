/* Types that programs define: deftype, defrecord, reify, definterface and protocols' interfaces. */
#ifndef FRAMELET_VM_OBJECT_TYPE_H
#define FRAMELET_VM_OBJECT_TYPE_H

#include "vm/object/class.h"

typedef enum TypeKind { TYPE_DEFTYPE, TYPE_RECORD, TYPE_REIFY, TYPE_INTERFACE } TypeKind;

typedef struct Type {
    Class base;
    TypeKind kind;
    /* With the name and kind, all that it takes to make the type again, bar its methods. */
    Value fields;     /* a vector of symbols, with their metadata */
    Value interfaces; /* a vector of classes, as declared */
    int field_count;
    Value *field_keys; /* the fields' names as keywords */
    Ops ops;           /* bridges to its methods, so that all of core can use its instances */
} Type;

/* The declared fields come first. A record or a reify keeps more after them. */
typedef struct Instance {
    Object header;
    Value fields[];
} Instance;

/* Makes a type with a constructor that takes its fields, and registers its name.
 * The fields of a reify are named for its methods and hold them: closures that take the instance
 * first. Those of an interface just name its methods. */
Type *type_new(TypeKind kind, const char *name, Value fields, Value interfaces);

/* Gives a deftype or record a method: one function, with an arity for each overload, that takes
 * the instance first. name is as the program wrote it. */
void type_define_method(Type *type, Value name, Value fn);

/* Calls the `invoke` method of an instance of such a type, and never its applyTo, on a seq. */
Value instance_apply_invoke(Value instance, Value arguments);

/* The function that a call of a protocol function on receiver runs. */
Value protocol_fn_target(Value protocol_fn, Value receiver);
/* Its qualified name, a symbol. */
Value protocol_fn_name(Value protocol_fn);

#endif
