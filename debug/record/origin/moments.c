/* Reading segments into arrays of events, and moving among those. */
#include "debug/record/origin/moments.h"

#define FIRST_ROOM 4096

static const SegmentList *segments_of(const Reader *reader, int thread)
{
    return &reader->recording->timelines.items[thread].segments;
}

/* Reading a segment */

typedef struct Reading {
    Stretch *stretch;
    LIST_OF(int) latest; /* for each depth, the index of its latest event, or -1 */
} Reading;

/* The recording keeps alive all that these arrays point to, so the collector need not read them. */
static void *with_room(void *items, size_t *room, size_t wanted, size_t item_size)
{
    if (wanted <= *room)
        return items;
    size_t old_room = *room;
    *room = 2 * wanted + FIRST_ROOM;
    void *larger = heap_alloc_bytes(*room * item_size);
    return old_room > 0 ? memcpy(larger, items, old_room * item_size) : larger;
}

static int copy_slots(Stretch *stretch, const Replay *replay)
{
    const Call *call = replay_call(replay);
    size_t first = stretch->slot_count, count = (size_t)call->score->slot_count;
    stretch->slot_count += count;
    stretch->slots =
        with_room(stretch->slots, &stretch->slot_room, stretch->slot_count, sizeof(Value));
    for (size_t i = 0; i < count; i++)
        stretch->slots[first + i] = replay->slots.items[(size_t)call->first_slot + i];
    return (int)first;
}

static void add_event(Replay *replay, const Value *logged, int64_t first_step, bool is_entry)
{
    Reading *reading = replay->data;
    Stretch *stretch = reading->stretch;
    const Call *call = replay_call(replay);
    const Point *point = &call->score->points.items[call->point];
    int depth = replay_depth(replay);
    while (reading->latest.count <= depth)
        LIST_PUSH(reading->latest, -1);
    int before = reading->latest.items[depth];
    int previous = is_entry ? -1 : before;
    int beginning = is_entry        ? (int)stretch->count
                    : previous >= 0 ? stretch->events[previous].beginning
                                    : -1;
    bool has_same_slots = previous >= 0 && !(point->flags & POINT_BINDS);
    stretch->events =
        with_room(stretch->events, &stretch->event_room, stretch->count + 1, sizeof(Event));
    stretch->events[stretch->count] =
        (Event){.score = call->score,
                .logged = logged,
                .bindings = replay->bindings,
                .clock = replay->clock,
                .entry = call->entry,
                .first_step = first_step,
                .previous = previous,
                .beginning = beginning,
                .point = call->point,
                .depth = depth,
                .caller = depth > 0 ? reading->latest.items[depth - 1] : -1,
                .first_slot = has_same_slots ? stretch->events[before].first_slot
                                             : copy_slots(stretch, replay),
                .step_count = (int)(replay->step.number + 1 - first_step) + is_entry +
                              point->note_count - point->ending_count,
                .is_entry = is_entry};
    reading->latest.items[depth] = (int)stretch->count++;
}

static void read_stretch(const Reader *reader, Stretch *stretch, int thread, int number)
{
    const Segment *segment = &segments_of(reader, thread)->items[number];
    stretch->segment = NULL;
    stretch->count = stretch->slot_count = 0;
    replay_segment(&(Replay){.visit = replay_pass_step,
                             .on_point = add_event,
                             .data = &(Reading){stretch, {0}}},
                   segment);
    stretch->segment = segment;
    stretch->thread = thread;
    stretch->number = number;
    stretch->left_for_depth = -1;
}

static bool holds(const Stretch *stretch, int thread, int number)
{
    return stretch->number == number && stretch->thread == thread && stretch->segment != NULL;
}

Stretch *load_stretch(Reader *reader, int thread, int number)
{
    int chosen = 0;
    for (int i = 1; i < KEPT_SEGMENTS && !holds(&reader->stretches[chosen], thread, number); i++)
        if (holds(&reader->stretches[i], thread, number) ||
            reader->stretches[i].last_use < reader->stretches[chosen].last_use)
            chosen = i;
    Stretch *stretch = &reader->stretches[chosen];
    if (!holds(stretch, thread, number))
        read_stretch(reader, stretch, thread, number);
    stretch->last_use = ++reader->use_count;
    reader->latest = chosen;
    return stretch;
}

Value slot_at(Reader *reader, Moment moment, int slot)
{
    const Event *event = peek(reader, moment);
    if (slot < 0 || slot >= event->score->slot_count)
        return NONE;
    return reader->stretches[reader->latest].slots[event->first_slot + slot];
}

/* Moving */

/* The latest event up to an index that is no deeper, or -1. */
static int latest_within(const Stretch *stretch, int index, int deepest)
{
    while (index >= 0 && stretch->events[index].depth > deepest)
        index = stretch->events[index].caller;
    return index;
}

static bool go_to_earlier_segment(Reader *reader, Moment *moment, int deepest)
{
    const SegmentList *segments = segments_of(reader, moment->thread);
    for (int i = moment->segment - 1; i >= 0; i--) {
        if (segments->items[i + 1].follows_gap && deepest != ANY_DEPTH)
            return false;
        if (segments->items[i].shallowest > deepest)
            continue;
        const Stretch *stretch = stretch_of(reader, moment->thread, i);
        int index = latest_within(stretch, (int)stretch->count - 1, deepest);
        if (index >= 0) {
            *moment = (Moment){moment->thread, i, index};
            return true;
        }
    }
    return false;
}

bool go_back(Reader *reader, Moment *moment, int deepest)
{
    Moment from = *moment;
    Stretch *stretch = stretch_of(reader, from.thread, from.segment);
    int index = latest_within(stretch, from.index - 1, deepest);
    if (index >= 0) {
        moment->index = index;
        return true;
    }
    if (deepest >= 0 && stretch->left_for_depth == deepest) {
        *moment = stretch->left_to;
        return true;
    }
    if (!go_to_earlier_segment(reader, moment, deepest))
        return false;
    stretch = stretch_of(reader, from.thread, from.segment);
    stretch->left_for_depth = deepest;
    stretch->left_to = *moment;
    return true;
}

bool go_forward(Reader *reader, Moment *moment, int deepest)
{
    const SegmentList *segments = segments_of(reader, moment->thread);
    for (int i = moment->segment; i < segments->count; i++) {
        bool is_first = i == moment->segment;
        if (!is_first && segments->items[i].follows_gap && deepest != ANY_DEPTH)
            return false;
        if (segments->items[i].shallowest > deepest)
            continue;
        const Stretch *stretch = stretch_of(reader, moment->thread, i);
        for (int index = is_first ? moment->index + 1 : 0; (size_t)index < stretch->count;
             index++) {
            if (stretch->events[index].depth <= deepest) {
                *moment = (Moment){moment->thread, i, index};
                return true;
            }
        }
    }
    return false;
}

static inline bool go_in_call(Reader *reader, Moment *moment, bool is_backward)
{
    const Event *event = peek(reader, *moment);
    const Score *score = event->score;
    int64_t entry = event->entry;
    int depth = event->depth;
    Moment other = *moment;
    if (!(is_backward ? go_back(reader, &other, depth) : go_forward(reader, &other, depth)))
        return false;
    event = peek(reader, other);
    if (event->depth != depth || event->entry != entry || event->score != score)
        return false;
    *moment = other;
    return true;
}

bool go_back_in_call(Reader *reader, Moment *moment)
{
    int previous = peek(reader, *moment)->previous;
    if (previous < 0)
        return go_in_call(reader, moment, true);
    moment->index = previous;
    return true;
}

bool go_forward_in_call(Reader *reader, Moment *moment)
{
    return go_in_call(reader, moment, false);
}

bool go_to_caller(Reader *reader, Moment *moment)
{
    return go_back(reader, moment, peek(reader, *moment)->depth - 1);
}

bool go_to_entry(Reader *reader, Moment *moment)
{
    while (peek(reader, *moment)->beginning < 0)
        if (!go_back_in_call(reader, moment))
            return false;
    moment->index = peek(reader, *moment)->beginning;
    return true;
}

bool go_to_return(Reader *reader, Moment *moment)
{
    while (!(point_of(peek(reader, *moment))->flags & POINT_RETURNS))
        if (!go_forward_in_call(reader, moment))
            return false;
    return true;
}

/* Finding a moment */

int thread_numbered(const Reader *reader, Value id)
{
    for (int i = 0; i < reader->recording->timelines.count; i++)
        if (fixnum(reader->recording->timelines.items[i].thread_id) == id &&
            segments_of(reader, i)->count > 0)
            return i;
    return -1;
}

Moment thread_end(Reader *reader, int thread)
{
    int last = segments_of(reader, thread)->count - 1;
    return (Moment){thread, last, (int)stretch_of(reader, thread, last)->count};
}

/* The first event of a segment whose step, or whose clock, is above a number. */
static Moment first_above(Reader *reader, int thread, int segment, bool is_clock, int64_t number)
{
    const Stretch *stretch = stretch_of(reader, thread, segment);
    int low = 0, high = (int)stretch->count;
    while (low < high) {
        int middle = low + (high - low) / 2;
        const Event *event = &stretch->events[middle];
        if ((is_clock ? event->clock : event->first_step) > number)
            high = middle;
        else
            low = middle + 1;
    }
    return (Moment){thread, segment, low};
}

Moment after_step(Reader *reader, int thread, int64_t step)
{
    int segment = timeline_segment(&reader->recording->timelines.items[thread], step);
    return first_above(reader, thread, segment, false, step);
}

Moment after_change(Reader *reader, int thread, int64_t time)
{
    const SegmentList *segments = segments_of(reader, thread);
    int low = 0, high = segments->count - 1;
    while (low < high) {
        int middle = low + (high - low) / 2;
        if (segments->items[middle].last_clock >= time)
            high = middle;
        else
            low = middle + 1;
    }
    Moment moment = first_above(reader, thread, low, true, time - 1);
    moment.index--;
    return go_forward(reader, &moment, ANY_DEPTH) ? moment : thread_end(reader, thread);
}

/* Scanning */

static bool wants_segment(const Scan *scan, const Segment *segment)
{
    if (scan->wants_segment != NULL)
        return scan->wants_segment(segment, scan->data);
    for (int i = 0; scan->wants_score != NULL && i < segment->tallies.count; i++)
        if (scan->wants_score(segment->tallies.items[i].score, scan->data))
            return true;
    return scan->wants_score == NULL;
}

/* From an index on, or from the segment's nearer end if that is NULL. */
static bool scan_segment(Reader *reader, const Scan *scan, Moment at, const int *beyond)
{
    int count = (int)stretch_of(reader, at.thread, at.segment)->count,
        by = scan->is_backward ? -1 : 1;
    const Score *last_score = NULL;
    bool is_wanted = true;
    at.index = beyond != NULL ? *beyond + by : scan->is_backward ? count - 1 : 0;
    for (; at.index >= 0 && at.index < count; at.index += by) {
        const Score *score = peek(reader, at)->score;
        if (score != last_score && scan->wants_score != NULL)
            is_wanted = scan->wants_score(score, scan->data);
        last_score = score;
        if (!is_wanted)
            continue;
        Event event = event_at(reader, at);
        if (scan->visit(at, &event, scan->data))
            return true;
    }
    return false;
}

/* from is NULL for the whole thread. */
static bool scan_thread(Reader *reader, const Scan *scan, int thread, const Moment *from)
{
    const SegmentList *segments = segments_of(reader, thread);
    int first = from != NULL ? from->segment : scan->is_backward ? segments->count - 1 : 0;
    for (int i = first; i >= 0 && i < segments->count; i += scan->is_backward ? -1 : 1)
        if (wants_segment(scan, &segments->items[i]) &&
            scan_segment(reader, scan, (Moment){thread, i, 0},
                         from != NULL && i == first ? &from->index : NULL))
            return true;
    return false;
}

bool scan_events(Reader *reader, Moment from, const Scan *scan)
{
    if (scan_thread(reader, scan, from.thread, &from))
        return true;
    for (int i = 0; !scan->stays_in_thread && i < reader->recording->timelines.count; i++)
        if (i != from.thread && scan_thread(reader, scan, i, NULL))
            return true;
    return false;
}
