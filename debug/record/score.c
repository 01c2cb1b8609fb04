/* Making a score: choosing the points of an arity, and what each must log. */
#include "debug/record/score.h"

#include "compiler/passes/passes.h"
#include "debug/context/sites.h"
#include "vm/text/symbol.h"

#define MOST_POINTS (UINT16_MAX - EVENT_POINT)
#define FUNCTION_REGISTER (-1)

CLASS(Score, "framelet.record.Score", "");

/* What has been found out about one instruction. */
typedef struct Spot {
    bool is_point, binds;
    int first_register, register_count; /* to log before it */
    LIST_OF(int) endings;               /* the sites that may have ended on the way to it */
    LIST_OF(int) readings;              /* the sites of the locals that it reads */
} Spot;

typedef struct Plan {
    const Proto *proto;
    const Scope *const *scope_at;
    Spot *spots;
    int entry; /* the first instruction after those that prepare the parameters */
    Score *score;
} Plan;

/* Sites and scopes */

bool site_is_recorded(const Proto *proto, const Site *site)
{
    if (site->start == site->end)
        return site->is_written && is_symbol(site->form) && site->start < proto->code_count;
    return site->result_kind != RESULT_UNUSED && site_is_distinct(proto, site);
}

static bool site_has(const Site *site, int pc)
{
    return site->start <= pc && pc < site->end;
}

static bool is_register(Location location)
{
    return !location.is_capture && location.index != FUNCTION_REGISTER;
}

static bool scope_uses(const Scope *scope, int reg)
{
    for (; scope != NULL; scope = scope->parent)
        for (int i = 0; i < scope->count; i++)
            if (is_register(scope->locals[i].location) && scope->locals[i].location.index == reg)
                return true;
    return false;
}

static bool scope_is_within(const Scope *scope, const Scope *outer)
{
    while (scope != NULL && scope != outer)
        scope = scope->parent;
    return scope == outer;
}

/* The register of the local that a site only reads, or NO_REGISTER. */
static int register_read(const Proto *proto, const Site *site)
{
    if (site->result_kind != RESULT_IN_REGISTER || !is_symbol(site->form))
        return NO_REGISTER;
    if (site->start == site->end)
        return site->result;
    const Instruction *only = &proto->code[site->start];
    bool is_copy = site->end == site->start + 1 && only->op == OP_MOVE;
    return is_copy && site->is_written ? only->b : NO_REGISTER;
}

/* Whether the site's step comes from the event that is logged when control leaves it. */
static bool is_logged_at_end(const Proto *proto, const Site *site)
{
    return site->result_kind != RESULT_RETURNED && register_read(proto, site) == NO_REGISTER &&
           site_is_recorded(proto, site);
}

/* Whether an instruction neither fails nor runs other code. */
static bool is_quiet(const Instruction *instruction)
{
    return instruction->op == OP_MOVE || instruction->op == OP_CONST ||
           instruction->op == OP_CAPTURE || instruction->op == OP_SELF ||
           opcode_table[instruction->op].x == OPERAND_SCOPE;
}

/* Choosing points */

static void log_register(Spot *spot, int reg)
{
    int first = spot->first_register, end = first + spot->register_count;
    if (spot->register_count == 0 || reg < first)
        first = reg;
    if (spot->register_count == 0 || reg >= end)
        end = reg + 1;
    spot->is_point = true;
    spot->first_register = first;
    spot->register_count = end - first;
}

static void bind_register(Spot *spot, int reg)
{
    log_register(spot, reg);
    spot->binds = true;
}

static void bind_new_locals(const Plan *plan, const Scope *before, int pc)
{
    for (const Scope *scope = plan->scope_at[pc]; !scope_is_within(before, scope);
         scope = scope->parent)
        for (int i = 0; i < scope->count; i++)
            if (is_register(scope->locals[i].location))
                bind_register(&plan->spots[pc], scope->locals[i].location.index);
}

/* Keeps them in descending order, which puts inner sites first. */
static void add_ending(Spot *spot, int site)
{
    for (int i = 0; i < spot->endings.count; i++)
        if (spot->endings.items[i] == site)
            return;
    LIST_PUSH(spot->endings, site);
    int *items = spot->endings.items, i = spot->endings.count - 1;
    for (; i > 0 && items[i - 1] < site; i--)
        items[i] = items[i - 1];
    items[i] = site;
    spot->is_point = true;
}

static void plan_edge(const Plan *plan, int from, int to)
{
    const Proto *proto = plan->proto;
    for (const Site *site = proto_site(proto, from); site->parent != NO_SITE && !site_has(site, to);
         site = &proto->sites[site->parent]) {
        if (!is_logged_at_end(proto, site))
            continue;
        add_ending(&plan->spots[to], (int)(site - proto->sites));
        if (site->result_kind == RESULT_IN_REGISTER)
            log_register(&plan->spots[to], site->result);
    }
    bind_new_locals(plan, plan->scope_at[from], to);
}

/* The last local of a loop is not among those that RECUR copies: it is written directly. */
static void plan_recur(const Plan *plan, int pc)
{
    const Instruction *recur = &plan->proto->code[pc];
    int head = (int)(recur->x.target - plan->proto->code);
    plan->spots[pc].is_point = true;
    if (head <= plan->entry)
        return;
    plan->spots[head].is_point = true;
    for (int reg = recur->a; recur->c > 0 && reg <= recur->a + recur->c; reg++)
        if (scope_uses(plan->scope_at[head], reg))
            bind_register(&plan->spots[head], reg);
}

/* Whether the instruction gives its value to a local that is in scope already, as in a letfn. In a
 * recur that must not show until the next turn. */
static bool fills_local(const Plan *plan, int pc)
{
    const Proto *proto = plan->proto;
    const Instruction *instruction = &proto->code[pc];
    if (opcode_table[instruction->op].a != OPERAND_OUT ||
        !scope_uses(plan->scope_at[pc], instruction->a))
        return false;
    const Site *site = proto_site(proto, pc);
    while (site->parent != NO_SITE && site->result_kind == RESULT_IN_REGISTER &&
           site->result == instruction->a)
        site = &proto->sites[site->parent];
    return proto_site(proto, site->end - 1) != site || proto->code[site->end - 1].op != OP_RECUR;
}

static void plan_instruction(const Plan *plan, int pc)
{
    const Instruction *instruction = &plan->proto->code[pc];
    if (instruction->op == OP_RECUR) {
        plan_recur(plan, pc);
        return;
    }
    if (instruction->op == OP_RETURN) {
        plan->spots[pc].is_point = true;
        if (!scope_uses(plan->scope_at[pc], instruction->a))
            log_register(&plan->spots[pc], instruction->a);
    }
    if (fills_local(plan, pc))
        bind_register(&plan->spots[pc + 1], instruction->a);
    for (int i = 0; i < instruction_successor_count(instruction); i++) {
        int next = instruction_successor(plan->proto, pc, i);
        plan->spots[next].is_point |= opcode_table[instruction->op].flow != FLOW_NEXT;
        plan_edge(plan, pc, next);
    }
}

static void plan_entry(const Plan *plan)
{
    const Proto *proto = plan->proto;
    Spot *spot = &plan->spots[plan->entry];
    bind_register(spot, FUNCTION_REGISTER);
    bind_register(spot, proto->param_count + proto->is_variadic - 1);
    for (int pc = 0; pc < plan->entry; pc++)
        bind_register(spot, proto->code[pc].a);
}

/* Reading a local is noted at the point before it, unless something may happen in between. */
static void plan_readings(const Plan *plan)
{
    const Proto *proto = plan->proto;
    for (int i = 1; i < proto->site_count; i++) {
        const Site *site = &proto->sites[i];
        int reg = register_read(proto, site);
        if (reg != NO_REGISTER && site_is_recorded(proto, site) &&
            scope_uses(plan->scope_at[site->start], reg))
            LIST_PUSH(plan->spots[site->start].readings, i);
    }
    bool was_quiet = true;
    for (int pc = plan->entry; pc < proto->code_count; pc++) {
        Spot *spot = &plan->spots[pc];
        spot->is_point |= spot->readings.count > 0 && !was_quiet;
        was_quiet = (was_quiet || spot->is_point) && is_quiet(&proto->code[pc]);
    }
}

static void choose_points(const Plan *plan)
{
    const Proto *proto = plan->proto;
    plan_entry(plan);
    for (int pc = plan->entry; pc < proto->code_count; pc++)
        plan_instruction(plan, pc);
    for (int i = 0; i < proto->handler_count; i++) {
        const Handler *handler = &proto->handlers[i];
        plan->spots[handler->target].is_point = true;
        bind_new_locals(plan, plan->scope_at[handler->start], handler->target);
    }
    plan_readings(plan);
}

/* Writing the tables */

static int scope_number(Score *score, const Scope *scope)
{
    for (int i = score->scopes.count - 1; i >= 0; i--)
        if (score->scopes.items[i] == scope)
            return i;
    LIST_PUSH(score->scopes, scope);
    return score->scopes.count - 1;
}

static void add_note(const Plan *plan, int expression, ValueSource source, int operand)
{
    const Site *site = &plan->proto->sites[expression];
    Score *score = plan->score;
    int start = expression == 0 ? plan->entry : site->start;
    int last = site->end > start ? site->end - 1 : start;
    int scope = scope_number(score, plan->scope_at[start]);
    LIST_PUSH(score->notes, (Note){expression, scope, source, operand, score->point_at[start],
                                   score->point_at[last]});
}

static void note_endings(const Plan *plan, int pc)
{
    const Spot *spot = &plan->spots[pc];
    for (int i = 0; i < spot->endings.count; i++) {
        int expression = spot->endings.items[i];
        const Site *site = &plan->proto->sites[expression];
        if (site->result_kind == RESULT_BRANCH)
            add_note(plan, expression, FROM_BOOLEAN, (pc == site->end) == site->result);
        else
            add_note(plan, expression, FROM_EVENT, site->result - spot->first_register);
    }
}

/* If no written form gives the result, as with a constant, the step is the arity's own. */
static void note_return(const Plan *plan, int pc)
{
    const Proto *proto = plan->proto;
    int reg = proto->code[pc].a, count_before = plan->score->notes.count;
    bool is_local = scope_uses(plan->scope_at[pc], reg);
    ValueSource source = is_local ? FROM_SLOT : FROM_EVENT;
    int operand = is_local ? reg + 1 : reg - plan->spots[pc].first_register;
    for (int i = proto->site_of[pc]; i > 0; i = proto->sites[i].parent)
        if (site_is_recorded(proto, &proto->sites[i]))
            add_note(plan, i, source, operand);
    if (plan->score->notes.count == count_before)
        add_note(plan, 0, source, operand);
}

int expression_around(const Proto *proto, int pc)
{
    int i = proto->site_of[pc];
    while (i > 0 && !site_is_recorded(proto, &proto->sites[i]))
        i = proto->sites[i].parent;
    return i;
}

static int flags_of(const Plan *plan, int pc)
{
    const Instruction *instruction = &plan->proto->code[pc];
    bool restarts =
        instruction->op == OP_RECUR && instruction->x.target <= &plan->proto->code[plan->entry];
    return (plan->spots[pc].binds ? POINT_BINDS : 0) |
           (instruction->op == OP_RETURN ? POINT_RETURNS : 0) | (restarts ? POINT_RESTARTS : 0);
}

static int next_point(const Score *score, int pc)
{
    int next = pc + 1;
    while (next < score->proto->code_count && score->point_at[next] == score->point_at[pc])
        next++;
    return next;
}

static void add_point(const Plan *plan, int start)
{
    const Proto *proto = plan->proto;
    const Spot *spot = &plan->spots[start];
    Score *score = plan->score;
    int first_note = score->notes.count, busy = start;
    note_endings(plan, start);
    for (int pc = start, end = next_point(score, start); pc < end; pc++) {
        for (int i = 0; i < plan->spots[pc].readings.count; i++) {
            int site = plan->spots[pc].readings.items[i];
            add_note(plan, site, FROM_SLOT, register_read(proto, &proto->sites[site]) + 1);
        }
        if (!is_quiet(&proto->code[pc]) && opcode_table[proto->code[pc].op].flow != FLOW_JUMP)
            busy = pc;
    }
    if (proto->code[start].op == OP_RETURN)
        note_return(plan, start);
    Point point = {.flags = flags_of(plan, start),
                   .first_slot = spot->first_register + 1,
                   .value_count = spot->register_count,
                   .first_note = first_note,
                   .ending_count = spot->endings.count,
                   .note_count = score->notes.count - first_note,
                   .expression = expression_around(proto, busy),
                   .scope = scope_number(score, plan->scope_at[busy])};
    LIST_PUSH(score->points, point);
    if (spot->binds && point.first_slot + point.value_count > score->slot_count)
        score->slot_count = point.first_slot + point.value_count;
}

/* Counting steps */

static int count_begun_before(const Proto *proto, int pc, int limit)
{
    int count = 0;
    for (int i = proto->site_of[pc]; i > 0; i = proto->sites[i].parent)
        count += proto->sites[i].start < limit && is_logged_at_end(proto, &proto->sites[i]);
    return count;
}

int score_unfinished_before(const Score *score, int pc)
{
    return count_begun_before(score->proto, pc, pc);
}

int score_unfinished_after(const Score *score, int pc)
{
    int end = next_point(score, pc);
    const Instruction *last = &score->proto->code[end - 1];
    if (last->op == OP_RECUR)
        return score_unfinished_before(score, (int)(last->x.target - score->proto->code));
    return count_begun_before(score->proto, end - 1, end);
}

static Probe probe_at(const Plan *plan, int pc)
{
    const Score *score = plan->score;
    int number = score->point_at[pc];
    const Point *point = &score->points.items[number];
    /* A restart takes back the step that its EVENT_ENTRY is about to count. */
    int steps = (number == 0) - ((point->flags & POINT_RESTARTS) != 0) + point->note_count -
                point->ending_count + score_unfinished_after(score, pc) -
                score_unfinished_before(score, pc);
    return (Probe){.code = number == 0 ? EVENT_ENTRY + score->arity : EVENT_POINT + number,
                   .first = point->value_count > 0 ? point->first_slot - 1 : FUNCTION_REGISTER,
                   .count = point->value_count,
                   .steps = steps};
}

/* The whole */

static int find_entry(const Proto *proto)
{
    int pc = 0;
    while (proto->site_count > 1 && proto->site_of[pc] == 0)
        pc++;
    return pc;
}

/* Returns false if the log could not hold them. */
static bool number_points(const Plan *plan)
{
    int *point_at = heap_alloc_bytes(sizeof(int) * (size_t)plan->proto->code_count);
    int number = NO_POINT;
    for (int pc = 0; pc < plan->proto->code_count; pc++) {
        number += plan->spots[pc].is_point;
        point_at[pc] = number;
        if (number >= MOST_POINTS || plan->spots[pc].register_count > MOST_VALUES_OF_EVENT)
            return false;
    }
    plan->score->point_at = point_at;
    return true;
}

static Score *score_blank(const Proto *proto)
{
    Score *score = NEW_OBJECT(Score, CLS(Score));
    score->proto = proto;
    score->expression_count = proto->site_count;
    score->parameter_count = proto->param_count + proto->is_variadic;
    while (proto->function->arities[score->arity] != proto)
        score->arity++;
    LIST_PUSH(score->scopes, proto->scope);
    return score;
}

Score *score_new(const Proto *proto)
{
    Score *score = score_blank(proto);
    Plan plan = {proto, proto->scope_at != NULL ? proto->scope_at : find_top_frames(proto),
                 NEW_ARRAY(Spot, proto->code_count), find_entry(proto), score};
    choose_points(&plan);
    if (!number_points(&plan) || EVENT_ENTRY + score->arity >= EVENT_POINT)
        return NULL;
    Probe *probes = heap_alloc_bytes(sizeof(Probe) * (size_t)proto->code_count);
    for (int pc = plan.entry; pc < proto->code_count; pc++) {
        if (plan.spots[pc].is_point) {
            add_point(&plan, pc);
            probes[pc] = probe_at(&plan, pc);
        }
    }
    score->probes = probes;
    int body = site_of_entry(proto)->start;
    score->body_point = score->point_at[body > plan.entry ? body : plan.entry];
    score->body_scope = body > plan.entry ? scope_number(score, plan.scope_at[body]) : 0;
    return score;
}
