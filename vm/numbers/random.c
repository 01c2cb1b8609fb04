/* Random numbers: rand and rand-int, and java.util.Random with its subclasses.
 *
 * A seeded Random gives the sequence that Java specifies, from a 48-bit linear congruential
 * generator. A SecureRandom asks the operating system for every bit. */
#include "vm/numbers/random.h"

#include <math.h>
#include <unistd.h>

#include "vm/collections/arrays.h"
#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/numbers/tower.h"
#include "vm/object/builtin.h"

#define STATE_BITS 48
#define STATE_MASK (((uint64_t)1 << STATE_BITS) - 1)
#define MULTIPLIER 0x5DEECE66DULL
#define INCREMENT 11

typedef struct Random {
    Object header;
    uint64_t state;
    bool has_spare_gaussian;
    double spare_gaussian;
} Random;

INTERFACE(RandomGenerator, "java.util.random.RandomGenerator", "");
CLASS(Random, "java.util.Random", "java.util.random.RandomGenerator java.io.Serializable");
CLASS(SecureRandom, "java.security.SecureRandom", "java.util.Random");
CLASS(ThreadLocalRandom, "java.util.concurrent.ThreadLocalRandom", "java.util.Random");

static uint64_t system_entropy(void)
{
    uint64_t bits;
    if (getentropy(&bits, sizeof bits) != 0)
        THROW(IllegalStateException, "The operating system gave no random bytes");
    return bits;
}

static uint64_t advance(uint64_t state)
{
    return (state * MULTIPLIER + INCREMENT) & STATE_MASK;
}

static int32_t next_bits(Random *random, int count)
{
    if (random->header.cls != CLS(Random) && is_instance((Value)random, CLS(SecureRandom)))
        return (int32_t)(system_entropy() >> (64 - count));
    uint64_t state = __atomic_load_n(&random->state, __ATOMIC_RELAXED);
    while (!__atomic_compare_exchange_n(&random->state, &state, advance(state), true,
                                        __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
    return (int32_t)(advance(state) >> (STATE_BITS - count));
}

static void seed(Random *random, uint64_t value)
{
    random->state = (value ^ MULTIPLIER) & STATE_MASK;
    random->has_spare_gaussian = false;
}

static Value random_new(Class *cls, uint64_t value)
{
    Random *random = NEW_OBJECT(Random, cls);
    seed(random, value);
    return (Value)random;
}

static int64_t next_long(Random *random)
{
    int64_t high = next_bits(random, 32);
    return (int64_t)((uint64_t)high << 32) + next_bits(random, 32);
}

static double next_double(Random *random)
{
    int64_t high = next_bits(random, 26);
    return (double)((high << 27) + next_bits(random, 27)) * 0x1p-53;
}

static uint64_t fresh_seed(void)
{
    return (uint64_t)(random_fraction() * 0x1p53);
}

double random_fraction(void)
{
    static _Thread_local Random random;
    if (unlikely(random.header.cls == NULL)) {
        seed(&random, system_entropy());
        random.header.cls = CLS(Random);
    }
    return next_double(&random);
}

BUILTIN(core_rand, "rand", 0, 1, "([] [n])",
        "Gives a random double that is at least 0 and below n, or below 1.")
{
    return double_new(random_fraction() * (argc == 0 ? 1 : as_double(args[0])));
}

BUILTIN(core_rand_int, "rand-int", 1, 1, "([n])",
        "Gives a random integer that is at least 0 and below n.")
{
    return fixnum(as_int(double_new(random_fraction() * as_double(args[0]))));
}

CONSTRUCTOR(Random, 0, 1)
{
    return random_new(CLS(Random), argc == 0 ? fresh_seed() : (uint64_t)as_long(args[0]));
}

CONSTRUCTOR(SecureRandom, 0, 1)
{
    return random_new(CLS(SecureRandom), 0);
}

STATIC_METHOD(SecureRandom, getInstanceStrong, 0, 0)
{
    return random_new(CLS(SecureRandom), 0);
}

STATIC_METHOD(ThreadLocalRandom, current, 0, 0)
{
    return random_new(CLS(ThreadLocalRandom), fresh_seed());
}

static Random *as_random(Value v)
{
    return expect(v, CLS(Random));
}

METHOD(Random, setSeed, 1, 1)
{
    seed(as_random(args[0]), (uint64_t)as_long(args[1]));
    return NIL;
}

static void check_bounds(bool are_in_order, int argc)
{
    if (!are_in_order)
        THROW(IllegalArgumentException,
              argc == 2 ? "bound must be positive" : "bound must be greater than origin");
}

/* A signed word of 32 or 64 bits. */
static int64_t next_word(Random *random, int width)
{
    return width == 32 ? next_bits(random, 32) : next_long(random);
}

/* Uniform from origin up to bound: a draw that would favour the low values is taken again. */
static int64_t next_between(Random *random, int width, int64_t origin, int64_t bound)
{
    uint64_t span = (uint64_t)bound - (uint64_t)origin, half = (uint64_t)1 << (width - 1);
    for (;;) {
        int64_t word = next_word(random, width);
        uint64_t draw = ((uint64_t)word >> 1) & (half - 1);
        if ((span & (span - 1)) == 0)
            return origin + (int64_t)((uint64_t)word & (span - 1));
        if (span > half && word >= origin && word < bound)
            return word;
        if (span < half && draw - draw % span + span <= half)
            return origin + (int64_t)(draw % span);
    }
}

METHOD(Random, nextInt, 0, 2)
{
    Random *random = as_random(args[0]);
    if (argc == 1)
        return fixnum(next_bits(random, 32));
    int64_t origin = argc == 3 ? as_int(args[1]) : 0, bound = as_int(args[argc - 1]);
    check_bounds(origin < bound, argc);
    if (argc == 2 && (bound & (bound - 1)) == 0)
        return fixnum((bound * next_bits(random, 31)) >> 31);
    return fixnum(next_between(random, 32, origin, bound));
}

METHOD(Random, nextLong, 0, 2)
{
    Random *random = as_random(args[0]);
    if (argc == 1)
        return long_new(next_long(random));
    int64_t origin = argc == 3 ? as_long(args[1]) : 0, bound = as_long(args[argc - 1]);
    check_bounds(origin < bound, argc);
    return long_new(next_between(random, 64, origin, bound));
}

METHOD(Random, nextDouble, 0, 2)
{
    double origin = argc == 3 ? as_double(args[1]) : 0;
    double bound = argc == 1 ? 1 : as_double(args[argc - 1]);
    check_bounds(origin < bound && isfinite(bound - origin), argc);
    double d = next_double(as_random(args[0])) * (bound - origin) + origin;
    return double_new(d < bound ? d : nextafter(bound, origin));
}

METHOD(Random, nextFloat, 0, 0)
{
    return float_new((float)next_bits(as_random(args[0]), 24) * 0x1p-24f);
}

METHOD(Random, nextBoolean, 0, 0)
{
    return boolean(next_bits(as_random(args[0]), 1) != 0);
}

/* Marsaglia's polar method, which yields two values at a time. */
METHOD(Random, nextGaussian, 0, 0)
{
    Random *random = as_random(args[0]);
    if (random->has_spare_gaussian) {
        random->has_spare_gaussian = false;
        return double_new(random->spare_gaussian);
    }
    double x, y, square;
    do {
        x = 2 * next_double(random) - 1;
        y = 2 * next_double(random) - 1;
        square = x * x + y * y;
    } while (square >= 1 || square == 0);
    double factor = sqrt(-2 * log(square) / square);
    random->spare_gaussian = y * factor;
    random->has_spare_gaussian = true;
    return double_new(x * factor);
}

METHOD(Random, nextBytes, 1, 1)
{
    Random *random = as_random(args[0]);
    Array *bytes = expect(args[1], array_class_of_kind(ELEMENT_BYTE));
    uint32_t word = 0;
    for (int32_t i = 0; i < bytes->length; i++) {
        word = i % 4 == 0 ? (uint32_t)next_bits(random, 32) : word >> 8;
        bytes->data[i] = (unsigned char)word;
    }
    return NIL;
}
