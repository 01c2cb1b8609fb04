/* The encoder: the x86-64 instructions that the compiler uses, by name.
 *
 * Each function appends one instruction at x86_output. Operands are in Intel's order, destination
 * first, and 64 bits wide unless a Width says otherwise. A constant or an address that does not fit
 * in its instruction goes through R11, which is therefore the encoder's own.
 *
 * Code that other threads may be running is changed only by the last three functions. Each makes
 * one store, within one aligned block of 16 bytes, and turns a whole instruction into another of
 * the same length. A processor thus fetches either the old instruction or the new one. */
#ifndef FRAMELET_COMPILER_JIT_X86_64_H
#define FRAMELET_COMPILER_JIT_X86_64_H

#include "compiler/jit/code_space.h"

/* clang-format off */
typedef enum Register {
    RAX, RCX, RDX, RBX, RSP, RBP, RSI, RDI, R8, R9, R10, R11, R12, R13, R14, R15, NO_MACHINE_REGISTER
} Register;
/* clang-format on */

/* The number of an xmm register. */
typedef int Xmm;
enum { XMM0, XMM1, XMM_COUNT = 16 };

typedef enum Width { BITS_8 = 1, BITS_16 = 2, BITS_32 = 4, BITS_64 = 8 } Width;

/* A register, or the memory at base + index * scale + offset. */
typedef struct Operand {
    bool is_memory;
    Register base, index;
    int scale;
    int32_t offset;
} Operand;

/* After a comparison, the signed ones are LESS and GREATER, and the others BELOW and ABOVE. */
typedef enum Condition {
    IF_OVERFLOW,
    IF_NO_OVERFLOW,
    IF_BELOW,
    IF_NOT_BELOW,
    IF_EQUAL,
    IF_NOT_EQUAL,
    IF_NOT_ABOVE,
    IF_ABOVE,
    IF_NEGATIVE,
    IF_NOT_NEGATIVE,
    IF_UNORDERED,
    IF_ORDERED,
    IF_LESS,
    IF_NOT_LESS,
    IF_NOT_GREATER,
    IF_GREATER,
    ALWAYS,
    IF_ZERO = IF_EQUAL,
    IF_NOT_ZERO = IF_NOT_EQUAL,
} Condition;

typedef enum Operation { ADD = 0, OR = 1, AND = 4, SUB = 5, XOR = 6, CMP = 7 } Operation;
typedef enum Shift { ROL = 0, ROR = 1, SHL = 4, SHR = 5, SAR = 7 } Shift;
/* MUL and IDIV work on RDX and RAX together. */
typedef enum Unary { NOT = 2, NEG = 3, MUL = 4, IDIV = 7 } Unary;
typedef enum DoubleOperation {
    SQRTSD = 0x51,
    ADDSD = 0x58,
    MULSD = 0x59,
    SUBSD = 0x5c,
    MINSD = 0x5d,
    DIVSD = 0x5e,
    MAXSD = 0x5f,
} DoubleOperation;

/* Where instructions go. When it is full, `extend` must give it more room. */
typedef struct Output {
    Code next, end;
    void (*extend)(struct Output *output);
} Output;

extern Output *x86_output;

/* A jump, known by the address just past it. */
typedef Code Jump;

static inline Condition opposite(Condition condition)
{
    return condition ^ 1;
}

static inline Operand in(Register r)
{
    return (Operand){false, r, NO_MACHINE_REGISTER, 1, 0};
}

static inline Operand at(Register base, ptrdiff_t offset)
{
    return (Operand){true, base, NO_MACHINE_REGISTER, 1, (int32_t)offset};
}

static inline Operand at_index(Register base, Register index, int scale, ptrdiff_t offset)
{
    return (Operand){true, base, index, scale, (int32_t)offset};
}

/* The field of the struct that a register points to. */
#define FIELD(r, type, field) at(r, offsetof(type, field))

/* It may load R11, and so must be used at once, and with no large constant. */
Operand x86_absolute(const volatile void *address);

static inline bool fits_32_bits(int64_t n)
{
    return n == (int32_t)n;
}

/* The address of the next instruction. */
Code x86_here(void);

void x86_load(Register to, Operand from);
void x86_load_unsigned(Register to, Operand from, Width width);
void x86_load_signed(Register to, Operand from, Width width);
void x86_load_if(Condition condition, Register to, Operand from);
/* It leaves the flags as they are. */
void x86_load_constant(Register to, uint64_t constant);
void x86_load_address(Register to, Operand from);
void x86_store(Operand to, Register from);
void x86_store_narrow(Operand to, Register from, Width width);
void x86_store_constant(Operand to, uint64_t constant);
/* Stores RAX in RCX words from RDI on. */
void x86_fill(void);
void x86_push(Register r);
void x86_pop(Register r);

void x86_operate(Operation operation, Register to, Operand from);
void x86_operate_constant(Operation operation, Operand to, uint64_t constant);
void x86_operate_narrow(Operation operation, Operand to, int32_t constant, Width width);
void x86_test(Register a, Register b);
void x86_test_bits(Operand operand, uint32_t bits);
void x86_shift(Shift shift, Register r, int count);
void x86_shift_by_cl(Shift shift, Register r);
void x86_unary(Unary operation, Operand operand);
void x86_multiply(Register to, Operand from);
void x86_multiply_constant(Register to, Operand from, int32_t constant);
/* Fills RDX with the sign of RAX. */
void x86_extend_sign(void);
/* Makes the register 1 if the condition holds, and else 0. */
void x86_set_if(Condition condition, Register to);

void x86_double_move(Xmm to, Xmm from);
void x86_double_load(Xmm to, Operand from);
void x86_double_store(Operand to, Xmm from);
void x86_double_from_bits(Xmm to, Register from);
void x86_double_to_bits(Register to, Xmm from);
void x86_double_from_integer(Xmm to, Register from);
/* Truncates. What is out of range gives INT64_MIN. */
void x86_double_to_integer(Register to, Xmm from);
void x86_double_operate(DoubleOperation operation, Xmm to, Xmm from);
/* Sets the flags as for unsigned numbers. A NaN is below, equal and unordered. */
void x86_double_compare(Xmm a, Xmm b);

void x86_call(const void *function);
void x86_call_indirect(Operand target);
void x86_jump_indirect(Operand target);
void x86_return(void);
void x86_unreachable(void);
/* With target NULL it goes forward, to where x86_land is called. */
Jump x86_jump(Condition condition, Code target);
void x86_land(Jump jump);
/* Turns round a conditional jump, in code that no other thread can run. */
void x86_invert(Jump jump);

/* A jump that x86_retarget may change while it runs. */
Jump x86_patchable_jump(Condition condition, Code target);
/* It only changes the flags, until x86_wake makes it a jump. */
Jump x86_sleeping_jump(Code target);
void x86_retarget(Jump jump, Code target);
void x86_wake(Jump jump);
/* Makes an unconditional jump into a sleeping one. */
void x86_put_to_sleep(Jump jump);

#endif
