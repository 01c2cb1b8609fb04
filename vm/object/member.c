/* The members of classes, and the call sites that find them. */
#include "vm/object/member.h"

#include "vm/exec/activation.h"
#include "vm/exec/frames.h"
#include "vm/memory/heap.h"
#include "vm/object/abstract_methods.h"
#include "vm/object/foreign.h"
#include "vm/object/namespace.h"
#include "vm/text/text.h"

/* A site remembers this many receiver classes before it starts afresh. */
#define MAX_CACHED_CLASSES 6

/* An immutable list, newest first. Its last cell has no name, and marks the table as loaded. */
typedef struct MemberTable {
    MemberKind kind;
    const char *name;
    Value fn;
    struct MemberTable *next;
} MemberTable;

typedef struct MemberCache {
    const Class *cls;
    Value fn;
    int argc, length;
    const struct MemberCache *next;
} MemberCache;

static MemberTable *table_add(MemberTable *table, MemberKind kind, const char *name, Value fn)
{
    MemberTable *cell = NEW(MemberTable);
    *cell = (MemberTable){kind, name, fn, table};
    return cell;
}

static MemberKind kind_of_builtin(const Builtin *builtin)
{
    switch (builtin->kind) {
    case BUILTIN_STATIC_METHOD:
        return MEMBER_STATIC;
    case BUILTIN_STATIC_FIELD:
        return MEMBER_STATIC_FIELD;
    case BUILTIN_CONSTRUCTOR:
        return MEMBER_CONSTRUCTOR;
    default:
        return MEMBER_METHOD;
    }
}

static MemberTable *table_of(Class *cls)
{
    static MemberTable end;
    MemberTable *known = __atomic_load_n(&cls->members, __ATOMIC_ACQUIRE);
    if (known != NULL)
        return known;
    MemberTable *table = &end;
    if (!(cls->flags & CLASS_DEFINED)) {
        for (const Builtin *row = builtins_begin(); row < builtins_end(); row++) {
            if (row->owner == cls)
                table = table_add(table, kind_of_builtin(row), row->name, (Value)row);
        }
    }
    __atomic_compare_exchange_n(&cls->members, &known, table, false, __ATOMIC_ACQ_REL,
                                __ATOMIC_ACQUIRE);
    return cls->members;
}

/* Counts the calls of member_define, each of which outdates what member_find remembers. */
static uint64_t definitions;

void member_define(Class *cls, MemberKind kind, const char *name, Value fn)
{
    MemberTable *cell = table_add(table_of(cls), kind, name, fn);
    while (!__atomic_compare_exchange_n(&cls->members, &cell->next, cell, false, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE)) {
    }
    __atomic_add_fetch(&definitions, 1, __ATOMIC_RELEASE);
}

/* The JVM spells a hyphen in a member's name as an underscore, and programs use both. */
static bool same_member_name(const char *a, const char *b)
{
    for (; *a != '\0' && *b != '\0'; a++, b++) {
        if ((*a == '-' ? '_' : *a) != (*b == '-' ? '_' : *b))
            return false;
    }
    return *a == *b;
}

Value member_declared(Class *cls, MemberKind kind, const char *name)
{
    for (const MemberTable *cell = table_of(cls); cell->name != NULL; cell = cell->next) {
        if (cell->kind == kind && same_member_name(cell->name, name))
            return cell->fn;
    }
    return NONE;
}

void member_each_declared(Class *cls,
                          void (*visit)(MemberKind kind, const char *name, Value fn, void *data),
                          void *data)
{
    LIST_OF(const MemberTable *) newest_first = {0};
    for (const MemberTable *cell = table_of(cls); cell->name != NULL; cell = cell->next)
        LIST_PUSH(newest_first, cell);
    /* Libraries take the order of a record's fields for that of its constructor's arguments. */
    for (int i = newest_first.count - 1; i >= 0; i--) {
        const MemberTable *cell = newest_first.items[i];
        if (member_declared(cls, cell->kind, cell->name) == cell->fn)
            visit(cell->kind, cell->name, cell->fn, data);
    }
}

static bool accepts(Value fn, int argc)
{
    if (argc < 0)
        return true;
    if (is_closure(fn))
        return function_arity(AS(Closure, fn)->function, argc) != NULL;
    if (has_class(fn, CLS(NativeClosure)))
        fn = (Value)AS(NativeClosure, fn)->native;
    if (has_class(fn, CLS(Builtin)))
        return argc >= AS(Builtin, fn)->min_args && argc <= AS(Builtin, fn)->max_args;
    return true;
}

static Value search_ancestors(Class *cls, MemberKind kind, const char *name, int argc)
{
    bool is_inherited = kind != MEMBER_CONSTRUCTOR || class_has_trait(cls, TRAIT_THROWABLE);
    for (Class **above = class_ancestors(cls); *above != NULL; above++) {
        if (is_foreign_class(cls) && !is_foreign_class(*above) && *above != CLS(IProxy))
            continue;
        Value fn = member_declared(*above, kind, name);
        if (fn != NONE && accepts(fn, argc))
            return fn;
        if (!is_inherited || (kind == MEMBER_CONSTRUCTOR && *above == CLS(Throwable)))
            break;
    }
    return NONE;
}

typedef struct Finding {
    const Class *cls;
    MemberKind kind;
    int argc;
    uint64_t definitions;
    Value fn;
    char name[];
} Finding;

/* C calls methods by name in its loops, and has no site to remember them at. */
Value member_find(Class *cls, MemberKind kind, const char *name, int argc)
{
    static const Finding *findings[256];
    uint32_t hash = (uint32_t)((uintptr_t)cls / sizeof *cls) + (uint32_t)argc;
    for (const char *at = name; *at != '\0'; at++)
        hash = hash * 31 + (uint8_t)*at;
    const Finding **slot = &findings[hash % COUNT_OF(findings)];
    const Finding *known = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    uint64_t now = __atomic_load_n(&definitions, __ATOMIC_ACQUIRE);
    if (known != NULL && known->cls == cls && known->kind == kind && known->argc == argc &&
        known->definitions == now && strcmp(known->name, name) == 0)
        return known->fn;
    Value fn = search_ancestors(cls, kind, name, argc);
    size_t name_size = strlen(name) + 1;
    Finding *found = heap_alloc(sizeof *found + name_size);
    *found = (Finding){cls, kind, argc, now, fn};
    memcpy(found->name, name, name_size);
    __atomic_store_n(slot, found, __ATOMIC_RELEASE);
    return fn;
}

void members_complete(Class *cls)
{
    if (library.load_class == NULL || is_foreign_class(cls))
        return;
    for (Class **above = class_ancestors(cls); *above != NULL; above++)
        if (!((*above)->flags & CLASS_DEFINED))
            library.load_class((*above)->name);
}

/* What marks the stand-in for a Java class that a library names (compiler/loader/imports.c). */
INTERFACE(AbsentClass, "framelet.lang.AbsentClass", "");

void throw_absent_class(const char *name)
{
    if (has_prefix(name, "clojure.lang."))
        THROW(ClassNotFoundException, "%s, a class of JVM Clojure that framelet does not have",
              name);
    THROW(ClassNotFoundException, "%s, a Java class that a JDK (17 or later) would supply", name);
}

static _Noreturn void throw_no_member(const MemberSite *site, Class *cls, int argc)
{
    Value class_value = (Value)cls;
    if (site->owner != NULL && class_extends(site->owner, CLS(AbsentClass)))
        throw_absent_class(site->owner->name);
    if ((cls->flags & CLASS_DEFINED) && site->kind == MEMBER_METHOD &&
        inherits_abstract_method(cls, site->name))
        THROW(AbstractMethodError, "Receiver class %s does not define the method '%s'", cls->name,
              site->name);
    if (site->reach != REACH_ANY && !jdk_is_at_hand())
        THROW(UnsupportedOperationException, "This use of %s.%s needs a JDK (17 or later)",
              cls->name, site->name);
    const Class *hinted = site->hinted_class != NULL ? class_find(site->hinted_class) : NULL;
    if (hinted != NULL && !class_extends(cls, hinted))
        THROW(ClassCastException, "class %s cannot be cast to class %s", cls->name, hinted->name);
    if (site->kind == MEMBER_CONSTRUCTOR)
        THROW(IllegalArgumentException, "No matching ctor found for %S", class_value);
    if (site->kind == MEMBER_STATIC_FIELD)
        THROW(IllegalArgumentException, "Unable to find static field: %s in %S", site->name,
              class_value);
    if (site->kind != MEMBER_STATIC && (site->kind != MEMBER_METHOD || argc == 1))
        THROW(IllegalArgumentException, "No matching field found: %s for %S", site->name,
              class_value);
    THROW(IllegalArgumentException, "No matching method %s found taking %d args for %S", site->name,
          site->kind == MEMBER_STATIC ? argc : argc - 1, class_value);
}

/* Fields and methods without parameters are written alike, so each stands in for the other. */
static Value find_for_site(const MemberSite *site, Class *cls, int argc)
{
    Value fn = member_find(cls, site->kind, site->name, argc);
    if (fn == NONE && site->kind == MEMBER_METHOD && argc == 1)
        fn = member_find(cls, MEMBER_FIELD, site->name, argc);
    if (fn == NONE && site->kind == MEMBER_FIELD)
        fn = member_find(cls, MEMBER_METHOD, site->name, argc);
    if (fn == NONE && site->kind == MEMBER_STATIC && argc == 0)
        fn = member_find(cls, MEMBER_STATIC_FIELD, site->name, argc);
    return fn;
}

static Value resolve_member(const MemberSite *site, Class *cls, int argc)
{
    Value fn = site->reach == REACH_ANY ? find_for_site(site, cls, argc) : NONE;
    if (fn == NONE && site->reach == REACH_ANY) {
        members_complete(cls);
        fn = find_for_site(site, cls, argc);
    }
    if (fn == NONE && foreign_runtime != NULL)
        fn = foreign_runtime->find_member(site, cls, argc);
    if (fn == NONE)
        throw_no_member(site, cls, argc);
    return fn;
}

static bool takes_receiver(MemberKind kind)
{
    return kind == MEMBER_METHOD || kind == MEMBER_FIELD || kind == MEMBER_SET_FIELD;
}

static _Noreturn void throw_nil_receiver(const MemberSite *site)
{
    Value message = string_format("Cannot invoke .%s on nil", site->name);
    Value exception = exception_new(CLS(NullPointerException), message, NIL);
    AS(Exception, exception)->culprit = NIL;
    throw_value(exception);
}

static NOINLINE Value learn_member(MemberSite *site, Class *cls, const Value *args, int argc)
{
    if (cls == CLS(Nil))
        throw_nil_receiver(site);
    if (site->owner != NULL && takes_receiver(site->kind) && !is_instance(args[0], site->owner))
        throw_cast(args[0], site->owner->name);
    Value fn = resolve_member(site, cls, argc);
    if (foreign_runtime != NULL)
        fn = foreign_runtime->share_member(site, cls, fn, args, argc);
    const MemberCache *older = __atomic_load_n(&site->cache, __ATOMIC_ACQUIRE);
    if (older != NULL && older->length == MAX_CACHED_CLASSES)
        older = NULL;
    MemberCache *entry = NEW(MemberCache);
    *entry = (MemberCache){cls, fn, argc, older == NULL ? 1 : older->length + 1, older};
    __atomic_store_n(&site->cache, entry, __ATOMIC_RELEASE);
    return entry->fn;
}

/* A call of a builtin method that the JVM would make by reflection. */
typedef struct ReflectiveCall {
    const MemberSite *site;
    const Value *args;
    int argc;
    const Frame *caller;
    struct ReflectiveCall *outer;
} ReflectiveCall;

static _Thread_local ReflectiveCall *reflective_call;

static void end_reflective_call(void *call)
{
    reflective_call = ((ReflectiveCall *)call)->outer;
}

static NOINLINE Value call_reflectively(const MemberSite *site, Value *args, int argc)
{
    ReflectiveCall call = {site, args, argc, this_thread->frame, reflective_call};
    Cleanup cleanup;
    cleanup_push(&cleanup, end_reflective_call, &call);
    reflective_call = &call;
    Value result = AS(Builtin, args[-1])->code(args, argc);
    cleanup_finish(&cleanup);
    return result;
}

static Value member_site_invoke(Value *args, int argc)
{
    MemberSite *site = AS(MemberSite, args[-1]);
    if (unlikely(argc == 0 && takes_receiver(site->kind)))
        throw_arity(args[-1], argc);
    Class *cls = takes_receiver(site->kind) ? class_of(args[0]) : site->owner;
    const MemberCache *entry = __atomic_load_n(&site->cache, __ATOMIC_ACQUIRE);
    while (entry != NULL && (entry->cls != cls || entry->argc != argc))
        entry = entry->next;
    Value fn = likely(entry != NULL) ? entry->fn : learn_member(site, cls, args, argc);
    if (!has_class(fn, CLS(Builtin)))
        return tail_call(args, fn, argc);
    /* A constructor finds its class through the site. */
    if (site->kind != MEMBER_CONSTRUCTOR)
        args[-1] = fn;
    if (site->is_reflective && argc > 1)
        return call_reflectively(site, args, argc);
    return AS(Builtin, fn)->code(args, argc);
}

const Class *member_site_last_class(const MemberSite *site)
{
    const MemberCache *entry = __atomic_load_n(&site->cache, __ATOMIC_ACQUIRE);
    return entry != NULL ? entry->cls : NULL;
}

bool member_site_takes_receiver(const MemberSite *site)
{
    return takes_receiver(site->kind);
}

Value member_site_learnt(const MemberSite *site, const Class *cls, int argc)
{
    const MemberCache *entry = __atomic_load_n(&site->cache, __ATOMIC_ACQUIRE);
    cls = takes_receiver(site->kind) ? cls : site->owner;
    while (entry != NULL && (entry->cls != cls || entry->argc != argc))
        entry = entry->next;
    return entry != NULL ? entry->fn : NONE;
}

static void member_site_to_string(Value self, Text *out)
{
    const MemberSite *site = AS(MemberSite, self);
    if (site->owner != NULL)
        text_format(out, "%s/", site->owner->name);
    text_format(out, "%s%s", takes_receiver(site->kind) ? "." : "", site->name);
}

CLASS(MemberSite, "framelet.lang.MemberSite", "clojure.lang.AFn clojure.lang.Fn",
      .invoke = member_site_invoke, .to_string = member_site_to_string);

Value member_site_new(MemberKind kind, Class *owner, const char *name)
{
    MemberSite *site = NEW_OBJECT(MemberSite, CLS(MemberSite));
    site->kind = kind;
    site->owner = owner;
    site->name = name;
    return (Value)site;
}

void reject_reflective_argument(Value v)
{
    const ReflectiveCall *call = reflective_call;
    if (v == NIL || call == NULL || call->caller != this_thread->frame)
        return;
    const MemberSite *site = call->site;
    for (int i = 1; i < call->argc; i++) {
        if (call->args[i] != v)
            continue;
        Value message = string_format("Unexpected param type for .%s, expected a number, given: %C",
                                      site->name, v);
        Value exception = exception_new(CLS(IllegalArgumentException), message, NIL);
        AS(Exception, exception)->culprit = v;
        throw_value(exception);
    }
}

Value method_call(const char *name, const Value *args, int argc)
{
    MemberSite site = {.kind = MEMBER_METHOD, .name = name};
    if (args[0] == NIL)
        throw_nil_receiver(&site);
    return call_with(resolve_member(&site, class_of(args[0]), argc), args, argc);
}

Value call_as_interface(Value fn, const char *method, const Value *args, int argc)
{
    Class *cls = class_of(fn);
    bool has_own =
        (cls->flags & CLASS_DEFINED) && member_declared(cls, MEMBER_METHOD, method) != NONE;
    if (!has_own && class_has_trait(cls, TRAIT_IFN))
        return call_with(fn, args, argc);
    Value with_receiver[argc + 1];
    with_receiver[0] = fn;
    for (int i = 0; i < argc; i++)
        with_receiver[i + 1] = args[i];
    return method_call(method, with_receiver, argc + 1);
}

Value construct(Class *cls, const Value *args, int argc)
{
    return call_with(member_site_new(MEMBER_CONSTRUCTOR, cls, "new"), args, argc);
}

Class *constructed_class(const Value *args)
{
    Value callee = args[-1];
    return has_class(callee, CLS(MemberSite)) ? AS(MemberSite, callee)->owner
                                              : AS(Builtin, callee)->owner;
}
