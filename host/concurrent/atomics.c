/* java.util.concurrent.atomic. Each class is one word, which differs only in how it stands for a
 * value; so all of them have the same methods. */
#include "host/io/families.h"
#include "host/util/util.h"
#include "vm/concurrent/java_thread.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/text/text.h"

typedef enum WordKind { WORD_REFERENCE, WORD_BOOLEAN, WORD_INT, WORD_LONG } WordKind;

typedef struct Atomic {
    Object header;
    uintptr_t word;
    WordKind kind;
} Atomic;

typedef struct Exchange {
    Value before, after;
} Exchange;

static uintptr_t encode(Value atomic, Value v)
{
    switch (AS(Atomic, atomic)->kind) {
    case WORD_BOOLEAN:
        return boolean(is_truthy(v));
    case WORD_INT:
        return (uintptr_t)as_int(v);
    case WORD_LONG:
        return (uintptr_t)as_long(v);
    default:
        return v;
    }
}

static Value decode(Value atomic, uintptr_t word)
{
    return AS(Atomic, atomic)->kind >= WORD_INT ? long_new((int64_t)word) : word;
}

static uintptr_t load(Value atomic)
{
    return __atomic_load_n(&AS(Atomic, atomic)->word, __ATOMIC_SEQ_CST);
}

static Value get(Value atomic)
{
    return decode(atomic, load(atomic));
}

static bool replace(Value atomic, uintptr_t before, uintptr_t after)
{
    return __atomic_compare_exchange_n(&AS(Atomic, atomic)->word, &before, after, false,
                                       __ATOMIC_SEQ_CST, __ATOMIC_SEQ_CST);
}

static Value get_and_set(Value atomic, Value v)
{
    return decode(atomic, __atomic_exchange_n(&AS(Atomic, atomic)->word, encode(atomic, v),
                                              __ATOMIC_SEQ_CST));
}

/* Wraps around, as Java's arithmetic does. */
static Exchange add(Value atomic, int64_t amount)
{
    for (;;) {
        uintptr_t before = load(atomic), after = before + (uintptr_t)amount;
        if (AS(Atomic, atomic)->kind == WORD_INT)
            after = (uintptr_t)(int32_t)after;
        if (replace(atomic, before, after))
            return (Exchange){decode(atomic, before), decode(atomic, after)};
    }
}

/* args holds the atomic, perhaps an operand, and a function of the value and that operand. */
static Exchange update(const Value *args, int argc)
{
    static const char *const methods[] = {
        [WORD_REFERENCE] = "apply", [WORD_INT] = "applyAsInt", [WORD_LONG] = "applyAsLong"};
    for (;;) {
        uintptr_t before = load(args[0]);
        Value operands[] = {decode(args[0], before), args[1]};
        Value result = call_as_interface(args[argc - 1], methods[AS(Atomic, args[0])->kind],
                                         operands, argc - 1);
        uintptr_t after = encode(args[0], result);
        if (replace(args[0], before, after))
            return (Exchange){decode(args[0], before), decode(args[0], after)};
    }
}

static Value atomic_new(Class *cls, WordKind kind, Value initial)
{
    Atomic *atomic = NEW_OBJECT(Atomic, cls);
    atomic->kind = kind;
    atomic->word = encode((Value)atomic, initial);
    return (Value)atomic;
}

static void atomic_to_string(Value atomic, Text *out)
{
    check_c_stack();
    Value v = get(atomic);
    text_add_str(out, v == NIL ? string_from_c("null") : v);
}

#define ATOMIC_CLASS(cls, supertypes, kind, zero)                                               \
    CLASS(cls, "java.util.concurrent.atomic." #cls, supertypes, .to_string = atomic_to_string); \
    CONSTRUCTOR(cls, 0, 1)                                                                      \
    {                                                                                           \
        return atomic_new(CLS(cls), kind, argc > 0 ? args[0] : (zero));                         \
    }

#define ACCESS_METHODS(cls)                                               \
    METHOD_RETURNING(cls, get, 0, 0, get(args[0]))                        \
    METHOD(cls, set, 1, 1)                                                \
    {                                                                     \
        get_and_set(args[0], args[1]);                                    \
        return NIL;                                                       \
    }                                                                     \
    METHOD(cls, lazySet, 1, 1)                                            \
    {                                                                     \
        get_and_set(args[0], args[1]);                                    \
        return NIL;                                                       \
    }                                                                     \
    METHOD_RETURNING(cls, getAndSet, 1, 1, get_and_set(args[0], args[1])) \
    METHOD_RETURNING(                                                     \
        cls, compareAndSet, 2, 2,                                         \
        boolean(replace(args[0], encode(args[0], args[1]), encode(args[0], args[2]))))

#define UPDATE_METHODS(cls)                                                  \
    METHOD_RETURNING(cls, getAndUpdate, 1, 1, update(args, argc).before)     \
    METHOD_RETURNING(cls, updateAndGet, 1, 1, update(args, argc).after)      \
    METHOD_RETURNING(cls, getAndAccumulate, 2, 2, update(args, argc).before) \
    METHOD_RETURNING(cls, accumulateAndGet, 2, 2, update(args, argc).after)

#define ARITHMETIC_METHODS(cls)                                                   \
    METHOD_RETURNING(cls, getAndAdd, 1, 1, add(args[0], as_long(args[1])).before) \
    METHOD_RETURNING(cls, addAndGet, 1, 1, add(args[0], as_long(args[1])).after)  \
    METHOD_RETURNING(cls, getAndIncrement, 0, 0, add(args[0], 1).before)          \
    METHOD_RETURNING(cls, incrementAndGet, 0, 0, add(args[0], 1).after)           \
    METHOD_RETURNING(cls, getAndDecrement, 0, 0, add(args[0], -1).before)         \
    METHOD_RETURNING(cls, decrementAndGet, 0, 0, add(args[0], -1).after)

#define NUMBER_METHODS(cls)                                               \
    METHOD_RETURNING(cls, longValue, 0, 0, get(args[0]))                  \
    METHOD_RETURNING(cls, intValue, 0, 0, fixnum((int32_t)load(args[0]))) \
    METHOD_RETURNING(cls, doubleValue, 0, 0, double_new((double)(int64_t)load(args[0])))

ATOMIC_CLASS(AtomicBoolean, "java.io.Serializable", WORD_BOOLEAN, FALSE_VALUE)
ACCESS_METHODS(AtomicBoolean)

ATOMIC_CLASS(AtomicReference, "java.io.Serializable", WORD_REFERENCE, NIL)
ACCESS_METHODS(AtomicReference)
UPDATE_METHODS(AtomicReference)

ATOMIC_CLASS(AtomicInteger, "java.lang.Number", WORD_INT, fixnum(0))
ACCESS_METHODS(AtomicInteger)
UPDATE_METHODS(AtomicInteger)
ARITHMETIC_METHODS(AtomicInteger)
NUMBER_METHODS(AtomicInteger)

ATOMIC_CLASS(AtomicLong, "java.lang.Number", WORD_LONG, fixnum(0))
ACCESS_METHODS(AtomicLong)
UPDATE_METHODS(AtomicLong)
ARITHMETIC_METHODS(AtomicLong)
NUMBER_METHODS(AtomicLong)

ATOMIC_CLASS(LongAdder, "java.lang.Number", WORD_LONG, fixnum(0))
NUMBER_METHODS(LongAdder)

METHOD(LongAdder, add, 1, 1)
{
    add(args[0], as_long(args[1]));
    return NIL;
}

METHOD(LongAdder, increment, 0, 0)
{
    add(args[0], 1);
    return NIL;
}

METHOD(LongAdder, decrement, 0, 0)
{
    add(args[0], -1);
    return NIL;
}

METHOD(LongAdder, sum, 0, 0)
{
    return get(args[0]);
}

METHOD(LongAdder, sumThenReset, 0, 0)
{
    return get_and_set(args[0], fixnum(0));
}

METHOD(LongAdder, reset, 0, 0)
{
    get_and_set(args[0], fixnum(0));
    return NIL;
}
