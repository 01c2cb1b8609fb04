/* The rules of the builtins that make maps and sets, and of those that add to any collection. */
#include "debug/record/origin/rules.h"

#include "debug/record/same.h"
#include "vm/collections/collection.h"
#include "vm/seqs/seq.h"

/* Building maps and sets */

static bool is_key_of(const Path *path, Value key)
{
    return key != NONE && is_same_value(path->key, key);
}

/* Follows the last pair from `first` on that has the path's key. Gives IS_ABSENT if none has. */
static Presence follow_pair(Trail *trail, const Invocation *call, int first, const Path *path)
{
    for (int i = first + (call->count - first) / 2 * 2 - 2; i >= first; i -= 2) {
        Value key = argument(call, i).value;
        if (key == NONE) {
            carries(trail, call, path);
            return IS_UNKNOWN;
        }
        if (is_key_of(path, key)) {
            follow(trail, argument(call, i + (path->turning != KEY_ITSELF)), path->rest);
            return IS_PRESENT;
        }
    }
    return IS_ABSENT;
}

void builds_map(Trail *trail, const Invocation *call, const Path *path)
{
    if (!is_by_key(path))
        makes(trail, call, path);
    else if (follow_pair(trail, call, 0, path) != IS_ABSENT)
        return;
    else if (path->lookup != NULL)
        follow_miss(trail,
                    call->result != NONE ? call->result
                    : call->count > 0    ? NONE
                                         : NIL,
                    path);
    else
        end_at(trail, HOP_LOST, call);
}

/* Follows the first argument from `first` on that is the path's key, if there is one. */
static bool follow_member(Trail *trail, const Invocation *call, int first, const Path *path)
{
    for (int i = first; i < call->count; i++) {
        if (is_key_of(path, argument(call, i).value)) {
            follow(trail, argument(call, i), path->rest);
            return true;
        }
    }
    return false;
}

void builds_set(Trail *trail, const Invocation *call, const Path *path)
{
    if (!is_by_key(path) || !follow_member(trail, call, 0, path))
        carries(trail, call, path);
}

static bool keeps_own_key(Trail *trail, Value coll, const Path *path)
{
    return path_starts(path, KEY_ITSELF) && presence_in(trail, coll, path) == IS_PRESENT;
}

void associates(Trail *trail, const Invocation *call, const Path *path)
{
    Holder base = subject(call);
    bool is_indexed = has(base.value, TRAIT_VECTOR) || has(base.value, TRAIT_TRANSIENT) ||
                      has(call->result, TRAIT_VECTOR);
    if (!is_by_key(path) && !(path_starts(path, AT_POSITION) && is_indexed))
        makes(trail, call, path);
    else if (keeps_own_key(trail, base.value, path) ||
             follow_pair(trail, call, 1, path) == IS_ABSENT)
        follow(trail, base, path);
}

bool follow_beside_keys(Trail *trail, const Invocation *call, Value keys, const Path *path,
                        const Path **rest, Value *part)
{
    Holder base = argument(call, 0);
    Value old = base.value, cell = first_cell(keys);
    int64_t position = 0;
    for (*rest = path; cell != NIL && cell != NONE; cell = next_cell(cell), position++) {
        const Path *turning = path_suited_to(*part, *rest);
        if (!is_by_key(turning) && !(path_starts(turning, AT_POSITION) &&
                                     (has(*part, TRAIT_VECTOR) || has(old, TRAIT_VECTOR)))) {
            makes(trail, call, turning);
            return true;
        }
        if (!is_key_of(turning, seq_first(cell)) || keeps_own_key(trail, old, turning)) {
            follow(trail, base, path);
            return true;
        }
        if (turning->turning == KEY_ITSELF) {
            bool is_one_key = call->model->calling == CALLS_ON_PART;
            follow(trail, argument(call, 1),
                   is_one_key ? turning->rest : at_position(turning, position));
            return true;
        }
        part_of(trail->reader->recording, *part, turning, part);
        part_of(trail->reader->recording, old, turning, &old);
        *rest = turning->rest;
    }
    if (cell == NONE)
        may_carry(trail, call, path);
    return cell == NONE;
}

void associates_in(Trail *trail, const Invocation *call, const Path *path)
{
    const Path *rest;
    if (!follow_beside_keys(trail, call, argument(call, 1).value, path, &rest,
                            &(Value){call->result}))
        follow(trail, argument(call, 2), rest);
}

/* Each argument after the first is a map, an entry or nil. */
void merges(Trail *trail, const Invocation *call, const Path *path)
{
    if (!is_by_key(path)) {
        carries(trail, call, path);
        return;
    }
    for (int i = call->count - 1; i > 0 && !keeps_own_key(trail, subject(call).value, path); i--) {
        Holder added = argument(call, i);
        if (has(added.value, TRAIT_VECTOR) && known_count(added.value) == 2) {
            if (!is_key_of(path, coll_nth(added.value, 0, NIL)))
                continue;
            follow(trail, added, at_position(path, path->turning == AT_KEY));
            return;
        }
        Presence presence = added.value == NIL ? IS_ABSENT : presence_in(trail, added.value, path);
        if (presence == IS_PRESENT)
            follow(trail, added, path);
        if (presence == IS_UNKNOWN)
            carries(trail, call, path);
        if (presence != IS_ABSENT)
            return;
    }
    follow(trail, subject(call), path);
}

/* The function is called on each later map's value for the key, and on what the earlier ones gave.
 */
void merges_with(Trail *trail, const Invocation *call, const Path *path)
{
    Holder merged = made_holder(call, NONE);
    int count = 0;
    for (int i = 1; i < call->count && is_by_key(path); i++) {
        Holder map = argument(call, i);
        Presence presence = map.value == NIL ? IS_ABSENT : presence_in(trail, map.value, path);
        if (presence == IS_UNKNOWN) {
            count = 0;
            break;
        }
        if (presence == IS_ABSENT || (count++ > 0 && path->turning == KEY_ITSELF))
            continue;
        Holder part = part_holder(trail, call, map, path->turning, path->key, NULL);
        Invocation joining;
        begin_callback(trail, call, argument(call, 0), &joining);
        joining.turn = ANY_TURN;
        add_argument(&joining, merged);
        add_argument(&joining, part);
        merged = count == 1 ? part : result_holder(&joining);
    }
    if (count > 0)
        follow(trail, merged, path->rest);
    else
        may_carry(trail, call, path);
}

void zips(Trail *trail, const Invocation *call, const Path *path)
{
    int64_t position = 0, found = -1, count = known_count(argument(call, 1).value);
    Value cell = is_by_key(path) ? first_cell(argument(call, 0).value) : NIL;
    for (; cell != NIL && cell != NONE && position != count; cell = next_cell(cell), position++)
        if (is_key_of(path, seq_first(cell)))
            found = position;
    if (found >= 0)
        follow(trail, argument(call, path->turning == AT_KEY), at_position(path, found));
    else
        carries(trail, call, path);
}

/* Adding to any collection */

static void follow_conjoined_item(Trail *trail, const Invocation *call, const Path *path)
{
    Holder base = subject(call);
    int64_t added = call->count - 1, position = path_number(path), count = known_count(base.value);
    if (base.value == NIL || has(base.value, TRAIT_SEQ) || has(call->result, TRAIT_SEQ)) {
        if (position < added)
            follow(trail, argument(call, (int)(added - position)), path->rest);
        else
            follow(trail, base, at_position(path, position - added));
        return;
    }
    if (count < 0 && has(call->result, TRAIT_VECTOR))
        count = known_count(call->result) - added;
    else if (count < 0 && trail->transient_count >= added)
        count = trail->transient_count -= added;
    if (count < 0)
        end_at(trail, HOP_LOST, call);
    else if (position < count)
        follow(trail, base, path);
    else
        follow(trail, argument(call, (int)(1 + position - count)), path->rest);
}

void conjoins(Trail *trail, const Invocation *call, const Path *path)
{
    Holder base = subject(call);
    bool is_map =
        has(base.value, TRAIT_MAP) || has(call->result, TRAIT_MAP) || path_starts(path, AT_KEY);
    if (path_starts(path, AT_POSITION))
        follow_conjoined_item(trail, call, path);
    else if (!is_by_key(path))
        makes(trail, call, path);
    else if (is_map)
        merges(trail, call, path);
    else if (keeps_own_key(trail, base.value, path) || !follow_member(trail, call, 1, path))
        follow(trail, base, path);
}

/* `into` is `conj` of each item. */
void pours(Trail *trail, const Invocation *call, const Path *path)
{
    Holder base = subject(call), from = argument(call, 1);

    if (has(base.value, TRAIT_VECTOR) && path_starts(path, AT_POSITION)) {
        int64_t beyond = path_number(path) - known_count(base.value);
        follow(trail, beyond < 0 ? base : from, beyond < 0 ? path : at_position(path, beyond));
        return;
    }
    Invocation each;
    begin_callback(trail, call, call->function, &each);
    each.model = call->model;
    each.result = call->result;
    add_argument(&each, base);
    if (add_items(&each, from))
        conjoins(trail, &each, path);
    else
        carries(trail, call, path);
}

/* A seq stands for the map of its keyword arguments. */
void destructures_map(Trail *trail, const Invocation *call, const Path *path)
{
    Holder holder = subject(call);
    Invocation pairs;
    begin_callback(trail, call, call->function, &pairs);
    pairs.model = call->model;
    if (!has(holder.value, TRAIT_SEQ) || path == NULL)
        passes(trail, call, path);
    else if (!add_items(&pairs, holder))
        end_at(trail, HOP_LOST, call);
    else if (pairs.count % 2 == 1 &&
             presence_in(trail, argument(&pairs, LAST_ARGUMENT).value, path) == IS_PRESENT)
        follow(trail, argument(&pairs, LAST_ARGUMENT), path);
    else
        builds_map(trail, &pairs, path);
}
