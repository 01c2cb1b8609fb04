/* Matching recorded calls with the operations that made them, in both directions. */
#include "debug/record/origin/models.h"

#include "vm/exec/error.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"

static Event event_of(Trail *trail, Moment moment)
{
    return event_at(trail->reader, moment);
}

/* Whether a recorded call is an invocation's */

bool may_be_recorded(const Invocation *call)
{
    if (call->model != NULL)
        return has_flag(call->model, DISPATCHES);
    if (call->function_id != NONE)
        return true;
    Value function = call->function.value;
    return function != NONE && is_closure(function) &&
           (!AS(Closure, function)->function->is_library ||
            AS(Closure, function)->function->is_instrumented);
}

/* A file has only the name of a closure that was never a step's value. */
static bool runs_function(Trail *trail, Moment moment, const Invocation *call)
{
    if (!may_be_recorded(call))
        return false;
    if (call->model != NULL)
        return true;
    if (call->function_id != NONE)
        return call->function_id == flow_of(event_of(trail, moment).score)->function_id;
    Value function = function_at(trail, moment);
    if (function != NONE)
        return function == call->function.value;
    return strcmp(flow_of(event_of(trail, moment).score)->name,
                  AS(Closure, call->function.value)->function->name) == 0;
}

static bool has_arguments(Trail *trail, Moment entry, const Invocation *call)
{
    const Score *score = event_of(trail, entry).score;
    bool is_variadic = flow_of(score)->is_variadic;
    int fixed = score->parameter_count - is_variadic;
    if (is_variadic ? call->count < fixed : call->count != fixed)
        return false;
    /* A call that an operation makes itself needs no such proof, and may have converted a number.
     */
    for (int i = 0; i < fixed && (call->is_callback || call->model != NULL); i++) {
        Value given = argument(call, i).value;
        if (given != NONE && !is_alike(given, slot_at(trail->reader, entry, i + 1)))
            return false;
    }
    return true;
}

static bool has_result(Trail *trail, Moment end, const Invocation *call)
{
    if (call->result == NONE)
        return true;
    Value returned = returned_at(trail, end).value;
    return returned == NONE || is_alike(returned, call->result) ||
           (is_reduced(returned) && is_alike(AS(Reduced, returned)->value, call->result));
}

/* Whether the caller's own code made the call, with no builtin between. */
static bool is_called_directly(Trail *trail, Moment entry)
{
    Moment caller = entry;
    if (!go_to_caller(trail->reader, &caller))
        return false;
    Event event = event_of(trail, caller);
    Operations block = operations_of(&event);
    for (int i = block.first; i < block.end; i++) {
        const Operation *operation = &block.items[i];
        if (!is_call(operation) || operation->model != NULL)
            continue;
        Invocation call;
        invocation_of(trail, (Instant){caller, i}, operation, &call);
        if (runs_function(trail, entry, &call) && has_arguments(trail, entry, &call))
            return true;
    }
    return false;
}

/* From an invocation to its recorded call */

bool go_to_next_turn(Trail *trail, const Invocation *call, Moment *moment, bool is_backward)
{
    int depth = event_of(trail, call->at.moment).depth,
        deepest = call->is_lazy ? ANY_DEPTH : depth + 1;
    Moment at = *moment;
    while (is_backward ? go_back(trail->reader, &at, deepest)
                       : go_forward(trail->reader, &at, deepest)) {
        Event event = event_of(trail, at);
        if (call->is_lazy ? is_same_moment(at, call->at.moment) : event.depth <= depth)
            break;
        if (event.is_entry && runs_function(trail, at, call) &&
            (!call->is_lazy || (has_arguments(trail, at, &(Invocation){.count = call->count}) &&
                                !is_called_directly(trail, at)))) {
            *moment = at;
            return true;
        }
    }
    return false;
}

static void link_call(Trail *trail, const Invocation *call, Moment entry)
{
    Event event = event_of(trail, entry);
    Link *link = &trail->links[event.depth % LINKED_DEPTHS];
    link->is_set = true;
    link->entry = entry;
    link->entry_step = event.entry;
    link->invocation = *call;
}

/* The invocation that the trail took into the call of this event, or NULL. */
static const Invocation *linked_invocation(Trail *trail, Moment moment)
{
    Event event = event_of(trail, moment);
    const Link *link = &trail->links[event.depth % LINKED_DEPTHS];
    bool is_same =
        link->is_set && link->entry.thread == moment.thread && link->entry_step == event.entry;
    return is_same ? &link->invocation : NULL;
}

static Link *cursor_of(Trail *trail, const Invocation *call)
{
    return &trail->cursors[event_of(trail, call->at.moment).depth % LINKED_DEPTHS];
}

static void set_cursor(Trail *trail, const Invocation *call, Moment entry)
{
    Link *cursor = cursor_of(trail, call);
    cursor->is_set = true;
    cursor->entry = entry;
    cursor->invocation.at = call->at;
    cursor->invocation.function = call->function;
    cursor->invocation.turn = call->turn;
}

/* The trail goes through the turns of a fold one by one, so this starts from the last that it
 * found. */
static bool find_turn(Trail *trail, const Invocation *call, Moment *entry)
{
    const Link *cursor = cursor_of(trail, call);
    const Invocation *last = &cursor->invocation;
    bool is_near = cursor->is_set && is_same_moment(last->at.moment, call->at.moment) &&
                   last->function.value == call->function.value && last->turn <= 2 * call->turn;
    int64_t turn = is_near ? last->turn : -1;
    *entry = is_near ? cursor->entry : call->at.moment;
    for (bool is_backward = turn > call->turn; turn != call->turn; turn += is_backward ? -1 : 1)
        if (!go_to_next_turn(trail, call, entry, is_backward))
            return false;
    set_cursor(trail, call, *entry);
    return true;
}

bool mark_last_turn(Trail *trail, const Invocation *call, int64_t turn)
{
    Moment entry = call->at.moment, end;
    if (!go_forward_in_call(trail->reader, &entry) || !go_to_next_turn(trail, call, &entry, true))
        return false;
    end = entry;
    Value last = go_to_return(trail->reader, &end) ? returned_at(trail, end).value : NONE;
    if (last == NONE || is_reduced(last))
        return false;
    set_cursor(trail, call, entry);
    cursor_of(trail, call)->invocation.turn = turn;
    return true;
}

static bool fits(Trail *trail, const Invocation *call, Moment entry, Moment *end)
{
    *end = entry;
    return has_arguments(trail, entry, call) && go_to_return(trail->reader, end) &&
           has_result(trail, *end, call);
}

/* The calls that have the right function, arguments and result. */
typedef struct Matching {
    Trail *trail;
    const Invocation *call;
    int count;
    Moment entry, end;
} Matching;

static void offer_entry(Matching *matching, Moment entry, bool prefers_later)
{
    Moment end;
    if (!fits(matching->trail, matching->call, entry, &end) ||
        (matching->count++ > 0 && !prefers_later))
        return;
    matching->entry = entry;
    matching->end = end;
}

static bool visit_entry(Moment moment, const Event *event, void *data)
{
    Matching *matching = data;
    if (event->is_entry && runs_function(matching->trail, moment, matching->call) &&
        !is_called_directly(matching->trail, moment))
        offer_entry(matching, moment, false);
    return matching->count > 1;
}

/* Of a multimethod's calls, the method's is the last. A memoized function may have been called long
 * before. */
static bool match_by_value(Matching *matching)
{
    const Invocation *call = matching->call;
    Reader *reader = matching->trail->reader;
    if (!call->is_lazy)
        for (Moment entry = call->at.moment; go_to_next_turn(matching->trail, call, &entry, false);)
            offer_entry(matching, entry, true);
    if (matching->count == 0 && (call->is_lazy || call->turn == ANY_TURN))
        scan_events(reader, call->at.moment,
                    &(Scan){.is_backward = !call->is_lazy, .visit = visit_entry, .data = matching});
    return matching->count > 0;
}

bool find_return(Trail *trail, const Invocation *call, Moment *found)
{
    Matching matching = {.trail = trail, .call = call};
    bool is_counted = call->model == NULL && call->turn != ANY_TURN &&
                      find_turn(trail, call, &matching.entry) &&
                      fits(trail, call, matching.entry, &matching.end);
    if (!is_counted && !match_by_value(&matching))
        return false;
    if (matching.count > 1 && call->is_callback && trail->evaluation_depth == 0)
        doubt(trail);
    link_call(trail, call, matching.entry);
    *found = matching.end;
    return true;
}

void follow_return(Trail *trail, Moment moment, const Path *path)
{
    Holder returned = returned_at(trail, moment);
    Event event = event_of(trail, moment);
    const Invocation *call = linked_invocation(trail, moment);
    if (returned.operand != NO_OPERAND)
        note_hop(trail, HOP_RETURNED, moment, &operations_of(&event).items[returned.at.operation],
                 NONE);
    bool is_unwrapped = returned.value != NONE && is_reduced(returned.value) && call != NULL &&
                        call->is_callback && call->result != returned.value;
    follow(trail, returned, is_unwrapped ? path_new(IN_CONTENT, fixnum(0), path) : path);
}

/* From a recorded call to its invocation */

/* Whether the recorded call is outer itself, or one that outer makes at this turn. */
static bool reaches(Trail *trail, const Invocation *outer, Moment entry, int64_t turn,
                    Invocation *found)
{
    check_c_stack();
    if (runs_function(trail, entry, outer)) {
        *found = *outer;
        return has_arguments(trail, entry, outer);
    }
    Invocation inner;
    for (int stage = 0, count = stage_count(trail, outer); stage < count; stage++)
        if (callback_of(trail, outer, turn, stage, &inner) &&
            reaches(trail, &inner, entry, turn, found))
            return true;
    return false;
}

/* Whether a builtin calls the recorded call's function at all. */
static bool calls_function(Trail *trail, const Invocation *outer, Moment entry)
{
    Invocation inner;
    for (int stage = 0, count = stage_count(trail, outer); stage < count; stage++)
        if (callback_of(trail, outer, 0, stage, &inner) &&
            (runs_function(trail, entry, &inner) || calls_function(trail, &inner, entry)))
            return true;
    return false;
}

static bool is_entry_like(Trail *trail, Moment moment, const Event *event, Moment entry)
{
    return event->is_entry && event->score == event_of(trail, entry).score &&
           slot_at(trail->reader, moment, 0) == slot_at(trail->reader, entry, 0);
}

static int64_t count_siblings_before(Trail *trail, Moment entry)
{
    int depth = event_of(trail, entry).depth;
    int64_t count = 0;
    for (Moment at = entry; go_back(trail->reader, &at, depth);) {
        Event event = event_of(trail, at);
        if (event.depth < depth)
            break;
        count += is_entry_like(trail, at, &event, entry);
    }
    return count;
}

/* Looks among the operations that the caller was in the middle of. */
static bool find_in_caller(Trail *trail, Moment entry, Invocation *found)
{
    Moment caller = entry;
    if (!go_to_caller(trail->reader, &caller))
        return false;
    Event event = event_of(trail, caller);
    Operations block = operations_of(&event);
    int64_t turn = ANY_TURN;
    bool has_found = false;
    for (int i = block.first; i < block.end; i++) {
        Invocation outer, inner;
        if (!is_call(&block.items[i]))
            continue;
        invocation_of(trail, (Instant){caller, i}, &block.items[i], &outer);
        /* Counting takes long under a call that realises a whole lazy seq, and is of no use there.
         */
        if (!runs_function(trail, entry, &outer) && !calls_function(trail, &outer, entry))
            continue;
        turn = turn == ANY_TURN ? count_siblings_before(trail, entry) : turn;
        if (!reaches(trail, &outer, entry, turn, &inner) || (inner.is_lazy && has_found) ||
            (has_found && inner.turn != turn))
            continue;
        *found = inner;
        has_found = true;
    }
    if (has_found && found->model == NULL && found->turn == turn && !found->is_lazy)
        set_cursor(trail, found, entry);
    return has_found;
}

/* A search back from a call for the lazy seq that made it. */
typedef struct LazySearch {
    Trail *trail;
    Moment entry;
    int64_t turn; /* the calls of the same function that have been passed */
    Invocation *found;
    int64_t turns_at_found;
    bool has_found, is_unsure;
} LazySearch;

/* The nearest seq that would make this call next is taken. An earlier one that has items left is a
 * rival. */
static bool consider_lazy_seq(LazySearch *search, const Invocation *outer)
{
    Trail *trail = search->trail;
    if (!calls_function(trail, outer, search->entry))
        return false;
    if (search->has_found) {
        int64_t count = known_count(argument(outer, LAST_ARGUMENT).value);
        search->is_unsure = count < 0 || count > search->turn - search->turns_at_found;
        return true;
    }
    search->has_found = reaches(trail, outer, search->entry, search->turn, search->found);
    search->turns_at_found = search->turn;
    if (!search->has_found)
        return false;
    bool is_settled = true;
    for (int i = 0; i < search->found->count; i++)
        is_settled &= has_identity(argument(search->found, i).value);
    return is_settled;
}

static bool visit_for_lazy_seq(Moment moment, const Event *event, void *data)
{
    LazySearch *search = data;
    Operations block = operations_of(event);
    for (int i = block.end - 1; i >= block.first; i--) {
        Invocation outer;
        if (!has_flag(block.items[i].model, IS_LAZY))
            continue;
        invocation_of(search->trail, (Instant){moment, i}, &block.items[i], &outer);
        if (consider_lazy_seq(search, &outer))
            return true;
    }
    search->turn += is_entry_like(search->trail, moment, event, search->entry) &&
                    !is_called_directly(search->trail, moment);
    return false;
}

static bool concerns_lazy_search(const Score *score, void *data)
{
    LazySearch *search = data;
    const Dataflow *flow = flow_of(score);
    for (int i = 0; i < flow->operations.count; i++)
        if (has_flag(flow->operations.items[i].model, IS_LAZY))
            return true;
    return score == event_of(search->trail, search->entry).score;
}

bool find_invocation(Trail *trail, Moment entry, Invocation *found, bool *is_unsure)
{
    const Invocation *linked = linked_invocation(trail, entry);
    *is_unsure = false;
    if (linked != NULL)
        *found = *linked;
    if (linked != NULL || (find_in_caller(trail, entry, found) && !found->is_lazy))
        return true;
    if (event_of(trail, entry).score->parameter_count == 0)
        return false;
    LazySearch search = {.trail = trail, .entry = entry, .found = found};
    scan_events(trail->reader, entry,
                &(Scan){.is_backward = true,
                        .wants_score = concerns_lazy_search,
                        .visit = visit_for_lazy_seq,
                        .data = &search});
    *is_unsure = search.is_unsure;
    if (search.has_found && found->model == NULL && found->at.moment.thread == entry.thread)
        set_cursor(trail, found, entry);
    return search.has_found;
}

/* For a call that some code made of which nothing is known. */
static void search_callers_inputs(Trail *trail, Moment entry, Value value, const Path *path)
{
    Moment caller = entry;
    if (go_to_caller(trail->reader, &caller)) {
        Event event = event_of(trail, caller);
        Operations block = operations_of(&event);
        for (int i = block.end - 1; i >= block.first; i--) {
            Invocation outer;
            if (!is_call(&block.items[i]))
                continue;
            invocation_of(trail, (Instant){caller, i}, &block.items[i], &outer);
            note_hop(trail, HOP_ARGUMENT, caller, outer.operation,
                     (Value)event_of(trail, entry).score);
            search_inputs(trail, &outer, &entry, value, path, HOP_OUTSIDE);
            return;
        }
    }
    bool has_dropped_caller = event_of(trail, entry).depth > 0;
    search_log(trail, entry, NULL, value, path, has_dropped_caller ? HOP_DROPPED : HOP_OUTSIDE);
}

void follow_parameter(Trail *trail, Moment entry, int index, const Path *path)
{
    const Score *score = event_of(trail, entry).score;
    Invocation call;
    bool is_unsure;
    if (!find_invocation(trail, entry, &call, &is_unsure)) {
        search_callers_inputs(trail, entry, slot_at(trail->reader, entry, index + 1), path);
        return;
    }
    note_hop(trail, HOP_ARGUMENT, call.at.moment, call.operation, (Value)score);
    if (is_unsure)
        doubt(trail);
    if (!flow_of(score)->is_variadic || index < score->parameter_count - 1)
        follow(trail, argument(&call, index), path);
    else if (path_starts(path, AT_POSITION) && path_number(path) < call.count)
        follow(trail, argument(&call, index + (int)path_number(path)), path->rest);
    else
        end_at(trail, HOP_MADE, &call);
}

void follow_linked_return(Trail *trail, const Invocation *call, Moment end, const Path *path)
{
    Moment entry = end;
    if (go_to_entry(trail->reader, &entry))
        link_call(trail, call, entry);
    follow_return(trail, end, path);
}
