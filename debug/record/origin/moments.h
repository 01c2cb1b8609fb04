/* Moving through a recording one event at a time, either way.
 *
 * The log can only be read forward, a segment at a time. So a reader keeps the events of the last
 * few segments that it has needed. */
#ifndef FRAMELET_DEBUG_RECORD_ORIGIN_MOMENTS_H
#define FRAMELET_DEBUG_RECORD_ORIGIN_MOMENTS_H

#include <assert.h>
#include <limits.h>

#include "debug/record/replay.h"

#define ANY_DEPTH INT_MAX
#define KEPT_SEGMENTS 8

/* Where an event is. thread counts among the recording's timelines. */
typedef struct Moment {
    int thread, segment, index;
} Moment;

/* A call has reached a point. */
typedef struct Event {
    const Score *score;
    const Value *logged;
    Value bindings;
    int64_t clock;
    int64_t entry;      /* tells its call from the thread's others, unless it is NO_ENTRY */
    int64_t first_step; /* the number of its first step, or else of the next */
    int point, depth;
    /* Indexes in the same segment, or -1: of its caller's latest event, its call's last, and its
     * call's entry. */
    int caller, previous, beginning;
    int first_slot;
    int step_count;
    bool is_entry;
} Event;

/* The events of one segment. */
typedef struct Stretch {
    const Segment *segment;
    int thread, number;
    int64_t last_use;
    Event *events;
    Value *slots; /* copies of a call's slots, made whenever they change */
    size_t count, event_room, slot_count, slot_room;
    /* The answer to the last go_back that had to leave the segment. */
    int left_for_depth;
    Moment left_to;
} Stretch;

/* Start with a zeroed one that has its recording. */
typedef struct Reader {
    Recording *recording;
    Stretch stretches[KEPT_SEGMENTS];
    int latest;
    int64_t use_count;
} Reader;

/* Makes this the reader's latest stretch, which is good until another is. */
Stretch *load_stretch(Reader *reader, int thread, int number);

static inline Stretch *stretch_of(Reader *reader, int thread, int number)
{
    Stretch *latest = &reader->stretches[reader->latest];
    bool is_it = latest->number == number && latest->thread == thread && latest->segment != NULL;
    return likely(is_it) ? latest : load_stretch(reader, thread, number);
}

/* It is good until another stretch is needed. */
static inline const Event *peek(Reader *reader, Moment moment)
{
    const Stretch *stretch = stretch_of(reader, moment.thread, moment.segment);
    assert((size_t)moment.index < stretch->count);
    return &stretch->events[moment.index];
}

static inline Event event_at(Reader *reader, Moment moment)
{
    return *peek(reader, moment);
}

/* What a slot of the event's call held once the event had bound its values. NONE if there is no
 * such slot. */
Value slot_at(Reader *reader, Moment moment, int slot);

static inline bool is_same_moment(Moment a, Moment b)
{
    return a.index == b.index && a.segment == b.segment && a.thread == b.thread;
}

static inline const Point *point_of(const Event *event)
{
    return &event->score->points.items[event->point];
}

/* These move to the thread's nearest event that is no deeper, and tell whether there is one. Only
 * with ANY_DEPTH do they cross a time when the recorder was stopped. */
bool go_back(Reader *reader, Moment *moment, int deepest);
bool go_forward(Reader *reader, Moment *moment, int deepest);

/* The same, for the nearest event of the same call, and for the latest of its caller. */
bool go_back_in_call(Reader *reader, Moment *moment);
bool go_forward_in_call(Reader *reader, Moment *moment);
bool go_to_caller(Reader *reader, Moment *moment);
/* The same, for the call's entry and for its return. A call that threw has no return. */
bool go_to_entry(Reader *reader, Moment *moment);
bool go_to_return(Reader *reader, Moment *moment);

/* -1 if the recording has no such thread. */
int thread_numbered(const Reader *reader, Value id);
/* The place just after the thread's last event, from which go_back can start. */
Moment thread_end(Reader *reader, int thread);
/* The place just after the event that a step belongs to or follows. */
Moment after_step(Reader *reader, int thread, int64_t step);
/* The thread's first event that came after a change, or else its end. */
Moment after_change(Reader *reader, int thread, int64_t time);

typedef struct Scan {
    bool is_backward;
    bool stays_in_thread;
    /* If either is set, only what it holds for is visited. */
    bool (*wants_score)(const Score *score, void *data);
    bool (*wants_segment)(const Segment *segment, void *data);
    /* Returns true to end the scan there. */
    bool (*visit)(Moment moment, const Event *event, void *data);
    void *data;
} Scan;

/* Visits the events of a thread beyond a moment, and then all of each other thread. Tells whether
 * the visitor ended it. */
bool scan_events(Reader *reader, Moment from, const Scan *scan);

#endif
