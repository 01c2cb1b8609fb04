/* The index of a recording, which lets a query pass over the segments that cannot concern it. */
#include <limits.h>

#include "debug/record/replay.h"
#include "vm/base/identity_table.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/concurrent/wait.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

static void recording_to_string(UNUSED Value self, Text *out)
{
    text_add_c(out, "recording");
}

CLASS(Recording, "framelet.record.Recording", "", .to_string = recording_to_string);

typedef struct Indexing {
    Timeline *timeline;
    Segment *segment;
    LIST_OF(Call) earlier_calls; /* those under way at the end of the segment before */
    IdentityTable tally_numbers; /* from a score to the number of its latest tally */
} Indexing;

static Tally *tally_of(Indexing *indexing, const Score *score)
{
    Segment *segment = indexing->segment;
    Value *number = identity_slot(&indexing->tally_numbers, score);
    if (*number >= (Value)segment->tallies.count ||
        segment->tallies.items[*number].score != score) {
        LIST_PUSH(segment->tallies, (Tally){score, 0});
        *number = (Value)segment->tallies.count - 1;
    }
    return &segment->tallies.items[*number];
}

static void carry_calls_over(Replay *replay)
{
    Indexing *indexing = replay->data;
    Segment *segment = indexing->segment;
    bool is_same = !segment->follows_gap;
    for (int depth = 0; depth < replay->calls.count; depth++) {
        Call *call = &replay->calls.items[depth];
        is_same = is_same && depth < indexing->earlier_calls.count &&
                  indexing->earlier_calls.items[depth].score == call->score;
        call->entry = is_same ? indexing->earlier_calls.items[depth].entry : NO_ENTRY;
        LIST_PUSH(segment->entries, call->entry);
        tally_of(indexing, call->score);
        if (call->entry == NO_ENTRY && depth >= indexing->timeline->deepest_root)
            indexing->timeline->deepest_root = depth + 1;
    }
}

static void index_depth(const Replay *replay)
{
    Segment *segment = ((Indexing *)replay->data)->segment;
    if (replay_depth(replay) < segment->shallowest)
        segment->shallowest = replay_depth(replay);
}

static void index_point(Replay *replay, UNUSED const Value *logged, UNUSED int64_t first_step,
                        bool is_entry)
{
    index_depth(replay);
    if (is_entry)
        tally_of(replay->data, replay_call(replay)->score)->calls++;
}

static bool index_step(Replay *replay)
{
    index_depth(replay);
    return true;
}

static bool index_timeline(Timeline *timeline)
{
    Indexing indexing = {.timeline = timeline};
    Replay replay = {.visit = index_step,
                     .on_start = carry_calls_over,
                     .on_point = index_point,
                     .data = &indexing};
    timeline->step_count = 0;
    for (int i = 0; i < timeline->segments.count; i++) {
        Segment *segment = indexing.segment = &timeline->segments.items[i];
        segment->first_step = timeline->step_count;
        segment->shallowest = INT_MAX;
        segment->entries.count = segment->tallies.count = 0;
        replay_segment(&replay, segment);
        timeline->step_count = replay.step.number + 1;
        segment->last_clock = replay.clock;
        segment->step_count = timeline->step_count - segment->first_step;
        indexing.earlier_calls.count = 0;
        for (int depth = 0; depth < replay.calls.count; depth++)
            LIST_PUSH(indexing.earlier_calls, replay.calls.items[depth]);
    }
    return !replay.is_damaged;
}

bool recording_index(Recording *recording)
{
    static Mutex mutex;
    if (__atomic_load_n(&recording->is_indexed, __ATOMIC_ACQUIRE))
        return true;
    Cleanup cleanup;
    mutex_enter(&mutex, &cleanup);
    bool is_sound = true;
    for (int i = 0; !recording->is_indexed && i < recording->timelines.count; i++)
        is_sound &= index_timeline(&recording->timelines.items[i]);
    __atomic_store_n(&recording->is_indexed, is_sound, __ATOMIC_RELEASE);
    mutex_leave(&cleanup);
    return is_sound;
}

Recording *as_recording(Value v)
{
    if (!has_class(v, CLS(Recording)))
        THROW(IllegalArgumentException, "Expected a recording, but got %s",
              v == NIL ? "nil" : class_of(v)->name);
    if (!recording_index(AS(Recording, v)))
        THROW(IllegalStateException, "This recording is inconsistent, by a fault in framelet");
    return AS(Recording, v);
}

const Timeline *recording_timeline(const Recording *recording, Value thread_id)
{
    for (int i = 0; i < recording->timelines.count; i++)
        if (recording->timelines.items[i].thread_id == as_long(thread_id))
            return &recording->timelines.items[i];
    THROW(IllegalArgumentException, "The recording has no thread %S", thread_id);
}

int timeline_segment(const Timeline *timeline, int64_t step)
{
    int low = 0, high = timeline->segments.count - 1;
    while (low < high) {
        int middle = (low + high + 1) / 2;
        if (timeline->segments.items[middle].first_step <= step)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

static int64_t bytes_of(const SegmentList *segments)
{
    size_t bytes = 0;
    for (int i = 0; i < segments->count; i++)
        bytes += sizeof(Value) * segments->items[i].value_count +
                 sizeof(uint16_t) * segments->items[i].code_count;
    return (int64_t)bytes;
}

RECORD_INTERNAL(recorded_threads, "recorded-threads", 1, 1, "([recording])",
                "Each thread of a recording as {:id :name :steps :dropped}.")
{
    const Recording *recording = as_recording(args[0]);
    Value threads = vector_empty();
    for (int i = 0; i < recording->timelines.count; i++) {
        const Timeline *timeline = &recording->timelines.items[i];
        threads = vector_conj(threads, MAP_OF(KEYWORD("id"), fixnum(timeline->thread_id),     //
                                              KEYWORD("name"), timeline->name,                //
                                              KEYWORD("steps"), fixnum(timeline->step_count), //
                                              KEYWORD("dropped"), fixnum(timeline->dropped)));
    }
    return threads;
}

RECORD_INTERNAL(recorded_totals, "recorded-totals", 1, 1, "([recording])",
                "A recording's {:steps :dropped :bytes}.")
{
    const Recording *recording = as_recording(args[0]);
    int64_t steps = 0, bytes = bytes_of(&recording->changes);
    for (int i = 0; i < recording->timelines.count; i++) {
        steps += recording->timelines.items[i].step_count;
        bytes += bytes_of(&recording->timelines.items[i].segments);
    }
    return MAP_OF(KEYWORD("steps"), fixnum(steps), KEYWORD("dropped"), fixnum(recording->dropped),
                  KEYWORD("bytes"), fixnum(bytes));
}

INTERNAL(
    is_recording_from_file, "recording-from-file?", 1, 1, "([recording])",
    "Whether a recording was read from a file, and so shares no object with a running program.")
{
    return boolean(as_recording(args[0])->is_from_file);
}

RECORD_INTERNAL(
    recorded_scores, "recorded-scores", 2, 2, "([recording thread])",
    "A map from the score of each arity that the thread ran to the number of its calls.")
{
    const Timeline *timeline = recording_timeline(as_recording(args[0]), args[1]);
    Value counts = map_empty();
    for (int i = 0; i < timeline->segments.count; i++) {
        const Segment *segment = &timeline->segments.items[i];
        for (int j = 0; j < segment->tallies.count; j++) {
            Tally tally = segment->tallies.items[j];
            int64_t before = fixnum_value(coll_get(counts, (Value)tally.score, fixnum(0)));
            counts = coll_assoc(counts, (Value)tally.score, fixnum(before + tally.calls));
        }
    }
    return counts;
}

RECORD_INTERNAL(recording_opening, "recording-opening", 1, 2, "([recording] [recording at])",
                "Gives the {:thread :index} at which a recording is to open, or nil; or sets it.")
{
    Recording *recording = expect(args[0], CLS(Recording));
    if (argc == 2)
        recording->opening = args[1];
    return recording->opening;
}
