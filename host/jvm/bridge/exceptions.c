/* Exceptions in both directions. Each is linked to its counterpart, so one that comes back is the
 * one that went. */
#include "vm/object/exceptions.h"
#include "host/jvm/bridge/peers.h"
#include "vm/collections/vector.h"

#define THROWABLE "java/lang/Throwable"
#define J_THROWABLE "L" THROWABLE ";"
#define J_ELEMENTS "[Ljava/lang/StackTraceElement;"

void exception_fill(Value wrapper, jobject thrown)
{
    check_c_stack();
    Cleanup frame;
    local_frame_begin(&frame);
    Exception *exception = AS(Exception, wrapper);
    exception->message =
        from_java(ASK(Object, thrown, THROWABLE, "getMessage", "()" J_STRING), NULL, false);
    exception->cause =
        from_java(ASK(Object, thrown, THROWABLE, "getCause", "()" J_THROWABLE), NULL, false);
    local_frame_end(&frame);
}

static void end_conversion(void *is_converting)
{
    *(bool *)is_converting = false;
}

void throw_from_java(jthrowable thrown)
{
    /* A JVM that is out of stack or memory may fail again at being asked about its exception. */
    static _Thread_local bool is_converting;
    if (is_converting) {
        bool is_overflow = JNI(IsInstanceOf, thrown, JAVA_CLASS("java/lang/StackOverflowError"));
        bool is_full = JNI(IsInstanceOf, thrown, JAVA_CLASS("java/lang/OutOfMemoryError"));
        JNI(DeleteLocalRef, thrown);
        if (is_overflow)
            throw_stack_overflow();
        if (is_full)
            THROW(OutOfMemoryError, "Java heap space");
        THROW(InternalError, "Java threw an exception, and another when asked about the first");
    }
    Cleanup cleanup;
    is_converting = true;
    cleanup_push(&cleanup, end_conversion, &is_converting);
    Value exception = wrapper_of(thrown);
    cleanup_finish(&cleanup);
    JNI(DeleteLocalRef, thrown);
    /* The debugger saw this one when the callback threw it. */
    if (exception == take_value(&this_caller->passing))
        rethrow(exception);
    throw_value(exception);
}

Value exception_frames_left(Value exception)
{
    jvm_enter();
    Cleanup frame;
    local_frame_begin(&frame);
    jobject elements = ASK_STATIC(Object, "framelet/jvm/Stacks", "leftBy",
                                  "(" J_THROWABLE ")" J_ELEMENTS, object_of(exception));
    Value frames = vector_from(from_java(elements, NULL, false));
    local_frame_end(&frame);
    return frames;
}

/* No one constructor suits every class, so the object is made bare and Throwable's is run on it. */
static void construct_as_throwable(jobject thrown, Value exception)
{
    jobject message = to_java(AS(Exception, exception)->message, NULL);
    JNI(CallNonvirtualVoidMethod, thrown, JAVA_CLASS(THROWABLE),
        JAVA_METHOD(THROWABLE, "<init>", "(" J_STRING ")V"), message);
    jvm_check();
    if (AS(Exception, exception)->cause != NIL)
        JNI(SetObjectField, thrown, JAVA_FIELD(THROWABLE, "cause", J_THROWABLE),
            to_java(AS(Exception, exception)->cause, NULL));
    JNI(SetObjectField, thrown, JAVA_FIELD(THROWABLE, "stackTrace", J_ELEMENTS),
        to_java(exception_elements(exception), NULL));
}

/* Java's own class if that is usable. Those of Clojure have fields that only a peer can supply, but
 * for ExceptionInfo, which Java code catches by name. */
static Mirror *plain_class_for(Class *cls)
{
    return has_prefix(cls->name, "clojure.") && cls != CLS(ExceptionInfo) ? NULL : mirror_of(cls);
}

static jobject exception_new_in_java(Value exception)
{
    Mirror *mirror = plain_class_for(class_of(exception));
    if (mirror == NULL)
        return peer_allocate(exception, peer_class_of(class_of(exception)));
    jobject thrown = CHECKED(JNI(AllocObject, mirror_java(mirror)));
    link_peer(exception, thrown, NULL);
    if (has_class(exception, CLS(ExceptionInfo)))
        JNI(SetObjectField, thrown,
            JAVA_FIELD("clojure/lang/ExceptionInfo", "data", "Lclojure/lang/IPersistentMap;"),
            to_java(exception_data(exception), NULL));
    return thrown;
}

jobject exception_to_java(Value exception)
{
    Class *cls = class_of(exception);
    jobject thrown =
        link_find_peer(exception, plain_class_for(cls) != NULL ? NULL : peer_class_of(cls));
    if (thrown != NULL)
        return thrown;
    check_c_stack();
    thrown = exception_new_in_java(exception);
    Cleanup frame;
    local_frame_begin(&frame);
    construct_as_throwable(thrown, exception);
    local_frame_end(&frame);
    return thrown;
}
