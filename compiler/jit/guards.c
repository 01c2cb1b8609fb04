/* Emitting guards. */
#include "compiler/jit/guards.h"

#include <assert.h>

#include "compiler/jit/blocks.h"
#include "compiler/jit/exits.h"
#include "compiler/jit/slots.h"

/* An instruction that has been compiled this many times in a row gets its general case. */
#define MOST_ATTEMPTS 6

typedef enum Way { WAY_RETRY, WAY_WIDEN, WAY_GIVE_UP, WAY_VAR, WAY_DEFINITION, WAY_COUNT } Way;

static Exit *shared_exits[WAY_COUNT];

void guards_start_afresh(void)
{
    memset(shared_exits, 0, sizeof shared_exits);
}

static Place place_after(Way way)
{
    Place place = state.place;
    Attempt *attempt = &place.attempt;
    attempt->count++;
    attempt->has_waited = false;
    attempt->is_var_unsteady |= way == WAY_VAR;
    if (way == WAY_GIVE_UP || attempt->count >= MOST_ATTEMPTS ||
        (way == WAY_WIDEN && attempt->approach != APPROACH_USUAL))
        attempt->approach = APPROACH_GENERAL;
    else if (way == WAY_WIDEN)
        attempt->approach = APPROACH_WORDS;
    return place;
}

static void leave_if(Condition condition, Way way)
{
    if (shared_exits[way] != NULL && exit_jump(shared_exits[way], condition))
        return;
    shared_exits[way] = exit_new(way >= WAY_VAR ? EXIT_OUTDATED : EXIT_RETRY, place_after(way));
    exit_jump(shared_exits[way], condition);
}

void retry_if(Condition condition)
{
    leave_if(condition, WAY_RETRY);
}

void widen_if(Condition condition)
{
    leave_if(condition, WAY_WIDEN);
}

void give_up_if(Condition condition)
{
    leave_if(condition, WAY_GIVE_UP);
}

void outdated_if(Condition condition, bool is_var)
{
    leave_if(condition, is_var ? WAY_VAR : WAY_DEFINITION);
}

Value peek(Slot slot)
{
    assert(!is_raw(fact_at(slot)));
    if (sample_at(slot) != NONE)
        return sample_at(slot);
    emit_exit(EXIT_RETRY, ALWAYS, state.place);
    end_block();
}

Fact expected_type(Slot slot)
{
    Fact fact = fact_at(slot);
    return fact.kind != FACT_UNKNOWN ? type_of_fact(fact) : type_of_value(peek(slot));
}

static void test_class(Slot slot, Register word, const Class *cls)
{
    if (fact_implies(fact_at(slot), FACT(CLASS, cls)))
        return;
    x86_test_bits(in(word), TAG_MASK);
    retry_if(IF_NOT_ZERO);
    x86_test(word, word);
    retry_if(IF_ZERO);
    x86_operate_constant(CMP, FIELD(word, Object, cls), (Value)cls);
    retry_if(IF_NOT_EQUAL);
}

static void emit_test(Slot slot, Fact fact)
{
    Register word = slot_in_register(slot);
    switch (fact.kind) {
    case FACT_FIXNUM:
        x86_test_bits(in(word), fixnum(0));
        retry_if(IF_ZERO);
        return;
    case FACT_CLASS:
        test_class(slot, word, AS(Class, fact.detail));
        return;
    case FACT_FLONUM:
        x86_load_address(RAX, at(word, -(ptrdiff_t)(flonum_encode(0) & NUMBER_TAG_MASK)));
        x86_test_bits(in(RAX), NUMBER_TAG_MASK);
        break;
    case FACT_IMMEDIATE:
        x86_operate_narrow(CMP, in(word), (int32_t)fact.detail, BITS_8);
        break;
    case FACT_FUNCTION:
        test_class(slot, word, CLS(Closure));
        x86_operate_constant(CMP, FIELD(word, Closure, function), fact.detail);
        break;
    default:
        assert(fact.kind == FACT_CONSTANT);
        x86_operate_constant(CMP, in(word), fact.detail);
    }
    retry_if(IF_NOT_EQUAL);
}

void ensure(Slot slot, Fact fact)
{
    if (fact_implies(fact_at(slot), fact))
        return;
    if (fact.kind != FACT_IMMEDIATE)
        compilation_keep(fact.detail);
    emit_test(slot, fact);
    refine(slot, fact);
    const Move *move = move_into(slot);
    if (move->holds && move->to == slot && !fact_implies(fact_at(move->from), fact))
        refine(move->from, fact);
}

Fact learn_type(Slot slot)
{
    Fact type = expected_type(slot);
    ensure(slot, type);
    return type;
}

void wait_a_turn(void)
{
    Place place = state.place;
    if (place.attempt.has_waited)
        return;
    place.attempt.has_waited = true;
    emit_exit(EXIT_WAIT, ALWAYS, place);
    end_block();
}
