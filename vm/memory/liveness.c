/* Liveness by backward dataflow. It is worked out for a proto when first asked for, which happens
 * only if the proto is on the stack during a sweep (sweep.c). */
#include "vm/memory/liveness.h"

#include <gc.h>

#include "vm/base/bitset.h"
#include "vm/code/opcodes.h"

/* The table of a huge literal grows with the square of its size. Such code just keeps its
 * registers. */
#define MOST_TABLE_BYTES ((size_t)16 << 20)

/* For each instruction, the registers that are live before it. */
typedef struct Liveness {
    size_t words;
    uint64_t sets[];
} Liveness;

static void add_live_before(const Liveness *liveness, int pc, uint64_t *set)
{
    const uint64_t *live = &liveness->sets[(size_t)pc * liveness->words];
    for (size_t i = 0; i < liveness->words; i++)
        set[i] |= live[i];
}

static void add_live_in_handlers(const Proto *proto, const Liveness *liveness, int pc,
                                 uint64_t *set)
{
    for (int i = 0; i < proto->handler_count; i++) {
        const Handler *handler = &proto->handlers[i];
        if (pc < handler->start || pc >= handler->end)
            continue;
        bool was_live = bitset_has(set, handler->exception_register);
        add_live_before(liveness, handler->target, set);
        if (!was_live)
            bitset_remove(set, handler->exception_register);
    }
}

static void find_live(const Proto *proto, const Liveness *liveness, int pc, bool has_started,
                      uint64_t *set)
{
    const Instruction *instruction = &proto->code[pc];
    memset(set, 0, liveness->words * sizeof *set);
    for (int i = instruction_successor_count(instruction) - 1; i >= 0; i--)
        add_live_before(liveness, instruction_successor(proto, pc, i), set);

    RegisterUse use = instruction_registers(instruction);
    if (has_started && opcode_table[instruction->op].a == OPERAND_HANDED)
        use.reads[0].count = 0;
    if (has_started && opcode_table[instruction->op].b == OPERAND_HANDED)
        use.reads[1].count = 0;
    for (int i = 0; i < use.writes.count; i++)
        bitset_remove(set, use.writes.first + i);
    for (size_t operand = 0; operand < COUNT_OF(use.reads); operand++) {
        for (int i = 0; i < use.reads[operand].count; i++)
            bitset_add(set, use.reads[operand].first + i);
    }
    add_live_in_handlers(proto, liveness, pc, set);
}

/* Runs inside the allocator, so it asks the collector directly and may come back empty. */
static Liveness *analyse(const Proto *proto, uint64_t *scratch)
{
    size_t words = bitset_words(proto->register_count);
    size_t set_size = words * sizeof(uint64_t);
    if (set_size * (size_t)proto->code_count > MOST_TABLE_BYTES)
        return NULL;
    Liveness *liveness = GC_malloc_atomic(sizeof(Liveness) + set_size * proto->code_count);
    if (liveness == NULL)
        return NULL;
    liveness->words = words;
    memset(liveness->sets, 0, set_size * proto->code_count);

    for (bool changed = true; changed;) {
        changed = false;
        for (int pc = proto->code_count - 1; pc >= 0; pc--) {
            uint64_t *known = &liveness->sets[(size_t)pc * words];
            find_live(proto, liveness, pc, false, scratch);
            changed |= memcmp(known, scratch, set_size) != 0;
            memcpy(known, scratch, set_size);
        }
    }
    return liveness;
}

bool liveness_at(const Proto *proto, int pc, bool has_started, uint64_t *set)
{
    const Liveness *liveness = __atomic_load_n(&proto->liveness, __ATOMIC_ACQUIRE);
    if (liveness == NULL) {
        liveness = analyse(proto, set);
        if (liveness == NULL)
            return false;
        __atomic_store_n(&((Proto *)proto)->liveness, liveness, __ATOMIC_RELEASE);
    }
    find_live(proto, liveness, pc, has_started, set);
    return true;
}
