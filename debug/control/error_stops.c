/* Which throws stop: those that nothing handles, and those that a breakpoint catches. */
#include "debug/control/error_stops.h"

#include "compiler/loader/eval.h"
#include "debug/context/context.h"
#include "debug/context/place.h"
#include "debug/control/breakpoints.h"
#include "debug/control/catch_alls.h"
#include "debug/control/stops.h"
#include "debug/control/traps.h"
#include "debug/report/lost_errors.h"
#include "vm/collections/collection.h"
#include "vm/concurrent/future.h"
#include "vm/exec/call.h"
#include "vm/exec/catcher.h"
#include "vm/exec/frames.h"
#include "vm/object/exceptions.h"
#include "vm/object/upcalls.h"
#include "vm/observe/hooks.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"

static ErrorStops error_stops;
/* The last that stopped inside a future, and so does not stop again where that is dereferenced. */
static Value futures_error;

/* The innermost call of the program's. NULL for an error of the debugger itself, or in compiling a
 * script or what a REPL has read. */
static const Frame *programs_frame(void)
{
    const Frame *floor = frame_under_evaluation(this_thread);
    if (this_thread->paused > floor)
        floor = this_thread->paused;
    for (const Frame *frame = frame_innermost(this_thread); frame != NULL && frame > floor;
         frame = frame_caller(this_thread, frame))
        if (is_users_function(frame->proto->function))
            return frame;
    return NULL;
}

static bool can_stop_at(Value exception)
{
    /* A full heap has no room for a prompt. */
    return !is_instance(exception, CLS(OutOfMemoryError)) && !stop_state()->is_testing &&
           programs_frame() != NULL;
}

static void stop_at(Value exception, Value details, bool is_handled)
{
    details = coll_assoc(details, KEYWORD("reason"), KEYWORD("error"));
    details = coll_assoc(details, KEYWORD("error"), exception);
    details = coll_assoc(details, KEYWORD("handled?"), boolean(is_handled));
    Catcher catcher = catcher_of(exception, NULL);
    stop_now(coll_assoc(details, KEYWORD("caught?"),
                        boolean(catcher.handler != NULL && catcher.is_handling)));
    stop_state()->last_error = exception;
}

/* Breakpoints that catch */

static bool is_of_class_named(Class *cls, const char *name)
{
    class_link(cls);
    for (Class *const *each = cls->ancestors; *each != NULL; each++)
        if (strcmp((*each)->name, name) == 0 || strcmp(class_simple_name((*each)->name), name) == 0)
            return true;
    return false;
}

/* The class goes by its name, since it may not be loaded until the program needs it. */
static bool catches(Value breakpoint, Value exception)
{
    return is_of_class_named(class_of(exception),
                             string_to_c(coll_get(breakpoint, KEYWORD("target"), NIL)));
}

DEBUG_INTERNAL(does_catch, "catches?", 2, 2, "([breakpoint e])",
               "Whether e is of the class that a breakpoint of :kind :catch names.")
{
    return boolean(catches(args[0], args[1]));
}

/* Whether the runtime throws it only to catch it, before the program sees it. */
static bool is_runtimes_own(Value exception)
{
    Catcher catcher = catcher_of(exception, NULL);
    const Frame *program = programs_frame();
    return catcher.is_handling &&
           (catcher.handler != NULL ? catcher.frame > program : catcher.frame >= program);
}

static Value try_catches(void *data)
{
    Value exception = (Value)data, first = NIL;
    FOR_SEQ (cell, breakpoints_catching()) {
        Value details = catches(seq_first(cell), exception)
                            ? breakpoint_arrive(seq_first(cell), exception)
                            : NIL;
        first = first != NIL ? first : details;
    }
    return first;
}

/* Tells whether it stopped. An exception that is thrown on from a catch arrives only once. */
static bool stop_if_caught(Value exception, bool is_handled)
{
    if (breakpoints_catching() == NIL || exception == stop_state()->last_caught ||
        !can_stop_at(exception) || is_runtimes_own(exception))
        return false;
    Value details = while_paused(this_thread->frame, try_catches, (void *)exception);
    stop_state()->last_caught = exception;
    if (details != NIL)
        stop_at(exception, details, is_handled);
    return details != NIL;
}

/* Errors that nothing handles */

/* A step that has led into a catch which throws again would end with the program, so it stops
 * again. */
static bool has_stopped_at(Value exception)
{
    if (stop_state()->step != NULL)
        return false;
    ValueList chain = exception_chain(exception, true);
    for (int i = 0; i < chain.count; i++)
        if (chain.items[i] == stop_state()->last_error ||
            chain.items[i] == __atomic_load_n(&futures_error, __ATOMIC_SEQ_CST))
            return true;
    return false;
}

static bool stops_at(Value exception, bool is_handled)
{
    return error_stops >= (is_handled ? STOP_ON_EVERY_ERROR : STOP_ON_UNCAUGHT) &&
           can_stop_at(exception) && !has_stopped_at(exception);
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
    if (stop_if_caught(exception, is_handled))
        return;
    bool is_futures = is_handled && is_lost_in_future(exception);
    if (is_handled && error_stops == STOP_ON_UNCAUGHT)
        is_handled = !is_futures && !is_lost_in_dependency(exception);
    if (!stops_at(exception, is_handled))
        return;
    stop_at(exception, live_stop(KEYWORD("error"), context_capture(this_thread)), is_handled);
    if (is_futures)
        __atomic_store_n(&futures_error, exception, __ATOMIC_SEQ_CST);
}

void error_stops_start(void)
{
    OBSERVE(hooks.on_throw, on_throw);
}

void stop_on_errors(ErrorStops which)
{
    error_stops = which;
    error_stops_start();
}

DEBUG_INTERNAL(set_error_stops, "stop-on-errors!", 1, 1, "([which])",
               "Sets which errors stop before they unwind: :uncaught, :all, or nil for none.")
{
    stop_on_errors(args[0] == NIL              ? STOP_ON_NO_ERROR
                   : args[0] == KEYWORD("all") ? STOP_ON_EVERY_ERROR
                                               : STOP_ON_UNCAUGHT);
    return NIL;
}
