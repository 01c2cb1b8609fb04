/* The assembler: makes functions of assembly. It checks only that the data has the right shape and
 * fits the fields; the validator then checks what it means. */
#include "compiler/data/data.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

/* What is being read, for errors. */
typedef struct Assembler {
    Function *function;
    Proto *proto;
    LIST_OF(const Scope *) frames;
    int offset;
    Value instruction;
} Assembler;

static _Noreturn void expected(const Assembler *as, const char *wanted, Value found)
{
    refuse_code(as->function->name, as->offset, as->instruction,
                string_format("expected %s, not %V", wanted, found));
}

static int number_in(const Assembler *as, Value v, int64_t least, int64_t most, const char *wanted)
{
    if (!is_fixnum(v) || fixnum_value(v) < least || fixnum_value(v) > most)
        expected(as, wanted, v);
    return (int)fixnum_value(v);
}

static int small_number(const Assembler *as, Value v)
{
    return number_in(as, v, 0, UINT16_MAX, "a number from 0 to 65535");
}

static int offset_number(const Assembler *as, Value v)
{
    return number_in(as, v, 0, INT32_MAX, "an offset");
}

static Value symbol(const Assembler *as, Value v)
{
    if (!is_symbol(v))
        expected(as, "a symbol", v);
    return v;
}

static Value map(const Assembler *as, Value v)
{
    if (!has_trait(v, TRAIT_MAP))
        expected(as, "a map", v);
    return v;
}

static Value items(const Assembler *as, Value v)
{
    if (v != NIL && !has_trait(v, TRAIT_SEQUENTIAL))
        expected(as, "a vector", v);
    return vector_from(v);
}

static bool is_tagged(Value v, Value tag)
{
    return is_plain_vector(v) && coll_count(v) == 2 && vector_at(v, 0) == tag;
}

/* The N of [tag N]. */
static Value untag(const Assembler *as, Value v, Value tag, const char *wanted)
{
    if (!is_tagged(v, tag))
        expected(as, wanted, v);
    return vector_at(v, 1);
}

static int register_number(const Assembler *as, Value v)
{
    return small_number(as, untag(as, v, KEYWORD("r"), "a register"));
}

static const Scope *frame_numbered(const Assembler *as, Value v)
{
    return as->frames.items[number_in(as, v, 0, as->frames.count - 1, "an earlier frame's number")];
}

static Value read_operand(void *operand)
{
    return operand_value(*(Value *)operand);
}

/* cls, if it is not NULL, is the class that the value must have. */
static Value value_operand(const Assembler *as, Value operand, const Class *cls, const char *wanted)
{
    Value v;
    if (!try_call(CATCH_PASS_ON, read_operand, &operand, &v) || (cls != NULL && !has_class(v, cls)))
        expected(as, wanted, operand);
    return v;
}

static void read_wide_operand(const Assembler *as, Instruction *instruction, Value operand)
{
    switch (opcode_table[instruction->op].x) {
    case OPERAND_LABEL:
        instruction->x.target =
            as->proto->code +
            offset_number(as, untag(as, operand, KEYWORD("offset"), "[:offset N]"));
        break;
    case OPERAND_SCOPE:
        instruction->x.scope =
            frame_numbered(as, untag(as, operand, KEYWORD("frame"), "[:frame N]"));
        break;
    case OPERAND_FUNCTION:
        instruction->x.function = function_from_data(map(as, operand));
        break;
    case OPERAND_VAR:
        instruction->x.value = value_operand(as, operand, CLS(Var), "a var");
        break;
    case OPERAND_KEYWORD:
        instruction->x.value = value_operand(as, operand, CLS(Keyword), "a constant keyword");
        break;
    default:
        instruction->x.value = value_operand(as, operand, NULL, "a value such as [:const 1]");
    }
}

static Value index_opcodes(void)
{
    Value index = map_empty();
    for (int op = 0; op < OPCODE_COUNT; op++)
        index = coll_assoc(index, opcode_keyword(op), fixnum(op));
    return index;
}

static Value next_operand(const Assembler *as, Value *rest)
{
    *rest = seq_next(*rest);
    if (*rest == NIL)
        expected(as, "more operands", as->instruction);
    return seq_first(*rest);
}

static Instruction read_instruction(const Assembler *as)
{
    Value rest = seq_of(items(as, as->instruction));
    Value op = coll_get(ONCE(index_opcodes()), seq_first(rest), NIL);
    if (op == NIL)
        expected(as, "the name of an instruction", seq_first(rest));
    Instruction instruction = {.op = fixnum_value(op)};
    const OpcodeInfo *info = &opcode_table[instruction.op];
    const OperandKind kinds[] = {info->a, info->b, info->c};
    uint16_t *fields[] = {&instruction.a, &instruction.b, &instruction.c};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (kinds[i] == OPERAND_INT)
            instruction_set_int(&instruction, number_in(as, next_operand(as, &rest), INT32_MIN,
                                                        INT32_MAX, "a 32-bit number"));
        else if (kinds[i] == OPERAND_COUNT || kinds[i] == OPERAND_INDEX)
            *fields[i] = small_number(as, next_operand(as, &rest));
        else if (kinds[i] != OPERAND_NO)
            *fields[i] = register_number(as, next_operand(as, &rest));
    }
    if (info->x != OPERAND_NO)
        read_wide_operand(as, &instruction, next_operand(as, &rest));
    if (seq_next(rest) != NIL)
        expected(as, "no more operands", seq_first(seq_next(rest)));
    return instruction;
}

static Local read_local(const Assembler *as, Value data)
{
    Value parts = items(as, data);
    Value place = coll_nth(parts, 1, NIL), field = coll_nth(parts, 2, NIL);
    bool is_capture = is_tagged(place, KEYWORD("capture"));
    Value index = is_capture ? vector_at(place, 1)
                             : untag(as, place, KEYWORD("r"), "a register or a capture");
    return (Local){symbol(as, coll_nth(parts, 0, NIL)),
                   {is_capture, number_in(as, index, -1, UINT16_MAX, "a local's place"),
                    field == NIL ? NO_FIELD : small_number(as, field)}};
}

static const Scope *read_frame(const Assembler *as, Value data)
{
    Value locals = items(as, AT(data, "locals"));
    int count = (int)coll_count(locals);
    Scope *scope = heap_alloc(sizeof(Scope) + sizeof(Local) * (size_t)count);
    scope->parent = AT(data, "parent") == NIL ? NULL : frame_numbered(as, AT(data, "parent"));
    scope->is_inherited = is_truthy(AT(data, "inherited?"));
    scope->count = count;
    for (int i = 0; i < count; i++)
        scope->locals[i] = read_local(as, vector_at(locals, i));
    return scope;
}

static void read_handlers(const Assembler *as, Value list)
{
    LIST_OF(Handler) handlers = {0};
    FOR_SEQ (cell, items(as, list)) {
        Value data = map(as, seq_first(cell)), catches = AT(data, "catches");
        LIST_PUSH(
            handlers,
            (Handler){
                offset_number(as, AT(data, "start")), offset_number(as, AT(data, "end")),
                offset_number(as, AT(data, "target")), register_number(as, AT(data, "register")),
                catches == NIL ? NULL
                               : AS(Class, value_operand(as, catches, CLS(Class), "a class"))});
    }
    as->proto->handlers = handlers.items;
    as->proto->handler_count = handlers.count;
}

/* Assembly has no source, so one site with no form serves all of it. */
static void read_code(Assembler *as, Value list)
{
    Proto *proto = as->proto;
    proto->code_count = (int)coll_count(list);
    Instruction *code = NEW_ARRAY(Instruction, proto->code_count);
    Site *site = NEW(Site);
    *site = (Site){
        .form = NONE, .parent = NO_SITE, .end = proto->code_count, .result_kind = RESULT_RETURNED};
    proto->code = code;
    proto->sites = site;
    proto->site_count = 1;
    proto->site_of = NEW_ARRAY(int, proto->code_count);
    for (; as->offset < proto->code_count; as->offset++) {
        as->instruction = vector_at(list, as->offset);
        code[as->offset] = read_instruction(as);
    }
}

static bool arities_clash(const Proto *a, const Proto *b)
{
    if (a->is_variadic)
        return b->is_variadic || a->param_count < b->param_count;
    return b->is_variadic ? a->param_count > b->param_count : a->param_count == b->param_count;
}

/* As in source, each count of arguments must pick one arity. */
static void check_against_others(const Assembler *as)
{
    for (int i = 0; i < as->function->arity_count; i++) {
        if (arities_clash(as->proto, as->function->arities[i]))
            refuse_code(as->function->name, 0, NIL,
                        string_from_c("two arities take the same number of arguments"));
    }
}

static const Scope *const *read_frame_table(const Assembler *as, Value numbers)
{
    LIST_OF(const Scope *) table = {0};
    FOR_SEQ (cell, numbers)
        LIST_PUSH(table, frame_numbered(as, seq_first(cell)));
    if (table.count != as->proto->code_count)
        refuse_code(as->function->name, 0, NIL,
                    string_from_c(":frame-at needs a frame for each instruction"));
    return table.items;
}

static void add_arity(Function *function, Value data)
{
    Proto *proto = NEW(Proto);
    Assembler as = {.function = function, .proto = proto};
    proto->param_count = small_number(&as, AT(map(&as, data), "params"));
    proto->register_count = small_number(&as, AT(data, "registers"));
    proto->is_variadic = is_truthy(AT(data, "variadic?"));
    check_against_others(&as);
    FOR_SEQ (cell, items(&as, AT(data, "frames")))
        LIST_PUSH(as.frames, read_frame(&as, map(&as, seq_first(cell))));
    if (AT(data, "entry-frame") != NIL)
        proto->scope = frame_numbered(&as, AT(data, "entry-frame"));
    read_handlers(&as, AT(data, "handlers"));
    read_code(&as, items(&as, AT(data, "code")));
    if (AT(data, "frame-at") != NIL)
        proto->scope_at = read_frame_table(&as, items(&as, AT(data, "frame-at")));
    if (function->arity_count == 0)
        function->is_instrumented = proto->scope != NULL;
    function_add_arity(function, proto);
    validate_proto(proto);
}

static void read_captures(const Assembler *as, Value data)
{
    ValueList names = {0};
    LIST_OF(Location) kept = {0};
    FOR_SEQ (cell, items(as, AT(data, "captures")))
        LIST_PUSH(names, symbol(as, seq_first(cell)));
    FOR_SEQ (cell, items(as, AT(data, "kept"))) {
        Local local = read_local(as, seq_first(cell));
        LIST_PUSH(names, local.name);
        LIST_PUSH(kept, local.location);
    }
    as->function->capture_names = names.items;
    as->function->capture_count = names.count - kept.count;
    as->function->kept = kept.items;
    as->function->kept_count = kept.count;
}

Function *function_from_data(Value data)
{
    check_c_stack();
    Function *function = NEW(Function);
    Assembler as = {.function = function};
    function->name = "assembly";
    if (AT(map(&as, data), "name") != NIL)
        function->name = string_to_c(to_str(AT(data, "name")));
    function->ns_name =
        AT(data, "ns") == NIL ? namespace_current()->name : symbol(&as, AT(data, "ns"));
    function->form = NONE;
    function->is_once = is_truthy(AT(data, "once?"));
    function->is_macro = is_truthy(AT(data, "macro?"));
    read_captures(&as, data);
    if (!has_trait(AT(data, "arities"), TRAIT_SEQUENTIAL))
        expected(&as, "a vector of :arities", AT(data, "arities"));
    Value arities = vector_from(AT(data, "arities"));
    function->arities = NEW_ARRAY(Proto *, coll_count(arities));
    FOR_SEQ (cell, arities)
        add_arity(function, seq_first(cell));
    return function;
}
