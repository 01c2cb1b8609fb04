/* The table of delegates, and what their Clojure code needs from C. */
#include "vm/exec/delegation.h"

#include <assert.h>

#include "vm/exec/call.h"
#include "vm/exec/error.h"
#include "vm/numbers/number.h"

#define VAR_NAME(id, ns_name, var_name) extern Upcall upcall_##id;
#define CLASS_NAME(id, class_name)
#include "vm/object/upcalls.def"

extern Class class_Vector, class_LongRange;

/* clang-format off */
#define OVER_INDEXED(name, argc, function)                    \
    {name, argc, 0, &class_Vector, &upcall_core_##function},  \
    {name, argc, 0, &class_LongRange, &upcall_core_##function}
#define CLOSURE(name, argc, captures, function) \
    {"clojure.core/" name, argc, captures, NULL, &upcall_core_##function}
#define STAGE(name, function) CLOSURE(name ":stage", 2, 3, function)

static const Delegate delegates[] = {
    {"reduce", 3, 0, &class_Vector, &upcall_core_reduce_vector},
    {"reduce", 2, 0, &class_Vector, &upcall_core_reduce_vector},
    {"reduce", 3, 0, &class_LongRange, &upcall_core_reduce_range},
    OVER_INDEXED("transduce", 3, transduce_indexed),
    OVER_INDEXED("transduce", 4, transduce_indexed),
    OVER_INDEXED("into", 3, into_indexed),
    OVER_INDEXED("run!", 2, run_indexed),
    CLOSURE("comp:fn", 1, 2, call_comp_of_two),
    CLOSURE("comp:fn", 1, 3, call_comp_of_three),
    CLOSURE("complement:fn", 1, 1, call_complement),
    CLOSURE("fnil:fn", 1, 2, call_fnil),
    CLOSURE("fnil:fn", 2, 2, call_fnil),
    CLOSURE("juxt:fn", 1, 2, call_juxt_of_two),
    CLOSURE("juxt:fn", 1, 3, call_juxt_of_three),
    CLOSURE("partial:fn", 1, 2, call_partial_of_one),
    CLOSURE("partial:fn", 2, 2, call_partial_of_one),
    CLOSURE("partial:fn", 1, 3, call_partial_of_two),
    STAGE("cat", step_cat),
    STAGE("dedupe", step_dedupe),
    STAGE("drop", step_drop),
    STAGE("filter", step_filter),
    STAGE("keep", step_keep),
    STAGE("keep-indexed", step_keep_indexed),
    STAGE("map", step_map),
    STAGE("map-indexed", step_map_indexed),
    STAGE("mapcat", step_mapcat),
    STAGE("partition-all", step_partition_all),
    STAGE("remove", step_remove),
    STAGE("take", step_take),
    STAGE("take-while", step_take_while),
};
/* clang-format on */

static const Delegate *const end_of_delegates = delegates + COUNT_OF(delegates);

const Delegate *delegates_of(const Builtin *builtin)
{
    bool is_of_core = builtin->ns != NULL && strcmp(builtin->ns, "clojure.core") == 0;
    if (!is_of_core && builtin->kind != BUILTIN_NATIVE)
        return NULL;
    for (const Delegate *row = delegates; row < end_of_delegates; row++)
        if (strcmp(row->builtin, builtin->name) == 0)
            return row;
    return NULL;
}

/* The rows of one builtin share the text of its name. */
const Delegate *delegate_for(const Delegate *first, int argc, int capture_count,
                             const Class *last_class)
{
    for (const Delegate *row = first; row < end_of_delegates && row->builtin == first->builtin;
         row++)
        if (row->argc == argc && row->capture_count == capture_count &&
            row->last_class == last_class)
            return row;
    return NULL;
}

Value delegate_call(const Delegate **first, const Builtin *builtin, Value *args, int argc)
{
    if (unlikely(*first == NULL))
        *first = delegates_of(builtin);
    assert(*first != NULL);
    bool is_native = builtin->kind == BUILTIN_NATIVE;
    const Delegate *row =
        is_native
            ? delegate_for(*first, argc, (int)AS(NativeClosure, args[-1])->capture_count, NULL)
            : delegate_for(*first, argc, 0, class_of(args[argc - 1]));
    /* While the image is being built, the function may have yet to be defined. */
    Value function = row != NULL ? upcall_value(row->function) : NIL;
    if (function == NIL)
        return NONE;
    if (is_native)
        args[argc++] = args[-1];
    return tail_call(args, function, argc);
}

static Value *capture_of(Value closure, Value index)
{
    NativeClosure *self = expect(closure, CLS(NativeClosure));
    if ((uint64_t)as_long(index) >= (uint64_t)self->capture_count)
        THROW(IndexOutOfBoundsException, "The closure has no capture %S", index);
    return &self->captures[as_long(index)];
}

INTERNAL(rt_captured, "captured", 2, 2, "([closure index])",
         "Gives a capture of a closure that was made in C.")
{
    return *capture_of(args[0], args[1]);
}

INTERNAL(rt_set_captured, "set-captured!", 3, 3, "([closure index value])",
         "Changes a capture of a closure that was made in C, and gives the value.")
{
    return *capture_of(args[0], args[1]) = args[2];
}
