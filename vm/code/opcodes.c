/* The opcode table, and the questions that analyses ask of an instruction. */
#include "vm/code/opcodes.h"

const OpcodeInfo opcode_table[OPCODE_COUNT] = {
#define OP(name, a, b, c, x, flow, effect, meaning)          \
    {#name,       OPERAND_##a, OPERAND_##b,     OPERAND_##c, \
     OPERAND_##x, FLOW_##flow, EFFECT_##effect, meaning},
#include "vm/code/opcodes.def"
#undef OP
};

static RegisterRange registers_read(OperandKind kind, int operand, int count)
{
    switch (kind) {
    case OPERAND_IN:
    case OPERAND_IN_OUT:
    case OPERAND_HANDED:
        return (RegisterRange){operand, 1};
    case OPERAND_RANGE:
        return (RegisterRange){operand, count};
    case OPERAND_WINDOW:
        return (RegisterRange){operand, count + 1};
    case OPERAND_ARGS:
        return (RegisterRange){operand + 1, count};
    default:
        return (RegisterRange){0, 0};
    }
}

RegisterUse instruction_registers(const Instruction *instruction)
{
    const OpcodeInfo *info = &opcode_table[instruction->op];
    RegisterUse use = {.reads = {registers_read(info->a, instruction->a, instruction->c),
                                 registers_read(info->b, instruction->b, instruction->c),
                                 registers_read(info->c, instruction->c, 0)}};
    if (info->a == OPERAND_OUT || info->a == OPERAND_IN_OUT)
        use.writes = (RegisterRange){instruction->a, 1};
    else if (info->a == OPERAND_OUT_PAIR)
        use.writes = (RegisterRange){instruction->a, 2};
    else if (info->a == OPERAND_OUT_RANGE)
        use.writes = (RegisterRange){instruction->a, instruction->c};
    return use;
}

int instruction_successor_count(const Instruction *instruction)
{
    switch (opcode_table[instruction->op].flow) {
    case FLOW_LEAVE:
        return 0;
    case FLOW_BRANCH:
        return 2;
    case FLOW_SWITCH:
        return instruction->c + 1;
    default:
        return 1;
    }
}

int instruction_successor(const Proto *proto, int pc, int index)
{
    const Instruction *instruction = &proto->code[pc];
    Flow flow = opcode_table[instruction->op].flow;
    if (flow == FLOW_JUMP || (flow == FLOW_BRANCH && index == 1))
        return (int)(instruction->x.target - proto->code);
    return pc + 1 + index;
}
