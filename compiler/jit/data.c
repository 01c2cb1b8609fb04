/* The fast paths of moves, and of making and reading data. */
#include "compiler/jit/exits.h"
#include "compiler/jit/guards.h"
#include "compiler/jit/routines.h"
#include "compiler/jit/slots.h"
#include "compiler/jit/translators.h"
#include "vm/collections/array.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/memory/heap.h"
#include "vm/object/type.h"
#include "vm/object/var.h"
#include "vm/seqs/chunk.h"
#include "vm/text/text.h"

#define MOST_ITEMS_IN_LINE 16
#define NOT_FOUND (-1)

bool translate_move(const Instruction *pc)
{
    copy_slot(slot_of(pc->a), slot_of(pc->op == OP_SELF ? -1 : pc->b));
    if (pc->op == OP_MOVE_PAIR)
        copy_slot(slot_of(pc->a + 1), slot_of(pc->c));
    return true;
}

bool translate_constant(const Instruction *pc)
{
    store_constant(slot_of(pc->a), pc->x.value);
    return true;
}

/* A var that has no fast value may get one later, as the library's do when they are first read. */
bool translate_get_var(const Instruction *pc)
{
    Value sample = pc->x.var->fast;
    x86_load(RAX, x86_absolute(&pc->x.var->fast));
    x86_operate_narrow(CMP, in(RAX), IMMEDIATE_MARKER, BITS_8);
    retry_if(sample == NONE ? IF_NOT_EQUAL : IF_EQUAL);
    if (sample != NONE)
        store_value(slot_of(pc->a), RAX, PLAIN_FACT(UNKNOWN), sample);
    return sample != NONE;
}

/* Fields and captures */

void emit_read(Slot result, Slot object, size_t offset)
{
    Value holder = sample_at(object);
    bool suits = holder != NONE && fact_implies(FACT(CONSTANT, holder), fact_at(object));
    x86_load(RAX, at(slot_in_register(object), (ptrdiff_t)offset));
    store_value(result, RAX, PLAIN_FACT(UNKNOWN), suits ? *(Value *)(holder + offset) : NONE);
}

static size_t capture_offset(int index)
{
    return offsetof(Closure, captures) + (size_t)index * sizeof(Value);
}

bool translate_capture(const Instruction *pc)
{
    Slot self = slot_of(-1);
    if (fact_at(self).kind != FACT_CONSTANT)
        refine(self, FACT(FUNCTION, state.place.call->proto->function));
    emit_read(slot_of(pc->a), self, capture_offset(pc->b));
    return true;
}

static size_t field_offset(int index)
{
    return offsetof(Instance, fields) + (size_t)index * sizeof(Value);
}

/* NULL unless it is a type that a program defined. */
static const Type *defined_type(Fact type)
{
    bool is_defined = type.kind == FACT_CLASS && (AS(Class, type.detail)->flags & CLASS_DEFINED);
    return is_defined ? AS(Type, type.detail) : NULL;
}

static bool learn_has_field(Slot instance, int index)
{
    const Type *type = defined_type(learn_type(instance));
    return type != NULL && index < type->field_count;
}

bool translate_field(const Instruction *pc)
{
    if (!learn_has_field(slot_of(pc->b), pc->c))
        return false;
    emit_read(slot_of(pc->a), slot_of(pc->b), field_offset(pc->c));
    return true;
}

bool translate_set_field(const Instruction *pc)
{
    if (!learn_has_field(slot_of(pc->a), pc->c))
        return false;
    load_value(RAX, slot_of(pc->a));
    copy_value_to(at(RAX, (ptrdiff_t)field_offset(pc->c)), slot_of(pc->b));
    return true;
}

/* Making objects */

/* The sanitizer must see each allocation, and so has no free lists. */
bool can_allocate(size_t size)
{
#ifdef __SANITIZE_ADDRESS__
    return size == 0;
#else
    return granules_for(size) <= SMALL_GRANULES;
#endif
}

void emit_object(const Class *cls, size_t size, size_t offset, Slot first, int count)
{
    emit_allocation(POOL_GENERAL, size, cls);
    for (int i = 0; i < count; i++)
        if (!is_nil(fact_at(first + i)))
            copy_value_to(at(RAX, (ptrdiff_t)(offset + (size_t)i * sizeof(Value))), first + i);
}

/* What the debugger keeps must be held softly if it may be a lazy seq (vm/memory/sweep.h). */
static bool surely_holds_no_seq(Slot slot)
{
    Fact type = type_of_fact(fact_at(slot));
    return type.kind != FACT_UNKNOWN &&
           (type.kind != FACT_CLASS || is_of_class(type, CLS(Keyword)));
}

static bool can_keep_in_line(const Function *function)
{
    for (int i = 0; i < function->kept_count; i++)
        if (function->kept[i].is_capture || !surely_holds_no_seq(slot_of(function->kept[i].index)))
            return false;
    return true;
}

bool translate_closure(const Instruction *pc)
{
    const Function *function = pc->x.function;
    size_t size = capture_offset(function->capture_count + function->kept_count);
    if (!can_allocate(size) || !can_keep_in_line(function))
        return false;
    emit_object(CLS(Closure), size, capture_offset(0), slot_of(pc->b), function->capture_count);
    x86_store_constant(FIELD(RAX, Closure, function), (Value)function);
    for (int i = 0; i < function->kept_count; i++)
        copy_value_to(at(RAX, (ptrdiff_t)capture_offset(function->capture_count + i)),
                      slot_of(function->kept[i].index));
    store_value(slot_of(pc->a), RAX, FACT(FUNCTION, function), NONE);
    return true;
}

/* A Vector and an ArrayMap both have the count and then the hash, which starts as zero. */
static bool emit_collection(Slot result, const Class *cls, size_t offset, Slot first, int count,
                            int items_per_count)
{
    size_t size = offset + (size_t)count * sizeof(Value);
    if (count == 0 || count > MOST_ITEMS_IN_LINE || !can_allocate(size))
        return false;
    _Static_assert(offsetof(Vector, count) == offsetof(ArrayMap, count), "one store serves both");
    emit_object(cls, size, offset, first, count);
    x86_store_constant(FIELD(RAX, Vector, count), (uint64_t)(count / items_per_count));
    store_value(result, RAX, FACT(CLASS, cls), NONE);
    return true;
}

bool emit_vector_of(Slot result, Slot first, int count)
{
    return emit_collection(result, CLS(Vector), offsetof(Vector, tail), first, count, 1);
}

bool translate_vector(const Instruction *pc)
{
    return emit_vector_of(slot_of(pc->a), slot_of(pc->b), pc->c);
}

bool translate_map(const Instruction *pc)
{
    return emit_collection(slot_of(pc->a), CLS(ArrayMap), offsetof(ArrayMap, pairs), slot_of(pc->b),
                           pc->c, 2);
}

/* Counting and indexing */

static bool is_array_type(Fact type)
{
    return type.kind == FACT_CLASS && (AS(Class, type.detail)->flags & CLASS_ARRAY);
}

static bool is_vector_type(Fact type)
{
    return is_of_class(type, CLS(Vector)) || is_of_class(type, CLS(MapEntry));
}

static Operand count_of(Register coll)
{
    _Static_assert(offsetof(Vector, count) == offsetof(String, length) &&
                       offsetof(Vector, count) == offsetof(Array, length),
                   "all that can be counted in line keep the count in one place");
    return FIELD(coll, Vector, count);
}

bool emit_count_of(Slot result, Slot coll)
{
    Fact type = learn_type(coll);
    if (is_nil(type)) {
        store_constant(result, fixnum(0));
        return true;
    }
    if (!is_vector_type(type) && !is_array_type(type) && !is_of_class(type, CLS(String)) &&
        !is_of_class(type, CLS(ArrayMap)))
        return false;
    load_value(RAX, coll);
    x86_load_signed(RAX, count_of(RAX), BITS_32);
    store_fixnum(result, RAX);
    return true;
}

bool translate_count(const Instruction *pc)
{
    return emit_count_of(slot_of(pc->a), slot_of(pc->b));
}

/* Puts the collection in RAX, its count in RCX, and in RDX an index that is in range. */
static void load_with_index(Slot coll, Slot index)
{
    load_value(RAX, coll);
    load_word(RDX, index);
    x86_load_signed(RCX, count_of(RAX), BITS_32);
    x86_operate(CMP, RDX, in(RCX));
    give_up_if(IF_NOT_BELOW);
}

static Value sample_item(Slot vector, Slot index)
{
    Value coll = sample_at(vector), i = sample_at(index);
    bool is_there = is_plain_vector(coll) && is_fixnum(i) &&
                    (uint64_t)fixnum_value(i) < (uint64_t)AS(Vector, coll)->count;
    return is_there ? vector_at(coll, fixnum_value(i)) : NONE;
}

/* As in destructuring. One test shows both that the vector has the item and that it is small. */
static void emit_fixed_item(Slot vector, int index)
{
    load_value(RAX, vector);
    x86_load_signed(RCX, count_of(RAX), BITS_32);
    x86_operate_constant(SUB, in(RCX), index + 1);
    x86_operate_constant(CMP, in(RCX), VECTOR_WIDTH - (index + 1));
    widen_if(IF_ABOVE);
    x86_load(RAX, at(RAX, offsetof(Vector, tail) + (size_t)index * sizeof(Value)));
}

/* A small vector has all its items in its tail. */
static void emit_vector_item(Slot result, Slot vector, Slot index)
{
    Value sample = sample_at(vector);
    bool is_large = state.place.attempt.approach == APPROACH_WORDS ||
                    (is_plain_vector(sample) && AS(Vector, sample)->count > VECTOR_WIDTH);
    Value fixed = fact_at(index).kind == FACT_CONSTANT ? fact_at(index).detail : NONE;
    if (is_large) {
        load_with_index(vector, index);
        x86_call(routines.vector_item);
    } else if (is_fixnum(fixed) && (uint64_t)fixnum_value(fixed) < VECTOR_WIDTH) {
        emit_fixed_item(vector, (int)fixnum_value(fixed));
    } else {
        load_with_index(vector, index);
        x86_operate_constant(CMP, in(RCX), VECTOR_WIDTH);
        widen_if(IF_ABOVE);
        x86_load(RAX, at_index(RAX, RDX, sizeof(Value), offsetof(Vector, tail)));
    }
    store_value(result, RAX, PLAIN_FACT(UNKNOWN), sample_item(vector, index));
}

static void emit_chunk_item(Slot result, Slot chunk, Slot index)
{
    load_value(RAX, chunk);
    load_word(RDX, index);
    x86_operate(CMP, RDX, FIELD(RAX, Chunk, count));
    give_up_if(IF_NOT_BELOW);
    x86_load(RAX, FIELD(RAX, Chunk, items));
    x86_load(RAX, at_index(RAX, RDX, sizeof(Value), 0));
    store_value(result, RAX, PLAIN_FACT(UNKNOWN), NONE);
}

bool emit_item_at(Slot result, Slot coll, Slot index)
{
    Fact index_type = expected_type(index), type = learn_type(coll);
    bool is_chunk = is_of_class(type, CLS(ArrayChunk));
    if (!is_integer_type(index_type) ||
        !(is_vector_type(type) || is_chunk || is_of_class(type, CLS(String))))
        return false;
    ensure(index, index_type);
    if (is_chunk) {
        emit_chunk_item(result, coll, index);
        return true;
    }
    if (is_vector_type(type)) {
        emit_vector_item(result, coll, index);
        return true;
    }
    load_with_index(coll, index);
    x86_load_unsigned(RAX, at_index(RAX, RDX, sizeof(uint16_t), offsetof(String, units)), BITS_16);
    store_immediate(result, RAX, IMMEDIATE_CHAR);
    return true;
}

bool translate_nth(const Instruction *pc)
{
    Slot index = pc->op == OP_NTH ? slot_of(pc->c) : constant_slot(fixnum(pc->c));
    return emit_item_at(slot_of(pc->a), slot_of(pc->b), index);
}

/* Looking up */

static int find_among(const Value *items, int count, int stride, Value wanted)
{
    for (int i = 0; i < count; i++)
        if (items[(ptrdiff_t)i * stride] == wanted)
            return i;
    return NOT_FOUND;
}

/* Maps that come to one place mostly have their keys in one order, so a key is first looked for
 * where the sample has it. */
static void emit_array_map_lookup(Slot result, Slot map, Slot key, Slot missing)
{
    int index = NOT_FOUND;
    const ArrayMap *sample = fact_at(key).kind == FACT_CONSTANT ? AS(ArrayMap, peek(map)) : NULL;
    if (has_class((Value)sample, CLS(ArrayMap)) && state.place.attempt.approach == APPROACH_USUAL)
        index = find_among(sample->pairs, sample->count, 2, fact_at(key).detail);
    load_value(RAX, map);
    load_value(RDX, key);
    if (index == NOT_FOUND) {
        load_value(RCX, missing);
        x86_call(routines.array_map_get);
        store_value(result, RAX, PLAIN_FACT(UNKNOWN), NONE);
        return;
    }
    size_t pair = offsetof(ArrayMap, pairs) + 2 * (size_t)index * sizeof(Value);
    x86_operate_narrow(CMP, count_of(RAX), index, BITS_32);
    widen_if(IF_NOT_GREATER);
    x86_operate(CMP, RDX, at(RAX, (ptrdiff_t)pair));
    widen_if(IF_NOT_EQUAL);
    x86_load(RAX, at(RAX, (ptrdiff_t)(pair + sizeof(Value))));
    store_value(result, RAX, PLAIN_FACT(UNKNOWN), sample->pairs[2 * index + 1]);
}

static bool emit_record_lookup(Slot result, Slot record, const Type *type, Slot key)
{
    if (type == NULL || type->kind != TYPE_RECORD || fact_at(key).kind != FACT_CONSTANT)
        return false;
    int index = find_among(type->field_keys, type->field_count, 1, fact_at(key).detail);
    if (index != NOT_FOUND)
        emit_read(result, record, field_offset(index));
    return index != NOT_FOUND;
}

bool emit_lookup(Slot result, Slot coll, Slot key, Slot missing)
{
    Fact type = learn_type(coll);
    if (is_nil(type)) {
        copy_slot(result, missing);
        return true;
    }
    if (is_vector_type(type))
        return emit_item_at(result, coll, key);
    if (!is_of_class(type, CLS(ArrayMap)))
        return emit_record_lookup(result, coll, defined_type(type), key);
    if (!is_of_class(learn_type(key), CLS(Keyword)))
        return false;
    emit_array_map_lookup(result, coll, key, missing);
    return true;
}

bool translate_get(const Instruction *pc)
{
    Slot key = pc->op == OP_GET ? slot_of(pc->c) : constant_slot(pc->x.value);
    return emit_lookup(slot_of(pc->a), slot_of(pc->b), key, NIL_SLOT);
}

/* Arrays */

typedef struct Element {
    Width width;
    ImmediateKind immediate; /* 0 if an element is none */
} Element;

static const Element elements[] = {
    [ELEMENT_OBJECT] = {BITS_64, 0},
    [ELEMENT_BOOLEAN] = {BITS_8, IMMEDIATE_BOOLEAN},
    [ELEMENT_BYTE] = {BITS_8, IMMEDIATE_BYTE},
    [ELEMENT_CHAR] = {BITS_16, IMMEDIATE_CHAR},
    [ELEMENT_SHORT] = {BITS_16, IMMEDIATE_SHORT},
    [ELEMENT_INT] = {BITS_32, IMMEDIATE_INTEGER},
    [ELEMENT_LONG] = {BITS_64, 0},
    [ELEMENT_FLOAT] = {BITS_32, IMMEDIATE_FLOAT},
    [ELEMENT_DOUBLE] = {BITS_64, 0},
};

static Operand element_at(ElementKind kind)
{
    return at_index(RAX, RDX, elements[kind].width, offsetof(Array, data));
}

/* Makes sure of an array's class and of an integer index, and gives a sample of the array. */
static const Array *learn_array(Slot array, Slot index)
{
    if (!is_array_type(expected_type(array)) || !is_integer_type(expected_type(index)))
        return NULL;
    Value sample = peek(array);
    if (!has_class(sample, class_of_type(learn_type(array))))
        return NULL;
    learn_type(index);
    return AS(Array, sample);
}

bool emit_array_read(Slot result, Slot array, Slot index)
{
    const Array *sample = learn_array(array, index);
    if (sample == NULL)
        return false;
    ElementKind kind = sample->kind;
    load_with_index(array, index);
    if (kind == ELEMENT_DOUBLE) {
        x86_double_load(XMM0, element_at(kind));
        store_double(result, XMM0);
        return true;
    }
    if (kind == ELEMENT_CHAR)
        x86_load_unsigned(RAX, element_at(kind), elements[kind].width);
    else
        x86_load_signed(RAX, element_at(kind), elements[kind].width);
    if (kind == ELEMENT_OBJECT)
        store_value(result, RAX, PLAIN_FACT(UNKNOWN), NONE);
    else if (kind == ELEMENT_LONG)
        store_word(result);
    else
        store_immediate(result, RAX, elements[kind].immediate);
    return true;
}

bool translate_aget(const Instruction *pc)
{
    return emit_array_read(slot_of(pc->a), slot_of(pc->b), slot_of(pc->c));
}

/* Loading an array and an index leaves this as it is. */
#define ELEMENT_BITS R10

/* Loads the bits that the array is to hold, if the item needs no more than a test of range.
 */
static bool load_element(const Array *sample, Slot item)
{
    ElementKind kind = sample->kind;
    if (kind == ELEMENT_OBJECT) {
        load_value(RAX, item);
        x86_load(ELEMENT_BITS, in(RAX));
        return sample->header.cls == CLS(ArrayOf_Object);
    }
    Fact type = learn_type(item);
    if (kind == ELEMENT_DOUBLE && (is_double_type(type) || is_integer_type(type))) {
        x86_double_to_bits(ELEMENT_BITS, load_double(XMM0, item));
        return true;
    }
    if (facts_equal(type, FACT(IMMEDIATE, elements[kind].immediate))) {
        load_word(ELEMENT_BITS, item);
        return true;
    }
    bool holds_integers = kind == ELEMENT_BYTE || kind == ELEMENT_SHORT || kind == ELEMENT_INT ||
                          kind == ELEMENT_LONG;
    if (!holds_integers || !is_integer_type(type) || !load_cast_word(item, elements[kind].width))
        return false;
    x86_load(ELEMENT_BITS, in(RAX));
    return true;
}

bool emit_array_write(Slot result, Slot array, Slot index, Slot item)
{
    const Array *sample = learn_array(array, index);
    if (sample == NULL || !load_element(sample, item))
        return false;
    load_with_index(array, index);
    x86_store_narrow(element_at(sample->kind), ELEMENT_BITS, elements[sample->kind].width);
    if (sample->kind == ELEMENT_OBJECT && is_raw(fact_at(item)))
        store_value(result, ELEMENT_BITS, PLAIN_FACT(UNKNOWN), NONE);
    else
        copy_slot(result, item);
    return true;
}
