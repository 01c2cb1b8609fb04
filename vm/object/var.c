/* Vars: roots, metadata and dynamic bindings. */
#include "vm/object/var.h"

#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/exec/frames.h"
#include "vm/exec/redefinition.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"
#include "vm/object/namespace.h"
#include "vm/object/upcalls.h"
#include "vm/observe/changes.h"
#include "vm/observe/journal.h"
#include "vm/text/text.h"

#define SLOW_READ_FLAGS (VAR_THREAD_BOUND | VAR_COMPUTED | VAR_ROOT_PENDING | VAR_HAS_PAST)

/* What Thread.bindings points to. */
typedef struct BindingFrame {
    Object header;
    Value bindings; /* every binding in force: a map from var to VarBinding */
    Value outer;
    /* The call that pushed it, for the debugger. It may have ended, so it is only compared. */
    const Thread *thread;
    int depth;
    const struct Proto *proto;
    VarBinding *recent[4]; /* some of those that have been looked up, by the address of the var */
} BindingFrame;

typedef struct Unbound {
    Object header;
    Var *var;
} Unbound;

/* Keeps a var's flags, root and `fast` in step. Nothing throws while it is held. */
static pthread_mutex_t update_lock = PTHREAD_MUTEX_INITIALIZER;

bool any_builtin_redefined;

static Value var_invoke(Value *args, int argc)
{
    return tail_call(args, var_get(AS(Var, args[-1])), argc);
}

static Value var_deref(Value self)
{
    return var_get(AS(Var, self));
}

static Value var_meta_op(Value self)
{
    note_in_past(self);
    return var_meta(AS(Var, self));
}

static void var_to_string(Value self, Text *out)
{
    const Var *var = AS(Var, self);
    if (var->ns != NULL)
        text_format(out, "#'%S/%S", var->ns->name, var->name);
    else if (var->name != NIL)
        text_format(out, "#<Var: %S>", var->name);
    else
        text_add_c(out, "#<Var: --unnamed-->");
}

static Value unbound_invoke(Value *args, UNUSED int argc)
{
    THROW(IllegalStateException, "Attempting to call unbound fn: %S",
          (Value)AS(Unbound, args[-1])->var);
}

static void unbound_to_string(Value self, Text *out)
{
    text_format(out, "Unbound: %S", (Value)AS(Unbound, self)->var);
}

INTERFACE(Settable, "clojure.lang.Settable", "");
CLASS(Var, "clojure.lang.Var",
      "clojure.lang.ARef clojure.lang.IFn clojure.lang.IRef clojure.lang.Settable "
      "java.io.Serializable",
      .invoke = var_invoke, .deref = var_deref, .meta = var_meta_op, .to_string = var_to_string);
CLASS(Var_Unbound, "clojure.lang.Var$Unbound", "clojure.lang.AFn", .invoke = unbound_invoke,
      .to_string = unbound_to_string);
CLASS(Var_TBox, "clojure.lang.Var$TBox", "");
CLASS(Var_Frame, "clojure.lang.Var$Frame", "");

Var *var_new(Namespace *ns, Value name)
{
    Var *var = NEW_OBJECT(Var, CLS(Var));
    var->ns = ns;
    var->name = name;
    var->root = var->fast = NONE;
    return var;
}

static uint32_t flags_of(const Var *var)
{
    return __atomic_load_n(&var->flags, __ATOMIC_ACQUIRE);
}

static void publish_flags(Var *var, uint32_t flags)
{
    __atomic_store_n(&var->flags, flags, __ATOMIC_RELEASE);
    __atomic_store_n(&var->fast, flags & SLOW_READ_FLAGS ? NONE : var->root, __ATOMIC_RELEASE);
    if (var->builtin != NULL && var->image_entry == NULL && !var_holds_its_builtin(var))
        __atomic_store_n(&any_builtin_redefined, true, __ATOMIC_RELAXED);
}

void var_set_flag(Var *var, VarFlag flag, bool is_set)
{
    pthread_mutex_lock(&update_lock);
    publish_flags(var, is_set ? var->flags | flag : var->flags & ~(uint32_t)flag);
    pthread_mutex_unlock(&update_lock);
}

/* Threads may race to work out a pending part. The first to finish wins, and no lock is held while
 * library code runs. */
static void settle(Var *var, VarFlag pending, Value *slot, Value value)
{
    pthread_mutex_lock(&update_lock);
    if (var->flags & pending) {
        *slot = value;
        publish_flags(var, var->flags & ~(uint32_t)pending);
    }
    pthread_mutex_unlock(&update_lock);
}

/* Invariant: a link has its root before the root of its twin first changes (var_set_root), and from
 * then on only `relink!` changes it. */
Var *var_linked(Var *var)
{
    if (!(flags_of(var) & VAR_LINKED))
        return var;
    Var *link = __atomic_load_n(&var->twin, __ATOMIC_ACQUIRE);
    if (link != NULL)
        return link;
    Var *made = var_new(var->ns, var->name);
    made->twin = var;
    made->builtin = var->image_entry == NULL ? var->builtin : NULL;
    made->flags = VAR_IS_LINK | VAR_ROOT_PENDING;
    bool is_first = __atomic_compare_exchange_n(&var->twin, &link, made, false, __ATOMIC_ACQ_REL,
                                                __ATOMIC_ACQUIRE);
    return is_first ? made : link;
}

/* Returns false if this thread is in the middle of working the root out. */
static bool load_pending_root(const Var *var, Value *root)
{
    if (!(var->flags & VAR_IS_LINK))
        return library.load_root(var, root);
    /* A thread that looks at the past may see a stub there, which the link must not keep. */
    var_root(var->twin);
    *root = __atomic_load_n(&var->twin->root, __ATOMIC_ACQUIRE);
    return *root != NONE;
}

Value var_root(Var *var)
{
    Value root;
    if ((flags_of(var) & VAR_ROOT_PENDING) && load_pending_root(var, &root))
        settle(var, VAR_ROOT_PENDING, &var->root, root);
    const Value *cell = &var->root;
    if (flags_of(var) & VAR_HAS_PAST)
        cell = reference_cell((Value)var, var->stamp, &var->root);
    return __atomic_load_n(cell, __ATOMIC_ACQUIRE);
}

static bool has_had_root(const Var *var)
{
    return var->root != NONE || var->version > 0;
}

/* Each part of the library loads once, when it is first needed, which may be while a thread looks
 * at the past. What that does must last; so the protocols that it adds to, which are maps, have
 * only a present. It adds nothing to the global hierarchy. */
static bool extends_library(const Var *var, Value root)
{
    bool are_maps = var->root != NONE && root != NONE && has_trait(var->root, TRAIT_MAP) &&
                    has_trait(root, TRAIT_MAP);
    return var->image_entry != NULL &&
           ((are_maps && var != UPCALL_VAR(core_global_hierarchy)) || is_loading_library());
}

bool var_is_in_past(Var *var)
{
    return has_had_root(var) && !extends_library(var, NONE) &&
           reference_cell((Value)var, var->stamp, &var->root) != &var->root;
}

static Value *root_cell_to_change(Var *var, Value root)
{
    if (likely(eras.to_report == 0) || var->ns == NULL || extends_library(var, root))
        return &var->root;
    if (!has_had_root(var))
        var->stamp = (Stamp){eras.current, eras.current};
    else if (var->stamp.born < eras.viewed)
        var_set_flag(var, VAR_HAS_PAST, true);
    return reference_cell_to_change((Value)var, &var->stamp, &var->root);
}

static Value unbound_new(Var *var)
{
    Unbound *unbound = NEW_OBJECT(Unbound, CLS(Var_Unbound));
    unbound->var = var;
    return (Value)unbound;
}

void var_set_root(Var *var, Value root)
{
    if (root != NONE)
        reference_validate(&var->reference, root);
    if (flags_of(var) & VAR_LINKED)
        var_root(var_linked(var));
    /* Announcing a change of the library's var would load its old root. */
    bool is_observed = changes_are_observed() && var->image_entry == NULL;
    bool is_watched = (var->reference.watches != NIL || is_observed) && root != NONE;
    bool is_noted = journal_is_kept();
    Value old = is_watched || is_noted ? var_root(var) : NONE;
    if (is_noted)
        journal_note((Value)var, old == NONE ? (Value)var : old, root == NONE ? (Value)var : root);
    Value *cell = root_cell_to_change(var, root);
    pthread_mutex_lock(&update_lock);
    __atomic_store_n(cell, root, __ATOMIC_RELEASE);
    var->version += cell == &var->root;
    publish_flags(var, var->flags & ~(uint32_t)VAR_ROOT_PENDING);
    pthread_mutex_unlock(&update_lock);
    if (is_watched)
        reference_notify(&var->reference, old == NONE ? unbound_new(var) : old, root);
}

INTERNAL(rt_relink, "relink!", 1, 1, "([var])",
         "Makes the runtime's own code use the var's present root, as a patch does.")
{
    Var *var = expect(args[0], CLS(Var)), *link = var_linked(var);
    Value root = var_root(var);
    if (link == var || root == NONE)
        return NIL;
    pthread_mutex_lock(&update_lock);
    __atomic_store_n(&link->root, root, __ATOMIC_RELEASE);
    link->version++;
    publish_flags(link, link->flags & ~(uint32_t)VAR_ROOT_PENDING);
    pthread_mutex_unlock(&update_lock);
    return NIL;
}

static Value with_identity(const Var *var, Value meta)
{
    meta = coll_assoc(meta, KEYWORD("name"), var->name);
    return coll_assoc(meta, KEYWORD("ns"), (Value)var->ns);
}

static Value builtin_meta(const Builtin *builtin)
{
    return MAP_OF(KEYWORD("arglists"), library.read(string_from_c(builtin->arglists)),
                  KEYWORD("doc"), string_from_c(builtin->doc));
}

Value var_meta(Var *var)
{
    if (flags_of(var) & VAR_META_PENDING) {
        Value meta = var->image_entry != NULL ? library.load_meta(var) : builtin_meta(var->builtin);
        settle(var, VAR_META_PENDING, &var->reference.meta, with_identity(var, meta));
    }
    return var->reference.meta != NIL ? var->reference.meta : with_identity(var, NIL);
}

static uint32_t flag_if(Value meta, Value key, VarFlag flag)
{
    return is_truthy(coll_get(meta, key, NIL)) ? flag : 0;
}

void var_set_meta(Var *var, Value meta)
{
    uint32_t replaced = VAR_MACRO | VAR_PRIVATE | VAR_WANTS_FRAMES | VAR_META_PENDING;
    uint32_t mirrored = flag_if(meta, KEYWORD("macro"), VAR_MACRO) |
                        flag_if(meta, KEYWORD("private"), VAR_PRIVATE) |
                        flag_if(meta, KEYWORD("lexical-frames"), VAR_WANTS_FRAMES);
    meta = with_identity(var, meta);
    pthread_mutex_lock(&update_lock);
    var->reference.meta = meta;
    publish_flags(var, (var->flags & ~replaced) | mirrored);
    pthread_mutex_unlock(&update_lock);
}

Value bindings_places(Value bindings)
{
    return bindings == NIL ? map_empty() : AS(BindingFrame, bindings)->bindings;
}

static Value bindings_in_force(void)
{
    return bindings_places(this_thread->bindings);
}

static VarBinding *binding_of(const Var *var)
{
    if (!(flags_of(var) & VAR_THREAD_BOUND))
        return NULL;
    if (this_thread->bindings == NIL)
        return NULL;
    BindingFrame *frame = AS(BindingFrame, this_thread->bindings);
    VarBinding **recent = &frame->recent[(uintptr_t)var / sizeof(Var) % COUNT_OF(frame->recent)];
    VarBinding *binding = __atomic_load_n(recent, __ATOMIC_RELAXED);
    if (binding == NULL || binding->var != var) {
        binding = AS(VarBinding, coll_get(frame->bindings, (Value)var, NIL));
        if (binding != NULL)
            __atomic_store_n(recent, binding, __ATOMIC_RELAXED);
    }
    return binding;
}

bool var_is_thread_bound(Var *var)
{
    return binding_of(var) != NULL;
}

static Value value_or_none(Var *var)
{
    const VarBinding *binding = binding_of(var);
    if (binding != NULL)
        return binding->value;
    Value root = var_root(var);
    return root != NONE && (flags_of(var) & VAR_COMPUTED) ? call0(root) : root;
}

Value var_get_slow(Var *var)
{
    Value value = value_or_none(var);
    return value == NONE ? unbound_new(var) : value;
}

Value var_get_or_nil(Var *var)
{
    Value value = value_or_none(var);
    return value == NONE ? NIL : value;
}

void var_set(Var *var, Value value)
{
    VarBinding *binding = binding_of(var);
    if (binding == NULL)
        THROW(IllegalStateException, "Can't change/establish root binding of: %S with set",
              var->name);
    if (binding->owner != this_thread)
        THROW(IllegalStateException, "Can't set!: %S from non-binding thread", var->name);
    reference_validate(&var->reference, value);
    report_change((Value)binding, &binding->reported, &binding->value);
    Value before = binding->value;
    binding->value = value;
    announce_change((Value)var, before, value);
}

static bool add_binding(Value key, Value value, void *data)
{
    BindingFrame *frame = data;
    Var *var = expect(key, CLS(Var));
    if (!(flags_of(var) & VAR_DYNAMIC))
        THROW(IllegalStateException, "Can't dynamically bind non-dynamic var: %S/%S",
              var->ns != NULL ? var->ns->name : NIL, var->name);
    reference_validate(&var->reference, value);
    if (!(flags_of(var) & VAR_THREAD_BOUND))
        var_set_flag(var, VAR_THREAD_BOUND, true);
    VarBinding *binding = NEW_OBJECT(VarBinding, CLS(Var_TBox));
    binding->value = value;
    binding->var = var;
    binding->owner = this_thread;
    binding->reported = eras.current;
    frame->bindings = coll_assoc(frame->bindings, key, (Value)binding);
    return true;
}

void bindings_push(Value map)
{
    BindingFrame *frame = NEW_OBJECT(BindingFrame, CLS(Var_Frame));
    frame->bindings = bindings_in_force();
    frame->outer = this_thread->bindings;
    frame->thread = this_thread;
    frame->depth = (int)(this_thread->frame - this_thread->frames);
    frame->proto = this_thread->frame->proto;
    coll_each_entry(map, add_binding, frame);
    this_thread->bindings = (Value)frame;
}

void bindings_pop(void)
{
    if (this_thread->bindings == NIL)
        THROW(IllegalStateException, "Pop without matching push");
    this_thread->bindings = AS(BindingFrame, this_thread->bindings)->outer;
}

static bool was_pushed_inside(const BindingFrame *pushed, const Thread *thread, const Frame *call)
{
    const Frame *pusher = thread->frames + pushed->depth;
    return pushed->thread == thread && pusher > call && pusher <= thread->frame &&
           pusher->proto == pushed->proto;
}

Value bindings_seen_by(const Thread *thread, const Frame *call, Value bindings)
{
    while (bindings != NIL && was_pushed_inside(AS(BindingFrame, bindings), thread, call))
        bindings = AS(BindingFrame, bindings)->outer;
    return bindings;
}

static bool add_bound_value(Value var, Value binding, void *map)
{
    *(Value *)map = coll_assoc(*(Value *)map, var, AS(VarBinding, binding)->value);
    return true;
}

Value bindings_map(void)
{
    Value map = map_empty();
    coll_each_entry(bindings_in_force(), add_bound_value, &map);
    return map;
}

static void restore_bindings(void *saved)
{
    this_thread->bindings = (Value)saved;
}

Value with_bindings(Value map, Value (*body)(void *data), void *data)
{
    Cleanup cleanup;
    cleanup_push(&cleanup, restore_bindings, (void *)this_thread->bindings);
    bindings_push(map);
    Value result = body(data);
    cleanup_finish(&cleanup);
    return result;
}

Var *var_named(const char *ns, const char *name)
{
    return namespace_intern(namespace_ensure(symbol_from_c(ns)),
                            symbol_new(NIL, string_from_c(name)));
}

Var *var_define_dynamic(const char *ns, const char *name, Value root)
{
    Var *var = var_named(ns, name);
    var_set_root(var, root);
    var_set_flag(var, VAR_DYNAMIC, true);
    return var;
}
