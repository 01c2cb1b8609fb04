/* Recordings: what the log held at one moment, or what a file holds. A recording never changes. */
#ifndef FRAMELET_DEBUG_RECORD_RECORDING_H
#define FRAMELET_DEBUG_RECORD_RECORDING_H

#include "debug/record/score.h"

/* A change of an atom, a ref, a volatile, a var's root or a VarBinding is these values. A var that
 * had no root has itself as CHANGE_BEFORE; so has a multimethod, whose methods are not kept.
 * CHANGE_THREAD is the number of the thread that made it, or nil if that is not known. */
typedef enum ChangePart {
    CHANGE_TIME,
    CHANGE_REFERENCE,
    CHANGE_BEFORE,
    CHANGE_THREAD,
    CHANGE_SIZE
} ChangePart;

typedef struct Tally {
    const Score *score;
    int64_t calls;
} Tally;

/* A stretch of one thread's events, or of changes. Events begin with the setting and the calls that
 * are under way, so each segment can be read without those before it. */
typedef struct Segment {
    Value *values;             /* the start of a heap object, which also holds the codes */
    const uint16_t *codes_end; /* the codes run backwards from here */
    size_t value_count, code_count;
    bool follows_gap; /* what came just before it was not recorded */

    /* What recording_index adds. */
    int64_t first_step, step_count;
    int shallowest; /* the least depth of its steps and events */
    int64_t last_clock;
    LIST_OF(int64_t) entries; /* of the calls that are under way at its start */
    LIST_OF(Tally) tallies;   /* one for each function that runs in it */
} Segment;

typedef LIST_OF(Segment) SegmentList;

/* The steps of one thread. */
typedef struct Timeline {
    int64_t thread_id;
    Value name;
    int64_t dropped; /* steps before the first that is kept */
    SegmentList segments;
    int64_t step_count; /* this and the next are from recording_index */
    int deepest_root;   /* of the calls whose caller has no entry here */
} Timeline;

/* The first change of a reference in some era (vm/observe/eras.h). */
typedef struct FirstChange {
    Value parts[CHANGE_SIZE];
    struct FirstChange *later;
} FirstChange;

typedef struct Recording {
    Object header;
    LIST_OF(Timeline) timelines;
    int64_t dropped; /* also by threads of which nothing is left */
    SegmentList changes;
    struct IdentityTable *histories; /* the same by reference, once past.c has needed them */
    struct IdentityTable *settled; /* the blocks in which copies.c found nothing that can change */
    const FirstChange *first_changes; /* goes on growing; the first link is empty */
    int64_t changes_known_from;       /* those up to this time may have been dropped */
    Value opening;                    /* the step to open at, as {:thread :index}; or nil */
    uint32_t era;
    bool is_indexed, is_from_file, has_marked_vars;
} Recording;

/* Reads the whole recording, once, to number its steps. False if some events make no sense. */
bool recording_index(Recording *recording);
/* v as a recording that has its index. */
Recording *as_recording(Value v);
/* The timeline of the thread with this number. Throws if there is none. */
const Timeline *recording_timeline(const Recording *recording, Value thread_id);
/* The number of the segment that has this step, which must be in range. */
int timeline_segment(const Timeline *timeline, int64_t step);

#endif
