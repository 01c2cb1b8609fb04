/* Making exits, and serving those that are taken.
 *
 * An exit's jumps go to its stub, which is only a call of routines.take_exit. The return address of
 * that call gives the exit's number. */
#include "compiler/jit/exits.h"

#include "compiler/jit/logging.h"
#include <stdlib.h>

#include "compiler/jit/blocks.h"
#include "compiler/jit/lock.h"
#include "compiler/jit/routines.h"
#include "compiler/jit/versions.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/observe/event_log.h"
#include "vm/observe/hooks.h"

#define MOST_JUMPS 6
#define TURNS_BETWEEN_CHECKPOINTS 4096
/* After so many discards, the vars of a function are taken to be changing for good. */
#define MOST_FRESH_STARTS 8

struct Exit {
    Compilation *owner;
    Code code;       /* where it goes on; NULL until that is compiled */
    Code last_start; /* where the code for its last jump began */
    Jump jumps[MOST_JUMPS];
    int number;
    ExitKind kind : 8;
    uint8_t jump_count;
    uint8_t pool, granules; /* of the free list that is empty */
    Snapshot snapshot;
};

/* By number; NULL where there is none. */
static Exit **exits;

static Code stub_of(const Exit *exit)
{
    return code_space.stubs + (ptrdiff_t)exit->number * STUB_BYTES;
}

static void write_stub(Code stub)
{
    Output *before = x86_output, output = {stub, code_space.end, NULL};
    x86_output = &output;
    x86_call(routines.take_exit);
    x86_output = before;
}

/* Its snapshot is the caller's to fill in. */
static Exit *exit_alloc(ExitKind kind, size_t snapshot_bytes)
{
    if (exits == NULL)
        exits = table_alloc(MOST_STUBS * sizeof(Exit *));
    Exit *exit = table_alloc(offsetof(Exit, snapshot) + snapshot_bytes);
    exit->owner = compilation;
    exit->kind = kind;
    int stubs_written = code_space.stub_numbers.used;
    exit->number = number_take(&code_space.stub_numbers);
    if (exit->number >= stubs_written)
        write_stub(stub_of(exit));
    __atomic_store_n(&exits[exit->number], exit, __ATOMIC_RELEASE);
    return exit;
}

Exit *exit_new(ExitKind kind, Place place)
{
    Exit *exit = exit_alloc(kind, snapshot_size());
    snapshot_take(&exit->snapshot);
    exit->snapshot.place = place;
    return exit;
}

Exit *exit_knowing_nothing(ExitKind kind, Place place)
{
    Exit *exit = exit_alloc(kind, sizeof(Snapshot));
    exit->snapshot.place = place;
    return exit;
}

static void exit_free(Exit *exit)
{
    exits[exit->number] = NULL;
    number_give_back(&code_space.stub_numbers, exit->number);
    free(exit);
}

void exits_free(bool (*is_dead)(const Compilation *owner))
{
    for (int i = 0; i < code_space.stub_numbers.used; i++)
        if (exits[i] != NULL && is_dead(exits[i]->owner))
            exit_free(exits[i]);
}

bool exit_jump(Exit *exit, Condition condition)
{
    if (exit->jump_count == MOST_JUMPS)
        return false;
    exit->last_start = x86_here();
    exit->jumps[exit->jump_count++] = x86_patchable_jump(condition, stub_of(exit));
    compilation->last_jump = condition == ALWAYS && exit->jump_count == 1 ? exit : NULL;
    compilation->last_branch = NULL;
    return true;
}

void exit_jump_to_serve(const Exit *exit, Condition condition)
{
    x86_jump(condition, stub_of(exit));
}

void exit_goes_on_here(Exit *exit)
{
    exit->code = x86_here();
}

void emit_exit(ExitKind kind, Condition condition, Place place)
{
    exit_jump(exit_new(kind, place), condition);
}

void emit_branch_exits(ExitKind kind, Condition condition, Place if_so, Place if_not)
{
    Exit *branch = exit_new(kind, if_so);
    exit_jump(branch, condition);
    emit_exit(kind, ALWAYS, if_not);
    compilation->last_branch = branch;
}

static void emit_checkpoint_if(Condition condition)
{
    Exit *exit = exit_new(EXIT_POLL, state.place);
    x86_jump(condition, stub_of(exit));
    exit->code = x86_here();
}

void emit_poll(void)
{
    x86_operate_constant(CMP, FIELD(THREAD, Thread, limit), 0);
    emit_checkpoint_if(IF_EQUAL);
}

void emit_count_of_turns(void)
{
    x86_operate_constant(SUB, FIELD(THREAD, Thread, native_turns_left), 1);
    emit_checkpoint_if(IF_LESS);
}

/* The test is that of is_end_of_free_list. */
void emit_allocation(Pool pool, size_t size, const Class *cls)
{
    Exit *exit = exit_new(EXIT_REFILL, state.place);
    exit->pool = pool;
    exit->granules = (uint8_t)granules_for(size);
    exit->code = x86_here();
    size_t list_number = (size_t)pool * (SMALL_GRANULES + 1) + exit->granules;
    Operand free_list =
        at(THREAD, (ptrdiff_t)(offsetof(Thread, free_lists) + list_number * sizeof(void *)));
    x86_load(RAX, free_list);
    x86_test_bits(in(RAX), HEAP_BLOCK_BYTES - 1);
    x86_jump(IF_ZERO, stub_of(exit));
    x86_load(RCX, at(RAX, 0));
    x86_store(free_list, RCX);
    compilation_keep((Value)cls);
    x86_store_constant(FIELD(RAX, Object, cls), (Value)cls);
}

/* Compiling what an exit leads to */

static void swap_last_branch(Exit *branch)
{
    Exit *other = compilation->last_jump;
    Jump conditional = branch->jumps[0];
    x86_invert(conditional);
    x86_retarget(conditional, stub_of(other));
    branch->jumps[0] = other->jumps[0];
    branch->last_start = other->last_start;
    other->jumps[0] = conditional;
    compilation->last_jump = branch;
}

static bool ends_with_last_jump(void)
{
    return compilation->last_jump != NULL &&
           compilation->last_jump->jumps[0] == compilation->output.next;
}

/* If the exit's jump is the last thing that was emitted, the new block can take its place. Another
 * thread may be at that jump, though, and then it can only be put to sleep. */
static void compile_in_place_of(Exit *exit, Arrival arrival)
{
    if (!threads_are_running && exit == compilation->last_branch && ends_with_last_jump())
        swap_last_branch(exit);
    bool is_last = exit == compilation->last_jump && ends_with_last_jump();
    if (is_last && !threads_are_running) {
        compilation->output.next = exit->last_start;
        exit->jump_count = 0;
    }
    exit->code = compile_block(arrival);
    if (is_last && exit->jump_count == 1 && exit->code == exit->jumps[0]) {
        x86_put_to_sleep(exit->jumps[0]);
        exit->jump_count = 0;
    }
}

static void compile_exit(Exit *exit, const Value *base)
{
    snapshot_restore(&exit->snapshot);
    state_take_samples(base);
    Arrival arrival = exit->kind == EXIT_ARRIVE ? ARRIVAL_PLAIN
                      : exit->kind == EXIT_JOIN ? ARRIVAL_JOINING
                                                : ARRIVAL_PAST;
    exit->code = version_ready_for(arrival);
    if (exit->code == NULL)
        compile_in_place_of(exit, arrival);
    if (exit == compilation->last_jump || exit == compilation->last_branch)
        compilation->last_jump = compilation->last_branch = NULL;
    if (compilation->is_broken)
        compilation_discard(compilation);
    for (int i = 0; i < exit->jump_count && !compilation->is_discarded; i++)
        x86_retarget(exit->jumps[i], exit->code);
}

/* NULL if the interpreter is to take over. */
static Code code_for(Exit *exit, const Value *base)
{
    Compilation *owner = exit->owner;
    if (exit->kind == EXIT_WAIT) {
        exit->kind = EXIT_RETRY;
        return NULL;
    }
    if (exit->kind == EXIT_OUTDATED && owner->owner->discard_count < MOST_FRESH_STARTS)
        compilation_discard(owner);
    if (exit->code == NULL && !owner->is_discarded && code_space_has_room()) {
        compilation_open(owner);
        compile_exit(exit, base);
    }
    Code code = owner->is_discarded ? NULL : exit->code;
    /* With other threads about, one of them may be on its way to the stub. */
    if (code != NULL && !threads_are_running)
        exit_free(exit);
    return code;
}

/* Doing what a call out would have done */

static Value box_quietly(Class *cls, int64_t bits)
{
    BoxedLong *box = heap_alloc_quietly(sizeof(BoxedLong));
    *box = (BoxedLong){{cls}, bits};
    return (Value)box;
}

static Value box_raw(FactKind kind, int64_t bits)
{
    if (kind == FACT_RAW_LONG)
        return fixnum_value(fixnum(bits)) == bits ? fixnum(bits) : box_quietly(CLS(Long), bits);
    double d;
    memcpy(&d, &bits, sizeof d);
    return is_flonum(flonum_encode(d)) ? flonum_encode(d) : box_quietly(CLS(Double), bits);
}

/* While C runs for code that has not called out, the collector must see all the registers that the
 * code may use, and a signal handler only records that are whole. The code may count on both fields
 * of the thread afterwards. */
typedef struct Tops {
    Value *top;
    Frame *frame;
} Tops;

static Tops swap_tops(Tops tops)
{
    Tops before = {this_thread->top, this_thread->frame};
    this_thread->top = tops.top;
    this_thread->frame = tops.frame;
    return before;
}

/* Makes the thread keep the frame protocol, as the interpreter would before this instruction. */
static void materialize(const Snapshot *snapshot, Value *base, Frame *frame, const int64_t *doubles)
{
    for (const SlotFact *fact = snapshot->facts; fact < snapshot->facts + snapshot->count; fact++) {
        if (fact->kind == FACT_RAW_LONG)
            base[fact->slot] = box_raw(fact->kind, (int64_t)base[fact->slot]);
        else if (fact->kind == FACT_RAW_DOUBLE)
            base[fact->slot] = box_raw(fact->kind, doubles[xmm_of(fact->slot)]);
    }
    const Call *innermost = snapshot->place.call;
    Tops tops = {base + innermost->offset + innermost->proto->register_count,
                 frame + innermost->depth};
    int pc = snapshot->place.pc;
    for (const Call *call = innermost; call != NULL; pc = call->caller_pc, call = call->caller)
        frame[call->depth] =
            (Frame){call->proto->code + pc, base + call->offset, call->proto, NULL};
    swap_tops(tops);
}

/* The sweep may have cleared one that was dead. The doubles are still where they were saved. */
static void unbox_longs(const Snapshot *snapshot, Value *base)
{
    for (const SlotFact *fact = snapshot->facts; fact < snapshot->facts + snapshot->count; fact++)
        if (fact->kind == FACT_RAW_LONG && is_long(base[fact->slot]))
            base[fact->slot] = (Value)long_value(base[fact->slot]);
}

/* The interpreter starts the instruction afresh, but must not log it a second time. */
static _Noreturn void leave(const Exit *exit)
{
    if (exit->kind == EXIT_RETRY || exit->kind == EXIT_OUTDATED || exit->kind == EXIT_WAIT ||
        exit->kind == EXIT_REFILL)
        log_note_point_passed(this_thread);
    tier_leave();
}

static Code serve(const Exit *exit, Value *base)
{
    if (exit->kind == EXIT_POLL) {
        this_thread->native_turns_left = TURNS_BETWEEN_CHECKPOINTS;
        thread_poll();
    } else if (exit->kind == EXIT_REFILL) {
        heap_refill(exit->pool, exit->granules);
    }
    if (exit->kind < EXIT_POLL || __atomic_load_n(&exit->owner->is_discarded, __ATOMIC_SEQ_CST))
        leave(exit);
    if (exit->kind == EXIT_LOG)
        NOTIFY(hooks.on_trap);
    unbox_longs(&exit->snapshot, base);
    return exit->code;
}

Value exit_to_box(Value *base, Frame *frame, Class *cls, int64_t bits)
{
    Tops before = swap_tops((Tops){base + NATIVE_REGISTERS, frame - 1});
    Value box = box_quietly(cls, bits);
    swap_tops(before);
    return box;
}

/* C copies values through xmm registers, so one that holds no double may hold the head of a seq. */
static void clear_unused_doubles(const Snapshot *snapshot, int64_t *doubles)
{
    bool is_used[XMM_COUNT] = {0};
    for (const SlotFact *fact = snapshot->facts; fact < snapshot->facts + snapshot->count; fact++)
        is_used[xmm_of(fact->slot)] |= fact->kind == FACT_RAW_DOUBLE;
    for (Xmm xmm = XMM0; xmm < XMM_COUNT; xmm++)
        doubles[xmm] = is_used[xmm] ? doubles[xmm] : 0;
}

static void load_copies(const Copies *copies, const Value *base, SavedRegisters *saved)
{
    for (int i = 0; i < COPY_COUNT; i++)
        saved->copies[i] = copies->is_used[i] ? base[copies->slots[i]] : NIL;
}

Resumption exit_take(Code after_stub, Value *base, Frame *frame, SavedRegisters *saved)
{
    Exit *exit = exits[(after_stub - code_space.stubs) / STUB_BYTES];
    Copies copies = exit->snapshot.place.copies;
    Tops before = swap_tops((Tops){base + NATIVE_REGISTERS, frame - 1});
    clear_unused_doubles(&exit->snapshot, saved->doubles);
    Resumption resumption = {NULL, exit->kind != EXIT_REFILL};
    if (exit->kind < EXIT_LEAVE) {
        compiler_lock();
        resumption.code = code_for(exit, base);
        compiler_unlock();
    }
    if (resumption.code != NULL) {
        swap_tops(before);
    } else {
        materialize(&exit->snapshot, base, frame, saved->doubles);
        resumption.code = serve(exit, base);
    }
    load_copies(&copies, base, saved);
    return resumption;
}
