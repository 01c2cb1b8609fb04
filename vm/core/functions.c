/* The functions that make functions, where speed matters: comp, partial, juxt and the like. */
#include "vm/core/functions.h"

#include "vm/collections/vector.h"
#include "vm/exec/call.h"
#include "vm/exec/delegation.h"
#include "vm/memory/clean_stack.h"
#include "vm/object/builtin.h"
#include "vm/object/upcalls.h"
#include "vm/seqs/joining.h"
#include "vm/seqs/seq.h"
#include "vm/text/symbol.h"

static int capture_count(const Value *args)
{
    return (int)AS(NativeClosure, args[-1])->capture_count;
}

static inline Value call_on_arguments(Value fn, const Value *args, int argc)
{
    return argc == 1 ? call1(fn, args[0]) : call_with(fn, args, argc);
}

/* The same, but it hands the arguments over, so that fn can stream one that is a lazy seq. */
static inline Value call_giving_arguments(Value fn, Value *args, int argc)
{
    if (argc == 1)
        return call1(fn, take_value(&args[0]));
    Value *window = registers_reserve(argc + 1);
    window[0] = fn;
    for (int i = 0; i < argc; i++)
        window[i + 1] = take_value(&args[i]);
    return call_window(window, argc);
}

BUILTIN(core_identity, "identity", 1, 1, "([x])", "Gives x.")
{
    return args[0];
}

NATIVE(constant, "clojure.core/constantly:fn", 0, VARIADIC)
{
    return native_captures(args)[0];
}

BUILTIN(core_constantly, "constantly", 1, 1, "([x])",
        "Gives a function that ignores its arguments and always gives x.")
{
    return native_closure_new(&constant, 1, args);
}

/* Passes args[0] through the first count functions, from the last of them. */
static inline Value finish_composition(Value *args, const Value *fns, int count)
{
    for (int i = count - 1; i > 0; i--) {
        clean_stack_for(args, 1);
        args[0] = call1(fns[i], take_value(&args[0]));
    }
    return tail_call(args, fns[0], 1);
}

static NOINLINE Value compose(Value *args, int argc)
{
    const Value *fns = native_captures(args);
    int last = capture_count(args) - 1;
    if (argc == 0)
        registers_reserve(1);
    args[0] = call_giving_arguments(fns[last], args, argc);
    return finish_composition(args, fns, last);
}

NATIVE(composition, "clojure.core/comp:fn", 0, VARIADIC)
{
    if (DELEGATED(composition) != NONE)
        return TAIL_CALL;
    clean_stack_for(args, argc);
    return compose(args, argc);
}

BUILTIN(core_comp, "comp", 0, VARIADIC, "([] [f] [f g] [f g & fs])",
        "Gives a function that calls the last of these functions on its arguments, the one before "
        "that on the result, and so on to the first.")
{
    if (argc < 2)
        return argc == 0 ? (Value)&core_identity : args[0];
    return native_closure_new(&composition, argc, args);
}

/* Captures the function and then its leading arguments. */
NATIVE(partial_call, "clojure.core/partial:fn", 0, VARIADIC)
{
    if (DELEGATED(partial_call) != NONE)
        return TAIL_CALL;
    const Value *captures = native_captures(args);
    int leading = capture_count(args) - 1;
    registers_reserve(leading);
    for (int i = argc + leading - 1; i >= 0; i--)
        args[i] = i >= leading ? args[i - leading] : captures[i + 1];
    return tail_call(args, captures[0], leading + argc);
}

BUILTIN(core_partial, "partial", 1, VARIADIC,
        "([f] [f arg1] [f arg1 arg2] [f arg1 arg2 arg3] [f arg1 arg2 arg3 & more])",
        "Gives a function that calls f on these arguments followed by its own.")
{
    return argc == 1 ? args[0] : native_closure_new(&partial_call, argc, args);
}

NATIVE(juxtaposition, "clojure.core/juxt:fn", 0, VARIADIC)
{
    if (DELEGATED(juxtaposition) != NONE)
        return TAIL_CALL;
    const Value *fns = native_captures(args);
    int count = capture_count(args);
    Value *results = registers_reserve(count);
    for (int i = 0; i < count; i++)
        results[i] = call_on_arguments(fns[i], args, argc);
    Value vector = vector_new(results, count);
    registers_release(results);
    return vector;
}

BUILTIN(core_juxt, "juxt", 1, VARIADIC, "([f] [f g] [f g h] [f g h & fs])",
        "Gives a function that calls each of these functions on its arguments, and gives a vector "
        "of the results.")
{
    return native_closure_new(&juxtaposition, argc, args);
}

NATIVE(negation, "clojure.core/complement:fn", 0, VARIADIC)
{
    if (DELEGATED(negation) != NONE)
        return TAIL_CALL;
    return boolean(!is_truthy(call_giving_arguments(native_captures(args)[0], args, argc)));
}

BUILTIN(core_complement, "complement", 1, 1, "([f])",
        "Gives a function that is true where f gives nil or false, and false elsewhere.")
{
    return native_closure_new(&negation, 1, args);
}

/* Captures the function and then the defaults. */
NATIVE(defaulting_call, "clojure.core/fnil:fn", 1, VARIADIC)
{
    if (DELEGATED(defaulting_call) != NONE)
        return TAIL_CALL;
    const Value *captures = native_captures(args);
    int defaults = capture_count(args) - 1;
    if (argc < defaults && argc < 2)
        throw_arity(args[-1], argc);
    for (int i = 0; i < defaults && i < argc; i++) {
        if (args[i] == NIL)
            args[i] = captures[i + 1];
    }
    return tail_call(args, captures[0], argc);
}

BUILTIN(core_fnil, "fnil", 2, 4, "([f x] [f x y] [f x y z])",
        "Gives a function like f, except that a first argument of nil is replaced by x, a second "
        "by y and a third by z.")
{
    return native_closure_new(&defaulting_call, argc, args);
}

NATIVE(concat_all, "clojure.core/concat:applied", 1, 1)
{
    return concat_lazily(take_value(&args[0]));
}

void join_arguments(Value *args, int argc)
{
    for (; argc > 0; argc--)
        args[argc - 1] = seq_cons(args[argc - 1], take_value(&args[argc]));
}

static Value apply_partial(Value *args, int argc)
{
    const Value *captures = native_captures(args);
    join_arguments(args, argc);
    for (int i = capture_count(args) - 1; i > 0; i--)
        args[0] = seq_cons(captures[i], args[0]);
    return tail_apply(args, captures[0], 0, take_value(&args[0]));
}

static NOINLINE Value compose_over_seq(Value *args, UNUSED int argc)
{
    const NativeClosure *composed = AS(NativeClosure, args[1]);
    int last = composed->capture_count - 1;
    Value apply = UPCALL_BUILTIN(core_apply);
    args[0] = call2(apply, composed->captures[last], take_value(&args[0]));
    return finish_composition(args, composed->captures, last);
}

/* (items composition): a call of its own, so that the frames of `apply` are gone by then. */
NATIVE(composition_over_seq, "clojure.core/apply:composition", 2, 2)
{
    clean_stack_for(args, argc);
    return compose_over_seq(args, argc);
}

static Value apply_composition(Value *args, int argc)
{
    join_arguments(args, argc);
    registers_reserve(1);
    args[1] = args[-1];
    return tail_call(args, (Value)&composition_over_seq, 2);
}

/* (test items): a comparison such as <, applied to each two neighbours until it fails. */
NATIVE(compare_all, "clojure.core/apply:comparison", 2, 2)
{
    for (int64_t step = 1;; step++) {
        Value item = seq_first(args[1]);
        args[1] = seq_next(args[1]);
        if (args[1] == NIL)
            return TRUE_VALUE;
        if (!is_truthy(call2(args[0], item, seq_first(args[1]))))
            return FALSE_VALUE;
        if (step % CHECKPOINT_STEPS == 0)
            thread_checkpoint();
    }
}

static bool is_comparison(Value fn)
{
    if (!has_class(fn, CLS(Builtin)) || AS(Builtin, fn)->kind != BUILTIN_VAR)
        return false;
    const char *name = AS(Builtin, fn)->name;
    return name[strspn(name, "<=>")] == 0;
}

static Value apply_comparison(Value *args, int argc)
{
    join_arguments(args, argc);
    if (args[0] == NIL)
        throw_arity(args[-1], 0);
    registers_reserve(1);
    args[1] = args[0];
    args[0] = args[-1];
    return tail_call(args, (Value)&compare_all, 2);
}

Value apply_without_spreading(Value *args, int argc)
{
    Value fn = args[-1];
    if (is_comparison(fn))
        return apply_comparison(args, argc);
    if (fn == UPCALL_BUILTIN(core_concat)) {
        join_arguments(args, argc);
        return tail_call(args, (Value)&concat_all, 1);
    }
    if (!has_class(fn, CLS(NativeClosure)))
        return NONE;
    check_c_stack();
    const Builtin *native = AS(NativeClosure, fn)->native;
    if (native == &partial_call)
        return apply_partial(args, argc);
    if (native == &composition)
        return apply_composition(args, argc);
    return native == &constant ? tail_call(args, fn, 0) : NONE;
}
