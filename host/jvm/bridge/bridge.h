/* The bridge: a JVM inside this process, reached through JNI. vm/object/foreign.h is its contract
 * with the rest of framelet, and this header is the running JVM as the bridge's files see it.
 *
 *   class_files, mirrors   Java's classes as framelet's, first with no JVM
 *   members, calls         finding a member, choosing an overload, calling it
 *   to_java, from_java     how each kind of value crosses; lib/framelet/host/jvm/ has the twins
 *   links                  which objects of the two heaps are one, and when they may die
 *   peers, callbacks       framelet's values as Java objects, and Java's calls of them
 *   machine, threads       starting and ending; threads, and answering for one that is inside Java
 *
 * Two rules hold throughout. No Java exception is pending while framelet's code runs, so each call
 * of Java is followed by jvm_check. And no long jump crosses a Java frame, so each call from Java
 * goes through run_for_java. */
#ifndef FRAMELET_HOST_JVM_BRIDGE_BRIDGE_H
#define FRAMELET_HOST_JVM_BRIDGE_BRIDGE_H

#include <jni.h>

#include "vm/exec/error.h"
#include "vm/object/foreign.h"

typedef enum Whereabouts {
    IN_FRAMELET,
    IN_JAVA,
    LENT, /* in Java, while another OS thread runs as its Thread */
} Whereabouts;

/* A call of an inherited method through proxy-super. */
typedef struct SuperCall {
    Value proxy;
    const char *name;
} SuperCall;

/* An OS thread that both sides know. */
typedef struct Caller {
    JNIEnv *env;
    Thread *thread;
    Value java_thread;
    Whereabouts whereabouts;
    bool is_guest; /* Java started it */
    /* What the innermost call of Java is to throw when it ends, whatever Java does; or nil. */
    Value pending;
    bool was_interrupted_for_pending;
    Value passing; /* the exception that a callback last threw into Java */
    const SuperCall *super_call;
    struct Caller *next;
} Caller;

extern _Thread_local Caller *this_caller;

#define JNI(function, ...) (*this_caller->env)->function(this_caller->env, ##__VA_ARGS__)

/* machine.c */

extern JavaVM *java_vm;

/* Starts the JVM unless it is running, or throws. The calling thread is then attached. */
void jvm_start(void);
bool jvm_is_running(void);
/* These are as in ForeignRuntime. */
void jvm_call_when_running(Class *cls, const char *name, Value argument);
void jvm_initialize_class(Class *cls);
void jvm_shut_down(void);

/* A class, method or field that C names, and that is looked up at its first use. */
typedef struct JavaName {
    const char *owner, *name, *signature;
    bool is_static;
    jclass cls;
    void *id;
} JavaName;

const JavaName *java_name_resolve(JavaName *name);

#define JAVA_NAME(...)                                                                             \
    ({                                                                                             \
        static JavaName name_ = {__VA_ARGS__, NULL, NULL};                                         \
        likely(__atomic_load_n(&name_.cls, __ATOMIC_ACQUIRE) != NULL) ? &name_                     \
                                                                      : java_name_resolve(&name_); \
    })
#define JAVA_CLASS(owner) (JAVA_NAME(owner, NULL, NULL, false)->cls)
#define JAVA_FIELD(owner, name, signature) ((jfieldID)JAVA_NAME(owner, name, signature, false)->id)
#define JAVA_METHOD(owner, name, signature) \
    ((jmethodID)JAVA_NAME(owner, name, signature, false)->id)

/* For the bridge's own short calls. Type is as in JNI's names: Object, Int, Boolean. */
#define CHECKED(call)                \
    ({                               \
        __auto_type checked_ = call; \
        jvm_check();                 \
        checked_;                    \
    })
#define ASK(Type, object, owner, name, signature, ...) \
    CHECKED(JNI(Call##Type##Method, object, JAVA_METHOD(owner, name, signature), ##__VA_ARGS__))
#define UNCHECKED_STATIC(Type, owner, name, signature, ...)                      \
    ({                                                                           \
        const JavaName *static_ = JAVA_NAME(owner, name, signature, true);       \
        JNI(CallStatic##Type##Method, static_->cls, static_->id, ##__VA_ARGS__); \
    })
#define ASK_STATIC(...) CHECKED(UNCHECKED_STATIC(__VA_ARGS__))
#define TELL_STATIC(...) (UNCHECKED_STATIC(Void, __VA_ARGS__), jvm_check())

#define BRIDGE "framelet/jvm/Bridge"
#define MEMBERS "framelet/jvm/Members"
#define J_CLASS "Ljava/lang/Class;"
#define J_OBJECT "Ljava/lang/Object;"
#define J_STRING "Ljava/lang/String;"

#define LOCAL_FRAME_REFERENCES 32

/* Each local reference that is made between these two is deleted by the second, or by a throw. */
void local_frame_begin(Cleanup *frame);
void local_frame_end(Cleanup *frame);

/* exceptions.c */

/* Takes over the local reference. */
_Noreturn void throw_from_java(jthrowable thrown);
jobject exception_to_java(Value exception);
/* Fills in the Exception of a new wrapper. */
void exception_fill(Value wrapper, jobject thrown);
Value exception_frames_left(Value exception);

static inline void jvm_check(void)
{
    if (unlikely(JNI(ExceptionCheck))) {
        jthrowable thrown = JNI(ExceptionOccurred);
        JNI(ExceptionClear);
        throw_from_java(thrown);
    }
}

/* threads.c */

/* For the thread that has made the JVM, in this order. Java can be used before the last. */
void threads_prepare(void);
void caller_begin(JNIEnv *env, bool is_guest);
void caller_pair(void);
void caller_attach(void);

/* Every way into the bridge from the rest of framelet starts with this. */
static inline void jvm_enter(void)
{
    if (unlikely(this_caller == NULL))
        caller_attach();
}

void caller_await_return(Caller *caller);

/* These bracket a call of Java that may take long. Between them, the thread must not touch its
 * Thread or the heap. */
static inline void caller_go(Caller *caller)
{
    __atomic_store_n(&caller->whereabouts, IN_JAVA, __ATOMIC_RELEASE);
}

static inline void caller_come_back(Caller *caller)
{
    Whereabouts expected = IN_JAVA;
    if (unlikely(!__atomic_compare_exchange_n(&caller->whereabouts, &expected, IN_FRAMELET, false,
                                              __ATOMIC_ACQUIRE, __ATOMIC_ACQUIRE)))
        caller_await_return(caller);
}

/* Drops any Java exception, and throws the caller's `pending`. */
_Noreturn void caller_throw_pending(Caller *caller);

/* The body of a native method. It gives a local reference or NULL, and what it throws becomes a
 * Java exception. */
jobject run_for_java(JNIEnv *env, jobject (*body)(void *data), void *data);

bool java_thread_is_interrupted(Value thread, bool clears);
void java_thread_send_interrupt(Value thread);
bool java_threads_await(void);
Value java_frames_between(void);

#endif
