/* Showing atoms, refs, volatiles, vars and bindings as they were at a step.
 *
 * While the var framelet.rt/past holds a Past, each reference older than its recording has a
 * stand-in cell. That starts with what the reference held before its next change, or else with what
 * it holds now. Writes go to the stand-in, and end with the Past.
 *
 * Reading a var makes no test for this. One whose root has changed gets VAR_HAS_PAST when a
 * recording is first looked into, and is read the slow way from then on. */
#include "debug/record/past.h"

#include "debug/context/context.h"
#include "debug/record/history.h"
#include "debug/store/identity_table.h"
#include "debug/store/values.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/concurrent/layouts.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/object/var.h"

typedef struct Past {
    Object header;
    Recording *recording;
    int64_t time;
    Value roots; /* a map from some vars to the roots that they are to have instead */
    Mutex mutex;
    IdentityTable cells;
} Past;

CLASS(Past, "framelet.record.Past", "");

static Var *past_var(void)
{
    return AS(Var, ONCE(var_define_dynamic("framelet.rt", "past", NIL)));
}

static Value *stand_in(const Past *past, Value reference, const Value *own)
{
    Value now = __atomic_load_n(own, __ATOMIC_ACQUIRE);
    Value *cell = NEW(Value);
    Value root = is_var(reference) ? coll_get(past->roots, reference, NONE) : NONE;
    if (root != NONE) {
        *cell = root;
    } else if (has_class(reference, CLS(Ref))) {
        Version *version = NEW(Version);
        version->value = held_then(past->recording, reference, past->time, AS(Version, now)->value);
        *cell = (Value)version;
    } else {
        *cell = held_then(past->recording, reference, past->time, now);
    }
    return cell;
}

static Value *cell_in_past(Value reference, uint32_t born, Value *own)
{
    Value bound = var_get(past_var());
    if (!has_class(bound, CLS(Past)) || born >= AS(Past, bound)->recording->era)
        return own;
    Past *past = AS(Past, bound);
    Cleanup cleanup;
    mutex_enter(&past->mutex, &cleanup);
    Value *slot = identity_slot(&past->cells, (void *)reference);
    if (*slot == NIL)
        *slot = (Value)stand_in(past, reference, own);
    Value *cell = AS(Value, *slot);
    mutex_leave(&cleanup);
    return cell;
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
    Value bindings = MAP_OF((Value)past_var(), (Value)past);
    PROVIDE(services.cell_in_past, cell_in_past);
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

INTERNAL(
    is_ahead_of_past, "ahead-of-past?", 1, 1, "([x])",
    "Whether x is a var that has no root yet, or a multimethod whose methods are yet to change, "
    "in the past that this thread looks at.")
{
    Value bound = var_get(past_var());
    if (!has_class(bound, CLS(Past)) || !(is_var(args[0]) || has_class(args[0], CLS(MultiFn))))
        return FALSE_VALUE;
    const Value *next = next_change(AS(Past, bound)->recording, args[0], AS(Past, bound)->time);
    return boolean(next != NULL && next[CHANGE_BEFORE] == args[0]);
}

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
