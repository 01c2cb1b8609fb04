/* The emitter's lowest layer: appending instructions, and the tables that go with them. */
#include "compiler/emitter/emitter.h"
#include "compiler/syntax_error.h"

void emit(Emitter *emitter, Instruction instruction)
{
    if (!emitter->is_reachable)
        return;
    LIST_PUSH(emitter->code, instruction);
    LIST_PUSH(emitter->site_of, emitter->site);
    Flow flow = opcode_table[instruction.op].flow;
    emitter->is_reachable = flow != FLOW_JUMP && flow != FLOW_LEAVE;
}

void emit_abc(Emitter *emitter, Opcode op, int a, int b, int c)
{
    emit(emitter, (Instruction){.op = op, .a = a, .b = b, .c = c});
}

void emit_const(Emitter *emitter, int to, Value value)
{
    emit(emitter, (Instruction){.op = OP_CONST, .a = to, .x.value = value});
}

void emit_move(Emitter *emitter, int to, int from)
{
    if (to == TO_CALLER)
        emit_abc(emitter, OP_RETURN, from, 0, 0);
    else if (to != from)
        emit_abc(emitter, OP_MOVE, to, from, 0);
}

void emit_jump(Emitter *emitter, Instruction instruction, Label *label)
{
    if (!emitter->is_reachable)
        return;
    instruction.x.value = (Value)label->last_jump;
    emit(emitter, instruction);
    label->last_jump = emitter->code.count;
}

void emit_goto(Emitter *emitter, Label *label)
{
    emit_jump(emitter, (Instruction){.op = OP_JUMP}, label);
}

void place_label(Emitter *emitter, const Label *label)
{
    for (int link = label->last_jump; link != 0;) {
        Instruction *jump = &emitter->code.items[link - 1];
        link = (int)jump->x.value;
        jump->x.value = (Value)emitter->code.count;
        emitter->is_reachable = true;
    }
}

int checked_count(const Emitter *emitter, int count)
{
    if (count > MAX_REGISTERS)
        syntax_error(emitter->fn->span, CLS(RuntimeException),
                     "Function too large: it holds more than %d values at once", MAX_REGISTERS);
    return count;
}

int take_register(Emitter *emitter)
{
    if (++emitter->next_register > emitter->register_count)
        emitter->register_count = checked_count(emitter, emitter->next_register);
    return emitter->next_register - 1;
}

/* The library is never stepped through, so there only a written call is worth a site. */
static bool deserves_site(const Emitter *emitter, const Node *node)
{
    if (!emitter->unit->is_library || emitter->site == NO_SITE)
        return true;
    return node->is_written && node->children.count > 0;
}

int site_begin(Emitter *emitter, const Node *node, SiteResult kind, int result)
{
    int outer = emitter->site;
    if (!deserves_site(emitter, node))
        return outer;
    emitter->site = emitter->sites.count;
    LIST_PUSH(emitter->sites, (Site){.span = node->span,
                                     .form = emitter->unit->is_library ? NONE : node->form,
                                     .parent = outer,
                                     .start = emitter->code.count,
                                     .result = result,
                                     .result_kind = kind,
                                     .is_written = node->is_written});
    return outer;
}

void site_end(Emitter *emitter, int outer_site)
{
    if (emitter->site != outer_site)
        emitter->sites.items[emitter->site].end = emitter->code.count;
    emitter->site = outer_site;
}

/* No fewer than the sites that node has in its own arity, and seldom more. */
static int count_sites(const Node *node)
{
    check_c_stack();
    int count = node->op != NODE_BINDING;
    if (node->op == NODE_INVOKE && node_child(node, 0)->op == NODE_VAR)
        count--;
    for (int i = 0; node->op != NODE_FN && i < node->children.count; i++)
        count += count_sites(node_child(node, i));
    return count;
}

/* These lists last as long as the code, so they should not have the slack that doubling leaves. A
 * form takes about one instruction. */
void begin_code(Emitter *emitter, const Node *method)
{
    int sites = count_sites(method), instructions = sites + sites / 4 + 1;
    emitter->sites.items = NEW_ARRAY(Site, sites);
    emitter->sites.capacity = sites;
    emitter->code.items = NEW_ARRAY(Instruction, instructions);
    emitter->site_of.items = heap_alloc_bytes(sizeof(int) * (size_t)instructions);
    emitter->code.capacity = emitter->site_of.capacity = instructions;
}

void finish_code(Emitter *emitter, Proto *proto)
{
    Instruction *code = emitter->code.items;
    for (int pc = 0; pc < emitter->code.count; pc++) {
        if (opcode_table[code[pc].op].x == OPERAND_LABEL)
            code[pc].x.target = code + code[pc].x.value;
    }
    proto->code = code;
    proto->code_count = emitter->code.count;
    proto->register_count = emitter->register_count;
    proto->handlers = emitter->handlers.items;
    proto->handler_count = emitter->handlers.count;
    proto->sites = emitter->sites.items;
    proto->site_count = emitter->sites.count;
    proto->site_of = emitter->site_of.items;
}
