/* Seqs that step an index through something: a function's rest arguments, an array or a string. */
#include "vm/collections/array.h"
#include "vm/exec/error.h"
#include "vm/seqs/cells.h"
#include "vm/seqs/layouts.h"

static Value indexed_new(Class *cls, Value source, int64_t index, int32_t end)
{
    if (index >= end)
        return NIL;
    IndexedSeq *seq = NEW_OBJECT(IndexedSeq, cls);
    seq->source = source;
    seq->index = (int32_t)index;
    seq->end = end;
    return (Value)seq;
}

static int64_t indexed_count(Value self)
{
    return AS(IndexedSeq, self)->end - AS(IndexedSeq, self)->index;
}

static Value indexed_drop(Value self, int64_t n)
{
    const IndexedSeq *seq = AS(IndexedSeq, self);
    if (n >= indexed_count(self))
        return NIL;
    return indexed_new(seq->seq.header.cls, seq->source, seq->index + n, seq->end);
}

static Value indexed_next(Value self)
{
    return indexed_drop(self, 1);
}

static Value word_at(Value source, int64_t index)
{
    return AS(Value, source)[index];
}

static Value unit_at(Value source, int64_t index)
{
    return character(AS(String, source)->units[index]);
}

/* Defines prefix_first and prefix_each for seqs whose items item_at reads. */
#define DEFINE_READERS(prefix, item_at)                                            \
    static Value prefix##_first(Value self)                                        \
    {                                                                              \
        return item_at(AS(IndexedSeq, self)->source, AS(IndexedSeq, self)->index); \
    }                                                                              \
    static bool prefix##_each(Value self, Visit visit, void *data)                 \
    {                                                                              \
        const IndexedSeq *seq = AS(IndexedSeq, self);                              \
        for (int32_t i = seq->index; i < seq->end; i++) {                          \
            if (!visit(item_at(seq->source, i), data))                             \
                return false;                                                      \
        }                                                                          \
        return true;                                                               \
    }

DEFINE_READERS(words, word_at)
DEFINE_READERS(units, unit_at)
DEFINE_READERS(primitives, array_get)

#define INDEXED_OPS(prefix)                                                        \
    SEQ_OPS, .first = prefix##_first, .each = prefix##_each, .next = indexed_next, \
             .count = indexed_count, .drop = indexed_drop

#define ARRAY_SEQ_SUPERS "clojure.lang.ASeq clojure.lang.IndexedSeq clojure.lang.IReduce"

CLASS(ArraySeq, "clojure.lang.ArraySeq", ARRAY_SEQ_SUPERS, INDEXED_OPS(words));

CLASS(StringSeq, "clojure.lang.StringSeq",
      "clojure.lang.ASeq clojure.lang.IndexedSeq clojure.lang.IDrop clojure.lang.IReduceInit",
      INDEXED_OPS(units));

#define EACH_PRIMITIVE(X) \
    X(BOOLEAN, boolean)   \
    X(BYTE, byte)         \
    X(CHAR, char)         \
    X(SHORT, short)       \
    X(INT, int)           \
    X(LONG, long)         \
    X(FLOAT, float)       \
    X(DOUBLE, double)

#define DECLARE_CLASS(kind, name)                                                     \
    CLASS(ArraySeq_##name, "clojure.lang.ArraySeq$ArraySeq_" #name, ARRAY_SEQ_SUPERS, \
          INDEXED_OPS(primitives));
EACH_PRIMITIVE(DECLARE_CLASS)

#define LIST_CLASS(kind, name) [ELEMENT_##kind] = &class_ArraySeq_##name,
static Class *const primitive_seq_classes[] = {EACH_PRIMITIVE(LIST_CLASS)};

/* The index after the last of count words that start at the index start. */
static int32_t end_of_words(int32_t start, size_t count)
{
    if (count > (size_t)(INT32_MAX - start))
        THROW(OutOfMemoryError, "Too many items for a seq: %ld", (int64_t)count);
    return start + (int32_t)count;
}

Value seq_from_items(const Value *items, size_t count)
{
    if (count == 0)
        return NIL;
    IndexedSeq *seq = object_alloc(CLS(ArraySeq), sizeof(IndexedSeq) + count * sizeof(Value));
    seq->source = (Value)seq;
    seq->index = offsetof(IndexedSeq, own_items) / sizeof(Value);
    seq->end = end_of_words(seq->index, count);
    memcpy(seq->own_items, items, count * sizeof(Value));
    return (Value)seq;
}

Value seq_over_string(Value string)
{
    return indexed_new(CLS(StringSeq), string, 0, AS(String, string)->length);
}

Value seq_over_array(Value v)
{
    const Array *array = AS(Array, v);
    if (array->kind != ELEMENT_OBJECT)
        return indexed_new(primitive_seq_classes[array->kind], v, 0, array->length);
    int32_t start = offsetof(Array, data) / sizeof(Value);
    return indexed_new(CLS(ArraySeq), v, start, end_of_words(start, array->length));
}

const Value *array_seq_items(Value v, int *count)
{
    const IndexedSeq *seq = AS(IndexedSeq, v);
    *count = seq->end - seq->index;
    return (Value *)seq->source + seq->index;
}
