/* The fast paths of arithmetic.
 *
 * Integers are first worked on as tagged fixnums, where n is 2n + 1. A place where that overflows
 * is compiled again for 64-bit words, whose results stay raw. */
#include "compiler/jit/guards.h"
#include "compiler/jit/slots.h"
#include "compiler/jit/translators.h"
#include "vm/numbers/number.h"

#define WORD_BITS 64

static bool is_fixnum_slot(Slot slot)
{
    return fact_implies(fact_at(slot), PLAIN_FACT(FIXNUM));
}

/* Whether the slot is a constant fixnum from `least` up that is small enough for an instruction. */
static bool is_small_constant(Slot slot, int64_t least)
{
    Fact fact = fact_at(slot);
    return fact.kind == FACT_CONSTANT && is_fixnum(fact.detail) &&
           fixnum_value(fact.detail) >= least && fits_32_bits((int64_t)fact.detail);
}

static bool wants_words(void)
{
    return state.place.attempt.approach == APPROACH_WORDS;
}

static void store_tagged(Slot result, Register from)
{
    store_value(result, from, PLAIN_FACT(FIXNUM), NONE);
}

static void store_raw_long(Slot result)
{
    store_value(result, RAX, PLAIN_FACT(RAW_LONG), NONE);
}

void store_word(Slot result)
{
    if (wants_words()) {
        store_raw_long(result);
        return;
    }
    x86_operate(ADD, RAX, in(RAX));
    widen_if(IF_OVERFLOW);
    x86_operate_constant(OR, in(RAX), 1);
    store_tagged(result, RAX);
}

static bool is_wide(Slot slot)
{
    Fact type = type_of_fact(fact_at(slot));
    return type.kind == FACT_RAW_LONG || type.kind == FACT_CLASS;
}

/* What comes of a number that needed all 64 bits is likely to need them too. */
static void store_word_from(Slot result, Slot left, Slot right)
{
    if (is_wide(left) || is_wide(right))
        store_raw_long(result);
    else
        store_word(result);
}

static bool is_shift(Opcode op)
{
    return op == OP_SHIFT_LEFT || op == OP_SHIFT_RIGHT || op == OP_SHIFT_UNSIGNED;
}

static Operation operation_for(Opcode op)
{
    static const Operation operations[OPCODE_COUNT] = {
        [OP_ADD] = ADD,      [OP_UNCHECKED_ADD] = ADD,
        [OP_SUBTRACT] = SUB, [OP_UNCHECKED_SUBTRACT] = SUB,
        [OP_BIT_AND] = AND,  [OP_BIT_OR] = OR,
        [OP_BIT_XOR] = XOR,
    };
    return operations[op];
}

/* Fixnums */

/* Leaves in RAX the tagged word on the left, with twice the right-hand number applied to it. */
static void operate_with_twice(Operation operation, Slot left, Slot right)
{
    if (fact_at(right).kind == FACT_CONSTANT) {
        load_value(RAX, left);
        x86_operate_constant(operation, in(RAX), fact_at(right).detail - 1);
        return;
    }
    x86_load_address(RCX, at(slot_in_register(right), -1));
    load_value(RAX, left);
    x86_operate(operation, RAX, in(RCX));
}

static void emit_fixnum_product(Slot left, Slot right)
{
    load_value(RAX, left);
    x86_operate_constant(SUB, in(RAX), 1);
    if (is_small_constant(right, INT32_MIN / 4)) {
        x86_multiply_constant(RAX, in(RAX), (int32_t)fixnum_value(fact_at(right).detail));
    } else {
        load_word(RCX, right);
        x86_multiply(RAX, in(RCX));
    }
    widen_if(IF_OVERFLOW);
    x86_operate_constant(OR, in(RAX), 1);
}

static void emit_on_fixnums(Opcode op, Slot result, Slot left, Slot right)
{
    if (op == OP_MULTIPLY || op == OP_UNCHECKED_MULTIPLY) {
        emit_fixnum_product(left, right);
    } else if (op == OP_BIT_AND) {
        load_value(RAX, left);
        load_value(RCX, right);
        x86_operate(AND, RAX, in(RCX));
    } else {
        operate_with_twice(operation_for(op), left, right);
        if (op != OP_BIT_OR && op != OP_BIT_XOR)
            widen_if(IF_OVERFLOW);
    }
    store_tagged(result, RAX);
}

/* Words */

static void emit_shift(Opcode op, Slot count)
{
    Shift shift = op == OP_SHIFT_LEFT ? SHL : op == OP_SHIFT_RIGHT ? SAR : SHR;
    if (is_small_constant(count, 0)) {
        x86_shift(shift, RAX, (int)(fixnum_value(fact_at(count).detail) % WORD_BITS));
    } else {
        load_word(RCX, count);
        x86_shift_by_cl(shift, RAX);
    }
}

static bool surely_gives_fixnum(Opcode op, Slot left, Slot right)
{
    Fact fact = fact_at(right);
    bool is_natural =
        fact.kind == FACT_CONSTANT && is_fixnum(fact.detail) && (int64_t)fact.detail > 0;
    if (op == OP_SHIFT_RIGHT && !is_wide(left))
        return true;
    if (op == OP_SHIFT_RIGHT || op == OP_SHIFT_UNSIGNED)
        return is_natural && fixnum_value(fact.detail) % WORD_BITS >= 2;
    return op == OP_BIT_AND && is_natural;
}

static void emit_on_words(Opcode op, Slot result, Slot left, Slot right)
{
    load_word(RAX, left);
    if (is_shift(op)) {
        emit_shift(op, right);
    } else {
        load_word(RCX, right);
        if (op == OP_MULTIPLY || op == OP_UNCHECKED_MULTIPLY)
            x86_multiply(RAX, in(RCX));
        else
            x86_operate(operation_for(op), RAX, in(RCX));
    }
    if (op == OP_ADD || op == OP_SUBTRACT || op == OP_MULTIPLY)
        give_up_if(IF_OVERFLOW);
    if (surely_gives_fixnum(op, left, right))
        store_fixnum(result, RAX);
    else
        store_word_from(result, left, right);
}

/* Division */

/* For a fixnum that is not negative, the tagged word over twice the divisor is the quotient. That
 * is found by multiplying with the reciprocal, scaled up by enough bits to be exact. */
static void emit_division_by_constant(Opcode op, Slot result, Slot left, uint64_t divisor)
{
    uint64_t twice = 2 * divisor;
    int bits = WORD_BITS - __builtin_clzll(twice - 1);
    load_value(RCX, left);
    x86_test(RCX, RCX);
    widen_if(IF_NEGATIVE);
    if ((divisor & (divisor - 1)) == 0) {
        if (op == OP_QUOT)
            x86_shift(SHR, RCX, bits - 1);
        x86_operate_constant(op == OP_QUOT ? OR : AND, in(RCX), op == OP_QUOT ? 1 : twice - 1);
        store_tagged(result, RCX);
        return;
    }
    x86_load_constant(RAX,
                      (uint64_t)(((unsigned __int128)1 << (WORD_BITS - 1 + bits)) / twice) + 1);
    x86_unary(MUL, in(RCX));
    x86_shift(SHR, RDX, bits - 1);
    if (op == OP_QUOT) {
        store_fixnum(result, RDX);
        return;
    }
    x86_load_constant(RAX, twice);
    x86_multiply(RDX, in(RAX));
    x86_operate(SUB, RCX, in(RDX));
    store_tagged(result, RCX);
}

/* Divisors that are not positive are left to the general case. */
static void emit_division(Opcode op, Slot result, Slot left, Slot right)
{
    Fact divisor = fact_at(right);
    if (!wants_words() && is_fixnum_slot(left) && divisor.kind == FACT_CONSTANT &&
        is_fixnum(divisor.detail) && fixnum_value(divisor.detail) > 0) {
        emit_division_by_constant(op, result, left, (uint64_t)fixnum_value(divisor.detail));
        return;
    }
    load_word(RCX, right);
    x86_test(RCX, RCX);
    give_up_if(IF_NOT_GREATER);
    load_word(RAX, left);
    x86_extend_sign();
    x86_unary(IDIV, in(RCX));
    if (op == OP_MOD) {
        x86_load_address(RAX, at_index(RDX, RCX, 1, 0));
        x86_test(RDX, RDX);
        x86_load_if(IF_NOT_NEGATIVE, RAX, in(RDX));
    } else if (op == OP_REM) {
        x86_load(RAX, in(RDX));
    }
    if (is_wide(op == OP_QUOT ? left : right))
        store_raw_long(result);
    else
        store_fixnum(result, RAX);
}

/* Doubles */

static bool emit_on_doubles(Opcode op, Slot result, Slot left, Slot right)
{
    static const DoubleOperation operations[OPCODE_COUNT] = {
        [OP_ADD] = ADDSD,      [OP_UNCHECKED_ADD] = ADDSD,
        [OP_SUBTRACT] = SUBSD, [OP_UNCHECKED_SUBTRACT] = SUBSD,
        [OP_MULTIPLY] = MULSD, [OP_UNCHECKED_MULTIPLY] = MULSD,
        [OP_DIVIDE] = DIVSD,   [OP_DIVIDE_PRIMITIVE] = DIVSD,
    };
    if (operations[op] == 0)
        return false;
    Xmm operand = load_double(XMM1, right);
    if (op == OP_DIVIDE) {
        /* Only the two zeros have no bit set but the sign. */
        x86_double_to_bits(RAX, operand);
        x86_operate(ADD, RAX, in(RAX));
        give_up_if(IF_ZERO);
    }
    x86_double_move(XMM0, load_double(XMM0, left));
    x86_double_operate(operations[op], XMM0, operand);
    store_double(result, XMM0);
    return true;
}

typedef enum Domain { DOMAIN_OTHER, DOMAIN_INTEGERS, DOMAIN_DOUBLES } Domain;

/* Both types are looked at before either is guarded, since looking may end the block. */
static Domain learn_domain(Slot left, Slot right)
{
    Fact b = expected_type(right), a = learn_type(left);
    ensure(right, b);
    if (is_integer_type(a) && is_integer_type(b))
        return DOMAIN_INTEGERS;
    bool are_numbers =
        (is_integer_type(a) || is_double_type(a)) && (is_integer_type(b) || is_double_type(b));
    return are_numbers ? DOMAIN_DOUBLES : DOMAIN_OTHER;
}

bool emit_operation(Opcode op, Slot result, Slot left, Slot right)
{
    Domain domain = learn_domain(left, right);
    if (domain == DOMAIN_DOUBLES)
        return emit_on_doubles(op, result, left, right);
    if (domain == DOMAIN_OTHER || op == OP_DIVIDE || op == OP_DIVIDE_PRIMITIVE)
        return false;
    if (op == OP_QUOT || op == OP_REM || op == OP_MOD)
        emit_division(op, result, left, right);
    else if (!wants_words() && is_fixnum_slot(left) && is_fixnum_slot(right) && !is_shift(op))
        emit_on_fixnums(op, result, left, right);
    else
        emit_on_words(op, result, left, right);
    return true;
}

bool translate_arithmetic(const Instruction *pc)
{
    static const Opcode with_registers[OPCODE_COUNT] = {
        [OP_ADD_CONST] = OP_ADD,           [OP_SUBTRACT_CONST] = OP_SUBTRACT,
        [OP_MULTIPLY_CONST] = OP_MULTIPLY, [OP_QUOT_CONST] = OP_QUOT,
        [OP_REM_CONST] = OP_REM,           [OP_MOD_CONST] = OP_MOD,
    };
    bool has_constant = opcode_table[pc->op].x == OPERAND_VALUE;
    Opcode op = has_constant ? with_registers[pc->op] : pc->op;
    if (op == OP_MOD && !ensure_no_builtin_redefined())
        return false;
    Slot right = has_constant ? constant_slot(pc->x.value) : slot_of(pc->c);
    return emit_operation(op, slot_of(pc->a), slot_of(pc->b), right);
}

/* Comparisons */

/* Only "above" and "not below" are false of a NaN, so the others are turned round. */
static Verdict compare_doubles(Condition condition, Slot left, Slot right)
{
    Xmm a = load_double(XMM0, left), b = load_double(XMM1, right);
    bool is_turned = condition == IF_LESS || condition == IF_NOT_GREATER;
    x86_double_compare(is_turned ? b : a, is_turned ? a : b);
    if (condition != IF_EQUAL)
        return condition == IF_LESS || condition == IF_GREATER ? IF_ABOVE : IF_NOT_BELOW;
    give_up_if(IF_UNORDERED);
    return IF_EQUAL;
}

Verdict compare_numbers(Condition condition, Slot left, Slot right)
{
    Domain domain = learn_domain(left, right);
    if (domain != DOMAIN_INTEGERS)
        return domain == DOMAIN_DOUBLES ? compare_doubles(condition, left, right) : NO_VERDICT;
    if (fact_at(left).kind == FACT_FIXNUM && is_fixnum_slot(right)) {
        if (fact_at(right).kind == FACT_CONSTANT)
            x86_operate_constant(CMP, slot_operand(left), fact_at(right).detail);
        else
            x86_operate(CMP, slot_in_register(left), slot_operand(right));
    } else {
        load_word(RAX, left);
        load_word(RCX, right);
        x86_operate(CMP, RAX, in(RCX));
    }
    return (Verdict)condition;
}

/* Casts */

/* A double that is out of range, or NaN, converts to the one word for which subtracting 1
 * overflows.
 */
bool load_cast_word(Slot number, Width width)
{
    Fact type = learn_type(number);
    if (is_double_type(type) && width == BITS_64) {
        x86_double_to_integer(RAX, load_double(XMM0, number));
        x86_operate_constant(CMP, in(RAX), 1);
        give_up_if(IF_OVERFLOW);
        return true;
    }
    if (is_double_type(type) && width == BITS_32) {
        /* Near the limits the fraction matters, so only the middle half of the range is done here.
         */
        x86_double_to_integer(RAX, load_double(XMM0, number));
        x86_load_address(RCX, at(RAX, INT32_MAX / 2));
        x86_operate_constant(CMP, in(RCX), INT32_MAX);
        give_up_if(IF_NOT_BELOW);
        return true;
    }
    if (!is_integer_type(type) && !facts_equal(type, FACT(IMMEDIATE, IMMEDIATE_CHAR)))
        return false;
    load_word(RAX, number);
    if (width != BITS_64 && (type.kind != FACT_IMMEDIATE || width != BITS_32)) {
        x86_load_signed(RCX, in(RAX), width);
        x86_operate(CMP, RAX, in(RCX));
        give_up_if(IF_NOT_EQUAL);
    }
    return true;
}

bool emit_to_long(Slot result, Slot number)
{
    Fact type = learn_type(number);
    if (is_integer_type(type) && type.kind != FACT_IMMEDIATE) {
        copy_slot(result, number);
        return true;
    }
    if (!load_cast_word(number, BITS_64))
        return false;
    store_word(result);
    return true;
}

bool emit_to_double(Slot result, Slot number)
{
    Fact type = learn_type(number);
    if (!is_double_type(type) && !is_integer_type(type))
        return false;
    store_double(result, load_double(XMM0, number));
    return true;
}

bool translate_cast(const Instruction *pc)
{
    Slot result = slot_of(pc->a), number = slot_of(pc->b);
    if (pc->op != OP_TO_INT)
        return pc->op == OP_TO_LONG ? emit_to_long(result, number) : emit_to_double(result, number);
    if (!load_cast_word(number, BITS_32))
        return false;
    store_fixnum(result, RAX);
    return true;
}
