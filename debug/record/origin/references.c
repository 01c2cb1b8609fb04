/* From a read of something that changes to the operation that last wrote it. */
#include "debug/record/origin/models.h"

#include "debug/record/history.h"
#include "vm/collections/collection.h"
#include "vm/concurrent/layouts.h"
#include "vm/object/namespace.h"
#include "vm/object/var.h"

static Event event_of(Trail *trail, Moment moment)
{
    return event_at(trail->reader, moment);
}

/* Finding the operation that wrote something */

typedef struct Writing {
    Trail *trail;
    ModelFlag flag; /* that the operation's model has */
    Value target;   /* its first argument, or with BINDS a key of that */
    Value key;      /* with STORES, its second */
    Value place;    /* with BINDS, the binding that it must make; NONE if it changes roots */
    int64_t since;  /* the earliest time at which it may have begun */
    bool has_found;
    Invocation found;
} Writing;

static Value place_of_binding(Trail *trail, Value bindings, Value var)
{
    Value places = trail->reader->recording->is_from_file ? bindings : bindings_places(bindings);
    return is_keyed(places) ? coll_get(places, var, NONE) : NONE;
}

static bool makes_binding(const Writing *writing, Moment moment)
{
    Trail *trail = writing->trail;
    return place_of_binding(trail, event_of(trail, moment).bindings, writing->target) !=
               writing->place &&
           go_forward(trail->reader, &moment, ANY_DEPTH) &&
           place_of_binding(trail, event_of(trail, moment).bindings, writing->target) ==
               writing->place;
}

/* A map that `binding` builds is in no step, so it is known by the binding that follows. */
static bool is_writer(const Writing *writing, const Invocation *call)
{
    Value first = argument(call, 0).value;
    if (writing->flag == BINDS && writing->place != NONE)
        return makes_binding(writing, call->at.moment);
    if (writing->flag == BINDS)
        return call->model->calling != CALLS_NOTHING;
    bool is_declaration = call->model->rule == defines && call->count < 3;
    return is_alike(first, writing->target) && !is_declaration &&
           (writing->flag != STORES || is_alike(argument(call, 1).value, writing->key));
}

/* Looks at the operations of an event's block that come before `end`, latest first. */
static bool search_block(Writing *writing, Moment moment, int end)
{
    Event event = event_of(writing->trail, moment);
    Operations block = operations_of(&event);
    for (int i = (end < block.end ? end : block.end) - 1; i >= block.first && !writing->has_found;
         i--) {
        if (!has_flag(block.items[i].model, writing->flag))
            continue;
        invocation_of(writing->trail, (Instant){moment, i}, &block.items[i], &writing->found);
        writing->has_found =
            has_flag(writing->found.model, writing->flag) && is_writer(writing, &writing->found);
    }
    return writing->has_found;
}

static bool visit_for_writer(Moment moment, const Event *event, void *data)
{
    Writing *writing = data;
    return event->clock < writing->since || search_block(writing, moment, INT_MAX);
}

static bool may_write(const Score *score, void *data)
{
    const Writing *writing = data;
    const Dataflow *flow = flow_of(score);
    for (int i = 0; i < flow->operations.count; i++)
        if (has_flag(flow->operations.items[i].model, writing->flag))
            return true;
    return writing->since > 0;
}

static bool scan_for_writer(Writing *writing, Moment from, bool stays_in_thread)
{
    scan_events(writing->trail->reader, from,
                &(Scan){.is_backward = true,
                        .stays_in_thread = stays_in_thread,
                        .wants_score = may_write,
                        .visit = visit_for_writer,
                        .data = writing});
    return writing->has_found;
}

static bool find_writer_before(Writing *writing, Instant at, bool stays_in_thread)
{
    return search_block(writing, at.moment, at.operation) ||
           scan_for_writer(writing, at.moment, stays_in_thread);
}

/* The thread's next event is the end of the operation, or else the entry of a function that it
 * calls. */
static bool find_writer_of_change(Writing *writing, const Value *change, int64_t time_before)
{
    Reader *reader = writing->trail->reader;
    int thread = thread_numbered(reader, change[CHANGE_THREAD]);
    if (thread < 0)
        return false;
    Moment after = after_change(reader, thread, change_time(change)), moment = after;
    bool is_at_end = is_same_moment(after, thread_end(reader, thread));
    if (has_class(change[CHANGE_REFERENCE], CLS(Ref)) || is_at_end) {
        writing->since = is_at_end ? time_before : 0;
        return scan_for_writer(writing, after, true);
    }
    bool has_moved = event_at(reader, after).is_entry ? go_to_caller(reader, &moment)
                                                      : go_back_in_call(reader, &moment);
    return has_moved && search_block(writing, moment, INT_MAX);
}

static void follow_written(Trail *trail, Writing *writing, Value content, const Path *path)
{
    Invocation *call = &writing->found, inner;
    note_hop(trail, HOP_STORED, call->at.moment, call->operation, NONE);
    /* An agent's changes are not logged, so the last action that was sent may not have run yet. */
    if (has_flag(call->model, IS_LAZY))
        doubt(trail);
    if (writing->flag == BINDS) {
        follow(trail, argument(call, 0), path_new(AT_KEY, writing->target, path));
    } else if (call->model->calling == CALLS_NOTHING) {
        follow(trail, argument(call, call->model->argument), path);
    } else {
        callback_of(trail, call, 0, 0, &inner);
        inner.result = content;
        follow_result(trail, &inner, path);
    }
}

/* Atoms, refs, volatiles and the roots of vars */

static Value content_after(Trail *trail, History history, int index)
{
    Value reference = history.items[index][CHANGE_REFERENCE];
    return held_then(trail->reader->recording, reference, change_time(history.items[index]),
                     held_now(reference));
}

/* with-redefs makes two changes. The one that puts the old root back comes after its body's entry.
 */
static bool is_restoring(const Writing *redefining, const Value *change)
{
    Moment body = redefining->found.at.moment;
    Reader *reader = redefining->trail->reader;
    return go_forward(reader, &body, ANY_DEPTH) &&
           event_at(reader, body).clock < change_time(change);
}

/* `target` is what operations call the reference: for a binding, its var. */
static void follow_history(Trail *trail, Instant at, Value target, History history, int count,
                           const Path *path)
{
    Value content = content_after(trail, history, count - 1);
    Writing writing = {.trail = trail, .target = target, .place = NONE};
    while (count > 0) {
        const Value *change = history.items[count - 1];
        int64_t time_before = count > 1 ? change_time(history.items[count - 2]) : 0;
        writing.flag = CHANGES;
        if (find_writer_of_change(&writing, change, time_before))
            break;
        writing.flag = BINDS;
        if (!is_var(target) || !find_writer_of_change(&writing, change, time_before) ||
            !is_restoring(&writing, change))
            break;
        writing.has_found = false;
        count = history_count_until(history, event_of(trail, writing.found.at.moment).clock);
    }
    if (writing.has_found)
        follow_written(trail, &writing, content, path);
    else
        search_log(trail, at.moment, NULL, content, path,
                   trail->reader->recording->dropped > 0 ? HOP_DROPPED : HOP_UNRECORDED);
}

/* A transaction sees its own changes, which are logged only when it commits. */
static bool find_uncommitted(Writing *writing, Instant at, int64_t time)
{
    History history = history_of(writing->trail->reader->recording, writing->target);
    int count = history_count_until(history, time);
    writing->since = count > 0 ? change_time(history.items[count - 1]) : 0;
    return has_class(writing->target, CLS(Ref)) && find_writer_before(writing, at, true);
}

bool follow_change(Trail *trail, Instant at, Value reference, const Path *path)
{
    Writing writing = {.trail = trail, .flag = CHANGES, .target = reference};
    if (has_class(reference, CLS(Agent)) && find_writer_before(&writing, at, false)) {

        follow_written(trail, &writing, NONE, path->rest);
        return true;
    }
    if (find_uncommitted(&writing, at, path_number(path))) {
        Value content = logged_result(trail, writing.found.at, writing.found.operation);
        if (may_hold_wanted(trail, content, path->rest)) {
            follow_written(trail, &writing, content, path->rest);
            return true;
        }
    }
    Recording *recording = trail->reader->recording;
    History history = history_of(recording, reference);
    int count = history_count_until(history, path_number(path));
    if (count > 0)
        follow_history(trail, at, reference, history, count, path->rest);
    else if (held_now(reference) != NONE && recording->changes_known_from > 0)
        end_trail(trail, HOP_DROPPED, at.moment, NULL, NONE);
    return count > 0 || trail->has_ended;
}

Holder content_before(Trail *trail, const Invocation *call)
{
    Holder reference = argument(call, 0);
    Recording *recording = trail->reader->recording;
    int64_t time = event_of(trail, call->at.moment).clock;
    Value content = NONE;
    Writing writing = {.trail = trail, .flag = CHANGES, .target = reference.value};
    if (reference.value != NONE && has_class(reference.value, CLS(Ref)) &&
        find_uncommitted(&writing, call->at, time)) {
        content = logged_result(trail, writing.found.at, writing.found.operation);
    } else if (reference.value != NONE) {
        /* Other threads may have made changes between this one's last event and its own. */
        History history = history_of(recording, reference.value);
        Value thread = fixnum(recording->timelines.items[call->at.moment.thread].thread_id);
        int own = history_count_until(history, time);
        while (own < history.count && history.items[own][CHANGE_THREAD] != thread)
            own++;
        time = own < history.count ? change_time(history.items[own]) - 1 : time;
        content = held_then(recording, reference.value, time, held_now(reference.value));
    }
    return known_part(reference, IN_CONTENT, fixnum(time), content);
}

/* Another thread may change the reference between a read and the events on either side of it. */
static int64_t time_of_read(Trail *trail, const Invocation *call, Value reference)
{
    Recording *recording = trail->reader->recording;
    Moment next = call->at.moment;
    int64_t start = event_of(trail, next).clock, found = -1;
    if (recording->timelines.count == 1 || call->result == NONE || held_now(reference) == NONE)
        return start;
    int64_t end = go_forward_in_call(trail->reader, &next) ? event_of(trail, next).clock : start;
    History history = history_of(recording, reference);
    for (int i = history_count_until(history, start), last = history_count_until(history, end);
         i <= last; i++) {
        int64_t time = i > 0 ? change_time(history.items[i - 1]) : 0;
        if (!is_alike(held_then(recording, reference, time, held_now(reference)), call->result))
            continue;
        if (found < 0)
            found = time;
        else if (!has_identity(call->result))
            doubt(trail);
    }
    return found >= 0 ? found : start;
}

void dereferences(Trail *trail, const Invocation *call, const Path *path)
{
    Holder holder = argument(call, 0);
    Value reference = holder.value;
    Writing delivery = {.trail = trail, .flag = CHANGES, .target = reference};
    bool is_known = reference != NONE;
    if (is_known && is_var(reference))
        follow_var(trail, call->at, call->operation, reference, path);
    else if (call->count > 1 && is_alike(call->result, argument(call, 2).value))
        may_carry(trail, call, path);
    else if (is_known && is_alike(reference, call->result))
        follow(trail, holder, path);

    else if (is_known && held_now(reference) == NONE && has_trait(reference, TRAIT_IFN) &&
             find_writer_before(&delivery, call->at, false))
        follow_written(trail, &delivery, call->result, path);
    else
        follow(trail,
               known_part(holder, IN_CONTENT,
                          fixnum(is_known ? time_of_read(trail, call, reference)
                                          : event_of(trail, call->at.moment).clock),
                          NONE),
               path);
}

void sends(Trail *trail, const Invocation *call, const Path *path)
{
    follow(trail, argument(call, 0), path);
}

void gives_old_and_new(Trail *trail, const Invocation *call, const Path *path)
{
    Value content;
    if (!path_starts(path, AT_POSITION)) {
        makes(trail, call, path);
    } else if (path_number(path) == 0) {
        follow(trail, content_before(trail, call), path->rest);
    } else {
        part_of(trail->reader->recording, call->result, path, &content);
        follow_written(trail, &(Writing){.trail = trail, .flag = CHANGES, .found = *call}, content,
                       path->rest);
    }
}

/* A `def` gives its var, whose content is followed by its changes. */
void defines(Trail *trail, const Invocation *call, const Path *path)
{
    makes(trail, call, path);
}

/* Vars */

Value var_of(const Operation *operation)
{
    if (operation->var != NIL)
        return operation->var;
    const Symbol *name = AS(Symbol, operation->detail);
    Namespace *ns = name->ns != NIL ? namespace_find(symbol_new(NIL, name->ns)) : NULL;
    Value var = ns != NULL ? namespace_lookup(ns, symbol_new(NIL, name->name)) : NIL;
    return ((Operation *)operation)->var = is_var(var) ? var : operation->detail;
}

Value var_value_at(Trail *trail, Moment moment, Value var)
{
    if (!is_var(var))
        return NONE;
    Event event = event_of(trail, moment);
    Value place =
        AS(Var, var)->flags & VAR_DYNAMIC ? place_of_binding(trail, event.bindings, var) : NONE;
    Value reference = place != NONE ? place : var;
    return held_then(trail->reader->recording, reference, event.clock, held_now(reference));
}

void follow_var(Trail *trail, Instant at, const Operation *operation, Value var, const Path *path)
{
    Event event = event_of(trail, at.moment);
    Value place = place_of_binding(trail, event.bindings, var);
    History history = history_of(trail->reader->recording, place != NONE ? place : var);
    int count = history_count_until(history, event.clock);
    Writing writing = {
        .trail = trail, .flag = place != NONE ? BINDS : CHANGES, .target = var, .place = place};
    note_hop(trail, HOP_READ, at.moment, operation, var);
    if (count > 0)
        follow_history(trail, at, var, history, count, path);
    else if (place == NONE && is_var(var) &&
             (AS(Var, var)->builtin != NULL || AS(Var, var)->image_entry != NULL))
        end_trail(trail, HOP_OUTSIDE, at.moment, operation, var);
    else if (find_writer_before(&writing, at, false))
        follow_written(trail, &writing, NONE, path);
    else
        end_trail(trail, trail->reader->recording->dropped > 0 ? HOP_DROPPED : HOP_OUTSIDE,
                  at.moment, operation, var);
}

/* Arrays and mutable fields, whose changes are not logged, but whose stores may have been recorded
 */

static bool follow_store(Trail *trail, Instant at, Value target, Value key, const Path *path)
{
    Writing writing = {.trail = trail, .flag = STORES, .target = target, .key = key};
    if (target == NONE || !find_writer_before(&writing, at, false))
        return false;
    follow_written(trail, &writing, NONE, path);
    if (writing.found.at.moment.thread != at.moment.thread)
        doubt(trail);
    return true;
}

void follow_field(Trail *trail, Holder instance, int number, const Path *path)
{
    const Type *type = (const Type *)class_of(instance.value);
    if (!is_mutable_field(type, number) ||
        !follow_store(trail, instance.at, instance.value, fixnum(number), path))
        follow(trail, instance, path_new(IN_FIELD, type->field_keys[number], path));
}

void reads_array(Trail *trail, const Invocation *call, const Path *path)
{
    if (call->count != 2 ||
        !follow_store(trail, call->at, argument(call, 0).value, argument(call, 1).value, path))
        search_log(trail, call->at.moment, call->operation, call->result, path, HOP_JAVA);
}
