/* Emitting the forms that choose, bind, repeat and handle. */
#include "compiler/emitter/emitter.h"

static void emit_statement(Emitter *emitter, const Node *node)
{
    emit_node(emitter, node, take_register(emitter));
    emitter->next_register--;
}

static void emit_statements(Emitter *emitter, const Node *node)
{
    for (int i = 0; i < node->children.count - 1; i++)
        emit_statement(emitter, node_child(node, i));
}

void emit_do(Emitter *emitter, const Node *node, int to)
{
    emit_statements(emitter, node);
    emit_node(emitter, node_last(node), to);
}

/* Jumps to label if node's truth is `when`, and else falls through. */
static void emit_test(Emitter *emitter, const Node *node, bool when, Label *label);

static bool is_redefinable_test(const Node *node)
{
    return node->opcode == OP_UNLESS_NOT || node->opcode == OP_UNLESS_SOME;
}

static bool is_negated_comparison(const Node *node)
{
    const Node *operand = node_child(node, 0);
    return node->opcode == OP_UNLESS_NOT && operand->op == NODE_PRIMITIVE &&
           node_gives_boolean(operand) && !is_redefinable_test(operand);
}

/* Goes on where `not` of this boolean is truthy, and else to is_false. */
static void emit_not_of(Emitter *emitter, bool flag, Label *is_false)
{
    Instruction unless = {.op = OP_UNLESS_NOT_FLAG};
    instruction_set_int(&unless, flag);
    emit_jump(emitter, unless, is_false);
}

/* (not (< a b)) needs no register for the boolean, since each way out of the comparison knows it.
 */
static void emit_negated_comparison(Emitter *emitter, const Node *node, bool when, Label *label)
{
    Label failed = {0}, end = {0};
    Label *is_true = when ? label : &end, *is_false = when ? &end : label;
    emit_test(emitter, node_child(node, 0), false, &failed);
    emit_not_of(emitter, true, is_false);
    emit_goto(emitter, is_true);
    place_label(emitter, &failed);
    emit_not_of(emitter, false, is_false);
    if (when)
        emit_goto(emitter, is_true);
    place_label(emitter, &end);
}

static void emit_primitive_test(Emitter *emitter, const Node *node, bool when, Label *label)
{
    if (node->opcode == OP_IF) {
        emit_test(emitter, node_child(node, 0), !when, label);
        return;
    }
    if (is_negated_comparison(node) && !emitter->unit->is_instrumented) {
        emit_negated_comparison(emitter, node, when, label);
        return;
    }
    Instruction unless = emit_primitive_operands(emitter, node, 0);
    if (!when) {
        emit_jump(emitter, unless, label);
    } else if (unless.op == OP_IF_NIL || unless.op == OP_UNLESS_NIL) {
        unless.op = unless.op == OP_IF_NIL ? OP_UNLESS_NIL : OP_IF_NIL;
        emit_jump(emitter, unless, label);
    } else {
        Label past = {0};
        emit_jump(emitter, unless, &past);
        emit_goto(emitter, label);
        place_label(emitter, &past);
    }
}

static void emit_nested_test(Emitter *emitter, const Node *node, bool when, Label *label)
{
    const Node *test = node_child(node, 0);
    const Node *then = node_child(node, 1), *otherwise = node_child(node, 2);
    Label end = {0};
    if (then->op == NODE_CONST || otherwise->op == NODE_CONST) {
        bool is_then_constant = then->op == NODE_CONST;
        bool constant = is_truthy((is_then_constant ? then : otherwise)->value);
        emit_test(emitter, test, is_then_constant, constant == when ? label : &end);
        emit_test(emitter, is_then_constant ? otherwise : then, when, label);
    } else {
        Label second = {0};
        emit_test(emitter, test, false, &second);
        emit_test(emitter, then, when, label);
        emit_goto(emitter, &end);
        place_label(emitter, &second);
        emit_test(emitter, otherwise, when, label);
    }
    place_label(emitter, &end);
}

/* The debugger shows a test's value, which only for a boolean it can tell from the jump. */
static bool is_made_of_jumps(const Emitter *emitter, const Node *node)
{
    if (node->op == NODE_IF || node->op == NODE_DO)
        return !emitter->unit->is_instrumented || node_gives_boolean(node);
    return node->op == NODE_PRIMITIVE && opcode_table[node->opcode].flow == FLOW_BRANCH;
}

static void emit_test_by_jumps(Emitter *emitter, const Node *node, bool when, Label *label)
{
    if (node->op == NODE_IF) {
        emit_nested_test(emitter, node, when, label);
    } else if (node->op == NODE_DO) {
        emit_statements(emitter, node);
        emit_test(emitter, node_last(node), when, label);
    } else {
        emit_primitive_test(emitter, node, when, label);
    }
}

static void emit_test(Emitter *emitter, const Node *node, bool when, Label *label)
{
    check_c_stack();
    int first_free = emitter->next_register;
    if (is_made_of_jumps(emitter, node)) {
        int outer_site = site_begin(emitter, node, RESULT_BRANCH, !when);
        emit_test_by_jumps(emitter, node, when, label);
        site_end(emitter, outer_site);
    } else if (node->op != NODE_CONST) {
        Instruction jump = {.op = when ? OP_IF : OP_UNLESS, .a = emit_operand(emitter, node)};
        emit_jump(emitter, jump, label);
    } else if (is_truthy(node->value) == when) {
        emit_goto(emitter, label);
    }
    emitter->next_register = first_free;
}

void emit_comparison(Emitter *emitter, const Node *node, int to)
{
    if (is_redefinable_test(node)) {
        int operand = emit_operand(emitter, node_child(node, 0));
        emit_abc(emitter, node->opcode == OP_UNLESS_NOT ? OP_NOT : OP_SOME, to, operand, 0);
        return;
    }
    Label is_false = {0}, end = {0};
    emit_primitive_test(emitter, node, false, &is_false);
    emit_const(emitter, to, TRUE_VALUE);
    emit_goto(emitter, &end);
    place_label(emitter, &is_false);
    emit_const(emitter, to, FALSE_VALUE);
    place_label(emitter, &end);
}

static void emit_branch(Emitter *emitter, const Node *node, int to)
{
    int site = emitter->sites.count;
    emit_node(emitter, node, to);
    if (site < emitter->sites.count)
        emitter->sites.items[site].is_branch = true;
}

void emit_if(Emitter *emitter, const Node *node, int to)
{
    const Node *test = node_child(node, 0);
    /* The :else of a cond needs no jump over its absent other branch. */
    if (test->op == NODE_CONST) {
        emit_node(emitter, node_child(node, is_truthy(test->value) ? 1 : 2), to);
        return;
    }
    Label otherwise = {0}, end = {0};
    emit_test(emitter, test, false, &otherwise);
    emit_branch(emitter, node_child(node, 1), to);
    emit_goto(emitter, &end);
    place_label(emitter, &otherwise);
    emit_branch(emitter, node_child(node, 2), to);
    place_label(emitter, &end);
}

void emit_case(Emitter *emitter, const Node *node, int to)
{
    int branch_count = checked_count(emitter, node->children.count - 1);
    int first_free = emitter->next_register;
    int subject = emit_operand(emitter, node_child(node, 0));
    emitter->next_register = first_free;
    emit(emitter,
         (Instruction){.op = OP_CASE, .a = subject, .c = branch_count - 1, .x.value = node->value});

    bool is_reachable = emitter->is_reachable;
    Label *branches = NEW_ARRAY(Label, branch_count);
    for (int i = 0; i < branch_count; i++) {
        emitter->is_reachable = is_reachable;
        emit_goto(emitter, &branches[i]);
    }
    Label end = {0};
    for (int i = 0; i < branch_count; i++) {
        emit_goto(emitter, &end);
        place_label(emitter, &branches[i]);
        emit_branch(emitter, node_child(node, i + 1), to);
    }
    place_label(emitter, &end);
}

void emit_let(Emitter *emitter, const Node *node, int to)
{
    const Scope *outer_scope = emitter->scope;
    Loop outer_loop = emitter->loop;
    for (int i = 0; i < node->children.count - 1; i++) {
        const Node *binding = node_child(node, i);
        if (binding->binding->twin != NULL) {
            binding->binding->reg = binding->binding->twin->reg;
            continue;
        }
        binding->binding->reg = take_register(emitter);
        emit_node(emitter, node_child(binding, 0), binding->binding->reg);
        emit_push_frame(emitter, binding->frame, binding->binding);
    }
    /* To the debugger, entering a loop and going round it must be different instructions. */
    if (node->op == NODE_LOOP && node->children.count == 1 && emitter->scope != NULL)
        emit(emitter, (Instruction){.op = OP_POP_FRAMES, .x.scope = emitter->scope});
    if (node->op == NODE_LOOP)
        emitter->loop = (Loop){emitter->code.count, node, emitter->scope};
    emit_node(emitter, node_last(node), to);
    emitter->loop = outer_loop;
    emit_pop_frames(emitter, outer_scope);
}

/* The new values from this one on can go straight to their locals, because nothing evaluated after
 * each reads its local. In instrumented code the debugger may, so only the last does. */
static int first_direct_value(const Emitter *emitter, const Node *recur, Node *const *locals)
{
    int count = recur->children.count;
    if (emitter->unit->is_instrumented)
        return count > 0 ? count - 1 : 0;
    for (int i = count - 2; i >= 0; i--) {
        for (int later = i + 1; later < count; later++) {
            if (node_uses(node_child(recur, later), locals[i]->binding))
                return i + 1;
        }
    }
    return 0;
}

void emit_recur(Emitter *emitter, const Node *node)
{
    Loop loop = emitter->loop;
    Node *const *locals = loop.node->children.items + loop.node->is_method;
    int copied = first_direct_value(emitter, node, locals);
    int temporaries = emitter->next_register;
    for (int i = 0; i < copied; i++)
        emit_node(emitter, node_child(node, i), take_register(emitter));
    /* With a register above it, no local is taken for the window of a call. */
    take_register(emitter);
    for (int i = copied; i < node->children.count; i++)
        emit_node(emitter, node_child(node, i), locals[i]->binding->reg);

    const Scope *scope = emitter->scope;
    emit_pop_frames(emitter, loop.scope);
    emit(emitter, (Instruction){.op = OP_RECUR,
                                .a = copied > 0 ? locals[0]->binding->reg : 0,
                                .b = temporaries,
                                .c = copied,
                                .x.value = (Value)loop.start});
    emitter->scope = scope;
}

/* Starts the code that takes what the instructions from start to end throw. */
static void begin_handler(Emitter *emitter, int start, int end, Class *catches, int exception)
{
    if (start == end)
        return;
    LIST_PUSH(emitter->handlers, (Handler){start, end, emitter->code.count, exception, catches});
    emitter->is_reachable = true;
    if (emitter->scope != NULL)
        emit(emitter, (Instruction){.op = OP_POP_FRAMES, .x.scope = emitter->scope});
}

static void emit_catch(Emitter *emitter, const Node *node, int start, int end, int to)
{
    const Scope *outer_scope = emitter->scope;
    const Node *binding = node_child(node, 0);
    binding->binding->reg = take_register(emitter);
    begin_handler(emitter, start, end, AS(Class, node->value), binding->binding->reg);
    emit_push_frame(emitter, binding->frame, binding->binding);
    emit_node(emitter, node_last(node), to);
    emit_pop_frames(emitter, outer_scope);
    emitter->next_register--;
}

static void emit_body_and_catches(Emitter *emitter, const Node *node, int to)
{
    Label done = {0};
    int start = emitter->code.count;
    emit_node(emitter, node_child(node, 0), to);
    int end = emitter->code.count;
    for (int i = 1; i < node->children.count - node->has_finally; i++) {
        emit_goto(emitter, &done);
        emit_catch(emitter, node_child(node, i), start, end, to);
    }
    place_label(emitter, &done);
}

/* There is one copy of a finally's code. `thrown` tells it how to go on: nil for normally. */
void emit_try(Emitter *emitter, const Node *node, int to)
{
    int result = take_register(emitter);
    if (!node->has_finally) {
        emit_body_and_catches(emitter, node, result);
        emit_move(emitter, to, result);
        return;
    }
    int thrown = take_register(emitter);
    emit_const(emitter, result, NIL);
    int start = emitter->code.count;
    emit_body_and_catches(emitter, node, result);
    int end = emitter->code.count;

    Label finally = {0};
    emit_const(emitter, thrown, NIL);
    if (emitter->scope != NULL)
        emit_goto(emitter, &finally);
    begin_handler(emitter, start, end, NULL, thrown);
    place_label(emitter, &finally);
    emit_statement(emitter, node_last(node));
    emit_abc(emitter, OP_END_FINALLY, thrown, 0, 0);
    emit_move(emitter, to, result);
}
