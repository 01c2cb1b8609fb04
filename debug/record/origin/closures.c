/* Between the making of a closure and its calls, where no invocation joins the two; and likewise
 * between a throw and its catch. */
#include "debug/record/origin/models.h"

#include "vm/exec/error.h"

/* Proving that no other closure fits may take the whole recording, so a trail does it only so
 * often. */
#define MOST_SCANS_FOR_RIVALS 8
/* A `finally` may run between a throw and its catch. */
#define MOST_EVENTS_SINCE_THROW 10000

/* Whether the call of an event may be of the closure that an operation made. A letfn fills in
 * functions later, so those are not compared. */
static bool has_captures(Trail *trail, Moment moment, Instant at, const Operation *making)
{
    Moment entry = moment;
    moment = go_to_entry(trail->reader, &entry) ? entry : moment;
    for (int i = 0; i < making->operand_count; i++) {
        Value given = operand_holder(trail, at, making, i).value,
              held = capture_at(trail, moment, i);
        if (given != NONE && held != NONE && !is_closure(held) && !is_alike(given, held))
            return false;
    }
    return true;
}

/* From a call to the making of its closure */

typedef struct Making {
    Trail *trail;
    Moment call;
    Value function_id;
    Value function; /* what to match by identity; NONE to match by the captures */
    int count, wanted_count;
    Instant at;
} Making;

static bool is_making(const Operation *operation, const Making *making)
{
    return operation->kind == DOES_CLOSE && operation->detail == making->function_id;
}

static bool may_make_function(const Score *score, void *making)
{
    const Dataflow *flow = flow_of(score);
    for (int i = 0; i < flow->operations.count; i++)
        if (is_making(&flow->operations.items[i], making))
            return true;
    return false;
}

static bool visit_for_making(Moment moment, const Event *event, void *data)
{
    Making *making = data;
    Operations block = operations_of(event);
    for (int i = block.end - 1; i >= block.first; i--) {
        const Operation *operation = &block.items[i];
        Instant at = {moment, i};
        if (!is_making(operation, making))
            continue;
        if (making->function != NONE && !operation->is_written)
            return true;
        if (making->function != NONE
                ? logged_result(making->trail, at, operation) != making->function
                : !has_captures(making->trail, making->call, at, operation))
            continue;
        making->at = making->count++ == 0 ? at : making->at;
        if (making->count == making->wanted_count)
            return true;
    }
    return false;
}

static bool find_making(Making *making, Value function, int wanted_count)
{
    making->function = function;
    making->wanted_count = wanted_count;
    scan_events(making->trail->reader, making->call,
                &(Scan){.is_backward = true,
                        .wants_score = may_make_function,
                        .visit = visit_for_making,
                        .data = making});
    return making->count > 0;
}

static void follow_making(Trail *trail, Instant at, const Path *path)
{
    Event event = event_at(trail->reader, at.moment);
    follow(trail,
           (Holder){.at = {at.moment, at.operation + 1},
                    .operand = operations_of(&event).items[at.operation].to,
                    .value = NONE},
           path);
}

/* A closure that is written is a step's value, and so is found by its identity. One that a macro
 * made is followed from where it was called; or else it is the nearest that has the same captures.
 */
void follow_function(Trail *trail, Moment moment, const Path *path)
{
    Making making = {.trail = trail,
                     .call = moment,
                     .function_id = flow_of(event_at(trail->reader, moment).score)->function_id};
    bool has_entry = go_to_entry(trail->reader, &making.call), is_unsure;
    Value function = function_at(trail, moment);
    Invocation call;
    if (function != NONE && find_making(&making, function, 1)) {
        follow_making(trail, making.at, path);
        return;
    }
    if (has_entry && find_invocation(trail, making.call, &call, &is_unsure) && call.model == NULL &&
        call.function.operand != NO_OPERAND) {
        follow(trail, call.function, path);
        return;
    }
    Value captured =
        path_starts(path, IN_CAPTURE) ? capture_at(trail, moment, (int)path_number(path)) : NONE;
    bool seeks_rival = !has_identity(captured) && trail->scans_for_rivals++ < MOST_SCANS_FOR_RIVALS;
    if (!find_making(&making, NONE, seeks_rival ? 2 : 1)) {
        search_log(trail, making.call, NULL, captured, captured != NONE ? path->rest : NULL,
                   HOP_DROPPED);
        return;
    }
    Event event = event_at(trail->reader, making.at.moment);
    if (!has_identity(captured) && (making.count > 1 || !seeks_rival)) {
        note_hop(trail, HOP_CAPTURED, making.at.moment,
                 &operations_of(&event).items[making.at.operation], NONE);
        trail->hops.items[trail->latest_hop].count--;
        doubt(trail);
    }
    follow_making(trail, making.at, path);
}

/* From the making of a lazy seq, a delay or a future to the return of its body */

typedef struct Running {
    Trail *trail;
    Definition making;
    const Path *path;
    Value cell; /* the first of the lazy seq; NONE if that does not tell its body's call from others
                 */
    int count;
    Moment end;
} Running;

static bool is_the_body(const Score *score, void *running)
{
    return flow_of(score)->function_id == ((Running *)running)->making.operation->detail;
}

static bool visit_for_return(Moment moment, const Event *event, void *data)
{
    Running *running = data;
    Trail *trail = running->trail;
    if (!(point_of(event)->flags & POINT_RETURNS))
        return false;
    Value returned = returned_at(trail, moment).value;
    bool is_by_cell = running->cell != NONE && returned != NONE && has_trait(returned, TRAIT_SEQ);
    if ((is_by_cell && first_cell(returned) != running->cell) ||
        !has_captures(trail, moment, running->making.at, running->making.operation) ||
        (!is_by_cell && !may_hold_wanted(trail, returned, running->path)))
        return false;
    running->end = running->count++ == 0 ? moment : running->end;
    return is_by_cell || running->count > 1;
}

void follow_thunk(Trail *trail, const Invocation *call, const Path *path, bool is_seq)
{
    Holder thunk = argument(call, 0);
    Running running = {
        .trail = trail, .path = path, .cell = is_seq ? first_cell(call->result) : NONE};
    Invocation body;
    begin_callback(trail, call, thunk, &body);
    if (thunk.within == NULL && thunk.operand < CALLED_VAR)
        running.making = find_definition(trail, thunk.at, thunk.operand);
    if (running.making.operation == NULL || running.making.operation->kind != DOES_CLOSE) {
        body.is_lazy = true;
        follow_result(trail, &body, path);
        return;
    }
    scan_events(trail->reader, call->at.moment,
                &(Scan){.wants_score = is_the_body, .visit = visit_for_return, .data = &running});
    if (running.count == 0) {
        end_at(trail, HOP_UNRECORDED, call);
        return;
    }
    if (running.count > 1)
        doubt(trail);
    body.model = NULL;
    follow_linked_return(trail, &body, running.end, path);
}

/* From a catch to the throw */

void follow_exception(Trail *trail, Moment after, Value exception, const Path *path)
{
    Moment moment = after;
    for (int count = 0;
         count < MOST_EVENTS_SINCE_THROW && go_back(trail->reader, &moment, ANY_DEPTH); count++) {
        Event event = event_at(trail->reader, moment);
        Operations block = operations_of(&event);
        for (int i = block.first; i < block.end; i++) {
            if (block.items[i].kind != DOES_THROW)
                continue;
            Holder thrown = operand_holder(trail, (Instant){moment, i}, &block.items[i], 0);
            if (thrown.value == exception || (thrown.value == NONE && count == 0)) {
                note_hop(trail, HOP_THROWN, moment, &block.items[i], NONE);
                follow(trail, thrown, path);
                return;
            }
        }
    }
    /* No recorded code threw it, so it came from the last call that was begun. */
    moment = after;
    bool has_moved = go_back(trail->reader, &moment, ANY_DEPTH);
    Event event = event_at(trail->reader, has_moved ? moment : (moment = trail->at.at.moment));
    Operations block = operations_of(&event);
    while (block.end > block.first && !is_call(&block.items[block.end - 1]))
        block.end--;
    bool is_known = has_moved && block.end > block.first;
    end_trail(trail, is_known ? HOP_MADE : HOP_LOST, moment,
              is_known ? &block.items[block.end - 1] : NULL, NONE);
}
