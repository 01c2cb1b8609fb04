/* Starting and stopping, and the events that the interpreter cannot log by itself: the first of a
 * segment, a change of the clock or the bindings, and a throw. */
#include "debug/record/recorder.h"

#include "debug/control/stops.h"
#include "debug/control/traps.h"
#include "debug/record/log.h"
#include "vm/collections/map.h"
#include "vm/concurrent/wait.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/exec/frames.h"
#include "vm/exec/resume.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/observe/eras.h"
#include "vm/text/symbol.h"

/* With no memory for a segment, a thread goes unrecorded for so long before it tries again. */
#define EVENTS_BETWEEN_TRIES 1000000

static Mutex control_mutex, score_mutex;
static bool wants_traps, is_recording;
static bool was_started;   /* by recorder_start, rather than only for some bodies */
static int body_count;     /* bodies of `record` that are running */
static bool is_log_a_body; /* what the log holds is left from one of those */
static uint64_t run;       /* counts the starts */
static uint64_t serial;    /* advances to make every thread begin a new segment */

/* The calls on the stack */

/* NULL for a call that the log does not have. */
static const Score *score_under_way(const Frame *frame)
{
    const Score *score = frame->proto != NULL ? frame->proto->score : NULL;
    if (score == NULL || frame->pc < frame->proto->code ||
        frame->pc >= frame->proto->code + frame->proto->code_count)
        return NULL;
    return score->point_at[frame_pc(frame)] != NO_POINT ? score : NULL;
}

static void add_value(Value value)
{
    *this_thread->log.values = value;
    __atomic_store_n(&this_thread->log.values, this_thread->log.values + 1, __ATOMIC_RELEASE);
}

static void add_code(EventCode code)
{
    this_thread->log.codes[-1] = code;
    __atomic_store_n(&this_thread->log.codes, this_thread->log.codes - 1, __ATOMIC_RELEASE);
}

static void add_setting(void)
{
    EventLog *log = &this_thread->log;
    log->clock = __atomic_load_n(&log_clock, __ATOMIC_SEQ_CST);
    log->bindings = this_thread->bindings;
    add_value(fixnum((int64_t)log->clock));
    add_value(log->bindings);
    add_code(EVENT_SETTING);
}

/* Registers that are neither parameters nor in scope may hold anything, and are left out. */
static void add_open_call(const Frame *frame, const Score *score)
{
    add_value(fixnum(score->arity));
    add_value(fixnum(score->point_at[frame_pc(frame)]));
    Value *slots = this_thread->log.values;
    for (int i = 0; i < score->slot_count; i++)
        add_value(i <= score->parameter_count ? frame->base[i - 1] : NIL);
    for (const Scope *scope = frame_scope(frame); scope != NULL; scope = scope->parent) {
        for (int i = 0; i < scope->count; i++) {
            Location at = scope->locals[i].location;
            if (!at.is_capture && at.index + 1 < score->slot_count)
                slots[at.index + 1] = frame->base[at.index];
        }
    }
    add_code(EVENT_OPEN_CALL);
}

/* The calls up to `top`, each of which has logged the point that it is at. */
typedef struct Stack {
    const Frame *top;
    size_t bytes;       /* of their events */
    int64_t unfinished; /* see score_unfinished_after */
} Stack;

static Stack measure_stack(const Frame *top)
{
    Stack stack = {.top = top};
    for (const Frame *frame = this_thread->frames; frame <= top; frame++) {
        const Score *score = score_under_way(frame);
        if (score != NULL) {
            stack.bytes += sizeof(uint16_t) + sizeof(Value) * (size_t)(2 + score->slot_count);
            stack.unfinished += score_unfinished_after(score, frame_pc(frame));
        }
    }
    return stack;
}

static void begin_segment(void *data)
{
    const Stack *stack = data;
    for (const Frame *frame = this_thread->frames; frame <= stack->top; frame++)
        if (score_under_way(frame) != NULL)
            add_open_call(frame, frame->proto->score);
    add_setting();
    this_thread->log.steps = stack->unfinished;
}

/* Whether the thread's open segment says truly which calls are under way. */
static bool is_in_step(const Track *track)
{
    return track->open != NULL && track->run == run && !track->is_stale;
}

static void close_segment(Track *track, const Stack *stack)
{
    if (track->open != NULL)
        log_close_segment(track,
                          this_thread->log.steps - (is_in_step(track) ? stack->unfinished : 0));
}

static bool start_segment(Track *track, const Frame *top)
{
    Stack stack = measure_stack(top);
    bool follows_gap = track->open == NULL || track->run != run;
    close_segment(track, &stack);
    track->run = run;
    track->serial = serial;
    track->is_stale = false;
    if (log_open_segment(track, stack.bytes, follows_gap, begin_segment, &stack))
        return true;
    track->events_to_skip = EVENTS_BETWEEN_TRIES;
    return false;
}

/* NULL if this thread is to log nothing now. */
static Track *active_track(void)
{
    if (!__atomic_load_n(&is_recording, __ATOMIC_ACQUIRE) || this_thread->is_unrecorded)
        return NULL;
    Track *track = log_track();
    if (track == NULL || track->events_to_skip == 0)
        return track;
    track->events_to_skip--;
    return NULL;
}

static bool needs_new_segment(const Track *track)
{
    return !is_in_step(track) || track->serial != serial || !log_has_room(&this_thread->log);
}

/* Events */

static void on_trap(Frame *frame)
{
    bool is_logged = this_thread->log.passed == frame->pc;
    this_thread->log.passed = NULL;
    Track *track = is_logged ? NULL : active_track();
    if (track == NULL)
        return;
    const Score *score = frame->proto->score;
    int number = score->point_at[frame_pc(frame)];
    const Frame *top = score->points.items[number].flags & POINT_RETURNS ? frame - 1 : frame;
    /* What this point stands for depends on the one before it, which a new segment lacks. */
    if (number != 0 && !is_in_step(track)) {
        start_segment(track, top);
        return;
    }
    if (!is_in_step(track) && !start_segment(track, frame - 1))
        return;
    if (!log_is_current(this_thread))
        add_setting();
    log_add(&this_thread->log, probe_of(frame->proto, frame->pc), frame->base);
    if (needs_new_segment(track))
        start_segment(track, top);
}

void recorder_resynchronise(void)
{
    if (this_thread->track != NULL)
        this_thread->track->is_stale = true;
    this_thread->log.clock = 0;
}

static void add_throw(Value thrown, const Frame *kept, const Handler *handler)
{
    int64_t ended = 0, steps = 0;
    for (const Frame *frame = this_thread->frame; frame > kept; frame--) {
        const Score *score = score_under_way(frame);
        ended += score != NULL;
        steps += score != NULL ? 1 - score_unfinished_after(score, frame_pc(frame)) : 0;
    }
    const Score *taker = handler != NULL ? score_under_way(kept) : NULL;
    if (taker != NULL)
        steps += 1 - score_unfinished_after(taker, frame_pc(kept)) +
                 score_unfinished_before(taker, handler->target);
    if (ended == 0 && taker == NULL)
        return;
    if (!log_is_current(this_thread))
        add_setting();
    add_value(is_abort(thrown) ? NIL : thrown);
    add_value(fixnum(ended));
    add_value(boolean(taker != NULL));
    add_code(EVENT_THROW);
    this_thread->log.steps += steps;
}

static void on_unwind(Value thrown, const Frame *kept, const Handler *handler)
{
    Track *track = active_track();
    if (track == NULL)
        return;
    const Frame *top = this_thread->frame;
    if (!is_resume(thrown) && (!needs_new_segment(track) || start_segment(track, top)))
        add_throw(thrown, kept, handler);
    /* Among the instructions that prepare parameters, a first call and a recur look alike. */
    bool is_before_entry =
        top->proto != NULL && top->proto->score != NULL && score_under_way(top) == NULL;
    if (is_resume(thrown) || is_before_entry)
        recorder_resynchronise();
}

static void on_thread_end(void)
{
    Track *track = this_thread->track;
    if (track == NULL)
        return;
    close_segment(track, &(Stack){0});
    log_end_track(track);
}

static void on_change(Value reference, uint32_t *reported, const Value *own)
{
    uint32_t era = eras.current;
    log_change(reference, own, is_recording, *reported < era);
    *reported = era;
}

/* Traps */

static void give_score(Proto *proto)
{
    Cleanup cleanup;
    mutex_enter(&score_mutex, &cleanup);
    const Score *score = proto->score == NULL ? score_new(proto) : NULL;
    if (score != NULL) {
        proto->probe_offset = (const char *)score->probes - (const char *)proto->code;
        __atomic_store_n(&proto->score, score, __ATOMIC_RELEASE);
    }
    mutex_leave(&cleanup);
}

static void place_traps(const Proto *proto, UNUSED void *data)
{
    if (wants_traps)
        give_score((Proto *)proto);
    const Score *score = proto->score;
    for (int pc = 0; score != NULL && pc < proto->code_count; pc++) {
        bool begins_point = score->point_at[pc] != (pc > 0 ? score->point_at[pc - 1] : NO_POINT);
        if (begins_point && wants_traps)
            trap_set(proto, pc, TRAP_RECORD);
        else if (begins_point)
            trap_clear(proto, pc, TRAP_RECORD);
    }
}

static void on_code(const Proto *proto)
{
    if (__atomic_load_n(&wants_traps, __ATOMIC_SEQ_CST))
        place_traps(proto, NULL);
}

/* Control */

/* Has each thread come to on_trap at its next point. */
static void call_threads_in(void)
{
    __atomic_add_fetch(&log_clock, 1, __ATOMIC_SEQ_CST);
}

static void instrument_while_recording(Value ns_name, bool *is_instrumented)
{
    if (__atomic_load_n(&wants_traps, __ATOMIC_SEQ_CST))
        *is_instrumented |= matches_instrumented_prefixes(ns_name);
}

static void turn_on(void)
{
    static const Watcher watcher = {TRAP_RECORD, on_trap, on_code};
    traps_watch(&watcher);
    OBSERVE(hooks.on_unwind, on_unwind);
    OBSERVE(hooks.on_local_set, recorder_resynchronise);
    OBSERVE(hooks.on_thread_end, on_thread_end);
    OBSERVE(hooks.on_pressure, log_relieve_heap);
    OBSERVE(hooks.on_exhaustion, log_give_up_values);
    OBSERVE(hooks.on_compile, instrument_while_recording);
    __atomic_store_n(&wants_traps, true, __ATOMIC_SEQ_CST);
    traps_each_proto(place_traps, NULL);
    run++;
    eras.to_report = LAST_ERA;
    __atomic_store_n(&is_recording, true, __ATOMIC_SEQ_CST);
}

static void turn_off(void)
{
    Track *track = active_track();
    if (track != NULL) {
        Stack stack = measure_stack(this_thread->frame);
        close_segment(track, &stack);
    }
    __atomic_store_n(&is_recording, false, __ATOMIC_SEQ_CST);
    call_threads_in();
    eras.to_report = eras.current;
    heap_allow_longer_interval(0);
    __atomic_store_n(&wants_traps, false, __ATOMIC_SEQ_CST);
    traps_each_proto(place_traps, NULL);
}

/* This thread begins its segment at once, so that it loses no step. */
static void cut(void)
{
    serial++;
    call_threads_in();
    Track *track = active_track();
    if (track != NULL)
        start_segment(track, this_thread->frame);
}

static void clear(void)
{
    recorder_watch_changes();
    log_clear();
    this_thread->track = NULL;
    this_thread->log = (EventLog){0};
}

void recorder_watch_changes(void)
{
    PROVIDE(services.keep_change, on_change);
}

void recorder_start(void)
{
    Cleanup cleanup;
    mutex_enter(&control_mutex, &cleanup);
    if (!is_recording) {
        if (is_log_a_body || run == 0)
            clear();
        turn_on();
        cut();
    }
    was_started = true;
    is_log_a_body = false;
    mutex_leave(&cleanup);
}

static Value take_recording(uint64_t first_serial)
{
    recorder_watch_changes();
    return (Value)log_take_recording(first_serial);
}

Value recorder_stop(void)
{
    Cleanup cleanup;
    mutex_enter(&control_mutex, &cleanup);
    was_started = false;
    if (is_recording && body_count == 0)
        turn_off();
    mutex_leave(&cleanup);
    return take_recording(0);
}

RECORD_INTERNAL(start_recorder, "start-recorder!", 0, 0, "([])", "Starts the recorder.")
{
    recorder_start();
    return NIL;
}

RECORD_INTERNAL(stop_recorder, "stop-recorder!", 0, 0, "([])",
                "Stops the recorder, and returns the recording.")
{
    return recorder_stop();
}

RECORD_INTERNAL(clear_recorder, "clear-recorder!", 0, 0, "([])", "Empties the log.")
{
    Cleanup cleanup;
    mutex_enter(&control_mutex, &cleanup);
    clear();
    cut();
    mutex_leave(&cleanup);
    return NIL;
}

RECORD_INTERNAL(
    begin_body, "begin-recorded-body!", 0, 0, "([])",
    "Has the recorder run until end-recorded-body!. Returns a mark for current-recording.")
{
    Cleanup cleanup;
    mutex_enter(&control_mutex, &cleanup);
    if (!is_recording) {
        clear();
        is_log_a_body = true;
        turn_on();
    }
    body_count++;
    cut();
    Value mark = fixnum((int64_t)serial);
    mutex_leave(&cleanup);
    return mark;
}

RECORD_INTERNAL(end_body, "end-recorded-body!", 0, 0, "([])", "See begin-recorded-body!.")
{
    Cleanup cleanup;
    mutex_enter(&control_mutex, &cleanup);
    if (--body_count == 0 && !was_started)
        turn_off();
    mutex_leave(&cleanup);
    return NIL;
}

RECORD_INTERNAL(current_recording, "current-recording", 0, 1, "([] [mark])",
                "A recording of what the log holds, or of what it has gained since the mark.")
{
    return take_recording(argc > 0 ? (uint64_t)as_long(args[0]) : 0);
}

RECORD_INTERNAL(recorder_status, "recorder-status", 0, 0, "([])",
                "The recorder's {:recording? :steps :bytes :limit}.")
{
    return MAP_OF(KEYWORD("recording?"), boolean(is_recording),   //
                  KEYWORD("steps"), fixnum(log_step_count()),     //
                  KEYWORD("bytes"), fixnum((int64_t)log_bytes()), //
                  KEYWORD("limit"), fixnum((int64_t)log_limit()));
}

DEBUG_INTERNAL(change_clock, "change-clock", 0, 0, "([])",
               "The time of the clock that recorded changes advance.")
{
    return fixnum((int64_t)__atomic_load_n(&log_clock, __ATOMIC_SEQ_CST));
}

static void leave_unrecorded_by_throw(void *was_unrecorded)
{
    this_thread->is_unrecorded = *(bool *)was_unrecorded;
    recorder_resynchronise();
}

DEBUG_INTERNAL(call_unrecorded, "call-unrecorded", 1, 1, "([f])",
               "Calls f, and records nothing of what this thread does meanwhile.")
{
    Thread *thread = this_thread;
    bool was_unrecorded = thread->is_unrecorded;
    Cleanup cleanup;
    cleanup_push(&cleanup, leave_unrecorded_by_throw, &was_unrecorded);
    thread->is_unrecorded = true;
    thread->log.clock = 0;
    Value result = call0(args[0]);
    cleanup_pop(&cleanup);
    thread->is_unrecorded = was_unrecorded;
    /* If f has changed a local or started the recorder, no step need be lost for it. */
    Track *track = active_track();
    if (track != NULL && !is_in_step(track))
        start_segment(track, thread->frame);
    return result;
}
