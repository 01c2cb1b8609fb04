/* framelet's values as Java objects: see crossing.h. */
#include "host/jvm/bridge/crossing.h"

#include "host/jvm/bridge/class_files.h"
#include "host/jvm/bridge/peers.h"
#include "vm/collections/array.h"
#include "vm/collections/collection.h"
#include "vm/exec/call.h"
#include "vm/numbers/number.h"
#include "vm/object/class_loading.h"
#include "vm/object/upcalls.h"

jstring string_to_java(Value string)
{
    return CHECKED(JNI(NewString, AS(String, string)->units, AS(String, string)->length));
}

jclass class_to_java(Class *cls)
{
    bool is_proxy = is_foreign_class(cls) && ((DefinedType *)cls)->proxied != NULL;
    Mirror *mirror = is_proxy ? NULL : mirror_of(cls);
    return JNI(NewLocalRef, mirror != NULL ? mirror_java(mirror) : peer_class_of(cls)->java);
}

/* Primitives */

static int64_t integer_within(Value v, int64_t largest, const char *type)
{
    int64_t n = as_long(v);
    if (n > largest || n < ~largest)
        THROW(IllegalArgumentException, "Value out of range for %s: %S", type, v);
    return n;
}

static jvalue primitive_to_java(char letter, Value v)
{
    switch (letter) {
    case 'Z':
        return (jvalue){.z = (Value)expect(v, CLS(Boolean)) != FALSE_VALUE};
    case 'B':
        return (jvalue){.b = (jbyte)integer_within(v, INT8_MAX, "byte")};
    case 'C':
        return (jvalue){.c = char_value((Value)expect(v, CLS(Character)))};
    case 'S':
        return (jvalue){.s = (jshort)integer_within(v, INT16_MAX, "short")};
    case 'I':
        return (jvalue){.i = as_int(v)};
    case 'J':
        return (jvalue){.j = as_long(v)};
    case 'F':
        return (jvalue){.f = (jfloat)as_double(v)};
    default:
        return (jvalue){.d = as_double(v)};
    }
}

/* NULL unless v is a box. */
static jobject box_to_java(Value v)
{
    const Class *cls = class_of(v);
#define BOX(letter, Type, part, Box)                                     \
    if (cls == CLS(Box))                                                 \
        return ASK_STATIC(Object, "java/lang/" #Box, "valueOf",          \
                          "(" DESCRIPTOR_##Type ")Ljava/lang/" #Box ";", \
                          primitive_to_java(letter, v).part);
    EACH_JAVA_PRIMITIVE(BOX)
#undef BOX
    return NULL;
}

/* Loans */

static jobject lent_already(Value v, const Loans *loans)
{
    for (int i = 0; loans != NULL && i < loans->count && i < MOST_LOANS_SEARCHED; i++)
        if (loans->items[i].own == v)
            return JNI(NewLocalRef, loans->items[i].java);
    return NULL;
}

/* Gives its index. */
static int lend(Loans *loans, Loan loan)
{
    JNI(EnsureLocalCapacity, SPARE_REFERENCES);
    loan.java = JNI(NewLocalRef, loan.java);
    LIST_PUSH(*loans, loan);
    return loans->count - 1;
}

/* The copy that Java has from an earlier call, if it suits the slot; or NULL. */
static jobject lend_again(Value v, const Slot *slot, Loans *loans)
{
    Pair *pair = pair_of_own(v);
    jobject java = pair != NULL ? pair_java(pair) : NULL;
    if (java == NULL || (slot != NULL && !JNI(IsInstanceOf, java, mirror_java(slot->type))))
        return NULL;
    if (loans != NULL) {
        lend(loans, (Loan){.own = v, .java = java, .pair = pair});
        pair_step(pair, TO_JAVA);
        pair_watch_longer(loans->history, pair);
    }
    return java;
}

static jobject known_copy(Value v, const Slot *slot, Loans *loans)
{
    jobject java = lent_already(v, loans);
    return java != NULL ? java : lend_again(v, slot, loans);
}

void array_store_in_java(jarray java, Value array)
{
    jsize length = AS(Array, array)->length;
    switch (AS(Array, array)->header.cls->name[1]) {
#define STORE(letter, Type, part, Box)                                         \
    case letter:                                                               \
        JNI(Set##Type##ArrayRegion, java, 0, length, ARRAY_DATA(void, array)); \
        break;
        EACH_JAVA_PRIMITIVE(STORE)
#undef STORE
    default:
        break;
    }
}

static jarray primitive_array_new(Value array)
{
    jsize length = AS(Array, array)->length;
    switch (AS(Array, array)->header.cls->name[1]) {
#define MAKE(letter, Type, part, Box) \
    case letter:                      \
        return CHECKED(JNI(New##Type##Array, length));
        EACH_JAVA_PRIMITIVE(MAKE)
#undef MAKE
    default:
        return NULL;
    }
}

static void store_object(jobjectArray java, jsize index, Value item, Loans *loans)
{
    jobject element = to_java(item, loans);
    JNI(SetObjectArrayElement, java, index, element);
    jvm_check();
    JNI(DeleteLocalRef, element);
}

/* An array of what crosses as peers takes the type that is wanted, since no peer is of Java's class
 * of the same name. */
static jclass component_for(Value array, const Slot *slot)
{
    Class *own = array_component(class_of(array));
    bool holds_peers = !(own->flags & CLASS_INTERFACE) && !is_foreign_class(own) &&
                       (mirror_of(own) == NULL || has_prefix(own->name, "clojure."));
    Mirror *mirror = holds_peers ? NULL : mirror_of(own);
    if (mirror == NULL && slot != NULL && (slot->type->shown->flags & CLASS_ARRAY))
        mirror = mirror_of(array_component(slot->type->shown));
    bool is_usable = mirror != NULL && mirror->letter == REFERENCE;
    return is_usable ? mirror_java(mirror) : JAVA_CLASS("java/lang/Object");
}

static jobject array_to_java(Value array, const Slot *slot, Loans *loans)
{
    jobject java = known_copy(array, slot, loans);
    if (java != NULL)
        return java;
    check_c_stack();
    jsize length = AS(Array, array)->length;
    bool holds_objects = is_array_of(array, ELEMENT_OBJECT);
    java = holds_objects ? CHECKED(JNI(NewObjectArray, length, component_for(array, slot), NULL))
                         : primitive_array_new(array);
    int index = loans != NULL ? lend(loans, (Loan){.own = array, .java = java}) : 0;
    if (holds_objects) {
        JNI(EnsureLocalCapacity, SPARE_REFERENCES);
        for (jsize i = 0; i < length; i++)
            store_object(java, i, ARRAY_DATA(Value, array)[i], loans);
    } else {
        array_store_in_java(java, array);
    }
    if (loans == NULL)
        return java;
    Loan *loan = &loans->items[index];
    loan->pair = pair_new_watched(loans->history, array, java, NIL);
    if (loan->pair == NULL && holds_objects && length > 0)
        loan->java_before = ASK(Object, java, "java/lang/Object", "clone", "()" J_OBJECT);
    return java;
}

void loans_give_back(const Loans *loans)
{
    for (const Loan *loan = loans->items; loan < loans->items + loans->count; loan++) {
        if (loan->pair != NULL) {
            pair_step(loan->pair, TO_JAVA);
            continue;
        }
        if (loan->own_before == NIL) {
            array_store_in_java(loan->java, loan->own);
            continue;
        }
        for (jsize i = 0; i < AS(Array, loan->own)->length; i++)
            if (ARRAY_DATA(Value, loan->own)[i] != ARRAY_DATA(Value, loan->own_before)[i])
                store_object(loan->java, i, ARRAY_DATA(Value, loan->own)[i], NULL);
    }
}

/* Twins */

/* A row of twins.clj. */
typedef struct Departure {
    Value convert, take_back, keeper;
    bool moves, is_only_if_needed;
} Departure;

static const Departure *departure_of(Class *cls)
{
    static Value known;
    Departure *departure = shared_map_get(&known, (Value)cls);
    if (departure != NULL)
        return departure;
    departure = NEW(Departure);
    if (mirror_of(cls) != NULL || is_library_class(cls)) {
        Value row = call1(UPCALL(twins_departure), (Value)cls);
        departure->convert = coll_get(row, KEYWORD("to"), NIL);
        departure->take_back = coll_get(row, KEYWORD("take-back"), NIL);
        departure->keeper = coll_get(row, KEYWORD("keeper"), NIL);
        departure->moves = is_truthy(coll_get(row, KEYWORD("moves?"), NIL));
        departure->is_only_if_needed = is_truthy(coll_get(row, KEYWORD("if-needed?"), NIL));
    }
    return shared_map_add(&known, (Value)cls, departure);
}

Value keeper_of(Class *cls)
{
    return departure_of(cls)->keeper;
}

bool crosses_as_java_object(Value v)
{
    jvm_enter();
    const Departure *departure = departure_of(class_of(v));
    return is_string(v) || (departure->convert != NIL && !departure->is_only_if_needed);
}

static jobject twin_to_java(Value v, const Departure *departure, Loans *loans)
{
    jobject java = departure->take_back != NIL ? known_copy(v, NULL, loans) : NULL;
    if (java != NULL)
        return java;
    Value converted = call1(departure->convert, v);
    if (has_trait(converted, TRAIT_VECTOR))
        return peer_of(v, converted);
    java = to_java(converted, NULL);
    if (departure->moves && is_truthy(call1(UPCALL(twins_can_move), v))) {
        link_move(v, java);
        JNI(DeleteLocalRef, java);
        return JNI(NewLocalRef, object_of(v));
    }
    if (departure->take_back != NIL && loans != NULL) {
        Pair *pair = pair_new_watched(loans->history, v, java, departure->keeper);
        lend(loans,
             (Loan){.own = v, .java = java, .pair = pair, .take_back = departure->take_back});
    }
    return java;
}

static jobject reference_to_java(Value v, const Slot *slot, Loans *loans)
{
    if (v == NIL)
        return NULL;
    if (is_string(v))
        return string_to_java(v);
    if (is_foreign(v))
        return JNI(NewLocalRef, object_of(v));
    jobject box = box_to_java(v);
    if (box != NULL)
        return box;
    if (is_array(v))
        return array_to_java(v, slot, loans);
    if (is_class(v))
        return class_to_java(AS(Class, v));
    if (has_trait(v, TRAIT_THROWABLE))
        return exception_to_java(v);
    const Departure *departure = departure_of(class_of(v));
    bool is_needed =
        !departure->is_only_if_needed || (slot != NULL && slot->type->shown == class_of(v));
    return departure->convert != NIL && is_needed ? twin_to_java(v, departure, loans)
                                                  : peer_of(v, NIL);
}

jobject to_java(Value v, Loans *loans)
{
    return reference_to_java(v, NULL, loans);
}

static _Noreturn void throw_unfit(Value v, const Class *wanted)
{
    if (is_foreign(v) || !is_instance(v, wanted))
        throw_cast(v, wanted->name);
    THROW(UnsupportedOperationException,
          "framelet's built-in %C cannot be handed to Java as a %s: neither a copy nor a stand-in "
          "would behave as it does",
          v, wanted->name);
}

jvalue to_java_slot(Value v, Slot *slot, Loans *loans)
{
    if (slot->type->letter != REFERENCE)
        return primitive_to_java(slot->type->letter, v);
    Class *cls = class_of(v), *wanted = slot->type->shown;
    if (slot->is_functional && class_has_trait(cls, TRAIT_IFN) && !extends_in_java(cls, wanted))
        return (jvalue){.l = adapter_of(v, slot->type)};
    jobject java = reference_to_java(v, slot, loans);
    if (java == NULL || wanted == CLS(Object) ||
        __atomic_load_n(&slot->suitable, __ATOMIC_RELAXED) == cls)
        return (jvalue){.l = java};
    if (!JNI(IsInstanceOf, java, mirror_java(slot->type)))
        throw_unfit(v, wanted);
    /* Only for these does the class of the value settle that of the object. */
    if (is_string(v) || is_foreign_class(cls))
        __atomic_store_n(&slot->suitable, cls, __ATOMIC_RELAXED);
    return (jvalue){.l = java};
}
