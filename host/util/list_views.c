/* Two lists that have no items of their own: an array as a list, and a list backwards. */
#include "host/util/util.h"

#include "vm/collections/array.h"

typedef struct ListView {
    Object header;
    Value inner;
} ListView;

static Value view_new(Class *cls, Value inner)
{
    ListView *view = NEW_OBJECT(ListView, cls);
    view->inner = inner;
    return (Value)view;
}

/* Views can be stacked to any depth. */
static Value inner_of(Value view)
{
    check_c_stack();
    return AS(ListView, view)->inner;
}

static int64_t view_count(Value view)
{
    return coll_count(inner_of(view));
}

/* Arrays/asList */

static Value array_list_nth(Value view, int64_t index, Value missing)
{
    return coll_nth(inner_of(view), index, missing);
}

CLASS(Arrays_ArrayList, "java.util.Arrays$ArrayList",
      "java.util.AbstractList java.util.RandomAccess java.io.Serializable", JAVA_LIST_OPS,
      .count = view_count, .nth = array_list_nth);

Value array_as_list(Value array)
{
    return view_new(CLS(Arrays_ArrayList), array);
}

METHOD(Arrays_ArrayList, set, 2, 2)
{
    Value old = array_get(inner_of(args[0]), as_int(args[1]));
    array_set(inner_of(args[0]), as_int(args[1]), args[2]);
    return old;
}

/* Its size is fixed, so this succeeds only where there is nothing to remove. */
METHOD(Arrays_ArrayList, remove, 1, 1)
{
    if (is_fixed_integer(args[1]) || java_index_of(args[0], args[1], false) >= 0)
        THROW_BARE(UnsupportedOperationException);
    return FALSE_VALUE;
}

/* List.reversed */

/* The inner list's index for one of the view's. `places` is how many there are. */
static Value mirrored(int64_t index, int64_t places)
{
    if (index < 0 || index >= places)
        THROW(IndexOutOfBoundsException, "Index %ld out of bounds for length %ld", index, places);
    return fixnum(places - 1 - index);
}

static Value reversed_nth(Value view, int64_t index, Value missing)
{
    if (missing != NONE && (index < 0 || index >= view_count(view)))
        return missing;
    return CALL_METHOD("get", inner_of(view), mirrored(index, view_count(view)));
}

CLASS(ReversedList, "java.util.ReverseOrderListView$Rand", "java.util.List java.util.RandomAccess",
      JAVA_LIST_OPS, .count = view_count, .nth = reversed_nth);

METHOD(JavaList, reversed, 0, 0)
{
    if (has_class(args[0], CLS(ReversedList)))
        return inner_of(args[0]);
    return view_new(CLS(ReversedList),
                    has_trait(args[0], TRAIT_SEQ) ? vector_from(args[0]) : args[0]);
}

METHOD(ReversedList, set, 2, 2)
{
    return CALL_METHOD("set", inner_of(args[0]), mirrored(as_int(args[1]), view_count(args[0])),
                       args[2]);
}

METHOD(ReversedList, add, 1, 2)
{
    Value index = argc == 3 ? mirrored(as_int(args[1]), view_count(args[0]) + 1) : fixnum(0);
    CALL_METHOD("add", inner_of(args[0]), index, args[argc - 1]);
    return argc == 3 ? NIL : TRUE_VALUE;
}

METHOD(ReversedList, remove, 1, 1)
{
    Value inner = inner_of(args[0]);
    if (is_fixed_integer(args[1]))
        return CALL_METHOD("remove", inner, mirrored(as_int(args[1]), view_count(args[0])));
    int64_t index = java_index_of(as_changeable(inner), args[1], true);
    if (index >= 0)
        CALL_METHOD("remove", inner, fixnum(index));
    return boolean(index >= 0);
}

METHOD(ReversedList, clear, 0, 0)
{
    return CALL_METHOD("clear", inner_of(args[0]));
}
