/* The validator: checks code independently of the emitter, so that a fault in the compiler is an
 * error with a place rather than a crash. Assembly that it accepts cannot crash the VM.
 *
 * It checks each instruction's operands, and then follows every path to see that registers are
 * written before they are read and that lexical frames are pushed and popped in balance. */
#include "compiler/data/data.h"
#include "vm/base/bitset.h"
#include "vm/collections/map.h"
#include "vm/exec/error.h"
#include "vm/text/text.h"

/* What holds on every path to an instruction. */
typedef struct State {
    const Scope *scope;
    bool is_scope_unknown; /* at a handler, until it pops to a frame of its choosing */
    uint64_t written[];
} State;

typedef struct Check {
    const Proto *proto;
    int pc;
    size_t words;
    State **at_target; /* for each instruction that something jumps to */
    bool must_repeat;
} Check;

void refuse_code(const char *function, int offset, Value instruction, Value fault)
{
    Value shown = instruction == NIL ? NIL : string_format(", %V", instruction);
    Value message =
        string_format("Invalid code in %s at offset %d%S: %S", function, offset, shown, fault);
    Value error = exception_new(CLS(ExceptionInfo), message, NIL);
    AS(Exception, error)->data =
        MAP_OF(KEYWORD("function"), string_from_c(function), KEYWORD("offset"), fixnum(offset),
               KEYWORD("instruction"), instruction, KEYWORD("error"), fault);
    throw_value(error);
}

static _Noreturn void refuse(const Check *check, const char *fault)
{
    const Proto *proto = check->proto;
    Value instruction =
        check->pc < proto->code_count ? instruction_to_data(proto, check->pc, false) : NIL;
    refuse_code(proto->function->name, check->pc, instruction, string_from_c(fault));
}

static void require(const Check *check, bool condition, const char *fault)
{
    if (unlikely(!condition))
        refuse(check, fault);
}

static int capture_total(const Function *function)
{
    return function->capture_count + function->kept_count;
}

static void check_jumps(const Check *check, const Instruction *instruction)
{
    const Proto *proto = check->proto;
    for (int i = instruction_successor_count(instruction) - 1; i >= 0; i--) {
        int target = instruction_successor(proto, check->pc, i);
        require(check, target >= 0 && target < proto->code_count, "control leaves the code");
        require(check, target > check->pc || instruction_may_loop(instruction), "a backward jump");
        require(check, instruction->op != OP_CASE || proto->code[target].op == OP_JUMP,
                "a branch of a CASE is not a JUMP");
    }
}

static void check_operands(const Check *check, const Instruction *instruction)
{
    const Proto *proto = check->proto;
    RegisterUse use = instruction_registers(instruction);
    RegisterRange ranges[] = {use.reads[0], use.reads[1], use.reads[2], use.writes};
    for (size_t i = 0; i < COUNT_OF(ranges); i++)
        require(check, ranges[i].first + ranges[i].count <= proto->register_count,
                "a register is out of range");
    if (instruction->op == OP_CAPTURE)
        require(check, instruction->b < proto->function->capture_count, "no such capture");
    if (instruction->op == OP_CLOSURE)
        require(check, instruction->c == instruction->x.function->capture_count,
                "the wrong number of captures");
    if (instruction->op == OP_MAP || instruction->op == OP_DISTINCT_MAP)
        require(check, instruction->c % 2 == 0, "a key has no value");
    const Site *site = proto_site(proto, check->pc);
    require(check, site->start <= check->pc && check->pc < site->end,
            "it lies outside the form that it came from");
    check_jumps(check, instruction);
}

static void check_handlers(const Check *check)
{
    const Proto *proto = check->proto;
    for (int i = 0; i < proto->handler_count; i++) {
        const Handler *handler = &proto->handlers[i];
        require(check,
                0 <= handler->start && handler->start <= handler->end &&
                    handler->end <= handler->target && handler->target < proto->code_count,
                "a handler does not follow the code that it covers");
        require(check,
                handler->exception_register >= 0 &&
                    handler->exception_register < proto->register_count,
                "a handler's register is out of range");
    }
}

static size_t state_size(const Check *check)
{
    return sizeof(State) + check->words * sizeof(uint64_t);
}

static State *state_copy(const Check *check, const State *state)
{
    return memcpy(heap_alloc(state_size(check)), state, state_size(check));
}

/* Returns whether less is now known at the target than before. */
static bool merge_into(Check *check, int target, const State *state)
{
    State *known = check->at_target[target];
    bool changed = known == NULL;
    if (known == NULL)
        known = check->at_target[target] = state_copy(check, state);
    require(check,
            known->scope == state->scope && known->is_scope_unknown == state->is_scope_unknown,
            "paths meet with different lexical frames");
    for (size_t i = 0; i < check->words; i++) {
        changed |= (known->written[i] & ~state->written[i]) != 0;
        known->written[i] &= state->written[i];
    }
    return changed;
}

static void flow_to(Check *check, int target, const State *state)
{
    if (merge_into(check, target, state) && target <= check->pc)
        check->must_repeat = true;
}

static void flow_to_handlers(Check *check, const State *state)
{
    const Proto *proto = check->proto;
    for (int i = 0; i < proto->handler_count; i++) {
        const Handler *handler = &proto->handlers[i];
        if (check->pc < handler->start || check->pc >= handler->end)
            continue;
        State *thrown = state_copy(check, state);
        thrown->scope = NULL;
        thrown->is_scope_unknown = proto->scope != NULL && proto->scope_at == NULL;
        bitset_add(thrown->written, handler->exception_register);
        flow_to(check, handler->target, thrown);
    }
}

static void check_location(const Check *check, const State *state, Location location)
{
    const Proto *proto = check->proto;
    if (location.is_capture)
        require(check, location.index >= 0 && location.index < capture_total(proto->function),
                "no such capture");
    else if (location.index != -1)
        require(check,
                location.index >= 0 && location.index < proto->register_count &&
                    bitset_has(state->written, location.index),
                "a local's register has not been written");
}

/* The debugger may read any local of any frame on the stack, whenever something throws. */
static void check_frames(const Check *check, const State *state, const Scope *top)
{
    for (const Scope *scope = top; scope != NULL; scope = scope->parent) {
        for (int i = 0; i < scope->count; i++)
            check_location(check, state, scope->locals[i].location);
    }
}

static bool is_on_stack(const Scope *scope, const Scope *top)
{
    while (top != NULL && top != scope)
        top = top->parent;
    return top != NULL;
}

static void step_frames(const Check *check, State *state, const Instruction *instruction)
{
    const Scope *scope = instruction->x.scope;
    if (instruction->op == OP_POP_FRAMES) {
        require(check,
                is_on_stack(check->proto->scope, scope) &&
                    (state->is_scope_unknown || is_on_stack(scope, state->scope)),
                "it pops to a frame that is not on the stack");
        if (state->is_scope_unknown)
            check_frames(check, state, scope);
        state->scope = scope;
        state->is_scope_unknown = false;
        return;
    }
    require(check, !state->is_scope_unknown, "a handler must first pop the frames of its body");
    if (instruction->op != OP_PUSH_FRAME)
        return;
    require(check, scope->parent != NULL && scope->parent == state->scope,
            "the frame's parent is not on top");
    for (int i = 0; i < scope->count; i++)
        check_location(check, state, scope->locals[i].location);
    state->scope = scope;
}

/* Where a table gives the frames, State.scope stays NULL. Gives the top one. */
static const Scope *check_tabled_frames(const Check *check, const State *state)
{
    const Proto *proto = check->proto;
    const Scope *top = proto->scope_at[check->pc];
    require(check, is_on_stack(proto->scope, top), "its frame is not one of this function");
    bool is_new = check->at_target[check->pc] != NULL || top != proto->scope_at[check->pc - 1];
    if (is_new && top != proto->scope)
        check_frames(check, state, top);
    return top;
}

static void forget_from(const Check *check, State *state, int first)
{
    size_t word = (size_t)first / 64;
    state->written[word] &= ((uint64_t)1 << (first % 64)) - 1;
    while (++word < check->words)
        state->written[word] = 0;
}

static void step(Check *check, State *state, const Instruction *instruction)
{
    RegisterUse use = instruction_registers(instruction);
    for (size_t operand = 0; operand < COUNT_OF(use.reads); operand++) {
        for (int i = 0; i < use.reads[operand].count; i++)
            require(check, bitset_has(state->written, use.reads[operand].first + i),
                    "a register is read before it is written");
    }
    for (int i = 0; instruction->op == OP_CLOSURE && i < instruction->x.function->kept_count; i++)
        check_location(check, state, instruction->x.function->kept[i]);
    if (check->proto->scope_at == NULL)
        step_frames(check, state, instruction);
    const Scope *top = check->proto->scope_at ? check_tabled_frames(check, state) : state->scope;
    if (instruction_is_call(instruction)) {
        forget_from(check, state, instruction->b);
        check_frames(check, state, top);
    }
    flow_to_handlers(check, state);
    for (int i = 0; i < use.writes.count; i++)
        bitset_add(state->written, use.writes.first + i);
}

/* One pass in order of address. `state` is NULL where nothing falls through. */
static void follow_paths(Check *check)
{
    const Proto *proto = check->proto;
    State *state = NULL;
    for (check->pc = 0; check->pc < proto->code_count; check->pc++) {
        int pc = check->pc;
        if (check->at_target[pc] != NULL) {
            if (state != NULL)
                merge_into(check, pc, state);
            state = state_copy(check, check->at_target[pc]);
        }
        if (state == NULL)
            continue;
        const Instruction *instruction = &proto->code[pc];
        step(check, state, instruction);
        Flow flow = opcode_table[instruction->op].flow;
        bool falls_through = flow == FLOW_NEXT || flow == FLOW_BRANCH;
        for (int i = falls_through ? 1 : 0; i < instruction_successor_count(instruction); i++)
            flow_to(check, instruction_successor(proto, pc, i), state);
        if (!falls_through)
            state = NULL;
    }
}

/* A function that runs once copies its captures to registers first, and its frames show those. */
static void check_entry_frames(const Check *check, const State *entry)
{
    const Proto *proto = check->proto;
    require(check, (proto->scope != NULL) == proto->function->is_instrumented,
            "only some arities have frames");
    if (proto->scope == NULL)
        return;
    State *state = state_copy(check, entry);
    for (int pc = 0; pc < proto->code_count && proto->code[pc].op == OP_CAPTURE; pc++)
        bitset_add(state->written, proto->code[pc].a);
    check_frames(check, state, proto->scope);
}

void validate_proto(Proto *proto)
{
    Check check = {.proto = proto, .words = bitset_words(proto->register_count)};
    int parameters = proto->param_count + proto->is_variadic;
    require(&check, proto->code_count > 0, "there is no code");
    require(&check, parameters <= proto->register_count && proto->register_count <= MAX_REGISTERS,
            "the number of registers is out of range");
    check_handlers(&check);
    for (; check.pc < proto->code_count; check.pc++)
        check_operands(&check, &proto->code[check.pc]);

    check.at_target = NEW_ARRAY(State *, proto->code_count);
    State *entry = check.at_target[0] = heap_alloc(state_size(&check));
    entry->scope = proto->scope_at == NULL ? proto->scope : NULL;
    for (int i = 0; i < parameters; i++)
        bitset_add(entry->written, i);
    check.pc = 0;
    check_entry_frames(&check, entry);
    do {
        check.must_repeat = false;
        follow_paths(&check);
    } while (check.must_repeat);
}

void pass_validate(Unit *unit)
{
    function_each_proto(unit->function, validate_proto);
}
