/* Turning events back into steps. They may come from a file, so none is trusted. */
#include "debug/record/replay.h"

#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/text/symbol.h"

CLASS(Callee, "framelet.record.Callee", "");

static bool damaged(Replay *replay)
{
    replay->is_damaged = true;
    return false;
}

/* NULL if there are not so many. */
static const Value *take_values(Replay *replay, int count)
{
    const Value *values = replay->next_value;
    if (replay->values_end - values < count)
        return NULL;
    replay->next_value += count;
    return values;
}

static void note_own_number(Replay *replay, const Value *at)
{
    if (replay->on_own_number != NULL)
        replay->on_own_number(replay, at);
}

static inline bool give_step(Replay *replay, StepKind kind, int expression, int scope, Value value,
                             bool ends_call)
{
    replay->step = (Step){replay->step.number + 1, kind, expression, scope, value, ends_call};
    return replay->visit(replay);
}

static const Score *score_of(Value function, int64_t arity)
{
    if (has_class(function, CLS(Callee)))
        return AS(Callee, function)->score;
    if (!is_closure(function) || arity < 0 || arity >= AS(Closure, function)->function->arity_count)
        return NULL;
    return AS(Closure, function)->function->arities[arity]->score;
}

/* The score of the function that is the next value, or NULL. */
static const Score *next_score(Replay *replay, int64_t arity)
{
    const Value *at = replay->next_value;
    const Score *score = at < replay->values_end ? score_of(*at, arity) : NULL;
    if (score != NULL && replay->on_special != NULL)
        replay->on_special(replay, at, score);
    return score;
}

static void push_call(Replay *replay, const Score *score, int point, int64_t entry)
{
    LIST_PUSH(replay->calls, (Call){score, point, replay->slots.count, entry});
    for (int i = 0; i < score->slot_count; i++)
        LIST_PUSH(replay->slots, NIL);
}

static void pop_call(Replay *replay)
{
    replay->slots.count = replay_call(replay)->first_slot;
    replay->calls.count--;
}

static inline bool give_note(Replay *replay, const Note *note, const Value *logged, bool ends_call)
{
    Value value = note->source == FROM_EVENT ? logged[note->operand]
                  : note->source == FROM_SLOT
                      ? replay->slots.items[replay_call(replay)->first_slot + note->operand]
                      : boolean(note->operand);
    return give_step(replay, STEP_VALUE, note->expression, note->scope, value, ends_call);
}

static bool read_point(Replay *replay, int number, bool is_new_call)
{
    if (replay->calls.count == 0 || number >= replay_call(replay)->score->points.count)
        return damaged(replay);
    Call *call = replay_call(replay);
    const Point *point = &call->score->points.items[number];
    const Value *logged = take_values(replay, point->value_count);
    if (logged == NULL)
        return damaged(replay);

    int64_t first_step = replay->step.number + 1;
    const Note *notes = &call->score->notes.items[point->first_note];
    for (int i = 0; i < point->ending_count; i++)
        if (call->point >= notes[i].first_point && call->point <= notes[i].last_point &&
            !give_note(replay, &notes[i], logged, false))
            return false;
    call->point = number;
    for (int i = 0; (point->flags & POINT_BINDS) && i < point->value_count; i++)
        replay->slots.items[call->first_slot + point->first_slot + i] = logged[i];
    if (replay->on_point != NULL)
        replay->on_point(replay, logged, first_step, is_new_call);
    if (is_new_call && !give_step(replay, STEP_CALL, 0, 0, NIL, false))
        return false;

    bool returns = point->flags & POINT_RETURNS;
    for (int i = point->ending_count; i < point->note_count; i++)
        if (!give_note(replay, &notes[i], logged, returns && i == point->note_count - 1))
            return false;
    if (returns)
        pop_call(replay);
    return true;
}

static bool is_restarting(const Replay *replay, const Score *score)
{
    const Call *call = replay->calls.count > 0 ? replay_call(replay) : NULL;
    return call != NULL && call->score == score && call->point != NO_POINT &&
           (score->points.items[call->point].flags & POINT_RESTARTS);
}

static bool read_entry(Replay *replay, int arity)
{
    const Score *score = next_score(replay, arity);
    if (score == NULL)
        return damaged(replay);
    bool is_new_call = !is_restarting(replay, score);
    if (is_new_call)
        push_call(replay, score, NO_POINT, replay->step.number + 1);
    return read_point(replay, 0, is_new_call);
}

static bool give_throw(Replay *replay, Value thrown, bool ends_call)
{
    Call *call = replay_call(replay);
    const Point *point = &call->score->points.items[call->point == NO_POINT ? 0 : call->point];
    if (!give_step(replay, STEP_THROW, point->expression, point->scope, thrown, ends_call))
        return false;
    if (ends_call)
        pop_call(replay);
    else
        call->point = NO_POINT;
    return true;
}

static bool read_throw(Replay *replay)
{
    const Value *logged = take_values(replay, 3);
    if (logged == NULL || !is_fixnum(logged[1]))
        return damaged(replay);
    note_own_number(replay, &logged[1]);
    int64_t ended = fixnum_value(logged[1]);
    bool is_taken = is_truthy(logged[2]);
    if (ended < 0 || ended + is_taken > replay->calls.count)
        return damaged(replay);
    for (int64_t i = 0; i < ended; i++)
        if (!give_throw(replay, logged[0], true))
            return false;
    return !is_taken || give_throw(replay, logged[0], false);
}

static bool read_setting(Replay *replay)
{
    const Value *logged = take_values(replay, 2);
    if (logged == NULL || !is_fixnum(logged[0]))
        return damaged(replay);
    note_own_number(replay, &logged[0]);
    replay->clock = fixnum_value(logged[0]);
    replay->bindings = logged[1];
    if (replay->on_special != NULL)
        replay->on_special(replay, &logged[1], NULL);
    return true;
}

static bool read_open_call(Replay *replay, const Segment *segment)
{
    const Value *logged = take_values(replay, 2);
    if (logged == NULL)
        return damaged(replay);
    note_own_number(replay, &logged[1]);
    const Score *score = next_score(replay, fixnum_value(logged[0]));
    const Value *slots = score != NULL ? take_values(replay, score->slot_count) : NULL;
    if (slots == NULL || (uint64_t)fixnum_value(logged[1]) >= (uint64_t)score->points.count)
        return damaged(replay);
    int depth = replay->calls.count;
    push_call(replay, score, (int)fixnum_value(logged[1]),
              depth < segment->entries.count ? segment->entries.items[depth] : NO_ENTRY);
    memcpy(&replay->slots.items[replay_call(replay)->first_slot], slots,
           sizeof(Value) * (size_t)score->slot_count);
    return true;
}

static bool read_event(Replay *replay, int code)
{
    if (code >= EVENT_POINT)
        return read_point(replay, code - EVENT_POINT, false);
    if (code >= EVENT_ENTRY)
        return read_entry(replay, code - EVENT_ENTRY);
    if (code == EVENT_OPEN_CALL)
        return damaged(replay);
    return code == EVENT_THROW ? read_throw(replay) : read_setting(replay);
}

bool replay_pass_step(UNUSED Replay *replay)
{
    return true;
}

bool replay_segment(Replay *replay, const Segment *segment)
{
    thread_poll();
    replay->calls.count = replay->slots.count = 0;
    replay->step.number = segment->first_step - 1;
    replay->next_value = segment->values;
    replay->values_end = segment->values + segment->value_count;
    const uint16_t *code = segment->codes_end, *last = code - segment->code_count;
    for (; code > last && code[-1] == EVENT_OPEN_CALL; code--)
        if (!read_open_call(replay, segment))
            return false;
    if (replay->on_start != NULL)
        replay->on_start(replay);
    while (code > last)
        if (!read_event(replay, *--code))
            return false;
    return true;
}

Value replay_step_data(const Replay *replay)
{
    const Step *step = &replay->step;
    const Call *call = replay_call(replay);
    Value kinds[] = {[STEP_CALL] = KEYWORD("call"),
                     [STEP_VALUE] = KEYWORD("value"),
                     [STEP_THROW] = KEYWORD("throw")};
    Value value = step->kind != STEP_CALL ? step->value
                                          : vector_new(&replay->slots.items[call->first_slot + 1],
                                                       (size_t)call->score->parameter_count);
    return MAP_OF(KEYWORD("index"), fixnum(step->number),                               //
                  KEYWORD("kind"), kinds[step->kind],                                   //
                  KEYWORD("value"), value,                                              //
                  KEYWORD("last?"), boolean(step->ends_call),                           //
                  KEYWORD("depth"), fixnum(replay_depth(replay)),                       //
                  KEYWORD("call"), call->entry == NO_ENTRY ? NIL : fixnum(call->entry), //
                  KEYWORD("time"), fixnum(replay->clock),                               //
                  KEYWORD("score"), (Value)call->score,                                 //
                  KEYWORD("expression"), fixnum(step->expression));
}
