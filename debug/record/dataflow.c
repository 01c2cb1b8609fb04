/* Making an arity's dataflow from its instructions. */
#include "debug/record/dataflow.h"

#include <assert.h>

#include "debug/context/sites.h"
#include "vm/code/opcodes.h"
#include "vm/collections/collection.h"
#include "vm/exec/call.h"
#include "vm/numbers/number.h"
#include "vm/object/member.h"
#include "vm/object/namespace.h"
#include "vm/object/var.h"
#include "vm/text/text.h"

/* Finding a constant reads the list around it again, which is too slow for each of a long list. */
#define LONGEST_SEARCHED_TEXT 2000

/* The builtins that instructions stand for. Any other that has a value computes it. */
static const char *const builtin_names[OPCODE_COUNT] = {
    [OP_FIELD] = READ_FIELD_NAME,

    [OP_VECTOR] = "clojure.core/vector",
    [OP_MAP] = "clojure.core/hash-map",
    [OP_DISTINCT_MAP] = "clojure.core/hash-map",
    [OP_SET] = "clojure.core/hash-set",
    [OP_UNCHECKED_ADD] = "clojure.core/unchecked-add",
    [OP_TO_LONG] = "clojure.core/long",
    [OP_TO_INT] = "clojure.core/int",
    [OP_TO_DOUBLE] = "clojure.core/double",
    [OP_NTH] = "clojure.core/nth",
    [OP_NTH_OR_NIL] = "clojure.core/nth",
    [OP_GET] = "clojure.core/get",
    [OP_GET_KEYWORD] = "clojure.core/get",
    [OP_AGET] = "clojure.core/aget",
};

typedef struct Builder {
    const Proto *proto;
    Dataflow *flow;
    int pc;
    int spare; /* a register that the code does not use */
} Builder;

bool site_is_findable_literal(const Proto *proto, const Site *site)
{
    return site_is_literal(site) && site->span.end - site->span.start <= LONGEST_SEARCHED_TEXT &&
           !site_is_recorded(proto, site);
}

/* Operands that are added after this belong to it. */
static void add_operation(const Builder *builder, OperationKind kind, int to, Value detail)
{
    const Proto *proto = builder->proto;
    const Site *site = proto_site(proto, builder->pc);
    bool is_literal = kind == DOES_CONSTANT && site_is_findable_literal(proto, site);
    LIST_PUSH(builder->flow->operations,
              (Operation){.kind = kind,
                          .to = to,
                          .first_operand = builder->flow->operands.count,
                          .expression = expression_around(proto, builder->pc),
                          .literal = is_literal ? (int)(site - proto->sites) : 0,
                          .is_written = site->is_written,
                          .detail = detail});
}

static void add_operands(const Builder *builder, int first, int count)
{
    Dataflow *flow = builder->flow;
    for (int i = 0; i < count; i++)
        LIST_PUSH(flow->operands, first + i);
    flow->operations.items[flow->operations.count - 1].operand_count += count;
}

static void add_unary(const Builder *builder, OperationKind kind, int to, int operand)
{
    add_operation(builder, kind, to, NIL);
    add_operands(builder, operand, 1);
}

static Value name_of_var(const Var *var)
{
    Value ns = var->ns != NULL ? AS(Symbol, var->ns->name)->name : NIL;
    return is_symbol(var->name) ? symbol_new(ns, AS(Symbol, var->name)->name) : SYMBOL("unnamed");
}

static bool is_empty_collection(Value v)
{
    return has_trait(v, TRAIT_COUNTED) && !(class_of(v)->flags & CLASS_DEFINED) &&
           coll_count(v) == 0;
}

/* Any other collection that is written is a step, so the log has it. */
static void add_constant(const Builder *builder, int to, Value v)
{
    if (is_var(v))
        add_operation(builder, DOES_NAME_VAR, to, name_of_var(AS(Var, v)));
    else if (!is_object(v) || is_keyword(v) || is_string(v) || is_symbol(v) || is_number(v) ||
             is_empty_collection(v))
        add_operation(builder, DOES_CONSTANT, to, v);
    else
        add_operation(builder, DOES_LITERAL, to, NIL);
}

static Value name_of_member(const MemberSite *site)
{
    if (site->owner == NULL)
        return symbol_new(NIL, string_format(".%s", site->name));
    if (site->kind == MEMBER_CONSTRUCTOR)
        return symbol_new(NIL, string_format("%s.", site->owner->name));
    return symbol_new(string_from_c(site->owner->name), string_from_c(site->name));
}

static void add_constant_call(const Builder *builder, int to, Value callee)
{
    if (has_class(callee, CLS(MemberSite))) {
        add_operation(builder, DOES_CALL_HOST, to, name_of_member(AS(MemberSite, callee)));
    } else if (has_class(callee, CLS(Builtin))) {
        add_operation(builder, DOES_CALL_BUILTIN, to, symbol_from_c(function_name(callee)));
    } else {
        if (has_trait(callee, TRAIT_COLL))
            add_operation(builder, DOES_CONSTANT, builder->spare, callee);
        else
            add_constant(builder, builder->spare, callee);
        add_unary(builder, DOES_CALL, to, builder->spare);
    }
}

static Value function_id(const Function *function)
{
    return fixnum((int64_t)((uintptr_t)function / sizeof(Value)));
}

static void add_closure(const Builder *builder, const Instruction *instruction)
{
    const Function *function = instruction->x.function;
    add_operation(builder, DOES_CLOSE, instruction->a, function_id(function));
    add_operands(builder, instruction->b, instruction->c);
    for (int i = 0; i < function->kept_count; i++) {
        Location at = function->kept[i];
        add_operands(builder, at.is_capture ? CAPTURE_OPERAND(at.index) : at.index, 1);
    }
}

/* The operands of a builtin come in the order of its arguments, with a key or a number last. */
static void add_builtin(const Builder *builder, const Instruction *instruction)
{
    const OpcodeInfo *info = &opcode_table[instruction->op];
    bool has_key = info->x == OPERAND_KEYWORD || info->c == OPERAND_INDEX;
    if (has_key)
        add_constant(builder, builder->spare,
                     info->c == OPERAND_INDEX ? fixnum(instruction->c) : instruction->x.value);
    add_operation(builder, DOES_CALL_BUILTIN, instruction->a,
                  symbol_from_c(builtin_names[instruction->op]));
    RegisterUse use = instruction_registers(instruction);
    for (size_t i = 0; i < COUNT_OF(use.reads); i++)
        add_operands(builder, use.reads[i].first, use.reads[i].count);
    add_operands(builder, builder->spare, has_key);
}

static void add_instruction(const Builder *builder)
{
    const Instruction *instruction = &builder->proto->code[builder->pc];
    int a = instruction->a, b = instruction->b, c = instruction->c;
    switch (instruction->op) {
    case OP_MOVE:
        add_unary(builder, DOES_COPY, a, b);
        break;
    case OP_SELF:
        add_unary(builder, DOES_COPY, a, OWN_FUNCTION);
        break;
    case OP_CAPTURE:
        add_unary(builder, DOES_COPY, a, CAPTURE_OPERAND(b));
        break;
    case OP_RECUR:
        for (int i = 0; i < c; i++)
            add_unary(builder, DOES_COPY, a + i, b + i);
        break;
    case OP_CONST:
        add_constant(builder, a, instruction->x.value);
        break;
    case OP_GET_VAR:
        add_operation(builder, DOES_READ_VAR, a, name_of_var(instruction->x.var));
        break;
    case OP_CLOSURE:
        add_closure(builder, instruction);
        break;
    case OP_CALL:
        add_operation(builder, DOES_CALL, a, NIL);
        add_operands(builder, b, c + 1);
        break;
    case OP_CALL_VAR:
        add_operation(builder, DOES_CALL_VAR, a, name_of_var(instruction->x.var));
        add_operands(builder, b + 1, c);
        break;
    case OP_CALL_CONST:
        add_constant_call(builder, a, instruction->x.value);
        add_operands(builder, b + 1, c);
        break;
    case OP_RETURN:
        add_unary(builder, DOES_RETURN, builder->spare, a);
        break;
    case OP_RAISE:
        add_unary(builder, DOES_THROW, a, b);
        break;
    case OP_SET_FIELD:
        add_constant(builder, builder->spare, fixnum(c));
        add_operation(builder, DOES_CALL_BUILTIN, builder->spare, symbol_from_c(SET_FIELD_NAME));
        add_operands(builder, a, 1);
        add_operands(builder, builder->spare, 1);
        add_operands(builder, b, 1);
        break;
    default:
        if (builtin_names[instruction->op] != NULL)
            add_builtin(builder, instruction);
        else if (opcode_table[instruction->op].a == OPERAND_OUT)
            add_operation(builder, DOES_CALL_BUILTIN, a, symbol_from_c(COMPUTE_NAME));
    }
}

static int register_caught_at(const Proto *proto, int pc)
{
    for (int i = 0; i < proto->handler_count; i++)
        if (proto->handlers[i].target == pc && proto->handlers[i].catches != NULL)
            return proto->handlers[i].exception_register;
    return NO_REGISTER;
}

static Dataflow *dataflow_new(const Score *score)
{
    const Proto *proto = score->proto;
    Dataflow *flow = NEW(Dataflow);
    *flow = (Dataflow){.name = proto->function->name,
                       .function_id = function_id(proto->function),
                       .is_variadic = proto->is_variadic};
    Builder builder = {proto, flow, 0, proto->register_count};
    for (; builder.pc < proto->code_count; builder.pc++) {
        int point = score->point_at[builder.pc];
        if (point == flow->blocks.count)
            LIST_PUSH(flow->blocks,
                      (Block){flow->operations.count, register_caught_at(proto, builder.pc), 0});
        if (point != NO_POINT || proto->code[builder.pc].op == OP_CAPTURE)
            add_instruction(&builder);
    }
    LIST_PUSH(flow->blocks, (Block){flow->operations.count, NO_REGISTER, 0});
    assert(flow->blocks.count == score->points.count + 1);
    return flow;
}

Dataflow *score_dataflow(const Score *score)
{
    Dataflow *flow = __atomic_load_n(&score->dataflow, __ATOMIC_ACQUIRE);
    if (flow == NULL && score->proto != NULL) {
        flow = dataflow_new(score);
        __atomic_store_n(&((Score *)score)->dataflow, flow, __ATOMIC_RELEASE);
    }
    return flow;
}
