/* Which expressions were begun. One that gives no value has no step: a `recur`, a constant, or a
 * call in which the program ended. The points that the log holds still tell of it. */
#include "debug/record/dataflow.h"
#include "debug/record/replay.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/exec/error.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/text/symbol.h"

#define ANY_DEPTH (-1)

typedef struct Arrivals {
    const Score *score;
    int depth;
    int64_t entry; /* of the one call that is wanted, unless any depth will do */
    bool *is_reached;
    Value found;
} Arrivals;

static void note_expression(Arrivals *arrivals, int expression, int64_t step)
{
    if (expression > 0 && !coll_contains(arrivals->found, fixnum(expression)))
        arrivals->found = coll_assoc(arrivals->found, fixnum(expression), fixnum(step));
}

static void note_point(Replay *replay, UNUSED const Value *logged, UNUSED int64_t first_step,
                       bool is_entry)
{
    Arrivals *arrivals = replay->data;
    const Call *call = replay_call(replay);
    if (call->score != arrivals->score || arrivals->is_reached[call->point] ||
        (arrivals->depth != ANY_DEPTH &&
         (replay_depth(replay) != arrivals->depth || call->entry != arrivals->entry)))
        return;
    arrivals->is_reached[call->point] = true;
    int64_t step = replay->step.number + is_entry;
    note_expression(arrivals, call->score->points.items[call->point].expression, step);
    const Dataflow *flow = score_dataflow(call->score);
    if (flow == NULL)
        return;
    const Block *block = &flow->blocks.items[call->point];
    for (int i = block[0].first_operation; i < block[1].first_operation; i++) {
        note_expression(arrivals, flow->operations.items[i].expression, step);
        note_expression(arrivals, flow->operations.items[i].literal, step);
    }
}

static bool may_have_arrivals(const Arrivals *arrivals, const Segment *segment)
{
    if (arrivals->depth != ANY_DEPTH && segment->shallowest > arrivals->depth)
        return false;
    for (int i = 0; i < segment->tallies.count; i++)
        if (segment->tallies.items[i].score == arrivals->score)
            return true;
    return false;
}

static int64_t number_in(Value query, Value key, int64_t fallback)
{
    Value number = coll_get(query, key, NIL);
    return number == NIL ? fallback : as_long(number);
}

RECORD_INTERNAL(recorded_arrivals, "recorded-arrivals", 3, 3, "([recording thread query])",
                "A map from each expression of the query's :score that the thread began to the "
                "index of the latest step when it first did. With :depth, that is in one call, "
                "whose entry is :call and whose steps lie between :from and :to.")
{
    const Timeline *timeline = recording_timeline(as_recording(args[0]), args[1]);
    const Score *score = expect(coll_get(args[2], KEYWORD("score"), NIL), CLS(Score));
    Arrivals arrivals = {.score = score,
                         .depth = (int)number_in(args[2], KEYWORD("depth"), ANY_DEPTH),
                         .entry = number_in(args[2], KEYWORD("call"), NO_ENTRY),
                         .is_reached = NEW_ARRAY(bool, score->points.count),
                         .found = map_empty()};
    int64_t from = number_in(args[2], KEYWORD("from"), 0);
    int64_t to = number_in(args[2], KEYWORD("to"), timeline->step_count);
    Replay replay = {.visit = replay_pass_step, .on_point = note_point, .data = &arrivals};
    for (int i = 0; i < timeline->segments.count; i++) {
        const Segment *segment = &timeline->segments.items[i];
        if (segment->first_step <= to && from <= segment->first_step + segment->step_count &&
            may_have_arrivals(&arrivals, segment))
            replay_segment(&replay, segment);
    }
    return arrivals.found;
}
