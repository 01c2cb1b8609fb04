/* The fast paths of jumps, loops and tests. */
#include <stdlib.h>

#include "compiler/jit/exits.h"
#include "compiler/jit/guards.h"
#include "compiler/jit/slots.h"
#include "compiler/jit/translators.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/exec/general_cases.h"
#include "vm/exec/redefinition.h"
#include "vm/numbers/number.h"

#define MOST_KEYS 256
#define MOST_KEYS_IN_A_ROW 4

static int target_of(const Instruction *pc)
{
    return (int)(pc->x.target - state.place.call->proto->code);
}

/* Jumps and loops */

bool translate_jump(const Instruction *pc)
{
    go_to(target_of(pc), ARRIVAL_PLAIN);
    return true;
}

static void go_round(const Instruction *pc)
{
    go_to(target_of(pc), ARRIVAL_PLAIN);
    forget_dead_slots();
    emit_poll();
}

bool translate_recur(const Instruction *pc)
{
    for (int i = 0; i < pc->c; i++)
        copy_slot(slot_of(pc->a + i), slot_of(pc->b + i));
    go_round(pc);
    return true;
}

bool translate_counting_recur(const Instruction *pc)
{
    Slot counter = slot_of(pc->a), step = constant_slot(fixnum(instruction_int(pc)));
    if (!emit_operation(pc->op == OP_ADD_RECUR ? OP_ADD : OP_SUBTRACT, counter, counter, step))
        return false;
    go_round(pc);
    return true;
}

bool translate_end_finally(const Instruction *pc)
{
    if (is_nil(fact_at(slot_of(pc->a))))
        return true;
    load_value(RAX, slot_of(pc->a));
    x86_test(RAX, RAX);
    give_up_if(IF_NOT_ZERO);
    return true;
}

/* Tests */

static Verdict verdict_of(bool holds)
{
    return holds ? VERDICT_TRUE : VERDICT_FALSE;
}

/* The two certain verdicts differ in their last bit, as opposite conditions do. */
static Verdict negated(Verdict verdict)
{
    _Static_assert((VERDICT_TRUE ^ 1) == VERDICT_FALSE, "they are opposites");
    return (Verdict)opposite((Condition)verdict);
}

/* Goes to the instruction's target unless the test holds. */
static bool branch_unless(const Instruction *pc, Verdict verdict)
{
    if (verdict == NO_VERDICT)
        return false;
    if (verdict == VERDICT_FALSE)
        go_to(target_of(pc), ARRIVAL_PLAIN);
    if (verdict == VERDICT_FALSE || verdict == VERDICT_TRUE)
        return true;
    emit_branch_exits(state.place.attempt.count > 0 ? EXIT_JOIN : EXIT_ARRIVE,
                      opposite((Condition)verdict), place_at(target_of(pc)),
                      place_at(state.place.pc + 1));
    end_block();
}

bool store_verdict(Slot result, Verdict verdict)
{
    if (verdict == VERDICT_TRUE || verdict == VERDICT_FALSE)
        store_constant(result, boolean(verdict == VERDICT_TRUE));
    else if (verdict != NO_VERDICT)
        store_boolean(result, (Condition)verdict);
    return verdict != NO_VERDICT;
}

Verdict test_truth(Slot slot)
{
    Fact fact = fact_at(slot);
    if (fact.kind == FACT_CONSTANT)
        return verdict_of(is_truthy(fact.detail));
    if (fact.kind != FACT_UNKNOWN && !facts_equal(fact, FACT(IMMEDIATE, IMMEDIATE_BOOLEAN)))
        return VERDICT_TRUE;
    load_value(RAX, slot);
    x86_operate_constant(AND, in(RAX), ~FALSE_VALUE);
    return IF_NOT_ZERO;
}

static bool are_of_different_classes(Fact a, Fact b)
{
    return a.kind != FACT_UNKNOWN && b.kind != FACT_UNKNOWN &&
           class_of_type(type_of_fact(a)) != class_of_type(type_of_fact(b));
}

Verdict test_identity(Slot left, Slot right)
{
    Fact a = fact_at(left), b = fact_at(right);
    if (a.kind == FACT_CONSTANT && b.kind == FACT_CONSTANT)
        return verdict_of(a.detail == b.detail);
    if (are_of_different_classes(a, b))
        return VERDICT_FALSE;
    box_slot(left);
    box_slot(right);
    load_value(RAX, left);
    if (b.kind == FACT_CONSTANT)
        x86_operate_constant(CMP, in(RAX), b.detail);
    else
        x86_operate(CMP, RAX, slot_operand(right));
    return IF_EQUAL;
}

static bool equals_only_itself(Fact type)
{
    return is_nil(type) || is_of_class(type, CLS(Keyword)) ||
           facts_equal(type, FACT(IMMEDIATE, IMMEDIATE_CHAR)) ||
           facts_equal(type, FACT(IMMEDIATE, IMMEDIATE_BOOLEAN));
}

/* An object on the left may claim to equal a character or a boolean on the right. */
Verdict test_equality(Slot left, Slot right)
{
    Fact known = type_of_fact(fact_at(right));
    if (is_nil(known) || is_of_class(known, CLS(Keyword)))
        return test_identity(left, right);
    Fact type = learn_type(left);
    if (equals_only_itself(type))
        return test_identity(left, right);
    if (!is_integer_type(type) || !is_integer_type(learn_type(right)))
        return NO_VERDICT;
    return compare_numbers(IF_EQUAL, left, right);
}

bool ensure_no_builtin_redefined(void)
{
    if (may_be_redefined())
        return false;
    x86_operate_narrow(CMP, x86_absolute(&any_builtin_redefined), false, BITS_8);
    give_up_if(IF_NOT_EQUAL);
    return true;
}

bool translate_test_of_truth(const Instruction *pc)
{
    if (opcode_table[pc->op].effect != EFFECT_PURE && !ensure_no_builtin_redefined())
        return false;
    if (pc->op == OP_UNLESS_NOT_FLAG)
        return branch_unless(pc, verdict_of(instruction_int(pc) == 0));
    Verdict truth = test_truth(slot_of(pc->a));
    return branch_unless(pc, pc->op == OP_UNLESS ? truth : negated(truth));
}

bool translate_test_of_nil(const Instruction *pc)
{
    if (pc->op == OP_UNLESS_SOME && !ensure_no_builtin_redefined())
        return false;
    Verdict is_nil = test_identity(slot_of(pc->a), NIL_SLOT);
    return branch_unless(pc, pc->op == OP_UNLESS_NIL ? is_nil : negated(is_nil));
}

bool translate_predicate(const Instruction *pc)
{
    if (!ensure_no_builtin_redefined())
        return false;
    Slot x = slot_of(pc->b);
    Verdict verdict = pc->op == OP_NOT ? test_truth(x) : test_identity(x, NIL_SLOT);
    return store_verdict(slot_of(pc->a), negated(verdict));
}

bool translate_test_of_identity(const Instruction *pc)
{
    return branch_unless(pc, test_identity(slot_of(pc->a), slot_of(pc->b)));
}

static Slot right_of_test(const Instruction *pc)
{
    bool is_constant = opcode_table[pc->op].b == OPERAND_INT;
    return is_constant ? constant_slot(fixnum(instruction_int(pc))) : slot_of(pc->b);
}

bool translate_test_of_equality(const Instruction *pc)
{
    return branch_unless(pc, test_equality(slot_of(pc->a), right_of_test(pc)));
}

bool translate_test_of_numbers(const Instruction *pc)
{
    static const Condition conditions[OPCODE_COUNT] = {
        [OP_UNLESS_SAME] = IF_EQUAL,     [OP_UNLESS_SAME_INT] = IF_EQUAL,
        [OP_UNLESS_LT] = IF_LESS,        [OP_UNLESS_LT_INT] = IF_LESS,
        [OP_UNLESS_LE] = IF_NOT_GREATER, [OP_UNLESS_LE_INT] = IF_NOT_GREATER,
        [OP_UNLESS_GT] = IF_GREATER,     [OP_UNLESS_GT_INT] = IF_GREATER,
        [OP_UNLESS_GE] = IF_NOT_LESS,    [OP_UNLESS_GE_INT] = IF_NOT_LESS,
    };
    return branch_unless(pc,
                         compare_numbers(conditions[pc->op], slot_of(pc->a), right_of_test(pc)));
}

/* case */

typedef struct Key {
    int64_t word;
    int branch;
} Key;

/* The keys of a CASE that a value of one type can equal. */
typedef struct Keys {
    Fact type;
    int branch_count;
    int count;
    Key items[MOST_KEYS];
} Keys;

static void emit_exit_to_branch(const Instruction *pc, Condition condition, int branch)
{
    emit_exit(EXIT_JOIN, condition, place_at(target_of(&pc[1 + branch])));
}

/* A binary search for the word in RAX. */
static void emit_search(const Instruction *pc, const Key *keys, int count)
{
    if (count > MOST_KEYS_IN_A_ROW) {
        int half = count / 2;
        x86_operate_constant(CMP, in(RAX), (uint64_t)keys[half].word);
        Jump is_in_upper_half = x86_jump(IF_NOT_LESS, NULL);
        emit_search(pc, keys, half);
        x86_land(is_in_upper_half);
        emit_search(pc, keys + half, count - half);
        return;
    }
    for (int i = 0; i < count; i++) {
        x86_operate_constant(CMP, in(RAX), (uint64_t)keys[i].word);
        emit_exit_to_branch(pc, IF_EQUAL, keys[i].branch);
    }
    emit_exit_to_branch(pc, ALWAYS, pc->c);
}

/* Returns false if the table cannot be searched by comparing words. */
static bool gather_key(Value key, Value branch, void *data)
{
    Keys *keys = data;
    bool wants_integers = is_integer_type(keys->type);
    if (wants_integers && !is_integer_type(type_of_value(key)))
        return class_of(key)->traits != 0 ? !is_number(key) : !is_object(key) && !is_flonum(key);
    if (!wants_integers && !facts_equal(type_of_value(key), keys->type))
        return true;
    if (keys->count == MOST_KEYS || !is_fixnum(branch) ||
        (uint64_t)fixnum_value(branch) >= (uint64_t)keys->branch_count)
        return false;
    int64_t word = wants_integers ? as_long(key) : (int64_t)key;
    keys->items[keys->count++] = (Key){word, (int)fixnum_value(branch)};
    return true;
}

static int compare_keys(const void *a, const void *b)
{
    int64_t x = ((const Key *)a)->word, y = ((const Key *)b)->word;
    return (x > y) - (x < y);
}

bool translate_case(const Instruction *pc)
{
    Value table = pc->x.value;
    if (!has_class(table, CLS(ArrayMap)) && !has_class(table, CLS(PersistentHashMap)))
        return false;
    Slot tested = slot_of(pc->a);
    Fact type = learn_type(tested);
    Keys keys = {.type = type, .branch_count = pc->c};
    if ((!is_integer_type(type) && !equals_only_itself(type)) ||
        !ops_of(table)->each_entry(table, gather_key, &keys))
        return false;
    qsort(keys.items, (size_t)keys.count, sizeof(Key), compare_keys);
    if (is_integer_type(type))
        load_word(RAX, tested);
    else
        load_value(RAX, tested);
    emit_search(pc, keys.items, keys.count);
    end_block();
}

static void emit_search_by_number(const Instruction *pc)
{
    Key keys[pc->c + 1];
    for (int i = 0; i < pc->c; i++)
        keys[i] = (Key){(int64_t)fixnum(i), i};
    emit_search(pc, keys, pc->c);
}

static void emit_search_for_handler(void)
{
    const Proto *proto = state.place.call->proto;
    for (const Handler *each = proto->handlers; each < proto->handlers + proto->handler_count;
         each++) {
        if (state.place.pc < each->start || state.place.pc >= each->end)
            continue;
        set_slot(slot_of(each->exception_register), PLAIN_FACT(UNKNOWN), NONE);
        x86_operate_constant(CMP, in(RAX), fixnum(each->target));
        emit_exit(EXIT_JOIN, IF_EQUAL, place_at(each->target));
    }
    x86_unreachable();
}

void emit_flow_after_general_case(const Instruction *pc)
{
    switch (instruction_throws(pc) ? FLOW_LEAVE : opcode_table[pc->op].flow) {
    case FLOW_NEXT:
        return;
    case FLOW_JUMP:
        go_round(pc);
        return;
    case FLOW_BRANCH:
        x86_operate_constant(AND, in(RAX), ~FALSE_VALUE);
        branch_unless(pc, IF_NOT_ZERO);
        return;
    case FLOW_SWITCH:
        emit_search_by_number(pc);
        end_block();
    case FLOW_LEAVE:
        emit_search_for_handler();
        end_block();
    }
}
