/* Emitting calls and returns, and inlining. */
#include "compiler/jit/calls.h"

#include "compiler/jit/call_outs.h"
#include "compiler/jit/guards.h"
#include "compiler/jit/routines.h"
#include "compiler/jit/slots.h"
#include "compiler/jit/translators.h"
#include "vm/object/var.h"

#define LONGEST_INLINED 64
#define ALWAYS_INLINED 8
/* A compilation that has compiled so many instructions inlines only the very smallest calls. */
#define INLINING_BUDGET 2000
#define MOST_INLINED_RECURSIONS 2

static void finish_call(const Instruction *pc)
{
    end_call_out();
    forget_slots_from(window_of(pc));
    store_value(slot_of(pc->a), RAX, PLAIN_FACT(UNKNOWN), NONE);
}

/* Calls of C */

static void begin_call_with_arguments(const Instruction *pc)
{
    begin_call_of_c(arguments_of(pc) + pc->c);
    x86_load_address(RDI, slot_memory(arguments_of(pc)));
    x86_load_constant(RSI, pc->c);
}

void call_code(const Instruction *pc, BuiltinCode code)
{
    begin_call_with_arguments(pc);
    x86_call(code);
    x86_operate_narrow(CMP, in(RAX), (uint8_t)TAIL_CALL, BITS_8);
    Jump has_result = x86_jump(IF_NOT_EQUAL, NULL);
    x86_call(routines.tail_call);
    x86_land(has_result);
    finish_call(pc);
}

/* Calls of native code. The callee leaves BASE and FRAME as it found them. */

static int bound_count(const Proto *proto)
{
    return proto->param_count + proto->is_variadic;
}

static void shift_to_callee(const Instruction *pc, int argc)
{
    const Place *place = &state.place;
    begin_call_out(arguments_of(pc) + argc);
    x86_operate_constant(ADD, in(BASE), (size_t)arguments_of(pc) * sizeof(Value));
    x86_operate_constant(ADD, in(FRAME), (size_t)(place->call->depth + 1) * sizeof(Frame));
    compilation_mark(place->call, place->pc, true);
}

static void shift_back(const Instruction *pc)
{
    Place *place = &state.place;
    x86_operate_constant(SUB, in(FRAME), (size_t)(place->call->depth + 1) * sizeof(Frame));
    compilation_mark(place->call, place->pc, false);
    x86_operate_constant(SUB, in(BASE), (size_t)arguments_of(pc) * sizeof(Value));
    place->is_top_record_set = false;
    finish_call(pc);
}

void call_anything(const Instruction *pc)
{
    shift_to_callee(pc, pc->c);
    x86_load_constant(RSI, pc->c);
    x86_call(routines.call_any);
    shift_back(pc);
}

static void call_proto(const Instruction *pc, const Proto *proto)
{
    compilation_keep((Value)proto);
    shift_to_callee(pc, bound_count(proto));
    if (proto->native->current == compilation)
        x86_call(proto->entry);
    else
        x86_call_indirect(x86_absolute(&proto->native->target));
    shift_back(pc);
}

/* Inlining */

static bool can_inline(const Instruction *pc, const Proto *callee)
{
    return state.place.call->depth < MOST_INLINED_CALLS &&
           arguments_of(pc) + callee->register_count < NATIVE_REGISTERS && can_compile(callee);
}

/* The library's functions may well be inside themselves with no recursion, as two `map` stages are.
 */
static bool is_worth_inlining(const Instruction *pc, const Proto *callee)
{
    if (callee->code_count > LONGEST_INLINED || !can_inline(pc, callee))
        return false;
    int recursions = 0;
    for (const Call *call = state.place.call; call != NULL; call = call->caller)
        recursions += call->proto == callee;
    int most_recursions = MOST_INLINED_RECURSIONS * (callee->function->is_library ? 2 : 1);
    int longest =
        compilation->instruction_count < INLINING_BUDGET ? LONGEST_INLINED : ALWAYS_INLINED;
    return callee->code_count <= longest && recursions <= most_recursions;
}

static void enter_inlined(const Instruction *pc, const Proto *callee, int argc)
{
    Slot past_arguments = arguments_of(pc) + argc;
    state.place.call = compilation_inline(state.place.call, state.place.pc, callee);
    state.place.is_top_record_set = false;
    forget_slots_from(past_arguments);
    go_to(0, ARRIVAL_PLAIN);
}

bool inline_delegate(const Instruction *pc, const Delegate *row)
{
    const Var *var = row->function->linked;
    Value fn = var != NULL ? var->fast : NONE;
    if (fn == NONE)
        wait_a_turn();
    bool takes_closure = row->capture_count > 0;
    const Proto *proto =
        is_closure(fn) ? AS(Closure, fn)->function->direct[pc->c + takes_closure] : NULL;
    if (proto == NULL || !is_worth_inlining(pc, proto))
        return false;
    compilation_keep(fn);
    x86_load(RAX, x86_absolute(&var->fast));
    x86_operate_constant(CMP, in(RAX), fn);
    outdated_if(IF_NOT_EQUAL, false);
    Slot window = window_of(pc), last = arguments_of(pc) + pc->c;
    enter_inlined(pc, proto, pc->c);
    if (takes_closure)
        copy_slot(last, window);
    store_constant(window, fn);
    return true;
}

static void return_from_inlined(Slot value)
{
    Place *place = &state.place;
    const Call *callee = place->call;
    Slot window = slot_of(-1);
    const Instruction *call = &callee->caller->proto->code[callee->caller_pc];
    Slot result = callee->caller->offset + call->a;
    Fact fact = fact_at(value);
    Value sample = sample_at(value);
    if (fact.kind == FACT_RAW_DOUBLE)
        x86_double_move(XMM0, xmm_of(value));
    else if (fact.kind != FACT_CONSTANT)
        x86_load(RAX, slot_operand(value));

    place->call = (Call *)callee->caller;
    place->is_top_record_set = false;
    if (place->written_records > callee->depth)
        place->written_records = callee->depth;
    forget_slots_from(window);
    if (fact.kind == FACT_RAW_DOUBLE)
        store_double(result, XMM0);
    else if (fact.kind == FACT_CONSTANT)
        store_constant(result, fact.detail);
    else
        store_value(result, RAX, fact, sample);
    go_to(callee->caller_pc + 1, ARRIVAL_JOINING);
}

bool translate_return(const Instruction *pc)
{
    Slot value = pc->op == OP_RETURN ? slot_of(pc->a) : constant_slot(pc->x.value);
    if (state.place.call->caller != NULL) {
        return_from_inlined(value);
        return true;
    }
    load_value(RAX, value);
    x86_pop(RBP);
    x86_return();
    end_block();
}

/* Calls of closures and vars */

/* The interpreter could not take over half way through the call, so this call out has no waker. It
 * only allocates, and the next one will notice a discard. */
static void gather_rest(const Instruction *pc, const Proto *callee)
{
    Slot rest = arguments_of(pc) + callee->param_count;
    if (pc->c == callee->param_count) {
        store_constant(rest, NIL);
        return;
    }
    begin_call_with_arguments(pc);
    x86_load_constant(RDX, (uint64_t)callee->param_count);
    x86_call(tier_gather_rest);
    forget_slots_from(rest);
}

bool call_function_arity(const Instruction *pc, const Function *function)
{
    const Proto *proto = function_arity(function, pc->c);
    bool is_inlined = proto != NULL && is_worth_inlining(pc, proto);
    if (proto == NULL || (!is_inlined && !compile_entry(proto)))
        return false;
    if (proto->is_variadic)
        gather_rest(pc, proto);
    if (is_inlined)
        enter_inlined(pc, proto, bound_count(proto));
    else
        call_proto(pc, proto);
    return true;
}

void call_var_slowly(const Instruction *pc)
{
    store_constant(window_of(pc), NIL);
    begin_call_with_arguments(pc);
    x86_load_constant(RDX, (uintptr_t)pc->x.var);
    x86_call(tier_call_var);
    finish_call(pc);
}
