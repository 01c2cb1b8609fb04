/* The bridge as the VM sees it (vm/object/foreign.h), with its two smallest services: monitors, and
 * looking inside an object. */
#include "host/jvm/bridge/peers.h"
#include "host/jvm/jdk.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/object/class_loading.h"

static void enter_monitor(Value object)
{
    jvm_enter();
    Caller *caller = this_caller;
    jobject java = object_of(object);
    caller_go(caller);
    JNI(MonitorEnter, java);
    caller_come_back(caller);
    if (caller->pending != NIL) {
        JNI(MonitorExit, java);
        caller_throw_pending(caller);
    }
}

static void exit_monitor(Value object)
{
    jvm_enter();
    JNI(MonitorExit, object_of(object));
    jvm_check();
}

static Value fields_of(Value object)
{
    jvm_enter();
    Mirror *mirror = type_of_instance(object)->mirror;
    if (mirror->fields == NULL) {
        Cleanup frame;
        local_frame_begin(&frame);
        jobjectArray members = ASK_STATIC(Object, MEMBERS, "instanceFields",
                                          "(" J_CLASS ")[Ljava/lang/reflect/Member;", mirror->java);
        Target **fields = NEW_ARRAY(Target *, JNI(GetArrayLength, members) + 1);
        for (jsize i = 0; i < JNI(GetArrayLength, members); i++) {
            jobject field = JNI(GetObjectArrayElement, members, i);
            fields[i] = target_of_member(field, GET_FIELD);
            JNI(DeleteLocalRef, field);
        }
        local_frame_end(&frame);
        __atomic_store_n(&mirror->fields, fields, __ATOMIC_RELEASE);
    }
    ValueList pairs = {0};
    Value seen = set_empty();
    for (Target **field = mirror->fields; *field != NULL; field++) {
        Value key = keyword_from_c((*field)->name);
        if (coll_contains(seen, key))
            continue;
        seen = coll_conj(seen, key);
        LIST_PUSH(pairs, key);
        LIST_PUSH(pairs, target_call(*field, &object, false));
    }
    return map_new_distinct(pairs.items, (size_t)pairs.count);
}

static const ForeignRuntime bridge = {
    .declares = java_declares,
    .call_when_running = jvm_call_when_running,
    .initialize = jvm_initialize_class,
    .find_member = java_member_find,
    .share_member = java_member_share,
    .class_to_extend = proxy_class_to_extend,
    .construct_proxy = proxy_construct,
    .note_mappings = proxy_note_mappings,
    .call_super = proxy_call_super,
    .fields_of = fields_of,
    .frames_left_by = exception_frames_left,
    .frames_between = java_frames_between,
    .monitor_enter = enter_monitor,
    .monitor_exit = exit_monitor,
    .is_interrupted = java_thread_is_interrupted,
    .interrupt = java_thread_send_interrupt,
    .await_threads = java_threads_await,
    .shut_down = jvm_shut_down,
};

void bridge_install(void)
{
    foreign_runtime = &bridge;
    class_provide_last(mirror_class_named);
}
