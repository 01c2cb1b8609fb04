/* Reading a segment of the log: its events become steps, and a stack of calls with their locals. */
#ifndef FRAMELET_DEBUG_RECORD_REPLAY_H
#define FRAMELET_DEBUG_RECORD_REPLAY_H

#include "debug/record/recording.h"

/* The entry of a call that began before the first step that is kept. */
#define NO_ENTRY (-1)

/* What stands for a closure in a recording that came from a file, where it was compiled anew. */
typedef struct Callee {
    Object header;
    const Score *score;
    Value
        function; /* nil unless one of its locals names it, or the file had it as a value already */
    ValueList captures;
} Callee;

typedef struct Call {
    const Score *score;
    int point; /* the last that it reached */
    int first_slot;
    int64_t entry; /* the number of its first step */
} Call;

typedef enum StepKind { STEP_CALL, STEP_VALUE, STEP_THROW } StepKind;

/* A step belongs to the innermost call. */
typedef struct Step {
    int64_t number;
    StepKind kind;
    int expression, scope;
    Value value; /* nil for STEP_CALL */
    bool ends_call;
} Step;

typedef struct Replay {
    /* Sees each step, and returns false to stop there. */
    bool (*visit)(struct Replay *replay);
    /* If set, sees where the log has the function of a call, or with no score dynamic bindings. */
    void (*on_special)(struct Replay *replay, const Value *at, const Score *score);
    /* If set, sees each number in the log that is the log's own and not the program's. */
    void (*on_own_number)(struct Replay *replay, const Value *at);
    /* If set, is called once the calls that are under way at the start have been read. */
    void (*on_start)(struct Replay *replay);
    /* If set, sees each point that a call reaches, once it has bound its values. */
    void (*on_point)(struct Replay *replay, const Value *logged, int64_t first_step, bool is_entry);
    void *data;

    Step step;
    LIST_OF(Call) calls;
    ValueList slots;
    int64_t clock;
    Value bindings; /* as Thread.bindings; from a file, as a context's */
    const Value *next_value, *values_end;
    bool is_damaged;
} Replay;

/* Returns true if it reached the segment's end. Stopped, it leaves the replay as at that step. */
bool replay_segment(Replay *replay, const Segment *segment);

/* A `visit` that passes over every step. */
bool replay_pass_step(Replay *replay);

static inline Call *replay_call(const Replay *replay)
{
    return &replay->calls.items[replay->calls.count - 1];
}

static inline int replay_depth(const Replay *replay)
{
    return replay->calls.count - 1;
}

/* A capture of the closure or Callee that is in slot 0 of a call. frames.c has this. */
Value callee_capture(Value function, int index);
/* The value of one of a call's locals. frames.c has this and the next. */
Value replay_local(const Replay *replay, const Call *call, Location at);
/* The frame maps of one of a call's scopes, outermost first. */
Value replay_lexical_frames(const Replay *replay, const Call *call, int scope_number);
/* The current step as {:index :kind :value :last? :depth :call :time :score :expression}. */
Value replay_step_data(const Replay *replay);

#endif
