/* `apply`. Its last argument may be endless, so it spreads no more of it than the function needs.
 */
#include "vm/collections/vector.h"
#include "vm/core/functions.h"
#include "vm/exec/call.h"
#include "vm/memory/clean_stack.h"
#include "vm/memory/heap.h"
#include "vm/object/builtin.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

/* How many items `apply` gives a folding builtin at a time. */
#define FOLD_BATCH 32768

/* The last register holds a seq. Moves items out of it into registers of their own until there are
 * `wanted` arguments before it, and returns how many there are. */
static NOINLINE int spread(Value *args, int argc, int wanted)
{
    while (argc < wanted && args[argc] != NIL) {
        registers_reserve(1);
        args[argc + 1] = seq_next(args[argc]);
        args[argc] = seq_first(args[argc]);
        argc++;
    }
    return argc;
}

static Value apply_variadic(Value *args, int argc, int param_count)
{
    argc = spread(args, argc, param_count);
    if (args[argc] == NIL)
        return tail_call(args, args[-1], argc);
    for (; argc > param_count; argc--)
        args[argc - 1] = seq_cons(args[argc - 1], take_value(&args[argc]));
    RestArguments *rest = NEW_OBJECT(RestArguments, CLS(RestArguments));
    rest->seq = args[argc];
    args[argc] = (Value)rest;
    return tail_call(args, args[-1], argc + 1);
}

static NOINLINE int fold_batch(Value *args, int argc)
{
    Value folded = call_with(args[-1], args, argc);
    args[1] = args[argc];
    args[0] = folded;
    registers_release(args + 2);
    return spread(args, 1, FOLD_BATCH + 1);
}

static Value apply_folding(Value *args, int argc)
{
    argc = spread(args, argc, (argc + FOLD_BATCH) | 1);
    while (args[argc] != NIL) {
        argc = fold_batch(args, argc);
        thread_checkpoint();
    }
    return tail_call(args, args[-1], argc);
}

/* For pr, print and their forms that end the line: the one that does not. Else NONE. */
static Value printer_of_parts(Value fn)
{
    if (fn == UPCALL_BUILTIN(core_pr) || fn == UPCALL_BUILTIN(core_prn))
        return UPCALL_BUILTIN(core_pr);
    return fn == UPCALL_BUILTIN(core_print) || fn == UPCALL_BUILTIN(core_println)
               ? UPCALL_BUILTIN(core_print)
               : NONE;
}

static NOINLINE int print_batch(Value *args, int argc)
{
    call_with(printer_of_parts(args[-1]), args, argc);
    call1(UPCALL_BUILTIN(core_print), character(' '));
    args[0] = args[argc];
    registers_release(args + 1);
    return spread(args, 0, FOLD_BATCH);
}

static Value apply_printing(Value *args, int argc)
{
    argc = spread(args, argc, FOLD_BATCH);
    while (args[argc] != NIL) {
        argc = print_batch(args, argc);
        thread_checkpoint();
    }
    return tail_call(args, args[-1], argc);
}

/* Leaves a long seq to lib/clojure/core/long_apply.clj, if that knows the builtin. */
static Value apply_builtin(Value *args, int argc)
{
    const Builtin *builtin = AS(Builtin, args[-1]);
    argc = spread(args, argc, FOLD_BATCH);
    if (args[argc] != NIL && builtin->ns != NULL && strcmp(builtin->ns, "clojure.core") == 0) {
        Value find_applier = UPCALL(core_long_applier);
        Value applier = call1(find_applier, string_from_c(builtin->name));
        if (applier != NIL) {
            join_arguments(args, argc);
            return tail_call(args, applier, 1);
        }
    }
    return tail_call(args, args[-1], spread(args, argc, VARIADIC));
}

/* The items of a small vector or of a rest parameter, where they lie; else NULL. */
static const Value *few_items_of(Value coll, int *count)
{
    if (has_class(coll, CLS(ArraySeq))) {
        const Value *items = array_seq_items(coll, count);
        return *count <= VECTOR_WIDTH ? items : NULL;
    }
    if (!is_plain_vector(coll) || AS(Vector, coll)->count > VECTOR_WIDTH)
        return NULL;
    *count = AS(Vector, coll)->count;
    return AS(Vector, coll)->tail;
}

/* Calls args[-1] on argc arguments and the items of args[argc], which is the last register. */
static Value apply_in_place(Value *args, int argc)
{
    while (is_var(args[-1])) {
        args[-1] = deref_value(args[-1]);
        thread_poll(); /* a var may hold itself */
    }
    Value fn = args[-1];
    const Proto *variadic =
        is_closure(fn) ? function_arity(AS(Closure, fn)->function, VARIADIC) : NULL;
    int count;
    bool is_plain_function = (is_closure(fn) && variadic == NULL) || has_class(fn, CLS(Builtin));
    const Value *items = is_plain_function ? few_items_of(args[argc], &count) : NULL;
    if (items != NULL) {
        registers_reserve((size_t)count);
        for (int i = 0; i < count; i++)
            args[argc + i] = items[i];
        return tail_call(args, fn, argc + count);
    }
    args[argc] = seq_of(args[argc]);
    if (variadic != NULL)
        return apply_variadic(args, argc, variadic->param_count);
    if (has_class(fn, CLS(Builtin)) && AS(Builtin, fn)->kind == BUILTIN_FOLDING_VAR)
        return apply_folding(args, argc);
    if (printer_of_parts(fn) != NONE)
        return apply_printing(args, argc);
    if (apply_without_spreading(args, argc) != NONE)
        return TAIL_CALL;
    if (has_class(fn, CLS(Builtin)))
        return apply_builtin(args, argc);
    return tail_call(args, fn, spread(args, argc, VARIADIC));
}

CONSUMER(core_apply, "apply", 2, VARIADIC,
         "([f args] [f x args] [f x y args] [f x y z args] [f a b c d & args])",
         "Calls f with the items of the last argument, after any arguments that stand before it.")
{
    memmove(args - 1, args, sizeof(Value) * (size_t)argc);
    registers_release(args + argc - 1);
    return apply_in_place(args, argc - 2);
}
