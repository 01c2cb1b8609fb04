/* The calls that a built-in member hands to Java's member of the same name.
 *
 * A class that is written in Clojure knows only its own kinds of argument, and may end before
 * Java's does. Reflection is real only in the JVM. */
#include "host/jvm/bridge/members.h"

#include "vm/code/code.h"
#include "vm/exec/call.h"
#include "vm/exec/frames.h"
#include "vm/object/class_loading.h"

typedef struct SharedMember {
    Object header;
    bool (*is_for_java)(const MemberSite *site, const Value *args, int argc);
    const MemberSite *site;
    Class *cls;
    Value own;
    Value java;      /* nil until it is needed, and NONE if there is none */
    bool takes_over; /* Java's member gets the calls at which the built-in one gives up */
} SharedMember;

/* Their members have no effect before they give up, and seldom run the program's code. */
static const char *const packages_taken_over[] = {"java.time.", "java.text.", "java.net.",
                                                  "java.security.", "javax.crypto."};

static Value java_member(SharedMember *shared, int argc)
{
    if (shared->java == NIL)
        shared->java = java_member_find(shared->site, shared->cls, argc);
    return shared->java;
}

typedef struct Attempt {
    Value fn;
    const Value *args;
    int argc;
} Attempt;

static Value attempt_call(void *data)
{
    const Attempt *attempt = data;
    return call_with(attempt->fn, attempt->args, attempt->argc);
}

/* A failed cast may be an overload that the built-in member lacks. */
static bool has_given_up(Value thrown)
{
    return is_instance(thrown, CLS(UnsupportedOperationException)) ||
           is_instance(thrown, CLS(UnsupportedTemporalTypeException)) ||
           is_instance(thrown, CLS(NoSuchAlgorithmException)) ||
           is_instance(thrown, CLS(ClassCastException));
}

static Value call_or_hand_over(SharedMember *shared, Value *args, int argc)
{
    Value outcome;
    if (try_call(CATCH_HANDLE, attempt_call, &(Attempt){shared->own, args, argc}, &outcome))
        return outcome;
    if (!has_given_up(outcome) || java_member(shared, argc) == NONE ||
        (shared->site->kind == MEMBER_METHOD && !crosses_as_java_object(args[0])))
        throw_value(outcome);
    return tail_call(args, shared->java, argc);
}

static Value shared_member_invoke(Value *args, int argc)
{
    SharedMember *shared = AS(SharedMember, args[-1]);
    if (unlikely(shared->is_for_java(shared->site, args, argc)) &&
        java_member(shared, argc) != NONE)
        return tail_call(args, shared->java, argc);
    return shared->takes_over ? call_or_hand_over(shared, args, argc)
                              : tail_call(args, shared->own, argc);
}

CLASS(SharedMember, "framelet.lang.SharedMember", "clojure.lang.IFn",
      .invoke = shared_member_invoke);

static bool has_foreign_argument(const MemberSite *site, const Value *args, int argc)
{
    for (int i = 0; i < argc; i++)
        if (is_foreign(args[i]) || (is_class(args[i]) && is_foreign_class(AS(Class, args[i]))))
            return site->kind != MEMBER_METHOD || crosses_as_java_object(args[0]);
    return false;
}

/* C code takes any object where it wants an interface, a stream or just an item. */
static bool is_taken_by_methods(Value v)
{
    return !is_foreign(v) || has_trait(v, TRAIT_ITERABLE) || has_trait(v, TRAIT_JAVA_MAP) ||
           has_trait(v, TRAIT_IFN) || is_instance(v, CLS(Closeable));
}

static bool may_be_refused(const MemberSite *site, const Value *args, int argc)
{
    for (int i = 0; i < argc; i++)
        if (!is_taken_by_methods(args[i]) || is_instance(args[i], CLS(BlockingQueue)))
            return has_foreign_argument(site, args, argc);
    return false;
}

static bool is_never(UNUSED const MemberSite *site, UNUSED const Value *args, UNUSED int argc)
{
    return false;
}

static bool is_about_foreign_class(UNUSED const MemberSite *site, const Value *args,
                                   UNUSED int argc)
{
    return is_foreign_class(AS(Class, args[0]));
}

static bool is_about_java_class(UNUSED const MemberSite *site, const Value *args, UNUSED int argc)
{
    return is_known_to_java(AS(Class, args[0]));
}

static bool lists_members(const char *name)
{
    return has_prefix(name, "getMethod") || has_prefix(name, "getField") ||
           has_prefix(name, "getConstructor") || has_prefix(name, "getDeclared");
}

/* The library's own calls of a class rely on what is built in, so they are left alone. */
static bool is_called_by_library(void)
{
    const Frame *caller = frame_innermost(this_thread);
    return caller != NULL && caller->proto->function->is_library;
}

static bool can_be_taken_over(const Class *cls)
{
    for (size_t i = 0; i < COUNT_OF(packages_taken_over); i++)
        if (has_prefix(cls->name, packages_taken_over[i]))
            return true;
    return false;
}

Value java_member_share(const MemberSite *site, Class *cls, Value own, const Value *args, int argc)
{
    bool is_of_library = is_closure(own) && AS(Closure, own)->function->is_library;
    SharedMember shared = {{CLS(SharedMember)}, NULL, site, cls, own, NIL, false};
    if (cls == CLS(Class) && site->kind == MEMBER_METHOD) {
        if (lists_members(site->name) && !is_called_by_library())
            shared.is_for_java = is_about_java_class;
        else if (is_of_library || lists_members(site->name) ||
                 strcmp(site->name, "getModifiers") == 0)
            shared.is_for_java = is_about_foreign_class;
    } else if (is_of_library && !is_of_program(cls) && !is_foreign_class(cls) &&
               has_prefix(cls->name, "java")) {
        shared.is_for_java = has_foreign_argument;
        shared.takes_over = can_be_taken_over(cls) && !is_called_by_library();
    } else if (has_class(own, CLS(Builtin)) &&
               (site->kind != MEMBER_CONSTRUCTOR || AS(Builtin, own)->owner == cls) &&
               has_prefix(cls->name, "java") && !is_foreign_class(cls) &&
               may_be_refused(site, args, argc)) {
        /* C is tried first. Only a site that begins with such an argument pays for the trying. */
        shared.is_for_java = is_never;
        shared.takes_over = true;
    }
    return shared.is_for_java == NULL ? own
                                      : (Value)memcpy(NEW(SharedMember), &shared, sizeof shared);
}
