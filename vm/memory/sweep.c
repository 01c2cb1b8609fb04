/* Local clearing and soft holding.
 *
 * Compiled code has no clearing instructions. Instead the allocator calls locals_sweep after every
 * megabyte or so, which clears each register that its call will not read again. The head of a seq
 * is therefore held for a bounded amount of allocation, and code that does not allocate pays
 * nothing.
 *
 * A dead local that is in a lexical frame stays, for the debugger. If it may hold a lazy seq it
 * stays only until the heap is under pressure, and then becomes the released marker. */
#include "vm/memory/sweep.h"

#include <assert.h>
#include <gc.h>
#include <gc/gc_mark.h>

#include "vm/base/bitset.h"
#include "vm/code/opcodes.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/exec/frames.h"
#include "vm/exec/tier.h"
#include "vm/memory/collector.h"
#include "vm/memory/heap.h"
#include "vm/memory/liveness.h"
#include "vm/numbers/number.h"
#include "vm/object/type.h"
#include "vm/object/var.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

/* How far inside small collections a lazy seq is looked for. */
#define LAZY_SEARCH_DEPTH 2
#define LAZY_SEARCH_WIDTH 16

static Value released_seq(UNUSED Value self)
{
    THROW(IllegalStateException, "This lazy seq was released to keep memory bounded");
}

static void released_to_string(UNUSED Value self, Text *out)
{
    text_add_c(out, "#<released>");
}

CLASS(Released, "framelet.lang.Released", "", .seq = released_seq, .to_string = released_to_string);

Value released_marker(void)
{
    static Object marker = {&class_Released};
    return (Value)&marker;
}

static bool may_hold_lazy_seq(Value v, int depth);

static bool any_may_hold_lazy_seq(const Value *items, int count, int depth)
{
    if (depth == 0 || count > LAZY_SEARCH_WIDTH)
        return false;
    for (int i = 0; i < count; i++) {
        if (is_object(items[i]) && may_hold_lazy_seq(items[i], depth - 1))
            return true;
    }
    return false;
}

static bool may_hold_lazy_seq(Value v, int depth)
{
    if (!is_object(v))
        return false;
    Class *cls = AS(Object, v)->cls;
    if (cls == CLS(Keyword) || cls == CLS(String))
        return false;
    if (cls == CLS(Vector))
        return any_may_hold_lazy_seq(AS(Vector, v)->tail, AS(Vector, v)->count, depth);
    if (cls == CLS(ArrayMap))
        return any_may_hold_lazy_seq(AS(ArrayMap, v)->pairs, 2 * AS(ArrayMap, v)->count, depth);
    if (cls == CLS(Closure)) {
        Closure *closure = AS(Closure, v);
        return any_may_hold_lazy_seq(closure->captures, closure->function->capture_count, depth);
    }
    if (cls == CLS(ArraySeq)) {
        int count;
        const Value *items = array_seq_items(v, &count);
        return any_may_hold_lazy_seq(items, count, depth);
    }
    if (cls->flags & CLASS_DEFINED)
        return any_may_hold_lazy_seq(AS(Instance, v)->fields, ((Type *)cls)->field_count, depth);
    return seq_may_be_lazy(v);
}

bool holds_lazy_seq(Value v)
{
    return may_hold_lazy_seq(v, LAZY_SEARCH_DEPTH);
}

/* The collector follows `value` only while `generation` is the current one. */
typedef struct SoftReference {
    Object header;
    Value value;
    uint64_t generation;
} SoftReference;

CLASS(SoftReference, "framelet.lang.SoftReference", "");

static uint64_t soft_generation = 1;
static int soft_kind;

static struct GC_ms_entry *mark_soft_reference(GC_word *object, struct GC_ms_entry *top,
                                               struct GC_ms_entry *limit, UNUSED GC_word unused)
{
    SoftReference *reference = (SoftReference *)object;
    if (reference->generation != soft_generation)
        return top;
    return GC_MARK_AND_PUSH((void *)reference->value, top, limit, (void **)&reference->value);
}

static void create_soft_kind(void)
{
    GC_word descriptor = GC_MAKE_PROC(GC_new_proc(mark_soft_reference), 0);
    soft_kind = (int)GC_new_kind(GC_new_free_list(), descriptor, 0, 1);
}

Value soft_hold(Value v)
{
    if (!holds_lazy_seq(v))
        return v;
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_soft_kind);
    SoftReference *reference = GC_generic_malloc(sizeof *reference, soft_kind);
    if (reference == NULL)
        return released_marker();
    *reference = (SoftReference){{CLS(SoftReference)}, v, soft_generation};
    GC_reachable_here(v);
    return (Value)reference;
}

Value soft_read(Value held)
{
    if (!has_class(held, CLS(SoftReference)))
        return held;
    /* Read first: once the value is in hand, no collection can free it. */
    Value v = __atomic_load_n(&AS(SoftReference, held)->value, __ATOMIC_SEQ_CST);
    uint64_t current = __atomic_load_n(&soft_generation, __ATOMIC_SEQ_CST);
    return AS(SoftReference, held)->generation == current ? v : released_marker();
}

void soft_release_all(void)
{
    __atomic_add_fetch(&soft_generation, 1, __ATOMIC_SEQ_CST);
}

static void release_if_lazy(Value *slot)
{
    if (holds_lazy_seq(*slot))
        *slot = released_marker();
}

static _Thread_local bool is_last_resort;

/* Names and definitions are kept alive anyway. Any other object may be, or hold, a large one. */
bool is_worth_releasing(Value v)
{
    return is_object(v) && !is_keyword(v) && !is_symbol(v) && !is_var(v) && !is_class(v) &&
           !is_number(v) && !(is_closure(v) && AS(Closure, v)->function->capture_count == 0);
}

static void release_dead_local(Value *slot)
{
    if (is_last_resort && is_worth_releasing(*slot))
        *slot = released_marker();
    else
        release_if_lazy(slot);
}

/* A parameter with no name to show, such as one that is destructured, is still needed to retry. */
static void keep_arguments(const Frame *frame, uint64_t *kept)
{
    for (int i = 0; i < frame->proto->param_count + frame->proto->is_variadic; i++) {
        if (!bitset_has(kept, i) && heap_is_under_pressure())
            release_dead_local(&frame->base[i]);
        bitset_add(kept, i);
    }
}

/* Adds the registers of the call's lexical frames to those that are kept. */
static void keep_visible_locals(const Frame *frame, uint64_t *kept)
{
    bool is_pressed = heap_is_under_pressure();
    for (const Scope *scope = frame_scope(frame); scope != NULL; scope = scope->parent) {
        for (int i = 0; i < scope->count; i++) {
            Location location = scope->locals[i].location;
            if (location.is_capture || location.index < 0 || bitset_has(kept, location.index))
                continue;
            if (is_pressed && location.field == NO_FIELD)
                release_dead_local(&frame->base[location.index]);
            bitset_add(kept, location.index);
        }
    }
}

/* A function that runs once has copied its captures to registers before anything else. */
static void release_captures(const Frame *frame)
{
    Closure *closure = AS(Closure, frame->base[-1]);
    for (int i = 0; i < closure->function->capture_count; i++)
        release_if_lazy(&closure->captures[i]);
}

static void sweep_frame(const Frame *frame, bool has_started)
{
    const Proto *proto = frame->proto;
    assert(frame_pc(frame) >= 0 && frame_pc(frame) < proto->code_count);
    uint64_t kept[MAX_REGISTERS / 64 + 1];
    if (!liveness_at(proto, frame_pc(frame), has_started, kept))
        return;
    keep_visible_locals(frame, kept);
    if (frame_scope(frame) != NULL)
        keep_arguments(frame, kept);
    int owned = instruction_is_call(frame->pc) ? frame->pc->b : proto->register_count;
    for (int i = 0; i < owned; i++) {
        if (!bitset_has(kept, i))
            frame->base[i] = NIL;
    }
    if (proto->function->is_once && frame->pc->op != OP_CAPTURE)
        release_captures(frame);
}

/* The collector scans past `top` (roots.h), and `top` will rise again over the call's registers. */
static void clear_above_top(const Thread *thread)
{
    const Proto *proto = thread->frame->proto;
    size_t count = NATIVE_REGISTERS + (proto != NULL ? (size_t)proto->register_count : 0);
    memset(thread->top, 0, count * sizeof(Value));
}

void locals_sweep(void)
{
    const Thread *thread = this_thread;
    clear_above_top(thread);
    for (Frame *frame = frame_innermost(thread); frame != NULL; frame = frame_caller(thread, frame))
        sweep_frame(frame, thread->paused == NULL || frame > thread->paused);
}

void locals_sweep_as_last_resort(void)
{
    is_last_resort = true;
    locals_sweep();
    is_last_resort = false;
}

/* A cache of methods starts with a class too, so a block must prove that it has a function's code.
 */
static bool is_true_closure(const Closure *closure)
{
    const Function *function = closure->function;
    if (!collector_owns(function) || collector_size_of(function) < sizeof(Function) ||
        !collector_owns(function->arities))
        return false;
    const Proto *proto = function->arities[0];
    return collector_owns(proto) && collector_size_of(proto) >= sizeof(Proto) &&
           proto->function == function &&
           collector_size_of(closure) >=
               sizeof(Closure) +
                   sizeof(Value) * (size_t)(function->capture_count + function->kept_count);
}

static void release_kept(void *block)
{
    Closure *closure = block;
    if (!is_true_closure(closure))
        return;
    Value *kept = closure->captures + closure->function->capture_count;
    for (int i = 0; i < closure->function->kept_count; i++)
        if (is_worth_releasing(kept[i]))
            kept[i] = released_marker();
}

void closures_release_kept(void)
{
    collector_each_of_class(CLS(Closure), release_kept);
}
