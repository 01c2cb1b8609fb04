/* Java's calls of framelet's values, through the methods of their peers. */
#include "host/jvm/bridge/peers.h"

#include "vm/collections/collection.h"
#include "vm/exec/call.h"
#include "vm/object/upcalls.h"

typedef struct Callback {
    jobject peer;
    Link *link;
    jint index;
    jlongArray primitives;
    jobjectArray objects;
} Callback;

static Target *target_at(jobjectArray methods, jint index, Use use)
{
    jobject method = JNI(GetObjectArrayElement, methods, index);
    return method == NULL ? NULL : target_of_member(method, use);
}

static Forwarded *forwarded_at(const PeerClass *peers, jint index)
{
    Forwarded *forwarded = __atomic_load_n(&peers->forwarded[index], __ATOMIC_ACQUIRE);
    if (likely(forwarded != NULL))
        return forwarded;
    forwarded = NEW(Forwarded);
    forwarded->method = target_at(peers->methods, index, CALL_VIRTUAL);
    forwarded->inherited = target_at(peers->inherited_methods, index, CALL_EXACT);
    forwarded->name = string_from_c(forwarded->method->name);
    __atomic_store_n(&peers->forwarded[index], forwarded, __ATOMIC_RELEASE);
    return forwarded;
}

/* Which function runs */

static Value member_for(Class *cls, const Target *method)
{
    /* The built-in `remove` of a list would take an integer for an index. */
    if (class_has_trait(cls, TRAIT_JAVA_LIST) && strcmp(method->name, "remove") == 0 &&
        method->count == 1 && method->parameters[0].type->letter == REFERENCE &&
        !is_of_program(cls))
        return UPCALL_BUILTIN(rt_remove_item);
    Value member = member_find(cls, MEMBER_METHOD, method->name, method->count + 1);
    if (member != NONE)
        return member;
    members_complete(cls);
    return member_find(cls, MEMBER_METHOD, method->name, method->count + 1);
}

/* As on the JVM, the superclass sees none of a name's mapping while proxy-super calls that name. */
static bool is_within_super_call(Value proxy, const char *name)
{
    const SuperCall *call = this_caller->super_call;
    return call != NULL && call->proxy == proxy && strcmp(call->name, name) == 0;
}

/* The function that takes v and the arguments, or NONE. */
static Value own_method(Value v, Forwarded *forwarded)
{
    const Target *method = forwarded->method;
    if (is_foreign(v)) {
        Value fn = proxy_mapping(v, forwarded->name);
        return fn == NIL || is_within_super_call(v, method->name) ? NONE : fn;
    }
    if (is_of_program(class_of(v))) {
        Value fn = method_at(v, coll_get(type_of_instance(v)->places, forwarded->name, NIL));
        if (method_accepts(fn, method->count + 1))
            return fn;
        if (fn != NIL && type_of_instance(v)->proxied == NULL)
            return NONE;
    }
    if (forwarded->own == NIL)
        forwarded->own = member_for(class_of(v), method);
    return forwarded->own;
}

/* Arguments and results */

static jvalue primitive_of_word(char letter, jlong word)
{
    switch (letter) {
    case 'Z':
        return (jvalue){.z = word != 0};
    case 'B':
        return (jvalue){.b = (jbyte)word};
    case 'C':
    case 'S':
        return (jvalue){.s = (jshort)word};
    case 'I':
    case 'F':
        return (jvalue){.i = (jint)word};
    default:
        return (jvalue){.j = word};
    }
}

static jlong word_of_primitive(char letter, jvalue value)
{
    switch (letter) {
    case 'Z':
        return value.z;
    case 'B':
        return value.b;
    case 'C':
        return value.c;
    case 'S':
        return value.s;
    case 'I':
    case 'F':
        return value.i;
    default:
        return value.j;
    }
}

static void take_arguments(const Callback *callback, const Target *method, jvalue *arguments)
{
    jlong words[method->count + 1];
    memset(words, 0, sizeof words);
    if (callback->primitives != NULL)
        JNI(GetLongArrayRegion, callback->primitives, 0, method->count, words);
    if (callback->objects != NULL)
        JNI(EnsureLocalCapacity, method->count + LOCAL_FRAME_REFERENCES);
    for (int i = 0; i < method->count; i++) {
        char letter = method->parameters[i].type->letter;
        arguments[i] = letter == REFERENCE
                           ? (jvalue){.l = JNI(GetObjectArrayElement, callback->objects, i)}
                           : primitive_of_word(letter, words[i]);
    }
}

static jobject give_result(const Callback *callback, char letter, jvalue result)
{
    if (letter == REFERENCE)
        return result.l;
    jlong word = word_of_primitive(letter, result);
    if (letter != VOID)
        JNI(SetLongArrayRegion, callback->primitives, 0, 1, &word);
    return NULL;
}

static jobject call_inherited(const Callback *callback, const Target *inherited,
                              const jvalue *arguments)
{
    Caller *caller = this_caller;
    caller_go(caller);
    jvalue result = target_perform(inherited, callback->peer, arguments);
    caller_come_back(caller);
    if (caller->pending != NIL)
        caller_throw_pending(caller);
    jvm_check();
    return give_result(callback, inherited->result.type->letter, result);
}

static _Noreturn void throw_not_implemented(Value v, const char *name)
{
    if (is_of_program(class_of(v)) || is_foreign(v))
        throw_missing_method(v, name);
    THROW(UnsupportedOperationException, "framelet's built-in %C lacks the method %s", v, name);
}

static jobject run_callback(void *data)
{
    const Callback *callback = data;
    Value v = link_value(callback->link, callback->peer);
    bool is_adapter = callback->link->peer_class->kind == PEER_ADAPTER;
    Forwarded *forwarded = forwarded_at(callback->link->peer_class, callback->index);
    Target *method = forwarded->method;
    jvalue arguments[method->count + 1];
    take_arguments(callback, method, arguments);
    Value fn = is_adapter ? v : own_method(v, forwarded);
    if (fn == NONE && forwarded->inherited == NULL)
        throw_not_implemented(v, method->name);
    if (fn == NONE)
        return call_inherited(callback, forwarded->inherited, arguments);

    pairs_cross(FROM_JAVA);
    Loans loans = {.history = &method->history};
    Value args[method->count + 1];
    args[0] = v;
    for (int i = 0; i < method->count; i++) {
        char letter = method->parameters[i].type->letter;
        args[i + 1] = letter == REFERENCE ? from_java(arguments[i].l, &loans, true)
                                          : primitive_from_java(letter, arguments[i]);
    }
    Value result = call_with(fn, args + is_adapter, method->count + !is_adapter);
    loans_give_back(&loans);
    char letter = method->result.type->letter;
    if (letter == 'Z' && is_adapter)
        result = boolean(is_truthy(result));
    /* Arithmetic here makes a long of a hash that the JVM's would keep as an int. */
    if (letter == 'I' && is_fixnum(result) && strcmp(method->name, "hashCode") == 0)
        result = fixnum((int32_t)fixnum_value(result));
    jvalue answer = letter == VOID ? (jvalue){0} : to_java_slot(result, &method->result, &loans);
    pairs_cross(TO_JAVA);
    return give_result(callback, letter, answer);
}

jobject JNICALL call_back(JNIEnv *env, UNUSED jclass bridge, jobject peer, jlong link, jint method,
                          jlongArray primitives, jobjectArray objects)
{
    return run_for_java(env, run_callback,
                        &(Callback){peer, (Link *)link, method, primitives, objects});
}
