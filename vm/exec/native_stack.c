/* Interleaving the two stacks.
 *
 * Each entry into the interpreter keeps an Activation in its C frame, and that names the call
 * record where its run of Clojure calls begins. So a C frame that holds an Activation is where
 * those calls belong. */
#include "vm/exec/native_stack.h"

#define UNW_LOCAL_ONLY
#include <libunwind.h>

#include "vm/exec/activation.h"

#define LONGEST_NAME 128

typedef struct Walk {
    const Activation *activation; /* the innermost that has not been passed */
    const Frame *frame;           /* likewise */
    bool (*visit)(const StackEntry *entry, void *data);
    void *data;
} Walk;

/* Visits the Clojure calls of the activations that lie below this address of the C stack. */
static bool visit_calls_below(Walk *walk, uintptr_t address)
{
    for (; walk->activation != NULL && (uintptr_t)walk->activation < address;
         walk->activation = walk->activation->outer) {
        if (walk->activation->is_try_call)
            continue;
        for (; walk->frame >= walk->activation->frame; walk->frame--)
            if (walk->frame->proto != NULL &&
                !walk->visit(&(StackEntry){.frame = walk->frame}, walk->data))
                return false;
    }
    return true;
}

void native_stack_each(void *signal_context, bool (*visit)(const StackEntry *entry, void *data),
                       void *data)
{
    const Thread *thread = this_thread;
    Walk walk = {thread ? thread->activation : NULL, thread ? thread->frame : NULL, visit, data};
    unw_context_t here;
    unw_cursor_t cursor;
    unw_getcontext(&here);
    bool has_frame = signal_context != NULL
                         ? unw_init_local2(&cursor, signal_context, UNW_INIT_SIGNAL_FRAME) == 0
                         : unw_init_local(&cursor, &here) == 0 && unw_step(&cursor) > 0;
    while (has_frame) {
        char name[LONGEST_NAME] = "";
        unw_word_t offset = 0, frame_end = 0;
        unw_get_proc_name(&cursor, name, sizeof name, &offset);
        /* The compiler names its copies of a function like "f.constprop.0". */
        name[strcspn(name, ".")] = '\0';
        has_frame = unw_step(&cursor) > 0 && unw_get_reg(&cursor, UNW_REG_SP, &frame_end) == 0;
        if (!visit_calls_below(&walk, frame_end) ||
            !visit(&(StackEntry){name[0] != '\0' ? name : "??", offset, walk.frame}, data))
            return;
    }
    /* Where the C stack is damaged, the Clojure calls are still known. */
    visit_calls_below(&walk, UINTPTR_MAX);
}
