/* The members of Object and Class, and core's functions on classes. */
#include "host/lang/object.h"

#include "vm/collections/array.h"
#include "vm/collections/collection.h"
#include "vm/collections/equality.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/object/class_loading.h"
#include "vm/object/foreign.h"
#include "vm/object/member.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"

/* Object */

CONSTRUCTOR(Object, 0, 0)
{
    return (Value)NEW_OBJECT(Object, CLS(Object));
}

METHOD(Object, toString, 0, 0)
{
    return to_str(args[0]);
}

METHOD(Object, equals, 1, 1)
{
    return boolean(java_equals(args[0], args[1]));
}

METHOD(Object, hashCode, 0, 0)
{
    return IMMEDIATE(IMMEDIATE_INTEGER, java_hash_code(args[0]));
}

METHOD(Object, getClass, 0, 0)
{
    return (Value)visible_class_of(args[0]);
}

/* The class graph */

static bool is_interface(const Class *cls)
{
    return (cls->flags & CLASS_INTERFACE) != 0;
}

static Class **supers_of(Class *cls)
{
    class_ancestors(cls);
    return cls->supers;
}

static Value superclass_of(Class *cls)
{
    if (cls == CLS(Object) || (cls->flags & (CLASS_INTERFACE | CLASS_PRIMITIVE)))
        return NIL;
    Class *first = supers_of(cls)[0];
    return (Value)(first != NULL && !is_interface(first) ? first : CLS(Object));
}

static Value add_direct_interfaces(Value classes, Class *cls)
{
    for (Class **super = supers_of(cls); *super != NULL; super++)
        if (is_interface(*super))
            classes = vector_conj(classes, (Value)*super);
    return classes;
}

static bool is_visible_instance(Value v, const Class *cls)
{
    bool is_for_functions = cls->super_names == NULL || (cls->flags & CLASS_PRIMITIVE_FN);
    return is_instance(v, cls) ||
           (unlikely(is_for_functions) && class_extends(visible_class_of(v), cls));
}

static Value cast(Value cls, Value x)
{
    const Class *wanted = expect(cls, CLS(Class));
    if (x != NIL && !is_visible_instance(x, wanted))
        THROW(ClassCastException, "Cannot cast %C to %s", x, wanted->name);
    return x;
}

BUILTIN(core_class, "class", 1, 1, "([x])", "Gives the class of x, or nil for nil.")
{
    return args[0] == NIL ? NIL : (Value)visible_class_of(args[0]);
}

BUILTIN(core_type, "type", 1, 1, "([x])",
        "Gives the :type in the metadata of x, or else its class.")
{
    Value type = coll_get(meta_of(args[0]), KEYWORD("type"), NIL);
    return is_truthy(type) ? type : core_class_code(args, argc);
}

BUILTIN(core_is_class, "class?", 1, 1, "([x])", "Tells whether x is a class.")
{
    return boolean(is_class(args[0]));
}

BUILTIN(core_is_instance, "instance?", 2, 2, "([c x])",
        "Tells whether x's class is c, or extends or implements it.")
{
    return boolean(is_visible_instance(args[1], expect(args[0], CLS(Class))));
}

BUILTIN(core_cast, "cast", 2, 2, "([c x])",
        "Returns x if it is nil or an instance of the class c; else throws ClassCastException.")
{
    return cast(args[0], args[1]);
}

BUILTIN(core_bases, "bases", 1, 1, "([c])",
        "Gives a seq of the superclass of c and the interfaces that it names itself.")
{
    if (args[0] == NIL)
        return NIL;
    Class *cls = expect(args[0], CLS(Class));
    Value superclass = superclass_of(cls);
    return seq_of(
        add_direct_interfaces(superclass == NIL ? vector_empty() : VECTOR_OF(superclass), cls));
}

BUILTIN(core_supers, "supers", 1, 1, "([class])",
        "Gives the set of all superclasses and interfaces of a class, or nil if it has none.")
{
    if (args[0] == NIL)
        return NIL;
    Class *cls = expect(args[0], CLS(Class));
    Value supers = set_empty();
    for (Class **ancestor = class_ancestors(cls); *ancestor != NULL; ancestor++)
        if (*ancestor != cls && (*ancestor != CLS(Object) || superclass_of(cls) != NIL))
            supers = coll_conj(supers, (Value)*ancestor);
    return coll_count(supers) == 0 ? NIL : supers;
}

METHOD(Class, getSuperclass, 0, 0)
{
    return superclass_of(AS(Class, args[0]));
}

METHOD(Class, getInterfaces, 0, 0)
{
    return array_of_items(CLS(Class), add_direct_interfaces(vector_empty(), AS(Class, args[0])));
}

METHOD(Class, isInstance, 1, 1)
{
    return boolean(is_visible_instance(args[1], AS(Class, args[0])));
}

METHOD(Class, isAssignableFrom, 1, 1)
{
    return boolean(class_extends(expect(args[1], CLS(Class)), AS(Class, args[0])));
}

METHOD(Class, cast, 1, 1)
{
    return cast(args[0], args[1]);
}

METHOD(Class, isInterface, 0, 0)
{
    return boolean(is_interface(AS(Class, args[0])));
}

METHOD(Class, isPrimitive, 0, 0)
{
    return boolean(AS(Class, args[0])->flags & CLASS_PRIMITIVE);
}

METHOD(Class, isArray, 0, 0)
{
    return boolean(AS(Class, args[0])->flags & CLASS_ARRAY);
}

METHOD(Class, getComponentType, 0, 0)
{
    const Class *cls = AS(Class, args[0]);
    return cls->flags & CLASS_ARRAY ? (Value)array_component(cls) : NIL;
}

METHOD(Class, componentType, 0, 0)
{
    return tail_call(args, (Value)&method_Class_getComponentType, argc);
}

METHOD(Class, arrayType, 0, 0)
{
    return (Value)array_class_of(AS(Class, args[0]));
}

METHOD(Class, newInstance, 0, 0)
{
    return construct(AS(Class, args[0]), NULL, 0);
}

/* Names */

typedef enum NameStyle { NAME_OF_TYPE, NAME_CANONICAL, NAME_SIMPLE } NameStyle;

/* Only a host class can be nested: a `$` in any other name is just a character. */
static Value styled_name(const Class *cls, NameStyle style)
{
    if (cls->flags & CLASS_ARRAY)
        return string_format("%S[]", styled_name(array_component(cls), style));
    char *name = heap_strdup(cls->name);
    if (style != NAME_OF_TYPE && (!(cls->flags & CLASS_DEFINED) || is_foreign_class(cls)))
        for (char *dollar = strchr(name, '$'); dollar != NULL; dollar = strchr(dollar, '$'))
            *dollar = '.';
    const char *dot = strrchr(name, '.');
    return string_from_c(style == NAME_SIMPLE && dot != NULL ? dot + 1 : name);
}

METHOD(Class, getName, 0, 0)
{
    return string_from_c(AS(Class, args[0])->name);
}

METHOD(Class, getTypeName, 0, 0)
{
    return styled_name(AS(Class, args[0]), NAME_OF_TYPE);
}

METHOD(Class, getCanonicalName, 0, 0)
{
    return styled_name(AS(Class, args[0]), NAME_CANONICAL);
}

METHOD(Class, getSimpleName, 0, 0)
{
    return styled_name(AS(Class, args[0]), NAME_SIMPLE);
}

METHOD(Class, getPackageName, 0, 0)
{
    const Class *cls = AS(Class, args[0]);
    while (cls->flags & CLASS_ARRAY)
        cls = array_component(cls);
    if (cls->flags & CLASS_PRIMITIVE)
        return string_from_c("java.lang");
    const char *dot = strrchr(cls->name, '.');
    return string_from_utf8(cls->name, dot != NULL ? (size_t)(dot - cls->name) : 0);
}

STATIC_METHOD(Class, forName, 1, 3)
{
    if (argc == 3 && is_foreign(args[2]) && class_find(string_to_c(args[0])) == NULL)
        return call_in_jdk(CLS(Class), "forName", args, argc);
    Class *cls = host_class(string_to_c(args[0]));
    if (is_foreign_class(cls) && (argc == 1 || is_truthy(args[1])))
        foreign_runtime->initialize(cls);
    return (Value)cls;
}

Value array_of_items(Class *component, Value vector)
{
    Value array = array_new_of(component, coll_count(vector));
    for (int64_t i = 0; i < coll_count(vector); i++)
        array_set(array, i, vector_at(vector, i));
    return array;
}
