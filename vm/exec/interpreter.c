/* The interpreter: threaded dispatch over the instructions of opcodes.def.
 *
 * A call between closures pushes a record and goes on in the same loop. Before anything that can
 * allocate, throw or call out, an instruction does SAVE(), since stack traces, the handler search
 * and local clearing all go by the saved pc. */
#include "vm/code/opcodes.h"
#include "vm/collections/collection.h"
#include "vm/collections/equality.h"
#include "vm/exec/activation.h"
#include "vm/exec/fast_paths.h"
#include "vm/exec/redefinition.h"
#include "vm/exec/resume.h"
#include "vm/memory/clean_stack.h"
#include "vm/memory/heap.h"
#include "vm/memory/sweep.h"
#include "vm/object/upcalls.h"
#include "vm/object/var.h"
#include "vm/observe/event_log.h"
#include "vm/observe/hooks.h"

/* The least Instruction.dispatch that has a trap set. */
#define FIRST_TRAPPED 256
/* The least that has the recorder's trap and no other. */
#define FIRST_LOGGED (FIRST_TRAPPED * LOGGING_TRAP)
_Static_assert(OPCODE_COUNT <= FIRST_TRAPPED && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "an opcode is the low byte of Instruction.dispatch");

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
static NOINLINE Value not_by_var(Value x)
{
    Var *var = UPCALL_VAR(core_not);
    return var_holds_its_builtin(var) ? boolean(!is_truthy(x)) : call1((Value)var, x);
}

static NOINLINE Value some_by_var(Value x)
{
    Var *var = UPCALL_VAR(core_is_some);
    return var_holds_its_builtin(var) ? boolean(x != NIL) : call1((Value)var, x);
}

static NOINLINE Value mod_by_var(Value a, Value b)
{
    Var *var = UPCALL_VAR(core_mod);
    return var_holds_its_builtin(var) ? number_mod(a, b) : call2((Value)var, a, b);
}

static bool number_greater(Value a, Value b)
{
    return number_less(b, a);
}

static bool number_greater_or_equal(Value a, Value b)
{
    return number_less_or_equal(b, a);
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

static NOINLINE Value make_closure(Function *function, const Value *base, const Value *captures)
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
static NOINLINE int case_branch(Value table, Value v, int count)
{
    Value branch = has_class(table, CLS(ArrayMap)) && is_keyword(v)
                       ? array_map_get_identical(AS(ArrayMap, table), v, NIL)
                       : coll_get(table, v, NIL);
    return is_index_below(branch, count) ? (int)fixnum_value(branch) : count;
}

static inline Frame *push_frame(Thread *thread, Frame *frame, Value *base, const Proto *proto)
{
    frame->base = base;
    frame->proto = proto;
    frame->scope = proto->scope;
    /* The collector may stop this thread at any point, and reads the top record. */
    __atomic_signal_fence(__ATOMIC_RELEASE);
    thread->frame = frame;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return frame;
}

/* The macros below are the vocabulary of interpret(), and use its locals. A, B and C are the
 * registers that the current instruction names, and X is its constant. */
#define A (base[pc->a])
#define B (base[pc->b])
#define C (base[pc->c])
#define X (pc->x.value)

#define SAVE() (frame->pc = pc, thread->top = base + frame->proto->register_count)
#define DISPATCH() goto *handlers[pc->dispatch]
#define NEXT()      \
    do {            \
        pc++;       \
        DISPATCH(); \
    } while (0)
#define JUMP_IF(test)          \
    do {                       \
        if (test) {            \
            pc = pc->x.target; \
            DISPATCH();        \
        }                      \
        NEXT();                \
    } while (0)

/* Tries a fast path that stores into A, and else stores `general` there. */
#define FAST_OR(fast_path, general) \
    do {                            \
        if (likely(fast_path))      \
            NEXT();                 \
        SAVE();                     \
        A = (general);              \
        NEXT();                     \
    } while (0)

/* `right` is the second operand: a register, a constant or an integer. */
#define ARITHMETIC(name, right) FAST_OR(fast_##name(B, right, &A), number_##name(B, right))
/* The general case is the builtin of the upcall of this name. */
#define BY_BUILTIN(fast, name) FAST_OR(fast(B, C, &A), call_core(UPCALL_ROW(name), &B, &C))

/* Hashes and random numbers use all 64 bits, so half of their operands are boxed. */
#define ON_WORDS(fast, name, word_of_x_and_y)             \
    do {                                                  \
        if (likely(fast(B, C, &A)))                       \
            NEXT();                                       \
        SAVE();                                           \
        if (is_long(B) && is_long(C)) {                   \
            int64_t x = long_value(B), y = long_value(C); \
            A = long_new((int64_t)(word_of_x_and_y));     \
        } else {                                          \
            A = call_core(UPCALL_ROW(name), &B, &C);      \
        }                                                 \
        NEXT();                                           \
    } while (0)

/* Jumps unless `A operator right` holds. Tagged fixnums order as their numbers do. */
#define UNLESS_COMPARES(right, operator, general)                     \
    do {                                                              \
        if (likely(both_fixnums(A, right)))                           \
            JUMP_IF(!((int64_t)A operator(int64_t)(right)));          \
        if (both_flonums(A, right))                                   \
            JUMP_IF(!(flonum_value(A) operator flonum_value(right))); \
        SAVE();                                                       \
        JUMP_IF(!general(A, right));                                  \
    } while (0)

/* not, some? and mod are done in line only while their vars are intact: see redefinition.h. */
#define PREDICATE(test, by_var) FAST_OR(!may_be_redefined() && (A = boolean(test), true), by_var(B))

#define UNLESS_PREDICATE(test, general) \
    do {                                \
        if (!may_be_redefined())        \
            JUMP_IF(!(test));           \
        SAVE();                         \
        JUMP_IF(!is_truthy(general));   \
    } while (0)

#define MODULO(right) FAST_OR(!may_be_redefined() && fast_mod(B, right, &A), mod_by_var(B, right))

/* The integer that an instruction holds in place of B and C. */
#define INT fixnum(instruction_int(pc))

/* Pops the call, and stores the value where the caller's call instruction wants it. */
#define RETURN(value)             \
    do {                          \
        Value result = (value);   \
        thread->frame = --frame;  \
        if (frame->proto == NULL) \
            return result;        \
        pc = frame->pc;           \
        base = frame->base;       \
        A = result;               \
        NEXT();                   \
    } while (0)

/* Jumps back to the top of a loop, or leaves for a checkpoint when the turns are used up. */
#define GO_ROUND()                    \
    do {                              \
        pc = pc->x.target;            \
        if (likely(--turns_left > 0)) \
            DISPATCH();               \
        SAVE();                       \
        return NONE;                  \
    } while (0)

/* The same, after stepping the loop's counter A by INT. */
#define COUNT_AND_GO_ROUND(name)                                   \
    do {                                                           \
        if (unlikely(!is_fixnum(A) || !fast_##name(A, INT, &A))) { \
            SAVE();                                                \
            A = number_##name(A, INT);                             \
        }                                                          \
        GO_ROUND();                                                \
    } while (0)

/* Runs from the top record's pc until a return reaches a boundary, and gives that value. A long
 * loop returns NONE after so many turns, so that the caller can wipe this function's stale C frame.
 */
static NOINLINE Value interpret(Thread *thread, int turns_left)
{
    static const void *const handlers[] = {
        [FIRST_TRAPPED... FIRST_LOGGED - 1] = &&trap,
        [FIRST_LOGGED... FIRST_LOGGED + FIRST_TRAPPED - 1] = &&log,
        [FIRST_LOGGED + FIRST_TRAPPED...(FIRST_TRAPPED << TRAP_BITS) - 1] = &&trap,
#define OP(name, a, b, c, x, flow, meaning) [OP_##name] = &&do_##name,
#include "vm/code/opcodes.def"
#undef OP
    };
    Frame *frame = thread->frame;
    const Instruction *pc = frame->pc;
    Value *base = frame->base;

    int argc;
    Value callee;
    DISPATCH();

log:
    if (likely(log_has_room(&thread->log) && log_is_current(thread))) {
        log_add(&thread->log, probe_of(frame->proto, pc), base);
        goto *handlers[pc->op];
    }
trap:
    SAVE();
    NOTIFY(hooks.on_trap);
    goto *handlers[pc->op];

do_MOVE:
    A = B;
    NEXT();
do_MOVE_PAIR:
    A = B;
    base[pc->a + 1] = C;
    NEXT();
do_CONST:
    A = X;
    NEXT();
do_GET_VAR:
    FAST_OR(fast_get_var(pc->x.var, &A), var_get_slow(pc->x.var));
do_SELF:
    A = base[-1];
    NEXT();
do_CAPTURE:
    A = AS(Closure, base[-1])->captures[pc->b];
    NEXT();
do_FIELD:
    SAVE();
    A = *field_slot(B, pc->c);
    NEXT();
do_SET_FIELD:
    SAVE();
    __atomic_store_n(field_slot(A, pc->c), B, __ATOMIC_RELEASE);
    NEXT();
do_CLOSURE:
    SAVE();
    A = make_closure(pc->x.function, base, &B);
    NEXT();
do_SET_CAPTURE:
    SAVE();
    set_capture(A, pc->c, B);
    NEXT();
do_VECTOR:
    SAVE();
    A = vector_new(&B, pc->c);
    NEXT();
do_MAP:
    SAVE();
    A = map_new(&B, pc->c);
    NEXT();
do_DISTINCT_MAP:
    SAVE();
    A = map_new_distinct(&B, pc->c);
    NEXT();
do_SET:
    SAVE();
    A = set_new(&B, pc->c);
    NEXT();

do_PUSH_FRAME:
do_POP_FRAMES:
    /* Descriptors are chained to their parents, so the top one stands for the whole stack. */
    frame->scope = pc->x.scope;
    NEXT();

do_CALL_VAR:
    callee = __atomic_load_n(&pc->x.var->fast, __ATOMIC_ACQUIRE);
    if (unlikely(callee == NONE)) {
        B = NIL;
        SAVE();
        callee = var_get_slow(pc->x.var);
    }
    B = callee;
    goto call;
do_CALL_CONST:
    B = callee = X;
    goto call;
do_CALL:
    callee = B;
call:
    argc = pc->c;
    frame->pc = pc;
call_again:
    if (is_closure(callee)) {
        const Proto *proto = direct_arity(callee, argc);
        if (unlikely(proto == NULL)) {
            thread->top = &B + 1 + argc;
            proto = bind_arguments(&B, argc);
            argc = proto->param_count + proto->is_variadic;
        }
        if (unlikely(&B + 1 + proto->register_count > thread->limit)) {
            thread->top = &B + 1 + argc;
            check_room_for_call(&B + 1, proto);
        }
        base = &B + 1;
        frame = push_frame(thread, frame + 1, base, proto);
        pc = proto->code;
        DISPATCH();
    } else {
        thread->top = &B + 1 + argc;
        Value result = has_class(callee, CLS(Builtin)) ? call_builtin(AS(Builtin, callee), &B, argc)
                                                       : call_other(&B, argc);
        if (likely(result != TAIL_CALL)) {
            A = result;
            NEXT();
        }
        if (unlikely(thread->limit == NULL))
            thread_poll();
        argc = (int)(thread->top - &B - 1);
        callee = B;
        goto call_again;
    }
do_RETURN:
    RETURN(A);
do_RETURN_CONST:
    RETURN(X);
do_THROW:
    SAVE();
    throw_value(A);
do_RAISE:
    SAVE();
    throw_value(B);
do_END_FINALLY:
    if (A == NIL)
        NEXT();
    SAVE();
    if (!is_abort(A) && !is_resume(A))
        expect(A, CLS(Throwable));
    rethrow(A);

do_JUMP:
    pc = pc->x.target;
    DISPATCH();
do_RECUR : {
    Value *to = &A;
    const volatile Value *from = &B; /* volatile keeps this short loop from becoming a call */
    /* The first two have moves of their own, which the processor learns to forward apart. */
    unsigned count = pc->c;
    if (count > 0)
        to[0] = from[0];
    if (count > 1)
        to[1] = from[1];
    for (unsigned i = 2; i < count; i++)
        to[i] = from[i];
    GO_ROUND();
}
do_ADD_RECUR:
    COUNT_AND_GO_ROUND(add);
do_SUBTRACT_RECUR:
    COUNT_AND_GO_ROUND(subtract);
do_CASE:
    SAVE();
    pc += case_branch(X, A, pc->c);
    pc = pc[1].x.target;
    DISPATCH();
do_IF:
    JUMP_IF(is_truthy(A));
do_UNLESS:
    JUMP_IF(!is_truthy(A));
do_IF_NIL:
    JUMP_IF(A == NIL);
do_UNLESS_NIL:
    JUMP_IF(A != NIL);
do_UNLESS_NOT:
    UNLESS_PREDICATE(!is_truthy(A), not_by_var(A));
do_UNLESS_NOT_FLAG:
    UNLESS_PREDICATE(instruction_int(pc) == 0, not_by_var(boolean(instruction_int(pc) != 0)));
do_UNLESS_SOME:
    UNLESS_PREDICATE(A != NIL, some_by_var(A));
do_UNLESS_IDENTICAL:
    JUMP_IF(A != B);
do_UNLESS_EQUAL:
    if (both_fixnums(A, B) || is_keyword(B))
        JUMP_IF(A != B);
    SAVE();
    JUMP_IF(!equiv(A, B));
do_UNLESS_SAME:
    UNLESS_COMPARES(B, ==, number_same);
do_UNLESS_LT:
    UNLESS_COMPARES(B, <, number_less);
do_UNLESS_LE:
    UNLESS_COMPARES(B, <=, number_less_or_equal);
do_UNLESS_GT:
    UNLESS_COMPARES(B, >, number_greater);
do_UNLESS_GE:
    UNLESS_COMPARES(B, >=, number_greater_or_equal);
do_UNLESS_EQUAL_INT:
    UNLESS_COMPARES(INT, ==, equiv);
do_UNLESS_SAME_INT:
    UNLESS_COMPARES(INT, ==, number_same);
do_UNLESS_LT_INT:
    UNLESS_COMPARES(INT, <, number_less);
do_UNLESS_LE_INT:
    UNLESS_COMPARES(INT, <=, number_less_or_equal);
do_UNLESS_GT_INT:
    UNLESS_COMPARES(INT, >, number_greater);
do_UNLESS_GE_INT:
    UNLESS_COMPARES(INT, >=, number_greater_or_equal);

do_ADD:
    ARITHMETIC(add, C);
do_SUBTRACT:
    ARITHMETIC(subtract, C);
do_MULTIPLY:
    ARITHMETIC(multiply, C);
do_DIVIDE:
    ARITHMETIC(divide, C);
do_DIVIDE_PRIMITIVE:
    FAST_OR(fast_divide(B, C, &A), number_divide_primitive(B, C));
do_QUOT:
    ARITHMETIC(quot, C);
do_REM:
    ARITHMETIC(rem, C);
do_MOD:
    MODULO(C);
do_ADD_CONST:
    ARITHMETIC(add, X);
do_SUBTRACT_CONST:
    ARITHMETIC(subtract, X);
do_MULTIPLY_CONST:
    ARITHMETIC(multiply, X);
do_QUOT_CONST:
    ARITHMETIC(quot, X);
do_REM_CONST:
    ARITHMETIC(rem, X);
do_MOD_CONST:
    MODULO(X);
do_UNCHECKED_ADD:
    ON_WORDS(fast_add, core_unchecked_add, x + y);
do_UNCHECKED_SUBTRACT:
    ON_WORDS(fast_subtract, core_unchecked_subtract, x - y);
do_UNCHECKED_MULTIPLY:
    ON_WORDS(fast_multiply, core_unchecked_multiply, (x * y));
do_TO_LONG:
    FAST_OR(fast_long(B, &A), call_core(UPCALL_ROW(core_long), &B, NULL));
do_TO_INT:
    FAST_OR(fast_int(B, &A), fixnum(as_long(call_core(UPCALL_ROW(core_int), &B, NULL))));
do_TO_DOUBLE:
    FAST_OR(fast_double(B, &A), call_core(UPCALL_ROW(core_double), &B, NULL));
do_BIT_AND:
    ON_WORDS(fast_bit_and, core_bit_and, (x & y));
do_BIT_OR:
    ON_WORDS(fast_bit_or, core_bit_or, x | y);
do_BIT_XOR:
    ON_WORDS(fast_bit_xor, core_bit_xor, x ^ y);
do_SHIFT_LEFT:
    ON_WORDS(fast_shift_left, core_bit_shift_left, (uint64_t)x << (y & 63));
do_SHIFT_RIGHT:
    ON_WORDS(fast_shift_right, core_bit_shift_right, x >> (y & 63));
do_SHIFT_UNSIGNED:
    ON_WORDS(fast_shift_unsigned, core_unsigned_bit_shift_right, (uint64_t)x >> (y & 63));

do_NOT:
    PREDICATE(!is_truthy(B), not_by_var);
do_SOME:
    PREDICATE(B != NIL, some_by_var);
do_COUNT:
    FAST_OR(fast_count(B, &A), call_core(UPCALL_ROW(core_count), &B, NULL));
do_NTH:
    BY_BUILTIN(fast_nth, core_nth);
do_NTH_OR_NIL:
    FAST_OR(fast_nth(B, fixnum(pc->c), &A), coll_nth(B, pc->c, NIL));
do_GET:
    SAVE();
    A = coll_get(B, C, NIL);
    NEXT();
do_GET_KEYWORD:
    FAST_OR(fast_get_keyword(B, X, &A), coll_get(B, X, NIL));
do_AGET:
    BY_BUILTIN(fast_aget, core_aget);
}

Value interpret_call(Value *window, const Proto *proto)
{
    Thread *thread = this_thread;
    Activation activation;
    activation.outer = thread->activation;
    activation.frame = thread->frame + 1;
    activation.cleanups = thread->cleanups;
    activation.is_try_call = false;
    activation.frame->proto = NULL;
    push_frame(thread, activation.frame + 1, window + 1, proto)->pc = proto->code;
    thread->activation = &activation;

    /* A throw that one of these calls handles comes back here, with the top record at the handler.
     * The next turn then polls, or a loop that catches on every turn would never count up to one.
     */
    Value result = MARK_LANDING(&activation) == 0 ? interpret(this_thread, CHECKPOINT_STEPS)
                                                  : interpret(this_thread, 1);
    while (unlikely(result == NONE)) {
        thread_checkpoint();
        result = interpret(this_thread, CHECKPOINT_STEPS);
    }

    thread = this_thread;
    thread->activation = activation.outer;
    thread->frame = activation.frame - 1;
    thread->top = window;
    return result;
}
