/* The native form of vm/observe/event_log.h. Whatever is unusual goes to the recorder's trap. */
#include "compiler/jit/logging.h"

#include "compiler/jit/exits.h"
#include "compiler/jit/slots.h"
#include "vm/observe/event_log.h"

#define LOG_FIELD(field) FIELD(THREAD, Thread, log.field)

bool is_being_recorded(const Proto *proto)
{
    for (int pc = 0; proto->score != NULL && pc < proto->code_count; pc++)
        if (proto->code[pc].traps & LOGGING_TRAP)
            return true;
    return false;
}

/* log_has_room and log_is_current. Leaves the log's values in RAX and its codes in RDX. */
static void emit_checks(Exit *to_recorder)
{
    x86_load(RAX, LOG_FIELD(values));
    x86_load(RDX, LOG_FIELD(codes));
    x86_load_address(RCX, at(RAX, LOG_SLACK_BYTES));
    x86_operate(CMP, RDX, in(RCX));
    exit_jump_to_serve(to_recorder, IF_BELOW);
    x86_load(RCX, x86_absolute(&log_clock));
    x86_operate(CMP, RCX, LOG_FIELD(clock));
    exit_jump_to_serve(to_recorder, IF_NOT_EQUAL);
    x86_load(RCX, FIELD(THREAD, Thread, bindings));
    x86_operate(CMP, RCX, LOG_FIELD(bindings));
    exit_jump_to_serve(to_recorder, IF_NOT_EQUAL);
}

/* The codes move last, since another thread that sees one must find its values. */
void emit_logging(const Instruction *pc)
{
    const Probe *probe = probe_of(state.place.call->proto, pc);
    Exit *to_recorder = exit_new(EXIT_LOG, state.place);
    emit_checks(to_recorder);
    for (int i = 0; i < probe->count; i++)
        copy_value_to(at(RAX, i * (ptrdiff_t)sizeof(Value)), slot_of(probe->first + i));
    x86_operate_constant(SUB, in(RDX), sizeof(uint16_t));
    x86_load_constant(RCX, probe->code);
    x86_store_narrow(at(RDX, 0), RCX, BITS_16);
    if (probe->steps != 0)
        x86_operate_constant(ADD, LOG_FIELD(steps), (uint64_t)(int64_t)probe->steps);
    if (probe->count > 0) {
        x86_operate_constant(ADD, in(RAX), (size_t)probe->count * sizeof(Value));
        x86_store(LOG_FIELD(values), RAX);
    }
    x86_store(LOG_FIELD(codes), RDX);
    exit_goes_on_here(to_recorder);
}

void log_note_point_passed(Thread *thread)
{
    if (thread->frame->pc->traps & LOGGING_TRAP) {
        thread->log.passed = thread->frame->pc;
        thread->log.clock = 0;
    }
}
