/* Finding steps. Every movement and listing in a recording is one search, in at most one pass. */
#include <limits.h>

#include "debug/record/conditions.h"
#include "debug/record/past.h"
#include "debug/record/replay.h"
#include "debug/record/same.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"

#define ANY_PARENT (-2)

/* A call that was found, and whose end is still to come. */
typedef struct Awaited {
    int64_t entry;
    int depth;
    int position; /* among the steps found */
    bool has_children;
    bool lacks_locals; /* its parameters are yet to be destructured */
} Awaited;

typedef struct Search {
    Recording *recording;
    int64_t from, to, skip, limit, parent;
    Value times; /* nil, or a seq of the times whose steps are still to be found */
    int deepest;
    bool wants_calls, wants_throws, wants_scopes, wants_each_once, is_backward;
    Value value;         /* NONE for any */
    Value expressions;   /* nil for any; else from a score to flags for its expressions */
    Condition condition; /* its function is nil for none */
    const Score *last_score;
    bool *last_flags;
    Value logged_bindings, bindings; /* of the last step found, which was at bindings_time */
    int64_t bindings_time;

    ValueList found;
    int64_t last_match; /* going backward, in the segment that is being read */
    LIST_OF(Awaited) awaited;
} Search;

/* NULL if none of the score's expressions is wanted. */
static bool *flags_of(Search *search, const Score *score)
{
    if (score != search->last_score) {
        search->last_score = score;
        search->last_flags = AS(bool, coll_get(search->expressions, (Value)score, NIL));
    }
    return search->last_flags;
}

static bool is_wanted_expression(Search *search, const Replay *replay)
{
    const Step *step = &replay->step;
    bool *flags = flags_of(search, replay_call(replay)->score);
    if (flags == NULL || !flags[step->expression] ||
        (step->expression == 0 && step->kind != STEP_CALL))
        return false;
    flags[step->expression] = !search->wants_each_once;
    return true;
}

static int64_t parent_entry(const Replay *replay)
{
    return replay->calls.count > 1 ? replay_call(replay)[-1].entry : NO_ENTRY;
}

static int64_t next_time(const Search *search)
{
    return search->times != NIL ? as_long(seq_first(search->times)) : 0;
}

static Value bindings_at_step(Search *search, const Replay *replay)
{
    if (search->bindings == NIL || search->logged_bindings != replay->bindings ||
        search->bindings_time != replay->clock) {
        search->logged_bindings = replay->bindings;
        search->bindings_time = replay->clock;
        search->bindings = bindings_then(search->recording, replay->clock, replay->bindings);
    }
    return search->bindings;
}

static bool meets_condition(Search *search, const Replay *replay)
{
    return replay->step.kind != STEP_CALL &&
           condition_holds(&search->condition, replay, bindings_at_step(search, replay));
}

static bool matches(Search *search, const Replay *replay)
{
    const Step *step = &replay->step;
    return step->number >= search->from && replay_depth(replay) <= search->deepest &&
           (!search->wants_calls || step->kind == STEP_CALL) &&
           (!search->wants_throws || step->kind == STEP_THROW) &&
           replay->clock >= next_time(search) &&
           (search->parent == ANY_PARENT || search->parent == parent_entry(replay)) &&
           (search->expressions == NIL || is_wanted_expression(search, replay)) &&
           (search->condition.compile == NIL || meets_condition(search, replay)) &&
           (search->value == NONE ||
            (step->kind != STEP_CALL && is_same_value(search->value, step->value)));
}

static void add_to_found(const Search *search, const Awaited *call, Value key, Value value)
{
    Value *step = &search->found.items[call->position];
    *step = coll_assoc(*step, key, value);
}

/* A call that the debugger cut short has no last step. */
static void follow_awaited(Search *search, const Replay *replay)
{
    while (search->awaited.count > 0) {
        Awaited *call = &search->awaited.items[search->awaited.count - 1];
        int depth = replay_depth(replay);
        if (depth < call->depth || replay->calls.items[call->depth].entry != call->entry) {
            search->awaited.count--;
            continue;
        }
        const Call *open = &replay->calls.items[call->depth];
        if (call->lacks_locals && open->point >= open->score->body_point) {
            call->lacks_locals = false;
            add_to_found(search, call, KEYWORD("lexical-frames"),
                         replay_lexical_frames(replay, open, open->score->body_scope));
        }
        if (!search->wants_calls) {
            search->awaited.count -= !call->lacks_locals;
        } else if (depth > call->depth && !call->has_children) {
            call->has_children = true;
            add_to_found(search, call, KEYWORD("children?"), TRUE_VALUE);
        } else if (depth == call->depth && replay->step.ends_call) {
            add_to_found(search, call, KEYWORD("exit"), replay_step_data(replay));
            search->awaited.count--;
        }
        return;
    }
}

static bool is_still_looking(const Search *search, int64_t step)
{
    return step < search->to && search->found.count < search->limit;
}

static Value with_scope(Search *search, const Replay *replay, Value step)
{
    step = coll_assoc(step, KEYWORD("bindings"), bindings_at_step(search, replay));
    return coll_assoc(step, KEYWORD("lexical-frames"),
                      replay_lexical_frames(replay, replay_call(replay), replay->step.scope));
}

static bool look_forward(Replay *replay)
{
    Search *search = replay->data;
    follow_awaited(search, replay);
    if (!is_still_looking(search, replay->step.number))
        return search->awaited.count > 0;
    if (!matches(search, replay))
        return true;
    if (search->skip > 0) {
        search->skip--;
        return true;
    }
    bool lacks_locals = search->wants_scopes && replay->step.kind == STEP_CALL &&
                        replay_call(replay)->score->body_scope != 0;
    if (search->wants_calls || lacks_locals)
        LIST_PUSH(search->awaited, (Awaited){replay->step.number, replay_depth(replay),
                                             search->found.count, false, lacks_locals});
    Value step = replay_step_data(replay);
    step = search->wants_scopes ? with_scope(search, replay, step) : step;
    do {
        LIST_PUSH(search->found, step);
        search->times = seq_next(search->times);
    } while (search->times != NIL && replay->clock >= next_time(search));
    return true;
}

static bool look_backward(Replay *replay)
{
    Search *search = replay->data;
    if (replay->step.number >= search->to)
        return false;
    if (matches(search, replay))
        search->last_match = replay->step.number;
    return true;
}

/* Whether the index leaves it open that a step of the segment is wanted. Calls that are to be
 * skipped are counted off here, if they can be. */
static bool may_match(Search *search, const Segment *segment)
{
    if (segment->shallowest > search->deepest || segment->last_clock < next_time(search))
        return false;
    if (search->expressions == NIL)
        return true;
    bool is_running = false;
    int64_t calls = 0;
    for (int i = 0; i < segment->tallies.count; i++) {
        if (flags_of(search, segment->tallies.items[i].score) != NULL) {
            is_running = true;
            calls += segment->tallies.items[i].calls;
        }
    }
    if (!search->wants_calls || segment->first_step < search->from ||
        segment->first_step + segment->step_count > search->to || calls > search->skip)
        return is_running;
    search->skip -= calls;
    return false;
}

static bool may_tell_of_awaited(const Search *search, const Segment *segment)
{
    if (search->awaited.count == 0)
        return false;
    const Awaited *call = &search->awaited.items[search->awaited.count - 1];
    return !call->has_children || segment->shallowest <= call->depth;
}

static void search_forward(Search *search, const Timeline *timeline)
{
    Replay replay = {.visit = look_forward, .data = search};
    for (int i = timeline_segment(timeline, search->from); i < timeline->segments.count; i++) {
        const Segment *segment = &timeline->segments.items[i];
        bool is_looking = is_still_looking(search, segment->first_step);
        if (!is_looking && search->awaited.count == 0)
            return;
        if (may_tell_of_awaited(search, segment) || (is_looking && may_match(search, segment)))
            replay_segment(&replay, segment);
    }
}

static void search_backward(Search *search, const Timeline *timeline)
{
    Replay replay = {.visit = look_backward, .data = search};
    search->last_match = -1;
    int first = timeline_segment(timeline, search->from);
    for (int i = timeline_segment(timeline, search->to - 1); i >= first && search->last_match < 0;
         i--)
        if (may_match(search, &timeline->segments.items[i]))
            replay_segment(&replay, &timeline->segments.items[i]);
    if (search->last_match < 0)
        return;
    *search = (Search){.recording = search->recording,
                       .wants_scopes = search->wants_scopes,
                       .from = search->last_match,
                       .to = search->last_match + 1,
                       .limit = 1,
                       .parent = ANY_PARENT,
                       .deepest = INT_MAX,
                       .value = NONE};
    search_forward(search, timeline);
}

static bool add_flags(Value key, Value numbers, void *data)
{
    Value *expressions = data;
    const Score *score = expect(key, CLS(Score));
    bool *flags = NEW_ARRAY(bool, score->expression_count);
    FOR_SEQ (cell, numbers)
        if ((uint64_t)as_long(seq_first(cell)) < (uint64_t)score->expression_count)
            flags[as_long(seq_first(cell))] = true;
    *expressions = coll_assoc(*expressions, key, (Value)flags);
    return true;
}

static int64_t number_in(Value query, Value key, int64_t fallback)
{
    Value number = coll_get(query, key, NIL);
    return number == NIL ? fallback : as_long(number);
}

static Search parse_query(Value query, const Timeline *timeline)
{
    Value parent = coll_get(query, KEYWORD("parent"), NIL);
    bool wants_roots = parent == KEYWORD("none");
    Search search = {.from = number_in(query, KEYWORD("from"), 0),
                     .to = number_in(query, KEYWORD("to"), timeline->step_count),
                     .skip = number_in(query, KEYWORD("skip"), 0),
                     .limit = number_in(query, KEYWORD("limit"), 1),
                     .parent =
                         wants_roots ? NO_ENTRY : number_in(query, KEYWORD("parent"), ANY_PARENT),
                     .deepest = (int)number_in(query, KEYWORD("deepest"),
                                               wants_roots ? timeline->deepest_root : INT_MAX),
                     .wants_calls = is_truthy(coll_get(query, KEYWORD("calls?"), NIL)),
                     .times = seq_of(coll_get(query, KEYWORD("times"), NIL)),
                     .wants_throws = is_truthy(coll_get(query, KEYWORD("throws?"), NIL)),
                     .wants_scopes = is_truthy(coll_get(query, KEYWORD("scopes?"), NIL)),
                     .condition = {.names = coll_get(query, KEYWORD("names"), NIL),
                                   .compile = coll_get(query, KEYWORD("where"), NIL)},
                     .wants_each_once = is_truthy(coll_get(query, KEYWORD("once?"), NIL)),
                     .is_backward = is_truthy(coll_get(query, KEYWORD("backward?"), NIL)),
                     .value = coll_get(query, KEYWORD("value"), NONE)};
    Value expressions = coll_get(query, KEYWORD("expressions"), NIL);
    if (expressions != NIL) {
        search.expressions = map_empty();
        coll_each_entry(expressions, add_flags, &search.expressions);
    }
    return search;
}

RECORD_INTERNAL(recorded_steps, "recorded-steps", 3, 3, "([recording thread query])",
                "A vector of the thread's steps that fit a map of these, all optional:\n"
                "  :from :to     the range of indexes, whose end is exclusive\n"
                "  :skip :limit  how many to pass over, and to give; the limit is 1 by default\n"
                "  :backward?    gives only the last\n"
                "  :deepest      the greatest depth\n"
                "  :value        what their value equals\n"
                "  :expressions  a map from scores to their expressions, where 0 is the entry\n"
                "  :once?        gives one step for each of those\n"
                "  :calls?       gives only entries, with their :exit step and :children?\n"
                "  :throws?      gives only those of exceptions\n"
                "  :times        gives the first at or after each of these times, which ascend\n"
                "  :where :names a condition on their values: see debug/record/conditions.h\n"
                "  :scopes?      gives each its :lexical-frames and :bindings\n"
                "  :parent       the entry of their call's caller, or :none")
{
    const Timeline *timeline = recording_timeline(as_recording(args[0]), args[1]);
    Search search = parse_query(args[2], timeline);
    search.recording = as_recording(args[0]);
    if (search.from < search.to && timeline->step_count > 0)
        (search.is_backward ? search_backward : search_forward)(&search, timeline);
    return vector_new(search.found.items, (size_t)search.found.count);
}

RECORD_INTERNAL(recorded_count, "recorded-count", 3, 3, "([recording thread query])",
                "How many of the thread's steps fit a query of recorded-steps.")
{
    const Timeline *timeline = recording_timeline(as_recording(args[0]), args[1]);
    Search search = parse_query(args[2], timeline);
    search.skip = INT64_MAX;
    if (search.from < search.to && timeline->step_count > 0)
        search_forward(&search, timeline);
    return fixnum(INT64_MAX - search.skip);
}
