/* The compiler's main loop, and the ways into native code. */
#include "compiler/jit/blocks.h"

#include <setjmp.h>

#include "compiler/jit/call_outs.h"
#include "compiler/jit/exits.h"
#include "compiler/jit/guards.h"
#include "compiler/jit/logging.h"
#include "compiler/jit/routines.h"
#include "compiler/jit/slots.h"
#include "compiler/jit/translators.h"
#include "vm/exec/general_cases.h"
#include "vm/observe/event_log.h"

/* This bounds the room that a block needs: see code_space_has_room. */
#define LONGEST_BLOCK 250

typedef struct LoopEntry {
    int pc;
    Code code;
    struct LoopEntry *older;
} LoopEntry;

static jmp_buf *block_end;
/* How control comes to the next instruction. It is ARRIVAL_PAST until that is settled. */
static Arrival next_arrival;

void end_block(void)
{
    _longjmp(*block_end, 1);
}

Place place_at(int pc)
{
    Place place = state.place;
    place.pc = pc;
    place.attempt = (Attempt){0};
    return place;
}

void go_to(int pc, Arrival arrival)
{
    next_arrival = state.place.attempt.count > 0 ? ARRIVAL_JOINING : arrival;
    state.place = place_at(pc);
}

static void emit_general_case(const Instruction *pc)
{
    begin_call_of_c(end_of_slots());
    x86_load_constant(RDI, (uintptr_t)pc);
    x86_load_address(RSI, slot_memory(slot_of(0)));
    x86_call(general_cases[pc->op]);
    end_call_out();
    RegisterRange written = instruction_registers(pc).writes;
    if (written.count > 0 && !instruction_throws(pc))
        store_value(slot_of(written.first), RAX, PLAIN_FACT(UNKNOWN), NONE);
    emit_flow_after_general_case(pc);
}

/* A trap that is set later discards the code. One that is there now may be cleared quietly. */
static void emit_trap_test(const Instruction *pc)
{
    if (pc->traps & ~LOGGING_TRAP) {
        x86_load_unsigned(RAX, x86_absolute(&pc->traps), BITS_8);
        x86_test_bits(in(RAX), ~(uint32_t)LOGGING_TRAP);
        emit_exit(EXIT_LEAVE, IF_NOT_ZERO, state.place);
    }
    if (pc->traps & LOGGING_TRAP)
        emit_logging(pc);
}

static void compile_instruction(Arrival arrival)
{
    const Instruction *pc = instruction_here();
    compilation_mark(state.place.call, state.place.pc, false);
    if (emit_jump_to_version(arrival))
        end_block();
    if (arrival != ARRIVAL_PAST)
        emit_trap_test(pc);
    compilation->instruction_count++;
    guards_start_afresh();
    next_arrival = ARRIVAL_PAST;
    bool is_general = state.place.attempt.approach == APPROACH_GENERAL && !instruction_is_call(pc);
    if (is_general || translators[pc->op] == NULL || !translators[pc->op](pc))
        emit_general_case(pc);
    if (next_arrival == ARRIVAL_PAST)
        go_to(state.place.pc + 1, ARRIVAL_PLAIN);
}

static void compile_instructions(Arrival arrival)
{
    compile_instruction(arrival);
    for (int count = 1; count < LONGEST_BLOCK; count++)
        compile_instruction(next_arrival);
    emit_exit(EXIT_JOIN, ALWAYS, state.place);
}

Code compile_block(Arrival arrival)
{
    Code volatile start = x86_here();
    jmp_buf landing;
    block_end = &landing;
    if (_setjmp(landing) == 0)
        compile_instructions(arrival);
    block_end = NULL;
    return start;
}

/* An entry is made while another block is being compiled, so it leaves the state as it was. */
static void emit_start(Place place)
{
    compilation_mark(place.call, place.pc, false);
    emit_prologue();
    exit_jump(exit_knowing_nothing(EXIT_ARRIVE, place), ALWAYS);
}

/* One test of thread->limit both finds room for the registers and polls. */
static Code emit_entry(void)
{
    Code slow = compilation->slow_entry = x86_here();
    x86_load_constant(RSI, (uintptr_t)compilation->outermost->proto);
    x86_jump(ALWAYS, routines.enter_slowly);

    Code entry = x86_here();
    x86_load_address(RAX, slot_memory(NATIVE_REGISTERS));
    x86_operate(CMP, RAX, FIELD(THREAD, Thread, limit));
    x86_jump(IF_ABOVE, slow);
    x86_operate(CMP, RSP, FIELD(THREAD, Thread, native_stack_limit));
    x86_jump(IF_BELOW, slow);
    emit_start((Place){.call = compilation->outermost});
    return entry;
}

bool compile_entry(const Proto *proto)
{
    if (proto->entry != NULL)
        return true;
    Compilation *made = code_space_has_room() && can_compile(proto) ? compilation_new(proto) : NULL;
    if (made == NULL)
        return false;
    Compilation *before = compilation_open(made);
    Code entry = emit_entry();
    compilation_open(before);
    __atomic_store_n(&proto->native->target, entry, __ATOMIC_RELEASE);
    __atomic_store_n(&((Proto *)proto)->entry, entry, __ATOMIC_RELEASE);
    return true;
}

Code compile_loop_entry(const Frame *frame)
{
    if (!compile_entry(frame->proto))
        return NULL;
    compilation_open(frame->proto->native->current);
    int pc = (int)(frame->pc - frame->proto->code);
    for (const LoopEntry *entry = compilation->loop_entries; entry != NULL; entry = entry->older)
        if (entry->pc == pc)
            return entry->code;
    if (!code_space_has_room())
        return NULL;
    LoopEntry *entry = compilation_alloc(sizeof(LoopEntry));
    *entry = (LoopEntry){pc, x86_here(), compilation->loop_entries};
    compilation->loop_entries = entry;
    emit_start((Place){.call = compilation->outermost, .pc = pc});
    return entry->code;
}
