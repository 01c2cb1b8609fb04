/* Arrays that a Java object keeps, as a DatagramPacket does its buffer.
 *
 * An array crosses as a copy. If a call leaves Java's copy in a field of the object that it was
 * made on, or that it made, the wrapper remembers the pair. The two are then brought into step
 * around each call that involves that object. This takes time in proportion to the array, so it is
 * done only for small ones. */
#include "host/jvm/bridge/members.h"

#include "vm/collections/array.h"

#define LARGEST_KEPT_BYTES ((size_t)128 << 10)
#define MOST_KEPT 4

typedef struct KeptArray {
    Value own;
    Value java; /* a wrapper */
    Value last; /* what both held when they were last in step */
    struct KeptArray *next;
} KeptArray;

static size_t bytes_of(Value array)
{
    static const uint8_t sizes[] = {
        [ELEMENT_BOOLEAN] = 1, [ELEMENT_BYTE] = 1, [ELEMENT_CHAR] = 2,  [ELEMENT_SHORT] = 2,
        [ELEMENT_INT] = 4,     [ELEMENT_LONG] = 8, [ELEMENT_FLOAT] = 4, [ELEMENT_DOUBLE] = 8,
    };
    return (size_t)AS(Array, array)->length * sizes[AS(Array, array)->kind];
}

/* Says whether that changed the target. */
static bool copy_items(Value target, Value source)
{
    if (memcmp(ARRAY_DATA(void, target), ARRAY_DATA(void, source), bytes_of(source)) == 0)
        return false;
    memcpy(ARRAY_DATA(void, target), ARRAY_DATA(void, source), bytes_of(source));
    return true;
}

static bool is_in_field_of(Value holder, jobject array, const Class *array_class)
{
    bool is_found = false;
    for (Target **field = mirror_fields(type_of_instance(holder)->mirror);
         *field != NULL && !is_found; field++) {
        if ((*field)->result.type->shown != array_class)
            continue;
        jobject content = JNI(GetObjectField, object_of(holder), (*field)->id);
        is_found = JNI(IsSameObject, content, array);
        JNI(DeleteLocalRef, content);
    }
    return is_found;
}

Value kept_array_note(Value holder, Value own, jobject java)
{
    KeptArray **place = kept_arrays_place(holder);
    if (place == NULL || !is_array(own) || is_array_of(own, ELEMENT_OBJECT) ||
        bytes_of(own) > LARGEST_KEPT_BYTES || !is_in_field_of(holder, java, class_of(own)))
        return own;
    KeptArray *kept = NEW(KeptArray), **end = &kept->next;
    int count = 1;
    for (const KeptArray *older = *place; older != NULL; older = older->next) {
        if (JNI(IsSameObject, object_of(older->java), java))
            return older->own;
        if (count++ < MOST_KEPT &&
            is_in_field_of(holder, object_of(older->java), class_of(older->own))) {
            *end = NEW(KeptArray);
            **end = (KeptArray){older->own, older->java, older->last, NULL};
            end = &(*end)->next;
        }
    }
    kept->own = own;
    kept->java = opaque_wrapper_of(java);
    kept->last = array_new(AS(Array, own)->kind, AS(Array, own)->length);
    copy_items(kept->last, own);
    __atomic_store_n(place, kept, __ATOMIC_RELEASE);
    return own;
}

void kept_arrays_send(Value holder)
{
    for (const KeptArray *kept = kept_arrays_of(holder); kept != NULL; kept = kept->next)
        if (copy_items(kept->last, kept->own))
            array_store_in_java(object_of(kept->java), kept->last);
}

void kept_arrays_fetch(Value holder)
{
    for (const KeptArray *kept = kept_arrays_of(holder); kept != NULL; kept = kept->next) {
        /* Another thread may have changed ours meanwhile, so it is written only if Java's has. */
        void *items = JNI(GetPrimitiveArrayCritical, object_of(kept->java), NULL);
        size_t size = bytes_of(kept->own);
        if (items == NULL)
            continue;
        if (memcmp(items, ARRAY_DATA(void, kept->last), size) != 0) {
            memcpy(ARRAY_DATA(void, kept->last), items, size);
            memcpy(ARRAY_DATA(void, kept->own), items, size);
        }
        JNI(ReleasePrimitiveArrayCritical, object_of(kept->java), items, JNI_ABORT);
    }
}
