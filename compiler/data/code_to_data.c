/* Compiled functions as assembly: plain EDN that code_from_data.c reads back. */
#include <ctype.h>

#include "compiler/data/data.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/text/text.h"

typedef LIST_OF(const Scope *) ScopeList;

Value opcode_keyword(Opcode op)
{
    char *name = heap_strdup(opcode_table[op].name);
    for (char *c = name; *c != '\0'; c++)
        *c = (char)(*c == '_' ? '-' : tolower(*c));
    return keyword_from_c(name);
}

static Value register_operand(int number)
{
    return VECTOR_OF(KEYWORD("r"), fixnum(number));
}

/* Its place in scopes, to which it is added after its parents if it is new. */
static Value frame_number(ScopeList *scopes, const Scope *scope)
{
    if (scope == NULL)
        return NIL;
    for (int i = scopes->count - 1; i >= 0; i--) {
        if (scopes->items[i] == scope)
            return fixnum(i);
    }
    check_c_stack();
    frame_number(scopes, scope->parent);
    LIST_PUSH(*scopes, scope);
    return fixnum(scopes->count - 1);
}

static ScopeList scopes_of(const Proto *proto)
{
    ScopeList scopes = {0};
    frame_number(&scopes, proto->scope);
    for (int pc = 0; pc < proto->code_count; pc++) {
        if (opcode_table[proto->code[pc].op].x == OPERAND_SCOPE)
            frame_number(&scopes, proto->code[pc].x.scope);
        if (proto->scope_at != NULL)
            frame_number(&scopes, proto->scope_at[pc]);
    }
    return scopes;
}

static Value wide_operand(const Proto *proto, const Instruction *instruction, ScopeList *scopes,
                          bool is_deep)
{
    switch (opcode_table[instruction->op].x) {
    case OPERAND_LABEL:
        return VECTOR_OF(KEYWORD("offset"), fixnum(instruction->x.target - proto->code));
    case OPERAND_SCOPE:
        if (scopes->count == 0)
            *scopes = scopes_of(proto);
        return VECTOR_OF(KEYWORD("frame"), frame_number(scopes, instruction->x.scope));
    case OPERAND_FUNCTION:
        return is_deep ? function_to_data(instruction->x.function)
                       : string_from_c(instruction->x.function->name);
    default:
        return operand_of(instruction->x.value);
    }
}

static Value describe_instruction(const Proto *proto, int pc, ScopeList *scopes, bool is_deep)
{
    const Instruction *instruction = &proto->code[pc];
    const OpcodeInfo *info = &opcode_table[instruction->op];
    const OperandKind kinds[] = {info->a, info->b, info->c};
    const int fields[] = {instruction->a, instruction->b, instruction->c};
    Value data = VECTOR_OF(opcode_keyword(instruction->op));
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i] == OPERAND_INT)
            data = vector_conj(data, fixnum(instruction_int(instruction)));
        else if (kinds[i] == OPERAND_COUNT || kinds[i] == OPERAND_INDEX)
            data = vector_conj(data, fixnum(fields[i]));
        else if (kinds[i] != OPERAND_NO)
            data = vector_conj(data, register_operand(fields[i]));
    }
    return info->x == OPERAND_NO
               ? data
               : vector_conj(data, wide_operand(proto, instruction, scopes, is_deep));
}

Value instruction_to_data(const Proto *proto, int pc, bool is_deep)
{
    return describe_instruction(proto, pc, &(ScopeList){0}, is_deep);
}

/* [name [:r 0]] or [name [:capture 0]], and then the field's number if it is a field of that. */
static Value describe_local(Value name, Location location)
{
    Value place =
        VECTOR_OF(location.is_capture ? KEYWORD("capture") : KEYWORD("r"), fixnum(location.index));
    return location.field == NO_FIELD ? VECTOR_OF(name, place)
                                      : VECTOR_OF(name, place, fixnum(location.field));
}

static Value describe_frames(ScopeList *scopes)
{
    Value frames = vector_empty();
    for (int i = 0; i < scopes->count; i++) {
        const Scope *scope = scopes->items[i];
        Value locals = vector_empty();
        for (int local = 0; local < scope->count; local++)
            locals = vector_conj(
                locals, describe_local(scope->locals[local].name, scope->locals[local].location));
        frames = vector_conj(frames, MAP_OF(KEYWORD("parent"), frame_number(scopes, scope->parent),
                                            KEYWORD("inherited?"), boolean(scope->is_inherited),
                                            KEYWORD("locals"), locals));
    }
    return frames;
}

static Value describe_handlers(const Proto *proto)
{
    Value handlers = vector_empty();
    for (int i = 0; i < proto->handler_count; i++) {
        const Handler *handler = &proto->handlers[i];
        Value catches = handler->catches == NULL ? NIL : operand_of((Value)handler->catches);
        handlers = vector_conj(
            handlers,
            MAP_OF(KEYWORD("start"), fixnum(handler->start), KEYWORD("end"), fixnum(handler->end),
                   KEYWORD("target"), fixnum(handler->target), KEYWORD("register"),
                   register_operand(handler->exception_register), KEYWORD("catches"), catches));
    }
    return handlers;
}

/* What is false, nil or empty is left out. */
static Value put(Value map, Value key, Value value)
{
    bool is_default = !is_truthy(value) || (is_plain_vector(value) && coll_count(value) == 0);
    return is_default ? map : coll_assoc(map, key, value);
}

static Value describe_frame_table(const Proto *proto, ScopeList *scopes)
{
    Value numbers = vector_empty();
    for (int pc = 0; pc < proto->code_count; pc++)
        numbers = vector_conj(numbers, frame_number(scopes, proto->scope_at[pc]));
    return numbers;
}

static Value describe_arity(const Proto *proto)
{
    ScopeList scopes = scopes_of(proto);
    Value code = vector_empty();
    for (int pc = 0; pc < proto->code_count; pc++)
        code = vector_conj(code, describe_instruction(proto, pc, &scopes, true));
    Value data = MAP_OF(KEYWORD("params"), fixnum(proto->param_count), KEYWORD("registers"),
                        fixnum(proto->register_count));
    data = put(data, KEYWORD("variadic?"), boolean(proto->is_variadic));
    data = put(data, KEYWORD("frames"), describe_frames(&scopes));
    data = put(data, KEYWORD("entry-frame"), frame_number(&scopes, proto->scope));
    if (proto->scope_at != NULL)
        data = put(data, KEYWORD("frame-at"), describe_frame_table(proto, &scopes));
    data = put(data, KEYWORD("handlers"), describe_handlers(proto));
    return put(data, KEYWORD("code"), code);
}

Value function_to_data(const Function *function)
{
    check_c_stack();
    Value kept = vector_empty(), arities = vector_empty();
    for (int i = 0; i < function->kept_count; i++)
        kept =
            vector_conj(kept, describe_local(function->capture_names[function->capture_count + i],
                                             function->kept[i]));
    for (int i = 0; i < function->arity_count; i++)
        arities = vector_conj(arities, describe_arity(function->arities[i]));
    Value data =
        MAP_OF(KEYWORD("name"), string_from_c(function->name), KEYWORD("ns"), function->ns_name);
    data = put(data, KEYWORD("captures"),
               vector_new(function->capture_names, (size_t)function->capture_count));
    data = put(data, KEYWORD("kept"), kept);
    data = put(data, KEYWORD("once?"), boolean(function->is_once));
    data = put(data, KEYWORD("macro?"), boolean(function->is_macro));
    return coll_assoc(data, KEYWORD("arities"), arities);
}
