/* The table of classes: finding one by name, and working out its ancestors. */
#include "vm/object/class.h"

#include "vm/base/name_index.h"
#include "vm/collections/array.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/text/text.h"

#define INDEX_SIZE 2048
#define MAX_CLASS_NAME 256

extern Class __start_framelet_classes[], __stop_framelet_classes[];

typedef LIST_OF(Class *) ClassList;

/* Open addressing; a slot holds a row's number plus one. */
static uint16_t rows_by_name[INDEX_SIZE];
/* Classes made at run time: a map from name to class, or nil. */
static Value defined_classes;

static void class_to_string(Value self, Text *out)
{
    const Class *cls = AS(Class, self);
    if (!(cls->flags & CLASS_PRIMITIVE))
        text_add_c(out, cls->flags & CLASS_INTERFACE ? "interface " : "class ");
    text_add_c(out, cls->name);
}

CLASS(Class, "java.lang.Class", "java.io.Serializable", .to_string = class_to_string);
CLASS(Object, "java.lang.Object", "");
CLASS(Nil, "nil", "");

Class *class_of_immediate(Value v)
{
    if (is_fixnum(v))
        return CLS(Long);
    if (is_flonum(v))
        return CLS(Double);
    switch (v & 0xff) {
    case IMMEDIATE_BOOLEAN:
        return CLS(Boolean);
    case IMMEDIATE_CHAR:
        return CLS(Character);
    case IMMEDIATE_FLOAT:
        return CLS(Float);
    case IMMEDIATE_INTEGER:
        return CLS(Integer);
    case IMMEDIATE_SHORT:
        return CLS(Short);
    case IMMEDIATE_BYTE:
        return CLS(Byte);
    default:
        return CLS(Nil);
    }
}

static uint16_t *slot_for(const char *name)
{
    for (uint32_t i = name_hash(name);; i++) {
        uint16_t *slot = &rows_by_name[i % INDEX_SIZE];
        if (*slot == 0 || strcmp(__start_framelet_classes[*slot - 1].name, name) == 0)
            return slot;
    }
}

static void build_index(void)
{
    if (__stop_framelet_classes - __start_framelet_classes > INDEX_SIZE * 3 / 4)
        panic("the index of classes is too small");
    for (Class *row = __start_framelet_classes; row < __stop_framelet_classes; row++) {
        uint16_t *slot = slot_for(row->name);
        if (*slot == 0 && row != CLS(Nil))
            *slot = (uint16_t)(row - __start_framelet_classes + 1);
    }
}

Class *class_row_named(const char *name)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, build_index);
    uint16_t row = *slot_for(name);
    return row == 0 ? NULL : &__start_framelet_classes[row - 1];
}

Class *defined_class_named(const char *name)
{
    Value classes = __atomic_load_n(&defined_classes, __ATOMIC_ACQUIRE);
    return classes == NIL ? NULL : AS(Class, coll_get(classes, string_from_c(name), NIL));
}

void class_register(Class *cls)
{
    Value name = string_from_c(cls->name);
    Value old = __atomic_load_n(&defined_classes, __ATOMIC_ACQUIRE);
    while (!__atomic_compare_exchange_n(&defined_classes, &old, coll_assoc(old, name, (Value)cls),
                                        false, __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
    }
}

static bool add_defined_class(UNUSED Value name, Value cls, void *classes)
{
    *(Value *)classes = vector_conj(*(Value *)classes, cls);
    return true;
}

bool class_is_row(const void *address)
{
    const Class *row = address;
    return row >= __start_framelet_classes && row < __stop_framelet_classes &&
           &__start_framelet_classes[row - __start_framelet_classes] == row;
}

Value class_list(void)
{
    Value classes = vector_empty();
    for (Class *row = __start_framelet_classes; row < __stop_framelet_classes; row++) {
        if (class_row_named(row->name) == row)
            classes = vector_conj(classes, (Value)row);
    }
    coll_each_entry(defined_classes, add_defined_class, &classes);
    return classes;
}

static Class **resolve_supers(const Class *cls)
{
    ClassList supers = {0};
    const char *rest = cls->super_names != NULL ? cls->super_names : "";
    for (rest += strspn(rest, " "); *rest != '\0'; rest += strspn(rest, " ")) {
        char name[MAX_CLASS_NAME] = {0};
        size_t length = strcspn(rest, " ");
        memcpy(name, rest, length < sizeof name ? length : sizeof name - 1);
        Class *super = class_row_named(name);
        if (super == NULL)
            panic("%s names the unknown supertype %s", cls->name, name);
        LIST_PUSH(supers, super);
        rest += length;
    }
    LIST_PUSH(supers, NULL);
    return supers.items;
}

static void add_distinct(ClassList *list, Class *cls)
{
    for (int i = 0; i < list->count; i++) {
        if (list->items[i] == cls)
            return;
    }
    LIST_PUSH(*list, cls);
}

/* Whether an interface in the list other than the one at index extends it. */
static bool has_subtype_among(const ClassList *list, int index)
{
    for (int i = 0; i < list->count; i++) {
        if (i != index && list->items[i] != NULL &&
            class_extends(list->items[i], list->items[index]))
            return true;
    }
    return false;
}

/* Moves interfaces to the end of ancestors, each before all that it extends. */
static void append_most_specific_first(ClassList *ancestors, ClassList *interfaces)
{
    for (int moved = 0; moved < interfaces->count;) {
        for (int i = 0; i < interfaces->count; i++) {
            if (interfaces->items[i] == NULL || has_subtype_among(interfaces, i))
                continue;
            LIST_PUSH(*ancestors, interfaces->items[i]);
            interfaces->items[i] = NULL;
            moved++;
        }
    }
}

static Class **find_ancestors(Class *cls)
{
    ClassList ancestors = {0}, interfaces = {0};
    LIST_PUSH(ancestors, cls);
    for (Class **super = cls->supers; *super != NULL; super++) {
        for (Class **above = class_ancestors(*super); *above != NULL; above++) {
            if (*above != CLS(Object))
                add_distinct((*above)->flags & CLASS_INTERFACE ? &interfaces : &ancestors, *above);
        }
    }
    append_most_specific_first(&ancestors, &interfaces);
    if (!(cls->flags & CLASS_PRIMITIVE))
        add_distinct(&ancestors, CLS(Object));
    LIST_PUSH(ancestors, NULL);
    return ancestors.items;
}

static uint32_t find_traits(const Class *cls)
{
    uint32_t traits = 1U << TRAIT_LINKED;
#define ADD_TRAIT(id, interface_name)           \
    if (strcmp(cls->name, interface_name) == 0) \
        traits |= 1U << TRAIT_##id;
    EACH_TRAIT(ADD_TRAIT)
#undef ADD_TRAIT
    for (Class **super = cls->supers; *super != NULL; super++)
        traits |= (*super)->traits;
    return traits;
}

/* Two threads may link a class at once: they store equal results. */
uint32_t class_link(Class *cls)
{
    if (cls->supers == NULL)
        __atomic_store_n(&cls->supers, resolve_supers(cls), __ATOMIC_RELEASE);
    Class **ancestors = cls == CLS(Nil) ? cls->supers : find_ancestors(cls);
    __atomic_store_n(&cls->ancestors, ancestors, __ATOMIC_RELEASE);
    uint32_t traits = find_traits(cls);
    __atomic_store_n(&cls->traits, traits, __ATOMIC_RELEASE);
    return traits;
}

Class **class_ancestors(Class *cls)
{
    if (unlikely(__atomic_load_n(&cls->traits, __ATOMIC_ACQUIRE) == 0))
        class_link(cls);
    return cls->ancestors;
}

bool class_extends(Class *cls, const Class *ancestor)
{
    for (Class **above = class_ancestors(cls); *above != NULL; above++) {
        if (*above == ancestor)
            return true;
    }
    if (!(cls->flags & ancestor->flags & CLASS_ARRAY))
        return false;
    return class_extends(array_component(cls), array_component(ancestor));
}

bool is_instance(Value v, const Class *cls)
{
    return class_extends(class_of(v), cls);
}
