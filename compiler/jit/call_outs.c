/* Records are written only when a call out needs them, and then only the parts that have changed.
 */
#include "compiler/jit/call_outs.h"

#include "compiler/jit/routines.h"
#include "compiler/jit/slots.h"

static Operand record_field(const Call *call, size_t offset)
{
    return at(FRAME, (ptrdiff_t)((size_t)call->depth * sizeof(Frame) + offset));
}

static void store_slot_address(Operand to, Slot slot)
{
    if (slot != 0)
        x86_load_address(RAX, slot_memory(slot));
    x86_store(to, slot != 0 ? RAX : BASE);
}

void emit_records(void)
{
    Place *place = &state.place;
    int pc = place->pc, depth = place->call->depth;
    for (const Call *call = place->call; call != NULL; pc = call->caller_pc, call = call->caller) {
        x86_store_constant(record_field(call, offsetof(Frame, pc)), (Value)&call->proto->code[pc]);
        if (call->depth < place->written_records)
            break;
        x86_store_constant(record_field(call, offsetof(Frame, proto)), (Value)call->proto);
        store_slot_address(record_field(call, offsetof(Frame, base)), call->offset);
    }
    place->written_records = depth + 1;
}

void begin_call_out(Slot top)
{
    for (Slot slot = FIRST_SLOT; slot < end_of_slots(); slot++)
        box_slot(slot);
    drop_all_copies();
    state.place.is_quiet = false;
    emit_records();
    store_slot_address(FIELD(THREAD, Thread, top), top);
}

void begin_call_of_c(Slot top)
{
    begin_call_out(top);
    if (state.place.is_top_record_set)
        return;
    const Call *call = state.place.call;
    if (call->depth != 0)
        x86_load_address(RAX, record_field(call, 0));
    x86_store(FIELD(THREAD, Thread, frame), call->depth != 0 ? RAX : FRAME);
    state.place.is_top_record_set = true;
}

void end_call_out(void)
{
    compilation_add_waker(x86_sleeping_jump(routines.leave_after[state.place.call->depth]));
}
