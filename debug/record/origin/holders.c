/* Reading a call's registers backward, and making invocations of its operations. */
#include "debug/record/origin/models.h"
#include "vm/exec/frames.h"
#include "vm/seqs/seq.h"

/* The trail can do without the value of an operand, and a local of a macro's may have been set a
 * million turns of a loop ago. So all its searches for values together go only so far beyond the
 * first few events. */
#define NEAR_EVENTS 200
#define MOST_FAR_EVENTS 20000000
#define DEEPEST_EVALUATION 80

/* Registers far apart share a bit. */
static uint64_t bit_of(int reg)
{
    return (uint64_t)1 << ((unsigned)reg % 64);
}

static uint64_t registers_touched(const Score *score, const Dataflow *flow, int number)
{
    const Point *point = &score->points.items[number];
    const Block *block = &flow->blocks.items[number];
    uint64_t touched = bit_of(block->caught);
    for (int i = block[0].first_operation; i < block[1].first_operation; i++)
        touched |= bit_of(flow->operations.items[i].to);
    for (int i = 0; i < point->value_count; i++)
        touched |= bit_of(point->first_slot - 1 + i);
    return touched;
}

const Dataflow *model_dataflow(const Score *score)
{
    Dataflow *flow = score_dataflow(score);
    for (int i = 0; i < flow->operations.count; i++)
        flow->operations.items[i].model = model_of_operation(&flow->operations.items[i]);
    for (int i = 0; i < score->points.count; i++)
        flow->blocks.items[i].touched = registers_touched(score, flow, i);
    __atomic_store_n(&flow->has_models, true, __ATOMIC_RELEASE);
    return flow;
}

/* What the log has */

static Value unless_released(Value v)
{
    return v == released_marker() ? NONE : v;
}

static Value logged_in(const Event *event, int reg)
{
    const Point *point = point_of(event);
    int index = reg + 1 - point->first_slot;
    return index >= 0 && index < point->value_count ? unless_released(event->logged[index]) : NONE;
}

static bool is_named(const Event *event, int reg)
{
    if (reg < event->score->parameter_count)
        return true;
    for (const Scope *scope = event->score->scopes.items[point_of(event)->scope]; scope != NULL;
         scope = scope->parent)
        for (int i = 0; i < scope->count; i++)
            if (!scope->locals[i].location.is_capture && scope->locals[i].location.index == reg)
                return true;
    return false;
}

/* What a register held when the event was logged. */
static Value held_at(Trail *trail, Moment moment, const Event *event, int reg)
{
    Value logged = logged_in(event, reg);
    return logged == NONE && is_named(event, reg)
               ? unless_released(slot_at(trail->reader, moment, reg + 1))
               : logged;
}

Value function_at(Trail *trail, Moment moment)
{
    Value function = slot_at(trail->reader, moment, 0);
    if (function != NONE && has_class(function, CLS(Callee)))
        function = AS(Callee, function)->function;
    return function != NONE && is_closure(function) ? function : NONE;
}

/* The body of a lazy seq lets go of its captures, but its entry has logged their copies. */
Value capture_at(Trail *trail, Moment moment, int index)
{
    const Dataflow *flow = flow_of(event_at(trail->reader, moment).score);
    for (int i = 0; i < flow->blocks.items[0].first_operation; i++) {
        const Operation *copy = &flow->operations.items[i];
        if (copy->kind == DOES_COPY && operand_of(flow, copy, 0) == CAPTURE_OPERAND(index))
            return go_to_entry(trail->reader, &moment)
                       ? unless_released(slot_at(trail->reader, moment, copy->to + 1))
                       : NONE;
    }
    Value function = slot_at(trail->reader, moment, 0);
    return function == NONE ? NONE : unless_released(callee_capture(function, index));
}

Value logged_result(Trail *trail, Instant at, const Operation *operation)
{
    Event event = event_at(trail->reader, at.moment);
    Operations block = operations_of(&event);
    for (int i = at.operation + 1; i < block.end; i++)
        if (block.items[i].to == operation->to)
            return NONE;
    if (!go_forward_in_call(trail->reader, &at.moment))
        return NONE;
    event = event_at(trail->reader, at.moment);
    return logged_in(&event, operation->to);
}

/* Definitions */

/* Goes back through the operations from `first` on. Tells whether one of them is the definition. */
static bool search_operations(const Dataflow *flow, int first, Definition *found)
{
    while (found->operand >= 0 && found->at.operation > first) {
        const Operation *operation = &flow->operations.items[--found->at.operation];
        if (operation->to != found->operand)
            continue;
        if (operation->kind != DOES_COPY) {
            found->kind = BY_OPERATION;
            found->operation = operation;
            return true;
        }
        found->operand = operand_of(flow, operation, 0);
    }
    if (found->operand < 0)
        found->kind = BY_CLOSURE;
    return found->operand < 0;
}

/* Goes back in the call, past the events of this segment that have nothing to do with a register.
 */
static bool go_back_to_use(Reader *reader, const Dataflow *flow, int reg, Moment *moment)
{
    if (!go_back_in_call(reader, moment))
        return false;
    const Event *events = stretch_of(reader, moment->thread, moment->segment)->events;
    while (events[moment->index].previous >= 0 &&
           !(flow->blocks.items[events[moment->index].point].touched & bit_of(reg)))
        moment->index = events[moment->index].previous;
    return true;
}

/* With only_value, it may stop short of the definition, and gives up before long. */
static Definition walk_back(Trail *trail, Instant at, int operand, bool only_value)
{
    Definition found = {BY_NOTHING_KEPT, at, operand, NULL, NONE};
    Event event = event_at(trail->reader, at.moment);
    const Dataflow *flow = flow_of(event.score);
    for (int64_t count = 0;
         !only_value || count < NEAR_EVENTS || trail->far_events++ < MOST_FAR_EVENTS; count++) {
        const Block *block = &flow->blocks.items[event.point];
        if (search_operations(flow, block->first_operation, &found))
            break;
        if (found.value == NONE)
            found.value = held_at(trail, found.at.moment, &event, found.operand);
        if (only_value && found.value != NONE)
            break;
        if (block->caught == found.operand ||
            (event.is_entry && found.operand < event.score->parameter_count)) {
            found.kind = event.is_entry ? BY_PARAMETER : BY_CATCH;
            break;
        }
        if (event.is_entry) {
            search_operations(flow, 0, &found);
            break;
        }
        if (!go_back_to_use(trail->reader, flow, found.operand, &found.at.moment))
            break;
        event = event_at(trail->reader, found.at.moment);
        found.at.operation = flow->blocks.items[event.point + 1].first_operation;
    }
    if (found.kind == BY_CLOSURE && found.value == NONE)
        found.value = found.operand == OWN_FUNCTION
                          ? function_at(trail, found.at.moment)
                          : capture_at(trail, found.at.moment, CAPTURE_OPERAND(found.operand));
    return found;
}

Definition find_definition(Trail *trail, Instant at, int operand)
{
    return walk_back(trail, at, operand, false);
}

/* Values that are not in the log */

static Value value_of_call(Trail *trail, Instant at, const Operation *operation)
{
    if (operation->model != NULL && operation->model->evaluate == NULL)
        return NONE;
    Invocation call;
    invocation_of(trail, at, operation, &call);
    if (call.model != NULL && call.model->evaluate != NULL)
        return call.model->evaluate(trail, &call);
    Moment end;
    return call.model == NULL && may_be_recorded(&call) && find_return(trail, &call, &end)
               ? returned_at(trail, end).value
               : NONE;
}

Value value_of_operation(Trail *trail, Instant at, const Operation *operation)
{
    if (operation->kind == DOES_CONSTANT)
        return operation->detail;
    if (operation->kind == DOES_NAME_VAR)
        return var_of(operation);
    if (operation->kind == DOES_READ_VAR)
        return var_value_at(trail, at.moment, var_of(operation));
    if (!is_call(operation) || trail->evaluation_depth == DEEPEST_EVALUATION)
        return NONE;
    trail->evaluation_depth++;
    Value value = value_of_call(trail, at, operation);
    trail->evaluation_depth--;
    return value;
}

Value value_at(Trail *trail, Instant at, int operand)
{
    Definition found = walk_back(trail, at, operand, true);
    if (found.value == NONE && found.kind == BY_OPERATION)
        return value_of_operation(trail, found.at, found.operation);
    return found.value;
}

/* Holders */

Holder holder_at(Trail *trail, Instant at, int operand)
{
    return (Holder){.at = at, .operand = operand, .value = value_at(trail, at, operand)};
}

Holder operand_holder(Trail *trail, Instant at, const Operation *operation, int index)
{
    return holder_at(
        trail, at, operand_of(flow_of(event_at(trail->reader, at.moment).score), operation, index));
}

Holder returned_at(Trail *trail, Moment moment)
{
    Event event = event_at(trail->reader, moment);
    Operations block = operations_of(&event);
    Instant at = {moment, block.first};
    if (block.first == block.end || block.items[block.first].kind != DOES_RETURN)
        return (Holder){.at = at, .operand = NO_OPERAND, .value = NONE};
    return operand_holder(trail, at, &block.items[block.first], 0);
}

Holder made_holder(const Invocation *call, Value value)
{
    return (Holder){.at = call->at, .operand = NO_OPERAND, .value = value};
}

Holder result_holder(const Invocation *call)
{
    Invocation *copy = NEW(Invocation);
    *copy = *call;
    return (Holder){
        .at = call->at, .operand = NO_OPERAND, .result_of = copy, .value = call->result};
}

Holder known_part(Holder whole, Turning turning, Value key, Value value)
{
    whole.operand_value = whole.within == NULL ? whole.value : whole.operand_value;
    whole.within = path_new(turning, key, whole.within);
    whole.value = value;
    return whole;
}

Holder part_holder(Trail *trail, const Invocation *call, Holder whole, Turning turning, Value key,
                   const Holder *otherwise)
{
    Path *path = NEW(Path);
    *path = (Path){turning, key, whole.within, NULL};
    whole.operand_value = whole.within == NULL ? whole.value : whole.operand_value;
    Presence presence = part_of(trail->reader->recording, whole.value, path, &whole.value);
    whole.within = path;
    if (presence == IS_PRESENT)
        return whole;
    Lookup *lookup = NEW(Lookup);
    *lookup =
        (Lookup){call->at, call->operation, trail->hops.count, otherwise != NULL, {.value = NIL}};
    if (otherwise != NULL)
        lookup->otherwise = *otherwise;
    path->lookup = lookup;
    whole.value = presence == IS_ABSENT ? lookup->otherwise.value : NONE;
    return whole;
}

/* Invocations */

Holder argument(const Invocation *call, int index)
{
    index += index < 0 ? call->count : 0;
    if (index < 0 || index >= call->count)
        return made_holder(call, NONE);
    return index < FEW_ARGUMENTS ? call->few[index] : call->more.items[index - FEW_ARGUMENTS];
}

void add_argument(Invocation *call, Holder holder)
{
    if (call->count < FEW_ARGUMENTS)
        call->few[call->count] = holder;
    else
        LIST_PUSH(call->more, holder);
    call->count++;
}

void add_arguments(Invocation *call, const Invocation *from, int first, int end)
{
    for (int i = first; i < end; i++)
        add_argument(call, argument(from, i));
}

bool add_items(Invocation *call, Holder coll)
{
    if (known_count(coll.value) < 0)
        return false;
    int64_t position = 0;
    for (Value cell = first_cell(coll.value); cell != NIL; cell = next_cell(cell))
        add_argument(call, known_part(coll, AT_POSITION, fixnum(position++), seq_first(cell)));
    return true;
}

static void begin_invocation(Invocation *call, Instant at, const Operation *operation)
{
    call->at = at;
    call->operation = operation;
    call->count = call->more.count = call->more.capacity = 0;
    call->more.items = NULL;
    call->result = call->function_id = NONE;
    call->turn = 0;
    call->turns_made = ANY_TURN;
    call->maker = NULL;
    call->is_callback = call->is_lazy = call->is_eager = false;
}

void begin_callback(Trail *trail, const Invocation *outer, Holder function, Invocation *inner)
{
    begin_invocation(inner, outer->at, outer->operation);
    inner->function = function;
    find_model(trail, inner);
    inner->turn = outer->turn;
    inner->is_callback = true;
    inner->is_lazy = outer->is_lazy || (has_flag(outer->model, IS_LAZY) && !outer->is_eager);
}

/* A macro may make several calls with no point between them. */
static int count_twins_before(const Operations *block, int index)
{
    const Operation *operation = &block->items[index];
    int count = 0;
    for (int i = block->first; i < index && operation->kind == DOES_CALL_VAR; i++)
        count +=
            block->items[i].kind == DOES_CALL_VAR && var_of(&block->items[i]) == var_of(operation);
    return count;
}

/* A macro may call a closure that it has just made, as `for` does. */
static void identify_closure(Trail *trail, Invocation *call)
{
    Definition found = walk_back(trail, call->at, call->function.operand, true);
    if (found.kind == BY_OPERATION && found.operation->kind == DOES_CLOSE) {
        call->function_id = found.operation->detail;
        call->model = NULL;
    }
}

void invocation_of(Trail *trail, Instant at, const Operation *operation, Invocation *call)
{
    Event event = event_at(trail->reader, at.moment);
    const Dataflow *flow = flow_of(event.score);
    Operations block = operations_of(&event);
    begin_invocation(call, at, operation);
    call->turn = count_twins_before(&block, at.operation);
    call->model = operation->model;
    call->function = made_holder(call, NONE);
    if (operation->kind == DOES_CALL)
        call->function = holder_at(trail, at, operand_of(flow, operation, 0));
    else if (operation->kind == DOES_CALL_VAR)
        call->function = (Holder){.at = at,
                                  .operand = CALLED_VAR,
                                  .value = var_value_at(trail, at.moment, var_of(operation))};
    if (operation->kind == DOES_CALL || operation->kind == DOES_CALL_VAR)
        find_model(trail, call);
    if (operation->kind == DOES_CALL && call->function.value == NONE)
        identify_closure(trail, call);
    for (int i = operation->kind == DOES_CALL; i < operation->operand_count; i++)
        add_argument(call, holder_at(trail, at, operand_of(flow, operation, i)));
}
