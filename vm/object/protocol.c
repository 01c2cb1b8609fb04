/* Protocol functions: choosing an implementation by the class of the first argument.
 *
 * A protocol is the map in its var, and `extend` replaces that map. Each function keeps an
 * immutable table from class to implementation, which holds for as long as the var has the map that
 * the table was made from. */
#include "vm/object/defined.h"

#include "vm/collections/collection.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/object/function_class.h"
#include "vm/object/layouts.h"
#include "vm/object/var.h"
#include "vm/text/text.h"

#define FIRST_CAPACITY 16
/* Past this many classes the table starts afresh, so that it cannot hold dead types for ever. */
#define MAX_CAPACITY 1024

typedef struct Choice {
    Class *cls;
    Value place; /* as method_at takes it; nil if there is no implementation */
    bool is_inline;
    bool is_final; /* place is the function to call, whatever the receiver */
} Choice;

/* Open addressing, at most half full. */
typedef struct ChoiceTable {
    Value protocol;
    uint32_t epoch;
    uint32_t mask, count;
    Choice choices[];
} ChoiceTable;

static const ChoiceTable no_choices = {.protocol = NONE};

/* The class among the keys of impls that serves instances of cls, or NULL. */
static Class *nearest_extender(Value impls, Class *cls)
{
    Class *nearest = NULL;
    for (Class **ancestor = class_ancestors(cls); *ancestor != NULL; ancestor++)
        if (coll_get(impls, (Value)*ancestor, NIL) != NIL &&
            (nearest == NULL || class_extends(*ancestor, nearest)))
            nearest = *ancestor;
    return nearest;
}

static bool is_plain_extender(Value cls, UNUSED Value functions, UNUSED void *data)
{
    return !is_function_class(cls);
}

/* Whether the receiver is a function, and the protocol was extended to some particular function's
 * class. Then no choice holds for all functions. */
static bool tells_functions_apart(Value protocol, Value receiver)
{
    return has_trait(receiver, TRAIT_FN) &&
           !coll_each_entry(coll_get(protocol, KEYWORD("impls"), NIL), is_plain_extender, NULL);
}

/* The map of functions that `extend` gave for this receiver, or nil. */
static Value find_extension(Value protocol, Value receiver)
{
    Value impls = coll_get(protocol, KEYWORD("impls"), NIL);
    if (receiver == NIL)
        return coll_get(impls, NIL, NIL);
    Class *extender = nearest_extender(impls, tells_functions_apart(protocol, receiver)
                                                  ? visible_class_of(receiver)
                                                  : class_of(receiver));
    return extender == NULL ? NIL : coll_get(impls, (Value)extender, NIL);
}

static bool implements_inline(Value protocol, Value receiver)
{
    Value interface = coll_get(protocol, KEYWORD("on-interface"), NIL);
    return is_class(interface) && is_instance(receiver, AS(Class, interface));
}

static Choice choose(const ProtocolFn *fn, Value protocol, Value receiver)
{
    Value name = AS(Symbol, fn->name)->name;
    Choice choice = {.cls = class_of(receiver)};
    if (is_defined_instance(receiver) && implements_inline(protocol, receiver)) {
        choice.is_inline = true;
        choice.place = coll_get(type_of_instance(receiver)->places, munge_name(name), NIL);
        choice.is_final = is_object(choice.place) && !is_string(choice.place);
        return choice;
    }
    choice.place = coll_get(find_extension(protocol, receiver), keyword_new(NIL, name), NIL);
    choice.is_final =
        choice.place != NIL && !is_truthy(coll_get(protocol, KEYWORD("extend-via-metadata"), NIL));
    return choice;
}

/* The choice for cls, or the empty slot where it would go. */
static inline const Choice *find_slot(const ChoiceTable *table, const Class *cls)
{
    uint32_t index = ((uint32_t)(uintptr_t)cls * UINT32_C(0x9e3779b1)) >> 20;
    for (;; index++) {
        const Choice *choice = &table->choices[index & table->mask];
        if (likely(choice->cls == cls) || choice->cls == NULL)
            return choice;
    }
}

static void insert(ChoiceTable *table, Choice choice)
{
    *(Choice *)find_slot(table, choice.cls) = choice;
    table->count++;
}

static ChoiceTable *table_with(const ChoiceTable *old, Choice added)
{
    uint32_t capacity = FIRST_CAPACITY;
    while (capacity < 2 * (old->count + 1))
        capacity *= 2;
    ChoiceTable *table = heap_alloc(sizeof(ChoiceTable) + capacity * sizeof(Choice));
    table->mask = capacity - 1;
    for (uint32_t i = 0; old->count > 0 && i <= old->mask; i++)
        if (old->choices[i].cls != NULL)
            insert(table, old->choices[i]);
    insert(table, added);
    return table;
}

static Choice choose_and_remember(ProtocolFn *fn, Value receiver)
{
    Value protocol = var_get(fn->protocol_var);
    uint32_t epoch = __atomic_load_n(&method_epoch, __ATOMIC_ACQUIRE);
    const ChoiceTable *old = __atomic_load_n(&fn->table, __ATOMIC_ACQUIRE);
    if (old->protocol != protocol || old->epoch != epoch || 2 * old->count >= MAX_CAPACITY)
        old = &no_choices;
    else if (find_slot(old, class_of(receiver))->cls != NULL)
        return *find_slot(old, class_of(receiver));
    Choice choice = choose(fn, protocol, receiver);
    if (tells_functions_apart(protocol, receiver))
        return choice;
    ChoiceTable *table = table_with(old, choice);
    table->protocol = protocol;
    table->epoch = epoch;
    __atomic_store_n(&fn->table, table, __ATOMIC_RELEASE);
    return choice;
}

static NOINLINE Value find_target(ProtocolFn *fn, Value receiver)
{
    Choice choice = choose_and_remember(fn, receiver);
    Value name = AS(Symbol, fn->name)->name;
    if (choice.is_inline) {
        Value method = method_at(receiver, choice.place);
        if (method == NIL)
            throw_missing_method(receiver, string_to_c(name));
        return method;
    }
    if (ops_of(receiver)->meta != NULL &&
        is_truthy(coll_get(var_get(fn->protocol_var), KEYWORD("extend-via-metadata"), NIL))) {
        Value from_meta = coll_get(meta_of(receiver), fn->name, NIL);
        if (is_truthy(from_meta))
            return from_meta;
    }
    if (choice.place == NIL)
        THROW(IllegalArgumentException,
              "No implementation of method: :%S of protocol: %S found for class: %C", name,
              (Value)fn->protocol_var, receiver);
    return choice.place;
}

Value protocol_fn_target(Value protocol_fn, Value receiver)
{
    ProtocolFn *fn = AS(ProtocolFn, protocol_fn);
    const ChoiceTable *table = __atomic_load_n(&fn->table, __ATOMIC_ACQUIRE);
    if (likely(table->protocol == fn->protocol_var->fast && table->epoch == method_epoch &&
               table->count > 0)) {
        const Choice *choice = find_slot(table, class_of(receiver));
        if (likely(choice->is_final))
            return choice->place;
        if (choice->is_inline && is_fixnum(choice->place))
            return method_at(receiver, choice->place);
    }
    return find_target(fn, receiver);
}

LearntMethod protocol_fn_learnt(Value protocol_fn, const Class *cls)
{
    const ProtocolFn *fn = AS(ProtocolFn, protocol_fn);
    const ChoiceTable *table = __atomic_load_n(&fn->table, __ATOMIC_ACQUIRE);
    LearntMethod learnt = {NIL, fn->protocol_var, table->protocol, table->epoch};
    if (table->protocol != fn->protocol_var->fast || table->epoch != method_epoch ||
        table->count == 0)
        return learnt;
    const Choice *choice = find_slot(table, cls);
    if (choice->is_final || (choice->is_inline && is_fixnum(choice->place)))
        learnt.place = choice->place;
    return learnt;
}

static Value protocol_fn_invoke(Value *args, int argc)
{
    if (argc == 0)
        throw_arity(args[-1], argc);
    return tail_call(args, protocol_fn_target(args[-1], args[0]), argc);
}

static Value protocol_fn_new(Var *protocol_var, Value name, Value meta)
{
    ProtocolFn *fn = NEW_OBJECT(ProtocolFn, CLS(ProtocolFn));
    fn->table = &no_choices;
    fn->protocol_var = protocol_var;
    fn->name = name;
    fn->meta = meta;
    return (Value)fn;
}

static Value protocol_fn_meta(Value fn)
{
    return AS(ProtocolFn, fn)->meta;
}

static Value protocol_fn_with_meta(Value fn, Value meta)
{
    return protocol_fn_new(AS(ProtocolFn, fn)->protocol_var, AS(ProtocolFn, fn)->name, meta);
}

CLASS(ProtocolFn, "clojure.lang.ProtocolFn", "clojure.lang.AFunction", .invoke = protocol_fn_invoke,
      .meta = protocol_fn_meta, .with_meta = protocol_fn_with_meta);

Value protocol_fn_name(Value protocol_fn)
{
    return AS(ProtocolFn, protocol_fn)->name;
}

INTERNAL(rt_protocol_fn, "protocol-fn", 2, 2, "([protocol-var qualified-name])",
         "Makes a function of the protocol that a var holds.")
{
    return protocol_fn_new(expect(args[0], CLS(Var)), (Value)expect(args[1], CLS(Symbol)), NIL);
}

BUILTIN(core_find_protocol_impl, "find-protocol-impl", 2, 2, "([protocol x])",
        "Gives x if its type implements the protocol inline, else the map of functions that was "
        "extended to it, else nil.")
{
    return implements_inline(args[0], args[1]) ? args[1] : find_extension(args[0], args[1]);
}

BUILTIN(core_satisfies, "satisfies?", 2, 2, "([protocol x])",
        "Tells whether the class of x implements the protocol, inline or by extension.")
{
    expect(coll_get(args[0], KEYWORD("on-interface"), NIL), CLS(Class));
    return boolean(implements_inline(args[0], args[1]) || find_extension(args[0], args[1]) != NIL);
}
