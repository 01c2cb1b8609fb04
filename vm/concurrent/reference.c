/* What all references share: deref, metadata, validators and watches. */
#include "vm/concurrent/reference.h"

#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/concurrent/monitor.h"
#include "vm/concurrent/time_unit.h"
#include "vm/exec/call.h"
#include "vm/numbers/number.h"
#include "vm/object/member.h"
#include "vm/object/upcalls.h"
#include "vm/object/var.h"
#include "vm/observe/changes.h"
#include "vm/observe/eras.h"
#include "vm/seqs/seq.h"
#include "vm/text/text.h"

INTERFACE(BooleanSupplier, "java.util.function.BooleanSupplier", "");
INTERFACE(IntSupplier, "java.util.function.IntSupplier", "");
INTERFACE(LongSupplier, "java.util.function.LongSupplier", "");
INTERFACE(DoubleSupplier, "java.util.function.DoubleSupplier", "");
INTERFACE(IDeref, "clojure.lang.IDeref",
          "java.util.function.Supplier java.util.function.BooleanSupplier "
          "java.util.function.IntSupplier java.util.function.LongSupplier "
          "java.util.function.DoubleSupplier");
INTERFACE(IBlockingDeref, "clojure.lang.IBlockingDeref", "");
INTERFACE(IPending, "clojure.lang.IPending", "");
INTERFACE(IRef, "clojure.lang.IRef", "clojure.lang.IDeref");
INTERFACE(IReference, "clojure.lang.IReference", "clojure.lang.IMeta");
CLASS(AReference, "clojure.lang.AReference", "clojure.lang.IReference");
CLASS(ARef, "clojure.lang.ARef", "clojure.lang.AReference clojure.lang.IRef");

Value call_updater(Value fn, Value value, const Value *more, int more_count)
{
    Value *window = registers_reserve((size_t)more_count + 2);
    window[0] = fn;
    window[1] = value;
    for (int i = 0; i < more_count; i++)
        window[i + 2] = more[i];
    return call_window(window, more_count + 1);
}

/* Deref */

Value deref_value(Value v)
{
    const Ops *ops = ops_of(v);
    if (likely(ops->deref != NULL))
        return ops->deref(v);
    expect(v, CLS(Future));
    return CALL_METHOD("get", v);
}

static Value get_from_future(void *data)
{
    const Value *args = data;
    return CALL_METHOD("get", args[0], args[1], time_unit_millis());
}

BUILTIN(
    core_deref, "deref", 1, 3, "([ref] [ref timeout-ms timeout-val])",
    "Gives the current value of an atom, var, ref, agent or volatile, or the result of a delay, "
    "future or promise, waiting for it if need be. With a timeout, gives timeout-val if a "
    "future or promise has no result in time. @x is short for (deref x).")
{
    if (likely(argc == 1))
        return deref_value(args[0]);
    if (argc == 2)
        throw_arity(args[-1], argc);
    if (is_instance(args[0], CLS(IBlockingDeref)))
        return CALL_METHOD("deref", args[0], long_new(as_long(args[1])), args[2]);
    expect(args[0], CLS(Future));
    Value outcome;
    if (try_call(CATCH_HANDLE, get_from_future, args, &outcome))
        return outcome;
    if (!is_instance(outcome, CLS(TimeoutException)))
        rethrow(outcome);
    return args[2];
}

METHOD(IDeref, deref, 0, 0)
{
    return deref_value(args[0]);
}

METHOD(IDeref, get, 0, 0)
{
    return deref_value(args[0]);
}

METHOD(IDeref, getAsBoolean, 0, 0)
{
    return boolean(is_truthy(deref_value(args[0])));
}

METHOD(IDeref, getAsInt, 0, 0)
{
    return fixnum(as_int(deref_value(args[0])));
}

METHOD(IDeref, getAsLong, 0, 0)
{
    return long_new(as_long(deref_value(args[0])));
}

METHOD(IDeref, getAsDouble, 0, 0)
{
    return double_new(as_double(deref_value(args[0])));
}

static Value is_realized(Value pending)
{
    const Ops *ops = ops_of(pending);
    if (ops->is_realized == NULL)
        throw_cast(pending, "clojure.lang.IPending");
    return boolean(ops->is_realized(pending));
}

BUILTIN(core_is_realized, "realized?", 1, 1, "([x])",
        "Tells whether a delay, future, promise or lazy seq has its value already.")
{
    return is_realized(args[0]);
}

METHOD(IPending, isRealized, 0, 0)
{
    return is_realized(args[0]);
}

/* Metadata. A namespace is an AReference too, and has its meta where a Reference does. */

Value reference_meta(Value reference)
{
    note_in_past(reference);
    return __atomic_load_n(&AS(Reference, reference)->meta, __ATOMIC_ACQUIRE);
}

static Value reset_meta(Value reference, Value meta)
{
    if (meta != NIL && !has_trait(meta, TRAIT_MAP))
        throw_cast(meta, "clojure.lang.IPersistentMap");
    refuse_in_past(reference, "metadata");
    if (is_var(reference))
        var_set_meta(AS(Var, reference), meta);
    /* Unlike a def, this gives a var no :name or :ns. */
    __atomic_store_n(&AS(Reference, reference)->meta, meta, __ATOMIC_RELEASE);
    return meta;
}

static Value alter_meta(Value reference, Value fn, Value more)
{
    Cleanup cleanup;
    monitor_enter(reference, &cleanup);
    Value meta = reset_meta(reference, call_apply(fn, seq_cons(meta_of(reference), more)));
    monitor_leave(&cleanup);
    return meta;
}

METHOD(AReference, resetMeta, 1, 1)
{
    return reset_meta(args[0], args[1]);
}

METHOD(AReference, alterMeta, 2, 2)
{
    return alter_meta(args[0], args[1], args[2]);
}

BUILTIN(core_alter_meta, "alter-meta!", 2, VARIADIC, "([iref f & args])",
        "Atomically replaces the metadata of a namespace or reference with (apply f its-metadata "
        "args), and returns that.")
{
    Value more = seq_from_items(args + 2, (size_t)argc - 2);
    if (is_instance(args[0], CLS(AReference)))
        return alter_meta(args[0], args[1], more);
    expect(args[0], CLS(IReference));
    return CALL_METHOD("alterMeta", args[0], args[1], more);
}

BUILTIN(core_reset_meta, "reset-meta!", 2, 2, "([iref metadata-map])",
        "Replaces the metadata of a namespace or reference, and returns the new metadata.")
{
    expect(args[0], CLS(IReference));
    return method_call("resetMeta", args, argc);
}

/* Validators */

static Value run_validator(void *data)
{
    const Value *validator_and_value = data;
    return call1(validator_and_value[0], validator_and_value[1]);
}

static void validate_with(Value validator, Value value)
{
    Value outcome;
    bool returned = try_call(CATCH_PASS_ON, run_validator, (Value[]){validator, value}, &outcome);
    if (returned && is_truthy(outcome))
        return;
    if (!returned &&
        (is_instance(outcome, CLS(RuntimeException)) || is_instance(outcome, CLS(Error))))
        rethrow(outcome);
    Value message = string_from_c("Invalid reference state");
    throw_value(exception_new(CLS(IllegalStateException), message, returned ? NIL : outcome));
}

void reference_validate(const Reference *reference, Value value)
{
    Value validator = __atomic_load_n(&reference->validator, __ATOMIC_ACQUIRE);
    if (validator == NIL)
        return;
    note_in_past((Value)reference);
    validate_with(validator, value);
}

static void set_validator(Reference *reference, Value validator, Value current)
{
    if (validator != NIL) {
        expect(validator, CLS(IFn));
        if (current != NONE)
            validate_with(validator, current);
    }
    refuse_in_past((Value)reference, "validator");
    __atomic_store_n(&reference->validator, validator, __ATOMIC_RELEASE);
}

METHOD(ARef, setValidator, 1, 1)
{
    Value current = is_var(args[0]) ? var_root(AS(Var, args[0])) : deref_value(args[0]);
    set_validator(AS(Reference, args[0]), args[1], current);
    return NIL;
}

METHOD(ARef, getValidator, 0, 0)
{
    note_in_past(args[0]);
    return AS(Reference, args[0])->validator;
}

BUILTIN(core_set_validator, "set-validator!", 2, 2, "([iref validator-fn])",
        "Has validator-fn check each new value of an atom, var, ref or agent, and the current one. "
        "It refuses a value by returning false or throwing. nil removes the validator.")
{
    expect(args[0], CLS(IRef));
    method_call("setValidator", args, argc);
    return NIL;
}

BUILTIN(core_get_validator, "get-validator", 1, 1, "([iref])",
        "Gives the validator of an atom, var, ref or agent, or nil.")
{
    expect(args[0], CLS(IRef));
    return method_call("getValidator", args, argc);
}

Value option_value(const Value *options, int count, Value key)
{
    if (count % 2 != 0)
        THROW(IllegalArgumentException, "No value supplied for key: %S", options[count - 1]);
    for (int i = count - 2; i >= 0; i -= 2)
        if (options[i] == key)
            return options[i + 1];
    return NIL;
}

void reference_configure(Reference *reference, Value value, const Value *options, int count)
{
    Value meta = option_value(options, count, KEYWORD("meta"));
    if (is_truthy(meta))
        reset_meta((Value)reference, meta);
    Value validator = option_value(options, count, KEYWORD("validator"));
    if (is_truthy(validator))
        set_validator(reference, validator, value);
}

/* Watches */

static bool call_watch(Value key, Value watch, void *data)
{
    const Value *change = data;
    if (watch != NIL)
        call_with(watch, (Value[]){key, change[0], change[1], change[2]}, 4);
    return true;
}

void reference_notify(Reference *reference, Value old_value, Value new_value)
{
    announce_change((Value)reference, old_value, new_value);
    Value watches = __atomic_load_n(&reference->watches, __ATOMIC_ACQUIRE);
    if (watches == NIL)
        return;
    note_in_past((Value)reference);
    coll_each_entry(watches, call_watch, (Value[]){(Value)reference, old_value, new_value});
}

/* A watch of NONE removes the key. */
static Value change_watch(Reference *reference, Value key, Value watch)
{
    Value before = __atomic_load_n(&reference->watches, __ATOMIC_ACQUIRE), after;
    do {
        /* Watches run in the order of a hash map, however few they are. */
        Value watches = before != NIL ? before : call0(UPCALL(core_hash_map));
        after = watch == NONE ? coll_dissoc(watches, key) : coll_assoc(watches, key, watch);
    } while (!__atomic_compare_exchange_n(&reference->watches, &before, after, false,
                                          __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE));
    return (Value)reference;
}

METHOD(ARef, addWatch, 2, 2)
{
    refuse_in_past(args[0], "watches");
    if (args[2] != NIL)
        expect(args[2], CLS(IFn));
    return change_watch(AS(Reference, args[0]), args[1], args[2]);
}

METHOD(ARef, removeWatch, 1, 1)
{
    refuse_in_past(args[0], "watches");
    return change_watch(AS(Reference, args[0]), args[1], NONE);
}

METHOD(ARef, getWatches, 0, 0)
{
    note_in_past(args[0]);
    Value watches = AS(Reference, args[0])->watches;
    return watches != NIL ? watches : map_empty();
}

METHOD(ARef, notifyWatches, 2, 2)
{
    reference_notify(AS(Reference, args[0]), args[1], args[2]);
    return NIL;
}

BUILTIN(
    core_add_watch, "add-watch", 3, 3, "([reference key fn])",
    "Has (fn key reference old-value new-value) called after each change of an atom, ref, agent "
    "or a var's root, on the thread that made it. It replaces any watch with the same key.")
{
    expect(args[0], CLS(IRef));
    return method_call("addWatch", args, argc);
}

BUILTIN(core_remove_watch, "remove-watch", 2, 2, "([reference key])",
        "Removes the watch that was added to reference under key.")
{
    expect(args[0], CLS(IRef));
    return method_call("removeWatch", args, argc);
}
