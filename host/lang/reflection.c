/* java.lang.reflect and clojure.lang.Reflector: a class's members as objects.
 *
 * Members here have no declared types, so each parameter and result is reported as an Object, and a
 * name has one Method for each number of parameters. Only definterface declares signatures. */
#include "host/lang/object.h"
#include "vm/code/code.h"
#include "vm/collections/array.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/class_loading.h"
#include "vm/object/defined.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

#define MODIFIER_PUBLIC 1
#define MODIFIER_STATIC 8
#define MODIFIER_INTERFACE 0x200
#define MODIFIER_ABSTRACT 0x400
/* No member is reported with more parameters, bar the constructor of a type with more fields. */
#define MAX_PARAMETERS 20

typedef struct Member {
    Object header;
    Class *owner;
    MemberKind kind;
    Value name;
    int parameter_count;
    bool is_var_args; /* it takes any number from parameter_count up, or the number is not known */
    Value signature;  /* nil, or [name parameter-classes result-class] */
} Member;

static void member_to_string(Value self, Text *out)
{
    const Member *member = AS(Member, self);
    text_format(out, "%s.%S", member->owner->name, member->name);
}

INTERFACE(Member, "java.lang.reflect.Member", "");
CLASS(AccessibleObject, "java.lang.reflect.AccessibleObject", "java.lang.reflect.Member");
CLASS(Executable, "java.lang.reflect.Executable", "java.lang.reflect.AccessibleObject");
CLASS(Method, "java.lang.reflect.Method", "java.lang.reflect.Executable",
      .to_string = member_to_string);
CLASS(Constructor, "java.lang.reflect.Constructor", "java.lang.reflect.Executable",
      .to_string = member_to_string);
CLASS(Field, "java.lang.reflect.Field", "java.lang.reflect.AccessibleObject",
      .to_string = member_to_string);
CLASS(Modifier, "java.lang.reflect.Modifier", "");
CLASS(Reflector, "clojure.lang.Reflector", "");

static Class *member_class(MemberKind kind)
{
    switch (kind) {
    case MEMBER_METHOD:
    case MEMBER_STATIC:
        return CLS(Method);
    case MEMBER_FIELD:
    case MEMBER_STATIC_FIELD:
        return CLS(Field);
    default:
        return kind == MEMBER_CONSTRUCTOR ? CLS(Constructor) : NULL;
    }
}

/* Listing */

typedef struct Listing {
    Class *wanted; /* Method, Constructor or Field */
    Class *owner;
    Value seen;    /* a set of the signatures listed, which hide those further up */
    Value members; /* a vector */
} Listing;

static void add_member(Listing *listing, MemberKind kind, Value name, int count, bool is_var_args)
{
    Value signature = VECTOR_OF(fixnum(kind), name, fixnum(count));
    if (coll_contains(listing->seen, signature))
        return;
    listing->seen = coll_conj(listing->seen, signature);
    Member *member = NEW(Member);
    *member = (Member){{listing->wanted}, listing->owner, kind, name, count, is_var_args, NIL};
    listing->members = vector_conj(listing->members, (Value)member);
}

/* A host class that is written in Clojure is a deftype, with members that Java's class lacks. */
static bool is_machinery(const Class *owner, MemberKind kind, const char *name, Value fn)
{
    return is_library_class(owner) && (kind == MEMBER_FIELD || strcmp(name, "getBasis") == 0 ||
                                       (kind == MEMBER_CONSTRUCTOR && !is_closure(fn)));
}

static void add_arities(Listing *listing, MemberKind kind, Value name, const Function *function)
{
    for (int i = 0; i < function->arity_count; i++) {
        const Proto *arity = function->arities[i];
        int count = arity->param_count - (kind == MEMBER_METHOD);
        add_member(listing, kind, name, count > 0 ? count : 0, arity->is_variadic);
    }
}

static void add_overloads(MemberKind kind, const char *c_name, Value fn, void *data)
{
    Listing *listing = data;
    Value name = string_from_c(c_name);
    if (member_class(kind) != listing->wanted || !string_equals(name, munge_name(name)) ||
        is_machinery(listing->owner, kind, c_name, fn))
        return;
    int receivers = kind == MEMBER_METHOD;
    if (has_class(fn, CLS(Builtin)) && listing->wanted != CLS(Field)) {
        int min = AS(Builtin, fn)->min_args - receivers,
            max = AS(Builtin, fn)->max_args - receivers;
        for (int count = min; count <= (max > MAX_PARAMETERS ? min : max); count++)
            add_member(listing, kind, name, count, max > MAX_PARAMETERS);
    } else if (is_closure(fn)) {
        add_arities(listing, kind, name, AS(Closure, fn)->function);
    } else if (kind == MEMBER_CONSTRUCTOR && (listing->owner->flags & CLASS_DEFINED)) {
        add_member(listing, kind, name, AS(Type, listing->owner)->field_count, false);
    } else {
        add_member(listing, kind, name, 0, listing->wanted != CLS(Field));
    }
}

static void add_declared(Listing *listing, Class *owner)
{
    Value signatures = (owner->flags & CLASS_DEFINED) ? ((DefinedType *)owner)->signatures : NIL;
    if (signatures == NIL || listing->wanted != CLS(Method)) {
        member_each_declared(owner, add_overloads, listing);
        return;
    }
    FOR_SEQ (cell, signatures) {
        Value signature = seq_first(cell);
        Member *member = NEW(Member);
        *member = (Member){.header = {CLS(Method)},
                           .owner = owner,
                           .kind = MEMBER_METHOD,
                           .name = (Value)as_string(coll_nth(signature, 0, NONE)),
                           .parameter_count = (int)coll_count(coll_nth(signature, 1, NONE)),
                           .signature = signature};
        Value key = VECTOR_OF(fixnum(MEMBER_METHOD), member->name, fixnum(member->parameter_count));
        if (!coll_contains(listing->seen, key))
            listing->members = vector_conj(listing->members, (Value)member);
    }
}

static Value list_members(Value cls, Class *wanted, bool with_inherited)
{
    members_complete(AS(Class, cls));
    Listing listing = {.wanted = wanted, .seen = set_empty(), .members = vector_empty()};
    bool is_interface = AS(Class, cls)->flags & CLASS_INTERFACE;
    for (Class **owner = class_ancestors(AS(Class, cls)); *owner != NULL; owner++) {
        listing.owner = wanted == CLS(Constructor) ? AS(Class, cls) : *owner;
        if (*owner == AS(Class, cls) ||
            (with_inherited && !(is_interface && *owner == CLS(Object))))
            add_declared(&listing, *owner);
    }
    return array_of_items(wanted, listing.members);
}

/* An exception class uses the constructors above it. */
static Value list_constructors(Value cls)
{
    return list_members(cls, CLS(Constructor), class_has_trait(AS(Class, cls), TRAIT_THROWABLE));
}

METHOD(Class, getMethods, 0, 0)
{
    return list_members(args[0], CLS(Method), true);
}

METHOD(Class, getDeclaredMethods, 0, 0)
{
    return list_members(args[0], CLS(Method), false);
}

METHOD(Class, getFields, 0, 0)
{
    return list_members(args[0], CLS(Field), true);
}

METHOD(Class, getDeclaredFields, 0, 0)
{
    return list_members(args[0], CLS(Field), false);
}

METHOD(Class, getConstructors, 0, 0)
{
    return list_constructors(args[0]);
}

METHOD(Class, getDeclaredConstructors, 0, 0)
{
    return list_constructors(args[0]);
}

METHOD(Class, getModifiers, 0, 0)
{
    bool is_interface = AS(Class, args[0])->flags & CLASS_INTERFACE;
    return fixnum(MODIFIER_PUBLIC | (is_interface ? MODIFIER_INTERFACE | MODIFIER_ABSTRACT : 0));
}

/* Members */

static bool is_static(const Member *member)
{
    return member->kind == MEMBER_STATIC || member->kind == MEMBER_STATIC_FIELD;
}

METHOD(AccessibleObject, getName, 0, 0)
{
    const Member *member = AS(Member, args[0]);
    return member->kind == MEMBER_CONSTRUCTOR ? string_from_c(member->owner->name) : member->name;
}

METHOD(AccessibleObject, getDeclaringClass, 0, 0)
{
    return (Value)AS(Member, args[0])->owner;
}

METHOD(AccessibleObject, getModifiers, 0, 0)
{
    return fixnum(MODIFIER_PUBLIC | (is_static(AS(Member, args[0])) ? MODIFIER_STATIC : 0));
}

METHOD(Executable, getParameterCount, 0, 0)
{
    return fixnum(AS(Member, args[0])->parameter_count);
}

METHOD(Executable, getParameterTypes, 0, 0)
{
    if (AS(Member, args[0])->signature != NIL)
        return array_of_items(CLS(Class), coll_nth(AS(Member, args[0])->signature, 1, NONE));
    Value types = vector_empty();
    for (int i = 0; i < AS(Member, args[0])->parameter_count; i++)
        types = vector_conj(types, (Value)CLS(Object));
    return array_of_items(CLS(Class), types);
}

METHOD(Executable, isVarArgs, 0, 0)
{
    return boolean(AS(Member, args[0])->is_var_args);
}

METHOD(Method, getReturnType, 0, 0)
{
    return coll_nth(AS(Member, args[0])->signature, 2, (Value)CLS(Object));
}

METHOD(Field, getType, 0, 0)
{
    return (Value)CLS(Object);
}

STATIC_METHOD(Modifier, isStatic, 1, 1)
{
    return boolean(as_long(args[0]) & MODIFIER_STATIC);
}

STATIC_METHOD(Modifier, isPublic, 1, 1)
{
    return boolean(as_long(args[0]) & MODIFIER_PUBLIC);
}

STATIC_METHOD(Modifier, isAbstract, 1, 1)
{
    return boolean(as_long(args[0]) & MODIFIER_ABSTRACT);
}

/* Calling */

static Value use_member(MemberKind kind, Class *owner, Value name, Value arguments)
{
    return call_apply(member_site_new(kind, owner, string_to_c(name)), arguments);
}

static Value use_reflected(Value self, Value receiver, Value arguments)
{
    const Member *member = AS(Member, self);
    if (is_static(member) || member->kind == MEMBER_CONSTRUCTOR)
        return use_member(member->kind, member->owner, member->name, arguments);
    return use_member(member->kind, NULL, member->name, seq_cons(receiver, arguments));
}

METHOD(Method, invoke, 2, 2)
{
    return use_reflected(args[0], args[1], args[2]);
}

METHOD(Constructor, newInstance, 1, 1)
{
    return use_reflected(args[0], NIL, args[1]);
}

/* The index of a field of a deftype or a record, or -1. Reflection reaches the mutable ones too. */
static int index_in_type(const Member *field)
{
    if (field->kind != MEMBER_FIELD || !(field->owner->flags & CLASS_DEFINED))
        return -1;
    const Type *type = (const Type *)field->owner;
    for (int i = 0; i < type->field_count; i++)
        if (string_equals(munge_name(to_str(vector_at(type->fields, i))), field->name))
            return i;
    return -1;
}

METHOD(Field, get, 1, 1)
{
    const Member *field = AS(Member, args[0]);
    int index = index_in_type(field);
    return index < 0 ? use_reflected(args[0], args[1], NIL)
                     : ((Instance *)expect(args[1], field->owner))->fields[index];
}

/* A class, or its name. */
static Class *class_argument(Value v)
{
    if (is_string(v))
        v = use_member(MEMBER_STATIC, CLS(Class), string_from_c("forName"), VECTOR_OF(v));
    return expect(v, CLS(Class));
}

STATIC_METHOD(Reflector, invokeConstructor, 2, 2)
{
    return use_member(MEMBER_CONSTRUCTOR, class_argument(args[0]), string_from_c("new"), args[1]);
}

STATIC_METHOD(Reflector, invokeStaticMethod, 3, 3)
{
    return use_member(MEMBER_STATIC, class_argument(args[0]), args[1], args[2]);
}

STATIC_METHOD(Reflector, getStaticField, 2, 2)
{
    return use_member(MEMBER_STATIC_FIELD, class_argument(args[0]), args[1], NIL);
}

STATIC_METHOD(Reflector, invokeInstanceMethod, 3, 3)
{
    return use_member(MEMBER_METHOD, NULL, args[1], seq_cons(args[0], args[2]));
}

HOST_INTERNAL(
    rt_method_named, "method-named", 1, 1, "([name])",
    "Gives a function that calls this method of its first argument, and caches the search.")
{
    return member_site_new(MEMBER_METHOD, NULL, string_to_c(args[0]));
}

STATIC_METHOD(Reflector, invokeNoArgInstanceMember, 2, 3)
{
    return use_member(MEMBER_METHOD, NULL, args[1], VECTOR_OF(args[0]));
}

STATIC_METHOD(Reflector, getInstanceField, 2, 2)
{
    return use_member(MEMBER_FIELD, NULL, args[1], VECTOR_OF(args[0]));
}
