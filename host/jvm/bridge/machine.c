/* Starting the JVM, and ending with it. */
#include <dlfcn.h>
#include <stdlib.h>

#include "host/jvm/bridge/crossing.h"
#include "host/jvm/bridge/peers.h"
#include "host/jvm/bridge/signals.h"
#include "host/jvm/jdk.h"
#include "host/lang/system.h"
#include "vm/collections/collection.h"
#include "vm/collections/vector.h"
#include "vm/concurrent/wait.h"
#include "vm/io/streams.h"
#include "vm/seqs/seq.h"

#define MOST_OWN_CLASSES 32
#define SHUTDOWN "java/lang/Shutdown"

typedef jint (*CreateJavaVm)(JavaVM **vm, void **env, void *arguments);

static const char *const default_options[] = {
    /* Ctrl-C and the other signals stay framelet's. */
    "-Xrs",
    /* Java's threads run Clojure code too. */
    "-Xss8m",
    /* Without a launcher's name, the JVM puts guard pages in the middle of the main stack. */
    "-Dsun.java.launcher=framelet",
    "-XX:-UsePerfData",
    /* The default locale is framelet's, whatever the environment says. */
    "-Duser.language=en",
    "-Duser.country=US",
    /* It would warn that Shutdown.halt0 is replaced. */
    "-Xlog:jni+resolve=off",
};

extern const char bridge_classes[];

JavaVM *java_vm;
static Mutex start_mutex;
static bool is_running, is_shutting_down;
static Value start_failure;

/* What is to be done once a JVM runs. With no name, it is to initialise the class. */
typedef struct Errand {
    Class *cls;
    const char *name;
    Value argument;
} Errand;

typedef LIST_OF(Errand) Errands;
static Errands errands;

/* JNI would look for these with the loader of whichever method is running. */
static struct {
    const char *name;
    size_t length;
    jclass cls;
} own_classes[MOST_OWN_CLASSES];

bool jvm_is_running(void)
{
    return __atomic_load_n(&is_running, __ATOMIC_ACQUIRE);
}

static jclass class_named(const char *name)
{
    for (int i = 0; i < MOST_OWN_CLASSES && own_classes[i].cls != NULL; i++)
        if (strlen(name) == own_classes[i].length &&
            memcmp(name, own_classes[i].name, own_classes[i].length) == 0)
            return own_classes[i].cls;
    jclass local = CHECKED(JNI(FindClass, name));
    jclass cls = JNI(NewGlobalRef, local);
    JNI(DeleteLocalRef, local);
    return cls;
}

const JavaName *java_name_resolve(JavaName *name)
{
    jclass cls = class_named(name->owner);
    if (name->name != NULL && name->signature[0] == '(')
        name->id = name->is_static ? JNI(GetStaticMethodID, cls, name->name, name->signature)
                                   : JNI(GetMethodID, cls, name->name, name->signature);
    else if (name->name != NULL)
        name->id = name->is_static ? JNI(GetStaticFieldID, cls, name->name, name->signature)
                                   : JNI(GetFieldID, cls, name->name, name->signature);
    jvm_check();
    __atomic_store_n(&name->cls, cls, __ATOMIC_RELEASE);
    return name;
}

static void pop_local_frame(UNUSED void *data)
{
    JNI(PopLocalFrame, NULL);
}

void local_frame_begin(Cleanup *frame)
{
    if (JNI(PushLocalFrame, LOCAL_FRAME_REFERENCES) != JNI_OK)
        jvm_check();
    cleanup_push(frame, pop_local_frame, NULL);
}

void local_frame_end(Cleanup *frame)
{
    cleanup_finish(frame);
}

/* Native methods */

typedef struct Output {
    jint descriptor;
    jbyteArray bytes;
    jint offset, length;
} Output;

static jobject write_output(void *data)
{
    const Output *output = data;
    jbyte *bytes = heap_alloc_bytes((size_t)output->length + 1);
    JNI(GetByteArrayRegion, output->bytes, output->offset, output->length, bytes);
    output_write(standard_stream(output->descriptor), BYTES, bytes, (size_t)output->length);
    output_flush(standard_stream(output->descriptor));
    return NULL;
}

static void JNICALL write_for_java(JNIEnv *env, UNUSED jclass bridge, jint descriptor,
                                   jbyteArray bytes, jint offset, jint length)
{
    run_for_java(env, write_output, &(Output){descriptor, bytes, offset, length});
}

/* Java has run its own hooks by now, unless this is Runtime.halt. */
static jobject end_process(void *status)
{
    const JavaName *last_hook = JAVA_NAME(SHUTDOWN, "currentRunningHook", "I", true);
    if (JNI(GetStaticIntField, last_hook->cls, last_hook->id) < 0) {
        flush_standard_output();
        _Exit(*(jint *)status);
    }
    __atomic_store_n(&is_shutting_down, true, __ATOMIC_RELEASE);
    process_exit(*(jint *)status);
}

/* JNI's own exit hook would run on the JVM's thread, with all of Java frozen. This takes the place
 * of the last step of System.exit, so that framelet's hooks can still use Java. */
static void JNICALL halt_for_java(JNIEnv *env, UNUSED jclass shutdown, jint status)
{
    run_for_java(env, end_process, &status);
    _Exit(status);
}

void jvm_shut_down(void)
{
    if (!jvm_is_running() || __atomic_exchange_n(&is_shutting_down, true, __ATOMIC_ACQ_REL))
        return;
    jvm_enter();
    TELL_STATIC(SHUTDOWN, "shutdown", "()V");
}

/* Starting */

static void define_own_classes(void)
{
    jobject loader = ASK_STATIC(Object, "java/lang/ClassLoader", "getSystemClassLoader",
                                "()Ljava/lang/ClassLoader;");
    const char *next = bridge_classes;
    for (int i = 0; *next != '\0'; i++) {
        if (i == MOST_OWN_CLASSES)
            panic("the bridge has too many classes");
        own_classes[i].name = next;
        own_classes[i].length = strcspn(next, " ");
        char *line_end;
        long size = strtol(next + own_classes[i].length, &line_end, 10);
        jclass cls = JNI(DefineClass, NULL, loader, (const jbyte *)line_end + 1, (jsize)size);
        if (cls == NULL) {
            JNI(ExceptionDescribe);
            panic("the JVM refused a class of the bridge");
        }
        own_classes[i].cls = JNI(NewGlobalRef, cls);
        next = line_end + 1 + size;
    }
}

static void register_natives(void)
{
    static const JNINativeMethod of_bridge[] = {
        {"call", "(" J_OBJECT "JI[J[" J_OBJECT ")" J_OBJECT, call_back},
        {"callFromJava", "(J)" J_OBJECT, call_from_java},
        {"write", "(I[BII)V", write_for_java},
    };
    static const JNINativeMethod halt = {"halt0", "(I)V", halt_for_java};
    CHECKED(JNI(RegisterNatives, JAVA_CLASS(BRIDGE), of_bridge, COUNT_OF(of_bridge)));
    CHECKED(JNI(RegisterNatives, JAVA_CLASS(SHUTDOWN), &halt, 1));
}

static bool names_collector(const char *options)
{
    for (const char *use = options; use != NULL && (use = strstr(use, "-XX:+Use")) != NULL; use++)
        if (strncmp(use + strcspn(use, " ") - 2, "GC", 2) == 0)
            return true;
    return false;
}

static JavaVMInitArgs start_arguments(void)
{
    LIST_OF(JavaVMOption) options = {0};
    for (size_t i = 0; i < COUNT_OF(default_options); i++)
        LIST_PUSH(options, (JavaVMOption){(char *)default_options[i], NULL});
    Value classpath = string_format("-Djava.class.path=%S", java_classpath.text());
    LIST_PUSH(options, (JavaVMOption){string_to_c(classpath), NULL});
    bool has_collector = names_collector(getenv("JAVA_TOOL_OPTIONS"));
    FOR_SEQ (cell, jdk_options()) {
        char *option = string_to_c(seq_first(cell));
        has_collector |= names_collector(option);
        /* These are for the `java` command, and the JVM itself refuses them. */
        if (strcmp(option, "-server") != 0 && strcmp(option, "-client") != 0)
            LIST_PUSH(options, (JavaVMOption){option, NULL});
    }
    FOR_SEQ (cell, system_properties_for_java()) {
        Value option = string_format("-D%S=%S", coll_nth(seq_first(cell), 0, NIL),
                                     coll_nth(seq_first(cell), 1, NIL));
        LIST_PUSH(options, (JavaVMOption){string_to_c(option), NULL});
    }
    /* It starts soonest, and Clojure's own data is not on Java's heap. */
    if (!has_collector)
        LIST_PUSH(options, (JavaVMOption){"-XX:+UseSerialGC", NULL});
    return (JavaVMInitArgs){JNI_VERSION_10, options.count, options.items, JNI_FALSE};
}

static JNIEnv *create_vm(void)
{
    const char *path = string_to_c(string_format("%s/lib/server/libjvm.so", jdk_home()));
    void *library = dlopen(path, RTLD_NOW | RTLD_GLOBAL);
    if (library == NULL) {
        start_failure = string_format("Cannot load the JVM: %s", dlerror());
        return NULL;
    }
    JavaVMInitArgs arguments = start_arguments();
    JNIEnv *env = NULL;
    flush_standard_output();
    /* Now, so that no later call replaces the JVM's own handler. */
    ignore_broken_pipes();
    if (((CreateJavaVm)dlsym(library, "JNI_CreateJavaVM"))(&java_vm, (void **)&env, &arguments) ==
        JNI_OK)
        return env;
    start_failure = string_format("The JVM of %s did not start, with the options %S", jdk_home(),
                                  jdk_options());
    return NULL;
}

static void run_errand(Errand errand)
{
    if (errand.name != NULL)
        call_in_jdk(errand.cls, errand.name, &errand.argument, 1);
    else
        TELL_STATIC(BRIDGE, "initialize", "(" J_CLASS ")V", mirror_java(mirror_of(errand.cls)));
}

/* From here on, there is one set of properties, and one standard output. */
static void share_system(void)
{
    TELL_STATIC(BRIDGE, "start", "()V");
    link_move(system_properties(),
              ASK_STATIC(Object, "java/lang/System", "getProperties", "()Ljava/util/Properties;"));
}

static void start_now(void)
{
    JNIEnv *env = start_failure == NIL ? create_vm() : NULL;
    if (env == NULL)
        THROW(IllegalStateException, "%S", start_failure);
    threads_prepare();
    caller_begin(env, false);
    Cleanup frame;
    local_frame_begin(&frame);
    define_own_classes();
    register_natives();
    java_signals_start();
    __atomic_store_n(&is_running, true, __ATOMIC_RELEASE);
    caller_pair();
    share_system();
    local_frame_end(&frame);
}

void jvm_start(void)
{
    Cleanup cleanup;
    mutex_enter(&start_mutex, &cleanup);
    if (!jvm_is_running())
        start_now();
    Errands waiting = errands;
    errands = (Errands){0};
    mutex_leave(&cleanup);
    for (int i = 0; i < waiting.count; i++)
        run_errand(waiting.items[i]);
}

static void when_running(Errand errand)
{
    Cleanup cleanup;
    mutex_enter(&start_mutex, &cleanup);
    bool is_for_later = !jvm_is_running();
    if (is_for_later)
        LIST_PUSH(errands, errand);
    mutex_leave(&cleanup);
    if (!is_for_later) {
        jvm_enter();
        run_errand(errand);
    }
}

/* The application's class loader has this method for agents, and JNI may call it too. */
void bridge_extend_classpath(Value path)
{
    if (!jvm_is_running())
        return;
    jvm_enter();
    Cleanup frame;
    local_frame_begin(&frame);
    jobject loader = ASK_STATIC(Object, "java/lang/ClassLoader", "getSystemClassLoader",
                                "()Ljava/lang/ClassLoader;");
    JNI(CallVoidMethod, loader,
        JAVA_METHOD("jdk/internal/loader/ClassLoaders$AppClassLoader",
                    "appendToClassPathForInstrumentation", "(" J_STRING ")V"),
        string_to_java(path));
    jvm_check();
    local_frame_end(&frame);
}

void jvm_call_when_running(Class *cls, const char *name, Value argument)
{
    when_running((Errand){cls, name, argument});
}

/* Programs name a JDBC driver in this way for its effect, and libraries to see if a class is there.
 * The second must start no JVM, and the first shows only once one runs. */
void jvm_initialize_class(Class *cls)
{
    when_running((Errand){.cls = cls});
}
