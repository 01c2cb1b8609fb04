/* The interfaces of java.util.function. Any Clojure function can stand for one of them, so it has
 * their methods. */
#include "vm/exec/call.h"
#include "vm/object/builtin.h"

INTERFACE(Supplier, "java.util.function.Supplier", "");
INTERFACE(Consumer, "java.util.function.Consumer", "");
INTERFACE(BiConsumer, "java.util.function.BiConsumer", "");
INTERFACE(JavaFunction, "java.util.function.Function", "");
INTERFACE(BiFunction, "java.util.function.BiFunction", "");
INTERFACE(UnaryOperator, "java.util.function.UnaryOperator", "java.util.function.Function");
INTERFACE(BinaryOperator, "java.util.function.BinaryOperator", "java.util.function.BiFunction");
INTERFACE(Predicate, "java.util.function.Predicate", "");
INTERFACE(BiPredicate, "java.util.function.BiPredicate", "");
INTERFACE(LongUnaryOperator, "java.util.function.LongUnaryOperator", "");
INTERFACE(LongBinaryOperator, "java.util.function.LongBinaryOperator", "");
INTERFACE(IntUnaryOperator, "java.util.function.IntUnaryOperator", "");
INTERFACE(IntBinaryOperator, "java.util.function.IntBinaryOperator", "");
INTERFACE(IntPredicate, "java.util.function.IntPredicate", "");
INTERFACE(IntFunction, "java.util.function.IntFunction", "");
INTERFACE(IntConsumer, "java.util.function.IntConsumer", "");
INTERFACE(ToIntFunction, "java.util.function.ToIntFunction", "");
INTERFACE(ToLongFunction, "java.util.function.ToLongFunction", "");
INTERFACE(ToDoubleFunction, "java.util.function.ToDoubleFunction", "");

METHOD(Fn, get, 0, 0)
{
    return call0(args[0]);
}

METHOD(Fn, apply, 1, 2)
{
    return call_with(args[0], args + 1, argc - 1);
}

METHOD(Fn, accept, 1, 2)
{
    call_with(args[0], args + 1, argc - 1);
    return NIL;
}

METHOD(Fn, test, 1, 2)
{
    return boolean(is_truthy(call_with(args[0], args + 1, argc - 1)));
}
