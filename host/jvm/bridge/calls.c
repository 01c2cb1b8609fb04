/* Calling one Java member: its arguments, the call itself, and its result. */
#include "host/jvm/bridge/members.h"

#include "host/jvm/bridge/class_files.h"
#include "vm/collections/array.h"

#define MEMBER "java/lang/reflect/Member"

static Slot slot_at(jobjectArray types, jsize index, bool is_parameter)
{
    jclass java = JNI(GetObjectArrayElement, types, index);
    Slot slot = {.type = mirror_from_java(java)};
    slot.is_functional =
        is_parameter && ASK_STATIC(Boolean, MEMBERS, "isFunctional", "(" J_CLASS ")Z", java);
    JNI(DeleteLocalRef, java);
    return slot;
}

static bool is_of_field(Use use)
{
    return use >= GET_FIELD;
}

Target *target_of_member(jobject member, Use use)
{
    Cleanup frame;
    local_frame_begin(&frame);
    Target *target = NEW(Target);
    target->use = use;
    target->name =
        string_to_c(string_from_java(ASK(Object, member, MEMBER, "getName", "()" J_STRING)));
    jobjectArray types = ASK_STATIC(Object, MEMBERS, "typesOf", "(L" MEMBER ";)[" J_CLASS, member);
    target->owner = slot_at(types, 0, false);
    target->result = slot_at(types, 1, false);
    bool sets = use == SET_FIELD || use == SET_STATIC;
    target->count = sets ? 1 : JNI(GetArrayLength, types) - 2;
    target->parameters = NEW_ARRAY(Slot, target->count + 1);
    target->has_references = target->result.type->letter == REFERENCE;
    for (int i = 0; i < target->count; i++) {
        target->parameters[i] = slot_at(types, sets ? 1 : i + 2, true);
        target->has_references |= target->parameters[i].type->letter == REFERENCE;
    }
    /* These run the class's static initialisers. */
    target->id = is_of_field(use) ? (void *)CHECKED(JNI(FromReflectedField, member))
                                  : (void *)CHECKED(JNI(FromReflectedMethod, member));
    const char *owner = target->owner.type->shown->name;
    const ClassFile *file = has_prefix(owner, "java") ? class_file_named(owner) : NULL;
    target->looks_at_caller = !is_of_field(use) && file != NULL && file->looks_at_callers;
    local_frame_end(&frame);
    return target;
}

Target **mirror_fields(Mirror *mirror)
{
    if (__atomic_load_n(&mirror->fields, __ATOMIC_ACQUIRE) == NULL) {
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
    return mirror->fields;
}

#define PERFORM(letter, Type, part, Box)                                                     \
    case letter:                                                                             \
        switch (target->use) {                                                               \
        case CALL_VIRTUAL:                                                                   \
            return (jvalue){.part = JNI(Call##Type##MethodA, receiver, id, arguments)};      \
        case CALL_EXACT:                                                                     \
            return (jvalue){                                                                 \
                .part = JNI(CallNonvirtual##Type##MethodA, receiver, owner, id, arguments)}; \
        case CALL_STATIC:                                                                    \
            return (jvalue){.part = JNI(CallStatic##Type##MethodA, owner, id, arguments)};   \
        case GET_FIELD:                                                                      \
            return (jvalue){.part = JNI(Get##Type##Field, receiver, id)};                    \
        case GET_STATIC:                                                                     \
            return (jvalue){.part = JNI(GetStatic##Type##Field, owner, id)};                 \
        case SET_FIELD:                                                                      \
            JNI(Set##Type##Field, receiver, id, arguments[0].part);                          \
            return arguments[0];                                                             \
        case SET_STATIC:                                                                     \
            JNI(SetStatic##Type##Field, owner, id, arguments[0].part);                       \
            return arguments[0];                                                             \
        default:                                                                             \
            return (jvalue){.l = JNI(NewObjectA, owner, id, arguments)};                     \
        }

jvalue target_perform(const Target *target, jobject receiver, const jvalue *arguments)
{
    jclass owner = target->owner.type->java;
    void *id = target->id;
    switch (target->result.type->letter) {
        EACH_JAVA_PRIMITIVE(PERFORM)
        PERFORM(REFERENCE, Object, l, Object)
    default:
        break;
    }
    if (target->use == CALL_VIRTUAL)
        JNI(CallVoidMethodA, receiver, id, arguments);
    else if (target->use == CALL_EXACT)
        JNI(CallNonvirtualVoidMethodA, receiver, owner, id, arguments);
    else
        JNI(CallStaticVoidMethodA, owner, id, arguments);
    return (jvalue){.j = 0};
}

typedef struct Call {
    const Target *target;
    jobject receiver;
    const jvalue *arguments;
    jvalue result;
} Call;

jobject JNICALL call_from_java(UNUSED JNIEnv *env, UNUSED jclass bridge, jlong address)
{
    Call *call = (Call *)address;
    call->result = target_perform(call->target, call->receiver, call->arguments);
    return call->target->result.type->letter == REFERENCE ? call->result.l : NULL;
}

static jvalue perform_from_java(const Target *target, jobject receiver, const jvalue *arguments)
{
    /* A local reference is of no use in another native method. */
    jvalue lasting[target->count + 1];
    for (int i = 0; i < target->count; i++)
        lasting[i] = target->parameters[i].type->letter == REFERENCE
                         ? (jvalue){.l = JNI(NewGlobalRef, arguments[i].l)}
                         : arguments[i];
    Call call = {target, JNI(NewGlobalRef, receiver), lasting, {0}};
    jobject result = UNCHECKED_STATIC(Object, BRIDGE, "callFromJava", "(J)" J_OBJECT, (jlong)&call);
    JNI(DeleteGlobalRef, call.receiver);
    for (int i = 0; i < target->count; i++)
        if (target->parameters[i].type->letter == REFERENCE)
            JNI(DeleteGlobalRef, lasting[i].l);
    return target->result.type->letter == REFERENCE ? (jvalue){.l = result} : call.result;
}

static bool takes_receiver(Use use)
{
    return use == CALL_VIRTUAL || use == CALL_EXACT || use == GET_FIELD || use == SET_FIELD;
}

/* Gives what Java has thrown, or NULL. */
static inline jthrowable make_call(const Target *target, jobject receiver, const jvalue *arguments,
                                   jvalue *result)
{
    Caller *caller = this_caller;
    pairs_cross(TO_JAVA);
    caller_go(caller);
    *result = unlikely(target->looks_at_caller) ? perform_from_java(target, receiver, arguments)
                                                : target_perform(target, receiver, arguments);
    caller_come_back(caller);
    if (unlikely(caller->pending != NIL))
        caller_throw_pending(caller);
    if (likely(!JNI(ExceptionCheck)))
        return NULL;
    jthrowable thrown = JNI(ExceptionOccurred);
    JNI(ExceptionClear);
    return thrown;
}

static Value result_of(const Target *target, jvalue result, Value receiver, Loans *loans,
                       bool is_raw)
{
    char letter = target->result.type->letter;
    Value value = letter != REFERENCE ? primitive_from_java(letter, result)
                  : is_raw            ? wrapper_of(result.l)
                                      : from_java(result.l, loans, false);
    for (const Loan *loan = loans->items; loan < loans->items + loans->count; loan++) {
        kept_array_note(receiver, loan->own, loan->java);
        if (value != receiver)
            kept_array_note(value, loan->own, loan->java);
    }
    return is_array(value) ? kept_array_note(receiver, value, result.l) : value;
}

static NOINLINE Value call_with_references(Target *target, Value *args, bool is_raw)
{
    Cleanup frame;
    local_frame_begin(&frame);
    if (target->count > LOCAL_FRAME_REFERENCES / 2)
        JNI(EnsureLocalCapacity, target->count + LOCAL_FRAME_REFERENCES);
    Loans loans = {.history = &target->history};
    jobject receiver = NULL;
    const Value *rest = args + takes_receiver(target->use);
    if (rest != args)
        receiver = is_foreign(args[0]) ? object_of(args[0])
                                       : to_java_slot(args[0], &target->owner, &loans).l;
    jvalue arguments[target->count + 1];
    arguments[0].j = 0;
    for (int i = 0; i < target->count; i++)
        arguments[i] = to_java_slot(rest[i], &target->parameters[i], &loans);
    for (const Value *holder = args; holder < rest + target->count; holder++)
        kept_arrays_step(*holder, TO_JAVA);
    jvalue result;
    jthrowable thrown = make_call(target, receiver, arguments, &result);
    for (const Value *holder = args; holder < rest + target->count; holder++)
        kept_arrays_step(*holder, FROM_JAVA);
    loans_take_back(&loans);
    pairs_cross(FROM_JAVA);
    if (thrown != NULL)
        throw_from_java(thrown);
    Value value = result_of(target, result, rest != args ? args[0] : NIL, &loans, is_raw);
    local_frame_end(&frame);
    return value;
}

Value target_call(Target *target, Value *args, bool is_raw)
{
    bool has_receiver = takes_receiver(target->use);
    if (target->has_references ||
        (has_receiver && (!is_foreign(args[0]) || kept_arrays_of(args[0]) != NULL)))
        return call_with_references(target, args, is_raw);
    jvalue arguments[target->count + 1];
    arguments[0].j = 0;
    for (int i = 0; i < target->count; i++)
        arguments[i] = to_java_slot(args[has_receiver + i], &target->parameters[i], NULL);
    jvalue result;
    jthrowable thrown =
        make_call(target, has_receiver ? object_of(args[0]) : NULL, arguments, &result);
    pairs_cross(FROM_JAVA);
    if (unlikely(thrown != NULL))
        throw_from_java(thrown);
    return primitive_from_java(target->result.type->letter, result);
}
