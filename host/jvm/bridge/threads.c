/* Threads that both sides know.
 *
 * framelet's threads attach to the JVM at their first use of Java, and Java's become guests of
 * framelet at their first callback. A thread that is inside Java cannot poll, and so would never
 * see Ctrl-C or the debugger. A watcher therefore lends its Thread to another OS thread, which
 * polls in its place. The real one waits for that to end before it runs any Clojure again. */
#include <signal.h>
#include <stdlib.h>
#include <time.h>

#include "host/jvm/bridge/crossing.h"
#include "vm/base/clock.h"
#include "vm/collections/vector.h"
#include "vm/concurrent/java_thread.h"
#include "vm/io/io.h"
#include "vm/memory/roots.h"
#include "vm/observe/hooks.h"

#define THREAD "java/lang/Thread"
#define UNWINDING "framelet/jvm/Unwinding"
#define STAND_IN_STACK_BYTES ((size_t)32 << 20)
/* How long a call of Java has to end by itself: after a request, and after an interrupt. */
#define PATIENCE_MILLIS 20
#define PATIENCE_AFTER_INTERRUPT_MILLIS 400
#define EXIT_INTERRUPTED (128 + SIGINT)

_Thread_local Caller *this_caller;
/* The one for which this OS thread is standing in, or NULL. */
static _Thread_local const Caller *lent_caller;

/* It guards the list, and goes with the condition that a lent thread waits on. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t loan_ended = PTHREAD_COND_INITIALIZER;
static Caller *callers;
static pthread_key_t guest_key;
static sem_t bell;

/* Coming and going */

void caller_begin(JNIEnv *env, bool is_guest)
{
    Caller *caller = NEW(Caller);
    *caller = (Caller){.env = env, .thread = this_thread, .is_guest = is_guest};
    pthread_mutex_lock(&lock);
    caller->next = callers;
    callers = caller;
    pthread_mutex_unlock(&lock);
    this_caller = caller;
}

static void caller_end(void)
{
    Caller *caller = this_caller;
    if (caller == NULL)
        return;
    this_caller = NULL;
    if (!caller->is_guest)
        (*java_vm)->DetachCurrentThread(java_vm);
    pthread_mutex_lock(&lock);
    Caller **link = &callers;
    while (*link != caller)
        link = &(*link)->next;
    *link = caller->next;
    pthread_mutex_unlock(&lock);
}

void caller_pair(void)
{
    Cleanup frame;
    local_frame_begin(&frame);
    jstring name = string_to_java(CALL_METHOD("getName", java_thread_current()));
    this_caller->java_thread =
        wrapper_of(ASK_STATIC(Object, BRIDGE, "attach", "(" J_STRING ")L" THREAD ";", name));
    local_frame_end(&frame);
    if (pthread_equal(this_thread->handle, pthread_self()))
        java_thread_pair(this_caller->java_thread, NIL);
}

void caller_attach(void)
{
    jvm_start();
    if (this_caller != NULL)
        return;
    /* The threads that Java starts from this one are daemons if it is. */
    JNIEnv *env;
    jint status = java_thread_is_daemon(java_thread_current())
                      ? (*java_vm)->AttachCurrentThreadAsDaemon(java_vm, (void **)&env, NULL)
                      : (*java_vm)->AttachCurrentThread(java_vm, (void **)&env, NULL);
    if (status != JNI_OK)
        THROW(OutOfMemoryError, "Unable to attach a thread to the JVM");
    caller_begin(env, false);
    caller_pair();
}

static void greet_guest(JNIEnv *env)
{
    caller_begin(env, true);
    Cleanup frame;
    local_frame_begin(&frame);
    jobject thread = ASK_STATIC(Object, THREAD, "currentThread", "()L" THREAD ";");
    Value name = string_from_java(ASK(Object, thread, THREAD, "getName", "()" J_STRING));
    this_caller->java_thread = wrapper_of(thread);
    local_frame_end(&frame);
    java_thread_pair(this_caller->java_thread, name);
}

static void see_guest_off(UNUSED void *data)
{
    thread_depart();
}

/* Calls from Java */

typedef struct JavaVisit {
    JNIEnv *env;
    jobject (*body)(void *data);
    void *data;
    jobject result;
    Value thrown;
} JavaVisit;

static Value run_body(void *data)
{
    JavaVisit *visit = data;
    if (this_caller == NULL)
        greet_guest(visit->env);
    visit->result = visit->body(visit->data);
    return NIL;
}

static Value throw_into_java(void *data)
{
    const JavaVisit *visit = data;
    jobject thrown = to_java(visit->thrown, NULL);
    this_caller->passing = visit->thrown;
    JNI(Throw, thrown);
    return NIL;
}

static void throw_plainly(JNIEnv *env, const char *class_name, const char *message)
{
    jclass cls = (*env)->FindClass(env, class_name);
    if (cls != NULL)
        (*env)->ThrowNew(env, cls, message);
}

/* Gives what must be thrown again beyond Java's frames, or nil. */
static Value visit_framelet(JavaVisit *visit)
{
    Value outcome;
    if (try_call(CATCH_BOUNDARY, run_body, visit, &outcome))
        return NIL;
    visit->thrown = outcome;
    if (has_trait(outcome, TRAIT_THROWABLE) && this_caller != NULL &&
        try_call(CATCH_BOUNDARY, throw_into_java, visit, &outcome))
        return NIL;
    return visit->thrown;
}

jobject run_for_java(JNIEnv *env, jobject (*body)(void *data), void *data)
{
    if (this_thread == NULL) {
        if (!thread_arrive()) {
            throw_plainly(env, "java/lang/OutOfMemoryError",
                          "No memory for a thread's Clojure stack");
            return NULL;
        }
        pthread_setspecific(guest_key, &guest_key);
    }
    /* The bridge's own short calls do not count as being in Java. */
    Caller *caller = this_caller;
    bool was_in_java =
        caller != NULL && __atomic_load_n(&caller->whereabouts, __ATOMIC_RELAXED) != IN_FRAMELET;
    if (was_in_java)
        caller_come_back(caller);
    Value outer_pending = was_in_java ? take_value(&caller->pending) : NIL;
    bool was_called_by_java = this_thread->is_called_by_java;
    this_thread->is_called_by_java = true;

    JavaVisit visit = {env, body, data, NULL, NIL};
    bool is_refused = outer_pending != NIL && caller->was_interrupted_for_pending;
    Value unwinding = is_refused ? outer_pending : visit_framelet(&visit);
    if (unwinding != NIL)
        throw_plainly(env, UNWINDING, "The Clojure code that this called has been abandoned");

    this_thread->is_called_by_java = was_called_by_java;
    if (was_in_java) {
        caller->pending = unwinding != NIL ? unwinding : outer_pending;
        caller_go(caller);
    }
    return visit.result;
}

/* Interrupts */

bool java_thread_is_interrupted(Value thread, bool clears)
{
    jvm_enter();
    jfieldID flag = JAVA_FIELD(THREAD, "interrupted", "Z");
    bool is_interrupted = JNI(GetBooleanField, object_of(thread), flag);
    if (is_interrupted && clears)
        JNI(SetBooleanField, object_of(thread), flag, false);
    return is_interrupted;
}

void java_thread_send_interrupt(Value thread)
{
    jvm_enter();
    JNI(CallVoidMethod, object_of(thread), JAVA_METHOD(THREAD, "interrupt", "()V"));
    jvm_check();
}

void caller_throw_pending(Caller *caller)
{
    JNI(ExceptionClear);
    if (caller->was_interrupted_for_pending)
        java_thread_is_interrupted(caller->java_thread, true);
    __atomic_store_n(&caller->was_interrupted_for_pending, false, __ATOMIC_RELAXED);
    rethrow(take_value(&caller->pending));
}

bool java_threads_await(void)
{
    if (!jvm_is_running())
        return false;
    jvm_enter();
    Caller *caller = this_caller;
    caller_go(caller);
    bool has_waited = UNCHECKED_STATIC(Boolean, BRIDGE, "awaitThreads", "()Z");
    caller_come_back(caller);
    if (caller->pending != NIL)
        caller_throw_pending(caller);
    jvm_check();
    return has_waited;
}

Value java_frames_between(void)
{
    jvm_enter();
    Cleanup frame;
    local_frame_begin(&frame);
    jobject thread = lent_caller != NULL ? object_of(lent_caller->java_thread) : NULL;
    jobject runs = ASK_STATIC(Object, "framelet/jvm/Stacks", "between",
                              "(L" THREAD ";)[[Ljava/lang/StackTraceElement;", thread);
    Value frames = vector_from(from_java(runs, NULL, false));
    local_frame_end(&frame);
    return frames;
}

/* Standing in */

static bool borrow(Caller *caller)
{
    Whereabouts expected = IN_JAVA;
    return __atomic_compare_exchange_n(&caller->whereabouts, &expected, LENT, false,
                                       __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

static void give_back(Caller *caller)
{
    pthread_mutex_lock(&lock);
    caller_go(caller);
    pthread_cond_broadcast(&loan_ended);
    pthread_mutex_unlock(&lock);
}

void caller_await_return(Caller *caller)
{
    pthread_mutex_lock(&lock);
    for (Whereabouts expected = IN_JAVA;
         !__atomic_compare_exchange_n(&caller->whereabouts, &expected, IN_FRAMELET, false,
                                      __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE);
         expected = IN_JAVA)
        pthread_cond_wait(&loan_ended, &lock);
    pthread_mutex_unlock(&lock);
}

static void pause_for(int millis)
{
    struct timespec left = {.tv_nsec = (long)millis * NANOS_PER_MILLI};
    while (nanosleep(&left, &left) != 0) {
    }
}

typedef struct StandIn {
    Caller *caller;
    bool has_aborted;
    bool is_second_abort;
} StandIn;

static Value poll_body(UNUSED void *data)
{
    thread_poll();
    return NIL;
}

static Value interrupt_body(void *caller)
{
    java_thread_send_interrupt(((Caller *)caller)->java_thread);
    return NIL;
}

/* What the poll throws is for the real thread, which an interrupt may bring back from Java. */
static void poll_for(void *data)
{
    StandIn *stand_in = data;
    Caller *caller = stand_in->caller;
    Value outcome;
    bool was_called_by_java = this_thread->is_called_by_java;
    this_thread->is_called_by_java = true;
    bool has_returned = try_call(CATCH_BOUNDARY, poll_body, NULL, &outcome);
    this_thread->is_called_by_java = was_called_by_java;
    if (!has_returned) {
        stand_in->has_aborted = is_abort(outcome);
        stand_in->is_second_abort = is_abort(caller->pending);
        caller->pending = outcome;
        __atomic_store_n(&caller->was_interrupted_for_pending, true, __ATOMIC_RELAXED);
        try_call(CATCH_BOUNDARY, interrupt_body, caller, &outcome);
    }
    caller_end();
}

/* Such a call as a socket's accept ignores interrupts. */
static Value give_up_waiting(void *data)
{
    const StandIn *stand_in = data;
    Value pending = stand_in->caller->pending;
    if (this_thread != thread_main() || !is_abort(pending))
        return NIL;
    if (abort_would_end_thread() || stand_in->is_second_abort)
        process_exit(AS(Abort, pending)->reason == ABORT_INTERRUPT ? EXIT_INTERRUPTED
                                                                   : EXIT_FAILURE);
    writer_format(standard_error(), "The evaluation ends when its call of Java does, which cannot "
                                    "be interrupted. Another Ctrl-C ends the program.\n");
    writer_flush(standard_error());
    return NIL;
}

static void give_up_for(void *stand_in)
{
    Value outcome;
    try_call(CATCH_BOUNDARY, give_up_waiting, stand_in, &outcome);
    caller_end();
}

static void *stand_in_for(void *data)
{
    StandIn stand_in = {.caller = data};
    Caller *caller = data;
    lent_caller = caller;
    thread_stand_in(caller->thread, poll_for, &stand_in);
    give_back(caller);
    if (!stand_in.has_aborted)
        return NULL;
    pause_for(PATIENCE_AFTER_INTERRUPT_MILLIS);
    if (__atomic_load_n(&caller->was_interrupted_for_pending, __ATOMIC_RELAXED) && borrow(caller)) {
        thread_stand_in(caller->thread, give_up_for, &stand_in);
        give_back(caller);
    }
    return NULL;
}

static bool start_os_thread(void *(*run)(void *data), void *data)
{
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STAND_IN_STACK_BYTES);
    pthread_attr_setdetachstate(&attributes, PTHREAD_CREATE_DETACHED);
    int error = roots_create_thread(&attributes, run, data);
    pthread_attr_destroy(&attributes);
    return error == 0;
}

/* Says whether some thread may yet go into Java with a request unanswered. A guest that runs no
 * Clojure has nothing to be asked about. */
static bool answer_requests(void)
{
    bool is_any_waiting = false;
    pthread_mutex_lock(&lock);
    for (Caller *caller = callers; caller != NULL; caller = caller->next) {
        uint32_t requests = __atomic_load_n(&caller->thread->requests, __ATOMIC_RELAXED);
        if (!(requests & (REQUEST_INTERRUPT | REQUEST_DEBUGGER)))
            continue;
        if (!borrow(caller))
            is_any_waiting |= !caller->is_guest || caller->thread->is_called_by_java;
        else if (!start_os_thread(stand_in_for, caller))
            caller_go(caller);
    }
    pthread_mutex_unlock(&lock);
    return is_any_waiting;
}

static void *watch_requests(UNUSED void *data)
{
    for (;;) {
        do
            pause_for(PATIENCE_MILLIS);
        while (answer_requests());
        sem_wait(&bell);
        while (sem_trywait(&bell) == 0) {
        }
    }
    return NULL;
}

void threads_prepare(void)
{
    threads_are_running = true;
    roots_allow_other_threads();
    pthread_key_create(&guest_key, see_guest_off);
    OBSERVE(hooks.on_thread_end, caller_end);
    sem_init(&bell, 0, 0);
    request_bell = &bell;
    if (!start_os_thread(watch_requests, NULL))
        THROW(OutOfMemoryError, "Unable to create a thread");
}
