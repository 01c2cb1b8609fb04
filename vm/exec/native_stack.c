/* Interleaving the two stacks.
 *
 * Each entry into the interpreter keeps an Activation in its C frame, and that names the call
 * record where its run of Clojure calls begins. So a C frame that holds an Activation is where
 * those calls belong. */
#include "vm/exec/native_stack.h"

#define UNW_LOCAL_ONLY
#include <libunwind.h>
#include <stdio.h>

#include "vm/exec/activation.h"
#include "vm/exec/tier.h"

typedef struct Walk {
    const Activation *activation; /* the innermost that has not been passed */
    const Frame *frame;           /* likewise */
    bool (*visit)(const StackEntry *entry, void *data);
    void *data;
    bool has_ended; /* the visitor wants no more */
    int machine_frames_left;
    unw_context_t context;
    unw_cursor_t cursor;
} Walk;

static void visit_entry(Walk *walk, StackEntryKind kind, uintptr_t address, const Frame *frame)
{
    walk->machine_frames_left -= kind != ENTRY_CALL;
    walk->has_ended =
        walk->has_ended || !walk->visit(&(StackEntry){kind, address, frame}, walk->data);
}

/* Visits the Clojure calls of the activations that lie below this address of the C stack. */
static void visit_calls_below(Walk *walk, uintptr_t address)
{
    for (; walk->activation != NULL && (uintptr_t)walk->activation < address && !walk->has_ended;
         walk->activation = walk->activation->outer) {
        if (walk->activation->is_try_call)
            continue;
        for (; walk->frame >= walk->activation->frame && !walk->has_ended; walk->frame--)
            if (walk->frame->proto != NULL)
                visit_entry(walk, ENTRY_CALL, 0, walk->frame);
    }
}

static uintptr_t machine_register(Walk *walk, unw_regnum_t number)
{
    unw_word_t value = 0;
    unw_get_reg(&walk->cursor, number, &value);
    return value;
}

bool machine_frame_is_native(uintptr_t address)
{
    return tier.is_native != NULL && tier.is_native(address);
}

/* This and the next return whether the cursor has come to another frame. */
static bool pass_c_frame(Walk *walk, uintptr_t address)
{
    bool has_caller = unw_step(&walk->cursor) > 0;
    if (has_caller)
        visit_calls_below(walk, machine_register(walk, UNW_REG_SP));
    visit_entry(walk, ENTRY_C, address, walk->frame);
    return has_caller;
}

#ifdef __x86_64__
/* Native code has no tables for unwinding, but RBP always leads through it to native_run. */
static bool pass_native_frames(Walk *walk, uintptr_t address)
{
    const uintptr_t *link = (const uintptr_t *)machine_register(walk, UNW_X86_64_RBP);
    greg_t *registers = walk->context.uc_mcontext.gregs;
    for (; machine_frame_is_native(address) && walk->machine_frames_left > 0;
         link = (const uintptr_t *)link[0]) {
        visit_entry(walk, ENTRY_NATIVE, address, walk->frame);
        address = link[1] - 1;
        registers[REG_RBP] = (greg_t)link[0];
        registers[REG_RIP] = (greg_t)link[1];
        registers[REG_RSP] = (greg_t)(link + 2);
    }
    return !machine_frame_is_native(address) && unw_init_local(&walk->cursor, &walk->context) == 0;
}

/* A signal may strike where thread->frame is stale, and the innermost calls have no records. In a
 * shared routine, the code that called it says where they are, if it is at the top of the stack. */
static void visit_unrecorded_calls(Walk *walk, uintptr_t address)
{
    if (address >= (uintptr_t)native_run && address < (uintptr_t)native_run_end)
        walk->frame = walk->activation->frame;
    if (!machine_frame_is_native(address))
        return;
    NativePlace places[MOST_INLINED_CALLS + 1];
    int count = tier.places_at(address, places);
    if (count == 0)
        count = tier.places_at(*(const uintptr_t *)machine_register(walk, UNW_REG_SP) - 1, places);
    const Frame *frame = (const Frame *)machine_register(walk, UNW_X86_64_R15);
    walk->frame = frame + (count > 0 ? places[count - 1].record : 0) - 1;
    for (const NativePlace *place = places; place < places + count; place++)
        visit_entry(walk, ENTRY_CALL, 0,
                    &(Frame){.pc = place->proto->code + place->pc, .proto = place->proto});
}
#else
static bool pass_native_frames(UNUSED Walk *walk, UNUSED uintptr_t address)
{
    return false;
}

static void visit_unrecorded_calls(UNUSED Walk *walk, UNUSED uintptr_t address)
{
}
#endif

void native_stack_each(void *signal_context, int most_machine_frames,
                       bool (*visit)(const StackEntry *entry, void *data), void *data)
{
    const Thread *thread = this_thread;
    Walk walk = {.activation = thread ? thread->activation : NULL,
                 .frame = thread ? thread->frame : NULL,
                 .visit = visit,
                 .data = data,
                 .machine_frames_left = most_machine_frames};
    unw_getcontext(&walk.context);
    bool is_interrupted = signal_context != NULL;
    bool has_frame =
        is_interrupted
            ? unw_init_local2(&walk.cursor, signal_context, UNW_INIT_SIGNAL_FRAME) == 0
            : unw_init_local(&walk.cursor, &walk.context) == 0 && unw_step(&walk.cursor) > 0;
    if (has_frame && is_interrupted)
        visit_unrecorded_calls(&walk, machine_register(&walk, UNW_REG_IP));
    for (; has_frame && !walk.has_ended && walk.machine_frames_left > 0; is_interrupted = false) {
        /* A return address lies just past its call. */
        uintptr_t address = machine_register(&walk, UNW_REG_IP) - !is_interrupted;
        has_frame = machine_frame_is_native(address) ? pass_native_frames(&walk, address)
                                                     : pass_c_frame(&walk, address);
    }
    /* Where the C stack is damaged, the Clojure calls are still known. */
    visit_calls_below(&walk, UINTPTR_MAX);
}

uintptr_t machine_frame_name(uintptr_t address, char name[LONGEST_FRAME_NAME])
{
    if (machine_frame_is_native(address)) {
        NativePlace places[MOST_INLINED_CALLS + 1];
        const Function *function =
            tier.places_at(address, places) > 0 ? places[0].proto->function : NULL;
        snprintf(name, LONGEST_FRAME_NAME, "%s",
                 function == NULL ? "shared routine" : function_label(function));
        return 0;
    }
    unw_context_t context;
    unw_cursor_t cursor;
    unw_word_t offset = 0;
    unw_getcontext(&context);
    name[0] = '\0';
    /* libunwind names only the frame of a cursor, and takes its address for a return address. */
    if (unw_init_local(&cursor, &context) == 0 &&
        unw_set_reg(&cursor, UNW_REG_IP, address + 1) == 0)
        unw_get_proc_name(&cursor, name, LONGEST_FRAME_NAME, &offset);
    /* The compiler names its copies of a function like "f.constprop.0". */
    name[strcspn(name, ".")] = '\0';
    if (name[0] == '\0')
        snprintf(name, LONGEST_FRAME_NAME, "??");
    return offset;
}
