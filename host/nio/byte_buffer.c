/* java.nio.ByteBuffer and ByteOrder. Programs call these once for each number, so they are in C. */
#include "host/nio/byte_buffer.h"

#include "host/io/families.h"
#include "vm/collections/array.h"
#include "vm/collections/vector.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"

#define NO_BUFFER_MARK (-1)
#define MACHINE_IS_LITTLE_ENDIAN (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__)

/* Byte orders. The C library has macros with the names of the two. */

#undef BIG_ENDIAN
#undef LITTLE_ENDIAN

static Value byte_order(bool is_little_endian)
{
    extern Class class_ByteOrder;
    static const Object orders[] = {{&class_ByteOrder}, {&class_ByteOrder}};
    return (Value)&orders[is_little_endian];
}

static void order_to_string(Value self, Text *out)
{
    text_add_c(out, self == byte_order(true) ? "LITTLE_ENDIAN" : "BIG_ENDIAN");
}

CLASS(ByteOrder, "java.nio.ByteOrder", "", .to_string = order_to_string);

STATIC_FIELD(ByteOrder, BIG_ENDIAN)
{
    return byte_order(false);
}

STATIC_FIELD(ByteOrder, LITTLE_ENDIAN)
{
    return byte_order(true);
}

STATIC_RETURNING(ByteOrder, nativeOrder, 0, 0, byte_order(MACHINE_IS_LITTLE_ENDIAN))

/* Buffers as values */

static uint8_t *byte_at(const ByteBuffer *buffer, int32_t index)
{
    return ARRAY_DATA(uint8_t, buffer->array) + buffer->offset + index;
}

static Items remaining_bytes(const ByteBuffer *buffer)
{
    int32_t position = buffer->position, limit = buffer->limit;
    return (Items){byte_at(buffer, position), limit > position ? (size_t)(limit - position) : 0};
}

static int32_t buffer_hash_code(Value self)
{
    Items bytes = remaining_bytes(AS(ByteBuffer, self));
    int32_t hash = 1;
    for (size_t i = bytes.count; i > 0; i--)
        hash = 31 * hash + ((const int8_t *)bytes.start)[i - 1];
    return hash;
}

bool is_byte_buffer(Value v)
{
    return is_object(v) && AS(Object, v)->cls->ops->hash_code == buffer_hash_code;
}

static ByteBuffer *as_buffer(Value v)
{
    if (unlikely(!is_byte_buffer(v)))
        throw_cast(v, "java.nio.ByteBuffer");
    return AS(ByteBuffer, v);
}

static int buffer_compare(Value self, Value other)
{
    Items a = remaining_bytes(as_buffer(self)), b = remaining_bytes(as_buffer(other));
    for (size_t i = 0; i < a.count && i < b.count; i++) {
        int difference = ((const int8_t *)a.start)[i] - ((const int8_t *)b.start)[i];
        if (difference != 0)
            return difference;
    }
    return (int)a.count - (int)b.count;
}

static bool buffer_equals(Value self, Value other)
{
    return is_byte_buffer(other) && buffer_compare(self, other) == 0;
}

static void buffer_to_string(Value self, Text *out)
{
    const ByteBuffer *buffer = AS(ByteBuffer, self);
    text_format(out, "%C[pos=%d lim=%d cap=%d]", self, buffer->position, buffer->limit,
                buffer->capacity);
}

#define BUFFER_OPS                                                                     \
    .equals = buffer_equals, .hash_code = buffer_hash_code, .compare = buffer_compare, \
    .to_string = buffer_to_string

CLASS(ByteBuffer, "java.nio.ByteBuffer", "java.nio.Buffer java.lang.Comparable");
CLASS(HeapByteBuffer, "java.nio.HeapByteBuffer", "java.nio.ByteBuffer", BUFFER_OPS);
CLASS(HeapByteBufferR, "java.nio.HeapByteBufferR", "java.nio.HeapByteBuffer", BUFFER_OPS);
CLASS(DirectByteBuffer, "java.nio.DirectByteBuffer", "java.nio.ByteBuffer", BUFFER_OPS);
CLASS(DirectByteBufferR, "java.nio.DirectByteBufferR", "java.nio.DirectByteBuffer", BUFFER_OPS);

/* Making buffers */

/* Every new buffer is big-endian, even one that is made from a little-endian one. */
static Value buffer_new(ByteBuffer fields)
{
    ByteBuffer *buffer = NEW(ByteBuffer);
    *buffer = fields;
    buffer->is_little_endian = false;
    if (fields.is_direct)
        buffer->header.cls = fields.is_read_only ? CLS(DirectByteBufferR) : CLS(DirectByteBuffer);
    else
        buffer->header.cls = fields.is_read_only ? CLS(HeapByteBufferR) : CLS(HeapByteBuffer);
    return (Value)buffer;
}

static Value buffer_on(Value bytes, bool is_direct)
{
    int32_t size = (int32_t)array_argument(BYTES, &bytes, 1).count;
    return buffer_new((ByteBuffer){.array = bytes,
                                   .capacity = size,
                                   .limit = size,
                                   .mark = NO_BUFFER_MARK,
                                   .is_direct = is_direct});
}

Value byte_buffer_wrap(Value bytes)
{
    return buffer_on(bytes, false);
}

static Value allocate(Value capacity, bool is_direct)
{
    if (as_int(capacity) < 0)
        THROW(IllegalArgumentException, "capacity < 0: (%d < 0)", as_int(capacity));
    return buffer_on(array_new(ELEMENT_BYTE, as_int(capacity)), is_direct);
}

STATIC_RETURNING(ByteBuffer, allocate, 1, 1, allocate(args[0], false))
STATIC_RETURNING(ByteBuffer, allocateDirect, 1, 1, allocate(args[0], true))

STATIC_METHOD(ByteBuffer, wrap, 1, 3)
{
    Items part = array_argument(BYTES, args, argc);
    ByteBuffer *buffer = AS(ByteBuffer, byte_buffer_wrap(args[0]));
    buffer->position = (int32_t)((uint8_t *)part.start - byte_at(buffer, 0));
    buffer->limit = buffer->position + (int32_t)part.count;
    return (Value)buffer;
}

/* Bounds */

/* The bytes at an index that the program names. */
static uint8_t *bytes_at(const ByteBuffer *buffer, int32_t index, int64_t count)
{
    if (unlikely(index < 0 || count < 0 || index + count > buffer->limit))
        THROW_BARE(IndexOutOfBoundsException);
    return byte_at(buffer, index);
}

/* The bytes at the position, which moves past them. */
static uint8_t *advance(ByteBuffer *buffer, size_t count, Class *complaint)
{
    int32_t position = buffer->position;
    if (unlikely(position + (int64_t)count > buffer->limit))
        throw_bare(complaint);
    buffer->position = position + (int32_t)count;
    return byte_at(buffer, position);
}

static uint8_t *next_to_read(ByteBuffer *buffer, size_t count)
{
    return advance(buffer, count, CLS(BufferUnderflowException));
}

static uint8_t *next_to_write(ByteBuffer *buffer, size_t count)
{
    return advance(buffer, count, CLS(BufferOverflowException));
}

static ByteBuffer *as_writable(Value v)
{
    if (unlikely(as_buffer(v)->is_read_only))
        THROW_BARE(ReadOnlyBufferException);
    return AS(ByteBuffer, v);
}

Items byte_buffer_take_remaining(Value v)
{
    ByteBuffer *buffer = as_buffer(v);
    size_t count = remaining_bytes(buffer).count;
    return (Items){next_to_read(buffer, count), count};
}

static int32_t checked_bound(Value given, const char *name, int32_t most, const char *most_name)
{
    int32_t bound = as_int(given);
    if (bound < 0)
        THROW(IllegalArgumentException, "%s < 0: (%d < 0)", name, bound);
    if (bound > most)
        THROW(IllegalArgumentException, "%s > %s: (%d > %d)", name, most_name, bound, most);
    return bound;
}

static Value set_bounds(ByteBuffer *buffer, int32_t position, int32_t limit, int32_t mark)
{
    buffer->position = position < limit ? position : limit;
    buffer->limit = limit;
    buffer->mark = mark <= position && mark <= limit ? mark : NO_BUFFER_MARK;
    return (Value)buffer;
}

METHOD(ByteBuffer, position, 0, 1)
{
    ByteBuffer *buffer = as_buffer(args[0]);
    if (argc == 1)
        return fixnum(buffer->position);
    int32_t position = checked_bound(args[1], "newPosition", buffer->limit, "limit");
    return set_bounds(buffer, position, buffer->limit, buffer->mark);
}

METHOD(ByteBuffer, limit, 0, 1)
{
    ByteBuffer *buffer = as_buffer(args[0]);
    if (argc == 1)
        return fixnum(buffer->limit);
    int32_t limit = checked_bound(args[1], "newLimit", buffer->capacity, "capacity");
    return set_bounds(buffer, buffer->position, limit, buffer->mark);
}

METHOD(ByteBuffer, mark, 0, 0)
{
    ByteBuffer *buffer = as_buffer(args[0]);
    return set_bounds(buffer, buffer->position, buffer->limit, buffer->position);
}

METHOD(ByteBuffer, reset, 0, 0)
{
    ByteBuffer *buffer = as_buffer(args[0]);
    int32_t mark = buffer->mark;
    if (mark == NO_BUFFER_MARK)
        THROW_BARE(InvalidMarkException);
    return set_bounds(buffer, mark, buffer->limit, mark);
}

static Value restart(Value buffer, int32_t limit)
{
    return set_bounds(AS(ByteBuffer, buffer), 0, limit, NO_BUFFER_MARK);
}

METHOD_RETURNING(ByteBuffer, clear, 0, 0, restart(args[0], as_buffer(args[0])->capacity))
METHOD_RETURNING(ByteBuffer, flip, 0, 0, restart(args[0], as_buffer(args[0])->position))
METHOD_RETURNING(ByteBuffer, rewind, 0, 0, restart(args[0], as_buffer(args[0])->limit))
METHOD_RETURNING(ByteBuffer, capacity, 0, 0, fixnum(as_buffer(args[0])->capacity))
METHOD_RETURNING(ByteBuffer, remaining, 0, 0,
                 fixnum((int64_t)remaining_bytes(as_buffer(args[0])).count))
METHOD_RETURNING(ByteBuffer, hasRemaining, 0, 0,
                 boolean(remaining_bytes(as_buffer(args[0])).count > 0))
METHOD_RETURNING(ByteBuffer, isDirect, 0, 0, boolean(as_buffer(args[0])->is_direct))
METHOD_RETURNING(ByteBuffer, isReadOnly, 0, 0, boolean(as_buffer(args[0])->is_read_only))

METHOD(ByteBuffer, compact, 0, 0)
{
    ByteBuffer *buffer = as_writable(args[0]);
    Items kept = remaining_bytes(buffer);
    memmove(byte_at(buffer, 0), kept.start, kept.count);
    return set_bounds(buffer, (int32_t)kept.count, buffer->capacity, NO_BUFFER_MARK);
}

METHOD(ByteBuffer, order, 0, 1)
{
    ByteBuffer *buffer = as_buffer(args[0]);
    if (argc == 1)
        return byte_order(buffer->is_little_endian);
    if (args[1] != NIL)
        expect(args[1], CLS(ByteOrder));
    buffer->is_little_endian = args[1] != byte_order(false);
    return args[0];
}

/* Sharing the bytes */

static const ByteBuffer *with_open_array(Value v)
{
    if (as_buffer(v)->is_direct)
        THROW_BARE(UnsupportedOperationException);
    return as_writable(v);
}

METHOD_RETURNING(ByteBuffer, hasArray, 0, 0, boolean(has_class(args[0], CLS(HeapByteBuffer))))
METHOD_RETURNING(ByteBuffer, array, 0, 0, with_open_array(args[0])->array)
METHOD_RETURNING(ByteBuffer, arrayOffset, 0, 0, fixnum(with_open_array(args[0])->offset))
METHOD_RETURNING(ByteBuffer, duplicate, 0, 0, buffer_new(*as_buffer(args[0])))

METHOD(ByteBuffer, asReadOnlyBuffer, 0, 0)
{
    ByteBuffer copy = *as_buffer(args[0]);
    copy.is_read_only = true;
    return buffer_new(copy);
}

METHOD(ByteBuffer, slice, 0, 2)
{
    if (argc == 2)
        THROW(IllegalArgumentException, "slice takes an index and a length, or neither");
    ByteBuffer part = *as_buffer(args[0]);
    int32_t start = argc == 3 ? as_int(args[1]) : part.position;
    int32_t size = argc == 3 ? as_int(args[2]) : part.limit - start;
    bytes_at(&part, start, size);
    part.offset += start;
    part.capacity = size;
    set_bounds(&part, 0, size, NO_BUFFER_MARK);
    return buffer_new(part);
}

/* Numbers. The size is a constant at each use, so that each becomes a load or a store. */

/* Turns the `size` bytes at the start of a word into a number, or back. */
static inline uint64_t in_order(const ByteBuffer *buffer, uint64_t bits, size_t size)
{
    _Static_assert(MACHINE_IS_LITTLE_ENDIAN, "the low bytes of a word must come first");
    return buffer->is_little_endian ? bits : __builtin_bswap64(bits) >> (64 - 8 * size);
}

/* args holds the buffer, and perhaps an index. */
static inline uint64_t get_bits(const Value *args, int argc, size_t size)
{
    ByteBuffer *buffer = as_buffer(args[0]);
    uint64_t bits = 0;
    const uint8_t *source =
        argc == 1 ? next_to_read(buffer, size) : bytes_at(buffer, as_int(args[1]), (int64_t)size);
    memcpy(&bits, source, size);
    return in_order(buffer, bits, size);
}

/* args holds the buffer, perhaps an index, and the number that bits stands for. */
static inline Value put_bits(const Value *args, int argc, size_t size, uint64_t bits)
{
    ByteBuffer *buffer = as_writable(args[0]);
    bits = in_order(buffer, bits, size);
    uint8_t *target =
        argc == 2 ? next_to_write(buffer, size) : bytes_at(buffer, as_int(args[1]), (int64_t)size);
    memcpy(target, &bits, size);
    return args[0];
}

static uint64_t narrow_bits(Value number, int64_t most, const char *type)
{
    int64_t n = as_long(number);
    if (n > most || n < -most - 1)
        THROW(IllegalArgumentException, "Value out of range for %s: %ld", type, n);
    return (uint64_t)n;
}

static uint64_t char_bits(Value v)
{
    if (!is_char(v))
        throw_cast(v, "java.lang.Character");
    return char_value(v);
}

typedef union Floating {
    uint64_t bits;
    float as_float;
    double as_double;
} Floating;

#define NUMBER_MEMBERS(Type, size, from_bits, to_bits) \
    METHOD(ByteBuffer, get##Type, 0, 1)                \
    {                                                  \
        uint64_t bits = get_bits(args, argc, size);    \
        return from_bits;                              \
    }                                                  \
    METHOD(ByteBuffer, put##Type, 1, 2)                \
    {                                                  \
        Value given = args[argc - 1];                  \
        return put_bits(args, argc, size, to_bits);    \
    }

NUMBER_MEMBERS(Char, 2, character((uint16_t)bits), char_bits(given))
NUMBER_MEMBERS(Short, 2, IMMEDIATE(IMMEDIATE_SHORT, (int16_t)bits),
               narrow_bits(given, INT16_MAX, "short"))
NUMBER_MEMBERS(Int, 4, IMMEDIATE(IMMEDIATE_INTEGER, bits), (uint64_t)as_int(given))
NUMBER_MEMBERS(Long, 8, long_new((int64_t)bits), (uint64_t)as_long(given))
NUMBER_MEMBERS(Float, 4, float_new((Floating){.bits = bits}.as_float),
               (Floating){.as_float = (float)as_double(given)}.bits)
NUMBER_MEMBERS(Double, 8, double_new((Floating){.bits = bits}.as_double),
               (Floating){.as_double = as_double(given)}.bits)

/* Bytes: one, or those of an array or of its part; at the position, or at an index. */

METHOD(ByteBuffer, get, 0, 4)
{
    if (argc == 1 || (argc == 2 && is_number(args[1])))
        return IMMEDIATE(IMMEDIATE_BYTE, (int8_t)get_bits(args, argc, 1));
    ByteBuffer *buffer = as_buffer(args[0]);
    int array_at = is_number(args[1]) ? 2 : 1;
    Items target = array_argument(BYTES, args + array_at, argc - array_at);
    const uint8_t *source = array_at == 1
                                ? next_to_read(buffer, target.count)
                                : bytes_at(buffer, as_int(args[1]), (int64_t)target.count);
    memmove(target.start, source, target.count);
    return args[0];
}

static Value put_buffer(ByteBuffer *buffer, ByteBuffer *source)
{
    if (source == buffer)
        THROW(IllegalArgumentException, "The source buffer is this buffer");
    Items bytes = remaining_bytes(source);
    memmove(next_to_write(buffer, bytes.count), bytes.start, bytes.count);
    next_to_read(source, bytes.count);
    return (Value)buffer;
}

/* args holds what follows the index: an array or a buffer, and perhaps an offset and a length. */
static Items bytes_to_put(const Value *args, int argc)
{
    if (argc != 3 || !is_byte_buffer(args[0]))
        return array_argument(BYTES, args, argc);
    int32_t count = as_int(args[2]);
    return (Items){bytes_at(AS(ByteBuffer, args[0]), as_int(args[1]), count), (size_t)count};
}

METHOD(ByteBuffer, put, 1, 4)
{
    if (argc <= 3 && is_number(args[argc - 1]))
        return put_bits(args, argc, 1, narrow_bits(args[argc - 1], INT8_MAX, "byte"));
    ByteBuffer *buffer = as_writable(args[0]);
    if (argc == 2 && is_byte_buffer(args[1]))
        return put_buffer(buffer, AS(ByteBuffer, args[1]));
    bool has_index = is_number(args[1]);
    Items source =
        has_index ? bytes_to_put(args + 2, argc - 2) : array_argument(BYTES, args + 1, argc - 1);
    uint8_t *target = has_index ? bytes_at(buffer, as_int(args[1]), (int64_t)source.count)
                                : next_to_write(buffer, source.count);
    memmove(target, source.start, source.count);
    return args[0];
}

HOST_INTERNAL(rt_byte_buffer_parts, "byte-buffer-parts", 1, 1, "([buffer])",
              "Gives a buffer's array, its offset in that, and whether it is direct.")
{
    if (!is_byte_buffer(args[0]))
        throw_cast(args[0], "java.nio.ByteBuffer");
    const ByteBuffer *buffer = AS(ByteBuffer, args[0]);
    return VECTOR_OF(buffer->array, fixnum(buffer->offset), boolean(buffer->is_direct));
}
