/* The array functions of clojure.core. */
#include "vm/collections/arrays.h"

#include "vm/exec/error.h"
#include "vm/numbers/tower.h"
#include "vm/object/builtin.h"
#include "vm/seqs/seq.h"

static inline int64_t as_index(Value v)
{
    return likely(is_fixnum(v)) ? fixnum_value(v) : as_int(v);
}

/* The element of args[0] that the `count` indexes after it lead to. */
static inline Value follow_indexes(const Value *args, int count)
{
    Value found = args[0];
    for (int i = 1; i <= count; i++)
        found = array_get(found, as_index(args[i]));
    return found;
}

BUILTIN(core_aget, "aget", 2, VARIADIC, "([array idx] [array idx & idxs])",
        "Gives the element of an array at idx. Further indexes reach into nested arrays.")
{
    return follow_indexes(args, argc - 1);
}

#define SETTER_ARGLISTS "([array idx val] [array idx idx2 & idxv])"

BUILTIN(core_aset, "aset", 3, VARIADIC, SETTER_ARGLISTS,
        "Stores the last argument in the array at idx, and gives it. Further indexes reach into "
        "nested arrays.")
{
    array_set(follow_indexes(args, argc - 3), as_index(args[argc - 2]), args[argc - 1]);
    return args[argc - 1];
}

/* What the cast function of that kind gives. */
static Value cast_to(ElementKind kind, Value v)
{
    switch (kind) {
    case ELEMENT_BOOLEAN:
        return boolean(is_truthy(v));
    case ELEMENT_BYTE:
        return byte_new(as_byte(v));
    case ELEMENT_CHAR:
        return character(as_code_unit(v));
    case ELEMENT_SHORT:
        return short_new(as_short(v));
    case ELEMENT_INT:
        return integer_new(as_int(v));
    case ELEMENT_LONG:
        return long_new(as_long(v));
    case ELEMENT_FLOAT:
        return float_new(as_float(v));
    case ELEMENT_DOUBLE:
        return double_new(as_double(v));
    default:
        return v;
    }
}

/* What int-array and its kin store for v: a number loses whatever does not fit. */
static Value truncate_to(ElementKind kind, Value v)
{
    switch (kind) {
    case ELEMENT_BOOLEAN:
        return (Value)expect(v, CLS(Boolean));
    case ELEMENT_BYTE:
        return byte_new((int8_t)number_int_value(v));
    case ELEMENT_CHAR:
        return (Value)expect(v, CLS(Character));
    case ELEMENT_SHORT:
        return short_new((int16_t)number_int_value(v));
    case ELEMENT_INT:
        return integer_new(number_int_value(v));
    case ELEMENT_LONG:
        return long_new(number_long_value(v));
    case ELEMENT_FLOAT:
        return float_new(number_float_value(v));
    default:
        return cast_to(kind, v);
    }
}

static Value set_as(ElementKind kind, const Value *args, int argc)
{
    Value array = follow_indexes(args, argc - 3);
    if (as_array(array)->kind < kind)
        THROW(IllegalArgumentException, "argument type mismatch");
    array_set_reflectively(array, as_index(args[argc - 2]), cast_to(kind, args[argc - 1]));
    return args[argc - 1];
}

typedef struct Filling {
    Value array;
    int32_t count;
} Filling;

static bool fill_next(Value item, void *data)
{
    Filling *filling = data;
    const Array *array = AS(Array, filling->array);
    array_set(filling->array, filling->count++, truncate_to(array->kind, item));
    return filling->count < array->length;
}

static bool is_initial_value(ElementKind kind, Value v)
{
    return kind == ELEMENT_BOOLEAN ? is_boolean(v)
           : kind == ELEMENT_CHAR  ? is_char(v)
                                   : is_number(v);
}

static Value primitive_array(ElementKind kind, const Value *args, int argc)
{
    if (argc == 1 && is_number(args[0]))
        return array_new(kind, as_int(args[0]));
    Value contents = argc == 1 ? array_from(args[0]) : args[1];
    Value array = array_new(kind, argc == 1 ? AS(Array, contents)->length : as_int(args[0]));
    if (is_initial_value(kind, contents))
        array_fill(array, 0, AS(Array, array)->length, truncate_to(kind, contents));
    else if (AS(Array, array)->length > 0)
        seq_each(contents, fill_next, &(Filling){array, 0});
    return array;
}

static Value assert_kind(ElementKind kind, Value v)
{
    if (v != NIL && !is_array_of(v, kind))
        throw_cast(v, array_class_of_kind(kind)->name);
    return v;
}

/* int-array, ints and aset-int, and likewise for each other type. */
#define PRIMITIVE_FUNCTIONS(type, kind)                                                          \
    BUILTIN(core_##type##_array, #type "-array", 1, 2, "([size-or-seq] [size init-val-or-seq])", \
            "Makes an array of " #type                                                           \
            "s: of a given size, of the items of a collection, or of a "                         \
            "size and filled from one value or a collection.")                                   \
    {                                                                                            \
        return primitive_array(kind, args, argc);                                                \
    }                                                                                            \
    BUILTIN(core_##type##s, #type "s", 1, 1, "([xs])",                                           \
            "Gives xs, which must be an array of " #type "s or nil.")                            \
    {                                                                                            \
        return assert_kind(kind, args[0]);                                                       \
    }                                                                                            \
    BUILTIN(core_aset_##type, "aset-" #type, 3, VARIADIC, SETTER_ARGLISTS,                       \
            "Like aset, but casts the value with `" #type "` first.")                            \
    {                                                                                            \
        return set_as(kind, args, argc);                                                         \
    }

PRIMITIVE_FUNCTIONS(boolean, ELEMENT_BOOLEAN)
PRIMITIVE_FUNCTIONS(byte, ELEMENT_BYTE)
PRIMITIVE_FUNCTIONS(char, ELEMENT_CHAR)
PRIMITIVE_FUNCTIONS(short, ELEMENT_SHORT)
PRIMITIVE_FUNCTIONS(int, ELEMENT_INT)
PRIMITIVE_FUNCTIONS(long, ELEMENT_LONG)
PRIMITIVE_FUNCTIONS(float, ELEMENT_FLOAT)
PRIMITIVE_FUNCTIONS(double, ELEMENT_DOUBLE)

BUILTIN(core_is_bytes, "bytes?", 1, 1, "([x])", "Whether x is an array of bytes.")
{
    return boolean(is_array_of(args[0], ELEMENT_BYTE));
}

BUILTIN(core_alength, "alength", 1, 1, "([array])", "Gives the number of elements in an array.")
{
    return fixnum(as_array(args[0])->length);
}

BUILTIN(core_aclone, "aclone", 1, 1, "([array])", "Gives a new array with the same elements.")
{
    const Array *array = as_array(args[0]);
    return array_copy(array, 0, array->length);
}

BUILTIN(core_make_array, "make-array", 2, VARIADIC, "([type len] [type dim & more-dims])",
        "Makes an array for values of the class `type`, nested if more than one length is given. "
        "For a primitive type use Long/TYPE and the like.")
{
    return array_new_nested(expect(args[0], CLS(Class)), args + 1, argc - 1);
}

BUILTIN(core_object_array, "object-array", 1, 1, "([size-or-seq])",
        "Makes an array of objects, of a given size or of the items of a collection.")
{
    return is_number(args[0]) ? array_new(ELEMENT_OBJECT, as_int(args[0])) : array_from(args[0]);
}

BUILTIN(core_to_array, "to-array", 1, 1, "([coll])",
        "Gives the items of coll as an array of objects; coll itself if it is one.")
{
    Value coll = args[0];
    if (is_number(coll) || is_boolean(coll) || is_char(coll))
        THROW(RuntimeException, "Unable to convert: class %C to Object[]", coll);
    return is_array_of(coll, ELEMENT_OBJECT) ? coll : array_from(coll);
}

BUILTIN(core_into_array, "into-array", 1, 2, "([aseq] [type aseq])",
        "Gives the items of aseq as an array for the class `type`, or for the class of the first "
        "item.")
{
    const Array *items = AS(Array, array_from(args[argc - 1]));
    Value first = items->length > 0 ? ARRAY_DATA(Value, items)[0] : NIL;
    Class *component = argc == 2      ? expect(args[0], CLS(Class))
                       : first == NIL ? CLS(Object)
                                      : class_of(first);
    Value array = array_new_of(component, items->length);
    ElementKind kind = AS(Array, array)->kind;
    for (int32_t i = 0; i < items->length; i++) {
        Value item = ARRAY_DATA(Value, items)[i];
        array_set_reflectively(array, i, kind == ELEMENT_BOOLEAN ? item : cast_to(kind, item));
    }
    return array;
}
