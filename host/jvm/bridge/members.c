/* Finding Java's members for call sites, and choosing among their overloads. */
#include "host/jvm/bridge/members.h"

#include "host/jvm/bridge/class_files.h"
#include "host/jvm/bridge/peers.h"
#include "vm/exec/call.h"
#include "vm/numbers/number.h"
#include "vm/object/class_loading.h"
#include "vm/object/overloads.h"

/* A site forgets its choices when it has made so many. */
#define MOST_CHOICES 8
#define J_MEMBERS "[Ljava/lang/reflect/Member;"

typedef enum Access {
    FROM_OUTSIDE,
    FROM_PROXY, /* protected methods too */
    AS_SUPER,   /* those, and each is called as the superclass has it */
} Access;

typedef struct Wanted {
    MemberKind kind;
    const char *name;
    int count; /* of parameters */
    Access access;
} Wanted;

/* The overloads of a class that suit one Wanted. */
typedef struct MemberSet {
    Wanted wanted;
    Overloads overloads;
    Target **targets;
    struct JavaMember *unhinted;
    struct MemberSet *next;
} MemberSet;

typedef struct Choice {
    Target *target;
    int age;
    const struct Choice *older;
    Class *classes[];
} Choice;

/* What a call site calls. */
typedef struct JavaMember {
    Object header;
    const Mirror *owner;
    const MemberSet *set;
    const char *const *static_types;
    bool is_raw;
    bool has_int_arguments; /* by their static types */
    const Choice *choices;
} JavaMember;

/* Choosing */

static _Noreturn void throw_no_overload(const JavaMember *member, const Value *args)
{
    const Wanted *wanted = &member->set->wanted;
    Text given = {0};
    for (int i = 0; i < wanted->count; i++)
        text_format(&given, "%s%C", i > 0 ? ", " : "", args[i]);
    if (wanted->kind == MEMBER_CONSTRUCTOR)
        THROW(IllegalArgumentException, "No matching ctor found for %S, given (%S)",
              (Value)member->owner->shown, text_to_string(&given));
    THROW(IllegalArgumentException, "No matching method %s found taking %d args for %S, given (%S)",
          wanted->name, wanted->count, (Value)member->owner->shown, text_to_string(&given));
}

static NOINLINE Target *choose_afresh(JavaMember *member, const Value *args)
{
    int count = member->set->wanted.count;
    int index = overload_for_call(&member->set->overloads, member->static_types, args);
    if (index == NO_OVERLOAD)
        throw_no_overload(member, args);
    Choice *choice = heap_alloc(sizeof(Choice) + sizeof(Class *) * (size_t)count);
    const Choice *older = __atomic_load_n(&member->choices, __ATOMIC_ACQUIRE);
    choice->older = older != NULL && older->age < MOST_CHOICES ? older : NULL;
    choice->age = choice->older != NULL ? choice->older->age + 1 : 1;
    choice->target = member->set->targets[index];
    for (int i = 0; i < count; i++)
        choice->classes[i] = class_of(args[i]);
    __atomic_store_n(&member->choices, choice, __ATOMIC_RELEASE);
    return choice->target;
}

/* args are those after any receiver. */
static Target *choose(JavaMember *member, const Value *args)
{
    const MemberSet *set = member->set;
    if (set->overloads.count == 1)
        return set->targets[0];
    for (const Choice *choice = __atomic_load_n(&member->choices, __ATOMIC_ACQUIRE); choice != NULL;
         choice = choice->older) {
        int i = 0;
        while (i < set->wanted.count && choice->classes[i] == class_of(args[i]))
            i++;
        if (i == set->wanted.count)
            return choice->target;
    }
    return choose_afresh(member, args);
}

static bool is_static_int(const char *const *static_types, int index)
{
    return static_types != NULL && static_types[index] != NULL &&
           strcmp(static_types[index], "int") == 0;
}

/* A count is a Long here, and Java must get an Integer where it takes any object. */
static NOINLINE void box_ints(const JavaMember *member, Value *args)
{
    for (int i = 0; i < member->set->wanted.count; i++)
        if (is_fixnum(args[i]) && is_static_int(member->static_types, i))
            args[i] = IMMEDIATE(IMMEDIATE_INTEGER, as_int(args[i]));
}

static Value call_member(JavaMember *member, Value *args)
{
    jvm_enter();
    if (member->has_int_arguments)
        box_ints(member, args + member_has_receiver(member->set->wanted.kind));
    Target *target = choose(member, args + member_has_receiver(member->set->wanted.kind));
    return target_call(target, args, member->is_raw);
}

/* Only a site calls it, and with the number of arguments that it was found for. */
static Value java_member_invoke(Value *args, UNUSED int argc)
{
    return call_member(AS(JavaMember, args[-1]), args);
}

CLASS(JavaMember, "framelet.lang.JavaMember", "clojure.lang.IFn", .invoke = java_member_invoke);

static JavaMember *java_member_new(const Mirror *owner, const MemberSet *set)
{
    JavaMember *member = NEW_OBJECT(JavaMember, CLS(JavaMember));
    member->owner = owner;
    member->set = set;
    return member;
}

/* Asking the JVM */

typedef struct Found {
    jobjectArray members;
    Use use;
} Found;

static Found find_methods(jclass owner, jstring name, const Wanted *wanted)
{
    bool is_static = !member_has_receiver(wanted->kind);
    jobject members =
        ASK_STATIC(Object, MEMBERS, "methods", "(" J_CLASS J_STRING "IZZ)" J_MEMBERS, owner, name,
                   wanted->count, is_static, wanted->access != FROM_OUTSIDE);
    Use use = wanted->access == AS_SUPER ? CALL_EXACT : CALL_VIRTUAL;
    return (Found){members, is_static ? CALL_STATIC : use};
}

static Found find_field(jclass owner, jstring name, Use use)
{
    return (Found){ASK_STATIC(Object, MEMBERS, "fields", "(" J_CLASS J_STRING "ZZ)" J_MEMBERS,
                              owner, name, use == GET_STATIC || use == SET_STATIC,
                              use == SET_FIELD || use == SET_STATIC),
                   use};
}

/* A site spells the setter of a static field name=, and may write _ as -. */
static jstring name_in_java(const char *name)
{
    char *copy = heap_strdup(name);
    copy[strcspn(copy, "=")] = '\0';
    for (char *hyphen = strchr(copy, '-'); hyphen != NULL; hyphen = strchr(hyphen, '-'))
        *hyphen = '_';
    return string_to_java(string_from_c(copy));
}

static Found find_in_java(jclass owner, const Wanted *wanted)
{
    jstring name = name_in_java(wanted->name);
    if (wanted->kind == MEMBER_CONSTRUCTOR)
        return (Found){ASK_STATIC(Object, MEMBERS, "constructors", "(" J_CLASS "IZ)" J_MEMBERS,
                                  owner, wanted->count, wanted->access != FROM_OUTSIDE),
                       wanted->access == AS_SUPER ? CALL_EXACT : CONSTRUCT};
    if (wanted->kind == MEMBER_SET_FIELD || strchr(wanted->name, '=') != NULL)
        return find_field(owner, name, member_has_receiver(wanted->kind) ? SET_FIELD : SET_STATIC);
    Use read = member_has_receiver(wanted->kind) ? GET_FIELD : GET_STATIC;
    if (wanted->kind == MEMBER_FIELD || wanted->kind == MEMBER_STATIC_FIELD)
        return find_field(owner, name, read);
    Found methods = find_methods(owner, name, wanted);
    bool may_be_field = wanted->count == 0 && JNI(GetArrayLength, methods.members) == 0;
    return may_be_field ? find_field(owner, name, read) : methods;
}

static const Parameter *signature_of(const Target *target)
{
    Parameter *signature = NEW_ARRAY(Parameter, target->count + 1);
    for (int i = 0; i < target->count; i++)
        signature[i] =
            (Parameter){target->parameters[i].type->shown, target->parameters[i].is_functional};
    return signature;
}

static MemberSet *member_set_new(Mirror *owner, const Wanted *wanted)
{
    Cleanup frame;
    local_frame_begin(&frame);
    Found found = find_in_java(mirror_java(owner), wanted);
    int count = JNI(GetArrayLength, found.members);
    const Parameter **signatures = NEW_ARRAY(const Parameter *, count + 1);
    MemberSet *set = NEW(MemberSet);
    *set = (MemberSet){.wanted = *wanted,
                       .overloads = {count, wanted->count, signatures, extends_in_java},
                       .targets = NEW_ARRAY(Target *, count + 1),
                       .unhinted = java_member_new(owner, set)};
    set->wanted.name = heap_strdup(wanted->name);
    for (int i = 0; i < count; i++) {
        jobject member = JNI(GetObjectArrayElement, found.members, i);
        Target *target = set->targets[i] = target_of_member(member, found.use);
        if (wanted->kind == MEMBER_CONSTRUCTOR && found.use == CALL_EXACT)
            target->result.type = mirror_of(CLS(Primitive_void));
        signatures[i] = signature_of(target);
        JNI(DeleteLocalRef, member);
    }
    local_frame_end(&frame);
    return set;
}

/* NULL if there is no such member. */
static JavaMember *member_of(Mirror *owner, Wanted wanted)
{
    MemberSet *set = __atomic_load_n(&owner->member_sets, __ATOMIC_ACQUIRE);
    while (set != NULL &&
           (set->wanted.count != wanted.count || set->wanted.kind != wanted.kind ||
            set->wanted.access != wanted.access || strcmp(set->wanted.name, wanted.name) != 0))
        set = set->next;
    if (set == NULL) {
        jvm_enter();
        set = member_set_new(owner, &wanted);
        while (!__atomic_compare_exchange_n(&owner->member_sets, &set->next, set, false,
                                            __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
        }
    }
    return set->overloads.count > 0 ? set->unhinted : NULL;
}

Target *inherited_target(Mirror *superclass, MemberKind kind, const char *name, const Value *args,
                         int count)
{
    JavaMember *member = member_of(superclass, (Wanted){kind, name, count, AS_SUPER});
    return member == NULL ? NULL : choose(member, args);
}

NATIVE(call_by_name, "framelet.rt/call-java-method", 1, VARIADIC)
{
    const char *name = (const char *)native_captures(args)[0];
    JavaMember *member = member_of(type_of_instance(args[0])->mirror,
                                   (Wanted){MEMBER_METHOD, name, argc - 1, FROM_OUTSIDE});
    if (member == NULL)
        throw_missing_method(args[0], name);
    return call_member(member, args);
}

Value java_method_named(const char *name)
{
    return native_closure_new(&call_by_name, 1, (Value[]){(Value)name});
}

/* For sites */

/* The class whose member in Java serves a class of framelet's that lacks it, or NULL. A program's
 * own type inherits only what is not abstract. */
static Class *java_holder_of(const MemberSite *site, Class *cls)
{
    if (!member_has_receiver(site->kind)) {
        bool is_there =
            (site->reach != REACH_ANY && jdk_is_at_hand()) ||
            java_declares(cls, site->kind, site->name) ||
            (site->kind == MEMBER_STATIC && java_declares(cls, MEMBER_STATIC_FIELD, site->name));
        return is_there ? cls : NULL;
    }
    int refused = is_of_program(cls) ? ACC_ABSTRACT : 0;
    for (Class **above = class_ancestors(cls); *above != NULL; above++)
        if (java_declares(*above, site->kind, site->name) &&
            class_file_declares((*above)->name, site->kind, site->name, refused))
            return *above;
    return NULL;
}

/* Of a Java exception, only the built-in methods know the calls of Clojure that its trace goes on
 * with. And lib/ reads any Reader with a method that only later JDKs have. */
static Value built_in_method(const MemberSite *site, Class *cls, int argc)
{
    Class *owner = NULL;
    if (strcmp(site->name, "getStackTrace") == 0 || strcmp(site->name, "printStackTrace") == 0)
        owner = CLS(Throwable);
    else if (strcmp(site->name, "readAllAsString") == 0)
        owner = CLS(Reader);
    return owner != NULL && class_extends(cls, owner)
               ? member_find(owner, site->kind, site->name, argc)
               : NONE;
}

Value java_member_find(const MemberSite *site, Class *cls, int argc)
{
    bool is_raw = site->reach == REACH_JAVA_RAW;
    Value own = built_in_method(site, cls, argc);
    Class *holder = is_foreign_class(cls) ? cls : java_holder_of(site, cls);
    if (own != NONE || holder == NULL)
        return own;
    jvm_enter();
    /* A proxy may have interfaces besides, so its methods are those of its own class in Java. */
    bool is_proxy = is_foreign_class(cls) && ((DefinedType *)cls)->proxied != NULL;
    Mirror *owner = is_proxy ? mirror_from_java(peer_class_of(cls)->java) : mirror_of(holder);
    Wanted wanted = {site->kind, site->name, argc - member_has_receiver(site->kind),
                     is_proxy ? FROM_PROXY : FROM_OUTSIDE};
    JavaMember *member = owner == NULL ? NULL : member_of(owner, wanted);
    if (member == NULL)
        return NONE;
    bool has_ints = false;
    for (int i = 0; i < member->set->wanted.count; i++)
        has_ints |= is_static_int(site->static_types, i);
    if (!is_raw && !has_ints && (site->static_types == NULL || member->set->overloads.count == 1))
        return (Value)member;
    member = java_member_new(owner, member->set);
    member->static_types = site->static_types;
    member->has_int_arguments = has_ints;
    member->is_raw = is_raw;
    return (Value)member;
}
