/* java.lang.Thread, and interrupts.
 *
 * An interrupt is a flag on the Thread object, which waits look at when they are woken. It has
 * nothing to do with Ctrl-C. Once a thread is known to a JVM, the flag is that of Java's Thread. */
#include "vm/concurrent/java_thread.h"

#include "vm/collections/array.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/concurrent/lifecycle.h"
#include "vm/concurrent/wait.h"
#include "vm/exec/call.h"
#include "vm/io/io.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/enum.h"
#include "vm/object/foreign.h"
#include "vm/object/member.h"
#include "vm/object/var.h"
#include "vm/observe/hooks.h"

#define MIN_PRIORITY_VALUE 1
#define NORMAL_PRIORITY_VALUE 5
#define MAX_PRIORITY_VALUE 10

typedef enum Stage { STAGE_NEW, STAGE_RUNNING, STAGE_ENDED } Stage;

typedef struct JavaThread {
    Object header;
    Value runnable;
    Value name;
    Value handler; /* of uncaught exceptions, or nil */
    Value inherited_locals;
    int64_t id;
    int priority;
    Stage stage;
    bool is_daemon;
    bool is_awaited; /* the process does not exit while it runs */
    bool is_interrupted;
    SpinLock lock;  /* keeps `native` from ending while another thread wakes it */
    Thread *native; /* NULL unless it is running */
    WaitList joiners;
    Value foreign; /* Java's Thread for it, or nil */
    bool is_guest; /* Java started it, so programs see only `foreign` */
} JavaThread;

static Value default_handler;

static void thread_to_string(Value self, Text *out)
{
    const JavaThread *thread = AS(JavaThread, self);
    text_format(out, "Thread[#%ld,%S,%d,main]", thread->id, thread->name, thread->priority);
}

/* The key of an InheritableThreadLocal is the object itself, and that of any other is a number. */
static bool hand_down(Value key, Value value, void *data)
{
    Value *inherited = data;
    if (!is_fixnum(key))
        *inherited = coll_assoc(*inherited, key, CALL_METHOD("childValue", key, value));
    return true;
}

static Value thread_locals_for_child(void)
{
    Value inherited = NIL;
    coll_each_entry(this_thread->host_locals, hand_down, &inherited);
    return inherited;
}

INTERFACE(Runnable, "java.lang.Runnable", "");
INTERFACE(Callable, "java.util.concurrent.Callable", "");
INTERFACE(Thread_UncaughtExceptionHandler, "java.lang.Thread$UncaughtExceptionHandler", "");
CLASS(Thread, "java.lang.Thread", "java.lang.Runnable", .to_string = thread_to_string);

static JavaThread *thread_alloc(Value runnable, Value name)
{
    static int64_t last_id;
    JavaThread *thread = NEW_OBJECT(JavaThread, CLS(Thread));
    thread->runnable = runnable;
    thread->name = name;
    thread->inherited_locals = thread_locals_for_child();
    thread->id = __atomic_add_fetch(&last_id, 1, __ATOMIC_RELAXED);
    thread->priority = NORMAL_PRIORITY_VALUE;
    return thread;
}

static Value next_thread_name(void)
{
    static int64_t count;
    return string_format("Thread-%ld", __atomic_fetch_add(&count, 1, __ATOMIC_RELAXED));
}

Value java_thread_new(Value runnable, Value name)
{
    return (Value)thread_alloc(runnable, name);
}

Value java_thread_current(void)
{
    if (this_thread->object == NIL) {
        bool is_main = this_thread == thread_main();
        JavaThread *thread =
            thread_alloc(NIL, is_main ? string_from_c("main") : next_thread_name());
        thread->stage = STAGE_RUNNING;
        thread->native = this_thread;
        this_thread->object = (Value)thread;
    }
    return this_thread->object;
}

bool java_thread_is_daemon(Value thread)
{
    if (is_foreign(thread))
        return is_truthy(CALL_METHOD("isDaemon", thread));
    return AS(JavaThread, expect(thread, CLS(Thread)))->is_daemon;
}

static Value foreign_of(const JavaThread *thread)
{
    return __atomic_load_n(&thread->foreign, __ATOMIC_SEQ_CST);
}

/* Moves an interrupt to Java's Thread, if there is one. */
static void pass_interrupt_on(JavaThread *thread)
{
    if (foreign_of(thread) != NIL &&
        __atomic_exchange_n(&thread->is_interrupted, false, __ATOMIC_SEQ_CST))
        foreign_runtime->interrupt(foreign_of(thread));
}

void java_thread_pair(Value foreign, Value guest_name)
{
    JavaThread *thread = AS(JavaThread, java_thread_current());
    if (guest_name != NIL) {
        thread->name = guest_name;
        thread->is_guest = true;
    }
    __atomic_store_n(&thread->foreign, foreign, __ATOMIC_SEQ_CST);
    pass_interrupt_on(thread);
}

HOST_INTERNAL(rt_thread_parts, "thread-parts", 1, 1, "([thread])",
              "Gives a thread's Runnable, and Java's Thread for it if a JVM knows it.")
{
    const JavaThread *thread = expect(args[0], CLS(Thread));
    return VECTOR_OF(thread->runnable, foreign_of(thread));
}

/* Interrupts */

static bool is_interrupted(const JavaThread *thread)
{
    return __atomic_load_n(&thread->is_interrupted, __ATOMIC_SEQ_CST) ||
           (foreign_of(thread) != NIL &&
            foreign_runtime->is_interrupted(foreign_of(thread), false));
}

void java_thread_interrupt(Value self)
{
    if (is_foreign(self)) {
        foreign_runtime->interrupt(self);
        return;
    }
    JavaThread *thread = AS(JavaThread, self);
    __atomic_store_n(&thread->is_interrupted, true, __ATOMIC_SEQ_CST);
    pass_interrupt_on(thread);
    spin_lock(&thread->lock);
    if (thread->native != NULL)
        thread_unpark(thread->native);
    spin_unlock(&thread->lock);
}

bool interrupt_is_pending(void)
{
    JavaThread *thread = AS(JavaThread, this_thread->object);
    return thread != NULL && is_interrupted(thread);
}

bool interrupt_take(void)
{
    if (!interrupt_is_pending())
        return false;
    JavaThread *thread = AS(JavaThread, this_thread->object);
    __atomic_store_n(&thread->is_interrupted, false, __ATOMIC_SEQ_CST);
    if (foreign_of(thread) != NIL)
        foreign_runtime->is_interrupted(foreign_of(thread), true);
    return true;
}

void interrupt_check(void)
{
    if (interrupt_take())
        THROW_BARE(InterruptedException);
}

METHOD(Thread, interrupt, 0, 0)
{
    java_thread_interrupt(args[0]);
    return NIL;
}

METHOD(Thread, isInterrupted, 0, 0)
{
    return boolean(is_interrupted(AS(JavaThread, args[0])));
}

STATIC_METHOD(Thread, interrupted, 0, 0)
{
    return boolean(interrupt_take());
}

/* Running */

static void announce_uncaught(Value exception)
{
    NOTIFY(hooks.on_uncaught, exception);
}

/* With no handler, it is reported. */
static Value hand_to(Value handler, const JavaThread *thread, Value exception)
{
    if (handler != NIL) {
        /* First, since the handler may well end the process. */
        announce_uncaught(exception);
        return call_as_interface(handler, "uncaughtException", (Value[]){(Value)thread, exception},
                                 2);
    }
    Value heading = string_format("Exception in thread \"%S\" ", thread->name);
    if (services.report_error != NULL) {
        services.report_error(heading, exception);
    } else {
        writer_format(standard_error(), "%S", heading);
        CALL_METHOD("printStackTrace", exception);
    }
    writer_flush(standard_error());
    announce_uncaught(exception);
    return NIL;
}

static Value handle_uncaught(void *exception)
{
    const JavaThread *thread = AS(JavaThread, java_thread_current());
    return hand_to(thread->handler != NIL ? thread->handler : default_handler, thread,
                   (Value)exception);
}

/* What a program gets for the handler of a thread that has none of its own. */
CLASS(UsualHandler, "framelet.lang.UsualHandler", "java.lang.Thread$UncaughtExceptionHandler");

METHOD(UsualHandler, uncaughtException, 2, 2)
{
    hand_to(default_handler, expect(args[1], CLS(Thread)), (Value)expect(args[2], CLS(Throwable)));
    return NIL;
}

void report_uncaught(Value exception)
{
    Value ignored;
    if (!is_abort(exception))
        try_call(CATCH_TOP, handle_uncaught, (void *)exception, &ignored);
}

static Value call_run(void *thread)
{
    /* Looking a method up takes memory, and a pool's worker must begin even when there is none. */
    Value runnable = ((JavaThread *)thread)->runnable;
    if (has_class((Value)thread, CLS(Thread)) && has_class(runnable, CLS(NativeClosure)))
        return call0(runnable);
    return CALL_METHOD("run", (Value)thread);
}

static void set_native(JavaThread *thread, Thread *native)
{
    spin_lock(&thread->lock);
    thread->native = native;
    spin_unlock(&thread->lock);
}

static void mark_ended(void *data)
{
    JavaThread *thread = data;
    set_native(thread, NULL);
    thread->runnable = NIL;
    __atomic_store_n(&thread->stage, STAGE_ENDED, __ATOMIC_SEQ_CST);
    wake_all(&thread->joiners);
    if (thread->is_awaited)
        pending_work_end();
}

static void thread_body(Value self)
{
    JavaThread *thread = AS(JavaThread, self);
    this_thread->object = self;
    this_thread->host_locals = take_value(&thread->inherited_locals);
    set_native(thread, this_thread);
    Value outcome;
    if (!try_call(CATCH_TOP, call_run, thread, &outcome))
        report_uncaught(outcome);
    mark_ended(thread);
}

static Stage stage_of(const JavaThread *thread)
{
    return __atomic_load_n(&thread->stage, __ATOMIC_SEQ_CST);
}

static _Noreturn void throw_already_started(void)
{
    THROW_BARE(IllegalThreadStateException);
}

/* (Thread.), (Thread. runnable), (Thread. name), (Thread. runnable name), and those that take a
 * thread group first, which must be nil, and a stack size last, which is ignored. */
CONSTRUCTOR(Thread, 0, 4)
{
    Value runnable = NIL, name = NIL;
    for (int i = 0; i < argc && i < 3; i++) {
        if (is_string(args[i]))
            name = args[i];
        else if (args[i] != NIL)
            runnable = (Value)expect(args[i], CLS(Runnable));
    }
    JavaThread *thread = thread_alloc(runnable, name != NIL ? name : next_thread_name());
    thread->is_daemon = java_thread_is_daemon(java_thread_current());
    return (Value)thread;
}

static void start(JavaThread *thread, bool is_awaited)
{
    Stage expected = STAGE_NEW;
    if (!__atomic_compare_exchange_n(&thread->stage, &expected, STAGE_RUNNING, false,
                                     __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST))
        throw_already_started();
    thread->is_awaited = is_awaited;
    if (is_awaited)
        pending_work_begin();
    Cleanup cleanup;
    cleanup_push(&cleanup, mark_ended, thread);
    thread_start(thread_body, (Value)thread);
    cleanup_pop(&cleanup);
}

void java_thread_start_pooled(Value thread)
{
    if (is_foreign(thread))
        CALL_METHOD("start", thread);
    else
        start(expect(thread, CLS(Thread)), false);
}

METHOD(Thread, start, 0, 0)
{
    start(AS(JavaThread, args[0]), !java_thread_is_daemon(args[0]));
    return NIL;
}

METHOD(Thread, run, 0, 0)
{
    Value runnable = AS(JavaThread, args[0])->runnable;
    if (runnable != NIL)
        call_as_interface(runnable, "run", NULL, 0);
    return NIL;
}

static bool is_not_running(void *thread)
{
    return stage_of(thread) != STAGE_RUNNING;
}

/* A number of milliseconds or a Duration. */
static int64_t timeout_millis(Value timeout)
{
    bool is_duration = timeout != NIL && strcmp(class_of(timeout)->name, "java.time.Duration") == 0;
    int64_t millis = as_long(is_duration ? CALL_METHOD("toMillis", timeout) : timeout);
    if (millis < 0)
        THROW(IllegalArgumentException, "timeout value is negative");
    return millis;
}

METHOD(Thread, join, 0, 1)
{
    JavaThread *thread = AS(JavaThread, args[0]);
    int64_t millis = argc > 1 ? timeout_millis(args[1]) : 0;
    int64_t deadline = millis == 0 ? NO_DEADLINE : deadline_in_millis(millis);
    wait_until(&thread->joiners, is_not_running, thread, deadline, HEED_INTERRUPTS);
    return NIL;
}

void thread_sleep_until(int64_t deadline)
{
    while (!interrupt_take()) {
        if (monotonic_nanos() >= deadline)
            return;
        thread_park(deadline);
    }
    THROW(InterruptedException, "sleep interrupted");
}

STATIC_METHOD(Thread, sleep, 1, 2)
{
    int64_t deadline = deadline_in_millis(timeout_millis(args[0]));
    if (argc > 1 && deadline < NO_DEADLINE - INT32_MAX)
        deadline += as_int(args[1]);
    thread_sleep_until(deadline);
    return NIL;
}

STATIC_METHOD(Thread, yield, 0, 0)
{
    sched_yield();
    return NIL;
}

STATIC_METHOD(Thread, onSpinWait, 0, 0)
{
    sched_yield();
    return NIL;
}

STATIC_METHOD(Thread, currentThread, 0, 0)
{
    /* A guest may be carrying a virtual thread, so only Java can say. */
    if (AS(JavaThread, java_thread_current())->is_guest)
        return call_in_jdk(CLS(Thread), "currentThread", args, argc);
    return java_thread_current();
}

STATIC_METHOD(Thread, startVirtualThread, 1, 1)
{
    JavaThread *thread = thread_alloc((Value)expect(args[0], CLS(Runnable)), string_from_c(""));
    thread->is_daemon = true;
    start(thread, false);
    return (Value)thread;
}

/* Properties */

METHOD(Thread, isAlive, 0, 0)
{
    return boolean(stage_of(AS(JavaThread, args[0])) == STAGE_RUNNING);
}

#define EACH_STATE(X) X(NEW) X(RUNNABLE) X(BLOCKED) X(WAITING) X(TIMED_WAITING) X(TERMINATED)
#define STATE_ORDINAL(name) STATE_##name,
#define STATE_CONSTANT(name) {{&class_Thread_State}, STATE_##name, #name, NULL},
#define STATE_FIELD(name)                    \
    STATIC_FIELD(Thread_State, name)         \
    {                                        \
        return (Value)&states[STATE_##name]; \
    }

extern Class class_Thread_State;
enum { EACH_STATE(STATE_ORDINAL) };
static const EnumConstant states[] = {EACH_STATE(STATE_CONSTANT)};

ENUM_CLASS(Thread_State, "java.lang.Thread$State", "", states)
EACH_STATE(STATE_FIELD)

static int running_state(JavaThread *thread)
{
    spin_lock(&thread->lock);
    int64_t deadline = thread->native == NULL
                           ? 0
                           : __atomic_load_n(&thread->native->parked_until, __ATOMIC_RELAXED);
    bool is_blocked =
        deadline != 0 && __atomic_load_n(&thread->native->is_blocked, __ATOMIC_RELAXED);
    spin_unlock(&thread->lock);
    if (deadline == NO_DEADLINE)
        return is_blocked ? STATE_BLOCKED : STATE_WAITING;
    return deadline > 0 ? STATE_TIMED_WAITING : STATE_RUNNABLE;
}

METHOD(Thread, getState, 0, 0)
{
    Stage stage = stage_of(AS(JavaThread, args[0]));
    if (stage == STAGE_RUNNING)
        return (Value)&states[running_state(AS(JavaThread, args[0]))];
    return (Value)&states[stage == STAGE_NEW ? STATE_NEW : STATE_TERMINATED];
}

METHOD(Thread, getName, 0, 0)
{
    return AS(JavaThread, args[0])->name;
}

METHOD(Thread, setName, 1, 1)
{
    JavaThread *thread = AS(JavaThread, args[0]);
    thread->name = (Value)as_string(args[1]);
    if (foreign_of(thread) != NIL)
        CALL_METHOD("setName", foreign_of(thread), args[1]);
    return NIL;
}

METHOD(Thread, getId, 0, 0)
{
    return fixnum(AS(JavaThread, args[0])->id);
}

METHOD(Thread, threadId, 0, 0)
{
    return fixnum(AS(JavaThread, args[0])->id);
}

METHOD(Thread, isDaemon, 0, 0)
{
    return boolean(AS(JavaThread, args[0])->is_daemon);
}

METHOD(Thread, setDaemon, 1, 1)
{
    JavaThread *thread = AS(JavaThread, args[0]);
    if (stage_of(thread) == STAGE_RUNNING)
        throw_already_started();
    thread->is_daemon = is_truthy(args[1]);
    return NIL;
}

METHOD(Thread, getPriority, 0, 0)
{
    return fixnum(AS(JavaThread, args[0])->priority);
}

METHOD(Thread, setPriority, 1, 1)
{
    int32_t priority = as_int(args[1]);
    if (priority < MIN_PRIORITY_VALUE || priority > MAX_PRIORITY_VALUE)
        THROW(IllegalArgumentException, "A thread's priority is from 1 to 10, not %d", priority);
    AS(JavaThread, args[0])->priority = priority;
    return NIL;
}

STATIC_FIELD(Thread, MIN_PRIORITY)
{
    return fixnum(MIN_PRIORITY_VALUE);
}

STATIC_FIELD(Thread, NORM_PRIORITY)
{
    return fixnum(NORMAL_PRIORITY_VALUE);
}

STATIC_FIELD(Thread, MAX_PRIORITY)
{
    return fixnum(MAX_PRIORITY_VALUE);
}

METHOD(Thread, getStackTrace, 0, 0)
{
    if (args[0] != java_thread_current())
        return array_new_of(CLS(StackTraceElement), 0);
    return CALL_METHOD("getStackTrace", exception_new(CLS(Throwable), NIL, NIL));
}

METHOD(Thread, getUncaughtExceptionHandler, 0, 0)
{
    Value handler = AS(JavaThread, args[0])->handler;
    return handler != NIL ? handler : ONCE(NEW_OBJECT(Object, CLS(UsualHandler)));
}

METHOD(Thread, setUncaughtExceptionHandler, 1, 1)
{
    AS(JavaThread, args[0])->handler = args[1];
    return NIL;
}

STATIC_METHOD(Thread, getDefaultUncaughtExceptionHandler, 0, 0)
{
    return default_handler;
}

STATIC_METHOD(Thread, setDefaultUncaughtExceptionHandler, 1, 1)
{
    default_handler = has_class(args[0], CLS(UsualHandler)) ? NIL : args[0];
    return NIL;
}
