/* Showing atoms, refs, volatiles, vars and bindings as they were at a step.
 *
 * While the var framelet.rt/past holds a Past, each reference older than its recording has a
 * stand-in cell. That starts with what the reference held before its next change, or else with what
 * it holds now. Writes go to the stand-in, and end with the Past.
 *
 * Reading a var makes no test for this. One whose root has changed gets VAR_HAS_PAST when a
 * recording is first looked into, and is read the slow way from then on.
 *
 * A Past is *isolated* before code is evaluated in it. From then on, each value that comes in
 * through a local or a stand-in is copied where it could change (copies.h), and is noted if it
 * shows its final state. So each var that may hold such a value gets VAR_HAS_PAST too. */
#include "debug/record/past.h"

#include <assert.h>

#include "debug/context/context.h"
#include "debug/record/copies.h"
#include "debug/record/history.h"
#include "debug/store/code.h"
#include "debug/store/values.h"
#include "vm/base/identity_table.h"
#include "vm/base/value_list.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/concurrent/layouts.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/exec/frames.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/object/namespace.h"
#include "vm/object/var.h"
#include "vm/seqs/seq.h"

#define MOST_NOTES 20

/* What evaluation has read that may not be as it was. A source is a name, or a reference. */
typedef struct Notes {
    Value final, withheld, ahead, final_parts; /* vectors of sources */
    bool has_read_ref;
} Notes;

typedef struct Past {
    Object header;
    Recording *recording;
    int64_t time;
    Value roots; /* a map from some vars to the roots that they are to have instead */
    IdentityTable cells;
    bool is_isolated;
    Copies copies;
    Notes *notes; /* shared with the Past that it was made in, as by a search */
} Past;

/* Guards every Past, and each recording's `settled`. */
static Mutex mutex;

CLASS(Past, "framelet.record.Past", "");

static Var *past_var(void)
{
    return AS(Var, ONCE(var_define_dynamic("framelet.rt", "past", NIL)));
}

/* NULL if this thread is in the present. */
static Past *current_past(void)
{
    Value bound = var_get(past_var());
    return has_class(bound, CLS(Past)) ? AS(Past, bound) : NULL;
}

static bool is_ahead(const Past *past, Value var_or_multimethod)
{
    const Value *next = next_change(past->recording, var_or_multimethod, past->time);
    return next != NULL && next[CHANGE_BEFORE] == var_or_multimethod;
}

static void note(Value *sources, Value source)
{
    for (int64_t i = coll_count(*sources) - 1; i >= 0; i--)
        if (vector_at(*sources, i) == source)
            return;
    if (coll_count(*sources) < MOST_NOTES)
        *sources = vector_conj(*sources, source);
}

/* The value that evaluated code is to get. The caller locks. */
static Value admit(Past *past, Value source, Value v)
{
    if (!past->is_isolated || !is_object(v))
        return v;
    unsigned holding = 0;
    Value copy = copy_changeable(&past->copies, past->recording, v, &holding);
    if ((holding & HOLDS_FINAL_STATE) || (has_class(v, CLS(MultiFn)) && is_ahead(past, v)))
        note(&past->notes->final, source);
    if (holding & HOLDS_WITHHELD)
        note(&past->notes->withheld, source);
    return copy;
}

static Value *stand_in(Past *past, Value reference, const Value *own)
{
    Value now = __atomic_load_n(own, __ATOMIC_ACQUIRE);
    Value *cell = NEW(Value);
    Value root = is_var(reference) ? coll_get(past->roots, reference, NONE) : NONE;
    if (has_class(reference, CLS(Ref))) {
        Version *version = NEW(Version);
        version->value =
            admit(past, reference,
                  held_then(past->recording, reference, past->time, AS(Version, now)->value));
        past->notes->has_read_ref = true;
        *cell = (Value)version;
        return cell;
    }
    if (past->is_isolated && root == NONE && is_var(reference) && is_ahead(past, reference))
        note(&past->notes->ahead, reference);
    *cell = admit(past, reference,
                  root != NONE ? root : held_then(past->recording, reference, past->time, now));
    return cell;
}

static Value *cell_in_past(Value reference, uint32_t born, Value *own)
{
    Past *past = current_past();
    if (past == NULL || born >= past->recording->era)
        return own;
    Cleanup cleanup;
    mutex_enter(&mutex, &cleanup);
    Value *cell = AS(Value, identity_get(&past->cells, (void *)reference));
    if (cell == NULL) {
        cell = stand_in(past, reference, own);
        *identity_slot(&past->cells, (void *)reference) = (Value)cell;
    }
    mutex_leave(&cleanup);
    return cell;
}

static Value original_in_past(Value object)
{
    /* Finding the Past hashes its var. */
    Past *past = is_var(object) ? NULL : current_past();
    if (past == NULL || !past->is_isolated)
        return object;
    Cleanup cleanup;
    mutex_enter(&mutex, &cleanup);
    Value original = copy_original(&past->copies, object);
    mutex_leave(&cleanup);
    return original;
}

/* Whether it is an atom, a ref or a var that the recorded program may have had. */
static bool is_older_than(const Past *past, Value reference)
{
    const Stamp *stamp = has_class(reference, CLS(Atom))  ? &AS(Atom, reference)->stamp
                         : has_class(reference, CLS(Ref)) ? &AS(Ref, reference)->stamp
                         : is_var(reference) && AS(Var, reference)->version > 0
                             ? &AS(Var, reference)->stamp
                             : NULL;
    return past != NULL && stamp != NULL && stamp->born < past->recording->era;
}

/* A namespace may be loaded in the past, and what it does must last. */
static void refuse_change(Value reference, const char *part)
{
    if (is_older_than(current_past(), reference) && !is_loading_library())
        THROW(IllegalStateException,
              "The %s of %s cannot be changed in the past, as that could not be undone", part,
              is_var(reference) ? "a var" : "a reference");
}

static void note_final_part(Value reference)
{
    if (is_var(reference) && AS(Var, reference)->image_entry != NULL)
        return;
    Past *past = current_past();
    if (!is_older_than(past, reference) || !past->is_isolated)
        return;
    Cleanup cleanup;
    mutex_enter(&mutex, &cleanup);
    note(&past->notes->final_parts, reference);
    mutex_leave(&cleanup);
}

static void mark_var(const Value *change)
{
    Value reference = change[CHANGE_REFERENCE];
    if (is_var(reference) && !gives_var_a_root(change) && reference != (Value)past_var())
        var_set_flag(AS(Var, reference), VAR_HAS_PAST, true);
}

/* Those that change after eras.viewed is set mark themselves. */
static void mark_changed_vars(Recording *recording)
{
    if (__atomic_load_n(&recording->has_marked_vars, __ATOMIC_ACQUIRE))
        return;
    for (int i = 0; i < recording->changes.count; i++)
        for (size_t j = 0; j < recording->changes.items[i].value_count; j += CHANGE_SIZE)
            mark_var(&recording->changes.items[i].values[j]);
    for (const FirstChange *change = recording->first_changes; change != NULL;
         change = __atomic_load_n(&change->later, __ATOMIC_ACQUIRE))
        mark_var(change->parts);
    __atomic_store_n(&recording->has_marked_vars, true, __ATOMIC_RELEASE);
}

RECORD_INTERNAL(past_bindings, "past-bindings", 3, 3, "([recording time roots])",
                "A map of what to bind so that references are as they were at that time, except "
                "that the vars in the map roots have those.")
{
    Past *past = NEW_OBJECT(Past, CLS(Past));
    past->recording = as_recording(args[0]);
    past->time = as_long(args[1]);
    past->roots = args[2];
    past->notes = current_past() != NULL ? current_past()->notes : NEW(Notes);
    if (past->notes->final == NIL)
        *past->notes =
            (Notes){vector_empty(), vector_empty(), vector_empty(), vector_empty(), false};
    Value bindings = MAP_OF((Value)past_var(), (Value)past);
    PROVIDE(services.cell_in_past, cell_in_past);
    PROVIDE(services.original_in_past, original_in_past);
    PROVIDE(services.refuse_in_past, refuse_change);
    PROVIDE(services.note_in_past, note_final_part);
    if (eras.viewed < past->recording->era)
        __atomic_store_n(&eras.viewed, past->recording->era, __ATOMIC_SEQ_CST);
    mark_changed_vars(past->recording);
    return bindings;
}

RECORD_INTERNAL(present_bindings, "present-bindings", 0, 0, "([])",
                "A map of what to bind to leave the past.")
{
    return MAP_OF((Value)past_var(), NIL);
}

/* Isolating */

static bool mark_if_it_may_hold(UNUSED Value name, Value target, void *ns)
{
    if (!is_var(target) || AS(Var, target)->ns != ns)
        return true;
    Value root = __atomic_load_n(&AS(Var, target)->root, __ATOMIC_ACQUIRE);
    bool is_bare_function =
        root != NONE && is_closure(root) && AS(Closure, root)->function->capture_count == 0;
    if (is_object(root) && !is_bare_function && !has_class(root, CLS(ProtocolFn)))
        var_set_flag(AS(Var, target), VAR_HAS_PAST, true);
    return true;
}

static void isolate(Past *past)
{
    if (past->is_isolated)
        return;
    if (past->recording->settled == NULL) {
        FOR_SEQ (cell, namespace_list()) {
            Namespace *ns = AS(Namespace, seq_first(cell));
            if (!is_library_namespace(ns->name))
                coll_each_entry(ns->mappings, mark_if_it_may_hold, ns);
        }
        past->recording->settled = NEW(IdentityTable);
    }
    past->cells = (IdentityTable){0};
    past->is_isolated = true;
}

RECORD_INTERNAL(
    admit_to_past, "admit", 2, 2, "([source value])",
    "Isolates the past that this thread looks at, and gives what code that is evaluated "
    "there is to have for a value. In the present, gives the value.")
{
    Past *past = current_past();
    if (past == NULL)
        return args[1];
    Cleanup cleanup;
    mutex_enter(&mutex, &cleanup);
    isolate(past);
    Value admitted = admit(past, args[0], args[1]);
    mutex_leave(&cleanup);
    return admitted;
}

typedef struct Trial {
    Past *past;
    Value bindings, function;
    ValueList names;
    Value *values;
} Trial;

static bool admit_binding(Value var, Value value, void *data)
{
    Trial *trial = data;
    const Namespace *ns = AS(Var, var)->ns;
    if (!(AS(Var, var)->flags & VAR_DYNAMIC))
        trial->bindings = coll_dissoc(trial->bindings, var);
    else if (ns == NULL || ns->image_entry == NULL)
        trial->bindings = coll_assoc(trial->bindings, var, admit(trial->past, var, value));
    return true;
}

static Value call_trial(void *data)
{
    const Trial *trial = data;
    return call_with(trial->function, trial->values, trial->names.count);
}

static Value bind_and_call(void *data)
{
    const Trial *trial = data;
    return coll_count(trial->bindings) == 0 ? call_trial(data)
                                            : with_bindings(trial->bindings, call_trial, data);
}

Value past_try_at(int64_t time, Value bindings, Value function, ValueList names, Value *values)
{
    Trial trial = {current_past(), bindings, function, names, values};
    assert(trial.past != NULL);
    Cleanup cleanup;
    mutex_enter(&mutex, &cleanup);
    isolate(trial.past);
    trial.past->time = time;
    trial.past->cells = (IdentityTable){0};
    trial.past->copies = (Copies){0};
    for (int i = 0; i < names.count; i++)
        values[i] = admit(trial.past, names.items[i], values[i]);
    coll_each_entry(bindings, admit_binding, &trial);
    mutex_leave(&cleanup);
    Value outcome;
    return try_call(CATCH_HANDLE, bind_and_call, &trial, &outcome) ? outcome : NIL;
}

RECORD_INTERNAL(try_at, "try-at", 5, 5, "([time bindings f names values])",
                "Moves the past that this thread looks at to a time, and calls f on the values "
                "there. nil if it throws.")
{
    ValueList names = items_of(args[3]), values = items_of(args[4]);
    if (current_past() == NULL || names.count != values.count)
        THROW(IllegalStateException, "try-at needs a past, and a name for each value");
    return past_try_at(as_long(args[0]), args[1], args[2], names, values.items);
}

RECORD_INTERNAL(rt_original, "original", 1, 1, "([value])",
                "The recorded value that this is a copy of in the past, or else itself.")
{
    return original_in_past(args[0]);
}

RECORD_INTERNAL(
    past_notes, "past-notes", 0, 0, "([])",
    "What has been read in this past: the sources of what was :final, :withheld or :ahead of "
    "it, the references with :final-parts, and whether it has :read-ref? or :realized? more of a "
    "lazy seq.")
{
    const Past *past = current_past();
    if (past == NULL)
        return NIL;
    return MAP_OF(KEYWORD("final"), past->notes->final,                     //
                  KEYWORD("withheld"), past->notes->withheld,               //
                  KEYWORD("ahead"), past->notes->ahead,                     //
                  KEYWORD("final-parts"), past->notes->final_parts,         //
                  KEYWORD("read-ref?"), boolean(past->notes->has_read_ref), //
                  KEYWORD("realized?"), boolean(copies_were_realized(&past->copies)));
}

RECORD_INTERNAL(
    is_ahead_of_past, "ahead-of-past?", 1, 1, "([x])",
    "Whether x is a var that has no root yet, or a multimethod whose methods are yet to change, "
    "in the past that this thread looks at.")
{
    const Past *past = current_past();
    return boolean(past != NULL && (is_var(args[0]) || has_class(args[0], CLS(MultiFn))) &&
                   is_ahead(past, args[0]));
}

/* Bindings */

typedef struct Rebinding {
    Recording *recording;
    int64_t time;
    Value values;
} Rebinding;

/* A place is a VarBinding, or the volatile that a file has for one. A file may have anything. */
static bool add_value_then(Value var, Value place, void *data)
{
    Rebinding *rebinding = data;
    bool is_binding = has_class(place, CLS(Var_TBox));
    if (is_var(var) && (is_binding || has_class(place, CLS(Volatile)))) {
        Value now = is_binding ? AS(VarBinding, place)->value : AS(Volatile, place)->value;
        Value then = held_then(rebinding->recording, place, rebinding->time, now);
        rebinding->values = coll_assoc(rebinding->values, var, then);
    }
    return true;
}

Value bindings_then(Recording *recording, int64_t time, Value logged)
{
    Rebinding rebinding = {recording, time, map_empty()};
    Value places = recording->is_from_file ? logged : bindings_places(logged);
    if (is_plain_map(places))
        coll_each_entry(places, add_value_then, &rebinding);
    return programs_part_of(rebinding.values);
}
