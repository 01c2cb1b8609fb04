/* Which parameters are live at the last call of small functions. */
#include "vm/memory/liveness.h"

#include "tests/harness/unit.h"
#include "vm/base/bitset.h"
#include "vm/code/opcodes.h"

#define PARAMETER_COUNT 3
#define MOST_WORDS 4

/* A bit for each of the three parameters, while the function's last call of a var runs. */
static uint64_t live_parameters(const char *function)
{
    const Proto *proto = AS(Closure, evaluated(function))->function->arities[0];
    int pc = proto->code_count - 1;
    while (pc >= 0 && proto->code[pc].op != OP_CALL_VAR)
        pc--;
    uint64_t set[MOST_WORDS];
    CHECK(pc >= 0 && bitset_words(proto->register_count) <= MOST_WORDS);
    CHECK(liveness_at(proto, pc, true, set));
    return set[0] & ((1 << PARAMETER_COUNT) - 1);
}

UNIT_TEST(a_local_is_dead_after_its_last_use)
{
    CHECK(live_parameters("(fn [a b c] (prn a) b)") == 0b010);
}

UNIT_TEST(a_local_is_live_if_either_branch_reads_it)
{
    CHECK(live_parameters("(fn [a b c] (if (prn a) b c))") == 0b110);
}

UNIT_TEST(a_local_that_a_handler_reads_is_live_in_the_body)
{
    CHECK(live_parameters("(fn [a b c] (try (prn a) (catch Exception _ c)))") == 0b100);
}

UNIT_TEST(a_local_is_live_round_a_loop)
{
    CHECK(live_parameters("(fn [a b c] (loop [] (when (prn a) (recur))))") == 0b001);
}
