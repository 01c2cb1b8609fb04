/* Arrays: making them, and reading and writing their elements. */
#include "vm/collections/arrays.h"

#include "vm/base/value_list.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/numbers/tower.h"
#include "vm/seqs/seq.h"

size_t element_size(ElementKind kind)
{
    static const uint8_t sizes[] = {
        [ELEMENT_OBJECT] = sizeof(Value),
        [ELEMENT_BOOLEAN] = 1,
        [ELEMENT_BYTE] = 1,
        [ELEMENT_CHAR] = 2,
        [ELEMENT_SHORT] = 2,
        [ELEMENT_INT] = 4,
        [ELEMENT_LONG] = 8,
        [ELEMENT_FLOAT] = 4,
        [ELEMENT_DOUBLE] = 8,
    };
    return sizes[kind];
}

static Value array_alloc(Class *cls, ElementKind kind, int64_t length)
{
    if (length < 0)
        THROW(NegativeArraySizeException, "%ld", length);
    if (length > INT32_MAX)
        THROW(OutOfMemoryError, "Requested array size exceeds VM limit");
    size_t size = sizeof(Array) + (size_t)length * element_size(kind);
    Array *array =
        kind == ELEMENT_OBJECT ? heap_alloc(size) : memset(heap_alloc_bytes(size), 0, size);
    array->header.cls = cls;
    array->length = (int32_t)length;
    array->kind = kind;
    return (Value)array;
}

Value array_new(ElementKind kind, int64_t length)
{
    return array_alloc(array_class_of_kind(kind), kind, length);
}

Value array_new_of(Class *component, int64_t length)
{
    if (component == CLS(Primitive_void))
        THROW(IllegalArgumentException, "There are no arrays of void");
    return array_alloc(array_class_of(component), element_kind_of(component), length);
}

Value array_new_nested(Class *component, const Value *lengths, int dimensions)
{
    if (dimensions < 1 || dimensions > UINT8_MAX)
        THROW(IllegalArgumentException, "Wrong number of dimensions");
    Class *row_class = component;
    for (int i = 1; i < dimensions; i++)
        row_class = array_class_of(row_class);
    Value array = array_new_of(row_class, as_int(lengths[0]));
    for (int i = 0; dimensions > 1 && i < AS(Array, array)->length; i++)
        ARRAY_DATA(Value, array)[i] = array_new_nested(component, lengths + 1, dimensions - 1);
    return array;
}

Value array_copy(const Array *array, int32_t start, int64_t length)
{
    Value copy = array_alloc(array->header.cls, array->kind, length);
    size_t size = element_size(array->kind);
    int64_t available = array->length - start;
    memcpy(AS(Array, copy)->data, array->data + (size_t)start * size,
           (size_t)(length < available ? length : available) * size);
    return copy;
}

Array *as_array(Value v)
{
    if (likely(is_array(v)))
        return AS(Array, v);
    if (v == NIL)
        throw_cast(v, CLS(ArrayOf_Object)->name);
    THROW(IllegalArgumentException, "Argument is not an array: %C", v);
}

static inline ElementKind checked_kind(Value array, int64_t index)
{
    int32_t length = as_array(array)->length;
    if (unlikely(index < 0 || index >= length))
        THROW(ArrayIndexOutOfBoundsException, "Index %ld out of bounds for length %d", index,
              length);
    return AS(Array, array)->kind;
}

Value array_get(Value array, int64_t index)
{
    switch (checked_kind(array, index)) {
    case ELEMENT_BOOLEAN:
        return boolean(ARRAY_DATA(uint8_t, array)[index]);
    case ELEMENT_BYTE:
        return byte_new(ARRAY_DATA(int8_t, array)[index]);
    case ELEMENT_CHAR:
        return character(ARRAY_DATA(uint16_t, array)[index]);
    case ELEMENT_SHORT:
        return short_new(ARRAY_DATA(int16_t, array)[index]);
    case ELEMENT_INT:
        return integer_new(ARRAY_DATA(int32_t, array)[index]);
    case ELEMENT_LONG:
        return long_new(ARRAY_DATA(int64_t, array)[index]);
    case ELEMENT_FLOAT:
        return float_new(ARRAY_DATA(float, array)[index]);
    case ELEMENT_DOUBLE:
        return double_new(ARRAY_DATA(double, array)[index]);
    default:
        return ARRAY_DATA(Value, array)[index];
    }
}

/* Whether item is the sort of thing that the array holds; a number may still be out of range. */
static inline bool suits(const Array *array, Value item)
{
    switch (array->kind) {
    case ELEMENT_OBJECT:
        return array->header.cls == CLS(ArrayOf_Object) || item == NIL ||
               is_instance(item, array_component(array->header.cls));
    case ELEMENT_BOOLEAN:
        return is_boolean(item);
    case ELEMENT_CHAR:
        return is_char(item);
    case ELEMENT_FLOAT:
    case ELEMENT_DOUBLE:
        return is_number(item);
    default:
        return is_fixnum(item) || is_integer(item) || is_char(item);
    }
}

static _Noreturn void throw_unsuitable(Value array, Value item)
{
    if (AS(Array, array)->kind == ELEMENT_OBJECT)
        THROW(ArrayStoreException, "%C", item);
    THROW(IllegalArgumentException, "Cannot store %C in an array of %s", item,
          array_component(class_of(array))->name);
}

void array_set(Value array, int64_t index, Value item)
{
    ElementKind kind = checked_kind(array, index);
    if (unlikely(!suits(AS(Array, array), item)))
        throw_unsuitable(array, item);
    switch (kind) {
    case ELEMENT_BOOLEAN:
        ARRAY_DATA(uint8_t, array)[index] = item == TRUE_VALUE;
        break;
    case ELEMENT_BYTE:
        ARRAY_DATA(int8_t, array)[index] = as_byte(item);
        break;
    case ELEMENT_CHAR:
        ARRAY_DATA(uint16_t, array)[index] = char_value(item);
        break;
    case ELEMENT_SHORT:
        ARRAY_DATA(int16_t, array)[index] = as_short(item);
        break;
    case ELEMENT_INT:
        ARRAY_DATA(int32_t, array)[index] = as_int(item);
        break;
    case ELEMENT_LONG:
        ARRAY_DATA(int64_t, array)[index] = as_long(item);
        break;
    case ELEMENT_FLOAT:
        ARRAY_DATA(float, array)[index] = number_float_value(item);
        break;
    case ELEMENT_DOUBLE:
        ARRAY_DATA(double, array)[index] = as_double(item);
        break;
    case ELEMENT_OBJECT:
        ARRAY_DATA(Value, array)[index] = item;
    }
}

void array_set_reflectively(Value array, int64_t index, Value item)
{
    if (!suits(as_array(array), item))
        THROW(IllegalArgumentException, AS(Array, array)->kind == ELEMENT_OBJECT
                                            ? "array element type mismatch"
                                            : "argument type mismatch");
    array_set(array, index, item);
}

void array_fill(Value array, int32_t start, int32_t end, Value item)
{
    if (start == end)
        return;
    array_set(array, start, item);
    /* Doubles the filled part at each step. */
    size_t size = element_size(AS(Array, array)->kind), total = (size_t)(end - start) * size;
    unsigned char *bytes = AS(Array, array)->data + (size_t)start * size;
    for (size_t filled = size; filled < total; filled *= 2)
        memcpy(bytes + filled, bytes, filled < total - filled ? filled : total - filled);
}

bool array_each(Value array, Visit visit, void *data)
{
    for (int32_t i = 0; i < AS(Array, array)->length; i++)
        if (!visit(array_get(array, i), data))
            return false;
    return true;
}

Value array_from(Value coll)
{
    ValueList items = items_of(coll);
    Value array = array_new(ELEMENT_OBJECT, items.count);
    for (int i = 0; i < items.count; i++)
        ARRAY_DATA(Value, array)[i] = items.items[i];
    return array;
}
