/* Making peers and proxies, and their classes: see peers.h. */
#include "host/jvm/bridge/peers.h"

#include "host/jvm/bridge/class_files.h"
#include "vm/collections/array.h"
#include "vm/collections/collection.h"
#include "vm/collections/vector.h"
#include "vm/object/class_loading.h"
#include "vm/seqs/seq.h"

#define PEER_CLASS "framelet/jvm/PeerClass"
#define J_METHODS "[Ljava/lang/reflect/Method;"

static jobjectArray java_classes(Class *const *classes)
{
    Value known = vector_empty();
    for (; *classes != NULL; classes++) {
        bool is_proxy = is_foreign_class(*classes) && ((DefinedType *)*classes)->proxied != NULL;
        bool is_clojures = has_prefix((*classes)->name, "clojure.lang.");
        /* Java has no use for these, and they would load classes for nothing. */
        if (is_proxy || *classes == CLS(IProxy) ||
            (is_clojures && !((*classes)->flags & CLASS_INTERFACE)))
            continue;
        if (mirror_of(*classes) != NULL)
            known = vector_conj(known, (Value)*classes);
    }
    Value array = array_new_of(CLS(Class), coll_count(known));
    for (int64_t i = 0; i < coll_count(known); i++)
        array_set(array, i, vector_at(known, i));
    return to_java(array, NULL);
}

static Value method_names(jobjectArray methods)
{
    Value names = vector_empty();
    for (jsize i = 0; i < JNI(GetArrayLength, methods); i++) {
        jobject method = JNI(GetObjectArrayElement, methods, i);
        jstring name = ASK(Object, method, "java/lang/reflect/Member", "getName", "()" J_STRING);
        names = vector_conj(names, string_from_java(name));
        JNI(DeleteLocalRef, name);
        JNI(DeleteLocalRef, method);
    }
    return names;
}

static jobject global_field(jobject object, jfieldID field)
{
    jobject local = JNI(GetObjectField, object, field);
    return JNI(NewGlobalRef, local);
}

/* own_names is a vector of strings. */
static PeerClass *peer_class_new(const char *name, PeerKind kind, Class *const *ancestors,
                                 Value own_names)
{
    Cleanup frame;
    local_frame_begin(&frame);
    Value names = array_new_of(CLS(String), coll_count(own_names));
    for (int64_t i = 0; i < coll_count(own_names); i++)
        array_set(names, i, vector_at(own_names, i));
    jobject made = CHECKED(JNI(
        NewObject, JAVA_CLASS(PEER_CLASS),
        JAVA_METHOD(PEER_CLASS, "<init>", "(" J_STRING "I[" J_CLASS "[" J_STRING ")V"),
        string_to_java(string_from_c(name)), kind, java_classes(ancestors), to_java(names, NULL)));
    PeerClass *peers = NEW(PeerClass);
    peers->kind = kind;
    peers->java = global_field(made, JAVA_FIELD(PEER_CLASS, "type", J_CLASS));
    peers->methods = global_field(made, JAVA_FIELD(PEER_CLASS, "forwarded", J_METHODS));
    peers->inherited_methods = global_field(made, JAVA_FIELD(PEER_CLASS, "inherited", J_METHODS));
    peers->link_field = CHECKED(JNI(GetFieldID, peers->java, "framelet$link", "J"));
    peers->mapped_field = CHECKED(JNI(GetFieldID, peers->java, "framelet$mapped", "[Z"));
    peers->count = JNI(GetArrayLength, peers->methods);
    peers->forwarded = NEW_ARRAY(Forwarded *, peers->count + 1);
    peers->names = kind == PEER_PROXY ? method_names(peers->methods) : NIL;
    local_frame_end(&frame);
    return peers;
}

/* An exception keeps the methods of its superclass, for which its state is filled in. */
static PeerKind kind_for(Class *cls)
{
    if (is_foreign_class(cls))
        return PEER_PROXY;
    bool is_inherited = is_of_program(cls) || class_has_trait(cls, TRAIT_THROWABLE);
    return is_inherited ? PEER_OF_PROGRAM : PEER_OF_BUILT_IN;
}

static Value own_method_names(Class *cls)
{
    Value names =
        VECTOR_OF(string_from_c("toString"), string_from_c("equals"), string_from_c("hashCode"));
    if (is_of_program(cls))
        FOR_SEQ (cell, ((DefinedType *)cls)->places)
            names = vector_conj(names, seq_first(seq_first(cell)));
    return names;
}

/* A proxy's class changes with the names that it maps, but its Java half cannot. */
static Class *lasting_class(Class *cls)
{
    bool is_mapped = is_foreign_class(cls) && cls->supers[0] != ((DefinedType *)cls)->proxied;
    return is_mapped ? cls->supers[0] : cls;
}

PeerClass *peer_class_of(Class *cls)
{
    static Value known;
    cls = lasting_class(cls);
    PeerClass *peers = shared_map_get(&known, (Value)cls);
    if (peers != NULL)
        return peers;
    peers = peer_class_new(cls->name, kind_for(cls), class_ancestors(cls), own_method_names(cls));
    mirror_add_peer_class(peers->java, cls);
    return shared_map_add(&known, (Value)cls, peers);
}

jobject peer_allocate(Value v, PeerClass *peer_class)
{
    jobject peer = CHECKED(JNI(AllocObject, peer_class->java));
    JNI(SetLongField, peer, peer_class->link_field, (jlong)link_peer(v, peer, peer_class));
    return peer;
}

/* An abstract superclass's own methods may need what its constructor sets, as a Reader's lock. */
static void construct_abstract_part(jobject peer, const PeerClass *peers, Value arguments)
{
    Cleanup frame;
    local_frame_begin(&frame);
    jclass java = JNI(GetSuperclass, peers->java);
    int count = (int)coll_count(arguments);
    Target *constructor = NULL;
    Value args[count + 1];
    for (int i = 0; i < count; i++)
        args[i] = vector_at(arguments, i);
    if (!JNI(IsSameObject, java, JAVA_CLASS("java/lang/Object")) &&
        (ASK(Int, java, "java/lang/Class", "getModifiers", "()I") & ACC_ABSTRACT))
        constructor =
            inherited_target(mirror_from_java(java), MEMBER_CONSTRUCTOR, "new", args, count);
    if (constructor != NULL) {
        jvalue values[count + 1];
        for (int i = 0; i < count; i++)
            values[i] = to_java_slot(args[i], &constructor->parameters[i], NULL);
        target_perform(constructor, peer, values);
        jvm_check();
    }
    local_frame_end(&frame);
}

jobject peer_of(Value v, Value super_arguments)
{
    PeerClass *peers = peer_class_of(class_of(v));
    jobject peer = link_find_peer(v, peers);
    if (peer != NULL)
        return peer;
    peer = peer_allocate(v, peers);
    if (!has_trait(v, TRAIT_COLL))
        construct_abstract_part(peer, peers, super_arguments);
    return peer;
}

jobject adapter_of(Value fn, Mirror *interface)
{
    static Value known;
    Class *cls = interface->shown;
    PeerClass *peers = shared_map_get(&known, (Value)cls);
    if (peers == NULL) {
        const char *name =
            string_to_c(string_format("framelet.Function$%s", class_simple_name(cls->name)));
        peers = shared_map_add(&known, (Value)cls,
                               peer_class_new(name, PEER_ADAPTER, (Class *[]){cls, NULL}, NIL));
    }
    jobject adapter = link_find_peer(fn, peers);
    return adapter != NULL ? adapter : peer_allocate(fn, peers);
}

/* Proxies */

Class *proxy_class_to_extend(Class *cls)
{
    const ClassFile *file = is_of_program(cls) || has_prefix(cls->name, "clojure.lang.")
                                ? NULL
                                : class_file_named(cls->name);
    if (file != NULL && (file->flags & (ACC_FINAL | ACC_INTERFACE)))
        return NULL;
    if (is_foreign_class(cls) || file == NULL)
        return is_foreign_class(cls) ? cls : NULL;
    jvm_enter();
    return mirror_of(cls)->wrapped;
}

Value proxy_construct(Class *proxy_class, Value *args, int argc)
{
    jvm_enter();
    Mirror *superclass = ((DefinedType *)proxy_class)->mirror;
    Target *constructor = inherited_target(superclass, MEMBER_CONSTRUCTOR, "new", args, argc);
    if (constructor == NULL)
        THROW(IllegalArgumentException, "No matching ctor found for class %s", proxy_class->name);
    PeerClass *peers = peer_class_of(proxy_class);
    size_t size = wrapper_size(proxy_class) + sizeof(Value);
    Value proxy = (Value)object_alloc(proxy_class, size);
    bool is_exception = class_has_trait(proxy_class, TRAIT_THROWABLE);
    if (is_exception) {
        AS(Exception, proxy)->culprit = NONE;
        AS(Exception, proxy)->trace = trace_capture();
    }
    jobject object = CHECKED(JNI(AllocObject, peers->java));
    Link *link = *link_slot(proxy) = link_proxy(proxy, object, peers);
    JNI(SetLongField, object, peers->link_field, (jlong)link);
    JNI(DeleteLocalRef, object);

    Value *window = registers_reserve((size_t)argc + 1);
    window[0] = proxy;
    memcpy(window + 1, args, sizeof(Value) * (size_t)argc);
    target_call(constructor, window, false);
    registers_release(window);
    if (is_exception)
        exception_fill(proxy, object_of(proxy));
    return proxy;
}

void proxy_note_mappings(Value proxy, Value mappings)
{
    jvm_enter();
    const PeerClass *peers = (*link_slot(proxy))->peer_class;
    jboolean is_mapped[peers->count + 1];
    for (int i = 0; i < peers->count; i++)
        is_mapped[i] = coll_get(mappings, vector_at(peers->names, i), NIL) != NIL;
    jbooleanArray mapped = CHECKED(JNI(NewBooleanArray, peers->count));
    JNI(SetBooleanArrayRegion, mapped, 0, peers->count, is_mapped);
    JNI(SetObjectField, object_of(proxy), peers->mapped_field, mapped);
    JNI(DeleteLocalRef, mapped);
}

static void end_super_call(void *outer)
{
    this_caller->super_call = outer;
}

Value proxy_call_super(const char *name, Value *args, int argc)
{
    jvm_enter();
    Target *target = inherited_target(type_of_instance(args[0])->mirror, MEMBER_METHOD, name,
                                      args + 1, argc - 1);
    if (target == NULL)
        throw_missing_method(args[0], name);
    SuperCall call = {args[0], name};
    Cleanup cleanup;
    cleanup_push(&cleanup, end_super_call, (void *)this_caller->super_call);
    this_caller->super_call = &call;
    Value result = target_call(target, args, false);
    cleanup_finish(&cleanup);
    return result;
}
