/* The calls that are under way at a step, with their lexical frames. */
#include "vm/exec/frames.h"
#include "debug/context/context.h"
#include "debug/record/past.h"
#include "debug/record/replay.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/memory/sweep.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/text/symbol.h"

#define MOST_CALLS 10000

Value callee_capture(Value function, int index)
{
    if (has_class(function, CLS(Callee))) {
        const ValueList *captures = &AS(Callee, function)->captures;
        return index < captures->count ? captures->items[index] : NIL;
    }
    if (!is_closure(function))
        return NIL;
    const Closure *closure = AS(Closure, function);
    bool exists = index < closure->function->capture_count + closure->function->kept_count;
    return exists ? soft_read(closure->captures[index]) : NIL;
}

Value replay_local(const Replay *replay, const Call *call, Location at)
{
    const Value *slots = &replay->slots.items[call->first_slot];
    Value holder = NIL;
    if (at.is_capture)
        holder = callee_capture(slots[0], at.index);
    else if (at.index + 1 < call->score->slot_count)
        holder = slots[at.index + 1];
    if (has_class(holder, CLS(Callee)))
        holder = AS(Callee, holder)->function;
    return local_within(holder, at);
}

Value replay_lexical_frames(const Replay *replay, const Call *call, int scope_number)
{
    ValueList maps = {0};
    for (const Scope *scope = call->score->scopes.items[scope_number]; scope != NULL;
         scope = scope->parent) {
        Value *values = NEW_ARRAY(Value, scope->count);
        for (int i = 0; i < scope->count; i++)
            values[i] = replay_local(replay, call, scope->locals[i].location);
        LIST_PUSH(maps, frame_map(scope, values));
    }
    Value frames = vector_empty();
    while (maps.count > 0)
        frames = vector_conj(frames, maps.items[--maps.count]);
    return frames;
}

static Value describe_call(const Replay *replay, const Call *call, int expression, int scope)
{
    return MAP_OF(KEYWORD("score"), (Value)call->score,                                 //
                  KEYWORD("expression"), fixnum(expression),                            //
                  KEYWORD("call"), call->entry == NO_ENTRY ? NIL : fixnum(call->entry), //
                  KEYWORD("lexical-frames"), replay_lexical_frames(replay, call, scope));
}

static Value describe_calls(const Replay *replay)
{
    Value calls = VECTOR_OF(
        describe_call(replay, replay_call(replay), replay->step.expression, replay->step.scope));
    for (int depth = replay_depth(replay) - 1;
         depth >= 0 && replay_depth(replay) - depth < MOST_CALLS; depth--) {
        const Call *call = &replay->calls.items[depth];
        const Point *point = &call->score->points.items[call->point == NO_POINT ? 0 : call->point];
        calls = vector_conj(calls, describe_call(replay, call, point->expression, point->scope));
    }
    return calls;
}

typedef struct Target {
    int64_t step;
    int depth;
} Target;

static bool is_before_target(Replay *replay)
{
    return replay->step.number < ((const Target *)replay->data)->step;
}

static bool is_targets_call_open(const Replay *replay)
{
    const Target *target = replay->data;
    return replay_depth(replay) >= target->depth &&
           replay->calls.items[target->depth].entry == target->step;
}

static bool is_before_body(Replay *replay)
{
    const Target *target = replay->data;
    if (replay->step.number < target->step)
        return true;
    const Call *call = &replay->calls.items[target->depth];
    return is_targets_call_open(replay) && call->point != NO_POINT &&
           call->point < call->score->body_point;
}

/* At the entry of a call, users expect the names that its parameters are destructured into. They
 * are bound a little later. nil if the call did not get so far. */
static Value frames_of_body(const Timeline *timeline, Target target)
{
    Replay replay = {.visit = is_before_body, .data = &target};
    for (int i = timeline_segment(timeline, target.step); i < timeline->segments.count; i++) {
        if (replay_segment(&replay, &timeline->segments.items[i]))
            continue;
        const Call *call = &replay.calls.items[target.depth];
        bool has_arrived = is_targets_call_open(&replay) && call->point != NO_POINT;
        return has_arrived ? replay_lexical_frames(&replay, call, call->score->body_scope) : NIL;
    }
    return NIL;
}

static void replay_to(Replay *replay, const Timeline *timeline, Target *target)
{
    if (target->step < 0 || target->step >= timeline->step_count)
        THROW(IndexOutOfBoundsException, "The thread has no step %ld", target->step);
    *replay = (Replay){.visit = is_before_target, .data = target};
    replay_segment(replay, &timeline->segments.items[timeline_segment(timeline, target->step)]);
    target->depth = replay_depth(replay);
}

INTERNAL(
    recorded_stack, "recorded-stack", 3, 3, "([recording thread index])",
    "At a step, {:calls :body-frames :bindings :changes-lost?}. Each call, innermost first, is "
    "{:score :expression :call :lexical-frames}.")
{
    Recording *recording = as_recording(args[0]);
    const Timeline *timeline = recording_timeline(recording, args[1]);
    Replay replay;
    Target target = {.step = as_long(args[2])};
    replay_to(&replay, timeline, &target);
    bool looks_ahead =
        replay.step.kind == STEP_CALL && replay_call(&replay)->score->body_scope != 0;
    Value bindings = bindings_then(recording, replay.clock, replay.bindings);
    return MAP_OF(KEYWORD("calls"), describe_calls(&replay),                                    //
                  KEYWORD("body-frames"), looks_ahead ? frames_of_body(timeline, target) : NIL, //
                  KEYWORD("bindings"), bindings,                                                //
                  KEYWORD("changes-lost?"), boolean(replay.clock < recording->changes_known_from));
}
