/* Keeping the halves of a pair in step, and deciding for how long: see pairs.h. */
#include "host/jvm/bridge/pairs.h"

#include "host/jvm/bridge/crossing.h"
#include "vm/base/clock.h"
#include "vm/collections/arrays.h"
#include "vm/collections/collection.h"
#include "vm/exec/call.h"
#include "vm/numbers/number.h"

#define COPY "framelet/jvm/Copy"

/* A member's first pair is watched for as many crossings as take this long, or for the fewest. Its
 * nth gets 1/n of that, and those after the last get nothing unless one has changed late. */
#define NANOS_ALLOWED (2 * NANOS_PER_MILLI)
#define FEWEST_CROSSINGS 100
#define PAIRS_PER_MEMBER 100
/* A trial collects Java's heap, so watching must first have cost about as much. */
#define NANOS_BEFORE_TRIAL (30 * NANOS_PER_MILLI)

/* Roughly what it takes to look at a pair once in each direction. */
#define ARRAY_NANOS 100
#define TWIN_NANOS 2000
#define ARRAY_BYTES_PER_NANO 16
#define TWIN_BYTES_PER_NANO 2

#define BLOCK_BYTES 512

struct Pair {
    Value own;
    Value copy;    /* a wrapper of a Copy */
    Value last;    /* for an array, what both held when they were last in step */
    Value stepper; /* for a twin, a function of whether to send, and of Java's half */
    int32_t hash;  /* the identity hash of Java's half */
    int64_t nanos;
    pthread_mutex_t lock; /* held while the bytes of an array of primitives are compared */
    PairHistory *history;
    int64_t crossings_allowed, crossings_left;
};

/* The list never changes, so that a crossing can walk it without a lock. */
typedef struct Watched {
    Pair *pair;
    const struct Watched *next;
} Watched;

const Watched *watched_pairs;

/* To step a twin or an array of objects may call Java. Those calls step nothing themselves. */
static _Thread_local bool is_stepping;

static void end_stepping(void *was_stepping)
{
    is_stepping = was_stepping != NULL;
}

static void begin_stepping(Cleanup *cleanup)
{
    cleanup_push(cleanup, end_stepping, is_stepping ? cleanup : NULL);
    is_stepping = true;
}

Value pair_own(const Pair *pair)
{
    return pair->own;
}

jobject pair_java(const Pair *pair)
{
    return ASK(Object, object_of(pair->copy), COPY, "get", "()" J_OBJECT);
}

/* Stepping */

static size_t bytes_of(Value array)
{
    return (size_t)AS(Array, array)->length * element_size(AS(Array, array)->kind);
}

/* Writes only the bytes that have changed in the source, since another thread may be changing
 * others in the target. */
static bool carry_changes(uint8_t *target, uint8_t *last, const uint8_t *source, size_t size)
{
    bool has_changed = false;
    for (size_t start = 0; start < size; start += BLOCK_BYTES) {
        size_t end = size - start < BLOCK_BYTES ? size : start + BLOCK_BYTES;
        if (memcmp(source + start, last + start, end - start) == 0)
            continue;
        has_changed = true;
        for (size_t i = start; i < end; i++) {
            uint8_t byte = __atomic_load_n(&source[i], __ATOMIC_RELAXED);
            if (byte != last[i])
                target[i] = last[i] = byte;
        }
    }
    return has_changed;
}

static bool step_primitives(Pair *pair, jarray java, Direction direction)
{
    uint8_t *own = ARRAY_DATA(uint8_t, pair->own), *last = ARRAY_DATA(uint8_t, pair->last);
    bool has_changed = false;
    pthread_mutex_lock(&pair->lock);
    uint8_t *theirs = JNI(GetPrimitiveArrayCritical, java, NULL);
    if (theirs != NULL) {
        has_changed = direction == TO_JAVA ? carry_changes(theirs, last, own, bytes_of(pair->own))
                                           : carry_changes(own, last, theirs, bytes_of(pair->own));
        JNI(ReleasePrimitiveArrayCritical, java, theirs, direction == TO_JAVA ? 0 : JNI_ABORT);
    }
    pthread_mutex_unlock(&pair->lock);
    jvm_check();
    return has_changed;
}

static bool send_objects(const Pair *pair)
{
    bool has_changed = false;
    for (jint i = 0; i < AS(Array, pair->own)->length; i++) {
        Value item = ARRAY_DATA(Value, pair->own)[i];
        if (item == ARRAY_DATA(Value, pair->last)[i])
            continue;
        has_changed = true;
        ARRAY_DATA(Value, pair->last)[i] = item;
        jobject element = to_java(item, NULL);
        JNI(CallVoidMethod, object_of(pair->copy), JAVA_METHOD(COPY, "store", "(I" J_OBJECT ")V"),
            i, element);
        jvm_check();
        JNI(DeleteLocalRef, element);
    }
    return has_changed;
}

static bool fetch_objects(const Pair *pair, jobjectArray java)
{
    jint start = 0, index;
    while ((index = ASK(Int, object_of(pair->copy), COPY, "takeChange", "(I)I", start)) >= 0) {
        jobject element = JNI(GetObjectArrayElement, java, index);
        Value item = from_java(element, NULL, false);
        ARRAY_DATA(Value, pair->own)[index] = ARRAY_DATA(Value, pair->last)[index] = item;
        JNI(DeleteLocalRef, element);
        start = index + 1;
    }
    return start > 0;
}

static bool step_with(Pair *pair, jobject java, Direction direction)
{
    if (pair->stepper != NIL)
        return is_truthy(call_on_brief_wrapper(pair->stepper, boolean(direction == TO_JAVA), java,
                                               identify(java).mirror));
    if (!is_array_of(pair->own, ELEMENT_OBJECT))
        return step_primitives(pair, java, direction);
    return direction == TO_JAVA ? send_objects(pair) : fetch_objects(pair, java);
}

bool pair_step(Pair *pair, Direction direction)
{
    if (direction == TO_JAVA && pair->stepper == NIL &&
        memcmp(ARRAY_DATA(void, pair->own), ARRAY_DATA(void, pair->last), bytes_of(pair->own)) == 0)
        return false;
    Cleanup frame, stepping;
    local_frame_begin(&frame);
    begin_stepping(&stepping);
    jobject java = pair_java(pair);
    bool has_changed = java != NULL && step_with(pair, java, direction);
    cleanup_finish(&stepping);
    local_frame_end(&frame);
    return has_changed;
}

/* Making pairs */

static void start_twin(Pair *pair, Value keeper)
{
    Value parts = call1(keeper, pair->own);
    pair->stepper = coll_nth(parts, 0, NIL);
    pair->nanos = TWIN_NANOS + as_long(coll_nth(parts, 1, NIL)) / TWIN_BYTES_PER_NANO;
}

Pair *pair_new(Value own, jobject java, Value keeper)
{
    Pair *pair = NEW(Pair);
    pair->own = own;
    pair->hash = identify(java).hash;
    pthread_mutex_init(&pair->lock, NULL);
    jobject copy = ASK_STATIC(Object, COPY, "of", "(" J_OBJECT ")L" COPY ";", java);
    pair->copy = opaque_wrapper_of(copy);
    JNI(DeleteLocalRef, copy);
    if (keeper != NIL) {
        start_twin(pair, keeper);
    } else {
        pair->last = array_copy(AS(Array, own), 0, AS(Array, own)->length);
        pair->nanos = ARRAY_NANOS + (int64_t)bytes_of(own) / ARRAY_BYTES_PER_NANO;
    }
    return pair;
}

/* Watching */

static bool is_due(const Pair *pair)
{
    return __atomic_load_n(&pair->crossings_left, __ATOMIC_RELAXED) > 0;
}

static const Watched *watched_cons(Pair *pair, const Watched *next)
{
    Watched *cell = NEW(Watched);
    *cell = (Watched){pair, next};
    return cell;
}

static const Watched *first_watched(void)
{
    return __atomic_load_n(&watched_pairs, __ATOMIC_ACQUIRE);
}

/* Drops the pairs that are no longer due, and adds one unless that is NULL. */
static void renew_list(Pair *added)
{
    const Watched *old = first_watched(), *renewed;
    do {
        renewed = added != NULL ? watched_cons(added, NULL) : NULL;
        for (const Watched *cell = old; cell != NULL; cell = cell->next)
            if (cell->pair != added && is_due(cell->pair))
                renewed = watched_cons(cell->pair, renewed);
    } while (!__atomic_compare_exchange_n(&watched_pairs, &old, renewed, false, __ATOMIC_ACQ_REL,
                                          __ATOMIC_ACQUIRE));
}

static bool is_worth_watching(const PairHistory *history)
{
    return history->count < PAIRS_PER_MEMBER || (history->has_late_changes && !history->is_cleared);
}

void pair_watch_longer(PairHistory *history, Pair *pair)
{
    if (is_stepping || !is_worth_watching(history))
        return;
    int rank = history->count < PAIRS_PER_MEMBER ? ++history->count : PAIRS_PER_MEMBER;
    int64_t affordable = NANOS_ALLOWED / pair->nanos;
    /* One more, for the call that is under way. */
    int64_t crossings = 1 + (affordable > FEWEST_CROSSINGS ? affordable : FEWEST_CROSSINGS) / rank;
    pair->history = history;
    if (crossings > pair->crossings_allowed)
        pair->crossings_allowed = crossings;
    if (crossings > __atomic_load_n(&pair->crossings_left, __ATOMIC_RELAXED) &&
        __atomic_exchange_n(&pair->crossings_left, crossings, __ATOMIC_RELAXED) <= 0)
        renew_list(pair);
}

Pair *pair_new_watched(PairHistory *history, Value own, jobject java, Value keeper)
{
    if (is_stepping || !is_worth_watching(history) || (is_array(own) && bytes_of(own) == 0))
        return NULL;
    Pair *pair = pair_new(own, java, keeper);
    pair_watch_longer(history, pair);
    return pair;
}

Pair *pair_of_own(Value own)
{
    for (const Watched *cell = first_watched(); cell != NULL; cell = cell->next)
        if (cell->pair->own == own)
            return cell->pair;
    return NULL;
}

Pair *pair_of_java(jobject java, int32_t hash)
{
    for (const Watched *cell = first_watched(); cell != NULL; cell = cell->next) {
        if (cell->pair->hash != hash)
            continue;
        jobject half = pair_java(cell->pair);
        bool is_same = JNI(IsSameObject, half, java);
        JNI(DeleteLocalRef, half);
        if (is_same)
            return cell->pair;
    }
    return NULL;
}

/* A program may go on changing an array that Java used only for one call. To watch that for ever
 * would be a waste, so now and then a collection shows whether Java still has it. */
static bool survives_trial(const Pair *pair)
{
    PairHistory *history = pair->history;
    if (history->nanos_spent < NANOS_BEFORE_TRIAL + 2 * history->nanos_at_last_trial)
        return true;
    history->nanos_at_last_trial = history->nanos_spent;
    history->is_cleared = !ASK(Boolean, object_of(pair->copy), COPY, "isKept", "()Z");
    return !history->is_cleared;
}

static void step_watched(Pair *pair, Direction direction)
{
    if (pair_step(pair, direction)) {
        pair->history->has_late_changes = true;
        bool is_shared = direction == FROM_JAVA || survives_trial(pair);
        __atomic_store_n(&pair->crossings_left, is_shared ? pair->crossings_allowed : 0,
                         __ATOMIC_RELAXED);
    } else if (direction == FROM_JAVA) {
        __atomic_sub_fetch(&pair->crossings_left, 1, __ATOMIC_RELAXED);
    }
    if (direction == FROM_JAVA)
        pair->history->nanos_spent += pair->nanos;
}

void pairs_step_watched(Direction direction)
{
    if (is_stepping)
        return;
    bool are_all_due = true;
    for (const Watched *cell = first_watched(); cell != NULL; cell = cell->next) {
        step_watched(cell->pair, direction);
        are_all_due &= is_due(cell->pair);
    }
    if (!are_all_due)
        renew_list(NULL);
}
