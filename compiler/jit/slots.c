/* Moving values between slots and machine registers, boxing and unboxing them on the way. */
#include "compiler/jit/slots.h"

#include <assert.h>

#include "compiler/jit/guards.h"
#include "compiler/jit/routines.h"
#include "vm/numbers/number.h"

#define FLONUM_ROTATION 4
#define FLONUM_TAG 2
#define PAYLOAD_OFFSET 4

Slot constant_slot(Value v)
{
    set_slot(CONSTANT_SLOT, FACT(CONSTANT, v), v);
    return CONSTANT_SLOT;
}

bool is_integer_type(Fact type)
{
    if (type.kind == FACT_IMMEDIATE)
        return type.detail == IMMEDIATE_INTEGER || type.detail == IMMEDIATE_SHORT ||
               type.detail == IMMEDIATE_BYTE;
    return type.kind == FACT_FIXNUM || type.kind == FACT_RAW_LONG || is_of_class(type, CLS(Long));
}

bool is_double_type(Fact type)
{
    return type.kind == FACT_FLONUM || type.kind == FACT_RAW_DOUBLE ||
           is_of_class(type, CLS(Double));
}

static void load_boxed_long(Register to, Slot slot)
{
    x86_load(R10, slot_operand(slot));
    x86_load_address(to, at_index(R10, R10, 1, 1));
    x86_load(R11, in(R10));
    x86_operate(ADD, R11, in(R11));
    Jump fits = x86_jump(IF_NO_OVERFLOW, NULL);
    x86_call(routines.box_long);
    x86_load(to, in(R10));
    x86_land(fits);
}

static void load_boxed_double(Register to, Slot slot)
{
    x86_double_to_bits(to, xmm_of(slot));
    x86_operate_constant(ADD, in(to), FLONUM_BIAS);
    x86_shift(ROL, to, FLONUM_ROTATION);
    x86_load_address(R11, at(to, -FLONUM_TAG));
    x86_test_bits(in(R11), NUMBER_TAG_MASK);
    Jump fits = x86_jump(IF_ZERO, NULL);
    x86_double_to_bits(R10, xmm_of(slot));
    x86_call(routines.box_double);
    x86_load(to, in(R10));
    x86_land(fits);
}

void load_value(Register to, Slot slot)
{
    Fact fact = fact_at(slot);
    if (fact.kind == FACT_CONSTANT)
        x86_load_constant(to, fact.detail);
    else if (fact.kind == FACT_RAW_LONG)
        load_boxed_long(to, slot);
    else if (fact.kind == FACT_RAW_DOUBLE)
        load_boxed_double(to, slot);
    else
        x86_load(to, slot_operand(slot));
}

void copy_value_to(Operand to, Slot slot)
{
    if (fact_at(slot).kind == FACT_CONSTANT) {
        x86_store_constant(to, fact_at(slot).detail);
    } else {
        load_value(RCX, slot);
        x86_store(to, RCX);
    }
}

static int64_t word_of_constant(Value v)
{
    return is_long(v) ? long_value(v) : immediate_payload(v);
}

void load_word(Register to, Slot slot)
{
    Fact fact = fact_at(slot);
    if (fact.kind == FACT_CONSTANT) {
        x86_load_constant(to, (uint64_t)word_of_constant(fact.detail));
        return;
    }
    x86_load(to, slot_operand(slot));
    if (fact.kind == FACT_FIXNUM)
        x86_shift(SAR, to, 1);
    else if (fact.kind == FACT_IMMEDIATE)
        x86_shift(SAR, to, 8 * PAYLOAD_OFFSET);
    else if (fact.kind == FACT_CLASS)
        x86_load(to, FIELD(to, BoxedLong, value));
    else
        assert(fact.kind == FACT_RAW_LONG);
}

static uint64_t bits_of_constant(Value v)
{
    double d = is_flonum(v)                ? flonum_value(v)
               : has_class(v, CLS(Double)) ? AS(BoxedDouble, v)->value
                                           : (double)word_of_constant(v);
    uint64_t bits;
    memcpy(&bits, &d, sizeof bits);
    return bits;
}

Xmm load_double(Xmm scratch, Slot slot)
{
    Fact fact = fact_at(slot);
    if (fact.kind == FACT_RAW_DOUBLE)
        return xmm_of(slot);
    if (fact.kind == FACT_CONSTANT) {
        x86_load_constant(R10, bits_of_constant(fact.detail));
        x86_double_from_bits(scratch, R10);
    } else if (fact.kind == FACT_FLONUM) {
        x86_load(R10, slot_operand(slot));
        x86_shift(ROR, R10, FLONUM_ROTATION);
        x86_operate_constant(SUB, in(R10), FLONUM_BIAS);
        x86_double_from_bits(scratch, R10);
    } else if (is_of_class(fact, CLS(Double))) {
        x86_load(R10, slot_operand(slot));
        x86_double_load(scratch, FIELD(R10, BoxedDouble, value));
    } else {
        load_word(R10, slot);
        x86_double_from_integer(scratch, R10);
    }
    return scratch;
}

void store_value(Slot slot, Register from, Fact fact, Value sample)
{
    x86_store(slot_memory(slot), from);
    set_slot(slot, fact, sample);
    if (fact.kind != FACT_CONSTANT)
        make_copy(slot, from);
}

void store_constant(Slot slot, Value v)
{
    x86_store_constant(slot_memory(slot), v);
    set_slot(slot, FACT(CONSTANT, v), v);
}

void store_fixnum(Slot slot, Register word)
{
    x86_load_address(word, at_index(word, word, 1, 1));
    store_value(slot, word, PLAIN_FACT(FIXNUM), NONE);
}

void store_immediate(Slot slot, Register payload, ImmediateKind kind)
{
    x86_shift(SHL, payload, 8 * PAYLOAD_OFFSET);
    x86_operate_constant(OR, in(payload), kind);
    store_value(slot, payload, FACT(IMMEDIATE, kind), NONE);
}

void store_boolean(Slot slot, Condition condition)
{
    x86_set_if(condition, RAX);
    store_immediate(slot, RAX, IMMEDIATE_BOOLEAN);
}

/* The double comes out of an xmm register that another slot has, if need be. */
void store_double(Slot slot, Xmm from)
{
    for (Slot other = FIRST_SLOT; other < end_of_slots(); other++)
        if (other != slot && xmm_of(other) == xmm_of(slot) &&
            fact_at(other).kind == FACT_RAW_DOUBLE)
            box_slot(other);
    x86_double_move(xmm_of(slot), from);
    set_slot(slot, PLAIN_FACT(RAW_DOUBLE), NONE);
}

void copy_slot(Slot to, Slot from)
{
    Fact fact = fact_at(from);
    if (to == from)
        return;
    if (fact.kind == FACT_RAW_DOUBLE) {
        store_double(to, xmm_of(from));
    } else if (fact.kind == FACT_CONSTANT) {
        store_constant(to, fact.detail);
    } else {
        store_value(to, slot_in_register(from), fact, sample_at(from));
        *move_into(to) = (Move){!is_raw(fact), to, from};
    }
}

void box_slot(Slot slot)
{
    if (!is_raw(fact_at(slot)))
        return;
    load_value(RAX, slot);
    store_value(slot, RAX, PLAIN_FACT(UNKNOWN), NONE);
    guards_start_afresh();
}

void unbox_slot(Slot slot)
{
    if (fact_implies(fact_at(slot), PLAIN_FACT(FLONUM))) {
        store_double(slot, load_double(XMM0, slot));
    } else {
        load_word(RAX, slot);
        store_value(slot, RAX, PLAIN_FACT(RAW_LONG), NONE);
    }
    guards_start_afresh();
}
