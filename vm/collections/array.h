/* Java arrays: fixed-length, mutable, of one primitive type or of references. */
#ifndef FRAMELET_VM_COLLECTIONS_ARRAY_H
#define FRAMELET_VM_COLLECTIONS_ARRAY_H

#include "vm/object/class.h"

typedef enum ElementKind {
    ELEMENT_OBJECT,  /* Value */
    ELEMENT_BOOLEAN, /* uint8_t */
    ELEMENT_BYTE,    /* int8_t */
    ELEMENT_CHAR,    /* uint16_t */
    ELEMENT_SHORT,
    ELEMENT_INT,
    ELEMENT_LONG,
    ELEMENT_FLOAT,
    ELEMENT_DOUBLE,
} ElementKind;

typedef struct Array {
    Object header;
    int32_t length;
    ElementKind kind;
    _Alignas(8) unsigned char data[];
} Array;

#define ARRAY_DATA(type, array) ((type *)AS(Array, array)->data)

static inline bool is_array(Value v)
{
    return is_object(v) && (AS(Object, v)->cls->flags & CLASS_ARRAY) != 0;
}

static inline bool is_array_of(Value v, ElementKind kind)
{
    return is_array(v) && AS(Array, v)->kind == kind;
}

/* Zeroed. ELEMENT_OBJECT gives an Object[]. */
Value array_new(ElementKind kind, int64_t length);
Value array_new_of(Class *component, int64_t length);
/* These check the array and the index. */
Value array_get(Value array, int64_t index);
void array_set(Value array, int64_t index, Value item);
/* An Object[] of the items of any seqable. */
Value array_from(Value coll);

Class *array_class_of(Class *component);
Class *array_component(const Class *array_class);
/* The class that a name like "[B" or "[Ljava.lang.String;" means, or NULL. */
Class *array_class_named(const char *name);
/* The class named "long", "int" and so on, or NULL. */
Class *primitive_class_named(const char *name);

#endif
