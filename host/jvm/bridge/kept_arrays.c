/* Arrays that a Java object keeps, as a DatagramPacket does its buffer.
 *
 * If a call leaves Java's copy of an array in a field of the object that it was made on, or that it
 * made, the wrapper remembers the pair. The two are then brought into step around each call that
 * involves that object, even when the pair is no longer watched (pairs.h). This takes time in
 * proportion to the array, so it is done only for small ones. */
#include "host/jvm/bridge/members.h"

#include "vm/collections/arrays.h"

#define LARGEST_KEPT_BYTES ((size_t)128 << 10)
#define MOST_KEPT 4

typedef struct KeptArray {
    Pair *pair;
    const struct KeptArray *next;
} KeptArray;

static const KeptArray *kept_cons(Pair *pair, const KeptArray *next)
{
    KeptArray *kept = NEW(KeptArray);
    *kept = (KeptArray){pair, next};
    return kept;
}

static bool is_small_array_of_primitives(Value v)
{
    return is_array(v) && !is_array_of(v, ELEMENT_OBJECT) &&
           (size_t)AS(Array, v)->length * element_size(AS(Array, v)->kind) <= LARGEST_KEPT_BYTES;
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
    const KeptArray **place = kept_arrays_place(holder);
    if (place == NULL || !is_small_array_of_primitives(own) ||
        !is_in_field_of(holder, java, class_of(own)))
        return own;
    const KeptArray *still_kept = NULL;
    int count = 1;
    for (const KeptArray *older = *place; older != NULL; older = older->next) {
        jobject half = pair_java(older->pair);
        bool is_same = JNI(IsSameObject, half, java);
        bool stays = count < MOST_KEPT && half != NULL &&
                     is_in_field_of(holder, half, class_of(pair_own(older->pair)));
        JNI(DeleteLocalRef, half);
        if (is_same)
            return pair_own(older->pair);
        if (stays) {
            still_kept = kept_cons(older->pair, still_kept);
            count++;
        }
    }
    Pair *pair = pair_of_java(java, identify(java).hash);
    __atomic_store_n(place, kept_cons(pair != NULL ? pair : pair_new(own, java, NIL), still_kept),
                     __ATOMIC_RELEASE);
    return own;
}

void kept_arrays_step(Value holder, Direction direction)
{
    for (const KeptArray *kept = kept_arrays_of(holder); kept != NULL; kept = kept->next)
        pair_step(kept->pair, direction);
}
