/* The decoder: a stack machine that runs the instructions of wire.h. */
#include "debug/store/kind.h"
#include "debug/store/wire.h"
#include "vm/base/identity_table.h"
#include "vm/collections/array.h"
#include "vm/numbers/number.h"
#include "vm/numbers/tower.h"

extern const Kind __start_framelet_kinds[], __stop_framelet_kinds[];

typedef struct Deferred {
    void (*change)(Value target, Parts *parts);
    Value target;
    Parts parts;
} Deferred;

struct Decoder {
    FileReader *reader;
    ValueList stack, objects;
    LIST_OF(const Kind *) kinds;
    IdentityTable shells; /* from the number of each that is still empty to its kind */
    int64_t empty_shell_count;
    LIST_OF(Deferred) deferred;
};

Decoder *decoder_new(FileReader *reader)
{
    Decoder *decoder = NEW(Decoder);
    decoder->reader = reader;
    return decoder;
}

int64_t bytes_left(const Parts *parts)
{
    return parts->decoder->reader->end - parts->decoder->reader->next;
}

void defer(const Parts *parts, void (*change)(Value target, Parts *parts), Value target)
{
    Value *copy = NEW_ARRAY(Value, parts->left + 1);
    memcpy(copy, parts->next, (size_t)parts->left * sizeof(Value));
    LIST_PUSH(parts->decoder->deferred,
              (Deferred){change, target, {parts->decoder, copy, parts->left}});
}

void decoder_finish(Decoder *decoder)
{
    for (int i = 0; i < decoder->deferred.count; i++) {
        Deferred deferred = decoder->deferred.items[i];
        deferred.change(deferred.target, &deferred.parts);
    }
    decoder->deferred.count = 0;
}

static int64_t get_signed(FileReader *reader)
{
    uint64_t number = get_number(reader);
    return (int64_t)(number >> 1) ^ -(int64_t)(number & 1);
}

static int get_below(FileReader *reader, int limit, const char *what)
{
    uint64_t number = get_number(reader);
    if (number >= (uint64_t)limit)
        throw_damaged("%s is missing", what);
    return (int)number;
}

static Value get_string(FileReader *reader)
{
    String *string = string_alloc(get_count(reader));
    for (int32_t i = 0; i < string->length; i++)
        string->units[i] = (uint16_t)get_number(reader);
    return (Value)string;
}

static Value get_byte_array(FileReader *reader)
{
    size_t size = get_count(reader);
    Value array = array_new(ELEMENT_BYTE, (int64_t)size);
    memcpy(AS(Array, array)->data, get_bytes(reader, size), size);
    return array;
}

static Value get_double(FileReader *reader)
{
    double d;
    memcpy(&d, get_bytes(reader, sizeof d), sizeof d);
    return double_new(d);
}

static Value get_float(FileReader *reader)
{
    float f;
    memcpy(&f, get_bytes(reader, sizeof f), sizeof f);
    return float_new(f);
}

static const Kind *get_kind_name(FileReader *reader)
{
    size_t size = get_count(reader);
    const char *name = (const char *)get_bytes(reader, size);
    for (const Kind *kind = __start_framelet_kinds; kind < __stop_framelet_kinds; kind++)
        if (strlen(kind->name) == size && memcmp(kind->name, name, size) == 0)
            return kind;
    throw_damaged("there is no kind of value named %V", string_from_utf8(name, size));
}

static Value numbered(Decoder *decoder, Value object)
{
    LIST_PUSH(decoder->objects, object);
    if (decoder->objects.count % CHECKPOINT_STEPS == 0)
        thread_poll();
    return object;
}

/* They stay where they are until the next push. */
static Parts pop_parts(Decoder *decoder)
{
    int count = get_below(decoder->reader, decoder->stack.count + 1, "a part");
    decoder->stack.count -= count;
    return (Parts){decoder, decoder->stack.items + decoder->stack.count, count};
}

static Value *shell_slot(Decoder *decoder, int number)
{
    return identity_slot(&decoder->shells, (const void *)((uintptr_t)number + 1));
}

static Value make(Decoder *decoder)
{
    int kind_number = get_below(decoder->reader, decoder->kinds.count, "a kind");
    const Kind *kind = decoder->kinds.items[kind_number];
    Parts parts = pop_parts(decoder);
    Value object = kind->make(&parts);
    if (kind->fill != NULL) {
        *shell_slot(decoder, decoder->objects.count) = (Value)kind;
        decoder->empty_shell_count++;
    }
    return numbered(decoder, object);
}

static void fill(Decoder *decoder)
{
    int number = get_below(decoder->reader, decoder->objects.count, "an object");
    const Kind *kind = AS(const Kind, take_value(shell_slot(decoder, number)));
    if (kind == NULL)
        throw_damaged("contents are given to what has no room for them");
    decoder->empty_shell_count--;
    Parts contents = pop_parts(decoder);
    if (!is_placeholder(decoder->objects.items[number]))
        kind->fill(decoder->objects.items[number], &contents);
}

static Value get_pushed(Decoder *decoder, WireTag tag)
{
    FileReader *reader = decoder->reader;
    switch (tag) {
    case WIRE_NIL:
        return NIL;
    case WIRE_FALSE:
        return FALSE_VALUE;
    case WIRE_TRUE:
        return TRUE_VALUE;
    case WIRE_LONG:
        return long_new(get_signed(reader));
    case WIRE_INTEGER:
        return integer_new((int32_t)get_signed(reader));
    case WIRE_SHORT:
        return short_new((int16_t)get_signed(reader));
    case WIRE_BYTE:
        return byte_new((int8_t)get_signed(reader));
    case WIRE_CHAR:
        return character((uint16_t)get_signed(reader));
    case WIRE_DOUBLE:
        return get_double(reader);
    case WIRE_FLOAT:
        return get_float(reader);
    case WIRE_STRING:
        return numbered(decoder, get_string(reader));
    case WIRE_BYTES:
        return numbered(decoder, get_byte_array(reader));
    case WIRE_REPEAT:
        return decoder->objects.items[get_below(reader, decoder->objects.count, "an object")];
    case WIRE_MAKE:
        return make(decoder);
    default:
        throw_damaged("%d is no instruction", (int)tag);
    }
}

Value decode_value(Decoder *decoder)
{
    for (WireTag tag; (tag = get_byte(decoder->reader)) != WIRE_END;) {
        if (tag == WIRE_KIND)
            LIST_PUSH(decoder->kinds, get_kind_name(decoder->reader));
        else if (tag == WIRE_FILL)
            fill(decoder);
        else
            LIST_PUSH(decoder->stack, get_pushed(decoder, tag));
    }
    if (decoder->stack.count != 1 || decoder->empty_shell_count != 0)
        throw_damaged("a value is unfinished");
    return decoder->stack.items[--decoder->stack.count];
}
