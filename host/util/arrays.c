/* java.util.Arrays and java.lang.reflect.Array. */
#include "vm/collections/arrays.h"

#include <stdlib.h>

#include "host/util/search.h"
#include "host/util/util.h"
#include "vm/collections/equality.h"
#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/numbers/tower.h"
#include "vm/object/builtin.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"

CLASS(Arrays, "java.util.Arrays", "");
CLASS(ReflectArray, "java.lang.reflect.Array", "");

typedef struct Stretch {
    int32_t start, end;
} Stretch;

/* The stretch of args[0] that args[1] and args[2] name, or else all of it. */
static Stretch stretch_of(const Value *args, bool is_named)
{
    int32_t length = as_array(args[0])->length;
    if (!is_named)
        return (Stretch){0, length};
    Stretch stretch = {as_int(args[1]), as_int(args[2])};
    if (stretch.start > stretch.end)
        THROW(IllegalArgumentException, "fromIndex(%d) > toIndex(%d)", stretch.start, stretch.end);
    if (stretch.start < 0 || stretch.end > length)
        THROW(ArrayIndexOutOfBoundsException, "Array index out of range: %d",
              stretch.start < 0 ? stretch.start : stretch.end);
    return stretch;
}

STATIC_METHOD(Arrays, fill, 2, 4)
{
    Stretch stretch = stretch_of(args, argc == 4);
    array_fill(args[0], stretch.start, stretch.end, args[argc - 1]);
    return NIL;
}

STATIC_METHOD(Arrays, copyOf, 2, 2)
{
    return array_copy(as_array(args[0]), 0, as_int(args[1]));
}

STATIC_METHOD(Arrays, copyOfRange, 3, 3)
{
    const Array *array = as_array(args[0]);
    int32_t start = as_int(args[1]), end = as_int(args[2]);
    if (start > end)
        THROW(IllegalArgumentException, "%d > %d", start, end);
    if (start < 0 || start > array->length)
        THROW(ArrayIndexOutOfBoundsException, "Array index out of range: %d", start);
    return array_copy(array, start, end - start);
}

/* The order that Java gives two elements of the array. comparator may be nil. */
static int element_order(Value array, Value comparator, Value a, Value b)
{
    ElementKind kind = AS(Array, array)->kind;
    if (kind == ELEMENT_FLOAT || kind == ELEMENT_DOUBLE)
        return double_order(as_double(a), as_double(b));
    return compare_using(comparator, a, b);
}

#define INTEGER_ORDER(name, type)                        \
    static int name(const void *a, const void *b)        \
    {                                                    \
        type x = *(const type *)a, y = *(const type *)b; \
        return (x > y) - (x < y);                        \
    }

INTEGER_ORDER(order_bytes, int8_t)
INTEGER_ORDER(order_chars, uint16_t)
INTEGER_ORDER(order_shorts, int16_t)
INTEGER_ORDER(order_ints, int32_t)
INTEGER_ORDER(order_longs, int64_t)

static int order_floats(const void *a, const void *b)
{
    return double_order(*(const float *)a, *(const float *)b);
}

static int order_doubles(const void *a, const void *b)
{
    return double_order(*(const double *)a, *(const double *)b);
}

static void sort_primitives(Array *array, Stretch stretch)
{
    static int (*const orders[])(const void *, const void *) = {
        [ELEMENT_BOOLEAN] = order_bytes, [ELEMENT_BYTE] = order_bytes,
        [ELEMENT_CHAR] = order_chars,    [ELEMENT_SHORT] = order_shorts,
        [ELEMENT_INT] = order_ints,      [ELEMENT_LONG] = order_longs,
        [ELEMENT_FLOAT] = order_floats,  [ELEMENT_DOUBLE] = order_doubles,
    };
    size_t size = element_size(array->kind);
    qsort(array->data + (size_t)stretch.start * size, (size_t)(stretch.end - stretch.start), size,
          orders[array->kind]);
}

static void sort_objects(Value array, Stretch stretch, Value comparator)
{
    Value sort = UPCALL_BUILTIN(core_sort);
    Value items = array_copy(AS(Array, array), stretch.start, stretch.end - stretch.start);
    FOR_SEQ (cell, comparator == NIL ? call1(sort, items) : call2(sort, comparator, items))
        array_set(array, stretch.start++, seq_first(cell));
}

/* (array), (array start end), and each of those with a comparator after it. */
STATIC_METHOD(Arrays, sort, 1, 4)
{
    Stretch stretch = stretch_of(args, argc >= 3);
    bool has_comparator = argc % 2 == 0;
    if (is_array_of(args[0], ELEMENT_OBJECT))
        sort_objects(args[0], stretch, has_comparator ? args[argc - 1] : NIL);
    else if (has_comparator)
        throw_cast(args[0], "[Ljava.lang.Object;");
    else
        sort_primitives(AS(Array, args[0]), stretch);
    return NIL;
}

static int order_in_array(const Sought *sought, int64_t index)
{
    Value item = array_get(sought->items, index);
    return element_order(sought->items, sought->comparator, item, sought->key);
}

/* (array key), (array start end key), and each of those with a comparator after it. */
STATIC_METHOD(Arrays, binarySearch, 2, 5)
{
    Stretch stretch = stretch_of(args, argc >= 4);
    Value key = args[argc >= 4 ? 3 : 1], comparator = argc % 2 == 1 ? args[argc - 1] : NIL;
    Sought sought = {args[0], key, comparator, order_in_array};
    return fixnum(binary_search(sought, stretch.start, stretch.end));
}

static bool arrays_equal(Value a, Value b, bool is_deep);

/* The first index at which the arrays differ or just one of them ends, or -1. */
static int32_t first_difference(Value a, Value b, bool is_deep)
{
    check_c_stack();
    int32_t length = as_array(a)->length, other_length = as_array(b)->length, i = 0;
    for (; i < length && i < other_length; i++) {
        Value x = array_get(a, i), y = array_get(b, i);
        if (!(is_deep && is_array(x) && is_array(y) ? arrays_equal(x, y, true) : java_equals(x, y)))
            return i;
    }
    return length == other_length ? -1 : i;
}

static bool arrays_equal(Value a, Value b, bool is_deep)
{
    return a == b || (a != NIL && b != NIL && as_array(a)->kind == as_array(b)->kind &&
                      first_difference(a, b, is_deep) < 0);
}

STATIC_METHOD(Arrays, equals, 2, 2)
{
    return boolean(arrays_equal(args[0], args[1], false));
}

STATIC_METHOD(Arrays, deepEquals, 2, 2)
{
    return boolean(arrays_equal(args[0], args[1], true));
}

STATIC_METHOD(Arrays, mismatch, 2, 2)
{
    return fixnum(first_difference(args[0], args[1], false));
}

STATIC_METHOD(Arrays, compare, 2, 2)
{
    Value a = args[0], b = args[1];
    if (a == NIL || b == NIL)
        return fixnum((a != NIL) - (b != NIL));
    int32_t i = first_difference(a, b, false);
    if (i < 0 || i == AS(Array, a)->length || i == AS(Array, b)->length)
        return fixnum(AS(Array, a)->length - AS(Array, b)->length);
    return CALL_METHOD("compareTo", array_get(a, i), array_get(b, i));
}

static int32_t array_hash_code(Value array, bool is_deep)
{
    check_c_stack();
    if (array == NIL)
        return 0;
    int32_t hash = 1;
    for (int32_t i = 0; i < as_array(array)->length; i++) {
        Value item = array_get(array, i);
        hash = 31 * hash +
               (is_deep && is_array(item) ? array_hash_code(item, true) : java_hash_code(item));
    }
    return hash;
}

STATIC_METHOD(Arrays, hashCode, 1, 1)
{
    return fixnum(array_hash_code(args[0], false));
}

STATIC_METHOD(Arrays, deepHashCode, 1, 1)
{
    return fixnum(array_hash_code(args[0], true));
}

static void add_elements(Text *out, Value array, bool is_deep)
{
    check_c_stack();
    text_add_unit(out, '[');
    for (int32_t i = 0; i < as_array(array)->length; i++) {
        Value item = array_get(array, i);
        text_add_c(out, i > 0 ? ", " : "");
        if (item == NIL)
            text_add_c(out, "null");
        else if (is_deep && item == array)
            text_add_c(out, "[...]");
        else if (is_deep && is_array(item))
            add_elements(out, item, true);
        else
            text_add_str(out, item);
    }
    text_add_unit(out, ']');
}

static Value array_to_string(Value array, bool is_deep)
{
    if (array == NIL)
        return string_from_c("null");
    Text text = {0};
    add_elements(&text, array, is_deep);
    return text_to_string(&text);
}

STATIC_METHOD(Arrays, toString, 1, 1)
{
    return array_to_string(args[0], false);
}

STATIC_METHOD(Arrays, deepToString, 1, 1)
{
    return array_to_string(args[0], true);
}

/* A copy, where Java gives a view that writes through to the array. */
STATIC_METHOD(Arrays, asList, 1, 1)
{
    return array_as_list((Value)as_array(args[0]));
}

STATIC_METHOD(ReflectArray, newInstance, 2, 2)
{
    Class *component = expect(args[0], CLS(Class));
    if (!is_array(args[1]))
        return array_new_of(component, as_int(args[1]));
    Value lengths = array_from(args[1]);
    return array_new_nested(component, ARRAY_DATA(Value, lengths), AS(Array, lengths)->length);
}

STATIC_METHOD(ReflectArray, getLength, 1, 1)
{
    return fixnum(as_array(args[0])->length);
}

#define ELEMENT_ACCESS(getter, setter, converted)                  \
    STATIC_METHOD(ReflectArray, getter, 2, 2)                      \
    {                                                              \
        Value item = array_get(args[0], as_int(args[1]));          \
        return converted;                                          \
    }                                                              \
    STATIC_METHOD(ReflectArray, setter, 3, 3)                      \
    {                                                              \
        array_set_reflectively(args[0], as_int(args[1]), args[2]); \
        return NIL;                                                \
    }

ELEMENT_ACCESS(get, set, item)
ELEMENT_ACCESS(getBoolean, setBoolean, (Value)expect(item, CLS(Boolean)))
ELEMENT_ACCESS(getByte, setByte, byte_new(as_byte(item)))
ELEMENT_ACCESS(getChar, setChar, (Value)expect(item, CLS(Character)))
ELEMENT_ACCESS(getShort, setShort, short_new(as_short(item)))
ELEMENT_ACCESS(getInt, setInt, fixnum(as_int(item)))
ELEMENT_ACCESS(getLong, setLong, long_new(as_long(item)))
ELEMENT_ACCESS(getFloat, setFloat, float_new(number_float_value(item)))
ELEMENT_ACCESS(getDouble, setDouble, double_new(as_double(item)))
