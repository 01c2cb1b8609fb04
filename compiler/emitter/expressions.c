/* Emitting any node, and the nodes that compute a value without a choice. */
#include "compiler/emitter/emitter.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"

/* A recording has a step for each name that is read, so it gets a site, if often an empty one. */
static int emit_local_operand(Emitter *emitter, const Node *node)
{
    if (!emitter->unit->is_instrumented || !node->is_written)
        return emit_binding_operand(emitter, node->binding);
    int outer_site = site_begin(emitter, node, RESULT_IN_REGISTER, NO_REGISTER);
    int reg = emit_binding_operand(emitter, node->binding);
    emitter->sites.items[emitter->site].result = reg;
    site_end(emitter, outer_site);
    return reg;
}

int emit_operand(Emitter *emitter, const Node *node)
{
    if (node->op == NODE_LOCAL)
        return emit_local_operand(emitter, node);
    int reg = take_register(emitter);
    emit_node(emitter, node, reg);
    return reg;
}

/* Evaluates node's children from `first` on into new consecutive registers. */
static void emit_children(Emitter *emitter, const Node *node, int first)
{
    for (int i = first; i < node->children.count; i++)
        emit_node(emitter, node_child(node, i), take_register(emitter));
}

/* Calls on the children from `first_argument` on. A destination that is the topmost register can
 * hold the function too. */
static void emit_call(Emitter *emitter, Instruction call, const Node *node, int first_argument)
{
    call.b = call.a == emitter->next_register - 1 ? call.a : take_register(emitter);
    call.c = node->children.count - first_argument;
    if (call.op == OP_CALL)
        emit_node(emitter, node_child(node, 0), call.b);
    emit_children(emitter, node, first_argument);
    emit(emitter, call);
}

static void emit_invoke(Emitter *emitter, const Node *node, int to)
{
    const Node *head = node_child(node, 0);
    Opcode op = head->op == NODE_VAR     ? OP_CALL_VAR
                : head->op == NODE_CONST ? OP_CALL_CONST
                                         : OP_CALL;
    Value callee = op == OP_CALL ? NIL : head->value;
    /* Whether redefining `inc` reaches this call must not depend on an optional pass. */
    if (op == OP_CALL_VAR && is_fixed_core_call(node)) {
        op = OP_CALL_CONST;
        callee = (Value)AS(Var, head->value)->builtin;
    }
    emit_call(emitter, (Instruction){.op = op, .a = to, .x.value = callee}, node, 1);
}

static bool has_distinct_constant_keys(const Node *map)
{
    Value keys = set_empty();
    for (int i = 0; i < map->children.count; i += 2) {
        const Node *key = node_child(map, i);
        if (key->op != NODE_CONST || coll_contains(keys, key->value))
            return false;
        keys = coll_conj(keys, key->value);
    }
    return true;
}

static void emit_collection(Emitter *emitter, Opcode op, const Node *node, int to)
{
    int first = emitter->next_register;
    emit_children(emitter, node, 0);
    emit_abc(emitter, op, to, first, node->children.count);
}

Instruction emit_primitive_operands(Emitter *emitter, const Node *node, int to)
{
    const OpcodeInfo *info = &opcode_table[node->opcode];
    Instruction instruction = {.op = node->opcode, .a = to};
    uint16_t *operand = info->a == OPERAND_OUT ? &instruction.b : &instruction.a;
    uint16_t *second = info->a == OPERAND_OUT ? &instruction.c : &instruction.b;
    *operand = emit_operand(emitter, node_child(node, 0));
    if (node->children.count > 1)
        *second = emit_operand(emitter, node_child(node, 1));
    else if (info->b == OPERAND_INT)
        instruction_set_int(&instruction, (int32_t)fixnum_value(node->value));
    else if (info->c == OPERAND_INDEX)
        instruction.c = fixnum_value(node->value);
    else
        instruction.x.value = node->value;
    return instruction;
}

static void emit_set_field(Emitter *emitter, const Node *node, int to)
{
    int value = emit_operand(emitter, node_child(node, 0));
    int instance = emit_binding_operand(emitter, node->binding->instance);
    emit_abc(emitter, OP_SET_FIELD, instance, value, node->binding->field);
    emit_move(emitter, to, value);
}

/* Instrumented code keeps what follows a throw, for the debugger to go on with. */
static void emit_throw(Emitter *emitter, const Node *node, int to)
{
    int exception = emit_operand(emitter, node_child(node, 0));
    if (emitter->unit->is_instrumented)
        emit_abc(emitter, OP_RAISE, to, exception, 0);
    else
        emit_abc(emitter, OP_THROW, exception, 0, 0);
}

/* `to` is a register. It is written last, so the node may read what it held. */
static void emit_value(Emitter *emitter, const Node *node, int to)
{
    switch (node->op) {
    case NODE_CONST:
        emit_const(emitter, to, node->value);
        break;
    case NODE_LOCAL:
        emit_load(emitter, node->binding, to);
        break;
    case NODE_VAR:
        emit(emitter, (Instruction){.op = OP_GET_VAR, .a = to, .x.value = node->value});
        break;
    case NODE_FN:
        emit_closure(emitter, node, to);
        break;
    case NODE_INVOKE:
        emit_invoke(emitter, node, to);
        break;
    case NODE_PRIMITIVE:
        if (opcode_table[node->opcode].flow == FLOW_BRANCH)
            emit_comparison(emitter, node, to);
        else
            emit(emitter, emit_primitive_operands(emitter, node, to));
        break;
    case NODE_VECTOR:
        emit_collection(emitter, OP_VECTOR, node, to);
        break;
    case NODE_MAP:
        emit_collection(emitter, has_distinct_constant_keys(node) ? OP_DISTINCT_MAP : OP_MAP, node,
                        to);
        break;
    case NODE_SET:
        emit_collection(emitter, OP_SET, node, to);
        break;
    case NODE_THROW:
        emit_throw(emitter, node, to);
        break;
    case NODE_SET_FIELD:
        emit_set_field(emitter, node, to);
        break;
    default:
        emit_call(emitter, (Instruction){.op = OP_CALL_CONST, .a = to, .x.value = node->value},
                  node, 0);
    }
}

/* Returns false unless node is one that hands its destination on to its parts. */
static bool emit_control(Emitter *emitter, const Node *node, int to)
{
    switch (node->op) {
    case NODE_DO:
        emit_do(emitter, node, to);
        return true;
    case NODE_IF:
        emit_if(emitter, node, to);
        return true;
    case NODE_CASE:
        emit_case(emitter, node, to);
        return true;
    case NODE_LET:
    case NODE_LOOP:
        emit_let(emitter, node, to);
        return true;
    case NODE_LETFN:
        emit_letfn(emitter, node, to);
        return true;
    case NODE_RECUR:
        emit_recur(emitter, node);
        return true;
    case NODE_TRY:
        emit_try(emitter, node, to);
        return true;
    default:
        return false;
    }
}

static int emit_returned_value(Emitter *emitter, const Node *node)
{
    if (node->op == NODE_LOCAL)
        return emit_binding_operand(emitter, node->binding);
    int reg = take_register(emitter);
    emit_value(emitter, node, reg);
    return reg;
}

void emit_node(Emitter *emitter, const Node *node, int to)
{
    check_c_stack();
    if (node->is_unused)
        return;
    int first_free = emitter->next_register;
    int outer_site =
        site_begin(emitter, node, to == TO_CALLER ? RESULT_RETURNED : RESULT_IN_REGISTER, to);
    if (!emit_control(emitter, node, to)) {
        if (to == TO_CALLER)
            emit_move(emitter, TO_CALLER, emit_returned_value(emitter, node));
        else
            emit_value(emitter, node, to);
    }
    site_end(emitter, outer_site);
    emitter->next_register = first_free;
}
