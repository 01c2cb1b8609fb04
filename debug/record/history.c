/* Sorting a recording's changes by reference, and looking a time up among them. */
#include "debug/record/history.h"

#include "vm/base/identity_table.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/concurrent/layouts.h"
#include "vm/object/builtin.h"
#include "vm/object/var.h"

#define SHORT_HISTORY 16

static bool is_later_change(const Value *change, Value reference, int64_t time)
{
    return change[CHANGE_REFERENCE] == reference && fixnum_value(change[CHANGE_TIME]) > time;
}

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

History history_of(Recording *recording, Value reference)
{
    static Mutex mutex;
    Cleanup cleanup;
    mutex_enter(&mutex, &cleanup);
    if (recording->histories == NULL)
        recording->histories = gather_histories(&recording->changes);
    Value history = *identity_slot(recording->histories, (void *)reference);
    mutex_leave(&cleanup);
    return history == NIL ? (History){0} : *AS(History, history);
}

static int search_history(History history, int64_t time)
{
    int low = 0, high = history.count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (change_time(history.items[middle]) > time)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static bool is_count_until(History history, int64_t time, int count)
{
    return count >= 0 && count <= history.count &&
           (count == 0 || change_time(history.items[count - 1]) <= time) &&
           (count == history.count || change_time(history.items[count]) > time);
}

/* Whoever goes through a history asks about one change after another, so the last answer is tried
 * first. */
int history_count_until(History history, int64_t time)
{
    static _Thread_local int last;
    if (history.count <= SHORT_HISTORY)
        return search_history(history, time);
    for (int count = last - 1; count <= last + 1; count++)
        if (is_count_until(history, time, count))
            return last = count;
    return last = search_history(history, time);
}

static const Value *next_logged_change(Recording *recording, Value reference, int64_t time)
{
    History history = history_of(recording, reference);
    int count = history_count_until(history, time);
    return history.count > 0 && count < history.count ? history.items[count] : NULL;
}

const Value *next_change(Recording *recording, Value reference, int64_t time)
{
    const Value *next = next_logged_change(recording, reference, time);
    const FirstChange *unlogged = recording->first_changes;
    while (unlogged != NULL && !is_later_change(unlogged->parts, reference, time))
        unlogged = __atomic_load_n(&unlogged->later, __ATOMIC_ACQUIRE);
    if (unlogged != NULL && (next == NULL || fixnum_value(unlogged->parts[CHANGE_TIME]) <
                                                 fixnum_value(next[CHANGE_TIME])))
        next = unlogged->parts;
    return next;
}

bool gives_var_a_root(const Value *change)
{
    return is_var(change[CHANGE_REFERENCE]) && change[CHANGE_BEFORE] == change[CHANGE_REFERENCE];
}

Value held_then(Recording *recording, Value reference, int64_t time, Value now)
{
    const Value *next = next_change(recording, reference, time);
    while (next != NULL && gives_var_a_root(next))
        next = next_change(recording, reference, fixnum_value(next[CHANGE_TIME]));
    return next != NULL ? next[CHANGE_BEFORE] : now;
}

Value held_now(Value reference)
{
    if (has_class(reference, CLS(Atom)))
        return __atomic_load_n(&AS(Atom, reference)->value, __ATOMIC_ACQUIRE);
    if (has_class(reference, CLS(Volatile)))
        return __atomic_load_n(&AS(Volatile, reference)->value, __ATOMIC_ACQUIRE);
    if (has_class(reference, CLS(Ref)))
        return AS(Version, __atomic_load_n(&AS(Ref, reference)->version, __ATOMIC_ACQUIRE))->value;
    if (has_class(reference, CLS(Var_TBox)))
        return AS(VarBinding, reference)->value;
    if (!is_var(reference))
        return NONE;
    var_root(AS(Var, reference)); /* loads that of a library's var */
    return __atomic_load_n(&AS(Var, reference)->root, __ATOMIC_ACQUIRE);
}

RECORD_INTERNAL(
    recorded_changes, "recorded-changes", 2, 2, "([recording reference])",
    "A vector of the changes to a reference, each {:time :thread :before :after}. A var's "
    "definition has no :before.")
{
    Recording *recording = as_recording(args[0]);
    History history = history_of(recording, args[1]);
    Value changes = vector_empty();
    for (int i = 0; i < history.count; i++) {
        const Value *change = history.items[i];
        Value after = held_then(recording, args[1], change_time(change), held_now(args[1]));
        Value map = MAP_OF(KEYWORD("time"), change[CHANGE_TIME],     //
                           KEYWORD("thread"), change[CHANGE_THREAD], //
                           KEYWORD("after"), after == NONE ? NIL : after);
        if (!gives_var_a_root(change))
            map = coll_assoc(map, KEYWORD("before"), change[CHANGE_BEFORE]);
        changes = vector_conj(changes, map);
    }
    return changes;
}
