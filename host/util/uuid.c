/* java.util.UUID, and the functions of clojure.core on it. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "vm/exec/error.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/text/strings.h"

#define UUID_TEXT_LENGTH 36

typedef struct Uuid {
    Object header;
    uint64_t high, low;
} Uuid;

static Value uuid_new(uint64_t high, uint64_t low)
{
    Uuid *uuid = heap_alloc_bytes(sizeof(Uuid));
    *uuid = (Uuid){{CLS(UUID)}, high, low};
    return (Value)uuid;
}

static Value uuid_random(void)
{
    uint64_t bits[2];
    if (getentropy(bits, sizeof bits) != 0)
        THROW(IllegalStateException, "Cannot get random bytes: %s", strerror(errno));
    uint64_t version_4 = (bits[0] & ~(uint64_t)0xf000) | 0x4000;
    uint64_t standard_variant = (bits[1] >> 2) | ((uint64_t)1 << 63);
    return uuid_new(version_4, standard_variant);
}

/* Five groups of hex digits, each of any length, as Java allows. Gives nil for other text. */
static Value uuid_parse(Value string)
{
    static const int group_bits[] = {32, 16, 16, 16, 48};
    size_t size;
    const char *at = string_to_utf8(string, &size), *end = at + size;
    unsigned __int128 bits = 0;
    for (size_t i = 0; i < COUNT_OF(group_bits); i++) {
        size_t digits = strspn(at, "0123456789abcdefABCDEF");
        bool is_last = i == COUNT_OF(group_bits) - 1;
        if (size > UUID_TEXT_LENGTH || digits == 0 || digits > 16 ||
            (is_last ? at + digits != end : at[digits] != '-'))
            return NIL;
        uint64_t mask = ((uint64_t)1 << group_bits[i]) - 1;
        bits = bits << group_bits[i] | (strtoull(at, NULL, 16) & mask);
        at += digits + 1;
    }
    return uuid_new((uint64_t)(bits >> 64), (uint64_t)bits);
}

static void uuid_to_string(Value self, Text *out)
{
    uint64_t high = AS(Uuid, self)->high, low = AS(Uuid, self)->low;
    for (int i = 0; i < 32; i++) {
        if (i == 8 || i == 12 || i == 16 || i == 20)
            text_add_unit(out, '-');
        text_add_unit(out, "0123456789abcdef"[(i < 16 ? high : low) >> (60 - 4 * (i % 16)) & 0xf]);
    }
}

static int compare_signed(uint64_t a, uint64_t b)
{
    return ((int64_t)a > (int64_t)b) - ((int64_t)a < (int64_t)b);
}

static int compare_uuids(Value self, Value other)
{
    const Uuid *a = AS(Uuid, self), *b = expect(other, CLS(UUID));
    return a->high != b->high ? compare_signed(a->high, b->high) : compare_signed(a->low, b->low);
}

static bool uuid_equals(Value self, Value other)
{
    return has_class(other, CLS(UUID)) && compare_uuids(self, other) == 0;
}

static int32_t uuid_hash_code(Value self)
{
    uint64_t mixed = AS(Uuid, self)->high ^ AS(Uuid, self)->low;
    return (int32_t)(mixed ^ (mixed >> 32));
}

CLASS(UUID, "java.util.UUID", "java.io.Serializable java.lang.Comparable",
      .to_string = uuid_to_string, .equals = uuid_equals, .hash_code = uuid_hash_code,
      .compare = compare_uuids);

CONSTRUCTOR(UUID, 2, 2)
{
    return uuid_new((uint64_t)as_long(args[0]), (uint64_t)as_long(args[1]));
}

STATIC_METHOD(UUID, randomUUID, 0, 0)
{
    return uuid_random();
}

STATIC_METHOD(UUID, fromString, 1, 1)
{
    Value uuid = uuid_parse(args[0]);
    if (AS(String, args[0])->length > UUID_TEXT_LENGTH)
        THROW(IllegalArgumentException, "UUID string too large");
    if (uuid == NIL)
        THROW(IllegalArgumentException, "Invalid UUID string: %S", args[0]);
    return uuid;
}

METHOD(UUID, getMostSignificantBits, 0, 0)
{
    return long_new((int64_t)AS(Uuid, args[0])->high);
}

METHOD(UUID, getLeastSignificantBits, 0, 0)
{
    return long_new((int64_t)AS(Uuid, args[0])->low);
}

METHOD(UUID, version, 0, 0)
{
    return fixnum((int64_t)(AS(Uuid, args[0])->high >> 12) & 0xf);
}

METHOD(UUID, variant, 0, 0)
{
    static const int variant_of_top_bits[8] = {0, 0, 0, 0, 2, 2, 6, 7};
    return fixnum(variant_of_top_bits[AS(Uuid, args[0])->low >> 61]);
}

BUILTIN(core_is_uuid, "uuid?", 1, 1, "([x])", "Whether x is a UUID.")
{
    return boolean(has_class(args[0], CLS(UUID)));
}

BUILTIN(core_random_uuid, "random-uuid", 0, 0, "([])",
        "Makes a version 4 UUID from the system's secure source of randomness.")
{
    return uuid_random();
}

BUILTIN(core_parse_uuid, "parse-uuid", 1, 1, "([s])",
        "Gives the UUID that the string s spells, or nil if it spells none.")
{
    return uuid_parse(args[0]);
}
