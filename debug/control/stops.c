/* Stopping at a trap or at Ctrl-C, and what all stops share. */
#include "debug/control/stops.h"

#include "compiler/loader/eval.h"
#include "debug/context/context.h"
#include "debug/context/place.h"
#include "debug/context/sites.h"
#include "debug/control/breakpoints.h"
#include "debug/control/interrupt.h"
#include "debug/control/stepping.h"
#include "debug/control/traps.h"
#include "vm/code/opcodes.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/exec/call.h"
#include "vm/exec/frames.h"
#include "vm/memory/heap.h"
#include "vm/object/upcalls.h"
#include "vm/object/var.h"
#include "vm/observe/hooks.h"
#include "vm/seqs/seq.h"

StopState *stop_state(void)
{
    if (this_thread->debug_state == NULL)
        this_thread->debug_state = NEW(StopState);
    return this_thread->debug_state;
}

static void end_evaluation(void *outer)
{
    step_cancel();
    *stop_state() = *(StopState *)outer;
}

Value as_own_evaluation(Value (*body)(void *data), void *data)
{
    StopState outer = *stop_state();
    *stop_state() = (StopState){.is_testing = outer.is_testing};
    Cleanup cleanup;
    cleanup_push(&cleanup, end_evaluation, &outer);
    Value result = body(data);
    cleanup_finish(&cleanup);
    return result;
}

static Value call_stop(void *details)
{
    return call1(UPCALL(stop_stop_here), (Value)details);
}

void stop_now(Value details)
{
    while_paused(this_thread->frame, call_stop, (void *)details);
}

Value live_stop(Value reason, Value context)
{
    return MAP_OF(KEYWORD("reason"), reason, KEYWORD("live?"), TRUE_VALUE, KEYWORD("context"),
                  context);
}

/* Conditions */

static Value call_quietly(void *function_and_arguments)
{
    const ValueList *call = function_and_arguments;
    stop_state()->is_testing = true;
    return call_with(call->items[0], call->items + 1, call->count - 1);
}

static Value call_quietly_alone(void *call)
{
    return as_own_evaluation(call_quietly, call);
}

DEBUG_INTERNAL(without_stops, "call-without-stops", 1, 1, "([f])",
               "Calls f, which passes every breakpoint and stops at no error.")
{
    return call_quietly_alone(&(ValueList){.items = args, .count = 1});
}

Value breakpoint_arrive(Value breakpoint, Value value)
{
    Value test = coll_get(breakpoint, KEYWORD("test"), NIL);
    Value outcome = TRUE_VALUE;
    bool has_failed = false;
    if (test != NIL) {
        Value call[] = {test, context_capture_nearest(), value};
        has_failed =
            !try_call(CATCH_HANDLE, call_quietly_alone,
                      &(ValueList){.items = call, .count = value == NONE ? 2 : 3}, &outcome);
    }
    breakpoint_count_arrival(breakpoint, is_truthy(outcome));
    if (!is_truthy(outcome))
        return NIL;
    Value details = live_stop(KEYWORD("breakpoint"), context_capture(this_thread));
    details = coll_assoc(details, KEYWORD("breakpoint"), coll_get(breakpoint, KEYWORD("id"), NIL));
    return has_failed ? coll_assoc(details, KEYWORD("condition-error"), outcome) : details;
}

/* Traps */

/* The details of a stop with site, and not the form of the next instruction, as the marked one. */
static Value marking(Value details, const Frame *frame, const Site *site)
{
    Value context = coll_get(details, KEYWORD("context"), NIL);
    context = coll_assoc(context, KEYWORD("place"), place_of_site(frame->proto, site));
    context = coll_assoc(context, KEYWORD("site"), fixnum(site - frame->proto->sites));
    return coll_assoc(details, KEYWORD("context"), context);
}

static Value stop_at_site(Value reason, const Frame *frame, const Site *site)
{
    return marking(live_stop(reason, context_capture(this_thread)), frame, site);
}

/* Every breakpoint here counts the arrival and logs it. The first that stops names the stop. */
static Value stop_for_breakpoints(const Frame *frame, const Site *site)
{
    if (!(frame->pc->traps & TRAP_BREAKPOINT))
        return NIL;
    Value first = NIL;
    FOR_SEQ (cell, breakpoints_at(frame, site)) {
        Value details = breakpoint_arrive(seq_first(cell), NONE);
        first = first != NIL ? first : details;
    }
    return first != NIL ? marking(first, frame, site) : NIL;
}

/* For a breakpoint inside its form: see site_break_pc. */
static void stop_between_steps(const Frame *frame)
{
    const Site *sites = frame->proto->sites;
    for (int i = frame->proto->site_of[frame_pc(frame)]; i != NO_SITE; i = sites[i].parent) {
        Value details =
            sites[i].start < frame_pc(frame) ? stop_for_breakpoints(frame, &sites[i]) : NIL;
        if (details != NIL)
            call_stop((void *)details);
    }
}

static Value stop_before(const Frame *frame, const Site *site)
{
    Value details = stop_for_breakpoints(frame, site);
    if (details != NIL)
        return details;
    return step_stops_before(frame, site) ? stop_at_site(KEYWORD("step"), frame, site) : NIL;
}

static void stop_within(const Frame *frame)
{
    Span text;
    const Site *site = frame_site(frame);
    if (!site_is_literal(site) || !find_literal_text(frame->proto, site, &text))
        site = site_marked(frame);
    Value details = stop_at_site(KEYWORD("step"), frame, site);
    Value phase = frame->pc->op == OP_RETURN ? KEYWORD("after") : KEYWORD("during");
    call_stop((void *)coll_assoc(details, KEYWORD("phase"), phase));
}

/* Several forms may begin at one instruction, and the thread may stop before each in turn. */
static void on_trap(Frame *frame)
{
    if (stop_state()->is_testing)
        return;
    step_arrive(frame);
    stop_between_steps(frame);
    for (const Site *site = NULL;
         (site = site_beginning_at(frame->proto, frame_pc(frame), site)) != NULL;) {
        Value details = stop_before(frame, site);
        if (details != NIL)
            call_stop((void *)details);
    }
    if (step_stops_within(frame))
        stop_within(frame);
    step_depart(frame);
}

static void on_code(const Proto *proto)
{
    breakpoints_place_in(proto);
    steps_place_in(proto);
}

void stops_watch_traps(void)
{
    static const Watcher watcher = {
        .traps = TRAP_BREAKPOINT | TRAP_STEP, .on_trap = on_trap, .on_code = on_code};
    traps_watch(&watcher);
}

INTERNAL(break_here, "break-here", 1, 1, "([condition])",
         "What #break and #dbg call. If condition holds, stops before the form around the call.")
{
    const Frame *frame = this_thread->frame;
    if (!is_truthy(args[0]) || frame->proto == NULL || stop_state()->is_testing)
        return NIL;
    int around = frame_site(frame)->parent;
    const Site *site = &frame->proto->sites[around == NO_SITE ? 0 : around];
    if (!step_began_at(frame, site))
        call_stop((void *)stop_at_site(KEYWORD("breakpoint"), frame, site));
    return NIL;
}

/* Ctrl-C */

static void on_interrupt(void)
{
    if (script_was_abandoned() || stop_state()->is_testing)
        throw_abort(ABORT_INTERRUPT);
    stop_now(live_stop(KEYWORD("interrupt"), context_capture(this_thread)));
}

void stop_on_interrupts(void)
{
    PROVIDE(services.interrupt, on_interrupt);
}
