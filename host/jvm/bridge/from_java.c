/* Java's objects as framelet's values: see crossing.h. */
#include "host/jvm/bridge/crossing.h"

#include <assert.h>

#include "vm/collections/array.h"
#include "vm/exec/call.h"
#include "vm/numbers/number.h"
#include "vm/object/upcalls.h"

Identity identify(jobject object)
{
    jlong word = ASK_STATIC(Long, BRIDGE, "identify", "(" J_OBJECT ")J", object);
    if ((word & 1) == 0)
        return (Identity){.link = (Link *)word};
    return (Identity){.mirror = mirror_numbered((int)((uint32_t)word >> 1), object),
                      .hash = (int32_t)(word >> 32)};
}

Value string_from_java(jstring string)
{
    jsize length = JNI(GetStringLength, string);
    String *copy = string_alloc((size_t)length);
    JNI(GetStringRegion, string, 0, length, copy->units);
    return (Value)copy;
}

Value primitive_from_java(char letter, jvalue value)
{
    switch (letter) {
    case 'Z':
        return boolean(value.z);
    case 'B':
        return IMMEDIATE(IMMEDIATE_BYTE, value.b);
    case 'C':
        return character(value.c);
    case 'S':
        return IMMEDIATE(IMMEDIATE_SHORT, value.s);
    case 'I':
        return IMMEDIATE(IMMEDIATE_INTEGER, value.i);
    case 'J':
        return long_new(value.j);
    case 'F':
        return float_new(value.f);
    case 'D':
        return double_new(value.d);
    default:
        return NIL;
    }
}

/* NONE unless the object is a box. */
static Value box_from_java(jobject object, const Class *cls)
{
#define UNBOX(letter, Type, part, Box)                                                      \
    if (cls == CLS(Box)) {                                                                  \
        jfieldID field = JAVA_FIELD("java/lang/" #Box, "value", DESCRIPTOR_##Type);         \
        return primitive_from_java(letter,                                                  \
                                   (jvalue){.part = JNI(Get##Type##Field, object, field)}); \
    }
    EACH_JAVA_PRIMITIVE(UNBOX)
#undef UNBOX
    return NONE;
}

/* Arrays */

static void load_elements(Value array, jarray java)
{
    jsize length = AS(Array, array)->length;
    switch (AS(Array, array)->header.cls->name[1]) {
#define LOAD(letter, Type, part, Box)                                          \
    case letter:                                                               \
        JNI(Get##Type##ArrayRegion, java, 0, length, ARRAY_DATA(void, array)); \
        break;
        EACH_JAVA_PRIMITIVE(LOAD)
#undef LOAD
    default:
        break;
    }
}

static void load_object(Value array, jobjectArray java, jsize index, Loans *loans, bool borrows)
{
    jobject element = JNI(GetObjectArrayElement, java, index);
    ARRAY_DATA(Value, array)[index] = from_java(element, loans, borrows);
    JNI(DeleteLocalRef, element);
}

static Value array_from_java(jarray java, const Class *cls, Loans *loans, bool borrows)
{
    check_c_stack();
    JNI(EnsureLocalCapacity, SPARE_REFERENCES);
    jsize length = JNI(GetArrayLength, java);
    Value array = array_new_of(array_component(cls), length);
    int index = borrows ? loans->count : 0;
    if (borrows)
        LIST_PUSH(*loans, (Loan){.own = array, .java = JNI(NewLocalRef, java)});
    bool holds_objects = is_array_of(array, ELEMENT_OBJECT);
    for (jsize i = 0; holds_objects && i < length; i++)
        load_object(array, java, i, loans, borrows);
    if (!holds_objects)
        load_elements(array, java);
    Pair *pair = loans != NULL ? pair_new_watched(loans->history, array, java, NIL) : NULL;
    if (borrows) {
        loans->items[index].pair = pair;
        loans->items[index].own_before = holds_objects && pair == NULL ? array_from(array) : NIL;
    }
    return array;
}

/* The copy that framelet has from an earlier call, or NONE. */
static Value paired_value(jobject object, int32_t hash, Loans *loans, bool borrows)
{
    Pair *pair = pair_of_java(object, hash);
    if (pair == NULL)
        return NONE;
    if (loans != NULL)
        pair_watch_longer(loans->history, pair);
    if (loans != NULL && borrows)
        LIST_PUSH(*loans,
                  (Loan){.own = pair_own(pair), .java = JNI(NewLocalRef, object), .pair = pair});
    return pair_own(pair);
}

static void take_objects_back(const Loan *loan, Loans *loans)
{
    for (jsize i = 0; i < AS(Array, loan->own)->length; i++) {
        jobject before = JNI(GetObjectArrayElement, loan->java_before, i);
        jobject now = JNI(GetObjectArrayElement, loan->java, i);
        if (!JNI(IsSameObject, before, now))
            load_object(loan->own, loan->java, i, loans, false);
        JNI(DeleteLocalRef, before);
        JNI(DeleteLocalRef, now);
    }
}

static Value lent_value(jobject object, const Loans *loans)
{
    for (int i = 0; loans != NULL && i < loans->count && i < MOST_LOANS_SEARCHED; i++)
        if (JNI(IsSameObject, loans->items[i].java, object))
            return loans->items[i].own;
    return NONE;
}

/* Wrappers */

static Value wrapper_alloc(const Mirror *mirror)
{
    return (Value)object_alloc(mirror->wrapped, wrapper_size(mirror->wrapped));
}

static Value wrap(jobject object, Identity identity)
{
    if (!class_has_trait(identity.mirror->wrapped, TRAIT_THROWABLE))
        return link_wrapper(wrapper_alloc(identity.mirror), object, identity.hash);
    Value wrapper = link_find_value(object, identity.hash);
    if (wrapper != NONE)
        return wrapper;
    wrapper = wrapper_alloc(identity.mirror);
    AS(Exception, wrapper)->culprit = NONE;
    AS(Exception, wrapper)->trace = trace_capture();
    wrapper = link_wrapper(wrapper, object, identity.hash);
    exception_fill(wrapper, object);
    return wrapper;
}

Value wrapper_of(jobject object)
{
    if (object == NULL)
        return NIL;
    Identity identity = identify(object);
    if (identity.mirror == NULL || identity.mirror->wrapped == NULL)
        return from_java(object, NULL, false);
    return wrap(object, identity);
}

Value opaque_wrapper_of(jobject object)
{
    return link_wrapper(wrapper_alloc(mirror_of(CLS(Object))), object, identify(object).hash);
}

static void end_brief_wrapper(void *wrapper)
{
    static Link nothing;
    *link_slot((Value)wrapper) = &nothing;
}

Value call_on_brief_wrapper(Value fn, Value first, jobject object, const Mirror *mirror)
{
    /* Only a proxy for one of framelet's values has no mirror, and that is never copied. */
    assert(mirror != NULL);
    Link link = {.ref = object};
    Value wrapper = wrapper_alloc(mirror);
    *link_slot(wrapper) = &link;
    Cleanup cleanup;
    cleanup_push(&cleanup, end_brief_wrapper, (void *)wrapper);
    Value result = first == NONE ? call1(fn, wrapper) : call2(fn, first, wrapper);
    cleanup_finish(&cleanup);
    return result;
}

void loans_take_back(Loans *loans)
{
    for (const Loan *loan = loans->items; loan < loans->items + loans->count; loan++) {
        if (loan->pair != NULL)
            pair_step(loan->pair, FROM_JAVA);
        else if (loan->take_back != NIL)
            call_on_brief_wrapper(loan->take_back, loan->own, loan->java,
                                  identify(loan->java).mirror);
        else if (loan->java_before != NULL)
            take_objects_back(loan, loans);
        else
            load_elements(loan->own, loan->java);
    }
}

static Value copier_of(Mirror *mirror)
{
    if (unlikely(mirror->copier == NONE))
        mirror->copier = call1(UPCALL(twins_copier), (Value)mirror->shown);
    return mirror->copier;
}

Value from_java(jobject object, Loans *loans, bool borrows)
{
    if (object == NULL)
        return NIL;
    if (JNI(IsInstanceOf, object, JAVA_CLASS("java/lang/String")))
        return string_from_java(object);
    Identity identity = identify(object);
    if (identity.mirror == NULL)
        return link_value(identity.link, object);
    Class *cls = identity.mirror->shown;
    Value known = box_from_java(object, cls);
    if (known == NONE)
        known = lent_value(object, loans);
    if (known == NONE)
        known = paired_value(object, identity.hash, loans, borrows);
    if (known != NONE)
        return known;
    if (cls == CLS(Class))
        return (Value)mirror_from_java(object)->shown;
    if (cls->flags & CLASS_ARRAY)
        return array_from_java(object, cls, loans, borrows);
    Value copier = copier_of(identity.mirror);
    Value copy = copier == NIL ? NIL : call_on_brief_wrapper(copier, NONE, object, identity.mirror);
    if (copy == NIL)
        return wrap(object, identity);
    if (loans != NULL && keeper_of(class_of(copy)) != NIL)
        pair_new_watched(loans->history, copy, object, keeper_of(class_of(copy)));
    return copy;
}
