/* The fast paths of instructions, and the parts of them that intrinsics use too.
 *
 * Each must give just what the general case would (vm/exec/general_cases.c). The functions that
 * return a bool are like a Translator: false leaves the work to the general case. */
#ifndef FRAMELET_COMPILER_JIT_TRANSLATORS_H
#define FRAMELET_COMPILER_JIT_TRANSLATORS_H

#include "compiler/jit/blocks.h"
#include "vm/object/builtin.h"

/* By opcode; NULL where there is no fast path. */
extern Translator *const translators[OPCODE_COUNT];

/* control.c */

/* What a test came to: the condition under which it holds, or else one of these. */
typedef int Verdict;
enum { VERDICT_TRUE = ALWAYS, VERDICT_FALSE, NO_VERDICT };

Translator translate_jump, translate_recur, translate_counting_recur, translate_case,
    translate_test_of_truth, translate_test_of_nil, translate_test_of_identity,
    translate_test_of_numbers, translate_test_of_equality, translate_predicate,
    translate_end_finally;
void emit_flow_after_general_case(const Instruction *pc);
Verdict test_truth(Slot slot);
Verdict test_identity(Slot left, Slot right);
Verdict test_equality(Slot left, Slot right);
/* False for NO_VERDICT. */
bool store_verdict(Slot result, Verdict verdict);
/* For the instructions of vm/exec/redefinition.h. */
bool ensure_no_builtin_redefined(void);

/* numbers.c */

Translator translate_arithmetic, translate_cast;
/* op is one that takes two registers. */
bool emit_operation(Opcode op, Slot result, Slot left, Slot right);
/* The condition is a signed one. */
Verdict compare_numbers(Condition condition, Slot left, Slot right);
bool emit_to_long(Slot result, Slot number);
bool emit_to_double(Slot result, Slot number);
/* Puts in RAX the whole part of a number, or the code of a character, where that fits the width. */
bool load_cast_word(Slot number, Width width);
/* Stores the long in RAX, as a fixnum if it can. */
void store_word(Slot result);

/* data.c */

Translator translate_move, translate_constant, translate_get_var, translate_capture,
    translate_field, translate_set_field, translate_closure, translate_vector, translate_map,
    translate_count, translate_nth, translate_get, translate_aget;
/* Whether an object of this size can be allocated in line. */
bool can_allocate(size_t size);
/* Puts in RAX a new object, with the values of so many slots from this offset on. */
void emit_object(const Class *cls, size_t size, size_t offset, Slot first, int count);
bool emit_vector_of(Slot result, Slot first, int count);
bool emit_count_of(Slot result, Slot coll);
bool emit_item_at(Slot result, Slot coll, Slot index);
bool emit_lookup(Slot result, Slot coll, Slot key, Slot missing);
bool emit_array_read(Slot result, Slot array, Slot index);
bool emit_array_write(Slot result, Slot array, Slot index, Slot item);
/* Reads a word of the object in a slot, whose class is known. */
void emit_read(Slot result, Slot object, size_t offset);

/* callees.c and calls.c */

Translator translate_call, translate_return;

#endif
