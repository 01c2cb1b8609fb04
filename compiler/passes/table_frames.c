/* Frames by table: which lexical frame is on top depends only on where a call is in its code. So
 * the instructions that push and pop frames can go, and leave a table of the top one at each
 * offset. Entering a scope then costs nothing. */
#include "compiler/passes/passes.h"

static bool moves_frames(const Instruction *instruction)
{
    return opcode_table[instruction->op].x == OPERAND_SCOPE;
}

/* Only a loop's jump goes backward, so each instruction is reached from one before it, or begins a
 * handler and then sets the top frame itself. */
const Scope **find_top_frames(const Proto *proto)
{
    const Scope **top = NEW_ARRAY(const Scope *, proto->code_count);
    for (int pc = 0; pc < proto->code_count; pc++) {
        const Instruction *instruction = &proto->code[pc];
        if (moves_frames(instruction))
            top[pc] = instruction->x.scope;
        else if (top[pc] == NULL)
            top[pc] = proto->scope;
        for (int i = 0; i < instruction_successor_count(instruction); i++) {
            int next = instruction_successor(proto, pc, i);
            if (next > pc)
                top[next] = top[pc];
        }
    }
    return top;
}

static void table_frames(Proto *proto)
{
    const Scope **top = find_top_frames(proto);
    bool *is_removed = instruction_flags(proto);
    int kept = 0;
    for (int pc = 0; pc < proto->code_count; pc++) {
        /* One that begins a form is how the debugger tells entering a loop from going round it. */
        is_removed[pc] = moves_frames(&proto->code[pc]) && proto_site(proto, pc)->start != pc;
        if (!is_removed[pc])
            top[kept++] = top[pc];
    }
    remove_instructions(proto, is_removed);
    proto->scope_at = top;
}

void pass_table_frames(Unit *unit)
{
    if (unit->is_instrumented)
        function_each_proto(unit->function, table_frames);
}
