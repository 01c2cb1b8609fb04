/* What every kind of vector does in the same way, given its count and nth ops. */
#include "vm/collections/internal.h"
#include "vm/exec/call.h"
#include "vm/numbers/number.h"

void throw_out_of_bounds(void)
{
    THROW_BARE(IndexOutOfBoundsException);
}

/* The value of an integer key; negative if it is too large to index anything. */
static inline int64_t key_index(Value key)
{
    if (likely(is_fixnum(key)))
        return fixnum_value(key);
    if (!is_integer(key))
        THROW(IllegalArgumentException, "Key must be integer");
    double index = as_double(key);
    return index >= 0 && index <= INT32_MAX ? (int64_t)index : -1;
}

int32_t vector_assoc_index(Value key, int32_t count)
{
    int64_t index = key_index(key);
    if (unlikely(index < 0 || index > count))
        throw_out_of_bounds();
    return (int32_t)index;
}

Value vector_invoke(Value *args, int argc)
{
    if (argc != 1)
        throw_arity(args[-1], argc);
    return ops_of(args[-1])->nth(args[-1], key_index(args[0]), NONE);
}

bool vector_contains(Value vector, Value key)
{
    int64_t count = ops_of(vector)->count(vector);
    if (!is_fixnum(key) && !is_integer(key))
        return false;
    int64_t index = key_index(key);
    return index >= 0 && index < count;
}

Value vector_lookup(Value vector, Value key, Value missing)
{
    if (is_fixnum(key) && missing != NONE)
        return ops_of(vector)->nth(vector, fixnum_value(key), missing);
    if (!vector_contains(vector, key))
        return missing;
    return ops_of(vector)->nth(vector, key_index(key), NONE);
}

Value vector_entry_at(Value vector, Value key)
{
    Value item = vector_lookup(vector, key, NONE);
    return item == NONE ? NIL : map_entry_new(key, item);
}

Value vector_peek(Value vector)
{
    return ops_of(vector)->nth(vector, AS(Collection, vector)->count - 1, NIL);
}

typedef struct Numbering {
    VisitEntry visit;
    void *data;
    int64_t index;
} Numbering;

static bool visit_numbered(Value item, void *data)
{
    Numbering *numbering = data;
    return numbering->visit(fixnum(numbering->index++), item, numbering->data);
}

bool vector_each_entry(Value vector, VisitEntry visit, void *data)
{
    return ops_of(vector)->each(vector, visit_numbered, &(Numbering){visit, data, 0});
}

int vector_compare(Value vector, Value other)
{
    if (!has_trait(other, TRAIT_VECTOR))
        throw_cast(other, "clojure.lang.IPersistentVector");
    int64_t count = coll_count(vector), other_count = coll_count(other);
    if (count != other_count)
        return count < other_count ? -1 : 1;
    for (int64_t i = 0; i < count; i++) {
        int order = compare_values(coll_nth(vector, i, NONE), coll_nth(other, i, NONE));
        if (order != 0)
            return order;
    }
    return 0;
}
