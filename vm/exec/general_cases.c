/* The general cases of the instructions. */
#include "vm/exec/general_cases.h"

#include "vm/collections/collection.h"
#include "vm/collections/equality.h"
#include "vm/exec/activation.h"
#include "vm/exec/error.h"
#include "vm/exec/fast_paths.h"
#include "vm/exec/redefinition.h"
#include "vm/exec/resume.h"
#include "vm/memory/clean_stack.h"
#include "vm/memory/sweep.h"
#include "vm/object/upcalls.h"

GeneralCase *const general_cases[OPCODE_COUNT] = {
#define LIST_PURE(name)
#define LIST_CALLS(name)
#define LIST_ALLOCATES(name) [OP_##name] = general_##name,
#define LIST_ANY(name) [OP_##name] = general_##name,
#define OP(name, a, b, c, x, flow, effect, meaning) LIST_##effect(name)
#include "vm/code/opcodes.def"
#undef OP
};

/* Takes registers rather than values, so that the head of a seq never rests in a machine register
 * or stack slot of the interpreter. second may be NULL. */
static NOINLINE Value call_core(Upcall *function, const Value *first, const Value *second)
{
    Value builtin = upcall_builtin(function);
    int argc = second == NULL ? 1 : 2;
    Value *window = registers_reserve(1 + argc);
    window[0] = builtin;
    window[1] = *first;
    if (second != NULL)
        window[2] = *second;
    clean_stack_for(window + 1, argc);
    return call_window(window, argc);
}

/* For the functions of redefinition.h, which are called through their vars. */
static Value not_by_var(Value x)
{
    Var *var = UPCALL_VAR(core_not);
    return var_holds_its_builtin(var) ? boolean(!is_truthy(x)) : call1((Value)var, x);
}

static Value some_by_var(Value x)
{
    Var *var = UPCALL_VAR(core_is_some);
    return var_holds_its_builtin(var) ? boolean(x != NIL) : call1((Value)var, x);
}

static Value mod_by_var(Value a, Value b)
{
    Var *var = UPCALL_VAR(core_mod);
    return var_holds_its_builtin(var) ? number_mod(a, b) : call2((Value)var, a, b);
}

static Value *field_slot(Value instance, int index)
{
    const Class *cls = class_of(instance);
    if (unlikely(!(cls->flags & CLASS_DEFINED) || index >= ((const Type *)cls)->field_count))
        throw_cast(instance, "clojure.lang.IType");
    return &AS(Instance, instance)->fields[index];
}

static void set_capture(Value fn, int index, Value value)
{
    Closure *closure = expect(fn, CLS(Closure));
    if (index >= closure->function->capture_count + closure->function->kept_count)
        THROW(IllegalArgumentException, "%s has no capture %d", closure->function->name, index);
    closure->captures[index] = value;
}

static Value make_closure(Function *function, const Value *base, const Value *captures)
{
    Closure *closure = closure_new(function);
    for (int i = 0; i < function->capture_count; i++)
        closure->captures[i] = captures[i];
    for (int i = 0; i < function->kept_count; i++) {
        Location from = function->kept[i];
        Value kept =
            from.is_capture ? AS(Closure, base[-1])->captures[from.index] : base[from.index];
        closure->captures[function->capture_count + i] = is_object(kept) ? soft_hold(kept) : kept;
    }
    return (Value)closure;
}

/* Which of count branches the table picks for v; count itself is the default. */
static int case_branch(Value table, Value v, int count)
{
    Value branch = has_class(table, CLS(ArrayMap)) && is_keyword(v)
                       ? array_map_get_identical(AS(ArrayMap, table), v, NIL)
                       : coll_get(table, v, NIL);
    return is_index_below(branch, count) ? (int)fixnum_value(branch) : count;
}

/* A, B and C are the registers that the instruction names. X and INT are its constants. */
#define A (base[pc->a])
#define B (base[pc->b])
#define C (base[pc->c])
#define X (pc->x.value)
#define INT fixnum(instruction_int(pc))

#define GENERAL(name) Value general_##name(const Instruction *pc, UNUSED Value *base)

#define GIVES(name, value) \
    GENERAL(name)          \
    {                      \
        return value;      \
    }

/* Native code comes here for all values once a place has seen too many kinds of them. */
#define FAST_OR(name, fast_path, value)      \
    GENERAL(name)                            \
    {                                        \
        Value result;                        \
        return fast_path ? result : (value); \
    }

/* Hashes and random numbers use all 64 bits, so half of their operands are boxed. */
#define ON_WORDS(name, builtin, word_of_x_and_y)           \
    GENERAL(name)                                          \
    {                                                      \
        if (!is_long(B) || !is_long(C))                    \
            return call_core(UPCALL_ROW(builtin), &B, &C); \
        int64_t x = long_value(B), y = long_value(C);      \
        return long_new((int64_t)(word_of_x_and_y));       \
    }

GIVES(GET_VAR, var_get(pc->x.var))
GIVES(FIELD, *field_slot(B, pc->c))
GIVES(CLOSURE, make_closure(pc->x.function, base, &B))
GIVES(VECTOR, vector_new(&B, pc->c))
GIVES(MAP, map_new(&B, pc->c))
GIVES(DISTINCT_MAP, map_new_distinct(&B, pc->c))
GIVES(SET, set_new(&B, pc->c))
GIVES(CASE, fixnum(case_branch(X, A, pc->c)))

GENERAL(SET_FIELD)
{
    __atomic_store_n(field_slot(A, pc->c), B, __ATOMIC_RELEASE);
    return NIL;
}

GENERAL(SET_CAPTURE)
{
    set_capture(A, pc->c, B);
    return NIL;
}

GIVES(THROW, fixnum(throw_from_call(A)))
GIVES(RAISE, fixnum(throw_from_call(B)))

GENERAL(END_FINALLY)
{
    if (A == NIL)
        return NIL;
    if (!is_abort(A) && !is_resume(A))
        expect(A, CLS(Throwable));
    rethrow(A);
}

GIVES(UNLESS_NOT, not_by_var(A))
GIVES(UNLESS_NOT_FLAG, not_by_var(boolean(instruction_int(pc) != 0)))
GIVES(UNLESS_SOME, some_by_var(A))
GIVES(UNLESS_EQUAL, boolean(is_keyword(B) ? A == B : operands_equiv(A, B)))
GIVES(UNLESS_SAME, boolean(number_same(A, B)))
GIVES(UNLESS_LT, boolean(number_less(A, B)))
GIVES(UNLESS_LE, boolean(number_less_or_equal(A, B)))
GIVES(UNLESS_GT, boolean(number_less(B, A)))
GIVES(UNLESS_GE, boolean(number_less_or_equal(B, A)))
GIVES(UNLESS_EQUAL_INT, boolean(equiv(A, INT)))
GIVES(UNLESS_SAME_INT, boolean(number_same(A, INT)))
GIVES(UNLESS_LT_INT, boolean(number_less(A, INT)))
GIVES(UNLESS_LE_INT, boolean(number_less_or_equal(A, INT)))
GIVES(UNLESS_GT_INT, boolean(number_less(INT, A)))
GIVES(UNLESS_GE_INT, boolean(number_less_or_equal(INT, A)))

GIVES(ADD, number_add(B, C))
GIVES(SUBTRACT, number_subtract(B, C))
GIVES(MULTIPLY, number_multiply(B, C))
GIVES(DIVIDE, number_divide(B, C))
GIVES(DIVIDE_PRIMITIVE, number_divide_primitive(B, C))
GIVES(QUOT, number_quot(B, C))
GIVES(REM, number_rem(B, C))
GIVES(MOD, mod_by_var(B, C))
GIVES(ADD_CONST, number_add(B, X))
GIVES(SUBTRACT_CONST, number_subtract(B, X))
GIVES(MULTIPLY_CONST, number_multiply(B, X))
GIVES(QUOT_CONST, number_quot(B, X))
GIVES(REM_CONST, number_rem(B, X))
GIVES(MOD_CONST, mod_by_var(B, X))
GIVES(ADD_RECUR, number_add(A, INT))
GIVES(SUBTRACT_RECUR, number_subtract(A, INT))

ON_WORDS(UNCHECKED_ADD, core_unchecked_add, x + y)
ON_WORDS(UNCHECKED_SUBTRACT, core_unchecked_subtract, x - y)
ON_WORDS(UNCHECKED_MULTIPLY, core_unchecked_multiply, (x * y))
ON_WORDS(BIT_AND, core_bit_and, (x & y))
ON_WORDS(BIT_OR, core_bit_or, x | y)
ON_WORDS(BIT_XOR, core_bit_xor, x ^ y)
ON_WORDS(SHIFT_LEFT, core_bit_shift_left, (uint64_t)x << (y & 63))
ON_WORDS(SHIFT_RIGHT, core_bit_shift_right, x >> (y & 63))
ON_WORDS(SHIFT_UNSIGNED, core_unsigned_bit_shift_right, (uint64_t)x >> (y & 63))

FAST_OR(TO_LONG, fast_long(B, &result), call_core(UPCALL_ROW(core_long), &B, NULL))
FAST_OR(TO_INT, fast_int(B, &result), fixnum(as_long(call_core(UPCALL_ROW(core_int), &B, NULL))))
FAST_OR(TO_DOUBLE, fast_double(B, &result), call_core(UPCALL_ROW(core_double), &B, NULL))

GIVES(NOT, not_by_var(B))
GIVES(SOME, some_by_var(B))
FAST_OR(COUNT, fast_count(B, &result), call_core(UPCALL_ROW(core_count), &B, NULL))
FAST_OR(NTH, fast_nth(B, C, &result), call_core(UPCALL_ROW(core_nth), &B, &C))
FAST_OR(NTH_OR_NIL, fast_nth(B, fixnum(pc->c), &result), coll_nth(B, pc->c, NIL))
GIVES(GET, coll_get(B, C, NIL))
FAST_OR(GET_KEYWORD, fast_get_keyword(B, X, &result), coll_get(B, X, NIL))
FAST_OR(AGET, fast_aget(B, C, &result), call_core(UPCALL_ROW(core_aget), &B, &C))
