/* Facts, and saving and forgetting them. */
#include "compiler/jit/state.h"

#include "compiler/jit/logging.h"
#include "vm/base/bitset.h"
#include "vm/code/opcodes.h"
#include "vm/memory/liveness.h"

State state;

Fact type_of_value(Value v)
{
    if (is_fixnum(v))
        return PLAIN_FACT(FIXNUM);
    if (is_flonum(v))
        return PLAIN_FACT(FLONUM);
    if (is_object(v))
        return FACT(CLASS, AS(Object, v)->cls);
    return v == NIL ? FACT(CONSTANT, NIL) : FACT(IMMEDIATE, (uint8_t)v);
}

Fact type_of_fact(Fact fact)
{
    if (fact.kind == FACT_FUNCTION)
        return FACT(CLASS, CLS(Closure));
    return fact.kind == FACT_CONSTANT ? type_of_value(fact.detail) : fact;
}

Class *class_of_type(Fact type)
{
    switch (type.kind) {
    case FACT_FIXNUM:
    case FACT_RAW_LONG:
        return CLS(Long);
    case FACT_FLONUM:
    case FACT_RAW_DOUBLE:
        return CLS(Double);
    case FACT_CLASS:
        return AS(Class, type.detail);
    default:
        return class_of_immediate(type.detail);
    }
}

bool fact_implies(Fact known, Fact wanted)
{
    if (wanted.kind == FACT_UNKNOWN)
        return !is_raw(known);
    if (wanted.kind == FACT_FUNCTION && known.kind == FACT_CONSTANT)
        return is_closure(known.detail) &&
               (Value)AS(Closure, known.detail)->function == wanted.detail;
    return facts_equal(known, wanted) || facts_equal(type_of_fact(known), wanted);
}

/* Those above the innermost call's are never looked at before they are set or forgotten. */
void forget_slots_from(Slot first)
{
    forget_moves();
    for (Slot slot = first, end = end_of_slots(); slot < end; slot++) {
        refine(slot, PLAIN_FACT(UNKNOWN));
        state.samples[slot - FIRST_SLOT] = NONE;
    }
    for (int i = 0; i < COPY_COUNT; i++)
        state.place.copies.is_used[i] &= state.place.copies.slots[i] < first;
}

void state_start(Place place)
{
    state.place = place;
    forget_slots_from(FIRST_SLOT);
    state.place.copies = place.copies;
    set_slot(NIL_SLOT, FACT(CONSTANT, NIL), NIL);
}

void state_take_samples(const Value *base)
{
    for (Slot slot = FIRST_SLOT, end = end_of_slots(); slot < end; slot++)
        state.samples[slot - FIRST_SLOT] = is_raw(fact_at(slot)) ? NONE : base[slot];
}

void state_end(void)
{
    if (state.place.call != NULL)
        memset(&state, 0, sizeof state);
}

static bool is_in_scope(const Proto *proto, int pc, int reg)
{
    const Scope *scope = proto->scope != NULL ? proto->scope_at[pc] : NULL;
    for (; scope != NULL; scope = scope->parent)
        for (int i = 0; i < scope->count; i++)
            if (!scope->locals[i].location.is_capture && scope->locals[i].location.index == reg)
                return true;
    return false;
}

/* Whether it was copied as a part of a form that has not ended. */
static bool is_copied_operand(const Proto *proto, int pc, int reg)
{
    for (int before = 0; before < pc; before++) {
        if (proto->code[before].op != OP_MOVE || proto->code[before].b != reg)
            continue;
        int form = proto_site(proto, before)->parent;
        if (form != NO_SITE && proto->sites[form].end > pc)
            return true;
    }
    return false;
}

/* A dead number must still be boxed if the debugger shows it, or the report of an error may
 * (debug/context/operands.c), or the recorder logs it. */
static bool may_be_shown(int reg)
{
    const Proto *proto = state.place.call->proto;
    return reg < proto->param_count + proto->is_variadic || is_being_recorded(proto) ||
           is_in_scope(proto, state.place.pc, reg) || is_copied_operand(proto, state.place.pc, reg);
}

void forget_dead_slots(void)
{
    const Proto *proto = state.place.call->proto;
    uint64_t live[NATIVE_REGISTERS / 64 + 1];
    if (!liveness_at(proto, state.place.pc, false, live))
        return;
    for (int reg = 0; reg < proto->register_count; reg++)
        if (!bitset_has(live, reg) && !(is_raw(fact_at(slot_of(reg))) && may_be_shown(reg)))
            set_slot(slot_of(reg), PLAIN_FACT(UNKNOWN), NONE);
}

size_t snapshot_size(void)
{
    size_t count = 0;
    for (Slot slot = FIRST_SLOT, end = end_of_slots(); slot < end; slot++)
        count += fact_at(slot).kind != FACT_UNKNOWN;
    return sizeof(Snapshot) + count * sizeof(SlotFact);
}

void snapshot_take(Snapshot *snapshot)
{
    snapshot->place = state.place;
    snapshot->count = 0;
    for (Slot slot = FIRST_SLOT, end = end_of_slots(); slot < end; slot++) {
        Fact fact = fact_at(slot);
        if (fact.kind != FACT_UNKNOWN)
            snapshot->facts[snapshot->count++] = (SlotFact){fact.detail, (int16_t)slot, fact.kind};
    }
}

void snapshot_restore(const Snapshot *snapshot)
{
    state_start(snapshot->place);
    for (const SlotFact *each = snapshot->facts; each < snapshot->facts + snapshot->count; each++)
        refine(each->slot, (Fact){each->kind, each->detail});
}
