/* Imports, and stand-ins for absent classes.
 *
 * Code often names a Java class for the sake of one function. So that the rest of it works with no
 * JDK, it gets a stand-in for a class that a JVM would have found: an interface with no instances,
 * whose first real use is the error. The same goes for the insides of JVM Clojure. */
#include "compiler/loader/imports.h"

#include "compiler/loader/classpath.h"
#include "vm/collections/collection.h"
#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"
#include "vm/object/defined.h"
#include "vm/object/foreign.h"
#include "vm/object/namespace.h"
#include "vm/text/text.h"

/* A map from name to class. A library's macro may put one in a program's code. */
static Value stand_ins;

static const char *const jdk_packages[] = {"java.",    "javax.",   "jdk.",    "sun.",
                                           "com.sun.", "org.w3c.", "org.xml."};

static bool is_on_a_jvm(const char *name)
{
    const char *last_dot = strrchr(name, '.');
    if (last_dot == NULL || last_dot[1] < 'A' || last_dot[1] > 'Z')
        return false;
    if (has_prefix(name, "clojure.lang."))
        return true;
    if (jdk_is_at_hand())
        return false;
    for (size_t i = 0; i < COUNT_OF(jdk_packages); i++)
        if (has_prefix(name, jdk_packages[i]))
            return true;
    char *path = heap_strdup(name);
    for (char *dot = strchr(path, '.'); dot != NULL; dot = strchr(dot, '.'))
        *dot = '/';
    return classpath_has(string_format("%s.class", path));
}

Class *class_stand_in(const char *name)
{
    Value key = string_from_c(name);
    Value known = __atomic_load_n(&stand_ins, __ATOMIC_ACQUIRE);
    if (coll_contains(known, key))
        return AS(Class, coll_get(known, key, NIL));
    if (!is_on_a_jvm(name))
        return NULL;
    DefinedType *type = defined_type_new(TYPE_INTERFACE, name, VECTOR_OF((Value)CLS(AbsentClass)));
    __atomic_store_n(&stand_ins, coll_assoc(known, key, (Value)type), __ATOMIC_RELEASE);
    return &type->type.base;
}

INTERNAL(rt_import_class, "import-class", 1, 1, "([full-name])",
         "Makes a class known by its short name in the current namespace, and gives the class.")
{
    const char *name = string_to_c(args[0]);
    Class *cls = class_find(name);
    if (cls == NULL)
        cls = class_stand_in(name);
    if (cls == NULL)
        THROW(ClassNotFoundException, "%s", name);
    Value short_name = string_from_c(class_simple_name(name));
    namespace_refer(namespace_current(), symbol_new(NIL, short_name), (Value)cls);
    return (Value)cls;
}
