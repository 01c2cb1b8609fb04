/* Fused instructions: two that often stand together become one, which saves a dispatch.
 *
 * The second of a pair never fails, so the first one's site serves for both and locations stay
 * exact. Instrumented code is left alone, because the debugger can stop between the two. */
#include "compiler/passes/passes.h"

static bool is_small_int(Value v)
{
    return is_fixnum(v) && fixnum_value(v) == (int32_t)fixnum_value(v);
}

/* The arguments of a call, when they are locals */
static bool fuse_moves(Instruction *first, const Instruction *second)
{
    if (second->op != OP_MOVE || second->a != first->a + 1 || second->b == first->a)
        return false;
    first->op = OP_MOVE_PAIR;
    first->c = second->b;
    return true;
}

static bool fuse_return(Instruction *first, const Instruction *second)
{
    if (second->op != OP_RETURN || second->a != first->a)
        return false;
    *first = (Instruction){.op = OP_RETURN_CONST, .x = first->x};
    return true;
}

/* (recur (inc i)) */
static bool fuse_count(Instruction *first, const Instruction *second, Opcode fused)
{
    if (second->op != OP_RECUR || second->c != 0 || first->a != first->b ||
        !is_small_int(first->x.value))
        return false;
    instruction_set_int(first, (int32_t)fixnum_value(first->x.value));
    first->op = fused;
    first->x.target = second->x.target;
    return true;
}

/* Returns whether first now does the work of both. */
static bool fuse_pair(Instruction *first, const Instruction *second)
{
    switch (first->op) {
    case OP_MOVE:
        return fuse_moves(first, second);
    case OP_CONST:
        return fuse_return(first, second);
    case OP_ADD_CONST:
        return fuse_count(first, second, OP_ADD_RECUR);
    case OP_SUBTRACT_CONST:
        return fuse_count(first, second, OP_SUBTRACT_RECUR);
    default:
        return false;
    }
}

static void fuse_instructions(Proto *proto)
{
    Instruction *code = (Instruction *)proto->code;
    const bool *is_boundary = find_boundaries(proto);
    bool *is_removed = instruction_flags(proto);
    for (int pc = 1; pc < proto->code_count; pc++)
        is_removed[pc] =
            !is_boundary[pc] && !is_removed[pc - 1] && fuse_pair(&code[pc - 1], &code[pc]);
    remove_instructions(proto, is_removed);
}

void pass_fuse_instructions(Unit *unit)
{
    if (!unit->is_instrumented)
        function_each_proto(unit->function, fuse_instructions);
}
