/* Comparable and Comparator. A comparator made here is a plain function of two arguments. */
#include "host/util/util.h"
#include "vm/collections/sorted.h"

Value as_comparator_or_nil(Value v)
{
    return v == NIL || has_trait(v, TRAIT_FN) ? v : (Value)expect(v, CLS(Comparator));
}

METHOD(Comparable, compareTo, 1, 1)
{
    if (ops_of(args[0])->compare == NULL)
        throw_missing_op(args[0], CLS(Comparable), "compareTo");
    return fixnum(ops_of(args[0])->compare(args[0], non_null(args[1])));
}

METHOD(Comparator, compare, 2, 2)
{
    if (!has_trait(args[0], TRAIT_FN))
        throw_missing_op(args[0], CLS(Comparator), "compare");
    return fixnum(compare_using(args[0], args[1], args[2]));
}

NATIVE(compare_reversed, "java.util.Comparator/reversed", 2, 2)
{
    return fixnum(compare_using(native_captures(args)[0], args[1], args[0]));
}

Value comparator_reversed(Value comparator)
{
    return native_closure_new(&compare_reversed, 1, (Value[]){as_comparator_or_nil(comparator)});
}

NATIVE(compare_by_key, "java.util.Comparator/comparing", 2, 2)
{
    const Value *captures = native_captures(args);
    Value a = CALL_AS_INTERFACE(captures[0], "apply", args[0]);
    return fixnum(compare_using(captures[1], a, CALL_AS_INTERFACE(captures[0], "apply", args[1])));
}

STATIC_METHOD(Comparator, comparing, 1, 2)
{
    Value key_order = argc == 2 ? as_comparator_or_nil(args[1]) : NIL;
    return native_closure_new(&compare_by_key, 2, (Value[]){non_null(args[0]), key_order});
}

NATIVE(compare_in_turn, "java.util.Comparator/thenComparing", 2, 2)
{
    const Value *captures = native_captures(args);
    int order = compare_using(captures[0], args[0], args[1]);
    return fixnum(order != 0 ? order : compare_using(captures[1], args[0], args[1]));
}

METHOD(Comparator, thenComparing, 1, 1)
{
    as_comparator_or_nil(non_null(args[1]));
    return native_closure_new(&compare_in_turn, 2, args);
}

METHOD(Comparator, reversed, 0, 0)
{
    return comparator_reversed(args[0]);
}

STATIC_METHOD(Comparator, naturalOrder, 0, 0)
{
    return default_comparator();
}

STATIC_METHOD(Comparator, reverseOrder, 0, 0)
{
    return comparator_reversed(NIL);
}
