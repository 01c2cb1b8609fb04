/* Realising lazy seqs: once, on one thread, and with no recursion where one gives another.
 *
 * A thread claims a seq by setting RUNNING in its state. When a step gives another lazy seq, the
 * first becomes a forwarder and runs the steps of those that follow, one by one. Each that it
 * passes is pointed back at it, not on at the next, so a long run of them leaves no chain. */
#include "vm/seqs/lazy.h"

#include "vm/exec/activation.h"
#include "vm/exec/error.h"
#include "vm/memory/clean_stack.h"
#include "vm/memory/heap.h"

#define CACHED_ORIGINS 256

enum { RUNNING = 1, AWAITED = 2 };

CLASS(LazyOrigin, "framelet.lang.LazyOrigin", "");

typedef struct Claim {
    LazySeq *lazy;
    const Builtin *step; /* what to leave in its state if a throw passes */
} Claim;

static Value advance(LazySeq *lazy, LazySeq *forwarder);

LAZY_STEP(thunk_step, "clojure.core/lazy-seq:thunk", 1)
{
    return call0(args[0]);
}

LAZY_STEP(items_step, "clojure.core/lazy-seq:items", 1)
{
    return args[0];
}

LAZY_STEP(forward_step, "clojure.core/lazy-seq:forward", 1)
{
    LazySeq *self = (LazySeq *)((char *)args - offsetof(LazySeq, slots));
    Value result = advance(AS(LazySeq, args[0]), self);
    if (!is_lazy_seq(result))
        return result;
    args[0] = result;
    return STEP_AGAIN;
}

static inline void release(LazySeq *lazy, const Builtin *step)
{
    if (likely(!threads_are_running))
        lazy->state = (uintptr_t)step;
    else if (__atomic_exchange_n(&lazy->state, (uintptr_t)step, __ATOMIC_ACQ_REL) & AWAITED)
        thread_unpark_all();
}

/* Drops the step's captures for one value. */
static inline void replace_captures(const Claim *claim, Value value)
{
    Value *slots = claim->lazy->slots;
    slots[0] = value;
    for (int i = 1; i < claim->step->min_args; i++)
        ((volatile Value *)slots)[i] = NIL; /* volatile, or gcc makes a slow memset of it */
}

LAZY_STEP(failed_step, "clojure.core/lazy-seq:failed", 1)
{
    rethrow(args[0]);
}

/* The JVM clears the locals of a `lazy-seq` as it uses them, so there such a body never repeats its
 * effects. A builtin's step keeps its place, and goes on from the item that failed. */
static bool may_run_again(const Claim *claim)
{
    Value thunk = claim->lazy->slots[0];
    return claim->step != &thunk_step || !is_closure(thunk) ||
           AS(Closure, thunk)->function->capture_count == 0;
}

/* Neither the debugger nor running out of room is the step's own failure. */
static void abandon_claim(void *data)
{
    Claim *claim = data;
    Value thrown = exception_passing();
    if (is_instance(thrown, CLS(Throwable)) && !is_abort(thrown) &&
        !is_instance(thrown, CLS(VirtualMachineError)) && !may_run_again(claim)) {
        replace_captures(claim, thrown);
        claim->step = &failed_step;
    }
    release(claim->lazy, claim->step);
}

static const Claim *own_claim_on(const LazySeq *lazy)
{
    for (const Cleanup *cleanup = this_thread->cleanups; cleanup; cleanup = cleanup->outer) {
        if (cleanup->run == abandon_claim && ((const Claim *)cleanup->data)->lazy == lazy)
            return cleanup->data;
    }
    return NULL;
}

const Builtin *lazy_seq_running_step(void)
{
    const Cleanup *older = this_thread->activation->cleanups;
    for (const Cleanup *cleanup = this_thread->cleanups; cleanup != older;
         cleanup = cleanup->outer) {
        if (cleanup->run == abandon_claim)
            return ((const Claim *)cleanup->data)->step;
    }
    return NULL;
}

Value lazy_origin_here(void)
{
    /* So that a call in a loop allocates its LazyOrigin once. */
    static const LazyOrigin *cache[CACHED_ORIGINS];
    const Frame *frame = this_thread->frame;
    if (frame->proto == NULL)
        return NIL;
    const LazyOrigin **slot = &cache[(uintptr_t)frame->pc / sizeof(Instruction) % CACHED_ORIGINS];
    const LazyOrigin *known = __atomic_load_n(slot, __ATOMIC_ACQUIRE);
    if (likely(known != NULL && known->call == frame->pc))
        return (Value)known;
    LazyOrigin *origin = NEW_OBJECT(LazyOrigin, CLS(LazyOrigin));
    origin->proto = frame->proto;
    origin->call = frame->pc;
    __atomic_store_n(slot, origin, __ATOMIC_RELEASE);
    return (Value)origin;
}

/* The cleanups that are older than the entry into the interpreter that runs frame. */
static const Cleanup *cleanups_before(const Frame *frame)
{
    for (const Activation *entry = this_thread->activation; entry != NULL; entry = entry->outer)
        if (!entry->is_try_call && entry->frame < frame)
            return entry->cleanups;
    return NULL;
}

const LazyOrigin *lazy_seq_running_origin(const Frame *frame)
{
    const Cleanup *older = frame != NULL ? cleanups_before(frame) : NULL;
    for (const Cleanup *cleanup = this_thread->cleanups; cleanup != older;
         cleanup = cleanup->outer) {
        Value origin =
            cleanup->run == abandon_claim ? ((const Claim *)cleanup->data)->lazy->seq.meta : NIL;
        if (has_class(origin, CLS(LazyOrigin)) &&
            !AS(LazyOrigin, origin)->proto->function->is_library)
            return AS(LazyOrigin, origin);
    }
    return NULL;
}

static bool swap_state(LazySeq *lazy, uintptr_t from, uintptr_t to)
{
    return __atomic_compare_exchange_n(&lazy->state, &from, to, false, __ATOMIC_ACQ_REL,
                                       __ATOMIC_ACQUIRE);
}

/* Waits for other threads. Gives the step that is now this thread's to run; or NULL if the seq is
 * realised, or this thread is in the middle of realising it. */
static NOINLINE const Builtin *claim_among_threads(LazySeq *lazy)
{
    for (;;) {
        uintptr_t state = __atomic_load_n(&lazy->state, __ATOMIC_ACQUIRE);
        if (state == 0)
            return NULL;
        if ((state & RUNNING) == 0) {
            if (swap_state(lazy, state, state | RUNNING))
                return (const Builtin *)state;
        } else if (own_claim_on(lazy)) {
            return NULL;
        } else if (swap_state(lazy, state, state | AWAITED)) {
            thread_park(NO_DEADLINE);
        }
    }
}

static inline const Builtin *claim_step(LazySeq *lazy)
{
    if (unlikely(threads_are_running || (lazy->state & RUNNING)))
        return claim_among_threads(lazy);
    const Builtin *step = (const Builtin *)lazy->state;
    if (step)
        lazy->state |= RUNNING;
    return step;
}

/* A seq that is read by its own step ends there for that reader, as on the JVM, where some
 * definitions of the primes rely on it. The body of a `lazy-seq` is run again. */
static NOINLINE Value unclaimed_value(LazySeq *lazy)
{
    if (__atomic_load_n(&lazy->state, __ATOMIC_ACQUIRE) == 0)
        return lazy->slots[0];
    return own_claim_on(lazy)->step == &thunk_step ? seq_of(call0(lazy->slots[0])) : NIL;
}

static inline Value run_step(LazySeq *lazy, const Builtin *step)
{
    for (unsigned steps = 1;; steps++) {
        Value result = step->code(lazy->slots, step->min_args);
        if (likely(result != STEP_AGAIN))
            return result;
        if (steps % CHECKPOINT_STEPS == 0)
            thread_checkpoint();
    }
}

/* With no forwarder, realises lazy and gives its seq. On behalf of one, it runs only lazy's own
 * step, and so may give another lazy seq. */
static NOINLINE Value advance(LazySeq *lazy, LazySeq *forwarder)
{
    check_c_stack();
    Claim claim = {lazy, claim_step(lazy)};
    if (claim.step == NULL)
        return unclaimed_value(lazy);
    Cleanup cleanup;
    cleanup_push(&cleanup, abandon_claim, &claim);

    Value result = claim.step == &forward_step ? lazy->slots[0] : run_step(lazy, claim.step);
    if (is_lazy_seq(result)) {
        replace_captures(&claim, forwarder ? (Value)forwarder : result);
        claim.step = &forward_step;
        if (forwarder) {
            cleanup_pop(&cleanup);
            release(lazy, &forward_step);
            return result;
        }
        result = run_step(lazy, &forward_step);
    }
    if (!is_cons(result))
        result = seq_of(result);
    replace_captures(&claim, result);
    cleanup_pop(&cleanup);
    release(lazy, NULL);
    return result;
}

Value lazy_seq_realize(LazySeq *lazy)
{
    /* A step may walk a long way, and meanwhile the padding of `advance` must hold no old cell. */
    wipe_next_frame();
    return advance(lazy, NULL);
}

Value lazy_seq_new(Value thunk)
{
    return lazy_seq_of(&thunk_step, NIL, &thunk);
}

Value lazy_seq_over(Value coll)
{
    return LAZY(items_step, coll);
}

Value lazy_seq_realized(Value seq)
{
    LazySeq *lazy = link_alloc(CLS(LazySeq), sizeof(LazySeq) + sizeof(Value));
    lazy->slots[0] = seq;
    return (Value)lazy;
}

Value lazy_seq_peek(Value lazy)
{
    while (is_lazy_seq(lazy)) {
        uintptr_t state = __atomic_load_n(&AS(LazySeq, lazy)->state, __ATOMIC_ACQUIRE);
        if (state != 0 && state != (uintptr_t)&forward_step)
            return NONE;
        lazy = AS(LazySeq, lazy)->slots[0];
    }
    return lazy;
}

const Builtin *lazy_seq_next_step(Value lazy)
{
    uintptr_t state = __atomic_load_n(&AS(LazySeq, lazy)->state, __ATOMIC_ACQUIRE);
    const Builtin *step = (const Builtin *)state;
    if (state & RUNNING) {
        const Claim *claim = own_claim_on(AS(LazySeq, lazy));
        step = claim != NULL ? claim->step : NULL;
    }
    return step == &forward_step ? &items_step : step;
}

static Value lazy_seq(Value self)
{
    return lazy_seq_value(self);
}

static Value lazy_first(Value self)
{
    return cell_first(lazy_seq_value(self));
}

static Value lazy_next(Value self)
{
    return seq_next(lazy_seq_value(self));
}

static Value lazy_rest(Value self)
{
    return seq_or_empty(cell_rest(lazy_seq_value(self)));
}

static Value lazy_conj(Value self, Value item)
{
    return seq_cons(item, lazy_seq_value(self));
}

static Value lazy_meta(Value self)
{
    return has_class(AS(Seq, self)->meta, CLS(LazyOrigin)) ? NIL : AS(Seq, self)->meta;
}

static Value lazy_with_meta(Value self, Value meta)
{
    if (lazy_meta(self) == meta)
        return self;
    Value copy = lazy_seq_realized(lazy_seq_value(self));
    AS(Seq, copy)->meta = meta;
    return copy;
}

static bool lazy_is_realized(Value self)
{
    uintptr_t state = __atomic_load_n(&AS(LazySeq, self)->state, __ATOMIC_ACQUIRE);
    return state == 0 || state == (uintptr_t)&forward_step;
}

CLASS(LazySeq, "clojure.lang.LazySeq",
      "clojure.lang.Obj clojure.lang.ISeq clojure.lang.Sequential java.util.List "
      "clojure.lang.IPending clojure.lang.IHashEq",
      .seq = lazy_seq, .first = lazy_first, .next = lazy_next, .rest = lazy_rest, .conj = lazy_conj,
      .empty = seq_op_empty, .meta = lazy_meta, .with_meta = lazy_with_meta,
      .is_realized = lazy_is_realized, .equiv = sequential_equiv, .hash = hash_ordered,
      .equals = sequential_equals, .hash_code = sequential_hash_code);

INTERNAL(rt_lazy_seq, "lazy-seq*", 1, 1, "([thunk])",
         "Gives a seq of the items of what thunk returns. Calls thunk when they are first needed.")
{
    return lazy_seq_new(args[0]);
}
