/* The table of passes, and the driver that runs it. */
#include "compiler/unit.h"

static const Pass passes[] = {
    {"analyze", pass_analyze, false},
    {"lexical-frames", pass_lexical_frames, false},
    {"keep-trees", pass_keep_trees, false},
    {"inline-core", pass_inline_core, true},
    {"short-circuit", pass_short_circuit, true},
    {"captures", pass_captures, false},
    {"emit", pass_emit, false},
    {"validate-emitted", pass_validate, false},
    {"thread-jumps", pass_thread_jumps, true},
    {"validate-final", pass_validate, false},
};

void pipeline_run(Unit *unit)
{
    for (size_t i = 0; i < COUNT_OF(passes); i++)
        passes[i].run(unit);
}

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
