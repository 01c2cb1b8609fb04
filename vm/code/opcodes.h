/* What each instruction reads, writes and does next, as opcodes.def declares it. */
#ifndef FRAMELET_VM_CODE_OPCODES_H
#define FRAMELET_VM_CODE_OPCODES_H

#include "vm/code/code.h"

typedef enum Opcode {
#define OP(name, a, b, c, x, flow, effect, meaning) OP_##name,
#include "vm/code/opcodes.def"
#undef OP
    OPCODE_COUNT
} Opcode;

typedef enum OperandKind {
    OPERAND_NO,
    OPERAND_IN,
    OPERAND_HANDED, /* read once and handed on: the register may be cleared while the op runs */
    OPERAND_OUT,
    OPERAND_IN_OUT,
    OPERAND_OUT_PAIR,  /* it and the next register are written */
    OPERAND_RANGE,     /* the first of c registers that are read */
    OPERAND_OUT_RANGE, /* the first of c registers that are written */
    OPERAND_WINDOW,    /* it and the c after it are read; every register from it up is lost */
    OPERAND_ARGS,      /* the same, but it is not itself read */
    OPERAND_COUNT,
    OPERAND_INDEX,
    OPERAND_INT, /* 32 bits, in b and c together */
    /* Kinds of x. */
    OPERAND_VALUE,
    OPERAND_KEYWORD,
    OPERAND_VAR,
    OPERAND_LABEL,
    OPERAND_FUNCTION,
    OPERAND_SCOPE,
} OperandKind;

typedef enum Flow { FLOW_NEXT, FLOW_BRANCH, FLOW_JUMP, FLOW_SWITCH, FLOW_LEAVE } Flow;

/* The most that an instruction may do besides reading and writing registers. */
typedef enum Effect {
    EFFECT_PURE,
    EFFECT_ALLOCATES, /* and so may sweep, or throw for lack of memory */
    EFFECT_ANY,       /* its general case may throw, and may run any code */
    EFFECT_CALLS,     /* likewise, by calling the function in its window */
} Effect;

typedef struct OpcodeInfo {
    const char *name;
    OperandKind a, b, c, x;
    Flow flow;
    Effect effect;
    const char *meaning;
} OpcodeInfo;

extern const OpcodeInfo opcode_table[OPCODE_COUNT];

static inline int32_t instruction_int(const Instruction *instruction)
{
    int32_t n;
    memcpy(&n, (const char *)instruction + offsetof(Instruction, b), sizeof n);
    return n;
}

static inline void instruction_set_int(Instruction *instruction, int32_t n)
{
    memcpy((char *)instruction + offsetof(Instruction, b), &n, sizeof n);
}

static inline bool instruction_is_call(const Instruction *instruction)
{
    return opcode_table[instruction->op].effect == EFFECT_CALLS;
}

/* Only these poll for Ctrl-C, so no other may jump backward. */
static inline bool instruction_may_loop(const Instruction *instruction)
{
    return instruction->op == OP_RECUR || instruction->op == OP_ADD_RECUR ||
           instruction->op == OP_SUBTRACT_RECUR;
}

typedef struct RegisterRange {
    int first, count;
} RegisterRange;

/* The registers that an instruction reads through each of a, b and c, and those that it writes. */
typedef struct RegisterUse {
    RegisterRange reads[3];
    RegisterRange writes;
} RegisterUse;

RegisterUse instruction_registers(const Instruction *instruction);

/* The offsets at which a proto can go on after the instruction at pc, exceptions aside. */
int instruction_successor_count(const Instruction *instruction);
int instruction_successor(const Proto *proto, int pc, int index);

#endif
