/* What the passes over instructions share: walking functions, and taking instructions out. */
#include "compiler/passes/passes.h"

void function_each_proto(Function *function, void (*visit)(Proto *proto))
{
    check_c_stack();
    for (int i = 0; i < function->arity_count; i++) {
        Proto *proto = function->arities[i];
        visit(proto);
        for (int pc = 0; pc < proto->code_count; pc++) {
            if (proto->code[pc].op == OP_CLOSURE)
                function_each_proto(proto->code[pc].x.function, visit);
        }
    }
}

bool *instruction_flags(const Proto *proto)
{
    return NEW_ARRAY(bool, proto->code_count + 1);
}

bool *find_boundaries(const Proto *proto)
{
    bool *is_boundary = instruction_flags(proto);
    for (int pc = 0; pc < proto->code_count; pc++) {
        if (opcode_table[proto->code[pc].op].x == OPERAND_LABEL)
            is_boundary[proto->code[pc].x.target - proto->code] = true;
    }
    for (int i = 0; i < proto->handler_count; i++) {
        const Handler *handler = &proto->handlers[i];
        is_boundary[handler->start] = is_boundary[handler->end] = true;
        is_boundary[handler->target] = true;
    }
    return is_boundary;
}

static void move_tables(Proto *proto, const int *new_offset)
{
    Handler *handlers = (Handler *)proto->handlers;
    for (int i = 0; i < proto->handler_count; i++) {
        handlers[i].start = new_offset[handlers[i].start];
        handlers[i].end = new_offset[handlers[i].end];
        handlers[i].target = new_offset[handlers[i].target];
    }
    Site *sites = (Site *)proto->sites;
    for (int i = 0; i < proto->site_count; i++) {
        sites[i].start = new_offset[sites[i].start];
        sites[i].end = new_offset[sites[i].end];
    }
}

void remove_instructions(Proto *proto, const bool *is_removed)
{
    int count = proto->code_count;
    if (memchr(is_removed, true, (size_t)count) == NULL)
        return;
    int *new_offset = NEW_ARRAY(int, count + 1);
    for (int pc = 0; pc < count; pc++)
        new_offset[pc + 1] = new_offset[pc] + !is_removed[pc];

    Instruction *code = (Instruction *)proto->code;
    int *site_of = (int *)proto->site_of;
    for (int pc = 0; pc < count; pc++) {
        if (is_removed[pc])
            continue;
        if (opcode_table[code[pc].op].x == OPERAND_LABEL)
            code[pc].x.target = code + new_offset[code[pc].x.target - code];
        code[new_offset[pc]] = code[pc];
        site_of[new_offset[pc]] = site_of[pc];
    }
    proto->code_count = new_offset[count];
    move_tables(proto, new_offset);
}
