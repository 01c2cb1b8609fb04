/* The buffers of the log, in two queues from which the oldest are dropped. */
#include "debug/record/log.h"

#include "debug/record/release.h"
#include "vm/concurrent/layouts.h"
#include "vm/exec/error.h"
#include "vm/memory/collector.h"
#include "vm/object/member.h"
#include "vm/observe/eras.h"
#include "vm/text/text.h"

/* Reaching a step means reading up to one segment. */
#define SEGMENT_BYTES ((size_t)128 << 10)
#define SHARE_OF_HEAP 8
/* The values in the log keep objects alive. What a segment keeps is reckoned as all that was
 * allocated while it was filled, up to so much for each value; and the sum is bounded too. */
#define MOST_KEPT_BY_VALUE 256
#define KEPT_PER_BYTE_OF_LIMIT 2
#define BYTES_OF_LARGE_LOG ((size_t)1 << 20)

typedef struct Buffer {
    Segment segment; /* its counts are set once it is closed */
    size_t size;
    Track *track; /* NULL for changes */
    uint64_t serial, start_time;
    int64_t steps;
    size_t allocated_before, kept_bytes;
    size_t values_checked; /* so many hold no lazy seq */
    bool is_shared;        /* a recording has it too, so it cannot be used again */
    struct Buffer *next;
} Buffer;

typedef struct Queue {
    Buffer *oldest, *newest;
} Queue;

typedef struct Log {
    Track *tracks;
    Queue closed, changes;
    FirstChange *first_changes;
    size_t bytes, kept_bytes;
    int64_t dropped;
    int64_t changes_known_from;
} Log;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Log the_log;
static uint64_t generation;
static size_t limit = DEFAULT_LOG_BYTES;
/* Older links live only as long as a recording has them. */
static FirstChange *latest_first_change;

void log_set_limit(size_t bytes)
{
    limit = bytes;
}

size_t log_limit(void)
{
    return limit < heap_cap() / SHARE_OF_HEAP ? limit : heap_cap() / SHARE_OF_HEAP;
}

size_t log_bytes(void)
{
    return __atomic_load_n(&the_log.bytes, __ATOMIC_RELAXED);
}

int64_t log_step_count(void)
{
    pthread_mutex_lock(&lock);
    int64_t count = the_log.dropped;
    for (const Buffer *buffer = the_log.closed.oldest; buffer != NULL; buffer = buffer->next)
        count += buffer->steps;
    for (const Track *track = the_log.tracks; track != NULL; track = track->next)
        if (track->open != NULL)
            count += __atomic_load_n(&track->thread->log.steps, __ATOMIC_RELAXED);
    pthread_mutex_unlock(&lock);
    return count;
}

static uint64_t advance_clock(void)
{
    return __atomic_add_fetch(&log_clock, 1, __ATOMIC_SEQ_CST);
}

static void add_first_change(FirstChange *change)
{
    if (latest_first_change != NULL)
        __atomic_store_n(&latest_first_change->later, change, __ATOMIC_RELEASE);
    latest_first_change = change;
}

void log_clear(void)
{
    FirstChange *start = NEW(FirstChange);
    pthread_mutex_lock(&lock);
    add_first_change(start);
    the_log = (Log){.first_changes = start};
    generation++;
    advance_clock();
    pthread_mutex_unlock(&lock);
}

/* Dropping */

static void enqueue(Queue *queue, Buffer *buffer)
{
    if (queue->oldest == NULL)
        queue->oldest = buffer;
    else
        queue->newest->next = buffer;
    queue->newest = buffer;
}

static Buffer *dequeue(Queue *queue)
{
    Buffer *buffer = queue->oldest;
    queue->oldest = buffer->next;
    buffer->next = NULL;
    the_log.bytes -= buffer->size;
    the_log.kept_bytes -= buffer->kept_bytes;
    return buffer;
}

static void forget_if_finished(const Track *track)
{
    if (!track->has_ended || track->buffer_count > 0)
        return;
    Track **link = &the_log.tracks;
    while (*link != track)
        link = &(*link)->next;
    *link = track->next;
}

/* Changes go only after the steps that come before them. NULL if all that is left is being filled.
 */
static Buffer *drop_oldest(void)
{
    const Buffer *steps = the_log.closed.oldest, *changes = the_log.changes.oldest;
    if (changes != NULL && changes->next != NULL &&
        (steps == NULL || changes->next->start_time <= steps->start_time)) {
        the_log.changes_known_from = (int64_t)changes->next->start_time;
        return dequeue(&the_log.changes);
    }
    if (steps == NULL)
        return NULL;
    Track *track = steps->track;
    track->dropped += steps->steps;
    the_log.dropped += steps->steps;
    track->buffer_count--;
    forget_if_finished(track);
    return dequeue(&the_log.closed);
}

static bool has_room_for(size_t size)
{
    return the_log.bytes + size <= log_limit() &&
           the_log.kept_bytes <= KEPT_PER_BYTE_OF_LIMIT * log_limit();
}

/* A heap that grew with the log would be collected over and over, and faulted in a page at a time.
 * So once a log proves large, the heap gets room for all of it at once, in huge pages. Each
 * collection marks all the old values that the log keeps, so where those are many they come still
 * less often. */
static void make_room_in_heap(void)
{
    static bool has_grown;
    if (the_log.bytes < BYTES_OF_LARGE_LOG)
        return;
    size_t log_size = log_limit() < DEFAULT_LOG_BYTES ? log_limit() : DEFAULT_LOG_BYTES;
    size_t size = (1 + KEPT_PER_BYTE_OF_LIMIT) * log_size;
    heap_allow_longer_interval(2 * size);
    if (has_grown)
        return;
    has_grown = true;
    collector_make_room(size,
                        size < heap_cap() / SHARE_OF_HEAP ? size : heap_cap() / SHARE_OF_HEAP);
}

static Buffer *buffer_new(size_t size)
{
    make_room_in_heap();
    Value *memory = NULL;
    for (Buffer *old; !has_room_for(size) && (old = drop_oldest()) != NULL;)
        if (old->size == size && !old->is_shared)
            memory = old->segment.values;
    memory = memory != NULL ? memset(memory, 0, size) : collector_try_alloc_large(size);
    Buffer *buffer = memory != NULL ? collector_try_alloc(sizeof(Buffer)) : NULL;
    if (buffer == NULL)
        return NULL;
    buffer->segment.values = memory;
    buffer->segment.codes_end = (uint16_t *)((char *)memory + size);
    buffer->size = size;
    buffer->start_time = log_clock;
    buffer->allocated_before = collector_allocated_bytes();
    return buffer;
}

/* Threads */

Track *log_track(void)
{
    Track *track = this_thread->track;
    if (track != NULL && track->generation == __atomic_load_n(&generation, __ATOMIC_RELAXED))
        return track;
    track = this_thread->track = collector_try_alloc(sizeof *track);
    this_thread->log = (EventLog){0};
    if (track == NULL)
        return NULL;
    pthread_mutex_lock(&lock);
    *track = (Track){.thread = this_thread, .generation = generation, .next = the_log.tracks};
    the_log.tracks = track;
    pthread_mutex_unlock(&lock);
    return track;
}

/* An open segment as far as its thread has got. */
static Segment filled_part(const Buffer *buffer)
{
    const EventLog *log = &buffer->track->thread->log;
    Segment segment = buffer->segment;
    segment.code_count =
        (size_t)(segment.codes_end - __atomic_load_n(&log->codes, __ATOMIC_ACQUIRE));
    segment.value_count =
        (size_t)(__atomic_load_n(&log->values, __ATOMIC_ACQUIRE) - segment.values);
    return segment;
}

static size_t used_bytes(const Segment *segment)
{
    return sizeof(Value) * segment->value_count + sizeof(uint16_t) * segment->code_count;
}

/* Moves a segment to memory of just its size, if there is any. */
static bool shrink(Segment *segment)
{
    Value *memory = collector_try_alloc(used_bytes(segment));
    if (memory == NULL)
        return false;
    uint16_t *codes = (uint16_t *)(memory + segment->value_count);
    memcpy(memory, segment->values, sizeof(Value) * segment->value_count);
    memcpy(codes, segment->codes_end - segment->code_count, sizeof(uint16_t) * segment->code_count);
    segment->values = memory;
    segment->codes_end = codes + segment->code_count;
    return true;
}

void log_close_segment(Track *track, int64_t steps)
{
    Buffer *buffer = track->open;
    pthread_mutex_lock(&lock);
    if (track->generation == generation) {
        buffer->segment = filled_part(buffer);
        buffer->steps = steps;
        size_t allocated = collector_allocated_bytes() - buffer->allocated_before;
        size_t most_kept = MOST_KEPT_BY_VALUE * buffer->segment.value_count;
        buffer->kept_bytes = allocated < most_kept ? allocated : most_kept;
        the_log.kept_bytes += buffer->kept_bytes;
        if (used_bytes(&buffer->segment) < buffer->size / 2 && shrink(&buffer->segment)) {
            the_log.bytes -= buffer->size;
            buffer->size = used_bytes(&buffer->segment) + sizeof(Buffer);
            the_log.bytes += buffer->size;
        }
        enqueue(&the_log.closed, buffer);
    }
    track->open = NULL;
    this_thread->log = (EventLog){0};
    pthread_mutex_unlock(&lock);
}

bool log_open_segment(Track *track, size_t first_bytes, bool follows_gap, void (*begin)(void *data),
                      void *data)
{
    /* Under a deep stack a segment grows, so that most of it is still left for steps. */
    size_t size = SEGMENT_BYTES * (1 + 3 * first_bytes / SEGMENT_BYTES);
    pthread_mutex_lock(&lock);
    Buffer *buffer = track->generation == generation ? buffer_new(size) : NULL;
    if (buffer != NULL) {
        buffer->track = track;
        buffer->serial = track->serial;
        buffer->segment.follows_gap = follows_gap;
        the_log.bytes += size;
        track->open = buffer;
        track->buffer_count++;
        this_thread->log = (EventLog){.values = buffer->segment.values,
                                      .codes = (uint16_t *)buffer->segment.codes_end};
        begin(data);
    }
    pthread_mutex_unlock(&lock);
    return buffer != NULL;
}

void log_end_track(Track *track)
{
    pthread_mutex_lock(&lock);
    track->has_ended = true;
    if (track->generation == generation)
        forget_if_finished(track);
    pthread_mutex_unlock(&lock);
}

/* Changes */

/* NULL if there is no memory. */
static Value *room_for_change(void)
{
    Buffer *buffer = the_log.changes.newest;
    if (buffer == NULL ||
        sizeof(Value) * (buffer->segment.value_count + CHANGE_SIZE) > buffer->size) {
        buffer = buffer_new(SEGMENT_BYTES);
        if (buffer == NULL)
            return NULL;
        the_log.bytes += buffer->size;
        enqueue(&the_log.changes, buffer);
    }
    buffer->segment.value_count += CHANGE_SIZE;
    return &buffer->segment.values[buffer->segment.value_count - CHANGE_SIZE];
}

static Value held_in(Value reference, const Value *cell)
{
    Value held = __atomic_load_n(cell, __ATOMIC_ACQUIRE);
    if (held == NONE)
        return reference;
    return has_class(reference, CLS(Ref)) ? AS(Version, held)->value : held;
}

/* The cell is read after the clock moves. A value read any sooner could be older than one that
 * another thread has already seen, at a step with an earlier time. */
void log_change(Value reference, const Value *cell, bool is_recording, bool is_first_of_era)
{
    pthread_mutex_lock(&lock);
    Value *room = is_recording ? room_for_change() : NULL;
    FirstChange *first = is_first_of_era ? collector_try_alloc(sizeof *first) : NULL;
    Value time = fixnum((int64_t)advance_clock());
    Value change[] = {[CHANGE_TIME] = time,
                      [CHANGE_REFERENCE] = reference,
                      [CHANGE_BEFORE] = held_in(reference, cell),
                      [CHANGE_THREAD] = fixnum(this_thread->id)};
    if (room != NULL)
        memcpy(room, change, sizeof change);
    else if (is_recording)
        the_log.changes_known_from = fixnum_value(change[CHANGE_TIME]);
    if (first != NULL) {
        memcpy(first->parts, change, sizeof change);
        add_first_change(first);
    }
    pthread_mutex_unlock(&lock);
}

/* Pressure */

static void release_in(Buffer *buffer, size_t value_count)
{
    release_lazy_seqs(buffer->segment.values + buffer->values_checked,
                      value_count - buffer->values_checked);
    buffer->values_checked = value_count;
}

void log_relieve_heap(size_t live_bytes)
{
    pthread_mutex_lock(&lock);
    for (Buffer *buffer = the_log.closed.oldest; buffer != NULL; buffer = buffer->next)
        release_in(buffer, buffer->segment.value_count);
    for (Buffer *buffer = the_log.changes.oldest; buffer != NULL; buffer = buffer->next)
        release_in(buffer, buffer->segment.value_count);
    for (const Track *track = the_log.tracks; track != NULL; track = track->next)
        if (track->open != NULL)
            release_in(track->open, filled_part(track->open).value_count);
    for (FirstChange *change = the_log.first_changes; change != NULL; change = change->later)
        release_lazy_seqs(&change->parts[CHANGE_BEFORE], 1);
    /* log_add writes one value even for an event that has none. */
    if (this_thread->log.values != NULL)
        *this_thread->log.values = NIL;
    /* Last, since a recording may share the buffers that go. */
    size_t wanted = live_bytes > heap_cap() / 2 ? the_log.bytes / 2 : the_log.bytes;
    while (the_log.bytes > wanted && drop_oldest() != NULL)
        continue;
    pthread_mutex_unlock(&lock);
}

void log_give_up_values(void)
{
    pthread_mutex_lock(&lock);
    while (drop_oldest() != NULL)
        continue;
    for (const Track *track = the_log.tracks; track != NULL; track = track->next)
        if (track->open != NULL)
            release_all(track->open->segment.values, filled_part(track->open).value_count);
    const Buffer *changes = the_log.changes.newest;
    for (size_t i = 0; changes != NULL && i < changes->segment.value_count; i += CHANGE_SIZE)
        release_all(&changes->segment.values[i + CHANGE_BEFORE], 1);
    for (FirstChange *change = the_log.first_changes; change != NULL; change = change->later)
        release_all(&change->parts[CHANGE_BEFORE], 1);
    pthread_mutex_unlock(&lock);
}

/* Recordings */

/* A copy of a buffer's record, made under the lock. */
typedef struct Held {
    Segment segment;
    Track *track;
    int64_t dropped;
    struct Held *older;
} Held;

/* False if there is no memory. */
static bool hold(Held **newest, Buffer *buffer, bool is_open)
{
    Held *held = collector_try_alloc(sizeof *held);
    if (held == NULL)
        return false;
    *held = (Held){is_open ? filled_part(buffer) : buffer->segment, buffer->track,
                   buffer->track != NULL ? buffer->track->dropped : 0, *newest};
    *newest = held;
    buffer->is_shared |= !is_open;
    return !is_open || shrink(&held->segment);
}

static bool hold_all(Held **newest, uint64_t first_serial)
{
    bool has_memory = true;
    for (Buffer *buffer = the_log.changes.oldest; buffer != NULL; buffer = buffer->next)
        has_memory = has_memory && hold(newest, buffer, false);
    for (Buffer *buffer = the_log.closed.oldest; buffer != NULL; buffer = buffer->next)
        has_memory = has_memory && (buffer->serial < first_serial || hold(newest, buffer, false));
    for (const Track *track = the_log.tracks; track != NULL; track = track->next)
        if (track->open != NULL && track->open->serial >= first_serial)
            has_memory = has_memory && hold(newest, track->open, true);
    return has_memory;
}

static Value name_of(const Thread *thread)
{
    if (thread->object != NIL)
        return CALL_METHOD("getName", thread->object);
    return string_from_c(thread == thread_main() ? "main" : "unnamed");
}

static Timeline *timeline_for(Recording *recording, const Held *held)
{
    const Thread *thread = held->track->thread;
    for (int i = recording->timelines.count - 1; i >= 0; i--)
        if (recording->timelines.items[i].thread_id == thread->id)
            return &recording->timelines.items[i];
    LIST_PUSH(
        recording->timelines,
        (Timeline){.thread_id = thread->id, .name = name_of(thread), .dropped = held->dropped});
    return &recording->timelines.items[recording->timelines.count - 1];
}

static void arrange(Recording *recording, const Held *newest)
{
    LIST_OF(const Held *) all = {0};
    for (const Held *held = newest; held != NULL; held = held->older)
        LIST_PUSH(all, held);
    while (all.count > 0) {
        const Held *held = all.items[--all.count];
        SegmentList *segments =
            held->track == NULL ? &recording->changes : &timeline_for(recording, held)->segments;
        LIST_PUSH(*segments, held->segment);
    }
}

Recording *log_take_recording(uint64_t first_serial)
{
    Recording *recording = NEW_OBJECT(Recording, CLS(Recording));
    Held *newest = NULL;
    pthread_mutex_lock(&lock);
    bool has_memory = hold_all(&newest, first_serial);
    recording->dropped = the_log.dropped;
    recording->first_changes = the_log.first_changes;
    recording->changes_known_from = the_log.changes_known_from;
    recording->era = era_begin();
    pthread_mutex_unlock(&lock);
    if (!has_memory)
        THROW(OutOfMemoryError, "No memory to take a recording");
    arrange(recording, newest);
    return recording;
}
