/* The rules of the builtins that keep, skip, join and order the items of collections. */
#include "debug/record/origin/rules.h"

#include "vm/seqs/seq.h"

/* The same parts in the same places */

void passes(Trail *trail, const Invocation *call, const Path *path)
{
    Holder holder = subject(call);
    if (path_starts(path, IN_META) && call->result != NONE)
        may_carry(trail, call, path);
    else if (path != NULL || holder.value == NONE ||
             is_alike(holder.value, call->result != NONE ? call->result : trail->wanted))
        follow(trail, holder, path);
    else
        end_at(trail, HOP_MADE, call);
}

Value evaluate_passed(UNUSED Trail *trail, const Invocation *call)
{
    return subject(call).value;
}

Value evaluate_seq(UNUSED Trail *trail, const Invocation *call)
{
    return first_cell(subject(call).value);
}

Value evaluate_map(UNUSED Trail *trail, const Invocation *call)
{
    return has(subject(call).value, TRAIT_SEQ) ? NONE : subject(call).value;
}

/* A transient shows only its final state, so its count is kept from here on. */
void persists(Trail *trail, const Invocation *call, const Path *path)
{
    trail->transient_count = has(call->result, TRAIT_VECTOR) ? known_count(call->result) : -1;
    if (path != NULL)
        follow(trail, subject(call), path);
    else
        end_at(trail, HOP_MADE, call);
}

/* The rest of a seq */

static void follow_after(Trail *trail, const Invocation *call, int64_t count, const Path *path)
{
    if (path == NULL)
        search_inputs(trail, call, NULL, call->result, path, HOP_MADE);
    else if (count < 0)
        may_carry(trail, call, path);
    else if (path_starts(path, AT_POSITION))
        follow(trail, subject(call), at_position(path, path_number(path) + count));
    else
        follow(trail, subject(call),
               path->turning == FROM_END ? path : path_new(AFTER_ITEMS, fixnum(count), path));
}

void skips(Trail *trail, const Invocation *call, const Path *path)
{
    const Model *model = call->model;
    follow_after(trail, call,
                 model->number > 0 ? model->number : count_argument(call, 1 - model->argument),
                 path);
}

void skips_chunk(Trail *trail, const Invocation *call, const Path *path)
{
    if (path != NULL)
        follow(trail, subject(call), path_new(AFTER_CHUNK, NIL, path));
    else
        end_at(trail, HOP_MADE, call);
}

void pops(Trail *trail, const Invocation *call, const Path *path)
{
    Value stack = subject(call).value;
    follow_after(trail, call, stack == NONE ? -1 : !has(stack, TRAIT_VECTOR), path);
}

/* Building sequential collections */

void lists(Trail *trail, const Invocation *call, const Path *path)
{
    bool is_numbered =
        path_starts(path, AT_POSITION) || (path_starts(path, AT_KEY) && is_fixnum(path->key));
    if (is_numbered && (uint64_t)path_number(path) < (uint64_t)call->count)
        follow(trail, argument(call, (int)path_number(path)), path->rest);
    else if (path != NULL && path->lookup != NULL)
        follow_miss(trail, call->result, path);
    else
        makes(trail, call, path);
}

/* The last argument is the seq that the others go before. */
void prepends(Trail *trail, const Invocation *call, const Path *path)
{
    if (!path_starts(path, AT_POSITION))
        makes(trail, call, path);
    else if (path_number(path) < call->count - 1)
        follow(trail, argument(call, (int)path_number(path)), path->rest);
    else
        follow(trail, argument(call, LAST_ARGUMENT),
               at_position(path, path_number(path) - call->count + 1));
}

void concatenates(Trail *trail, const Invocation *call, const Path *path)
{
    for (int i = 0; i < call->count && path_starts(path, AT_POSITION); i++) {
        Holder coll = argument(call, i);
        Presence presence =
            i == call->count - 1 ? IS_PRESENT : presence_in(trail, coll.value, path);
        if (presence == IS_ABSENT && known_count(coll.value) < 0)
            presence = IS_UNKNOWN;
        if (presence == IS_PRESENT)
            follow(trail, coll, path);
        if (presence == IS_UNKNOWN)
            end_at(trail, HOP_LOST, call);
        if (presence != IS_ABSENT)
            return;
        path = at_position(path, path_number(path) - known_count(coll.value));
    }
    makes(trail, call, path);
}

void interleaves(Trail *trail, const Invocation *call, const Path *path)
{
    if (path_starts(path, AT_POSITION) && call->count > 0)
        follow(trail, argument(call, (int)(path_number(path) % call->count)),
               at_position(path, path_number(path) / call->count));
    else
        makes(trail, call, path);
}

void interposes(Trail *trail, const Invocation *call, const Path *path)
{
    if (!path_starts(path, AT_POSITION))
        makes(trail, call, path);
    else if (path_number(path) % 2 == 1)
        follow(trail, argument(call, 0), path->rest);
    else
        follow(trail, subject(call), at_position(path, path_number(path) / 2));
}

void cycles(Trail *trail, const Invocation *call, const Path *path)
{
    int64_t count = known_count(subject(call).value);
    if (path_starts(path, AT_POSITION) && count > 0)
        follow(trail, subject(call), at_position(path, path_number(path) % count));
    else
        carries(trail, call, path);
}

void repeats(Trail *trail, const Invocation *call, const Path *path)
{
    if (path_starts(path, AT_POSITION))
        follow(trail, subject(call), path->rest);
    else
        makes(trail, call, path);
}

/* The model's number is the position within each entry. */
void lists_entries(Trail *trail, const Invocation *call, const Path *path)
{
    if (path_starts(path, AT_POSITION))
        follow(trail, subject(call),
               path_new(AT_POSITION, path->key,
                        path_new(AT_POSITION, fixnum(call->model->number), path->rest)));
    else
        makes(trail, call, path);
}

/* The path within the part of the result that the path's first turning leads to, or NULL. */
static const Path *within_part(Trail *trail, const Invocation *call, const Path *path, Value *part)
{
    *part = NONE;
    if (path != NULL)
        part_of(trail->reader->recording, call->result, path, part);
    return path != NULL ? path_suited_to(*part, path->rest) : NULL;
}

void partitions(Trail *trail, const Invocation *call, const Path *path)
{
    const Path *inner = within_part(trail, call, path, &(Value){NONE});
    int64_t step = count_argument(call, call->count - 2);
    if (path_starts(path, AT_POSITION) && path_starts(inner, AT_POSITION) && step >= 0 &&
        call->count <= 3)
        follow(trail, subject(call),
               at_position(inner, path_number(path) * step + path_number(inner)));
    else
        carries(trail, call, path);
}

/* A buffer is filled where a `for` runs: its items are those of the appends since it was made. */

typedef LIST_OF(Instant) InstantList;

/* Latest first. False if the making of the buffer is not found. */
static bool find_appends(Trail *trail, Instant at, InstantList *appends)
{
    do {
        Event event = event_at(trail->reader, at.moment);
        Operations block = operations_of(&event);
        for (int i = (at.operation < 0 ? block.end : at.operation) - 1; i >= block.first; i--) {
            const Model *model = block.items[i].model;
            if (has_flag(model, BEGINS_CHUNK))
                return true;
            if (has_flag(model, ADDS_TO_CHUNK) && block.items[i].operand_count == 2)
                LIST_PUSH(*appends, (Instant){at.moment, i});
        }
        at.operation = -1;
    } while (go_back_in_call(trail->reader, &at.moment));
    return false;
}

void prepends_chunk(Trail *trail, const Invocation *call, const Path *path)
{
    InstantList appends = {0};
    if (!path_starts(path, AT_POSITION) || !find_appends(trail, call->at, &appends)) {
        may_carry(trail, call, path);
    } else if (appends.count == 0 || path_number(path) >= appends.count) {
        follow(trail, argument(call, 1), at_position(path, path_number(path) - appends.count));
    } else {
        Instant at = appends.items[appends.count - 1 - path_number(path)];
        Event event = event_at(trail->reader, at.moment);
        follow(trail, operand_holder(trail, at, &operations_of(&event).items[at.operation], 1),
               path->rest);
    }
}

/* Choosing and sorting. Items that are alike are told apart by their order. */

/* How many of the first items, or of all if count is negative, are like this one. */
static int64_t count_alike(Value coll, Value item, int64_t count)
{
    int64_t alike = 0;
    if (count < 0 && known_count(coll) < 0)
        return -1;
    for (Value cell = first_cell(coll); cell != NIL && cell != NONE && count-- != 0;
         cell = next_cell(cell))
        alike += is_alike(seq_first(cell), item);
    return alike;
}

/* Follows the item of the subject that has so many like it before it. path starts at that item. */
static void follow_rank(Trail *trail, const Invocation *call, Value item, int64_t rank,
                        const Path *path, const Path *whole_path)
{
    int64_t position = 0;
    Value cell = item != NONE && rank >= 0 ? first_cell(subject(call).value) : NIL;
    for (; cell != NIL && cell != NONE; cell = next_cell(cell), position++) {
        if (is_alike(seq_first(cell), item) && rank-- == 0) {
            follow(trail, subject(call), at_position(path, position));
            return;
        }
    }
    carries(trail, call, whole_path);
}

/* NONE unless the path starts with a position, and the item there is known. */
static Value item_of_result(Trail *trail, const Invocation *call, const Path *path)
{
    Value item = NONE;
    if (path_starts(path, AT_POSITION))
        part_of(trail->reader->recording, call->result, path, &item);
    return item;
}

static int64_t rank_in(Value coll, Value item, const Path *path)
{
    return item == NONE ? -1 : has_identity(item) ? 0 : count_alike(coll, item, path_number(path));
}

void keeps_order(Trail *trail, const Invocation *call, const Path *path)
{
    Value item = item_of_result(trail, call, path);
    follow_rank(trail, call, item, rank_in(call->result, item, path), path, path);
}

void filters(Trail *trail, const Invocation *call, const Path *path)
{
    keeps_order(trail, call, path);
}

void keeps_end(Trail *trail, const Invocation *call, const Path *path)
{
    Value item = item_of_result(trail, call, path);
    int64_t given = count_alike(subject(call).value, item, -1),
            kept = count_alike(call->result, item, -1);
    follow_rank(trail, call, given < 0 || kept < 0 ? NONE : item,
                given - kept + rank_in(call->result, item, path), path, path);
}

void reverses(Trail *trail, const Invocation *call, const Path *path)
{
    if (path_starts(path, AT_POSITION))
        follow(trail, subject(call), path_turned(path, FROM_END, path->key));
    else
        makes(trail, call, path);
}

/* The result is a seq of groups of the items, or a map of them, which has all that are alike in
 * one. */
void groups(Trail *trail, const Invocation *call, const Path *path)
{
    Value group, item = NONE;
    const Path *inner =
        path_starts(path, KEY_ITSELF) ? NULL : within_part(trail, call, path, &group);
    if (!path_starts(inner, AT_POSITION)) {
        may_carry(trail, call, path);
        return;
    }
    part_of(trail->reader->recording, group, inner, &item);
    int64_t rank = rank_in(group, item, inner);
    Value cell = path->turning == AT_POSITION && rank >= 0 && !has_identity(item)
                     ? first_cell(call->result)
                     : NIL;
    for (int64_t i = 0; cell != NIL && cell != NONE && i < path_number(path);
         i++, cell = next_cell(cell))
        rank += count_alike(seq_first(cell), item, INT64_MAX);
    follow_rank(trail, call, item, rank, inner, path);
}
