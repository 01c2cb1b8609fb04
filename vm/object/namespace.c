/* Namespaces and their mappings. Every table is a persistent map that is swapped atomically, so
 * look-ups take no lock. */
#include "vm/object/namespace.h"

#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/io/io.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/seq.h"

#define JAVA_LANG "java.lang."

Library library;

/* A map from name to namespace, or nil. */
static Value namespaces;

/* The classes that every namespace sees, besides those of java.lang that are built in. */
static const char *const default_imports[] = {
    "java.math.BigDecimal",       "java.math.BigInteger",        "java.util.concurrent.Callable",
    "clojure.lang.Compiler",      "java.lang.Deprecated",        "java.lang.Override",
    "java.lang.Package",          "java.lang.RuntimePermission", "java.lang.SecurityManager",
    "java.lang.SuppressWarnings", "java.lang.ThreadGroup",
};

static Value namespace_meta(Value self)
{
    return AS(Namespace, self)->meta;
}

static void namespace_to_string(Value self, Text *out)
{
    text_add_str(out, AS(Namespace, self)->name);
}

CLASS(Namespace, "clojure.lang.Namespace", "clojure.lang.AReference java.io.Serializable",
      .meta = namespace_meta, .to_string = namespace_to_string);

static Value table_get(const Value *table, Value key)
{
    return coll_get(__atomic_load_n(table, __ATOMIC_ACQUIRE), key, NONE);
}

/* Makes key hold value, if it still holds `expected`. NONE stands for no entry. */
static bool table_replace(Value *table, Value key, Value expected, Value value)
{
    Value old = __atomic_load_n(table, __ATOMIC_ACQUIRE);
    while (coll_get(old, key, NONE) == expected) {
        Value updated = value == NONE ? coll_dissoc(old, key) : coll_assoc(old, key, value);
        if (__atomic_compare_exchange_n(table, &old, updated, false, __ATOMIC_ACQ_REL,
                                        __ATOMIC_ACQUIRE))
            return true;
    }
    return false;
}

static void table_put(Value *table, Value key, Value value)
{
    while (!table_replace(table, key, table_get(table, key), value)) {
    }
}

static Value plain_symbol(Value symbol)
{
    const Symbol *parts = expect(symbol, CLS(Symbol));
    return parts->meta == NIL ? symbol : symbol_new(parts->ns, parts->name);
}

Namespace *namespace_find(Value name)
{
    Value ns = table_get(&namespaces, name);
    return ns == NONE ? NULL : AS(Namespace, ns);
}

Namespace *namespace_ensure(Value name)
{
    while (namespace_find(name) == NULL) {
        Namespace *ns = NEW_OBJECT(Namespace, CLS(Namespace));
        ns->name = plain_symbol(name);
        ns->meta = AS(Symbol, name)->meta;
        ns->mappings = ns->aliases = map_empty();
        ns->has_builtins = builtins_exist_in(symbol_c_name(name));
        if (library.attach != NULL)
            library.attach(ns);
        table_replace(&namespaces, ns->name, NONE, (Value)ns);
    }
    return namespace_find(name);
}

void namespace_remove(Value name)
{
    if (namespace_find(name) == namespace_core())
        THROW(IllegalArgumentException, "Cannot remove clojure namespace");
    table_put(&namespaces, name, NONE);
}

static bool add_namespace(UNUSED Value name, Value ns, void *list)
{
    *(Value *)list = vector_conj(*(Value *)list, ns);
    return true;
}

Value namespace_list(void)
{
    Value list = vector_empty();
    coll_each_entry(namespaces, add_namespace, &list);
    return list;
}

Namespace *namespace_core(void)
{
    return AS(Namespace, ONCE(namespace_ensure(SYMBOL("clojure.core"))));
}

Namespace *namespace_current(void)
{
    return expect(UPCALL(core_ns), CLS(Namespace));
}

/* A new var for a name that the library image or a builtin gives ns, or NULL. */
static Var *pending_var(Namespace *ns, Value symbol)
{
    const char *name = symbol_c_name(symbol);
    const Builtin *builtin = ns->has_builtins ? builtin_find(symbol_c_name(ns->name), name) : NULL;
    bool is_in_image = ns->image_entry != NULL && library.find_var(ns, name, NULL);
    if (builtin == NULL && !is_in_image)
        return NULL;
    Var *var = var_new(ns, symbol_new(NIL, AS(Symbol, symbol)->name));
    var->builtin = builtin;
    if (is_in_image) {
        library.find_var(ns, name, var);
    } else {
        var->root = var->fast = (Value)builtin;
        /* While the image is being built, lib/ may yet replace a builtin. */
        var->flags = VAR_META_PENDING | (library.find_var != NULL ? VAR_LINKED : 0);
    }
    return var;
}

/* What ns itself maps symbol to, with no fallback: nil if it was unmapped, NONE if nothing. */
static Value own_mapping(Namespace *ns, Value symbol)
{
    Value target = table_get(&ns->mappings, symbol);
    if (target != NONE || (!ns->has_builtins && ns->image_entry == NULL))
        return target;
    Var *var = pending_var(ns, symbol);
    if (var == NULL)
        return NONE;
    table_replace(&ns->mappings, var->name, NONE, (Value)var);
    return table_get(&ns->mappings, symbol);
}

static bool is_var_of(Value target, const Namespace *ns)
{
    return is_var(target) && AS(Var, target)->ns == ns;
}

Var *namespace_own_var(Namespace *ns, Value symbol)
{
    Value target = own_mapping(ns, symbol);
    return is_var_of(target, ns) ? AS(Var, target) : NULL;
}

static Var *referred_core_var(const Namespace *ns, Value symbol)
{
    if (!ns->refers_core || coll_contains(ns->core_exclusions, symbol))
        return NULL;
    Var *var = namespace_own_var(namespace_core(), symbol);
    return var != NULL && !(var->flags & VAR_PRIVATE) ? var : NULL;
}

static Class *default_import(Value symbol)
{
    const String *name = AS(String, AS(Symbol, symbol)->name);
    if (name->length == 0 || name->units[0] < 'A' || name->units[0] > 'Z')
        return NULL;
    for (size_t i = 0; i < COUNT_OF(default_imports); i++) {
        if (string_equals_c((Value)name, class_simple_name(default_imports[i])))
            return class_find(default_imports[i]);
    }
    return class_find_own(string_to_c(string_format(JAVA_LANG "%S", (Value)name)));
}

Value namespace_lookup(Namespace *ns, Value symbol)
{
    Value target = own_mapping(ns, symbol);
    if (target != NONE)
        return target;
    Var *var = referred_core_var(ns, symbol);
    return var != NULL ? (Value)var : (Value)default_import(symbol);
}

static void check_unqualified(Value symbol)
{
    if (((Symbol *)expect(symbol, CLS(Symbol)))->ns != NIL)
        THROW(IllegalArgumentException, "Can't intern namespace-qualified symbol");
}

static void warn_of_replacement(Value symbol, Value old, const Namespace *ns, Value target)
{
    writer_format(UPCALL(core_err),
                  "WARNING: %S already refers to: %S in namespace: %S, being replaced by: %S\n",
                  symbol, old, ns->name, target);
}

Var *namespace_intern(Namespace *ns, Value symbol)
{
    check_unqualified(symbol);
    for (;;) {
        Value mapped = own_mapping(ns, symbol);
        if (is_var_of(mapped, ns))
            return AS(Var, mapped);
        Value old = mapped != NONE ? mapped : (Value)referred_core_var(ns, symbol);
        Var *var = var_new(ns, plain_symbol(symbol));
        if (!table_replace(&ns->mappings, var->name, mapped, (Value)var))
            continue;
        if (old != NIL)
            warn_of_replacement(symbol, old, ns, (Value)var);
        return var;
    }
}

/* A class may take the place of an earlier one of its name: that is a type being redefined. */
static void check_import(const Namespace *ns, Value symbol, Value old, const Class *cls)
{
    if (is_class(old) && strcmp(AS(Class, old)->name, cls->name) != 0)
        THROW(IllegalStateException, "%S already refers to: %S in namespace: %S", symbol, old,
              ns->name);
}

void namespace_refer(Namespace *ns, Value symbol, Value target)
{
    check_unqualified(symbol);
    Value old = namespace_lookup(ns, symbol);
    if (is_class(target)) {
        check_import(ns, symbol, old, AS(Class, target));
    } else if (old != target && is_var_of(old, ns)) {
        if (!is_var_of(target, namespace_core()))
            writer_format(UPCALL(core_err),
                          "REJECTED: attempt to replace interned var %S with %S in %S, you must "
                          "ns-unmap first\n",
                          old, target, ns->name);
        return;
    } else if (old != target && old != NIL) {
        warn_of_replacement(symbol, old, ns, target);
    }
    table_put(&ns->mappings, plain_symbol(symbol), target);
}

static bool forget_unmapped_core_name(Value symbol, Value target, void *data)
{
    Namespace *ns = data;
    if (target == NIL && referred_core_var(ns, symbol) != NULL)
        table_replace(&ns->mappings, symbol, NIL, NONE);
    return true;
}

static Value intersection(Value set, Value other)
{
    Value shared = set;
    FOR_SEQ (cell, set)
        if (!coll_contains(other, seq_first(cell)))
            shared = coll_disj(shared, seq_first(cell));
    return shared;
}

void namespace_refer_core(Namespace *ns, Value excluded)
{
    /* Referring again takes nothing away. */
    ns->core_exclusions = ns->refers_core ? intersection(excluded, ns->core_exclusions) : excluded;
    ns->refers_core = true;
    coll_each_entry(ns->mappings, forget_unmapped_core_name, ns);
}

void namespace_unmap(Namespace *ns, Value symbol)
{
    if (((Symbol *)expect(symbol, CLS(Symbol)))->ns != NIL)
        THROW(IllegalArgumentException, "Can't unintern namespace-qualified symbol");
    table_put(&ns->mappings, plain_symbol(symbol), NIL);
}

static void materialise_name(const char *name, void *ns)
{
    own_mapping(ns, symbol_new(NIL, string_from_c(name)));
}

static void materialise_all(Namespace *ns)
{
    if (ns->image_entry != NULL)
        library.each_name(ns, materialise_name, ns);
    if (!ns->has_builtins)
        return;
    const char *ns_name = symbol_c_name(ns->name);
    for (const Builtin *row = builtins_begin(); row < builtins_end(); row++) {
        if (row->ns != NULL && strcmp(row->ns, ns_name) == 0)
            materialise_name(row->name, ns);
    }
}

Value namespace_own_mappings(Namespace *ns)
{
    materialise_all(ns);
    return __atomic_load_n(&ns->mappings, __ATOMIC_ACQUIRE);
}

typedef struct Listing {
    Namespace *ns;
    Value mappings;
} Listing;

static bool list_symbol(Value symbol, UNUSED Value ignored, void *data)
{
    Listing *listing = data;
    Value target = namespace_lookup(listing->ns, symbol);
    if (target != NIL)
        listing->mappings = coll_assoc(listing->mappings, symbol, target);
    return true;
}

static bool list_class(Value cls, void *listing)
{
    Value symbol = symbol_new(NIL, string_from_c(class_simple_name(AS(Class, cls)->name)));
    return default_import(symbol) != AS(Class, cls) || list_symbol(symbol, NIL, listing);
}

/* A finished listing, with all that it was made from. */
typedef struct KeptListing {
    struct ListingInputs {
        Value own, core, exclusions, refers_core;
    } inputs;
    Value mappings;
} KeptListing;

static struct ListingInputs listing_inputs(const Namespace *ns)
{
    return (struct ListingInputs){ns->mappings, namespace_core()->mappings, ns->core_exclusions,
                                  boolean(ns->refers_core)};
}

static KeptListing *list_mappings(Namespace *ns)
{
    if (ns->refers_core)
        materialise_all(namespace_core());
    materialise_all(ns);
    KeptListing *kept = NEW(KeptListing);
    kept->inputs = listing_inputs(ns);
    Listing listing = {ns, map_empty()};
    seq_each(class_list(), list_class, &listing);
    if (ns->refers_core)
        coll_each_entry(namespace_core()->mappings, list_symbol, &listing);
    coll_each_entry(ns->mappings, list_symbol, &listing);
    kept->mappings = listing.mappings;
    return kept;
}

/* Code analyzers ask for the mappings of every namespace after each macro that they expand. */
Value namespace_mappings(Namespace *ns)
{
    struct ListingInputs inputs = listing_inputs(ns);
    const KeptListing *kept = __atomic_load_n(&ns->listing, __ATOMIC_ACQUIRE);
    if (kept == NULL || memcmp(&kept->inputs, &inputs, sizeof inputs) != 0) {
        kept = list_mappings(ns);
        __atomic_store_n(&ns->listing, kept, __ATOMIC_RELEASE);
    }
    return kept->mappings;
}

void namespace_add_alias(Namespace *ns, Value alias, Namespace *target)
{
    table_replace(&ns->aliases, plain_symbol(alias), NONE, (Value)target);
    Value aliased = table_get(&ns->aliases, alias);
    if (aliased != (Value)target)
        THROW(IllegalStateException, "Alias %S already exists in namespace %S, aliasing %S", alias,
              ns->name, aliased);
}

void namespace_remove_alias(Namespace *ns, Value alias)
{
    table_put(&ns->aliases, alias, NONE);
}

Namespace *namespace_for(Namespace *ns, Value name)
{
    Value aliased = table_get(&ns->aliases, name);
    return aliased != NONE ? AS(Namespace, aliased) : namespace_find(name);
}
