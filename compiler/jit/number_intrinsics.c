/* The intrinsics of arithmetic and casts. */
#include "compiler/jit/guards.h"
#include "compiler/jit/intrinsics.h"
#include "compiler/jit/slots.h"

#define MATH "java.lang.Math"

static bool operation(const Use *use)
{
    return emit_operation((Opcode)use->detail, use->result, use->x, use->y);
}

static bool operation_with_one(const Use *use)
{
    return emit_operation((Opcode)use->detail, use->result, use->x, constant_slot(fixnum(1)));
}

static bool negation(const Use *use)
{
    return emit_operation(OP_MULTIPLY, use->result, use->x, constant_slot(fixnum(-1)));
}

static bool complement_of_bits(const Use *use)
{
    return emit_operation(OP_BIT_XOR, use->result, use->x, constant_slot(fixnum(-1)));
}

static bool comparison(const Use *use)
{
    Slot right = use->argc == 2 ? use->y : constant_slot(fixnum(0));
    return store_verdict(use->result, compare_numbers((Condition)use->detail, use->x, right));
}

static bool parity(const Use *use)
{
    if (!is_integer_type(learn_type(use->x)))
        return false;
    load_word(RAX, use->x);
    x86_test_bits(in(RAX), 1);
    return store_verdict(use->result, use->detail);
}

/* The row's condition is the one under which the second number wins. Doubles that are equal or
 * unordered have finer rules. */
static bool extreme(const Use *use)
{
    Fact b = expected_type(use->y), a = learn_type(use->x);
    ensure(use->y, b);
    if (a.kind == FACT_FIXNUM && b.kind == FACT_FIXNUM) {
        load_value(RAX, use->x);
        load_value(RCX, use->y);
        x86_operate(CMP, RAX, in(RCX));
        x86_load_if((Condition)use->detail, RAX, in(RCX));
        store_value(use->result, RAX, a, NONE);
        return true;
    }
    if (!is_double_type(a) || !is_double_type(b))
        return false;
    Xmm second = load_double(XMM1, use->y);
    x86_double_move(XMM0, load_double(XMM0, use->x));
    x86_double_compare(XMM0, second);
    give_up_if(IF_EQUAL);
    x86_double_operate(use->detail == IF_LESS ? MAXSD : MINSD, XMM0, second);
    store_double(use->result, XMM0);
    return true;
}

static bool absolute_value(const Use *use)
{
    Fact type = learn_type(use->x);
    if (is_double_type(type)) {
        x86_double_to_bits(RAX, load_double(XMM0, use->x));
        x86_shift(SHL, RAX, 1);
        x86_shift(SHR, RAX, 1);
        x86_double_from_bits(XMM0, RAX);
        store_double(use->result, XMM0);
        return true;
    }
    if (type.kind != FACT_FIXNUM)
        return false;
    load_word(RCX, use->x);
    x86_load(RAX, in(RCX));
    x86_unary(NEG, in(RAX));
    x86_load_if(IF_NEGATIVE, RAX, in(RCX));
    store_word(use->result);
    return true;
}

static bool square_root(const Use *use)
{
    Fact type = learn_type(use->x);
    if (!is_double_type(type) && !is_integer_type(type))
        return false;
    x86_double_move(XMM0, load_double(XMM0, use->x));
    x86_double_operate(SQRTSD, XMM0, XMM0);
    store_double(use->result, XMM0);
    return true;
}

static bool to_long(const Use *use)
{
    return emit_to_long(use->result, use->x);
}

static bool to_double(const Use *use)
{
    return emit_to_double(use->result, use->x);
}

static Width width_of(ImmediateKind kind)
{
    return kind == IMMEDIATE_INTEGER ? BITS_32 : kind == IMMEDIATE_BYTE ? BITS_8 : BITS_16;
}

static bool checked_cast(const Use *use)
{
    if (!load_cast_word(use->x, width_of((ImmediateKind)use->detail)))
        return false;
    if (use->detail == IMMEDIATE_CHAR) {
        x86_test(RAX, RAX);
        give_up_if(IF_NEGATIVE);
    }
    store_immediate(use->result, RAX, (ImmediateKind)use->detail);
    return true;
}

static bool unchecked_cast(const Use *use)
{
    Fact type = learn_type(use->x);
    bool takes_chars = use->detail == IMMEDIATE_INTEGER || use->detail == IMMEDIATE_CHAR;
    if (!is_integer_type(type) &&
        !(takes_chars && facts_equal(type, FACT(IMMEDIATE, IMMEDIATE_CHAR))))
        return false;
    load_word(RAX, use->x);
    if (use->detail == IMMEDIATE_CHAR)
        x86_load_unsigned(RAX, in(RAX), BITS_16);
    else
        x86_load_signed(RAX, in(RAX), width_of((ImmediateKind)use->detail));
    store_immediate(use->result, RAX, (ImmediateKind)use->detail);
    return true;
}

/* A second operand that is implied is 1. */
static bool int_operation(const Use *use)
{
    Slot right = use->argc == 2 ? use->y : constant_slot(fixnum(1));
    if (!is_integer_type(expected_type(right)) || !is_integer_type(expected_type(use->x)))
        return false;
    load_cast_word(right, BITS_32);
    x86_load(RDX, in(RAX));
    load_cast_word(use->x, BITS_32);
    if (use->detail == OP_MULTIPLY)
        x86_multiply(RAX, in(RDX));
    else
        x86_operate(use->detail == OP_ADD ? ADD : SUB, RAX, in(RDX));
    store_immediate(use->result, RAX, IMMEDIATE_INTEGER);
    return true;
}

const Intrinsic number_intrinsics[] = {
    {CORE, "+", 2, 2, operation, OP_ADD},
    {CORE, "-", 2, 2, operation, OP_SUBTRACT},
    {CORE, "*", 2, 2, operation, OP_MULTIPLY},
    {CORE, "/", 2, 2, operation, OP_DIVIDE},
    {CORE, "quot", 2, 2, operation, OP_QUOT},
    {CORE, "rem", 2, 2, operation, OP_REM},
    {CORE, "mod", 2, 2, operation, OP_MOD},
    {CORE, "bit-and", 2, 2, operation, OP_BIT_AND},
    {CORE, "bit-or", 2, 2, operation, OP_BIT_OR},
    {CORE, "bit-xor", 2, 2, operation, OP_BIT_XOR},
    {CORE, "inc", 1, 1, operation_with_one, OP_ADD},
    {CORE, "dec", 1, 1, operation_with_one, OP_SUBTRACT},
    {CORE, "-", 1, 1, negation, 0},
    {CORE, "bit-not", 1, 1, complement_of_bits, 0},
    {CORE, "<", 2, 2, comparison, IF_LESS},
    {CORE, "<=", 2, 2, comparison, IF_NOT_GREATER},
    {CORE, ">", 2, 2, comparison, IF_GREATER},
    {CORE, ">=", 2, 2, comparison, IF_NOT_LESS},
    {CORE, "==", 2, 2, comparison, IF_EQUAL},
    {CORE, "zero?", 1, 1, comparison, IF_EQUAL},
    {CORE, "pos?", 1, 1, comparison, IF_GREATER},
    {CORE, "neg?", 1, 1, comparison, IF_LESS},
    {CORE, "even?", 1, 1, parity, IF_ZERO},
    {CORE, "odd?", 1, 1, parity, IF_NOT_ZERO},
    {CORE, "max", 2, 2, extreme, IF_LESS},
    {CORE, "min", 2, 2, extreme, IF_GREATER},
    {CORE, "abs", 1, 1, absolute_value, 0},
    {MATH, "max", 2, 2, extreme, IF_LESS},
    {MATH, "min", 2, 2, extreme, IF_GREATER},
    {MATH, "abs", 1, 1, absolute_value, 0},
    {MATH, "sqrt", 1, 1, square_root, 0},
    {"clojure.math", "sqrt", 1, 1, square_root, 0},
    {CORE, "long", 1, 1, to_long, 0},
    {CORE, "double", 1, 1, to_double, 0},
    {CORE, "int", 1, 1, checked_cast, IMMEDIATE_INTEGER},
    {CORE, "short", 1, 1, checked_cast, IMMEDIATE_SHORT},
    {CORE, "byte", 1, 1, checked_cast, IMMEDIATE_BYTE},
    {CORE, "char", 1, 1, checked_cast, IMMEDIATE_CHAR},
    {CORE, "unchecked-add-int", 2, 2, int_operation, OP_ADD},
    {CORE, "unchecked-subtract-int", 2, 2, int_operation, OP_SUBTRACT},
    {CORE, "unchecked-multiply-int", 2, 2, int_operation, OP_MULTIPLY},
    {CORE, "unchecked-inc-int", 1, 1, int_operation, OP_ADD},
    {CORE, "unchecked-dec-int", 1, 1, int_operation, OP_SUBTRACT},
    {CORE, "unchecked-int", 1, 1, unchecked_cast, IMMEDIATE_INTEGER},
    {CORE, "unchecked-short", 1, 1, unchecked_cast, IMMEDIATE_SHORT},
    {CORE, "unchecked-byte", 1, 1, unchecked_cast, IMMEDIATE_BYTE},
    {CORE, "unchecked-char", 1, 1, unchecked_cast, IMMEDIATE_CHAR},
    {0},
};
