/* The functions of clojure.core that find, list and change namespaces. */
#include "vm/core/namespaces.h"

#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/object/builtin.h"

#include "vm/object/upcalls.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

static Value as_symbol(Value v)
{
    return (Value)expect(v, CLS(Symbol));
}

static bool is_loaded_at_start(Value name)
{
    static const char *const names[] = {
        "clojure.core.protocols", "clojure.edn",    "clojure.instant", "clojure.java.io",
        "clojure.main",           "clojure.string", "clojure.uuid",    "clojure.walk",
    };
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (is_symbol_named(name, names[i]))
            return true;
    return false;
}

Namespace *namespace_find_standard(Value name)
{
    if (namespace_find(name) == NULL && is_loaded_at_start(name))
        call1(UPCALL(core_require), name);
    return namespace_find(name);
}

INTERNAL(rt_namespace_exists, "namespace-exists?", 1, 1, "([sym])",
         "Tells whether there is a namespace of this name, and unlike find-ns loads nothing.")
{
    return boolean(namespace_find(as_symbol(args[0])) != NULL);
}

Namespace *the_namespace(Value v)
{
    if (is_namespace(v))
        return AS(Namespace, v);
    Namespace *ns = namespace_find_standard(as_symbol(v));
    if (ns == NULL)
        THROW(Exception, "No namespace: %S found", v);
    return ns;
}

static Value unqualified_symbol(Value v, const char *action)
{
    if (AS(Symbol, as_symbol(v))->ns != NIL)
        THROW(IllegalArgumentException, "Can't %s namespace-qualified symbol", action);
    return v;
}

BUILTIN(core_the_ns, "the-ns", 1, 1, "([x])",
        "Gives the namespace that x is or names. Throws if there is none.")
{
    return (Value)the_namespace(args[0]);
}

BUILTIN(core_find_ns, "find-ns", 1, 1, "([sym])", "Gives the namespace named sym, or nil.")
{
    return (Value)namespace_find_standard(as_symbol(args[0]));
}

BUILTIN(core_create_ns, "create-ns", 1, 1, "([sym])",
        "Gives the namespace named sym, making it first if there is none.")
{
    return (Value)namespace_ensure(as_symbol(args[0]));
}

BUILTIN(core_in_ns, "in-ns", 1, 1, "([name])",
        "Makes the namespace of that name the current one, creating it if need be.")
{
    Value ns = (Value)namespace_ensure(as_symbol(args[0]));
    var_set(UPCALL_VAR(core_ns), ns);
    return ns;
}

BUILTIN(core_remove_ns, "remove-ns", 1, 1, "([sym])",
        "Forgets the namespace named sym and gives it, or nil if there is none.")
{
    Namespace *ns = namespace_find(as_symbol(args[0]));
    if (ns == namespace_core())
        THROW(IllegalArgumentException, "Cannot remove clojure namespace");
    if (ns != NULL)
        namespace_remove(args[0]);
    return (Value)ns;
}

BUILTIN(core_all_ns, "all-ns", 0, 0, "([])", "Gives a seq of every namespace.")
{
    return seq_of(namespace_list());
}

BUILTIN(core_ns_name, "ns-name", 1, 1, "([ns])", "Gives the symbol that names a namespace.")
{
    return the_namespace(args[0])->name;
}

BUILTIN(core_ns_map, "ns-map", 1, 1, "([ns])",
        "Gives a map from each symbol that has a meaning in ns to its var or class.")
{
    return namespace_mappings(the_namespace(args[0]));
}

typedef struct Selection {
    Namespace *ns;
    bool (*accepts)(const Namespace *ns, Value target);
    Value selected;
} Selection;

static bool is_interned(const Namespace *ns, Value target)
{
    return is_var(target) && AS(Var, target)->ns == ns;
}

static bool is_public(const Namespace *ns, Value target)
{
    return is_interned(ns, target) && (AS(Var, target)->flags & VAR_PRIVATE) == 0;
}

static bool is_referred(const Namespace *ns, Value target)
{
    return is_var(target) && AS(Var, target)->ns != ns;
}

static bool is_imported(UNUSED const Namespace *ns, Value target)
{
    return is_class(target);
}

static bool select_mapping(Value symbol, Value target, void *data)
{
    Selection *selection = data;
    if (selection->accepts(selection->ns, target))
        selection->selected = coll_assoc(selection->selected, symbol, target);
    return true;
}

static Value select_mappings(Value ns, bool (*accepts)(const Namespace *ns, Value target))
{
    Selection selection = {the_namespace(ns), accepts, map_empty()};
    /* To list what it refers to would make every var of clojure.core. */
    bool wants_own = accepts == is_interned || accepts == is_public;
    Value mappings = (wants_own ? namespace_own_mappings : namespace_mappings)(selection.ns);
    coll_each_entry(mappings, select_mapping, &selection);
    return selection.selected;
}

BUILTIN(core_ns_interns, "ns-interns", 1, 1, "([ns])",
        "Gives a map from symbol to var of all that ns defines.")
{
    return select_mappings(args[0], is_interned);
}

BUILTIN(core_ns_publics, "ns-publics", 1, 1, "([ns])",
        "Gives a map from symbol to var of what ns defines, apart from its private vars.")
{
    return select_mappings(args[0], is_public);
}

BUILTIN(core_ns_refers, "ns-refers", 1, 1, "([ns])",
        "Gives a map from symbol to var of what ns has taken from other namespaces.")
{
    return select_mappings(args[0], is_referred);
}

BUILTIN(core_ns_imports, "ns-imports", 1, 1, "([ns])",
        "Gives a map from symbol to class of the classes that ns knows by a short name.")
{
    return select_mappings(args[0], is_imported);
}

BUILTIN(core_ns_unmap, "ns-unmap", 2, 2, "([ns sym])", "Takes away the meaning of sym in ns.")
{
    namespace_unmap(the_namespace(args[0]), unqualified_symbol(args[1], "unintern"));
    return NIL;
}

BUILTIN(core_ns_aliases, "ns-aliases", 1, 1, "([ns])",
        "Gives a map from each alias in ns to the namespace that it stands for.")
{
    Value aliases = the_namespace(args[0])->aliases;
    return aliases == NIL ? map_empty() : aliases;
}

BUILTIN(core_alias, "alias", 2, 2, "([alias namespace-sym])",
        "Lets the symbol alias stand for another namespace within the current one.")
{
    namespace_add_alias(namespace_current(), as_symbol(args[0]), the_namespace(args[1]));
    return NIL;
}

BUILTIN(core_ns_unalias, "ns-unalias", 2, 2, "([ns sym])", "Drops the alias sym from ns.")
{
    namespace_remove_alias(the_namespace(args[0]), as_symbol(args[1]));
    return NIL;
}

BUILTIN(core_intern, "intern", 2, 3, "([ns name] [ns name val])",
        "Gives the var of that name in ns, making it if need be. The metadata of name becomes the\n"
        "  var's, and val, if given, its root.")
{
    Namespace *ns = the_namespace(args[0]);
    Var *var = namespace_intern(ns, unqualified_symbol(args[1], "intern"));
    if (argc > 2)
        var_set_root(var, args[2]);
    if (meta_of(args[1]) != NIL)
        var_set_meta(var, meta_of(args[1]));
    return (Value)var;
}

BUILTIN(core_find_var, "find-var", 1, 1, "([sym])",
        "Gives the var that a qualified symbol names, or nil. Its namespace must exist.")
{
    const Symbol *symbol = AS(Symbol, as_symbol(args[0]));
    if (symbol->ns == NIL)
        THROW(IllegalArgumentException, "Symbol must be namespace-qualified");
    Namespace *ns = namespace_find_standard(symbol_new(NIL, symbol->ns));
    if (ns == NULL)
        THROW(IllegalArgumentException, "No such namespace: %S", symbol->ns);
    return (Value)namespace_own_var(ns, symbol_new(NIL, symbol->name));
}

INTERNAL(rt_public_var, "public-var", 2, 2, "([ns sym])",
         "Gives the var that ns defines as sym. Throws if there is none, or it is private.")
{
    Namespace *ns = the_namespace(args[0]);
    Var *var = namespace_own_var(ns, as_symbol(args[1]));
    if (var == NULL)
        THROW(IllegalAccessError, "%S does not exist", args[1]);
    if (!is_public(ns, (Value)var))
        THROW(IllegalAccessError, "%S is not public", args[1]);
    return (Value)var;
}

INTERNAL(rt_refer_var, "refer-var", 2, 2, "([sym v])",
         "Makes sym mean the var v in the current namespace.")
{
    namespace_refer(namespace_current(), unqualified_symbol(args[0], "intern"),
                    (Value)expect(args[1], CLS(Var)));
    return NIL;
}

INTERNAL(rt_refer_core, "refer-core", 0, 1, "([] [excluded])",
         "Refers clojure.core in the current namespace, apart from a set of symbols.")
{
    Value excluded = argc > 0 ? args[0] : NIL;
    if (excluded != NIL && !has_trait(excluded, TRAIT_SET))
        throw_cast(excluded, "clojure.lang.IPersistentSet");
    namespace_refer_core(namespace_current(), excluded);
    return NIL;
}
