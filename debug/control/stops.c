/* The hooks that lead to a stop, and the options that turn them on. */
#include "debug/control/stops.h"

#include "compiler/loader/eval.h"
#include "debug/context/context.h"
#include "debug/context/place.h"
#include "debug/context/sites.h"
#include "debug/control/breakpoints.h"
#include "debug/control/interrupt.h"
#include "debug/control/stepping.h"
#include "debug/control/traps.h"
#include "debug/report/lost_errors.h"
#include "vm/code/opcodes.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/concurrent/future.h"
#include "vm/exec/call.h"
#include "vm/exec/frames.h"
#include "vm/memory/heap.h"
#include "vm/object/upcalls.h"
#include "vm/object/var.h"
#include "vm/observe/hooks.h"
#include "vm/seqs/seq.h"

/* A program can make a chain of causes into a ring. */
#define MOST_CAUSES 100

static LIST_OF(const char *) prefixes;
static ErrorStops error_stops;
/* The last that stopped inside a future, and so does not stop again where that is dereferenced. */
static Value futures_error;

bool matches_instrumented_prefixes(Value ns_name)
{
    const char *name = symbol_c_name(ns_name);
    for (int i = 0; i < prefixes.count; i++)
        if (has_prefix(name, prefixes.items[i]))
            return true;
    return prefixes.count == 0;
}

static void instrument_if_matching(Value ns_name, bool *is_instrumented)
{
    *is_instrumented |= matches_instrumented_prefixes(ns_name);
}

void instrument_by_default(void)
{
    OBSERVE(hooks.on_compile, instrument_if_matching);
}

void instrument_prefix(const char *prefix)
{
    LIST_PUSH(prefixes, prefix);
    instrument_by_default();
}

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

static Value live_stop(Value reason, Value context)
{
    return MAP_OF(KEYWORD("reason"), reason, KEYWORD("live?"), TRUE_VALUE, KEYWORD("context"),
                  context);
}

/* Traps */

/* With site, and not the form of the next instruction, as the marked one. */
static Value context_marking(Value context, const Frame *frame, const Site *site)
{
    context = coll_assoc(context, KEYWORD("place"), place_of_site(frame->proto, site));
    return coll_assoc(context, KEYWORD("site"), fixnum(site - frame->proto->sites));
}

static Value stop_at_site(Value reason, const Frame *frame, const Site *site)
{
    return live_stop(reason, context_marking(context_capture(this_thread), frame, site));
}

static Value run_test(void *data)
{
    const Value *test_and_context = data;
    stop_state()->is_testing = true;
    return call1(test_and_context[0], test_and_context[1]);
}

static Value run_test_alone(void *data)
{
    return as_own_evaluation(run_test, data);
}

/* nil if the breakpoint's condition lets the thread pass. One that fails stops it. */
static Value stop_for_breakpoint(Value breakpoint, const Frame *frame, const Site *site)
{
    Value test = coll_get(breakpoint, KEYWORD("test"), NIL);
    Value outcome = TRUE_VALUE;
    bool has_failed =
        test != NIL && !try_call(CATCH_HANDLE, run_test_alone,
                                 (Value[]){test, context_capture_innermost()}, &outcome);
    if (!is_truthy(outcome))
        return NIL;
    breakpoint_count_stop(breakpoint);
    Value details = stop_at_site(KEYWORD("breakpoint"), frame, site);
    details = coll_assoc(details, KEYWORD("breakpoint"), coll_get(breakpoint, KEYWORD("id"), NIL));
    return has_failed ? coll_assoc(details, KEYWORD("condition-error"), outcome) : details;
}

static Value stop_for_breakpoints(const Frame *frame, const Site *site)
{
    if (!(frame->pc->traps & TRAP_BREAKPOINT))
        return NIL;
    FOR_SEQ (cell, breakpoints_at(site, frame_pc(frame))) {
        Value details = stop_for_breakpoint(seq_first(cell), frame, site);
        if (details != NIL)
            return details;
    }
    return NIL;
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
    Value details = stop_at_site(KEYWORD("step"), frame, site_marked(frame));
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
    static const Watcher watcher = {TRAP_BREAKPOINT | TRAP_STEP, on_trap, on_code};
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

/* Errors */

/* False for an error of the debugger itself, or in compiling a script or what a REPL has read. */
static bool is_programs_error(void)
{
    const Frame *floor = frame_under_evaluation(this_thread);
    if (this_thread->paused > floor)
        floor = this_thread->paused;
    for (const Frame *frame = frame_innermost(this_thread); frame != NULL && frame > floor;
         frame = frame_caller(this_thread, frame))
        if (is_users_function(frame->proto->function))
            return true;
    return false;
}

static bool has_stopped_at(Value exception)
{
    for (int i = 0; exception != NIL && i < MOST_CAUSES; i++) {
        if (exception == stop_state()->last_error ||
            exception == __atomic_load_n(&futures_error, __ATOMIC_SEQ_CST))
            return true;
        exception = AS(Exception, exception)->cause;
    }
    return false;
}

static bool stops_at(Value exception, bool is_handled)
{
    /* A full heap has no room for a prompt. */
    return error_stops >= (is_handled ? STOP_ON_EVERY_ERROR : STOP_ON_UNCAUGHT) &&
           !is_instance(exception, CLS(OutOfMemoryError)) && !stop_state()->is_testing &&
           !has_stopped_at(exception) && is_programs_error();
}

static Value ask_if_attended(UNUSED void *data)
{
    return call0(UPCALL(stop_is_attended));
}

/* A future handles an error only as far as whoever asks for its result does. */
static bool is_lost_in_future(Value exception)
{
    Future *future = error_stops == STOP_ON_UNCAUGHT ? future_taking(exception) : NULL;
    if (future == NULL || !stops_at(exception, false))
        return false;
    if (is_truthy(while_paused(this_thread->frame, ask_if_attended, NULL)) &&
        future_would_lose(exception))
        return true;
    unasked_note(future);
    return false;
}

static void on_throw(Value exception, bool is_handled)
{
    bool is_futures = is_handled && is_lost_in_future(exception);
    is_handled &= !is_futures;
    if (!stops_at(exception, is_handled))
        return;
    Value details = live_stop(KEYWORD("error"), context_capture(this_thread));
    details = coll_assoc(details, KEYWORD("error"), exception);
    details = coll_assoc(details, KEYWORD("handled?"), boolean(is_handled));
    while_paused(this_thread->frame, call_stop, (void *)details);
    stop_state()->last_error = exception;
    if (is_futures)
        __atomic_store_n(&futures_error, exception, __ATOMIC_SEQ_CST);
}

void stop_on_errors(ErrorStops which)
{
    error_stops = which;
    OBSERVE(hooks.on_throw, on_throw);
}

DEBUG_INTERNAL(set_error_stops, "stop-on-errors!", 1, 1, "([which])",
               "Sets which errors stop before they unwind: :uncaught, :all, or nil for none.")
{
    stop_on_errors(args[0] == NIL              ? STOP_ON_NO_ERROR
                   : args[0] == KEYWORD("all") ? STOP_ON_EVERY_ERROR
                                               : STOP_ON_UNCAUGHT);
    return NIL;
}

/* Ctrl-C */

static void on_interrupt(void)
{
    if (script_was_abandoned() || stop_state()->is_testing)
        throw_abort(ABORT_INTERRUPT);
    Value details = live_stop(KEYWORD("interrupt"), context_capture(this_thread));
    while_paused(this_thread->frame, call_stop, (void *)details);
}

void stop_on_interrupts(void)
{
    PROVIDE(services.interrupt, on_interrupt);
}
