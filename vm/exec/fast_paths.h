/* The common cases of the core functions that have instructions of their own. Each stores its
 * result and returns true, or returns false to leave the work to the general function. None
 * allocates, calls out or throws. Private to the interpreter. */
#ifndef FRAMELET_VM_EXEC_FAST_PATHS_H
#define FRAMELET_VM_EXEC_FAST_PATHS_H

#include "vm/collections/array.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/numbers/number.h"
#include "vm/numbers/tower.h"
#include "vm/object/type.h"
#include "vm/object/var.h"
#include "vm/seqs/chunk.h"
#include "vm/text/text.h"

#define FAST_PATH static inline __attribute__((always_inline))

FAST_PATH bool both_fixnums(Value a, Value b)
{
    return (a & b & 1) != 0;
}

FAST_PATH bool both_flonums(Value a, Value b)
{
    return (((a - 2) | (b - 2)) & 3) == 0;
}

/* Reads the operands of floating-point arithmetic, of which one may be a fixnum. */
FAST_PATH bool load_doubles(Value a, Value b, double *x, double *y)
{
    if (likely(both_flonums(a, b))) {
        *x = flonum_value(a);
        *y = flonum_value(b);
    } else if (is_flonum(a) && is_fixnum(b)) {
        *x = flonum_value(a);
        *y = (double)fixnum_value(b);
    } else if (is_fixnum(a) && is_flonum(b)) {
        *x = (double)fixnum_value(a);
        *y = flonum_value(b);
    } else {
        return false;
    }
    return true;
}

FAST_PATH bool store_double(double d, Value *result)
{
    Value encoded = flonum_encode(d);
    if (unlikely(!is_flonum(encoded)))
        return false;
    *result = encoded;
    return true;
}

FAST_PATH bool store_unless(bool overflowed, int64_t tagged, Value *result)
{
    if (unlikely(overflowed))
        return false;
    *result = (Value)tagged;
    return true;
}

/* A fixnum n is 2n + 1, so these work on the tagged words, and overflow where fixnums end. */
FAST_PATH bool fast_add(Value a, Value b, Value *result)
{
    int64_t sum;
    if (likely(both_fixnums(a, b))) {
        bool overflowed = __builtin_add_overflow((int64_t)a, (int64_t)(b - 1), &sum);
        return store_unless(overflowed, sum, result);
    }
    double x, y;
    return load_doubles(a, b, &x, &y) && store_double(x + y, result);
}

FAST_PATH bool fast_subtract(Value a, Value b, Value *result)
{
    int64_t difference;
    if (likely(both_fixnums(a, b))) {
        bool overflowed = __builtin_sub_overflow((int64_t)a, (int64_t)(b - 1), &difference);
        return store_unless(overflowed, difference, result);
    }
    double x, y;
    return load_doubles(a, b, &x, &y) && store_double(x - y, result);
}

FAST_PATH bool fast_multiply(Value a, Value b, Value *result)
{
    int64_t product;
    if (likely(both_fixnums(a, b))) {
        bool overflowed = __builtin_mul_overflow(fixnum_value(a), (int64_t)(b - 1), &product);
        return store_unless(overflowed, product + 1, result);
    }
    double x, y;
    return load_doubles(a, b, &x, &y) && store_double(x * y, result);
}

FAST_PATH bool fast_divide(Value a, Value b, Value *result)
{
    double x, y;
    return load_doubles(a, b, &x, &y) && y != 0 && store_double(x / y, result);
}

FAST_PATH bool has_positive_divisor(Value a, Value b)
{
    return both_fixnums(a, b) && fixnum_value(b) > 0;
}

FAST_PATH bool fast_quot(Value a, Value b, Value *result)
{
    if (unlikely(!has_positive_divisor(a, b)))
        return false;
    *result = fixnum(fixnum_value(a) / fixnum_value(b));
    return true;
}

FAST_PATH bool fast_rem(Value a, Value b, Value *result)
{
    if (unlikely(!has_positive_divisor(a, b)))
        return false;
    *result = fixnum(fixnum_value(a) % fixnum_value(b));
    return true;
}

FAST_PATH bool fast_mod(Value a, Value b, Value *result)
{
    if (unlikely(!has_positive_divisor(a, b)))
        return false;
    int64_t remainder = fixnum_value(a) % fixnum_value(b);
    *result = fixnum(remainder < 0 ? remainder + fixnum_value(b) : remainder);
    return true;
}

FAST_PATH bool fast_get_var(const Var *var, Value *result)
{
    Value v = __atomic_load_n(&var->fast, __ATOMIC_ACQUIRE);
    return store_unless(v == NONE, (int64_t)v, result);
}

FAST_PATH bool fast_long(Value v, Value *result)
{
    return store_unless(!is_long(v), (int64_t)v, result);
}

FAST_PATH bool fast_int(Value v, Value *result)
{
    if (is_char(v))
        v = fixnum(char_value(v));
    else if (is_immediate(v, IMMEDIATE_INTEGER))
        v = fixnum(immediate_payload(v));
    bool fits = is_fixnum(v) && fixnum_value(v) == (int32_t)fixnum_value(v);
    return store_unless(!fits, (int64_t)v, result);
}

FAST_PATH bool fast_double(Value v, Value *result)
{
    if (is_fixnum(v))
        return store_double((double)fixnum_value(v), result);
    return store_unless(!is_flonum(v), (int64_t)v, result);
}

FAST_PATH bool fast_bit_and(Value a, Value b, Value *result)
{
    return store_unless(!both_fixnums(a, b), (int64_t)(a & b), result);
}

FAST_PATH bool fast_bit_or(Value a, Value b, Value *result)
{
    return store_unless(!both_fixnums(a, b), (int64_t)(a | b), result);
}

FAST_PATH bool fast_bit_xor(Value a, Value b, Value *result)
{
    return store_unless(!both_fixnums(a, b), (int64_t)((a ^ b) | 1), result);
}

FAST_PATH bool fast_shift_left(Value a, Value b, Value *result)
{
    int64_t shifted = (int64_t)((uint64_t)fixnum_value(a) << (fixnum_value(b) & 63));
    bool fits = both_fixnums(a, b) && fixnum_value(fixnum(shifted)) == shifted;
    return store_unless(!fits, (int64_t)fixnum(shifted), result);
}

FAST_PATH bool fast_shift_right(Value a, Value b, Value *result)
{
    Value shifted = fixnum(fixnum_value(a) >> (fixnum_value(b) & 63));
    return store_unless(!both_fixnums(a, b), (int64_t)shifted, result);
}

FAST_PATH bool fast_shift_unsigned(Value a, Value b, Value *result)
{
    return fixnum_value(a) >= 0 && fast_shift_right(a, b, result);
}

FAST_PATH bool fast_count(Value coll, Value *result)
{
    if (is_plain_vector(coll))
        *result = fixnum(AS(Vector, coll)->count);
    else if (is_string(coll))
        *result = fixnum(AS(String, coll)->length);
    else if (has_class(coll, CLS(ArrayChunk)))
        *result = fixnum(AS(Chunk, coll)->count);
    else
        return false;
    return true;
}

FAST_PATH bool is_index_below(Value index, int32_t count)
{
    return is_fixnum(index) && (uint64_t)fixnum_value(index) < (uint64_t)count;
}

FAST_PATH bool fast_char_at(Value string, Value index, Value *result)
{
    if (!is_string(string) || !is_index_below(index, AS(String, string)->length))
        return false;
    *result = character(AS(String, string)->units[fixnum_value(index)]);
    return true;
}

FAST_PATH bool fast_chunk_item(Value chunk, Value index, Value *result)
{
    if (!has_class(chunk, CLS(ArrayChunk)) ||
        !is_index_below(index, (int32_t)AS(Chunk, chunk)->count))
        return false;
    *result = AS(Chunk, chunk)->items[fixnum_value(index)];
    return true;
}

FAST_PATH bool fast_nth(Value coll, Value index, Value *result)
{
    if (unlikely(!is_plain_vector(coll)))
        return fast_chunk_item(coll, index, result) || fast_char_at(coll, index, result);
    if (!is_index_below(index, AS(Vector, coll)->count))
        return false;
    const Vector *vector = AS(Vector, coll);
    *result = vector->count <= VECTOR_WIDTH ? vector->tail[fixnum_value(index)]
                                            : vector_at(coll, fixnum_value(index));
    return true;
}

FAST_PATH bool fast_aget(Value array, Value index, Value *result)
{
    if (!is_array(array) || !is_index_below(index, AS(Array, array)->length))
        return false;
    int64_t i = fixnum_value(index);
    switch (AS(Array, array)->kind) {
    case ELEMENT_OBJECT:
        *result = ARRAY_DATA(Value, array)[i];
        return true;
    case ELEMENT_DOUBLE:
        return store_double(ARRAY_DATA(double, array)[i], result);
    case ELEMENT_LONG: {
        int64_t n = ARRAY_DATA(int64_t, array)[i];
        return store_unless(fixnum_value(fixnum(n)) != n, (int64_t)fixnum(n), result);
    }
    case ELEMENT_INT:
        *result = integer_new(ARRAY_DATA(int32_t, array)[i]);
        return true;
    case ELEMENT_BYTE:
        *result = byte_new(ARRAY_DATA(int8_t, array)[i]);
        return true;
    case ELEMENT_BOOLEAN:
        *result = boolean(ARRAY_DATA(uint8_t, array)[i]);
        return true;
    case ELEMENT_CHAR:
        *result = character(ARRAY_DATA(uint16_t, array)[i]);
        return true;
    default:
        return false;
    }
}

/* For a key that equals only itself. */
FAST_PATH Value array_map_get_identical(const ArrayMap *map, Value key, Value missing)
{
    for (int i = 0; i < 2 * map->count; i += 2) {
        if (map->pairs[i] == key)
            return map->pairs[i + 1];
    }
    return missing;
}

FAST_PATH bool fast_get_keyword(Value coll, Value keyword, Value *result)
{
    if (unlikely(!is_object(coll)))
        return false;
    const Class *cls = AS(Object, coll)->cls;
    if (likely(cls == CLS(ArrayMap))) {
        *result = array_map_get_identical(AS(ArrayMap, coll), keyword, NIL);
        return true;
    }
    const Type *type = (const Type *)cls;
    if (!(cls->flags & CLASS_DEFINED) || type->kind != TYPE_RECORD)
        return false;
    for (int i = 0; i < type->field_count; i++) {
        if (type->field_keys[i] == keyword) {
            *result = AS(Instance, coll)->fields[i];
            return true;
        }
    }
    return false;
}

#endif
