/* A function's native code as data, for lib/framelet/compiler/machine_code.clj to list. */
#include "compiler/jit/compilation.h"
#include "compiler/jit/lock.h"
#include "vm/code/opcodes.h"
#include "vm/collections/array.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"
#include "vm/text/text.h"

#define MOST_STRETCHES 100000

typedef struct Stretches {
    Stretch *items;
    int count;
} Stretches;

static void add_stretch(Stretch stretch, void *data)
{
    Stretches *stretches = data;
    if (stretches->count < MOST_STRETCHES)
        stretches->items[stretches->count++] = stretch;
}

static Value describe(Stretch stretch)
{
    const Proto *proto = stretch.call->proto;
    Value bytes = array_new(ELEMENT_BYTE, stretch.end - stretch.start);
    memcpy(ARRAY_DATA(uint8_t, bytes), stretch.start, (size_t)(stretch.end - stretch.start));
    return MAP_OF(KEYWORD("address"), fixnum((intptr_t)stretch.start),                 //
                  KEYWORD("bytes"), bytes,                                             //
                  KEYWORD("function"), string_from_c(function_label(proto->function)), //
                  KEYWORD("depth"), fixnum(stretch.call->depth),                       //
                  KEYWORD("offset"), fixnum(stretch.pc),                               //
                  KEYWORD("op"), string_from_c(opcode_table[proto->code[stretch.pc].op].name));
}

/* Nothing may throw under the lock, so the stretches are only copied there. What they point to
 * lasts as long as the proto. */
static Value describe_arity(const Proto *proto)
{
    Stretches stretches = {heap_alloc_bytes(MOST_STRETCHES * sizeof(Stretch)), 0};
    compiler_lock();
    if (proto->native != NULL && proto->native->current != NULL)
        compilation_each_stretch(proto->native->current, add_stretch, &stretches);
    compiler_unlock();
    Value described = vector_empty();
    for (int i = 0; i < stretches.count; i++)
        described = vector_conj(described, describe(stretches.items[i]));
    return MAP_OF(KEYWORD("name"), string_from_c(function_label(proto->function)), //
                  KEYWORD("params"), fixnum(proto->param_count),                   //
                  KEYWORD("stretches"), described);
}

static Value add_arities(Value arities, const Function *function)
{
    check_c_stack();
    for (int i = 0; i < function->arity_count; i++) {
        const Proto *proto = function->arities[i];
        if (proto->entry != NULL)
            arities = vector_conj(arities, describe_arity(proto));
        for (const Instruction *pc = proto->code; pc < proto->code + proto->code_count; pc++)
            if (opcode_table[pc->op].x == OPERAND_FUNCTION)
                arities = add_arities(arities, pc->x.function);
    }
    return arities;
}

COMPILER_INTERNAL(
    rt_native_code, "native-code", 1, 1, "([f])",
    "Gives {:name :params :stretches} for each arity of f, or of a function inside it, "
    "that has native code. A stretch is {:address :bytes :function :depth :offset :op}.")
{
    return add_arities(vector_empty(), ((const Closure *)expect(args[0], CLS(Closure)))->function);
}
