/* What the compiler knows at the instruction that it has come to.
 *
 * A *slot* is a register of the VM, counted from register 0 of the outermost call. Each has a fact,
 * which holds whenever the code gets here. It may also have a sample: a value that it had or will
 * have this once, which only suggests what to test for.
 *
 * A slot's memory holds its value, unless its fact is raw. A raw long lies there untagged. A raw
 * double is only in the xmm register that xmm_of gives. Both are boxed before any call out. */
#ifndef FRAMELET_COMPILER_JIT_STATE_H
#define FRAMELET_COMPILER_JIT_STATE_H

#include "compiler/jit/compilation.h"

/* Native code keeps these, and RBP as its frame pointer. RAX, RCX, RDX, R10 and R11 are free at the
 * start of an instruction, and the rest hold copies (copies.h). */
#define BASE RBX   /* slot 0 */
#define THREAD R14 /* this_thread */
#define FRAME R15  /* the record of the outermost call */

typedef int Slot;

/* The outermost call's function lies below its registers. */
#define FIRST_SLOT (-1)
/* These stand for nil and for the constant that an instruction holds. They have no memory. */
#define NIL_SLOT NATIVE_REGISTERS
#define CONSTANT_SLOT (NIL_SLOT + 1)
#define SLOT_COUNT (CONSTANT_SLOT + 1 - FIRST_SLOT)

typedef enum FactKind {
    FACT_UNKNOWN,
    FACT_FIXNUM,
    FACT_FLONUM,
    FACT_IMMEDIATE, /* of the ImmediateKind in `detail` */
    FACT_CLASS,     /* an object on the heap, of exactly that Class */
    FACT_FUNCTION,  /* a closure of that Function */
    FACT_CONSTANT,  /* that very Value */
    FACT_RAW_LONG,
    FACT_RAW_DOUBLE,
} FactKind;

typedef struct Fact {
    FactKind kind;
    Value detail;
} Fact;

#define FACT(kind, detail) ((Fact){FACT_##kind, (Value)(detail)})
#define PLAIN_FACT(kind) FACT(kind, 0)

typedef enum Approach {
    APPROACH_USUAL,
    APPROACH_WORDS,   /* a fixnum would not do, so work on all 64 bits */
    APPROACH_GENERAL, /* test nothing more, and call the general case */
} Approach;

/* When a guard fails, its instruction is compiled again. This says what was tried before. */
typedef struct Attempt {
    uint8_t count;
    Approach approach : 8;
    bool has_callee;      /* a call's function is in its window already */
    bool has_waited;      /* see wait_a_turn */
    bool is_var_unsteady; /* the value of the instruction's var is not worth assuming */
} Attempt;

#define COPY_COUNT 6

/* Which slot each of the registers for copies holds. */
typedef struct Copies {
    bool is_used[COPY_COUNT];
    int16_t slots[COPY_COUNT];
} Copies;

static inline bool copies_hold(const Copies *copies, int copy, Slot slot)
{
    return copies->is_used[copy] && copies->slots[copy] == slot;
}

typedef struct Place {
    Call *call;
    int pc;
    /* So many records, from the outermost, have their base and proto. All but the last of those
     * have their pc too. */
    int written_records;
    bool is_top_record_set; /* thread->frame is this call's record */
    bool is_quiet;          /* there has been no call out since the head of a loop */
    Attempt attempt;
    Copies copies;
} Place;

#define REMEMBERED_MOVES 4

/* Two slots that hold the same word, since one was copied from the other and neither has been set.
 */
typedef struct Move {
    bool holds;
    Slot to, from;
} Move;

typedef struct State {
    Place place;
    Fact facts[SLOT_COUNT];
    Value samples[SLOT_COUNT]; /* NONE where there is none */
    /* A guard on an argument also tells of the local that it was copied from. These hold only on
     * this way through the code, so they are forgotten where others may join it. */
    Move moves[REMEMBERED_MOVES];
} State;

extern State state;

typedef struct SlotFact {
    Value detail;
    int16_t slot;
    FactKind kind : 8;
} SlotFact;

/* A State, less its samples, with only the facts that say something. */
typedef struct Snapshot {
    Place place;
    int count;
    SlotFact facts[];
} Snapshot;

static inline Fact fact_at(Slot slot)
{
    return state.facts[slot - FIRST_SLOT];
}

static inline Value sample_at(Slot slot)
{
    Fact fact = fact_at(slot);
    return fact.kind == FACT_CONSTANT ? fact.detail : state.samples[slot - FIRST_SLOT];
}

/* For a slot whose value has not changed. */
static inline void refine(Slot slot, Fact fact)
{
    state.facts[slot - FIRST_SLOT] = fact;
}

static inline void set_slot(Slot slot, Fact fact, Value sample)
{
    state.facts[slot - FIRST_SLOT] = fact;
    state.samples[slot - FIRST_SLOT] = sample;
    for (int i = 0; i < COPY_COUNT; i++)
        state.place.copies.is_used[i] &= state.place.copies.slots[i] != slot;
    for (int i = 0; i < REMEMBERED_MOVES; i++)
        state.moves[i].holds &= state.moves[i].to != slot && state.moves[i].from != slot;
}

static inline Move *move_into(Slot slot)
{
    return &state.moves[(slot - FIRST_SLOT) % REMEMBERED_MOVES];
}

static inline void forget_moves(void)
{
    memset(state.moves, 0, sizeof state.moves);
}

static inline const Instruction *instruction_here(void)
{
    return &state.place.call->proto->code[state.place.pc];
}

/* The slot of a register of the innermost call. */
static inline Slot slot_of(int reg)
{
    return state.place.call->offset + reg;
}

/* Just past the slots that can have facts. */
static inline Slot end_of_slots(void)
{
    return slot_of(state.place.call->proto->register_count);
}

static inline bool is_raw(Fact fact)
{
    return fact.kind == FACT_RAW_LONG || fact.kind == FACT_RAW_DOUBLE;
}

static inline bool facts_equal(Fact a, Fact b)
{
    return a.kind == b.kind && a.detail == b.detail;
}

static inline bool is_of_class(Fact fact, const Class *cls)
{
    return fact.kind == FACT_CLASS && fact.detail == (Value)cls;
}

static inline bool is_nil(Fact fact)
{
    return facts_equal(fact, FACT(CONSTANT, NIL));
}

/* Slots share the xmm registers that are not scratch, so only one of those that share can be raw.
 */
static inline Xmm xmm_of(Slot slot)
{
    return XMM1 + 1 + (slot - FIRST_SLOT) % (XMM_COUNT - XMM1 - 1);
}

/* The *type* of a value is the fact that says no more than its class and its form. nil is its own.
 */
Fact type_of_value(Value v);
Fact type_of_fact(Fact fact);
/* The class of the values of a type. */
Class *class_of_type(Fact type);
bool fact_implies(Fact known, Fact wanted);

/* Knows nothing, at this place. */
void state_start(Place place);
/* Takes samples from the registers of a call that is at this very place. */
void state_take_samples(const Value *base);
/* Lets go of the samples and facts, which would keep objects alive. */
void state_end(void);
void forget_slots_from(Slot first);
/* Forgets the slots of the innermost call that nothing will look at again. */
void forget_dead_slots(void);

size_t snapshot_size(void);
void snapshot_take(Snapshot *snapshot);
void snapshot_restore(const Snapshot *snapshot);

#endif
