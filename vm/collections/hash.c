/* Hashing: `hash`, which is built on 32-bit MurmurHash3 with seed 0, and Java's hashCode. */
#include "vm/collections/internal.h"
#include "vm/numbers/number.h"
#include "vm/observe/eras.h"
#include "vm/seqs/endless.h"
#include "vm/text/text.h"

static uint32_t rotate_left(uint32_t bits, int distance)
{
    return (bits << distance) | (bits >> (32 - distance));
}

static uint32_t scramble(uint32_t block)
{
    return rotate_left(block * 0xcc9e2d51, 15) * 0x1b873593;
}

static uint32_t absorb(uint32_t state, uint32_t block)
{
    return rotate_left(state ^ scramble(block), 13) * 5 + 0xe6546b64;
}

static int32_t avalanche(uint32_t state, uint32_t length)
{
    state ^= length;
    state = (state ^ (state >> 16)) * 0x85ebca6b;
    state = (state ^ (state >> 13)) * 0xc2b2ae35;
    return (int32_t)(state ^ (state >> 16));
}

int32_t hash_int(int32_t n)
{
    return n == 0 ? 0 : avalanche(absorb(0, (uint32_t)n), 4);
}

int32_t hash_long(int64_t n)
{
    return n == 0 ? 0 : avalanche(absorb(absorb(0, (uint32_t)n), (uint32_t)(n >> 32)), 8);
}

int32_t hash_units(const uint16_t *units, size_t length)
{
    uint32_t state = 0;
    for (size_t i = 0; i + 1 < length; i += 2)
        state = absorb(state, units[i] | (uint32_t)units[i + 1] << 16);
    if (length % 2 != 0)
        state ^= scramble(units[length - 1]);
    return avalanche(state, (uint32_t)(2 * length));
}

int32_t hash_combine(int32_t seed, int32_t hash)
{
    uint32_t spread = 0x9e3779b9 + ((uint32_t)seed << 6) + (uint32_t)(seed >> 2);
    return seed ^ (int32_t)((uint32_t)hash + spread);
}

int32_t hash_mix_collection(int32_t hash, int32_t count)
{
    return avalanche(absorb(0, (uint32_t)hash), (uint32_t)count);
}

/* Objects never move, so the address serves. Like the JVM's, the result is never negative. */
int32_t identity_hash(Value v)
{
    /* A copy that is made for the past must be found in the copy of a set that held the original.
     */
    if (unlikely(eras.viewed > 0))
        v = services.original_in_past(v);
    return hash_long((int64_t)v) & INT32_MAX;
}

int32_t java_hash_code(Value v)
{
    if (v == NIL)
        return 0;
    if (is_string(v))
        return string_hash_code(v);
    const Ops *ops = ops_of(v);
    check_c_stack();
    return ops->hash_code != NULL ? ops->hash_code(v) : identity_hash(v);
}

int32_t hash_of(Value v)
{
    if (is_fixnum(widened(v)))
        return hash_long(fixnum_value(widened(v)));
    if (is_keyword(v))
        return AS(Keyword, v)->hash;
    if (is_string(v))
        return hash_int(string_hash_code(v));
    if (v == NIL || ops_of(v)->hash == NULL)
        return java_hash_code(v);
    check_c_stack();
    return ops_of(v)->hash(v);
}

typedef struct Digest {
    int32_t (*hash_item)(Value item);
    int32_t weight; /* of what came before: 31 where order counts, 1 where it does not */
    int32_t hash, count;
} Digest;

static bool digest_item(Value item, void *data)
{
    Digest *digest = data;
    digest->hash = digest->hash * digest->weight + digest->hash_item(item);
    if (++digest->count % CHECKPOINT_STEPS == 0)
        thread_poll();
    return true;
}

static NOINLINE void check_has_end(const Value *slot)
{
    if (is_endless(*slot))
        THROW(UnsupportedOperationException, "An endless seq has no hash");
}

static Digest digest_ordered(Value coll, int32_t (*hash_item)(Value item))
{
    check_has_end(&coll);
    Digest digest = {.hash_item = hash_item, .weight = 31, .hash = 1};
    seq_drain(&coll, digest_item, &digest);
    return digest;
}

static Digest digest_unordered(Value coll, int32_t (*hash_item)(Value item))
{
    Digest digest = {.hash_item = hash_item, .weight = 1};
    seq_each(coll, digest_item, &digest);
    return digest;
}

int32_t hash_ordered(Value coll)
{
    Digest digest = digest_ordered(coll, hash_of);
    return hash_mix_collection(digest.hash, digest.count);
}

int32_t hash_unordered(Value coll)
{
    Digest digest = digest_unordered(coll, hash_of);
    return hash_mix_collection(digest.hash, digest.count);
}

int32_t sequential_hash_code(Value self)
{
    return digest_ordered(self, java_hash_code).hash;
}

int32_t set_hash_code(Value set)
{
    return digest_unordered(set, java_hash_code).hash;
}

/* Adds the hash that the vector [key value] has. */
static bool digest_entry(Value key, Value value, void *data)
{
    Digest *digest = data;
    digest->hash += hash_mix_collection((31 + hash_of(key)) * 31 + hash_of(value), 2);
    digest->count++;
    return true;
}

int32_t map_hash(Value map)
{
    Digest digest = {0};
    coll_each_entry(map, digest_entry, &digest);
    return hash_mix_collection(digest.hash, digest.count);
}

static bool add_entry_hash_code(Value key, Value value, void *sum)
{
    *(int32_t *)sum += java_hash_code(key) ^ java_hash_code(value);
    return true;
}

int32_t map_hash_code(Value map)
{
    int32_t sum = 0;
    coll_each_entry(map, add_entry_hash_code, &sum);
    return sum;
}

static int32_t collection_cached_hash(Value coll, int32_t (*compute)(Value coll))
{
    Collection *self = AS(Collection, coll);
    if (self->hash == 0)
        self->hash = compute(coll);
    return self->hash;
}

/* Short vectors are common as keys. */
static int32_t hash_items(Value coll)
{
    if (!is_plain_vector(coll) || AS(Vector, coll)->count > VECTOR_WIDTH)
        return hash_ordered(coll);
    int32_t hash = 1;
    for (int32_t i = 0; i < AS(Vector, coll)->count; i++)
        hash = 31 * hash + hash_of(AS(Vector, coll)->tail[i]);
    return hash_mix_collection(hash, AS(Vector, coll)->count);
}

int32_t vector_hash(Value vector)
{
    return collection_cached_hash(vector, hash_items);
}

int32_t map_cached_hash(Value map)
{
    return collection_cached_hash(map, map_hash);
}

int32_t set_cached_hash(Value set)
{
    return collection_cached_hash(set, hash_unordered);
}
