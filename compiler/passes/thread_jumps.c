/* Jump threading: a jump to a jump goes straight to the end of the chain, a branch over a jump is
 * turned round, and a jump that nothing reaches or that goes to the next instruction is dropped.
 *
 * Instrumented code is left alone, because the debugger watches control leave each form. */
#include "compiler/passes/passes.h"

/* Returns whether the code has any JUMP. */
static bool shorten_chains(Proto *proto)
{
    Instruction *code = (Instruction *)proto->code;
    bool has_jumps = false;
    /* Backwards, so that a jump's target has already been threaded. */
    for (int pc = proto->code_count - 1; pc >= 0; pc--) {
        Instruction *jump = &code[pc];
        has_jumps |= jump->op == OP_JUMP;
        if (opcode_table[jump->op].x == OPERAND_LABEL && jump->x.target > jump &&
            jump->x.target->op == OP_JUMP)
            jump->x.target = jump->x.target->x.target;
    }
    return has_jumps;
}

/* The branch that goes just when this one does not, or MOVE if there is none. */
static Opcode opposite_of(Opcode op)
{
    switch (op) {
    case OP_IF:
        return OP_UNLESS;
    case OP_UNLESS:
        return OP_IF;
    case OP_IF_NIL:
        return OP_UNLESS_NIL;
    case OP_UNLESS_NIL:
        return OP_IF_NIL;
    default:
        return OP_MOVE;
    }
}

/* Returns whether the JUMP, which no other jump leads to, can go. */
static bool merge_with_previous(Instruction *jump)
{
    Instruction *before = jump - 1;
    Flow flow = opcode_table[before->op].flow;
    if (flow == FLOW_JUMP || flow == FLOW_LEAVE)
        return true;
    if (opposite_of(before->op) == OP_MOVE || before->x.target != jump + 1)
        return false;
    before->op = opposite_of(before->op);
    before->x.target = jump->x.target;
    return true;
}

static void thread_jumps(Proto *proto)
{
    if (!shorten_chains(proto))
        return;
    Instruction *code = (Instruction *)proto->code;
    const bool *is_boundary = find_boundaries(proto);
    bool *is_removed = instruction_flags(proto);
    for (int pc = 0; pc < proto->code_count; pc++) {
        if (code[pc].op == OP_CASE)
            pc += code[pc].c + 1;
        else if (code[pc].op == OP_JUMP)
            is_removed[pc] = code[pc].x.target == &code[pc + 1] ||
                             (pc > 0 && !is_boundary[pc] && !is_removed[pc - 1] &&
                              merge_with_previous(&code[pc]));
    }
    remove_instructions(proto, is_removed);
}

void pass_thread_jumps(Unit *unit)
{
    if (!unit->is_instrumented)
        function_each_proto(unit->function, thread_jumps);
}
