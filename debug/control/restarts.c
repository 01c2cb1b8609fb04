/* Changing a stopped call: setting a local, giving a form its value, or calling again.
 *
 * Each builtin takes a live context of instrumented code on this thread. */
#include "debug/context/sites.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/exec/frames.h"
#include "vm/exec/resume.h"
#include "vm/exec/tier.h"
#include "vm/memory/heap.h"
#include "vm/memory/sweep.h"
#include "vm/observe/hooks.h"
#include "vm/text/symbol.h"
#include "vm/text/text.h"

static Frame *instrumented_frame(Value context)
{
    Frame *frame = context_frame(context);
    if (frame_scope(frame) == NULL)
        THROW(IllegalStateException, "That call is not of instrumented code");
    return frame;
}

static const Local *find_local(const Frame *frame, Value name)
{
    for (const Scope *scope = frame_scope(frame); scope != NULL; scope = scope->parent)
        for (int i = scope->count - 1; i >= 0; i--)
            if (symbol_equals(scope->locals[i].name, name))
                return &scope->locals[i];
    return NULL;
}

/* Other calls share the closure, so this one goes on with a copy. */
static void set_captured(Frame *frame, int index, Value value)
{
    const Closure *shared = AS(Closure, frame->base[-1]);
    const Function *function = shared->function;
    Closure *own = closure_new(shared->function);
    own->meta = shared->meta;
    for (int i = 0; i < function->capture_count + function->kept_count; i++)
        own->captures[i] = shared->captures[i];
    own->captures[index] = index < function->capture_count ? value : soft_hold(value);
    frame->base[-1] = (Value)own;
}

DEBUG_INTERNAL(
    set_local, "set-local!", 3, 3, "([context name value])",
    "Changes a local for the rest of the call. False for a field or the function's own name.")
{
    Frame *frame = instrumented_frame(args[0]);
    const Local *local = find_local(frame, (Value)expect(args[1], CLS(Symbol)));
    if (local == NULL || local->location.field != NO_FIELD || local->location.index < 0)
        return FALSE_VALUE;
    if (local->location.is_capture)
        set_captured(frame, local->location.index, args[2]);
    else
        frame->base[local->location.index] = args[2];
    code_invalidate(frame->proto);
    NOTIFY(hooks.on_local_set);
    return TRUE_VALUE;
}

DEBUG_INTERNAL(takes_value, "takes-value?", 1, 1, "([context])",
               "Whether there is code to go on with, once the marked form has been given a value.")
{
    return boolean(site_gives_value(instrumented_frame(args[0])->proto, context_site(args[0])));
}

DEBUG_INTERNAL(resume_with, "resume-with-value!", 2, 2, "([context value])",
               "Unwinds to the call, and goes on with value as that of its marked form.")
{
    Frame *frame = instrumented_frame(args[0]);
    const Site *site = context_site(args[0]);
    if (!site_gives_value(frame->proto, site))
        THROW(IllegalStateException, "No code follows the marked form");
    resume_with_value(frame, site, args[1]);
}

static bool any_is_released(const Value *values, int count)
{
    for (int i = 0; i < count; i++)
        if (values[i] == released_marker())
            return true;
    return false;
}

DEBUG_INTERNAL(
    call_of, "call-of", 1, 1, "([context])",
    "The call as {:function :arguments :rest :released?}: :rest is the seq of a variadic "
    "function's further arguments, and :released? tells whether any of this was let go.")
{
    const Frame *frame = instrumented_frame(args[0]);
    const Proto *proto = frame->proto;
    const Closure *closure = AS(Closure, frame->base[-1]);
    bool is_released = any_is_released(frame->base, proto->param_count + proto->is_variadic) ||
                       any_is_released(closure->captures, closure->function->capture_count);
    return MAP_OF(KEYWORD("function"), (Value)closure,                                         //
                  KEYWORD("arguments"), vector_new(frame->base, (size_t)proto->param_count),   //
                  KEYWORD("rest"), proto->is_variadic ? frame->base[proto->param_count] : NIL, //
                  KEYWORD("released?"), boolean(is_released));
}

DEBUG_INTERNAL(resume_calling, "resume-with-call!", 3, 3, "([context f arguments])",
               "Unwinds the call, and has it return (apply f arguments).")
{
    resume_with_call(instrumented_frame(args[0]), args[1], args[2]);
}
