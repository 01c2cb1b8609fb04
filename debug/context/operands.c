/* Noting the operands of an instruction that failed, and matching them with their forms.
 *
 * This works on plain code too, from the registers as they are at the throw. Only a summary of
 * each value is kept, so that an exception holds on to no seq and a report shows no secret. */
#include "debug/context/operands.h"

#include "debug/context/place.h"
#include "vm/code/opcodes.h"
#include "vm/collections/array.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/frames.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/foreign.h"
#include "vm/object/member.h"
#include "vm/object/var.h"
#include "vm/seqs/lazy.h"
#include "vm/seqs/seq.h"

#define MOST_OPERANDS 9
#define UNKNOWN (-1)

typedef struct Operand {
    Class *cls; /* NULL if the register no longer says */
    Value value;
    int64_t count;
    bool is_culprit;
} Operand;

typedef struct Operands {
    Object header;
    const Builtin *refuser, *lazy_step; /* either may be NULL */
    const Proto *proto;                 /* NULL if none of the user's code was running */
    int pc, count;
    bool is_direct;
    Operand items[]; /* of a call: the function, then the arguments */
} Operands;

CLASS(Operands, "framelet.debug.Operands", "");

static int64_t size_of(Value v)
{
    if (is_string(v))
        return AS(String, v)->length;
    if (is_array(v))
        return AS(Array, v)->length;
    if (has_defined_class(v) || !has_trait(v, TRAIT_COUNTED))
        return UNKNOWN;
    return has_trait(v, TRAIT_VECTOR) || has_trait(v, TRAIT_LIST) ? coll_count(v) : UNKNOWN;
}

static Operand summarize(Value v, Value culprit)
{
    if (is_immediate(v, IMMEDIATE_MARKER))
        return (Operand){0};
    bool is_small = !is_object(v) || is_keyword(v) || is_number(v);
    return (Operand){class_of(v), is_small ? v : NONE, size_of(v), v == culprit};
}

/* Whether the call's registers still hold the function that it named and as many arguments. */
static bool is_in_own_callee(const Frame *frame)
{
    const Instruction *call = frame->pc;
    Value *window = frame->base + call->b;
    return frame == this_thread->frame && this_thread->top == window + 1 + call->c &&
           (call->op != OP_CALL_VAR || window[0] == var_get(call->x.var));
}

/* How many of a call's registers, from the function on, are sure to hold values. */
static int readable_count(const Frame *frame)
{
    const Instruction *call = frame->pc;
    const Value *window = frame->base + call->b;
    if (call->op == OP_CALL_VAR && window[0] != var_get(call->x.var) &&
        (Value)frame_callee(frame) != var_get(call->x.var))
        return 0;
    int count = 1 + call->c;
    if (frame < this_thread->frame && frame[1].proto != NULL)
        count = 1 + frame[1].proto->param_count;
    else if (this_thread->top < window + count)
        count = (int)(this_thread->top - window);
    return count < 1 + call->c ? count : 1 + call->c;
}

/* A builtin may consume its arguments. One that was copied from a local can be read there. */
static Value copied_local(const Frame *frame, int reg)
{
    const Proto *proto = frame->proto;
    int call_site = proto->site_of[frame_pc(frame)];
    for (int pc = proto->sites[call_site].start; pc < frame_pc(frame); pc++) {
        const Instruction *move = &proto->code[pc];
        const Site *site = proto_site(proto, pc);
        if (move->op == OP_MOVE && move->a == reg && move->b < frame->pc->b &&
            site->parent == call_site && is_symbol(site->form))
            return frame->base[move->b];
    }
    return NIL;
}

static Value call_operand(const Frame *frame, int index)
{
    Value local = copied_local(frame, frame->pc->b + index);
    if (local != NIL)
        return local;
    return index < readable_count(frame) ? frame->base[frame->pc->b + index] : NONE;
}

static int gather(const Frame *frame, Value values[MOST_OPERANDS])
{
    const Instruction *instruction = frame->pc;
    int count = 0;
    if (instruction_is_call(instruction)) {
        for (; count <= instruction->c && count < MOST_OPERANDS; count++)
            values[count] = call_operand(frame, count);
        return count;
    }
    RegisterUse use = instruction_registers(instruction);
    for (size_t i = 0; i < COUNT_OF(use.reads); i++)
        if (use.reads[i].count == 1)
            values[count++] = frame->base[use.reads[i].first];
    return count;
}

static const Frame *innermost_users_frame(void)
{
    const Frame *frame = frame_innermost(this_thread);
    while (frame != NULL && !is_users_function(frame->proto->function))
        frame = frame_caller(this_thread, frame);
    return frame;
}

/* Not so for what comes back from a future or a delay. frame may be NULL. */
static bool arose_in(const Exception *error, const Frame *frame)
{
    const TraceEntry *call = innermost_users_call(error->trace);
    if (call == NULL || frame == NULL)
        return call == NULL && frame == NULL;
    return call->proto == frame->proto && call->pc == frame_pc(frame);
}

/* The builtin that is running with culprit among its arguments. A call leaves the function just
 * below its arguments, at the top of the registers. */
static const Builtin *find_refuser(Value culprit)
{
    const Value *top = this_thread->top;
    bool has_culprit = false;
    for (int argc = 1; argc < MOST_OPERANDS && top - argc > this_thread->registers; argc++) {
        has_culprit |= top[-argc] == culprit;
        const Builtin *builtin = builtin_at(top[-argc - 1]);
        if (builtin != NULL) {
            bool fits = has_culprit && argc >= builtin->min_args && argc <= builtin->max_args;
            return fits && builtin->ns != NULL ? builtin : NULL;
        }
    }
    return NULL;
}

static void summarize_all(Operands *operands, const Frame *frame, const Value *values,
                          Value culprit)
{
    operands->proto = frame->proto;
    operands->pc = frame_pc(frame);
    /* A callee that is under way may have cleared a register, so its nil proves nothing. */
    for (int i = 0; i < operands->count; i++)
        if (operands->is_direct || values[i] != NIL)
            operands->items[i] = summarize(values[i], culprit);
}

static bool is_innermost_work(const Frame *frame)
{
    return instruction_is_call(frame->pc) ? is_in_own_callee(frame) : frame == this_thread->frame;
}

/* A lazy seq of builtins has no call on the stack, so the call that made it stands in. */
static void blame_lazy_origin(Exception *error, const Frame *frame)
{
    const LazyOrigin *origin = lazy_seq_running_origin(frame);
    if (origin == NULL || error->trace == NULL || (frame != NULL && origin->call == frame->pc))
        return;
    size_t size = sizeof(TraceEntry) * (size_t)error->trace->count;
    Trace *trace = heap_alloc(sizeof(Trace) + sizeof(TraceEntry) + size);
    trace->count = error->trace->count + 1;
    trace->omitted = error->trace->omitted;
    trace->entries[0] =
        (TraceEntry){origin->proto, (int)(origin->call - origin->proto->code), NULL};
    memcpy(trace->entries + 1, error->trace->entries, size);
    error->trace = trace;
}

static bool throws_it(const Frame *frame, Value exception)
{
    return frame != NULL && frame->pc->op == OP_THROW && frame->base[frame->pc->a] == exception;
}

void operands_note(Value exception)
{
    Exception *error = AS(Exception, exception);
    if (error->detail != NIL || error->span != NULL || !is_instance(exception, CLS(Exception)))
        return;
    const Frame *frame = innermost_users_frame();
    if (!arose_in(error, frame) || (frame == this_thread->frame && throws_it(frame, exception)))
        return;
    Value values[MOST_OPERANDS];
    int count = frame != NULL ? gather(frame, values) : 0;
    /* What the program throws itself speaks for itself. */
    if (count > 0 && values[count - 1] == exception)
        return;
    Operands *operands =
        object_alloc(CLS(Operands), sizeof(Operands) + sizeof(Operand) * (size_t)count);
    operands->count = count;
    operands->lazy_step = lazy_seq_running_step();
    operands->is_direct = frame != NULL && operands->lazy_step == NULL && is_innermost_work(frame);
    if (!operands->is_direct && error->culprit != NONE)
        operands->refuser = find_refuser(error->culprit);
    if (frame != NULL)
        summarize_all(operands, frame, values, error->culprit);
    error->detail = (Value)operands;
    blame_lazy_origin(error, frame);
}

/* (+ a b c) is (+ (+ a b) c), with a site of the same form for each step. This many follow. */
static int steps_after(const Proto *proto, const Site *site)
{
    int steps = 0;
    for (; !site->is_written && site->parent != NO_SITE &&
           proto->sites[site->parent].form == site->form;
         site = &proto->sites[site->parent])
        steps++;
    return steps;
}

/* An inlined call keeps a number among its arguments in the instruction, and may swap it. */
static ValueList inlined_forms(const Operands *operands, ValueList call)
{
    const Proto *proto = operands->proto;
    Opcode op = proto->code[operands->pc].op;
    int last = op == OP_NTH_OR_NIL ? 1 : call.count - 1;
    if (last > 2)
        last -= steps_after(proto, proto_site(proto, operands->pc));
    ValueList forms = {0};
    if (last < 1 || last >= call.count)
        return forms;
    Value first = last > 2 ? NONE : call.items[1], second = call.items[last];
    bool is_swapped = is_number(first) && (operands->count == 1 || op == OP_UNLESS_SAME);
    LIST_PUSH(forms, is_swapped ? second : first);
    if (operands->count == 2 && last > 1)
        LIST_PUSH(forms, is_swapped ? first : second);
    return forms;
}

/* The form of each operand, or NONE. It may give fewer. */
static ValueList operand_forms(const Operands *operands, Value form)
{
    const Instruction *instruction = &operands->proto->code[operands->pc];
    ValueList call = {0};
    /* The arity itself coerces a hinted parameter, and its form is no call. */
    if (proto_site(operands->proto, operands->pc)->parent == NO_SITE)
        return call;
    FOR_SEQ (cell, has_trait(form, TRAIT_SEQ) ? form : NIL)
        LIST_PUSH(call, seq_first(cell));
    if (!instruction_is_call(instruction))
        return inlined_forms(operands, call);
    return call.count == 1 + instruction->c ? call : (ValueList){0};
}

static Value describe_operand(const Operand *operand, Value form, bool is_head)
{
    Value map = MAP_OF(KEYWORD("class"), operand->cls == CLS(Nil) ? NIL : (Value)operand->cls,
                       KEYWORD("culprit?"), boolean(operand->is_culprit), KEYWORD("head?"),
                       boolean(is_head));
    if (form != NONE)
        map = coll_assoc(map, KEYWORD("form"), form);
    if (operand->value != NONE)
        map = coll_assoc(map, KEYWORD("value"), operand->value);
    return operand->count == UNKNOWN ? map
                                     : coll_assoc(map, KEYWORD("count"), fixnum(operand->count));
}

static Value describe_callee(const Instruction *instruction)
{
    if (instruction->op == OP_CALL_VAR)
        return (Value)instruction->x.var;
    if (instruction->op != OP_CALL_CONST || !has_class(instruction->x.value, CLS(MemberSite)))
        return NIL;
    const MemberSite *site = AS(MemberSite, instruction->x.value);
    return MAP_OF(KEYWORD("member"), string_from_c(site->name), KEYWORD("owner"),
                  (Value)site->owner);
}

static Value describe_refusal(const Builtin *builtin, Value culprit)
{
    if (builtin == NULL)
        return NIL;
    Operand summary = summarize(culprit, NONE);
    return coll_assoc(describe_operand(&summary, NONE, false), KEYWORD("by"),
                      symbol_new(string_from_c(builtin->ns), string_from_c(builtin->name)));
}

static Value describe_instruction(const Operands *operands)
{
    const Instruction *instruction = &operands->proto->code[operands->pc];
    Value form = proto_site(operands->proto, operands->pc)->form;
    form = form == NONE ? NIL : form;
    ValueList forms = operand_forms(operands, form);
    Value described = vector_empty();
    for (int i = 0; i < operands->count; i++) {
        bool is_head = i == 0 && instruction_is_call(instruction);
        Value operand = operands->items[i].cls == NULL
                            ? MAP_OF(KEYWORD("head?"), boolean(is_head))
                            : describe_operand(&operands->items[i],
                                               i < forms.count ? forms.items[i] : NONE, is_head);
        described = vector_conj(described, operand);
    }
    return MAP_OF(KEYWORD("form"), form,                             //
                  KEYWORD("ns"), operands->proto->function->ns_name, //
                  KEYWORD("callee"), describe_callee(instruction),   //
                  KEYWORD("direct?"), boolean(operands->is_direct),  //
                  KEYWORD("operands"), described);
}

Value operands_describe(Value exception)
{
    const Exception *error = AS(Exception, exception);
    if (!has_class(error->detail, CLS(Operands)))
        return NIL;
    const Operands *operands = AS(Operands, error->detail);
    const Builtin *step = operands->lazy_step;
    Value facts = operands->proto != NULL ? describe_instruction(operands) : map_empty();
    facts = coll_assoc(facts, KEYWORD("lazy-step"), step ? string_from_c(step->name) : NIL);
    return coll_assoc(facts, KEYWORD("refusal"),
                      describe_refusal(operands->refuser, error->culprit));
}

Value java_member_called_by(const Instruction *pc)
{
    if (pc->op != OP_CALL_CONST || !has_class(pc->x.value, CLS(MemberSite)))
        return NIL;
    const MemberSite *site = AS(MemberSite, pc->x.value);
    const Class *cls = member_site_last_class(site);
    return cls != NULL && is_foreign_class(cls) ? string_format("%s.%s", cls->name, site->name)
                                                : NIL;
}
