/* Choosing the registers for copies. */
#include "compiler/jit/copies.h"

#include "vm/base/bitset.h"
#include "vm/memory/liveness.h"

#define NO_COPY (-1)
/* C preserves the last two registers, so an object that was left in one would stay alive for the
 * whole of a call out. They take only what is known to be no object. */
#define COPIES_OF_ANYTHING 4

const Register copy_registers[COPY_COUNT] = {RSI, RDI, R8, R9, R12, R13};

/* When each was last used. It only guides the choice of one to give up. */
static uint64_t last_uses[COPY_COUNT], use_count;

static int copy_of(Slot slot)
{
    for (int i = 0; i < COPY_COUNT; i++)
        if (copies_hold(&state.place.copies, i, slot))
            return i;
    return NO_COPY;
}

static Register use(int copy)
{
    last_uses[copy] = ++use_count;
    return copy_registers[copy];
}

static bool is_free(int copy)
{
    return !state.place.copies.is_used[copy];
}

static Register assign(int copy, Slot slot)
{
    state.place.copies.is_used[copy] = true;
    state.place.copies.slots[copy] = (int16_t)slot;
    return use(copy);
}

/* A free register if there is one, and else the one that has gone unused for longest. */
static int choose_for(Slot slot)
{
    FactKind kind = fact_at(slot).kind;
    bool may_be_object = kind == FACT_UNKNOWN || kind == FACT_CLASS || kind == FACT_FUNCTION;
    int oldest = 0;
    for (int i = (may_be_object ? COPIES_OF_ANYTHING : COPY_COUNT) - 1; i >= 0; i--) {
        if (is_free(i))
            return i;
        oldest = last_uses[i] < last_uses[oldest] ? i : oldest;
    }
    return oldest;
}

Operand slot_operand(Slot slot)
{
    int copy = copy_of(slot);
    return copy != NO_COPY ? in(use(copy)) : slot_memory(slot);
}

/* No copy is given up here, since an exit that was made earlier in the instruction counts on it. */
Register slot_in_register(Slot slot)
{
    int copy = copy_of(slot);
    if (copy != NO_COPY)
        return use(copy);
    copy = choose_for(slot);
    Register loaded = is_free(copy) ? assign(copy, slot) : RAX;
    x86_load(loaded, slot_memory(slot));
    return loaded;
}

void make_copy(Slot slot, Register from)
{
    Register copy = assign(choose_for(slot), slot);
    if (copy != from)
        x86_load(copy, in(from));
}

void copy_live_slots(void)
{
    const Proto *proto = state.place.call->proto;
    uint64_t live[NATIVE_REGISTERS / 64 + 1];
    if (!liveness_at(proto, state.place.pc, false, live))
        return;
    for (int reg = proto->register_count - 1; reg >= 0; reg--) {
        Slot slot = slot_of(reg);
        FactKind kind = fact_at(slot).kind;
        if (bitset_has(live, reg) && kind != FACT_CONSTANT && kind != FACT_RAW_DOUBLE &&
            is_free(choose_for(slot)))
            slot_in_register(slot);
    }
}

void drop_all_copies(void)
{
    state.place.copies = (Copies){0};
}

static bool is_missing(const Copies *wanted, int copy)
{
    return wanted->is_used[copy] && !copies_hold(&state.place.copies, copy, wanted->slots[copy]);
}

bool has_copies(const Copies *wanted)
{
    for (int i = 0; i < COPY_COUNT; i++)
        if (is_missing(wanted, i))
            return false;
    return true;
}

static bool holds_what_is_wanted_elsewhere(const Copies *wanted, int copy)
{
    for (int i = 0; i < COPY_COUNT; i++)
        if (is_missing(wanted, i) && copies_hold(&state.place.copies, copy, wanted->slots[i]))
            return true;
    return false;
}

/* Where the moves form a ring, one of them comes from memory. */
static int next_to_fill(const Copies *wanted)
{
    int any = NO_COPY;
    for (int i = 0; i < COPY_COUNT; i++) {
        if (is_missing(wanted, i) && !holds_what_is_wanted_elsewhere(wanted, i))
            return i;
        any = is_missing(wanted, i) ? i : any;
    }
    return any;
}

void arrange_copies(const Copies *wanted)
{
    for (int copy; (copy = next_to_fill(wanted)) != NO_COPY;) {
        Operand from = slot_operand(wanted->slots[copy]);
        x86_load(assign(copy, wanted->slots[copy]), from);
    }
    state.place.copies = *wanted;
}
