/* The builtins of equality, ordering and hashing. */
#include "vm/collections/equality.h"

#include "vm/exec/error.h"
#include "vm/memory/clean_stack.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"

static bool all_equal(Value *values, int count)
{
    if (count == 2)
        return operands_equiv(take_value(&values[0]), take_value(&values[1]));
    for (int i = 1; i < count; i++) {
        if (!operands_equiv(values[i - 1], values[i]))
            return false;
    }
    return true;
}

CONSUMER(core_equal, "=", 1, VARIADIC, "([x] [x y] [x y & more])",
         "Tells whether all arguments have the same value. Collections are compared by content: "
         "sequential ones with each other, maps with maps, sets with sets. Numbers must be of one "
         "family, so 1 differs from 1.0.")
{
    return boolean(all_equal(args, argc));
}

CONSUMER(core_not_equal, "not=", 1, VARIADIC, "([x] [x y] [x y & more])", "The opposite of =.")
{
    return boolean(!all_equal(args, argc));
}

BUILTIN(core_identical, "identical?", 2, 2, "([x y])",
        "Tells whether x and y are one and the same object.")
{
    return boolean(args[0] == args[1]);
}

BUILTIN(core_compare, "compare", 2, 2, "([x y])",
        "Gives a negative number if x sorts before y, a positive one if after, and 0 for a tie. "
        "nil sorts first; otherwise both must be numbers, or comparable values of one kind.")
{
    return fixnum(compare_values(args[0], args[1]));
}

BUILTIN(core_hash, "hash", 1, 1, "([x])",
        "Gives the 32-bit hash that maps and sets use. Values that are = have the same one.")
{
    return IMMEDIATE(IMMEDIATE_INTEGER, hash_of(args[0]));
}

BUILTIN(core_mix_collection_hash, "mix-collection-hash", 2, 2, "([hash-basis count])",
        "The last step of a collection's hash: mixes its items' combined hashes with their count.")
{
    return fixnum(hash_mix_collection(as_int(args[0]), as_int(args[1])));
}

static Value as_iterable(Value v)
{
    if (!has_trait(v, TRAIT_ITERABLE))
        throw_cast(v, "java.lang.Iterable");
    return v;
}

CONSUMER(core_hash_ordered_coll, "hash-ordered-coll", 1, 1, "([coll])",
         "Gives the hash of a vector with the items of coll.")
{
    return fixnum(hash_ordered(as_iterable(take_value(&args[0]))));
}

CONSUMER(core_hash_unordered_coll, "hash-unordered-coll", 1, 1, "([coll])",
         "Gives the hash of a set with the items of coll, or of a map with those entries.")
{
    return fixnum(hash_unordered(as_iterable(take_value(&args[0]))));
}

BUILTIN(core_hash_combine, "hash-combine", 2, 2, "([x y])",
        "Mixes the hashCode of y into the hash x.")
{
    return fixnum(hash_combine(as_int(args[0]), java_hash_code(args[1])));
}
