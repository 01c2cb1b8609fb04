/* Encoding x86-64 instructions. The names of the opcodes follow Intel's manual. */
#include "compiler/jit/x86_64.h"

#include <assert.h>

#define LONGEST_INSTRUCTION 15
#define JUMP_BYTES 5
#define DISTANCE_BYTES 4
#define FETCH_BYTES 16

/* Those above 0xff begin with the escape byte. Where there is a form for bytes, it is one less. */
typedef enum MachineOpcode {
    OPERATE_R_RM = 0x03, /* plus eight times the Operation */
    PUSH_R = 0x50,
    POP_R = 0x58,
    MOVSXD = 0x63,
    IMUL_IMM32 = 0x69,
    OPERATE_RM_IMM32 = 0x81,
    OPERATE_RM_IMM8 = 0x83,
    OPERATE_BYTE_IMM8 = 0x80,
    TEST_RM_R = 0x85,
    MOV_RM_R = 0x89,
    MOV_R_RM = 0x8b,
    LEA = 0x8d,
    NOP = 0x90,
    CQO = 0x99,
    TEST_EAX_IMM32 = 0xa9,
    STOS = 0xab,
    MOV_R_IMM = 0xb8,
    SHIFT_IMM8 = 0xc1,
    RET = 0xc3,
    MOV_RM_IMM32 = 0xc7,
    INT3 = 0xcc,
    SHIFT_CL = 0xd3,
    CALL_REL32 = 0xe8,
    JMP_REL32 = 0xe9,
    UNARY_RM = 0xf7,
    INDIRECT_RM = 0xff,
    UD2 = 0x0f0b,
    MOVSD_LOAD = 0x0f10,
    MOVSD_STORE = 0x0f11,
    MOVAPS = 0x0f28,
    CVTSI2SD = 0x0f2a,
    CVTTSD2SI = 0x0f2c,
    UCOMISD = 0x0f2e,
    CMOVCC = 0x0f40,
    XORPS = 0x0f57,
    MOVQ_TO_XMM = 0x0f6e,
    MOVQ_FROM_XMM = 0x0f7e,
    JCC_REL32 = 0x0f80,
    SETCC = 0x0f90,
    IMUL_R_RM = 0x0faf,
    MOVZX_BYTE = 0x0fb6,
    MOVZX_WORD = 0x0fb7,
    MOVSX_BYTE = 0x0fbe,
    MOVSX_WORD = 0x0fbf,
    ESCAPED = 0x0f00,
} MachineOpcode;

/* What the register field holds in instructions that have no register there. */
enum { FIELD_TEST = 0, FIELD_CALL = 2, FIELD_JUMP = 4 };
enum {
    NO_PREFIX = 0,
    PREFIX_OPERAND_SIZE = 0x66,
    PREFIX_SCALAR_DOUBLE = 0xf2,
    PREFIX_REPEAT = 0xf3
};
enum { REX = 0x40, REX_WIDE = 8, REX_REGISTER = 4, REX_INDEX = 2, REX_BASE = 1 };
enum { MODE_NO_OFFSET = 0x00, MODE_OFFSET_8 = 0x40, MODE_OFFSET_32 = 0x80, MODE_REGISTER = 0xc0 };
/* In the place of a base, an index and a base again, these register numbers mean something else. */
enum { HAS_INDEX_BYTE = RSP, NO_INDEX = RSP, NO_BASE = RBP };

Output *x86_output;

static void put(uint64_t bits, int bytes)
{
    uint8_t *to = code_writable(x86_output->next);
    for (int i = 0; i < bytes; i++)
        to[i] = (uint8_t)(bits >> 8 * i);
    x86_output->next += bytes;
}

static void put_opcode(unsigned opcode)
{
    if (opcode >= ESCAPED)
        put(ESCAPED >> 8, 1);
    put(opcode, 1);
}

static int32_t distance(Code from, const void *to)
{
    return (int32_t)((uintptr_t)to - (uintptr_t)from);
}

static void put_distance(const void *target)
{
    put((uint32_t)distance(x86_output->next + DISTANCE_BYTES, target), DISTANCE_BYTES);
}

/* There is always room left for the jump that leads on to more. */
Code x86_here(void)
{
    Output *output = x86_output;
    if (likely(output->end - output->next >= LONGEST_INSTRUCTION + JUMP_BYTES))
        return output->next;
    Code left_off = output->next, left_end = output->end;
    output->extend(output);
    Code goes_on = output->next;
    if (left_off != NULL && goes_on != left_off) {
        output->next = left_off;
        put_opcode(JMP_REL32);
        put_distance(goes_on);
        while (output->next < left_end)
            put_opcode(INT3);
        output->next = goes_on;
    }
    return goes_on;
}

static bool fits_8_bits(int64_t n)
{
    return n == (int8_t)n;
}

static unsigned low_bits(unsigned r)
{
    return r & 7;
}

static bool is_extended(unsigned r)
{
    return r >= R8 && r <= R15;
}

static void put_memory_operand(unsigned field, Operand operand)
{
    bool has_base = operand.base != NO_MACHINE_REGISTER;
    bool has_index = operand.index != NO_MACHINE_REGISTER;
    unsigned base = has_base ? low_bits(operand.base) : NO_BASE;
    unsigned mode = !has_base || (operand.offset == 0 && base != NO_BASE) ? MODE_NO_OFFSET
                    : fits_8_bits(operand.offset)                         ? MODE_OFFSET_8
                                                                          : MODE_OFFSET_32;
    if (has_index || !has_base || base == HAS_INDEX_BYTE) {
        unsigned index = has_index ? low_bits(operand.index) : NO_INDEX;
        put(mode | field << 3 | HAS_INDEX_BYTE, 1);
        put((unsigned)__builtin_ctz((unsigned)operand.scale) << 6 | index << 3 | base, 1);
    } else {
        put(mode | field << 3 | base, 1);
    }
    if (mode != MODE_NO_OFFSET || !has_base)
        put((uint32_t)operand.offset, mode == MODE_OFFSET_8 ? 1 : 4);
}

/* An instruction with a register or a number in `field`, and one more operand. */
static void encode(unsigned prefix, Width width, unsigned opcode, unsigned field, Operand operand)
{
    x86_here();
    if (prefix != NO_PREFIX || width == BITS_16)
        put(width == BITS_16 ? PREFIX_OPERAND_SIZE : prefix, 1);
    unsigned rex = (width == BITS_64 ? REX_WIDE : 0) | (is_extended(field) ? REX_REGISTER : 0) |
                   (is_extended(operand.index) ? REX_INDEX : 0) |
                   (is_extended(operand.base) ? REX_BASE : 0);
    /* Only with a REX prefix do the registers from RSP up have low bytes of their own. */
    bool needs_low_byte = field >= RSP || (!operand.is_memory && operand.base >= RSP);
    if (rex != 0 || (width == BITS_8 && needs_low_byte))
        put(REX | rex, 1);
    put_opcode(opcode);
    if (operand.is_memory)
        put_memory_operand(low_bits(field), operand);
    else
        put(MODE_REGISTER | low_bits(field) << 3 | low_bits(operand.base), 1);
}

static void encode_wide(unsigned opcode, unsigned field, Operand operand)
{
    encode(NO_PREFIX, BITS_64, opcode, field, operand);
}

/* An instruction whose register is part of its opcode. */
static void encode_short(Width width, unsigned opcode, Register r)
{
    x86_here();
    unsigned rex = (width == BITS_64 ? REX_WIDE : 0) | (is_extended(r) ? REX_BASE : 0);
    if (rex != 0)
        put(REX | rex, 1);
    put_opcode(opcode + low_bits(r));
}

static unsigned sized(unsigned opcode, Width width)
{
    return width == BITS_8 ? opcode - 1 : opcode;
}

Operand x86_absolute(const volatile void *address)
{
    if (fits_32_bits((intptr_t)address))
        return at(NO_MACHINE_REGISTER, (intptr_t)address);
    x86_load_constant(R11, (uintptr_t)address);
    return at(R11, 0);
}

/* Moves */

void x86_load(Register to, Operand from)
{
    encode_wide(MOV_R_RM, to, from);
}

void x86_load_unsigned(Register to, Operand from, Width width)
{
    if (width >= BITS_32)
        encode(NO_PREFIX, width, MOV_R_RM, to, from);
    else
        encode_wide(width == BITS_8 ? MOVZX_BYTE : MOVZX_WORD, to, from);
}

void x86_load_signed(Register to, Operand from, Width width)
{
    static const MachineOpcode opcodes[] = {
        [BITS_8] = MOVSX_BYTE, [BITS_16] = MOVSX_WORD, [BITS_32] = MOVSXD, [BITS_64] = MOV_R_RM};
    encode_wide(opcodes[width], to, from);
}

void x86_load_if(Condition condition, Register to, Operand from)
{
    encode_wide(CMOVCC + condition, to, from);
}

void x86_load_constant(Register to, uint64_t constant)
{
    Width width = constant <= UINT32_MAX ? BITS_32 : BITS_64;
    encode_short(width, MOV_R_IMM, to);
    put(constant, width);
}

void x86_load_address(Register to, Operand from)
{
    encode_wide(LEA, to, from);
}

void x86_store(Operand to, Register from)
{
    encode_wide(MOV_RM_R, from, to);
}

void x86_store_narrow(Operand to, Register from, Width width)
{
    encode(NO_PREFIX, width, sized(MOV_RM_R, width), from, to);
}

static Register load_large_constant(Operand other, uint64_t constant)
{
    assert(other.base != R11);
    x86_load_constant(R11, constant);
    return R11;
}

void x86_store_constant(Operand to, uint64_t constant)
{
    if (fits_32_bits((int64_t)constant)) {
        encode_wide(MOV_RM_IMM32, 0, to);
        put(constant, 4);
    } else {
        x86_store(to, load_large_constant(to, constant));
    }
}

void x86_fill(void)
{
    x86_here();
    put(PREFIX_REPEAT, 1);
    put(REX | REX_WIDE, 1);
    put_opcode(STOS);
}

void x86_push(Register r)
{
    encode_short(BITS_32, PUSH_R, r);
}

void x86_pop(Register r)
{
    encode_short(BITS_32, POP_R, r);
}

/* Integers */

void x86_operate(Operation operation, Register to, Operand from)
{
    encode_wide(OPERATE_R_RM + 8 * operation, to, from);
}

void x86_operate_narrow(Operation operation, Operand to, int32_t constant, Width width)
{
    assert(width != BITS_16);
    bool is_short = width == BITS_8 || fits_8_bits(constant);
    unsigned opcode = width == BITS_8 ? OPERATE_BYTE_IMM8
                      : is_short      ? OPERATE_RM_IMM8
                                      : OPERATE_RM_IMM32;
    encode(NO_PREFIX, width, opcode, operation, to);
    put((uint32_t)constant, is_short ? 1 : 4);
}

void x86_operate_constant(Operation operation, Operand to, uint64_t constant)
{
    enum { OPERATE_RM_R = OPERATE_R_RM - 2 };
    if (fits_32_bits((int64_t)constant))
        x86_operate_narrow(operation, to, (int32_t)constant, BITS_64);
    else
        encode_wide(OPERATE_RM_R + 8 * operation, load_large_constant(to, constant), to);
}

void x86_test(Register a, Register b)
{
    encode_wide(TEST_RM_R, b, in(a));
}

void x86_test_bits(Operand operand, uint32_t bits)
{
    Width width = bits <= UINT8_MAX ? BITS_8 : BITS_32;
    encode(NO_PREFIX, width, sized(UNARY_RM, width), FIELD_TEST, operand);
    put(bits, width);
}

void x86_shift(Shift shift, Register r, int count)
{
    encode_wide(SHIFT_IMM8, shift, in(r));
    put((unsigned)count, 1);
}

void x86_shift_by_cl(Shift shift, Register r)
{
    encode_wide(SHIFT_CL, shift, in(r));
}

void x86_unary(Unary operation, Operand operand)
{
    encode_wide(UNARY_RM, operation, operand);
}

void x86_multiply(Register to, Operand from)
{
    encode_wide(IMUL_R_RM, to, from);
}

void x86_multiply_constant(Register to, Operand from, int32_t constant)
{
    encode_wide(IMUL_IMM32, to, from);
    put((uint32_t)constant, 4);
}

void x86_extend_sign(void)
{
    encode_short(BITS_64, CQO, RAX);
}

void x86_set_if(Condition condition, Register to)
{
    encode(NO_PREFIX, BITS_8, SETCC + condition, 0, in(to));
    x86_load_unsigned(to, in(to), BITS_8);
}

/* Doubles */

static Operand in_xmm(Xmm xmm)
{
    return in((Register)xmm);
}

void x86_double_move(Xmm to, Xmm from)
{
    if (to != from)
        encode(NO_PREFIX, BITS_32, MOVAPS, (unsigned)to, in_xmm(from));
}

void x86_double_load(Xmm to, Operand from)
{
    encode(PREFIX_SCALAR_DOUBLE, BITS_32, MOVSD_LOAD, (unsigned)to, from);
}

void x86_double_store(Operand to, Xmm from)
{
    encode(PREFIX_SCALAR_DOUBLE, BITS_32, MOVSD_STORE, (unsigned)from, to);
}

void x86_double_from_bits(Xmm to, Register from)
{
    encode(PREFIX_OPERAND_SIZE, BITS_64, MOVQ_TO_XMM, (unsigned)to, in(from));
}

void x86_double_to_bits(Register to, Xmm from)
{
    encode(PREFIX_OPERAND_SIZE, BITS_64, MOVQ_FROM_XMM, (unsigned)from, in(to));
}

/* The conversion keeps the upper half of its register, and would wait for it if it were not
 * cleared.
 */
void x86_double_from_integer(Xmm to, Register from)
{
    encode(NO_PREFIX, BITS_32, XORPS, (unsigned)to, in_xmm(to));
    encode(PREFIX_SCALAR_DOUBLE, BITS_64, CVTSI2SD, (unsigned)to, in(from));
}

void x86_double_to_integer(Register to, Xmm from)
{
    encode(PREFIX_SCALAR_DOUBLE, BITS_64, CVTTSD2SI, to, in_xmm(from));
}

void x86_double_operate(DoubleOperation operation, Xmm to, Xmm from)
{
    encode(PREFIX_SCALAR_DOUBLE, BITS_32, ESCAPED + operation, (unsigned)to, in_xmm(from));
}

void x86_double_compare(Xmm a, Xmm b)
{
    encode(PREFIX_OPERAND_SIZE, BITS_32, UCOMISD, (unsigned)a, in_xmm(b));
}

/* Control */

static void encode_bare(unsigned opcode)
{
    x86_here();
    put_opcode(opcode);
}

void x86_call(const void *function)
{
    if (fits_32_bits((intptr_t)function - (intptr_t)(x86_here() + JUMP_BYTES))) {
        put_opcode(CALL_REL32);
        put_distance(function);
    } else {
        x86_load_constant(R11, (uintptr_t)function);
        x86_call_indirect(in(R11));
    }
}

void x86_call_indirect(Operand target)
{
    encode(NO_PREFIX, BITS_32, INDIRECT_RM, FIELD_CALL, target);
}

void x86_jump_indirect(Operand target)
{
    encode(NO_PREFIX, BITS_32, INDIRECT_RM, FIELD_JUMP, target);
}

void x86_return(void)
{
    encode_bare(RET);
}

void x86_unreachable(void)
{
    encode_bare(UD2);
}

static Jump put_jump(Condition condition, Code target)
{
    put_opcode(condition == ALWAYS ? JMP_REL32 : JCC_REL32 + condition);
    put_distance(target);
    return x86_output->next;
}

Jump x86_jump(Condition condition, Code target)
{
    x86_here();
    return put_jump(condition, target);
}

void x86_land(Jump jump)
{
    int32_t to_here = distance(jump, x86_here());
    memcpy(code_writable(jump - DISTANCE_BYTES), &to_here, sizeof to_here);
}

void x86_invert(Jump jump)
{
    *code_writable(jump - JUMP_BYTES) ^= 1;
}

/* Patching */

/* Prefixes make one longer instruction of a NOP. */
static void put_padding(int bytes)
{
    for (int i = 1; i <= bytes; i++)
        put(i < bytes ? PREFIX_OPERAND_SIZE : NOP, 1);
}

Jump x86_patchable_jump(Condition condition, Code target)
{
    uintptr_t distance_at = (uintptr_t)x86_here() + (condition == ALWAYS ? 1 : 2);
    int room = FETCH_BYTES - (int)(distance_at % FETCH_BYTES);
    put_padding(room < DISTANCE_BYTES ? room : 0);
    return put_jump(condition, target);
}

Jump x86_sleeping_jump(Code target)
{
    encode_bare(TEST_EAX_IMM32);
    put_distance(target);
    return x86_output->next;
}

void x86_retarget(Jump jump, Code target)
{
    typedef volatile int32_t __attribute__((aligned(1))) Distance;
    assert((uintptr_t)(jump - DISTANCE_BYTES) / FETCH_BYTES == (uintptr_t)(jump - 1) / FETCH_BYTES);
    __atomic_thread_fence(__ATOMIC_RELEASE);
    *(Distance *)code_writable(jump - DISTANCE_BYTES) = distance(jump, target);
}

void x86_wake(Jump jump)
{
    __atomic_store_n(code_writable(jump - JUMP_BYTES), JMP_REL32, __ATOMIC_RELEASE);
}

void x86_put_to_sleep(Jump jump)
{
    __atomic_store_n(code_writable(jump - JUMP_BYTES), TEST_EAX_IMM32, __ATOMIC_RELEASE);
}
