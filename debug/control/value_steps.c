/* Telling, from one instruction of a call to the next, which forms have given their values. */
#include "debug/control/value_steps.h"

#include "debug/context/sites.h"
#include "vm/code/opcodes.h"
#include "vm/exec/call.h"
#include "vm/exec/frames.h"

/* cell is where the value is, or NULL if it is only known from the way that the code went. */
static void observe(Value observer, const Site *site, Value value, Value *cell)
{
    Value arguments[] = {fixnum(site->span.start), fixnum(site->span.end), value,
                         boolean(cell != NULL)};
    Value replacement = call_with(observer, arguments, COUNT_OF(arguments));
    if (cell != NULL)
        *cell = replacement;
}

static void observe_ended(FollowedCall call, Frame *frame)
{
    const Proto *proto = call.proto;
    int pc = frame_pc(frame);
    if (call.previous_pc < 0 || proto->code[call.previous_pc].op == OP_RECUR ||
        is_handler_start(proto, pc))
        return;
    for (const Site *site = proto_site(proto, call.previous_pc);
         site->parent != NO_SITE && pc >= site->end; site = &proto->sites[site->parent]) {
        if (!site_is_distinct(proto, site))
            continue;
        if (site->result_kind == RESULT_IN_REGISTER)
            observe(call.observer, site, frame->base[site->result], &frame->base[site->result]);
        else if (site->result_kind == RESULT_BRANCH)
            observe(call.observer, site, boolean((pc == site->end) == site->result), NULL);
    }
}

/* A local that an instruction reads in place has a site with no code. */
static void observe_operands(FollowedCall call, Frame *frame)
{
    for (const Site *site = call.proto->sites; site < call.proto->sites + call.proto->site_count;
         site++)
        if (site->is_written && site->start == frame_pc(frame) && site->end == site->start &&
            site->result_kind == RESULT_IN_REGISTER)
            observe(call.observer, site, frame->base[site->result], &frame->base[site->result]);
}

static void observe_returned(FollowedCall call, Frame *frame)
{
    Value *result = &frame->base[frame->pc->a];
    for (const Site *site = frame_site(frame); site->parent != NO_SITE;
         site = &call.proto->sites[site->parent])
        if (site_is_distinct(call.proto, site))
            observe(call.observer, site, *result, result);
}

static bool is_new_call(const FollowedCall *call, const Frame *frame)
{
    bool goes_round = call != NULL && call->proto == frame->proto && call->previous_pc >= 0 &&
                      call->proto->code[call->previous_pc].op == OP_RECUR;
    return frame_pc(frame) == 0 && !goes_round;
}

static FollowedCall *call_in(const ValueSteps *steps, const Frame *frame)
{
    FollowedCall *last =
        steps->calls.count > 0 ? &steps->calls.items[steps->calls.count - 1] : NULL;
    return last != NULL && last->frame == frame ? last : NULL;
}

/* A call that has thrown leaves without a word. */
static void forget_ended(ValueSteps *steps, const Frame *frame)
{
    while (steps->calls.count > 0 && steps->calls.items[steps->calls.count - 1].frame > frame)
        steps->calls.count--;
    if (call_in(steps, frame) != NULL && is_new_call(call_in(steps, frame), frame))
        steps->calls.count--;
}

/* nil if a call that has just begun is not to be followed. */
static Value observer_for(ValueSteps *steps, const Frame *frame)
{
    const Function *function = frame->proto->function;
    for (int i = steps->calls.count - 1; i >= 0; i--) {
        Span around = steps->calls.items[i].proto->function->span;
        if (around.source == function->span.source && around.start <= function->span.start &&
            function->span.end <= around.end)
            return steps->calls.items[i].observer;
    }
    if (steps->enter == NIL || function->is_top_level || function->is_macro)
        return NIL;
    return call1(take_value(&steps->enter), frame->base[-1]);
}

bool value_steps_arrive(ValueSteps *steps, Frame *frame)
{
    forget_ended(steps, frame);
    Value observer =
        call_in(steps, frame) == NULL && frame_pc(frame) == 0 ? observer_for(steps, frame) : NIL;
    if (observer != NIL)
        LIST_PUSH(steps->calls, (FollowedCall){frame, frame->proto, -1, observer});
    if (call_in(steps, frame) != NULL) {
        FollowedCall call = *call_in(steps, frame);
        call_in(steps, frame)->previous_pc = frame_pc(frame);
        observe_ended(call, frame);
        observe_operands(call, frame);
        if (frame->pc->op == OP_RETURN) {
            observe_returned(call, frame);
            steps->calls.count--;
        }
    }
    return steps->enter != NIL || steps->calls.count > 0;
}
