/* The handlers that Java code sets for signals, through sun.misc.Signal.
 *
 * The JVM is told to leave signals to framelet (-Xrs). It then has no thread that delivers them,
 * and refuses some handlers and never calls the rest. So the native method that sets one is
 * replaced, and a thread here does the delivering. */
#include "host/jvm/bridge/signals.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

#define SIGNAL "jdk/internal/misc/Signal"

/* How Signal.handle0 names a handler. Any other number is the address of one. */
enum { REFUSED = -1, DEFAULT_ACTION = 0, IGNORING = 1, JAVA_HANDLER = 2 };

static int pending_counts[NSIG];
static sem_t arrivals;
/* The action of framelet's that a handler of Java's has replaced, so that Java can put it back. */
static struct sigaction replaced[NSIG];

/* The JVM and the collector cannot run without their own handlers of these. */
static bool is_reserved(int number)
{
    return number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL ||
           number == SIGUSR2 || number == SIGPWR || number == SIGXCPU || number >= SIGRTMIN;
}

static void note_arrival(int number)
{
    int saved_errno = errno;
    __atomic_add_fetch(&pending_counts[number], 1, __ATOMIC_SEQ_CST);
    sem_post(&arrivals);
    errno = saved_errno;
}

/* This thread is the JVM's alone: Signal.dispatch starts another for each handler. */
static void *deliver_signals(UNUSED void *data)
{
    JNIEnv *env;
    JavaVMAttachArgs arguments = {JNI_VERSION_10, "Signal Dispatcher", NULL};
    if ((*java_vm)->AttachCurrentThreadAsDaemon(java_vm, (void **)&env, &arguments) != JNI_OK)
        panic("cannot attach the thread that delivers signals to Java");
    jclass cls = (*env)->FindClass(env, SIGNAL);
    jmethodID dispatch = (*env)->GetStaticMethodID(env, cls, "dispatch", "(I)V");
    for (;;) {
        sem_wait(&arrivals);
        for (int number = 1; number < NSIG; number++) {
            int count = __atomic_exchange_n(&pending_counts[number], 0, __ATOMIC_SEQ_CST);
            for (; count > 0; count--) {
                (*env)->CallStaticVoidMethod(env, cls, dispatch, number);
                if ((*env)->ExceptionCheck(env))
                    (*env)->ExceptionDescribe(env);
            }
        }
    }
}

static bool is_delivering;

static void start_delivering(void)
{
    pthread_t thread;
    sem_init(&arrivals, 0, 0);
    is_delivering = pthread_create(&thread, NULL, deliver_signals, NULL) == 0;
}

static jlong name_of(const struct sigaction *action)
{
    if (action->sa_handler == SIG_DFL)
        return DEFAULT_ACTION;
    if (action->sa_handler == SIG_IGN)
        return IGNORING;
    return action->sa_handler == note_arrival ? JAVA_HANDLER : (jlong)action->sa_handler;
}

/* Gives the handler that the signal had. Java holds a lock while it calls this. */
static jlong JNICALL set_handler(UNUSED JNIEnv *env, UNUSED jclass cls, jint number, jlong handler)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_delivering);
    if (!is_delivering || number <= 0 || is_reserved(number))
        return REFUSED;
    struct sigaction action = {.sa_handler = note_arrival, .sa_flags = SA_RESTART}, before;
    if (handler == DEFAULT_ACTION || handler == IGNORING)
        action.sa_handler = handler == IGNORING ? SIG_IGN : SIG_DFL;
    else if (handler != JAVA_HANDLER)
        action = replaced[number];
    if (sigaction(number, &action, &before) != 0)
        return REFUSED;
    if (name_of(&before) > JAVA_HANDLER)
        replaced[number] = before;
    return name_of(&before);
}

/* To the process, since the calling thread may have the signal blocked. */
static void JNICALL send_signal(UNUSED JNIEnv *env, UNUSED jclass cls, jint number)
{
    kill(getpid(), number);
}

void java_signals_start(void)
{
    const JNINativeMethod methods[] = {{"handle0", "(IJ)J", set_handler},
                                       {"raise0", "(I)V", send_signal}};
    CHECKED(JNI(RegisterNatives, JAVA_CLASS(SIGNAL), methods, COUNT_OF(methods)));
}
