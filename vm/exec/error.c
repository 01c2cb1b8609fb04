/* Throwing: stack traces, the search for a handler, and unwinding to it. */
#include "vm/exec/error.h"

#include <stdio.h>
#include <stdlib.h>

#include "vm/exec/activation.h"
#include "vm/exec/catcher.h"
#include "vm/exec/frames.h"
#include "vm/exec/resume.h"
#include "vm/memory/heap.h"
#include "vm/observe/hooks.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

#define MAX_TRACE_ENTRIES 1024

CLASS(Abort, "framelet.lang.Abort", "");
/* (catch framelet.lang.Uncaught e ...) takes any Throwable, but is no handler to the debugger. It
 * is for REPLs and test runners. */
CLASS(Uncaught, "framelet.lang.Uncaught", "java.lang.Throwable");

/* Each entry from C has one record that is no call. To count those, and not the calls, keeps a deep
 * recursion quick when every level of it throws. */
static int count_calls_from(const Frame *frame)
{
    ptrdiff_t count = frame - this_thread->frames;
    if (count == 0)
        return 0;
    for (const Activation *entry = this_thread->activation; entry != NULL; entry = entry->outer)
        count -= !entry->is_try_call && entry->frame <= frame;
    return (int)count;
}

const Trace *trace_capture(void)
{
    const Thread *thread = this_thread;
    ptrdiff_t records = thread->frame - thread->frames;
    int room = records < MAX_TRACE_ENTRIES ? (int)records : MAX_TRACE_ENTRIES;
    Trace *trace = heap_alloc(sizeof(Trace) + sizeof(TraceEntry) * (size_t)room);
    const Frame *frame = thread->frame;
    for (; frame > thread->frames && trace->count < room; frame--) {
        if (frame->proto != NULL)
            trace->entries[trace->count++] =
                (TraceEntry){frame->proto, frame_pc(frame), frame_callee(frame)};
    }
    trace->omitted = count_calls_from(frame);
    return trace;
}

Value exception_new(Class *cls, Value message, Value cause)
{
    Exception *exception = NEW_OBJECT(Exception, cls);
    exception->message = message;
    exception->cause = cause;
    exception->culprit = NONE;
    exception->trace = trace_capture();
    return (Value)exception;
}

/* Where a throw goes: a handler of compiled code. With none, it is the try_call that is
 * `activation`, or the call that a Resume is for. */
typedef struct Landing {
    Activation *activation;
    Frame *frame;
    const Handler *handler;
} Landing;

/* With catches_only, what merely delays an exception on its way out is passed over. */
static bool handler_takes(const Handler *handler, Value thrown, bool catches_only)
{
    if (handler->catches == NULL)
        return !catches_only;
    if (!has_trait(thrown, TRAIT_THROWABLE))
        return false;
    return handler->catches == CLS(Uncaught) || is_instance(thrown, handler->catches);
}

static const Handler *handler_in(const Frame *frame, Value thrown, bool catches_only,
                                 CatchFilter is_passed)
{
    const Proto *proto = frame->proto;
    for (int i = 0; i < proto->handler_count; i++) {
        const Handler *handler = &proto->handlers[i];
        if (frame->pc >= proto->code + handler->start && frame->pc < proto->code + handler->end &&
            handler_takes(handler, thrown, catches_only) &&
            (is_passed == NULL || !is_passed(thrown, frame, handler)))
            return handler;
    }
    return NULL;
}

static bool try_call_takes(CatchKind kind, Value thrown, bool catches_only)
{
    if (kind == CATCH_BOUNDARY)
        return !catches_only;
    if (is_resume(thrown))
        return false;
    if (kind == CATCH_TOP)
        return true;
    return !is_abort(thrown) && (kind == CATCH_HANDLE || !catches_only);
}

static Landing find_landing(Value thrown, bool catches_only, CatchFilter is_passed)
{
    Frame *frame = this_thread->frame;
    for (Activation *entry = this_thread->activation; entry != NULL; entry = entry->outer) {
        if (entry->is_try_call) {
            if (try_call_takes(entry->catch_kind, thrown, catches_only))
                return (Landing){entry, entry->frame, NULL};
            continue;
        }
        for (; frame > entry->frame; frame--) {
            const Handler *handler = handler_in(frame, thrown, catches_only, is_passed);
            if (is_resume(thrown) && resume_lands(thrown, frame, handler))
                return (Landing){entry, frame, NULL};
            if (handler != NULL)
                return (Landing){entry, frame, handler};
        }
        frame--;
    }
    return (Landing){0};
}

Catcher catcher_of(Value exception, CatchFilter is_passed)
{
    Landing landing = find_landing(exception, true, is_passed);
    bool is_handling = landing.handler != NULL ? landing.handler->catches != CLS(Uncaught)
                                               : landing.activation != NULL &&
                                                     landing.activation->catch_kind == CATCH_HANDLE;
    return (Catcher){landing.frame, landing.handler, is_handling};
}

bool will_be_handled(Value exception)
{
    return catcher_of(exception, NULL).is_handling;
}

static void run_cleanups_down_to(Thread *thread, const Cleanup *kept)
{
    while (thread->cleanups != kept) {
        Cleanup *cleanup = thread->cleanups;
        thread->cleanups = cleanup->outer;
        cleanup->run(cleanup->data);
    }
}

static _Thread_local Value passing;

Value exception_passing(void)
{
    return passing;
}

/* Does all of a throw but the jump. */
static Landing unwind(Value exception)
{
    Thread *thread = this_thread;
    Landing landing = find_landing(exception, false, NULL);
    if (landing.activation == NULL)
        panic("nothing catches %s", string_to_c(to_str(exception)));
    NOTIFY(hooks.on_unwind, exception, landing.frame, landing.handler);
    passing = exception;
    run_cleanups_down_to(thread, landing.activation->cleanups);
    thread->activation = landing.activation;
    thread->frame = landing.frame;
    if (landing.handler != NULL) {
        landing.frame->base[landing.handler->exception_register] = exception;
        landing.frame->pc = landing.frame->proto->code + landing.handler->target;
    } else if (!landing.activation->is_try_call) {
        resume_arrive(exception);
    } else {
        thread->in_flight = exception;
    }
    return landing;
}

NOINLINE _Noreturn void rethrow(Value exception)
{
    JUMP_TO(unwind(exception).activation);
}

static void announce_throw(Value exception)
{
    AS(Exception, exception)->was_thrown = true;
    bool is_handled = will_be_handled(exception);
    NOTIFY(hooks.on_throw, exception, is_handled);
}

/* For an exception whose trace is that of this very place. */
static _Noreturn void throw_traced(Value exception)
{
    announce_throw(exception);
    rethrow(exception);
}

static void trace_if_new(Value exception)
{
    if (!has_trait(exception, TRAIT_THROWABLE))
        throw_cast(exception, "java.lang.Throwable");
    if (!AS(Exception, exception)->was_thrown)
        AS(Exception, exception)->trace = trace_capture();
}

_Noreturn void throw_value(Value exception)
{
    trace_if_new(exception);
    throw_traced(exception);
}

int throw_from_call(Value exception)
{
    Frame *frame = this_thread->frame;
    const Instruction *pc = frame->pc;
    trace_if_new(exception);
    announce_throw(exception);
    Landing landing = unwind(exception);
    if (landing.frame != frame || landing.handler == NULL)
        JUMP_TO(landing.activation);
    frame->pc = pc;
    return landing.handler->target;
}

_Noreturn void throw_new(Class *cls, const char *format, ...)
{
    Text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_vformat(&message, format, arguments);
    va_end(arguments);
    throw_traced(exception_new(cls, text_to_string(&message), NIL));
}

_Noreturn void throw_cast(Value v, const char *wanted_class_name)
{
    Value exception;
    if (v == NIL) {
        Value message = string_format("Expected a %s, but got nil", wanted_class_name);
        exception = exception_new(CLS(NullPointerException), message, NIL);
    } else {
        Value message = string_format("class %C cannot be cast to class %s", v, wanted_class_name);
        exception = exception_new(CLS(ClassCastException), message, NIL);
    }
    AS(Exception, exception)->culprit = v;
    throw_traced(exception);
}

static void give_back_reserve(UNUSED void *data)
{
    thread_use_reserve(false);
}

_Noreturn void throw_stack_overflow(void)
{
    Value error = exception_new(CLS(StackOverflowError), NIL, NIL);
    if (!thread_use_reserve(true))
        rethrow(error);
    Cleanup cleanup;
    cleanup_push(&cleanup, give_back_reserve, NULL);
    throw_traced(error);
}

_Noreturn void throw_abort(AbortReason reason)
{
    static Abort aborts[] = {{{&class_Abort}, ABORT_INTERRUPT}, {{&class_Abort}, ABORT_QUIT}};
    rethrow((Value)&aborts[reason]);
}

Value boundary_depths(void)
{
    Value depths = NIL;
    for (const Activation *entry = this_thread->activation; entry != NULL; entry = entry->outer)
        if (entry->is_try_call && entry->catch_kind == CATCH_BOUNDARY)
            depths = seq_cons(fixnum(entry->frame - this_thread->frames), depths);
    return depths;
}

bool abort_would_end_thread(void)
{
    int tops = 0;
    for (const Activation *entry = this_thread->activation; entry != NULL; entry = entry->outer)
        tops += entry->is_try_call && entry->catch_kind == CATCH_TOP;
    return tops <= 1;
}

bool try_call(CatchKind kind, Value (*body)(void *data), void *data, Value *outcome)
{
    Thread *thread = this_thread;
    Value *top = thread->top;
    Value bindings = thread->bindings;
    Activation activation = {.outer = thread->activation,
                             .frame = thread->frame,
                             .cleanups = thread->cleanups,
                             .is_try_call = true,
                             .catch_kind = kind};
    thread->activation = &activation;
    if (MARK_LANDING(&activation) != 0) {
        thread->activation = activation.outer;
        thread->top = top;
        thread->bindings = bindings;
        *outcome = take_value(&thread->in_flight);
        return false;
    }
    *outcome = body(data);
    thread->activation = activation.outer;
    return true;
}

_Noreturn void panic(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("framelet: internal error: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    abort();
}
