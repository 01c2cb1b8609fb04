/* The log: each thread's segments and the changes of references, within a bound on their size.
 *
 * A thread fills its open segment with no lock. Nothing here throws, unless it says so, or sweeps
 * registers: it runs between two instructions, and in the middle of a throw. */
#ifndef FRAMELET_DEBUG_RECORD_LOG_H
#define FRAMELET_DEBUG_RECORD_LOG_H

#include "debug/record/recording.h"

#define DEFAULT_LOG_BYTES ((size_t)64 << 20)

/* One thread's part of the log. */
typedef struct Track {
    Thread *thread;
    uint64_t generation; /* of the log: it is cleared by starting a new one */
    struct Buffer *open; /* NULL if the thread has none */
    int buffer_count;
    int64_t dropped;
    bool has_ended;
    struct Track *next;

    /* These belong to recorder.c. */
    uint64_t run;    /* the run of the recorder in which the open segment began */
    uint64_t serial; /* the cut after which it began */
    bool is_stale;   /* its calls have changed in a way that no event tells of */
    int events_to_skip;
} Track;

/* Lowers or raises the bound. It is never more than an eighth of the heap's cap. */
void log_set_limit(size_t bytes);
size_t log_limit(void);
size_t log_bytes(void);
/* Since the last clear, with those that were dropped. Only roughly, while threads are recording. */
int64_t log_step_count(void);
void log_clear(void);

/* This thread's, or NULL if there is no memory for one. */
Track *log_track(void);
/* Ends this thread's open segment, which has so many steps. */
void log_close_segment(Track *track, int64_t steps);
/* Gives this thread a new segment, after dropping the oldest ones if need be. begin writes its
 * first events, which take up to first_bytes. False if there is no memory. */
bool log_open_segment(Track *track, size_t first_bytes, bool follows_gap, void (*begin)(void *data),
                      void *data);
void log_end_track(Track *track);

/* Notes what a reference holds in its cell before a change, and advances the clock. */
void log_change(Value reference, const Value *cell, bool is_recording, bool is_first_of_era);

/* Lets go of lazy seqs, and of the oldest steps too if the heap is nearly full. */
void log_relieve_heap(size_t live_bytes);
/* For a full heap: drops all the steps that it can, and lets go of the values of the rest. */
void log_give_up_values(void);

/* What the log holds of the segments whose Track.serial was at least this. Begins a new era. May
 * throw. */
Recording *log_take_recording(uint64_t first_serial);

#endif
