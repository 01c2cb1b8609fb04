/* The interpreter: threaded dispatch over the instructions of opcodes.def.
 *
 * A call between closures pushes a record and goes on in the same loop. Before anything that can
 * allocate, throw or call out, an instruction does SAVE(), since stack traces, the handler search
 * and local clearing all go by the saved pc. Hot calls and loops go to the second tier (tier.h). */
#include "vm/exec/activation.h"
#include "vm/exec/fast_paths.h"
#include "vm/exec/general_cases.h"
#include "vm/exec/redefinition.h"
#include "vm/exec/tier.h"
#include "vm/observe/event_log.h"
#include "vm/observe/hooks.h"

/* The least Instruction.dispatch that has a trap set. */
#define FIRST_TRAPPED 256
/* The least that has the recorder's trap and no other. */
#define FIRST_LOGGED (FIRST_TRAPPED * LOGGING_TRAP)
_Static_assert(OPCODE_COUNT <= FIRST_TRAPPED && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "an opcode is the low byte of Instruction.dispatch");

static inline Frame *push_frame(Thread *thread, Frame *frame, Value *base, const Proto *proto)
{
    frame->base = base;
    frame->proto = proto;
    frame->scope = proto->scope;
    frame->pc = proto->code;
    thread->top = base + proto->register_count;
    /* A signal handler may read the top record at any point. */
    __atomic_signal_fence(__ATOMIC_RELEASE);
    thread->frame = frame;
    __atomic_signal_fence(__ATOMIC_SEQ_CST);
    return frame;
}

/* Counts a call, and gives the proto's native code if it has any by now. */
static inline const void *native_entry(const Proto *proto)
{
    const void *entry = __atomic_load_n(&proto->entry, __ATOMIC_ACQUIRE);
    if (entry != NULL || proto->heat > tier.calls_before_compiling ||
        ((Proto *)proto)->heat++ < tier.calls_before_compiling)
        return entry;
    tier.compile(proto);
    return __atomic_load_n(&proto->entry, __ATOMIC_ACQUIRE);
}

/* Native calls nest on the C stack. Past their share of it, calls are interpreted, and take none.
 */
static inline bool has_native_stack(const Thread *thread)
{
    return (char *)__builtin_frame_address(0) > thread->native_stack_limit;
}

/* Whether native code would get past the checks at its entry. Under a step limit it never does. */
static inline bool has_native_room(const Thread *thread, const Value *base)
{
    return base + NATIVE_REGISTERS <= thread->limit && has_native_stack(thread);
}

/* The macros below are the vocabulary of interpret(), and use its locals. A, B and C are the
 * registers that the current instruction names, and X is its constant. */
#define A (base[pc->a])
#define B (base[pc->b])
#define C (base[pc->c])
#define X (pc->x.value)

#define RESTORE_TOP() (thread->top = base + frame->proto->register_count)
#define SAVE() (frame->pc = pc, RESTORE_TOP())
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

#define GENERAL(name) (SAVE(), general_##name(pc, base))
#define ALWAYS_GENERAL(name) \
    do {                     \
        A = GENERAL(name);   \
        NEXT();              \
    } while (0)

/* Tries a fast path that stores into A, and else stores the general case's value there. */
#define FAST_OR(fast_path, name) \
    do {                         \
        if (likely(fast_path))   \
            NEXT();              \
        ALWAYS_GENERAL(name);    \
    } while (0)

/* Jumps unless `A operator right` holds. Tagged fixnums order as their numbers do. */
#define UNLESS_COMPARES(right, operator, name)                        \
    do {                                                              \
        if (likely(both_fixnums(A, right)))                           \
            JUMP_IF(!((int64_t)A operator(int64_t)(right)));          \
        if (both_flonums(A, right))                                   \
            JUMP_IF(!(flonum_value(A) operator flonum_value(right))); \
        JUMP_IF(!is_truthy(GENERAL(name)));                           \
    } while (0)

/* not, some? and mod are done in line only while their vars are intact: see redefinition.h. */
#define PREDICATE(test, name) FAST_OR(!may_be_redefined() && (A = boolean(test), true), name)

#define UNLESS_PREDICATE(test, name)        \
    do {                                    \
        if (!may_be_redefined())            \
            JUMP_IF(!(test));               \
        JUMP_IF(!is_truthy(GENERAL(name))); \
    } while (0)

/* The integer that an instruction holds in place of B and C. */
#define INT fixnum(instruction_int(pc))

/* Pops the call, and stores the value where the caller's call instruction wants it. */
#define RETURN(value)            \
    do {                         \
        Value result = (value);  \
        thread->frame = --frame; \
        if (frame == floor)      \
            return result;       \
        pc = frame->pc;          \
        base = frame->base;      \
        RESTORE_TOP();           \
        A = result;              \
        NEXT();                  \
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
#define COUNT_AND_GO_ROUND(fast_path, name)                    \
    do {                                                       \
        if (unlikely(!is_fixnum(A) || !fast_path(A, INT, &A))) \
            A = GENERAL(name);                                 \
        GO_ROUND();                                            \
    } while (0)

/* Runs from the top record's pc until a call returns to the record `floor`, and gives that value. A
 * long loop returns NONE after so many turns, so that the caller can wipe this function's stale C
 * frame, or go on in native code. */
static NOINLINE Value interpret(Thread *thread, const Frame *floor, int turns_left)
{
    static const void *const handlers[] = {
        [FIRST_TRAPPED... FIRST_LOGGED - 1] = &&trap,
        [FIRST_LOGGED... FIRST_LOGGED + FIRST_TRAPPED - 1] = &&log,
        [FIRST_LOGGED + FIRST_TRAPPED...(FIRST_TRAPPED << TRAP_BITS) - 1] = &&trap,
#define OP(name, a, b, c, x, flow, effect, meaning) [OP_##name] = &&do_##name,
#include "vm/code/opcodes.def"
#undef OP
    };
    Frame *frame = thread->frame;
    const Instruction *pc = frame->pc;
    Value *base = frame->base;

    int argc;
    Value callee;
    RESTORE_TOP();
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
    FAST_OR(fast_get_var(pc->x.var, &A), GET_VAR);
do_SELF:
    A = base[-1];
    NEXT();
do_CAPTURE:
    A = AS(Closure, base[-1])->captures[pc->b];
    NEXT();
do_FIELD:
    ALWAYS_GENERAL(FIELD);
do_SET_FIELD:
    GENERAL(SET_FIELD);
    NEXT();
do_CLOSURE:
    ALWAYS_GENERAL(CLOSURE);
do_SET_CAPTURE:
    GENERAL(SET_CAPTURE);
    NEXT();
do_VECTOR:
    ALWAYS_GENERAL(VECTOR);
do_MAP:
    ALWAYS_GENERAL(MAP);
do_DISTINCT_MAP:
    ALWAYS_GENERAL(DISTINCT_MAP);
do_SET:
    ALWAYS_GENERAL(SET);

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
        thread->top = &B + 1 + argc;
        const void *entry = native_entry(proto);
        if (entry != NULL && has_native_room(thread, &B + 1)) {
            A = native_run(&B + 1, frame + 1, thread, entry);
            RESTORE_TOP();
            NEXT();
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
            RESTORE_TOP();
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
    pc = frame->proto->code + fixnum_value(GENERAL(THROW));
    DISPATCH();
do_RAISE:
    pc = frame->proto->code + fixnum_value(GENERAL(RAISE));
    DISPATCH();
do_END_FINALLY:
    GENERAL(END_FINALLY);
    NEXT();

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
    COUNT_AND_GO_ROUND(fast_add, ADD_RECUR);
do_SUBTRACT_RECUR:
    COUNT_AND_GO_ROUND(fast_subtract, SUBTRACT_RECUR);
do_CASE:
    pc = pc[1 + fixnum_value(GENERAL(CASE))].x.target;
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
    UNLESS_PREDICATE(!is_truthy(A), UNLESS_NOT);
do_UNLESS_NOT_FLAG:
    UNLESS_PREDICATE(instruction_int(pc) == 0, UNLESS_NOT_FLAG);
do_UNLESS_SOME:
    UNLESS_PREDICATE(A != NIL, UNLESS_SOME);
do_UNLESS_IDENTICAL:
    JUMP_IF(A != B);
do_UNLESS_EQUAL:
    if (both_fixnums(A, B) || is_keyword(B))
        JUMP_IF(A != B);
    JUMP_IF(!is_truthy(GENERAL(UNLESS_EQUAL)));
do_UNLESS_SAME:
    UNLESS_COMPARES(B, ==, UNLESS_SAME);
do_UNLESS_LT:
    UNLESS_COMPARES(B, <, UNLESS_LT);
do_UNLESS_LE:
    UNLESS_COMPARES(B, <=, UNLESS_LE);
do_UNLESS_GT:
    UNLESS_COMPARES(B, >, UNLESS_GT);
do_UNLESS_GE:
    UNLESS_COMPARES(B, >=, UNLESS_GE);
do_UNLESS_EQUAL_INT:
    UNLESS_COMPARES(INT, ==, UNLESS_EQUAL_INT);
do_UNLESS_SAME_INT:
    UNLESS_COMPARES(INT, ==, UNLESS_SAME_INT);
do_UNLESS_LT_INT:
    UNLESS_COMPARES(INT, <, UNLESS_LT_INT);
do_UNLESS_LE_INT:
    UNLESS_COMPARES(INT, <=, UNLESS_LE_INT);
do_UNLESS_GT_INT:
    UNLESS_COMPARES(INT, >, UNLESS_GT_INT);
do_UNLESS_GE_INT:
    UNLESS_COMPARES(INT, >=, UNLESS_GE_INT);

do_ADD:
    FAST_OR(fast_add(B, C, &A), ADD);
do_SUBTRACT:
    FAST_OR(fast_subtract(B, C, &A), SUBTRACT);
do_MULTIPLY:
    FAST_OR(fast_multiply(B, C, &A), MULTIPLY);
do_DIVIDE:
    FAST_OR(fast_divide(B, C, &A), DIVIDE);
do_DIVIDE_PRIMITIVE:
    FAST_OR(fast_divide(B, C, &A), DIVIDE_PRIMITIVE);
do_QUOT:
    FAST_OR(fast_quot(B, C, &A), QUOT);
do_REM:
    FAST_OR(fast_rem(B, C, &A), REM);
do_MOD:
    FAST_OR(!may_be_redefined() && fast_mod(B, C, &A), MOD);
do_ADD_CONST:
    FAST_OR(fast_add(B, X, &A), ADD_CONST);
do_SUBTRACT_CONST:
    FAST_OR(fast_subtract(B, X, &A), SUBTRACT_CONST);
do_MULTIPLY_CONST:
    FAST_OR(fast_multiply(B, X, &A), MULTIPLY_CONST);
do_QUOT_CONST:
    FAST_OR(fast_quot(B, X, &A), QUOT_CONST);
do_REM_CONST:
    FAST_OR(fast_rem(B, X, &A), REM_CONST);
do_MOD_CONST:
    FAST_OR(!may_be_redefined() && fast_mod(B, X, &A), MOD_CONST);
do_UNCHECKED_ADD:
    FAST_OR(fast_add(B, C, &A), UNCHECKED_ADD);
do_UNCHECKED_SUBTRACT:
    FAST_OR(fast_subtract(B, C, &A), UNCHECKED_SUBTRACT);
do_UNCHECKED_MULTIPLY:
    FAST_OR(fast_multiply(B, C, &A), UNCHECKED_MULTIPLY);
do_TO_LONG:
    FAST_OR(fast_long(B, &A), TO_LONG);
do_TO_INT:
    FAST_OR(fast_int(B, &A), TO_INT);
do_TO_DOUBLE:
    FAST_OR(fast_double(B, &A), TO_DOUBLE);
do_BIT_AND:
    FAST_OR(fast_bit_and(B, C, &A), BIT_AND);
do_BIT_OR:
    FAST_OR(fast_bit_or(B, C, &A), BIT_OR);
do_BIT_XOR:
    FAST_OR(fast_bit_xor(B, C, &A), BIT_XOR);
do_SHIFT_LEFT:
    FAST_OR(fast_shift_left(B, C, &A), SHIFT_LEFT);
do_SHIFT_RIGHT:
    FAST_OR(fast_shift_right(B, C, &A), SHIFT_RIGHT);
do_SHIFT_UNSIGNED:
    FAST_OR(fast_shift_unsigned(B, C, &A), SHIFT_UNSIGNED);

do_NOT:
    PREDICATE(!is_truthy(B), NOT);
do_SOME:
    PREDICATE(B != NIL, SOME);
do_COUNT:
    FAST_OR(fast_count(B, &A), COUNT);
do_NTH:
    FAST_OR(fast_nth(B, C, &A), NTH);
do_NTH_OR_NIL:
    FAST_OR(fast_nth(B, fixnum(pc->c), &A), NTH_OR_NIL);
do_GET:
    ALWAYS_GENERAL(GET);
do_GET_KEYWORD:
    FAST_OR(fast_get_keyword(B, X, &A), GET_KEYWORD);
do_AGET:
    FAST_OR(fast_aget(B, C, &A), AGET);
}

/* The top call is at the top of a loop. Runs the rest of it natively if that can be done, and gives
 * its value; else NONE. */
static NOINLINE Value finish_loop_natively(Thread *thread)
{
    Frame *frame = thread->frame;
    if (tier.loop_entry == NULL || !has_native_room(thread, frame->base))
        return NONE;
    const void *entry = tier.loop_entry(frame);
    return entry != NULL ? native_run(frame->base, frame, thread, entry) : NONE;
}

/* Runs the calls above floor to their end. */
static NOINLINE Value finish_calls(Thread *thread, const Frame *floor, int turns)
{
    for (;; turns = CHECKPOINT_STEPS) {
        Value result = interpret(thread, floor, turns);
        if (likely(result != NONE))
            return result;
        thread_checkpoint();
        result = finish_loop_natively(thread);
        if (result == NONE)
            continue;
        Frame *caller = thread->frame;
        if (caller == floor)
            return result;
        caller->base[caller->pc->a] = result;
        caller->pc++;
    }
}

static inline Value interpret_above(Thread *thread, Frame *caller, Value *base, const Proto *proto)
{
    push_frame(thread, caller + 1, base, proto);
    return finish_calls(thread, caller, CHECKPOINT_STEPS);
}

static inline Value run_above(Thread *thread, Frame *caller, Value *base, const Proto *proto)
{
    const void *entry = native_entry(proto);
    if (likely(entry != NULL && thread->limit != NULL))
        return native_run(base, caller + 1, thread, entry);
    return interpret_above(thread, caller, base, proto);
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
    thread->activation = &activation;

    /* A throw that one of these calls handles comes back here, with the top record at the handler,
     * and so does native code that leaves. The next turn then polls, or a loop that catches on
     * every turn would never count up to one. */
    Value result = MARK_LANDING(&activation) == 0
                       ? run_above(this_thread, activation.frame, window + 1, proto)
                       : finish_calls(this_thread, activation.frame, 1);

    thread = this_thread;
    thread->activation = activation.outer;
    thread->frame = activation.frame - 1;
    thread->top = window;
    return result;
}

Onward tier_enter(Value *base, const Proto *proto)
{
    Thread *thread = this_thread;
    thread->top = base + proto->param_count + proto->is_variadic;
    if (unlikely(base + proto->register_count > thread->limit))
        check_room_for_call(base, proto);
    const void *entry = native_entry(proto);
    if (likely(entry != NULL && has_native_room(thread, base)))
        return (Onward){.entry = entry};
    return (Onward){.result = interpret_above(thread, thread->frame, base, proto)};
}
