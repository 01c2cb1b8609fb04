/* What the second tier asks of the machine, and the machine of it. tier_enter is the interpreter's.
 */
#include "vm/exec/tier.h"

#include <assert.h>
#include <limits.h>

#include "vm/code/opcodes.h"
#include "vm/exec/activation.h"
#include "vm/exec/general_cases.h"
#include "vm/object/var.h"
#include "vm/seqs/seq.h"

Tier tier = {.calls_before_compiling = INT_MIN};

void code_invalidate(const Proto *proto)
{
    /* The compiler sets the flag before it reads traps, so one side sees the other's change. */
    __atomic_thread_fence(__ATOMIC_SEQ_CST);
    if (__atomic_load_n(&proto->is_in_native_code, __ATOMIC_SEQ_CST))
        tier.invalidate(proto);
}

Onward tier_call(Value *base, int argc)
{
    Thread *thread = this_thread;
    Value *window = base - 1;
    thread->top = base + argc;
    while (!is_closure(window[0])) {
        Value result = has_class(window[0], CLS(Builtin))
                           ? call_builtin(AS(Builtin, window[0]), window, argc)
                           : call_other(window, argc);
        if (likely(result != TAIL_CALL))
            return (Onward){.result = result};
        if (unlikely(thread->limit == NULL))
            thread_poll();
        argc = (int)(thread->top - base);
    }
    const Proto *proto = direct_arity(window[0], argc);
    return tier_enter(base, proto != NULL ? proto : bind_arguments(window, argc));
}

Value tier_call_var(Value *base, int argc, Var *var)
{
    Thread *thread = this_thread;
    base[-1] = var_get(var);
    Onward onward = tier_call(base, argc);
    return onward.entry != NULL ? native_run(base, thread->frame + 1, thread, onward.entry)
                                : onward.result;
}

void tier_gather_rest(Value *base, int argc, int param_count)
{
    base[param_count] = seq_from_items(base + param_count, (size_t)(argc - param_count));
}

void tier_leave(void)
{
    Thread *thread = this_thread;
    assert(!thread->activation->is_try_call && thread->cleanups == thread->activation->cleanups);
    JUMP_TO(thread->activation);
}

static const Instruction *successor(const Frame *frame, Value result)
{
    const Instruction *pc = frame->pc;
    if (instruction_throws(pc))
        return frame->proto->code + fixnum_value(result);
    switch (opcode_table[pc->op].flow) {
    case FLOW_JUMP:
        return pc->x.target;
    case FLOW_BRANCH:
        return is_truthy(result) ? pc + 1 : pc->x.target;
    case FLOW_SWITCH:
        return pc[1 + fixnum_value(result)].x.target;
    default:
        return pc + 1;
    }
}

void tier_leave_after(Frame *frame, Value result)
{
    RegisterRange written = instruction_registers(frame->pc).writes;
    if (written.count > 0 && !instruction_throws(frame->pc))
        frame->base[written.first] = result;
    frame->pc = successor(frame, result);
    this_thread->frame = frame;
    tier_leave();
}

#ifdef __x86_64__
/* It moves the arguments to where native code keeps them (compiler/jit/state.h), and begins the
 * chain of frame pointers. */
_Static_assert(offsetof(Thread, frame) == 8 && sizeof(Frame) == 32,
               "native_run sets thread->frame");
/* clang-format off */
__asm__(".pushsection .text; .globl native_run, native_run_end; .type native_run, @function\n"
        ".p2align 4\n"
        "native_run: .cfi_startproc\n"
        "    push %rbp; .cfi_def_cfa_offset 16; .cfi_offset %rbp, -16\n"
        "    mov %rsp, %rbp; .cfi_def_cfa_register %rbp\n"
        "    push %rbx; .cfi_offset %rbx, -24\n"
        "    push %r12; .cfi_offset %r12, -32\n"
        "    push %r14; .cfi_offset %r14, -40\n"
        "    push %r15; .cfi_offset %r15, -48\n"
        "    push %r13; .cfi_offset %r13, -56\n"
        "    push $0\n"
        "    mov %rdi, %rbx\n"
        "    mov %rsi, %r15\n"
        "    mov %rdx, %r14\n"
        "    call *%rcx\n"
        "    sub $32, %r15\n"
        "    mov %r15, 8(%r14)\n"
        "    pop %rcx; pop %r13; pop %r15; pop %r14; pop %r12; pop %rbx\n"
        "    pop %rbp; .cfi_def_cfa %rsp, 8\n"
        "    ret\n"
        "native_run_end: .cfi_endproc; .size native_run, . - native_run; .popsection");
/* clang-format on */
#else
Value native_run(UNUSED Value *base, UNUSED Frame *frame, UNUSED Thread *thread,
                 UNUSED const void *code)
{
    panic("there is no native code for this processor");
}
#endif
