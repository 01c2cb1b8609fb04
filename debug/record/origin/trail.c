/* The trail's main loop, and its list of hops. */
#include "debug/record/origin/models.h"

#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

/* No true trail is longer than a few turns for each step. A damaged file could lead round in a
 * circle. */
#define MOST_TURNS_FOR_STEP 16
#define SPARE_TURNS 100000

/* Hops */

/* A trail may pass one place a million times, so a place is listed once, with a count. */
void note_hop(Trail *trail, HopKind kind, Moment moment, const Operation *operation, Value detail)
{
    const void *place =
        operation != NULL ? (const void *)operation : event_at(trail->reader, moment).score;
    const void *key = (const char *)place + kind;
    Value *number = identity_slot(&trail->hop_numbers, key);
    if (*number >= (Value)trail->hops.count || trail->hops.items[*number].key != key) {
        *number = (Value)trail->hops.count;
        LIST_PUSH(trail->hops, (Hop){kind, moment, operation, key, detail, 0, false});
    }
    trail->latest_hop = (int)*number;
    trail->hops.items[*number].count++;
}

void doubt(Trail *trail)
{
    assert(trail->latest_hop < trail->hops.count);
    trail->hops.items[trail->latest_hop].is_unsure = true;
}

void end_trail(Trail *trail, HopKind kind, Moment moment, const Operation *operation, Value detail)
{
    LIST_PUSH(trail->hops, (Hop){kind, moment, operation, NULL, detail, 1, false});
    trail->has_ended = true;
}

void end_at(Trail *trail, HopKind kind, const Invocation *call)
{
    if (kind == HOP_MADE && trail->path == NULL)
        trail->maker = result_holder(call).result_of;
    Value function = call->function.value;
    bool is_named = call->is_callback && function != NONE && has_trait(function, TRAIT_FN);
    end_trail(trail, kind, call->at.moment, call->operation,
              is_named ? string_from_c(function_name(function)) : NONE);
}

/* Moving on */

void follow(Trail *trail, Holder holder, const Path *path)
{
    for (const Path *turning = holder.within; turning != NULL; turning = turning->rest) {
        Path *longer = NEW(Path);
        *longer = (Path){turning->turning, turning->key, path, turning->lookup};
        trail->has_open_lookup |= turning->lookup != NULL;
        path = longer;
        holder.value = holder.operand_value;
    }
    holder.within = NULL;
    trail->at = holder;
    trail->path = path;
}

/* Most builtins give a collection that has the metadata of their first argument. */
static bool keeps_meta(Trail *trail, const Invocation *call, const Path *path)
{
    Recording *recording = trail->reader->recording;
    Value given, kept;
    return path_starts(path, IN_META) &&
           part_of(recording, call->result, path, &kept) == IS_PRESENT &&
           part_of(recording, argument(call, 0).value, path, &given) == IS_PRESENT && given == kept;
}

void follow_result(Trail *trail, const Invocation *call, const Path *path)
{
    check_c_stack();
    path = path_suited_to(call->result, path);
    Moment end;
    bool is_programs = may_be_recorded(call);
    if (is_programs && find_return(trail, call, &end))
        follow_return(trail, end, path);
    else if (keeps_meta(trail, call, path))
        follow(trail, argument(call, 0), path);
    else if (call->model != NULL)
        call->model->rule(trail, call, path);
    else
        search_inputs(trail, call, NULL, call->result, path,
                      is_programs ? HOP_UNRECORDED : HOP_MADE);
}

void follow_miss(Trail *trail, Value coll, const Path *path)
{
    const Lookup *lookup = path->lookup;
    if (lookup->hop_count < trail->hops.count)
        trail->hops.count = lookup->hop_count;
    if (lookup->has_default) {
        follow(trail, lookup->otherwise, path->rest);
        return;
    }
    Value key = path->turning == FROM_END ? fixnum(0) : path->key;
    end_trail(trail, HOP_MISSING, lookup->at.moment, lookup->operation,
              VECTOR_OF(coll, boolean(path->turning == AT_KEY), key));
}

/* Checking the invariant */

/* Goes along the path as far as the parts are there. Leaves *v and *path at where that ends. */
static Presence go_along(Trail *trail, Value *v, const Path **path)
{
    for (; *path != NULL; *path = (*path)->rest) {
        Value part;
        *path = path_suited_to(*v, *path);
        Presence presence = part_of(trail->reader->recording, *v, *path, &part);
        if (presence != IS_PRESENT)
            return presence;
        *v = part;
    }
    return *v == NONE ? IS_UNKNOWN : IS_PRESENT;
}

bool may_hold_wanted(Trail *trail, Value v, const Path *path)
{
    Presence presence = go_along(trail, &v, &path);
    return presence == IS_ABSENT
               ? path->lookup != NULL
               : presence == IS_UNKNOWN || trail->wanted == NONE || is_alike(v, trail->wanted);
}

static const Operation *operation_at(Trail *trail, Instant at)
{
    Event event = event_at(trail->reader, at.moment);
    Operations block = operations_of(&event);
    return at.operation < block.end ? &block.items[at.operation] : NULL;
}

/* Takes in that the trail's operand has this value. Returns false if that has moved or ended the
 * trail. */
static bool settle(Trail *trail, Value value)
{
    trail->path = path_suited_to(value, trail->path);
    if (trail->has_open_lookup || path_is_short(value, trail->path)) {
        Value v = value;
        const Path *path = trail->path;
        Presence presence = go_along(trail, &v, &path);
        if (presence == IS_ABSENT && path->lookup != NULL) {
            follow_miss(trail, v, path);
            return false;
        }
        if (presence == IS_PRESENT && trail->wanted == NONE)
            trail->wanted = v;
        if (presence == IS_ABSENT || (presence == IS_PRESENT && !is_alike(v, trail->wanted))) {
            end_trail(trail, HOP_LOST, trail->at.at.moment, operation_at(trail, trail->at.at),
                      NONE);
            return false;
        }
        trail->has_open_lookup &= presence != IS_PRESENT;
    }
    return !path_starts(trail->path, IN_CONTENT) ||
           !follow_change(trail, trail->at.at, value, trail->path);
}

/* One turn */

static void follow_capture(Trail *trail, Instant at, const Operation *making, const Path *path)
{
    if (!path_starts(path, IN_CAPTURE) || path_number(path) >= making->operand_count) {
        end_trail(trail, HOP_MADE, at.moment, making, NONE);
        return;
    }
    note_hop(trail, HOP_CAPTURED, at.moment, making, NONE);
    follow(trail, operand_holder(trail, at, making, (int)path_number(path)), path->rest);
}

static void follow_operation(Trail *trail, Instant at, const Operation *operation, Value value)
{
    Invocation call;
    if (is_call(operation)) {
        note_hop(trail, HOP_THROUGH, at.moment, operation, NONE);
        invocation_of(trail, at, operation, &call);
        call.result = value;
        follow_result(trail, &call, trail->path);
    } else if (operation->kind == DOES_READ_VAR) {
        follow_var(trail, at, operation, var_of(operation), trail->path);
    } else if (operation->kind == DOES_CLOSE) {
        follow_capture(trail, at, operation, trail->path);
    } else {
        end_trail(trail, operation->kind == DOES_THROW ? HOP_LOST : HOP_CONSTANT, at.moment,
                  operation, NONE);
    }
}

static void follow_definition(Trail *trail, const Definition *found, Value value)
{
    Moment moment = found->at.moment;
    const Path *path = trail->path;
    switch (found->kind) {
    case BY_OPERATION:
        follow_operation(trail, found->at, found->operation, value);
        break;
    case BY_PARAMETER:
        follow_parameter(trail, moment, found->operand, path);
        break;
    case BY_CLOSURE:
        follow_function(trail, moment,
                        found->operand == OWN_FUNCTION
                            ? path
                            : path_new(IN_CAPTURE, fixnum(CAPTURE_OPERAND(found->operand)), path));
        break;
    case BY_CATCH:
        follow_exception(trail, moment, value, path);
        break;
    default:
        end_trail(trail, HOP_DROPPED, moment, NULL, NONE);
    }
}

static void take_turn(Trail *trail)
{
    Holder holder = trail->at;
    if (holder.result_of != NULL) {
        follow_result(trail, holder.result_of, trail->path);
        return;
    }
    if (holder.operand == CALLED_VAR) {
        const Operation *call = operation_at(trail, holder.at);
        Value value = var_value_at(trail, holder.at.moment, var_of(call));
        if (value == NONE || settle(trail, value))
            follow_var(trail, holder.at, call, var_of(call), trail->path);
        return;
    }
    if (holder.operand == NO_OPERAND) {
        end_trail(trail, holder.value == NONE ? HOP_LOST : HOP_MADE, holder.at.moment,
                  operation_at(trail, holder.at), NONE);
        return;
    }
    Value value = holder.value;
    if (value != NONE && !settle(trail, value))
        return;
    Definition found = find_definition(trail, holder.at, holder.operand);
    if (value == NONE && found.value != NONE && !settle(trail, found.value))
        return;
    follow_definition(trail, &found, found.value != NONE ? found.value : value);
}

void run_trail(Trail *trail)
{
    const Recording *recording = trail->reader->recording;
    int64_t turns_left = SPARE_TURNS;
    for (int i = 0; i < recording->timelines.count; i++)
        turns_left += MOST_TURNS_FOR_STEP * recording->timelines.items[i].step_count;
    for (; !trail->has_ended && turns_left > 0; turns_left--) {
        thread_poll();
        take_turn(trail);
    }
    if (!trail->has_ended)
        end_trail(trail, HOP_LOST, trail->at.at.moment, NULL, NONE);
}

Trail *trail_new(Reader *reader, Value wanted)
{
    Trail *trail = NEW(Trail);
    trail->reader = reader;
    trail->wanted = wanted;
    trail->transient_count = -1;
    return trail;
}

const Invocation *maker_of(Trail *trail, Holder object)
{
    check_c_stack();
    if (!has_identity(object.value))
        return NULL;
    Value known = *identity_slot(&trail->makers, (const void *)object.value);
    if (known == NIL) {
        Trail *own = trail_new(trail->reader, object.value);
        follow(own, object, NULL);
        note_hop(own, HOP_THROUGH, object.at.moment, NULL, NONE);
        run_trail(own);
        bool is_found = own->maker != NULL && own->maker->model != NULL &&
                        is_alike(own->maker->result, object.value);
        known = *identity_slot(&trail->makers, (const void *)object.value) =
            is_found ? (Value)own->maker : FALSE_VALUE;
    }
    return known == FALSE_VALUE ? NULL : AS(Invocation, known);
}
