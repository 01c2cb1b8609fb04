/* clojure.lang.Util and Murmur3, through which libraries compare and hash as core does. */
#include "host/util/util.h"

CLASS(Util, "clojure.lang.Util", "");

STATIC_METHOD(Util, equiv, 2, 2)
{
    return boolean(equiv(args[0], args[1]));
}

STATIC_METHOD(Util, pcequiv, 2, 2)
{
    return boolean(equiv(args[0], args[1]));
}

STATIC_METHOD(Util, equals, 2, 2)
{
    return boolean(java_equals(args[0], args[1]));
}

STATIC_METHOD(Util, identical, 2, 2)
{
    return boolean(args[0] == args[1]);
}

STATIC_METHOD(Util, compare, 2, 2)
{
    return fixnum(compare_values(args[0], args[1]));
}

STATIC_METHOD(Util, hash, 1, 1)
{
    return fixnum(java_hash_code(args[0]));
}

STATIC_METHOD(Util, hasheq, 1, 1)
{
    return fixnum(hash_of(args[0]));
}

STATIC_METHOD(Util, hashCombine, 2, 2)
{
    return fixnum(hash_combine(as_int(args[0]), as_int(args[1])));
}

STATIC_METHOD(Util, isInteger, 1, 1)
{
    return boolean(is_integer(args[0]));
}

STATIC_METHOD(Util, classOf, 1, 1)
{
    return args[0] == NIL ? NIL : (Value)class_of(args[0]);
}

STATIC_METHOD(Util, runtimeException, 1, 2)
{
    return construct(CLS(RuntimeException), args, argc);
}

STATIC_METHOD(Util, sneakyThrow, 1, 1)
{
    throw_value((Value)expect(args[0], CLS(Throwable)));
}

CLASS(Murmur3, "clojure.lang.Murmur3", "");

STATIC_METHOD(Murmur3, hashInt, 1, 1)
{
    return fixnum(hash_int(as_int(args[0])));
}

STATIC_METHOD(Murmur3, hashLong, 1, 1)
{
    return fixnum(hash_long(as_long(args[0])));
}

STATIC_METHOD(Murmur3, hashOrdered, 1, 1)
{
    return fixnum(hash_ordered(args[0]));
}

STATIC_METHOD(Murmur3, hashUnordered, 1, 1)
{
    return fixnum(hash_unordered(args[0]));
}

STATIC_METHOD(Murmur3, mixCollHash, 2, 2)
{
    return fixnum(hash_mix_collection(as_int(args[0]), as_int(args[1])));
}

STATIC_METHOD(Murmur3, hashUnencodedChars, 1, 1)
{
    const String *text = AS(String, char_sequence_to_string(args[0]));
    return fixnum(hash_units(text->units, (size_t)text->length));
}
