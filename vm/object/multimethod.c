/* Multimethods, and the `isa?` relation that they dispatch by.
 *
 * All that can change in a multimethod is one immutable record, replaced as a whole. It includes
 * the methods chosen so far, which hold for as long as the hierarchy is the one they came from. */
#include "vm/collections/collection.h"
#include "vm/collections/equality.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/object/layouts.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"
#include "vm/object/var.h"
#include "vm/observe/eras.h"
#include "vm/observe/journal.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

/* Past this many dispatch values the choices start afresh, so that they cannot grow for ever. */
#define MAX_CHOICES 4096

/* Hierarchies */

static Value relatives(Value hierarchy, Value relation, Value tag)
{
    return coll_get(coll_get(hierarchy, relation, NIL), tag, NIL);
}

static bool is_derived(Value hierarchy, Value child, Value parent)
{
    return coll_contains(relatives(hierarchy, KEYWORD("ancestors"), child), parent);
}

static bool class_is_a(Value hierarchy, Class *child, Value parent)
{
    if (is_class(parent) && class_extends(child, AS(Class, parent)))
        return true;
    for (Class **ancestor = class_ancestors(child); *ancestor != NULL; ancestor++)
        if (is_derived(hierarchy, (Value)*ancestor, parent))
            return true;
    return false;
}

static bool is_a(Value hierarchy, Value child, Value parent)
{
    check_c_stack();
    if (equiv(child, parent) || is_derived(hierarchy, child, parent))
        return true;
    if (is_class(child))
        return class_is_a(hierarchy, AS(Class, child), parent);
    if (!has_trait(child, TRAIT_VECTOR) || !has_trait(parent, TRAIT_VECTOR) ||
        coll_count(child) != coll_count(parent))
        return false;
    for (int64_t i = 0; i < coll_count(child); i++)
        if (!is_a(hierarchy, coll_nth(child, i, NONE), coll_nth(parent, i, NONE)))
            return false;
    return true;
}

BUILTIN(core_isa, "isa?", 2, 3, "([child parent] [h child parent])",
        "Tells whether child equals parent or descends from it, through `derive` or as a class. "
        "Two vectors are compared item by item. h is a hierarchy, by default the global one.")
{
    if (argc == 2)
        return boolean(is_a(UPCALL(core_global_hierarchy), args[0], args[1]));
    expect(args[0], CLS(IPersistentMap));
    return boolean(is_a(args[0], args[1], args[2]));
}

/* Choosing a method */

static bool is_preferred(Value preferences, Value hierarchy, Value x, Value y)
{
    check_c_stack();
    if (coll_contains(coll_get(preferences, x, NIL), y))
        return true;
    if (coll_count(preferences) == 0)
        return false;
    Value parents = UPCALL(core_parents);
    FOR_SEQ (cell, call2(parents, hierarchy, y))
        if (is_preferred(preferences, hierarchy, x, seq_first(cell)))
            return true;
    FOR_SEQ (cell, call2(parents, hierarchy, x))
        if (is_preferred(preferences, hierarchy, seq_first(cell), y))
            return true;
    return false;
}

static bool outranks(const Tables *tables, Value x, Value y)
{
    return is_a(tables->hierarchy, x, y) ||
           is_preferred(tables->preferences, tables->hierarchy, x, y);
}

typedef struct Search {
    const Tables *tables;
    Value dispatch_value;
    ValueList matches;
} Search;

static bool collect_match(Value key, UNUSED Value method, void *data)
{
    Search *search = data;
    if (is_a(search->tables->hierarchy, search->dispatch_value, key))
        LIST_PUSH(search->matches, key);
    return true;
}

/* The method for this very value; else the one whose value outranks all others that match; else
 * the default one, or nil. */
static Value best_method(const MultiFn *multi, const Tables *tables, Value dispatch_value)
{
    Value exact = coll_get(tables->methods, dispatch_value, NIL);
    if (exact != NIL)
        return exact;
    Search search = {.tables = tables, .dispatch_value = dispatch_value};
    coll_each_entry(tables->methods, collect_match, &search);
    if (search.matches.count == 0)
        return coll_get(tables->methods, multi->default_value, NIL);
    const Value *matches = search.matches.items;
    Value best = matches[0];
    for (int i = 1; i < search.matches.count; i++)
        if (outranks(tables, matches[i], best))
            best = matches[i];
    for (int i = 0; i < search.matches.count; i++)
        if (!outranks(tables, best, matches[i]))
            THROW(IllegalArgumentException,
                  "Multiple methods in multimethod '%S' match dispatch value: %S -> %S and %S, and "
                  "neither is preferred",
                  multi->name, dispatch_value, matches[i], best);
    return coll_get(tables->methods, best, NIL);
}

static const Tables *tables_of(Value multi)
{
    return __atomic_load_n(&AS(MultiFn, multi)->tables, __ATOMIC_ACQUIRE);
}

static bool replace_tables(Value multi, const Tables *before, Tables after)
{
    Tables *stored = NEW(Tables);
    *stored = after;
    return __atomic_compare_exchange_n(&AS(MultiFn, multi)->tables, &before, stored, false,
                                       __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
}

static Value get_method(Value self, Value dispatch_value)
{
    const MultiFn *multi = AS(MultiFn, self);
    Value reference = multi->hierarchy_ref;
    Value hierarchy = is_var(reference) ? var_get(AS(Var, reference)) : deref_value(reference);
    const Tables *before = tables_of(self);
    Value choices = before->hierarchy == hierarchy ? before->choices : NIL;
    Value method = coll_get(choices, dispatch_value, NIL);
    if (likely(method != NIL))
        return method;
    Tables after = *before;
    after.hierarchy = hierarchy;
    method = best_method(multi, &after, dispatch_value);
    after.choices =
        coll_assoc(coll_count(choices) < MAX_CHOICES ? choices : NIL, dispatch_value, method);
    if (method != NIL)
        replace_tables(self, before, after);
    return method;
}

static Value dispatch_value_of(Value fn, const Value *args, int argc)
{
    if (argc == 1)
        return is_keyword(fn) ? coll_get(args[0], fn, NIL) : call1(fn, args[0]);
    return argc == 2 ? call2(fn, args[0], args[1]) : call_with(fn, args, argc);
}

static Value multi_fn_invoke(Value *args, int argc)
{
    Value self = args[-1];
    Value dispatch_value = dispatch_value_of(AS(MultiFn, self)->dispatch_fn, args, argc);
    Value method = get_method(self, dispatch_value);
    if (method == NIL)
        THROW(IllegalArgumentException, "No method in multimethod '%S' for dispatch value: %S",
              AS(MultiFn, self)->name,
              dispatch_value == NIL ? string_from_c("null") : dispatch_value);
    return tail_call(args, method, argc);
}

CLASS(MultiFn, "clojure.lang.MultiFn", "clojure.lang.AFn", .invoke = multi_fn_invoke);

/* Making and changing one */

static Value multi_fn_new(Value name, Value dispatch_fn, Value default_value, Value hierarchy_ref)
{
    Tables *tables = NEW(Tables);
    tables->methods = call0(UPCALL(core_hash_map));
    tables->preferences = tables->methods;
    MultiFn *multi = NEW_OBJECT(MultiFn, CLS(MultiFn));
    multi->name = name;
    multi->dispatch_fn = (Value)expect(dispatch_fn, CLS(IFn));
    multi->default_value = default_value;
    multi->hierarchy_ref = (Value)expect(hierarchy_ref, CLS(IRef));
    multi->tables = tables;
    multi->reported = eras.current;
    return (Value)multi;
}

CONSTRUCTOR(MultiFn, 4, 4)
{
    return multi_fn_new(args[0], args[1], args[2], args[3]);
}

INTERNAL(rt_multi_fn, "multi-fn", 4, 4, "([var dispatch-fn default-value hierarchy-ref])",
         "Gives the multimethod that var holds, or else a new one with its name.")
{
    const Var *var = expect(args[0], CLS(Var));
    /* Not var_root: a var of the library is computing its root by this very call. */
    Value root = __atomic_load_n(&var->root, __ATOMIC_ACQUIRE);
    if (has_class(root, CLS(MultiFn)))
        return root;
    return multi_fn_new(AS(Symbol, var->name)->name, args[1], args[2], args[3]);
}

static Value definitions(const Tables *tables)
{
    return vector_new((Value[]){tables->methods, tables->preferences}, 2);
}

static bool redefine(Value multi, const Tables *before, Value methods, Value preferences)
{
    Tables after = {.methods = methods, .preferences = preferences};
    if (!replace_tables(multi, before, after))
        return false;
    /* A recording keeps only the time of it. */
    report_change(multi, &AS(MultiFn, multi)->reported, &(Value){NONE});
    if (journal_is_kept())
        journal_note(multi, definitions(before), definitions(&after));
    return true;
}

INTERNAL(rt_update_multi_fn, "update-multi-fn!", 2, 2, "([multi f])",
         "Replaces the [methods preferences] of a multimethod by f of them.")
{
    expect(args[0], CLS(MultiFn));
    for (;;) {
        const Tables *before = tables_of(args[0]);
        Value after = call1(args[1], definitions(before));
        if (redefine(args[0], before, coll_nth(after, 0, NONE), coll_nth(after, 1, NONE)))
            return NIL;
    }
}

/* A method of NONE removes the key. */
static Value change_method(Value multi, Value key, Value method)
{
    for (;;) {
        const Tables *before = tables_of(multi);
        Value methods = method == NONE ? coll_dissoc(before->methods, key)
                                       : coll_assoc(before->methods, key, method);
        if (redefine(multi, before, methods, before->preferences))
            return multi;
    }
}

METHOD(MultiFn, addMethod, 2, 2)
{
    return change_method(args[0], args[1], (Value)expect(args[2], CLS(IFn)));
}

METHOD(MultiFn, removeMethod, 1, 1)
{
    return change_method(args[0], args[1], NONE);
}

METHOD(MultiFn, preferMethod, 2, 2)
{
    const MultiFn *multi = AS(MultiFn, args[0]);
    Value x = args[1], y = args[2];
    for (;;) {
        const Tables *before = tables_of(args[0]);
        if (is_preferred(before->preferences, deref_value(multi->hierarchy_ref), y, x))
            THROW(IllegalStateException,
                  "Preference conflict in multimethod '%S': %S is already preferred to %S",
                  multi->name, y, x);
        Value outranked = coll_conj(coll_get(before->preferences, x, set_empty()), y);
        if (redefine(args[0], before, before->methods,
                     coll_assoc(before->preferences, x, outranked)))
            return args[0];
    }
}

METHOD(MultiFn, reset, 0, 0)
{
    Value empty = call0(UPCALL(core_hash_map));
    while (!redefine(args[0], tables_of(args[0]), empty, empty))
        ;
    return args[0];
}

METHOD(MultiFn, getMethod, 1, 1)
{
    return get_method(args[0], args[1]);
}

METHOD(MultiFn, getMethodTable, 0, 0)
{
    return tables_of(args[0])->methods;
}

METHOD(MultiFn, getPreferTable, 0, 0)
{
    return tables_of(args[0])->preferences;
}

METHOD(MultiFn, dispatchFn, 0, 0)
{
    return AS(MultiFn, args[0])->dispatch_fn;
}

METHOD(MultiFn, defaultDispatchVal, 0, 0)
{
    return AS(MultiFn, args[0])->default_value;
}

METHOD(MultiFn, hierarchy, 0, 0)
{
    return AS(MultiFn, args[0])->hierarchy_ref;
}
