/* The bridge as the VM sees it (vm/object/foreign.h), with its smallest services: monitors, looking
 * inside an object, and sharing bytes. */
#include "host/jvm/bridge/peers.h"
#include "host/jvm/jdk.h"
#include "vm/collections/array.h"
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
    ValueList pairs = {0};
    Value seen = set_empty();
    for (Target **field = mirror_fields(type_of_instance(object)->mirror); *field != NULL;
         field++) {
        Value key = keyword_from_c((*field)->name);
        if (coll_contains(seen, key))
            continue;
        seen = coll_conj(seen, key);
        LIST_PUSH(pairs, key);
        LIST_PUSH(pairs, target_call(*field, &object, false));
    }
    return map_new_distinct(pairs.items, (size_t)pairs.count);
}

/* The collector never moves an array. The buffer that is linked to it would come back as the array,
 * so this gives a slice, which holds that buffer. */
static Value share_bytes(Value array)
{
    jvm_enter();
    Cleanup frame;
    local_frame_begin(&frame);
    jobject whole =
        CHECKED(JNI(NewDirectByteBuffer, ARRAY_DATA(void, array), AS(Array, array)->length));
    link_peer(array, whole, NULL);
    Value slice =
        wrapper_of(ASK(Object, whole, "java/nio/ByteBuffer", "slice", "()Ljava/nio/ByteBuffer;"));
    local_frame_end(&frame);
    return slice;
}

static const ForeignRuntime bridge = {
    .declares = java_declares,
    .result_type = java_result_type,
    .describe_class = java_class_describe,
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
    .share_bytes = share_bytes,
    .monitor_enter = enter_monitor,
    .monitor_exit = exit_monitor,
    .is_interrupted = java_thread_is_interrupted,
    .interrupt = java_thread_send_interrupt,
    .is_running = jvm_is_running,
    .await_threads = java_threads_await,
    .shut_down = jvm_shut_down,
};

void bridge_install(void)
{
    foreign_runtime = &bridge;
    class_provide_last(mirror_class_named);
}
