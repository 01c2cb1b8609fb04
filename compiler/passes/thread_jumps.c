/* Jump threading: a jump to a jump goes straight to the end of the chain. Instrumented code is left
 * alone, because the debugger watches control leave each form. */
#include "compiler/unit.h"

static void thread_jumps(Proto *proto)
{
    Instruction *code = (Instruction *)proto->code;
    /* Backwards, so that a jump's target has already been threaded. */
    for (int pc = proto->code_count - 1; pc >= 0; pc--) {
        Instruction *jump = &code[pc];
        if (opcode_table[jump->op].x == OPERAND_LABEL && jump->op != OP_RECUR &&
            jump->x.target->op == OP_JUMP)
            jump->x.target = jump->x.target->x.target;
    }
}

void pass_thread_jumps(Unit *unit)
{
    if (!unit->is_instrumented)
        function_each_proto(unit->function, thread_jumps);
}
