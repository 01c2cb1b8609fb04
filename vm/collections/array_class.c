/* The classes of arrays and of the primitive types.
 *
 * Arrays of primitives and of Object have fixed rows. Any other array class is made on first use.
 */
#include "vm/collections/array.h"
#include "vm/collections/arrays.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/text/text.h"

#define MOST_DIMENSIONS 255
#define ARRAY_SUPERS "java.lang.Cloneable java.io.Serializable"

#define EACH_PRIMITIVE(X)            \
    X(boolean, ELEMENT_BOOLEAN, "Z") \
    X(byte, ELEMENT_BYTE, "B")       \
    X(char, ELEMENT_CHAR, "C")       \
    X(short, ELEMENT_SHORT, "S")     \
    X(int, ELEMENT_INT, "I")         \
    X(long, ELEMENT_LONG, "J")       \
    X(float, ELEMENT_FLOAT, "F")     \
    X(double, ELEMENT_DOUBLE, "D")

#define DECLARE_ROWS(name, kind, letter)                        \
    CLASS_ROW(Primitive_##name, CLASS_PRIMITIVE, #name, "", 0); \
    CLASS_ROW(ArrayOf_##name, CLASS_ARRAY, "[" letter, ARRAY_SUPERS, .each = array_each);
EACH_PRIMITIVE(DECLARE_ROWS)
CLASS_ROW(Primitive_void, CLASS_PRIMITIVE, "void", "", 0);
CLASS_ROW(ArrayOf_Object, CLASS_ARRAY, "[Ljava.lang.Object;", ARRAY_SUPERS, .each = array_each);

extern Class class_Object;

static const struct {
    Class *component, *array;
} fixed_rows[] = {
#define LIST_ROWS(name, kind, letter) [kind] = {&class_Primitive_##name, &class_ArrayOf_##name},
    [ELEMENT_OBJECT] = {&class_Object, &class_ArrayOf_Object}, EACH_PRIMITIVE(LIST_ROWS)};

typedef struct ArrayClass {
    Class base;
    Class *component;
    struct ArrayClass *next;
} ArrayClass;

/* Only ever pushed on, so that readers need no lock. */
static ArrayClass *made_classes;

ElementKind element_kind_of(const Class *component)
{
    for (ElementKind kind = ELEMENT_BOOLEAN; kind < COUNT_OF(fixed_rows); kind++)
        if (fixed_rows[kind].component == component)
            return kind;
    return ELEMENT_OBJECT;
}

Class *array_class_of_kind(ElementKind kind)
{
    return fixed_rows[kind].array;
}

Class *array_component(const Class *array_class)
{
    for (size_t kind = 0; kind < COUNT_OF(fixed_rows); kind++)
        if (fixed_rows[kind].array == array_class)
            return fixed_rows[kind].component;
    return array_class->flags & CLASS_ARRAY ? ((const ArrayClass *)array_class)->component : NULL;
}

/* Arrays are covariant: an array is also an array of each supertype of its component. */
static Class **array_supers(Class *component)
{
    LIST_OF(Class *) supers = {0};
    class_ancestors(component);
    for (Class **super = component->supers; super != NULL && *super != NULL; super++)
        if (*super != CLS(Object))
            LIST_PUSH(supers, array_class_of(*super));
    LIST_PUSH(supers, CLS(ArrayOf_Object));
    LIST_PUSH(supers, NULL);
    return supers.items;
}

static ArrayClass *array_class_new(Class *component)
{
    check_c_stack();
    if (strspn(component->name, "[") >= MOST_DIMENSIONS)
        THROW(IllegalArgumentException, "An array has at most %d dimensions", MOST_DIMENSIONS);
    ArrayClass *made = NEW_OBJECT(ArrayClass, CLS(Class));
    made->base.ops = CLS(ArrayOf_Object)->ops;
    made->base.flags = CLASS_ARRAY;
    made->base.name = string_to_c(
        string_format(component->flags & CLASS_ARRAY ? "[%s" : "[L%s;", component->name));
    made->base.super_names = ARRAY_SUPERS;
    made->base.supers = array_supers(component);
    made->component = component;
    return made;
}

Class *array_class_of(Class *component)
{
    ElementKind kind = element_kind_of(component);
    if (fixed_rows[kind].component == component)
        return fixed_rows[kind].array;
    for (;;) {
        ArrayClass *first = __atomic_load_n(&made_classes, __ATOMIC_ACQUIRE);
        for (ArrayClass *known = first; known != NULL; known = known->next)
            if (known->component == component)
                return &known->base;
        ArrayClass *made = array_class_new(component);
        made->next = first;
        __atomic_compare_exchange_n(&made_classes, &first, made, false, __ATOMIC_RELEASE,
                                    __ATOMIC_RELAXED);
    }
}

Class *array_class_named(const char *name)
{
    if (strspn(name, "[") > MOST_DIMENSIONS)
        return NULL;
    check_c_stack();
    for (size_t kind = 0; kind < COUNT_OF(fixed_rows); kind++)
        if (strcmp(fixed_rows[kind].array->name, name) == 0)
            return fixed_rows[kind].array;
    Class *component = NULL;
    size_t length = strlen(name);
    if (strncmp(name, "[[", 2) == 0) {
        component = array_class_named(name + 1);
    } else if (strncmp(name, "[L", 2) == 0 && name[length - 1] == ';') {
        char *component_name = heap_strdup(name + 2);
        component_name[length - 3] = '\0';
        component = class_find(component_name);
    }
    return component == NULL ? NULL : array_class_of(component);
}

Class *primitive_class_named(const char *name)
{
    for (ElementKind kind = ELEMENT_BOOLEAN; kind < COUNT_OF(fixed_rows); kind++)
        if (strcmp(fixed_rows[kind].component->name, name) == 0)
            return fixed_rows[kind].component;
    return strcmp(name, "void") == 0 ? CLS(Primitive_void) : NULL;
}
