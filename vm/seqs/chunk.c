/* Chunks, the seqs made of them, and the core functions through which macros and libraries use
 * both. */
#include "vm/collections/collection.h"
#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/numbers/number.h"
#include "vm/object/member.h"
#include "vm/seqs/cells.h"

/* Its chunk's count is that of the items added so far. The chunk is NULL once it is handed out. */
typedef struct ChunkBuffer {
    Object header;
    Chunk *chunk;
    int64_t capacity;
} ChunkBuffer;

Value chunk_new(const void *owner, const Value *items, int64_t count)
{
    Chunk *chunk = NEW_OBJECT(Chunk, CLS(ArrayChunk));
    chunk->owner = owner;
    chunk->items = items;
    chunk->count = count;
    return (Value)chunk;
}

Chunk *chunk_alloc(int64_t count)
{
    Chunk *chunk = object_alloc(CLS(ArrayChunk), sizeof(Chunk) + count * sizeof(Value));
    chunk->owner = chunk;
    chunk->items = chunk->own_items;
    chunk->count = count;
    return chunk;
}

static Value chunk_from(const Chunk *chunk, int64_t offset)
{
    if (offset == 0)
        return (Value)chunk;
    return chunk_new(chunk->owner, chunk->items + offset, chunk->count - offset);
}

static int64_t chunk_count(Value self)
{
    return AS(Chunk, self)->count;
}

static Value chunk_nth(Value self, int64_t index, Value missing)
{
    const Chunk *chunk = AS(Chunk, self);
    if (index >= 0 && index < chunk->count)
        return chunk->items[index];
    if (missing != NONE)
        return missing;
    THROW(ArrayIndexOutOfBoundsException, "Index %ld out of bounds for length %ld", index,
          chunk->count);
}

CLASS(ArrayChunk, "clojure.lang.ArrayChunk", "clojure.lang.IChunk java.io.Serializable",
      .count = chunk_count, .nth = chunk_nth);

METHOD(ArrayChunk, dropFirst, 0, 0)
{
    const Chunk *chunk = expect(args[0], CLS(ArrayChunk));
    if (chunk->count == 0)
        THROW(IllegalStateException, "dropFirst of empty chunk");
    return chunk_from(chunk, 1);
}

/* Unlike `reduce`, it leaves a reduced result wrapped. */
METHOD(ArrayChunk, reduce, 2, 2)
{
    const Chunk *chunk = expect(args[0], CLS(ArrayChunk));
    for (int64_t i = 0; i < chunk->count && !is_reduced(args[2]); i++)
        args[2] = call2(args[1], args[2], chunk->items[i]);
    return args[2];
}

static Value chunked_cons_at(const Chunk *chunk, int64_t offset, Value rest)
{
    ChunkedCons *cons = NEW_LINK(ChunkedCons, CLS(ChunkedCons));
    cons->chunk = chunk;
    cons->offset = offset;
    cons->rest = rest;
    return (Value)cons;
}

Value chunked_cons_new(const Chunk *chunk, Value rest)
{
    return chunked_cons_at(chunk, 0, rest);
}

static Value chunked_cons_first(Value self)
{
    const ChunkedCons *cons = AS(ChunkedCons, self);
    return cons->chunk->items[cons->offset];
}

static Value chunked_cons_rest(Value self)
{
    const ChunkedCons *cons = AS(ChunkedCons, self);
    if (cons->offset + 1 == cons->chunk->count)
        return seq_or_empty(cons->rest);
    return chunked_cons_at(cons->chunk, cons->offset + 1, cons->rest);
}

static Value chunked_cons_next(Value self)
{
    return seq_of(chunked_cons_rest(self));
}

static Value chunked_cons_chunk(Value self)
{
    return chunk_from(AS(ChunkedCons, self)->chunk, AS(ChunkedCons, self)->offset);
}

static Value chunked_cons_chunk_rest(Value self)
{
    return AS(ChunkedCons, self)->rest;
}

CLASS(ChunkedCons, "clojure.lang.ChunkedCons", "clojure.lang.ASeq clojure.lang.IChunkedSeq",
      SEQUENTIAL_OPS, .seq = seq_op_seq, .first = chunked_cons_first, .next = chunked_cons_next,
      .rest = chunked_cons_rest, .chunk_first = chunked_cons_chunk,
      .chunk_rest = chunked_cons_chunk_rest, .conj = seq_op_conj, .empty = seq_op_empty,
      .meta = seq_op_meta, .with_meta = seq_op_with_meta);

static int64_t buffer_count(Value self)
{
    const Chunk *chunk = AS(ChunkBuffer, self)->chunk;
    return chunk ? chunk->count : 0;
}

CLASS(ChunkBuffer, "clojure.lang.ChunkBuffer", "clojure.lang.Counted", .count = buffer_count);

static Chunk *open_chunk(Value buffer)
{
    Chunk *chunk = ((ChunkBuffer *)expect(buffer, CLS(ChunkBuffer)))->chunk;
    if (chunk == NULL)
        THROW(NullPointerException, "The chunk buffer was already made into a chunk");
    return chunk;
}

/* A program's own IChunk is copied. */
static const Chunk *as_chunk(Value v)
{
    if (has_class(v, CLS(ArrayChunk)))
        return AS(Chunk, v);
    expect(v, CLS(IChunk));
    int64_t count = as_int(long_new(coll_count(v)));
    Chunk *chunk = chunk_alloc(count < 0 ? 0 : count);
    for (int64_t i = 0; i < chunk->count; i++)
        chunk->own_items[i] = coll_nth(v, i, NONE);
    return chunk;
}

BUILTIN(core_chunk_buffer, "chunk-buffer", 1, 1, "([capacity])",
        "Gives an empty buffer in which to gather up to capacity items for a chunk.")
{
    int32_t capacity = as_int(args[0]);
    if (capacity < 0)
        THROW(NegativeArraySizeException, "%d", capacity);
    ChunkBuffer *buffer = NEW_OBJECT(ChunkBuffer, CLS(ChunkBuffer));
    buffer->capacity = capacity;
    buffer->chunk = chunk_alloc(capacity);
    buffer->chunk->count = 0;
    return (Value)buffer;
}

BUILTIN(core_chunk_append, "chunk-append", 2, 2, "([b x])", "Adds x to the chunk buffer b.")
{
    Chunk *chunk = open_chunk(args[0]);
    int64_t count = chunk->count;
    if (count == AS(ChunkBuffer, args[0])->capacity)
        THROW(ArrayIndexOutOfBoundsException, "Index %ld out of bounds for length %ld", count,
              count);
    chunk->own_items[count] = args[1];
    chunk->count = count + 1;
    return NIL;
}

BUILTIN(core_chunk, "chunk", 1, 1, "([b])",
        "Gives the items of the chunk buffer b as a chunk. The buffer cannot be used again.")
{
    Chunk *chunk = open_chunk(args[0]);
    AS(ChunkBuffer, args[0])->chunk = NULL;
    return (Value)chunk;
}

BUILTIN(core_chunk_cons, "chunk-cons", 2, 2, "([chunk rest])",
        "Gives a chunked seq of the items of chunk and then those of the seq rest.")
{
    const Chunk *chunk = as_chunk(args[0]);
    if (chunk->count == 0)
        return args[1];
    if (args[1] != NIL && !has_trait(args[1], TRAIT_SEQ))
        throw_cast(args[1], "clojure.lang.ISeq");
    return chunked_cons_new(chunk, args[1]);
}

BUILTIN(core_is_chunked_seq, "chunked-seq?", 1, 1, "([s])",
        "Tells whether s is a seq that can give its items a chunk at a time.")
{
    return boolean(has_trait(args[0], TRAIT_CHUNKED_SEQ));
}

static Value call_chunked_method(const char *name, Value seq)
{
    expect(seq, CLS(IChunkedSeq));
    return CALL_METHOD(name, seq);
}

BUILTIN(core_chunk_first, "chunk-first", 1, 1, "([s])",
        "Gives the first chunk of the chunked seq s.")
{
    if (!cell_is_chunked(args[0]))
        return call_chunked_method("chunkedFirst", args[0]);
    return (Value)cell_chunk(args[0]);
}

BUILTIN(core_chunk_rest, "chunk-rest", 1, 1, "([s])",
        "Gives the seq, which may be empty, that follows the first chunk of the chunked seq s.")
{
    if (!cell_is_chunked(args[0]))
        return call_chunked_method("chunkedMore", args[0]);
    return seq_or_empty(cell_chunk_rest(args[0]));
}

BUILTIN(core_chunk_next, "chunk-next", 1, 1, "([s])",
        "Gives the seq that follows the first chunk of the chunked seq s, or nil if none does.")
{
    if (!cell_is_chunked(args[0]))
        return call_chunked_method("chunkedNext", args[0]);
    return seq_of(cell_chunk_rest(take_value(&args[0])));
}
