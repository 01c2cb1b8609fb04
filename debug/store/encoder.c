/* The encoder: writes each object after its parts, and the contents of shells after all that.
 *
 * Both wait in lists on the heap, so a value of any depth takes no C stack. */
#include "debug/store/kind.h"
#include "debug/store/numbering.h"
#include "debug/store/wire.h"
#include "vm/code/code.h"
#include "vm/collections/array.h"
#include "vm/exec/call.h"
#include "vm/numbers/number.h"
#include "vm/numbers/tower.h"

/* What the place of an object's number holds: these, or the number plus FIRST_NUMBER. */
enum { UNSEEN, UNFINISHED, FIRST_NUMBER };

/* How many parts ahead the encoder asks memory for, since a hash map's are scattered. */
#define LOOKAHEAD 8
/* A shorter string after a name is more likely a separator than that name's value. */
#define SHORTEST_NAMED_STRING 4

extern const Describer __start_framelet_describers[], __stop_framelet_describers[];

/* An object, and the range of a list that holds its parts or its contents. */
typedef struct Task {
    uint32_t *number;
    const Kind *kind;
    int start, next, end;
} Task;

struct Encoder {
    FileWriter *writer;
    Value substitute;
    Numbering numbering;
    IdentityTable kind_numbers, describers, memos;
    uint32_t object_count, kind_count;
    ValueList parts, contents, *adding_to;
    LIST_OF(Task) unfinished, shells;
    Value previous_item;
};

Encoder *encoder_new(FileWriter *writer, Value substitute)
{
    Encoder *encoder = NEW(Encoder);
    encoder->writer = writer;
    encoder->substitute = substitute;
    return encoder;
}

/* What kinds use */

void add_part(Encoder *encoder, Value v)
{
    LIST_PUSH(*encoder->adding_to, v);
}

void add_name(Encoder *encoder, const char *name)
{
    add_part(encoder, string_from_c(name));
}

Value substituted(Encoder *encoder, Value key, Value v)
{
    if (encoder->substitute == NIL || v == NIL || is_boolean(v))
        return v;
    /* A survey looks for names and for text, and most of a recording is neither. */
    bool is_dull = key == NIL && (!is_object(v) || is_number(v) || is_keyword(v) || is_closure(v));
    return is_dull && encoder->writer == NULL ? v : call2(encoder->substitute, key, v);
}

void add_data(Encoder *encoder, Value key, Value v)
{
    add_part(encoder, substituted(encoder, key, v));
}

void add_item(Encoder *encoder, Value previous, Value v)
{
    bool is_named =
        encoder->substitute != NIL &&
        (is_symbol(previous) || is_keyword(previous) || has_class(previous, CLS(Vector))) &&
        is_string(v) && AS(String, v)->length >= SHORTEST_NAMED_STRING;
    add_data(encoder, is_named ? previous : NIL, v);
}

bool add_each_item(Value item, void *data)
{
    Encoder *encoder = data;
    add_item(encoder, encoder->previous_item, item);
    encoder->previous_item = item;
    return true;
}

bool add_each_entry(Value key, Value value, void *encoder)
{
    add_data(encoder, NIL, key);
    add_data(encoder, key, value);
    return true;
}

void begin_contents(Encoder *encoder)
{
    encoder->adding_to = &encoder->contents;
}

Value *encoder_memo(Encoder *encoder, const void *key)
{
    return identity_slot(&encoder->memos, key);
}

static const void *identity_of(Value v)
{
    bool is_handle = has_class(v, CLS(SourceHandle)) || has_class(v, CLS(FunctionHandle)) ||
                     has_class(v, CLS(NativeHandle)) || has_class(v, CLS(NodeHandle)) ||
                     has_class(v, CLS(TrieHandle));
    return is_handle ? AS(Handle, v)->target : (const void *)v;
}

bool is_encoded(Encoder *encoder, Value v)
{
    return *number_place(&encoder->numbering, identity_of(v)) >= FIRST_NUMBER;
}

/* Instructions */

static void emit(const Encoder *encoder, WireTag tag)
{
    if (encoder->writer != NULL)
        put_byte(encoder->writer, tag);
}

static void emit_number(const Encoder *encoder, uint64_t number)
{
    if (encoder->writer != NULL)
        put_number(encoder->writer, number);
}

static void emit_bytes(const Encoder *encoder, const void *bytes, size_t size)
{
    if (encoder->writer != NULL)
        put_bytes(encoder->writer, bytes, size);
}

static void emit_signed(const Encoder *encoder, WireTag tag, int64_t n)
{
    emit(encoder, tag);
    /* Zigzag, so that a small negative number is short too. */
    emit_number(encoder, ((uint64_t)n << 1) ^ (uint64_t)(n >> 63));
}

static void emit_sized(const Encoder *encoder, WireTag tag, const void *bytes, size_t size)
{
    emit(encoder, tag);
    emit_number(encoder, size);
    emit_bytes(encoder, bytes, size);
}

static void emit_string(const Encoder *encoder, const String *string)
{
    emit(encoder, WIRE_STRING);
    emit_number(encoder, (uint64_t)string->length);
    for (int32_t i = 0; i < string->length; i++)
        emit_number(encoder, string->units[i]);
}

static void emit_immediate(const Encoder *encoder, Value v)
{
    int32_t payload = immediate_payload(v);
    if (is_boolean(v)) {
        emit(encoder, v == TRUE_VALUE ? WIRE_TRUE : WIRE_FALSE);
    } else if (is_char(v)) {
        emit_signed(encoder, WIRE_CHAR, char_value(v));
    } else if (is_immediate(v, IMMEDIATE_INTEGER)) {
        emit_signed(encoder, WIRE_INTEGER, payload);
    } else if (is_immediate(v, IMMEDIATE_SHORT)) {
        emit_signed(encoder, WIRE_SHORT, payload);
    } else if (is_immediate(v, IMMEDIATE_BYTE)) {
        emit_signed(encoder, WIRE_BYTE, payload);
    } else if (is_immediate(v, IMMEDIATE_FLOAT)) {
        emit(encoder, WIRE_FLOAT);
        emit_bytes(encoder, &payload, sizeof payload);
    } else {
        emit(encoder, WIRE_NIL);
    }
}

/* Returns false for a value that has an identity. */
static bool emit_scalar(const Encoder *encoder, Value v)
{
    if (is_long(v)) {
        emit_signed(encoder, WIRE_LONG, as_long(v));
    } else if (is_double(v)) {
        emit(encoder, WIRE_DOUBLE);
        emit_bytes(encoder, &(double){as_double(v)}, sizeof(double));
    } else if (is_object(v)) {
        return false;
    } else {
        emit_immediate(encoder, v);
    }
    return true;
}

static void emit_make(Encoder *encoder, const Kind *kind, int part_count)
{
    Value *number = identity_slot(&encoder->kind_numbers, kind);
    if (*number == NIL) {
        *number = fixnum(encoder->kind_count++);
        emit_sized(encoder, WIRE_KIND, kind->name, strlen(kind->name));
    }
    emit(encoder, WIRE_MAKE);
    emit_number(encoder, (uint64_t)fixnum_value(*number));
    emit_number(encoder, (uint64_t)part_count);
}

/* Objects */

static Describe find_describer(Class *cls)
{
    for (const Describer *row = __start_framelet_describers; row < __stop_framelet_describers;
         row++)
        if (row->cls == cls)
            return row->describe;
    if (cls->flags & CLASS_DEFINED)
        return describe_instance;
    if (cls->flags & CLASS_ARRAY)
        return describe_array;
    if (class_has_trait(cls, TRAIT_THROWABLE))
        return describe_exception;
    return class_has_trait(cls, TRAIT_SEQ) ? describe_seq_by_items : describe_host_object;
}

static Describe describer_of(Encoder *encoder, Value v)
{
    Value *known = identity_slot(&encoder->describers, class_of(v));
    if (*known == NIL)
        *known = (Value)find_describer(class_of(v));
    return (Describe)*known;
}

static void take_apart(Encoder *encoder, Value v, uint32_t *number, Describe describe)
{
    int first_part = encoder->parts.count, first_content = encoder->contents.count;
    encoder->adding_to = &encoder->parts;
    encoder->previous_item = NIL;
    const Kind *kind = describe(encoder, v);
    if (kind == NULL) {
        encoder->parts.count = first_part;
        encoder->contents.count = first_content;
        encoder->adding_to = &encoder->parts;
        kind = describe_as_placeholder(encoder, v);
    }
    LIST_PUSH(encoder->unfinished,
              (Task){number, kind, first_part, first_part, encoder->parts.count});
    if (kind->fill != NULL)
        LIST_PUSH(encoder->shells,
                  (Task){number, kind, first_content, first_content, encoder->contents.count});
}

/* Writes v at once if it has no parts, and else leaves it unfinished. */
static void begin(Encoder *encoder, Value v)
{
    if (emit_scalar(encoder, v))
        return;
    uint32_t *number = number_place(&encoder->numbering, identity_of(v));
    if (*number >= FIRST_NUMBER) {
        emit(encoder, WIRE_REPEAT);
        emit_number(encoder, *number - FIRST_NUMBER);
        return;
    }
    numbering_keep(&encoder->numbering, identity_of(v));
    if (is_string(v)) {
        *number = FIRST_NUMBER + encoder->object_count++;
        emit_string(encoder, AS(String, v));
    } else if (is_array_of(v, ELEMENT_BYTE)) {
        *number = FIRST_NUMBER + encoder->object_count++;
        emit_sized(encoder, WIRE_BYTES, AS(Array, v)->data, (size_t)AS(Array, v)->length);
    } else if (*number == UNFINISHED) {
        /* Only a shell can be a part of itself. */
        take_apart(encoder, v, number, describe_as_placeholder);
    } else {
        *number = UNFINISHED;
        take_apart(encoder, v, number, describer_of(encoder, v));
    }
}

static void prefetch(Encoder *encoder, Value v)
{
    if (is_object(v)) {
        __builtin_prefetch((const void *)v);
        __builtin_prefetch(number_place(&encoder->numbering, (const void *)v));
    }
}

static void write_with_parts(Encoder *encoder, Value v)
{
    begin(encoder, v);
    while (encoder->unfinished.count > 0) {
        Task *task = &encoder->unfinished.items[encoder->unfinished.count - 1];
        if (task->next + LOOKAHEAD < task->end)
            prefetch(encoder, encoder->parts.items[task->next + LOOKAHEAD]);
        if (task->next < task->end) {
            begin(encoder, encoder->parts.items[task->next++]);
            continue;
        }
        emit_make(encoder, task->kind, task->end - task->start);
        *task->number = FIRST_NUMBER + encoder->object_count++;
        encoder->parts.count = task->start;
        encoder->unfinished.count--;
    }
}

void encode_value(Encoder *encoder, Value v)
{
    write_with_parts(encoder, v);
    for (int i = 0; i < encoder->shells.count; i++) {
        Task shell = encoder->shells.items[i];
        for (int content = shell.start; content < shell.end; content++)
            write_with_parts(encoder, encoder->contents.items[content]);
        emit(encoder, WIRE_FILL);
        emit_number(encoder, *shell.number - FIRST_NUMBER);
        emit_number(encoder, (uint64_t)(shell.end - shell.start));
    }
    encoder->shells.count = encoder->contents.count = 0;
    emit(encoder, WIRE_END);
}
