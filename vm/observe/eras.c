/* The recorder's clocks, and which references have a past. */
#include "vm/observe/eras.h"

#include "vm/code/opcodes.h"
#include "vm/object/var.h"
#include "vm/observe/event_log.h"

uint64_t log_clock = 1;
Eras eras;

/* Those that the library makes by name, such as a transducer's state or the debugger's own, belong
 * to no era: they are neither recorded nor replaced. */
Stamp stamp_new(const Value *args)
{
    const Frame *frame = this_thread->frame;
    bool is_librarys = frame->proto != NULL && frame->proto->function->is_library &&
                       frame->pc->op == OP_CALL_VAR && frame->pc->x.var->fast == args[-1];
    uint32_t era = is_librarys ? LAST_ERA : eras.current;
    return (Stamp){era, era};
}

uint32_t era_begin(void)
{
    uint32_t era = __atomic_add_fetch(&eras.current, 1, __ATOMIC_SEQ_CST);
    if (eras.to_report != LAST_ERA)
        eras.to_report = era;
    return era;
}
