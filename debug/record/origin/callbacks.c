/* The builtins that call functions: which calls they make, and what they do with the results. */
#include "debug/record/origin/models.h"

#include "debug/record/same.h"
#include "vm/collections/collection.h"
#include "vm/object/var.h"
#include "vm/seqs/seq.h"

/* The calls */

static Holder item_at(Trail *trail, const Invocation *call, Holder coll, int64_t position)
{
    return part_holder(trail, call, coll, AT_POSITION, fixnum(position), NULL);
}

/* A fold goes through all its turns, so it must not walk a seq for each. */
static Holder item_if_near(Trail *trail, const Invocation *call, Holder coll, int64_t position)
{
    if (path_is_short(coll.value, &(Path){.turning = AT_POSITION, .key = fixnum(position)}))
        return item_at(trail, call, coll, position);
    return known_part(coll, AT_POSITION, fixnum(position), NONE);
}

/* How many arguments the call that made the function had, and one of them. */
static int given_count(const Invocation *call)
{
    return call->maker != NULL ? call->maker->count : 0;
}

static Holder given(Trail *trail, const Invocation *call, int index)
{
    if (call->maker != NULL)
        return argument(call->maker, index);
    return made_holder(call, var_value_at(trail, call->at.moment, call->function.value));
}

/* What a fold or an `iterate` has after so many turns. */
static Holder after_turns(Trail *trail, const Invocation *outer, int64_t count)
{
    if (count == 0 && outer->model->calling == CALLS_TO_FOLD && outer->count == 2)
        return item_at(trail, outer, argument(outer, 1), 0);
    if (count == 0)
        return argument(outer, 1);
    Holder holder = result_holder(outer);
    Invocation *shorter = (Invocation *)holder.result_of;
    shorter->turns_made = count;
    shorter->result = holder.value = NONE;
    return holder;
}

static bool add_part_at_path(Trail *trail, const Invocation *outer, Invocation *inner)
{
    Holder part = argument(outer, 0);
    Value cell = first_cell(argument(outer, 1).value);
    for (; cell != NIL && cell != NONE; cell = next_cell(cell))
        part = part_holder(trail, outer, part, AT_KEY, seq_first(cell), NULL);
    add_argument(inner, part);
    return cell == NIL;
}

static void add_entry_part(Trail *trail, const Invocation *outer, Holder entry, int index,
                           Invocation *inner)
{
    add_argument(inner, entry.value != NONE ? item_at(trail, outer, entry, index)
                                            : known_part(entry, AT_POSITION, fixnum(index), NONE));
}

/* For the callings that make a call at each turn. */
static bool add_arguments_of_turn(Trail *trail, const Invocation *outer, int64_t turn,
                                  Invocation *inner)
{
    Calling calling = outer->model->calling;
    Holder last = argument(outer, LAST_ARGUMENT);
    inner->turn = turn;
    switch (calling) {
    case CALLS_ON_ITEMS:
    case CALLS_WITH_INDEX:
        if (calling == CALLS_WITH_INDEX)
            add_argument(inner, made_holder(outer, fixnum(turn)));
        for (int i = 1; i < outer->count; i++)
            add_argument(inner, item_at(trail, outer, argument(outer, i), turn));
        break;
    case CALLS_TO_FOLD:
        add_argument(inner, after_turns(trail, outer, turn));
        add_argument(inner, item_if_near(trail, outer, last, turn + (outer->count == 2)));
        break;
    case CALLS_TO_FOLD_MAP:
        add_argument(inner, after_turns(trail, outer, turn));
        if (last.value != NONE && has_trait(last.value, TRAIT_VECTOR)) {
            add_argument(inner, made_holder(outer, fixnum(turn)));
            add_argument(inner, item_at(trail, outer, last, turn));
        } else {
            add_entry_part(trail, outer, item_if_near(trail, outer, last, turn), 0, inner);
            add_entry_part(trail, outer, item_if_near(trail, outer, last, turn), 1, inner);
        }
        break;
    case CALLS_ON_RESULT:
        add_argument(inner, after_turns(trail, outer, turn));
        break;
    default:
        add_entry_part(trail, outer, item_at(trail, outer, argument(outer, 0), turn),
                       calling == CALLS_ON_VALUES, inner);
    }
    return outer->count >= 2;
}

static bool add_arguments_of_wrapper(Trail *trail, const Invocation *outer, int stage,
                                     Invocation *inner)
{
    Calling calling = outer->model->calling;
    int made_with = given_count(outer);
    if (calling == CALLS_COMPOSED && stage + 1 < made_with) {
        Invocation earlier;
        bool is_known = callback_of(trail, outer, outer->turn, stage + 1, &earlier);
        add_argument(inner, result_holder(&earlier));
        return is_known;
    }
    for (int i = 1; calling == CALLS_PARTIAL && i < made_with; i++)
        add_argument(inner, given(trail, outer, i));
    for (int i = 0; i < outer->count; i++) {
        bool has_default = calling == CALLS_DEFAULTED && i + 1 < made_with;
        if (has_default && argument(outer, i).value == NONE)
            return false;
        add_argument(inner, has_default && argument(outer, i).value == NIL
                                ? given(trail, outer, i + 1)
                                : argument(outer, i));
    }
    if (calling == CALLS_WRAPPED && !is_var(outer->function.value))
        inner->turn = ANY_TURN;
    return true;
}

int stage_count(Trail *trail, const Invocation *call)
{
    Calling calling = call->model != NULL ? call->model->calling : CALLS_NOTHING;
    if (calling == CALLS_TRANSDUCER)
        return transducer_stage_count(trail, call);
    return calling == CALLS_COMPOSED || calling == CALLS_EACH ? given_count(call)
                                                              : calling != CALLS_NOTHING;
}

bool callback_of(Trail *trail, const Invocation *outer, int64_t turn, int stage, Invocation *inner)
{
    const Model *model = outer->model;
    Calling calling = model->calling;
    if (calling == CALLS_TRANSDUCER)
        return transducer_stage(trail, outer, stage, inner);
    if (calling >= CALLS_PARTIAL) {
        begin_callback(trail, outer, given(trail, outer, stage), inner);
        return add_arguments_of_wrapper(trail, outer, stage, inner);
    }
    bool takes_function_first = calling == CALLS_ON_ITEMS;
    int function = takes_function_first ? 0 : model->argument;
    begin_callback(trail, outer, argument(outer, function), inner);
    if (calling < CALLS_ON_CONTENT)
        return add_arguments_of_turn(trail, outer, turn, inner);
    bool is_known = calling != CALLS_ON_PART || argument(outer, 1).value != NONE;
    if (calling == CALLS_ON_CONTENT)
        add_argument(inner, content_before(trail, outer));
    else if (calling == CALLS_ON_PART && is_known)
        add_argument(inner, part_holder(trail, outer, argument(outer, 0), AT_KEY,
                                        argument(outer, 1).value, NULL));
    else if (calling == CALLS_ON_PATH)
        is_known = add_part_at_path(trail, outer, inner);
    if (function == LAST_ARGUMENT)
        inner->turn = turn;
    else
        add_arguments(inner, outer, function + 1, outer->count - (calling == CALLS_SPREAD));
    return is_known &&
           (calling != CALLS_SPREAD || add_items(inner, argument(outer, LAST_ARGUMENT)));
}

/* The results */

static void follow_turn(Trail *trail, const Invocation *call, int64_t turn, int stage, Value result,
                        const Path *path)
{
    Invocation inner;
    if (!callback_of(trail, call, turn, stage, &inner)) {
        search_inputs(trail, call, NULL, result, path, HOP_LOST);
        return;
    }
    inner.result = result;
    follow_result(trail, &inner, path);
}

static Value part_of_result(Trail *trail, const Invocation *call, const Path *path)
{
    Value part;
    part_of(trail->reader->recording, call->result, path, &part);
    return part;
}

/* The result is the callback's. */
void calls_back(Trail *trail, const Invocation *call, const Path *path)
{
    follow_turn(trail, call, 0, 0, call->result, path);
}

/* Each item is the result of one turn. */
void maps(Trail *trail, const Invocation *call, const Path *path)
{
    if (path_starts(path, AT_POSITION))
        follow_turn(trail, call, path_number(path), 0, part_of_result(trail, call, path),
                    path->rest);
    else
        makes(trail, call, path);
}

void juxtaposes(Trail *trail, const Invocation *call, const Path *path)
{
    if (path_starts(path, AT_POSITION))
        follow_turn(trail, call, 0, (int)path_number(path), part_of_result(trail, call, path),
                    path->rest);
    else
        makes(trail, call, path);
}

bool begin_turns(Trail *trail, const Invocation *call, Turns *turns)
{
    turns->entry = call->at.moment;
    turns->cell = first_cell(argument(call, LAST_ARGUMENT).value);
    turns->count = 0;
    return callback_of(trail, call, 0, 0, &turns->first);
}

Value next_result(Trail *trail, Turns *turns)
{
    turns->count++;
    if (is_recorded(&turns->first)) {
        if (!go_to_next_turn(trail, &turns->first, &turns->entry, false))
            return NONE;
        Moment end = turns->entry;
        return go_to_return(trail->reader, &end) ? returned_at(trail, end).value : NONE;
    }
    const Model *model = turns->first.model;
    if (turns->cell == NIL || turns->cell == NONE || turns->first.count != 1 || model == NULL ||
        model->evaluate == NULL)
        return NONE;
    turns->first.few[0].value = seq_first(turns->cell);
    turns->cell = next_cell(turns->cell);
    return model->evaluate(trail, &turns->first);
}

/* Each turn gives its result unless that is nil; or, if the model has a number, all the result's
 * items. */
void gathers(Trail *trail, const Invocation *call, const Path *path)
{
    Turns turns;
    bool joins = call->model->number != 0;
    int64_t position =
        path_starts(path, AT_POSITION) && begin_turns(trail, call, &turns) ? path_number(path) : -1;
    for (Value result; position >= 0 && (result = next_result(trail, &turns)) != NONE;) {
        const Path *within = joins ? path_turned(path, AT_POSITION, fixnum(position)) : path->rest;
        Value item;
        if (joins ? part_of(trail->reader->recording, result, within, &item) != IS_ABSENT
                  : result != NIL && position == 0) {
            follow_turn(trail, call, turns.count - 1, 0, result, within);
            return;
        }
        position -= joins ? known_count(result) : result != NIL;
    }
    may_carry(trail, call, path);
}

void finds_some(Trail *trail, const Invocation *call, const Path *path)
{
    Turns turns;
    if (call->result == NIL) {
        end_at(trail, HOP_MADE, call);
        return;
    }
    Value result = begin_turns(trail, call, &turns) ? NIL : NONE;
    while (result != NONE && !is_truthy(result))
        result = next_result(trail, &turns);
    if (result != NONE)
        follow_turn(trail, call, turns.count - 1, 0, result, path);
    else
        may_carry(trail, call, path);
}

/* -1 if it is not known. `reduced` may have ended it early, which only the recorded calls show. */
static int64_t count_turns_of_fold(Trail *trail, const Invocation *call, const Invocation *first)
{
    int64_t whole = known_count(argument(call, LAST_ARGUMENT).value) - (call->count == 2),
            count = 0;
    if (!is_recorded(first) || whole == 0 || (whole > 0 && mark_last_turn(trail, first, whole - 1)))
        return whole < 0 ? -1 : whole;
    for (Moment entry = call->at.moment; go_to_next_turn(trail, first, &entry, false);)
        count++;
    return count > 0 ? count : -1;
}

void folds(Trail *trail, const Invocation *call, const Path *path)
{
    int64_t count = call->turns_made;
    if (count == ANY_TURN) {
        Invocation first;
        begin_callback(trail, call, argument(call, 0), &first);
        /* What these give depends on a collection that the log does not have until the last turn.
         */
        bool is_one_call =
            first.model != NULL && (first.model->rule == conjoins || first.model->rule == merges ||
                                    first.model->rule == carries);
        if (is_one_call && call->model->calling == CALLS_TO_FOLD) {
            add_arguments(&first, call, 1, call->count - 1);
            first.result = call->result;
            if (add_items(&first, argument(call, LAST_ARGUMENT))) {
                follow_result(trail, &first, path);
                return;
            }
        }
        count = count_turns_of_fold(trail, call, &first);
    }
    if (count < 0)
        may_carry(trail, call, path);
    else if (count == 0)
        follow(trail, after_turns(trail, call, 0), path);
    else
        follow_turn(trail, call, count - 1, 0, call->result, path);
}

void iterates(Trail *trail, const Invocation *call, const Path *path)
{
    if (call->turns_made != ANY_TURN)
        follow_turn(trail, call, call->turns_made - 1, 0, NONE, path);
    else if (path_starts(path, AT_POSITION))
        follow(trail, after_turns(trail, call, path_number(path)), path->rest);
    else
        makes(trail, call, path);
}

/* The callback's result is put at a key, or at a path of keys, of the first argument. */
void updates(Trail *trail, const Invocation *call, const Path *path)
{
    Value keys = argument(call, 1).value, result = call->result;
    if (keys != NONE && call->model->calling == CALLS_ON_PART)
        keys = seq_cons(keys, NIL);
    const Path *rest;
    if (follow_beside_keys(trail, call, keys, path, &rest, &result))
        return;
    follow_turn(trail, call, 0, 0, result, rest);
}

void updates_each(Trail *trail, const Invocation *call, const Path *path)
{
    Holder map = argument(call, 0);
    if (path_starts(path, KEY_ITSELF)) {
        follow(trail, map, path);
        return;
    }
    int64_t turn = 0;
    Value cell = path_starts(path, AT_KEY) && is_keyed(map.value) ? first_cell(map.value) : NIL;
    for (; cell != NIL && !is_same_value(path->key, coll_nth(seq_first(cell), 0, NIL));
         cell = next_cell(cell))
        turn++;
    if (cell != NIL)
        follow_turn(trail, call, turn, 0, part_of_result(trail, call, path), path->rest);
    else
        may_carry(trail, call, path);
}

void realises(Trail *trail, const Invocation *call, const Path *path)
{
    if (path != NULL)
        follow_thunk(trail, call, path, true);
    else
        end_at(trail, HOP_MADE, call);
}

void defers(Trail *trail, const Invocation *call, const Path *path)
{
    if (path_starts(path, IN_CONTENT))
        follow_thunk(trail, call, path->rest, false);
    else
        makes(trail, call, path);
}

void makes_function(Trail *trail, const Invocation *call, const Path *path)
{
    if (call->count == 1 && is_alike(call->result, argument(call, 0).value))
        follow(trail, argument(call, 0), path);
    else
        end_at(trail, HOP_MADE, call);
}

void gives_constant(Trail *trail, const Invocation *call, const Path *path)
{
    follow(trail, given(trail, call, 0), path);
}
