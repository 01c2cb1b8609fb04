/* java.security.MessageDigest, on Nettle, and java.util.zip.CRC32, on zlib. */
#include <nettle/memops.h>
#include <nettle/nettle-meta.h>
#include <strings.h>
#include <zlib.h>

#include "host/nio/byte_buffer.h"
#include "vm/collections/array.h"
#include "vm/collections/vector.h"
#include "vm/io/streams.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/object/foreign.h"

/* The bytes that the arguments (byte), (buffer), (array) or (array offset length) stand for. */
static Items bytes_argument(const Value *args, int argc)
{
    if (is_byte_buffer(args[0]))
        return byte_buffer_take_remaining(args[0]);
    if (!is_number(args[0]))
        return array_argument(BYTES, args, argc);
    uint8_t *byte = heap_alloc_bytes(1);
    *byte = (uint8_t)as_long(args[0]);
    return (Items){byte, 1};
}

typedef struct Digest {
    Object header;
    Value name; /* as the program spelled it */
    const struct nettle_hash *hash;
    void *context;
} Digest;

static const struct {
    const char *name;
    const struct nettle_hash *hash;
} algorithms[] = {
    {"MD2", &nettle_md2},           {"MD5", &nettle_md5},           {"SHA", &nettle_sha1},
    {"SHA1", &nettle_sha1},         {"SHA-1", &nettle_sha1},        {"SHA-224", &nettle_sha224},
    {"SHA256", &nettle_sha256},     {"SHA-256", &nettle_sha256},    {"SHA-384", &nettle_sha384},
    {"SHA-512", &nettle_sha512},    {"SHA3-224", &nettle_sha3_224}, {"SHA3-256", &nettle_sha3_256},
    {"SHA224", &nettle_sha224},     {"SHA384", &nettle_sha384},     {"SHA512", &nettle_sha512},
    {"SHA3-384", &nettle_sha3_384}, {"SHA3-512", &nettle_sha3_512},
};

CLASS(MessageDigest, "java.security.MessageDigest", "");

static Digest *digest_new(Value name, const struct nettle_hash *hash)
{
    Digest *digest = NEW(Digest);
    *digest = (Digest){{CLS(MessageDigest)}, name, hash, heap_alloc_bytes(hash->context_size)};
    hash->init(digest->context);
    return digest;
}

HOST_INTERNAL(rt_digest_names, "digest-names", 0, 0, "([])",
              "Gives the names of the message digests.")
{
    Value names = vector_empty();
    for (size_t i = 0; i < COUNT_OF(algorithms); i++)
        names = vector_conj(names, string_from_c(algorithms[i].name));
    return names;
}

STATIC_METHOD(MessageDigest, getInstance, 1, 2)
{
    const char *name = string_to_c(args[0]);
    for (size_t i = 0; i < COUNT_OF(algorithms); i++)
        if (strcasecmp(name, algorithms[i].name) == 0)
            return (Value)digest_new(args[0], algorithms[i].hash);
    if (jdk_is_at_hand())
        return call_in_jdk(CLS(MessageDigest), "getInstance", args, argc);
    THROW(NoSuchAlgorithmException, "%s MessageDigest not available", name);
}

/* Takes the same time wherever the arrays differ. */
STATIC_METHOD(MessageDigest, isEqual, 2, 2)
{
    if (args[0] == NIL || args[1] == NIL)
        return boolean(args[0] == args[1]);
    Items a = array_argument(BYTES, args, 1), b = array_argument(BYTES, args + 1, 1);
    return boolean(a.count == b.count && memeql_sec(a.start, b.start, a.count));
}

METHOD(MessageDigest, update, 1, 3)
{
    const Digest *digest = AS(Digest, args[0]);
    Items bytes = bytes_argument(args + 1, argc - 1);
    digest->hash->update(digest->context, bytes.count, bytes.start);
    return NIL;
}

METHOD(MessageDigest, digest, 0, 1)
{
    const Digest *digest = AS(Digest, args[0]);
    if (argc == 2)
        method_MessageDigest_update_code(args, argc);
    Value result = array_new(ELEMENT_BYTE, digest->hash->digest_size);
    digest->hash->digest(digest->context, digest->hash->digest_size, ARRAY_DATA(uint8_t, result));
    return result;
}

METHOD(MessageDigest, reset, 0, 0)
{
    AS(Digest, args[0])->hash->init(AS(Digest, args[0])->context);
    return NIL;
}

METHOD(MessageDigest, clone, 0, 0)
{
    const Digest *digest = AS(Digest, args[0]);
    Digest *copy = digest_new(digest->name, digest->hash);
    memcpy(copy->context, digest->context, digest->hash->context_size);
    return (Value)copy;
}

METHOD(MessageDigest, getAlgorithm, 0, 0)
{
    return AS(Digest, args[0])->name;
}

METHOD(MessageDigest, getDigestLength, 0, 0)
{
    return fixnum(AS(Digest, args[0])->hash->digest_size);
}

typedef struct Checksum {
    Object header;
    uLong value;
} Checksum;

INTERFACE(Checksum, "java.util.zip.Checksum", "");
CLASS(CRC32, "java.util.zip.CRC32", "java.util.zip.Checksum");

CONSTRUCTOR(CRC32, 0, 0)
{
    return (Value)NEW_OBJECT(Checksum, CLS(CRC32));
}

METHOD(CRC32, update, 1, 3)
{
    Items bytes = bytes_argument(args + 1, argc - 1);
    AS(Checksum, args[0])->value = crc32_z(AS(Checksum, args[0])->value, bytes.start, bytes.count);
    return NIL;
}

METHOD(CRC32, reset, 0, 0)
{
    AS(Checksum, args[0])->value = 0;
    return NIL;
}

METHOD(CRC32, getValue, 0, 0)
{
    return fixnum((int64_t)AS(Checksum, args[0])->value);
}
