/* Showing atoms, refs and volatiles as they were at a step.
 *
 * While the var framelet.rt/past holds a Past, each reference older than its recording has a
 * stand-in cell. That starts with what the reference held before its next change, or else with what
 * it holds now. Writes go to the stand-in, and end with the Past. */
#include "debug/record/recording.h"
#include "debug/store/identity_table.h"
#include "vm/builtin.h"
#include "vm/concurrent/layouts.h"
#include "vm/map.h"
#include "vm/number.h"
#include "vm/var.h"

typedef struct Past {
    Object header;
    Recording *recording;
    int64_t time;
    Mutex mutex;
    IdentityTable cells;
} Past;

CLASS(Past, "framelet.record.Past", "");

static Var *make_past_var(void)
{
    Var *var = var_named("framelet.rt", "past");
    var_set_root(var, NIL);
    var_set_flag(var, VAR_DYNAMIC, true);
    return var;
}

static Var *past_var(void)
{
    return AS(Var, ONCE(make_past_var()));
}

static bool is_later_change(const Past *past, const Value *change, Value reference)
{
    return change[CHANGE_REFERENCE] == reference && fixnum_value(change[CHANGE_TIME]) > past->time;
}

/* The changes of one reference, in order of time. The recording keeps them alive. */
typedef LIST_OF(const Value *) History;

static void add_to_history(IdentityTable *histories, const Value *change)
{
    Value *slot = identity_slot(histories, (void *)change[CHANGE_REFERENCE]);
    if (*slot == NIL)
        *slot = (Value)NEW(History);
    LIST_PUSH(*AS(History, *slot), change);
}

static IdentityTable *gather_histories(const SegmentList *changes)
{
    IdentityTable *histories = NEW(IdentityTable);
    for (int i = 0; i < changes->count; i++)
        for (size_t j = 0; j < changes->items[i].value_count; j += CHANGE_SIZE)
            add_to_history(histories, &changes->items[i].values[j]);
    return histories;
}

/* NULL if the reference never changed. */
static const History *history_of(Recording *recording, Value reference)
{
    static Mutex mutex;
    Cleanup cleanup;
    mutex_enter(&mutex, &cleanup);
    if (recording->histories == NULL)
        recording->histories = gather_histories(&recording->changes);
    Value history = *identity_slot(recording->histories, (void *)reference);
    mutex_leave(&cleanup);
    return history == NIL ? NULL : AS(History, history);
}

/* NULL if the recorder saw none. */
static const Value *next_logged_change(const Past *past, Value reference)
{
    const History *history = history_of(past->recording, reference);
    if (history == NULL)
        return NULL;
    int low = 0, high = history->count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (is_later_change(past, history->items[middle], reference))
            high = middle;
        else
            low = middle + 1;
    }
    return low < history->count ? history->items[low] : NULL;
}

static Value held_then(const Past *past, Value reference, Value held_now)
{
    const Value *next = next_logged_change(past, reference);
    const FirstChange *unlogged = past->recording->first_changes;
    while (unlogged != NULL && !is_later_change(past, unlogged->parts, reference))
        unlogged = __atomic_load_n(&unlogged->later, __ATOMIC_ACQUIRE);
    if (unlogged != NULL && (next == NULL || fixnum_value(unlogged->parts[CHANGE_TIME]) <
                                                 fixnum_value(next[CHANGE_TIME])))
        next = unlogged->parts;
    return next != NULL ? next[CHANGE_BEFORE] : held_now;
}

static Value *stand_in(const Past *past, Value reference, const Value *own)
{
    Value now = __atomic_load_n(own, __ATOMIC_ACQUIRE);
    Value *cell = NEW(Value);
    if (has_class(reference, CLS(Ref))) {
        Version *version = NEW(Version);
        version->value = held_then(past, reference, AS(Version, now)->value);
        *cell = (Value)version;
    } else {
        *cell = held_then(past, reference, now);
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

INTERNAL(past_bindings, "past-bindings", 2, 2, "([recording time])",
         "A map of what to bind so that references are as they were at that time.")
{
    Past *past = NEW_OBJECT(Past, CLS(Past));
    past->recording = as_recording(args[0]);
    past->time = as_long(args[1]);
    Value bindings = MAP_OF((Value)past_var(), (Value)past);
    hooks.cell_in_past = cell_in_past;
    if (eras.viewed < past->recording->era)
        __atomic_store_n(&eras.viewed, past->recording->era, __ATOMIC_SEQ_CST);
    return bindings;
}
