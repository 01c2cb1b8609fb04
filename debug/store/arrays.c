/* The kinds of Java arrays, but for byte arrays, which are an instruction of their own. */
#include "debug/store/kind.h"
#include "vm/collections/array.h"

static const size_t element_sizes[] = {
    [ELEMENT_BOOLEAN] = 1, [ELEMENT_BYTE] = 1, [ELEMENT_CHAR] = 2,  [ELEMENT_SHORT] = 2,
    [ELEMENT_INT] = 4,     [ELEMENT_LONG] = 8, [ELEMENT_FLOAT] = 4, [ELEMENT_DOUBLE] = 8,
};

KIND(primitive_array, "primitive-array")
{
    Class *component = primitive_class_named(take_name(parts));
    if (component == NULL)
        throw_damaged("an array has no primitive type");
    ElementKind kind = AS(Array, array_new_of(component, 0))->kind;
    const Array *bytes = AS(Array, take_of(parts, array_class_named("[B")));
    size_t length = (size_t)bytes->length / element_sizes[kind];
    Array *array = AS(Array, array_new(kind, (int64_t)length));
    memcpy(array->data, bytes->data, length * element_sizes[kind]);
    return (Value)array;
}

static void fill_object_array(Value shell, Parts *contents)
{
    const Class *component = array_component(class_of(shell));
    for (int32_t i = 0; i < AS(Array, shell)->length; i++) {
        Value item = take(contents);
        /* A placeholder or a mask is of no use in an array of strings. */
        ARRAY_DATA(Value, shell)[i] = is_instance(item, component) ? item : NIL;
    }
}

SHELL_KIND(object_array, "object-array")
{
    Value component = take(parts);
    if (!is_class(component) || (AS(Class, component)->flags & CLASS_PRIMITIVE))
        component = (Value)CLS(Object);
    return array_new_of(AS(Class, component), take_index(parts, bytes_left(parts)));
}

const Kind *describe_array(Encoder *encoder, Value v)
{
    const Array *array = AS(Array, v);
    const Class *component = array_component(class_of(v));
    if (array->kind == ELEMENT_OBJECT) {
        add_part(encoder, (Value)component);
        add_part(encoder, fixnum(array->length));
        begin_contents(encoder);
        for (int32_t i = 0; i < array->length; i++)
            add_each_item(ARRAY_DATA(Value, v)[i], encoder);
        return &object_array_kind;
    }
    size_t size = (size_t)array->length * element_sizes[array->kind];
    Value bytes = array_new(ELEMENT_BYTE, (int64_t)size);
    memcpy(AS(Array, bytes)->data, array->data, size);
    add_name(encoder, component->name);
    add_part(encoder, bytes);
    return &primitive_array_kind;
}
