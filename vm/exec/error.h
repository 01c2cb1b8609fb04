/* Errors: making exceptions, throwing them, and catching or cleaning up in C.
 *
 * A throw finds its handler before it unwinds anything, and then leaves C frames by a long jump.
 * So C code needs no checks after a call, and must not own malloc'ed memory or a lock across one
 * without a Cleanup. */
#ifndef FRAMELET_VM_EXEC_ERROR_H
#define FRAMELET_VM_EXEC_ERROR_H

#include "vm/exec/thread.h"
#include "vm/object/class.h"

/* One call in a stack trace: a place in compiled code, and the builtin that it was calling. */
typedef struct TraceEntry {
    const struct Proto *proto;
    int pc;
    const struct Builtin *callee;
} TraceEntry;

typedef struct Trace {
    int count;   /* entries kept, innermost first */
    int omitted; /* outer calls left out of a very deep stack */
    TraceEntry entries[];
} Trace;

/* Every Throwable. */
typedef struct Exception {
    Object header;
    Value message; /* a string or nil */
    Value cause;
    Value data;         /* for ex-data */
    Value suppressed;   /* a vector or nil */
    Value host_trace;   /* what setStackTrace put in place of trace, or nil */
    const Trace *trace; /* where it was first thrown; until then, where it was made */
    bool was_thrown;
    Value culprit;           /* the value that was of the wrong kind, or NONE */
    const struct Span *span; /* for a reader or compiler error, the text at fault */
    Value detail;            /* what its report can add to the message: see debug/report/advice.c */
    Value context;           /* the debugger's context of the throw, or nil */
} Exception;

Value exception_new(Class *cls, Value message, Value cause);
const Trace *trace_capture(void);

_Noreturn void throw_value(Value exception);
/* Goes on unwinding with an exception that was caught, without telling the debugger again. */
_Noreturn void rethrow(Value exception);
/* For a cleanup that a throw has set off: what was thrown. */
Value exception_passing(void);

/* The message is made by text_format (text.h). */
_Noreturn void throw_new(Class *cls, const char *format, ...);
#define THROW(id, ...) throw_new(CLS(id), __VA_ARGS__)

/* Throws an exception that has no message. */
static inline _Noreturn void throw_bare(Class *cls)
{
    throw_value(exception_new(cls, NIL, NIL));
}

#define THROW_BARE(id) throw_bare(CLS(id))

/* ClassCastException with the JVM's wording, or NullPointerException if v is nil. */
_Noreturn void throw_cast(Value v, const char *wanted_class_name);

/* The slow part of expect. */
void expect_subclass(Value v, const Class *cls);

/* v as a pointer, once it is known to be an instance of cls, with its layout; else throw_cast. */
static inline void *expect(Value v, const Class *cls)
{
    if (unlikely(!has_class(v, cls)) &&
        !(is_object(v) && (AS(Object, v)->cls->confirmed_bits & cls->own_bit)))
        expect_subclass(v, cls);
    return AS(void, v);
}

/* An abort ends an evaluation. It is no Throwable: no `catch` sees it, but `finally` runs. */
typedef enum AbortReason { ABORT_INTERRUPT, ABORT_QUIT } AbortReason;

typedef struct Abort {
    Object header;
    AbortReason reason;
} Abort;

_Noreturn void throw_abort(AbortReason reason);

static inline bool is_abort(Value thrown)
{
    return has_class(thrown, CLS(Abort));
}

/* A seq of the depth of the top record at each CATCH_BOUNDARY on this thread, outermost first. */
Value boundary_depths(void);

/* Whether an abort would pass every REPL and runner, and reach the top of this thread. */
bool abort_would_end_thread(void);

typedef enum CatchKind {
    /* Handles Throwables on the program's behalf, as a future does. Aborts pass through. */
    CATCH_HANDLE,
    /* Takes Throwables only to rethrow or wrap them, so they still count as uncaught. */
    CATCH_PASS_ON,
    /* The top of a thread, a REPL or a runner: takes everything, and the debugger counts what
     * reaches it as uncaught. */
    CATCH_TOP,
    /* Where a long jump must not go on, as over Java's frames: takes everything, a Resume too, for
     * the caller to throw again beyond them. Whether it is handled is settled further out. */
    CATCH_BOUNDARY,
} CatchKind;

/* Runs body(data). Returns true with its value in *outcome, or false with what it threw. */
bool try_call(CatchKind kind, Value (*body)(void *data), void *data, Value *outcome);

/* Something to undo if a throw passes: far cheaper than try_call. It lives on the C stack, and
 * `run` must not throw. */
typedef struct Cleanup {
    void (*run)(void *data);
    void *data;
    struct Cleanup *outer;
} Cleanup;

static inline void cleanup_push(Cleanup *cleanup, void (*run)(void *data), void *data)
{
    *cleanup = (Cleanup){run, data, this_thread->cleanups};
    this_thread->cleanups = cleanup;
}

/* Withdraws the cleanup without running it. */
static inline void cleanup_pop(const Cleanup *cleanup)
{
    this_thread->cleanups = cleanup->outer;
}

/* Withdraws the cleanup and runs it, for what must be done whether or not there was a throw. */
static inline void cleanup_finish(const Cleanup *cleanup)
{
    cleanup_pop(cleanup);
    cleanup->run(cleanup->data);
}

/* For a broken invariant of the runtime itself. */
_Noreturn void panic(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
