/* map, filter and their kin: the functions that make one item, or none, of each item. They keep the
 * chunks of their input, and each is a lazy seq over a Transform, and a transducer. */
#include "vm/collections/vector.h"
#include "vm/seqs/joining.h"
#include "vm/seqs/lazy.h"
#include "vm/seqs/reduce.h"

/* What becomes of the item at index: another item, or NONE. */
typedef Value (*Transform)(Value fn, int64_t index, Value item);

#define ALWAYS_INLINE static inline __attribute__((always_inline))

/* The captures of a step. */
enum { FUNCTION, SOURCE, INDEX };

ALWAYS_INLINE Value transform_chunk(const Builtin *step, Transform transform, Value *captures)
{
    Value fn = captures[FUNCTION];
    int64_t index = fixnum_value(captures[INDEX]);
    const Chunk *input = cell_chunk(captures[SOURCE]);
    Chunk *output = chunk_alloc(input->count);
    int64_t kept = 0;
    for (int64_t i = 0; i < input->count; i++) {
        Value item = transform(fn, index + i, input->items[i]);
        if (item != NONE)
            output->own_items[kept++] = item;
    }
    output->count = kept;
    captures[SOURCE] = cell_chunk_rest(captures[SOURCE]);
    captures[INDEX] = fixnum(index + input->count);
    return kept == 0 ? STEP_AGAIN
                     : chunked_cons_new(output, lazy_seq_of(step, step_origin(captures), captures));
}

ALWAYS_INLINE Value transform_step(const Builtin *step, Transform transform, Value *captures)
{
    Value cell = cursor_seq(&captures[SOURCE]);
    if (cell == NIL)
        return NIL;
    if (cell_is_chunked(cell))
        return transform_chunk(step, transform, captures);
    int64_t index = fixnum_value(captures[INDEX]);
    Value item = transform(captures[FUNCTION], index, cell_first(cell));
    captures[SOURCE] = cell_rest(cell);
    captures[INDEX] = fixnum(index + 1);
    return item == NONE ? STEP_AGAIN
                        : cons_new(item, lazy_seq_of(step, step_origin(captures), captures));
}

/* Defines the core function of ([f] [f coll]) whose Transform is id_item. */
#define TRANSFORMING_BUILTIN(id, name, arglists, doc)                                  \
    LAZY_STEP(id##_step, "clojure.core/" name ":lazy", 3)                              \
    {                                                                                  \
        return transform_step(&id##_step, id##_item, args);                            \
    }                                                                                  \
    STAGE(id##_stage, "clojure.core/" name ":stage")                                   \
    {                                                                                  \
        return DELEGATE_STEP(id##_stage);                                              \
    }                                                                                  \
    BUILTIN(core_##id, name, 1, 2, arglists, doc " With no coll, gives a transducer.") \
    {                                                                                  \
        if (argc == 1)                                                                 \
            return transducer_new(&id##_stage, args[0], fixnum(0));                    \
        return LAZY(id##_step, args[0], args[1], fixnum(0));                           \
    }

static inline Value unless_nil(Value v)
{
    return v == NIL ? NONE : v;
}

static inline Value filter_item(Value fn, UNUSED int64_t index, Value item)
{
    return is_truthy(call1(fn, item)) ? item : NONE;
}

static inline Value remove_item(Value fn, UNUSED int64_t index, Value item)
{
    return is_truthy(call1(fn, item)) ? NONE : item;
}

static inline Value map_item(Value fn, UNUSED int64_t index, Value item)
{
    return call1(fn, item);
}

static inline Value keep_item(Value fn, UNUSED int64_t index, Value item)
{
    return unless_nil(call1(fn, item));
}

static inline Value map_indexed_item(Value fn, int64_t index, Value item)
{
    return call2(fn, fixnum(index), item);
}

static inline Value keep_indexed_item(Value fn, int64_t index, Value item)
{
    return unless_nil(call2(fn, fixnum(index), item));
}

TRANSFORMING_BUILTIN(filter, "filter", "([pred] [pred coll])",
                     "Gives a lazy seq of those items of coll that pred accepts.")
TRANSFORMING_BUILTIN(remove, "remove", "([pred] [pred coll])",
                     "Gives a lazy seq of those items of coll that pred rejects.")
TRANSFORMING_BUILTIN(keep, "keep", "([f] [f coll])",
                     "Like `map`, but leaves out each result that is nil. false stays in.")
TRANSFORMING_BUILTIN(map_indexed, "map-indexed", "([f] [f coll])",
                     "Like `map`, but passes f each item's position, from 0, before the item.")
TRANSFORMING_BUILTIN(keep_indexed, "keep-indexed", "([f] [f coll])",
                     "Like `map-indexed`, but leaves out each result that is nil.")

LAZY_STEP(map_step, "clojure.core/map:lazy", 3)
{
    return transform_step(&map_step, map_item, args);
}

LAZY_STEP(map_two_step, "clojure.core/map:lazy-2", 3)
{
    cursor_seq(&args[1]);
    if (cursor_seq(&args[2]) == NIL || args[1] == NIL)
        return NIL;
    Value left = cell_first(args[1]);
    Value item = call2(args[0], left, cell_first(args[2]));
    return cons_new(item, LAZY_REST(map_two_step, args[0], cell_rest(args[1]), cell_rest(args[2])));
}

/* Captures the function and a vector of the colls. */
LAZY_STEP(map_many_step, "clojure.core/map:lazy-n", 2)
{
    int count = AS(Vector, args[1])->count;
    Value *window = registers_reserve(count + 1);
    Value rests = take_one_of_each(args[1], window + 1);
    if (rests == NIL) {
        registers_release(window);
        return NIL;
    }
    window[0] = args[0];
    Value item = call_window(window, count);
    return cons_new(item, LAZY_REST(map_many_step, args[0], rests));
}

/* `sequence` over several colls passes it an item of each. */
NATIVE(map_stage, "clojure.core/map:stage", 0, VARIADIC)
{
    if (argc <= 2)
        return DELEGATE_STEP(map_stage);
    args[1] = call_with(stage_of(args)->argument, args + 1, argc - 1);
    return stage_pass(args, 2);
}

Value map_lazily(const Value *args, int argc)
{
    if (argc == 2)
        return LAZY(map_step, args[0], args[1], fixnum(0));
    if (argc == 3)
        return LAZY(map_two_step, args[0], args[1], args[2]);
    return LAZY(map_many_step, args[0], vector_new(args + 1, argc - 1));
}

BUILTIN(core_map, "map", 1, VARIADIC, "([f] [f coll] [f c1 c2] [f c1 c2 c3] [f c1 c2 c3 & colls])",
        "Gives a lazy seq of the results of f on each item of coll. With several colls, f gets one "
        "item of each, until the shortest ends. With none, gives a transducer.")
{
    return argc == 1 ? transducer_new(&map_stage, args[0], NIL) : map_lazily(args, argc);
}
