/* Imports, and stand-ins for absent classes.
 *
 * A library often names a Java class for the sake of one function. So that the rest of it works,
 * code in a jar gets a stand-in for a class that a JVM would have found: an interface with no
 * instances, whose first real use is the error. A program's own code gets the error at once. */
#include "compiler/loader/imports.h"

#include "compiler/loader/classpath.h"
#include "vm/collections/collection.h"
#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"
#include "vm/object/defined.h"
#include "vm/object/namespace.h"
#include "vm/object/upcalls.h"
#include "vm/text/text.h"

/* A map from name to class. A library's macro may put one in a program's code. */
static Value stand_ins;

static bool is_on_a_jvm(const char *name)
{
    const char *last_dot = strrchr(name, '.');
    if (last_dot == NULL || last_dot[1] < 'A' || last_dot[1] > 'Z')
        return false;
    if (has_prefix(name, "java.") || has_prefix(name, "javax.") ||
        has_prefix(name, "clojure.lang."))
        return true;
    char *path = heap_strdup(name);
    for (char *dot = strchr(path, '.'); dot != NULL; dot = strchr(dot, '.'))
        *dot = '/';
    return classpath_finds_in_jar(string_format("%s.class", path));
}

Class *class_stand_in(const char *name)
{
    Value key = string_from_c(name);
    Value known = __atomic_load_n(&stand_ins, __ATOMIC_ACQUIRE);
    if (coll_contains(known, key))
        return AS(Class, coll_get(known, key, NIL));
    Value file = UPCALL(core_file);
    if (!is_string(file) || !is_on_a_jvm(name) || !classpath_finds_in_jar(file))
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
