/* The kinds of seqs whose items exist, or follow from a rule. Each starts with its metadata.
 * Lists and conses go cell by cell, so that their tails stay shared. */
#include "debug/store/kind.h"
#include "vm/collections/layouts.h"
#include "vm/collections/vector.h"
#include "vm/numbers/number.h"
#include "vm/seqs/layouts.h"
#include "vm/seqs/lazy.h"

#define NEW_SEQ(type, cls, parts) ((type *)seq_alloc(cls, sizeof(type), parts))

static Seq *seq_alloc(Class *cls, size_t size, Parts *parts)
{
    Seq *seq = object_alloc(cls, size);
    seq->meta = take_meta(parts);
    return seq;
}

/* seq must be new. */
static Value given_meta(Value seq, Value meta)
{
    if (seq == NIL)
        throw_damaged("a seq has no items");
    AS(Seq, seq)->meta = meta;
    return seq;
}

static Value take_cell(Parts *parts)
{
    Value cell = take_seq(parts);
    if (cell == NIL)
        throw_damaged("a seq has no items");
    return cell;
}

/* Lists and conses */

KIND(empty_list, "empty-list")
{
    return with_meta(list_empty(), take_meta(parts));
}

static const Kind *describe_empty_list(Encoder *encoder, Value v)
{
    add_part(encoder, meta_of(v));
    return &empty_list_kind;
}

DESCRIBER(EmptyList, describe_empty_list);

KIND(list, "list")
{
    Value meta = take_meta(parts), first = take(parts);
    return given_meta(list_prepend(take_optional(parts, CLS(PersistentList)), first), meta);
}

KIND(cons, "cons")
{
    Value meta = take_meta(parts), first = take(parts);
    return given_meta(cons_new(first, take_seq(parts)), meta);
}

static const Cons *cell_after(const Cons *cell)
{
    bool is_cell = is_cons(cell->rest) || has_class(cell->rest, CLS(PersistentList));
    return is_cell ? AS(Cons, cell->rest) : NULL;
}

/* A string's cell is told the item before it. If that is a symbol it is told the last two, in a
 * vector, since (def password "...") names a secret and (str password "...") does not. */
static void note_what_precedes_string(Encoder *encoder, const Cons *cell)
{
    const Cons *next = cell_after(cell);
    if (next == NULL)
        return;
    if (is_string(next->first) && *encoder_memo(encoder, next) == NIL)
        *encoder_memo(encoder, next) = cell->first;
    const Cons *third = is_symbol(next->first) ? cell_after(next) : NULL;
    if (third != NULL && is_string(third->first))
        *encoder_memo(encoder, third) = vector_new((Value[]){cell->first, next->first}, 2);
}

static const Kind *describe_cell(Encoder *encoder, Value v)
{
    const Cons *cell = AS(Cons, v);
    note_what_precedes_string(encoder, cell);
    add_part(encoder, cell->seq.meta);
    add_item(encoder, is_string(cell->first) ? *encoder_memo(encoder, cell) : NIL, cell->first);
    add_part(encoder, cell->rest);
    return is_cons(v) ? &cons_kind : &list_kind;
}

DESCRIBER(PersistentList, describe_cell);
DESCRIBER(Cons, describe_cell);

KIND(chunked_cons, "chunked-cons")
{
    Value meta = take_meta(parts), rest = take_seq(parts);
    const Value *items;
    size_t count = take_rest(parts, &items);
    Chunk *chunk = chunk_alloc((int64_t)count);
    copy_values(chunk->own_items, items, count);
    return given_meta(count == 0 ? NIL : chunked_cons_new(chunk, rest), meta);
}

static const Kind *describe_chunked_cons(Encoder *encoder, Value v)
{
    const ChunkedCons *cell = AS(ChunkedCons, v);
    add_part(encoder, cell->seq.meta);
    add_part(encoder, cell->rest);
    for (int64_t i = cell->offset; i < cell->chunk->count; i++)
        add_each_item(cell->chunk->items[i], encoder);
    return &chunked_cons_kind;
}

DESCRIBER(ChunkedCons, describe_chunked_cons);

/* Seqs over collections */

KIND(items, "seq")
{
    Value meta = take_meta(parts);
    const Value *items;
    size_t count = take_rest(parts, &items);
    return given_meta(seq_from_items(items, count), meta);
}

const Kind *describe_seq_by_items(Encoder *encoder, Value v)
{
    add_part(encoder, meta_of(v));
    Value cell = seq_of_realized(v);
    if (cell == NIL)
        return &empty_list_kind;
    for (; cell != NIL && cell != NONE; cell = seq_next_realized(cell))
        add_each_item(seq_first(cell), encoder);
    return cell == NIL ? &items_kind : NULL;
}

KIND(vector_seq, "vector-seq")
{
    Value meta = take_meta(parts), vector = take_of(parts, CLS(Vector));
    return given_meta(vector_drop(vector, take_index(parts, AS(Vector, vector)->count - 1)), meta);
}

static const Kind *describe_vector_seq(Encoder *encoder, Value v)
{
    if (!is_plain_vector(AS(ChunkedSeq, v)->vector))
        return describe_seq_by_items(encoder, v);
    add_part(encoder, meta_of(v));
    add_part(encoder, AS(ChunkedSeq, v)->vector);
    add_part(encoder, fixnum(AS(ChunkedSeq, v)->index));
    return &vector_seq_kind;
}

DESCRIBER(PersistentVector_ChunkedSeq, describe_vector_seq);

KIND(string_seq, "string-seq")
{
    IndexedSeq *seq = NEW_SEQ(IndexedSeq, CLS(StringSeq), parts);
    seq->source = take_of(parts, CLS(String));
    seq->end = AS(String, seq->source)->length;
    seq->index = take_index(parts, seq->end - 1);
    return (Value)seq;
}

static const Kind *describe_string_seq(Encoder *encoder, Value v)
{
    const IndexedSeq *seq = AS(IndexedSeq, v);
    Value string = to_str(substituted(encoder, NIL, seq->source));
    add_part(encoder, seq->seq.meta);
    add_part(encoder, string);
    add_part(encoder, fixnum(seq->index < AS(String, string)->length ? seq->index : 0));
    return &string_seq_kind;
}

DESCRIBER(StringSeq, describe_string_seq);

KIND(part_seq, "part-seq")
{
    Class *cls = take_flag(parts) ? CLS(APersistentMap_KeySeq) : CLS(APersistentMap_ValSeq);
    PartSeq *seq = NEW_SEQ(PartSeq, cls, parts);
    seq->entries = take_cell(parts);
    return (Value)seq;
}

static const Kind *describe_part_seq(Encoder *encoder, Value v)
{
    add_part(encoder, boolean(has_class(v, CLS(APersistentMap_KeySeq))));
    add_part(encoder, meta_of(v));
    add_part(encoder, AS(PartSeq, v)->entries);
    return &part_seq_kind;
}

DESCRIBER(APersistentMap_KeySeq, describe_part_seq);
DESCRIBER(APersistentMap_ValSeq, describe_part_seq);

/* Seqs by a rule */

KIND(long_range, "long-range")
{
    LongRange *range = NEW_SEQ(LongRange, CLS(LongRange), parts);
    range->start = take_long(parts);
    range->step = take_long(parts);
    range->count = take_long(parts);
    if (range->count <= 0)
        throw_damaged("a range has no items");
    return (Value)range;
}

static const Kind *describe_long_range(Encoder *encoder, Value v)
{
    const LongRange *range = AS(LongRange, v);
    add_part(encoder, range->seq.meta);
    add_part(encoder, long_new(range->start));
    add_part(encoder, long_new(range->step));
    add_part(encoder, long_new(range->count));
    return &long_range_kind;
}

DESCRIBER(LongRange, describe_long_range);

static Value take_number(Parts *parts)
{
    Value v = take(parts);
    if (!is_number(v) || has_defined_class(v))
        throw_damaged("a range has a %C for a number", v);
    return v;
}

KIND(range, "range")
{
    Range *range = NEW_SEQ(Range, CLS(Range), parts);
    range->start = take_number(parts);
    range->end = take_number(parts);
    range->step = take_number(parts);
    range->ascends = number_less(fixnum(0), range->step);
    range->chunk_left = CHUNK_SIZE;
    return (Value)range;
}

static const Kind *describe_range(Encoder *encoder, Value v)
{
    const Range *range = AS(Range, v);
    if (has_defined_class(range->start) || has_defined_class(range->end) ||
        has_defined_class(range->step))
        return NULL;
    add_part(encoder, range->seq.meta);
    add_part(encoder, range->start);
    add_part(encoder, range->end);
    add_part(encoder, range->step);
    return &range_kind;
}

DESCRIBER(Range, describe_range);

KIND(repeat, "repeat")
{
    Repeat *repeat = NEW_SEQ(Repeat, CLS(Repeat), parts);
    repeat->item = take(parts);
    repeat->count = parts->left > 0 ? take_long(parts) : REPEAT_FOREVER;
    return (Value)repeat;
}

static const Kind *describe_repeat(Encoder *encoder, Value v)
{
    add_part(encoder, meta_of(v));
    add_data(encoder, NIL, AS(Repeat, v)->item);
    if (AS(Repeat, v)->count != REPEAT_FOREVER)
        add_part(encoder, long_new(AS(Repeat, v)->count));
    return &repeat_kind;
}

DESCRIBER(Repeat, describe_repeat);

KIND(cycle, "cycle")
{
    Cycle *cycle = NEW_SEQ(Cycle, CLS(Cycle), parts);
    cycle->all = take_cell(parts);
    bool is_realized = take_flag(parts);
    if (is_realized)
        cycle->current = take_cell(parts);
    else
        cycle->previous = take_cell(parts);
    return (Value)cycle;
}

static const Kind *describe_cycle(Encoder *encoder, Value v)
{
    Cycle cycle = *AS(Cycle, v);
    add_part(encoder, cycle.seq.meta);
    add_part(encoder, cycle.all);
    add_part(encoder, boolean(cycle.current != NIL));
    add_part(encoder, cycle.current != NIL ? cycle.current : cycle.previous);
    return &cycle_kind;
}

DESCRIBER(Cycle, describe_cycle);

static void fill_iterate(Value shell, Parts *contents)
{
    Iterate *iterate = AS(Iterate, shell);
    iterate->seq.meta = take_meta(contents);
    iterate->fn = take(contents);
    bool is_realized = take_flag(contents);
    if (is_realized)
        iterate->item = take(contents);
    else
        iterate->previous = take(contents);
    iterate->next = take_optional(contents, CLS(Iterate));
}

SHELL_KIND(iterate, "iterate")
{
    Iterate *iterate = NEW_LINK(Iterate, CLS(Iterate));
    iterate->item = NONE;
    return (Value)iterate;
}

static const Kind *describe_iterate(Encoder *encoder, Value v)
{
    Iterate iterate = *AS(Iterate, v);
    begin_contents(encoder);
    add_part(encoder, iterate.seq.meta);
    add_part(encoder, iterate.fn);
    add_part(encoder, boolean(iterate.item != NONE));
    add_data(encoder, NIL, iterate.item != NONE ? iterate.item : iterate.previous);
    add_part(encoder, iterate.next);
    return &iterate_kind;
}

DESCRIBER(Iterate, describe_iterate);

/* What `sequence` and `eduction` are made of */

KIND(eduction, "eduction")
{
    Eduction *eduction = NEW_OBJECT(Eduction, CLS(Eduction));
    eduction->xform = take(parts);
    eduction->coll = take(parts);
    return (Value)eduction;
}

static const Kind *describe_eduction(Encoder *encoder, Value v)
{
    add_part(encoder, AS(Eduction, v)->xform);
    add_data(encoder, NIL, AS(Eduction, v)->coll);
    return &eduction_kind;
}

DESCRIBER(Eduction, describe_eduction);

static void fill_seq_iterator(Value shell, Parts *contents)
{
    AS(SeqIterator, shell)->has_given_first = take_flag(contents);
    AS(SeqIterator, shell)->coll = take(contents);
}

SHELL_KIND(seq_iterator, "seq-iterator")
{
    return seq_iterator(NIL);
}

static const Kind *describe_seq_iterator(Encoder *encoder, Value v)
{
    begin_contents(encoder);
    add_part(encoder, boolean(AS(SeqIterator, v)->has_given_first));
    add_data(encoder, NIL, AS(SeqIterator, v)->coll);
    return &seq_iterator_kind;
}

DESCRIBER(SeqIterator, describe_seq_iterator);

static void fill_transformer(Value shell, Parts *contents)
{
    Transformer *transformer = AS(Transformer, shell);
    transformer->step = take(contents);
    transformer->sources = take_optional(contents, CLS(Vector));
    const Value *items;
    for (size_t count = take_rest(contents, &items); count > 0; count--) {
        transformer->queue = cons_new(items[count - 1], transformer->queue);
        if (transformer->queue_last == NIL)
            transformer->queue_last = transformer->queue;
    }
}

SHELL_KIND(transformer, "transformer")
{
    return (Value)NEW_OBJECT(Transformer, CLS(TransformerIterator));
}

static const Kind *describe_transformer(Encoder *encoder, Value v)
{
    const Transformer *transformer = AS(Transformer, v);
    begin_contents(encoder);
    add_part(encoder, transformer->step);
    add_part(encoder, transformer->sources);
    seq_each(transformer->queue, add_each_item, encoder);
    return &transformer_kind;
}

DESCRIBER(TransformerIterator, describe_transformer);
