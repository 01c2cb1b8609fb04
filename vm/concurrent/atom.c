/* Atoms and volatiles: references that change at once, on the calling thread. */
#include "vm/collections/vector.h"
#include "vm/concurrent/layouts.h"
#include "vm/concurrent/reference.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/object/member.h"
#include "vm/observe/changes.h"
#include "vm/seqs/seq.h"

/* The method `swap` takes this many arguments singly, the receiver included; then a seq of more. */
#define SWAP_FIXED_ARGS 4

typedef struct Change {
    Value before, after;
} Change;

static Value atom_deref(Value self)
{
    Atom *atom = AS(Atom, self);
    return __atomic_load_n(reference_cell(self, atom->stamp, &atom->value), __ATOMIC_ACQUIRE);
}

static Value *cell_to_change(Atom *atom)
{
    return reference_cell_to_change((Value)atom, &atom->stamp, &atom->value);
}

INTERFACE(IAtom, "clojure.lang.IAtom", "");
INTERFACE(IAtom2, "clojure.lang.IAtom2", "clojure.lang.IAtom");
CLASS(Atom, "clojure.lang.Atom", "clojure.lang.ARef clojure.lang.IAtom2", .deref = atom_deref,
      .meta = reference_meta);

static bool replace_if_unchanged(Atom *atom, Value before, Value after)
{
    Value *cell = cell_to_change(atom);
    if (threads_are_running)
        return __atomic_compare_exchange_n(cell, &before, after, false, __ATOMIC_SEQ_CST,
                                           __ATOMIC_SEQ_CST);
    if (*cell != before)
        return false;
    *cell = after;
    return true;
}

static bool compare_and_set(Atom *atom, Value before, Value after)
{
    if (unlikely(atom->reference.validator != NIL))
        reference_validate(&atom->reference, after);
    if (!replace_if_unchanged(atom, before, after))
        return false;
    if (unlikely(atom->reference.watches != NIL || changes_are_observed()))
        reference_notify(&atom->reference, before, after);
    return true;
}

/* args holds the atom, the function and its further arguments. */
static Change swap(const Value *args, int argc)
{
    for (;;) {
        Value before = atom_deref(args[0]);
        Value after = call_updater(args[1], before, args + 2, argc - 2);
        if (compare_and_set(AS(Atom, args[0]), before, after))
            return (Change){before, after};
    }
}

/* Returns the value that it replaced. */
static Value reset(Atom *atom, Value after)
{
    reference_validate(&atom->reference, after);
    Value before = __atomic_exchange_n(cell_to_change(atom), after, __ATOMIC_SEQ_CST);
    reference_notify(&atom->reference, before, after);
    return before;
}

static Value atom_new(const Value *args)
{
    Atom *atom = NEW_OBJECT(Atom, CLS(Atom));
    atom->value = args[0];
    atom->stamp = stamp_new();
    return (Value)atom;
}

/* Calls the method of a program's own kind of atom. */
static Value call_atom_method(const Class *interface, const char *name, Value *args, int argc)
{
    expect(args[0], interface);
    if (argc <= SWAP_FIXED_ARGS)
        return method_call(name, args, argc);
    args[SWAP_FIXED_ARGS] = seq_from_items(args + SWAP_FIXED_ARGS, (size_t)argc - SWAP_FIXED_ARGS);
    return method_call(name, args, SWAP_FIXED_ARGS + 1);
}

BUILTIN(core_atom, "atom", 1, VARIADIC, "([x] [x & options])",
        "Makes an atom that holds x. The options are :meta, a map, and :validator, a function that "
        "must accept every value that the atom is to hold.")
{
    Value atom = atom_new(args);
    if (argc > 1)
        reference_configure(AS(Reference, atom), args[0], args + 1, argc - 1);
    return atom;
}

BUILTIN(core_swap, "swap!", 2, VARIADIC, "([atom f] [atom f x] [atom f x y] [atom f x y & args])",
        "Sets the atom to (apply f its-value args) and returns the new value. If another thread "
        "changes the atom first, f is called again, so it should have no side effects.")
{
    if (!has_class(args[0], CLS(Atom)))
        return call_atom_method(CLS(IAtom), "swap", args, argc);
    return swap(args, argc).after;
}

BUILTIN(core_swap_vals, "swap-vals!", 2, VARIADIC,
        "([atom f] [atom f x] [atom f x y] [atom f x y & args])",
        "Like swap!, but returns the vector [old new].")
{
    if (!has_class(args[0], CLS(Atom)))
        return call_atom_method(CLS(IAtom2), "swapVals", args, argc);
    Change change = swap(args, argc);
    return VECTOR_OF(change.before, change.after);
}

BUILTIN(core_reset, "reset!", 2, 2, "([atom newval])",
        "Sets the atom to newval, whatever it held, and returns newval.")
{
    if (!has_class(args[0], CLS(Atom)))
        return call_atom_method(CLS(IAtom), "reset", args, argc);
    reset(AS(Atom, args[0]), args[1]);
    return args[1];
}

BUILTIN(core_reset_vals, "reset-vals!", 2, 2, "([atom newval])",
        "Like reset!, but returns the vector [old new].")
{
    if (!has_class(args[0], CLS(Atom)))
        return call_atom_method(CLS(IAtom2), "resetVals", args, argc);
    return VECTOR_OF(reset(AS(Atom, args[0]), args[1]), args[1]);
}

BUILTIN(
    core_compare_and_set, "compare-and-set!", 3, 3, "([atom oldval newval])",
    "Sets the atom to newval only if what it holds is identical to oldval. Tells whether it did.")
{
    if (!has_class(args[0], CLS(Atom)))
        return call_atom_method(CLS(IAtom), "compareAndSet", args, argc);
    return boolean(compare_and_set(AS(Atom, args[0]), args[1], args[2]));
}

CONSTRUCTOR(Atom, 1, 2)
{
    Value atom = atom_new(args);
    if (argc > 1)
        CALL_METHOD("resetMeta", atom, args[1]);
    return atom;
}

static Value swap_as_method(const Builtin *function, Value *args, int argc)
{
    if (argc > SWAP_FIXED_ARGS)
        return tail_apply(args, (Value)function, SWAP_FIXED_ARGS, args[SWAP_FIXED_ARGS]);
    return tail_call(args, (Value)function, argc);
}

METHOD(Atom, swap, 1, SWAP_FIXED_ARGS)
{
    return swap_as_method(&core_swap, args, argc);
}

METHOD(Atom, swapVals, 1, SWAP_FIXED_ARGS)
{
    return swap_as_method(&core_swap_vals, args, argc);
}

METHOD(Atom, reset, 1, 1)
{
    return tail_call(args, (Value)&core_reset, argc);
}

METHOD(Atom, resetVals, 1, 1)
{
    return tail_call(args, (Value)&core_reset_vals, argc);
}

METHOD(Atom, compareAndSet, 2, 2)
{
    return tail_call(args, (Value)&core_compare_and_set, argc);
}

/* Volatiles */

static Value volatile_deref(Value self)
{
    Volatile *box = AS(Volatile, self);
    return __atomic_load_n(reference_cell(self, box->stamp, &box->value), __ATOMIC_ACQUIRE);
}

CLASS(Volatile, "clojure.lang.Volatile", "clojure.lang.IDeref", .deref = volatile_deref);

BUILTIN(core_volatile, "volatile!", 1, 1, "([val])",
        "Makes a volatile that holds val: a box that is cheaper than an atom, but not atomic.")
{
    Volatile *box = NEW_OBJECT(Volatile, CLS(Volatile));
    box->value = args[0];
    box->stamp = stamp_new();
    return (Value)box;
}

INTERNAL(rt_unrecorded, "unrecorded", 1, 1, "([reference])",
         "Gives a new atom, volatile or ref, which no recording is to show or to replace.")
{
    Stamp of_no_era = {LAST_ERA, LAST_ERA};
    if (has_class(args[0], CLS(Atom)))
        AS(Atom, args[0])->stamp = of_no_era;
    else if (has_class(args[0], CLS(Volatile)))
        AS(Volatile, args[0])->stamp = of_no_era;
    else if (has_class(args[0], CLS(Ref)))
        AS(Ref, args[0])->stamp = of_no_era;
    return args[0];
}

BUILTIN(core_vreset, "vreset!", 2, 2, "([vol newval])",
        "Sets the volatile to newval, and returns newval.")
{
    Volatile *box = expect(args[0], CLS(Volatile));
    Value *cell = reference_cell_to_change(args[0], &box->stamp, &box->value);
    Value before = *cell;
    __atomic_store_n(cell, args[1], __ATOMIC_RELEASE);
    announce_change(args[0], before, args[1]);
    return args[1];
}

BUILTIN(core_is_volatile, "volatile?", 1, 1, "([x])", "Tells whether x is a volatile.")
{
    return boolean(has_class(args[0], CLS(Volatile)));
}

CONSTRUCTOR(Volatile, 1, 1)
{
    return tail_call(args, (Value)&core_volatile, argc);
}

METHOD(Volatile, reset, 1, 1)
{
    return tail_call(args, (Value)&core_vreset, argc);
}
