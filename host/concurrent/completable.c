/* java.util.concurrent.CompletableFuture: a future that runs further stages when it is settled.
 *
 * A stage is a native closure that captures the future it waits for, the future it settles, the
 * program's function, and its kind. Here a cancelled future has its exception as its result. */
#include "host/io/families.h"
#include "host/util/util.h"
#include "vm/concurrent/future.h"
#include "vm/concurrent/java_thread.h"
#include "vm/concurrent/pool.h"
#include "vm/concurrent/time_unit.h"
#include "vm/exec/call.h"
#include "vm/object/foreign.h"

typedef struct Completable {
    Future future;
    Value stages; /* a list, newest first; NONE once they have been run */
} Completable;

typedef enum StageKind {
    STAGE_SUPPLY,
    STAGE_RUN,
    STAGE_APPLY,
    STAGE_ACCEPT,
    STAGE_COMPOSE,
    STAGE_COMBINE, /* its "function" is a vector of the function and the two futures */
    STAGE_HANDLE,
    STAGE_OBSERVE,
    STAGE_RECOVER,
    STAGE_COPY,
} StageKind;

typedef struct Stage {
    Value source, target, fn, kind;
} Stage;

INTERFACE(CompletionStage, "java.util.concurrent.CompletionStage", "");
CLASS(CompletableFuture, "java.util.concurrent.CompletableFuture",
      "java.util.concurrent.Future java.util.concurrent.CompletionStage");

static Value completable_new(void)
{
    return (Value)NEW_OBJECT(Completable, CLS(CompletableFuture));
}

static Outcome outcome_of(Value future)
{
    return future_outcome(AS(Future, future));
}

static Value result_of(Value future)
{
    return AS(Future, future)->result;
}

static bool complete(Value future, Outcome outcome, Value result)
{
    if (!future_settle(AS(Future, future), outcome, result))
        return false;
    FOR_SEQ (cell, __atomic_exchange_n(&AS(Completable, future)->stages, NONE, __ATOMIC_SEQ_CST))
        call0(seq_first(cell));
    return true;
}

static Value completed(Outcome outcome, Value result)
{
    Value future = completable_new();
    complete(future, outcome, result);
    return future;
}

/* Captures: the future to complete. */
NATIVE(relay_outcome, "framelet.rt/relay-completion", 2, 2)
{
    bool has_failed = args[1] != NIL;
    complete(native_captures(args)[0], has_failed ? OUTCOME_FAILED : OUTCOME_VALUE,
             has_failed ? args[1] : args[0]);
    return NIL;
}

/* A built-in future that completes as any CompletionStage does, such as one of Java's. */
static Value as_built_in(Value stage)
{
    if (is_instance(stage, CLS(CompletableFuture)) && !is_foreign(stage))
        return stage;
    Value future = completable_new();
    CALL_METHOD("whenComplete", (Value)expect(stage, CLS(CompletionStage)),
                native_closure_new(&relay_outcome, 1, &future));
    return future;
}

static Value all_as_built_in(Value stages)
{
    Value futures = vector_empty();
    FOR_SEQ (cell, stages)
        futures = vector_conj(futures, as_built_in(seq_first(cell)));
    return futures;
}

static void when_settled(Value future, Value callback)
{
    Value *stages = &AS(Completable, future)->stages;
    Value before = __atomic_load_n(stages, __ATOMIC_SEQ_CST);
    while (before != NONE)
        if (__atomic_compare_exchange_n(stages, &before, seq_cons(callback, before), false,
                                        __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
            return;
    call0(callback);
}

static Value wrap(Class *cls, Value cause)
{
    return is_instance(cause, cls) ? cause : exception_new(cls, to_str(cause), cause);
}

/* Stages */

static void attach(Stage stage, Value executor);

/* What compute_stage gives once its source is known to have a value. */
static Value stage_on_value(const Stage *stage, Value result)
{
    switch ((StageKind)fixnum_value(stage->kind)) {
    case STAGE_SUPPLY:
        return call_as_interface(stage->fn, "get", NULL, 0);
    case STAGE_RUN:
        call_as_interface(stage->fn, "run", NULL, 0);
        return NIL;
    case STAGE_APPLY:
        return call_as_interface(stage->fn, "apply", &result, 1);
    case STAGE_ACCEPT:
        call_as_interface(stage->fn, "accept", &result, 1);
        return NIL;
    case STAGE_COMPOSE:
        attach((Stage){call_as_interface(stage->fn, "apply", &result, 1), stage->target, NIL,
                       fixnum(STAGE_COPY)},
               NIL);
        return NONE;
    case STAGE_COMBINE:
        return call_as_interface(
            vector_at(stage->fn, 0), "apply",
            (Value[]){result_of(vector_at(stage->fn, 1)), result_of(vector_at(stage->fn, 2))}, 2);
    default:
        return result;
    }
}

/* Gives the target's value, or NONE if it is settled in another way. */
static Value compute_stage(void *data)
{
    const Stage *stage = data;
    bool has_failed = outcome_of(stage->source) != OUTCOME_VALUE;
    Value result = result_of(stage->source);
    Value both[] = {has_failed ? NIL : result, has_failed ? result : NIL};
    StageKind kind = (StageKind)fixnum_value(stage->kind);
    if (kind == STAGE_HANDLE)
        return call_as_interface(stage->fn, "apply", both, 2);
    if (kind == STAGE_RECOVER && has_failed)
        return call_as_interface(stage->fn, "apply", &result, 1);
    if (kind == STAGE_OBSERVE)
        call_as_interface(stage->fn, "accept", both, 2);
    if (has_failed) {
        complete(stage->target, OUTCOME_FAILED, wrap(CLS(CompletionException), result));
        return NONE;
    }
    return stage_on_value(stage, result);
}

NATIVE(run_stage, "framelet.rt/run-completion-stage", 0, 0)
{
    Stage *stage = (Stage *)native_captures(args);
    Value result;
    if (!try_call(CATCH_HANDLE, compute_stage, stage, &result))
        complete(stage->target, OUTCOME_FAILED, wrap(CLS(CompletionException), result));
    else if (result != NONE)
        complete(stage->target, OUTCOME_VALUE, result);
    return NIL;
}

/* Captures: an Executor and a stage. */
NATIVE(submit_stage, "framelet.rt/submit-completion-stage", 0, 0)
{
    executor_execute(native_captures(args)[0], native_captures(args)[1]);
    return NIL;
}

/* With no executor, the stage runs on the thread that settles its source. */
static void attach(Stage stage, Value executor)
{
    stage.source = as_built_in(stage.source);
    Value callback = native_closure_new(&run_stage, sizeof stage / sizeof(Value), &stage.source);
    if (executor != NIL)
        callback = native_closure_new(&submit_stage, 2, (Value[]){executor, callback});
    when_settled(stage.source, callback);
}

static Value then(Value source, StageKind kind, Value fn, Value executor)
{
    Value target = completable_new();
    attach((Stage){source, target, fn, fixnum(kind)}, executor);
    return target;
}

/* The Executor at args[index], or else the default one. */
static Value executor_argument(const Value *args, int argc, int index)
{
    if (argc > index)
        return (Value)expect(args[index], CLS(Executor));
    return ONCE(pool_new(CLS(ThreadPoolExecutor), UNLIMITED_THREADS, NIL,
                         string_from_c("completion-pool-"), 1));
}

#define STAGE_METHODS(name, kind)                                                      \
    METHOD_RETURNING(CompletableFuture, name, 1, 1, then(args[0], kind, args[1], NIL)) \
    METHOD_RETURNING(CompletableFuture, name##Async, 1, 2,                             \
                     then(args[0], kind, args[1], executor_argument(args, argc, 2)))

STAGE_METHODS(thenRun, STAGE_RUN)
STAGE_METHODS(thenApply, STAGE_APPLY)
STAGE_METHODS(thenAccept, STAGE_ACCEPT)
STAGE_METHODS(thenCompose, STAGE_COMPOSE)
STAGE_METHODS(handle, STAGE_HANDLE)
STAGE_METHODS(whenComplete, STAGE_OBSERVE)
STAGE_METHODS(exceptionally, STAGE_RECOVER)

STATIC_METHOD(CompletableFuture, supplyAsync, 1, 2)
{
    return then(completed(OUTCOME_VALUE, NIL), STAGE_SUPPLY, args[0],
                executor_argument(args, argc, 1));
}

STATIC_METHOD(CompletableFuture, runAsync, 1, 2)
{
    return then(completed(OUTCOME_VALUE, NIL), STAGE_RUN, args[0],
                executor_argument(args, argc, 1));
}

/* Several futures */

/* Captures: the target, a vector of futures, and the index of one that has just been settled. */
NATIVE(await_rest, "framelet.rt/await-remaining-futures", 0, 0)
{
    Value target = native_captures(args)[0], futures = native_captures(args)[1];
    for (int64_t i = fixnum_value(native_captures(args)[2]); i < coll_count(futures); i++) {
        if (outcome_of(vector_at(futures, i)) == OUTCOME_PENDING) {
            when_settled(vector_at(futures, i),
                         native_closure_new(&await_rest, 3, (Value[]){target, futures, fixnum(i)}));
            return NIL;
        }
    }
    FOR_SEQ (cell, futures)
        if (outcome_of(seq_first(cell)) != OUTCOME_VALUE)
            complete(target, OUTCOME_FAILED,
                     wrap(CLS(CompletionException), result_of(seq_first(cell))));
    complete(target, OUTCOME_VALUE, NIL);
    return NIL;
}

static Value all_of(Value futures)
{
    Value target = completable_new();
    call0(native_closure_new(&await_rest, 3, (Value[]){target, futures, fixnum(0)}));
    return target;
}

STATIC_METHOD(CompletableFuture, allOf, 1, 1)
{
    return all_of(all_as_built_in(args[0]));
}

METHOD(CompletableFuture, thenCombine, 2, 2)
{
    Value other = as_built_in(args[1]);
    return then(all_of(VECTOR_OF(args[0], other)), STAGE_COMBINE,
                VECTOR_OF(args[2], args[0], other), NIL);
}

STATIC_METHOD(CompletableFuture, anyOf, 1, 1)
{
    Value target = completable_new();
    FOR_SEQ (cell, args[0])
        attach((Stage){seq_first(cell), target, NIL, fixnum(STAGE_COPY)}, NIL);
    return target;
}

/* Settling and reading */

static Value expect_throwable(Value v)
{
    return (Value)expect(v, CLS(Throwable));
}

/* The value of a settled future. If it failed, throws an exception of this class around the cause.
 */
static Value report(Value future, Class *wrapper)
{
    Value result = result_of(future);
    if (outcome_of(future) == OUTCOME_VALUE)
        return result;
    if (outcome_of(future) == OUTCOME_CANCELLED || is_instance(result, wrapper))
        throw_value(result);
    Value cause =
        is_instance(result, CLS(CompletionException)) ? AS(Exception, result)->cause : NIL;
    throw_value(wrap(wrapper, cause != NIL ? cause : result));
}

CONSTRUCTOR(CompletableFuture, 0, 0)
{
    return completable_new();
}

METHOD(CompletableFuture, get, 0, 2)
{
    if (!future_await(AS(Future, args[0]), deadline_from_args(args, argc, 1)))
        THROW_BARE(TimeoutException);
    return report(args[0], CLS(ExecutionException));
}

METHOD(CompletableFuture, join, 0, 0)
{
    future_await(AS(Future, args[0]), NO_DEADLINE);
    return report(args[0], CLS(CompletionException));
}

METHOD(CompletableFuture, cancel, 1, 1)
{
    complete(args[0], OUTCOME_CANCELLED, exception_new(CLS(CancellationException), NIL, NIL));
    return boolean(outcome_of(args[0]) == OUTCOME_CANCELLED);
}

STATIC_METHOD(CompletableFuture, completedFuture, 1, 1)
{
    return completed(OUTCOME_VALUE, args[0]);
}

STATIC_METHOD(CompletableFuture, failedFuture, 1, 1)
{
    return completed(OUTCOME_FAILED, expect_throwable(args[0]));
}

METHOD(CompletableFuture, complete, 1, 1)
{
    return boolean(complete(args[0], OUTCOME_VALUE, args[1]));
}

METHOD(CompletableFuture, completeExceptionally, 1, 1)
{
    return boolean(complete(args[0], OUTCOME_FAILED, expect_throwable(args[1])));
}

METHOD(CompletableFuture, getNow, 1, 1)
{
    return outcome_of(args[0]) == OUTCOME_PENDING ? args[1]
                                                  : report(args[0], CLS(CompletionException));
}

METHOD(CompletableFuture, isDone, 0, 0)
{
    return boolean(outcome_of(args[0]) != OUTCOME_PENDING);
}

METHOD(CompletableFuture, isCancelled, 0, 0)
{
    return boolean(outcome_of(args[0]) == OUTCOME_CANCELLED);
}

METHOD(CompletableFuture, isCompletedExceptionally, 0, 0)
{
    return boolean(outcome_of(args[0]) >= OUTCOME_FAILED);
}

METHOD(CompletableFuture, toCompletableFuture, 0, 0)
{
    return args[0];
}
