/* Mirrors: see mirrors.h.
 *
 * A class that has a name on the classpath or in the JDK is mirrored from its file. Any other, such
 * as a lambda's, is mirrored from the JVM when an instance turns up, and cannot be found by name.
 */
#include "host/jvm/bridge/mirrors.h"

#include <ctype.h>

#include "host/jvm/bridge/class_files.h"
#include "host/jvm/bridge/crossing.h"
#include "host/jvm/bridge/members.h"
#include "vm/collections/array.h"
#include "vm/collections/vector.h"
#include "vm/object/class_loading.h"
#include "vm/object/defined.h"

#define PAGE_MIRRORS 1024
#define MOST_PAGES 4096

/* By Bridge.numberOf. */
static Mirror **pages[MOST_PAGES];

static Class *foreign_class_new(const char *name, bool is_interface, Value supers, Mirror *mirror)
{
    DefinedType *type =
        defined_type_new(is_interface ? TYPE_INTERFACE : TYPE_DEFTYPE, name, supers);
    type->type.base.flags |= CLASS_FOREIGN;
    type->mirror = mirror;
    if (!is_interface) {
        for (BridgedMethod method = 0; method < BRIDGED_COUNT; method++)
            type->bridged[method] = java_method_named(bridged_method_name(method));
        type_build_bridges(type);
    }
    return &type->type.base;
}

static Mirror *mirror_new(Class *shown)
{
    Mirror *mirror = NEW(Mirror);
    *mirror = (Mirror){.shown = shown, .letter = REFERENCE, .copier = NONE};
    return mirror;
}

static Mirror *mirror_with_class(const char *name, bool is_interface, Value supers, Class *twin)
{
    Mirror *mirror = mirror_new(twin);
    mirror->wrapped = foreign_class_new(name, is_interface, supers, mirror);
    ((DefinedType *)mirror->wrapped)->twin = twin;
    mirror->shown = twin != NULL ? twin : mirror->wrapped;
    return mirror;
}

Class *mirror_moved_class(Mirror *mirror)
{
    if (__atomic_load_n(&mirror->moved, __ATOMIC_ACQUIRE) == NULL) {
        Class *none = NULL, *moved = foreign_class_new(mirror->wrapped->name, false,
                                                       VECTOR_OF((Value)mirror->wrapped), mirror);
        ((DefinedType *)moved)->twin = mirror->shown;
        __atomic_compare_exchange_n(&mirror->moved, &none, moved, false, __ATOMIC_ACQ_REL,
                                    __ATOMIC_ACQUIRE);
    }
    return mirror->moved;
}

/* From class files */

/* The compiler asks about each name with a dot in it, and most are namespaces. Clojure's own
 * classes are not mirrored, since to use one would load a second Clojure. */
static bool may_be_mirrored(const char *name)
{
    const char *simple = class_simple_name(name);
    bool has_capital = false;
    for (; *simple != '\0'; simple++)
        has_capital |= isupper((unsigned char)*simple) != 0;
    return has_capital && !has_prefix(name, "clojure.lang.");
}

Class *mirror_class_named(const char *name)
{
    static Value known;
    if (!may_be_mirrored(name))
        return NULL;
    Value key = string_from_c(name);
    Class *cls = shared_map_get(&known, key);
    const ClassFile *file = cls == NULL ? class_file_named(name) : NULL;
    if (file == NULL)
        return cls;
    check_c_stack();
    Value supers = vector_empty();
    /* The JVM reports a supertype that is missing, when the class is first used. */
    for (int i = (file->flags & ACC_INTERFACE) != 0; i < file->supers.count; i++) {
        Class *super = class_find(file->supers.items[i]);
        if (super != NULL)
            supers = vector_conj(supers, (Value)super);
    }
    return shared_map_add(
        &known, key, mirror_with_class(name, file->flags & ACC_INTERFACE, supers, NULL)->shown);
}

/* From the JVM */

static Mirror **place_of(int number)
{
    if (number / PAGE_MIRRORS >= MOST_PAGES)
        THROW(OutOfMemoryError, "Too many Java classes have been seen");
    Mirror ***page = &pages[number / PAGE_MIRRORS], **none = NULL;
    if (unlikely(__atomic_load_n(page, __ATOMIC_ACQUIRE) == NULL))
        __atomic_compare_exchange_n(page, &none, NEW_ARRAY(Mirror *, PAGE_MIRRORS), false,
                                    __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return *page + number % PAGE_MIRRORS;
}

static Mirror **place_of_class(jclass java)
{
    return place_of(ASK_STATIC(Int, BRIDGE, "numberOf", "(" J_CLASS ")I", java));
}

static Mirror *publish(Mirror **place, Mirror *mirror, jclass java)
{
    if (__atomic_load_n(&mirror->java, __ATOMIC_ACQUIRE) == NULL)
        __atomic_store_n(&mirror->java, JNI(NewGlobalRef, java), __ATOMIC_RELEASE);
    Mirror *known = NULL;
    __atomic_compare_exchange_n(place, &known, mirror, false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE);
    return known != NULL ? known : mirror;
}

static Value add_super(Value supers, jclass java, Class *twin)
{
    if (java == NULL)
        return supers;
    Class *super = mirror_from_java(java)->shown;
    JNI(DeleteLocalRef, java);
    return twin != NULL && class_extends(twin, super) ? supers : vector_conj(supers, (Value)super);
}

static Value supers_from_java(jclass java, Class *twin)
{
    Value supers = twin != NULL ? VECTOR_OF((Value)twin) : vector_empty();
    supers = add_super(supers, JNI(GetSuperclass, java), twin);
    jobjectArray interfaces = ASK(Object, java, "java/lang/Class", "getInterfaces", "()[" J_CLASS);
    for (jsize i = 0; i < JNI(GetArrayLength, interfaces); i++)
        supers = add_super(supers, JNI(GetObjectArrayElement, interfaces, i), twin);
    return supers;
}

bool is_of_program(const Class *cls)
{
    return (cls->flags & CLASS_DEFINED) && !is_foreign_class(cls) && !is_library_class(cls);
}

static Mirror *describe(jclass java)
{
    const char *name = string_to_c(
        string_from_java(ASK(Object, java, "java/lang/Class", "getName", "()" J_STRING)));
    if (name[0] == '[') {
        jclass component = ASK(Object, java, "java/lang/Class", "getComponentType", "()" J_CLASS);
        return mirror_new(array_class_of(mirror_from_java(component)->shown));
    }
    if (ASK(Boolean, java, "java/lang/Class", "isPrimitive", "()Z")) {
        Mirror *mirror = mirror_new(primitive_class_named(name));
        jstring letter = ASK(Object, java, "java/lang/Class", "descriptorString", "()" J_STRING);
        mirror->letter = string_to_c(string_from_java(letter))[0];
        return mirror;
    }
    bool has_name = ASK_STATIC(Boolean, BRIDGE, "isFoundByName", "(" J_CLASS ")Z", java);
    Class *named = has_name ? class_find(name) : NULL;
    if (named != NULL && is_foreign_class(named))
        return ((DefinedType *)named)->mirror;
    Class *twin = named != NULL && !is_of_program(named) ? named : NULL;
    bool is_interface = ASK(Boolean, java, "java/lang/Class", "isInterface", "()Z");
    return mirror_with_class(name, is_interface, supers_from_java(java, twin), twin);
}

Mirror *mirror_from_java(jclass java)
{
    Mirror **place = place_of_class(java);
    Mirror *mirror = __atomic_load_n(place, __ATOMIC_ACQUIRE);
    if (mirror != NULL)
        return mirror;
    Cleanup frame;
    local_frame_begin(&frame);
    mirror = publish(place, describe(java), java);
    local_frame_end(&frame);
    return mirror;
}

Mirror *mirror_numbered(int number, jobject instance)
{
    Mirror *mirror = __atomic_load_n(place_of(number), __ATOMIC_ACQUIRE);
    if (likely(mirror != NULL))
        return mirror;
    jclass java = JNI(GetObjectClass, instance);
    mirror = mirror_from_java(java);
    JNI(DeleteLocalRef, java);
    return mirror;
}

void mirror_add_peer_class(jclass java, Class *shown)
{
    publish(place_of_class(java), mirror_new(shown), java);
}

jclass mirror_java(Mirror *mirror)
{
    if (likely(__atomic_load_n(&mirror->java, __ATOMIC_ACQUIRE) != NULL))
        return mirror->java;
    Cleanup frame;
    local_frame_begin(&frame);
    jclass java = ASK_STATIC(Object, BRIDGE, "load", "(" J_STRING ")" J_CLASS,
                             string_to_java(string_from_c(mirror->shown->name)));
    publish(place_of_class(java), mirror, java);
    local_frame_end(&frame);
    return mirror->java;
}

static jclass find_in_java(Class *cls)
{
    if (cls->flags & CLASS_ARRAY) {
        Mirror *component = mirror_of(array_component(cls));
        return component == NULL ? NULL
                                 : ASK(Object, mirror_java(component), "java/lang/Class",
                                       "arrayType", "()" J_CLASS);
    }
    jstring name = string_to_java(string_from_c(cls->name));
    if (cls->flags & CLASS_PRIMITIVE)
        return ASK_STATIC(Object, "java/lang/Class", "getPrimitiveClass", "(" J_STRING ")" J_CLASS,
                          name);
    return ASK_STATIC(Object, BRIDGE, "find", "(" J_STRING ")" J_CLASS, name);
}

Mirror *mirror_of(Class *cls)
{
    static Value known;
    static Mirror absent;
    if (is_foreign_class(cls))
        return ((DefinedType *)cls)->mirror;
    if (is_of_program(cls))
        return NULL;
    Mirror *mirror = shared_map_get(&known, (Value)cls);
    if (mirror == NULL) {
        Cleanup frame;
        local_frame_begin(&frame);
        jclass java = find_in_java(cls);
        mirror =
            shared_map_add(&known, (Value)cls, java != NULL ? mirror_from_java(java) : &absent);
        local_frame_end(&frame);
    }
    return mirror == &absent ? NULL : mirror;
}

bool extends_in_java(Class *cls, const Class *ancestor)
{
    if (class_extends(cls, ancestor))
        return true;
    /* A function or a persistent collection crosses as a peer, with only the types it has here. */
    if (has_prefix(cls->name, "clojure.") && !is_foreign_class(cls))
        return false;
    Mirror *below = mirror_of(cls), *above = mirror_of((Class *)ancestor);
    return below != NULL && above != NULL &&
           JNI(IsAssignableFrom, mirror_java(below), mirror_java(above));
}
