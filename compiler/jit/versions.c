/* Choosing a version, or making one. */
#include "compiler/jit/versions.h"

#include "compiler/jit/call_outs.h"
#include "compiler/jit/exits.h"
#include "compiler/jit/slots.h"

/* How choosy a state is, by the number of versions that an instruction has. Below the first limit
 * it takes only one that knows all that it does. Below the second it takes any that keeps its raw
 * numbers raw, and else has its own made. From then on a new version knows only what all have in
 * common, and at the last it knows nothing, and so serves every state. */
#define EXACT_VERSIONS 3
#define EXACT_VERSIONS_OF_LOOP 5
#define OWN_VERSIONS 7
#define UNBOXED_VERSIONS 10
#define MOST_VERSIONS 12

typedef struct Version {
    Code code;
    struct Version *older;
    Snapshot snapshot;
} Version;

/* How well a version suits the present state, from worst to best. */
typedef enum Fit { FIT_NONE, FIT_BY_BOXING, FIT_LOOSELY, FIT_EXACTLY } Fit;

typedef struct Choice {
    const Version *version;
    Fit fit;
    bool needs_code; /* before the jump */
    int rivals;      /* the number of versions */
} Choice;

/* The facts of a version, by slot. */
typedef struct Assumptions {
    Fact facts[SLOT_COUNT];
} Assumptions;

static Point *point_here(void)
{
    return &state.place.call->points[state.place.pc];
}

static Fact *assumed(Assumptions *assumptions, Slot slot)
{
    return &assumptions->facts[slot - FIRST_SLOT];
}

static void unpack(const Version *version, Assumptions *assumptions)
{
    memset(assumptions, 0, sizeof(Fact) * (size_t)(end_of_slots() - FIRST_SLOT));
    const Snapshot *snapshot = &version->snapshot;
    for (const SlotFact *each = snapshot->facts; each < snapshot->facts + snapshot->count; each++)
        *assumed(assumptions, each->slot) = (Fact){each->kind, each->detail};
}

static bool can_unbox(Fact known, Fact wanted)
{
    return (wanted.kind == FACT_RAW_LONG && fact_implies(known, PLAIN_FACT(FIXNUM))) ||
           (wanted.kind == FACT_RAW_DOUBLE && fact_implies(known, PLAIN_FACT(FLONUM)));
}

static Fit fit_of_fact(Fact known, Fact wanted)
{
    if (facts_equal(known, wanted))
        return FIT_EXACTLY;
    if (fact_implies(known, wanted) || can_unbox(known, wanted))
        return FIT_LOOSELY;
    return is_raw(known) && wanted.kind == FACT_UNKNOWN ? FIT_BY_BOXING : FIT_NONE;
}

static Choice consider(const Version *version)
{
    Assumptions assumptions;
    unpack(version, &assumptions);
    const Place *place = &version->snapshot.place;
    Choice choice = {
        .version = version,
        .fit = place->is_quiet && !state.place.is_quiet ? FIT_NONE : FIT_EXACTLY,
        .needs_code =
            state.place.written_records < place->written_records || !has_copies(&place->copies),
    };
    for (Slot slot = FIRST_SLOT; slot < end_of_slots() && choice.fit != FIT_NONE; slot++) {
        Fact known = fact_at(slot), wanted = *assumed(&assumptions, slot);
        Fit fit = fit_of_fact(known, wanted);
        choice.fit = fit < choice.fit ? fit : choice.fit;
        choice.needs_code |= is_raw(known) != is_raw(wanted);
    }
    return choice;
}

static Fit least_fit(int rivals)
{
    if (rivals < (point_here()->is_loop_head ? EXACT_VERSIONS_OF_LOOP : EXACT_VERSIONS))
        return FIT_EXACTLY;
    return rivals < UNBOXED_VERSIONS ? FIT_LOOSELY : FIT_BY_BOXING;
}

/* Its version is NULL if a new one is to be made. */
static Choice choose(void)
{
    Choice best = {0};
    int rivals = 0;
    for (const Version *each = point_here()->versions; each != NULL; each = each->older, rivals++) {
        Choice choice = consider(each);
        bool knows_more =
            best.version != NULL && each->snapshot.count > best.version->snapshot.count;
        if (choice.fit > best.fit || (choice.fit == best.fit && knows_more))
            best = choice;
    }
    best.rivals = rivals;
    if (best.fit < least_fit(rivals))
        best.version = NULL;
    return best;
}

/* The slots that it boxes go first, since they may have the xmm registers that others need. */
static void conform_to(Assumptions *assumptions)
{
    for (Slot slot = FIRST_SLOT; slot < end_of_slots(); slot++)
        if (!is_raw(*assumed(assumptions, slot)))
            box_slot(slot);
    for (Slot slot = FIRST_SLOT; slot < end_of_slots(); slot++) {
        if (can_unbox(fact_at(slot), *assumed(assumptions, slot)))
            unbox_slot(slot);
        refine(slot, *assumed(assumptions, slot));
    }
}

static Fact in_common(Fact known, Fact other)
{
    if (fact_implies(other, known) || can_unbox(other, known) || can_unbox(known, other))
        return known;
    Fact type = type_of_fact(known);
    return facts_equal(type, type_of_fact(other)) ? type : PLAIN_FACT(UNKNOWN);
}

static void keep_common_facts(int rivals)
{
    Assumptions common = {0}, other = {0};
    for (Slot slot = FIRST_SLOT; slot < end_of_slots(); slot++)
        *assumed(&common, slot) = rivals < MOST_VERSIONS ? fact_at(slot) : PLAIN_FACT(UNKNOWN);
    for (const Version *version = point_here()->versions; version != NULL;
         version = version->older) {
        unpack(version, &other);
        for (Slot slot = FIRST_SLOT; slot < end_of_slots(); slot++) {
            Fact *fact = assumed(&common, slot);
            /* Another version's lack of a fact is no reason to box. */
            if (!is_raw(*fact) || rivals >= UNBOXED_VERSIONS)
                *fact = in_common(*fact, *assumed(&other, slot));
        }
    }
    conform_to(&common);
    drop_all_copies();
    state.place.is_quiet &= point_here()->is_loop_head;
}

static void begin_version(int rivals)
{
    if (rivals >= OWN_VERSIONS)
        keep_common_facts(rivals);
    if (point_here()->is_loop_head) {
        emit_records();
        copy_live_slots();
    }
    state.place.is_top_record_set = false;
    Version *version = compilation_alloc(offsetof(Version, snapshot) + snapshot_size());
    forget_moves();
    snapshot_take(&version->snapshot);
    version->code = x86_here();
    version->older = point_here()->versions;
    point_here()->versions = version;
}

/* A version for each value of a counter would be of no use. */
static void forget_which_numbers(void)
{
    for (Slot slot = FIRST_SLOT; slot < end_of_slots(); slot++) {
        Fact fact = fact_at(slot);
        if (fact.kind == FACT_CONSTANT && fact.detail != NIL && !is_object(fact.detail) &&
            !is_boolean(fact.detail))
            set_slot(slot, type_of_fact(fact), fact.detail);
    }
}

/* Returns whether the instruction has versions, or is to have. */
static bool prepare_to_join(Arrival arrival)
{
    if (arrival == ARRIVAL_PAST)
        return false;
    forget_dead_slots();
    if (arrival == ARRIVAL_PLAIN && !point_here()->is_join && point_here()->versions == NULL)
        return false;
    forget_which_numbers();
    return true;
}

/* Only a turn that calls out can walk a seq, and so needs the stack wiped now and then
 * (vm/memory/clean_stack.h). */
static bool owes_turn(void)
{
    return point_here()->is_loop_head && !state.place.is_quiet;
}

Code version_ready_for(Arrival arrival)
{
    if (!prepare_to_join(arrival) || owes_turn())
        return NULL;
    Choice choice = choose();
    return choice.version != NULL && !choice.needs_code ? choice.version->code : NULL;
}

bool emit_jump_to_version(Arrival arrival)
{
    if (!prepare_to_join(arrival))
        return false;
    if (owes_turn()) {
        emit_count_of_turns();
        state.place.is_quiet = true;
    }
    Choice choice = choose();
    if (choice.version == NULL) {
        begin_version(choice.rivals);
        return false;
    }
    Assumptions assumptions;
    unpack(choice.version, &assumptions);
    conform_to(&assumptions);
    if (state.place.written_records < choice.version->snapshot.place.written_records)
        emit_records();
    arrange_copies(&choice.version->snapshot.place.copies);
    x86_jump(ALWAYS, choice.version->code);
    return true;
}
