/* Walking a seq of any length in bounded memory.
 *
 * The functions that touch cells are kept out of line, and return to a driving loop that touches
 * none. Their frames are then dead, and a checkpoint wipes whatever they left on the C stack. */
#include "vm/seqs/walk.h"

#include <math.h>

#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/numbers/number.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/cells.h"
#include "vm/seqs/endless.h"
#include "vm/seqs/reduce.h"

typedef enum Progress { UNFINISHED, FINISHED, STOPPED } Progress;

static Progress finished_unless_stopped(bool went_on)
{
    return went_on ? FINISHED : STOPPED;
}

static bool visit_chunk(const Chunk *chunk, Visit visit, void *data)
{
    for (int64_t i = 0; i < chunk->count; i++) {
        if (!visit(chunk->items[i], data))
            return false;
    }
    return true;
}

/* Visits the first item or chunk of the cell in *cursor, and moves on. */
static inline bool visit_cell(Value *cursor, Visit visit, void *data)
{
    Value cell = *cursor;
    if (is_cons(cell)) {
        *cursor = AS(Cons, cell)->rest;
        return visit(AS(Cons, cell)->first, data);
    }
    if (cell_is_chunked(cell)) {
        const Chunk *chunk = cell_chunk(cell);
        *cursor = cell_chunk_rest(cell);
        return visit_chunk(chunk, visit, data);
    }
    if (!visit(seq_first(cell), data))
        return false;
    *cursor = seq_next(*cursor);
    return true;
}

static NOINLINE Progress drain_some(Value *cursor, Visit visit, void *data, bool is_reducing)
{
    for (int steps = 0; steps < CHECKPOINT_STEPS; steps++) {
        if (cursor_seq(cursor) == NIL)
            return FINISHED;
        if (!is_cons(*cursor)) {
            const Ops *ops = ops_of(*cursor);
            if (ops->each)
                return finished_unless_stopped(ops->each(take_value(cursor), visit, data));
            if (is_reducing && has_class(*cursor, CLS(Iterate)))
                return finished_unless_stopped(iterate_each(take_value(cursor), visit, data));
            if (ops->chunk_first)
                steps += CHUNK_SIZE - 1;
        }
        if (!visit_cell(cursor, visit, data))
            return STOPPED;
    }
    return UNFINISHED;
}

static inline bool drain(Value *cursor, Visit visit, void *data, bool is_reducing)
{
    const Ops *ops = ops_of(*cursor);
    if (ops->each)
        return ops->each(take_value(cursor), visit, data);
    Progress progress;
    while ((progress = drain_some(cursor, visit, data, is_reducing)) == UNFINISHED)
        thread_checkpoint();
    return progress == FINISHED;
}

static NOINLINE bool is_only_reducible(Value coll)
{
    return ops_of(coll)->seq == NULL && has_trait(coll, TRAIT_REDUCE_INIT) &&
           !has_trait(coll, TRAIT_ITERABLE);
}

bool seq_drain(Value *cursor, Visit visit, void *data)
{
    if (unlikely(is_only_reducible(*cursor)))
        *cursor = call2(UPCALL_BUILTIN(core_into), vector_empty(), take_value(cursor));
    return drain(cursor, visit, data, false);
}

bool seq_drain_reducing(Value *cursor, Visit visit, void *data)
{
    return drain(cursor, visit, data, true);
}

bool seq_each(Value coll, Visit visit, void *data)
{
    return seq_drain(&coll, visit, data);
}

int64_t as_item_count_slow(Value n)
{
    if (!is_number(n))
        throw_cast(n, "java.lang.Number");
    double count = ceil(as_double(n));
    if (count >= (double)FIXNUM_MAX)
        return FIXNUM_MAX;
    return count > 0 ? (int64_t)count : 0;
}

NOINLINE int64_t seq_skip_some(Value *cursor, int64_t n)
{
    Value cell = cursor_seq(cursor);
    if (cell == NIL)
        return 0;
    const Ops *ops = ops_of(cell);
    if (ops->drop && !has_defined_class(cell)) {
        *cursor = ops->drop(cell, n);
        return 0;
    }
    if (ops->chunk_first && n >= CHUNK_SIZE) {
        int64_t count = cell_chunk(cell)->count;
        if (count <= n) {
            *cursor = cell_chunk_rest(cell);
            return n - count;
        }
    }
    *cursor = is_cons(cell) ? AS(Cons, cell)->rest : seq_next(cell);
    return n - 1;
}

static NOINLINE Value settle(Value *cursor)
{
    return cursor_seq(cursor);
}

Value seq_skip(Value *cursor, int64_t n)
{
    const Ops *ops = ops_of(*cursor);
    if (n > 0 && ops->drop)
        return *cursor = ops->drop(*cursor, n);
    for (int64_t steps = 1; n > 0; steps++) {
        n = seq_skip_some(cursor, n);
        checkpoint_at(steps);
    }
    return settle(cursor);
}

/* Adds to *count, and says whether there may be more. */
static NOINLINE bool count_some(Value *cursor, int64_t *count)
{
    Value cell = cursor_seq(cursor);
    if (cell == NIL)
        return false;
    const Ops *ops = ops_of(cell);
    if (ops->count && !has_defined_class(cell) && has_trait(cell, TRAIT_COUNTED)) {
        *count += ops->count(take_value(cursor));
        return false;
    }
    if (ops->chunk_first) {
        *count += cell_chunk(cell)->count;
        *cursor = cell_chunk_rest(cell);
    } else {
        *count += 1;
        *cursor = is_cons(cell) ? AS(Cons, cell)->rest : seq_next(cell);
    }
    return true;
}

int64_t seq_count(Value *cursor)
{
    int64_t count = 0;
    for (int64_t steps = 1; count_some(cursor, &count); steps++)
        checkpoint_at(steps);
    return count;
}

Value seq_nth(Value *cursor, int64_t index, Value missing)
{
    if (index >= 0 && seq_skip(cursor, index) != NIL)
        return cell_first(*cursor);
    if (missing == NONE)
        THROW_BARE(IndexOutOfBoundsException);
    return missing;
}
