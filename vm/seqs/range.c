/* Ranges: of longs, which know their length, and of any other numbers, which add as they go. */
#include "vm/exec/error.h"
#include "vm/numbers/number.h"
#include "vm/object/upcalls.h"
#include "vm/object/var.h"
#include "vm/seqs/cells.h"
#include "vm/seqs/endless.h"
#include "vm/seqs/layouts.h"
#include "vm/seqs/walk.h"

static Value long_range_new(int64_t start, int64_t step, int64_t count)
{
    LongRange *range = NEW_OBJECT(LongRange, CLS(LongRange));
    range->start = start;
    range->step = step;
    range->count = count;
    return (Value)range;
}

static Value long_range_at(const LongRange *range, int64_t index)
{
    return long_new(range->start + index * range->step);
}

static Value long_range_first(Value self)
{
    return long_new(AS(LongRange, self)->start);
}

static int64_t long_range_count(Value self)
{
    return AS(LongRange, self)->count;
}

static Value long_range_drop(Value self, int64_t n)
{
    const LongRange *range = AS(LongRange, self);
    if (n >= range->count)
        return NIL;
    return long_range_new(range->start + n * range->step, range->step, range->count - n);
}

static Value long_range_next(Value self)
{
    return long_range_drop(self, 1);
}

static Value long_range_chunk(Value self)
{
    const LongRange range = *AS(LongRange, self);
    Chunk *chunk = chunk_alloc(range.count < CHUNK_SIZE ? range.count : CHUNK_SIZE);
    for (int64_t i = 0; i < chunk->count; i++)
        chunk->own_items[i] = long_range_at(&range, i);
    return (Value)chunk;
}

static Value long_range_chunk_rest(Value self)
{
    return long_range_drop(self, CHUNK_SIZE);
}

static bool long_range_each(Value self, Visit visit, void *data)
{
    const LongRange range = *AS(LongRange, self);
    for (int64_t i = 0; i < range.count; i++) {
        if (!visit(long_range_at(&range, i), data))
            return false;
        checkpoint_at(i + 1);
    }
    return true;
}

CLASS(LongRange, "clojure.lang.LongRange",
      "clojure.lang.ASeq clojure.lang.Counted clojure.lang.IChunkedSeq clojure.lang.IReduce "
      "clojure.lang.IDrop",
      SEQ_OPS, .first = long_range_first, .next = long_range_next, .count = long_range_count,
      .drop = long_range_drop, .each = long_range_each, .chunk_first = long_range_chunk,
      .chunk_rest = long_range_chunk_rest);

static bool range_is_over(const Range *range, Value number)
{
    /* Written so that a NaN ends the range. */
    return !(range->ascends ? number_less(number, range->end) : number_less(range->end, number));
}

/* The part of range from start on, or nil if start is past its end. */
static Value range_from(const Range *range, Value start, int32_t chunk_left)
{
    if (range_is_over(range, start))
        return NIL;
    Range *part = NEW(Range);
    *part = *range;
    part->seq = (Seq){{CLS(Range)}, NIL};
    part->start = start;
    part->chunk_left = chunk_left > 0 ? chunk_left : CHUNK_SIZE;
    return (Value)part;
}

static Value range_first(Value self)
{
    return AS(Range, self)->start;
}

static Value range_next(Value self)
{
    const Range *range = AS(Range, self);
    return range_from(range, number_add_promoting(range->start, range->step),
                      range->chunk_left - 1);
}

static Value range_chunk(Value self)
{
    const Range *range = AS(Range, self);
    Chunk *chunk = chunk_alloc(range->chunk_left);
    chunk->count = 0;
    Value number = range->start;
    do {
        chunk->own_items[chunk->count++] = number;
        number = number_add_promoting(number, range->step);
    } while (chunk->count < range->chunk_left && !range_is_over(range, number));
    return (Value)chunk;
}

static Value range_chunk_rest(Value self)
{
    const Range *range = AS(Range, self);
    Value number = range->start;
    for (int32_t i = 0; i < range->chunk_left; i++)
        number = number_add_promoting(number, range->step);
    return range_from(range, number, CHUNK_SIZE);
}

CLASS(Range, "clojure.lang.Range",
      "clojure.lang.ASeq clojure.lang.IChunkedSeq clojure.lang.IReduce", SEQ_OPS,
      .first = range_first, .next = range_next, .chunk_first = range_chunk,
      .chunk_rest = range_chunk_rest);

static Value range_of_numbers(Value start, Value end, Value step)
{
    if (number_same(step, fixnum(0)))
        return number_same(start, end) ? NIL : repeat_forever(start);
    Range range = {.end = end, .step = step, .ascends = number_less(fixnum(0), step)};
    return range_from(&range, start, CHUNK_SIZE);
}

/* NONE if the step is zero, or the length does not fit in a long. */
static Value range_of_longs(int64_t start, int64_t end, int64_t step)
{
    if (step == 0)
        return NONE;
    if (step > 0 ? start >= end : start <= end)
        return NIL;
    uint64_t distance = step > 0 ? end - start : start - end;
    uint64_t stride = step > 0 ? step : -step;
    uint64_t count = (distance - 1) / stride + 1;
    return count > INT64_MAX ? NONE : long_range_new(start, step, (int64_t)count);
}

static bool fits_long_range(Value v)
{
    return is_fixnum(v) || is_fixed_integer(v);
}

BUILTIN(core_range, "range", 0, 3, "([] [end] [start end] [start end step])",
        "Gives the numbers from start (by default 0) up to but not including end, step (by default "
        "1) apart. A negative step counts down. With no end, or a step of 0, the seq is endless.")
{
    if (argc == 0)
        return iterate_new(UPCALL(core_inc_promoting), fixnum(0));
    Value start = argc == 1 ? fixnum(0) : args[0];
    Value end = argc == 1 ? args[0] : args[1];
    Value step = argc == 3 ? args[2] : fixnum(1);
    Value range = NONE;
    if (fits_long_range(start) && fits_long_range(end) && fits_long_range(step))
        range = range_of_longs(as_long(start), as_long(end), as_long(step));
    return seq_or_empty(range == NONE ? range_of_numbers(start, end, step) : range);
}

INTERNAL(rt_range_step, "range-step", 1, 1, "([numbers])", "Gives the step of a range of longs.")
{
    return long_new(((const LongRange *)expect(args[0], CLS(LongRange)))->step);
}

INTERNAL(rt_range_count, "range-count", 1, 1, "([numbers])",
         "Gives the length of a range of longs, which may be more than `count` can give.")
{
    return long_new(((const LongRange *)expect(args[0], CLS(LongRange)))->count);
}
