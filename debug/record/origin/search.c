/* Following a value through code of which no more is known than what went in and what came out.
 *
 * An object has one origin however it got here, so finding it among the inputs, or anywhere earlier
 * in the log, settles the matter. A number, a keyword or nil does not, and so leaves a doubt. */
#include "debug/record/origin/models.h"

#include "vm/collections/collection.h"
#include "vm/object/builtin.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

#define DEEPEST_SEARCH 3
#define MOST_PARTS_SEARCHED 1000000

/* Among the inputs */

typedef LIST_OF(Holder) HolderList;

typedef struct Search {
    Value sought;
    int64_t parts_left;
    int count;

    Holder found;
} Search;

static void search_in(Search *search, Holder holder, int depth_left)
{

    if (is_alike(holder.value, search->sought)) {
        search->found = search->count++ == 0 ? holder : search->found;
        return;
    }
    if (depth_left == 0 || holder.value == NONE || !has_trait(holder.value, TRAIT_COLL))
        return;
    int64_t position = 0;
    /* A map's entries are not a level of their own. */
    depth_left -= !is_keyed(holder.value) || has_trait(holder.value, TRAIT_SET);
    for (Value cell = first_cell(holder.value);
         cell != NIL && cell != NONE && search->parts_left-- > 0;
         cell = next_cell(cell), position++) {
        Value item = seq_first(cell);
        if (is_alike(item, search->sought) || (depth_left > 0 && has_trait(item, TRAIT_COLL)))
            search_in(search, known_part(holder, AT_POSITION, fixnum(position), item), depth_left);
        if (search->count > (has_identity(search->sought) ? 0 : 1))
            return;
    }
}

static Search search_all(const HolderList *inputs, Value sought, int depth)
{
    Search search = {.sought = sought, .parts_left = MOST_PARTS_SEARCHED};
    for (int i = 0; i < inputs->count && search.count <= (has_identity(sought) ? 0 : 1); i++)
        search_in(&search, inputs->items[i], depth);
    return search;
}

/* The results of the recorded calls that the operation made, latest first, and then its arguments.
 */
static HolderList inputs_of(Trail *trail, const Invocation *call, const Moment *before)
{
    HolderList results = {0}, inputs = {0};
    int depth = event_at(trail->reader, call->at.moment).depth;
    for (Moment at = call->at.moment; go_forward(trail->reader, &at, depth + 1);) {
        Event event = event_at(trail->reader, at);
        if (event.depth <= depth || (before != NULL && is_same_moment(at, *before)))
            break;
        if (point_of(&event)->flags & POINT_RETURNS)
            LIST_PUSH(results, returned_at(trail, at));
    }
    while (results.count > 0)
        LIST_PUSH(inputs, results.items[--results.count]);
    for (int i = 0; i < call->count; i++)
        LIST_PUSH(inputs, argument(call, i));
    return inputs;
}

/* Moves *v to the part that *path starts with, and *path on. False at the path's end. */
static bool go_deeper(Trail *trail, Value *v, const Path **path)
{
    if (*path == NULL)
        return false;
    *path = path_suited_to(*v, *path);
    part_of(trail->reader->recording, *v, *path, v);
    *path = (*path)->rest;
    if (*path == NULL && *v == NONE)
        *v = trail->wanted;
    return true;
}

static bool follow_object_among(Trail *trail, const HolderList *inputs, Value v, const Path *path)
{
    do {
        Search search = has_identity(v) ? search_all(inputs, v, DEEPEST_SEARCH) : (Search){0};
        if (search.count > 0) {
            follow(trail, search.found, path);
            return true;
        }
    } while (go_deeper(trail, &v, &path));
    return false;
}

/* In the log */

typedef struct Sighting {
    Value sought;
    Moment limit; /* in its own thread, the object must have been seen by here */
    bool has_found;
    int64_t clock;
    Holder found;
} Sighting;

static bool has_sought(const Segment *segment, void *data)
{
    const Sighting *sighting = data;
    for (size_t i = 0; i < segment->value_count; i++)
        if (segment->values[i] == sighting->sought)
            return true;
    return false;
}

static bool visit_for_sighting(Moment moment, const Event *event, void *data)
{
    Sighting *sighting = data;
    const Moment *limit = &sighting->limit;
    if (moment.thread == limit->thread &&
        (moment.segment > limit->segment ||
         (moment.segment == limit->segment && moment.index >= limit->index)))
        return true;
    const Point *point = point_of(event);
    for (int i = 0; i < point->value_count; i++) {
        if (event->logged[i] != sighting->sought)
            continue;
        if (!sighting->has_found || event->clock < sighting->clock) {
            sighting->has_found = true;
            sighting->clock = event->clock;
            sighting->found = (Holder){.at = {moment, operations_of(event).first},
                                       .operand = point->first_slot + i - 1,
                                       .value = sighting->sought};
        }
        return true;
    }
    return false;
}

/* Each thread is tried once for an object, since the first that seems to have it may have got it
 * from here. */
static bool follow_sighting(Trail *trail, Moment moment, Value v, const Path *path)
{
    Value *tried = identity_slot(&trail->sightings, (const void *)v);
    if (*tried == NIL)
        *tried = (Value)NEW_ARRAY(bool, trail->reader->recording->timelines.count);
    bool *is_tried = AS(bool, *tried);
    Sighting sighting = {.sought = v, .limit = moment};
    for (int i = 0; i < trail->reader->recording->timelines.count; i++)
        if (!is_tried[i])
            scan_events(trail->reader, (Moment){i, 0, -1},
                        &(Scan){.stays_in_thread = true,
                                .wants_segment = has_sought,
                                .visit = visit_for_sighting,
                                .data = &sighting});
    is_tried[moment.thread] = true;
    if (!sighting.has_found)
        return false;
    is_tried[sighting.found.at.moment.thread] = true;
    note_hop(trail, HOP_SIGHTED, moment, NULL, NONE);
    if (!has_identity(v))
        doubt(trail);
    follow(trail, sighting.found, path);
    return true;
}

/* Equal strings of the source text are one object, so for a string this is only likely. */
static bool follow_object_in_log(Trail *trail, Moment moment, Value v, const Path *path,
                                 bool takes_strings)
{
    do {
        if ((has_identity(v) || (takes_strings && v != NONE && is_string(v))) &&
            follow_sighting(trail, moment, v, path))
            return true;
    } while (go_deeper(trail, &v, &path));
    return false;
}

void search_log(Trail *trail, Moment moment, const Operation *operation, Value v, const Path *path,
                HopKind otherwise)
{
    if (!follow_object_in_log(trail, moment, v, path, true))
        end_trail(trail, otherwise, moment, operation, NONE);
}

/* The rules */

typedef enum Carrying { CARRIES_OBJECTS, MAY_CARRY_ALL, CARRIES_ALL } Carrying;

static bool has_unknown(const HolderList *inputs)
{
    for (int i = 0; i < inputs->count; i++)
        if (inputs->items[i].value == NONE)
            return true;
    return false;
}

/* Gives how many there are. */
static int keep_collections(HolderList *inputs)
{
    int count = 0;
    for (int i = 0; i < inputs->count; i++)
        if (inputs->items[i].value != NONE && has_trait(inputs->items[i].value, TRAIT_COLL))
            inputs->items[count++] = inputs->items[i];
    return count;
}

static bool takes_function(const Invocation *call)
{
    for (int i = 0; i < call->count; i++)
        if (argument(call, i).value != NONE && has_trait(argument(call, i).value, TRAIT_FN))
            return true;
    return false;
}

static void search(Trail *trail, const Invocation *call, const Moment *before, Value v,
                   const Path *path, Carrying carrying, HopKind otherwise)
{
    HolderList inputs = inputs_of(trail, call, before);
    v = v == NONE && path == NULL ? trail->wanted : v;
    if (follow_object_among(trail, &inputs, v, path))
        return;
    bool may_come_from_afar = otherwise != HOP_MADE || carrying == MAY_CARRY_ALL;
    if (may_come_from_afar && follow_object_in_log(trail, call->at.moment, v, path, false))
        return;
    if (carrying == CARRIES_OBJECTS)
        inputs.count = path != NULL ? keep_collections(&inputs) : 0;
    if (!has_identity(trail->wanted) && trail->wanted != NONE) {
        Search found = search_all(&inputs, trail->wanted, DEEPEST_SEARCH);
        if (found.count > 0) {
            if (found.count > 1 || carrying != CARRIES_ALL || found.parts_left <= 0 ||
                has_unknown(&inputs))
                doubt(trail);
            follow(trail, found.found, NULL);
            return;
        }
    }
    if (may_come_from_afar && follow_object_in_log(trail, call->at.moment, v, path, true))
        return;
    if (v == NONE || (carrying != CARRIES_OBJECTS && has_unknown(&inputs)) ||
        (carrying == MAY_CARRY_ALL && otherwise == HOP_MADE && !has_identity(trail->wanted)))
        doubt(trail);
    end_at(trail, otherwise, call);
}

/* A builtin that has no model, and takes no function, works its result out, but for the objects
 * that it was given and the items of collections. */
void search_inputs(Trail *trail, const Invocation *call, const Moment *before, Value v,
                   const Path *path, HopKind otherwise)
{
    Value function = call->function.value;
    bool is_closure_of_library =
        function != NONE &&
        (has_class(function, CLS(NativeClosure)) ||
         (is_closure(function) && AS(Closure, function)->function->capture_count > 0));
    bool computes = otherwise == HOP_MADE ? !takes_function(call) && !is_closure_of_library
                                          : otherwise == HOP_JAVA && path == NULL;
    bool passes_items = before != NULL && call->model != NULL &&
                        (call->model->rule == keeps_order || call->model->rule == carries);
    Carrying carrying = computes ? CARRIES_OBJECTS : passes_items ? CARRIES_ALL : MAY_CARRY_ALL;
    search(trail, call, before, v, path, carrying, otherwise);
}

void carries(Trail *trail, const Invocation *call, const Path *path)
{
    search(trail, call, NULL, call->result, path, CARRIES_ALL, HOP_MADE);
}

void may_carry(Trail *trail, const Invocation *call, const Path *path)
{
    search(trail, call, NULL, call->result, path, MAY_CARRY_ALL, HOP_MADE);
}

/* A rule also comes here with a path that it cannot read. */
void makes(Trail *trail, const Invocation *call, const Path *path)
{
    if (path == NULL || call->model->rule == makes)
        end_at(trail, HOP_MADE, call);
    else
        may_carry(trail, call, path);
}
