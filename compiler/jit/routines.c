/* Writing the shared routines. routines.h gives the contract of each. */
#include "compiler/jit/routines.h"

#include "compiler/jit/copies.h"
#include "compiler/jit/exits.h"
#include "compiler/jit/perf_map.h"
#include "vm/collections/map.h"
#include "vm/collections/vector_trie.h"
#include "vm/exec/error.h"
#include "vm/memory/clean_stack.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"

#define SAVED_XMM_BYTES (XMM_COUNT * sizeof(double))
#define BITS_PER_LEVEL 5
#define MOST_VECTOR_LEVELS 7

Routines routines;

void emit_prologue(void)
{
    x86_push(RBP);
    x86_load(RBP, in(RSP));
}

static void emit_epilogue(void)
{
    x86_load(RSP, in(RBP));
    x86_pop(RBP);
    x86_return();
}

static void save_doubles(void)
{
    x86_operate_constant(SUB, in(RSP), SAVED_XMM_BYTES);
    for (Xmm xmm = XMM0; xmm < XMM_COUNT; xmm++)
        x86_double_store(at(RSP, xmm * (ptrdiff_t)sizeof(double)), xmm);
}

static void restore_doubles(void)
{
    for (Xmm xmm = XMM0; xmm < XMM_COUNT; xmm++)
        x86_double_load(xmm, at(RSP, xmm * (ptrdiff_t)sizeof(double)));
    x86_operate_constant(ADD, in(RSP), SAVED_XMM_BYTES);
}

static Code make_take_exit(void)
{
    Code start = x86_here();
    Operand return_address = at(RBP, sizeof(void *));
    emit_prologue();
    for (int i = 0; i < COPY_COUNT; i++) {
        x86_load_constant(copy_registers[i], 0);
        x86_push(copy_registers[i]);
    }
    save_doubles();
    x86_load(RDI, return_address);
    x86_load(RSI, in(BASE));
    x86_load(RDX, in(FRAME));
    x86_load(RCX, in(RSP));
    x86_call(exit_take);
    x86_store(return_address, RAX);
    restore_doubles();
    x86_test(RDX, RDX);
    Jump is_no_checkpoint = x86_jump(IF_ZERO, NULL);
    x86_load_address(RDI, at(RSP, -WIPED_BYTES));
    x86_load_constant(RCX, WIPED_BYTES / sizeof(Value));
    x86_load_constant(RAX, 0);
    x86_fill();
    x86_land(is_no_checkpoint);
    for (int i = 0; i < COPY_COUNT; i++)
        x86_pop(copy_registers[i]);
    emit_epilogue();
    return start;
}

/* Calls a function of (base, RSI) that gives an Onward, and goes on as that says. */
static void emit_onward(const void *function)
{
    emit_prologue();
    x86_load_address(RAX, at(FRAME, -(ptrdiff_t)sizeof(Frame)));
    x86_store(FIELD(THREAD, Thread, frame), RAX);
    x86_load(RDI, in(BASE));
    x86_call(function);
    x86_pop(RBP);
    x86_test(RDX, RDX);
    Jump has_entry = x86_jump(IF_NOT_ZERO, NULL);
    x86_return();
    x86_land(has_entry);
    x86_jump_indirect(in(RDX));
}

static Code make_enter_slowly(void)
{
    Code start = x86_here();
    emit_onward(tier_enter);
    return start;
}

static void load_pointer_or_go_to(Operand from, Code otherwise)
{
    x86_load(RAX, from);
    x86_test(RAX, RAX);
    x86_jump(IF_ZERO, otherwise);
}

static Code make_call_any(void)
{
    Code through_c = x86_here();
    emit_onward(tier_call);

    Code start = x86_here();
    load_pointer_or_go_to(at(BASE, -(ptrdiff_t)sizeof(Value)), through_c);
    x86_test_bits(in(RAX), TAG_MASK);
    x86_jump(IF_NOT_ZERO, through_c);
    x86_operate_constant(CMP, FIELD(RAX, Object, cls), (Value)CLS(Closure));
    x86_jump(IF_NOT_EQUAL, through_c);
    x86_operate_constant(CMP, in(RSI), DIRECT_ARITIES);
    x86_jump(IF_NOT_BELOW, through_c);
    x86_load(RAX, FIELD(RAX, Closure, function));
    load_pointer_or_go_to(at_index(RAX, RSI, sizeof(void *), offsetof(Function, direct)),
                          through_c);
    load_pointer_or_go_to(FIELD(RAX, Proto, entry), through_c);
    x86_jump_indirect(in(RAX));
    return start;
}

/* The window is found through the caller's record, and the arguments end at thread->top. */
static Code make_tail_call(void)
{
    Code start = x86_here();
    emit_prologue();
    x86_push(BASE);
    x86_push(FRAME);
    x86_load(FRAME, FIELD(THREAD, Thread, frame));
    x86_load(RAX, FIELD(FRAME, Frame, pc));
    x86_load_unsigned(RAX, FIELD(RAX, Instruction, b), BITS_16);
    x86_load(BASE, FIELD(FRAME, Frame, base));
    x86_load_address(BASE, at_index(BASE, RAX, sizeof(Value), sizeof(Value)));
    x86_operate_constant(ADD, in(FRAME), sizeof(Frame));
    x86_load(RSI, FIELD(THREAD, Thread, top));
    x86_operate(SUB, RSI, in(BASE));
    x86_shift(SHR, RSI, __builtin_ctz(sizeof(Value)));
    x86_call(routines.call_any);
    x86_operate_constant(SUB, in(FRAME), sizeof(Frame));
    x86_store(FIELD(THREAD, Thread, frame), FRAME);
    x86_pop(FRAME);
    x86_pop(BASE);
    emit_epilogue();
    return start;
}

static Code make_leave_after(int depth)
{
    Code start = x86_here();
    x86_load_address(RDI, at(FRAME, depth * (ptrdiff_t)sizeof(Frame)));
    x86_load(RSI, in(RAX));
    x86_call(tier_leave_after);
    x86_unreachable();
    return start;
}

static Code make_box(const Class *cls)
{
    /* An even number of them keeps the stack aligned. */
    static const Register saved[] = {RAX, RCX, RDX, RSI, RDI, R8, R9, R11};
    Code through_c = x86_here();
    emit_prologue();
    for (size_t i = 0; i < COUNT_OF(saved); i++)
        x86_push(saved[i]);
    save_doubles();
    x86_load(RDI, in(BASE));
    x86_load(RSI, in(FRAME));
    x86_load_constant(RDX, (Value)cls);
    x86_load(RCX, in(R10));
    x86_call(exit_to_box);
    x86_load(R10, in(RAX));
    restore_doubles();
    for (size_t i = COUNT_OF(saved); i > 0; i--)
        x86_pop(saved[i - 1]);
    emit_epilogue();

    Code start = x86_here();
    Operand free_list = FIELD(THREAD, Thread, free_lists[POOL_GENERAL][1]);
    x86_load(R11, free_list);
    x86_test_bits(in(R11), HEAP_BLOCK_BYTES - 1);
    x86_jump(IF_ZERO, through_c);
    x86_store(FIELD(R11, BoxedLong, value), R10);
    x86_load(R10, at(R11, 0));
    x86_store(free_list, R10);
    x86_load(R10, in(R11));
    x86_store_constant(FIELD(R10, Object, cls), (Value)cls);
    x86_return();
    return start;
}

/* vm/collections/vector.c describes the trie. */
static Code make_vector_item(void)
{
    Code start = x86_here();
    Register size = R10;
    x86_load_signed(size, FIELD(RAX, Vector, count), BITS_32);
    x86_operate_constant(SUB, in(size), 1);
    x86_operate_constant(AND, in(size), -VECTOR_WIDTH);
    x86_operate(CMP, RDX, in(size));
    Jump is_in_trie = x86_jump(IF_BELOW, NULL);
    x86_operate(SUB, RDX, in(size));
    x86_load(RAX, at_index(RAX, RDX, sizeof(Value), offsetof(Vector, tail)));
    x86_return();

    x86_land(is_in_trie);
    x86_load(RAX, FIELD(RAX, Vector, root));
    Jump has_no_more_levels[MOST_VECTOR_LEVELS];
    for (int level = 0; level < MOST_VECTOR_LEVELS - 1; level++) {
        x86_operate_constant(CMP, in(size), (uint64_t)VECTOR_WIDTH << BITS_PER_LEVEL * level);
        has_no_more_levels[level] = x86_jump(IF_NOT_ABOVE, NULL);
    }
    for (int level = MOST_VECTOR_LEVELS - 1; level >= 0; level--) {
        if (level < MOST_VECTOR_LEVELS - 1)
            x86_land(has_no_more_levels[level]);
        x86_load(RCX, in(RDX));
        if (level > 0)
            x86_shift(SHR, RCX, BITS_PER_LEVEL * level);
        x86_operate_constant(AND, in(RCX), VECTOR_WIDTH - 1);
        x86_load(RAX, at_index(RAX, RCX, sizeof(Value), offsetof(VectorNode, slots)));
    }
    x86_return();
    return start;
}

static Code make_array_map_get(void)
{
    Code missing = x86_here();
    x86_load(RAX, in(RCX));
    x86_return();

    Code start = x86_here();
    x86_load_signed(R11, FIELD(RAX, ArrayMap, count), BITS_32);
    x86_load_address(R10, FIELD(RAX, ArrayMap, pairs));
    Code next_pair = x86_here();
    x86_operate_constant(SUB, in(R11), 1);
    x86_jump(IF_NEGATIVE, missing);
    x86_operate_constant(ADD, in(R10), 2 * sizeof(Value));
    x86_operate(CMP, RDX, at(R10, -2 * (ptrdiff_t)sizeof(Value)));
    x86_jump(IF_NOT_EQUAL, next_pair);
    x86_load(RAX, at(R10, -(ptrdiff_t)sizeof(Value)));
    x86_return();
    return start;
}

static void run_out_of_room(UNUSED Output *output)
{
    panic("ROUTINE_BYTES is too small");
}

void routines_make(void)
{
    Output output = {code_space.routines, code_space.stubs, run_out_of_room};
    x86_output = &output;
    routines.take_exit = make_take_exit();
    routines.enter_slowly = make_enter_slowly();
    routines.call_any = make_call_any();
    routines.tail_call = make_tail_call();
    for (int depth = 0; depth <= MOST_INLINED_CALLS; depth++)
        routines.leave_after[depth] = make_leave_after(depth);
    routines.box_long = make_box(CLS(Long));
    routines.box_double = make_box(CLS(Double));
    routines.vector_item = make_vector_item();
    routines.array_map_get = make_array_map_get();
    x86_output = NULL;
    perf_map_add(code_space.routines, ROUTINE_BYTES, "shared routines");
}
