/* Reading call records and lexical frames. */
#include "vm/exec/frames.h"

#include <assert.h>

#include "vm/code/opcodes.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/exec/activation.h"
#include "vm/exec/delegation.h"
#include "vm/memory/sweep.h"
#include "vm/object/type.h"

void frames_check_top(const Thread *thread)
{
    const Frame *frame = thread->frame;
    assert(frame >= thread->frames);
    if (frame->proto == NULL)
        return;
    const Proto *proto = frame->proto;
    assert(frame->pc >= proto->code && frame->pc < proto->code + proto->code_count);
    assert(frame->base > thread->registers && is_closure(frame->base[-1]));
    if (instruction_is_call(frame->pc))
        assert(thread->top >= frame->base + frame->pc->b);
    else
        assert(thread->top >= frame->base + proto->register_count);
    const Frame *caller = frame - 1;
    if (caller->proto != NULL)
        assert(instruction_is_call(caller->pc) && frame->base == caller->base + caller->pc->b + 1);
}

static Frame *first_call_from(const Thread *thread, Frame *frame)
{
    while (frame > thread->frames && frame->proto == NULL)
        frame--;
    return frame->proto != NULL ? frame : NULL;
}

Frame *frame_innermost(const Thread *thread)
{
    return first_call_from(thread, thread->frame);
}

Frame *frame_caller(const Thread *thread, const Frame *frame)
{
    return first_call_from(thread, (Frame *)frame - 1);
}

static bool is_catching_uncaught(const Frame *frame)
{
    for (int i = 0; frame->proto != NULL && i < frame->proto->handler_count; i++) {
        const Handler *handler = &frame->proto->handlers[i];
        if (handler->catches == CLS(Uncaught) && frame_pc(frame) >= handler->start &&
            frame_pc(frame) < handler->end)
            return true;
    }
    return false;
}

Frame *frame_under_evaluation(const Thread *thread)
{
    const Activation *top = thread->activation;
    while (top != NULL && !(top->is_try_call && top->catch_kind == CATCH_TOP))
        top = top->outer;
    Frame *floor = top != NULL ? top->frame : thread->frames;
    for (Frame *frame = thread->frame; frame > floor; frame--)
        if (is_catching_uncaught(frame))
            return frame - 1;
    return floor;
}

int frame_pc(const Frame *frame)
{
    return (int)(frame->pc - frame->proto->code);
}

const Site *frame_site(const Frame *frame)
{
    return proto_site(frame->proto, frame_pc(frame));
}

const Scope *frame_scope(const Frame *frame)
{
    const Proto *proto = frame->proto;
    if (proto->scope == NULL)
        return NULL;
    return proto->scope_at != NULL ? proto->scope_at[frame_pc(frame)] : frame->scope;
}

const Builtin *builtin_at(Value word)
{
    const Builtin *row = AS(const Builtin, word);
    if (row < builtins_begin() || row >= builtins_end())
        return NULL;
    return &builtins_begin()[row - builtins_begin()] == row ? row : NULL;
}

/* A builtin that has delegated its call is no longer in the window (delegation.h). */
const Builtin *frame_callee(const Frame *frame)
{
    const Instruction *call = frame->pc;
    if (!instruction_is_call(call))
        return NULL;
    const Builtin *in_window = builtin_at(frame->base[call->b]);
    if (in_window != NULL || call->op != OP_CALL_VAR)
        return in_window;
    const Builtin *named = builtin_at(call->x.var->fast);
    return named != NULL && delegates_of(named) != NULL ? named : NULL;
}

Value frame_local(const Frame *frame, const Local *local)
{
    Location location = local->location;
    Value v = location.is_capture
                  ? soft_read(AS(Closure, frame->base[-1])->captures[location.index])
                  : frame->base[location.index];
    return local_within(v, location);
}

Value local_within(Value v, Location location)
{
    if (location.field == NO_FIELD || v == released_marker())
        return v;
    /* Assembly may describe any register as an instance. */
    const Class *cls = class_of(v);
    if (!(cls->flags & CLASS_DEFINED) || location.field >= ((const Type *)cls)->field_count)
        return NIL;
    return AS(Instance, v)->fields[location.field];
}

Value frame_scope_map(const Frame *frame, const Scope *scope)
{
    Value map = map_empty();
    for (int i = 0; i < scope->count; i++)
        map = coll_assoc(map, scope->locals[i].name, frame_local(frame, &scope->locals[i]));
    return map;
}

bool is_loading_library(void)
{
    const Frame *frame = frame_innermost(this_thread);
    while (frame != NULL && !frame->proto->function->is_top_level)
        frame = frame_caller(this_thread, frame);
    return frame != NULL && frame->proto->function->is_library;
}
